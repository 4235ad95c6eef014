#include "formats/common/asset_writer.h"

#include <cstring>

namespace ovenbird {

Bytes AssetWriter::finish() const {
    std::vector<baked::ArrayEntry> table;
    std::size_t size = sizeof(baked::Header) + arrays_.size() * sizeof(baked::ArrayEntry);
    for (const auto& [key, array] : arrays_) {
        table.push_back({.tag = key.first, .index = key.second, .offset = size, .size = array.size()});
        size += (array.size() + baked::kAlignment - 1) / baked::kAlignment * baked::kAlignment;
    }

    Bytes file(size);
    std::byte* next_entry = file.data() + sizeof(baked::Header);
    for (const baked::ArrayEntry& entry : table) {
        std::memcpy(next_entry, &entry, sizeof entry);
        next_entry += sizeof entry;
        std::memcpy(file.data() + entry.offset, arrays_.at({entry.tag, entry.index}).data(), entry.size);
    }
    baked::Header header{.magic = baked::kMagic,
                         .kind = kind_,
                         .version = version_,
                         .array_count = static_cast<std::uint32_t>(table.size()),
                         .size = size};
    std::memcpy(file.data(), &header, sizeof header);
    header.checksum = baked::checksum(file);
    std::memcpy(file.data(), &header, sizeof header);
    return file;
}

baked::StringRef StringPool::add(std::string_view text) {
    const auto [entry, is_new] =
        offsets_.try_emplace(std::string(text), static_cast<std::uint32_t>(text_.size()));
    if (is_new) text_.append(text).push_back('\0');
    return {entry->second, static_cast<std::uint32_t>(text.size())};
}

}  // namespace ovenbird
