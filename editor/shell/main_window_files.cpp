#include <QDesktopServices>
#include <QFileDialog>
#include <QMenu>
#include <QSettings>
#include <QUrl>

#include "bakers/pipeline/project_build.h"
#include "editor/shell/command_trust.h"
#include "editor/shell/inspector.h"
#include "editor/shell/main_window.h"
#include "editor/shell/panels.h"
#include "editor/shell/text.h"
#include "formats/common/text.h"

namespace ovenbird::editor {
namespace fs = std::filesystem;
namespace {

QString quoted_name(const fs::path& file) {
    return '"' + path_to_qt(file.filename()) + '"';
}

QString open_tabs_key(const fs::path& project) {
    return "tabs/" + path_to_qt(project).toUtf8().toPercentEncoding();
}

fs::path with_suffix(const QString& name, const EditorKind& kind) {
    const fs::path path = path_from_qt(name);
    return has_suffix(path, kind.suffix) ? path : path_from_qt(name + to_qt(kind.suffix));
}

QString file_filter(const EditorKind& kind) {
    return QString("%1 (*%2)").arg(kind.noun, to_qt(kind.suffix));
}

}  // namespace

bool MainWindow::open(const fs::path& path, Diagnostics& diagnostics) {
    if (const std::optional<fs::path> project = source::as_project_file(path)) {
        if (!open_project(*project, diagnostics)) return !diagnostics.has_errors();
        if (current_tab() != nullptr) return true;
        std::error_code ignored;
        for (const QString& tab :
             QSettings().value(open_tabs_key(workspace_.project_file())).toStringList()) {
            if (fs::exists(path_from_qt(tab), ignored)) open(path_from_qt(tab), diagnostics);
        }
        for (const fs::path& source : workspace_.sources()) {
            if (current_tab() == nullptr && workspace_.kind_of(source) != nullptr) open(source, diagnostics);
        }
        return !diagnostics.has_errors();
    }
    SourceFile* file = workspace_.open(path, diagnostics);
    if (file == nullptr) return false;
    if (workspace_.project_file().empty()) {
        const fs::path project = project_that_lists(path);
        if (!project.empty()) workspace_.open_project(project, diagnostics);
        remember_recent(project.empty() ? file->path() : project);
    }
    show_tab(*file);
    return true;
}

void MainWindow::open_or_report(const fs::path& path) {
    Diagnostics diagnostics;
    if (!open(path, diagnostics)) show_error(this, "Cannot open " + quoted_name(path), summary(diagnostics));
}

bool MainWindow::open_project(const fs::path& file, Diagnostics& diagnostics) {
    if (full_path(file) == workspace_.project_file()) return true;
    // Read first, so that a mistyped path closes nothing.
    const std::optional<Bytes> bytes = read_file(file, diagnostics);
    if (!bytes || !source::read_project(as_text(*bytes), file, diagnostics)) return false;
    if (!close_project() || !workspace_.open_project(file, diagnostics)) return false;
    remember_recent(workspace_.project_file());
    return true;
}

bool MainWindow::close_project() {
    QStringList open_tabs;
    for (DocumentTab* tab : tabs()) {
        if (!may_close(*tab)) return false;
        open_tabs << path_to_qt(tab->file().path());
    }
    if (!workspace_.project_file().empty())
        QSettings().setValue(open_tabs_key(workspace_.project_file()), open_tabs);
    for (DocumentTab* tab : tabs()) remove_tab(*tab);
    bake_.cancel();
    workspace_.close_project();
    return true;
}

void MainWindow::new_project(const fs::path& sample_source) {
    const std::optional<NewProject> chosen =
        ask_new_project(this, !setup_.sample_project.empty(), !sample_source.empty());
    if (!chosen) return;
    Diagnostics diagnostics;
    const fs::path sample = chosen->from_samples ? full_path(setup_.sample_project) : fs::path();
    if (!create_project(chosen->folder, chosen->name.toStdString(), sample, diagnostics)) {
        return show_error(this, "Cannot create the project", summary(diagnostics));
    }
    if (!chosen->from_samples || sample_source.empty()) return open_or_report(chosen->folder);
    if (open_project(chosen->folder / source::kProjectFileName, diagnostics)) {
        open_or_report(chosen->folder / sample_source.lexically_relative(sample.parent_path()));
    }
}

void MainWindow::new_source(const EditorKind& kind) {
    const QString title = QString("New ") + kind.noun;
    const fs::path folder = workspace_.project_file().parent_path();
    const QString name = folder.empty()
                             ? QFileDialog::getSaveFileName(this, title, {}, file_filter(kind), nullptr,
                                                            QFileDialog::DontConfirmOverwrite)
                             : ask_text(this, title, "Name of its file in the project:", "").value_or("");
    if (name.isEmpty()) return;
    const fs::path file = folder / with_suffix(name, kind);
    Diagnostics diagnostics;
    if (!workspace_.create(kind, file, diagnostics)) {
        return show_error(this, "Cannot create " + quoted_name(file), summary(diagnostics));
    }
    open_or_report(file);
}

void MainWindow::choose_and_open() {
    QString patterns = to_qt(source::kProjectFileName);
    for (const EditorKind& kind : workspace_.kinds()) patterns += " *" + to_qt(kind.suffix);
    const QString file =
        QFileDialog::getOpenFileName(this, "Open", path_to_qt(workspace_.project_file().parent_path()),
                                     "Projects and sources (" + patterns + ")");
    if (!file.isEmpty()) open_or_report(path_from_qt(file));
}

bool MainWindow::save(DocumentTab& tab) {
    SourceFile& file = tab.file();
    file.check_disk();
    show_file_states();
    if (file.disk() == SourceFile::Disk::changed || file.disk() == SourceFile::Disk::unreadable) {
        const QString answer = ask(
            this, quoted_name(file.path()) + " has changed on disk since you opened it.",
            "Overwriting it replaces those changes with your version.", {"Save As…", "Overwrite", "Cancel"});
        if (answer != "Overwrite") return answer != "Cancel" && save_as(tab);
        Diagnostics ignored;
        if (const auto theirs = read_bytes(file.path(), ignored))
            workspace_.autosave().back_up(file.path(), *theirs, ignored);
    }
    Diagnostics diagnostics;
    if (workspace_.save(file, diagnostics)) {
        show_message("Saved " + path_to_qt(file.path()));
        return true;
    }
    const QString details =
        summary(diagnostics) + "\n\nThe file is as it was, and your edits are still open here.";
    return ask(this, quoted_name(file.path()) + " was not saved.", details, {"Save As…", "Cancel"}) !=
               "Cancel" &&
           save_as(tab);
}

// The old tab stays as it is, since its undo steps name files relative to the old place.
bool MainWindow::save_as(DocumentTab& tab) {
    const EditorKind& kind = tab.file().kind();
    QFileDialog dialog(this, "Save As", path_to_qt(tab.file().path()), file_filter(kind));
    dialog.setAcceptMode(QFileDialog::AcceptSave);
    dialog.setOption(QFileDialog::DontConfirmOverwrite);
    if (dialog.exec() != QDialog::Accepted) return false;
    const fs::path target = full_path(with_suffix(dialog.selectedFiles().front(), kind));
    if (target == tab.file().path()) return save(tab);
    std::error_code ignored;
    if (fs::exists(target, ignored) &&
        ask(this, quoted_name(target) + " exists already.", "", {"Replace", "Cancel"}) != "Replace") {
        return false;
    }
    Diagnostics diagnostics;
    if (!tab.file().save_copy(target, diagnostics)) {
        show_error(this, quoted_name(target) + " was not saved.", summary(diagnostics));
        return false;
    }
    open_or_report(target);
    return true;
}

bool MainWindow::save_all() {
    inspector_->commit_typing();
    return std::ranges::all_of(tabs(),
                               [this](DocumentTab* tab) { return !tab->file().modified() || save(*tab); });
}

bool MainWindow::may_close(DocumentTab& tab) {
    inspector_->commit_typing();
    tab.document().cancel_step();
    if (!tab.file().modified()) return true;
    show_tab(tab.file());
    const QString answer = ask(this, "Save your changes to " + quoted_name(tab.file().path()) + "?", "",
                               {"Save", "Discard", "Cancel"});
    return answer == "Discard" || (answer == "Save" && save(tab));
}

void MainWindow::offer_recovery() {
    const std::vector<Autosave::Unsaved> abandoned = workspace_.autosave().abandoned();
    if (abandoned.empty()) return;
    QStringList names;
    for (const Autosave::Unsaved& unsaved : abandoned) names << path_to_qt(unsaved.file);
    const QString answer = ask(this, "The editor stopped with unsaved edits. Recover them?", names.join('\n'),
                               {"Recover", "Discard", "Later"});
    for (const Autosave::Unsaved& unsaved : abandoned) {
        if (answer == "Discard") workspace_.autosave().retire(unsaved);
        if (answer != "Recover") continue;
        const std::vector<DocumentTab*> open_tabs = tabs();
        const auto same =
            std::ranges::find(open_tabs, unsaved.file, [](DocumentTab* tab) { return tab->file().path(); });
        // Two crashes may have left edits to one file. The second waits for the next start.
        if (same != open_tabs.end() && (*same)->file().modified()) continue;
        if (same != open_tabs.end()) remove_tab(**same);
        Diagnostics diagnostics;
        if (workspace_.recover(unsaved, diagnostics) != nullptr) {
            open_or_report(unsaved.file);
        } else {
            show_error(this, "Cannot recover " + quoted_name(unsaved.file), summary(diagnostics));
        }
    }
}

void MainWindow::rename_file(const fs::path& file) {
    const std::optional<QString> name =
        ask_text(this, "Rename File",
                 "The project and its sources will follow the new name:", path_to_qt(file.filename()));
    if (!name) return;
    const EditorKind* kind = workspace_.kind_of(file);
    const fs::path target =
        file.parent_path() / (kind != nullptr ? with_suffix(*name, *kind) : path_from_qt(*name));
    Diagnostics diagnostics;
    if (target != file && !workspace_.rename(file, target, diagnostics)) {
        show_error(this, "Cannot rename " + quoted_name(file), summary(diagnostics));
    }
}

void MainWindow::show_files_menu(const QPoint& position) {
    QMenu menu(this);
    if (files_->itemAt(position) != nullptr) {
        const fs::path file = files_->current_file();
        const bool is_source = workspace_.kind_of(file) != nullptr;
        const bool listed = std::ranges::count(workspace_.sources(), file) > 0;
        if (is_source) menu.addAction("Open", [=, this] { open_or_report(file); });
        menu.addAction("Rename…", [=, this] { rename_file(file); });
        menu.addAction("Show Folder", [=] {
            QDesktopServices::openUrl(QUrl::fromLocalFile(path_to_qt(file.parent_path())));
        });
        if (is_source && !workspace_.project_file().empty()) {
            menu.addAction(listed ? "Remove from Project" : "Add to Project", [=, this] {
                Diagnostics diagnostics;
                if (!workspace_.set_in_project(file, !listed, diagnostics))
                    show_error(this, "Cannot change the project", summary(diagnostics));
            });
        }
        menu.addSeparator();
    }
    for (const EditorKind& kind : workspace_.kinds()) {
        menu.addAction(QString("New %1…").arg(kind.noun), [this, &kind] { new_source(kind); });
    }
    menu.exec(files_->viewport()->mapToGlobal(position));
}

void MainWindow::bake_project() {
    if (!save_all()) return;
    const fs::path project = workspace_.project_file();
    const fs::path folder = project.parent_path() / "build";
    show_message("Baking the project…");
    bake_.start([=, this](Progress& progress) -> BackgroundWork::Finish {
        Diagnostics diagnostics;
        const BuildResult result =
            build_project({.project = project, .folder = folder, .bake = {.may_run = is_trusted_command}},
                          progress, diagnostics);
        const std::size_t count = result.count(BuiltAsset::Outcome::baked);
        const std::size_t reused = result.count(BuiltAsset::Outcome::reused);
        Diagnostics errors;
        for (const Diagnostic& diagnostic : diagnostics.all()) {
            if (diagnostic.severity == Severity::error) errors.add(diagnostic);
        }
        return [=, this] {
            show_message(
                QString("Baked %1 %2 into %4, and reused %3")
                    .arg(count)
                    .arg(count == 1 ? "asset" : "assets", QString::number(reused), path_to_qt(folder)));
            if (errors.has_errors()) show_error(this, "Some sources did not bake.", summary(errors));
        };
    });
}

QStringList MainWindow::recent() const {
    QStringList paths = QSettings().value("recent").toStringList();
    paths.removeIf([](const QString& path) { return !QFile::exists(path); });
    return paths;
}

void MainWindow::remember_recent(const fs::path& path) {
    constexpr int kMostRecent = 10;
    QStringList paths = QStringList{path_to_qt(path)} + recent();
    paths.removeDuplicates();
    QSettings().setValue("recent", paths.mid(0, kMostRecent));
}

}  // namespace ovenbird::editor
