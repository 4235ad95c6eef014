// No work is lost. Several of these are accidents that other editors have had.
#include <QApplication>
#include <QProcess>

#include "editor/shell/text.h"
#include "tests/editor/shell/list_kind.h"

namespace ovenbird::test {
namespace {

namespace fs = std::filesystem;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using Disk = editor::SourceFile::Disk;
using Saving = ShellTest;

constexpr const char* kEdited = "a 9 2\nb 3 4\n";

std::vector<std::string> texts_in(const fs::path& folder) {
    std::vector<std::string> texts;
    for (const auto& entry : fs::directory_iterator(folder)) texts.push_back(read_text(entry));
    return texts;
}

TEST_F(Saving, AFullDiskLeavesTheOldFileAndADirtyDocument) {
    set_x("a", 9);
    answer("Cancel");
    {
        const FullDisk full(4);
        key("Ctrl+S");
    }
    EXPECT_THAT(last_message.toStdString(), HasSubstr("was not saved"));
    EXPECT_EQ(read_text(file), kText);
    EXPECT_TRUE(window->isWindowModified());
    key("Ctrl+S");
    EXPECT_EQ(read_text(file), kEdited);
    EXPECT_FALSE(window->isWindowModified());
}

TEST_F(Saving, AReadOnlyFileSaysSoKeepsTheWindowOpenAndOffersAnotherPlace) {
    change_outside(file, "uses two.list\na 1 2\n");
    fs::permissions(file, fs::perms::owner_read);
    set_x("a", 9);
    answer("Save");
    answer("Cancel");
    key("Ctrl+Q");
    EXPECT_THAT(last_message.toStdString(), HasSubstr("read-only"));
    EXPECT_TRUE(window->isVisible());
    EXPECT_TRUE(tab().file().modified());

    fs::create_directory(folder / "inner");
    answer("Save As…");
    answer_text(editor::path_to_qt(folder / "inner/copy"));
    key("Ctrl+S");
    EXPECT_EQ(read_text(folder / "inner/copy.list"), "uses ../two.list\na 9 2\n");
}

TEST_F(Saving, ClosingAsksAndEvenADiscardLeavesABackup) {
    set_x("a", 9);
    answer("Cancel");
    key("Ctrl+W");
    ASSERT_NE(window->current_tab(), nullptr);
    const fs::path backups = window->workspace().autosave().backup_folder(document().path());
    answer("Discard");
    key("Ctrl+W");
    EXPECT_EQ(window->current_tab(), nullptr);
    EXPECT_EQ(read_text(file), kText);
    EXPECT_THAT(texts_in(backups), ::testing::Contains(kEdited));
}

TEST_F(Saving, SaveAllThatFailsAtAnyFileLeavesEveryFileWhole) {
    const std::vector<fs::path> files{file, folder.write("two.list", kText),
                                      folder.write("three.list", kText)};
    for (const fs::path& each : files) {
        open(each);
        set_x("a", 9);
        fs::permissions(each, fs::perms::owner_read);
    }
    for (std::size_t failing = 0; failing < files.size(); ++failing) {
        answer("Cancel");
        key("Ctrl+Shift+S");
        for (std::size_t i = 0; i < files.size(); ++i) {
            EXPECT_EQ(read_text(files[i]), i < failing ? kEdited : kText);
            EXPECT_EQ(window->workspace().find(files[i])->modified(), i >= failing);
        }
        fs::permissions(files[failing], fs::perms::owner_write, fs::perm_options::add);
    }
}

TEST_F(Saving, AFileKeepsItsOwnBytesWhileItsContentsAreTheSame) {
    const std::string odd = "\uFEFFb  3 4\r\n\r\na 1.0 2\r\n";
    open(folder.write("odd.list", odd));
    key("Ctrl+S");
    EXPECT_EQ(read_text(folder / "odd.list"), odd);
    set_x("a", 9);
    key("Ctrl+S");
    EXPECT_EQ(read_text(folder / "odd.list"), kEdited);
    key("Ctrl+Z");
    key("Ctrl+S");
    Diagnostics diagnostics;
    EXPECT_EQ(editor::read_bytes(folder / "odd.list", diagnostics), odd);
}

TEST_F(Saving, TextThatWouldNotOpenAgainNeverReplacesTheFile) {
    click_row("outline", "a");
    answer_text("two words");
    key("F2");
    answer("Cancel");
    key("Ctrl+S");
    EXPECT_EQ(read_text(file), kText);
}

TEST_F(Saving, ACleanDocumentFollowsEveryReplacementOfItsFile) {
    for (const char* text : {"c 1 1\n", "d 2 2\n", "e 3 3\n"}) {
        change_outside(file, text);
        EXPECT_EQ(document().write(), text);
        EXPECT_FALSE(tab().file().modified());
    }
}

TEST_F(Saving, AnOutsideChangeAsksWhenThereAreEditsAndReloadCanBeUndone) {
    set_x("a", 9);
    change_outside(file, "c 1 1\n");
    EXPECT_EQ(document().write(), kEdited);
    click_button("Reload");
    EXPECT_EQ(document().write(), "c 1 1\n");
    key("Ctrl+Z");
    EXPECT_EQ(document().write(), kEdited);
    change_outside(file, "d 2 2\n");
    click_button("Keep Mine");
    key("Ctrl+S");
    EXPECT_EQ(read_text(file), kEdited);
}

TEST_F(Saving, ASaveNeverSilentlyOverwritesAnOutsideChange) {
    set_x("a", 9);
    folder.write("one.list", "c 1 1\n");
    answer("Cancel");
    key("Ctrl+S");
    EXPECT_EQ(read_text(file), "c 1 1\n");
    answer("Overwrite");
    key("Ctrl+S");
    EXPECT_EQ(read_text(file), kEdited);
    EXPECT_THAT(texts_in(window->workspace().autosave().backup_folder(document().path())),
                ::testing::Contains("c 1 1\n"));
}

TEST_F(Saving, AMergeConflictOrADeletedFileLeavesTheDocumentAsItWas) {
    change_outside(file, "<<<<<<< HEAD\n");
    EXPECT_EQ(tab().file().disk(), Disk::unreadable);
    EXPECT_EQ(document().write(), kText);
    fs::remove(file);
    EXPECT_TRUE(wait_until([this] { return tab().file().disk() == Disk::missing; }));
    EXPECT_TRUE(window->isWindowModified());
    key("Ctrl+S");
    EXPECT_EQ(read_text(file), kText);
}

TEST_F(Saving, AMissingDependencyIsAProblemUntilItAppears) {
    open(folder.write("user.list", "uses later/other.list\n"));
    EXPECT_THAT(codes(document().problems()), ElementsAre("file.missing"));
    fs::create_directory(folder / "later");
    folder.write("later/other.list", kText);
    EXPECT_TRUE(wait_until([this] { return document().problems().all().empty(); }));
}

TEST_F(Saving, RenamingAFileMendsItsDependentsAndKeepsTheirUnsavedEdits) {
    folder.write("closed.list", "uses one.list\n");
    folder.write("ovenbird.json", R"({"version": 1, "sources": ["one.list", "closed.list"]})");
    open(folder.write("user.list", "uses one.list\nu 1 1\n"));
    set_x("u", 5);
    click_row("files", "one.list");
    answer_text("first");
    key("F2");
    settle();
    EXPECT_FALSE(fs::exists(file));
    EXPECT_EQ(read_text(folder / "first.list"), kText);
    EXPECT_THAT(read_text(project), HasSubstr("first.list"));
    EXPECT_EQ(read_text(folder / "closed.list"), "uses first.list\n");
    EXPECT_EQ(read_text(folder / "user.list"), "uses first.list\nu 1 1\n");
    const editor::SourceFile& user = *window->workspace().find(folder / "user.list");
    EXPECT_EQ(user.text(), "uses first.list\nu 5 1\n");
    EXPECT_TRUE(user.modified());
    EXPECT_EQ(user.disk(), Disk::in_step);
}

TEST_F(Saving, ARenameThatCannotFinishKeepsTheOldFile) {
    fs::permissions(folder.write("closed.list", "uses one.list\n"), fs::perms::owner_read);
    folder.write("ovenbird.json", R"({"version": 1, "sources": ["one.list", "closed.list"]})");
    Diagnostics diagnostics;
    EXPECT_FALSE(window->workspace().rename(editor::full_path(file), editor::full_path(folder / "first.list"),
                                            diagnostics));
    EXPECT_EQ(read_text(file), kText);
    EXPECT_EQ(read_text(folder / "first.list"), kText);
}

TEST_F(Saving, BackupsRotateAndStrayFilesNeitherStopThemNorGo) {
    const editor::Autosave& autosave = window->workspace().autosave();
    const fs::path backups = autosave.backup_folder(document().path());
    Diagnostics diagnostics;
    write_file(backups / "crash.list", "stray", diagnostics);
    write_file(home / "unsaved/editor-gone/junk.unsaved", "stray", diagnostics);
    for (std::size_t i = 0; i < editor::Autosave::kBackupsPerFile + 3; ++i) {
        ASSERT_TRUE(autosave.back_up(document().path(), "v" + std::to_string(i), diagnostics));
        QThread::msleep(2);
    }
    const std::vector<std::string> kept = texts_in(backups);
    EXPECT_THAT(kept,
                ::testing::AllOf(::testing::SizeIs(51), ::testing::IsSupersetOf({"stray", "v3", "v52"})));
    EXPECT_TRUE(autosave.abandoned().empty());
}

// The editor that the next test starts and kills. It edits one list, and a new one that it never saves.
void edit_and_wait() {
    const fs::path folder = editor::path_from_qt(qEnvironmentVariable("CRASH_FOLDER"));
    editor::MainWindow window({list_kinds(), {}, editor::path_from_qt(qEnvironmentVariable("CRASH_HOME"))});
    Diagnostics diagnostics;
    window.workspace().create(list_kinds().front(), folder / "new.list", diagnostics);
    for (const char* name : {"one.list", "new.list"}) {
        ASSERT_TRUE(window.open(folder / name, diagnostics));
        window.current_tab()->document().paste("z 5 5");
    }
    QTest::qWait(60000);
}

TEST_F(Saving, EditsAreRecoveredAfterTheEditorIsKilled) {
    if (qEnvironmentVariableIsSet("CRASH_FOLDER")) return edit_and_wait();
    QProcess other;
    QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
    environment.insert("CRASH_FOLDER", editor::path_to_qt(folder.path()));
    environment.insert("CRASH_HOME", editor::path_to_qt(home.path()));
    environment.insert("TMPDIR", editor::path_to_qt(folder.path()));
    other.setProcessEnvironment(environment);
    other.start(QApplication::applicationFilePath(),
                {"--gtest_filter=Saving.EditsAreRecoveredAfterTheEditorIsKilled"});
    const auto records = [this] {
        return std::ranges::count_if(fs::recursive_directory_iterator(home.path()), [](const auto& entry) {
            return entry.path().extension() == ".unsaved";
        });
    };
    ASSERT_TRUE(QTest::qWaitFor([&] { return records() == 2; }, 50000));
    EXPECT_TRUE(window->workspace().autosave().abandoned().empty()) << "a running editor's edits are its own";
    other.kill();
    other.waitForFinished();
    fs::remove(folder / "new.list");

    answer("Later");
    window->offer_recovery();
    answer("Recover");
    window->offer_recovery();
    EXPECT_EQ(read_text(file), kText);
    key("Ctrl+Shift+S");
    EXPECT_EQ(read_text(file), std::string(kText) + "z 5 5\n");
    EXPECT_EQ(read_text(folder / "new.list"), "z 5 5\n");
    EXPECT_EQ(records(), 0);
}

}  // namespace
}  // namespace ovenbird::test
