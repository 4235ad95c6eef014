#include "editor/sound/sound_figures.h"

#include "editor/shell/theme.h"

namespace ovenbird::editor {
namespace {

using Placing = std::function<Vec3(Vec3)>;

void add_ellipsoid(Drawing& drawing, const Placing& place, Vec3 middle, Vec3 radii, Colour colour,
                   int rings) {
    const auto corner = [&](int ring, int segment) {
        const float tilt = 180 * kRadiansPerDegree * float(ring) / float(rings);
        const Vec3 unit =
            direction_of(180 * float(segment) / float(rings)) * std::sin(tilt) + kAxes[1] * std::cos(tilt);
        return place(middle + Vec3{unit.x * radii.x, unit.y * radii.y, unit.z * radii.z});
    };
    for (int ring = 0; ring < rings; ++ring) {
        for (int segment = 0; segment < 2 * rings; ++segment) {
            const Vec3 first = corner(ring, segment);
            const Vec3 last = corner(ring + 1, segment + 1);
            if (ring + 1 < rings) drawing.add_triangle({first, corner(ring + 1, segment), last}, colour);
            if (ring > 0) drawing.add_triangle({first, last, corner(ring, segment + 1)}, colour);
        }
    }
}

void add_dashes(Drawing& drawing, Vec3 from, Vec3 to, Colour colour) {
    constexpr float kParts = 23;
    for (float part = 0; part < kParts; part += 2)
        drawing.add_line(from + (to - from) * (part / kParts), from + (to - from) * ((part + 1) / kParts),
                         colour, 1.5F);
}

/// A line down to the ground, without which height cannot be judged.
void add_plumb_line(Drawing& drawing, const SoundDocument& document, Vec3 from, Colour colour) {
    const std::optional<Scenery::Hit> hit =
        document.preview().scenery->cast({from, {0, -1, 0}}, kInfinity, false);
    const Vec3 foot = hit ? hit->point : Vec3{from.x, 0, from.z};
    drawing.add_line(from, foot, colour.with_alpha(110), 1);
    drawing.add_dot(foot, colour.with_alpha(140), 5);
}

}  // namespace

QColor colour_of_source(std::size_t index) {
    constexpr std::array<QRgb, 6> kOnDark{0xffb340, 0x4fc9f0, 0xf27bc4, 0x7ed67a, 0xb39bff, 0xff8a70};
    constexpr std::array<QRgb, 6> kOnLight{0xd97a00, 0x0b8bbd, 0xcc3d96, 0x2f9a3a, 0x7a55e0, 0xd9482b};
    return (theme().dark ? kOnDark : kOnLight)[index % kOnDark.size()];
}

Colour to_colour(const QColor& colour) {
    return Colour::of(colour.rgb());
}

std::vector<PathPoint> trace_path(const SoundDocument& document, std::size_t source) {
    const sound::Curve& curve = document.curve(source);
    const std::vector<source::SoundKey>& keys = document.sounds().sources[source].keys;
    const std::size_t parts = std::clamp<std::size_t>(2'000 / keys.size(), 1, 24);
    std::vector<PathPoint> points;
    for (std::size_t key = 0; key < keys.size(); ++key) {
        const bool jumped = key > 0 && keys[key - 1].segment == source::SoundKey::Segment::jump;
        points.push_back({curve.arrivals[key], document.to_world(source, keys[key].position), jumped});
        if (key + 1 == keys.size() || keys[key].segment == source::SoundKey::Segment::jump) continue;
        for (std::size_t part = 1; part < parts; ++part) {
            const double time = std::lerp(curve.arrivals[key] + keys[key].hold, curve.arrivals[key + 1],
                                          double(part) / double(parts));
            points.push_back({time, document.to_world(source, curve.sample(time).position), false});
        }
    }
    return points;
}

Drawing draw_paths(const SoundDocument& document) {
    constexpr std::size_t kMostPlumbLines = 200;
    Drawing drawing;
    const SoundDocument::KeysBySource selected = document.keys_of(document.selection());
    for (std::size_t index = 0; index < document.sounds().sources.size(); ++index) {
        const source::SoundSource& source = document.sounds().sources[index];
        const Colour colour = to_colour(colour_of_source(index));
        const std::vector<PathPoint> points = trace_path(document, index);
        for (std::size_t at = 1; at < points.size(); ++at) {
            if (points[at].jumped) {
                add_dashes(drawing, points[at - 1].position, points[at].position, colour);
            } else {
                drawing.add_line(points[at - 1].position, points[at].position, colour,
                                 selected.contains(index) ? 3.5F : 2.25F);
            }
        }
        if (source.repeat == sound::Repeat::loop && !document.curve(index).closed)
            add_dashes(drawing, points.back().position, points.front().position, colour.with_alpha(130));
        for (std::size_t key = 0; key < source.keys.size(); ++key) {
            const Vec3 at = document.to_world(index, source.keys[key].position);
            if (source.keys.size() <= kMostPlumbLines) add_plumb_line(drawing, document, at, colour);
            const bool lit = document.is_selected(source::key_id(source.id, key));
            drawing.add_dot(at, lit ? to_colour(theme().text) : colour, lit ? 18 : 14, DotShape::diamond);
        }
    }
    add_plumb_line(drawing, document, document.sounds().listener, to_colour(theme().text));
    return drawing;
}

Drawing draw_sources(const SoundDocument& document, const Player& player) {
    Drawing drawing;
    for (std::size_t index = 0; index < document.sounds().sources.size(); ++index) {
        const source::SoundSource& source = document.sounds().sources[index];
        const Colour colour = to_colour(colour_of_source(index));
        const Vec3 at = player.position_of(index);
        drawing.add_dot(at, colour, 22, DotShape::ring);
        if (!document.is_selected(source.id) || source.falloff.curve == sound::Falloff::Curve::none) continue;
        drawing.add_circle(at, source.falloff.inner, colour.with_alpha(170), 1);
        drawing.add_circle(at, source.falloff.outer, colour.with_alpha(90), 1);
    }
    return drawing;
}

float head_radius(const SoundDocument& document, const Camera& camera) {
    return std::max(0.1F, 19 * camera.metres_per_pixel(document.sounds().listener));
}

Drawing draw_head(const SoundDocument& document, float radius) {
    const Placing place = [&](Vec3 point) {
        return document.sounds().listener + turned(point * radius, document.sounds().facing);
    };
    const Colour skin = document.is_selected(kListenerId) ? to_colour(blend(Qt::white, theme().accent, 0.6F))
                                                          : Colour::of(0xf2ece2);
    const Colour dark = Colour::of(0x3a4150);
    Drawing drawing;
    add_ellipsoid(drawing, place, {}, {0.82F, 1.05F, 0.98F}, skin, 12);
    add_ellipsoid(drawing, place, {0, -0.1F, -0.98F}, {0.16F, 0.2F, 0.36F}, skin, 5);
    add_ellipsoid(drawing, place, {0, -1.1F, 0.12F}, {0.42F, 0.6F, 0.44F}, skin, 6);
    add_ellipsoid(drawing, place, {0, 0.04F, 0}, {0.93F, 1.14F, 0.24F}, dark, 10);
    for (const float side : {-1.0F, 1.0F}) {
        add_ellipsoid(drawing, place, {0.3F * side, 0.24F, -0.85F}, {0.12F, 0.12F, 0.1F}, dark, 4);
        // Red is right, as on headphones.
        add_ellipsoid(drawing, place, {0.88F * side, -0.05F, 0}, {0.28F, 0.46F, 0.42F},
                      Colour::of(side > 0 ? 0xe5534b : 0x4a8cf0), 6);
    }
    // An arrowhead shows where it faces from behind too.
    drawing.add_triangle({place({0, 0, -2.5F}), place({-0.45F, 0, -1.65F}), place({0.45F, 0, -1.65F})}, skin);
    return drawing;
}

}  // namespace ovenbird::editor
