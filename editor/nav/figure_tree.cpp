#include "editor/nav/figure_tree.h"

namespace ovenbird::editor {
namespace {

constexpr std::size_t kLeafSize = 64;
constexpr double kDotReach = 10;
constexpr double kLineReach = 5;

/// Lower is better. Nothing when no part is in reach.
std::optional<double> pick_rank(const Drawing& figure, const Camera& camera, QPointF point, float cut) {
    std::optional<double> best;
    const auto consider = [&](double rank) { best = std::min(rank, best.value_or(rank)); };
    for (const Drawing::Vertex& dot : figure.dots) {
        const std::optional<QPointF> seen =
            dot.position.y <= cut ? camera.project(dot.position) : std::nullopt;
        const double away = seen ? distance_to(point, {*seen, *seen}) : kDotReach;
        if (away < kDotReach) consider(away);
    }
    for (std::size_t i = 0; i < figure.lines.size(); i += 2) {
        const Vec3 from = figure.lines[i].position;
        const Vec3 to = figure.lines[i + 1].position;
        const auto seen = std::min(from.y, to.y) <= cut ? camera.project(from, to) : std::nullopt;
        const double away = seen ? distance_to(point, *seen) : kLineReach;
        if (away < kLineReach) consider(kDotReach + away);
    }
    return best;
}

bool lies_within(const Drawing& figure, const Camera& camera, const QRectF& part, float cut) {
    return figure.bounds.min.y <= cut && std::ranges::all_of(figure.dots.empty() ? figure.lines : figure.dots,
                                                             [&](const Drawing::Vertex& vertex) {
                                                                 const std::optional<QPointF> seen =
                                                                     camera.project(vertex.position);
                                                                 return seen && part.contains(*seen);
                                                             });
}

}  // namespace

FigureTree::FigureTree(const LevelStore& store, IsSelected is_selected)
    : store_(store), is_selected_(std::move(is_selected)) {}

Drawing FigureTree::figure(const std::string& id) const {
    ++figures_visited_;
    Drawing drawing;
    if (const std::optional<Element> element = store_.find(id))
        draw_element(drawing, *element, store_, is_selected_(id));
    return drawing;
}

void FigureTree::update(std::unordered_set<std::string> ids) {
    std::vector<std::string> dependents;
    for (const std::string& id : ids) {
        const auto found = dependents_.find(id);
        if (found != dependents_.end())
            dependents.insert(dependents.end(), found->second.begin(), found->second.end());
    }
    ids.insert(dependents.begin(), dependents.end());

    std::unordered_set<Cell*> changed;
    for (const std::string& id : ids) {
        if (const auto old = leaves_.extract(id)) changed.insert(old.mapped());
    }
    for (Cell* leaf : changed)
        std::erase_if(leaf->entries, [&](const Entry& entry) { return ids.contains(entry.id); });
    for (const std::string& id : ids) {
        const std::optional<Element> element = store_.find(id);
        if (!element) continue;
        for (const std::string& node : nodes_under(*element)) dependents_[node].insert(id);
        const Box bounds = figure(id).bounds;
        if (is_empty(bounds)) continue;
        Cell* leaf = &root_;
        while (leaf->halves[0]) leaf = leaf->halves[centre(bounds).*leaf->axis < leaf->divide ? 0 : 1].get();
        leaf->entries.push_back({id, bounds});
        leaves_[id] = leaf;
        changed.insert(leaf);
    }
    for (Cell* leaf : changed) split(*leaf);
}

void FigureTree::split(Cell& leaf) {
    leaf.drawing.reset();
    if (leaf.entries.size() <= kLeafSize) return refit(leaf);
    std::vector<Entry> entries = std::exchange(leaf.entries, {});
    Box centres = kNoBox;
    for (const Entry& entry : entries) grow(centres, centre(entry.bounds));
    leaf.axis = longest_axis(centres);
    const auto place = [&](const Entry& entry) { return centre(entry.bounds).*leaf.axis; };
    const auto middle = entries.begin() + static_cast<std::ptrdiff_t>(entries.size() / 2);
    std::ranges::nth_element(entries, middle, {}, place);
    leaf.divide = place(*middle);
    for (auto& half : leaf.halves) half = std::make_unique<Cell>(Cell{.parent = &leaf});
    for (auto entry = entries.begin(); entry != entries.end(); ++entry) {
        Cell& half = *leaf.halves[entry < middle ? 0 : 1];
        leaves_[entry->id] = &half;
        half.entries.push_back(std::move(*entry));
    }
    for (auto& half : leaf.halves) split(*half);
}

void FigureTree::refit(Cell& leaf) {
    leaf.bounds = kNoBox;
    for (const Entry& entry : leaf.entries) grow(leaf.bounds, entry.bounds);
    for (Cell* cell = leaf.parent; cell != nullptr; cell = cell->parent) {
        cell->bounds = cell->halves[0]->bounds;
        grow(cell->bounds, cell->halves[1]->bounds);
    }
}

void FigureTree::collect(Cell& cell, std::vector<Layer>& layers) {
    if (cell.halves[0]) {
        for (auto& half : cell.halves) collect(*half, layers);
        return;
    }
    if (!cell.drawing) {
        // The selection last, so that it shows on top.
        std::ranges::partition(cell.entries, [this](const Entry& entry) { return !is_selected_(entry.id); });
        auto drawing = std::make_shared<Drawing>();
        for (const Entry& entry : cell.entries)
            draw_element(*drawing, store_.find(entry.id).value(), store_, is_selected_(entry.id));
        figures_visited_ += cell.entries.size();
        cell.drawing = std::move(drawing);
    }
    layers.push_back({cell.drawing});
}

std::vector<Layer> FigureTree::layers() {
    std::vector<Layer> layers;
    collect(root_, layers);
    return layers;
}

Box FigureTree::bounds_of(const std::string& id) const {
    return figure(id).bounds;
}

bool FigureTree::search(const Cell& cell, const Camera& camera, const QRectF& part,
                        const std::function<bool(const Entry&)>& visit) {
    if (!camera.may_show(cell.bounds, part)) return true;
    if (cell.halves[0])
        return search(*cell.halves[0], camera, part, visit) && search(*cell.halves[1], camera, part, visit);
    return std::ranges::all_of(cell.entries, visit);
}

std::vector<std::string> FigureTree::pick(const Camera& camera, QPointF point, float cut) const {
    const QRectF near(point.x() - kDotReach, point.y() - kDotReach, 2 * kDotReach, 2 * kDotReach);
    std::vector<std::pair<double, std::string>> ranked;
    search(root_, camera, near, [&](const Entry& entry) {
        if (!camera.may_show(entry.bounds, near)) return true;
        if (const auto rank = pick_rank(figure(entry.id), camera, point, cut))
            ranked.emplace_back(*rank, entry.id);
        return true;
    });
    std::ranges::sort(ranked);
    std::vector<std::string> ids;
    for (auto& [rank, id] : ranked) ids.push_back(std::move(id));
    return ids;
}

std::vector<std::string> FigureTree::within(const Camera& camera, const QRectF& part, float cut,
                                            std::size_t most) const {
    std::vector<std::string> ids;
    const bool few = search(root_, camera, part, [&](const Entry& entry) {
        if (camera.may_show(entry.bounds, part) && lies_within(figure(entry.id), camera, part, cut))
            ids.push_back(entry.id);
        return ids.size() <= most;
    });
    if (!few) ids.clear();
    std::ranges::sort(ids);
    return ids;
}

}  // namespace ovenbird::editor
