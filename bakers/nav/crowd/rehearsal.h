// Walks a crowd from its starts to its goals with no window, and measures how it went.
#pragma once

#include <ovenbird/crowd.h>

#include <functional>
#include <vector>

#include "bakers/nav/asset/path_probe.h"

namespace ovenbird::crowd {

inline constexpr float kRehearsalStep = 1.0F / 30;

struct RehearsalSettings {
    float seconds = 600;  ///< It ends sooner once nobody has anywhere left to go.
    AgentSettings agent{.link_speed = 3};
    const nav::Overlay* overlay = nullptr;
    /// Called after each update, with the seconds so far. False ends the rehearsal.
    std::function<bool(const Crowd&, float)> watch;
};

struct Rehearsal {
    struct Outcome {
        AgentInfo last;  ///< `blocked` and `off_mesh` for one that could not be placed.
        std::optional<float> arrived_after;
    };

    std::uint32_t arrived() const;

    std::vector<Outcome> outcomes;  ///< For each trip.
    float seconds = 0;
    float first_overlap = 0;  ///< Where they start.
    float max_overlap = 0;
    double update_ms = 0;  ///< The mean.
    double slowest_update_ms = 0;
};

Result<Rehearsal> rehearse(const nav::Asset& asset, nav::Mesh mesh, std::span<const nav::PathEnds> trips,
                           const RehearsalSettings& settings = {});

struct Overlap {
    float deepest = 0;
    double total = 0;  ///< Over all pairs.
};

/// Of upright cylinders of one size, in metres. It shares no code with the crowd, so it can judge any.
Overlap measure_overlap(std::vector<Vec3> feet, float radius, float height);

}  // namespace ovenbird::crowd
