// The tools that add elements. Each changes the document once, when what it draws is complete.
#include "editor/nav/tools.h"
#include "editor/shell/text.h"

namespace ovenbird::editor {
namespace {

/// Collects points by clicks. A drag gives its two ends.
class PointsTool : public LevelTool {
public:
    using LevelTool::LevelTool;

protected:
    struct Spot {
        Vec3 position;
        ElementId node;  ///< Empty for the ground.
    };

    /// By default, the ground under the pointer.
    virtual std::optional<Spot> spot_at(const Pointer& pointer) {
        const std::optional<Vec3> position =
            viewport_.place(pointer, spots_.empty() ? 0 : spots_.back().position.y);
        return position ? std::optional(Spot{tidy(*position)}) : std::nullopt;
    }
    /// After each new spot.
    virtual void added(bool /*by_drag*/) {}
    /// After Enter, a double click, or a click on the first spot (`closed`).
    virtual void finish(bool /*closed*/) {}

    std::optional<Spot> node_at(const Pointer& pointer) {
        for (const ElementId& id : view_.pick(pointer.position)) {
            const std::optional<source::Node> node = document_.store().find_node(id);
            if (node && is_under(viewport_.camera(), node->position, pointer.position))
                return Spot{node->position, id};
        }
        return std::nullopt;
    }

    /// The spots, and the one under the pointer.
    std::vector<Spot> with_next() const {
        std::vector<Spot> spots = spots_;
        if (next_) spots.push_back(*next_);
        return spots;
    }

    /// Using a proposal accepts it.
    void accept(const ElementId& node) {
        const std::optional<Element> element = document_.store().find(node);
        if (element && is_proposal(*element)) document_.update(*element);
    }

    void draw(Drawing& drawing) override {
        const std::vector<Spot> spots = with_next();
        for (std::size_t i = 0; i < spots.size(); ++i) {
            if (i > 0) drawing.add_line(spots[i - 1].position, spots[i].position, kSelectedColour, 2.5F);
            drawing.add_dot(spots[i].position, kSelectedColour, spots[i].node.empty() ? 10 : 20);
        }
    }

    std::vector<Spot> spots_;
    std::optional<Spot> next_;
    bool is_first_drag_ = false;

private:
    void press(const Pointer& pointer) override {
        is_first_ = spots_.empty();
        hover(pointer);
        if (is_first_ && next_) spots_.push_back(*next_);
    }

    void drag(const Pointer& pointer) override {
        is_first_drag_ = is_first_;
        hover(pointer);
    }

    void hover(const Pointer& pointer) override { next_ = spot_at(pointer); }

    void release(const Pointer& pointer, bool dragged) override {
        const bool by_drag = std::exchange(is_first_drag_, false);
        if (spots_.empty()) return;
        if (is_first_ && !dragged) return added(false);
        if (spots_.size() > 2 && is_under(viewport_.camera(), spots_.front().position, pointer.position))
            return finish(true);
        if (!next_ || next_->position == spots_.back().position) return added(false);
        spots_.push_back(*next_);
        added(by_drag);
    }

    void double_click(const Pointer&) override { finish(false); }

    bool key(int key) override {
        if (key == Qt::Key_Return || key == Qt::Key_Enter) finish(false);
        if (key == Qt::Key_Backspace && !spots_.empty()) spots_.pop_back();
        return key == Qt::Key_Return || key == Qt::Key_Enter || key == Qt::Key_Backspace;
    }

    bool cancel() override {
        next_.reset();
        is_first_drag_ = false;
        return !std::exchange(spots_, {}).empty();
    }

    // An undo may take away a node that was clicked.
    void document_changed() override {
        std::erase_if(spots_, [this](const Spot& spot) {
            return !spot.node.empty() && !document_.store().find_node(spot.node);
        });
    }

    bool is_first_ = false;
};

class NodeTool : public PointsTool {
    using PointsTool::PointsTool;

    QStringList options() const override {
        QStringList types;
        for (const std::string_view type : source::kNodeTypes) types << to_qt(type);
        for (const source::Node& node : document_.level().nodes) {
            if (std::ranges::count(source::kNodeTypes, node.type) == 0) types << to_qt(node.type);
        }
        types.removeDuplicates();
        return types;
    }

    QString hint() const override { return "Click to place a node. Drag to aim it. Esc: done."; }

    void added(bool) override {
        const std::vector<Spot> spots = std::exchange(spots_, {});
        const std::string type = view_.tool_option();
        const Vec3 aim = spots.back().position - spots.front().position;
        const float facing = plan_length(aim) > 0 ? viewport_.snapped_angle(heading_of(aim), {}) : 0;
        document_.add("Place Node",
                      source::Node{document_.new_id(type), type, spots.front().position, facing});
    }
};

class SeedTool : public PointsTool {
    using PointsTool::PointsTool;

    QString hint() const override {
        return "Click the ground. What cannot be reached from any seed is left out. Esc: done.";
    }

    void added(bool) override {
        document_.add("Place Seed",
                      source::Seed{document_.new_id("seed"), std::exchange(spots_, {}).back().position});
    }
};

class JoinTool : public PointsTool {
    using PointsTool::PointsTool;

    QStringList options() const override { return {"two-way", "one-way"}; }
    QString hint() const override {
        return spots_.empty() ? "Click a node. Esc: done."
                              : "Click the node to join it to. Esc: stop this chain.";
    }

    std::optional<Spot> spot_at(const Pointer& pointer) override {
        const std::optional<Spot> node = node_at(pointer);
        return node || spots_.empty() ? node : PointsTool::spot_at(pointer);
    }

    void added(bool by_drag) override {
        if (spots_.back().node.empty()) spots_.pop_back();
        if (spots_.size() < 2) return;
        const source::Join join{document_.new_id("join"), spots_[0].node, spots_[1].node, chosen_option == 0};
        spots_.erase(spots_.begin(), by_drag ? spots_.end() : spots_.end() - 1);
        const bool exists = std::ranges::any_of(document_.level().joins, [&](const source::Join& other) {
            return (other.from == join.from && other.to == join.to) ||
                   (other.two_way && other.from == join.to && other.to == join.from);
        });
        if (exists) {
            Q_EMIT document_.message("These two nodes are joined already.");
            return;
        }
        document_.as_one_step("Join Nodes", [&] {
            accept(join.from);
            accept(join.to);
            document_.add("Join Nodes", join);
        });
    }

    void finish(bool) override { spots_.clear(); }
};

class PatrolTool : public PointsTool {
    using PointsTool::PointsTool;

    QString hint() const override {
        return spots_.size() < 2
                   ? "Click each stop: a node, or the ground. Start on the last stop of a selected route to "
                     "go on with it."
                   : "Click the first stop to make a loop. Enter: back and forth. Backspace: undo a stop.";
    }

    std::optional<Spot> spot_at(const Pointer& pointer) override {
        const std::optional<Spot> node = node_at(pointer);
        return node ? node : PointsTool::spot_at(pointer);
    }

    std::optional<source::Patrol> selected_route_ending_at(const ElementId& node) const {
        for (const source::Patrol& patrol : document_.level().patrols) {
            if (document_.is_selected(patrol.id) && !patrol.stops.empty() && patrol.stops.back().node == node)
                return patrol;
        }
        return std::nullopt;
    }

    void finish(bool closed) override {
        if (spots_.size() < 2) return;
        source::Patrol patrol{document_.new_id("route"),
                              closed ? source::Patrol::Mode::loop : source::Patrol::Mode::back_and_forth};
        const std::optional<source::Patrol> continued = selected_route_ending_at(spots_.front().node);
        if (continued) {
            patrol = *continued;
            spots_.erase(spots_.begin());
        }
        document_.as_one_step("Draw Patrol", [&] {
            for (Spot& spot : std::exchange(spots_, {})) {
                if (spot.node.empty()) {
                    spot.node = document_.new_id("patrol");
                    document_.add("Draw Patrol", source::Node{spot.node, "patrol", spot.position});
                }
                accept(spot.node);
                patrol.stops.push_back({spot.node});
            }
            document_.add("Draw Patrol", patrol);
        });
    }
};

class LinkTool : public PointsTool {
    using PointsTool::PointsTool;

    QStringList options() const override { return {"jump", "ladder"}; }
    QString hint() const override {
        return spots_.empty() ? "Click where the link starts. Esc: done." : "Click where it ends.";
    }

    source::Link link_of(const std::vector<Spot>& spots) const {
        const std::string type = view_.tool_option();
        return {"", type, spots.front().position, spots.back().position, type == "ladder"};
    }

    void draw(Drawing& drawing) override {
        if (spots_.empty()) return PointsTool::draw(drawing);
        draw_element(drawing, link_of(with_next()), document_.store(), true);
    }

    void added(bool) override {
        if (spots_.size() < 2) return;
        source::Link link = link_of(std::exchange(spots_, {}));
        link.id = document_.new_id(link.type);
        document_.add("Draw Link", link);
    }
};

class VolumeTool : public PointsTool {
public:
    VolumeTool(LevelView& view, bool makes_gates) : PointsTool(view), makes_gates_(makes_gates) {}

private:
    QStringList options() const override {
        return makes_gates_ ? QStringList{"starts open", "starts closed"} : QStringList{"costly", "blocked"};
    }

    QString hint() const override {
        return spots_.size() < 3
                   ? "Drag a rectangle, or click each corner. Esc: done."
                   : "Click the first corner or press Enter to finish. Backspace: undo a corner.";
    }

    // A corner that lands on a wall or a roof stays at the height of the one before, so that a doorway is
    // easy to outline.
    std::optional<Spot> spot_at(const Pointer& pointer) override {
        constexpr float kSteepest = 0.5F;
        const std::optional<Spot> spot = PointsTool::spot_at(pointer);
        if (!spot || spots_.empty()) return spot;
        const Vec3 step = spot->position - spots_.back().position;
        if (std::abs(step.y) <= std::min(2.0F, kSteepest * plan_length(step)) ||
            viewport_.camera().top_view())
            return spot;
        const std::optional<Vec3> level = viewport_.place(pointer, spots_.back().position.y, false);
        return level ? Spot{tidy(*level)} : spot;
    }

    static source::Prism prism_through(const std::vector<Spot>& spots, bool is_rectangle) {
        constexpr float kHeadroom = 2;
        Box box = kNoBox;
        source::Prism prism;
        for (const Spot& spot : spots) {
            grow(box, spot.position);
            prism.outline.push_back({spot.position.x, spot.position.z});
        }
        if (is_rectangle)
            prism.outline = {{box.min.x, box.min.z},
                             {box.max.x, box.min.z},
                             {box.max.x, box.max.z},
                             {box.min.x, box.max.z}};
        prism.bottom = tidy(box.min - kAxes[1] * kVolumeFooting).y;
        prism.top = tidy(box.max + kAxes[1] * kHeadroom).y;
        return prism;
    }

    void draw(Drawing& drawing) override {
        if (!is_first_drag_) PointsTool::draw(drawing);
        if (spots_.empty()) return;
        draw_element(drawing, source::Area{.shape = prism_through(with_next(), is_first_drag_)},
                     document_.store(), true);
    }

    void added(bool by_drag) override {
        if (by_drag) add(true);
    }

    void finish(bool) override {
        if (spots_.size() >= 3) add(false);
    }

    void add(bool is_rectangle) {
        const source::Prism prism = prism_through(std::exchange(spots_, {}), is_rectangle);
        if (is_rectangle && (prism.outline[0] == prism.outline[1] || prism.outline[1] == prism.outline[2]))
            return;
        if (makes_gates_)
            return document_.add("Draw Gate",
                                 source::Gate{document_.new_id("gate"), chosen_option == 0, prism});
        const bool blocked = chosen_option == 1;
        document_.add("Draw Area",
                      source::Area{document_.new_id("area"), "", blocked ? std::nullopt : std::optional(2.0F),
                                   blocked, prism});
    }

    bool makes_gates_;
};

}  // namespace

std::unique_ptr<LevelTool> make_node_tool(LevelView& view) {
    return std::make_unique<NodeTool>(view);
}

std::unique_ptr<LevelTool> make_join_tool(LevelView& view) {
    return std::make_unique<JoinTool>(view);
}

std::unique_ptr<LevelTool> make_patrol_tool(LevelView& view) {
    return std::make_unique<PatrolTool>(view);
}

std::unique_ptr<LevelTool> make_area_tool(LevelView& view) {
    return std::make_unique<VolumeTool>(view, false);
}

std::unique_ptr<LevelTool> make_gate_tool(LevelView& view) {
    return std::make_unique<VolumeTool>(view, true);
}

std::unique_ptr<LevelTool> make_seed_tool(LevelView& view) {
    return std::make_unique<SeedTool>(view);
}

std::unique_ptr<LevelTool> make_link_tool(LevelView& view) {
    return std::make_unique<LinkTool>(view);
}

}  // namespace ovenbird::editor
