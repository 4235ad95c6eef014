// Saved state is a list of entries: a kind, an id and a value. Readers skip the kinds that they do not know,
// and the end of a value that is longer than they expect.
#pragma once

#include <cstring>

#include "runtime/src/nav/data.h"

namespace ovenbird::nav {

/// Values never change; new ones go at the end.
enum class Entry : std::uint16_t {
    padding,
    open_gate,
    closed_gate,
    disabled_link,
    area_cost,
    obstacle,
    area_belief,
    other_areas,
    discovery,
    avoided,
    claim,
    leg,
};

/// Counts only, until it is given somewhere to write.
class StateWriter {
public:
    void entry(Entry kind, std::string_view id, const void* value = nullptr, std::size_t size = 0);

    /// The type has no padding.
    template <class T>
    void entry(Entry kind, std::string_view id, const T& value) {
        entry(kind, id, &value, sizeof value);
    }

    /// Gives the whole size, and goes back to the start to write into `out` if it has room.
    std::size_t begin_writing(std::span<std::byte> out);
    void finish(baked::Tag kind);

    bool is_writing() const { return !out_.empty(); }

private:
    void put(const void* bytes, std::size_t size);

    std::span<std::byte> out_;
    std::size_t size_ = sizeof(baked::Header);
};

template <class Write>
std::size_t write_state(baked::Tag kind, std::span<std::byte> out, const Write& write) {
    StateWriter writer;
    std::size_t size = 0;
    do {
        write(writer);
        if (writer.is_writing()) writer.finish(kind);
        size = size != 0 ? size : writer.begin_writing(out);
    } while (writer.is_writing());
    return size;
}

/// Read it once to check the values, and after `rewind` again to use them.
class StateReader {
public:
    StateReader(std::span<const std::byte> bytes, baked::Tag kind);

    /// False at the end, or after a fault.
    bool next();
    bool is(Entry kind) const { return kind_ == kind; }

    template <class T>
    T value() {
        T value{};
        require(value_.size() >= sizeof value);
        if (report) std::memcpy(static_cast<void*>(&value), value_.data(), sizeof value);
        return value;
    }

    void require(bool condition) {
        if (!condition && report) report.status = Status::malformed;
    }

    /// False after a fault.
    bool rewind();

    /// The index of the item that the entry names. Counts the entry as dropped, and gives kNone, if none has.
    template <class Item>
    std::uint32_t find(const AssetData& asset, std::span<const Item> items) {
        return find(asset, reinterpret_cast<const std::byte*>(items.data()), sizeof(Item), size32(items));
    }

    RestoreReport report;

private:
    /// Each item starts with its id.
    std::uint32_t find(const AssetData& asset, const std::byte* items, std::size_t stride,
                       std::uint32_t count);

    std::span<const std::byte> bytes_;
    std::size_t at_ = sizeof(baked::Header);
    Entry kind_ = Entry::padding;
    std::string_view id_;
    std::span<const std::byte> value_;
    std::uint32_t last_found_ = 0;
};

}  // namespace ovenbird::nav
