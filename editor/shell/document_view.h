// The widget in a document's tab, and the actions that it adds to the window.
#pragma once

#include <QAction>
#include <QToolBar>
#include <QWidget>

#include "editor/shell/document.h"

namespace ovenbird::editor {

struct ActionSpec {
    QString text;      ///< "Frame Selection". Tests, the palette and custom shortcuts find it by this.
    QString tooltip;   ///< A sentence on what it does.
    QString icon;      ///< May be empty.
    QString shortcut;  ///< "Ctrl+Shift+F", or several with "; " between them. May be empty.
};

/// It has the designer's own shortcut if they set one.
QAction* make_action(QObject* parent, const ActionSpec& spec, std::function<void()> trigger);
/// Changes the shortcut, and remembers it for actions of this text.
void rebind_action(QAction& action, const QList<QKeySequence>& shortcuts);

class DocumentView : public QWidget {
public:
    struct MenuEntry {
        QString menu;
        QAction* action;
    };

    DocumentView();

    /// Brings the elements into view. With none, the whole document.
    virtual void frame(const ElementIds& ids) = 0;
    /// After a click in the problems list. By default it selects and frames the element.
    virtual void show_problem(Document& document, const Diagnostic& problem);
    /// Takes a file dropped on the window that is no source or project. False when it has no use for it.
    virtual bool import_file(const std::filesystem::path& /*file*/) { return false; }
    /// The widget for a Field::Type::custom. It lives until the selection or its set of fields changes, and
    /// follows the document by itself.
    virtual QWidget* make_field_editor(const Field& /*field*/) { return nullptr; }
    /// Tried first by Rename. With false, the shell asks for the name in a dialog.
    virtual bool rename_in_place(const ElementId& /*id*/) { return false; }

    const std::vector<MenuEntry>& menu_entries() const { return menu_entries_; }

protected:
    /// While this tab is current, the action is in the palette and in the menu: "Edit", "View", or any other
    /// name for a menu of the kind's own. Add it to `tool_bar` too if it is used often.
    QAction* add_action(const QString& menu, const ActionSpec& spec, std::function<void()> trigger);
    void add_separator(const QString& menu);
    QToolBar& tool_bar() { return *tool_bar_; }
    /// The widget below the tool bar, which gets the keyboard.
    void set_content(QWidget* content);

private:
    QToolBar* tool_bar_;
    std::vector<MenuEntry> menu_entries_;
};

}  // namespace ovenbird::editor
