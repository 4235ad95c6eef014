#include "editor/shell/document_view.h"

#include <QSettings>
#include <QVBoxLayout>

#include "editor/shell/text.h"
#include "editor/shell/theme.h"

namespace ovenbird::editor {
namespace {

QString shortcut_key(const QAction& action) {
    return "shortcuts/" + action.objectName();
}

void set_shortcuts(QAction& action, const QList<QKeySequence>& shortcuts) {
    action.setShortcuts(shortcuts);
    const QString keys = action.shortcut().toString(QKeySequence::NativeText);
    action.setToolTip(QString("<b>%1</b> &nbsp;%2<br>%3")
                          .arg(action.objectName().toHtmlEscaped(), keys.toHtmlEscaped(),
                               action.statusTip().toHtmlEscaped()));
}

}  // namespace

QAction* make_action(QObject* parent, const ActionSpec& spec, std::function<void()> trigger) {
    auto* action = new QAction(spec.text, parent);
    action->setObjectName(QString(spec.text).remove(u'…'));
    action->setStatusTip(spec.tooltip);
    if (!spec.icon.isEmpty()) action->setIcon(icon(spec.icon));
    const QString keys = QSettings().value(shortcut_key(*action), spec.shortcut).toString();
    set_shortcuts(*action, keys.isEmpty() ? QList<QKeySequence>() : QKeySequence::listFromString(keys));
    if (trigger) QObject::connect(action, &QAction::triggered, parent, std::move(trigger));
    return action;
}

void rebind_action(QAction& action, const QList<QKeySequence>& shortcuts) {
    QSettings().setValue(shortcut_key(action), QKeySequence::listToString(shortcuts));
    set_shortcuts(action, shortcuts);
}

DocumentView::DocumentView() : tool_bar_(new QToolBar) {
    tool_bar_->setIconSize({20, 20});
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins({});
    column->setSpacing(0);
    column->addWidget(tool_bar_);
}

void DocumentView::show_problem(Document& document, const Diagnostic& problem) {
    if (!document.contains(problem.element)) return;
    document.select({problem.element});
    frame(document.selection());
}

QAction* DocumentView::add_action(const QString& menu, const ActionSpec& spec,
                                  std::function<void()> trigger) {
    return menu_entries_.emplace_back(MenuEntry{menu, make_action(this, spec, std::move(trigger))}).action;
}

void DocumentView::add_separator(const QString& menu) {
    menu_entries_.emplace_back(MenuEntry{menu, new QAction(this)}).action->setSeparator(true);
}

void DocumentView::set_content(QWidget* content) {
    static_cast<QVBoxLayout*>(layout())->addWidget(content, 1);
    setFocusProxy(content);
}

}  // namespace ovenbird::editor
