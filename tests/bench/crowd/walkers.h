// Our crowd and DetourCrowd behind one face, each on its own bake of the same level.
#pragma once

#include "tests/bench/nav/levels.h"
#include "tests/runtime/crowd/stages.h"

namespace ovenbird::bench {

/// Agents are 0.6 m in radius, with a top speed of 3.5 m/s and an acceleration of 8 m/s² on both sides.
class Walkers {
public:
    virtual ~Walkers() = default;

    /// The nearest point of its mesh, if that is close by.
    virtual std::optional<Vec3> snap(Vec3 point) const = 0;
    virtual bool connects(const nav::PathEnds& trip) = 0;
    /// Replaces the agents. Paths are searched in the updates that follow.
    virtual void start(std::span<const nav::PathEnds> trips) = 0;
    virtual void update(float seconds) = 0;
    virtual std::vector<Vec3> positions() const = 0;
};

std::unique_ptr<Walkers> our_walkers(const nav::Asset& asset);
/// As RecastDemo's crowd tool sets it up, with the avoidance preset "good".
std::unique_ptr<Walkers> detour_walkers(const Level& level);

}  // namespace ovenbird::bench
