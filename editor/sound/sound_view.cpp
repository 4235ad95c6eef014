#include "editor/sound/sound_view.h"

#include <QActionGroup>
#include <QBoxLayout>
#include <QDoubleSpinBox>
#include <QEvent>
#include <QLabel>
#include <QMenu>
#include <QPainter>
#include <QPushButton>
#include <QSettings>
#include <QSplitter>

#include "editor/shell/text.h"
#include "editor/shell/theme.h"
#include "editor/sound/kind.h"
#include "editor/sound/sound_figures.h"

namespace ovenbird::editor {
namespace {

constexpr const char* kSound = "Sound";
constexpr const char* kTools = "Tools";

/// A number on the tool bar, which is remembered between runs.
QDoubleSpinBox* make_setting(const QString& name, const QString& unit, const char* tooltip, double low,
                             double high, double usual, const std::function<void(float)>& set) {
    auto* box = new QDoubleSpinBox;
    box->setObjectName(name);
    box->setPrefix(name + " ");
    box->setSuffix(" " + unit);
    box->setToolTip(plain_tooltip(tooltip));
    box->setRange(low, high);
    box->setStepType(QAbstractSpinBox::AdaptiveDecimalStepType);
    box->setButtonSymbols(QAbstractSpinBox::NoButtons);
    box->setKeyboardTracking(false);
    box->setValue(QSettings().value("sound/" + name, usual).toDouble());
    set(static_cast<float>(box->value()));
    QObject::connect(box, &QDoubleSpinBox::valueChanged, box, [=](double value) {
        QSettings().setValue("sound/" + name, value);
        set(static_cast<float>(value));
    });
    return box;
}

}  // namespace

EditorKind sound_editor() {
    return {"Sound Paths",
            "Sounds that move around a listener",
            "sound",
            source::kSoundSuffix,
            []() -> std::unique_ptr<Document> { return std::make_unique<SoundDocument>(); },
            [](Document& document) -> std::unique_ptr<DocumentView> {
                return std::make_unique<SoundView>(static_cast<SoundDocument&>(document));
            }};
}

SoundView::SoundView(SoundDocument& document)
    : document_(document),
      player_(document),
      move_tool_(make_move_tool({document, player_, viewport()})),
      add_key_tool_(make_add_key_tool({document, player_, viewport()})),
      perform_tool_({document, player_, viewport()}),
      timeline_(new Timeline(document, player_)) {
    Viewport& view = viewport();
    view.layers = [this] { return layers(); };
    view.surface = [this](const Ray& ray) -> std::optional<Vec3> {
        const std::optional<Scenery::Hit> hit =
            document_.preview().scenery->cast(ray, viewport().cut(), false);
        return hit ? std::optional(hit->point) : std::nullopt;
    };
    view.paint_overlay = [this](QPainter& painter) { paint_names(painter); };
    view.on_context_menu = [this](QPoint point) { show_context_menu(point); };
    view.on_escape = [this] {
        QAction* select = tool_actions_->actions().front();
        select->isChecked() ? document_.select({}) : select->trigger();
    };
    view.snapping.to_surface = false;  // Sounds mostly fly.

    lay_out();
    add_transport_actions();
    add_sound_actions();
    add_tools();
    auto* gap = new QWidget;
    gap->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Preferred);
    tool_bar().addWidget(gap);
    add_viewport_actions();

    const auto edited = [this] {
        content_changed();
        player_.scene_changed();
    };
    document.on_preview = [this, edited] {
        const Box bounds = document_.preview().scenery->bounds();
        if (!is_empty(bounds)) viewport().set_cut_range(bounds.min.y, bounds.max.y);
        edited();
    };
    connect(&document, &Document::changed, this, edited);
    connect(&document, &Document::selection_changed, this, &SoundView::content_changed);
    player_.on_change = [this] { player_changed(); };
    player_changed();
    frame({});
}

SoundView::~SoundView() {
    player_.on_change = [] {};
    document_.on_preview = [] {};
    viewport().set_tool(nullptr);
    // These use the members, which go before the base class deletes its children.
    delete timeline_;
    for (QDoubleSpinBox* box : findChildren<QDoubleSpinBox*>()) box->disconnect();
}

void SoundView::lay_out() {
    banner_ = new QWidget;
    banner_->setObjectName("no audio");
    auto* sign = new QLabel;
    sign->setPixmap(icon("note").pixmap(16, 16));
    banner_text_ = new QLabel;
    banner_text_->setTextFormat(Qt::PlainText);
    banner_text_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    auto* render = new QPushButton("Render to File…");
    render->setFocusPolicy(Qt::NoFocus);
    connect(render, &QPushButton::clicked, this, &SoundView::render_to_file);
    auto* row = new QHBoxLayout(banner_);
    row->setContentsMargins(10, 3, 6, 3);
    row->addWidget(sign);
    row->addWidget(banner_text_, 1);
    row->addWidget(render);

    auto* content = new QWidget;
    auto* splitter = new QSplitter(Qt::Vertical);
    auto* column = new QVBoxLayout(content);
    column->setContentsMargins(0, 0, 0, 0);
    column->setSpacing(0);
    column->addWidget(splitter, 1);
    column->addWidget(banner_);
    splitter->addWidget(&viewport());
    splitter->addWidget(timeline_);
    splitter->setStretchFactor(0, 1);
    splitter->setChildrenCollapsible(false);
    content->setFocusProxy(&viewport());
    set_content(content);
}

void SoundView::add_transport_actions() {
    tool_bar().addAction(add_action(
        kSound, {"Go to Start", "Move the playhead to the beginning.", "sound-rewind", "Home"}, [this] {
            perform_tool_.finish();
            player_.seek(0);
        }));
    play_action_ = add_action(
        kSound,
        {"Play or Pause", "Hear the scene on headphones. Edits are heard as you make them.", "play", "Space"},
        [this] { player_.playing() ? player_.pause() : player_.play(); });
    tool_bar().addAction(play_action_);
    tool_bar().addSeparator();
    add_separator(kSound);
    add_action("View", {"Fit Timeline", "Show the whole scene on the timeline.", "", "Shift+F"},
               [this] { timeline_->fit(); });
}

void SoundView::add_sound_actions() {
    tool_bar().addAction(add_action(
        kSound,
        {"Add Source…", "Choose a clip, and place it in front of the listener.", "sound-source", "Ctrl+I"},
        [this] { choose_clips(); }));
    const auto on_current = [this](std::function<void(std::size_t)> act) {
        return [this, act] {
            if (const std::optional<SoundElement> element = document_.current()) return act(element->source);
            Q_EMIT document_.message("Select a source or one of its keys first.");
        };
    };
    path_actions_ << add_action(
        kSound, {"Add Key at Playhead", "Add a key where the selected source is now.", "sound-key", "K"},
        on_current([this](std::size_t source) { add_key_on_path(document_, source, player_.time()); }));
    path_actions_ << add_action(
        kSound, {"Close Loop", "Lead the selected path back to its first key, and repeat it.", "", "L"},
        on_current([this](std::size_t source) {
            document_.change("Close Loop",
                             [&](source::SoundFile& sounds) { close_loop(sounds.sources[source]); });
        }));
    add_separator(kSound);
    add_action(kSound, {"Import Paths…", "Add sources from a CSV file or a glTF animation.", "open"},
               [this] { choose_paths(); });
    add_action(kSound, {"Export Paths…", "Write the selected paths, or all of them, as CSV."},
               [this] { export_paths(); });
    tool_bar().addAction(add_action(
        kSound,
        {"Render to File…", "Write the scene as a WAV file for headphones.", "sound-render", "Ctrl+R"},
        [this] { render_to_file(); }));
    tool_bar().addSeparator();
}

void SoundView::add_tools() {
    tool_actions_ = new QActionGroup(this);
    const auto add_tool = [this](const ActionSpec& spec, ViewportTool* tool) {
        QAction* action = add_action(kTools, spec, [this, tool] {
            perform_tool_.set_active(tool == &perform_tool_);
            viewport().set_tool(tool);
            viewport().setCursor(tool == move_tool_.get() ? Qt::ArrowCursor : Qt::CrossCursor);
            viewport().setFocus();
        });
        action->setCheckable(true);
        tool_bar().addAction(tool_actions_->addAction(action));
        return action;
    };
    QAction* select = add_tool(
        {"Select and Move", "Click or box to select, and drag to move.", "select", "V"}, move_tool_.get());
    add_tool({"Add Keys", "Click to extend the selected path, or to start a new one.", "sound-add-key", "A"},
             add_key_tool_.get());
    QAction* perform =
        add_tool({"Perform", "Record the selected source's path while it plays, with the mouse or a gamepad.",
                  "sound-perform", "R"},
                 &perform_tool_);
    for (QDoubleSpinBox* box :
         {make_setting("Tolerance", "m",
                       "How far the keys' path may stray from a take. More gives fewer keys. A change also "
                       "redoes the last take.",
                       0.01, 10, 0.1, [this](float metres) { perform_tool_.set_tolerance(metres); }),
          make_setting("Stick", "m/s",
                       "How fast a gamepad moves the source, with a stick pushed all the way.", 0.1, 99, 3,
                       [this](float speed) { perform_tool_.set_stick_speed(speed); })}) {
        QAction* shown = tool_bar().addWidget(box);
        shown->setVisible(false);
        connect(perform, &QAction::toggled, shown, &QAction::setVisible);
        connect(box, &QDoubleSpinBox::editingFinished, this, [this] { viewport().setFocus(); });
    }
    select->trigger();
}

void SoundView::show_context_menu(QPoint point) {
    auto* menu = new QMenu(this);
    menu->setAttribute(Qt::WA_DeleteOnClose);
    menu->addActions(path_actions_);
    menu->addSeparator();
    for (const char* name : {"Frame Selection", "Copy", "Paste", "Duplicate", "Rename", "Delete"}) {
        if (auto* action = window()->findChild<QAction*>(name, Qt::FindDirectChildrenOnly))
            menu->addAction(action);
    }
    menu->popup(viewport().mapToGlobal(point));
}

void SoundView::frame(const ElementIds& ids) {
    std::vector<Vec3> points;
    if (ids.empty() || std::ranges::count(ids, kListenerId) > 0)
        points.push_back(document_.sounds().listener);
    for (const auto& [source, keys] : document_.keys_of(ids.empty() ? document_.all_elements() : ids)) {
        for (const std::size_t key : keys)
            points.push_back(
                document_.to_world(source, document_.sounds().sources[source].keys[key].position));
    }
    if (points.empty()) return;
    Box box = kNoBox;
    for (const Vec3 point : points) grow(box, point);
    // Room for the names and the handles, and round a single point for its surroundings.
    for (Vec3& point : points) point = centre(box) + (point - centre(box)) * 1.3F;
    const Vec3 least{3, 0.5F, 3};
    std::ranges::copy(corners_of({centre(box) - least, centre(box) + least}), std::back_inserter(points));
    viewport().frame(std::move(points));
}

std::vector<Layer> SoundView::layers() {
    const float radius = head_radius(document_, viewport().camera());
    if (std::exchange(head_radius_, radius) != radius || !head_)
        head_ = std::make_shared<Drawing>(draw_head(document_, radius));
    if (!paths_) paths_ = std::make_shared<Drawing>(draw_paths(document_));
    std::vector<Layer> all = document_.preview().scenery->layers(false);
    all.push_back({head_, Layer::Style::solid});
    all.push_back({paths_});
    all.push_back({std::make_shared<Drawing>(draw_sources(document_, player_))});
    return all;
}

void SoundView::paint_names(QPainter& painter) {
    constexpr std::size_t kMostNames = 16;
    const std::vector<source::SoundSource>& sources = document_.sounds().sources;
    for (std::size_t index = 0; index < sources.size(); ++index) {
        if (sources.size() > kMostNames && !document_.is_selected(sources[index].id)) continue;
        const std::optional<QPointF> seen = viewport().camera().project(player_.position_of(index));
        if (seen && viewport().rect().contains(seen->toPoint()))
            paint_plate(painter, *seen - QPointF(0, 8), to_qt(sources[index].id), Qt::AlignTop,
                        colour_of_source(index));
    }
}

void SoundView::content_changed() {
    paths_.reset();
    head_.reset();
    viewport().redraw();
    timeline_->follow();
}

void SoundView::player_changed() {
    if (play_action_->data() != player_.playing()) {
        play_action_->setData(player_.playing());
        play_action_->setIcon(icon(player_.playing() ? "sound-pause" : "play"));
    }
    const QString problem = player_.speaker().problem();
    banner_text_->setText(problem + " Playback is silent, but you can still render to a file.");
    banner_->setVisible(!problem.isEmpty());
    viewport().redraw();
    timeline_->follow();
}

void SoundView::changeEvent(QEvent* event) {
    if (event->type() == QEvent::PaletteChange) content_changed();
    ViewportView::changeEvent(event);
}

void SoundView::hideEvent(QHideEvent* event) {
    perform_tool_.finish();
    player_.pause();
    ViewportView::hideEvent(event);
}

}  // namespace ovenbird::editor
