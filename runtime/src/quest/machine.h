// The firing rule, and all that follows a marking: which guards hold, and how each element stands.
#pragma once

#include "runtime/src/core/buffer.h"
#include "runtime/src/quest/tables.h"

namespace ovenbird::quest {

class Machine {
public:
    explicit Machine(const Tables& tables) : tables_(tables) {}

    /// Starts a new game.
    Status start(const Allocator& allocator);
    void restart();

    const Tables& tables() const { return tables_; }
    std::uint32_t tokens(std::uint32_t place) const { return places_[place].tokens; }
    bool is_enabled(std::uint32_t event) const { return events_[event].transitions_enabled > 0; }
    std::span<const EventIndex> enabled() const { return {enabled_.begin(), enabled_count_}; }
    Standing standing(std::uint32_t element) const { return elements_[element].standing; }
    std::uint32_t count(std::uint32_t element) const { return elements_[element].count; }

    Firing fire(std::uint32_t event);
    void set_tokens(std::uint32_t place, std::uint32_t tokens);
    std::optional<Update> poll();

    /// Room for a load to work in: a number for each place, retired place and migration.
    std::span<std::uint32_t> scratch() { return {scratch_.begin(), scratch_.size()}; }

private:
    // Each record also holds what a firing needs from the asset, which saves it a cache miss.
    struct PlaceState {
        std::uint32_t tokens = 0;
        std::uint32_t next_threshold = 0;  ///< The first above `tokens`, or the first of a later place.
        std::uint32_t counted_by = format::kNone;
    };
    struct GuardState {
        std::uint32_t unmet = 0;
        std::uint32_t event = format::kNone;
        std::uint32_t element = 0;
        Standing standing = Standing::locked;
        format::Range changes{};
    };
    struct EventState {
        std::uint32_t transitions_enabled = 0;
        std::uint32_t position = 0;  ///< In `enabled_`.
        std::uint32_t first_transition = 0;
        // Where its firing will read in the other arrays, so that those cache misses can overlap.
        std::uint32_t element = 0;
        std::uint32_t first_change = 0;
        std::uint32_t own_place = 0;
        std::uint32_t own_threshold = 0;
        std::uint32_t own_guard = 0;
    };
    struct ElementState {
        /// For each standing above locked, the guards and children that give it. The highest counts.
        std::array<std::uint32_t, 4> reasons{};
        std::uint32_t feeds = format::kNone;  ///< The parent, if its standing follows this one.
        std::uint32_t count = 0;
        std::uint32_t polled_count = 0;
        Standing standing = Standing::locked;
        Standing polled_standing = Standing::locked;
        bool waiting = false;
    };

    void lay_out();
    void note_neighbourhoods();
    void cross(std::uint32_t threshold_guard, bool upwards);
    void turn(const GuardState& guard, bool holds);
    void move_reason(std::uint32_t element, Standing from, Standing to);
    void note_change(std::uint32_t element);

    const Tables& tables_;
    Buffer<PlaceState> places_;
    Buffer<GuardState> guards_;
    Buffer<EventState> events_;
    Buffer<ElementState> elements_;
    Buffer<EventIndex> enabled_;
    std::uint32_t enabled_count_ = 0;
    Buffer<std::uint32_t> waiting_;  ///< A ring of the elements to poll.
    std::size_t first_waiting_ = 0;
    std::size_t waiting_count_ = 0;
    Buffer<std::uint32_t> scratch_;
};

}  // namespace ovenbird::quest
