// The samples, campaigns of several files, levels, and other people's formats.
#include "editor/shell/text.h"
#include "tests/editor/quest/quest_editor_test.h"

namespace ovenbird::editor::quests {
namespace {

using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using Kind = Verdict::Kind;

constexpr const char* kRoot = R"("includes": ["part.quest.json"],
    "steps": [{"id": "wake", "title": "Wake", "instant": true, "position": [0, 0]}],
    "goals": [{"id": "end", "title": "End", "when": [{"after": "leave"}], "position": [300, 0]}])";
constexpr const char* kPart = R"(
    "steps": [{"id": "leave", "title": "Leave", "instant": true, "when": [{"after": "wake"}], "position": [0, 0]}])";

class Campaigns : public QuestEditorTest {
protected:
    void open_sample(const char* name) {
        std::filesystem::copy(
            test::source_folder() / "samples", folder.path(),
            std::filesystem::copy_options::recursive | std::filesystem::copy_options::skip_existing);
        open(folder / "quests" / name);
        canvas().setFocus();
    }

    void watch_replay() {
        ASSERT_TRUE(test::wait_until([&] { return !view().is_replaying(); }));
    }

    std::string export_as(const QString& action, const char* name) {
        answer_text(path_to_qt(folder / name));
        run(action);
        return test::read_text(folder / name);
    }
};

TEST_F(Campaigns, TheTutorialWorksAsWritten) {
    open_sample("stuck.quest.json");
    ASSERT_EQ(verdict(), Kind::soft_lock);
    click_button("Replay");
    watch_replay();
    EXPECT_EQ(mark("Unlock the wine cellar").badge, "point of no return");
    EXPECT_EQ(mark("Taste the wine").light, graph::Light::ready);
    key(",");
    click_node("Unlock the tomb");
    click_node("Take the crown");
    click_node("Take the crown");
    EXPECT_EQ(outlook(), "The story has ended.");
    key("Esc");

    click_node("Unlock the wine cellar");
    canvas().look_at(node("Unlock the wine cellar").box.center(), 0.6);
    drag_port("Unlock the wine cellar",
              canvas().to_widget(node("Taste the wine").box.topLeft() - QPointF(0, 80)).toPoint());
    type("Find the spare key");
    key("Return");
    EXPECT_EQ(verdict(), Kind::soft_lock);
    join("Find the spare key", "Small key");
    EXPECT_EQ(verdict(), Kind::proved);
    click_button("Walkthrough");
    watch_replay();
    EXPECT_EQ(mark("The crown is found").badge, "reached");
}

TEST_F(Campaigns, OpeningASampleChangesNoByteAndShowsWhatIsProved) {
    for (const char* name :
         {"door.quest.json", "island.quest.json", "island/keep.quest.json", "five-quests.quest.json"}) {
        open_sample(name);
        EXPECT_EQ(verdict(), Kind::proved) << name;
        EXPECT_EQ(document().write(), test::read_text(document().path())) << name;
    }
    std::vector<Id> mandatory;
    for (const graph::Node& shown : canvas().shown().scene().nodes) {
        if (std::ranges::count(shown.tags, "mandatory", &graph::Tag::text) > 0)
            mandatory.push_back(to_qt(shown.id).toLower().toStdString());
    }
    EXPECT_THAT(mandatory, ElementsAre("q5"));
}

TEST_F(Campaigns, AnIncludedFileIsProvedWithItsCampaignWhileUnsaved) {
    write_source("part.quest.json", kPart);
    open_new("root.quest.json", kRoot);
    ASSERT_EQ(verdict(), Kind::proved);
    EXPECT_FALSE(node("Leave").box.intersects(node("Wake").box));
    click_node("Leave");
    key("Del");
    EXPECT_EQ(document().undo_stack().count(), 0);

    QuestView& root = view();
    double_click(canvas(), spot("Leave"));
    ASSERT_EQ(document().path().filename(), "part.quest.json");
    EXPECT_THAT(document().selection(), ElementsAre("leave"));
    EXPECT_EQ(verdict(), Kind::proved);
    choose(window->findChildren<QComboBox*>("test").back(), "Not after");
    EXPECT_EQ(verdict(), Kind::soft_lock);
    EXPECT_TRUE(test::wait_until([&] { return root.verdict().kind == Kind::soft_lock; }));
}

TEST_F(Campaigns, AnotherFileMakesRoomForAnArrangedOneUntilThatIsUndone) {
    write_source("part.quest.json", R"("steps": [{"id": "leave", "title": "Leave", "position": [260, 0]}])");
    open_new("root.quest.json", R"("includes": ["part.quest.json"], "steps": [{"id": "a", "position": [0, 0]},
        {"id": "b", "when": [{"after": "a"}], "position": [0, 200]}])");
    EXPECT_EQ(node("Leave").box.center(), QPointF(260, 0));
    key("A");
    EXPECT_EQ(node("b").box.center().y(), 0);
    EXPECT_FALSE(node("Leave").box.intersects(node("b").box));
    key("Ctrl+Z");
    EXPECT_EQ(node("Leave").box.center(), QPointF(260, 0));
}

TEST_F(Campaigns, AProblemInAnotherFileReplaysToo) {
    write_source("part.quest.json", R"("steps": [{"id": "leave", "when": [{"not_after": "sleep"}]},
                                                {"id": "sleep", "title": "Sleep", "instant": true}])");
    open_new("root.quest.json", kRoot);
    click_row("problems", "stuck");
    settle();
    watch_replay();
    EXPECT_EQ(mark("Sleep").badge, "point of no return");
}

TEST_F(Campaigns, AFileIsIncludedFromTheMenu) {
    const std::filesystem::path part = write_source("part.quest.json", kPart);
    open_new("root.quest.json", R"("steps": [{"id": "wake", "title": "Wake"}])");
    answer_text(path_to_qt(part));
    run("Include File");
    settle();
    EXPECT_THAT(quests().file().includes, ElementsAre("part.quest.json"));
    EXPECT_TRUE(node("Leave").locked);
}

TEST_F(Campaigns, AStepMovedBehindItsOwnGateIsFound) {
    std::filesystem::copy(test::source_folder() / "samples/keep", folder.path());
    open_new("siege.quest.json", R"("levels": [{"id": "keep", "title": "Keep"}],
        "quests": [{"id": "siege", "level": "keep"}], "steps": [{"id": "lever", "title": "Pull the lever", "quest": "siege"}])");
    click_node("Keep");
    set_field("Level file", "keep.level.json");
    settle();
    set_field("Start node", "start");
    click_node("Pull the lever");
    set_field("Opens gates", "main-gate");
    set_field("At node", "market");
    EXPECT_EQ(verdict(), Kind::proved) << test::printed(document().problems());
    set_field("At node", "courtyard");
    EXPECT_EQ(verdict(), Kind::soft_lock);
    EXPECT_THAT(test::codes(document().problems()), Contains("quest.dead-step"));
    key("F5");
    click_node("Pull the lever");
    EXPECT_EQ(status(), "Not now: the gate \"main-gate\" is closed.");
}

TEST_F(Campaigns, AMigrationRuleFromTheInspectorMendsASave) {
    open_new(
        "saves.quest.json",
        R"("items": [{"id": "rope", "title": "Rope"}], "steps": [{"id": "climb", "title": "Climb", "instant": true}])");
    const std::unique_ptr<Playthrough> shipped = Playthrough::start(quests().build());
    ASSERT_TRUE(shipped->fire(shipped->asset().find_event("climb")));
    Bytes save(shipped->state().save_size());
    ASSERT_TRUE(shipped->state().save(save));

    run("Add Migration Rule");
    click_button("Condition");
    choose("Gives", "Add Rope");
    set_field("Gives Rope", "2");
    settle();
    const Result<quest::Asset> patched = quest::Asset::open(quests().build()->asset);
    ASSERT_TRUE(patched) << test::printed(document().problems());
    Result<quest::State> game = quest::State::create(*patched);
    EXPECT_EQ(game->load(save).migrations, 1);
    EXPECT_EQ(game->count(patched->find_element("rope")), 2);
}

TEST_F(Campaigns, ANetGoesOutAsPnmlAndComesBackWithItsSoftLock) {
    open_sample("stuck.quest.json");
    const verify::Count states = quests().review()->report.states;
    EXPECT_THAT(export_as("Export SVG", "story.svg"), HasSubstr("Unlock the tomb"));
    answer_text(path_to_qt(folder / "crypt.pnml"));
    answer("OK");
    run("Export PNML");
    EXPECT_THAT(last_message.toStdString(), HasSubstr("inhibitor"));

    open_new("net.quest.json");
    answer_text(path_to_qt(folder / "crypt.pnml"));
    run("Import PNML");
    EXPECT_EQ(verdict(), Kind::soft_lock);
    EXPECT_EQ(quests().review()->report.states, states);

    answer_text(path_to_qt(folder.write("bad.pnml", "<pnml><net>")));
    answer("OK");
    run("Import PNML");
    EXPECT_THAT(last_message.toStdString(), HasSubstr("bad.pnml"));
    EXPECT_EQ(document().undo_stack().count(), 1);
}

TEST_F(Campaigns, TextGoesToTranslatorsAndComesBackToItsFiles) {
    const std::filesystem::path part = write_source("part.quest.json", kPart);
    open_new("root.quest.json", kRoot);
    answer_text("de");
    QString table = to_qt(export_as("Export Text for Translators", "text.csv"));
    table.replace(",Wake,", ",Wake,Aufwachen").replace(",Leave,", ",Leave,Gehen");
    folder.write("text.csv", table.toStdString());

    for (const bool agreed : {false, true}) {
        answer_text(path_to_qt(folder / "text.csv"));
        answer(agreed ? "Write" : "Cancel");
        run("Import Translations");
        EXPECT_EQ(test::read_text(part).find("Gehen") != std::string::npos, agreed);
        EXPECT_EQ(document().write().find("Aufwachen") != std::string::npos, agreed);
    }
    EXPECT_EQ(document().undo_stack().count(), 1);
}

TEST_F(Campaigns, OnlyTheNewestEditGetsAVerdict) {
    open_sample("stuck.quest.json");
    // Each of these is left while its proof is under way, and each flips the verdict.
    for (std::uint32_t round = 0; round < 21; ++round) {
        quests().change<source::QuestItem>("Keys", "key",
                                           [&](source::QuestItem& item) { item.initial = (round + 1) % 2; });
        QTest::qWait(static_cast<int>(round));
    }
    EXPECT_EQ(verdict(), Kind::proved);
    EXPECT_THAT(test::codes(document().problems()), ::testing::Not(Contains("quest.soft-lock")));
}

}  // namespace
}  // namespace ovenbird::editor::quests
