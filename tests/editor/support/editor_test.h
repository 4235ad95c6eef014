// Drives a real window with mouse and key events. Check with GoogleTest: a failed QVERIFY would pass.
// It also supplies main(). Run the programs under xvfb-run.
#pragma once

#include <QDialog>
#include <QTest>
#include <QTreeWidget>
#include <deque>

#include "editor/shell/main_window.h"
#include "tests/support/support.h"

namespace ovenbird::test {

/// Handles events until the condition holds. False after ten seconds.
[[nodiscard]] bool wait_until(const std::function<bool()>& condition);

class EditorTest : public ::testing::Test {
protected:
    EditorTest();
    /// Fails the test when a dialog that it expected never came.
    ~EditorTest() override;

    /// Shows a new window, with the settings and autosaves that this test's earlier windows left.
    void start(std::span<const editor::EditorKind> kinds, const std::filesystem::path& sample_project = {});
    /// Opens a project or source and waits for its preview.
    void open(const std::filesystem::path& path);
    /// Waits until no preview is due or running, and the panels have caught up.
    void settle();

    editor::DocumentTab& tab() const { return *window->current_tab(); }
    editor::Document& document() const { return tab().document(); }

    // Events enter at the window, so focus, grabs and shortcuts work as for a user. Points are the widget's.
    void hover(QWidget& widget, QPoint point, Qt::KeyboardModifiers keys = {});
    void press(QWidget& widget, QPoint point, Qt::MouseButton button = Qt::LeftButton,
               Qt::KeyboardModifiers keys = {});
    void release(QWidget& widget, QPoint point, Qt::MouseButton button = Qt::LeftButton,
                 Qt::KeyboardModifiers keys = {});
    void click(QWidget& widget, QPoint point, Qt::KeyboardModifiers keys = {});
    void double_click(QWidget& widget, QPoint point);
    /// In several moves.
    void drag(QWidget& widget, QPoint from, QPoint to, Qt::MouseButton button = Qt::LeftButton,
              Qt::KeyboardModifiers keys = {});
    /// Such as "Ctrl+Z", to whatever has the keyboard.
    void key(const char* keys);
    void type(const QString& text);
    /// Clicks the visible button with this text or accessible name.
    void click_button(const QString& text);
    /// Runs an action by typing its name into the command palette.
    void run(const QString& action);

    /// The inspector's widget for a field, or null.
    QWidget* field(const QString& label) const;
    /// Clicks a field's `part`th text box, replaces its text and presses Enter.
    void set_field(const QString& label, const QString& text, int part = 0);
    /// "outline", "problems" or "files".
    QTreeWidget& list(const char* name) const;
    /// Clicks the first row whose text contains this.
    void click_row(const char* list_name, const QString& text, Qt::KeyboardModifiers keys = {});

    /// Call before what opens the dialog. A dialog that nobody expects fails the test and is cancelled.
    void expect_dialog(std::function<void(QDialog&)> handle);
    /// Presses this button of the next message box, and keeps its text in `last_message`.
    void answer(const QString& button);
    /// Types into the next dialog, such as a file dialog, and presses Enter.
    void answer_text(const QString& text);

    TempFolder folder;  ///< For the test's own files.
    TempFolder home;    ///< Settings and autosaves.
    std::unique_ptr<editor::MainWindow> window;
    QString last_message;

private:
    void activate();
    void handle_dialog();

    std::deque<std::function<void(QDialog&)>> expected_dialogs_;
    QTimer dialog_poll_;
};

}  // namespace ovenbird::test
