#include "editor/sound/path_tools.h"

#include "editor/shell/text.h"
#include "editor/shell/theme.h"
#include "editor/sound/sound_figures.h"
#include "editor/viewport/gizmo.h"

namespace ovenbird::editor {
namespace {

constexpr double kKeyReach = 10;  // Pixels.
constexpr double kPathReach = 7;

struct Pick {
    ElementId id;
    Vec3 position;
    double time = 0;  ///< On a path.
};

class MoveTool final : public ViewportTool {
public:
    explicit MoveTool(const SoundStage& stage) : document_(stage.document), viewport_(stage.viewport) {}

    void hover(const Pointer& pointer) override {
        const std::optional<Gizmo> handles = gizmo();
        lit_ = handles ? handles->part_at(camera(), pointer.position) : std::nullopt;
    }

    void press(const Pointer& pointer) override {
        hover(pointer);
        pressed_ = pointer.position;
        if (lit_) {
            drag_.emplace(viewport_, *lit_, origin_ = gizmo()->origin, pressed_);
            return;
        }
        const std::optional<Pick> under = pick(pressed_);
        if (!under) {
            box_ = QRectF(pressed_, pressed_);
        } else if (pointer.keys.testFlag(Qt::ShiftModifier)) {
            document_.toggle_selected(under->id);
        } else {
            if (!document_.is_selected(under->id)) document_.select({under->id});
            drag_.emplace(viewport_, GizmoPart::free, origin_ = under->position, pressed_);
        }
    }

    void drag(const Pointer& pointer) override {
        if (box_) box_ = QRectF(pressed_, pointer.position).normalized();
        // A reload has replaced what was being dragged.
        if (before_ && !document_.in_step()) forget();
        if (!drag_) return;
        const QString name = drag_->part() == GizmoPart::turn ? "Turn" : "Move";
        if (!before_) {
            before_ = document_.sounds();
            document_.begin_step(name);
        }
        document_.change(name, [&](source::SoundFile& sounds) { sounds = moved(pointer); }, true);
    }

    void release(const Pointer& pointer, bool dragged) override {
        const bool adds = pointer.keys.testFlag(Qt::ShiftModifier);
        if (box_) select_in_box(adds);
        if (before_) document_.end_step();
        if (drag_ && !dragged && !lit_) {
            if (const std::optional<Pick> under = pick(pressed_)) document_.select({under->id});
        }
        forget();
    }

    void double_click(const Pointer& pointer) override {
        const std::optional<Pick> under = pick(pointer.position);
        const std::optional<SoundElement> element = under ? document_.find(under->id) : std::nullopt;
        if (element && !element->key) add_key_on_path(document_, element->source, under->time);
    }

    bool key(int key) override { return drag_ && drag_->lock_axis(key); }

    bool cancel() override {
        const bool busy = drag_ || box_;
        if (before_) document_.cancel_step();
        forget();
        return busy;
    }

    void paint(QPainter& painter) override {
        if (const std::optional<Gizmo> handles = gizmo())
            handles->paint(painter, camera(), drag_ ? drag_->part() : lit_);
        if (!box_) return;
        QColor fill = theme().accent;
        fill.setAlpha(40);
        painter.setPen(theme().accent);
        painter.setBrush(fill);
        painter.drawRect(*box_);
    }

    QString hint() const override {
        if (before_) return "X, Y or Z: lock to an axis.  Ctrl: snap.  Esc: cancel.";
        if (document_.sounds().sources.empty())
            return "Drop a clip here, or press A to click a path or R to perform one.";
        return "Drag a key, a path or the head.  Double-click a path to add a key.  Space: play.";
    }

private:
    const Camera& camera() const { return viewport_.camera(); }

    Vec3 key_position(std::size_t source, std::size_t key) const {
        return document_.to_world(source, document_.sounds().sources[source].keys[key].position);
    }

    void forget() {
        drag_.reset();
        before_.reset();
        box_.reset();
    }

    std::optional<Gizmo> gizmo() const {
        Box box = kNoBox;
        const bool has_listener = document_.is_selected(kListenerId);
        if (has_listener) grow(box, document_.sounds().listener);
        for (const auto& [source, keys] : document_.keys_of(document_.selection())) {
            for (const std::size_t key : keys) grow(box, key_position(source, key));
        }
        if (is_empty(box)) return std::nullopt;
        return Gizmo{centre(box), has_listener || box.min != box.max};
    }

    /// Keys come before the head, and the head before paths.
    std::optional<Pick> pick(QPointF point) const {
        std::optional<Pick> best;
        const auto consider = [&](double& nearest, Vec3 at, const std::function<Pick()>& make) {
            const std::optional<QPointF> seen = camera().project(at);
            if (!seen || QLineF(*seen, point).length() >= nearest) return;
            nearest = QLineF(*seen, point).length();
            best = make();
        };
        const std::vector<source::SoundSource>& sources = document_.sounds().sources;
        double nearest = kKeyReach;
        for (std::size_t source = 0; source < sources.size(); ++source) {
            for (std::size_t key = 0; key < sources[source].keys.size(); ++key) {
                const Vec3 at = key_position(source, key);
                consider(nearest, at, [&] { return Pick{document_.id_of({source, key}), at}; });
            }
        }
        const Vec3 ears = document_.sounds().listener;
        nearest = 1.2 * head_radius(document_, camera()) / camera().metres_per_pixel(ears);
        if (!best) consider(nearest, ears, [&] { return Pick{kListenerId, ears}; });
        if (best) return best;
        nearest = kPathReach;
        for (std::size_t source = 0; source < sources.size(); ++source) {
            const std::vector<PathPoint> points = trace_path(document_, source);
            for (std::size_t at = 1; at < points.size(); ++at) {
                const auto seen = camera().project(points[at - 1].position, points[at].position);
                if (!seen || distance_to(point, *seen) >= nearest) continue;
                nearest = distance_to(point, *seen);
                const double before = QLineF((*seen)[0], point).length();
                const double share = before / (before + QLineF((*seen)[1], point).length() + 1e-9);
                best = {sources[source].id, points[at].position,
                        std::lerp(points[at - 1].time, points[at].time, share)};
            }
        }
        return best;
    }

    void select_in_box(bool adds) {
        ElementIds ids = adds ? document_.selection() : ElementIds();
        for (const auto& [source, keys] : document_.keys_of(document_.all_elements())) {
            for (const std::size_t key : keys) {
                const std::optional<QPointF> seen = camera().project(key_position(source, key));
                if (seen && box_->contains(*seen)) ids.push_back(document_.id_of({source, key}));
            }
        }
        document_.select(std::move(ids));
    }

    /// The file as it was at the press, with the selection moved or turned.
    source::SoundFile moved(const Pointer& pointer) const {
        const Vec3 target = drag_->position(pointer);
        const float turn = drag_->turn(pointer);
        const auto move = [&](Vec3 point) { return target + turned(point - origin_, turn); };
        source::SoundFile sounds = *before_;
        const bool has_listener = document_.is_selected(kListenerId);
        if (has_listener) {
            sounds.listener = rounded(move(sounds.listener));
            sounds.facing = std::remainder(sounds.facing + turn, 360.0F);
        }
        for (const auto& [index, keys] : document_.keys_of(document_.selection())) {
            source::SoundSource& source = sounds.sources[index];
            if (has_listener && source.space == sound::Space::listener) continue;
            for (const std::size_t key : with_twins(source, keys)) {
                Vec3& position = source.keys[key].position;
                position = rounded(document_.from_world(index, move(document_.to_world(index, position))));
            }
        }
        return sounds;
    }

    SoundDocument& document_;
    Viewport& viewport_;
    QPointF pressed_;
    Vec3 origin_;
    std::optional<GizmoPart> lit_;
    std::optional<GizmoDrag> drag_;
    std::optional<source::SoundFile> before_;  ///< While a step is open.
    std::optional<QRectF> box_;
};

class AddKeyTool final : public ViewportTool {
public:
    explicit AddKeyTool(const SoundStage& stage) : stage_(stage), document_(stage.document) {}

    void hover(const Pointer& pointer) override {
        const std::optional<SoundElement> last = previous();
        next_ = stage_.place(pointer, (last ? position_of(*last) : document_.sounds().listener).y);
    }

    void drag(const Pointer& pointer) override { hover(pointer); }

    void release(const Pointer& pointer, bool) override {
        hover(pointer);
        if (!next_) return;
        std::optional<SoundElement> last = previous();
        if (!last) {
            document_.add_sources("Add Source", {{.id = "source", .keys = {{0, *next_}}}});
            return;
        }
        document_.as_one_step("Add Key", [&] {
            const bool added = document_.change("Add Key", [&](source::SoundFile& sounds) {
                last->key = add_key_after(sounds.sources[last->source], *last->key,
                                          document_.from_world(last->source, *next_));
            });
            if (added) document_.select({document_.id_of(*last)});
        });
    }

    /// One key is enough.
    void double_click(const Pointer&) override {}

    void draw(Drawing& drawing) override {
        if (!next_) return;
        const std::optional<SoundElement> last = previous();
        const Colour colour =
            to_colour(colour_of_source(last ? last->source : document_.sounds().sources.size()))
                .with_alpha(170);
        if (last) drawing.add_line(position_of(*last), *next_, colour, 1.5F);
        drawing.add_dot(*next_, colour, 14, DotShape::diamond);
    }

    QString hint() const override {
        const std::optional<SoundElement> last = previous();
        if (!last) return "Click to start a new source.  Esc: done.";
        return QString("Click to add a key to %1, after key %2.  Esc: done.")
            .arg(to_qt(document_.id_of({last->source})), QString::number(*last->key + 1));
    }

private:
    /// The selected key, or the last of the selected source.
    std::optional<SoundElement> previous() const {
        std::optional<SoundElement> element = document_.current();
        if (element && !element->key)
            element->key = document_.sounds().sources[element->source].keys.size() - 1;
        return element;
    }

    Vec3 position_of(const SoundElement& key) const {
        return document_.to_world(key.source, document_.sounds().sources[key.source].keys[*key.key].position);
    }

    SoundStage stage_;
    SoundDocument& document_;
    std::optional<Vec3> next_;
};

}  // namespace

std::unique_ptr<ViewportTool> make_move_tool(const SoundStage& stage) {
    return std::make_unique<MoveTool>(stage);
}

std::unique_ptr<ViewportTool> make_add_key_tool(const SoundStage& stage) {
    return std::make_unique<AddKeyTool>(stage);
}

void add_key_on_path(SoundDocument& document, std::size_t source, double time) {
    document.as_one_step("Add Key", [&] {
        std::optional<std::size_t> key;
        if (!document.change("Add Key", [&](source::SoundFile& sounds) {
                key = add_key_at(sounds.sources[source], time);
            }))
            return;
        if (key) return document.select({document.id_of({source, key})});
        Q_EMIT document.message("There is a key or a hold there already.");
    });
}

}  // namespace ovenbird::editor
