#include <fmt/format.h>

#include "bakers/behaviour/compile.h"
#include "bakers/behaviour/kind.h"
#include "formats/exchange/behaviortree.h"
#include "tests/runtime/behaviour/support.h"

namespace ovenbird::behaviour {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::UnorderedElementsAre;

constexpr std::string_view kKeys =
    R"("blackboard": [{"id": "hp", "input": true}, {"id": "mode", "choices": ["a", "b", "c"]},
    {"id": "coins", "initial": 1}, {"id": "sword", "type": "flag"}, {"id": "shield", "type": "flag"}],
    "relations": [{"id": "r", "fields": [{"id": "x"}]}], "actions": [{"id": "say", "parameters": [{"id": "what"}]}])";

/// "code element" for each, without the kind's prefix.
std::vector<std::string> findings(const source::BehaviourFile& file) {
    Diagnostics diagnostics;
    compile(file, "test", diagnostics);
    std::vector<std::string> found;
    for (const Diagnostic& each : diagnostics.all())
        found.push_back(each.code.substr(each.code.find('.') + 1) + " " + each.element);
    return found;
}

std::vector<std::string> findings(std::string_view behaviours) {
    return findings(test::nested_source(fmt::format(R"({}, "behaviours": [{}])", kKeys, behaviours)));
}

TEST(BehaviourProofs, FindStatesThatCannotBeReachedOrLeft) {
    EXPECT_THAT(
        findings(R"({"type": "machine", "of": [
        {"id": "start", "type": "state", "of": [{"type": "set", "set": {"mode": "b"}}], "transitions": [
            {"to": "trap", "when": [{"variable": "hp", "below": 5}]},
            {"to": "shadowed", "when": [{"variable": "hp", "below": 3}]},
            {"to": "by-failure", "on": "failure"},
            {"to": "by-mode", "when": [{"variable": "mode", "is": "c"}]},
            {"to": "popper", "when": [{"variable": "mode", "is": "b"}]},
            {"to": "end", "after": 1}]},
        {"id": "trap", "type": "state", "transitions": [{"to": "trap", "after": 1}]},
        {"id": "popper", "type": "state", "transitions": [{"mode": "pop"}]},
        {"id": "end", "type": "state", "final": true},
        {"id": "shadowed", "type": "state"}, {"id": "by-failure", "type": "state"}, {"id": "by-mode", "type": "state"}]})"),
        UnorderedElementsAre("dead-transition start", "dead-transition start", "dead-transition start",
                             "no-way-out trap", "no-way-out popper", "unreachable-state shadowed",
                             "unreachable-state by-failure", "unreachable-state by-mode"));
}

TEST(BehaviourProofs, FindBranchesThatCanNeverRun) {
    EXPECT_THAT(findings(R"({"type": "selector", "of": [
        {"id": "absurd", "type": "guard", "when": [{"variable": "hp", "below": 1}, {"variable": "hp", "above": 2}], "of": ["a"]},
        {"type": "guard", "abort": "both", "when": [{"variable": "hp", "below": 50}], "of": [{"type": "force_success", "of": ["b"]}]},
        {"id": "covered", "type": "guard", "abort": "both", "when": [{"variable": "hp", "below": 20}], "of": ["c"]},
        {"type": "sequence", "of": [{"type": "repeat", "of": ["d"]}, "after-a-loop"]},
        {"type": "utility", "of": [{"id": "worthless", "type": "option", "considerations": [{"key": "hp", "curve": [[0, 0], [1, 0]]}]}]},
        {"type": "wait"}, "after-a-wait"]})"),
                ElementsAre("never-runs absurd", "never-runs covered", "never-runs after-a-loop",
                            "never-runs worthless", "never-runs after-a-wait"));
    // The action between the two may change the key.
    EXPECT_THAT(
        findings(
            R"({"type": "sequence", "of": [{"type": "condition", "when": [{"variable": "hp", "below": 1}]}, "heal",
        {"type": "guard", "when": [{"variable": "hp", "above": 2}], "of": ["a"]}]})"),
        IsEmpty());
}

TEST(BehaviourProofs, FindGoalsThatNoStepsAchieveAndKeysThatNothingWrites) {
    const auto buy = [](const char* what) {
        return fmt::format(
            R"({{"type": "step", "when": [{{"variable": "coins", "at_least": 1}}], "set": {{"{}": true}}, "add": {{"coins": -1}}}})",
            what);
    };
    EXPECT_THAT(findings(fmt::format(R"({{"type": "planner", "of": [{}, {}, {{"id": "idle", "type": "step"}},
        {{"type": "goal", "wants": [{{"variable": "sword", "is": true}}]}},
        {{"id": "both", "type": "goal", "wants": [{{"variable": "sword", "is": true}}, {{"variable": "shield", "is": true}}]}},
        {{"id": "healthy", "type": "goal", "wants": [{{"variable": "hp", "above": 9}}]}},
        {{"id": "moody", "type": "goal", "wants": [{{"variable": "mode", "is": "b"}}]}}]}})",
                                     buy("sword"), buy("shield"))),
                ElementsAre("never-written key:mode", "unachievable-goal both", "unachievable-goal healthy",
                            "unachievable-goal moody", "never-runs idle"));
}

TEST(BehaviourBaker, NamesTheNodeAndTheCauseOfEachError) {
    const std::vector<std::pair<std::string_view, std::string_view>> cases{
        {R"({"id": "x", "do": "sey"})", "unknown-action x"},
        {R"({"id": "x", "do": "say"})", "missing-value x"},
        {R"({"id": "x", "do": "say", "with": {"what": [1, 2, 3]}})", "type-mismatch x"},
        {R"({"id": "x", "do": "say", "with": {"what": {"key": "sword"}}})", "type-mismatch x"},
        {R"({"id": "x", "type": "set", "add": {"sword": true}})", "type-mismatch x"},
        {R"({"id": "x", "type": "set", "set": {"mode": "d"}})", "unknown-choice x"},
        {R"({"id": "x", "type": "invert"})", "wrong-children x"},
        {R"({"id": "x", "type": "state"})", "misplaced x"},
        {R"({"type": "machine", "of": ["x"]})", "misplaced x"},
        {R"({"id": "x", "type": "subtree", "behaviour": "main"})", "recursion x"},
        {R"({"type": "machine", "of": [{"id": "x", "type": "state", "transitions": [{"to": "y"}]}]})",
         "unknown-state x"},
        {R"({"type": "rules", "of": [{"id": "x", "type": "rule", "match": [{"fact": "r", "with": {"x": "?a"}, "absent": true}], "set": {"hp": "?a"}}]})",
         "unbound-variable x"},
        {R"({"type": "utility", "of": [{"id": "x", "type": "option", "considerations": [{"key": "hp", "curve": [[1, 0], [0, 1]]}]}]})",
         "bad-curve x"}};
    for (const auto& [behaviour, finding] : cases)
        EXPECT_THAT(findings(behaviour), ElementsAre(finding)) << behaviour;

    source::BehaviourFile looped =
        test::nested_source(R"("behaviours": [{"id": "x", "type": "sequence", "of": ["y"]}])");
    looped.behaviours[0].nodes.back().children = {"x"};
    EXPECT_THAT(findings(looped), ElementsAre("two-parents x", "unused-node y"));
}

TEST(BehaviourBaker, RefusesSubtreesThatMultiplyPastTheLimit) {
    std::string behaviours = R"({"name": "b60", "type": "succeed"})";
    for (int level = 0; level < 60; ++level)
        behaviours =
            fmt::format(
                R"({{"name": "b{0}", "type": "sequence", "of": [{{"type": "subtree", "behaviour": "b{1}"}}, {{"type": "subtree", "behaviour": "b{1}"}}]}},)",
                59 - level, 60 - level) +
            behaviours;
    EXPECT_THAT(findings(behaviours), ElementsAre(HasSubstr("too-large")));
}

TEST(BehaviourSource, RefusesAKeyOfAnotherTypeOfNode) {
    Diagnostics diagnostics;
    EXPECT_FALSE(source::read_behaviour_file(R"({"version": 1, "behaviours": [{"id": "b", "nodes": [
        {"id": "n", "type": "wait", "second": 1}, {"id": "b", "type": "sequense", "reactive": true}]}]})",
                                             "f", diagnostics));
    EXPECT_EQ(diagnostics.error_count(), 3U) << test::printed(diagnostics);
    EXPECT_THAT(test::printed(diagnostics), HasSubstr("did you mean \"seconds\""));
}

TEST(BehaviourSource, TheSchemaHasEveryKeyOfEveryNode) {
    Diagnostics diagnostics;
    const auto schema =
        json::parse(test::read_text(test::source_folder() / "formats/source/schemas/behaviour.schema.json"),
                    "schema", diagnostics);
    const json::Value& keys = *schema->find("definitions")->find("node")->find("properties");
    EXPECT_EQ(*keys.find("type")->find("enum"), json::Value(json::array_of(source::kBehaviourNodeNames)));
    for (std::uint32_t type = 0; type < kNodeTypeCount; ++type) {
        for (const std::string_view key : source::fields_of(NodeType(type)))
            EXPECT_TRUE(keys.find(key)) << key;
    }
}

std::optional<source::BehaviourFile> imported(std::string_view inside, Diagnostics& diagnostics) {
    FileProvider files;
    return import_behaviortree(fmt::format("<root BTCPP_format=\"4\">\n{}</root>", inside), "t.xml", files,
                               diagnostics);
}

/// Ticks an imported tree until it ends, with actions that succeed at once unless they are named Fail.
std::string run_xml(std::string_view inside) {
    Diagnostics diagnostics;
    const auto file = imported(inside, diagnostics);
    if (!file) return test::printed(diagnostics);
    EXPECT_EQ(source::write_behaviour_file(
                  source::read_behaviour_file(source::write_behaviour_file(*file), "t", diagnostics).value()),
              source::write_behaviour_file(*file));
    const test::BakedBehaviour baked(*file);
    Population population = baked.populate(1);
    std::pair<const Asset&, std::string> run(baked.asset, "");
    const Game game{
        .user = &run, .act = [](void* user, const Call& call) {
            auto& [asset, log] = *static_cast<decltype(run)*>(user);
            const Signature action = asset.action(call.action);
            log += action.id;
            for (std::uint32_t at = 0; at < action.count; ++at) {
                const KeyIndex parameter{std::uint32_t(action.first) + at};
                log += asset.key(parameter).type == KeyType::choice
                           ? fmt::format(":{}", asset.choice(parameter, std::uint32_t(call.arguments[at])))
                           : fmt::format(":{}", call.arguments[at]);
            }
            log += " ";
            return action.id == "Fail" ? Outcome::failure : Outcome::success;
        }};
    for (int tick = 0; tick < 100; ++tick) {
        const Outcome outcome = population.tick_agent(kFirst, 0.1F, game);
        if (outcome != Outcome::running)
            return fmt::format("{}{} at {}", run.second, outcome == Outcome::success ? "succeeds" : "fails",
                               tick);
    }
    return run.second;
}

std::string run_tree(std::string_view tree) {
    return run_xml(fmt::format("<BehaviorTree ID=\"T\">{}</BehaviorTree>", tree));
}

TEST(BehaviorTreeImport, KeepsTheMeaningOfTheStandardNodes) {
    EXPECT_EQ(
        run_tree(
            R"(<Fallback><Fail/><Sequence><Action ID="Go" to="1;2;3"/><Sleep msec="250"/><Say text="hi"/><Say/></Sequence></Fallback>)"),
        "Fail Go:1:2:3 Say:hi Say:unset succeeds at 3");
    EXPECT_EQ(
        run_tree(
            R"(<RetryUntilSuccessful num_attempts="2"><SequenceWithMemory><A/><Fail/></SequenceWithMemory></RetryUntilSuccessful>)"),
        "A Fail Fail fails at 1");
    EXPECT_EQ(
        run_tree(
            R"(<Parallel success_count="-2" failure_count="2"><Fail/><A/><Delay delay_msec="100"><B/></Delay></Parallel>)"),
        "Fail A B succeeds at 1");
    EXPECT_EQ(run_tree(R"(<IfThenElse><A/><Fail/><B/></IfThenElse>)"), "A Fail fails at 0");
    EXPECT_EQ(
        run_tree(
            R"(<Inverter><Timeout msec="200"><KeepRunningUntilFailure><A/></KeepRunningUntilFailure></Timeout></Inverter>)"),
        "A A succeeds at 2");
}

TEST(BehaviorTreeImport, TakesSimpleScripts) {
    EXPECT_EQ(run_tree(R"x(<Sequence><Script code=" n := 2; n += 3; mode := 'hot'; ok = true "/>
        <A _skipIf="n > 4 &amp;&amp; mode == 'hot'"/><B _skipIf="!ok || (5 != n)" _onSuccess="n = n - 1"/>
        <Precondition if="mode == COLD" else="SUCCESS"><C/></Precondition><ForceSuccess><Fail _post="n -= 2"/></ForceSuccess>
        <Show value="{n}"/><D _failureIf="ok"/></Sequence>)x"),
              "B Fail Show:2 fails at 0");
}

TEST(BehaviorTreeImport, ASubtreeHasItsOwnEntriesButForThoseThatItRemaps) {
    EXPECT_EQ(
        run_xml(
            R"(<BehaviorTree ID="Inner"><Sequence><Show a="{in}" b="{own}"/><SetBlackboard output_key="out" value="{in}"/></Sequence></BehaviorTree>
        <BehaviorTree ID="Main"><Sequence><Script code="own := 7"/><SubTree ID="Inner" in="3" out="{got}"/>
            <SubTree ID="Inner" in="{got}" _autoremap="true"/></Sequence></BehaviorTree>)"),
        "Show:3:0 Show:3:7 succeeds at 0");
}

TEST(BehaviorTreeImport, SaysWhichNodesHaveNoCounterpartAndWhere) {
    const std::string messages = run_tree(
        "<Sequence>\n<RoundRobin><A/><B/></RoundRobin>\n<Fallbak><Script code=\"a := b * 2\"/></Fallbak>\n"
        "<Repeat num_cycles=\"{n}\"><SubTree ID=\"T\"/></Repeat></Sequence>");
    for (const char* part : {"t.xml:3:1: error: <RoundRobin> has no counterpart", "did you mean \"Fallback\"",
                             "cannot go on with \"* 2\"", "num_cycles=\"{n}\"", "makes \"T\" contain itself"})
        EXPECT_THAT(messages, HasSubstr(part));
    EXPECT_THAT(run_xml("<BehaviorTree><A></BehaviorTree>"), HasSubstr("the XML is broken"));
}

TEST(BehaviorTreeImport, ReadsIncludesAndIsToldFromOtherXml) {
    const test::TempFolder folder;
    folder.write(
        "part.xml",
        R"(<root BTCPP_format="4"><include path="main.xml"/><BehaviorTree ID="Part"><A/></BehaviorTree></root>)");
    const auto main = folder.write(
        "main.xml",
        R"(<root BTCPP_format="4"><include path="part.xml"/><BehaviorTree ID="Main"><SubTree ID="Part"/></BehaviorTree></root>)");
    FileProvider files;
    Diagnostics diagnostics;
    EXPECT_THAT(source::ids_of(load_source(main, files, diagnostics).value().behaviours),
                ElementsAre("Main", "Part"));
    EXPECT_TRUE(kind().bakes_raw(main));
    EXPECT_FALSE(kind().bakes_raw(folder.write("mesh.xml", "<COLLADA/>")));
}

TEST(BehaviourKind, DrawsAndListsAnAssetWithItsTextKeptAsText) {
    const test::BakedBehaviour baked(
        test::nested_source(R"("behaviours": [{"type": "repeat", "title": "<b>&", "of": ["work"]}])"));
    Diagnostics diagnostics;
    const AssetRequest request{"a", baked.bytes, "", diagnostics};
    EXPECT_THAT(std::string(as_text(kind().exporters[0].convert(request, {}).value())),
                HasSubstr(">&lt;b&gt;&amp;<"));
    EXPECT_THAT(source::ids_of(kind().elements(request).value()),
                ElementsAre("work", "main", "node-0", "work"));
}

}  // namespace
}  // namespace ovenbird::behaviour
