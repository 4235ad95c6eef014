#include "editor/behaviour/stage.h"

#include "editor/behaviour/watch.h"
#include "editor/nav/figures.h"
#include "editor/shell/text.h"

namespace ovenbird::editor::behaviours {
namespace {

constexpr Vec3 kLift{0, 0.1F, 0};
constexpr Colour kLightColour = Colour::of(0xffe14d);
constexpr Colour kEnemyColour = Colour::of(0xff4040);

/// A team that is named after a colour has it.
Colour colour_of_team(std::span<const source::ScenarioAgent> agents, const std::string& team) {
    constexpr std::array<std::uint32_t, 5> kColours{0xffffff, 0xff7a5c, 0xc792ff, 0x62e879, 0xffd84d};
    if (QColor::isValidColorName(to_qt(team))) return Colour::of(QColor(to_qt(team)).lighter(130).rgb());
    std::vector<std::string> earlier;
    for (const source::ScenarioAgent& agent : agents) {
        if (agent.team == team) break;
        if (std::ranges::count(earlier, agent.team) == 0) earlier.push_back(agent.team);
    }
    return Colour::of(kColours[earlier.size() % kColours.size()]);
}

bool is_vehicle(const Recording& recording, const behaviour::AgentFrame& agent) {
    return std::ranges::any_of(agent.visits, [&](const behaviour::Visit& visit) {
        return recording.scenario().asset().node(visit.node).type == NodeType::vehicle;
    });
}

}  // namespace

Stage::Stage(BehaviourDocument& document, Viewport& viewport) : document_(document), viewport_(viewport) {
    viewport.layers = [this] { return layers(); };
    viewport.surface = [this](const Ray& ray) -> std::optional<Vec3> {
        const Backdrop* backdrop = document_.backdrop();
        if (backdrop == nullptr) return at_height(ray, 0);
        const std::optional<Scenery::Hit> hit = backdrop->scenery->cast(ray, viewport_.cut(), false);
        return hit ? std::optional(hit->point) : std::nullopt;
    };
    viewport.set_tool(this);
}

Stage::~Stage() {
    viewport_.set_tool(nullptr);
}

void Stage::follow_run() {
    const Backdrop* backdrop = document_.backdrop();
    gates_ = backdrop != nullptr ? play::Gates(*backdrop->bake, backdrop->profile) : play::Gates();
    if (document_.recording() == nullptr) return;
    const std::string level = backdrop != nullptr ? backdrop->reference : "";
    if (std::exchange(framed_level_, level) != level) frame();
}

// A small level whole. Otherwise the agents and what they react to, who would be too small to see.
void Stage::frame() {
    constexpr float kLargestWhole = 100;
    constexpr Vec3 kRoom{5, 0, 5};
    const Box level = document_.backdrop() != nullptr ? document_.backdrop()->scenery->bounds() : kNoBox;
    if (!is_empty(level)) {
        viewport_.set_cut_range(level.min.y, level.max.y);
        if (plan_length(level.max - level.min) < kLargestWhole) return viewport_.frame(level);
    }
    Box box = kNoBox;
    for (const play::Actor& actor : actors()) grow(box, {actor.position - kRoom, actor.position + kRoom});
    for (const source::ScenarioStimulus& stimulus : document_.file().scenario.stimuli)
        grow(box, stimulus.position);
    viewport_.frame(box);
}

std::optional<nav::Mesh> Stage::mesh() const {
    const Backdrop* backdrop = document_.backdrop();
    if (backdrop == nullptr || !backdrop->bake->opened) return std::nullopt;
    return backdrop->bake->opened->mesh(static_cast<std::uint32_t>(backdrop->profile));
}

std::optional<Vec3> Stage::ground_at(QPointF point) const {
    return viewport_.place({point, {}});
}

play::Gates::Stand Stage::stand_of(std::uint32_t gate) const {
    const std::vector<bool>& open = document_.recording()->now().open_gates;
    return gate >= open.size() || open[gate] ? play::Gates::Stand::open : play::Gates::Stand::closed;
}

std::vector<play::Actor> Stage::actors() const {
    constexpr std::size_t kMostLabelled = 6;
    const Recording* recording = document_.recording();
    std::vector<play::Actor> actors;
    if (recording == nullptr) return actors;
    const Moment& now = recording->now();
    const std::vector<source::ScenarioAgent>& agents = recording->scenario().agents();
    for (std::size_t index = 0; index < agents.size(); ++index) {
        const behaviour::AgentFrame& frame = now.frame.agents[index];
        play::Actor& actor = actors.emplace_back(play::Actor{frame.position, direction_of(frame.facing)});
        actor.colour = colour_of_team(agents, agents[index].team);
        actor.selected = index == recording->watched;
        if (is_vehicle(*recording, frame)) actor.body = play::Actor::Body::vehicle;
        if (const std::optional<nav::Mesh> ground = mesh()) {
            actor.radius = ground->agent().radius;
            actor.height = ground->agent().height;
        }
        if (!actor.selected && agents.size() > kMostLabelled) continue;
        const QString doing = doing_of(document_, index);
        actor.label = to_qt(agents[index].id) + (doing.isEmpty() ? "" : ": " + doing);
        if (actor.selected && index < now.bodies.size() && now.bodies[index].state == crowd::State::blocked) {
            actor.label += " (blocked: " +
                           play::reason_in_words(now.bodies[index], *document_.backdrop()->bake->opened,
                                                 "another agent") +
                           ")";
        }
    }
    return actors;
}

void Stage::draw_world(Drawing& drawing) const {
    constexpr std::uint32_t kTrailTicks = 400;
    const Recording& recording = *document_.recording();
    const source::BehaviourScenario& scenario = document_.file().scenario;
    const behaviour::Frame& frame = recording.now().frame;
    for (const source::ScenarioStimulus& stimulus : scenario.stimuli) {
        drawing.add_dot(stimulus.position + kLift, kLightColour, 20);
        drawing.add_circle(stimulus.position + kLift, stimulus.reach, kLightColour.with_alpha(110), 1.2F);
    }
    for (std::size_t index = 0; index < std::min(frame.flags.size(), scenario.flags.size()); ++index) {
        const Colour colour = colour_of_team(recording.scenario().agents(), scenario.flags[index].team);
        const Vec3 top = frame.flags[index] + kAxes[1] * 3;
        drawing.add_line(frame.flags[index], top, kWhite);
        drawing.add_dot(top, colour, 20, DotShape::triangle);
    }
    // Noises spread as rings for a moment, and vehicles leave trails, which are what tells them apart.
    const std::uint32_t first =
        std::max(recording.tick(), recording.first_tick() + kTrailTicks) - kTrailTicks;
    for (std::uint32_t tick = first; tick <= recording.tick(); ++tick) {
        const float age = frame.time - recording.at(tick).frame.time;
        for (const Vec3 noise : age < 0.6F ? recording.at(tick).frame.noises : std::vector<Vec3>())
            drawing.add_circle(noise + kLift, 0.4F + 5 * age, kLightColour, 1.5F);
    }
    for (std::size_t agent = 0; agent < frame.agents.size(); ++agent) {
        if (!is_vehicle(recording, frame.agents[agent])) continue;
        const Colour colour = agent == recording.watched ? kSelectedColour : kWhite.with_alpha(120);
        for (std::uint32_t tick = first + 1; tick <= recording.tick(); ++tick) {
            drawing.add_line(recording.at(tick - 1).frame.agents[agent].position + kLift,
                             recording.at(tick).frame.agents[agent].position + kLift, colour, 1.5F);
        }
    }
}

void Stage::draw_senses(Drawing& drawing) const {
    constexpr int kRays = 32;
    const Recording& recording = *document_.recording();
    const Moment& now = recording.now();
    const std::size_t watched = recording.watched;
    if (watched >= now.frame.agents.size()) return;
    const behaviour::AgentFrame& agent = now.frame.agents[watched];
    if (agent.destination) play::draw_target(drawing, *agent.destination, play::kPathColour);
    if (agent.believed_enemy)
        drawing.add_dot(*agent.believed_enemy + kLift, kEnemyColour, 17, DotShape::diamond);
    for (const auto& [position, share] :
         now.watched == watched ? std::span(now.occupancy) : std::span<const behaviour::Likelihood>()) {
        const float strength = std::sqrt(share / now.occupancy.front().share);
        if (strength > 0.15F)
            drawing.add_dot(position + kLift, Colour::of(0xff7ad9), 3 + 8 * strength, DotShape::square);
    }
    const std::optional<nav::Mesh> ground = mesh();
    if (!ground || watched >= now.bodies.size()) return;
    play::draw_path(drawing, *ground, now.paths[watched], play::kPathColour, 2.5F);

    const std::vector<source::ScenarioAgent>& agents = recording.scenario().agents();
    if (std::ranges::count(agents, agents[watched].team, &source::ScenarioAgent::team) == std::ssize(agents))
        return;
    const nav::Asset& level = *document_.backdrop()->bake->opened;
    Result<nav::Overlay> gates = nav::Overlay::create(level);
    if (!gates) return;
    for (std::uint32_t gate = 0; gate < now.open_gates.size(); ++gate)
        gates->set_gate_open(gate, now.open_gates[gate]);
    const source::ScenarioSenses& senses = document_.file().scenario.senses;
    const nav::Location feet = ground->nearest(agent.position);
    std::optional<Vec3> last;
    for (int ray = 0; feet && ray <= kRays; ++ray) {
        const float angle = agent.facing + senses.field_of_view * (static_cast<float>(ray) / kRays - 0.5F);
        const Vec3 end =
            ground->raycast(feet, agent.position + direction_of(angle) * senses.sight, &*gates).end.position +
            kLift;
        if (last) drawing.add_triangle({agent.position + kLift, *last, end}, kLightColour.with_alpha(70));
        last = end;
    }
}

std::vector<Layer> Stage::layers() const {
    std::vector<Layer> all;
    if (document_.recording() == nullptr) return all;
    if (const Backdrop* backdrop = document_.backdrop()) {
        all = backdrop->scenery->layers(true);
        all.insert(all.end(), backdrop->picture.tiles.begin(), backdrop->picture.tiles.end());
    }
    const auto marks = std::make_shared<Drawing>();
    draw_world(*marks);
    draw_senses(*marks);
    const auto [bodies, rings] = play::draw_actors(actors());
    all.insert(all.end(),
               {bodies, gates_.layer([this](std::uint32_t gate) { return stand_of(gate); }), {marks}, rings});
    return all;
}

void Stage::paint(QPainter& painter) {
    if (document_.recording() == nullptr) return;
    gates_.paint(painter, viewport_, [this](std::uint32_t gate) { return stand_of(gate); });
    play::paint_actor_labels(painter, viewport_.camera(), viewport_.cut(), actors());
}

QString Stage::hint() const {
    return document_.recording() == nullptr ? "" : "Click an agent, or the ground for a noise.";
}

void Stage::release(const Pointer& pointer, bool dragged) {
    constexpr float kLoudness = 20;
    Recording* recording = document_.recording();
    if (dragged || recording == nullptr) return;
    if (const auto agent = play::pick_actor(actors(), viewport_.camera(), viewport_.cut(), pointer.position))
        return on_watch(*agent);
    if (recording->tick() < recording->last_tick()) {
        Q_EMIT document_.message("This is the past. Drag the slider to its end to take part in the run.");
    } else if (const std::optional<std::uint32_t> gate = gates_.pick(viewport_, pointer.position)) {
        recording->poke([id = document_.backdrop()->bake->gates[*gate]](behaviour::Scenario& scenario) {
            nav::Overlay* overlay = scenario.overlay();
            if (overlay == nullptr) return;
            const std::uint32_t index = scenario.level()->opened->find_gate(id);
            overlay->set_gate_open(index, !overlay->gate_open(index));
        });
        Q_EMIT document_.message("The gate changes on the next tick.");
    } else if (const std::optional<Vec3> ground = ground_at(pointer.position)) {
        recording->poke([at = *ground](behaviour::Scenario& scenario) { scenario.make_noise(at, kLoudness); },
                        ground);
        Q_EMIT document_.message(QString("A noise on the next tick, which carries %1 m.").arg(kLoudness));
    }
}

}  // namespace ovenbird::editor::behaviours
