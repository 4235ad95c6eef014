#include <ovenbird/race_driver.h>

#include <algorithm>

#include "runtime/src/core/buffer.h"
#include "runtime/src/core/object.h"

namespace ovenbird::race {

struct Traffic::State {
    Allocator allocator;
    Buffer<std::uint32_t> order;  ///< Of the cars along the road, kept from frame to frame.
    Buffer<std::uint32_t> ranks;
    std::span<const Rival> cars;
};

Result<Traffic> Traffic::create(std::uint32_t capacity, const Allocator& allocator) {
    Traffic traffic(create_object<State>(allocator, allocator));
    if (traffic.state_ == nullptr || !traffic.state_->order.allocate(allocator, capacity) ||
        !traffic.state_->ranks.allocate(allocator, capacity)) {
        return Status::out_of_memory;
    }
    return traffic;
}

Traffic::Traffic(Traffic&& other) noexcept : state_(std::exchange(other.state_, nullptr)) {}

Traffic& Traffic::operator=(Traffic&& other) noexcept {
    std::swap(state_, other.state_);
    return *this;
}

Traffic::~Traffic() {
    if (state_ != nullptr) destroy_object(state_->allocator, state_);
}

void Traffic::update(std::span<const Rival> cars) {
    State& state = *state_;
    const auto count = static_cast<std::uint32_t>(std::min(cars.size(), state.order.size()));
    if (count != state.cars.size()) {
        for (std::uint32_t car = 0; car < count; ++car) state.order[car] = car;
    }
    state.cars = cars.first(count);
    // An insertion sort, as the order hardly changes in a frame.
    for (std::uint32_t next = 1; next < count; ++next) {
        const std::uint32_t car = state.order[next];
        std::uint32_t rank = next;
        for (; rank > 0 && cars[state.order[rank - 1]].road_distance > cars[car].road_distance; --rank)
            state.order[rank] = state.order[rank - 1];
        state.order[rank] = car;
    }
    for (std::uint32_t rank = 0; rank < count; ++rank) state.ranks[state.order[rank]] = rank;
}

std::span<const Rival> Traffic::nearby(std::uint32_t car, Nearby& room) const {
    constexpr std::uint32_t kAhead = 4;
    const State& state = *state_;
    const auto count = static_cast<std::uint32_t>(state.cars.size());
    if (car >= count) return {};
    const std::uint32_t found = std::min(kNearby, count - 1);
    for (std::uint32_t index = 0; index < found; ++index) {
        const std::uint32_t rank =
            state.ranks[car] + (index < kAhead ? index + 1 : count - 1 - (index - kAhead));
        room[index] = state.cars[state.order[rank < count ? rank : rank - count]];
    }
    return {room.data(), found};
}

}  // namespace ovenbird::race
