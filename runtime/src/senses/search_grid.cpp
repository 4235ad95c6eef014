#include "runtime/src/senses/search_grid.h"

#include <algorithm>

#include "runtime/src/core/object.h"
#include "runtime/src/nav/data.h"

namespace ovenbird::senses {
namespace {

constexpr std::uint32_t kMaxCells = 1 << 22;
constexpr double kMaxFragments = 1 << 25;

/// A convex polygon in units of the grid.
struct Outline {
    std::array<Vec3, baked::nav::kMaxCorners + 4> corners;
    std::uint32_t count = 0;

    Vec3 after(std::uint32_t corner) const { return corners[(corner + 1) % count]; }
    void add(Vec3 corner) {
        if (count < corners.size()) corners[count++] = corner;
    }
};

Vec3 to_grid(const SearchGridData& grid, Vec3 world) {
    return (world - grid.origin) * (1 / grid.spacing);
}

Outline outline_of(const SearchGridData& grid, nav::PolygonRef polygon) {
    Outline outline;
    for (std::uint32_t corner = 0, count = grid.mesh.polygon(polygon).corner_count; corner < count;
         ++corner) {
        outline.add(to_grid(grid, grid.mesh.corner(polygon, corner).position));
    }
    return outline;
}

/// The part within one column or row of squares. An outline of two corners is a segment.
Outline clip(Outline outline, float Vec3::* axis, std::int32_t square) {
    for (const float sign : {1.0F, -1.0F}) {
        const float limit = static_cast<float>(sign > 0 ? square : square + 1);
        Outline kept;
        for (std::uint32_t corner = 0; corner < outline.count; ++corner) {
            const Vec3 a = outline.corners[corner];
            const Vec3 b = outline.after(corner);
            const float in_a = (a.*axis - limit) * sign;
            const float in_b = (b.*axis - limit) * sign;
            if (in_a >= 0) kept.add(a);
            if ((in_a >= 0) != (in_b >= 0)) kept.add(a + (b - a) * (in_a / (in_a - in_b)));
        }
        outline = kept;
    }
    return outline;
}

std::uint32_t entry_at(const SquareBox& box, std::int32_t x, std::int32_t z) {
    if (x < box.x || z < box.z || x >= box.x + box.width || z >= box.z + box.depth) return kNone;
    return box.first + static_cast<std::uint32_t>((x - box.x) * box.depth + z - box.z);
}

const SquareBox& box_of(const SearchGridData& grid, nav::PolygonRef polygon) {
    return grid.boxes[grid.first_polygon[polygon.tile] + polygon.index];
}

class GridBuilder {
public:
    GridBuilder(SearchGridData& grid, const nav::Asset& asset)
        : grid_(grid), mesh_(grid.mesh), asset_(asset) {}

    Status run() {
        if (const Status status = lay_boxes(); status != Status::ok) return status;
        // Until the cells are numbered, an entry leads toward the first fragment of its cell.
        each_fragment(
            [](GridBuilder& self, const Fragment& part) { self.grid_.fragments[part.entry] = part.entry; });
        each_fragment([](GridBuilder& self, const Fragment& part) { self.unite(part); });
        std::uint32_t count = 0;
        for (std::uint32_t entry = 0; entry < grid_.fragments.size(); ++entry) {
            std::uint32_t& lead = grid_.fragments[entry];
            if (lead != kNone) lead = lead == entry ? count++ : grid_.fragments[lead];
        }
        if (count > kMaxCells) return Status::invalid_argument;
        if (!grid_.cells.allocate(grid_.allocator, count) || !sizes_.allocate(grid_.allocator, count, -1))
            return Status::out_of_memory;
        each_fragment([](GridBuilder& self, const Fragment& part) { self.place_cell(part); });

        list_ways();  // This only counts them, repeats included.
        std::uint32_t total = 0;
        for (SearchCell& cell : grid_.cells) {
            cell.first_way = std::exchange(total, total + cell.way_count);
            cell.way_count = 0;
        }
        if (!grid_.ways.allocate(grid_.allocator, total)) return Status::out_of_memory;
        list_ways();
        return Status::ok;
    }

private:
    /// The part of a polygon in one square.
    struct Fragment {
        nav::PolygonRef polygon;
        const Outline& whole;
        Outline outline;
        std::int32_t x;
        std::int32_t z;
        std::uint32_t entry;
    };

    Status lay_boxes() {
        if (!grid_.first_polygon.allocate(grid_.allocator, mesh_.tile_count())) return Status::out_of_memory;
        std::uint32_t polygons = 0;
        for (std::uint32_t tile = 0; tile < mesh_.tile_count(); ++tile) {
            grid_.first_polygon[tile] = std::exchange(polygons, polygons + mesh_.polygon_count(tile));
        }
        if (!grid_.boxes.allocate(grid_.allocator, polygons)) return Status::out_of_memory;
        double total = 0;
        for (std::uint32_t tile = 0; tile < mesh_.tile_count(); ++tile) {
            for (std::uint32_t index = 0; index < mesh_.polygon_count(tile); ++index) {
                const Outline outline = outline_of(grid_, {tile, index});
                Box box{outline.corners[0], outline.corners[0]};
                for (const Vec3 at : std::span(outline.corners).first(outline.count)) {
                    box = {{std::min(box.min.x, at.x), 0, std::min(box.min.z, at.z)},
                           {std::max(box.max.x, at.x), 0, std::max(box.max.z, at.z)}};
                }
                if (!(plan_length(box.min) + plan_length(box.max) < kMaxFragments))
                    return Status::invalid_argument;
                const auto x = static_cast<std::int32_t>(box.min.x);
                const auto z = static_cast<std::int32_t>(box.min.z);
                const SquareBox squares{x, z, static_cast<std::int32_t>(box.max.x) - x + 1,
                                        static_cast<std::int32_t>(box.max.z) - z + 1,
                                        static_cast<std::uint32_t>(total)};
                grid_.boxes[grid_.first_polygon[tile] + index] = squares;
                total += 1.0 * squares.width * squares.depth;
                if (total > kMaxFragments) return Status::invalid_argument;
            }
        }
        return grid_.fragments.allocate(grid_.allocator, static_cast<std::size_t>(total), kNone)
                   ? Status::ok
                   : Status::out_of_memory;
    }

    void each_fragment(void (*visit)(GridBuilder&, const Fragment&)) {
        for (std::uint32_t tile = 0; tile < mesh_.tile_count(); ++tile) {
            for (std::uint32_t index = 0; index < mesh_.polygon_count(tile); ++index) {
                const Outline whole = outline_of(grid_, {tile, index});
                const SquareBox& box = box_of(grid_, {tile, index});
                for (std::int32_t x = box.x; x < box.x + box.width; ++x) {
                    const Outline column = clip(whole, &Vec3::x, x);
                    for (std::int32_t z = box.z; z < box.z + box.depth; ++z) {
                        const Fragment part{{tile, index},      whole, clip(column, &Vec3::z, z), x, z,
                                            entry_at(box, x, z)};
                        if (part.outline.count > 0) visit(*this, part);
                    }
                }
            }
        }
    }

    /// The entry of the fragment that meets this one along an edge of the polygon, or kNone.
    std::uint32_t across(const Fragment& part, std::uint32_t edge, nav::PolygonRef& neighbour) const {
        const Outline segment{{part.whole.corners[edge], part.whole.after(edge)}, 2};
        if (clip(clip(segment, &Vec3::x, part.x), &Vec3::z, part.z).count == 0) return kNone;
        neighbour = mesh_.corner(part.polygon, edge).neighbour;
        if (neighbour.tile == kNone) return kNone;
        const std::uint32_t entry = entry_at(box_of(grid_, neighbour), part.x, part.z);
        return entry != kNone && grid_.fragments[entry] != kNone ? entry : kNone;
    }

    std::uint32_t root(std::uint32_t entry) {
        Buffer<std::uint32_t>& leads = grid_.fragments;
        while (leads[entry] != entry) entry = leads[entry] = leads[leads[entry]];
        return entry;
    }

    void unite(const Fragment& part) {
        for (std::uint32_t edge = 0; edge < part.whole.count; ++edge) {
            nav::PolygonRef neighbour;
            const std::uint32_t other = across(part, edge, neighbour);
            if (other == kNone || mesh_.polygon(neighbour).gate != mesh_.polygon(part.polygon).gate) continue;
            const std::uint32_t a = root(part.entry);
            const std::uint32_t b = root(other);
            grid_.fragments[std::max(a, b)] = std::min(a, b);
        }
    }

    /// A cell stands in the middle of its largest fragment.
    void place_cell(const Fragment& part) {
        const Outline& outline = part.outline;
        Vec3 middle;
        float size = 0;
        for (std::uint32_t corner = 0; corner < outline.count; ++corner) {
            const Vec3 at = outline.corners[corner];
            middle = middle + at * (1 / static_cast<float>(outline.count));
            size += std::abs(cross(at - outline.corners[0], outline.after(corner) - outline.corners[0]).y);
        }
        const std::uint32_t cell = grid_.fragments[part.entry];
        if (size <= sizes_[cell]) return;
        sizes_[cell] = size;
        const nav::Location rough{grid_.origin + middle * grid_.spacing, part.polygon};
        // A step of no length takes the height from the ground.
        grid_.cells[cell] = {mesh_.slide(rough, rough.position), mesh_.polygon(part.polygon).gate};
    }

    void add_way(std::uint32_t from, const SearchWay& way) {
        if (from == kNone || way.cell == kNone || from == way.cell) return;
        SearchCell& cell = grid_.cells[from];
        if (grid_.ways.size() > 0) {
            for (const SearchWay& old : std::span(grid_.ways).subspan(cell.first_way, cell.way_count)) {
                if (old.cell == way.cell && old.link == way.link) return;
            }
            grid_.ways[cell.first_way + cell.way_count] = way;
        }
        ++cell.way_count;
    }

    void join(const Fragment& part) {
        const std::uint32_t cell = grid_.fragments[part.entry];
        const SquareBox& box = box_of(grid_, part.polygon);
        // A convex polygon in two squares that share a side crosses that side.
        for (const std::uint32_t entry :
             {entry_at(box, part.x - 1, part.z), entry_at(box, part.x + 1, part.z),
              entry_at(box, part.x, part.z - 1), entry_at(box, part.x, part.z + 1)}) {
            if (entry != kNone) add_way(cell, {grid_.fragments[entry]});
        }
        for (std::uint32_t edge = 0; edge < part.whole.count; ++edge) {
            nav::PolygonRef neighbour;
            const std::uint32_t entry = across(part, edge, neighbour);
            if (entry != kNone) add_way(cell, {grid_.fragments[entry]});
        }
    }

    void list_ways() {
        each_fragment([](GridBuilder& self, const Fragment& part) { self.join(part); });
        for (std::uint32_t link = 0; link < asset_.link_count(); ++link) {
            const nav::LinkInfo info = asset_.link(link);
            const auto ends = mesh_.link_ends(link);
            const std::uint32_t from = find_cell(grid_, ends[0]);
            const std::uint32_t to = find_cell(grid_, ends[1]);
            add_way(from, {to, link, info.gate});
            if (info.two_way) add_way(to, {from, link, info.gate});
        }
    }

    SearchGridData& grid_;
    nav::Mesh mesh_;
    const nav::Asset& asset_;
    Buffer<float> sizes_;
};

}  // namespace

std::uint32_t find_cell(const SearchGridData& grid, const nav::Location& location) {
    if (location.polygon.index >= grid.mesh.polygon_count(location.polygon.tile)) return kNone;
    // The nearest fragment, since rounding may put a point of the outline in the square beside it.
    const SquareBox& box = box_of(grid, location.polygon);
    const Vec3 at = to_grid(grid, location.position);
    if (!(plan_length(at) < kMaxFragments)) return kNone;
    std::uint32_t best = kNone;
    float least = nav::kForbidden;
    for (std::int32_t near = 0; near < 9; ++near) {
        const std::int32_t x = static_cast<std::int32_t>(at.x) + near / 3 - 1;
        const std::int32_t z = static_cast<std::int32_t>(at.z) + near % 3 - 1;
        const std::uint32_t entry = entry_at(box, x, z);
        const float distance =
            plan_length(Vec3{static_cast<float>(x) + 0.5F, 0, static_cast<float>(z) + 0.5F} - at);
        if (entry == kNone || grid.fragments[entry] == kNone || distance >= least) continue;
        least = distance;
        best = grid.fragments[entry];
    }
    return best;
}

Result<SearchGrid> SearchGrid::create(const nav::Asset& asset, nav::Mesh mesh, float spacing,
                                      const Allocator& allocator) {
    if (!(spacing >= 0.25F) || !std::isfinite(spacing)) return Status::invalid_argument;
    if (mesh.data().baked != nullptr) mesh = nav::Mesh(*mesh.data().baked);
    // Levels are drawn in round numbers. This keeps their edges off the grid's lines.
    const Vec3 shift = Vec3{0.0137F, 0, 0.0291F} * spacing;
    SearchGrid grid(
        create_object<SearchGridData>(allocator, allocator, mesh, spacing, mesh.bounds().min - shift));
    if (grid.data_ == nullptr || !grid.data_->closed_gates.allocate(allocator, asset.gate_count()))
        return Status::out_of_memory;
    for (std::uint32_t gate = 0; gate < asset.gate_count(); ++gate) {
        grid.data_->closed_gates[gate] = !asset.gate(gate).open;
    }
    if (const Status status = GridBuilder(*grid.data_, asset).run(); status != Status::ok) return status;
    return grid;
}

SearchGrid::SearchGrid(SearchGrid&& other) noexcept : data_(std::exchange(other.data_, nullptr)) {}

SearchGrid& SearchGrid::operator=(SearchGrid&& other) noexcept {
    std::swap(data_, other.data_);
    return *this;
}

SearchGrid::~SearchGrid() {
    if (data_ != nullptr) destroy_object(data_->allocator, data_);
}

std::uint32_t SearchGrid::cell_count() const {
    return static_cast<std::uint32_t>(data_->cells.size());
}

nav::Location SearchGrid::cell(std::uint32_t index) const {
    return index < cell_count() ? data_->cells[index].location : nav::Location();
}

std::uint32_t SearchGrid::cell_at(Vec3 position) const {
    return find_cell(*data_, data_->mesh.nearest(position));
}

}  // namespace ovenbird::senses
