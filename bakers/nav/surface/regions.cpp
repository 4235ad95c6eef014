#include "bakers/nav/surface/regions.h"

#include <utility>

namespace ovenbird::nav::surface {
namespace {

/// A vertex this many units from a cut is on it.
constexpr double kOnLine = 1.5;
constexpr int kMostRounds = 3;

bool marks_ground(const Prism& volume) {
    return volume.effect != Volume::Effect::blocked;
}

/// Where a sloping face passes through a height.
void add_level_line(const Face& face, float y, std::vector<Segment>& cuts) {
    std::vector<Vec2> ends;
    for (int a = 2, b = 0; b < 3; a = b++) {
        if ((face.y[a] < y) != (face.y[b] < y)) {
            ends.push_back(lerp(face.at[a], face.at[b], double{y - face.y[a]} / (face.y[b] - face.y[a])));
        }
    }
    if (ends.size() == 2) {
        cuts.push_back({ends[0], ends[1]});
    }
}

/// The faces on either side of a link at which the material's area changes, or a step leaves a volume.
std::vector<Id> faces_at_changes(const Ground& ground) {
    const Patch& patch = ground.patch();
    const auto differ = [&](const Floor& a, const Floor& b) {
        return patch.faces[a.face].area != patch.faces[b.face].area ||
               (a.y != b.y && std::ranges::any_of(patch.volumes, [&](const Prism& volume) {
                    return marks_ground(volume) && volume.spans(a.y) != volume.spans(b.y) &&
                           volume.box.grown(kCell).contains(a.point());
                }));
    };
    std::vector<Id> faces;
    for (Id id = 0; id < ground.size(); ++id) {
        const Floor& floor = ground[id];
        for (const Id other : {floor.links[0], floor.links[1]}) {
            if (other != kNone && floor.face != ground[other].face && floor.face != kNone &&
                ground[other].face != kNone && differ(floor, ground[other])) {
                faces.insert(faces.end(), {floor.face, ground[other].face});
            }
        }
    }
    std::ranges::sort(faces);
    faces.erase(std::unique(faces.begin(), faces.end()), faces.end());
    return faces;
}

/// Every line at which a label may change. Those at which it does not are healed afterwards.
std::vector<Segment> find_cuts(const Ground& ground) {
    const Patch& patch = ground.patch();
    std::vector<Segment> cuts;
    const auto add_outline = [&](std::span<const Point> outline) {
        Point previous = outline.back();
        for (const Point corner : outline) {
            cuts.push_back({std::exchange(previous, corner), corner});
        }
    };
    for (const Prism& volume : patch.volumes) {
        if (!marks_ground(volume)) {
            continue;
        }
        add_outline(volume.outline);
        for (const Face& face : patch.faces) {
            if (face.walkable && face.low < face.high && !range_of(face.at).within(volume.box).empty()) {
                add_level_line(face, volume.bottom, cuts);
                add_level_line(face, volume.top, cuts);
            }
        }
    }
    for (const Id face : faces_at_changes(ground)) {
        add_outline(patch.faces[face].at);
    }
    return cuts;
}

class Cutter {
public:
    Cutter(Triangulation& mesh, const Ground& ground) : mesh_(mesh), ground_(ground) {}

    /// Cuts every storey. Nothing is flipped, so earlier cuts stay.
    void cut(const Segment& line) {
        const double length = distance(line.a, line.b);
        const Range box = range_of(std::array{rounded(line.a), rounded(line.b)}).grown(3);
        if (length < 4 * kOnLine || box.within({{0, 0}, {kTileUnits, kTileUnits}}).empty()) {
            return;
        }
        const Vec2 heading = (line.b - line.a) * (1 / length);
        for (Id triangle = 0; triangle < mesh_.triangle_count(); ++triangle) {
            if (!range_of(mesh_.points(triangle)).within(box).empty()) {
                insert_end(triangle, rounded(line.a));
                insert_end(triangle, rounded(line.b));
                while (split_a_crossing(triangle, line.a, heading, length)) {
                }
            }
        }
    }

    /// Whether a triangle was too thin to cut.
    bool missed() const { return missed_; }

    void label_triangles() {
        for (Id triangle = 0; triangle < mesh_.triangle_count(); ++triangle) {
            const auto [a, b, c] = mesh_.points(triangle);
            const Point centre = rounded((Vec2(a) + b + c) * (1.0 / 3));
            const Spot spot = ground_.spot(mesh_.vertex(mesh_.start(3 * triangle)).floor, centre);
            Label label{.area = spot.area};
            for (const Prism& volume : ground_.patch().volumes) {
                if (marks_ground(volume) && volume.holds(centre, spot.y)) {
                    if (volume.effect == Volume::Effect::gate) {
                        label.gate = volume.index;
                    } else {
                        label.area = static_cast<std::uint8_t>(volume.index);
                    }
                }
            }
            mesh_.label(triangle) = label;
        }
    }

    /// Removes the vertices that no outline needs. False when there were none.
    bool heal() {
        bool healed = false;
        for (Id vertex = 0; vertex < mesh_.vertex_count(); ++vertex) {
            if (mesh_.used(vertex) && remove(vertex)) {
                mesh_.restore_delaunay();
                healed = true;
            }
        }
        return healed;
    }

private:
    Id add_vertex(Id edge, Point point) {
        const Spot spot = ground_.spot(mesh_.vertex(mesh_.start(edge)).floor, point);
        return mesh_.add_vertex({point, spot.y, spot.floor});
    }

    /// An end near an edge needs no vertex of its own: the cut reaches that edge.
    void insert_end(Id triangle, Point end) {
        for (Id edge = 3 * triangle; edge < 3 * triangle + 3; ++edge) {
            const auto [a, b] = mesh_.segment(edge);
            if (cross(b - a, Vec2(end) - a) < 0) {
                return;
            }
        }
        for (Id edge = 3 * triangle; edge < 3 * triangle + 3; ++edge) {
            const Segment side = mesh_.segment(edge);
            if (side.squared_distance_to(end) <= kOnLine * kOnLine) {
                const Point foot = mesh_.twin(edge) == kNone ? rounded(side.nearest_to(end)) : end;
                if (std::min(distance(side.a, end), distance(side.b, end)) > 2 * kOnLine &&
                    mesh_.can_split(edge, foot)) {
                    mesh_.split_edge(edge, add_vertex(edge, foot));
                }
                return;
            }
        }
        mesh_.insert(triangle, add_vertex(3 * triangle, end));
    }

    bool split_a_crossing(Id triangle, Vec2 start, Vec2 heading, double length) {
        for (Id edge = 3 * triangle; edge < 3 * triangle + 3; ++edge) {
            const auto [a, b] = mesh_.segment(edge);
            const double side_a = cross(heading, a - start);
            const double side_b = cross(heading, b - start);
            if (std::min(side_a, side_b) >= -kOnLine || std::max(side_a, side_b) <= kOnLine) {
                continue;
            }
            const Vec2 crossing = lerp(a, b, side_a / (side_a - side_b));
            const double along = dot(heading, crossing - start);
            if (along < -kOnLine || along > length + kOnLine) {
                continue;
            }
            if (!mesh_.can_split(edge, rounded(crossing))) {
                missed_ = true;
            } else {
                mesh_.split_edge(edge, add_vertex(edge, rounded(crossing)));
                return true;
            }
        }
        return false;
    }

    bool remove(Id vertex) {
        edges_.clear();
        mesh_.for_each_edge(vertex, [&](Id edge) { edges_.push_back(edge); });
        const Id arriving = Triangulation::previous(edges_.back());
        const bool on_outline = mesh_.twin(arriving) == kNone;
        if (on_outline) {
            edges_.push_back(arriving);
        }
        const auto far_end = [&](Id edge) {
            return mesh_.vertex(mesh_.start(edge) == vertex ? mesh_.end(edge) : mesh_.start(edge));
        };
        if (std::ranges::any_of(edges_, [&](Id edge) { return mesh_.fixed(edge); })) {
            std::erase_if(edges_, [&](Id edge) { return !mesh_.fixed(edge); });
            if (edges_.size() != 2) {
                return false;
            }
            const double slack = on_border(mesh_.vertex(vertex).at) ? 0 : on_outline ? 1 : 2 * kOnLine;
            const Segment chord{far_end(edges_[0]).at, far_end(edges_[1]).at};
            if (chord.squared_distance_to(mesh_.vertex(vertex).at) > slack * slack + 1e-9) {
                return false;
            }
        }
        return std::ranges::any_of(edges_, [&](Id edge) {
            const bool possible = mesh_.can_collapse(edge, far_end(edge).at);
            if (possible) {
                mesh_.collapse(edge, far_end(edge));
            }
            return possible;
        });
    }

    Triangulation& mesh_;
    const Ground& ground_;
    std::vector<Id> edges_;
    bool missed_ = false;
};

}  // namespace

void mark_regions(Triangulation& mesh, const Ground& ground) {
    const Patch& patch = ground.patch();
    if (std::ranges::none_of(patch.volumes, marks_ground) &&
        std::ranges::all_of(patch.faces, [](const Face& face) { return face.area == 0; })) {
        return;
    }
    const std::vector<Segment> cuts = find_cuts(ground);
    // Healing takes away the thin triangles that one round leaves in the way of its later cuts.
    for (int round = 0; round < kMostRounds; ++round) {
        Cutter cutter(mesh, ground);
        for (const Segment& line : cuts) {
            cutter.cut(line);
        }
        cutter.label_triangles();
        mesh.restore_delaunay();
        while (cutter.heal()) {
        }
        mesh.compact();
        if (!cutter.missed()) {
            break;
        }
    }
}

}  // namespace ovenbird::nav::surface
