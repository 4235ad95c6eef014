#include "bakers/nav/level/resolve.h"

#include <fmt/core.h>

#include <algorithm>

#include "bakers/nav/level/plan_view.h"
#include "formats/common/text.h"

namespace ovenbird::nav {
namespace {

/// Tools with Z up leave an unturned empty's -Z pointing at the ground, and its +Y ahead.
float facing_of_empty(const Model::Empty& empty) {
    const bool upright =
        plan_length(empty.forward) * length(empty.up) >= plan_length(empty.up) * length(empty.forward);
    return facing_of(upright ? empty.forward : empty.up);
}

/// "Spawn_02" is a spawn.
std::string type_of_empty(const std::string& name) {
    std::string lower = to_lower(name);
    std::ranges::replace_if(lower, [](char letter) { return letter == '-' || letter == ' '; }, '_');
    for (const std::string_view type : source::kNodeTypes) {
        const bool word_ends =
            lower.size() <= type.size() || lower[type.size()] < 'a' || lower[type.size()] > 'z';
        if (lower.starts_with(type) && word_ends) return std::string(type);
    }
    return std::string(source::kWaypointType);
}

class Resolver {
public:
    Resolver(const source::Level& level, LevelBake& bake, const Reporter& reporter)
        : level_(level), bake_(bake), reporter_(reporter) {}

    Resolved run(std::string_view only_profile) {
        add_profiles(only_profile);
        add_marked_areas();
        add_area_volumes();
        add_gates();
        add_links();
        gather_nodes();
        add_nodes();
        add_joins_and_routes();
        add_flow_fields();
        for (const source::Assertion& assertion : level_.assertions) {
            for (const std::string& gate : assertion.closed) find_gate(assertion.id, gate);
        }
        for (const source::Seed& seed : level_.seeds) out_.input.seeds.push_back(seed.position);
        out_.input.join_within = level_.auto_join;
        return std::move(out_);
    }

private:
    void unknown(const std::string& element, std::string_view what, std::string_view name,
                 std::span<const std::string> known) {
        // Comparing names is slow, and one deleted mesh can break thousands of references.
        constexpr std::size_t kMostSuggestions = 20;
        const bool suggest = ++unknown_count_ <= kMostSuggestions;
        reporter_.error(
            fmt::format("level.unknown-{}", what), element,
            fmt::format("there is no {} \"{}\"{}", what, name, suggest ? suggestion(name, known) : ""));
    }

    void add_profiles(std::string_view only) {
        const std::vector<source::Profile> profiles =
            level_.profiles.empty() ? std::vector<source::Profile>(1) : level_.profiles;
        std::vector<std::string> ids;
        for (const source::Profile& profile : profiles) {
            ids.push_back(profile.id);
            if (!only.empty() && only != profile.id) continue;
            if (profile.height <= profile.climb) {
                reporter_.error("profile.climb-too-high", level_.profiles.empty() ? "" : profile.id,
                                fmt::format("agent.climb ({} m) must be less than agent.height ({} m)",
                                            profile.climb, profile.height));
                continue;
            }
            const SurfaceSettings settings{profile.radius,
                                           profile.height,
                                           profile.climb,
                                           profile.slope,
                                           profile.drop_margin.value_or(profile.radius),
                                           profile.cell_size,
                                           profile.cell_height,
                                           level_.bounds};
            bake_.profiles.push_back({.id = profile.id, .settings = settings});
            out_.input.profiles.push_back(
                {.name = profile.id, .settings = settings, .snap = snap_for(settings)});
        }
        if (!only.empty() && !is_for(ids, only)) unknown("", "profile", only, ids);
        source::for_each_list(level_, [&](std::string_view, const auto& list) {
            if constexpr (requires { list.front().profiles; }) {
                for (const auto& element : list) {
                    for (const std::string& id : element.profiles) {
                        if (!is_for(ids, id)) unknown(element.id, "profile", id, ids);
                    }
                }
            }
        });
    }

    std::uint8_t area_index(const std::string& name, std::optional<float> cost, const std::string& element) {
        const auto index =
            static_cast<std::size_t>(std::ranges::find(bake_.areas, name) - bake_.areas.begin());
        if (index == kMaxAreaNames) {
            reporter_.error(
                "area.too-many", element,
                fmt::format("\"{}\" is past the limit of {} area names; give areas that are alike one name",
                            name, kMaxAreaNames - 1));
            return 0;
        }
        if (index == bake_.areas.size()) {
            bake_.areas.push_back(name);
            out_.input.areas.push_back({name});
        }
        if (cost) {
            float& known = out_.input.areas[index].cost;
            const auto [first, is_first] = priced_by_.try_emplace(name, element);
            if (is_first) known = *cost;
            if (known != *cost) {
                reporter_.warn(
                    "area.two-costs", element,
                    fmt::format("the cost {} is not used: \"{}\" already gives the area \"{}\" the cost {}",
                                *cost, first->second, name, known));
            }
        }
        return static_cast<std::uint8_t>(index);
    }

    void add_marked_areas() {
        area_index("ground", {}, {});
        const auto declare = [&](const source::Marking& marking, const std::string& element) {
            if (!marking.area.empty()) area_index(marking.area, marking.cost, element);
            if (marking.area.empty() && marking.cost)
                reporter_.warn("area.no-name", element,
                               "the cost is not used, since there is no \"area\" to have it");
        };
        for (const source::Rule& rule : level_.rules) declare(rule.marking, rule.id);
        for (const source::Mesh& mesh : level_.meshes) {
            for (const source::ObjectMarking& object : mesh.objects) declare(object.marking, mesh.id);
        }
        for (const PlacedMesh& mesh : bake_.meshes) {
            std::vector<std::uint8_t>& areas = out_.part_areas.emplace_back();
            for (const source::Marking& marking : mesh.markings)
                areas.push_back(marking.area.empty() ? 0 : area_index(marking.area, {}, mesh.id));
        }
    }

    void add_volume(const std::string& id, const source::Prism& shape, Volume::Effect effect,
                    std::size_t index, const source::ProfileIds& profiles) {
        if (shape.outline.size() < 3 || shape.top <= shape.bottom) {
            return reporter_.error("volume.flat", id,
                                   shape.outline.size() < 3 ? "the outline needs three corners or more"
                                                            : "the top must be above the bottom",
                                   centre_of(bounds_of(shape)));
        }
        for (BakedProfile& profile : bake_.profiles) {
            if (!is_for(profiles, profile.id)) continue;
            profile.volumes.push_back(
                {shape.outline, shape.bottom, shape.top, effect, static_cast<std::uint16_t>(index)});
            profile.volume_ids.push_back(id);
        }
    }

    void add_area_volumes() {
        for (const source::Area& area : level_.areas) {
            const std::uint8_t index =
                area.blocked ? 0 : area_index(area.name.empty() ? area.id : area.name, area.cost, area.id);
            add_volume(area.id, area.shape, area.blocked ? Volume::Effect::blocked : Volume::Effect::area,
                       index, area.profiles);
        }
    }

    void add_gates() {
        for (const source::Gate& gate : level_.gates) {
            if (bake_.gates.size() == kNoGate)
                return reporter_.error("gate.too-many", gate.id,
                                       fmt::format("a level has at most {} gates", kNoGate));
            add_volume(gate.id, gate.shape, Volume::Effect::gate, bake_.gates.size(), {});
            bake_.gates.push_back(gate.id);
            out_.input.gates.push_back({gate.id, gate.open});
        }
    }

    std::uint32_t find_gate(const std::string& element, const std::string& id) {
        const auto found = std::ranges::find(bake_.gates, id);
        if (found != bake_.gates.end()) return static_cast<std::uint32_t>(found - bake_.gates.begin());
        unknown(element, "gate", id, bake_.gates);
        return kNone;
    }

    std::vector<std::uint32_t> baked_among(const source::ProfileIds& ids) const {
        std::vector<std::uint32_t> profiles;
        for (std::uint32_t index = 0; index < bake_.profiles.size(); ++index) {
            if (is_for(ids, bake_.profiles[index].id)) profiles.push_back(index);
        }
        return profiles;
    }

    void add_links() {
        for (const source::Link& link : level_.links) {
            if (link.guess.pending) continue;
            std::vector<std::uint32_t> profiles = baked_among(link.profiles);
            if (profiles.empty()) continue;
            out_.input.links.push_back({link.id, link.type, link.from, link.to, link.cost, link.two_way,
                                        link.gate.empty() ? kNone : find_gate(link.id, link.gate),
                                        std::move(profiles)});
            out_.links.push_back(&link);
        }
    }

    /// By "mesh id/name".
    std::map<std::string, source::Node> nodes_of_empties() const {
        std::map<std::string, source::Node> nodes;
        for (const PlacedMesh& placed : bake_.meshes) {
            const source::Mesh& mesh = *std::ranges::find(level_.meshes, placed.id, &source::Mesh::id);
            for (const Model::Empty& empty : placed.model->empties) {
                const auto marked = std::ranges::find(mesh.objects, empty.name, &source::ObjectMarking::name);
                const bool ignored =
                    marked != mesh.objects.end() && marked->marking.use == source::Marking::Use::ignored;
                const std::string name = mesh.id + "/" + empty.name;
                // With no id, it makes no node of its own, though one of the level's may follow it.
                nodes[name] = {.id = mesh.empties && !ignored ? name : "",
                               .type = type_of_empty(empty.name),
                               .position = empty.position,
                               .facing = facing_of_empty(empty),
                               .empty = name};
            }
        }
        return nodes;
    }

    void gather_nodes() {
        std::map<std::string, source::Node> empties = nodes_of_empties();
        for (const source::Node& authored : level_.nodes) {
            if (const auto namesake = empties.find(authored.id); namesake != empties.end())
                namesake->second.id.clear();
            if (authored.guess.pending) continue;
            source::Node& node = bake_.nodes.emplace_back(authored);
            if (node.empty.empty()) continue;
            if (const auto found = empties.find(node.empty); found != empties.end()) {
                node.position = found->second.position;
                node.facing = found->second.facing;
                found->second.id.clear();
            } else {
                reporter_.warn(
                    "node.no-empty", node.id,
                    fmt::format("the empty \"{}\" is gone, so the node stays at its saved position",
                                node.empty),
                    node.position);
            }
        }
        for (auto& [name, node] : empties) {
            if (!node.id.empty()) bake_.nodes.push_back(std::move(node));
        }
    }

    void add_nodes() {
        for (const source::Node& node : bake_.nodes) {
            out_.node_index[node.id] = static_cast<std::uint32_t>(node_ids_.size());
            node_ids_.push_back(node.id);
            out_.input.nodes.push_back({node.id,
                                        node.type,
                                        node.position,
                                        node.facing,
                                        node.radius,
                                        node.tags,
                                        {},
                                        baked_among(node.profiles)});
            for (const source::Property& property : node.properties)
                out_.input.nodes.back().properties.push_back({property.key, property.value});
        }
    }

    std::uint32_t find_node(const std::string& element, const std::string& id) {
        if (const auto found = out_.node_index.find(id); found != out_.node_index.end()) return found->second;
        if (std::ranges::find(level_.nodes, id, &source::Node::id) != level_.nodes.end()) {
            reporter_.error("level.pending-node", element,
                            fmt::format("the node \"{}\" is only a proposal; accept it", id));
        } else {
            unknown(element, "node", id, node_ids_);
        }
        return kNone;
    }

    void add_joins_and_routes() {
        for (const source::Join& join : level_.joins) {
            const std::array ends{find_node(join.id, join.from), find_node(join.id, join.to)};
            if (join.from == join.to) {
                reporter_.warn("join.to-itself", join.id,
                               fmt::format("it joins the node \"{}\" to itself", join.from));
            } else if (ends[0] != kNone && ends[1] != kNone) {
                out_.input.joins.push_back({ends[0], ends[1], join.two_way});
            }
        }
        for (const source::Patrol& patrol : level_.patrols) {
            AssemblyInput::Route route{
                patrol.id, patrol.mode == source::Patrol::Mode::loop, {}, baked_among(patrol.profiles)};
            for (const source::Patrol::Stop& stop : patrol.stops) {
                const std::uint32_t node = find_node(patrol.id, stop.node);
                if (node != kNone) route.stops.push_back({node, stop.wait});
            }
            if (patrol.stops.size() < 2)
                reporter_.warn("patrol.too-short", patrol.id, "a patrol needs two stops or more");
            if (!route.profiles.empty()) out_.input.routes.push_back(std::move(route));
        }
    }

    void add_flow_fields() {
        for (const source::FlowField& field : level_.flow_fields) {
            AssemblyInput::FlowField added{field.id, {}, field.cell, {}, baked_among(field.profiles)};
            for (const std::string& goal : field.goals) added.goals.push_back(find_node(field.id, goal));
            for (const std::string& gate : field.closed) added.closed.push_back(find_gate(field.id, gate));
            std::erase(added.goals, kNone);
            std::erase(added.closed, kNone);
            if (!added.profiles.empty()) out_.input.flow_fields.push_back(std::move(added));
        }
    }

    const source::Level& level_;
    LevelBake& bake_;
    const Reporter& reporter_;
    Resolved out_;
    std::map<std::string, std::string> priced_by_;
    std::vector<std::string> node_ids_;
    std::size_t unknown_count_ = 0;
};

}  // namespace

Resolved resolve(const source::Level& level, std::string_view only_profile, LevelBake& bake,
                 const Reporter& reporter) {
    return Resolver(level, bake, reporter).run(only_profile);
}

bool is_for(const source::ProfileIds& profiles, std::string_view profile) {
    return profiles.empty() || std::ranges::find(profiles, profile) != profiles.end();
}

Snap snap_for(const SurfaceSettings& settings) {
    return {std::max(Snap{}.sideways, std::max(settings.radius, settings.drop_margin) + settings.cell_size),
            Snap{}.vertical};
}

}  // namespace ovenbird::nav
