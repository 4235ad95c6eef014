// The menus and the tool bar of a behaviour file.
#include <QFileDialog>
#include <QMenu>
#include <QToolButton>

#include "editor/behaviour/behaviour_view.h"
#include "editor/behaviour/edits.h"
#include "editor/shell/dialogs.h"
#include "editor/shell/text.h"
#include "formats/common/text.h"

namespace ovenbird::editor::behaviours {
namespace {

constexpr const char* kMenu = "Behaviour";
constexpr const char* kRun = "Run";

template <class Element>
Ids append(File& file, std::vector<Element>& list, const char* prefix, Element element) {
    element.id = free_id(file, prefix, element.id);
    return {prefix + list.emplace_back(std::move(element)).id};
}

Ids add_behaviour(File& file) {
    return append(file, file.behaviours, "", {"behaviour"});
}

/// A scenario that lists no agents makes its own, which must not vanish with the first that is listed.
Ids add_agent(File& file, const Recording* recording, const Id& behaviour, Vec3 position) {
    if (file.scenario.agents.empty() && recording != nullptr)
        file.scenario.agents = recording->scenario().agents();
    return append(file, file.scenario.agents, kAgentPrefix,
                  {.id = "agent", .behaviour = behaviour, .position = position});
}

Ids add_light(File& file, Vec3 position) {
    return append(file, file.scenario.stimuli, "stimulus:", {.id = "light", .position = position});
}

QString family_of(NodeType type) {
    if (is_part(type)) return words_of(behaviour::owner_of(type)).name;
    if (type >= NodeType::machine) return "Decider";
    return type >= NodeType::guard ? "Decorator" : type >= NodeType::sequence ? "Composite" : "Leaf";
}

void add_labelled(QToolBar& bar, QAction* action, const QString& label) {
    action->setIconText(label);
    bar.addAction(action);
    static_cast<QToolButton*>(bar.widgetForAction(action))->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
}

}  // namespace

void BehaviourView::add_run_actions() {
    run_switch_ = add_action(kRun, {"Run", "Run the scenario's agents, or stop them.", "play", "F5"},
                             [this] { set_running(!document_.running()); });
    run_switch_->setCheckable(true);
    add_labelled(tool_bar(), run_switch_, "Run");
    transport_ = new play::Transport(
        [this](const ActionSpec& spec, std::function<void()> trigger) {
            return add_action(kRun, spec, std::move(trigger));
        },
        play::Transport::Past::recorded);
    transport_->advance = [this] {
        if (document_.recording() == nullptr) return false;
        document_.recording()->advance();
        return !is_at_breakpoint();
    };
    transport_->present = [this] { show_moment(); };
    transport_->restart = [this] {
        stop_reason_.clear();
        document_.restart();
    };
    transport_->seek = [this](int tick) {
        stop_reason_.clear();
        if (document_.recording() != nullptr) document_.recording()->seek(static_cast<std::uint32_t>(tick));
    };
    add_separator(kRun);
    tool_bar().addAction(
        add_action(kRun,
                   {"Toggle Breakpoint", "Pause the run when an agent starts the selected nodes.",
                    "behaviour-breakpoint", "F9"},
                   [this] { toggle_breakpoints(); }));
    add_action(kRun, {"Clear Breakpoints", "Remove them from every node.", "", "Shift+F9"}, [this] {
        document_.breakpoints.clear();
        show_moment();
    });
    add_switch(kRun, {"Break for Every Agent", "When this is off, only the watched agent stops the run."},
               breaks_for_all_, [this](bool on) { breaks_for_all_ = on; });
    tool_bar().addSeparator();
    viewport().set_top_view(true);
    add_switch("View", {"Top View", "Look straight down on the run.", "top-view", "T"}, true,
               [this](bool on) { viewport().set_top_view(on); });
    add_switch("View", {"Height Cut", "Hide what is above the watched agent's head.", "height-cut", "C"},
               false, [this](bool on) {
                   const std::vector<play::Actor> actors = stage_.actors();
                   const auto watched = std::ranges::find(actors, true, &play::Actor::selected);
                   viewport().set_cut(on && watched != actors.end()
                                          ? watched->position.y + watched->height + 0.2F
                                          : kInfinity);
               });
}

void BehaviourView::add_node_actions() {
    for (std::uint32_t number = 0; number < behaviour::kNodeTypeCount; ++number) {
        const auto type = static_cast<NodeType>(number);
        const auto [name, meaning] = words_of(type);
        add_actions_ << make_action(this, {QString("Add ") + name, meaning, icon_of(type)},
                                    [this, type] { add_node(type); });
        wrap_actions_ << make_action(
            this, {QString("Wrap in ") + name, meaning, icon_of(type)}, [this, type] {
                document_.edit("Wrap",
                               [&](File& file) { return Ids{wrap_node(file, document_.focus(), type)}; });
            });
        for (QAction* action : {add_actions_.back(), wrap_actions_.back()}) action->setData(family_of(type));
    }
    add_labelled(
        tool_bar(),
        add_action(kMenu, {"Add Node…", "Add a node under the selected one, or else after it.", "add", "A"},
                   [this] { offer(fitting_actions(false)); }),
        "Node");
    add_labelled(tool_bar(),
                 add_action(kMenu,
                            {"Wrap Node…", "Put a decorator or a composite above the selected node.",
                             "behaviour-decorator", "W"},
                            [this] { offer(fitting_actions(true)); }),
                 "Wrap");
    const auto shift = [this](int places) {
        const Id id = document_.focus();
        const Node* parent = id.empty() ? nullptr : parent_of(*document_.canvas(), id);
        if (parent == nullptr) return;
        const std::ptrdiff_t place =
            std::ranges::find(parent->children, id) - parent->children.begin() + places;
        document_.edit("Change Priority", [&](File& file) {
            reorder(file, id, static_cast<std::size_t>(std::max<std::ptrdiff_t>(place, 0)));
            return Ids();
        });
    };
    add_action(kMenu, {"Raise Priority", "Move the selected node before its sibling.", "up", "Ctrl+Up"},
               [shift] { shift(-1); });
    add_action(kMenu, {"Lower Priority", "Move the selected node after its sibling.", "", "Ctrl+Down"},
               [shift] { shift(1); });
    add_action(kMenu,
               {"Start Here", "Make the selected state its machine's first, or any other node the root."},
               [this] {
                   const Node* node = find_node(document_.file(), document_.focus());
                   if (node == nullptr) return;
                   document_.edit("Start Here", [&](File& file) {
                       is_part(node->type) ? reorder(file, node->id, 0) : make_root(file, node->id);
                       return Ids();
                   });
               });
    add_action(kMenu, {"Add Comment", "A frame with a note.", "comment"}, [this] {
        const QPoint at = canvas_->insertion_point().toPoint();
        document_.edit("Add Comment", [&](File& file) {
            source::Behaviour* canvas = source::find_by_id(file.behaviours, shown_canvas_);
            if (canvas == nullptr) return Ids();
            return append(file, canvas->comments, "",
                          {"comment", "Comment", static_cast<float>(at.x()), static_cast<float>(at.y())});
        });
    });
    add_separator(kMenu);
}

void BehaviourView::add_file_actions() {
    const auto add = [this](const ActionSpec& spec, std::function<Ids(File&)> change) {
        return add_action(kMenu, spec, [this, name = spec.text, change = std::move(change)] {
            document_.edit(name, change);
        });
    };
    tool_bar().addSeparator();
    add_labelled(tool_bar(),
                 add({"Add Key", "A value on the blackboard.", "behaviour-key"},
                     [](File& file) { return append(file, file.blackboard, kKeyPrefix, {"key"}); }),
                 "Key");
    add_action(
        kMenu,
        {"Add Built-in Key…", "A key that scenarios fill from the senses, or read to drive a vehicle."},
        [this] {
            qDeleteAll(findChildren<QAction*>(QRegularExpression("^Key "), Qt::FindDirectChildrenOnly));
            QList<QAction*> keys;
            for (const source::BehaviourKey& key : behaviour::built_in_keys()) {
                if (document_.contains(kKeyPrefix + key.id)) continue;
                keys << make_action(this, {"Key " + to_qt(key.id), to_qt(key.label), "behaviour-key"},
                                    [this, id = kKeyPrefix + key.id] {
                                        document_.edit("Add Key", [&](File& file) {
                                            declare_built_in(file, id);
                                            return Ids{id};
                                        });
                                    });
            }
            offer(keys);
        });
    add_labelled(tool_bar(),
                 add({"Declare Action", "Something that the game can do.", "behaviour-leaf"},
                     [](File& file) { return append(file, file.actions, kActionPrefix, {"action"}); }),
                 "Action");
    add({"Add Relation", "A kind of fact that production rules match.", "behaviour-rules"},
        [](File& file) { return append(file, file.relations, kRelationPrefix, {"relation", {{"value"}}}); });
    add_labelled(tool_bar(),
                 add({"Add Behaviour", "Another canvas, for another character or a subtree.", "behaviour"},
                     add_behaviour),
                 "Behaviour");
    add_separator(kMenu);
    add_labelled(
        tool_bar(),
        add({"Add Agent", "A character in the scenario, which runs this behaviour.", "agent"},
            [this](File& file) { return add_agent(file, document_.recording(), shown_canvas_, {}); }),
        "Agent");
    add({"Add Light", "Something in the scenario for vehicles to sense.", "behaviour-light"},
        [](File& file) { return add_light(file, {2, 0, -6}); });
    add({"Add Flag", "A team's flag in the scenario.", "behaviour-flag"},
        [](File& file) { return append(file, file.scenario.flags, "flag:", {"flag"}); });
    add({"Add Event", "Writes keys at a time of the scenario, as a game would.", "behaviour-event"},
        [](File& file) { return append(file, file.scenario.events, "event:", {"event", 1}); });
    add_separator(kMenu);
    add_action(kMenu,
               {"Import BehaviorTree.CPP…", "Add the trees of an XML file of format 4.", "open", "Ctrl+I"},
               [this] {
                   const QString chosen = QFileDialog::getOpenFileName(
                       this, "Import Trees", path_to_qt(document_.path().parent_path()), "Trees (*.xml)");
                   if (!chosen.isEmpty() && !import_file(path_from_qt(chosen)))
                       show_error(this, "The file was not imported.", "Its name must end in .xml.");
               });
    tool_bar().addSeparator();
    tool_bar().addAction(
        add_action("Edit", {"Arrange", "Lay out the states and the vehicles' parts afresh.", "arrange"},
                   [this] { arrange(); }));
    tool_bar().addAction(add_action("Edit", {"Find in Graph", "Search this canvas.", "search", "Ctrl+F"},
                                    [this] { canvas_->begin_search(); }));
    add_action("View", {"Zoom In", "Look closer.", "zoom-in", "Ctrl++; Ctrl+="},
               [this] { canvas_->zoom_by(1.25); });
    add_action("View", {"Zoom Out", "Look from further away.", "zoom-out", "Ctrl+-"},
               [this] { canvas_->zoom_by(0.8); });
}

QList<QAction*> BehaviourView::fitting_actions(bool wraps) const {
    const Node* focus = find_node(document_.file(), document_.focus());
    QList<QAction*> parts;
    QList<QAction*> others;
    for (int number = 0; number < add_actions_.size(); ++number) {
        const auto type = static_cast<NodeType>(number);
        const bool fits = focus != nullptr && (wraps ? can_wrap(focus->type, type)
                                                     : fits_near(*document_.canvas(), focus->id, type));
        // A node with no place lies loose, which only a part has no use for.
        if (fits || (!wraps && !is_part(type)))
            (is_part(type) ? parts : others) << (wraps ? wrap_actions_ : add_actions_)[number];
    }
    return parts + others;
}

void BehaviourView::offer(const QList<QAction*>& actions) {
    if (actions.empty()) return Q_EMIT document_.message("Nothing of that sort can be added here.");
    std::vector<Command> commands;
    for (QAction* action : actions) commands.push_back({action->data().toString(), action});
    show_command_palette(window(), commands);
}

void BehaviourView::add_node(NodeType type) {
    Id added;
    document_.edit(QString("Add ") + words_of(type).name, [&](File& file) {
        const Id canvas = file.behaviours.empty() ? add_behaviour(file).front() : document_.canvas()->id;
        added = behaviours::add_node(file, canvas, document_.focus(), type);
        return Ids{added};
    });
    canvas_->setFocus();
    if (!canvas_->is_in_sight(added)) canvas_->reveal(added);
    if (std::ranges::count(sheet_.loose, added) > 0)
        Q_EMIT document_.message(
            "The selected node has no room for it. Drag from a node's port to it to connect it.");
    if (is_part(type)) canvas_->begin_rename(added);
}

void BehaviourView::arrange() {
    document_.edit("Arrange", [&](File& file) {
        if (source::Behaviour* canvas = source::find_by_id(file.behaviours, shown_canvas_)) {
            for (Node& node : canvas->nodes) node.position.reset();
        }
        return Ids();
    });
    canvas_->frame();
}

void BehaviourView::toggle_breakpoints() {
    bool any = false;
    for (const Id& id : document_.selection()) {
        if (find_node(document_.file(), id) == nullptr) continue;
        any = true;
        if (document_.breakpoints.erase(id) == 0) document_.breakpoints.insert(id);
    }
    if (!any) Q_EMIT document_.message("Select the node to stop at first.");
    show_moment();
}

bool BehaviourView::import_file(const std::filesystem::path& file) {
    if (!has_suffix(file, ".xml")) return false;
    Diagnostics problems;
    if (!document_.import_trees(file, problems)) {
        show_error(this, "The file was not imported.", summary(problems));
    } else if (!problems.all().empty()) {
        ask(this, "The file was imported, with remarks.", summary(problems), {"OK"});
    }
    return true;
}

void BehaviourView::show_canvas_menu(const Id& id, QPointF at) {
    auto* menu = new QMenu(this);
    menu->setAttribute(Qt::WA_DeleteOnClose);
    const auto add_named = [&](std::initializer_list<const char*> names) {
        menu->addSeparator();
        for (const char* name : names) {
            QAction* action = findChild<QAction*>(name);
            menu->addAction(
                action != nullptr ? action : window()->findChild<QAction*>(name, Qt::FindDirectChildrenOnly));
        }
    };
    const bool is_node = find_node(document_.file(), id) != nullptr;
    if (id.empty() || is_node) menu->addMenu("Add")->addActions(fitting_actions(false));
    if (is_node && !fitting_actions(true).empty()) menu->addMenu("Wrap")->addActions(fitting_actions(true));
    if (is_node) add_named({"Toggle Breakpoint", "Start Here", "Raise Priority", "Lower Priority"});
    if (is_node) add_named({"Rename", "Cut", "Copy", "Paste", "Duplicate"});
    id.empty() ? add_named({"Add Comment", "Paste", "Arrange"}) : add_named({"Delete"});
    menu->popup(canvas_->mapToGlobal(canvas_->to_widget(at).toPoint()));
}

void BehaviourView::show_stage_menu(QPoint point) {
    const std::optional<Vec3> ground = stage_.ground_at(point);
    if (!ground) return;
    auto* menu = new QMenu(this);
    menu->setAttribute(Qt::WA_DeleteOnClose);
    menu->addAction("Add Agent Here", this, [this, at = *ground] {
        document_.edit("Add Agent",
                       [&](File& file) { return add_agent(file, document_.recording(), shown_canvas_, at); });
    });
    menu->addAction("Add Light Here", this, [this, at = *ground] {
        document_.edit("Add Light", [&](File& file) { return add_light(file, at); });
    });
    menu->popup(viewport().mapToGlobal(point));
}

}  // namespace ovenbird::editor::behaviours
