// A quest asset's arrays, verified.
#pragma once

#include <ovenbird/quest.h>

#include <array>

#include "formats/baked/quest.h"

namespace ovenbird::quest {

namespace format = baked::quest;

struct Tables {
    std::span<const char> text;
    std::span<const format::Element> elements;
    std::span<const format::Property> properties;
    std::span<const baked::StringRef> languages;
    std::span<const format::Words> words;
    std::span<const format::Event> events;
    std::span<const format::Place> places;
    std::span<const format::Guard> guards;
    std::span<const format::Change> changes;
    std::span<const format::Threshold> thresholds;
    std::span<const format::Migration> migrations;
    std::span<const format::Bound> tests;
    std::span<const format::Assignment> assignments;
    std::span<const baked::StringRef> retired;
    std::array<std::span<const std::uint32_t>, format::kIdTableCount> id_tables;

    static Result<Tables> open(std::span<const std::byte> bytes);

    /// Whether the text lies in the asset, before a zero byte.
    bool has(baked::StringRef ref) const;
    std::string_view operator[](baked::StringRef ref) const { return {text.data() + ref.offset, ref.size}; }

    std::size_t id_count(format::IdTable table) const;
    std::string_view id(format::IdTable table, std::uint32_t index) const;
    /// format::kNone when there is no such id.
    std::uint32_t find(format::IdTable table, std::string_view wanted) const;
};

inline bool fits(format::Range range, std::size_t size) {
    return range.first <= size && range.count <= size - range.first;
}

template <class T>
std::span<const T> part(std::span<const T> items, format::Range range) {
    return items.subspan(range.first, range.count);
}

template <class Handle>
constexpr std::uint32_t index_of(Handle handle) {
    return static_cast<std::uint32_t>(handle);
}

}  // namespace ovenbird::quest
