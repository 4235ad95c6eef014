// The machine's memory: records of several types in one block, where those that a firing touches lie
// together. In a large campaign a firing then waits for memory once, and not once for each array of the
// asset.
#pragma once

#include <new>

#include "runtime/src/core/buffer.h"
#include "runtime/src/quest/tables.h"

namespace ovenbird::quest {

/// Of a record in the block, in words of four bytes. format::kNone for no record.
using Offset = std::uint32_t;

/// The guards of its transitions follow it.
struct EventRecord {
    EventIndex index;
    std::uint32_t transitions_enabled = 0;
    std::uint32_t position = 0;  ///< In the list of enabled events.
};

struct ChangeRecord {
    Offset place;
    std::uint32_t amount;  ///< Modulo 2^32.
};

/// Its changes follow it.
struct GuardRecord {
    Offset event;
    Offset element;
    std::uint32_t change_count;
    Standing standing;
    std::uint32_t unmet = 0;
};

struct ThresholdRecord {
    std::uint32_t tokens;
    Offset guard;  ///< With format::Threshold::kBelow for an upper bound.
};

/// Its thresholds follow it, between one of no tokens and one of more than a place can hold.
struct PlaceRecord {
    Offset counted_by;
    Offset next_threshold;  ///< The first above `tokens`.
    std::uint32_t tokens = 0;
};

struct ElementRecord {
    ElementIndex index;
    Offset feeds;  ///< The parent, if its standing follows this one.
    /// For each standing above locked, the guards and children that give it. The highest counts.
    std::array<std::uint32_t, 4> reasons{};
    std::uint32_t count = 0;
    std::uint32_t polled_count = 0;
    Standing standing = Standing::locked;
    Standing polled_standing = Standing::locked;
    bool waiting = false;
};

template <class Record>
inline constexpr Offset kWordsOf = sizeof(Record) / 4;

struct Records {
    struct alignas(4) Word {
        std::byte bytes[4];
    };

    Buffer<Word> block;
    // By the asset's indices.
    Buffer<Offset> events;
    Buffer<Offset> guards;
    Buffer<Offset> places;
    Buffer<Offset> elements;

    /// Writes the records for a marking with no tokens, before any guard is known to hold. False when there
    /// is no memory.
    [[nodiscard]] bool build(const Tables& tables, const Allocator& allocator);

    template <class Record>
    Record& at(Offset offset) {
        return *std::launder(reinterpret_cast<Record*>(&block[offset]));
    }
    template <class Record>
    const Record& at(Offset offset) const {
        return *std::launder(reinterpret_cast<const Record*>(&block[offset]));
    }
};

}  // namespace ovenbird::quest
