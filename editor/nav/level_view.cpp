#include "editor/nav/level_view.h"

#include <QActionGroup>
#include <QComboBox>
#include <QPainter>

#include "editor/nav/kind.h"
#include "editor/nav/probe_tool.h"
#include "editor/shell/text.h"
#include "editor/shell/theme.h"

namespace ovenbird::editor {
namespace {

constexpr Vec3 kPin{0, 2, 0};

/// With room round it, so that a single point is seen in its surroundings.
Box with_surroundings(Box box) {
    constexpr Vec3 kLeast{4, 1, 4};
    if (is_empty(box)) return box;
    grow(box, {centre(box) - kLeast, centre(box) + kLeast});
    return box;
}

void paint_pin_heads(QPainter& painter, const Viewport& viewport, const Diagnostics& problems) {
    constexpr int kMostPainted = 200;
    int painted = 0;
    for (const Diagnostic& problem : problems.all()) {
        if (!problem.position || problem.severity == Severity::note || problem.position->y > viewport.cut())
            continue;
        const std::optional<QPointF> seen = viewport.camera().project(*problem.position + kPin);
        if (!seen || !QRectF(viewport.rect()).contains(*seen)) continue;
        if (++painted > kMostPainted) return;
        painter.setPen(Qt::NoPen);
        painter.setBrush(QColor(20, 22, 26, 230));
        painter.drawEllipse(*seen, 12, 12);
        icon(to_qt(to_string(problem.severity)))
            .paint(&painter, QRect(seen->toPoint() - QPoint(9, problem.severity == Severity::error ? 9 : 11),
                                   QSize(18, 18)));
    }
}

}  // namespace

EditorKind level_editor() {
    return {"Level",
            "Meshes, a navmesh, nodes, areas and links",
            "level",
            source::kLevelSuffix,
            []() -> std::unique_ptr<Document> { return std::make_unique<LevelDocument>(); },
            [](Document& document) -> std::unique_ptr<DocumentView> {
                return std::make_unique<LevelView>(static_cast<LevelDocument&>(document));
            }};
}

LevelView::LevelView(LevelDocument& document)
    : document_(document),
      figures_(document.store(), [&document](const std::string& id) { return document.is_selected(id); }) {
    Viewport& view = viewport();
    view.layers = [this] { return layers(); };
    view.surface = [this](const Ray& ray) -> std::optional<Vec3> {
        const std::optional<Scenery::Hit> hit = document_.scenery().cast(ray, viewport().cut(), false);
        return hit ? std::optional(hit->point) : std::nullopt;
    };
    view.paint_overlay = [this](QPainter& painter) {
        paint_labels(painter);
        paint_pin_heads(painter, viewport(), document_.problems());
        paint_legend(painter);
        if (tool_ != probe_) probe_->paint(painter);
        if (session_) session_->paint(painter, viewport());
    };
    view.on_context_menu = [this](QPoint point) {
        session_ ? show_play_menu(point) : show_context_menu(point);
    };
    view.on_escape = [this] {
        QAction* select = (session_ ? play_actions_ : tool_actions_->actions()).front();
        if (!select->isChecked()) return select->trigger();
        document_.select({});
        if (!session_) return;
        session_->select({});
        play_changed();
    };
    add_level_actions();
    add_display_actions();
    add_play_actions();

    document.on_preview = [this] { preview_changed(); };
    connect(&document, &Document::changed, this, [this] {
        highlights_.reset();
        tool_->document_changed();
        viewport().redraw();
    });
    connect(&document, &Document::selection_changed, this, &LevelView::selection_changed);
    selection_changed();
}

LevelView::~LevelView() {
    viewport().set_tool(nullptr);
    document_.on_preview = [] {};
    document_.play_fields = nullptr;
}

FigureTree& LevelView::figures() {
    if (auto touched = document_.take_touched(); !touched.empty()) figures_.update(std::move(touched));
    return figures_;
}

ElementIds LevelView::pick(QPointF point) {
    return figures().pick(viewport().camera(), point, viewport().cut());
}

std::optional<Scenery::Hit> LevelView::pick_object(QPointF point) const {
    return document_.scenery().cast(viewport().camera().ray(point), viewport().cut(), shows_ignored_);
}

std::string LevelView::tool_option() const {
    return option_box_->currentText().toStdString();
}

void LevelView::selection_changed() {
    const ElementIds& selection = document_.selection();
    std::unordered_set<std::string> changed = document_.take_touched();
    changed.insert(drawn_selection_.begin(), drawn_selection_.end());
    changed.insert(selection.begin(), selection.end());
    figures_.update(std::move(changed));
    drawn_selection_ = selection;
    highlights_.reset();
    tool_->document_changed();
    const auto& profiles = document_.level().profiles;
    if (selection.size() == 1 && std::ranges::count(profiles, selection.front(), &source::Profile::id) > 0) {
        document_.show_profile(selection.front());
    }
    viewport().redraw();
}

void LevelView::preview_changed() {
    const Box bounds = document_.scenery().bounds();
    if (!is_empty(bounds)) {
        viewport().set_cut_range(bounds.min.y, bounds.max.y);
        if (!std::exchange(has_framed_, true)) frame({});
    }
    Drawing pins;
    for (const Diagnostic& problem : document_.problems().all()) {
        if (!problem.position || problem.severity == Severity::note) continue;
        const Colour colour = Colour::of(problem.severity == Severity::error ? 0xff4040 : 0xffc020);
        pins.add_line(*problem.position, *problem.position + kPin, colour);
    }
    problem_pins_ = std::make_shared<const Drawing>(std::move(pins));
    highlights_.reset();

    QStringList agents;
    if (document_.bake()) {
        for (const nav::BakedProfile& profile : document_.bake()->profiles) agents << to_qt(profile.id);
    }
    bool is_listed = agents.size() == profile_box_->count();
    for (int i = 0; is_listed && i < agents.size(); ++i) is_listed = profile_box_->itemText(i) == agents[i];
    if (!is_listed) {
        profile_box_->clear();
        profile_box_->addItems(agents);
    }
    profile_box_->setCurrentIndex(static_cast<int>(document_.shown_profile()));
    probe_->find_path();
    if (document_.bake()) follow_bake();
    tool_->preview_changed();
    viewport().redraw();
}

std::vector<Layer> LevelView::layers() {
    std::vector<Layer> all = document_.scenery().layers(
        shows_ignored_, [this](const std::string& mesh) { return document_.lag_of(mesh); });
    const NavmeshPicture& picture = document_.picture();
    for (std::uint32_t tile = 0; tile < picture.tiles.size(); ++tile) {
        if (!session_ || session_->sandbox().live().tile(tile).loaded) all.push_back(picture.tiles[tile]);
    }
    all.push_back(flow_field_layer());
    if (shows_joins_ && !session_) all.push_back({picture.automatic_joins});
    if (!highlights_) {
        Drawing drawing;
        for (const ElementId& id : document_.selection()) {
            if (const Scenery::Object* object = document_.scenery().find(id))
                draw_highlight(drawing, *object, kSelectedColour);
        }
        for (const source::Mesh& mesh : document_.level().meshes) {
            const Box box = document_.is_selected(mesh.id) ? bounds_of(mesh.id) : kNoBox;
            if (!is_empty(box)) drawing.add_box(box, kSelectedColour.with_alpha(130), 1.2F);
        }
        if (const std::optional<Box>& bounds = document_.level().bounds)
            drawing.add_box(*bounds, Colour::of(0x9aa4b5));
        highlights_ = std::make_shared<const Drawing>(std::move(drawing));
    }
    all.push_back({highlights_});
    const std::vector<Layer> elements = figures().layers();
    all.insert(all.end(), elements.begin(), elements.end());
    all.push_back({problem_pins_});
    all.push_back({probe_->drawing()});
    if (session_) std::ranges::copy(session_->layers(), std::back_inserter(all));
    return all;
}

Box LevelView::bounds_of(const ElementId& id) {
    if (const Scenery::Object* object = document_.scenery().find(id)) return object->bounds;
    const Box mesh = document_.scenery().bounds_of_mesh(id);
    const Vec3 lag = document_.lag_of(id);
    return is_empty(mesh) ? figures().bounds_of(id) : Box{mesh.min + lag, mesh.max + lag};
}

void LevelView::frame(const ElementIds& ids) {
    Box box = kNoBox;
    for (const ElementId& id : ids) grow(box, bounds_of(id));
    is_empty(box) ? viewport().frame(document_.scenery().extent()) : viewport().frame(with_surroundings(box));
}

void LevelView::show_problem(Document&, const Diagnostic& problem) {
    document_.select({problem.element});
    if (problem.position) return viewport().frame(with_surroundings({*problem.position, *problem.position}));
    if (!document_.selection().empty()) frame(document_.selection());
}

bool LevelView::import_file(const std::filesystem::path& file) {
    if (!nav::is_mesh_file(file)) return false;
    has_framed_ = false;
    document_.add_mesh(file);
    return true;
}

// Only near by while few elements are in view, and never one over another.
void LevelView::paint_labels(QPainter& painter) {
    constexpr std::size_t kMostInView = 80;
    constexpr float kFarthest = 0.06F;  // Metres to a pixel.
    if (!shows_names_) return;
    const Camera& camera = viewport().camera();
    const QFont plain = painter.font();
    QFont small = plain;
    small.setPointSizeF(plain.pointSizeF() * 0.88);
    painter.setFont(small);
    std::vector<QRectF> taken;
    for (const ElementId& id : figures().within(camera, viewport().rect(), viewport().cut(), kMostInView)) {
        const std::optional<source::Node> node = document_.store().find_node(id);
        const std::optional<QPointF> seen =
            node && !node->guess.pending ? camera.project(node->position) : std::nullopt;
        if (!seen || (camera.metres_per_pixel(node->position) > kFarthest && !document_.is_selected(id)))
            continue;
        const QString name = painter.fontMetrics().elidedText(to_qt(id), Qt::ElideMiddle, 160);
        QRectF place(0, 0, painter.fontMetrics().horizontalAdvance(name) + 8,
                     painter.fontMetrics().height() + 1);
        place.moveCenter((*seen + QPointF(0, 18)).toPoint());
        if (std::ranges::any_of(taken, [&](const QRectF& other) { return other.intersects(place); }))
            continue;
        taken.push_back(place);
        painter.setPen(Qt::NoPen);
        painter.setBrush(QColor(16, 18, 22, 150));
        painter.drawRoundedRect(place, 3, 3);
        painter.setPen(QColor(0xf0f2f5));
        painter.drawText(place, Qt::AlignCenter, name);
    }
    painter.setFont(plain);
}

void LevelView::paint_legend(QPainter& painter) const {
    constexpr std::size_t kMostRows = 12;
    const auto& all = document_.picture().legend;
    const auto legend = std::span(all).first(std::min(all.size(), kMostRows));
    if (document_.level().meshes.empty()) {
        paint_plate(painter, QRectF(viewport().rect()).center(),
                    "Drop a mesh file here, or choose Level > Import Mesh.", {}, theme().accent);
    }
    if (legend.empty()) return;
    const int row_height = painter.fontMetrics().height() + 3;
    int width = 0;
    for (const auto& [name, colour] : legend)
        width = std::max(width, painter.fontMetrics().horizontalAdvance(to_qt(name)));
    QColor plate = theme().window;
    plate.setAlpha(225);
    painter.setPen(Qt::NoPen);
    painter.setBrush(plate);
    painter.drawRoundedRect(QRectF(8, 8, width + 34, row_height * static_cast<int>(legend.size()) + 10), 4,
                            4);
    QRectF row(33, 13, width + 2, row_height);
    for (const auto& [name, colour] : legend) {
        painter.setPen(Qt::NoPen);
        painter.setBrush(play::to_qcolor(colour));
        painter.drawRoundedRect(QRectF(16, row.center().y() - 5, 10, 10), 2, 2);
        painter.setPen(theme().text);
        painter.drawText(row, Qt::AlignVCenter, to_qt(name));
        row.translate(0, row_height);
    }
}

}  // namespace ovenbird::editor
