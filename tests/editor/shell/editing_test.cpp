#include <QDockWidget>
#include <QKeySequenceEdit>
#include <QLineEdit>
#include <QSemaphore>
#include <QStatusBar>
#include <clocale>

#include "editor/shell/application.h"
#include "editor/shell/text.h"
#include "editor/shell/theme.h"
#include "tests/editor/shell/list_kind.h"

namespace ovenbird::test {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using Editing = ShellTest;

TEST_F(Editing, ChangingOneAxisOfSeveralElementsKeepsTheirOtherAxesAndIsOneStep) {
    click_row("outline", "a");
    click_row("outline", "b", Qt::ControlModifier);
    EXPECT_EQ(field("Position")->findChild<QLineEdit*>()->placeholderText(), "mixed");
    set_field("Position", "7,5");
    EXPECT_EQ(document().write(), "a 7.5 2\nb 7.5 4\n");
    key("Ctrl+Z");
    EXPECT_EQ(document().write(), kText);
    EXPECT_FALSE(tab().file().modified());
    key("Ctrl+Y");
    EXPECT_EQ(document().write(), "a 7.5 2\nb 7.5 4\n");
}

TEST_F(Editing, WhatIsNoNumberOrOutOfRangeIsExplained) {
    click_row("outline", "a");
    set_field("Position", "far");
    EXPECT_THAT(window->statusBar()->currentMessage().toStdString(), HasSubstr("not a number"));
    EXPECT_EQ(document().write(), kText);
    set_field("Position", "500");
    EXPECT_THAT(window->statusBar()->currentMessage().toStdString(), HasSubstr("from -100 to 100 m"));
    EXPECT_EQ(document().write(), "a 100 2\nb 3 4\n");
}

TEST_F(Editing, TypingGoesToTheElementThatItWasMeantFor) {
    click_row("outline", "a");
    click(*field("Position"), {20, 10});
    key("Ctrl+A");
    type("9");
    click_row("outline", "b");
    EXPECT_EQ(document().write(), "a 9 2\nb 3 4\n");
    click(*field("Position"), {20, 10});
    key("Ctrl+A");
    type("8");
    key("Ctrl+S");
    EXPECT_EQ(read_text(file), "a 9 2\nb 8 4\n");
}

TEST_F(Editing, EnterInAFieldGivesTheKeyboardBackToTheView) {
    set_x("a", 9);
    key("R");
    EXPECT_EQ(tab().view().property("rings").toInt(), 1);
}

TEST_F(Editing, DuplicatesRenamesCutsAndPastesAcrossDocuments) {
    click_row("outline", "a");
    key("Ctrl+D");
    EXPECT_THAT(document().selection(), ElementsAre("a2"));
    answer_text("c");
    key("F2");
    EXPECT_EQ(document().write(), "a 1 2\nb 3 4\nc 1 2\n");
    click_row("outline", "b");
    key("Ctrl+X");
    EXPECT_EQ(list("outline").topLevelItemCount(), 2);
    answer_text("two");
    key("Ctrl+N");
    key("Ctrl+V");
    EXPECT_EQ(document().write(), "b 3 4\n");
    key("Del");
    EXPECT_EQ(document().write(), "");
    key("Ctrl+Z");
    EXPECT_THAT(document().selection(), ElementsAre("b"));
    EXPECT_THAT(read_text(project), HasSubstr("two.list"));
}

TEST_F(Editing, AClickOnAProblemSelectsAndFramesItsElement) {
    set_x("b", -1);
    click_row("outline", "a");
    settle();
    click_row("problems", "b is negative");
    EXPECT_THAT(document().selection(), ElementsAre("b"));
    EXPECT_EQ(tab().view().property("framed"), "b");
    key("Ctrl+Z");
    settle();
    EXPECT_EQ(list("problems").topLevelItemCount(), 0);
}

TEST_F(Editing, ADocumentSeesUnsavedEditsToAFileThatItUses) {
    open(folder.write("user.list", "uses one.list\n"));
    const editor::Document& user = document();
    open(file);
    set_x("a", -1);
    settle();
    EXPECT_THAT(codes(user.problems()), ElementsAre("list.negative"));
    answer("Discard");
    key("Ctrl+W");
    settle();
    EXPECT_THAT(codes(user.problems()), ElementsAre());
}

TEST_F(Editing, AKindsActionsBelongToTheCurrentTab) {
    const QWidget& first = tab().view();
    open(folder.write("two.list", ""));
    key("R");
    run("Ring");
    EXPECT_EQ(first.property("rings").toInt(), 0);
    EXPECT_EQ(tab().view().property("rings").toInt(), 2);
}

TEST_F(Editing, AShortcutCanBeChangedAndIsRemembered) {
    expect_dialog([this](QDialog& dialog) {
        dialog.findChild<QLineEdit*>("search")->setText("Ring");
        dialog.findChild<QKeySequenceEdit*>()->setFocus();
        key("Ctrl+J");
    });
    run("Keyboard Shortcuts");
    start(list_kinds());
    open(file);
    key("R");
    EXPECT_EQ(tab().view().property("rings").toInt(), 0);
    key("Ctrl+J");
    EXPECT_EQ(tab().view().property("rings").toInt(), 1);
}

TEST_F(Editing, TheLayoutTheTabsAndRecentProjectsAreRemembered) {
    open(folder.write("two.list", ""));
    run("Outline Panel");
    key("Ctrl+Q");
    start(list_kinds());
    click_button(editor::path_to_qt(folder.path().filename()));
    EXPECT_EQ(window->workspace().files().size(), 2U);
    EXPECT_FALSE(window->findChild<QDockWidget*>("Outline")->isVisible());
    run("Reset Layout");
    EXPECT_TRUE(window->findChild<QDockWidget*>("Outline")->isVisible());
}

TEST_F(Editing, ASampleOpensAsACopy) {
    const TempFolder elsewhere;
    start(list_kinds(), project);
    expect_dialog([&](QDialog& dialog) {
        dialog.findChild<QLineEdit*>("Location")->setText(editor::path_to_qt(elsewhere.path()));
        type("Mine");
        key("Return");
    });
    click_button("One");
    ASSERT_NE(window->current_tab(), nullptr);
    EXPECT_EQ(document().path(), editor::full_path(elsewhere / "Mine/one.list"));
    EXPECT_EQ(document().write(), kText);
}

TEST_F(Editing, TheThemeChangesThePanelsAndTheIcons) {
    const auto lightness = [this] { return list("problems").grab().toImage().pixelColor(2, 2).lightness(); };
    const auto ink = [] { return editor::icon("add").pixmap(48).toImage().pixelColor(24, 24).lightness(); };
    EXPECT_LT(lightness(), 80);
    EXPECT_GT(ink(), 180);
    run("Light Theme");
    EXPECT_GT(lightness(), 180);
    EXPECT_LT(ink(), 80);
    run("Light Theme");
}

TEST(Application, KeepsTheDecimalPointWhateverTheLocale) {
    if (std::setlocale(LC_NUMERIC, "C.UTF-8") == nullptr) GTEST_SKIP() << "there is no second locale";
    editor::start_application();
    EXPECT_STREQ(std::setlocale(LC_NUMERIC, nullptr), "C");
}

TEST(BackgroundWork, ANewerJobCancelsAnOlderOneAndOnlyItFinishes) {
    editor::BackgroundWork work;
    QSemaphore started;
    std::vector<int> finished;
    work.start([&](Progress& progress) {
        started.release();
        while (progress.report("waiting", 0)) QThread::yieldCurrentThread();
        return [&] { finished.push_back(1); };
    });
    started.acquire();
    work.start([&](Progress&) { return [&] { finished.push_back(2); }; });
    EXPECT_TRUE(wait_until([&] { return !work.busy(); }));
    EXPECT_THAT(finished, ElementsAre(2));
}

}  // namespace
}  // namespace ovenbird::test
