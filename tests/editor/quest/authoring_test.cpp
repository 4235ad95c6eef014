// Drawing, proving and playing one file, with the mouse and the keys.
#include <QSpinBox>
#include <QToolButton>

#include "tests/editor/quest/quest_editor_test.h"

namespace ovenbird::editor::quests {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using Kind = Verdict::Kind;
using graph::Light;

constexpr const char* kErrand = R"(
    "quests": [{"id": "errand", "title": "Errand"}],
    "items": [{"id": "coin", "title": "Coin"}],
    "steps": [{"id": "work", "title": "Work", "quest": "errand", "abort": true, "gives": {"coin": 1}},
              {"id": "shop", "title": "Shop", "quest": "errand", "instant": true, "takes": {"coin": 1}}],
    "goals": [{"id": "end", "title": "End", "when": [{"after": "shop"}]}])";

class Authoring : public QuestEditorTest {
protected:
    template <class Widget>
    QList<Widget*> controls(const char* name) {
        settle();
        QList<Widget*> found = window->findChildren<Widget*>(name);
        found.removeIf([](const Widget* widget) { return !widget->isVisible(); });
        return found;
    }

    std::string conditions_of(const Id& id) const {
        return to_words(quests().catalogue(), *quests().catalogue().find(id)->when).toStdString();
    }

    /// One key, a door that ends the story, and a chest that wastes the key.
    void draw_story_with_a_soft_lock() {
        canvas().look_at({}, 0.8);
        double_click(canvas(), {110, 100});
        type("Search");
        key("Return");
        add_at({290, 200}, "I", "Key");
        join("Search", "Key");
        drag_port("Key", {360, 100});
        type("Open the door");
        key("Return");
        add_at({690, 100}, "G", "Free");
        join("Open the door", "Free");
        EXPECT_EQ(verdict(), Kind::proved);

        add_at({480, 300}, "S", "Open the chest");
        join("Key", "Open the chest");
        EXPECT_EQ(verdict(), Kind::proved) << "so far the chest only needs the key";
        choose("Link", "Takes");
        canvas().setFocus();
        drag(canvas(), {10, 20}, {200, 140});
        click_node("Open the door", Qt::ShiftModifier);
        add_at({20, 20}, "Q", "Escape");
    }

    static void expect_the_game_to_finish(const std::filesystem::path& asset_file,
                                          const std::array<Id, 4>& ids) {
        const auto& [search, door, chest, goal] = ids;
        const Bytes bytes = to_bytes(test::read_text(asset_file));
        const Result<quest::Asset> asset = quest::Asset::open(bytes);
        ASSERT_TRUE(asset);
        Result<quest::State> game = quest::State::create(*asset);
        for (const Id& step : {search, door, chest}) {
            if (step != chest) {
                EXPECT_EQ(game->fire(chest + ".begin"), quest::Firing::not_enabled);
            }
            EXPECT_EQ(game->fire(step + ".begin"), quest::Firing::fired);
            EXPECT_EQ(game->fire(step + ".end"), quest::Firing::fired);
        }
        EXPECT_EQ(game->standing(asset->find_element(goal)), quest::Standing::completed);
        EXPECT_EQ(asset->title(asset->find_element(door)), "Open the door");
    }
};

TEST_F(Authoring, AWholeJob) {
    open_new("cell.quest.json");
    const std::string original = test::read_text(document().path());
    EXPECT_EQ(verdict(), Kind::no_ending);
    draw_story_with_a_soft_lock();
    EXPECT_EQ(node("Search").parent, node("Escape").id);
    ASSERT_EQ(verdict(), Kind::soft_lock);
    EXPECT_EQ(mark("Open the chest").alert, graph::Alert::error);

    const auto& problems = document().problems().all();
    const auto problem = std::ranges::find(problems, Severity::error, &Diagnostic::severity);
    ASSERT_NE(problem, problems.end());
    click_row("problems", QString::fromStdString(problem->message).left(30));
    ASSERT_NE(view().game(), nullptr);
    ASSERT_TRUE(test::wait_until([&] { return !view().is_replaying(); }));
    EXPECT_EQ(view().game()->position(), 3);
    EXPECT_EQ(mark("Open the chest").badge, "point of no return");
    EXPECT_TRUE(outlook().startsWith("Stuck"));
    key(",");
    EXPECT_EQ(mark("Open the door").light, Light::ready);
    EXPECT_TRUE(outlook().startsWith("An ending can still"));
    key("Esc");

    join("Open the door", "Open the chest");
    ASSERT_EQ(verdict(), Kind::proved);
    const std::string fixed = document().write();
    while (document().undo_stack().canUndo()) key("Ctrl+Z");
    EXPECT_EQ(document().write(), original);
    EXPECT_EQ(canvas().shown().node_count(), 0);
    while (document().undo_stack().canRedo()) key("Ctrl+Shift+Z");
    key("Ctrl+S");
    ASSERT_EQ(test::read_text(document().path()), fixed);

    const test::Outcome bake =
        test::run_ovenbird({"bake", document().path().string(), "-o", (folder / "cell.obquest").string()});
    ASSERT_EQ(bake.status, 0) << bake.err;
    expect_the_game_to_finish(folder / "cell.obquest", {node("Search").id, node("Open the door").id,
                                                        node("Open the chest").id, node("Free").id});
}

TEST_F(Authoring, ADragIsOneStepThatMovesNothingElseAndKeepsTheProof) {
    open_new("errand.quest.json", kErrand);
    const std::string original = document().write();
    const QRectF work = node("Work").box;
    const QRectF shop = node("Shop").box;
    const auto review = quests().review();
    drag(canvas(), spot("Work"), spot("Work") + QPoint(0, 80) * canvas().zoom());
    settle();
    EXPECT_EQ(document().undo_stack().count(), 1);
    EXPECT_EQ(node("Work").box, work.translated(0, 80));
    EXPECT_EQ(node("Shop").box, shop);
    EXPECT_EQ(quests().review(), review);
    key("Ctrl+Z");
    EXPECT_EQ(document().write(), original);
    EXPECT_EQ(node("Work").box, work);
}

TEST_F(Authoring, TheTokenGameRunsByClicksAndStepsBack) {
    open_new("errand.quest.json", kErrand);
    key("F5");
    click_node("Shop");
    EXPECT_EQ(status(), "Not now: it needs 1 \"Coin\" and there are 0.");
    click_node("Work");
    EXPECT_EQ(mark("Work").light, Light::active);
    choose_in_menu(spot("Work"), "Give up: Work");
    EXPECT_EQ(mark("Work").light, Light::ready);
    click_node("Work");
    click_node("Work");
    EXPECT_EQ(mark("Coin").badge, "1");
    click_node("Shop");
    EXPECT_EQ(mark("End").badge, "reached");
    EXPECT_EQ(outlook(), "The story has ended.");
    key(",");
    EXPECT_EQ(mark("Coin").badge, "1");
    EXPECT_EQ(mark("Shop").light, Light::ready);
    EXPECT_EQ(document().undo_stack().count(), 0);

    // The game follows an edit.
    click_node("Coin");
    set_field("Starts with", "5");
    settle();
    EXPECT_EQ(mark("Coin").badge, "6");
}

TEST_F(Authoring, TheNetUnderAStepShowsItsTokens) {
    open_new("errand.quest.json", kErrand);
    double_click(canvas(), spot("Work"));
    std::vector<std::string> titles;
    for (const graph::Node& shown : canvas().shown().scene().nodes)
        titles.push_back(shown.title.toStdString());
    EXPECT_THAT(titles, ::testing::UnorderedElementsAre("Work", "begin", "in progress", "finish", "give up",
                                                        "done", "Coin"));
    key("F5");
    click_node("begin");
    EXPECT_EQ(mark("in progress").tokens, 1);
    click_node("finish");
    EXPECT_EQ(mark("in progress").tokens, 0);
    EXPECT_EQ(mark("Coin").tokens, 1);
    // The net and the game both follow an edit that makes the net larger.
    quests().add_after("coin", {});
    settle();
    EXPECT_EQ(mark("Coin").tokens, 1);
    key("Esc");
    EXPECT_EQ(mark("Work").badge, "done");
}

TEST_F(Authoring, ConditionsAreBuiltFromMenus) {
    open_new("errand.quest.json", kErrand);
    click_node("End");
    click_button("Any of…");
    ASSERT_EQ(controls<QComboBox>("test").size(), 3);
    choose(controls<QComboBox>("test")[1], "Not after");
    choose(controls<QComboBox>("target")[1], "Work");
    choose(controls<QComboBox>("test")[2], "Has");
    controls<QSpinBox>("least")[0]->setFocus();
    key("Up");
    key("Up");
    EXPECT_EQ(conditions_of("end"), "after Shop and (not after Work or has 3 or more Coin)");
    for (int removed = 0; removed < 2; ++removed) {
        QToolButton* remover = controls<QToolButton>("remove_condition").back();
        click(*remover, remover->rect().center());
    }
    EXPECT_EQ(conditions_of("end"), "after Shop");
    run("Undo");
    EXPECT_EQ(controls<QComboBox>("test").size(), 2);
}

TEST_F(Authoring, TheInspectorEditsManyStepsAndIdsKeepTheirReferences) {
    open_new("errand.quest.json", kErrand);
    click_node("Work");
    click_node("Shop", Qt::ShiftModifier);
    set_field("Repeat", "3");
    EXPECT_EQ(document().undo_stack().count(), 1);
    for (const source::QuestStep& step : quests().file().steps) EXPECT_EQ(step.repeat, 3);
    click_node("Coin");
    set_field("Id", "work");
    EXPECT_THAT(status().toStdString(), HasSubstr("taken"));
    set_field("Id", "gold");
    EXPECT_THAT(quests().file().steps[1].takes, ElementsAre(source::QuestAmount{"gold", 1}));
    EXPECT_EQ(verdict(), Kind::proved);
}

TEST_F(Authoring, APastedQuestLinksToItsOwnSteps) {
    open_new("errand.quest.json", kErrand);
    join("Work", "Shop");
    click_node("Errand");
    key("Ctrl+C");
    key("Ctrl+V");
    const QuestFile& file = quests().file();
    ASSERT_EQ(file.steps.size(), 4);
    EXPECT_EQ(file.steps[3].quest, file.quests[1].id);
    EXPECT_EQ(file.steps[3].when.at(0).target, file.steps[2].id);
    EXPECT_EQ(file.steps[3].takes, file.steps[1].takes);

    // Another campaign has no coin, and the ids are free there.
    open_new("other.quest.json");
    key("Ctrl+V");
    ASSERT_EQ(quests().file().steps.size(), 2);
    EXPECT_EQ(conditions_of("shop"), "after Work");
    EXPECT_EQ(verdict(), Kind::proved);
}

TEST_F(Authoring, ArrowsChangeTheirMeaningAndDeletingLeavesNoLooseEnd) {
    open_new("errand.quest.json", kErrand);
    const int edge = canvas().shown().find_edge(Link{Link::Role::when, "end", "shop"}.id());
    const QPoint middle = canvas().to_widget(canvas().shown().route(edge).at(0.7)).toPoint();
    choose_in_menu(middle, "Not after");
    EXPECT_EQ(conditions_of("end"), "not after Shop");
    key("Del");
    EXPECT_EQ(conditions_of("end"), "always");
    click_node("Coin");
    key("Del");
    EXPECT_THAT(document().write(), ::testing::Not(HasSubstr("coin")));
}

TEST_F(Authoring, APlainNetThatGrowsForEverReplaysItsLoop) {
    open_new("net.quest.json");
    canvas().look_at({}, 1);
    add_at({100, 100}, "P", "Well");
    set_field("Starts with", "1");
    drag_port("Well", {260, 100});
    type("Draw");
    key("Return");
    drag_port("Draw", {420, 100});
    type("Water");
    key("Return");
    click(canvas(), (spot("Well") + spot("Draw")) / 2);
    choose("Kind", "Reads them");
    EXPECT_EQ(quests().file().arcs.at(0).kind, source::NetArc::Kind::read);
    EXPECT_EQ(mark("Well").tokens, 1);
    ASSERT_EQ(mark("Water").alert, graph::Alert::warning);
    click_row("problems", "Water");
    ASSERT_TRUE(test::wait_until([&] { return !view().is_replaying(); }));
    EXPECT_EQ(mark("Water").tokens, 2);
}

TEST_F(Authoring, ABrokenFileOpensAndItsErrorLeadsToTheElement) {
    open_new("broken.quest.json",
             R"("quests": [{"id": "q", "level": "q"}], "arcs": [{"id": "x", "from": "a", "to": "b"}],
        "steps": [{"id": "a", "title": "<b>A", "when": [{"after": "gone"}]}, {"id": "a"}])");
    EXPECT_EQ(verdict(), Kind::errors);
    key("F5");
    EXPECT_EQ(view().game(), nullptr);
    click_row("problems", "gone");
    EXPECT_THAT(document().selection(), ElementsAre("a"));
    EXPECT_EQ(controls<QComboBox>("target").at(0)->currentText(), "gone");
}

}  // namespace
}  // namespace ovenbird::editor::quests
