// A mesh of anticlockwise triangles. It is flat around every vertex, but its storeys may overlap in plan.
#pragma once

#include <limits>
#include <vector>

#include "bakers/nav/surface/plan.h"

namespace ovenbird::nav::surface {

struct Label {
    std::uint16_t gate = kNoGate;
    std::uint8_t area = 0;

    friend bool operator==(Label, Label) = default;
};

struct Vertex {
    Point at;
    float y = 0;
    Id floor = kNone;    ///< A nearby one of its storey, while the ground is known.
    Id contour = kNone;  ///< The contour point that it stands for.
};

/// The side of the tile that both points are on, as the direction that leaves the tile there.
constexpr std::optional<int> shared_border(Point a, Point b) {
    if (a.x == b.x && a.x % kTileUnits == 0) {
        return a.x == 0 ? 2 : 0;
    }
    if (a.z == b.z && a.z % kTileUnits == 0) {
        return a.z == 0 ? 3 : 1;
    }
    return std::nullopt;
}

constexpr bool on_border(Point point) {
    return shared_border(point, point).has_value();
}

/// Edge 3t + i of triangle t runs from its corner i to the next. An edit renumbers the edges of the triangles
/// that it changes, but never a vertex.
class Triangulation {
public:
    using Corners = std::array<Id, 3>;

    Triangulation() = default;
    /// Drops unused vertices, and doubles those where two fans of triangles only touch.
    Triangulation(std::span<const Vertex> vertices, std::span<const Corners> triangles);

    static constexpr Id next(Id edge) { return edge % 3 == 2 ? edge - 2 : edge + 1; }
    static constexpr Id previous(Id edge) { return edge % 3 == 0 ? edge + 2 : edge - 1; }

    Id vertex_count() const { return static_cast<Id>(vertices_.size()); }
    Id edge_count() const { return static_cast<Id>(starts_.size()); }
    Id triangle_count() const { return edge_count() / 3; }
    Vertex& vertex(Id id) { return vertices_[id]; }
    const Vertex& vertex(Id id) const { return vertices_[id]; }
    Label& label(Id triangle) { return labels_[triangle]; }
    Label label(Id triangle) const { return labels_[triangle]; }

    /// kNone once its triangle is collapsed.
    Id start(Id edge) const { return starts_[edge]; }
    Id end(Id edge) const { return starts_[next(edge)]; }
    Id twin(Id edge) const { return twins_[edge]; }
    Point at(Id edge) const { return vertices_[starts_[edge]].at; }
    Segment segment(Id edge) const { return {at(edge), at(next(edge))}; }
    std::array<Point, 3> points(Id triangle) const {
        return {at(3 * triangle), at(3 * triangle + 1), at(3 * triangle + 2)};
    }
    double height_at(Id triangle, Vec2 point) const;
    /// On the outline, or between two labels.
    bool fixed(Id edge) const {
        return twins_[edge] == kNone || labels_[edge / 3] != labels_[twins_[edge] / 3];
    }
    bool used(Id vertex) const { return leaving_[vertex] != kNone; }
    /// The outline's edge from the vertex, or any edge from an inner vertex.
    Id first_edge(Id vertex) const;

    /// Calls visit(edge) for each edge from the vertex, anticlockwise.
    template <class Visit>
    void for_each_edge(Id vertex, Visit visit) const {
        const Id first = first_edge(vertex);
        Id edge = first;
        do {
            visit(edge);
            edge = twins_[previous(edge)];
        } while (edge != kNone && edge != first);
    }

    Id add_vertex(const Vertex& vertex);
    /// False, with nothing changed, if a triangle would turn over.
    bool can_split(Id edge, Point point) const;
    void split_edge(Id edge, Id vertex);
    /// The vertex is inside the triangle, or on an edge but not a corner.
    void insert(Id triangle, Id vertex);
    bool can_move(Id vertex, Point to) const;
    /// Whether the edge's two ends can become one at the point, without closing a narrow passage.
    bool can_collapse(Id edge, Point to) const;
    /// The edge's end takes the place of both.
    void collapse(Id edge, Vertex merged);
    /// Renumbers everything, without what collapses left unused.
    void compact();

    /// Flips edges of the triangles changed since the last call until they are Delaunay, except where that
    /// would move the surface up or down by more than the limit. Appends all that changed to the list.
    void restore_delaunay(std::vector<Id>* changed = nullptr,
                          float limit = std::numeric_limits<float>::infinity());

    /// Calls visit(vector) for all that a mesh holds. `mesh` may be const.
    template <class Mesh, class Visit>
    static void for_each_array(Mesh& mesh, Visit visit) {
        visit(mesh.vertices_);
        visit(mesh.leaving_);
        visit(mesh.starts_);
        visit(mesh.twins_);
        visit(mesh.labels_);
        visit(mesh.changed_);
        visit(mesh.is_changed_);
    }

private:
    Id add_triangle(Label label);
    void set(Id triangle, const Corners& corners, const Corners& twins);
    void join(Id edge, Id other);
    void note_change(Id triangle) {
        if (is_changed_[triangle] == 0) {
            is_changed_[triangle] = 1;
            changed_.push_back(triangle);
        }
    }
    bool should_flip(Id edge, float limit) const;
    void flip(Id edge);

    std::vector<Vertex> vertices_;
    std::vector<Id> leaving_;  ///< An edge from each vertex.
    std::vector<Id> starts_;
    std::vector<Id> twins_;
    std::vector<Label> labels_;
    std::vector<Id> changed_;
    std::vector<std::uint8_t> is_changed_;
};

}  // namespace ovenbird::nav::surface
