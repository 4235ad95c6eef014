#include "bakers/nav/level/explain.h"

#include <fmt/core.h>

#include "bakers/nav/level/plan_view.h"

namespace ovenbird::nav {
namespace {

std::string blocked_by(const BakedProfile& profile, Vec3 point) {
    for (std::size_t index = 0; index < profile.volumes.size(); ++index) {
        const Volume& volume = profile.volumes[index];
        if (volume.effect == Volume::Effect::blocked &&
            contains({volume.outline, volume.bottom, volume.top}, point))
            return fmt::format("blocked by the area \"{}\"", profile.volume_ids[index]);
    }
    return "in or too near a blocked area";
}

/// For a spot where the agent fits.
std::string why_left_out(const BakedProfile& profile, const std::optional<Asset>& asset, std::uint32_t index,
                         Vec3 point) {
    const SurfaceSettings& agent = profile.settings;
    if (asset && asset->mesh(index).nearest(point, {agent.cell_size, agent.height / 2}))
        return "just past the navmesh's edge, which is simplified by up to half a cell";
    // An island is known by one point of it, which says little about a large one.
    constexpr float kSmallIslandReach = 2;
    bool any_unseeded = false;
    for (const ProfileReport::PrunedIsland& island : profile.report.pruned) {
        if (island.too_small && length(island.position - point) < kSmallIslandReach)
            return fmt::format("too small: this island has {:.2f} m², and leads nowhere", island.area);
        any_unseeded |= !island.too_small;
    }
    return any_unseeded ? "pruned: no seed reaches this ground"
                        : "too small: the ground here is too thin a strip to keep";
}

std::string sentence_for(const Explanation& found, const BakedProfile& profile, Vec3 point) {
    const SurfaceSettings& agent = profile.settings;
    const auto compared = [&](std::string_view what, std::string_view verb, float limit) {
        return fmt::format("{} {:.2f} m, and \"{}\" {} {} m", what, found.measure, profile.id, verb, limit);
    };
    switch (found.obstruction) {
        case Obstruction::out_of_bounds:
            return "outside the level's bounds";
        case Obstruction::too_steep:
            return fmt::format("too steep: the slope is {:.0f}°, and \"{}\" manages {}°", found.measure,
                               profile.id, agent.slope);
        case Obstruction::faces_down:
            return "the surface here faces down; flip its faces if it is a floor";
        case Obstruction::obstacle:
            return "on an object that is marked as an obstacle";
        case Obstruction::too_low:
            return compared("too low: the headroom is", "needs", agent.height);
        case Obstruction::inside_solid:
            return "inside a wall or another solid";
        case Obstruction::blocked_volume:
            return blocked_by(profile, point);
        case Obstruction::near_wall:
            return compared("too near a wall: the distance is", "keeps", agent.radius);
        case Obstruction::near_drop:
            return compared("too near a drop: the distance is", "keeps", agent.drop_margin);
        case Obstruction::none:
        case Obstruction::no_ground:
            break;
    }
    return fmt::format("there is no ground within {} m above or below", agent.height);
}

}  // namespace

SpotReport explain(const LevelBake& bake, std::size_t profile, Vec3 point) {
    if (profile >= bake.profiles.size() || !bake.geometry) return {.sentence = "nothing is baked"};
    const BakedProfile& baked = bake.profiles[profile];
    const auto index = static_cast<std::uint32_t>(profile);
    const float stray = baked.settings.climb + baked.settings.cell_height;
    if (bake.opened && bake.opened->mesh(index).ground_height(point, stray))
        return {.on_mesh = true, .sentence = fmt::format("\"{}\" can stand here", baked.id)};
    const Explanation found = explain_spot(*bake.geometry, baked.settings, baked.volumes, point);
    if (found.obstruction != Obstruction::none)
        return {false, found.obstruction, sentence_for(found, baked, point)};
    if (const auto height = bake.opened ? bake.opened->mesh(index).ground_height(point, baked.settings.height)
                                        : std::nullopt) {
        return {.sentence = fmt::format("{:.2f} m {} the navmesh", std::abs(point.y - *height),
                                        point.y > *height ? "above" : "below")};
    }
    return {.sentence = why_left_out(baked, bake.opened, index, point)};
}

}  // namespace ovenbird::nav
