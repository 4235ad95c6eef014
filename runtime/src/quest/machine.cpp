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

}  // namespace

Status Machine::start(const Allocator& allocator) {
    if (!records_.build(tables_, allocator) || !enabled_.allocate(allocator, tables_.events.size()) ||
        !waiting_.allocate(allocator, tables_.elements.size()) ||
        !scratch_.allocate(allocator,
                           tables_.places.size() + tables_.retired.size() + tables_.migrations.size())) {
        return Status::out_of_memory;
    }
    for (const Offset offset : records_.guards) {
        if (const auto& guard = records_.at<GuardRecord>(offset); guard.unmet == 0) turn(guard, true);
    }
    restart();
    return Status::ok;
}

void Machine::restart() {
    for (std::uint32_t place = 0; place < tables_.places.size(); ++place)
        set_tokens(place, tables_.places[place].initial);
}

Firing Machine::fire(std::uint32_t event) {
    Offset next = records_.events[event];
#ifdef __GNUC__
    // Asks for the records around the event at once, so that the waits overlap.
    const auto first_line = reinterpret_cast<std::uintptr_t>(&records_.block[next]) - 448;
#pragma GCC unroll 16
    for (std::uintptr_t line = 0; line < 16; ++line)
        __builtin_prefetch(reinterpret_cast<const void*>(first_line + 64 * line));
#endif
    if (records_.at<EventRecord>(next).transitions_enabled == 0) return Firing::not_enabled;
    next += kWordsOf<EventRecord>;
    Offset first = 0;
    for (bool found = false; !found;) {
        const auto& transition = records_.at<GuardRecord>(next);
        found = transition.unmet == 0;
        first = next + kWordsOf<GuardRecord>;
        next = first + transition.change_count * kWordsOf<ChangeRecord>;
    }
    for (Offset at = first; at < next; at += kWordsOf<ChangeRecord>) {
        const auto& change = records_.at<ChangeRecord>(at);
        // A sum below zero, which only a forged asset can ask for, wraps round and is refused too.
        if (records_.at<PlaceRecord>(change.place).tokens + change.amount > kMaxTokens)
            return Firing::overflow;
    }
    for (Offset at = first; at < next; at += kWordsOf<ChangeRecord>) {
        const auto& change = records_.at<ChangeRecord>(at);
        auto& place = records_.at<PlaceRecord>(change.place);
        move_to(place, place.tokens + change.amount);
    }
    return Firing::fired;
}

void Machine::set_tokens(std::uint32_t place, std::uint32_t tokens) {
    move_to(records_.at<PlaceRecord>(records_.places[place]), tokens);
}

void Machine::move_to(PlaceRecord& place, std::uint32_t tokens) {
    constexpr Offset kStep = kWordsOf<ThresholdRecord>;
    Offset next = place.next_threshold;
    for (; records_.at<ThresholdRecord>(next).tokens <= tokens; next += kStep)
        cross(records_.at<ThresholdRecord>(next), true);
    for (; records_.at<ThresholdRecord>(next - kStep).tokens > tokens; next -= kStep) {
        cross(records_.at<ThresholdRecord>(next - kStep), false);
    }
    place.next_threshold = next;
    place.tokens = tokens;
    if (place.counted_by == kNone) return;
    records_.at<ElementRecord>(place.counted_by).count = tokens;
    note_change(place.counted_by);
}

void Machine::cross(const ThresholdRecord& threshold, bool upwards) {
    auto& guard = records_.at<GuardRecord>(threshold.guard & ~kBelow);
    const bool now_met = upwards == ((threshold.guard & kBelow) == 0);
    if (now_met ? --guard.unmet == 0 : guard.unmet++ == 0) turn(guard, now_met);
}

void Machine::turn(const GuardRecord& guard, bool holds) {
    if (guard.event != kNone) {
        auto& event = records_.at<EventRecord>(guard.event);
        if (holds && event.transitions_enabled++ == 0) {
            event.position = enabled_count_;
            enabled_[enabled_count_++] = event.index;
        } else if (!holds && --event.transitions_enabled == 0) {
            const EventIndex last = enabled_[--enabled_count_];
            enabled_[event.position] = last;
            records_.at<EventRecord>(records_.events[index_of(last)]).position = event.position;
        }
    }
    move_reason(guard.element, holds ? Standing::locked : guard.standing,
                holds ? guard.standing : Standing::locked);
}

void Machine::move_reason(Offset element, Standing from, Standing to) {
    while (from != to && element != kNone) {
        auto& record = records_.at<ElementRecord>(element);
        if (from != Standing::locked) --record.reasons[index_of(from) - 1];
        if (to != Standing::locked) ++record.reasons[index_of(to) - 1];
        std::uint8_t highest = index_of(Standing::completed);
        while (highest > 0 && record.reasons[highest - 1] == 0) --highest;
        if (Standing{highest} == record.standing) return;
        from = for_parent(record.standing);
        record.standing = Standing{highest};
        to = for_parent(record.standing);
        note_change(element);
        element = record.feeds;
    }
}

void Machine::note_change(Offset element) {
    if (std::exchange(records_.at<ElementRecord>(element).waiting, true)) return;
    const std::size_t at = first_waiting_ + waiting_count_++;
    waiting_[at < waiting_.size() ? at : at - waiting_.size()] = element;
}

void Machine::inherit_poll(std::uint32_t element, const ElementRecord& earlier) {
    auto& record = records_.at<ElementRecord>(records_.elements[element]);
    record.polled_standing = earlier.polled_standing;
    record.polled_count = earlier.polled_count;
    note_change(records_.elements[element]);
}

std::optional<Update> Machine::poll() {
    while (waiting_count_ > 0) {
        auto& record = records_.at<ElementRecord>(waiting_[first_waiting_]);
        // An empty ring starts over, and so stays in the cache.
        if (--waiting_count_ == 0 || ++first_waiting_ == waiting_.size()) first_waiting_ = 0;
        record.waiting = false;
        if (record.standing == record.polled_standing && record.count == record.polled_count) continue;
        record.polled_standing = record.standing;
        record.polled_count = record.count;
        return Update{record.index, record.standing, record.count};
    }
    return std::nullopt;
}

}  // namespace ovenbird::quest
