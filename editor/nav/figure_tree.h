// The figures of a level's elements, in a tree of boxes. An edit redraws one leaf, and a pick opens only the
// leaves under the pointer, however many elements there are.
#pragma once

#include "editor/nav/figures.h"
#include "editor/viewport/camera.h"

namespace ovenbird::editor {

class FigureTree {
public:
    using IsSelected = std::function<bool(const std::string&)>;

    FigureTree(const LevelStore& store, IsSelected is_selected);

    /// After these were added, changed, removed, selected or deselected.
    void update(std::unordered_set<std::string> ids);

    std::vector<Layer> layers();
    /// Empty when the element has no figure.
    Box bounds_of(const std::string& id) const;

    /// What shows within a few pixels of a point: dots before lines, and then the nearest first.
    std::vector<std::string> pick(const Camera& camera, QPointF point, float cut) const;
    /// What lies wholly within a part of the screen. Nothing when that is more than `most`.
    std::vector<std::string> within(const Camera& camera, const QRectF& part, float cut,
                                    std::size_t most = SIZE_MAX) const;

    /// How many figures have been drawn or tested so far.
    std::size_t figures_visited() const { return figures_visited_; }

private:
    struct Entry {
        std::string id;
        Box bounds;
    };
    struct Cell {
        Box bounds = kNoBox;
        Cell* parent = nullptr;
        std::array<std::unique_ptr<Cell>, 2> halves;  ///< Null in a leaf.
        float Vec3::* axis = &Vec3::x;
        float divide = 0;
        std::vector<Entry> entries;
        std::shared_ptr<const Drawing> drawing;  ///< Null while it is out of date.
    };

    Drawing figure(const std::string& id) const;
    void split(Cell& leaf);
    static void refit(Cell& leaf);
    /// Stops when `visit` gives false.
    static bool search(const Cell& cell, const Camera& camera, const QRectF& part,
                       const std::function<bool(const Entry&)>& visit);
    void collect(Cell& cell, std::vector<Layer>& layers);

    const LevelStore& store_;
    IsSelected is_selected_;
    Cell root_;
    std::unordered_map<std::string, Cell*> leaves_;
    /// The joins and patrols that have passed through each node.
    std::unordered_map<std::string, std::unordered_set<std::string>> dependents_;
    mutable std::size_t figures_visited_ = 0;
};

}  // namespace ovenbird::editor
