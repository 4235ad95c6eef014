#include "runtime/src/crowd/grid.h"

namespace ovenbird::crowd {
namespace {

std::uint32_t side_for(std::uint32_t bodies) {
    std::uint32_t side = 16;
    while (side * side < 3 * bodies) side *= 2;
    return side;
}

}  // namespace

std::uint32_t most_cells(std::uint32_t bodies) {
    return side_for(bodies) * side_for(bodies);
}

bool BodyGrid::allocate(const Allocator& allocator, std::uint32_t capacity) {
    return entries_.allocate(allocator, capacity) && cells_.allocate(allocator, capacity) &&
           starts_.allocate(allocator, most_cells(capacity) + 2);
}

void BodyGrid::rebuild(std::span<const Body> bodies) {
    constexpr float kCellRadii = 5;
    constexpr float kLargeRadii = 2;
    float radii = 0;
    count_ = 0;
    for (const Body& body : bodies) {
        if (body.role == Role::absent) continue;
        radii += body.radius;
        ++count_;
    }
    const float mean_radius = count_ > 0 ? radii / static_cast<float>(count_) : 1;
    cells_a_metre_ = 1 / (kCellRadii * mean_radius);
    side_ = side_for(count_);
    small_radius_ = 0;

    std::fill_n(starts_.begin(), cell_count() + 2, 0);
    for (std::uint32_t index = 0; index < bodies.size(); ++index) {
        const Body& body = bodies[index];
        if (body.role == Role::absent) continue;
        const bool large = body.radius > kLargeRadii * mean_radius;
        if (!large) small_radius_ = std::max(small_radius_, body.radius);
        cells_[index] = large ? cell_count() : cell_of(body.at());
        ++starts_[cells_[index]];
    }
    for (std::uint32_t cell = 0; cell <= cell_count(); ++cell) starts_[cell + 1] += starts_[cell];
    for (auto index = static_cast<std::uint32_t>(bodies.size()); index-- > 0;) {
        if (bodies[index].role != Role::absent)
            entries_[--starts_[cells_[index]]] = {bodies[index].at(), index};
    }
}

}  // namespace ovenbird::crowd
