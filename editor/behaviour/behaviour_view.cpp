// Keeps the canvas in step with the document, and with the run.
#include "editor/behaviour/behaviour_view.h"

#include <QApplication>
#include <QBoxLayout>
#include <QComboBox>
#include <QSplitter>
#include <QTabBar>

#include "editor/behaviour/edits.h"
#include "editor/behaviour/form.h"
#include "editor/behaviour/kind.h"
#include "editor/shell/text.h"

namespace ovenbird::editor {

EditorKind behaviour_editor() {
    using behaviours::BehaviourDocument;
    return {"Behaviour",
            "Draw how a character decides, and debug it as it runs.",
            "behaviour",
            source::kBehaviourSuffix,
            []() -> std::unique_ptr<Document> { return std::make_unique<BehaviourDocument>(); },
            [](Document& document) -> std::unique_ptr<DocumentView> {
                return std::make_unique<behaviours::BehaviourView>(static_cast<BehaviourDocument&>(document));
            }};
}

namespace behaviours {
namespace {

QWidget* stacked(std::initializer_list<QWidget*> widgets) {
    auto* holder = new QWidget;
    auto* column = new QVBoxLayout(holder);
    column->setContentsMargins({});
    column->setSpacing(0);
    for (QWidget* widget : widgets) column->addWidget(widget);
    return holder;
}

QSplitter* split(Qt::Orientation orientation, QWidget* first, QWidget* second, const QList<int>& sizes) {
    auto* splitter = new QSplitter(orientation);
    splitter->setChildrenCollapsible(false);
    splitter->setHandleWidth(3);
    splitter->addWidget(first);
    splitter->addWidget(second);
    splitter->setSizes(sizes);
    return splitter;
}

}  // namespace

BehaviourView::BehaviourView(BehaviourDocument& document)
    : document_(document),
      stage_(document, viewport()),
      tabs_(new QTabBar),
      canvas_(new graph::Canvas),
      agent_box_(new QComboBox),
      watch_(new WatchPanel(document)) {
    add_run_actions();
    add_node_actions();
    add_file_actions();
    lay_out();
    connect_canvas();

    stage_.on_watch = [this](std::size_t agent) { watch(agent); };
    viewport().on_context_menu = [this](QPoint point) { show_stage_menu(point); };
    watch_->on_pick = [this](const Id& id) {
        document_.select({id});
        canvas_->reveal(id);
    };
    connect(agent_box_, &QComboBox::activated, this,
            [this](int index) { watch(static_cast<std::size_t>(index)); });
    connect(tabs_, &QTabBar::tabBarClicked, this, [this](int index) {
        if (index >= 0) document_.select({document_.file().behaviours[static_cast<std::size_t>(index)].id});
    });
    fields_timer_.setSingleShot(true);
    fields_timer_.setInterval(150);
    connect(&fields_timer_, &QTimer::timeout, this, [this] {
        if (QApplication::activePopupWidget() == nullptr) Q_EMIT document_.fields_changed();
    });
    document.on_run = [this] { run_changed(); };
    connect(&document, &Document::changed, this, &BehaviourView::show_sheet);
    connect(&document, &Document::selection_changed, this, &BehaviourView::follow_selection);
    show_sheet();
}

BehaviourView::~BehaviourView() {
    document_.on_run = [] {};
}

void BehaviourView::lay_out() {
    tabs_->setObjectName("behaviours");
    tabs_->setExpanding(false);
    tabs_->setDrawBase(false);
    tabs_->setFocusPolicy(Qt::NoFocus);
    agent_box_->setObjectName("watched");
    agent_box_->setToolTip("The agent whose mind is shown.");
    agent_box_->setFocusPolicy(Qt::NoFocus);
    agent_box_->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    run_pane_ = split(Qt::Vertical, &viewport(), stacked({agent_box_, watch_}), {520, 480});
    run_pane_->hide();
    QSplitter* panes = split(Qt::Horizontal, stacked({tabs_, canvas_}), run_pane_, {600, 400});
    panes->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Expanding);
    set_content(stacked({panes, transport_}));
    setFocusProxy(canvas_);
}

Id BehaviourView::element_of(const Id& drawn) const {
    const auto found = sheet_.stands_for.find(drawn);
    return found == sheet_.stands_for.end() ? drawn : found->second;
}

void BehaviourView::connect_canvas() {
    graph::Wishes& wishes = canvas_->wishes;
    wishes.select = [this](Ids ids) {
        for (Id& id : ids) id = id.starts_with(kBodyPrefix) ? element_of(id) : id;
        document_.select(std::move(ids));
    };
    wishes.move = [this](const graph::Move& wish) { move(wish); };
    wishes.resize = [this](const Id& id, QSizeF size) {
        document_.edit("Resize Comment", [&](File& file) {
            source::CanvasComment& comment = *std::get<source::CanvasComment*>(find_subject(file, id));
            comment.width = static_cast<float>(size.width());
            comment.height = static_cast<float>(size.height());
            return Ids();
        });
    };
    wishes.can_connect = [this](const Id& from, const Id& to) {
        return link_between(document_.file(), element_of(from), to).has_value();
    };
    wishes.connect = [this](const Id& from, const Id& to, QPointF) {
        if (!to.empty())
            return document_.edit("Connect",
                                  [&](File& file) { return Ids{join(file, element_of(from), to)}; });
        document_.select({element_of(from)});
        offer(fitting_actions(false));
    };
    wishes.open = [this](const Id& id, QPointF) {
        const Node* node = find_node(document_.file(), id);
        if (id.empty()) return offer(fitting_actions(false));
        if (node != nullptr && node->type == NodeType::subtree && document_.contains(node->behaviour))
            return document_.select({node->behaviour});
        rename_in_place(id);
    };
    wishes.menu = [this](const Id& id, QPointF at) { show_canvas_menu(element_of(id), at); };
    wishes.rename = [this](const Id& id, const QString& title) { document_.rename(id, title.toStdString()); };
}

void BehaviourView::show_sheet() {
    const source::Behaviour* shown = document_.canvas();
    const std::vector<source::Behaviour>& all = document_.file().behaviours;
    const auto count = static_cast<int>(all.size());
    while (tabs_->count() > count) tabs_->removeTab(count);
    while (tabs_->count() < count) tabs_->addTab({});
    for (int index = 0; index < count; ++index)
        tabs_->setTabText(index, menu_text(to_qt(all[static_cast<std::size_t>(index)].id)));
    if (shown != nullptr) tabs_->setCurrentIndex(static_cast<int>(shown - all.data()));
    tabs_->setVisible(count > 1);
    sheet_ = draw_behaviour(document_.file(), shown != nullptr ? *shown : source::Behaviour());
    canvas_->set_scene(sheet_.scene);
    canvas_->set_marks(marks_of(document_, sheet_));
    const Id id = shown != nullptr ? shown->id : "";
    if (std::exchange(shown_canvas_, id) != id) canvas_->frame();
}

void BehaviourView::open_canvas(const Id& id) {
    if (id == shown_canvas_) return;
    document_.show_canvas(id);
    show_sheet();
}

void BehaviourView::follow_selection() {
    const Ids& selection = document_.selection();
    if (const source::Behaviour* holder =
            selection.empty() ? nullptr : canvas_of(document_.file(), selection.back()))
        open_canvas(holder->id);
    canvas_->set_selection(selection);
}

void BehaviourView::move(const graph::Move& move) {
    const auto is_moved = [&](const Id& id) { return std::ranges::count(move.nodes, id) > 0; };
    const graph::Geometry& shown = canvas_->shown();
    document_.as_one_step("Move", [&, selection = document_.selection()] {
        document_.edit("Move", [&](File& file) {
            source::Behaviour& canvas = *source::find_by_id(file.behaviours, shown_canvas_);
            for (source::CanvasComment& comment : canvas.comments) {
                if (!is_moved(comment.id)) continue;
                comment.x += static_cast<float>(move.offset.x());
                comment.y += static_cast<float>(move.offset.y());
            }
            // Once one part is placed by hand, all its siblings keep the places that they have.
            for (const Node& frame : canvas.nodes) {
                const bool holds_parts = frame.type == NodeType::machine || frame.type == NodeType::vehicle;
                if (!holds_parts || is_moved(frame.id) || std::ranges::none_of(frame.children, is_moved))
                    continue;
                const QPointF corner = shown.node(shown.find_node(frame.id)).box.topLeft();
                for (const Id& id : frame.children) {
                    if (shown.find_node(id) == graph::Geometry::kNone) continue;
                    const QPoint centre = (shown.node(shown.find_node(id)).box.center() - corner +
                                           (is_moved(id) ? move.offset : QPointF()))
                                              .toPoint();
                    source::find_by_id(canvas.nodes, id)->position = {static_cast<float>(centre.x()),
                                                                      static_cast<float>(centre.y())};
                }
            }
            return Ids();
        });
        const Node* only = selection.size() == 1 ? find_node(document_.file(), selection.front()) : nullptr;
        if (only != nullptr && !is_placed_by_hand(only->type)) move_in_tree(selection.front(), move.offset);
    });
}

// Dropped on a node that can hold it, it becomes that one's child. Otherwise its height sets its priority.
void BehaviourView::move_in_tree(const Id& id, QPointF offset) {
    const graph::Geometry& shown = canvas_->shown();
    const auto centre_of = [&](const Id& node) {
        const int index = shown.find_node(node);
        return index == graph::Geometry::kNone ? QPointF() : shown.node(index).box.center();
    };
    const QPointF dropped = centre_of(id) + offset;
    const int under = shown.node_at(dropped);
    const Id holder = under == graph::Geometry::kNone ? Id() : shown.node(under).id;
    const Node* parent = parent_of(*document_.canvas(), id);
    document_.edit("Move", [&](File& file) {
        if (link_between(file, holder, id) == Link::Kind::child) {
            join(file, holder, id);
        } else if (parent != nullptr) {
            const auto above = std::ranges::count_if(parent->children, [&](const Id& other) {
                return other != id && centre_of(other).y() < dropped.y();
            });
            reorder(file, id, static_cast<std::size_t>(above));
        }
        return Ids();
    });
}

void BehaviourView::frame(const ElementIds& ids) {
    viewport().hasFocus() ? stage_.frame() : canvas_->frame(ids);
}

void BehaviourView::show_problem(Document& document, const Diagnostic& problem) {
    Id id = problem.element;
    for_each_list(document_.file(), document_.file(), [&](const char* prefix, const auto&, const auto&) {
        if (!document.contains(id) && document.contains(prefix + problem.element))
            id = prefix + problem.element;
    });
    document.select({id});
    canvas_->reveal(id);
}

QWidget* BehaviourView::make_field_editor(const Field& field) {
    return make_slot_editor(document_, field);
}

bool BehaviourView::rename_in_place(const ElementId& id) {
    if (canvas_->shown().find_node(id) == graph::Geometry::kNone || !document_.contains(id)) return false;
    canvas_->begin_rename(id);
    return true;
}

void BehaviourView::set_running(bool on) {
    document_.set_running(on);
    run_switch_->setChecked(on);
    run_pane_->setVisible(on);
    transport_->set_active(on);
    starts_clock_ = on;
    stop_reason_.clear();
    show_moment();
}

void BehaviourView::run_changed() {
    stage_.follow_run();
    if (const Recording* recording = document_.recording()) {
        transport_->step_seconds = 1.0 / document_.file().scenario.rate;
        agent_box_->clear();
        for (const source::ScenarioAgent& agent : recording->scenario().agents())
            agent_box_->addItem(
                to_qt(agent.id == agent.behaviour ? agent.id : agent.id + " (" + agent.behaviour + ")"));
        if (std::exchange(starts_clock_, false)) {
            const auto& agents = recording->scenario().agents();
            const auto shown = std::ranges::find(agents, shown_canvas_, &source::ScenarioAgent::behaviour);
            if (shown != agents.end())
                document_.recording()->watched = static_cast<std::size_t>(shown - agents.begin());
            transport_->set_running(!is_at_breakpoint());
        }
    }
    show_moment();
}

bool BehaviourView::is_at_breakpoint() {
    Recording& recording = *document_.recording();
    const std::size_t agents = recording.scenario().agents().size();
    stop_reason_.clear();
    // The watched agent first, so that the view stays with it where it can.
    for (std::size_t turn = 0; turn < (breaks_for_all_ ? agents : std::min<std::size_t>(agents, 1)); ++turn) {
        const std::size_t agent = (recording.watched + turn) % agents;
        const std::optional<Id> hit = recording.breakpoint_hit(document_.breakpoints, agent);
        const Node* node = hit ? find_node(document_.file(), *hit) : nullptr;
        if (node == nullptr) continue;
        recording.watched = agent;
        stop_reason_ =
            QString("%1 reached %2").arg(to_qt(recording.scenario().agents()[agent].id), title_of(*node));
        open_canvas(canvas_of(document_.file(), *hit)->id);
        if (!canvas_->is_in_sight(*hit)) canvas_->reveal(*hit);
        return true;
    }
    return false;
}

void BehaviourView::watch(std::size_t agent) {
    Recording* recording = document_.recording();
    if (recording == nullptr) return;
    recording->watched = agent;
    const Id& runs = recording->scenario().agents()[agent].behaviour;
    const bool is_lit_here =
        std::ranges::any_of(recording->now().frame.agents[agent].visits, [&](const behaviour::Visit& visit) {
            return canvas_->shown().find_node(recording->id_of(visit.node)) != graph::Geometry::kNone;
        });
    if (!is_lit_here && document_.contains(runs)) open_canvas(runs);
    show_moment();
}

void BehaviourView::show_moment() {
    canvas_->set_marks(marks_of(document_, sheet_));
    if (!document_.running()) return;
    const Recording* recording = document_.recording();
    transport_->show_remark(!document_.recording_is_stale()
                                ? (recording != nullptr ? stop_reason_ : "Baking…")
                            : recording != nullptr ? "This is the last run before the errors."
                                                   : "Nothing runs until the errors are fixed.");
    watch_->refresh();
    viewport().redraw();
    if (recording == nullptr) return;
    agent_box_->setCurrentIndex(static_cast<int>(recording->watched));
    transport_->show_time(recording->now().frame.time);
    transport_->show_recording(static_cast<int>(recording->first_tick()),
                               static_cast<int>(recording->last_tick()), static_cast<int>(recording->tick()));
    if (!fields_timer_.isActive()) fields_timer_.start();
}

}  // namespace behaviours
}  // namespace ovenbird::editor
