#include <QApplication>
#include <QClipboard>
#include <QDesktopServices>
#include <QDockWidget>
#include <QMenuBar>
#include <QMessageBox>
#include <QSettings>
#include <QTabWidget>
#include <QUrl>

#include "editor/shell/inspector.h"
#include "editor/shell/main_window.h"
#include "editor/shell/panels.h"
#include "editor/shell/text.h"
#include "editor/shell/theme.h"

namespace ovenbird::editor {
namespace {

QString title_of(const QMenu& menu) {
    return menu.title().remove('&');
}

void remove_selection(Document& document, const QString& step_name) {
    document.as_one_step(step_name, [&, ids = document.selection()] { document.remove(ids); });
}

}  // namespace

QAction* MainWindow::add_action(QMenu* menu, const ActionSpec& spec, std::function<void()> trigger) {
    QAction* action = make_action(this, spec, std::move(trigger));
    menu->addAction(action);
    return action;
}

QAction* MainWindow::add_tab_action(QMenu* menu, const ActionSpec& spec,
                                    std::function<void(DocumentTab&)> trigger) {
    tab_actions_ << add_action(menu, spec, [this, trigger = std::move(trigger)] {
        inspector_->commit_typing();
        if (!current_tab()->document().in_step()) trigger(*current_tab());
    });
    return tab_actions_.back();
}

void MainWindow::make_menus() {
    file_menu_ = menuBar()->addMenu("&File");
    edit_menu_ = menuBar()->addMenu("&Edit");
    view_menu_ = menuBar()->addMenu("&View");
    help_menu_ = menuBar()->addMenu("&Help");
    make_file_menu();
    make_edit_menu();
    make_view_menu();
    add_action(help_menu_,
               {"Command Palette…", "Find any action or file by its name.", "search", "Ctrl+Shift+P; Ctrl+K"},
               [this] { show_palette(); });
    add_action(help_menu_, {"Keyboard Shortcuts…", "See and change the keys of every action.", "settings"},
               [this] { edit_shortcuts(this, commands()); });
    add_action(help_menu_, {"About Ovenbird", "Show the version.", "ovenbird"}, [this] {
        QMessageBox::about(this, "About Ovenbird",
                           QString("<b>Ovenbird %1</b><p>Game AI, authored and baked offline. MIT "
                                   "licence.<p>It uses Qt %2 under the LGPL.")
                               .arg(QApplication::applicationVersion(), qVersion()));
    });
}

void MainWindow::make_file_menu() {
    QMenu* menu = file_menu_;
    add_action(menu,
               {"New Project…", "Start an empty project, or a copy of the samples.", "new", "Ctrl+Shift+N"},
               [this] { new_project({}); });
    for (const EditorKind& kind : workspace_.kinds()) {
        const char* keys = &kind == &workspace_.kinds().front() ? "Ctrl+N" : "";
        add_action(menu, {QString("New %1…").arg(kind.noun), kind.description, kind.icon, keys},
                   [this, &kind] { new_source(kind); });
    }
    add_action(menu, {"Open…", "Open a project or a source.", "open", "Ctrl+O"},
               [this] { choose_and_open(); });
    recent_menu_ = menu->addMenu("Open Recent");
    connect(menu, &QMenu::aboutToShow, this, &MainWindow::fill_recent_menu);
    menu->addSeparator();
    add_tab_action(menu, {"Save", "Write this document to its file.", "save", "Ctrl+S"},
                   [this](DocumentTab& tab) { save(tab); });
    add_tab_action(menu, {"Save As…", "Write this document to another file, and open that."},
                   [this](DocumentTab& tab) { save_as(tab); });
    add_tab_action(menu, {"Save All", "Write every document that has changed.", "", "Ctrl+Shift+S"},
                   [this](DocumentTab&) { save_all(); });
    add_tab_action(menu, {"Show Backups", "Open the folder of this document's automatic backups."},
                   [this](DocumentTab& tab) {
                       const std::filesystem::path folder =
                           workspace_.autosave().backup_folder(tab.file().path());
                       std::error_code ignored;
                       std::filesystem::create_directories(folder, ignored);
                       QDesktopServices::openUrl(QUrl::fromLocalFile(path_to_qt(folder)));
                   });
    menu->addSeparator();
    project_actions_ << add_action(
        menu,
        {"Bake Project", "Save all, and bake every source into the project's build folder.", "bake",
         "Ctrl+B"},
        [this] { bake_project(); });
    menu->addSeparator();
    add_tab_action(menu, {"Close", "Close this document.", "close", "Ctrl+W"}, [this](DocumentTab& tab) {
        if (may_close(tab)) remove_tab(tab);
    });
    project_actions_ << add_action(menu, {"Close Project", "Close all, and go back to the welcome page."},
                                   [this] { close_project(); });
    add_action(menu, {"Quit", "Leave the editor.", "", "Ctrl+Q"}, [this] { close(); });
}

void MainWindow::make_edit_menu() {
    QMenu* menu = edit_menu_;
    const auto add_history = [&](const ActionSpec& spec, auto step, auto can_change, auto text_changed) {
        QAction* action = add_action(menu, spec, [this, step] {
            if (!current_tab()->document().in_step()) (undo_group_.*step)();
        });
        action->setEnabled(false);
        connect(&undo_group_, can_change, action, &QAction::setEnabled);
        connect(&undo_group_, text_changed, action, [action, verb = spec.text](const QString& name) {
            action->setText(menu_text(verb + ' ' + name).trimmed());
        });
    };
    add_history({"Undo", "Take back the last edit.", "undo", "Ctrl+Z"}, &QUndoGroup::undo,
                &QUndoGroup::canUndoChanged, &QUndoGroup::undoTextChanged);
    add_history({"Redo", "Make the undone edit again.", "redo", "Ctrl+Shift+Z; Ctrl+Y"}, &QUndoGroup::redo,
                &QUndoGroup::canRedoChanged, &QUndoGroup::redoTextChanged);
    menu->addSeparator();
    selection_actions_ << add_tab_action(
        menu, {"Cut", "Move the selection to the clipboard.", "cut", "Ctrl+X"}, [this](DocumentTab& tab) {
            if (copy_selection(tab.document())) remove_selection(tab.document(), "Cut");
        });
    selection_actions_ << add_tab_action(
        menu, {"Copy", "Copy the selection, for this document or another.", "copy", "Ctrl+C"},
        [this](DocumentTab& tab) { copy_selection(tab.document()); });
    add_tab_action(menu, {"Paste", "Add what was copied.", "paste", "Ctrl+V"}, [this](DocumentTab& tab) {
        paste(tab.document(), "Paste", QApplication::clipboard()->text().toStdString());
    });
    selection_actions_ << add_tab_action(
        menu, {"Duplicate", "Add a copy of the selection.", "duplicate", "Ctrl+D"}, [this](DocumentTab& tab) {
            paste(tab.document(), "Duplicate", tab.document().copy(tab.document().selection()));
        });
    selection_actions_ << add_tab_action(
        menu, {"Delete", "Remove the selection.", "delete", "Del"},
        [](DocumentTab& tab) { remove_selection(tab.document(), "Delete"); });
    add_action(
        menu,
        {"Rename…", "Rename the selected element, or the file chosen in the Project list.", "rename", "F2"},
        [this] {
            if (files_->hasFocus() && !files_->current_file().empty())
                return rename_file(files_->current_file());
            if (current_tab() != nullptr) rename_selection(current_tab()->document());
        });
    menu->addSeparator();
    add_tab_action(menu, {"Select All", "Select every element.", "", "Ctrl+A"},
                   [](DocumentTab& tab) { tab.document().select(tab.document().all_elements()); });
    selection_actions_ << add_tab_action(
        menu, {"Select None", "Show the document's own settings in the inspector.", "", "Ctrl+Shift+A"},
        [](DocumentTab& tab) { tab.document().select({}); });
}

void MainWindow::make_view_menu() {
    QMenu* menu = view_menu_;
    QMenu* panels = menu->addMenu("Panels");
    for (QDockWidget* dock : workbench_->findChildren<QDockWidget*>()) {
        QAction* toggle = add_action(panels, {dock->objectName() + " Panel", "Show or hide this panel."},
                                     [dock] { dock->setVisible(dock->isHidden()); });
        toggle->setCheckable(true);
        connect(panels, &QMenu::aboutToShow, toggle, [=] { toggle->setChecked(!dock->isHidden()); });
    }
    add_action(panels, {"Reset Layout", "Put the panels back where they started."},
               [this] { workbench_->restoreState(default_layout_); });
    QAction* light =
        add_action(menu, {"Light Theme", "Switch between the dark and the light look.", "theme"}, [] {
            apply_theme(!theme().dark);
            QSettings().setValue("theme", theme().dark ? "dark" : "light");
        });
    light->setCheckable(true);
    light->setChecked(!theme().dark);
    add_tab_action(menu, {"Next Document", "Go to the next tab.", "", "Ctrl+Tab"}, [this](DocumentTab&) {
        tabs_->setCurrentIndex((tabs_->currentIndex() + 1) % tabs_->count());
    });
    menu->addSeparator();
    add_tab_action(
        menu, {"Frame Selection", "Bring the selection into view, or with none everything.", "frame", "F"},
        [](DocumentTab& tab) { tab.view().frame(tab.document().selection()); });
}

void MainWindow::install_view_actions() {
    std::map<QString, QMenu*> menus{{"File", file_menu_}, {"Edit", edit_menu_}, {"View", view_menu_}};
    for (const auto& [title, action] : current_tab()->view().menu_entries()) {
        QMenu*& menu = menus[title];
        if (menu == nullptr) {
            menu = new QMenu(title, this);
            menuBar()->insertMenu(help_menu_->menuAction(), menu);
            connect(tab_scope_.get(), &QObject::destroyed, menu, [this, own = menu] {
                menuBar()->removeAction(own->menuAction());
                own->deleteLater();
            });
        }
        menu->addAction(action);
        connect(tab_scope_.get(), &QObject::destroyed, action,
                [from = menu, added = action] { from->removeAction(added); });
    }
}

void MainWindow::enable_actions() {
    const DocumentTab* tab = current_tab();
    for (QAction* action : tab_actions_) {
        action->setEnabled(tab != nullptr &&
                           (!selection_actions_.contains(action) || !tab->document().selection().empty()));
    }
    for (QAction* action : project_actions_) action->setEnabled(!workspace_.project_file().empty());
}

void MainWindow::fill_recent_menu() {
    recent_menu_->clear();
    for (const QString& path : recent()) {
        recent_menu_->addAction(menu_text(path), this, [this, path] { open_or_report(path_from_qt(path)); });
    }
    recent_menu_->setEnabled(!recent_menu_->isEmpty());
}

std::vector<Command> MainWindow::commands() const {
    std::vector<Command> all;
    const std::function<void(const QMenu&)> collect = [&](const QMenu& menu) {
        for (QAction* action : menu.actions()) {
            if (const QMenu* inner = action->menu()) {
                if (inner != recent_menu_) collect(*inner);
            } else if (!action->isSeparator()) {
                all.push_back({title_of(menu), action});
            }
        }
    };
    for (const QAction* top : menuBar()->actions()) collect(*top->menu());
    return all;
}

void MainWindow::show_palette() {
    delete findChild<QObject*>("files to open", Qt::FindDirectChildrenOnly);
    auto* owner = new QObject(this);
    owner->setObjectName("files to open");
    std::vector<Command> all = commands();
    for (const std::filesystem::path& source : workspace_.sources()) {
        if (const EditorKind* kind = workspace_.kind_of(source)) {
            const ActionSpec spec{path_to_qt(source.filename()), "Open this file.", kind->icon};
            all.push_back({"Open", make_action(owner, spec, [=, this] { open_or_report(source); })});
        }
    }
    show_command_palette(this, all);
}

bool MainWindow::copy_selection(Document& document) {
    const std::string text = document.copy(document.selection());
    if (text.empty()) {
        show_message("The selection cannot be copied.");
    } else {
        QApplication::clipboard()->setText(to_qt(text));
    }
    return !text.empty();
}

void MainWindow::paste(Document& document, const QString& step_name, const std::string& text) {
    document.as_one_step(step_name, [&] {
        ElementIds added = document.paste(text);
        if (added.empty()) return show_message("There is nothing that can be added to this document.");
        document.select(std::move(added));
    });
}

void MainWindow::rename_selection(Document& document) {
    if (document.in_step()) return;
    const ElementId id = document.selection().size() == 1 ? document.selection().front() : "";
    const std::optional<std::string> old_name = id.empty() ? std::nullopt : document.name_of(id);
    if (!old_name) return show_message("Select one element that has a name.");
    if (current_tab()->view().rename_in_place(id)) return;
    const std::optional<QString> name = ask_text(this, "Rename", "New name:", to_qt(*old_name));
    // The file may have been reloaded while the dialog was open.
    if (!name || name->toStdString() == *old_name || !document.contains(id)) return;
    document.as_one_step("Rename", [&] { document.rename(id, name->toStdString()); });
}

}  // namespace ovenbird::editor
