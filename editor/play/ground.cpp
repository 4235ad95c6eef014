#include "editor/play/ground.h"

#include <QPainter>

#include "editor/nav/figures.h"
#include "editor/play/actors.h"
#include "editor/shell/text.h"
#include "editor/shell/theme.h"
#include "editor/viewport/bvh.h"

namespace ovenbird::editor::play {
namespace {

constexpr Vec3 kLift{0, 0.1F, 0};

/// The points of a square lattice that lie over a triangle, on its plane.
void add_lattice_points(std::vector<Vec3>& points, const std::array<Vec3, 3>& corners, float spacing) {
    Box box = kNoBox;
    for (const Vec3 corner : corners) grow(box, corner);
    // Off the round numbers that walls and tile seams tend to have.
    const auto index = [spacing](float at) {
        return static_cast<std::int64_t>(std::ceil(at / spacing - 0.47F));
    };
    const auto place = [spacing](std::int64_t at) { return (static_cast<float>(at) + 0.47F) * spacing; };
    for (std::int64_t row = index(box.min.z); row < index(box.max.z); ++row) {
        for (std::int64_t column = index(box.min.x); column < index(box.max.x); ++column) {
            if (const auto hit =
                    intersect({{place(column), box.max.y + 1, place(row)}, {0, -1, 0}}, {corners}))
                points.push_back(hit->point);
        }
    }
}

Colour colour_of_time(float share) {
    const QColor colour = share < 0.5F ? blend(QColor(0xfff45c), QColor(0xff5a4d), share * 2)
                                       : blend(QColor(0xff5a4d), QColor(0x4a1d96), share * 2 - 1);
    return Colour::of(colour.rgb());
}

}  // namespace

void draw_path(Drawing& drawing, nav::Mesh mesh, std::span<const nav::PathPoint> points, Colour colour,
               float width) {
    for (std::size_t i = 1; i < points.size(); ++i) {
        const Vec3 from = points[i - 1].position;
        const Vec3 to = points[i].position;
        const int pieces = points[i - 1].link != nav::kNone
                               ? 1
                               : std::clamp(static_cast<int>(plan_length(to - from) * 2), 1, 400);
        Vec3 last = from;
        for (int piece = 1; piece <= pieces; ++piece) {
            Vec3 next = from + (to - from) * (static_cast<float>(piece) / static_cast<float>(pieces));
            if (piece < pieces) next.y = mesh.ground_height({next.x, last.y, next.z}).value_or(next.y);
            drawing.add_line(last + kLift, next + kLift, colour, width);
            last = next;
        }
    }
}

void draw_target(Drawing& drawing, Vec3 position, Colour colour) {
    drawing.add_dot(position + kLift, colour, 15, DotShape::ring);
}

std::shared_ptr<const Drawing> draw_flow_field(const nav::Asset& asset, nav::Mesh mesh, std::uint32_t field) {
    constexpr float kMostArrows = 8000;
    float area = 0;
    for (std::uint32_t region = 0; region < mesh.region_count(); ++region) area += mesh.region(region).size;
    const float spacing = std::max({1.0F, asset.flow_field(field).cell_size, std::sqrt(area / kMostArrows)});
    std::vector<Vec3> points;
    for (std::uint32_t tile = 0; tile < mesh.tile_count(); ++tile) {
        for (std::uint32_t index = 0; index < mesh.triangle_count(tile); ++index)
            add_lattice_points(points, mesh.triangle(tile, index).corners, spacing);
    }
    std::vector<nav::FlowSample> samples;
    float longest = 1;
    for (const Vec3 point : points) {
        samples.push_back(mesh.flow(field, mesh.nearest(point, {0.05F, 0.5F})));
        longest = std::max(longest, samples.back().time);
    }
    const auto drawing = std::make_shared<Drawing>();
    for (std::size_t index = 0; index < points.size(); ++index) {
        if (!samples[index] || samples[index].direction == Vec3{}) continue;
        const Colour colour = colour_of_time(samples[index].time / longest);
        const Vec3 middle = points[index] + kLift;
        const Vec3 half = samples[index].direction * (0.36F * spacing);
        drawing->add_line(middle - half, middle + half, colour, 1.5F);
        drawing->add_arrowhead(middle, middle + half, 0.26F * spacing, colour, 1.5F);
    }
    for (const std::uint32_t goal : asset.flow_field(field).goals)
        drawing->add_circle(asset.node(goal).position + kLift, 0.9F * spacing, colour_of_time(0), 3);
    return drawing;
}

Gates::Gates(const nav::LevelBake& bake, std::size_t profile) {
    for (const nav::Volume& volume : bake.profiles[profile].volumes) {
        if (volume.effect != nav::Volume::Effect::gate) continue;
        Gate& gate = gates_.emplace_back(Gate{volume.index, to_qt(bake.gates[volume.index])});
        std::vector<Vec3> outline;
        for (const auto& [x, z] : volume.outline) outline.push_back({x, volume.bottom, z});
        add_block(gate.walls, outline, volume.top - volume.bottom, kGateColour.with_alpha(150));
    }
}

Layer Gates::layer(const StandOf& stand_of) const {
    const auto drawing = std::make_shared<Drawing>();
    for (const Gate& gate : gates_) {
        if (stand_of(gate.index) != Stand::closed) continue;
        drawing->triangles.insert(drawing->triangles.end(), gate.walls.triangles.begin(),
                                  gate.walls.triangles.end());
        grow(drawing->bounds, gate.walls.bounds);
    }
    return {drawing, Layer::Style::ghost};
}

void Gates::paint(QPainter& painter, const Viewport& viewport, const StandOf& stand_of) {
    constexpr std::array kWords{"open", "closes when it is safe", "closed"};
    const std::array colours{theme().good, theme().warning, to_qcolor(kGateColour)};
    for (Gate& gate : gates_) {
        const Box& box = gate.walls.bounds;
        const std::optional<QPointF> seen =
            viewport.camera().project({centre(box).x, box.max.y, centre(box).z});
        gate.label = {};
        if (!seen || box.min.y > viewport.cut() || !QRectF(viewport.rect()).contains(*seen)) continue;
        const auto stand = static_cast<std::size_t>(stand_of(gate.index));
        gate.label =
            paint_plate(painter, *seen, gate.name + ": " + kWords[stand], Qt::AlignTop, colours[stand]);
    }
}

std::optional<std::uint32_t> Gates::pick(const Viewport& viewport, QPointF point) const {
    for (const Gate& gate : gates_) {
        if (gate.label.contains(point)) return gate.index;
    }
    const Ray ray = viewport.camera().ray(point);
    const std::optional<Vec3> surface = viewport.surface(ray);
    float nearest = surface ? length(*surface - ray.origin) : kInfinity;
    std::optional<std::uint32_t> found;
    for (const Gate& gate : gates_) {
        const std::vector<Drawing::Vertex>& corners = gate.walls.triangles;
        for (std::size_t i = 0; i < corners.size(); i += 3) {
            const auto hit =
                intersect(ray, {{corners[i].position, corners[i + 1].position, corners[i + 2].position}});
            if (!hit || hit->distance >= nearest || hit->point.y > viewport.cut()) continue;
            nearest = hit->distance;
            found = gate.index;
        }
    }
    return found;
}

}  // namespace ovenbird::editor::play
