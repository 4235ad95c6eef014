// Bakes what a scenario needs, and puts its agents in place.
#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "bakers/behaviour/compile.h"
#include "bakers/behaviour/scenario/stage.h"
#include "bakers/nav/level/level_baker.h"
#include "formats/common/asset_error.h"
#include "formats/common/text.h"
#include "formats/source/document.h"

namespace ovenbird::behaviour {
namespace {

/// Its warnings are left to its own bake.
std::shared_ptr<const nav::LevelBake> bake_level(const std::filesystem::path& path, FileProvider& files,
                                                 Progress& progress, Diagnostics& diagnostics) {
    Diagnostics found;
    auto level = nav::bake_level_file({path, {}, files, progress, found});
    for (const Diagnostic& diagnostic : found.all()) {
        if (diagnostic.severity == Severity::error) diagnostics.add(diagnostic);
    }
    return level;
}

}  // namespace

std::unique_ptr<Scenario> Scenario::create(const source::BehaviourFile& file,
                                           const std::filesystem::path& path, std::uint64_t seed,
                                           FileProvider& files, Progress& progress, Diagnostics& diagnostics,
                                           std::shared_ptr<const nav::LevelBake> level) {
    std::optional<Bytes> bytes = compile(file, path, diagnostics);
    if (!bytes) return nullptr;
    if (file.scenario.level.empty()) {
        level = nullptr;
    } else {
        if (!level)
            level = bake_level(source::resolve_path(path, file.scenario.level), files, progress, diagnostics);
        if (!level || !level->opened) return nullptr;
    }
    auto stage = std::make_unique<Stage>(file.scenario, std::move(*bytes));
    return stage->set_up(std::move(level), seed, path, diagnostics) ? std::move(stage) : nullptr;
}

std::unique_ptr<Scenario> Scenario::create(Bytes asset, const std::filesystem::path& path, std::uint64_t seed,
                                           Diagnostics& diagnostics) {
    auto stage = std::make_unique<Stage>(source::BehaviourScenario(), std::move(asset));
    return stage->set_up(nullptr, seed, path, diagnostics) ? std::move(stage) : nullptr;
}

Stage::Stage(const source::BehaviourScenario& scenario, Bytes bytes)
    : scenario_(scenario), bytes_(std::move(bytes)) {
    std::ranges::stable_sort(scenario_.events, {}, &source::ScenarioEvent::time);
}

void Stage::invent_agents() {
    std::set<std::string_view> subtree_roots;
    for (std::uint32_t node = 0; node < asset_->node_count(); ++node) {
        if (asset_->node(NodeIndex{node}).type == NodeType::subtree)
            subtree_roots.insert(asset_->node(NodeIndex{node + 1}).id);
    }
    Vec3 start;
    for (std::uint32_t node = ground_ ? ground_->asset.node_count() : 0; node-- > 0;) {
        if (ground_->asset.node(node).type == source::kSpawnType) start = ground_->asset.node(node).position;
    }
    for (std::uint32_t index = 0; index < asset_->behaviour_count(); ++index) {
        const BehaviourInfo behaviour = asset_->behaviour(BehaviourIndex{index});
        if (subtree_roots.contains(asset_->node(behaviour.root).id)) continue;
        scenario_.agents.push_back({.id = std::string(behaviour.id),
                                    .behaviour = std::string(behaviour.id),
                                    .position = start,
                                    .origin = scenario_.origin});
        start.x += ground_ ? 0.1F : 2;
    }
}

void Stage::lay_ground(std::shared_ptr<const nav::LevelBake> level, const Refuse& refuse) {
    const nav::Asset& asset = *level->opened;
    const std::uint32_t profile = scenario_.profile.empty() ? 0 : asset.find_profile(scenario_.profile);
    if (profile == nav::kNone)
        return refuse("", scenario_.origin,
                      fmt::format("the level has no profile \"{}\"", scenario_.profile));
    ground_.reset(new Ground{std::move(level), asset, asset.mesh(profile)});
    if (scenario_.agents.empty()) invent_agents();
    Ground& ground = *ground_;
    const auto keep = [&](auto result, auto& place) {
        const Status status = result.status();
        if (result) place.emplace(*std::move(result));
        if (!place)
            refuse("", scenario_.origin, fmt::format("the level cannot be played in: {}", describe(status)));
        return place.has_value();
    };
    const auto capacity = static_cast<std::uint32_t>(scenario_.agents.size() + 1);
    if (!keep(nav::Overlay::create(asset), ground.overlay)) return;
    keep(nav::Claims::create(asset, {.claims = 2 * capacity}), ground.claims);
    keep(crowd::Crowd::create(asset, ground.mesh, {.capacity = capacity, .overlay = &*ground.overlay}),
         ground.crowd);
    keep(senses::Senses::create(asset, ground.mesh, {.overlay = &*ground.overlay}), ground.senses);
    if (asset_->find_action("search") != ActionIndex::none)
        keep(senses::SearchGrid::create(asset, ground.mesh), ground.grid);

    for (std::uint32_t node = 0; node < asset.node_count(); ++node) {
        if (asset.node(node).type != "smart_object" || !ground.mesh.node_location(node)) continue;
        for (std::uint32_t index = 0; index < asset.node(node).property_count; ++index) {
            const nav::PropertyInfo property = asset.node_property(node, index);
            if (property.type == nav::PropertyInfo::Type::number && asset_->key(key(property.key)).motive)
                ground.offers.push_back({node, key(property.key), static_cast<float>(property.number)});
        }
    }
}

std::optional<Vec3> Stage::find_node(const std::string& id,
                                     const std::function<void(std::string)>& refuse) const {
    if (!ground_) {
        refuse(fmt::format("it names the node \"{}\", but the scenario has no level", id));
        return std::nullopt;
    }
    const std::uint32_t node = ground_->asset.find_node(id);
    if (const nav::Location location = ground_->mesh.node_location(node)) return location.position;
    refuse(node == nav::kNone ? fmt::format("the level has no node \"{}\"{}", id,
                                            suggestion(id, source::ids_of(ground_->bake->nodes)))
                              : fmt::format("the node \"{}\" is off the navmesh", id));
    return std::nullopt;
}

void Stage::add_body(source::ScenarioAgent& agent, std::uint32_t team, const Refuse& refuse) {
    const auto fail = [&](std::string message) {
        refuse("agent:" + agent.id, agent.origin, fmt::format("agent \"{}\": {}", agent.id, message));
    };
    const BehaviourIndex behaviour = asset_->find_behaviour(agent.behaviour);
    const auto index = static_cast<std::uint32_t>(population_->add(behaviour, team));
    Body& body = bodies_.emplace_back(Body{.team = team, .memory = senses::Memory(scenario_.senses.memory)});
    if (!agent.node.empty()) {
        const std::optional<Vec3> found = find_node(agent.node, fail);
        if (!found) return;
        agent.position = *found;
    }
    if (ground_) {
        const Result<crowd::AgentId> walker =
            ground_->crowd->add(agent.position, {.max_speed = agent.speed, .link_speed = agent.speed});
        if (!walker) return fail("it starts off the navmesh");
        body.walker = *walker;
        agent.position = ground_->crowd->agent(body.walker).location.position;
        ground_->crowd->teleport(body.walker, agent.position, forward_of(agent.facing));
    }
    body.chassis = {.position = agent.position, .facing = agent.facing, .speed = agent.speed};
    body.home = agent.position;
    for (const TeamFlag& flag : flags_) {
        if (flag.team == team) body.home = flag.base;
    }
    const NodeIndex root = asset_->behaviour(behaviour).root;
    for (auto node = static_cast<std::uint32_t>(root); NodeIndex{node} < asset_->node(root).end; ++node)
        body.has_wheels |= asset_->node(NodeIndex{node}).type == NodeType::vehicle;
    assign(index, agent.set);
}

/// The nodes and routes that built-in actions may be sent to.
void Stage::check_places(const Refuse& refuse) const {
    for (const auto& [action, parameter] : {std::pair("go-to", "node"), std::pair("patrol", "route")}) {
        const Signature signature = asset_->action(asset_->find_action(action));
        const auto fail = [&, name = action](std::string message) {
            refuse(fmt::format("action:{}", name), scenario_.origin,
                   fmt::format("action \"{}\": {}", name, message));
        };
        for (std::uint32_t at = 0; at < signature.count; ++at) {
            const KeyIndex named{static_cast<std::uint32_t>(signature.first) + at};
            if (asset_->key(named).id != parameter ||
                source::find_by_id(scenario_.stand_ins, action) != nullptr)
                continue;
            for (std::uint32_t choice = 0; choice < asset_->key(named).choice_count; ++choice) {
                const std::string id(asset_->choice(named, choice));
                if (asset_->key(named).id == "node") {
                    find_node(id, fail);
                } else if (ground_->asset.find_route(id) == nav::kNone) {
                    fail(fmt::format("the level has no patrol \"{}\"", id));
                }
            }
        }
    }
}

bool Stage::set_up(std::shared_ptr<const nav::LevelBake> level, std::uint64_t seed,
                   const std::filesystem::path& path, Diagnostics& diagnostics) {
    bool failed = false;
    const Refuse refuse = [&](std::string element, source::Origin origin, std::string message) {
        failed = true;
        diagnostics.add({Severity::error, "behaviour.bad-scenario", std::move(message), path, origin.place,
                         std::move(element)});
    };
    Result<Asset> asset = Asset::open(bytes_);
    if (!asset) {
        diagnostics.add(asset_error(asset.status(), path));
        return false;
    }
    asset_.emplace(*std::move(asset));
    for (std::uint32_t index = 0; index < asset_->key_count(); ++index)
        keys_.emplace(asset_->key(KeyIndex{index}).id, KeyIndex{index});
    sensed_keys_ = keys_;
    std::erase_if(sensed_keys_, [&](const auto& entry) {
        const auto sets_it = [&](const auto& setter) {
            return source::find_by_id(setter.set, entry.first) != nullptr;
        };
        return !asset_->key(entry.second).input || std::ranges::any_of(scenario_.events, sets_it) ||
               std::ranges::any_of(scenario_.agents, sets_it);
    });
    if (scenario_.agents.size() > kMaxScenarioAgents)
        refuse("", scenario_.origin, fmt::format("a scenario has at most {} agents", kMaxScenarioAgents));
    if (!failed && level) lay_ground(std::move(level), refuse);
    if (failed) return false;
    if (scenario_.agents.empty()) invent_agents();

    std::map<std::string, std::uint32_t> teams;
    for (const source::ScenarioAgent& agent : scenario_.agents) teams.try_emplace(agent.team, teams.size());
    const auto count = static_cast<std::uint32_t>(scenario_.agents.size() + 1);
    Result<Population> population = Population::create(*asset_, {.agents = count,
                                                                 .teams = count,
                                                                 .facts = 16'384,
                                                                 .matches = 131'072,
                                                                 .plan_states = 65'536,
                                                                 .seed = seed});
    if (!population) {
        refuse("", scenario_.origin, describe(population.status()));
        return false;
    }
    population_.emplace(*std::move(population));
    for (const source::ScenarioFlag& flag : scenario_.flags) {
        const auto fail = [&](std::string message) {
            refuse("flag:" + flag.id, flag.origin, fmt::format("flag \"{}\": {}", flag.id, message));
        };
        if (!teams.contains(flag.team)) fail(fmt::format("no agent is of the team \"{}\"", flag.team));
        flags_.push_back({teams[flag.team], find_node(flag.node, fail).value_or(Vec3())});
    }
    for (source::ScenarioAgent& agent : scenario_.agents) add_body(agent, teams[agent.team], refuse);
    if (ground_) check_places(refuse);
    return !failed;
}

}  // namespace ovenbird::behaviour
