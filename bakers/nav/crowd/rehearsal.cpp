#include "bakers/nav/crowd/rehearsal.h"

#include <algorithm>
#include <chrono>

namespace ovenbird::crowd {
namespace {

/// Nothing changes the level during a rehearsal, so these reasons last.
bool has_given_up(const AgentInfo& agent) {
    return agent.reason == Reason::no_path || agent.reason == Reason::off_mesh ||
           agent.reason == Reason::closed_gate || agent.reason == Reason::missing_tiles;
}

}  // namespace

std::uint32_t Rehearsal::arrived() const {
    return static_cast<std::uint32_t>(std::ranges::count_if(
        outcomes, [](const Outcome& outcome) { return outcome.arrived_after.has_value(); }));
}

Overlap measure_overlap(std::vector<Vec3> feet, float radius, float height) {
    std::ranges::sort(feet, {}, &Vec3::x);
    Overlap overlap;
    for (auto a = feet.begin(); a != feet.end(); ++a) {
        for (auto b = a + 1; b != feet.end() && b->x - a->x < 2 * radius; ++b) {
            if (std::abs(b->z - a->z) >= 2 * radius || std::abs(b->y - a->y) >= height) continue;
            const float depth = std::max(2 * radius - plan_length(*b - *a), 0.0F);
            overlap.deepest = std::max(overlap.deepest, depth);
            overlap.total += depth;
        }
    }
    return overlap;
}

Result<Rehearsal> rehearse(const nav::Asset& asset, nav::Mesh mesh, std::span<const nav::PathEnds> trips,
                           const RehearsalSettings& settings) {
    Result<Crowd> crowd = Crowd::create(
        asset, mesh, {.capacity = static_cast<std::uint32_t>(trips.size()), .overlay = settings.overlay});
    if (!crowd) return crowd.status();
    Rehearsal result;
    std::vector<AgentId> ids;
    for (const nav::PathEnds& trip : trips) {
        const Result<AgentId> id = crowd->add(trip.from, settings.agent);
        const bool placed = id && crowd->move_to(*id, trip.to) == Status::ok;
        if (id && !placed) crowd->remove(*id);
        ids.push_back(placed ? *id : AgentId());
        result.outcomes.push_back({{.location = {trip.from},
                                    .state = State::blocked,
                                    .reason = Reason::off_mesh,
                                    .target = trip.to}});
    }

    const float radius = settings.agent.radius > 0 ? settings.agent.radius : mesh.agent().radius;
    const auto take_stock = [&] {
        std::vector<Vec3> feet;
        bool goes_on = false;
        for (std::size_t trip = 0; trip < trips.size(); ++trip) {
            if (!ids[trip]) continue;
            Rehearsal::Outcome& outcome = result.outcomes[trip];
            outcome.last = crowd->agent(ids[trip]);
            feet.push_back(outcome.last.location.position);
            if (outcome.last.state == State::arrived && !outcome.arrived_after)
                outcome.arrived_after = result.seconds;
            goes_on |= !outcome.arrived_after && !has_given_up(outcome.last);
        }
        result.max_overlap = std::max(result.max_overlap,
                                      measure_overlap(std::move(feet), radius, mesh.agent().height).deepest);
        return goes_on;
    };
    take_stock();
    result.first_overlap = result.max_overlap;
    const auto updates = static_cast<std::uint32_t>(std::ceil(settings.seconds / kRehearsalStep - 0.01F));
    for (std::uint32_t update = 1; update <= updates; ++update) {
        const auto start = std::chrono::steady_clock::now();
        crowd->update(kRehearsalStep);
        const double ms =
            std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count();
        result.update_ms += (ms - result.update_ms) / update;
        result.slowest_update_ms = std::max(result.slowest_update_ms, ms);
        result.seconds = static_cast<float>(update) / std::round(1 / kRehearsalStep);
        const bool goes_on = take_stock();
        if ((settings.watch && !settings.watch(*crowd, result.seconds)) || !goes_on) break;
    }
    return result;
}

}  // namespace ovenbird::crowd
