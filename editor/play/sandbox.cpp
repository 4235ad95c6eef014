#include "editor/play/sandbox.h"

#include "editor/viewport/space.h"

namespace ovenbird::editor::play {
namespace {

template <class Saveable>
Bytes bytes_of(const Saveable& object) {
    Bytes bytes(object.save({}));
    object.save(bytes);
    return bytes;
}

}  // namespace

Sandbox::Sandbox(std::shared_ptr<const nav::LevelBake> bake, std::size_t profile, nav::LiveMesh live,
                 nav::Overlay overlay, nav::Claims claims)
    : bake_(std::move(bake)),
      profile_(profile),
      live_(std::move(live)),
      overlay_(std::move(overlay)),
      claims_(std::move(claims)) {}

std::unique_ptr<Sandbox> Sandbox::create(std::shared_ptr<const nav::LevelBake> bake, std::size_t profile) {
    const nav::Asset& asset = bake->opened.value();
    Result<nav::LiveMesh> live = nav::LiveMesh::create(asset, static_cast<std::uint32_t>(profile));
    Result<nav::Overlay> overlay = nav::Overlay::create(asset);
    Result<nav::Claims> claims = nav::Claims::create(asset, {kCapacity, nav::kMaxReservedLegs});
    if (!live || !overlay || !claims) return nullptr;
    std::unique_ptr<Sandbox> sandbox(
        new Sandbox(std::move(bake), profile, *std::move(live), *std::move(overlay), *std::move(claims)));
    const nav::Mesh mesh = sandbox->live_.mesh();
    Result<nav::Query> query = nav::Query::create(mesh);
    Result<crowd::Crowd> crowd =
        crowd::Crowd::create(asset, mesh, {.capacity = kCapacity, .overlay = &sandbox->overlay_});
    if (!query || !crowd) return nullptr;
    sandbox->query_ = *std::move(query);
    sandbox->crowd_ = *std::move(crowd);
    return sandbox;
}

SavedPlay Sandbox::save() const {
    SavedPlay saved{steps_, streaming_, bytes_of(overlay_), bytes_of(live_), {}, rollers_, threat_};
    for (const auto& [number, walker] : walkers_) {
        saved.agents.push_back({number, walker.crossing ? walker.crossing->from : walker.position,
                                crowd_->agent(walker.id).forward, walker.traits, walker.order,
                                walker.knowledge ? bytes_of(*walker.knowledge) : Bytes()});
    }
    return saved;
}

std::size_t Sandbox::restore(const SavedPlay& saved) {
    steps_ = saved.steps;
    threat_ = saved.threat;
    overlay_.restore(saved.overlay);
    live_.restore(saved.obstacles);
    live_.commit();
    for (const Roller& roller : saved.rollers) {
        if (!add_roller(roller.from, roller.to)) continue;
        rollers_.back().travelled = roller.travelled;
        rollers_.back().position = roller.position;
    }
    for (const SavedPlay::Agent& agent : saved.agents) {
        last_number_ = agent.number;
        if (!add(agent.number, agent.position, agent.traits)) continue;
        Walker& walker = walkers_.at(agent.number);
        crowd_->teleport(walker.id, walker.position, agent.forward);
        if (nav::Knowledge* knowledge = agent.knowledge.empty() ? nullptr : knowledge_of(walker))
            knowledge->restore(agent.knowledge);
    }
    // Once all are there, since an order may name a leader.
    for (const SavedPlay::Agent& agent : saved.agents) {
        if (walkers_.contains(agent.number)) give(agent.number, agent.order);
    }
    set_streaming(saved.streaming);
    return saved.agents.size() - walkers_.size();
}

void Sandbox::step() {
    ++steps_;
    stream();
    std::erase_if(closing_, [this](std::uint32_t gate) {
        return crowd_->safe_to_close(gate) && overlay_.set_gate_open(gate, false) == Status::ok;
    });
    for (Roller& roller : rollers_) roll(roller);
    claims_.advance(kStepSeconds);
    for (auto& [number, walker] : walkers_) {
        if (walker.knowledge) walker.knowledge->advance(kStepSeconds);
    }
    crowd_->update(kStepSeconds);
    for (auto& [number, walker] : walkers_) carry(walker);
}

void Sandbox::carry(Walker& walker) {
    const crowd::AgentInfo agent = crowd_->agent(walker.id);
    walker.position = agent.location.position;
    if (agent.reason != crowd::Reason::link) return walker.crossing.reset();
    if (!walker.crossing) {
        const bool climbs = asset().link(agent.link).type == "ladder";
        walker.crossing = {walker.position, agent.link_exit,
                           climbs ? 0 : 0.3F * length(agent.link_exit - walker.position)};
    }
    auto& [from, to, rise, share] = *walker.crossing;
    share = std::min(1.0F, share + kStepSeconds * walker.traits.speed / std::max(length(to - from), 0.1F));
    walker.position = from + (to - from) * share + kAxes[1] * (4 * rise * share * (1 - share));
    crowd_->move_on_link(walker.id, walker.position);
    if (share < 1) return;
    crowd_->finish_link(walker.id);
    walker.crossing.reset();
}

void Sandbox::roll(Roller& roller) {
    constexpr float kSpeed = 1.5F;
    const float track = std::max(plan_length(roller.to - roller.from), 0.01F);
    roller.travelled = std::fmod(roller.travelled + kSpeed * kStepSeconds, 2 * track);
    Vec3 next = roller.from + (roller.to - roller.from) * (1 - std::abs(roller.travelled / track - 1));
    next.y = live_.mesh().ground_height({next.x, roller.position.y, next.z}).value_or(next.y);
    crowd_->move_obstacle(roller.id, next, (next - roller.position) * (1 / kStepSeconds));
    roller.position = next;
}

void Sandbox::set_streaming(float metres) {
    streaming_ = metres;
    stream();
}

void Sandbox::stream() {
    const std::uint32_t tiles = live_.mesh().tile_count();
    if (streaming_ > 0 && !walkers_.empty()) {
        std::vector<Vec3> points;
        for (const auto& [number, walker] : walkers_) points.push_back(walker.position);
        std::vector<std::uint32_t> wanted(tiles);
        wanted.resize(live_.focus(points, streaming_, 1.25F * streaming_, wanted));
        for (const std::uint32_t tile : wanted) live_.load_tile(tile);
    } else {
        for (std::uint32_t tile = 0; tile < tiles; ++tile) {
            if (!live_.tile(tile).loaded) live_.load_tile(tile);
        }
    }
    live_.commit();
}

bool Sandbox::add(WalkerNumber number, Vec3 position, const Traits& traits) {
    const Result<crowd::AgentId> id = crowd_->add(position);
    if (!id) return false;
    walkers_.emplace(number, Walker{.id = *id, .position = crowd_->agent(*id).location.position});
    set_traits(number, traits);
    return true;
}

// Along a sunflower's spiral, which fills a disc evenly from its middle.
WalkerNumbers Sandbox::spawn(Vec3 centre, std::size_t count, const Traits& traits) {
    constexpr float kGoldenAngle = 137.508F;
    const nav::Mesh mesh = live_.mesh();
    const nav::Location middle = mesh.nearest(centre, {}, &overlay_);
    const float gap = 2.2F * std::max(mesh.agent().radius, 0.1F);
    WalkerNumbers spawned;
    for (std::size_t turn = 0; middle && turn < 200 + 8 * count && spawned.size() < count; ++turn) {
        const auto along = static_cast<float>(turn);
        const Vec3 wanted =
            middle.position + direction_of(along * kGoldenAngle) * (0.7F * gap * std::sqrt(along));
        const nav::RayHit walk = mesh.raycast(middle, wanted, &overlay_);
        const bool is_taken = std::ranges::any_of(walkers_, [&](const auto& other) {
            return length(other.second.position - walk.end.position) < gap;
        });
        if (walk.blocked || is_taken) continue;
        if (!add(last_number_ + 1, walk.end.position, traits)) break;
        spawned.push_back(++last_number_);
    }
    return spawned;
}

void Sandbox::remove(WalkerNumber number) {
    const crowd::AgentId id = walkers_.at(number).id;
    claims_.release_all(id.index);
    crowd_->remove(id);
    walkers_.erase(number);
}

nav::Knowledge* Sandbox::knowledge_of(Walker& walker) {
    if (!walker.knowledge) {
        Result<nav::Knowledge> made = nav::Knowledge::create(asset());
        if (!made) return nullptr;
        walker.knowledge = *std::move(made);
        configure(walker);
    }
    return &*walker.knowledge;
}

void Sandbox::configure(Walker& walker) {
    const Traits& traits = walker.traits;
    const bool explores = walker.knowledge && std::ranges::any_of(traits.areas, [](const auto& area) {
                              return !area.second.known;
                          });
    crowd_->configure(
        walker.id, {.max_speed = traits.speed,
                    .turning_radius = walker.order.kind == Order::Kind::drive ? traits.turning_radius : 0,
                    .gate_rule = traits.waits_at_gates ? crowd::GateRule::wait : crowd::GateRule::go_around,
                    .knowledge = walker.knowledge ? &*walker.knowledge : nullptr,
                    .discovery_radius = explores ? traits.sight : 0,
                    .discovery_seconds = traits.memory > 0 ? traits.memory : nav::kForever,
                    .claims = walker.order.kind == Order::Kind::squad ? &claims_ : nullptr});
}

void Sandbox::set_traits(WalkerNumber number, const Traits& traits) {
    Walker& walker = walkers_.at(number);
    walker.traits = traits;
    configure(walker);
    nav::Knowledge* knowledge = traits.areas.empty() ? nullptr : knowledge_of(walker);
    if (knowledge == nullptr) return;
    for (const auto& [name, opinion] : traits.areas) {
        const std::uint32_t area = asset().find_area(name);
        knowledge->set_area_known(area, opinion.known);
        knowledge->set_area_cost(area, opinion.cost);
        knowledge->set_one_way(area, opinion.one_way);
    }
}

void Sandbox::avoid(WalkerNumber number, Vec3 centre, float radius) {
    nav::Knowledge* knowledge = knowledge_of(walkers_.at(number));
    // Once the list is full, the last place gives way.
    if (knowledge != nullptr)
        knowledge->avoid(std::min(knowledge->avoided_count(), nav::KnowledgeLimits().avoided - 1),
                         {centre, radius});
}

void Sandbox::forget(WalkerNumber number) {
    Walker& walker = walkers_.at(number);
    if (!walker.knowledge) return;
    walker.knowledge->forget({walker.position, 1e6F, 1e6F});
    for (std::uint32_t id = 0; id < nav::KnowledgeLimits().avoided; ++id) walker.knowledge->stop_avoiding(id);
}

bool Sandbox::give(WalkerNumber number, const Order& order) {
    Walker& walker = walkers_.at(number);
    claims_.release_all(walker.id.index);
    walker.order = order;
    configure(walker);
    if (issue(walker) == Status::ok) return true;
    walker.order = {};
    crowd_->stop(walker.id);
    return false;
}

Status Sandbox::issue(const Walker& walker) {
    const Order& order = walker.order;
    const auto found = walkers_.find(order.leader);
    const crowd::AgentId leader = found != walkers_.end() ? found->second.id : crowd::AgentId();
    switch (order.kind) {
        case Order::Kind::none:
            break;
        case Order::Kind::walk:
        case Order::Kind::squad:
            return crowd_->move_to(walker.id, order.target, {.stand_off = order.stand_off});
        case Order::Kind::follow:
            return crowd_->follow(walker.id, leader, {.stand_off = order.stand_off});
        case Order::Kind::formation:
            return crowd_->keep_formation(walker.id, leader, order.target);
        case Order::Kind::flock:
            return crowd_->flock(walker.id, {.leader = leader});
        case Order::Kind::drive:
            return crowd_->drive_to(walker.id, order.target, order.facing);
        case Order::Kind::patrol:
            return crowd_->patrol(walker.id, asset().find_route(order.id));
        case Order::Kind::field:
            return crowd_->follow_field(walker.id, asset().find_flow_field(order.id));
        case Order::Kind::node: {
            const std::uint32_t node = asset().find_node(order.id);
            if (!claims_.claim(node, walker.id.index)) return Status::invalid_argument;
            return crowd_->move_to(walker.id, asset().node(node).position);
        }
    }
    return crowd_->stop(walker.id);
}

void Sandbox::lead(const WalkerNumbers& numbers, Vec3 target, std::optional<crowd::Formation> formation) {
    WalkerNumbers file = numbers;
    std::ranges::stable_sort(
        file, {}, [&](WalkerNumber number) { return length(walkers_.at(number).position - target); });
    const float spacing = 0.6F + 2 * live_.mesh().agent().radius;
    for (std::uint32_t place = 0; place < file.size(); ++place) {
        Order order{.kind = Order::Kind::flock, .leader = file.front()};
        if (place == 0) {
            order = {Order::Kind::walk, target};
        } else if (formation) {
            order.kind = Order::Kind::formation;
            order.target = crowd::formation_offset(*formation, place - 1,
                                                   static_cast<std::uint32_t>(file.size() - 1), spacing);
        }
        give(file[place], order);
    }
}

std::size_t Sandbox::send_to_nodes(
    const WalkerNumbers& numbers,
    const std::function<nav::NodeResult(const nav::Location&, const nav::PathOptions&)>& find) {
    for (const WalkerNumber number : numbers) give(number, {});
    std::size_t sent = 0;
    for (const WalkerNumber number : numbers) {
        const Walker& walker = walkers_.at(number);
        const nav::NodeResult found = find(crowd_->agent(walker.id).location,
                                           {.overlay = &overlay_,
                                            .knowledge = walker.knowledge ? &*walker.knowledge : nullptr,
                                            .claims = &claims_,
                                            .owner = walker.id.index});
        if (found &&
            give(number, {.kind = Order::Kind::node, .id = std::string(asset().node(found.node).id)}))
            ++sent;
    }
    return sent;
}

std::size_t Sandbox::send_to_nearest(const WalkerNumbers& numbers, const std::string& type) {
    return send_to_nodes(numbers, [&](const nav::Location& from, const nav::PathOptions& options) {
        return query_->nearest_node(from, {.type = type}, options);
    });
}

std::size_t Sandbox::send_to_cover(const WalkerNumbers& numbers, Vec3 threat) {
    threat_ = threat;
    return send_to_nodes(numbers, [&](const nav::Location& from, const nav::PathOptions& options) {
        return query_->find_cover(from, threat, {}, options);
    });
}

void Sandbox::set_gate_open(std::uint32_t gate, bool open) {
    closing_.erase(gate);
    if (open || crowd_->safe_to_close(gate)) {
        overlay_.set_gate_open(gate, open);
    } else {
        closing_.insert(gate);
    }
}

void Sandbox::add_obstacle(const nav::PlacedObstacle& obstacle) {
    const std::uint32_t count = live_.obstacle_count();
    live_.set_obstacle(count == 0 ? 1 : live_.obstacle_id(count - 1) + 1, obstacle);
    live_.commit();
}

bool Sandbox::add_roller(Vec3 from, Vec3 to) {
    const Result<crowd::AgentId> id = crowd_->add_obstacle(from, Roller::kRadius);
    if (id) rollers_.push_back({.from = from, .to = to, .position = from, .id = *id});
    return static_cast<bool>(id);
}

bool Sandbox::remove_obstacle_at(Vec3 point) {
    for (std::uint32_t index = 0; index < live_.obstacle_count(); ++index) {
        const nav::PlacedObstacle obstacle = live_.obstacle(index);
        const Vec3 own = turned(point - obstacle.position, -obstacle.facing);
        if (std::abs(own.x) > obstacle.half_width || std::abs(own.z) > obstacle.half_depth ||
            std::abs(own.y) > obstacle.height + 0.1F)
            continue;
        live_.remove_obstacle(live_.obstacle_id(index));
        return live_.commit() == Status::ok;
    }
    const auto roller = std::ranges::find_if(
        rollers_, [&](const Roller& each) { return length(each.position - point) < 1.5F * Roller::kRadius; });
    if (roller == rollers_.end()) return false;
    crowd_->remove(roller->id);
    rollers_.erase(roller);
    return true;
}

}  // namespace ovenbird::editor::play
