// The public face of the machine: it checks the game's handles.
#include <utility>

#include "runtime/src/core/object.h"
#include "runtime/src/quest/save.h"

namespace ovenbird::quest {

const char* describe(Firing firing) {
    switch (firing) {
        case Firing::fired:
            return "fired";
        case Firing::not_enabled:
            return "the event is not enabled";
        case Firing::unknown_event:
            return "the campaign has no such event";
        case Firing::overflow:
            return "the event would put more than 2147483647 tokens in a place";
    }
    return "unknown result";
}

const char* describe(SaveError error) {
    switch (error) {
        case SaveError::none:
            return "no error";
        case SaveError::not_a_save:
            return "this is not a quest save";
        case SaveError::newer_version:
            return "the save was made by a newer version of Ovenbird";
        case SaveError::truncated:
            return "the save is cut short";
        case SaveError::damaged:
            return "the save is damaged: a checksum does not match";
        case SaveError::other_campaign:
            return "the save is of another campaign: it shares no id with this one";
    }
    return "unknown error";
}

Result<State> State::create(const Asset& asset, const Allocator& allocator) {
    auto* created = create_object<Machine>(allocator, *asset.tables_);
    if (created == nullptr) return Status::out_of_memory;
    State state(created, allocator);
    const Status status = state.machine_->start(allocator);
    if (status != Status::ok) return status;
    return state;
}

State::State(State&& other) noexcept
    : machine_(std::exchange(other.machine_, nullptr)), allocator_(other.allocator_) {}

State& State::operator=(State&& other) noexcept {
    std::swap(machine_, other.machine_);
    std::swap(allocator_, other.allocator_);
    return *this;
}

State::~State() {
    destroy_object(allocator_, machine_);
}

Firing State::fire(EventIndex event) {
    if (index_of(event) >= machine_->tables().events.size()) return Firing::unknown_event;
    return machine_->fire(index_of(event));
}

Firing State::fire(std::string_view event_id) {
    return fire(EventIndex{machine_->tables().find(format::kEventIds, event_id)});
}

bool State::is_enabled(EventIndex event) const {
    return index_of(event) < machine_->tables().events.size() && machine_->is_enabled(index_of(event));
}

std::span<const EventIndex> State::enabled() const {
    return machine_->enabled();
}

Standing State::standing(ElementIndex element) const {
    if (index_of(element) >= machine_->tables().elements.size()) return Standing::locked;
    return machine_->element(index_of(element)).standing;
}

std::uint32_t State::count(ElementIndex element) const {
    return index_of(element) < machine_->tables().elements.size() ? machine_->element(index_of(element)).count
                                                                  : 0;
}

std::uint32_t State::tokens(PlaceIndex place) const {
    return index_of(place) < machine_->tables().places.size() ? machine_->tokens(index_of(place)) : 0;
}

std::optional<Update> State::poll() {
    return machine_->poll();
}

void State::restart() {
    machine_->restart();
}

std::size_t State::save_size() const {
    return quest::save_size(machine_->tables());
}

bool State::save(std::span<std::byte> out) const {
    if (out.size() < save_size()) return false;
    write_save(*machine_, out.data());
    return true;
}

LoadReport State::load(std::span<const std::byte> save) {
    return read_save(*machine_, save);
}

}  // namespace ovenbird::quest
