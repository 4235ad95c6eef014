// The actions that a scenario carries out. Each finds its arguments by name, so a source may leave some out.
#include <algorithm>

#include "bakers/behaviour/scenario/stage.h"

namespace ovenbird::behaviour {
namespace {

using enum Outcome;

constexpr float kArmsLength = 1.5F;
constexpr float kNear = 0.5F;
constexpr float kUseSeconds = 5;

}  // namespace

std::vector<source::BehaviourAction> built_in_actions() {
    using source::BehaviourKey;
    const BehaviourKey pace{.id = "pace", .initial = 1.0};
    const BehaviourKey within{.id = "within", .unit = "m", .initial = double{kNear}};
    return {{"go-to", {{.id = "node", .type = KeyType::choice, .choices = {"start"}}, pace, within}},
            {"go-to-point", {{.id = "to", .type = KeyType::point}, pace, within}},
            {"patrol", {{.id = "route", .type = KeyType::choice, .choices = {"round"}}, pace}},
            {"chase", {{.id = "who", .initial = -1.0}, pace}},
            {"search", {pace}},
            {"look-around", {{.id = "seconds", .unit = "s", .initial = 2.0}}},
            {"make-noise", {{.id = "loudness", .unit = "m", .initial = 15.0}}},
            {"use-object", {{.id = "object"}, pace}},
            {"tag"},
            {"take-flag"},
            {"capture-flag"}};
}

struct Stage::Deed {
    const Asset& asset;
    const Call& call;
    std::uint32_t agent;
    Body& body;
    float& elapsed;

    KeyIndex parameter(std::size_t at) const {
        return KeyIndex{static_cast<std::uint32_t>(asset.action(call.action).first) +
                        static_cast<std::uint32_t>(at)};
    }
    std::optional<std::size_t> find(std::string_view id, KeyType type) const {
        for (std::size_t at = 0; at < call.arguments.size(); ++at) {
            if (asset.key(parameter(at)).id == id && asset.key(parameter(at)).type == type) return at;
        }
        return std::nullopt;
    }
    float number(std::string_view id, float otherwise) const {
        const std::optional<std::size_t> at = find(id, KeyType::number);
        return at ? call.arguments[*at] : otherwise;
    }
    /// Of an agent or a node.
    std::uint32_t index(std::string_view id) const {
        const float value = number(id, -1);
        return value >= 0 && value < 1e9F ? static_cast<std::uint32_t>(value) : kNobody;
    }
    std::string_view text(std::string_view id) const {
        const std::optional<std::size_t> at = find(id, KeyType::choice);
        return at ? asset.choice(parameter(*at), static_cast<std::uint32_t>(call.arguments[*at])) : "";
    }
    float speed() const { return body.chassis.speed * std::clamp(number("pace", 1), 0.01F, 1.0F); }
    /// Half a tick early, so that rounding does not cost a whole one.
    bool has_lasted(float seconds) const { return elapsed + call.seconds / 2 >= seconds; }
};

Outcome Stage::walk(const Deed& deed, Vec3 target, float within) {
    Body& body = deed.body;
    const Vec3 way = target - body.chassis.position;
    if (length(way) <= within) return success;
    const bool is_new =
        std::exchange(body.mover, deed.call.node) != deed.call.node || body.destination != target;
    body.destination = target;
    if (!ground_) {
        const float share = deed.speed() * seconds() / length(way);
        body.chassis.position = share < 1 ? body.chassis.position + way * share : target;
        body.chassis.facing = facing_of(way);
        return share < 1 ? running : success;
    }
    const crowd::AgentInfo info = ground_->crowd->agent(body.walker);
    if (!is_new && info.state == crowd::State::arrived) return success;
    if (!is_new && info.state == crowd::State::blocked) return failure;
    return ground_->crowd->move_to(body.walker, target, {.speed = deed.speed()}) == Status::ok ? running
                                                                                               : failure;
}

Outcome Stage::patrol(const Deed& deed) {
    Body& body = deed.body;
    if (std::exchange(body.mover, deed.call.node) != deed.call.node &&
        ground_->crowd->patrol(body.walker, ground_->asset.find_route(deed.text("route")),
                               {.speed = deed.speed()}) != Status::ok)
        return failure;
    body.destination = ground_->crowd->agent(body.walker).target;
    return running;
}

/// Succeeds within reach of the enemy, and fails where it should have been.
Outcome Stage::chase(const Deed& deed) {
    Body& body = deed.body;
    std::uint32_t who = deed.index("who");
    if (who == kNobody && !body.seen.empty()) who = body.seen.front();
    if (std::ranges::count(body.seen, who) > 0)
        return walk(deed, bodies_[who].chassis.position, kArmsLength * 0.9F);
    std::optional<Vec3> believed = body.believed_enemy;
    if (who != kNobody) {
        const senses::Recollection* enemy = body.memory.recall(who);
        const nav::Location reckoned =
            enemy != nullptr ? senses::reckon(ground_->mesh, *enemy, 1, &*ground_->overlay) : nav::Location();
        believed = reckoned ? std::optional(reckoned.position) : std::nullopt;
    }
    return believed && walk(deed, *believed, 1) == running ? running : failure;
}

Outcome Stage::search(const Deed& deed) {
    Body& body = deed.body;
    if (!body.seen.empty()) return success;
    const nav::Location likeliest = body.occupancy ? body.occupancy->where_to_search() : nav::Location();
    if (!likeliest) return failure;
    // It keeps to a place until that is ruled out, or it would dither between two.
    const std::uint32_t cell = body.mover == deed.call.node && body.destination
                                   ? ground_->grid->cell_at(*body.destination)
                                   : nav::kNone;
    if (cell == nav::kNone || body.occupancy->chances()[cell] <= 0 ||
        walk(deed, *body.destination, kNear) != running)
        walk(deed, likeliest.position, 0);
    return running;
}

/// Claims a smart object, walks to it, and takes what it offers over its "seconds".
Outcome Stage::use_object(const Deed& deed) {
    const std::uint32_t node = deed.index("object");
    const nav::Location place = ground_->mesh.node_location(node);
    if (!place || !ground_->claims->claim(node, deed.agent)) return failure;
    if (deed.call.phase == Phase::start || deed.body.mover == deed.call.node) {
        const Outcome walked = walk(deed, place.position, std::max(kNear, ground_->asset.node(node).radius));
        deed.elapsed = 0;
        if (walked != success) return walked;
        let_go(deed.body, deed.call.node);
        deed.body.chassis.facing = ground_->asset.node(node).facing;
        return running;
    }
    float duration = kUseSeconds;
    for (std::uint32_t index = 0; index < ground_->asset.node(node).property_count; ++index) {
        const nav::PropertyInfo property = ground_->asset.node_property(node, index);
        if (property.key == "seconds") duration = std::max(static_cast<float>(property.number), seconds());
    }
    for (const Offer& offer : ground_->offers) {
        if (offer.object != node) continue;
        const float level =
            population_->get(deed.call.agent, offer.motive) + offer.amount * seconds() / duration;
        population_->set(deed.call.agent, offer.motive, std::clamp(level, 0.0F, 1.0F));
    }
    return deed.has_lasted(duration) ? success : running;
}

void Stage::hand_over(TeamFlag& flag, std::uint32_t carrier) {
    const std::uint32_t who = carrier != kNobody ? carrier : flag.carrier;
    tell_fact(who, "carries-flag", who, carrier != kNobody, Audience::everyone);
    flag.carrier = carrier;
}

/// Sends the nearest enemy in reach back to its start, and any flag that it has to its base.
Outcome Stage::tag(const Deed& deed) {
    if (deed.body.tagged || deed.body.seen.empty()) return failure;
    const std::uint32_t who = deed.body.seen.front();
    if (length(bodies_[who].chassis.position - deed.body.chassis.position) > kArmsLength) return failure;
    bodies_[who].tagged = true;
    deed.body.memory.forget(who);
    for (TeamFlag& flag : flags_) {
        if (flag.carrier == who) hand_over(flag, kNobody);
    }
    return success;
}

Outcome Stage::handle_flag(const Deed& deed, bool captures) {
    Body& body = deed.body;
    for (TeamFlag& flag : flags_) {
        const bool may =
            captures ? flag.carrier == deed.agent : flag.carrier == kNobody && flag.team != body.team;
        if (body.tagged || !may ||
            length((captures ? body.home : flag.base) - body.chassis.position) > kArmsLength)
            continue;
        hand_over(flag, captures ? kNobody : deed.agent);
        body.score += captures ? 1 : 0;
        return success;
    }
    return failure;
}

std::optional<Outcome> Stage::act_in_level(const Deed& deed, std::string_view name) {
    if (name == "go-to") {
        const nav::Location place = ground_->mesh.node_location(ground_->asset.find_node(deed.text("node")));
        return place ? walk(deed, place.position, deed.number("within", kNear)) : failure;
    }
    if (name == "patrol") return patrol(deed);
    if (name == "chase") return chase(deed);
    if (name == "search") return search(deed);
    if (name == "use-object") return use_object(deed);
    if (name == "tag") return tag(deed);
    if (name == "take-flag" || name == "capture-flag") return handle_flag(deed, name == "capture-flag");
    return std::nullopt;
}

Outcome Stage::carry_out(const Deed& deed, std::string_view name) {
    if (const source::ScenarioStandIn* stand_in = source::find_by_id(scenario_.stand_ins, name))
        return !deed.has_lasted(stand_in->seconds) ? running : stand_in->fails ? failure : success;
    if (const std::optional<std::size_t> to =
            name == "go-to-point" ? deed.find("to", KeyType::point) : std::nullopt;
        to && *to + 3 <= deed.call.arguments.size()) {
        const std::span<const float> point = deed.call.arguments.subspan(*to);
        return walk(deed, {point[0], point[1], point[2]}, deed.number("within", kNear));
    }
    if (name == "look-around") {
        const float duration = std::max(deed.number("seconds", 2), seconds());
        deed.body.chassis.facing =
            std::remainder(deed.body.chassis.facing + 360 * seconds() / duration, 360.0F);
        return deed.has_lasted(duration) ? success : running;
    }
    if (name == "make-noise") {
        sounds_.push_back({{deed.body.chassis.position, deed.number("loudness", 15)}, deed.body.team});
        return success;
    }
    if (const std::optional<Outcome> outcome = ground_ ? act_in_level(deed, name) : std::nullopt)
        return *outcome;
    return deed.has_lasted(source::ScenarioStandIn().seconds) ? success : running;
}

/// Stops the body, unless another action has taken it over.
void Stage::let_go(Body& body, NodeIndex action) {
    if (body.mover != action) return;
    body.mover = NodeIndex::none;
    body.destination.reset();
    if (ground_) ground_->crowd->stop(body.walker);
}

Outcome Stage::act(const Call& call) {
    const auto agent = static_cast<std::uint32_t>(call.agent);
    Body& body = bodies_[agent];
    const std::string_view name = asset_->action(call.action).id;
    float& elapsed = body.elapsed[call.node];
    if (call.phase == Phase::update) elapsed += call.seconds;
    const Outcome outcome =
        call.phase == Phase::abort ? failure : carry_out({*asset_, call, agent, body, elapsed}, name);
    if (outcome == running) return running;
    body.elapsed.erase(call.node);
    let_go(body, call.node);
    if (ground_ && name == "use-object") ground_->claims->release_all(agent);
    return outcome;
}

}  // namespace ovenbird::behaviour
