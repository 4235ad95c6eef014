#include "tests/editor/support/editor_test.h"

#include <QAbstractButton>
#include <QApplication>
#include <QLineEdit>
#include <QMessageBox>
#include <QScrollArea>
#include <QSettings>
#include <QTextDocumentFragment>

#include "editor/shell/application.h"
#include "editor/shell/field_editor.h"
#include "editor/shell/text.h"

namespace ovenbird::test {
namespace {

QWindow* window_of(const QWidget& widget) {
    return widget.window()->windowHandle();
}

QPoint in_window(const QWidget& widget, QPoint point) {
    return widget.mapTo(widget.window(), point);
}

/// Runs timers that are due at once, and the layouts and deletions that they cause.
void catch_up() {
    for (int round = 0; round < 3; ++round) {
        QCoreApplication::processEvents();
        QCoreApplication::sendPostedEvents(nullptr, QEvent::DeferredDelete);
    }
}

// Focus events come late from a busy X server, and a dialog's parent counts as active with it. So ask until
// the keyboard itself is there.
void activate_window(QWidget& widget) {
    const auto has_keyboard = [&] {
        return QGuiApplication::focusWindow() == widget.windowHandle() &&
               QApplication::activeWindow() == &widget;
    };
    if (has_keyboard()) return;
    EXPECT_TRUE(QTest::qWaitForWindowExposed(&widget));
    EXPECT_TRUE(wait_until([&] {
        widget.activateWindow();
        QGuiApplication::sync();
        return has_keyboard();
    }));
}

}  // namespace

bool wait_until(const std::function<bool()>& condition) {
    return QTest::qWaitFor(condition, 10000);
}

EditorTest::EditorTest() {
    QSettings::setPath(QSettings::IniFormat, QSettings::UserScope, editor::path_to_qt(home.path()));
    QObject::connect(&dialog_poll_, &QTimer::timeout, [this] { handle_dialog(); });
    dialog_poll_.start(5);
}

EditorTest::~EditorTest() {
    EXPECT_TRUE(expected_dialogs_.empty()) << "an expected dialog never opened";
}

void EditorTest::start(std::span<const editor::EditorKind> kinds,
                       const std::filesystem::path& sample_project) {
    window.reset();
    window = std::make_unique<editor::MainWindow>(editor::EditorSetup{kinds, sample_project, home.path()});
    window->show();
    activate();
}

void EditorTest::open(const std::filesystem::path& path) {
    Diagnostics diagnostics;
    ASSERT_TRUE(window->open(path, diagnostics)) << printed(diagnostics);
    settle();
}

void EditorTest::settle() {
    catch_up();
    EXPECT_TRUE(QTest::qWaitFor([this] { return !window->busy(); }, 120000));
    catch_up();
}

// No window manager gives the keyboard back after a dialog.
void EditorTest::activate() {
    if (QApplication::activePopupWidget() != nullptr) return;
    QWidget* modal = QApplication::activeModalWidget();
    if (modal != nullptr || window->isVisible()) activate_window(modal != nullptr ? *modal : *window);
}

void EditorTest::hover(QWidget& widget, QPoint point, Qt::KeyboardModifiers keys) {
    QTest::mouseEvent(QTest::MouseMove, window_of(widget), Qt::NoButton, keys, in_window(widget, point));
}

void EditorTest::press(QWidget& widget, QPoint point, Qt::MouseButton button, Qt::KeyboardModifiers keys) {
    activate();
    hover(widget, point, keys);
    QTest::mousePress(window_of(widget), button, keys, in_window(widget, point));
}

void EditorTest::release(QWidget& widget, QPoint point, Qt::MouseButton button, Qt::KeyboardModifiers keys) {
    QTest::mouseRelease(window_of(widget), button, keys, in_window(widget, point));
    catch_up();
}

void EditorTest::click(QWidget& widget, QPoint point, Qt::KeyboardModifiers keys) {
    press(widget, point, Qt::LeftButton, keys);
    release(widget, point, Qt::LeftButton, keys);
}

void EditorTest::double_click(QWidget& widget, QPoint point) {
    activate();
    hover(widget, point);
    QTest::mouseDClick(window_of(widget), Qt::LeftButton, {}, in_window(widget, point));
    catch_up();
}

void EditorTest::drag(QWidget& widget, QPoint from, QPoint to, Qt::MouseButton button,
                      Qt::KeyboardModifiers keys) {
    constexpr int kMoves = 4;
    press(widget, from, button, keys);
    for (int move = 1; move <= kMoves; ++move) hover(widget, from + (to - from) * move / kMoves, keys);
    release(widget, to, button, keys);
}

void EditorTest::key(const char* keys) {
    activate();
    const QKeyCombination combination = QKeySequence(keys)[0];
    // The press may close the window that it goes to.
    for (const bool down : {true, false}) {
        if (QWindow* target = QGuiApplication::focusWindow()) {
            QTest::simulateEvent(target, down, combination.key(), combination.keyboardModifiers(), {}, false);
        }
    }
    catch_up();
}

void EditorTest::type(const QString& text) {
    activate();
    for (const QChar letter : text) {
        const int code = letter.toUpper().unicode();
        for (const bool down : {true, false})
            QTest::simulateEvent(QGuiApplication::focusWindow(), down, code, {}, letter, false);
    }
    catch_up();
}

void EditorTest::click_button(const QString& text) {
    catch_up();
    for (QAbstractButton* button : window->findChildren<QAbstractButton*>()) {
        if (button->isVisible() && (button->text() == text || button->accessibleName() == text)) {
            return click(*button, button->rect().center());
        }
    }
    ADD_FAILURE() << "there is no button " << text.toStdString();
}

void EditorTest::run(const QString& action) {
    const auto commands = window->commands();
    ASSERT_TRUE(std::ranges::any_of(commands,
                                    [&](const editor::Command& command) {
                                        return command.action->objectName() == action &&
                                               command.action->isEnabled();
                                    }))
        << "there is no enabled action " << action.toStdString();
    key("Ctrl+Shift+P");
    ASSERT_NE(QApplication::activePopupWidget(), nullptr);
    type(action);
    key("Return");
}

QWidget* EditorTest::field(const QString& label) const {
    catch_up();
    for (QWidget* widget : window->findChildren<QWidget*>(label)) {
        if (dynamic_cast<editor::FieldEditor*>(widget) != nullptr && widget->isVisible()) return widget;
    }
    return nullptr;
}

void EditorTest::set_field(const QString& label, const QString& text, int part) {
    QWidget* editor = field(label);
    ASSERT_NE(editor, nullptr) << "there is no field " << label.toStdString();
    QLineEdit* line = editor->findChildren<QLineEdit*>().value(part);
    ASSERT_NE(line, nullptr);
    for (QScrollArea* area : window->findChildren<QScrollArea*>()) area->ensureWidgetVisible(line);
    click(*line, line->rect().center());
    key("Ctrl+A");
    key("Backspace");
    type(text);
    key("Return");
}

QTreeWidget& EditorTest::list(const char* name) const {
    catch_up();
    return *window->findChild<QTreeWidget*>(name);
}

void EditorTest::click_row(const char* list_name, const QString& text, Qt::KeyboardModifiers keys) {
    QTreeWidget& tree = list(list_name);
    QTreeWidgetItem* row = tree.findItems(text, Qt::MatchContains | Qt::MatchRecursive).value(0);
    ASSERT_NE(row, nullptr) << "there is no row " << text.toStdString();
    tree.scrollToItem(row);
    click(*tree.viewport(), tree.visualRect(tree.indexFromItem(row)).center(), keys);
}

void EditorTest::expect_dialog(std::function<void(QDialog&)> handle) {
    expected_dialogs_.push_back(std::move(handle));
}

void EditorTest::answer(const QString& button) {
    expect_dialog([this, button](QDialog& dialog) {
        const auto* box = qobject_cast<QMessageBox*>(&dialog);
        ASSERT_NE(box, nullptr);
        last_message =
            QTextDocumentFragment::fromHtml(box->text() + "<br>" + box->informativeText()).toPlainText();
        for (QAbstractButton* choice : box->buttons()) {
            if (choice->text() == button) return click(*choice, choice->rect().center());
        }
        FAIL() << "there is no button " << button.toStdString() << " for: " << last_message.toStdString();
    });
}

void EditorTest::answer_text(const QString& text) {
    expect_dialog([this, text](QDialog& dialog) {
        auto* line = qobject_cast<QLineEdit*>(dialog.focusWidget());
        ASSERT_NE(line, nullptr);
        // At one go, so that no list of completions opens over the dialog.
        line->setText(text);
        key("Return");
    });
}

void EditorTest::handle_dialog() {
    auto* dialog = qobject_cast<QDialog*>(QApplication::activeModalWidget());
    if (dialog == nullptr || !dialog->isVisible()) return;
    if (expected_dialogs_.empty()) {
        const auto* box = qobject_cast<QMessageBox*>(dialog);
        ADD_FAILURE()
            << "an unexpected dialog: "
            << (box != nullptr ? box->text() + box->informativeText() : dialog->windowTitle()).toStdString();
    } else {
        activate();
        const auto handle = std::move(expected_dialogs_.front());
        expected_dialogs_.pop_front();
        handle(*dialog);
    }
    if (dialog->isVisible()) dialog->reject();
}

}  // namespace ovenbird::test

int main(int argc, char** argv) {
    ::testing::InitGoogleMock(&argc, argv);
    // Qt aborts without a display, and listing needs none.
    if (GTEST_FLAG_GET(list_tests)) return RUN_ALL_TESTS();
    ovenbird::editor::prepare_application();
    QCoreApplication::setAttribute(Qt::AA_DontUseNativeDialogs);
    const QApplication application(argc, argv);
    const ovenbird::test::TempFolder settings;
    QSettings::setPath(QSettings::IniFormat, QSettings::UserScope,
                       ovenbird::editor::path_to_qt(settings.path()));
    ovenbird::editor::start_application();
    return RUN_ALL_TESTS();
}
