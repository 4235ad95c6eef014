#include "bakers/nav/asset/compare.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "bakers/nav/asset/inspect.h"
#include "bakers/nav/disjoint_sets.h"

namespace ovenbird::nav {
namespace {

constexpr double kMostSamples = 2e6;
constexpr double kFinestSpacing = 0.1;
/// Ground within this height of the old ground is the same ground.
constexpr float kSameFloor = 0.5F;
/// Below this many square metres, a patch is only an outline drawn a little differently.
constexpr double kLeastPatch = 0.25;
constexpr std::size_t kMostListed = 20;

double to_hundredths(double value) {
    return std::round(value * 100) / 100 + 0.0;
}

json::Value rounded(Vec3 point) {
    return json::Array{to_hundredths(point.x), to_hundredths(point.y), to_hundredths(point.z)};
}

struct Sample {
    std::pair<std::int64_t, std::int64_t> cell;
    Vec3 position;
};

/// Adds the points of a square lattice that lie on the triangle and have no ground in `other`.
void sample_triangle(const std::array<Vec3, 3>& corners, Mesh other, double spacing,
                     std::vector<Sample>& samples) {
    // Levels are built on round numbers. This keeps the lattice off their edges.
    constexpr double kShiftX = 0.4142;
    constexpr double kShiftZ = 0.7321;
    const auto& [a, b, c] = corners;
    const auto twice_area = [](Vec3 p, Vec3 q, double x, double z) {
        return (p.x - x) * (q.z - z) - (p.z - z) * (q.x - x);
    };
    const auto line = [&](float metres) { return static_cast<std::int64_t>(std::floor(metres / spacing)); };
    const double whole = twice_area(a, b, c.x, c.z);
    if (whole == 0) return;
    for (std::int64_t i = line(std::min({a.x, b.x, c.x})); i <= line(std::max({a.x, b.x, c.x})); ++i) {
        for (std::int64_t j = line(std::min({a.z, b.z, c.z})); j <= line(std::max({a.z, b.z, c.z})); ++j) {
            const double x = (static_cast<double>(i) + kShiftX) * spacing;
            const double z = (static_cast<double>(j) + kShiftZ) * spacing;
            const double u = twice_area(b, c, x, z) / whole;
            const double v = twice_area(c, a, x, z) / whole;
            if (u < 0 || v < 0 || u + v > 1) continue;
            const Vec3 point{static_cast<float>(x), static_cast<float>(u * a.y + v * b.y + (1 - u - v) * c.y),
                             static_cast<float>(z)};
            if (!other.ground_height(point, kSameFloor)) samples.push_back({{i, j}, point});
        }
    }
}

/// Joins the samples that are next to each other on one floor. Sorts them first.
Partition group(std::vector<Sample>& samples, double spacing) {
    std::ranges::stable_sort(samples, {}, &Sample::cell);
    SetJoiner joiner(samples.size());
    for (std::uint32_t index = 0; index < samples.size(); ++index) {
        const auto [i, j] = samples[index].cell;
        for (const auto& cell : {std::pair(i + 1, j), std::pair(i, j + 1)}) {
            for (const Sample& next : std::ranges::equal_range(samples, cell, {}, &Sample::cell)) {
                if (std::abs(next.position.y - samples[index].position.y) <= kSameFloor + spacing)
                    joiner.join(index, static_cast<std::uint32_t>(&next - samples.data()));
            }
        }
    }
    return std::move(joiner).finish();
}

/// The area of the ground that only `mesh` has, and its largest patches.
std::pair<double, json::Array> ground_only_in(Mesh mesh, Mesh other) {
    const double spacing = std::max(kFinestSpacing, std::sqrt(area_of(mesh) / kMostSamples));
    std::vector<Sample> samples;
    for (std::uint32_t tile = 0; tile < mesh.tile_count(); ++tile) {
        for (std::uint32_t index = 0; index < mesh.triangle_count(tile); ++index)
            sample_triangle(mesh.triangle(tile, index).corners, other, spacing, samples);
    }
    const Partition partition = group(samples, spacing);
    std::vector<std::vector<Vec3>> patches(partition.count);
    for (std::size_t index = 0; index < samples.size(); ++index)
        patches[partition.of[index]].push_back(samples[index].position);
    std::ranges::stable_sort(patches, std::greater(), &std::vector<Vec3>::size);
    const auto area = [&](std::size_t count) {
        return to_hundredths(static_cast<double>(count) * spacing * spacing);
    };
    json::Array listed;
    for (const std::vector<Vec3>& patch : patches) {
        if (listed.size() == kMostListed || area(patch.size()) < kLeastPatch) break;
        Vec3 middle;
        for (const Vec3 point : patch) middle = middle + point * (1 / static_cast<float>(patch.size()));
        const Vec3 inside = std::ranges::min(patch, {}, [&](Vec3 point) { return length(point - middle); });
        listed.emplace_back(json::Object{{"area", area(patch.size())}, {"at", rounded(inside)}});
    }
    return {area(samples.size()), std::move(listed)};
}

/// A pair of nodes for each split of what is connected in `joined` and not in `split`.
json::Array nodes_parted(const OpenedAsset& joined, const OpenedAsset& split) {
    struct Group {
        std::string_view node;
        PolygonRef in_joined;
        PolygonRef in_split;
    };
    std::vector<Group> groups;
    json::Array pairs;
    for (std::uint32_t node = 0; node < joined.asset.node_count(); ++node) {
        const std::string_view id = joined.asset.node(node).id;
        const Location then = joined.mesh.node_location(node);
        const Location now = split.mesh.node_location(split.asset.find_node(id));
        if (!then || !now) continue;
        const auto was_with = [&](const Group& other) {
            return joined.mesh.connected(other.in_joined, then.polygon);
        };
        const auto is_with = [&](const Group& other) {
            return was_with(other) && split.mesh.connected(other.in_split, now.polygon);
        };
        if (std::ranges::any_of(groups, is_with)) continue;
        if (const auto left = std::ranges::find_if(groups, was_with); left != groups.end())
            pairs.emplace_back(json::Array{left->node, id});
        groups.push_back({id, then.polygon, now.polygon});
    }
    return pairs;
}

AssetElement node_element(const Asset& asset, Mesh mesh, std::uint32_t index) {
    const NodeInfo node = asset.node(index);
    json::Array tags;
    for (std::uint32_t tag = 0; tag < node.tag_count; ++tag) tags.emplace_back(asset.node_tag(index, tag));
    json::Array joins;
    for (const std::uint32_t other : mesh.node_joins(index)) joins.emplace_back(asset.node(other).id);
    json::Object facts{{"type", node.type},
                       {"position", rounded(node.position)},
                       {"facing", node.facing},
                       {"radius", node.radius},
                       {"on_mesh", static_cast<bool>(mesh.node_location(index))},
                       {"tags", std::move(tags)},
                       {"joins", std::move(joins)}};
    for (std::uint32_t number = 0; number < node.property_count; ++number) {
        const PropertyInfo property = asset.node_property(index, number);
        facts.push_back({"properties." + std::string(property.key), property.type == PropertyInfo::Type::text
                                                                        ? json::Value(property.text)
                                                                        : property.number});
    }
    return {"node", std::string(node.id), std::move(facts)};
}

}  // namespace

std::optional<std::vector<AssetElement>> elements_of(const AssetRequest& request) {
    const std::optional<OpenedAsset> opened = open_asset(request);
    if (!opened) return std::nullopt;
    const auto& [asset, mesh] = *opened;
    std::vector<AssetElement> elements;
    const auto add = [&](const char* category, std::string_view id, json::Object facts) {
        elements.push_back({category, std::string(id), std::move(facts)});
    };
    for (std::uint32_t index = 0; index < asset.profile_count(); ++index) {
        const AgentInfo agent = asset.mesh(index).agent();
        add("profile", asset.mesh(index).name(),
            {{"radius", agent.radius},
             {"height", agent.height},
             {"climb", agent.climb},
             {"slope", agent.slope},
             {"area", to_hundredths(area_of(asset.mesh(index)))}});
    }
    for (std::uint32_t index = 0; index < asset.area_count(); ++index)
        add("area", asset.area(index).name, {{"cost", asset.area(index).cost}});
    for (std::uint32_t index = 0; index < asset.gate_count(); ++index)
        add("gate", asset.gate(index).id, {{"open", asset.gate(index).open}});
    for (std::uint32_t index = 0; index < asset.link_count(); ++index) {
        const LinkInfo link = asset.link(index);
        add("link", link.id,
            {{"type", link.type},
             {"from", rounded(link.from)},
             {"to", rounded(link.to)},
             {"cost", link.cost},
             {"two_way", link.two_way},
             {"gate", asset.gate(link.gate).id},
             {"on_mesh", static_cast<bool>(mesh.link_ends(index)[0])}});
    }
    for (std::uint32_t index = 0; index < asset.node_count(); ++index)
        elements.push_back(node_element(asset, mesh, index));
    for (std::uint32_t index = 0; index < asset.route_count(); ++index) {
        json::Array stops;
        json::Array waits;
        for (const RouteStop& stop : asset.route(index).stops) {
            stops.emplace_back(asset.node(stop.node).id);
            waits.emplace_back(stop.wait);
        }
        add("route", asset.route(index).id,
            {{"loop", asset.route(index).loop}, {"stops", stops}, {"waits", waits}});
    }
    for (std::uint32_t index = 0; index < asset.flow_field_count(); ++index) {
        const FlowFieldInfo field = asset.flow_field(index);
        json::Array goals;
        for (const std::uint32_t goal : field.goals) goals.emplace_back(asset.node(goal).id);
        add("flow_field", field.id, {{"cell", field.cell_size}, {"goals", goals}});
    }
    return elements;
}

std::optional<json::Object> compare_assets(const AssetRequest& before, const AssetRequest& after) {
    const std::optional<OpenedAsset> then = open_asset(before);
    const std::optional<OpenedAsset> now = open_asset(after);
    if (!then || !now) return std::nullopt;
    // Rounding puts a sample just off the mesh now and then, which equal assets must not show.
    const bool same = std::ranges::equal(before.bytes, after.bytes);
    const auto [area_lost, lost] =
        same ? std::pair<double, json::Array>() : ground_only_in(then->mesh, now->mesh);
    const auto [area_gained, gained] =
        same ? std::pair<double, json::Array>() : ground_only_in(now->mesh, then->mesh);
    return json::Object{{"area_lost", area_lost},
                        {"ground_lost", lost},
                        {"area_gained", area_gained},
                        {"ground_gained", gained},
                        {"cut_off", nodes_parted(*then, *now)},
                        {"joined", nodes_parted(*now, *then)}};
}

}  // namespace ovenbird::nav
