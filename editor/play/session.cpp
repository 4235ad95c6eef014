// Orders for the selection, and the picture. session_fields.cpp has the inspector's rows.
#include "editor/play/session.h"

#include <QPainter>

#include "editor/nav/figures.h"
#include "editor/shell/text.h"

namespace ovenbird::editor::play {
namespace {

constexpr Colour kDangerColour = Colour::of(0xff4040);
constexpr Colour kWoodColour = Colour::of(0xc98a45);
constexpr Vec3 kLift{0, 0.1F, 0};

void draw_outline(Drawing& drawing, std::span<const Vec3> corners, Colour colour) {
    for (std::size_t corner = 0; corner < corners.size(); ++corner)
        drawing.add_line(corners[corner], corners[(corner + 1) % corners.size()], colour, 1.5F);
}

}  // namespace

Session::Session(std::unique_ptr<Sandbox> sandbox) {
    replace(std::move(sandbox));
}

void Session::replace(std::unique_ptr<Sandbox> sandbox) {
    sandbox_ = std::move(sandbox);
    gates_ = Gates(*sandbox_->bake(), sandbox_->profile());
    fog_.reset();
    select(selection_);
}

void Session::select(WalkerNumbers numbers) {
    std::erase_if(numbers, [this](WalkerNumber number) { return !sandbox_->walkers().contains(number); });
    const std::set<WalkerNumber> sorted(numbers.begin(), numbers.end());
    selection_.assign(sorted.begin(), sorted.end());
}

WalkerNumbers Session::addressed() const {
    if (!selection_.empty()) return selection_;
    WalkerNumbers all;
    for (const auto& [number, walker] : sandbox_->walkers()) all.push_back(number);
    if (all.empty()) say("There are no agents yet. Press N and click the ground to spawn some.");
    return all;
}

void Session::give(const Order& order) {
    for (const WalkerNumber number : addressed()) {
        if (number != order.leader && !sandbox_->give(number, order))
            say(QString("Agent %1 cannot take that order.").arg(number));
    }
}

void Session::report_sent(std::size_t sent, const QString& what) {
    const std::size_t asked = addressed().size();
    if (sent < asked) say(QString("%1 of %2 found %3 that they can reach.").arg(sent).arg(asked).arg(what));
}

void Session::send_to_nearest(const std::string& type) {
    report_sent(sandbox_->send_to_nearest(addressed(), type), "a free " + to_qt(type) + " node");
}

void Session::send_to_cover(Vec3 threat) {
    report_sent(sandbox_->send_to_cover(addressed(), threat), "a free cover node, hidden from the threat,");
}

void Session::remove_selected() {
    for (const WalkerNumber number : std::exchange(selection_, {})) sandbox_->remove(number);
}

Gates::Stand Session::stand_of(std::uint32_t gate) const {
    return sandbox_->is_closing(gate)            ? Gates::Stand::closing
           : sandbox_->overlay().gate_open(gate) ? Gates::Stand::open
                                                 : Gates::Stand::closed;
}

void Session::toggle_gate(std::uint32_t gate) {
    sandbox_->set_gate_open(gate, stand_of(gate) != Gates::Stand::open);
}

QString Session::reason_of(const crowd::AgentInfo& agent) const {
    QString other = "a moving obstacle";
    for (const auto& [number, walker] : sandbox_->walkers()) {
        if (walker.id == agent.other) other = QString("agent %1").arg(number);
    }
    return reason_in_words(agent, sandbox_->asset(), other);
}

QString Session::state_in_words(WalkerNumber number) const {
    const crowd::AgentInfo agent = sandbox_->crowd().agent(sandbox_->walkers().at(number).id);
    const QString reason = reason_of(agent);
    const bool is_clause = agent.state == crowd::State::blocked && !reason.startsWith("by ");
    return crowd::to_string(agent.state) + (reason.isEmpty() ? "" : (is_clause ? ": " : " ") + reason);
}

std::string Session::shown_field() const {
    if (selection_.empty()) return chosen_field_;
    const Order& order = sandbox_->walkers().at(selection_.front()).order;
    return order.kind == Order::Kind::field ? order.id : chosen_field_;
}

std::vector<Actor> Session::actors() const {
    constexpr std::size_t kMostLabelled = 4;
    const float height = sandbox_->live().mesh().agent().height;
    std::vector<Actor> actors;
    for (const auto& [number, walker] : sandbox_->walkers()) {
        const crowd::AgentInfo agent = sandbox_->crowd().agent(walker.id);
        const bool selected = std::ranges::binary_search(selection_, number);
        actors.push_back(
            {walker.position, agent.forward, agent.radius, height,
             walker.order.kind == Order::Kind::drive ? Actor::Body::vehicle : Actor::Body::person,
             colour_of(agent.state), selected});
        if (selected && selection_.size() <= kMostLabelled)
            actors.back().label = QString("%1: %2").arg(number).arg(state_in_words(number));
    }
    return actors;
}

void Session::draw_plans(Drawing& drawing) const {
    constexpr std::size_t kMostPaths = 60;
    const nav::Mesh mesh = sandbox_->live().mesh();
    std::array<nav::PathPoint, 128> points;
    for (const WalkerNumber number : std::span(selection_).first(std::min(selection_.size(), kMostPaths))) {
        const Walker& walker = sandbox_->walkers().at(number);
        const crowd::AgentInfo agent = sandbox_->crowd().agent(walker.id);
        const auto path = std::span(points).first(sandbox_->crowd().path(walker.id, points));
        const Colour colour = agent.state == crowd::State::blocked ? kDangerColour : kPathColour;
        if (walker.order.kind == Order::Kind::squad)
            draw_path(drawing, mesh, path, kWhite.with_alpha(70), 14);
        draw_path(drawing, mesh, path, colour, selection_.size() > 8 ? 1.5F : 3);
        if (agent.state != crowd::State::idle) draw_target(drawing, agent.target, colour);
        if (walker.order.kind == Order::Kind::drive) {
            const Vec3 tip = agent.target + kLift + direction_of(walker.order.facing) * 2;
            drawing.add_line(agent.target + kLift, tip, colour, 3);
            drawing.add_arrowhead(agent.target + kLift, tip, 0.5F, colour, 3);
        }
        for (std::uint32_t index = 0; walker.knowledge && index < walker.knowledge->avoided_count();
             ++index) {
            const nav::Place place = walker.knowledge->avoided(index);
            drawing.add_circle(place.centre + kLift, place.radius, kDangerColour, 2.5F);
        }
    }
}

void Session::draw_world(Drawing& solids, Drawing& marks) const {
    const nav::LiveMesh& live = sandbox_->live();
    for (std::uint32_t index = 0; index < live.obstacle_count(); ++index) {
        const nav::PlacedObstacle obstacle = live.obstacle(index);
        const auto footprint = [&](Vec3 lift, float margin) {
            return rectangle(obstacle.position + lift, direction_of(obstacle.facing),
                             obstacle.half_width + margin, obstacle.half_depth + margin);
        };
        add_block(solids, footprint({}, 0), obstacle.height, kWoodColour);
        draw_outline(marks, footprint(kLift, live.mesh().agent().radius), kWoodColour);
    }
    for (const Roller& roller : sandbox_->rollers())
        marks.add_line(roller.from + kLift, roller.to + kLift, kWoodColour, 1.5F);
    for (std::uint32_t tile = 0; sandbox_->streaming() > 0 && tile < live.mesh().tile_count(); ++tile) {
        const nav::TileInfo info = live.tile(tile);
        const Vec3 half = (info.bounds.max - info.bounds.min) * 0.5F;
        if (!info.loaded)
            draw_outline(
                marks, rectangle(centre(info.bounds) - kAxes[1] * half.y + kLift, {0, 0, -1}, half.x, half.z),
                kWhite.with_alpha(150));
    }
    const nav::Asset& asset = sandbox_->asset();
    for (std::uint32_t node = 0; node < asset.node_count(); ++node) {
        const Vec3 position = asset.node(node).position + kLift;
        if (sandbox_->claims().holder(node) != nav::kNone) marks.add_circle(position, 0.8F, kWhite, 2.5F);
    }
    if (const std::optional<Vec3>& threat = sandbox_->threat()) {
        marks.add_line(*threat, *threat + kAxes[1] * 2, kDangerColour, 2.5F);
        marks.add_dot(*threat + kAxes[1] * 2, kDangerColour, 22, DotShape::triangle);
    }
}

// Over the polygons that the first selected agent does not know.
std::shared_ptr<const Drawing> Session::fog() {
    const Walker* walker = selection_.empty() ? nullptr : &sandbox_->walkers().at(selection_.front());
    if (walker == nullptr || !walker->knowledge) return nullptr;
    const nav::Mesh mesh = sandbox_->live().mesh();
    const std::array key{selection_.front(), walker->knowledge->revision(), mesh.revision()};
    if (std::exchange(fog_key_, key) == key && fog_) return fog_;
    const auto drawing = std::make_shared<Drawing>();
    for (std::uint32_t tile = 0; tile < mesh.tile_count(); ++tile) {
        for (std::uint32_t index = 0; index < mesh.triangle_count(tile); ++index) {
            const nav::TriangleInfo triangle = mesh.triangle(tile, index);
            const auto& [a, b, c] = triangle.corners;
            if (!walker->knowledge->knows(mesh, {(a + b + c) * (1.0F / 3), triangle.polygon}))
                drawing->add_triangle(triangle.corners, Colour::of(0x0c0e14, 175));
        }
    }
    return fog_ = drawing;
}

std::vector<Layer> Session::layers() {
    const auto solids = std::make_shared<Drawing>();
    const auto marks = std::make_shared<Drawing>();
    draw_world(*solids, *marks);
    draw_plans(*marks);
    std::vector<Actor> cast = actors();
    for (const Roller& roller : sandbox_->rollers()) {
        cast.push_back({.position = roller.position,
                        .radius = Roller::kRadius,
                        .height = 1.4F,
                        .body = Actor::Body::barrel,
                        .colour = kWoodColour});
    }
    const auto [bodies, rings] = draw_actors(cast);
    return {{solids, Layer::Style::solid},
            bodies,
            {fog(), Layer::Style::decal, {0, 0.04F, 0}},
            gates_.layer([this](std::uint32_t gate) { return stand_of(gate); }),
            {marks},
            rings};
}

std::optional<WalkerNumber> Session::pick(const Viewport& viewport, QPointF point) const {
    const std::optional<std::size_t> index = pick_actor(actors(), viewport.camera(), viewport.cut(), point);
    if (!index) return std::nullopt;
    return std::next(sandbox_->walkers().begin(), static_cast<std::ptrdiff_t>(*index))->first;
}

void Session::paint(QPainter& painter, const Viewport& viewport) {
    gates_.paint(painter, viewport, [this](std::uint32_t gate) { return stand_of(gate); });
    paint_actor_labels(painter, viewport.camera(), viewport.cut(), actors());
}

}  // namespace ovenbird::editor::play
