#include "runtime/src/nav/locate.h"
#include "runtime/src/nav/regions.h"

namespace ovenbird::nav {
namespace {

/// `share` runs from 0 to 1 over the piece's ground.
Location point_in_piece(const MeshData& mesh, const TileView& tile, std::uint32_t piece, double share,
                        Random& random) {
    double left = share * tile.pieces[piece].size;
    Face face;
    std::uint32_t corner = 0;
    for (std::uint32_t index = 0; index < tile.header->polygon_count && left >= 0; ++index) {
        if (tile.polygons[index].piece != piece) continue;
        face = Face(tile, index);
        for (corner = 1; corner + 1 < face.count && left >= 0; ++corner) {
            left -= cross(face.point(corner) - face.point(0), face.point(corner + 1) - face.point(0)) / 2;
        }
    }
    if (face.tile == nullptr) return {};
    const double u = random.uniform();
    const double v = random.uniform();
    const bool fold = u + v > 1;
    const Point first = face.point(0);
    return location_in(mesh, face,
                       first + (face.point(corner - 1) - first) * (fold ? 1 - u : u) +
                           (face.point(corner) - first) * (fold ? 1 - v : v));
}

}  // namespace

const char* to_string(PathStatus status) {
    switch (status) {
        case PathStatus::complete:
            return "complete";
        case PathStatus::partial:
            return "partial";
        case PathStatus::off_mesh:
            return "off_mesh";
        case PathStatus::unreachable:
            return "unreachable";
        case PathStatus::out_of_scratch:
            return "out_of_scratch";
        case PathStatus::searching:
            return "searching";
        case PathStatus::no_known_path:
            return "no_known_path";
        case PathStatus::missing_tiles:
            return "missing_tiles";
    }
    return "unknown";
}

Result<Query> Query::create(Mesh mesh, const QueryLimits& limits, const Allocator& allocator) {
    Query query(create_data<QueryData>(allocator));
    if (query.data_ == nullptr) return Status::out_of_memory;
    QueryData& scratch = *query.data_;
    scratch.mesh = &mesh.data();
    scratch.limits = limits;
    const AssetData& asset = *scratch.mesh->defaults->asset;
    if (!reset_overlay(scratch.world, asset, allocator) || !reset_overlay(scratch.rules, asset, allocator) ||
        !scratch.node_marks.allocate(allocator, scratch.mesh->node_anchors.size()) || !prepare(scratch)) {
        return Status::out_of_memory;
    }
    return query;
}

Query::Query(Query&& other) noexcept : data_(std::exchange(other.data_, nullptr)) {}

Query& Query::operator=(Query&& other) noexcept {
    std::swap(data_, other.data_);
    return *this;
}

Query::~Query() {
    destroy_data(data_);
}

bool Query::reachable(const Location& from, const Location& to, const Overlay* overlay) {
    const MeshData& mesh = *data_->mesh;
    const Location start = up_to_date(mesh, from);
    const Location goal = up_to_date(mesh, to);
    return is_on(mesh, start) && is_on(mesh, goal) && prepare(*data_) &&
           can_reach(*data_, mesh, mesh.rules(overlay), mesh.face(start.polygon).region(),
                     mesh.face(goal.polygon).region());
}

Location Query::random_point(const Location& from, Random& random, const Overlay* overlay) {
    const MeshData& mesh = *data_->mesh;
    const Location start = up_to_date(mesh, from);
    if (!is_on(mesh, start) || !prepare(*data_)) return {};
    const std::uint32_t count =
        flood_regions(*data_, mesh, mesh.rules(overlay), mesh.face(start.polygon).region());
    double total = 0;
    for (const std::uint32_t region : std::span(data_->region_queue.begin(), count))
        total += mesh.regions[region].size;
    double left =
        static_cast<double>(random.next() >> 11) * 0x1p-53 * total / (mesh.profile.unit * mesh.profile.unit);
    for (const TileView& tile : mesh.tiles) {
        for (std::uint32_t piece = 0; piece < tile.header->piece_count; ++piece) {
            if (data_->region_marks[tile.regions[piece]] != data_->clock) continue;
            const double size = tile.pieces[piece].size;
            if (left < size) return point_in_piece(mesh, tile, piece, left / size, random);
            left -= size;
        }
    }
    return start;  // Rounding left a crumb past the last piece.
}

}  // namespace ovenbird::nav
