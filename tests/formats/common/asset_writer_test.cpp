#include "formats/common/asset_writer.h"

#include "runtime/src/core/asset_view.h"
#include "tests/support/support.h"

namespace ovenbird {
namespace {

using baked::tag;
using testing::ElementsAre;

Bytes small_asset(std::uint32_t version = 1) {
    AssetWriter writer(tag("TEST"), version);
    writer.add(tag("NUMS"), std::vector<std::uint32_t>{7, 8, 9}, 1);
    writer.add(tag("NUMS"), std::vector<std::uint32_t>{1});
    writer.add(tag("TEXT"), std::string("eleven char"));
    return writer.finish();
}

Status status_of(std::span<const std::byte> bytes) {
    return AssetView::open(bytes, tag("TEST"), 1).status();
}

TEST(AssetContainer, ArraysComeBackByTagAndIndex) {
    const Bytes bytes = small_asset();
    const auto view = AssetView::open(bytes, tag("TEST"), 1);
    ASSERT_TRUE(view);
    EXPECT_THAT(std::vector(view->array<std::uint32_t>(tag("NUMS"), 1)->begin(),
                            view->array<std::uint32_t>(tag("NUMS"), 1)->end()),
                ElementsAre(7, 8, 9));
    EXPECT_EQ(view->array<std::uint32_t>(tag("NUMS"))->size(), 1U);
    EXPECT_TRUE(view->array<std::uint32_t>(tag("NONE"))->empty());
    EXPECT_FALSE(view->array<std::uint32_t>(tag("TEXT")));
}

TEST(AssetContainer, EveryFlippedBitIsRefused) {
    Bytes bytes = small_asset();
    for (std::size_t bit = 0; bit < bytes.size() * 8; ++bit) {
        bytes[bit / 8] ^= std::byte{1} << (bit % 8);
        EXPECT_NE(status_of(bytes), Status::ok) << "bit " << bit;
        bytes[bit / 8] ^= std::byte{1} << (bit % 8);
    }
}

TEST(AssetContainer, EveryTruncationIsRefused) {
    const Bytes bytes = small_asset();
    for (std::size_t size = 0; size < bytes.size(); ++size) {
        EXPECT_EQ(status_of(std::span(bytes).first(size)),
                  size < 4 ? Status::not_an_asset : Status::truncated);
    }
}

TEST(AssetContainer, NewerVersionsOtherKindsAndOddAddressesAreNamed) {
    EXPECT_EQ(status_of(small_asset(2)), Status::newer_version);
    EXPECT_EQ(AssetView::open(small_asset(), tag("ELSE"), 1).status(), Status::wrong_kind);
    Bytes shifted = small_asset();
    shifted.insert(shifted.begin(), std::byte{});
    EXPECT_EQ(status_of(std::span(shifted).subspan(1)), Status::misaligned);
}

TEST(AssetContainer, AnArrayPastTheEndIsRefusedEvenWithAGoodChecksum) {
    Bytes bytes = small_asset();
    reinterpret_cast<baked::ArrayEntry*>(bytes.data() + sizeof(baked::Header))->size = UINT64_MAX;
    reinterpret_cast<baked::Header*>(bytes.data())->checksum = baked::checksum(bytes);
    EXPECT_EQ(status_of(bytes), Status::malformed);
}

}  // namespace
}  // namespace ovenbird
