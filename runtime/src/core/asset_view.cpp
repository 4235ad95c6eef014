#include "runtime/src/core/asset_view.h"

#include <algorithm>
#include <cstring>
#include <utility>

namespace ovenbird {
namespace {

std::pair<baked::Tag, std::uint32_t> key_of(const baked::ArrayEntry& entry) {
    return {entry.tag, entry.index};
}

}  // namespace

Result<baked::Header> read_header(std::span<const std::byte> bytes) {
    if (bytes.size() < sizeof baked::kMagic ||
        std::memcmp(bytes.data(), &baked::kMagic, sizeof baked::kMagic) != 0) {
        return Status::not_an_asset;
    }
    baked::Header header{};
    if (bytes.size() < sizeof header) return Status::truncated;
    std::memcpy(&header, bytes.data(), sizeof header);
    return header;
}

Result<AssetView> AssetView::open(std::span<const std::byte> bytes, baked::Tag kind,
                                  std::uint32_t newest_version) {
    const Result<baked::Header> header = read_header(bytes);
    if (!header) return header.status();
    if (header->kind != kind) return Status::wrong_kind;
    if (header->version > newest_version) return Status::newer_version;
    if (header->size > bytes.size()) return Status::truncated;
    if (header->size < bytes.size() || header->size % baked::kAlignment != 0) return Status::malformed;
    if (reinterpret_cast<std::uintptr_t>(bytes.data()) % baked::kAlignment != 0) return Status::misaligned;
    if (header->checksum != baked::checksum(bytes)) return Status::bad_checksum;

    const std::uint64_t table_end =
        sizeof(baked::Header) + std::uint64_t{header->array_count} * sizeof(baked::ArrayEntry);
    if (header->version == 0 || table_end > bytes.size()) return Status::malformed;

    AssetView view;
    view.bytes_ = bytes;
    view.version_ = header->version;
    view.table_ = {reinterpret_cast<const baked::ArrayEntry*>(bytes.data() + sizeof(baked::Header)),
                   header->array_count};
    for (const baked::ArrayEntry& entry : view.table_) {
        const bool inside = entry.offset >= table_end && entry.offset <= bytes.size() &&
                            entry.size <= bytes.size() - entry.offset;
        if (!inside || entry.offset % baked::kAlignment != 0) return Status::malformed;
    }
    if (std::ranges::adjacent_find(view.table_, std::ranges::greater_equal{}, key_of) != view.table_.end()) {
        return Status::malformed;
    }
    return view;
}

std::span<const std::byte> AssetView::find(baked::Tag tag, std::uint32_t index) const {
    const auto entry = std::ranges::lower_bound(table_, std::pair(tag, index), {}, key_of);
    if (entry == table_.end() || key_of(*entry) != std::pair(tag, index)) return {};
    return bytes_.subspan(static_cast<std::size_t>(entry->offset), static_cast<std::size_t>(entry->size));
}

}  // namespace ovenbird
