// Selects, moves and reshapes elements, and explains ground that has no navmesh.
#include <QPainter>

#include "bakers/nav/level/explain.h"
#include "bakers/nav/level/plan_view.h"
#include "editor/nav/tools.h"
#include "editor/shell/text.h"
#include "editor/shell/theme.h"
#include "editor/viewport/gizmo.h"

namespace ovenbird::editor {
namespace {

bool adds_to_selection(const Pointer& pointer) {
    return pointer.keys & (Qt::ShiftModifier | Qt::ControlModifier);
}

class SelectTool : public LevelTool {
public:
    using LevelTool::LevelTool;

private:
    struct Handle {
        std::size_t index;
        bool is_new;  ///< The middle of an edge, which a drag turns into a corner.
    };

    void press(const Pointer& pointer) override {
        pressed_ = pointer;
        explained_.reset();
    }

    void drag(const Pointer& pointer) override {
        if (!std::exchange(is_dragging_, true)) begin_drag();
        if (box_) box_ = QRectF(pressed_.position, pointer.position).normalized();
        // A reload from disk closes the step.
        if (!document_.in_step()) return;
        if (handle_) drag_handle(pointer);
        if (motion_) drag_selection(pointer);
    }

    void release(const Pointer& pointer, bool dragged) override {
        if (box_) {
            ElementIds ids = view_.figures().within(viewport_.camera(), *box_, viewport_.cut());
            if (adds_to_selection(pressed_))
                ids.insert(ids.begin(), document_.selection().begin(), document_.selection().end());
            document_.select(std::move(ids));
        }
        if (handle_ || motion_) document_.end_step();
        forget_drag();
        if (!dragged && !handle_at(pointer.position)) click(pointer);
    }

    void double_click(const Pointer& pointer) override {
        const std::optional<Handle> handle = handle_at(pointer.position);
        std::optional<Element> element = only_selected();
        source::Prism* prism = element ? prism_of(*element) : nullptr;
        if (handle && !handle->is_new && prism != nullptr && prism->outline.size() > 3) {
            prism->outline.erase(prism->outline.begin() + static_cast<std::ptrdiff_t>(handle->index));
            document_.as_one_step("Remove Corner", [&] { document_.update(*element); });
        } else if (const Scenery::Object* object =
                       document_.selection().size() == 1
                           ? document_.scenery().find(document_.selection().front())
                           : nullptr) {
            explained_.reset();
            document_.select({object->mesh});
        }
    }

    void hover(const Pointer& pointer) override {
        const std::optional<Gizmo>& shown = gizmo();
        lit_ = shown ? shown->part_at(viewport_.camera(), pointer.position) : std::nullopt;
        const bool grips = handle_at(pointer.position) || lit_;
        viewport_.setCursor(grips                                   ? Qt::SizeAllCursor
                            : !view_.pick(pointer.position).empty() ? Qt::PointingHandCursor
                                                                    : Qt::ArrowCursor);
    }

    bool key(int key) override { return motion_ && motion_->lock_axis(key); }

    bool cancel() override {
        const bool was_busy = is_dragging_;
        if (handle_ || motion_) document_.cancel_step();
        forget_drag();
        explained_.reset();
        return was_busy;
    }

    void document_changed() override { gizmo_is_current_ = false; }

    void preview_changed() override {
        gizmo_is_current_ = false;
        if (explained_) explain(explained_->first);
    }

    void paint(QPainter& painter) override {
        const Camera& camera = viewport_.camera();
        if (gizmo() && !handle_)
            gizmo()->paint(painter, camera, motion_ ? std::optional(motion_->part()) : lit_);
        for (const auto& [handle, position] : handles()) {
            const std::optional<QPointF> seen = camera.project(position);
            if (!seen) continue;
            painter.setPen(QPen(QColor(20, 20, 20), 1.2));
            painter.setBrush(QColor(255, 255, 255, handle.is_new ? 150 : 255));
            handle.is_new ? painter.drawEllipse(*seen, 3.5, 3.5)
                          : painter.drawRect(QRectF(*seen - QPointF(4.5, 4.5), QSizeF(9, 9)));
        }
        if (box_) paint_selection_box(painter, *box_);
        if (const std::optional<QPointF> seen =
                explained_ ? camera.project(explained_->first) : std::nullopt) {
            painter.setPen(QPen(QColor(20, 20, 20), 1.2));
            painter.setBrush(theme().warning);
            painter.drawEllipse(*seen, 4, 4);
            paint_plate(painter, *seen, explained_->second, Qt::AlignTop, theme().warning);
        }
    }

    QString hint() const override {
        if (motion_) return readout_ + "   X, Y, Z: lock an axis.  Ctrl: grid.  Esc: cancel.";
        const std::optional<Element> element = only_selected();
        if (element && prism_of(*element) != nullptr)
            return "Drag a corner, or the middle of an edge to add one. Double-click a corner to remove it.";
        if (element && is_proposal(*element))
            return "Y: accept.  X: reject.  Drag: move and accept.  Full stop: the next proposal.";
        if (!document_.selection().empty()) return {};
        return viewport_.camera().top_view() ? "Middle or right button: pan.  Wheel: zoom."
                                             : "Middle button or Alt: orbit.  With Shift: pan.  Wheel: zoom. "
                                               " Right button and W A S D: fly.";
    }

    std::optional<Element> only_selected() const {
        return document_.selection().size() == 1 ? document_.store().find(document_.selection().front())
                                                 : std::nullopt;
    }

    std::vector<std::pair<Handle, Vec3>> handles() const {
        const std::optional<Element> element = only_selected();
        const std::vector<Vec3> points = element ? handles_of(*element) : std::vector<Vec3>{};
        std::vector<std::pair<Handle, Vec3>> all;
        for (std::size_t i = 0; i < points.size(); ++i) all.emplace_back(Handle{i, false}, points[i]);
        for (std::size_t i = 0; i < points.size() && prism_of(*element) != nullptr; ++i) {
            all.emplace_back(Handle{i + 1, true}, (points[i] + points[(i + 1) % points.size()]) * 0.5F);
        }
        return all;
    }

    std::optional<Handle> handle_at(QPointF point) const {
        for (const auto& [handle, position] : handles()) {
            if (is_under(viewport_.camera(), position, point)) return handle;
        }
        return std::nullopt;
    }

    const std::optional<Gizmo>& gizmo() {
        if (std::exchange(gizmo_is_current_, true)) return gizmo_;
        Box anchors = kNoBox;
        for (const ElementId& id : document_.selection()) {
            const std::optional<Element> element = document_.store().find(id);
            if (const std::optional<Vec3> anchor = element ? anchor_of(*element) : std::nullopt)
                grow(anchors, *anchor);
        }
        return gizmo_ = is_empty(anchors) ? std::nullopt : std::optional(Gizmo{centre(anchors), true});
    }

    /// The areas and gates whose ground is at a point of the screen.
    ElementIds volumes_at(QPointF point) const {
        ElementIds ids;
        const std::optional<Vec3> ground = viewport_.surface(viewport_.camera().ray(point));
        const auto collect = [&](const auto& volumes) {
            for (const auto& volume : volumes) {
                if (ground && nav::contains(volume.shape, *ground)) ids.push_back(volume.id);
            }
        };
        collect(document_.level().gates);
        collect(document_.level().areas);
        return ids;
    }

    // Each click at one place takes the next of what lies there.
    void click(const Pointer& pointer) {
        ElementIds under = view_.pick(pointer.position);
        const std::optional<Scenery::Hit> hit = view_.pick_object(pointer.position);
        if (const auto ground =
                under.empty() ? viewport_.surface(viewport_.camera().ray(pointer.position)) : std::nullopt)
            explain(*ground);
        if (explained_) Q_EMIT document_.message(explained_->second);
        for (const ElementId& id : volumes_at(pointer.position)) {
            if (std::ranges::count(under, id) == 0) under.push_back(id);
        }
        if (hit && (under.empty() || view_.pick(pointer.position).empty())) under.push_back(hit->object->id);
        if (adds_to_selection(pointer))
            return under.empty() ? void() : document_.toggle_selected(under.front());
        const bool again =
            (std::exchange(last_click_, pointer.position) - pointer.position).manhattanLength() < 3;
        auto next = again && document_.selection().size() == 1
                        ? std::ranges::find(under, document_.selection().front())
                        : under.end();
        if (next == under.end() || ++next == under.end()) next = under.begin();
        document_.select(under.empty() ? ElementIds{} : ElementIds{*next});
    }

    void explain(Vec3 point) {
        explained_.reset();
        const nav::LevelBake* bake = document_.bake().get();
        if (bake == nullptr || !bake->geometry || bake->profiles.empty()) return;
        const nav::SpotReport report = nav::explain(*bake, document_.shown_profile(), point);
        if (!report.on_mesh) explained_ = {point, "No navmesh here: " + to_qt(report.sentence) + "."};
    }

    void begin_drag() {
        const QPointF point = pressed_.position;
        if ((handle_ = handle_at(point))) {
            originals_ = {only_selected().value()};
            return document_.begin_step("Reshape");
        }
        const ElementIds under = view_.pick(point);
        const auto is_selected = [this](const ElementId& id) { return document_.is_selected(id); };
        std::optional<GizmoPart> part = gizmo() ? gizmo()->part_at(viewport_.camera(), point) : std::nullopt;
        std::optional<Vec3> origin = part ? std::optional(gizmo()->origin) : std::nullopt;
        if (!part && !pressed_.keys.testFlag(Qt::ShiftModifier)) {
            ElementIds held = under;
            for (const ElementId& id : volumes_at(point)) {
                if (is_selected(id)) held.push_back(id);
            }
            std::ranges::stable_partition(held, is_selected);
            origin = held.empty() ? std::nullopt : anchor_of(document_.store().find(held.front()).value());
            if (origin && !is_selected(held.front())) document_.select({held.front()});
        }
        if (!origin) {
            box_.emplace();
            return;
        }
        for (const ElementId& id : document_.selection()) {
            const std::optional<Element> element = document_.store().find(id);
            if (element && anchor_of(*element)) originals_.push_back(*element);
        }
        // The middle of a link is in the air, and the middle of a volume may pass over a roof.
        const bool follows_surface = std::ranges::all_of(originals_, [](const Element& element) {
            return stands_on_ground(element) && handles_of(element).empty();
        });
        origin_ = *origin;
        motion_.emplace(viewport_, part.value_or(GizmoPart::free), origin_, point, follows_surface);
        document_.begin_step(part == GizmoPart::turn ? "Turn" : "Move");
    }

    void drag_handle(const Pointer& pointer) {
        Element element = originals_.front();
        source::Prism* prism = prism_of(element);
        if (handle_->is_new)
            prism->outline.emplace(prism->outline.begin() + static_cast<std::ptrdiff_t>(handle_->index));
        const float height = handles_of(element)[handle_->index].y;
        const std::optional<Vec3> position =
            viewport_.place(pointer, height, prism == nullptr && viewport_.snapping.to_surface);
        if (!position) return;
        move_handle(element, handle_->index, *position);
        document_.drag(std::move(element));
    }

    void drag_selection(const Pointer& pointer) {
        Motion motion{motion_->position(pointer) - origin_, origin_, motion_->turn(pointer)};
        const bool is_placed = originals_.size() == 1 && handles_of(originals_.front()).empty();
        if (viewport_.snapping.to_surface && motion_->part() != GizmoPart::y && !is_placed) {
            motion.settle = [this](Vec3 point) { return viewport_.dropped(point); };
        }
        const Vec3 offset = tidy(motion.offset);
        readout_ = motion_->part() == GizmoPart::turn ? QString("%1°").arg(motion.turn)
                                                      : QString("%1, %2, %3 m")
                                                            .arg(offset.x, 0, 'f', 2)
                                                            .arg(offset.y, 0, 'f', 2)
                                                            .arg(offset.z, 0, 'f', 2);
        document_.as_one_step("Move", [&] {
            for (const Element& element : originals_) document_.drag(moved(element, motion));
        });
    }

    void forget_drag() {
        is_dragging_ = false;
        handle_.reset();
        motion_.reset();
        box_.reset();
        originals_.clear();
    }

    Pointer pressed_;
    QPointF last_click_;
    std::optional<Gizmo> gizmo_;
    bool gizmo_is_current_ = false;
    std::optional<GizmoPart> lit_;
    std::optional<std::pair<Vec3, QString>> explained_;

    bool is_dragging_ = false;
    std::optional<Handle> handle_;
    std::optional<GizmoDrag> motion_;
    std::optional<QRectF> box_;
    std::vector<Element> originals_;
    Vec3 origin_;
    QString readout_;
};

}  // namespace

bool is_under(const Camera& camera, Vec3 point, QPointF pointer) {
    constexpr double kReach = 9;
    const std::optional<QPointF> seen = camera.project(point);
    return seen && QLineF(*seen, pointer).length() < kReach;
}

void paint_selection_box(QPainter& painter, const QRectF& box) {
    QColor fill = theme().accent;
    fill.setAlpha(40);
    painter.setPen(theme().accent);
    painter.setBrush(fill);
    painter.drawRect(box);
}

std::unique_ptr<LevelTool> make_select_tool(LevelView& view) {
    return std::make_unique<SelectTool>(view);
}

}  // namespace ovenbird::editor
