#include <ovenbird/random.h>

#include <cstring>

#include "bakers/sound/playback.h"
#include "tests/support/acoustics.h"
#include "tests/support/support.h"

namespace ovenbird::test {
namespace {

Bytes fixture() {
    return to_bytes(read_text(source_folder() / "tests/runtime/sound/version1.obsound"));
}

// The fixture is frozen: every later release must open it, and hear the same.
TEST(SoundAsset, OpensFormatVersionOne) {
    const Bytes bytes = fixture();
    const Result<sound::Asset> asset = sound::Asset::open(bytes);
    ASSERT_TRUE(asset) << describe(asset.status());
    ASSERT_EQ(asset->source_count(), 2U);
    EXPECT_FALSE(asset->find_source("missing"));
    EXPECT_TRUE(asset->source(2).clip.empty());
    EXPECT_EQ(asset->listener().position, (Vec3{0, 1, 0}));
    EXPECT_THAT(std::string(asset->head()->credit()), testing::HasSubstr("Gardner"));

    const sound::Source pass = asset->find_source("pass").value();
    EXPECT_EQ(pass.path.sample(0.5).position, (Vec3{-2, 1, -1}));
    EXPECT_EQ(pass.path.sample(0.5).velocity, (Vec3{4, 0, 0}));
    EXPECT_EQ(pass.path.sample(2.5).velocity, (Vec3{-4, 0, 0}));
    EXPECT_EQ(pass.path.end(), 2);
    EXPECT_NEAR(pass.gain, 0.5, 0.002);
    EXPECT_EQ(asset->find_source("whisper")->space, sound::Space::listener);

    sound::Scene scene = sound::scene_of(*asset, *asset->head());
    scene.sources = {pass};
    Progress progress;
    const Stereo heard = split(sound::render(scene, progress)->samples);
    const auto lean = [&](std::size_t first) {
        return decibels(std::span(heard[0]).subspan(first, 2'000)) -
               decibels(std::span(heard[1]).subspan(first, 2'000));
    };
    EXPECT_GT(lean(1'000), 3);
    EXPECT_LT(lean(14'000), -3);

    Diagnostics diagnostics;
    const std::string text = read_text(source_folder() / "tests/runtime/sound/version1.sound.json");
    EXPECT_EQ(source::write_sound_file(source::read_sound_file(text, "", diagnostics).value()), text);
}

TEST(SoundAsset, DamageIsRefusedOrHarmless) {
    const Bytes whole = fixture();
    EXPECT_EQ(sound::Asset::open(std::span(whole).first(whole.size() - 8)).status(), Status::truncated);
    Bytes bytes = whole;
    bytes[bytes.size() / 2] ^= std::byte{1};
    EXPECT_EQ(sound::Asset::open(bytes).status(), Status::bad_checksum);

    // With the checksum repaired, each array gets an equal share of the damage.
    const auto* header = reinterpret_cast<const baked::Header*>(whole.data());
    const std::span table(reinterpret_cast<const baked::ArrayEntry*>(header + 1), header->array_count);
    constexpr std::array<std::uint32_t, 8> kWords{0,           1,           7,           4'000,
                                                  0x7F7F'FFFF, 0x7FC0'0000, 0xFFFF'FFFF, 0xC300'0000};
    Random random(3);
    int opened = 0;
    constexpr int kRounds = 1'500;
    for (int round = 0; round < kRounds; ++round) {
        bytes = whole;
        const baked::ArrayEntry& entry = table[random.below(header->array_count)];
        const std::size_t at = round % 8 == 0
                                   ? sizeof *header + 4 * random.below(std::uint32_t(table.size_bytes() / 4))
                                   : entry.offset + 4 * random.below(std::uint32_t(entry.size / 4));
        std::memcpy(&bytes[at], &kWords[random.below(kWords.size())], 4);
        const std::uint64_t sum = baked::checksum(bytes);
        std::memcpy(&bytes[offsetof(baked::Header, checksum)], &sum, sizeof sum);
        const Result<sound::Asset> asset = sound::Asset::open(bytes);
        if (!asset || !asset->head()) continue;
        ++opened;
        Signal out(1'024);
        sound::start_playback(sound::scene_of(*asset, *asset->head()), random.uniform(0, 9))
            .mixer.render(out);
    }
    EXPECT_GT(opened, kRounds / 4);
    EXPECT_LT(opened, kRounds * 9 / 10);
}

}  // namespace
}  // namespace ovenbird::test
