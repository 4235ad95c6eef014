// ovenbird-editor as a program.
#include <QApplication>
#include <QProcess>

#include "editor/kinds.h"
#include "editor/shell/text.h"
#include "tests/editor/nav/level_test.h"

namespace ovenbird::test {
namespace {

using ::testing::HasSubstr;

class Program : public EditorTest {
protected:
    Outcome run_editor(const QStringList& arguments, const QStringList& variables = {}) {
        QProcess editor;
        editor.setWorkingDirectory(editor::path_to_qt(folder.path()));
        editor.start("env", variables + QStringList{QApplication::applicationDirPath() + "/ovenbird-editor"} +
                                arguments);
        EXPECT_TRUE(editor.waitForFinished(120000));
        EXPECT_EQ(editor.exitStatus(), QProcess::NormalExit);
        return {editor.exitCode(), editor.readAllStandardOutput().toStdString(),
                editor.readAllStandardError().toStdString()};
    }

    void SetUp() override {
        folder.write("yard.obj", yard_mesh());
        folder.write("yard.level.json", R"({"version": 1, "meshes": [{"id": "yard", "file": "yard.obj"}]})");
    }

    QImage picture() const { return QImage(editor::path_to_qt(folder / "shot.png")); }
};

TEST_F(Program, TheScreenshotWaitsForTheNavmeshAndHasEveryPixelOfAHiDpiScreen) {
    ASSERT_EQ(run_editor({"yard.level.json", "--screenshot", "shot.png"}, {"QT_SCALE_FACTOR=2"}).status, 0);
    const QImage shot = picture();
    ASSERT_EQ(shot.width(), 2880);
    EXPECT_NEAR(shot.pixelColor(shot.width() / 2, shot.height() / 2).hue(), 194, 10);
}

TEST_F(Program, WithoutOpenGlALevelStillOpens) {
    for (const char* variable : {"QT_QPA_PLATFORM=offscreen", "QT_XCB_GL_INTEGRATION=none"}) {
        std::filesystem::remove(folder / "shot.png");
        EXPECT_EQ(
            run_editor({"yard.level.json", "--select", "yard:Floor", "--screenshot", "shot.png"}, {variable})
                .status,
            0);
        EXPECT_EQ(picture().width(), 1440);
    }
}

TEST_F(Program, WhatCannotBeOpenedIsNamedAndLeftAlone) {
    const std::string newer = R"({"version": 999, "holograms": []})";
    folder.write("newer.level.json", newer);
    for (const char* input : {"newer.level.json", "missing.level.json", "yard.obj"}) {
        const Outcome outcome =
            run_editor({input, "--screenshot", "shot.png"}, {"QT_QPA_PLATFORM=offscreen"});
        EXPECT_EQ(outcome.status, 1);
        EXPECT_THAT(outcome.err, HasSubstr(input));
    }
    EXPECT_EQ(read_text(folder / "newer.level.json"), newer);
    EXPECT_TRUE(picture().isNull());
}

TEST_F(Program, WithoutADisplayItSaysSoAndStillGivesHelp) {
    const QStringList no_display{"DISPLAY=", "WAYLAND_DISPLAY=", "QT_QPA_PLATFORM="};
    EXPECT_THAT(run_editor({"--help"}, no_display).out, HasSubstr("--screenshot"));
    EXPECT_THAT(run_editor({}, no_display).err, HasSubstr("no display"));
    EXPECT_EQ(run_editor({"--sreenshot"}, no_display).status, 2);
}

TEST_F(Program, EverySampleSurvivesASaveWithNoEdit) {
    const editor::Workspace workspace(editor::editor_kinds(), home.path());
    int count = 0;
    for (const std::filesystem::path& sample :
         editor::sources_of(source_folder() / "samples/ovenbird.json")) {
        const editor::EditorKind* kind = workspace.kind_of(sample);
        if (kind == nullptr) continue;
        Diagnostics diagnostics;
        const auto first = editor::SourceFile::open(*kind, sample, diagnostics);
        ASSERT_NE(first, nullptr) << printed(diagnostics);
        EXPECT_EQ(first->text(), read_text(sample));
        const auto second = editor::SourceFile::open(
            *kind, folder.write(sample.filename(), first->document().write()), diagnostics);
        ASSERT_NE(second, nullptr) << printed(diagnostics);
        EXPECT_EQ(second->document().write(), first->document().write());
        ++count;
    }
    EXPECT_GT(count, 0);
}

}  // namespace
}  // namespace ovenbird::test
