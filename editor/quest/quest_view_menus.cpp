// The actions that add, arrange, import and export, and the canvas's context menu.
#include <QFileDialog>
#include <QInputDialog>
#include <QMenu>
#include <QToolButton>

#include "editor/quest/exchange.h"
#include "editor/quest/quest_view.h"
#include "editor/shell/dialogs.h"
#include "editor/shell/text.h"
#include "formats/common/text.h"
#include "formats/source/document.h"

namespace ovenbird::editor::quests {

namespace fs = std::filesystem;

void QuestView::add_labelled_tool(QAction* action, const QString& label) {
    action->setIconText(label);
    tool_bar().addAction(action);
    static_cast<QToolButton*>(tool_bar().widgetForAction(action))
        ->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
}

void QuestView::add_element_actions() {
    const auto offer = [this](const ActionSpec& spec, std::function<Id(QPointF)> make) {
        add_actions_ << add_action("Quest", spec, [this, make = std::move(make)] { add(make); });
        const bool is_plain = spec.text == "Add Place" || spec.text == "Add Transition";
        is_plain ? tool_bar().addAction(add_actions_.back())
                 : add_labelled_tool(add_actions_.back(), spec.text.section(u' ', 1));
    };
    const auto plain = [this](Sort sort) {
        return [this, sort](QPointF at) { return document_.add(sort, at, group_at(at)); };
    };
    const auto group = [this](Sort sort) {
        return [this, sort](QPointF at) { return document_.add_group(sort, document_.selection(), at); };
    };
    offer({"Add Step", "Something that the player does.", "quest-step", "S"}, plain(Sort::step));
    offer({"Add Goal", "A way for the quest around it, or else the campaign, to end.", "quest-goal", "G"},
          plain(Sort::goal));
    offer({"Add Item", "A thing that steps give, take and need.", "quest-item", "I"}, plain(Sort::item));
    offer({"Add Counter", "A number that the story keeps, such as gold.", "quest-counter", "N"},
          [this](QPointF at) { return document_.add_counter(at); });
    offer({"Add Quest", "Groups the selected steps, or starts a new quest.", "quest", "Q"},
          group(Sort::quest));
    offer({"Add Level", "Groups the selected quests, or starts a new level.", "quest-level", "L"},
          group(Sort::level));
    tool_bar().addSeparator();
    offer({"Add Place", "A place of the plain Petri net.", "quest-place", "P"}, plain(Sort::place));
    offer({"Add Transition", "A transition of the plain Petri net.", "quest-transition", "T"},
          plain(Sort::transition));
    tool_bar().addSeparator();
    add_actions_ << add_action("Quest",
                               {"Add Comment", "A frame with a note, around the selection.", "comment", "C"},
                               [this] { add_comment(); });
    tool_bar().addAction(add_actions_.back());
    add_action(
        "Quest",
        {"Add Migration Rule", "Mends the saves of earlier releases when they load.", "quest-migration"},
        [this] { document_.add(Sort::migration, {}); });
    add_action("Quest", {"Include File…", "Makes another quest file part of this campaign."},
               [this] { include_file(); });
    add_separator("Quest");
}

void QuestView::add_drawing_actions() {
    add_action("Edit",
               {"Ungroup",
                "Removes the selected quests or levels and their goals, and keeps the rest.",
                {},
                "Ctrl+Shift+G"},
               [this] { document_.ungroup(document_.selection()); });
    tool_bar().addAction(add_action(
        "Edit", {"Arrange", "Lays out the selected elements, or all of them.", "arrange", "A"}, [this] {
            const Ids& selected = document_.selection();
            const Entry* first = selected.empty() ? nullptr : document_.catalogue().find(selected[0]);
            const bool is_part = selected.size() > 1 || (first != nullptr && first->is_group());
            document_.arrange(is_part ? selected : Ids());
            if (!is_part) story_->frame();
        }));
    tool_bar().addAction(
        add_action("Edit", {"Find in Graph", "Searches titles, ids and journal text.", "search", "Ctrl+F"},
                   [this] { canvas().begin_search(); }));
    tool_bar().addSeparator();
    net_action_ = add_action("View",
                             {"Show the Net", "Opens the Petri net under the selection, or the whole of it.",
                              "quest-net", "Ctrl+E"},
                             [this] {
                                 const Ids& selected = document_.selection();
                                 const Entry* entry =
                                     selected.empty() ? nullptr : document_.catalogue().find(selected.back());
                                 const bool has_net = entry != nullptr && entry->sort <= Sort::transition &&
                                                      entry->sort != Sort::goal;
                                 open_net(net_of_ ? std::nullopt : std::optional(has_net ? entry->id : Id()));
                             });
    net_action_->setCheckable(true);
    add_labelled_tool(net_action_, "Net");
    add_action("View", {"Zoom In", "Looks closer.", "zoom-in", "Ctrl++; Ctrl+="},
               [this] { canvas().zoom_by(1.25); });
    add_action("View", {"Zoom Out", "Looks from further away.", "zoom-out", "Ctrl+-"},
               [this] { canvas().zoom_by(0.8); });
    const auto add_switch = [this](const ActionSpec& spec, std::function<void(bool)> set) {
        QAction* action = add_action("View", spec, {});
        action->setCheckable(true);
        action->setChecked(true);
        connect(action, &QAction::toggled, this, std::move(set));
    };
    add_switch({"Minimap", "Shows a map whenever some of the graph is out of sight."}, [this](bool shown) {
        for (graph::Canvas* each : {story_, net_}) each->show_minimap(shown);
    });
    add_switch({"Item Links", "Draws arrows for what steps need, take and give."}, [this](bool shown) {
        options_.item_links = shown;
        show_story();
    });
}

void QuestView::add_exchange_actions() {
    add_action("Quest", {"Import PNML…", "Adds a Petri net from another tool."},
               [this] { import_from("PNML", "Petri nets (*.pnml *.xml)"); });
    add_action("Quest", {"Export PNML…", "Writes the campaign's net for other tools."}, [this] {
        export_to("PNML", "pnml", [this](const fs::path& file, Diagnostics& problems) {
            return export_pnml(document_, file, problems);
        });
    });
    add_action("Quest", {"Export SVG…", "Writes a picture of the story, or of the net while that is shown."},
               [this] {
                   export_to("SVG", "svg", [this](const fs::path& file, Diagnostics& problems) {
                       return export_svg(document_, file, net_of_ ? quest::View::net : quest::View::story,
                                         problems);
                   });
               });
    add_action(
        "Quest", {"Export Text for Translators…", "Writes all titles and journal text as a CSV table."},
        [this] {
            bool accepted = false;
            const QString typed = QInputDialog::getText(
                this, "Export Text",
                "New languages to add columns for, such as de, fr (optional):", QLineEdit::Normal, {},
                &accepted);
            if (!accepted) return;
            std::vector<std::string> languages;
            for (const QString& name : QString(typed).replace(u',', u' ').split(u' ', Qt::SkipEmptyParts)) {
                languages.push_back(name.toStdString());
            }
            export_to("Text", "csv", [&](const fs::path& file, Diagnostics& problems) {
                return export_translations(document_, file, languages, problems);
            });
        });
    add_action("Quest", {"Import Translations…", "Takes the translations from a CSV table."},
               [this] { import_from("Translations", "Tables (*.csv)"); });
}

void QuestView::add(const std::function<Id(QPointF)>& make) {
    stop_game();
    open_net(std::nullopt);
    QPointF at = menu_point_.value_or(story_->insertion_point());
    const auto is_taken = [&] {
        const QRectF room(at - QPointF(kStepSize.width(), kStepSize.height()) / 2, kStepSize);
        return std::ranges::any_of(story_->shown().nodes_in(room),
                                   [&](int node) { return !story_->shown().node(node).is_frame(); });
    };
    while (!menu_point_ && is_taken()) at.ry() += 3 * graph::Canvas::kSnap;
    story_->begin_rename(make(at.toPoint()));
}

void QuestView::add_comment() {
    QRectF around;
    for (const Id& id : document_.selection()) {
        if (const int node = story_->shown().find_node(id); node >= 0) around |= story_->shown().extent(node);
    }
    add([&](QPointF at) {
        return document_.add_comment(around.isNull() ? QRectF(at, QSizeF(280, 120))
                                                     : around.adjusted(-20, -60, 20, 20));
    });
}

void QuestView::include_file() {
    if (document_.path().empty()) {
        Q_EMIT document_.message("Save this file first, since it names the others relative to itself.");
        return;
    }
    const QString chosen =
        QFileDialog::getOpenFileName(this, "Include File", path_to_qt(document_.path().parent_path()),
                                     "Quests and nets (*.quest.json *.pnml)");
    if (chosen.isEmpty()) return;
    const std::string name = source::relative_path(document_.path(), path_from_qt(chosen));
    document_.edit("Include File", [&](QuestFile& file) {
        if (std::ranges::count(file.includes, name) == 0) file.includes.push_back(name);
    });
}

void QuestView::import_from(const QString& what, const QString& filter) {
    const QString chosen = QFileDialog::getOpenFileName(this, "Import " + what,
                                                        path_to_qt(document_.path().parent_path()), filter);
    if (!chosen.isEmpty() && !import_file(path_from_qt(chosen))) {
        show_error(this, "The file was not imported.", "Its name must end in .pnml, .xml or .csv.");
    }
}

bool QuestView::import_file(const fs::path& file) {
    const bool is_table = has_suffix(file, ".csv");
    if (!is_table && !has_suffix(file, ".pnml") && !has_suffix(file, ".xml")) return false;
    const auto may_write = [this](const QStringList& files) {
        return ask(this, "Write to the campaign's other files?",
                   "Some translations belong in " + files.join(", ") + ". Undo does not reach those.",
                   {"Write", "Cancel"}) == "Write";
    };
    Diagnostics problems;
    if (!(is_table ? import_translations(document_, file, may_write, problems)
                   : import_pnml(document_, file, problems))) {
        show_error(this, "The file was not imported.", summary(problems));
        return true;
    }
    if (!is_table) story_->frame(document_.selection());
    if (!problems.all().empty()) ask(this, "The file was imported, with remarks.", summary(problems), {"OK"});
    return true;
}

void QuestView::export_to(const QString& what, const QString& suffix,
                          const std::function<bool(const fs::path&, Diagnostics&)>& write) {
    QFileDialog dialog(this, "Export " + what, path_to_qt(document_.path().parent_path()), "*." + suffix);
    dialog.setAcceptMode(QFileDialog::AcceptSave);
    dialog.setDefaultSuffix(suffix);
    dialog.selectFile(path_to_qt(build_path(document_.path()).stem().stem()) + u'.' + suffix);
    if (dialog.exec() != QDialog::Accepted) return;
    const QString chosen = dialog.selectedFiles().front();
    Diagnostics problems;
    if (!write(path_from_qt(chosen), problems))
        return show_error(this, "Nothing was exported.", summary(problems));
    Q_EMIT document_.message("Wrote " + chosen);
    if (!problems.all().empty()) ask(this, "The file was written, with remarks.", summary(problems), {"OK"});
}

void QuestView::show_menu(const Id& id, QPointF at) {
    const Catalogue& catalogue = document_.catalogue();
    const Entry* entry = catalogue.find(id);
    const std::optional<Link> link = Link::parse(id);
    QMenu menu(this);
    const auto offer = [&](const QString& text, const std::function<void()>& run) {
        return menu.addAction(text, this, run);
    };
    const auto offer_shared = [&](std::initializer_list<const char*> names) {
        menu.addSeparator();
        for (const char* name : names) {
            QAction* action = findChild<QAction*>(name);
            if (action == nullptr) action = window()->findChild<QAction*>(name);
            if (action != nullptr) menu.addAction(action);
        }
    };
    const auto name_of = [](QString text) { return text.replace(u'&', "&&"); };
    if (entry != nullptr && entry->sort <= Sort::transition && entry->sort != Sort::goal) {
        offer("Open the Net Under It", [this, id] { open_net(id); });
    }
    if (game_) {
        for (const Playthrough::Event event :
             id.empty() ? std::vector<Playthrough::Event>() : game_->enabled(id)) {
            offer(name_of(game_->to_words(event)), [this, event] { fire(event); });
        }
        offer_shared({"Step Back", "Back to the Start", "Play"});
    } else if (id.empty()) {
        menu.addActions(add_actions_);
        offer_shared({"Paste", "Arrange"});
    } else if (link && document_.contains(id) && catalogue.find(link->owner)->is_own()) {
        for (const Meaning meaning : possible_meanings(catalogue, *link)) {
            QAction* action =
                offer(to_words(meaning), [this, link, meaning] { document_.change_meaning(*link, meaning); });
            action->setCheckable(true);
            action->setChecked(meaning == meaning_of(catalogue, *link));
        }
        offer_shared({"Delete"});
    } else if (entry != nullptr && entry->is_own()) {
        if (entry->sort == Sort::step) offer_shared({"Add Quest", "Add Comment"});
        if (entry->is_group()) offer_shared({"Arrange", "Ungroup"});
        entry->sort == Sort::arc ? offer_shared({"Delete"})
                                 : offer_shared({"Rename", "Cut", "Copy", "Duplicate", "Delete"});
    } else if (entry != nullptr || file_of_frame(catalogue, id)) {
        offer("Edit It in Its File", [this, id] { open(id, {}); });
    }
    if (menu.isEmpty()) return;
    menu_point_ = at;
    menu.exec(story_->mapToGlobal(story_->to_widget(at).toPoint()));
    menu_point_.reset();
}

}  // namespace ovenbird::editor::quests
