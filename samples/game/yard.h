// What the player and the guards share: the ground, the crowd that walks it, and the apples in the air.
#pragma once

#include <ovenbird/crowd.h>

#include "samples/game/assets.h"

namespace orchard {

inline constexpr float kFrame = 1.0F / 60;
inline constexpr float kAppleSpeed = 13;
inline constexpr float kThrowRange = 11;
inline constexpr int kPlayerHealth = 6;

inline Vec3 direction_of(Vec3 vector) {
    return vector * (1 / std::max(1e-4F, length(vector)));
}

struct Apple {
    Vec3 position;
    Vec3 velocity;
    float seconds_left = 0;
    crowd::AgentId thrower;
};

/// The crowd points at the gates, so this stays where it is.
struct Yard {
    explicit Yard(const nav::Asset& asset)
        : level(asset),
          mesh(asset.mesh()),
          gates(must(nav::Overlay::create(asset), "gates")),
          crowd(must(crowd::Crowd::create(asset, mesh, {.capacity = 8, .overlay = &gates}), "crowd")),
          player(must(crowd.add(place("start"), {.max_speed = 4.5F, .max_acceleration = 25}), "player")) {}
    Yard(const Yard&) = delete;

    Vec3 place(std::string_view node) const { return level.node(level.find_node(node)).position; }
    Vec3 position(crowd::AgentId agent) const { return crowd.agent(agent).location.position; }

    /// It flies until the first wall, crate or closed gate.
    void throw_apple(crowd::AgentId thrower, Vec3 target) {
        const nav::Location from = crowd.agent(thrower).location;
        const Vec3 way = direction_of({target.x - from.position.x, 0, target.z - from.position.z});
        const Vec3 end = mesh.raycast(from, from.position + way * kThrowRange, &gates).end.position;
        apples.push_back(
            {from.position, way * kAppleSpeed, plan_length(end - from.position) / kAppleSpeed, thrower});
        throws.push_back(apples.back());
    }

    const nav::Asset& level;
    nav::Mesh mesh;
    nav::Overlay gates;
    crowd::Crowd crowd;
    crowd::AgentId player;
    int player_health = kPlayerHealth;
    std::vector<Apple> apples;
    std::vector<Apple> throws;  ///< Of this frame.
    Random random{1};
};

}  // namespace orchard
