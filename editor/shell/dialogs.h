// The shell's questions and messages. Text from files is always shown as plain text.
#pragma once

#include <QAction>
#include <QWidget>
#include <filesystem>
#include <optional>

namespace ovenbird::editor {

/// Gives the text of the button chosen. The first is the default, and the last is what Escape means.
QString ask(QWidget* parent, const QString& question, const QString& details, const QStringList& buttons);
void show_error(QWidget* parent, const QString& what_failed, const QString& details);
/// Nothing when cancelled or left empty.
std::optional<QString> ask_text(QWidget* parent, const QString& title, const QString& label,
                                const QString& text);

struct NewProject {
    QString name;
    std::filesystem::path folder;
    bool from_samples = false;
};
std::optional<NewProject> ask_new_project(QWidget* parent, bool offer_samples, bool from_samples);

struct Command {
    QString menu;
    QAction* action;
};
/// A list that narrows as the designer types. Enter runs the chosen action.
void show_command_palette(QWidget* window, const std::vector<Command>& commands);
void edit_shortcuts(QWidget* parent, const std::vector<Command>& commands);

}  // namespace ovenbird::editor
