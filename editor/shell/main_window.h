// The editor's window. It names no kind: they all come from the table that it is given.
// main_window.cpp holds the layout and the tabs, main_window_files.cpp projects and files, and
// main_window_menus.cpp the actions.
#pragma once

#include <QMainWindow>
#include <QUndoGroup>

#include "editor/shell/dialogs.h"
#include "editor/shell/document_tab.h"
#include "editor/shell/workspace.h"

class QLabel;
class QProgressBar;
class QStackedWidget;
class QTabWidget;

namespace ovenbird::editor {

class FilesPanel;
class Inspector;
class OutlinePanel;
class ProblemsPanel;

struct EditorSetup {
    std::span<const EditorKind> kinds;
    std::filesystem::path sample_project;  ///< Empty when there is none.
    std::filesystem::path autosave_folder;
};

class MainWindow : public QMainWindow {
public:
    explicit MainWindow(const EditorSetup& setup);
    ~MainWindow() override;

    /// Opens a project, its folder or a source. It asks only before closing unsaved documents.
    bool open(const std::filesystem::path& path, Diagnostics& diagnostics);
    /// Offers what a crashed editor left unsaved, if anything.
    void offer_recovery();

    Workspace& workspace() { return workspace_; }
    /// Null when no document is open.
    DocumentTab* current_tab() const;
    /// Whether any preview or bake is due or running.
    bool busy() const;
    /// Every action in the menus.
    std::vector<Command> commands() const;

private:
    void closeEvent(QCloseEvent* event) override;
    void changeEvent(QEvent* event) override;
    void dragEnterEvent(QDragEnterEvent* event) override;
    void dropEvent(QDropEvent* event) override;

    void make_docks();
    void make_status_bar();
    std::vector<DocumentTab*> tabs() const;
    void show_tab(SourceFile& file);
    void remove_tab(DocumentTab& tab);
    void current_tab_changed();
    void show_file_states();
    void show_start_pages();
    void show_problems();
    void show_progress();
    void show_message(const QString& text);
    void go_to(const Diagnostic& problem);

    void make_menus();
    void make_file_menu();
    void make_edit_menu();
    void make_view_menu();
    QAction* add_action(QMenu* menu, const ActionSpec& spec, std::function<void()> trigger);
    /// Enabled while a document is open. It first takes what is being typed, and does nothing during a drag.
    QAction* add_tab_action(QMenu* menu, const ActionSpec& spec, std::function<void(DocumentTab&)> trigger);
    void install_view_actions();
    void enable_actions();
    void fill_recent_menu();
    void show_palette();
    bool copy_selection(Document& document);
    void paste(Document& document, const QString& step_name, const std::string& text);
    void rename_selection(Document& document);

    void open_or_report(const std::filesystem::path& path);
    bool open_project(const std::filesystem::path& file, Diagnostics& diagnostics);
    bool close_project();
    void new_project(const std::filesystem::path& sample_source);
    void new_source(const EditorKind& kind);
    void choose_and_open();
    bool save(DocumentTab& tab);
    bool save_as(DocumentTab& tab);
    bool save_all();
    bool may_close(DocumentTab& tab);
    void rename_file(const std::filesystem::path& file);
    void show_files_menu(const QPoint& position);
    void bake_project();
    void remember_recent(const std::filesystem::path& path);
    QStringList recent() const;

    EditorSetup setup_;
    Workspace workspace_;
    QUndoGroup undo_group_;
    BackgroundWork bake_;

    QStackedWidget* pages_ = nullptr;   ///< The workbench, and the welcome page.
    QMainWindow* workbench_ = nullptr;  ///< Holds the docks.
    QStackedWidget* centre_ = nullptr;  ///< The tabs, and the project's start page.
    QTabWidget* tabs_ = nullptr;
    FilesPanel* files_ = nullptr;
    OutlinePanel* outline_ = nullptr;
    Inspector* inspector_ = nullptr;
    ProblemsPanel* problems_ = nullptr;
    QDockWidget* problems_dock_ = nullptr;
    QLabel* stage_ = nullptr;
    QProgressBar* progress_ = nullptr;
    QByteArray default_layout_;

    QMenu* file_menu_ = nullptr;
    QMenu* edit_menu_ = nullptr;
    QMenu* view_menu_ = nullptr;
    QMenu* help_menu_ = nullptr;
    QMenu* recent_menu_ = nullptr;
    QList<QAction*> tab_actions_;
    QList<QAction*> selection_actions_;
    QList<QAction*> project_actions_;
    /// The current tab's connections and menus die with it.
    std::unique_ptr<QObject> tab_scope_;
};

}  // namespace ovenbird::editor
