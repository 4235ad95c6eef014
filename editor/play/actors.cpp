#include "editor/play/actors.h"

#include <QPainter>

#include "editor/nav/figures.h"
#include "editor/shell/text.h"
#include "editor/shell/theme.h"

namespace ovenbird::editor::play {
namespace {

constexpr Vec3 kUp = kAxes[1];

std::array<Vec3, 8> octagon(Vec3 centre, float radius) {
    std::array<Vec3, 8> corners;
    for (std::size_t corner = 0; corner < corners.size(); ++corner)
        corners[corner] = centre + direction_of(45 * static_cast<float>(corner)) * radius;
    return corners;
}

void add_body(Drawing& drawing, const Actor& actor) {
    constexpr Colour kVisor = Colour::of(0x22262e);
    const float radius = actor.radius;
    const float height = actor.height;
    if (actor.body == Actor::Body::barrel)
        return add_block(drawing, octagon(actor.position, radius), height, actor.colour);
    if (actor.body == Actor::Body::vehicle) {
        add_block(drawing, rectangle(actor.position, actor.forward, 0.8F * radius, 1.2F * radius),
                  0.8F * radius, actor.colour);
        const Vec3 cab = actor.position + actor.forward * (0.5F * radius) + kUp * (0.8F * radius);
        return add_block(drawing, rectangle(cab, actor.forward, 0.65F * radius, 0.4F * radius), 0.5F * radius,
                         kVisor);
    }
    add_block(drawing, octagon(actor.position, radius), 0.72F * height, actor.colour);
    add_block(drawing, octagon(actor.position + kUp * (0.76F * height), 0.62F * radius), 0.24F * height,
              actor.colour);
    const Vec3 eyes = actor.position + kUp * (0.86F * height) + actor.forward * (0.5F * radius);
    add_block(drawing, rectangle(eyes, actor.forward, 0.45F * radius, 0.35F * radius), 0.08F * height,
              kVisor);
}

Vec3 top_of(const Actor& actor) {
    return actor.position + kUp * (actor.body == Actor::Body::vehicle ? 1.3F * actor.radius : actor.height);
}

}  // namespace

void add_block(Drawing& drawing, std::span<const Vec3> outline, float height, Colour colour) {
    const Vec3 rise = kUp * height;
    for (std::size_t corner = 0; corner < outline.size(); ++corner) {
        const Vec3 from = outline[corner];
        const Vec3 to = outline[(corner + 1) % outline.size()];
        drawing.add_triangle({from, to, to + rise}, colour);
        drawing.add_triangle({from, to + rise, from + rise}, colour);
        if (corner > 0 && corner + 1 < outline.size())
            drawing.add_triangle({outline[0] + rise, from + rise, to + rise}, colour);
    }
}

std::array<Vec3, 4> rectangle(Vec3 centre, Vec3 forward, float half_width, float half_length) {
    const Vec3 ahead = forward * half_length;
    const Vec3 right = cross(forward, kUp) * half_width;
    return {centre + ahead + right, centre + ahead - right, centre - ahead - right, centre - ahead + right};
}

std::array<Layer, 2> draw_actors(std::span<const Actor> actors) {
    constexpr std::size_t kMostRings = 300;
    const auto bodies = std::make_shared<Drawing>();
    const auto rings = std::make_shared<Drawing>();
    for (const Actor& actor : actors) {
        add_body(*bodies, actor);
        const Vec3 feet = actor.position + kUp * 0.05F;
        if (actor.selected) {
            rings->add_circle(feet, actor.radius * 1.5F, kSelectedColour, 2.5F);
        } else if (actors.size() <= kMostRings) {
            rings->add_circle(feet, actor.radius * 1.1F, actor.colour, 1.5F);
        }
    }
    return {Layer{bodies, Layer::Style::solid}, Layer{rings}};
}

void paint_actor_labels(QPainter& painter, const Camera& camera, float cut, std::span<const Actor> actors) {
    constexpr std::size_t kMostLabels = 40;
    const QFontMetrics metrics = painter.fontMetrics();
    QColor fill = theme().window;
    fill.setAlpha(215);
    std::vector<QRectF> taken;
    for (const bool selected : {true, false}) {
        for (const Actor& actor : actors) {
            if (actor.selected != selected || actor.label.isEmpty() || actor.position.y > cut) continue;
            const std::optional<QPointF> seen = camera.project(top_of(actor));
            if (!seen || taken.size() == kMostLabels) continue;
            const QString text = metrics.elidedText(actor.label, Qt::ElideRight, 320);
            QRectF plate(0, 0, metrics.horizontalAdvance(text) + 12, metrics.height() + 3);
            plate.moveCenter((*seen - QPointF(0, 18)).toPoint());
            if (std::ranges::any_of(taken, [&](const QRectF& other) { return other.intersects(plate); }))
                continue;
            taken.push_back(plate);
            painter.setPen(QPen(to_qcolor(selected ? kSelectedColour : actor.colour), 1));
            painter.setBrush(fill);
            painter.drawRoundedRect(plate, 4, 4);
            painter.setPen(theme().text);
            painter.drawText(plate, Qt::AlignCenter | Qt::TextSingleLine, text);
        }
    }
}

std::optional<std::size_t> pick_actor(std::span<const Actor> actors, const Camera& camera, float cut,
                                      QPointF point) {
    std::optional<std::size_t> nearest;
    double least = HUGE_VAL;
    for (std::size_t index = 0; index < actors.size(); ++index) {
        const Actor& actor = actors[index];
        const auto spine =
            actor.position.y <= cut ? camera.project(actor.position, top_of(actor)) : std::nullopt;
        if (!spine) continue;
        const double away = distance_to(point, *spine);
        if (away >= least || away > std::max(7.0F, actor.radius / camera.metres_per_pixel(actor.position)))
            continue;
        least = away;
        nearest = index;
    }
    return nearest;
}

Colour colour_of(crowd::State state) {
    constexpr std::array<std::uint32_t, 5> kColours{0xb4bac6, 0xffffff, 0xffc533, 0xff5a4d, 0x62e879};
    return Colour::of(kColours.at(static_cast<std::size_t>(state)));
}

QColor to_qcolor(Colour colour) {
    return {colour.red, colour.green, colour.blue};
}

QString reason_in_words(const crowd::AgentInfo& agent, const nav::Asset& asset, const QString& other) {
    using enum crowd::Reason;
    switch (agent.reason) {
        case none:
            return {};
        case planning:
            return "for its turn to search";
        case closed_gate:
            return "at the closed gate " + to_qt(asset.gate(agent.gate).id);
        case stand_off:
            return "at its stand-off distance";
        case link:
            return "on the link " + to_qt(asset.link(agent.link).id);
        case link_busy:
            return "until the link " + to_qt(asset.link(agent.link).id) + " is free";
        case queue:
            return "behind " + other;
        case patrol_stop:
            return "at the stop " + to_qt(asset.node(agent.node).id);
        case in_formation:
            return "in its place in the formation";
        case no_path:
            return "there is no path";
        case no_known_path:
            return "no path that it knows of";
        case missing_tiles:
            return "the way on is not loaded";
        case off_mesh:
            return "the target is off the navmesh";
        case agents:
        case obstacle:
            return "by " + other;
        case no_room:
            return "there is no room";
        case target_gone:
            return "the one it followed is gone";
        case at_target:
            return "at its target";
        case target_taken:
            return "as near as the others let it";
    }
    return crowd::to_string(agent.reason);
}

}  // namespace ovenbird::editor::play
