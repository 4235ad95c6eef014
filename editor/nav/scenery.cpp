#include "editor/nav/scenery.h"

namespace ovenbird::editor {
namespace {

using Part = nav::Model::Part;

bool is_ignored(const source::Marking& marking) {
    return marking.use == source::Marking::Use::ignored;
}

std::array<Vec3, 3> corners_of(const Part& part, const std::array<std::uint32_t, 3>& triangle) {
    return {part.vertices[triangle[0]], part.vertices[triangle[1]], part.vertices[triangle[2]]};
}

/// Muted and never black, so that the navmesh and the markers stand out on any art.
Colour colour_of(const Part& part, std::uint8_t alpha) {
    const float grey = (part.colour[0] + part.colour[1] + part.colour[2]) / 3;
    const auto channel = [&](std::size_t index) {
        const float muted = std::clamp(0.8F * part.colour[index] + 0.2F * grey, 0.0F, 1.0F);
        return static_cast<std::uint8_t>(50 + 190 * std::pow(muted, 0.75F));
    };
    return {channel(0), channel(1), channel(2), alpha};
}

std::shared_ptr<const Bvh> index_triangles(const nav::Model& model) {
    std::vector<Bvh::Triangle> triangles;
    for (std::uint32_t part = 0; part < model.parts.size(); ++part) {
        for (const auto& triangle : model.parts[part].triangles)
            triangles.push_back({corners_of(model.parts[part], triangle), part});
    }
    return std::make_shared<const Bvh>(std::move(triangles));
}

}  // namespace

Scenery::Scenery(std::vector<nav::PlacedMesh> meshes, const Scenery* earlier) {
    const std::span<const Piece> old_pieces =
        earlier != nullptr ? std::span(earlier->pieces_) : std::span<const Piece>();
    Box ignored_bounds = kNoBox;
    for (nav::PlacedMesh& mesh : meshes) {
        Piece& piece = pieces_.emplace_back(Piece{std::move(mesh)});
        for (const Piece& old : old_pieces) {
            if (old.mesh.model != piece.mesh.model) continue;
            piece.bvh = old.bvh;
            if (!std::ranges::equal(old.mesh.markings, piece.mesh.markings, {}, is_ignored, is_ignored))
                continue;
            piece.solid = old.solid;
            piece.ignored = old.ignored;
        }
        if (!piece.bvh) piece.bvh = index_triangles(*piece.mesh.model);
        if (!piece.solid) draw(piece);
        grow(bounds_, piece.solid->bounds);
        grow(ignored_bounds, piece.ignored->bounds);
        for (const Part& part : piece.mesh.model->parts) {
            const std::string id = piece.mesh.id + ":" + part.name;
            const source::Marking& marking = piece.mesh.markings[piece.owners.size()];
            Object& object =
                objects_.try_emplace(id, Object{id, piece.mesh.id, part.name, marking}).first->second;
            grow(object.bounds, part.bounds);
            object.parts.push_back(&part);
            piece.owners.push_back(&object);
        }
    }
    if (is_empty(bounds_)) bounds_ = ignored_bounds;
}

void Scenery::draw(Piece& piece) {
    constexpr std::uint8_t kIgnoredAlpha = 120;
    Drawing solid;
    Drawing ignored;
    for (std::size_t index = 0; index < piece.mesh.markings.size(); ++index) {
        const Part& part = piece.mesh.model->parts[index];
        const bool is_solid = !is_ignored(piece.mesh.markings[index]);
        const Colour colour = colour_of(part, is_solid ? 255 : kIgnoredAlpha);
        for (const auto& triangle : part.triangles)
            (is_solid ? solid : ignored).add_triangle(corners_of(part, triangle), colour);
    }
    piece.solid = std::make_shared<const Drawing>(std::move(solid));
    piece.ignored = std::make_shared<const Drawing>(std::move(ignored));
}

std::vector<Layer> Scenery::layers(bool with_ignored,
                                   const std::function<Vec3(const std::string&)>& offset_of) const {
    std::vector<Layer> layers;
    for (const Piece& piece : pieces_) {
        const Vec3 offset = offset_of ? offset_of(piece.mesh.id) : Vec3{};
        layers.push_back({piece.solid, Layer::Style::solid, offset});
        if (with_ignored) layers.push_back({piece.ignored, Layer::Style::ghost, offset});
    }
    return layers;
}

std::optional<Scenery::Hit> Scenery::cast(const Ray& ray, float cut, bool with_ignored) const {
    std::optional<Hit> nearest;
    float distance = kInfinity;
    for (const Piece& piece : pieces_) {
        const std::optional<Bvh::Hit> hit = piece.bvh->cast(ray, [&](const Bvh::Hit& candidate) {
            return candidate.point.y <= cut &&
                   (with_ignored || !is_ignored(piece.mesh.markings[candidate.owner]));
        });
        if (!hit || hit->distance >= distance) continue;
        distance = hit->distance;
        nearest = Hit{hit->point, piece.owners[hit->owner]};
    }
    return nearest;
}

std::vector<Vec3> Scenery::extent() const {
    constexpr std::size_t kMostSamples = 4000;
    std::vector<Vec3> points;
    for (const Piece& piece : pieces_) {
        const auto& vertices = (piece.solid->triangles.empty() ? piece.ignored : piece.solid)->triangles;
        const std::size_t stride = 1 + vertices.size() / kMostSamples;
        for (std::size_t i = 0; i < vertices.size(); i += stride) points.push_back(vertices[i].position);
    }
    // The samples may miss a few large triangles, so each side of the bounds gets a point too.
    for (const auto axis : kCoordinates) {
        for (const Vec3 end : {bounds_.min, bounds_.max}) {
            if (!is_empty(bounds_)) points.emplace_back(centre(bounds_)).*axis = end.*axis;
        }
    }
    return points;
}

Box Scenery::bounds_of_mesh(const std::string& id) const {
    for (const Piece& piece : pieces_) {
        if (piece.mesh.id == id)
            return is_empty(piece.solid->bounds) ? piece.ignored->bounds : piece.solid->bounds;
    }
    return kNoBox;
}

const Scenery::Object* Scenery::find(const std::string& id) const {
    const auto found = objects_.find(id);
    return found == objects_.end() ? nullptr : &found->second;
}

void draw_highlight(Drawing& drawing, const Scenery::Object& object, Colour colour) {
    for (const Part* part : object.parts) {
        for (const auto& triangle : part->triangles)
            drawing.add_triangle(corners_of(*part, triangle), colour.with_alpha(60));
    }
    drawing.add_box(object.bounds, colour.with_alpha(200), 1.2F);
}

}  // namespace ovenbird::editor
