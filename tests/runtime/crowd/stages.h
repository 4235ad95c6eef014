// Levels with a start and a goal for each agent, for the tests and the benchmark.
#pragma once

#include "bakers/nav/asset/assemble.h"
#include "bakers/nav/crowd/rehearsal.h"

namespace ovenbird::test {

/// For the default agent, 1.2 m wide.
struct Stage {
    nav::Scene scene;
    std::vector<nav::PathEnds> trips;
};

void add_floor(nav::Scene& scene, float x0, float z0, float x1, float z1);
void add_wall(nav::Scene& scene, float x0, float z0, float x1, float z1);

/// Two groups at the ends of a corridor, each bound for where the other stands. The seed shifts them a
/// little, unless it is 0.
Stage corridor_stage(float width, std::uint32_t each, std::uint64_t seed = 0);

enum class DoorGoals : std::uint8_t {
    spread,  ///< As they stood, in the room beyond.
    one_point,
    both_ways,  ///< Half of them start beyond the door.
};

/// Two rooms with one door between them.
Stage door_stage(float width, std::uint32_t count, DoorGoals goals, std::uint64_t seed = 0);

/// A ring on an open floor, each bound for the far side.
Stage ring_stage(std::uint32_t count);

/// One profile, with the default settings. Throws on an error.
nav::AssemblyInput bake_stage(const nav::Scene& scene, const std::vector<nav::Volume>& volumes = {});

}  // namespace ovenbird::test
