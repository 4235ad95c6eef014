#include "bakers/nav/surface/triangulation.h"

#include <utility>

namespace ovenbird::nav::surface {
namespace {

/// A collapse leaves this many units between the outline and any vertex, so that narrow passages stay open.
constexpr double kLeastWidth = 32;

/// Within a tile the result fits 64 bits, though the terms may wrap around.
bool in_circle(Point a, Point b, Point c, Point point) {
    const auto from_point = [&](Point p) {
        const auto x = static_cast<std::uint64_t>(p.x - point.x);
        const auto z = static_cast<std::uint64_t>(p.z - point.z);
        return std::array{x, z, x * x + z * z};
    };
    const auto [ax, az, aa] = from_point(a);
    const auto [bx, bz, bb] = from_point(b);
    const auto [cx, cz, cc] = from_point(c);
    return static_cast<std::int64_t>(aa * (bx * cz - bz * cx) + bb * (cx * az - cz * ax) +
                                     cc * (ax * bz - az * bx)) > 0;
}

double squared_gap(Point a, Point b, Point apex) {
    return Segment{a, b}.squared_distance_to(apex);
}

}  // namespace

Triangulation::Triangulation(std::span<const Vertex> vertices, std::span<const Corners> triangles)
    : starts_(3 * triangles.size(), kNone),
      twins_(starts_),
      labels_(triangles.size()),
      is_changed_(triangles.size()) {
    vertices_.reserve(vertices.size());
    leaving_.reserve(vertices.size());
    changed_.reserve(triangles.size());
    const auto source = [&](Id edge) { return triangles[edge / 3][edge % 3]; };
    // Each edge waits in a list at its lower vertex until its twin comes.
    std::vector<Id> waiting(vertices.size(), kNone);
    std::vector<Id> behind(starts_.size(), kNone);
    for (Id edge = 0; edge < edge_count(); ++edge) {
        Id* const head = &waiting[std::min(source(edge), source(next(edge)))];
        Id* place = head;
        while (*place != kNone &&
               (source(*place) != source(next(edge)) || source(next(*place)) != source(edge))) {
            place = &behind[*place];
        }
        if (*place == kNone) {
            behind[edge] = std::exchange(*head, edge);
        } else {
            join(edge, *place);
            *place = behind[*place];
        }
    }
    for (Id edge = 0; edge < edge_count(); ++edge) {
        if (starts_[edge] == kNone) {
            const Id id = add_vertex(vertices[source(edge)]);
            leaving_[id] = edge;
            for_each_edge(id, [&](Id own) { starts_[own] = id; });
        }
        if (edge % 3 == 0) {
            note_change(edge / 3);
        }
    }
}

double Triangulation::height_at(Id triangle, Vec2 point) const {
    double sum = 0;
    for (Id edge = 3 * triangle; edge < 3 * triangle + 3; ++edge) {
        const auto [a, b] = segment(next(edge));
        sum += vertices_[starts_[edge]].y * cross(b - a, point - a);
    }
    const auto [a, b, c] = points(triangle);
    return sum / static_cast<double>(turn(a, b, c));
}

Id Triangulation::first_edge(Id vertex) const {
    Id edge = leaving_[vertex];
    while (twins_[edge] != kNone && next(twins_[edge]) != leaving_[vertex]) {
        edge = next(twins_[edge]);
    }
    return edge;
}

Id Triangulation::add_vertex(const Vertex& vertex) {
    vertices_.push_back(vertex);
    leaving_.push_back(kNone);
    return vertex_count() - 1;
}

Id Triangulation::add_triangle(Label label) {
    labels_.push_back(label);
    is_changed_.push_back(0);
    for (int i = 0; i < 3; ++i) {
        starts_.push_back(kNone);
        twins_.push_back(kNone);
    }
    return triangle_count() - 1;
}

void Triangulation::join(Id edge, Id other) {
    if (edge != kNone) {
        twins_[edge] = other;
    }
    if (other != kNone) {
        twins_[other] = edge;
    }
}

void Triangulation::set(Id triangle, const Corners& corners, const Corners& twins) {
    for (Id i = 0; i < 3; ++i) {
        starts_[3 * triangle + i] = corners[i];
        leaving_[corners[i]] = 3 * triangle + i;
        join(3 * triangle + i, twins[i]);
    }
    note_change(triangle);
}

bool Triangulation::can_split(Id edge, Point point) const {
    const auto fits = [&](Id side) {
        const Point apex = at(previous(side));
        return turn(at(side), point, apex) > 0 && turn(point, at(next(side)), apex) > 0;
    };
    return fits(edge) && (twins_[edge] == kNone || fits(twins_[edge]));
}

void Triangulation::split_edge(Id edge, Id vertex) {
    // Gives the two halves of the edge.
    const auto split_side = [&](Id side) {
        const Id a = start(side);
        const Id b = end(side);
        const Id apex = start(previous(side));
        const Id after = twins_[next(side)];
        const Id before = twins_[previous(side)];
        const Id first = side / 3;
        const Id second = add_triangle(labels_[first]);
        set(first, {a, vertex, apex}, {kNone, kNone, before});
        set(second, {vertex, b, apex}, {kNone, after, 3 * first + 1});
        return std::array{3 * first, 3 * second};
    };
    const Id other = twins_[edge];
    const auto own_halves = split_side(edge);
    if (other != kNone) {
        const auto other_halves = split_side(other);
        join(own_halves[0], other_halves[1]);
        join(own_halves[1], other_halves[0]);
    }
}

void Triangulation::insert(Id triangle, Id vertex) {
    const Id base = 3 * triangle;
    for (Id edge = base; edge < base + 3; ++edge) {
        if (turn(at(edge), at(next(edge)), vertices_[vertex].at) == 0) {
            split_edge(edge, vertex);
            return;
        }
    }
    const Corners corners{starts_[base], starts_[base + 1], starts_[base + 2]};
    const Corners twins{twins_[base], twins_[base + 1], twins_[base + 2]};
    const Id second = add_triangle(labels_[triangle]);
    const Id third = add_triangle(labels_[triangle]);
    set(triangle, {corners[0], corners[1], vertex}, {twins[0], kNone, kNone});
    set(second, {corners[1], corners[2], vertex}, {twins[1], kNone, base + 1});
    set(third, {corners[2], corners[0], vertex}, {twins[2], base + 2, 3 * second + 1});
}

bool Triangulation::can_move(Id vertex, Point to) const {
    bool fits = true;
    for_each_edge(vertex, [&](Id edge) { fits &= turn(to, at(next(edge)), at(previous(edge))) > 0; });
    return fits;
}

bool Triangulation::can_collapse(Id edge, Point to) const {
    const Id other = twins_[edge];
    const auto is_ear = [&](Id side) {
        return twins_[next(side)] == kNone && twins_[previous(side)] == kNone;
    };
    // An edge of the collapsed triangle hands its place on the outline to its other edge's twin.
    const auto on_outline = [&](Id side) {
        const Id twin = twins_[side];
        return twin == kNone || (twin == next(edge) && twins_[previous(edge)] == kNone) ||
               (twin == previous(edge) && twins_[next(edge)] == kNone);
    };
    bool fits = !is_ear(edge) && (other == kNone || !is_ear(other));
    for (const Id vertex : {start(edge), end(edge)}) {
        if (vertices_[vertex].at == to) {
            continue;
        }
        for_each_edge(vertex, [&](Id own) {
            if (fits && own / 3 != edge / 3 && (other == kNone || own / 3 != other / 3)) {
                const Point b = at(next(own));
                const Point c = at(previous(own));
                const Point a = at(own);
                const auto keeps = [](double before, double after) {
                    return after >= std::min(kLeastWidth * kLeastWidth, 0.8 * before);
                };
                fits = turn(to, b, c) > 0 &&
                       (!on_outline(own) || keeps(squared_gap(a, b, c), squared_gap(to, b, c))) &&
                       (twins_[next(own)] != kNone || keeps(squared_gap(b, c, a), squared_gap(b, c, to))) &&
                       (!on_outline(previous(own)) || keeps(squared_gap(c, a, b), squared_gap(c, to, b)));
            }
        });
    }
    return fits;
}

void Triangulation::collapse(Id edge, Vertex merged) {
    const Id gone = start(edge);
    const Id kept = end(edge);

    for (const Id vertex : {gone, kept}) {
        for_each_edge(vertex, [&](Id own) {
            starts_[own] = kept;
            note_change(own / 3);
        });
    }
    for (const Id side : {edge, twins_[edge]}) {
        if (side != kNone) {
            join(twins_[next(side)], twins_[previous(side)]);
            std::fill_n(&starts_[side - side % 3], 3, kNone);
        }
    }
    vertices_[kept] = merged;
    leaving_[gone] = kNone;
    for (const Id triangle : changed_) {
        for (Id own = 3 * triangle; own < 3 * triangle + 3 && starts_[own] != kNone; ++own) {
            leaving_[starts_[own]] = own;
        }
    }
}

void Triangulation::compact() {
    std::vector<Corners> triangles;
    std::vector<Label> labels;
    for (Id edge = 0; edge < edge_count(); edge += 3) {
        if (starts_[edge] != kNone) {
            triangles.push_back({starts_[edge], starts_[edge + 1], starts_[edge + 2]});
            labels.push_back(labels_[edge / 3]);
        }
    }
    *this = Triangulation(vertices_, triangles);
    labels_ = std::move(labels);
    restore_delaunay();
}

bool Triangulation::should_flip(Id edge, float limit) const {
    const Vertex& a = vertices_[start(edge)];
    const Vertex& b = vertices_[end(edge)];
    const Vertex& near = vertices_[start(previous(edge))];
    const Vertex& far = vertices_[start(previous(twins_[edge]))];
    if (!in_circle(a.at, b.at, near.at, far.at)) {
        return false;
    }
    if (std::isinf(limit)) {
        return true;
    }
    const auto share = [](std::int64_t part, std::int64_t rest) {
        return static_cast<double>(part) / static_cast<double>(part + rest);
    };
    const double before = a.y + (b.y - a.y) * share(turn(a.at, far.at, near.at), turn(b.at, near.at, far.at));
    const double after =
        near.y + (far.y - near.y) * share(turn(a.at, b.at, near.at), turn(b.at, a.at, far.at));
    return std::abs(before - after) <= limit;
}

void Triangulation::flip(Id edge) {
    const Id other = twins_[edge];
    const Id a = start(edge);
    const Id b = end(edge);
    const Id near = start(previous(edge));
    const Id far = start(previous(other));
    const Corners first{twins_[previous(edge)], twins_[next(other)], kNone};
    const Corners second{twins_[previous(other)], twins_[next(edge)], edge / 3 * 3 + 2};
    set(edge / 3, {near, a, far}, first);
    set(other / 3, {far, b, near}, second);
}

void Triangulation::restore_delaunay(std::vector<Id>* changed, float limit) {
    while (!changed_.empty()) {
        const Id triangle = changed_.back();
        changed_.pop_back();
        is_changed_[triangle] = 0;
        if (starts_[3 * triangle] == kNone) {
            continue;
        }
        Id edge = 3 * triangle;
        // An edge to a triangle that is still waiting is looked at from there.
        while (edge < 3 * triangle + 3 &&
               (fixed(edge) || is_changed_[twins_[edge] / 3] != 0 || !should_flip(edge, limit))) {
            ++edge;
        }
        if (edge < 3 * triangle + 3) {
            flip(edge);
        } else if (changed != nullptr) {
            changed->push_back(triangle);
        }
    }
}

}  // namespace ovenbird::nav::surface
