#include "runtime/src/quest/machine.h"

#include <algorithm>

namespace ovenbird::quest {
namespace {

using format::kNone;
constexpr std::uint32_t kBelow = format::Threshold::kBelow;

/// A quest is under way from its first step until a goal of its own holds, and so is a level.
Standing for_parent(Standing child) {
    return std::min(child, Standing::active);
}

/// Asks for the cache lines around an item.
template <class Items>
[[gnu::always_inline]] inline void prefetch([[maybe_unused]] const Items& items,
                                            [[maybe_unused]] std::uint32_t index) {
#ifdef __GNUC__
    const auto address = reinterpret_cast<std::uintptr_t>(std::to_address(items.begin()) + index);
    for (const std::uintptr_t line : {address, address + 64, address - 64})
        __builtin_prefetch(reinterpret_cast<const void*>(line));
#endif
}

bool feeds_parent(ElementKind kind) {
    return kind == ElementKind::step || kind == ElementKind::quest || kind == ElementKind::level;
}

}  // namespace

Status Machine::start(const Allocator& allocator) {
    const std::size_t scratch_size =
        tables_.places.size() + tables_.retired.size() + tables_.migrations.size();
    if (!places_.allocate(allocator, tables_.places.size()) ||
        !guards_.allocate(allocator, tables_.guards.size()) ||
        !events_.allocate(allocator, tables_.events.size()) ||
        !elements_.allocate(allocator, tables_.elements.size()) ||
        !enabled_.allocate(allocator, tables_.events.size()) ||
        !waiting_.allocate(allocator, tables_.elements.size()) ||
        !scratch_.allocate(allocator, scratch_size)) {
        return Status::out_of_memory;
    }
    lay_out();
    note_neighbourhoods();
    for (const GuardState& guard : guards_) {
        if (guard.unmet == 0) turn(guard, true);
    }
    restart();
    return Status::ok;
}

void Machine::restart() {
    for (std::uint32_t place = 0; place < places_.size(); ++place)
        set_tokens(place, tables_.places[place].initial);
}

/// Fills in the records for a marking with no tokens.
void Machine::lay_out() {
    for (std::uint32_t index = 0; index < elements_.size(); ++index) {
        const format::Element& element = tables_.elements[index];
        if (feeds_parent(static_cast<ElementKind>(element.kind))) elements_[index].feeds = element.parent;
        if (element.count != kNone) places_[element.count].counted_by = index;
    }
    for (auto index = static_cast<std::uint32_t>(guards_.size()); index-- > 0;) {
        const format::Guard& guard = tables_.guards[index];
        guards_[index] = {0, guard.event, guard.element, static_cast<Standing>(guard.standing),
                          guard.changes};
        if (guard.event != kNone) events_[guard.event].first_transition = index;
    }
    std::uint32_t next = 0;
    for (std::uint32_t place = 0; place < places_.size(); ++place) {
        places_[place].next_threshold = next;
        for (; next < tables_.thresholds.size() && tables_.thresholds[next].place == place; ++next) {
            const std::uint32_t guard = tables_.thresholds[next].guard;
            if ((guard & kBelow) == 0) ++guards_[guard].unmet;
        }
    }
}

void Machine::note_neighbourhoods() {
    for (EventState& event : events_) {
        const GuardState& transition = guards_[event.first_transition];
        event.element = transition.element;
        event.first_change = transition.changes.first;
        if (transition.changes.count == 0) continue;
        // Shared places come first in the net, and are in the cache anyway.
        event.own_place = part(tables_.changes, transition.changes).back().place;
        event.own_threshold = places_[event.own_place].next_threshold;
    }
}

Firing Machine::fire(std::uint32_t event) {
    const EventState& state = events_[event];
    if (state.transitions_enabled == 0) return Firing::not_enabled;
    prefetch(guards_, state.first_transition);
    prefetch(elements_, state.element);
    prefetch(tables_.changes, state.first_change);
    prefetch(places_, state.own_place);
    prefetch(tables_.thresholds, state.own_threshold);
    const GuardState* transition = &guards_[state.first_transition];
    while (transition->unmet != 0) ++transition;
    const std::span<const format::Change> changes = part(tables_.changes, transition->changes);
    for (const format::Change& change : changes) {
        // A sum below zero, which only a forged asset can ask for, wraps round and is refused too.
        if (tokens(change.place) + static_cast<std::uint32_t>(change.amount) > kMaxTokens)
            return Firing::overflow;
    }
    for (const format::Change& change : changes) {
        set_tokens(change.place, tokens(change.place) + static_cast<std::uint32_t>(change.amount));
    }
    return Firing::fired;
}

void Machine::set_tokens(std::uint32_t place, std::uint32_t tokens) {
    PlaceState& state = places_[place];
    const std::span<const format::Threshold> all = tables_.thresholds;
    std::uint32_t next = state.next_threshold;
    if (tokens > state.tokens) {
        for (; next < all.size() && all[next].place == place && all[next].tokens <= tokens; ++next) {
            cross(all[next].guard, true);
        }
    } else {
        for (; next > 0 && all[next - 1].place == place && all[next - 1].tokens > tokens; --next) {
            cross(all[next - 1].guard, false);
        }
    }
    state.next_threshold = next;
    state.tokens = tokens;
    if (state.counted_by == kNone) return;
    elements_[state.counted_by].count = tokens;
    note_change(state.counted_by);
}

void Machine::cross(std::uint32_t threshold_guard, bool upwards) {
    GuardState& guard = guards_[threshold_guard & ~kBelow];
    const bool now_met = upwards == ((threshold_guard & kBelow) == 0);
    if (now_met ? --guard.unmet == 0 : guard.unmet++ == 0) turn(guard, now_met);
}

void Machine::turn(const GuardState& guard, bool holds) {
    if (guard.event != kNone) {
        EventState& event = events_[guard.event];
        if (holds && event.transitions_enabled++ == 0) {
            event.position = enabled_count_;
            enabled_[enabled_count_++] = EventIndex{guard.event};
        } else if (!holds && --event.transitions_enabled == 0) {
            const EventIndex last = enabled_[--enabled_count_];
            enabled_[event.position] = last;
            events_[index_of(last)].position = event.position;
        }
    }
    move_reason(guard.element, holds ? Standing::locked : guard.standing,
                holds ? guard.standing : Standing::locked);
}

void Machine::move_reason(std::uint32_t element, Standing from, Standing to) {
    while (from != to && element != kNone) {
        ElementState& state = elements_[element];
        if (from != Standing::locked) --state.reasons[index_of(from) - 1];
        if (to != Standing::locked) ++state.reasons[index_of(to) - 1];
        std::uint8_t highest = index_of(Standing::completed);
        while (highest > 0 && state.reasons[highest - 1] == 0) --highest;
        if (Standing{highest} == state.standing) return;
        from = for_parent(state.standing);
        state.standing = Standing{highest};
        to = for_parent(state.standing);
        note_change(element);
        element = state.feeds;
    }
}

void Machine::note_change(std::uint32_t element) {
    if (std::exchange(elements_[element].waiting, true)) return;
    const std::size_t at = first_waiting_ + waiting_count_++;
    waiting_[at < waiting_.size() ? at : at - waiting_.size()] = element;
}

std::optional<Update> Machine::poll() {
    while (waiting_count_ > 0) {
        const std::uint32_t element = waiting_[first_waiting_];
        if (++first_waiting_ == waiting_.size()) first_waiting_ = 0;
        --waiting_count_;
        ElementState& state = elements_[element];
        state.waiting = false;
        if (state.standing == state.polled_standing && state.count == state.polled_count) continue;
        state.polled_standing = state.standing;
        state.polled_count = state.count;
        return Update{ElementIndex{element}, state.standing, state.count};
    }
    return std::nullopt;
}

}  // namespace ovenbird::quest
