// The menus and the tool bar of a level.
#include <QActionGroup>
#include <QComboBox>
#include <QFileDialog>
#include <QMenu>

#include "editor/nav/level_view.h"
#include "editor/nav/probe_tool.h"
#include "editor/shell/text.h"

namespace ovenbird::editor {
namespace {

constexpr const char* kLevel = "Level";
constexpr const char* kTools = "Tools";

QComboBox* make_box(const char* name, const char* tooltip) {
    auto* box = new QComboBox;
    box->setObjectName(name);
    box->setToolTip(tooltip);
    box->setFocusPolicy(Qt::NoFocus);
    return box;
}

}  // namespace

QAction* LevelView::add_tool(const ActionSpec& spec, std::unique_ptr<LevelTool> owned) {
    LevelTool* tool = tools_.emplace_back(std::move(owned)).get();
    QAction* action = add_action(kTools, spec, [this, tool, selects = spec.icon == "select"] {
        viewport().set_tool(tool_ = tool);
        viewport().setCursor(selects ? Qt::ArrowCursor : Qt::CrossCursor);
        viewport().setFocus();
        tool->document_changed();
        option_box_->clear();
        option_box_->addItems(tool->options());
        option_box_->setCurrentIndex(tool->chosen_option);
        option_place_->setVisible(option_box_->count() > 0);
    });
    action->setCheckable(true);
    tool_actions_->addAction(action);
    tool_bar().addAction(action);
    return action;
}

void LevelView::add_tools() {
    tool_actions_ = new QActionGroup(this);
    option_box_ = make_box("tool option", "What the tool makes. Press Shift+Space for the next.");
    option_box_->setFixedWidth(fontMetrics().horizontalAdvance("gates as at start") + 30);
    QAction* select = add_tool(
        {"Select and Move",
         "Click or box to select, and drag to move. A click on bare ground says why it has no navmesh.",
         "select", "V"},
        make_select_tool(*this));
    add_tool({"Place Nodes", "Click to place a node, or drag to aim it.", "node", "N"},
             make_node_tool(*this));
    add_tool({"Join Nodes", "Click one node and then another.", "join", "J"}, make_join_tool(*this));
    add_tool({"Draw Patrol", "Click the stops of a route: nodes, or the ground.", "patrol", "R"},
             make_patrol_tool(*this));
    add_tool({"Draw Area", "Outline ground that has a name, costs more, or is blocked.", "area", "A"},
             make_area_tool(*this));
    add_tool({"Draw Gate", "Outline a door that the game opens and closes.", "gate", "G"},
             make_gate_tool(*this));
    add_tool({"Draw Link", "Connect two places by a jump or a ladder.", "link", "L"}, make_link_tool(*this));
    add_tool({"Place Seed",
              "Keep only the ground that can be reached from a seed, and so drop roofs and the like.", "seed",
              "E"},
             make_seed_tool(*this));
    auto probe = std::make_unique<ProbeTool>(*this);
    probe_ = probe.get();
    add_tool({"Path Probe", "See the path that the game would take between two handles.", "probe", "P"},
             std::move(probe));
    for (const MenuEntry& entry : menu_entries()) edit_actions_ << entry.action;
    add_play_tools();
    option_place_ = tool_bar().addWidget(option_box_);
    const auto choose = [this](int index) {
        option_box_->setCurrentIndex(tool_->chosen_option = index);
        probe_->find_path();
        viewport().redraw();
    };
    connect(option_box_, &QComboBox::activated, this, choose);
    add_action(kTools, {"Next Tool Option", "Choose the next type of node, link or area.", "", "Shift+Space"},
               [=, this] { choose((tool_->chosen_option + 1) % std::max(1, option_box_->count())); });
    add_separator(kTools);
    using Demand = ProbeTool::Demand;
    const std::pair<ActionSpec, Demand> assertions[] = {
        {{"Assert Reachable", "Save the probe, so that the build fails if this route is ever cut.",
          "assertion"},
         Demand::reachable},
        {{"Assert Unreachable", "Save the probe, so that the build fails if a route ever opens here.",
          "assertion"},
         Demand::unreachable},
        {{"Assert No Longer Than", "Save the probe, so that the build fails if this route grows by a tenth.",
          "assertion"},
         Demand::no_longer}};
    for (const auto& [spec, demand] : assertions)
        probe_actions_ << add_action(kTools, spec, [this, chosen = demand] { probe_->save(chosen); });
    probe_actions_ << add_action(kTools, {"Remove Probe", "Take the path probe out of the view."},
                                 [this] { probe_->clear(); });
    edit_actions_ << probe_actions_;
    select->trigger();
}

void LevelView::add_level_actions() {
    tool_bar().addAction(add_action(
        kLevel,
        {"Import Mesh…", "Add art to the level: glTF, FBX, OBJ, DAE, PLY or STL.", "import", "Ctrl+I"},
        [this] { choose_meshes(); }));
    const std::pair<const char*, source::Profile> agents[] = {
        {"Walker", {"walker", 0.4F, 1.8F, 0.4F, 45, {}, 0.2F, 0.1F}},
        {"Wheelchair", {"wheelchair", 0.45F, 1.4F, 0.04F, 8, {}, 0.2F, 0.05F}},
        {"Vehicle", {"vehicle", 1.2F, 2.2F, 0.2F, 25, {}, 0.3F, 0.15F}}};
    for (const auto& [name, profile] : agents) {
        add_action(
            kLevel,
            {QString("Add Agent: ") + name, "Add an agent profile, with a navmesh of its own.", "agent"},
            [this, preset = profile] { document_.add_profile(preset); });
    }
    add_action(
        kLevel, {"Add Rule", "Mark every object whose name or material fits a pattern.", "rule"}, [this] {
            document_.add(
                "Add Rule",
                source::Rule{document_.new_id("rule"), "*foliage*", "", {source::Marking::Use::ignored}});
        });
    add_action(kLevel,
               {"Add Flow Field", "Bake the way to the selected nodes from everywhere.", "flow-field"},
               [this] {
                   source::FlowField field{document_.new_id("field"), document_.selection()};
                   std::erase_if(field.goals,
                                 [this](const ElementId& id) { return !document_.store().find_node(id); });
                   if (field.goals.empty())
                       return Q_EMIT document_.message("Select the nodes that it leads to first.");
                   document_.add("Add Flow Field", field);
               });
    add_separator(kLevel);
    using Use = source::Marking::Use;
    const std::pair<ActionSpec, Use> markings[] = {
        {{"Ignore Object", "Agents pass through the selected objects.", "", "I"}, Use::ignored},
        {{"Make Object an Obstacle", "Agents go round the selected objects, and never onto them.", "", "O"},
         Use::obstacle},
        {{"Make Object Walkable", "Agents may walk on the selected objects.", "", "Shift+O"}, Use::walkable}};
    for (const auto& [spec, use] : markings)
        object_actions_ << add_action(kLevel, spec, [this, chosen = use] { mark_selected_objects(chosen); });
    add_separator(kLevel);
    add_proposal_actions();
    tool_bar().addSeparator();
    add_tools();
}

void LevelView::add_proposal_actions() {
    tool_bar().addAction(
        add_action(kLevel,
                   {"First Guess",
                    "Propose nodes, cover spots and jump-down links. What you placed or rejected stays so.",
                    "guess", "Ctrl+G"},
                   [this] { document_.guess(); }));
    add_action(kLevel, {"Next Proposal", "Select and frame the next proposal.", "", "."},
               [this] { next_proposal(); });
    proposal_actions_ << add_action(
        kLevel, {"Accept Proposal", "Make the selected proposals part of the level.", "check", "Y"},
        [this] { answer_proposals(document_.selection(), true); });
    proposal_actions_ << add_action(
        kLevel, {"Reject Proposal", "Remove the selected proposals for good.", "close", "X"},
        [this] { answer_proposals(document_.selection(), false); });
    add_action(kLevel, {"Accept All Proposals", "Make every proposal part of the level."},
               [this] { answer_proposals(document_.proposals(), true); });
    add_action(kLevel, {"Reject All Proposals", "Remove every proposal for good."},
               [this] { answer_proposals(document_.proposals(), false); });
}

void LevelView::add_display_actions() {
    auto* gap = new QWidget;
    gap->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Preferred);
    tool_bar().addWidget(gap);
    profile_box_ = make_box("agent", "The agent whose navmesh is shown and probed.");
    profile_box_->setFixedWidth(fontMetrics().horizontalAdvance("wheelchair") + 30);
    connect(profile_box_, &QComboBox::textActivated, this,
            [this](const QString& id) { document_.show_profile(id.toStdString()); });
    tool_bar().addWidget(profile_box_);

    QComboBox* colours = make_box("colouring", "What the navmesh's colours show.");
    colours->addItems({"Areas", "Islands", "Quality", "Hidden"});
    tool_bar().addWidget(colours);
    const ActionSpec colourings[] = {
        {"Colour by Area", "Colour the navmesh by its areas and gates.", "", "1"},
        {"Colour by Island", "Give each connected piece of navmesh its own colour.", "", "2"},
        {"Colour by Triangle Quality", "Show thin triangles in red.", "", "3"},
        {"Hide Navmesh", "Show the art alone.", "", "4"}};
    auto* group = new QActionGroup(this);
    for (const ActionSpec& spec : colourings) {
        const auto index = static_cast<int>(group->actions().size());
        group->addAction(add_action("View", spec, [colours, index] { colours->setCurrentIndex(index); }))
            ->setCheckable(true);
    }
    group->actions().front()->setChecked(true);
    connect(colours, &QComboBox::currentIndexChanged, this, [this, group](int index) {
        group->actions()[index]->setChecked(true);
        document_.set_colouring(static_cast<Colouring>(index));
    });
    add_separator("View");
    add_switch("View", {"Show Names", "Label the nodes that are near by."}, shows_names_,
               [this](bool on) { shows_names_ = on; });
    add_switch("View", {"Show Automatic Joins", "Draw the joins that the baker made."}, shows_joins_,
               [this](bool on) { shows_joins_ = on; });
    add_switch("View", {"Show Ignored Objects", "Draw them see-through, so that they can be clicked."},
               shows_ignored_, [this](bool on) { shows_ignored_ = on; });
    add_separator("View");
    add_viewport_actions();
}

void LevelView::show_context_menu(QPoint point) {
    auto* menu = new QMenu(this);
    menu->setAttribute(Qt::WA_DeleteOnClose);
    if (tool_ == probe_) {
        menu->addActions(probe_actions_);
        return menu->popup(viewport().mapToGlobal(point));
    }
    ElementIds under = pick(point);
    if (const std::optional<Scenery::Hit> hit = pick_object(point)) under.push_back(hit->object->id);
    if (!under.empty() && !document_.is_selected(under.front())) document_.select({under.front()});
    const std::optional<Element> element =
        under.empty() ? std::nullopt : document_.store().find(under.front());
    if (element && is_proposal(*element)) menu->addActions(proposal_actions_);
    if (!under.empty() && !element) menu->addActions(object_actions_);
    menu->addSeparator();
    for (const char* name : {"Frame Selection", "Copy", "Paste", "Duplicate", "Rename", "Delete"}) {
        menu->addAction(window()->findChild<QAction*>(name, Qt::FindDirectChildrenOnly));
    }
    menu->popup(viewport().mapToGlobal(point));
}

void LevelView::choose_meshes() {
    QStringList patterns;
    for (const std::string_view extension : nav::kMeshExtensions) patterns << "*" + to_qt(extension);
    const QStringList files =
        QFileDialog::getOpenFileNames(this, "Import Mesh", path_to_qt(document_.path().parent_path()),
                                      "Meshes (" + patterns.join(' ') + ");;All files (*)");
    document_.as_one_step("Import Mesh", [&] {
        for (const QString& file : files) {
            if (!import_file(path_from_qt(file))) Q_EMIT document_.message(file + " is not a mesh file.");
        }
    });
}

void LevelView::mark_selected_objects(source::Marking::Use use) {
    bool any = false;
    document_.as_one_step("Mark Object", [&, ids = document_.selection()] {
        for (const ElementId& id : ids) {
            const Scenery::Object* object = document_.scenery().find(id);
            if (object != nullptr) document_.mark(*object, source::Marking{use});
            any = any || object != nullptr;
        }
    });
    if (!any) Q_EMIT document_.message("Click an object of a mesh first.");
}

void LevelView::answer_proposals(const ElementIds& ids, bool accept) {
    ElementIds proposals = ids;
    std::erase_if(proposals, [this](const ElementId& id) {
        const std::optional<Element> element = document_.store().find(id);
        return !element || !is_proposal(*element);
    });
    if (proposals.empty()) Q_EMIT document_.message("No proposal is selected. First Guess makes them.");
    document_.as_one_step(accept ? "Accept" : "Reject", [&] {
        if (!accept) return document_.remove(proposals);
        for (const ElementId& id : proposals) document_.update(document_.store().find(id).value());
    });
}

void LevelView::next_proposal() {
    const ElementIds proposals = document_.proposals();
    if (proposals.empty()) {
        Q_EMIT document_.message("There are no proposals. First Guess makes them.");
        return;
    }
    auto next =
        std::ranges::find_if(proposals, [this](const ElementId& id) { return document_.is_selected(id); });
    if (next == proposals.end() || ++next == proposals.end()) next = proposals.begin();
    document_.select({*next});
    frame(document_.selection());
}

}  // namespace ovenbird::editor
