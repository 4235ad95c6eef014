// Errors, findings, pre-training, spreadsheets and the command line.
#include <numeric>

#include "bakers/rules/weight_table.h"
#include "tests/bakers/rules/support.h"

namespace ovenbird::test {
namespace {

using namespace rules;
using ::testing::AllOf;
using ::testing::Contains;
using ::testing::HasSubstr;
using RuleBaker = RulesTest;

std::filesystem::path guard_file() {
    return source_folder() / "tests/runtime/rules/fixtures/guard.rules.json";
}

TEST_F(RuleBaker, BadRulesGetAnErrorThatNamesThem) {
    struct Case {
        std::string from, to, element, message;
    };
    const std::string guard = read_text(guard_file());
    for (const auto& [from, to, element, message] : std::vector<Case>{
             {R"("health", "below")", R"("helth", "below")", "heal",
              R"(unknown variable "helth"; did you mean "health"?)"},
             {R"("do": "drink")", R"("do": "drank")", "heal",
              R"(unknown action "drank"; did you mean "drink"?)"},
             {R"("below": 50)", R"("below": "low")", "heal", R"("health" takes a number, not "low")"},
             {R"("below": 50)", R"("below": {"variable": "foe"})", "heal", "cannot be compared"},
             {R"("below": 50)", R"("below": 50, "above": 2)", "heal", "exactly one of is,"},
             {R"("is_not": "knight")", R"("above": "knight")", "rush", R"(only with "is" and "is_not")"},
             {R"("is_not": "knight")", R"("is_not": "night")", "rush", R"(has no choice "night")"},
             {R"("distance": 2.5)", R"("distance": true)", "rush", R"("distance" takes a number, not true)"},
             {R"(, "distance": 2.5)", "", "rush", R"("move" needs "distance")"},
             {R"("distance": 2.5)", R"("distance": 1, "speed": 1)", "rush", R"("move" takes no "speed")"},
             {R"("weight": 300)", R"("weight": -1)", "heal", "the weight -1 is negative"},
             {R"("weight": 300)", R"("weight": 2001)", "heal", "weights go from 0 to 2000"},
             {R"("weight": 300)", R"("weight": 0.5)", "heal", "takes a whole number"},
             {R"("weight": 300)", R"("wieght": 3)", "heal", R"(did you mean "weight"?)"},
             {R"("id": "flee")", R"("id": "heal")", "heal", "is used twice"},
             {R"("script_size": 2)", R"("script_size": 5)", "rulebase:guard",
              "longer than the rulebase, which has 4"},
             {R"(["knight", "archer"])", R"(["knight", "archer", "knight"])", "variable:foe",
              "lists a choice twice"}}) {
        EXPECT_FALSE(bake(folder.write("bad.rules.json", replaced(guard, from, to)))) << to;
        ASSERT_EQ(diagnostics.error_count(), 1) << to << printed(diagnostics);
        const Diagnostic& error = diagnostics.all().front();
        EXPECT_EQ(error.element, element);
        EXPECT_GT(error.place.line, 1);
        EXPECT_THAT(error.message, AllOf(HasSubstr('"' + element.substr(element.find(':') + 1) + "\": "),
                                         HasSubstr(message)));
    }
    source::RulesFile weightless = read_sample(guard_file());
    for (source::ScriptRule& rule : weightless.rulebases[0].rules) rule.weight = 0;
    EXPECT_FALSE(bake(save(weightless)));
    EXPECT_THAT(printed(diagnostics), HasSubstr(R"(rulebase "guard": all weights are zero)"));

    source::RulesFile deep = read_sample(guard_file());
    source::Conditions& when = deep.rulebases[0].rules[0].when;
    for (int level = 0; level < 20; ++level) when = {{.kind = source::Condition::Kind::any, .parts = when}};
    EXPECT_FALSE(bake(save(deep)));
    EXPECT_THAT(codes(diagnostics), Contains("condition.too-deep"));
}

TEST_F(RuleBaker, RulesReadAsSentences) {
    const source::RulesFile guard = read_sample(guard_file());
    EXPECT_EQ(source::to_sentence(guard.rulebases[0].rules[1], guard.vocabulary),
              "If my health is at most 25% and not (cornered or the foe is archer), move away by 4 m");
    EXPECT_EQ(source::to_sentence(guard.rulebases[0].defaults[0], guard.vocabulary), "Strike");
    source::Vocabulary terse = guard.vocabulary;
    terse.actions[2].sentence = "go {direction} {direction} {fast";
    EXPECT_EQ(source::action_words(guard.rulebases[0].rules[1], terse),
              "go away {direction} {fast, distance 4 m");
}

TEST_F(RuleBaker, PretrainingRepeatsKeepsLocksAndWinsMoreFromTheFirstFight) {
    source::RulesFile party = read_sample();
    party.pretrain = {{"offensive"}, 6, 200};
    party.rulebases[0].rules[3].locked = true;
    const std::optional<Baked> baked = bake(save(party), {}, 1);
    ASSERT_TRUE(baked) << printed(diagnostics);
    EXPECT_EQ(printed(diagnostics), "");
    EXPECT_TRUE(baked->cacheable);
    EXPECT_EQ(bake(save(party), {}, 2)->bytes, baked->bytes);

    const Result<Asset> asset = Asset::open(baked->bytes);
    const Result<Learner> learner = Learner::create(*asset);
    const auto weights = learner->weights();
    EXPECT_EQ(std::reduce(weights.begin(), weights.begin() + 20), 2000);
    EXPECT_EQ(weights[3], 100);
    const auto win_rate = [&] {
        return simulate(save(party), {0, 1, 1000}, {{"learning", "off"}})->win_rate.mean;
    };
    const double flat = win_rate();
    set_weights(party, weights);
    EXPECT_GT(win_rate(), flat + 0.25);
}

TEST_F(RuleBaker, FindsRulesThatNeverFireAreShadowedOrDominate) {
    source::RulesFile party = read_sample();
    party.pretrain = {};
    std::vector<source::ScriptRule>& fighter = party.rulebases[0].rules;
    const auto when = [](const char* variable, source::Comparison comparison, double value) {
        return source::Conditions{{.variable = variable, .comparison = comparison, .value = value}};
    };
    fighter[0] = {
        .id = "impossible", .action = "pass", .when = when("health", source::Comparison::above, 100)};
    fighter[1] = {.id = "no-magic",
                  .priority = 9,
                  .action = "cast",
                  .arguments = {{"spell", "web"}, {"target", "nearest-enemy"}}};
    fighter[2] = {
        .id = "wide", .priority = 8, .action = "pass", .when = when("health", source::Comparison::below, 30)};
    fighter[3] = {.id = "narrow",
                  .priority = 7,
                  .action = "pass",
                  .when = when("health", source::Comparison::below, 20)};
    party.rulebases.push_back({"dragon"});
    ASSERT_TRUE(bake(save(party)));
    EXPECT_THAT(
        printed(diagnostics),
        AllOf(::testing::ContainsRegex(
                  "\"impossible\" never fired in [0-9]+ scripts: its condition never held"),
              ::testing::ContainsRegex(
                  "\"no-magic\" never fired in [0-9]+ scripts: the game refused its action"),
              HasSubstr(R"(rule "narrow" is shadowed by "wide")"),
              HasSubstr(R"(never used the rulebase "dragon")"), ::testing::Not(HasSubstr(R"(rule "wide")"))));

    // A spell that decides the fight.
    const std::string arena = read_text(party.game.arena);
    party = read_sample();
    party.pretrain = {};
    party.game.arena = to_utf8(folder.write(
        "arena.json", replaced(arena, R"("damage": [4, 9], "status": "chilled")", R"("damage": [90, 99])")));
    ASSERT_TRUE(bake(save(party)));
    EXPECT_THAT(printed(diagnostics), HasSubstr(R"(rule "w-ice-storm" dominates: the opponents win)"));
    for (source::ScriptRule& rule : party.rulebases[0].rules) rule.weight = rule.id == "f-flee" ? 2000 : 50;
    ASSERT_TRUE(bake(save(party)));
    EXPECT_THAT(printed(diagnostics),
                HasSubstr(R"(rule "f-flee" dominates: it has 68% of its rulebase's weight)"));
}

TEST(WeightTable, GoesToASpreadsheetAndBack) {
    source::RulesFile guard = read_sample(guard_file());
    guard.rulebases[0].rules[1].id = "=flee, \"now\"";
    guard.rulebases[0].rules[1].priority = -2;
    const std::string table = write_weight_table(guard, &guard.vocabulary);
    EXPECT_THAT(table, AllOf(HasSubstr("guard,stand,50,yes,0,"), HasSubstr("\"'=flee")));
    source::RulesFile flat = guard;
    for (source::ScriptRule& rule : flat.rulebases[0].rules)
        std::tie(rule.weight, rule.priority, rule.locked) = std::tuple(7, 7, false);
    Diagnostics diagnostics;
    EXPECT_EQ(read_weight_table(as_text(to_bytes(table)), "t.csv", flat, diagnostics), 4)
        << printed(diagnostics);
    EXPECT_TRUE(flat == guard);

    EXPECT_EQ(
        read_weight_table("Weights for the demo;\r\n\r\nWeight;Rule\r\n 120,00 ; heal \r\n;\r\n570;\r\n",
                          "t.csv", flat, diagnostics),
        1);
    EXPECT_THAT(codes(diagnostics), ::testing::ElementsAre("weights.no-rule"));
    guard.rulebases[0].rules[0].weight = 120;
    EXPECT_TRUE(flat == guard);
}

TEST(WeightTable, AFaultNamesItsLineAndChangesNothing) {
    const source::RulesFile guard = read_sample(guard_file());
    for (const auto& [row, message] : std::vector<std::pair<std::string, std::string>>{
             {"rusk,5,no", R"(did you mean "rush"?)"},
             {"heal,5,no", "line 2 has it too"},
             {"rush,-5,no", "from 0 to 2000"},
             {"rush,1.000,no", R"(not "1.000")"},
             {"rush,12.5,no", "whole number"},
             {"rush,,no", "whole number"},
             {"rush,5,maybe", "yes or no"},
             {"strike,5,no", "no rule of this id has a weight"}}) {
        source::RulesFile changed = guard;
        Diagnostics diagnostics;
        EXPECT_FALSE(
            read_weight_table("rule,weight,locked\nheal,1,no\n" + row + "\n", "t.csv", changed, diagnostics));
        EXPECT_THAT(printed(diagnostics), AllOf(HasSubstr("t.csv:3"), HasSubstr(message)));
        EXPECT_TRUE(changed == guard);
    }
}

TEST_F(RuleBaker, TheCommandLineSimulates) {
    const auto run = [](std::vector<std::string> more) {
        more.insert(more.begin(), {"rules", "simulate", to_utf8(party_file()), "--json"});
        return run_ovenbird(more);
    };
    const Outcome short_run =
        run({"--against", "cursing", "--runs", "3", "--encounters", "12", "--seed", "4"});
    ASSERT_EQ(short_run.status, 0) << short_run.err;
    EXPECT_EQ(json::write_line(*short_run.json().find("turning_point")),
              R"({"mean": 12, "median": 12, "max": 12})");
    const Outcome scaled = run(
        {"--against", "offensive", "--runs", "2", "--encounters", "1000", "--set", "target_win_rate=0.4"});
    EXPECT_NEAR(*scaled.json().find("win_rate")->get<double>(), 0.4, 0.05);

    const Outcome unknown = run({"--against", "sneaky"});
    EXPECT_EQ(unknown.status, 1);
    EXPECT_THAT(unknown.err, HasSubstr("the game has offensive, disabling"));
    for (const char* setting : {"learning=fast", "target_win_rate=50", "speed=1", "pretrain.runs=0"})
        EXPECT_EQ(run({"--against", "cursing", "--set", setting}).status, 2) << setting;
    EXPECT_EQ(run({"--against", "cursing", "--runs", "0"}).status, 2);
}

TEST_F(RuleBaker, TheCommandLineBakesExportsAndTakesWeightsBack) {
    source::RulesFile guard = read_sample(guard_file());
    guard.rulebases[0].rules[2].id = "<rush> & co";
    const std::string file = to_utf8(save(guard));
    const std::string asset = to_utf8(folder / "guard.obrules");
    const std::string table = to_utf8(folder / "weights.csv");
    ASSERT_EQ(run_ovenbird({"rules", "weights", file, "-o", table}).status, 0);
    folder.write("weights.csv", replaced(read_text(table), "heal,300", "heal,1234"));
    ASSERT_EQ(run_ovenbird({"rules", "weights", file, "--import", table}).status, 0);
    const Outcome baked = run_ovenbird({"bake", file, "-o", asset, "--set", "learning=classic", "--json"});
    EXPECT_THAT(baked.out, AllOf(HasSubstr(R"("kind": "rules")"), HasSubstr(R"("learning": "classic")"),
                                 HasSubstr("1234")));
    ASSERT_EQ(run_ovenbird({"export", asset, "-o", table}).status, 0);
    EXPECT_THAT(read_text(table), HasSubstr("guard,heal,1234,no,3,"));
    ASSERT_EQ(run_ovenbird({"export", asset, "-o", to_utf8(folder / "weights.svg")}).status, 0);
    EXPECT_THAT(read_text(folder / "weights.svg"), HasSubstr("&lt;rush&gt; &amp; co"));
}

}  // namespace
}  // namespace ovenbird::test
