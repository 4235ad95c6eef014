// Lays out arrays in the asset container.
#pragma once

#include <map>
#include <ranges>
#include <string>
#include <type_traits>
#include <unordered_map>

#include "formats/baked/container.h"
#include "formats/common/files.h"

namespace ovenbird {

class AssetWriter {
public:
    AssetWriter(baked::Tag kind, std::uint32_t version) : kind_(kind), version_(version) {}

    /// Copies the items. Their type must have no padding, or bakes would not repeat.
    template <std::ranges::contiguous_range Items>
    void add(baked::Tag tag, const Items& items, std::uint32_t index = 0) {
        static_assert(std::is_trivially_copyable_v<std::ranges::range_value_t<Items>>);
        const auto bytes = std::as_bytes(std::span(items));
        if (!bytes.empty()) arrays_[{tag, index}].assign(bytes.begin(), bytes.end());
    }

    Bytes finish() const;

private:
    baked::Tag kind_;
    std::uint32_t version_;
    std::map<std::pair<baked::Tag, std::uint32_t>, Bytes> arrays_;
};

/// Gathers an asset's text into one array. Each string is stored once, and followed by a zero byte.
class StringPool {
public:
    baked::StringRef add(std::string_view text);
    const std::string& text() const { return text_; }

private:
    std::string text_;
    std::unordered_map<std::string, std::uint32_t> offsets_;
};

}  // namespace ovenbird
