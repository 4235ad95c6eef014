#include "editor/shell/dialogs.h"

#include <QComboBox>
#include <QCoreApplication>
#include <QDialogButtonBox>
#include <QFileDialog>
#include <QFormLayout>
#include <QHeaderView>
#include <QInputDialog>
#include <QKeyEvent>
#include <QKeySequenceEdit>
#include <QLabel>
#include <QLineEdit>
#include <QMessageBox>
#include <QPointer>
#include <QPushButton>
#include <QSettings>
#include <QStandardPaths>
#include <QTreeWidget>
#include <algorithm>

#include "editor/shell/document_view.h"
#include "editor/shell/text.h"
#include "editor/shell/theme.h"

namespace ovenbird::editor {
namespace {

QString run_message(QWidget* parent, QMessageBox::Icon sign, const QString& text, const QString& details,
                    const QStringList& buttons) {
    QMessageBox box(sign, "Ovenbird", "<b>" + text.toHtmlEscaped() + "</b>", QMessageBox::NoButton, parent);
    box.setInformativeText(plain_tooltip(details));
    for (const QString& label : buttons) {
        QPushButton* button = box.addButton(label, QMessageBox::AcceptRole);
        if (label == buttons.front()) box.setDefaultButton(button);
        box.setEscapeButton(button);
    }
    box.exec();
    return box.clickedButton() == nullptr ? buttons.back() : box.clickedButton()->text();
}

/// A search box over a list of actions.
class CommandList : public QWidget {
public:
    explicit CommandList(const std::vector<Command>& commands) {
        search->setPlaceholderText("Type to find an action or a file");
        search->addAction(icon("search"), QLineEdit::LeadingPosition);
        search->setObjectName("search");
        search->installEventFilter(this);
        list->setColumnCount(3);
        list->setHeaderHidden(true);
        list->setRootIsDecorated(false);
        list->setFocusPolicy(Qt::NoFocus);
        list->header()->setStretchLastSection(false);
        list->header()->setSectionResizeMode(QHeaderView::ResizeToContents);
        list->header()->setSectionResizeMode(0, QHeaderView::Stretch);
        auto* column = new QVBoxLayout(this);
        column->setContentsMargins({});
        column->addWidget(search);
        column->addWidget(list);
        for (const Command& command : commands) commands_.emplace_back(command.menu, command.action);
        connect(search, &QLineEdit::textChanged, this, &CommandList::fill);
        fill();
    }

    QAction* chosen() const {
        const QTreeWidgetItem* row = list->currentItem();
        return row == nullptr || row->isDisabled() ? nullptr
                                                   : commands_[row->data(0, Qt::UserRole).toUInt()].second;
    }

    void fill() {
        const QString typed = search->text().trimmed();
        std::vector<std::pair<int, unsigned>> ranked;
        for (unsigned i = 0; i < commands_.size(); ++i) {
            const auto& [menu, action] = commands_[i];
            if (!action) continue;
            const auto has_words = [&](const QString& text) {
                return std::ranges::all_of(typed.split(' '), [&](const QString& word) {
                    return text.contains(word, Qt::CaseInsensitive);
                });
            };
            const QString name = action->objectName();
            if (!has_words(menu + ' ' + name + ' ' + action->statusTip())) continue;
            const int rank = name.compare(typed, Qt::CaseInsensitive) == 0 ? 0
                             : name.startsWith(typed, Qt::CaseInsensitive) ? 1
                             : has_words(name)                             ? 2
                                                                           : 3;
            ranked.emplace_back(rank + (action->isEnabled() || offers_disabled ? 0 : 4), i);
        }
        std::ranges::sort(ranked);
        list->clear();
        for (const auto& [rank, index] : ranked) {
            const auto& [menu, action] = commands_[index];
            auto* row = new QTreeWidgetItem(
                list, {action->objectName(), menu, action->shortcut().toString(QKeySequence::NativeText)});
            row->setIcon(0, action->icon().isNull() ? icon("blank") : action->icon());
            row->setToolTip(0, plain_tooltip(action->statusTip()));
            row->setForeground(1, theme().faint_text);
            row->setData(0, Qt::UserRole, index);
            row->setDisabled(!action->isEnabled() && !offers_disabled);
        }
        list->setCurrentItem(list->topLevelItem(0));
    }

    QLineEdit* search = new QLineEdit;
    QTreeWidget* list = new QTreeWidget;
    bool offers_disabled = false;

private:
    bool eventFilter(QObject*, QEvent* event) override {
        if (event->type() != QEvent::KeyPress) return false;
        const int key = static_cast<QKeyEvent*>(event)->key();
        const bool moves =
            key == Qt::Key_Up || key == Qt::Key_Down || key == Qt::Key_PageUp || key == Qt::Key_PageDown;
        return moves && QCoreApplication::sendEvent(list, event);
    }

    std::vector<std::pair<QString, QPointer<QAction>>> commands_;
};

}  // namespace

QString ask(QWidget* parent, const QString& question, const QString& details, const QStringList& buttons) {
    return run_message(parent, QMessageBox::Warning, question, details, buttons);
}

void show_error(QWidget* parent, const QString& what_failed, const QString& details) {
    run_message(parent, QMessageBox::Critical, what_failed, details, {"OK"});
}

std::optional<QString> ask_text(QWidget* parent, const QString& title, const QString& label,
                                const QString& text) {
    QInputDialog dialog(parent);
    dialog.setWindowTitle(title);
    dialog.setLabelText(label);
    dialog.setTextValue(text);
    dialog.resize(380, dialog.sizeHint().height());
    if (dialog.exec() != QDialog::Accepted || dialog.textValue().trimmed().isEmpty()) return std::nullopt;
    return dialog.textValue().trimmed();
}

std::optional<NewProject> ask_new_project(QWidget* parent, bool offer_samples, bool from_samples) {
    constexpr const char* kLocationKey = "new_project_location";
    QDialog dialog(parent);
    dialog.setWindowTitle("New Project");
    dialog.setMinimumWidth(500);
    const QString documents = QStandardPaths::writableLocation(QStandardPaths::DocumentsLocation);
    auto* location = new QLineEdit(QSettings().value(kLocationKey, documents).toString());
    location->setObjectName("Location");
    location->setToolTip("The project gets a folder of its own in here.");
    QObject::connect(
        location->addAction(icon("open"), QLineEdit::TrailingPosition), &QAction::triggered, [&] {
            const QString folder = QFileDialog::getExistingDirectory(&dialog, "Location", location->text());
            if (!folder.isEmpty()) location->setText(folder);
        });
    const QString stem = from_samples ? "Ovenbird samples" : "My game";
    auto* name = new QLineEdit(stem);
    for (int n = 2; QDir(location->text()).exists(name->text()); ++n)
        name->setText(stem + ' ' + QString::number(n));
    name->setObjectName("Name");
    name->setToolTip("The name of the project and of its folder.");
    name->selectAll();
    auto* contents = new QComboBox;
    contents->setToolTip("The samples are copied, so change them as you like.");
    contents->addItem("Nothing");
    if (offer_samples) contents->addItem("A copy of the samples");
    contents->setCurrentIndex(from_samples ? 1 : 0);
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Cancel);
    QPushButton* create = buttons->addButton("Create", QDialogButtonBox::AcceptRole);
    create->setDefault(true);
    for (const QLineEdit* line : {name, location}) {
        QObject::connect(line, &QLineEdit::textChanged, [=] {
            create->setEnabled(!name->text().trimmed().isEmpty() && !location->text().isEmpty());
        });
    }
    QObject::connect(buttons, &QDialogButtonBox::accepted, &dialog, &QDialog::accept);
    QObject::connect(buttons, &QDialogButtonBox::rejected, &dialog, &QDialog::reject);
    auto* form = new QFormLayout(&dialog);
    form->addRow("Name", name);
    form->addRow("Location", location);
    form->addRow("Start with", contents);
    form->addRow(buttons);
    if (dialog.exec() != QDialog::Accepted) return std::nullopt;
    QSettings().setValue(kLocationKey, location->text());
    const QString chosen = name->text().trimmed();
    return NewProject{chosen, path_from_qt(QDir(location->text()).filePath(chosen)),
                      contents->currentIndex() == 1};
}

void show_command_palette(QWidget* window, const std::vector<Command>& commands) {
    auto* popup = new QFrame(window, Qt::Popup);
    popup->setObjectName("popup");
    popup->setAttribute(Qt::WA_DeleteOnClose);
    auto* list = new CommandList(commands);
    (new QVBoxLayout(popup))->addWidget(list);
    const auto run = [=] {
        QAction* action = list->chosen();
        if (action == nullptr) return;
        popup->close();
        QMetaObject::invokeMethod(action, &QAction::trigger, Qt::QueuedConnection);
    };
    QObject::connect(list->search, &QLineEdit::returnPressed, popup, run);
    QObject::connect(list->list, &QTreeWidget::itemClicked, popup, run);
    popup->resize(560, 400);
    popup->move(window->mapToGlobal(QPoint((window->width() - popup->width()) / 2, 60)));
    popup->show();
    list->search->setFocus();
}

void edit_shortcuts(QWidget* parent, const std::vector<Command>& commands) {
    QDialog dialog(parent);
    dialog.setWindowTitle("Keyboard Shortcuts");
    dialog.resize(560, 520);
    auto* list = new CommandList(commands);
    list->search->setPlaceholderText("Type to find an action");
    list->offers_disabled = true;
    list->fill();
    auto* keys = new QKeySequenceEdit;
    auto* note = new QLabel("Choose an action, click the box and press its new keys.");
    note->setTextFormat(Qt::PlainText);
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Close);
    const auto bind = [&](const QList<QKeySequence>& shortcuts) {
        QAction* chosen = list->chosen();
        if (chosen == nullptr) return;
        for (const Command& other : commands) {
            QList<QKeySequence> kept = other.action->shortcuts();
            if (other.action == chosen || shortcuts.empty() || kept.removeAll(shortcuts.front()) == 0)
                continue;
            rebind_action(*other.action, kept);
            note->setText(QString("\"%1\" no longer has these keys.").arg(other.action->objectName()));
        }
        rebind_action(*chosen, shortcuts);
        const int row = list->list->currentIndex().row();
        list->fill();
        list->list->setCurrentItem(list->list->topLevelItem(row));
        keys->clear();
    };
    QObject::connect(keys, &QKeySequenceEdit::keySequenceChanged, [&](const QKeySequence& pressed) {
        if (!pressed.isEmpty()) bind({pressed});
    });
    QObject::connect(buttons->addButton("No Shortcut", QDialogButtonBox::ResetRole), &QPushButton::clicked,
                     [&] { bind({}); });
    QObject::connect(buttons, &QDialogButtonBox::rejected, &dialog, &QDialog::reject);
    auto* column = new QVBoxLayout(&dialog);
    for (QWidget* widget : std::initializer_list<QWidget*>{list, note, keys, buttons})
        column->addWidget(widget);
    dialog.exec();
}

}  // namespace ovenbird::editor
