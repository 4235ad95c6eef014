// Tuning against a child process: the example, and shell scripts that go wrong in each way.
#include <thread>

#include "tests/bakers/rules/support.h"

namespace ovenbird::test {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;

class Protocol : public RulesTest {
protected:
    source::RulesFile goblin = read_sample(source_folder() / "samples/duel/goblin.rules.json");

    Protocol() { goblin.game.command = {OVENBIRD_DUEL}; }

    std::string failure_of(const std::string& script) {
        folder.write("game.sh", script);
        goblin.game.command = {"sh", "game.sh"};
        EXPECT_FALSE(simulate(save(goblin), {0, 2, 1})) << script;
        EXPECT_EQ(diagnostics.error_count(), 1) << script;
        return printed(diagnostics);
    }
};

const std::string kHello = R"(read line; echo '{"type": "hello", "protocol": 1}'; read line; )";
const std::string kTurn =
    R"({"type": "turn", "agent": "g", "rulebase": "goblin", "facts": {"health": 1, "distance": 1, "winding-up": true, "spare": 2}})";

std::string say(const std::string& line) {
    return "echo '" + line + "'; ";
}

TEST_F(Protocol, TheGoblinLearnsToBeatTheExample) {
    const rules::SimulationPlan plan{.runs = 2, .encounters = 50, .replay = 49};
    const auto flat = simulate(save(goblin), plan, {{"learning", "off"}});
    const auto learned = simulate(save(goblin), plan);
    ASSERT_TRUE(flat && learned) << printed(diagnostics);
    EXPECT_GT(learned->win_rate.mean, flat->win_rate.mean + 0.2);
    EXPECT_EQ(simulate(save(goblin), plan)->learned, learned->learned);
    const rules::Replay::Step& step = learned->replay.steps.at(0);
    EXPECT_EQ(step.actor, "goblin");
    EXPECT_NE(step.sentence, "");
    EXPECT_EQ(step.units.size(), 2);
}

TEST_F(Protocol, MessagesAreThoseOfTheManual) {
    goblin.rulebases[0].rules.resize(3);
    goblin.learning = rules::Learning::classic;
    for (const std::size_t rule : {0, 1, 2})
        goblin.rulebases[0].rules[rule].priority = 3 - static_cast<int>(rule);
    goblin.rulebases[0].defaults.clear();
    const std::string hear = R"(read -r line; echo "$line" >> heard; )";
    // With a byte order mark, a blank line and Windows line ends.
    folder.write(
        "game.sh",
        hear + R"(printf '\357\273\277{"type": "hello", "protocol": 1}\r\n\r\n'; )" + hear + say(kTurn) +
            hear + say(R"({"type": "acted", "option": 1})") +
            say(R"({"type": "result", "won": true, "fitness": 0.6, "agents": {"g": 1, "idle": 0}})"));
    goblin.game.command = {"sh", "game.sh"};
    const auto result = simulate(save(goblin), {1, 1, 1});
    ASSERT_TRUE(result) << printed(diagnostics);
    EXPECT_THAT(result->learned, ::testing::ElementsAre(50, 200, 50));
    EXPECT_NEAR(result->course[0].fitness.mean, 0.6, 1e-6);
    EXPECT_THAT(
        read_text(folder / "heard"),
        AllOf(
            HasSubstr(R"({"type": "hello", "protocol": 1, "kind": "rules"})"),
            HasSubstr(R"({"type": "encounter", "tactic": "careful", "number": 0, "seed": )"),
            HasSubstr(
                R"({"type": "options", "options": [{"rule": "dodge-blow", "do": "dodge", "with": {}}, )"
                R"({"rule": "duck-away", "do": "step", "with": {"direction": "back"}}, {"rule": "cower")")));
}

TEST_F(Protocol, EachFaultOfTheGameIsNamed) {
    const std::string turn = kHello + say(kTurn) + "read line; ";
    for (
        const auto& [script, message] : std::vector<std::pair<std::string, std::string>>{
            {"echo no licence >&2; exit 3",
             R"(exited with status 3 while Ovenbird waited for "hello"; its standard error ends: no licence)"},
            {kHello + "kill -9 $$", "was ended by signal 9"},
            {"echo Starting up", "line 1, which is not JSON (logs belong on standard error): Starting up"},
            {say(R"({"type": "hello", "protocol": 2})"), "speaks protocol 1"},
            {kHello + say(R"({"type": "error", "message": "no such level"})"), "reports: no such level"},
            {kHello + say(R"({"type": "acted"})"), R"(line 2: expected "turn" or "result", not "acted")"},
            {kHello + say(replaced(kTurn, R"("health": 1, )", "")), R"(the fact "health" is missing)"},
            {kHello + say(replaced(kTurn, "true", "1")), R"("winding-up" takes true or false)"},
            {kHello + say(replaced(kTurn, "goblin", "gobbin")), R"(did you mean "goblin"?)"},
            {turn + say(R"({"type": "acted", "option": 99})"), R"("option" counts from 0)"},
            {kHello + say(R"({"type": "result", "won": true, "fitness": 70})"),
             R"("fitness" must be at most 1)"},
            {"head -c 17000000 /dev/zero", "a line of over 16 MiB"}}) {
        EXPECT_THAT(failure_of(script),
                    AllOf(HasSubstr("test.rules.json:"), HasSubstr("`sh game.sh`"), HasSubstr(message)));
    }
    goblin.game.command = {"./no such game"};
    EXPECT_FALSE(simulate(save(goblin), {}));
    EXPECT_THAT(printed(diagnostics), HasSubstr("`\"./no such game\"` cannot start: No such file"));
}

TEST_F(Protocol, ASilentGameTimesOutAndWhatItStartedIsKilled) {
    goblin.game.timeout = 0.2;
    EXPECT_THAT(failure_of("(while :; do echo >> alive; sleep 0.05; done) & wait"),
                HasSubstr("waiting over 0.2 s for \"hello\""));
    std::filesystem::remove(folder / "alive");
    std::this_thread::sleep_for(std::chrono::milliseconds(200));
    EXPECT_FALSE(std::filesystem::exists(folder / "alive"));
    EXPECT_THAT(failure_of("while :; do echo; echo busy >&2; done"), HasSubstr("simulator.timeout"));
}

TEST_F(Protocol, CancellingStopsTheWaitWithNoError) {
    goblin.game.command = {"sleep", "3000"};
    goblin.game.timeout = 3000;
    const std::jthread impatient([this] {
        std::this_thread::sleep_for(std::chrono::milliseconds(100));
        progress.cancel();
    });
    EXPECT_FALSE(simulate(save(goblin), {}));
    EXPECT_EQ(printed(diagnostics), "");
}

TEST_F(Protocol, ABakeAsksBeforeItRunsACommandAndIsNotCacheable) {
    folder.write("game.sh", "touch ran; " + kHello + "while :; do " +
                                say(R"({"type": "result", "won": true})") + "read line || exit; done");
    goblin.game.command = {"sh", "game.sh"};
    goblin.pretrain = {{"careful"}, 1, 5};
    std::string asked;
    const auto refuse = [&](const std::filesystem::path&, const std::string& command) {
        return (asked = command).empty();
    };
    EXPECT_FALSE(bake(save(goblin), {.may_run = refuse}));
    EXPECT_EQ(asked, "sh game.sh");
    EXPECT_FALSE(std::filesystem::exists(folder / "ran"));
    const std::optional<Baked> baked = bake(save(goblin));
    ASSERT_TRUE(baked) << printed(diagnostics);
    EXPECT_FALSE(baked->cacheable);
    EXPECT_TRUE(std::filesystem::exists(folder / "ran"));
}

}  // namespace
}  // namespace ovenbird::test
