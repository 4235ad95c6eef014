// The firing rule, and all that follows a marking: which guards hold, and how each element stands.
#pragma once

#include "runtime/src/quest/records.h"

namespace ovenbird::quest {

/// Takes the asset's indices, and trusts them.
class Machine {
public:
    explicit Machine(const Tables& tables) : tables_(tables) {}

    /// Starts a new game.
    Status start(const Allocator& allocator);
    void restart();

    const Tables& tables() const { return tables_; }
    std::uint32_t tokens(std::uint32_t place) const {
        return records_.at<PlaceRecord>(records_.places[place]).tokens;
    }
    bool is_enabled(std::uint32_t event) const {
        return records_.at<EventRecord>(records_.events[event]).transitions_enabled > 0;
    }
    std::span<const EventIndex> enabled() const { return {enabled_.begin(), enabled_count_}; }
    const ElementRecord& element(std::uint32_t index) const {
        return records_.at<ElementRecord>(records_.elements[index]);
    }

    Firing fire(std::uint32_t event);
    void set_tokens(std::uint32_t place, std::uint32_t tokens);
    std::optional<Update> poll();
    /// Takes over what the game was last told of the same element in another machine.
    void inherit_poll(std::uint32_t element, const ElementRecord& earlier);

    /// Room for a load to work in: a number for each place, retired place and migration.
    std::span<std::uint32_t> scratch() { return {scratch_.begin(), scratch_.size()}; }

private:
    void move_to(PlaceRecord& place, std::uint32_t tokens);
    void cross(const ThresholdRecord& threshold, bool upwards);
    void turn(const GuardRecord& guard, bool holds);
    void move_reason(Offset element, Standing from, Standing to);
    void note_change(Offset element);

    const Tables& tables_;
    Records records_;
    Buffer<EventIndex> enabled_;
    std::uint32_t enabled_count_ = 0;
    Buffer<Offset> waiting_;  ///< A ring of the elements to poll.
    std::size_t first_waiting_ = 0;
    std::size_t waiting_count_ = 0;
    Buffer<std::uint32_t> scratch_;
};

}  // namespace ovenbird::quest
