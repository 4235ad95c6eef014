// A designer's work on rules, through the real window.
#include "editor/rules/rules_editor.h"

#include <QComboBox>
#include <QDoubleSpinBox>
#include <QMenu>
#include <QTabBar>
#include <QToolButton>

#include "editor/plot/plot.h"
#include "editor/rules/rule_table.h"
#include "tests/bakers/rules/support.h"
#include "tests/editor/support/editor_test.h"

namespace ovenbird::test {
namespace {

using namespace editor;
using ::testing::HasSubstr;
using Obstacle = RulesDocument::Obstacle;

class RulesEditor : public EditorTest {
protected:
    /// With a short simulation, so that each edit is quick.
    void open_rules(const source::RulesFile& contents) {
        folder.write("ovenbird.json", R"({"version": 1, "sources": ["test.rules.json"]})");
        file = folder.write("test.rules.json", source::write_rules_file(contents));
        start({&kRulesEditor, 1});
        open(file);
        rules().set_trial({.runs = 4, .encounters = 50});
        settle();
    }

    void open_party() {
        source::RulesFile party = read_sample();
        party.game.arena = "arena.json";
        party.pretrain = {};
        folder.write("arena.json", read_text(source_folder() / "samples/arena/arena.json"));
        open_rules(party);
    }

    RulesDocument& rules() const { return static_cast<RulesDocument&>(document()); }
    RuleTable& table() const { return static_cast<RuleTable&>(*window->findChild<QTableView*>("rules")); }

    QModelIndex cell(const std::string& rule, int column) const {
        const QModelIndex index = table().model()->index(table().row_of(rule), column);
        table().scrollTo(index);
        return index;
    }
    std::string shown(const std::string& rule, int column) const {
        return cell(rule, column).data().toString().toStdString();
    }
    void click_cell(const std::string& rule, int column) {
        click(*table().viewport(), table().visualRect(cell(rule, column)).center());
        settle();
    }

    /// The `index`th visible widget of this name, from the top.
    template <class Widget>
    Widget& named(const char* name, int index = 0) const {
        QList<Widget*> found = window->findChildren<Widget*>(name);
        found.removeIf([](const Widget* widget) { return !widget->isVisible(); });
        std::ranges::sort(found, {}, [](const Widget* widget) { return widget->mapToGlobal(QPoint()).y(); });
        if (index >= found.size()) throw std::runtime_error(std::string("no widget named ") + name);
        return *found[index];
    }

    /// Steps through a drop-down menu's list with the keyboard.
    void choose(QComboBox& menu, const QString& text) {
        const int row = menu.findText(text);
        ASSERT_GE(row, 0) << text.toStdString();
        menu.showPopup();
        QTest::keyClick(menu.view(), Qt::Key_Home);
        for (int step = 0; step < row; ++step) QTest::keyClick(menu.view(), Qt::Key_Down);
        QTest::keyClick(menu.view(), Qt::Key_Return);
        settle();
    }
    void choose_field(const QString& label, const QString& text) {
        choose(*field(label)->findChild<QComboBox*>(), text);
    }

    void pick_option(int line, const QString& text) {
        for (QAction* action : named<QToolButton>("Options", line).menu()->actions()) {
            if (action->text() == text) action->trigger();
        }
        QTest::qWait(1);
        settle();
    }

    const Chart& chart(const QString& title) const {
        for (QWidget* widget : window->findChildren<QWidget*>()) {
            const auto* plot = dynamic_cast<Plot*>(widget);
            if (plot != nullptr && plot->chart().title == title) return plot->chart();
        }
        throw std::runtime_error("no such plot");
    }

    std::filesystem::path file;
};

TEST_F(RulesEditor, DraggingAWeightIsOneStepAndShowsBeforeAgainstAfter) {
    open_party();
    EXPECT_EQ(shown("f-wait", RuleTable::kChance), "25%");
    ASSERT_EQ(chart("Win rate").series.size(), 1);
    const Series first = chart("Win rate").series[0];
    EXPECT_EQ(first.margins.size(), first.points.size());
    EXPECT_EQ(chart("Weights").series.size(), 20);

    const int row = cell("f-wait", 0).row();
    QWidget& viewport = *table().viewport();
    drag(viewport, table().slider_point(row, 100), table().slider_point(row, 2000));
    settle();
    EXPECT_EQ(rules().find_rule("f-wait")->weight, 2000);
    EXPECT_EQ(document().undo_stack().count(), 1);
    EXPECT_EQ(shown("f-wait", RuleTable::kChance), "98%");
    ASSERT_EQ(chart("Win rate").series.size(), 2);
    EXPECT_NE(chart("Win rate").series[0].points, first.points);
    EXPECT_EQ(chart("Win rate").series[1].points, first.points);
    EXPECT_EQ(chart("Fitness").series.size(), 2);
    EXPECT_EQ(chart("Weights").series[0].id, "f-wait");
    EXPECT_THAT(printed(document().problems()), HasSubstr("\"f-wait\" dominates"));

    // Another tactic reruns both.
    choose(named<QComboBox>("tactic"), "cursing");
    EXPECT_EQ(rules().before()->plan.tactic, 2);
    EXPECT_NE(chart("Win rate").series[1].points, first.points);

    press(viewport, table().slider_point(row, 2000));
    hover(viewport, table().slider_point(row, 0));
    EXPECT_EQ(rules().find_rule("f-wait")->weight, 0);
    key("Esc");
    release(viewport, table().slider_point(row, 0));
    EXPECT_EQ(rules().find_rule("f-wait")->weight, 2000);
    key("-");
    EXPECT_EQ(rules().find_rule("f-wait")->weight, 1990);
    key("Ctrl+Z");
    key("Ctrl+Z");
    EXPECT_EQ(document().write(), read_text(file));
}

TEST_F(RulesEditor, ARuleBuiltFromMenusReadsAsASentenceAndRunsInTheGame) {
    open_party();
    const std::string original = read_text(file);
    run("Add Rule");
    settle();
    set_field("Name", "mine");
    settle();
    click_button("Add Condition");
    settle();
    choose(named<QComboBox>("Variable"), "my health");
    choose(named<QComboBox>("Comparison"), "is below");
    QDoubleSpinBox& number = named<QDoubleSpinBox>("Value");
    click(number, number.rect().center());
    key("Ctrl+A");
    type("42.5");
    key("Return");
    click_button("Add Group");
    settle();
    choose(named<QComboBox>("Variable", 1), "the nearest enemy");
    EXPECT_EQ(named<QComboBox>("Comparison", 1).count(), 2);
    choose(named<QComboBox>("Value"), "ogre");
    choose(named<QComboBox>("Group"), "none of these");
    choose_field("Do", "drink a … potion");
    choose_field("Potion", "free action");
    EXPECT_EQ(shown("mine", RuleTable::kRule),
              "If my health is below 42.5% and not (the nearest enemy is ogre), drink a free action potion");
    pick_option(0, "Compare with a Variable");
    pick_option(1, "Remove");
    pick_option(0, "Add “not”");
    EXPECT_EQ(shown("mine", RuleTable::kRule),
              "If not (my health is below the round), drink a free action potion");
    EXPECT_FALSE(document().problems().has_errors()) << printed(document().problems());

    key("Ctrl+S");
    FileProvider files;
    Progress progress;
    Diagnostics diagnostics;
    const std::optional<Baked> baked = bake_input({file, {}, files, progress, diagnostics});
    ASSERT_TRUE(baked) << printed(diagnostics);
    const auto asset = rules::Asset::open(baked->bytes);
    const rules::RuleInfo mine = asset->rule(asset->find_rule("mine"));
    EXPECT_EQ(asset->choice(asset->action(mine.action).first_parameter,
                            static_cast<std::uint32_t>(mine.arguments[0])),
              "free-action");
    document().undo_stack().setIndex(0);
    EXPECT_EQ(document().write(), original);
}

TEST_F(RulesEditor, AdoptsLearnedWeightsAsOneStepAndTradesThemWithASpreadsheet) {
    open_party();
    click_cell("f-flee", RuleTable::kLocked);
    const std::string locked = document().write();
    const std::string learned = shown("f-finish-off", RuleTable::kLearned);
    EXPECT_NE(learned, "100");
    run("Adopt Learned Weights");
    EXPECT_EQ(shown("f-finish-off", RuleTable::kWeight), learned);
    EXPECT_EQ(shown("f-flee", RuleTable::kWeight), "100");
    int total = 0;
    for (const source::ScriptRule& rule : rules().file().rulebases[1].rules) total += rule.weight;
    EXPECT_EQ(total, 5000);
    const std::string adopted = document().write();

    const QString table_file = QString::fromStdString(to_utf8(folder / "weights.csv"));
    answer_text(table_file);
    run("Export Weights");
    key("Ctrl+Z");
    EXPECT_EQ(document().write(), locked);
    answer_text(table_file);
    run("Import Weights");
    EXPECT_EQ(document().write(), adopted);

    folder.write("weights.csv", "rule,weight\nf-wait,7\nf-flee,lots\n");
    answer_text(table_file);
    answer("OK");
    run("Import Weights");
    EXPECT_THAT(last_message.toStdString(), HasSubstr("rule \"f-flee\""));
    EXPECT_EQ(document().write(), adopted);
}

TEST_F(RulesEditor, ReplaysAFightWithTheRuleOfEachStep) {
    open_party();
    QTabBar& pages = named<QTabBar>("results");
    click(pages, pages.tabRect(1).center());
    QTreeWidget& steps = named<QTreeWidget>("steps");
    const rules::Replay first = rules().after()->result.replay;
    ASSERT_EQ(steps.topLevelItemCount(), first.steps.size());
    const auto step = std::ranges::find_if(first.steps, [](const auto& one) { return !one.rule.empty(); });
    QTreeWidgetItem* item = steps.topLevelItem(static_cast<int>(step - first.steps.begin()));
    steps.scrollToItem(item);
    click(*steps.viewport(), steps.visualItemRect(item).center());
    settle();
    EXPECT_EQ(document().selection(), ElementIds{step->rule});
    EXPECT_EQ(item->text(1).toStdString(), shown(step->rule, RuleTable::kRule));
    click_button("Play");
    EXPECT_TRUE(wait_until([&] { return steps.currentItem() != item; }));
    named<QSpinBox>("fight").setValue(40);
    settle();
    EXPECT_FALSE(rules().after()->result.replay == first);
    EXPECT_EQ(steps.topLevelItemCount(), rules().after()->result.replay.steps.size());
}

TEST_F(RulesEditor, AChangedArenaShowsInTheProblemsAndAClickFindsTheRule) {
    open_party();
    const std::string arena = read_text(folder / "arena.json");
    folder.write("arena.json", replaced(arena, R"({"id": "ice-storm")", R"({"id": "hail")"));
    ASSERT_TRUE(wait_until([&] { return rules().obstacle() == Obstacle::errors; }));
    settle();
    EXPECT_TRUE(chart("Win rate").dimmed);
    click_row("problems", "ice-storm");
    settle();
    EXPECT_EQ(document().selection(), ElementIds{"w-ice-storm"});
    choose_field("Spell", "hail");
    EXPECT_EQ(rules().obstacle(), Obstacle::none);
    EXPECT_EQ(shown("w-ice-storm", RuleTable::kRule), "Cast hail at enemy crowd");
}

TEST_F(RulesEditor, AsksBeforeItFirstRunsACommandAndNeverReusesItsResults) {
    source::RulesFile goblin = read_sample(source_folder() / "samples/duel/goblin.rules.json");
    const auto write_game = [&](const char* won) {
        folder.write("game.sh", fmt::format(R"(touch ran; read line; echo '{{"type": "hello", "protocol": 1}}'
            while read line; do echo '{{"type": "result", "won": {}}}'; done)",
                                            won));
    };
    write_game("true");
    goblin.game.command = {"sh", "game.sh"};
    open_rules(goblin);
    answer("OK");
    run("Bake Project");
    ASSERT_TRUE(wait_until([&] { return last_message.contains("has not been allowed"); }));
    answer("Cancel");
    click_button("Allow…");
    settle();
    EXPECT_THAT(last_message.toStdString(), HasSubstr("sh game.sh"));
    EXPECT_FALSE(std::filesystem::exists(folder / "ran"));
    answer("Run");
    click_button("Allow…");
    settle();
    ASSERT_EQ(rules().obstacle(), Obstacle::none) << printed(document().problems());
    EXPECT_EQ(rules().after()->result.win_rate.mean, 1);

    write_game("false");
    click_cell("cower", RuleTable::kLocked);
    EXPECT_EQ(rules().before()->result.win_rate.mean, 0);

    // A later session remembers, but not for another command.
    key("Ctrl+S");
    open_rules(goblin);
    EXPECT_EQ(rules().obstacle(), Obstacle::none);
    goblin.game.command.emplace_back("--more");
    open_rules(goblin);
    EXPECT_EQ(rules().obstacle(), Obstacle::untrusted_command);
}

TEST_F(RulesEditor, RulesFollowChangesToTheVocabulary) {
    open_rules(RulesDocument().file());
    EXPECT_EQ(rules().obstacle(), Obstacle::no_game);
    click_row("outline", "health");
    settle();
    set_field("Name", "life");
    settle();
    document().select({"action:flee"});
    settle();
    click_button("Add Parameter");
    settle();
    set_field("Sentence", "run {value} paces");
    settle();
    EXPECT_EQ(shown("flee-when-hurt", RuleTable::kRule), "If my health is below 25%, run 0 paces");
    EXPECT_EQ(printed(document().problems()), "");
    click_cell("flee-when-hurt", RuleTable::kRule);
    key("Ctrl+D");
    settle();
    EXPECT_EQ(shown("flee-when-hurt-2", RuleTable::kChance), "50%");
    document().remove({"variable:life"});
    settle();
    EXPECT_THAT(printed(document().problems()),
                HasSubstr(R"(rule "flee-when-hurt-2": unknown variable "life")"));
}

FieldValue random_value(const Field& field, Random& random) {
    const std::array<std::string, 5> texts{"", "a", "health", "x:y", "{value} \"é\""};
    const std::string& text = texts[random.below(5)];
    if (field.type == Field::Type::flag) return random.below(2) == 0;
    if (field.type == Field::Type::number)
        return random.below(2) == 0 ? field.quantity.low : field.quantity.high;
    if (field.type == Field::Type::words) return Words{text, "b"};
    if (field.choices.empty()) return text;
    return field.choices[random.below(static_cast<std::uint32_t>(field.choices.size()))].value;
}

TEST(RulesDocument, RandomEditsAlwaysSaveReopenAndUndo) {
    for (std::uint64_t seed = 0; seed < 12; ++seed) {
        Random random(seed);
        RulesDocument document;
        const std::string blank = document.write();
        for (int step = 0; step < 80; ++step) {
            ElementIds ids = document.Document::all_elements();
            ids.emplace_back();
            const ElementId id = ids[random.below(static_cast<std::uint32_t>(ids.size()))];
            const std::vector<Field> fields = document.fields(id);
            const Field& field = fields[random.below(static_cast<std::uint32_t>(fields.size()))];
            switch (random.below(14)) {
                case 0:
                    document.add_rule(step % 3 == 0);
                    break;
                case 1:
                    step % 2 == 0 ? document.add_variable() : document.add_action();
                    break;
                case 2:
                    document.remove({id});
                    break;
                case 3:
                    document.paste(document.copy({id, ids.front()}));
                    break;
                case 4:
                    document.undo_stack().undo();
                    break;
                default:
                    if (field.set && field.label != "Arena") field.set(random_value(field, random));
            }
            Diagnostics diagnostics;
            ASSERT_TRUE(source::read_rules_file(document.write(), "x", diagnostics) == document.file())
                << printed(diagnostics) << document.write();
        }
        document.undo_stack().setIndex(0);
        EXPECT_EQ(document.write(), blank);
    }
}

}  // namespace
}  // namespace ovenbird::test
