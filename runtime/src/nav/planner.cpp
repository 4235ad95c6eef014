#include <ovenbird/nav_knowledge.h>
#include <ovenbird/nav_planner.h>

#include "runtime/src/nav/data.h"

namespace ovenbird::nav {
namespace {

/// A search starts over when the mesh changes. After this many times it is finished at once, whatever the
/// budget.
constexpr std::uint32_t kMaxRestarts = 3;
/// What a request costs apart from its polygons, counted in polygons.
constexpr std::uint32_t kOverhead = 4;

/// The mesh's, the overlay's and the knowledge's.
using Revisions = std::array<std::uint32_t, 3>;

struct Slot {
    Location from;
    Location to;
    PathOptions options;
    Revisions revisions{};  ///< When its last search began.
    PathResult result;
    std::uint32_t version = 0;
    bool in_use = false;
    bool due = false;     ///< It needs a search that has not begun.
    bool queued = false;  ///< It may have been cancelled since.
};

}  // namespace

struct PlannerData {
    Revisions revisions_of(const Slot& slot) const {
        const PathOptions& options = slot.options;
        return {mesh->revision, options.overlay != nullptr ? options.overlay->revision() : 0,
                options.knowledge != nullptr ? options.knowledge->revision() : 0};
    }

    std::span<PathPoint> points_of(std::uint32_t slot) {
        return {points.begin() + std::size_t{slot} * points_each, points_each};
    }

    void enqueue(std::uint32_t index) {
        slots[index].due = true;
        if (!std::exchange(slots[index].queued, true)) queue[(head + queued++) % queue.size()] = index;
    }

    /// False if nothing is due.
    bool begin_next() {
        while (queued > 0) {
            const std::uint32_t index = queue[head];
            head = (head + 1) % queue.size();
            --queued;
            Slot& slot = slots[index];
            slot.queued = false;
            if (!std::exchange(slot.due, false)) continue;
            slot.revisions = revisions_of(slot);
            query->begin_path(slot.from, slot.to, slot.options);
            current = index;
            expanded = restarts = 0;
            return true;
        }
        return false;
    }

    Allocator allocator;
    const MeshData* mesh = nullptr;
    std::optional<Query> query;
    Buffer<Slot> slots;
    Buffer<PathPoint> points;
    std::uint32_t points_each = 0;
    Buffer<std::uint32_t> queue;  ///< A ring of slots.
    std::size_t head = 0;
    std::size_t queued = 0;

    // The search at hand.
    std::uint32_t current = kNone;
    std::uint32_t expanded = 0;
    std::uint32_t restarts = 0;
};

Result<Planner> Planner::create(Mesh mesh, const PlannerLimits& limits, const Allocator& allocator) {
    if (std::uint64_t{limits.slots} * limits.points >= kNone) return Status::invalid_argument;
    Result<Query> query = Query::create(mesh, limits.query, allocator);
    if (!query) return query.status();
    Planner planner(create_data<PlannerData>(allocator));
    PlannerData* data = planner.data_;
    if (data == nullptr || !data->slots.allocate(allocator, limits.slots) ||
        !data->queue.allocate(allocator, limits.slots) ||
        !data->points.allocate(allocator, std::size_t{limits.slots} * limits.points)) {
        return Status::out_of_memory;
    }
    data->mesh = &mesh.data();
    data->query = *std::move(query);
    data->points_each = limits.points;
    return planner;
}

Planner::Planner(Planner&& other) noexcept : data_(std::exchange(other.data_, nullptr)) {}

Planner& Planner::operator=(Planner&& other) noexcept {
    std::swap(data_, other.data_);
    return *this;
}

Planner::~Planner() {
    destroy_data(data_);
}

Status Planner::request(std::uint32_t slot, const Location& from, const Location& to,
                        const PathOptions& options) {
    if (cancel(slot) != Status::ok) return Status::invalid_argument;
    Slot& asked = data_->slots[slot];
    asked.from = from;
    asked.to = to;
    asked.options = options;
    asked.in_use = true;
    asked.result.status = PathStatus::searching;
    data_->enqueue(slot);
    return Status::ok;
}

Status Planner::move_start(std::uint32_t slot, const Location& from) {
    if (slot >= data_->slots.size()) return Status::invalid_argument;
    data_->slots[slot].from = from;
    return Status::ok;
}

Status Planner::cancel(std::uint32_t slot) {
    if (slot >= data_->slots.size()) return Status::invalid_argument;
    Slot& old = data_->slots[slot];
    old = {.version = old.version, .queued = old.queued};
    if (data_->current == slot) data_->current = kNone;
    return Status::ok;
}

std::uint32_t Planner::update(std::uint32_t budget) {
    PlannerData& data = *data_;
    for (std::uint32_t index = 0; index < data.slots.size(); ++index) {
        const Slot& slot = data.slots[index];
        if (slot.in_use && index != data.current && slot.revisions != data.revisions_of(slot))
            data.enqueue(index);
    }
    std::uint64_t spent = 0;
    while (spent < budget && (data.current != kNone || data.begin_next())) {
        Slot& slot = data.slots[data.current];
        if (std::exchange(slot.revisions[0], data.mesh->revision) != data.mesh->revision) ++data.restarts;
        const auto slice = data.restarts >= kMaxRestarts ? kNone : static_cast<std::uint32_t>(budget - spent);
        const PathResult result = data.query->continue_path(slice, data.points_of(data.current));
        spent += result.expanded - std::exchange(data.expanded, result.expanded);
        if (result.status == PathStatus::searching) break;
        spent += kOverhead;
        slot.result = result;
        ++slot.version;
        if (slot.revisions != data.revisions_of(slot)) data.enqueue(data.current);
        data.current = kNone;
    }
    return static_cast<std::uint32_t>(std::min<std::uint64_t>(spent, kNone));
}

PlannedPath Planner::path(std::uint32_t slot) const {
    if (slot >= data_->slots.size()) return {};
    const Slot& held = data_->slots[slot];
    const bool answered = held.in_use && held.result.status != PathStatus::searching;
    return {held.result, data_->points_of(slot).first(std::min(held.result.point_count, data_->points_each)),
            held.version,
            answered && (data_->current == slot || held.due || held.revisions != data_->revisions_of(held))};
}

std::uint32_t Planner::waiting() const {
    const auto due = static_cast<std::uint32_t>(std::ranges::count(data_->slots, true, &Slot::due));
    return due + (data_->current != kNone ? 1 : 0);
}

}  // namespace ovenbird::nav
