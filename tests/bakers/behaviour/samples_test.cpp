#include <fmt/format.h>

#include <set>

#include "bakers/behaviour/kind.h"
#include "bakers/behaviour/trace.h"
#include "tests/support/behaviour/sources.h"
#include "tests/support/support.h"

namespace ovenbird::behaviour {
namespace {

using testing::ElementsAre;

std::filesystem::path sample(std::string_view name) {
    return test::source_folder() / fmt::format("samples/behaviours/{}.behaviour.json", name);
}

struct Recording {
    explicit Recording(std::string_view name, std::uint64_t seed = 0) {
        FileProvider files;
        Progress progress;
        Diagnostics diagnostics;
        const source::BehaviourFile file = load_source(sample(name), files, diagnostics).value();
        EXPECT_EQ(source::write_behaviour_file(file), test::read_text(sample(name)));
        scenario = Scenario::create(file, sample(name), seed, files, progress, diagnostics);
        EXPECT_EQ(test::printed(diagnostics), "");
        for (std::uint32_t tick = 0; scenario && tick < file.scenario.ticks; ++tick)
            frames.push_back(scenario->step());
    }

    std::vector<std::string> nodes(const AgentFrame& frame, NodeType type,
                                   Outcome outcome = Outcome::running) const {
        std::vector<std::string> ids;
        for (const Visit& visit : frame.visits) {
            const NodeInfo node = scenario->asset().node(visit.node);
            if (node.type == type && visit.outcome == outcome) ids.emplace_back(node.id);
        }
        return ids;
    }

    /// Without repeats.
    std::vector<std::string> history(std::size_t agent, NodeType type,
                                     Outcome outcome = Outcome::running) const {
        std::vector<std::string> all;
        for (const Frame& frame : frames) {
            for (const std::string& id : nodes(frame.agents[agent], type, outcome)) {
                if (all.empty() || all.back() != id) all.push_back(id);
            }
        }
        return all;
    }

    float value(const AgentFrame& frame, std::string_view key) const {
        return frame.blackboard.at(std::size_t(scenario->asset().find_key(key)));
    }

    std::unique_ptr<Scenario> scenario;
    std::vector<Frame> frames;
};

TEST(BehaviourSamples, GuardsPatrolHearChaseLoseSearchAndGoBack) {
    const Recording run("guards");
    ASSERT_FALSE(run.frames.empty());
    EXPECT_THAT(run.history(1, NodeType::state),
                ElementsAre("patrolling", "investigating", "chasing", "searching", "patrolling"));
    float searched = 0;
    for (std::size_t tick = 1; tick < run.frames.size(); ++tick) {
        const AgentFrame& guard = run.frames[tick].agents[1];
        if (run.nodes(guard, NodeType::state).front() != "searching") continue;
        searched += length(guard.position - run.frames[tick - 1].agents[1].position);
        EXPECT_EQ(guard.suspended.size(), 1U);
    }
    EXPECT_GT(searched, 5);
    EXPECT_THAT(run.nodes(run.frames.back().agents[2], NodeType::wait), ElementsAre("lie-low"));
    EXPECT_GE(run.value(run.frames.back().agents[0], "alarms"), 1);
    EXPECT_EQ(Recording("guards").frames.back().agents[1].position, run.frames.back().agents[1].position);
}

TEST(BehaviourSamples, FiveAgainstFiveDefendRaidAndCapture) {
    const Recording run("flags");
    ASSERT_EQ(run.frames.at(0).agents.size(), 10U);
    std::set<std::string> done;
    for (const std::size_t first : {0, 5}) {
        float captures = 0;
        int raiders = 0;
        for (std::size_t agent = first; agent < first + 5; ++agent) {
            captures += run.value(run.frames.back().agents[agent], "captures");
            raiders +=
                int(std::ranges::count(run.nodes(run.frames[20].agents[agent], NodeType::goal), "raid"));
            for (const NodeType type : {NodeType::action, NodeType::rule}) {
                for (const std::string& id : run.history(agent, type, Outcome::success)) done.insert(id);
            }
        }
        EXPECT_EQ(raiders, 3);
        EXPECT_EQ(run.value(run.frames.back().agents[first], "points"), captures);
    }
    EXPECT_THAT(done, testing::IsSupersetOf({"capture-the-flag", "tag-the-intruder", "tag-the-thief",
                                             "call-out-the-thief", "forget-the-thief"}));
}

TEST(BehaviourSamples, AHouseholdSeesToItsNeedsAndSharesNothingThatIsForOne) {
    const Recording run("household");
    ASSERT_FALSE(run.frames.empty());
    const std::array<const char*, 4> motives{"food", "energy", "fun", "hygiene"};
    // Each begins with what it lacks most.
    for (std::size_t agent = 0; agent < 3; ++agent)
        EXPECT_GT(run.value(run.frames[300].agents[agent], motives[agent]),
                  run.value(run.frames[0].agents[agent], motives[agent]) + 0.3);
    float lowest = 1;
    int clashes = 0;
    for (const Frame& frame : std::span(run.frames).subspan(300)) {
        std::set<float> taken;
        for (const AgentFrame& agent : frame.agents) {
            for (const char* motive : motives) lowest = std::min(lowest, run.value(agent, motive));
            const float object = run.value(agent, "object");
            const bool has_room_for_more = object == 1 || object == 6;  // The bed and the television.
            if (std::ranges::count(run.nodes(agent, NodeType::action), "use-it") > 0 && !has_room_for_more)
                clashes += !taken.insert(object).second;
        }
    }
    EXPECT_GT(lowest, 0.2);
    EXPECT_EQ(clashes, 0);
}

TEST(BehaviourSamples, VehiclesFearAttackLoveAndExplore) {
    const Recording run("vehicles");
    struct Course {
        float start, nearest, end, speed_at_nearest, last_speed;
    };
    const auto course = [&](std::size_t agent) {
        const auto distance = [&](std::size_t tick) {
            return length(run.frames.at(tick).agents[agent].position);
        };
        const auto speed = [&](std::size_t tick) {
            return 20 * length(run.frames[tick].agents[agent].position -
                               run.frames[tick - 1].agents[agent].position);
        };
        std::size_t nearest = 1;
        for (std::size_t tick = 1; tick < run.frames.size(); ++tick)
            nearest = distance(tick) < distance(nearest) ? tick : nearest;
        return Course{distance(0), distance(nearest), distance(run.frames.size() - 1), speed(nearest),
                      speed(run.frames.size() - 1)};
    };
    const Course fear = course(0);
    EXPECT_GT(fear.nearest, 4);
    EXPECT_GT(fear.end, fear.start + 4);
    const Course aggression = course(1);
    EXPECT_LT(aggression.nearest, 0.3);
    EXPECT_GT(aggression.speed_at_nearest, 1.5);
    const Course love = course(2);
    // It closes in on where 0.7 × the reading, 0.854 × 25 / (25 + d²), cancels the bias of 0.5.
    EXPECT_NEAR(love.end, 2.21, 0.1);
    EXPECT_LT(love.last_speed, 0.02);
    const Course explorer = course(3);
    EXPECT_LT(explorer.nearest, explorer.start);
    EXPECT_LT(explorer.speed_at_nearest, 0.7 * explorer.last_speed);
    EXPECT_GT(explorer.end, 15);
    const Course instinct = course(4);
    EXPECT_GT(instinct.nearest, 1);
    EXPECT_LT(instinct.end, 6);
    const Course once_bitten = course(5);
    EXPECT_LT(once_bitten.nearest, 3);
    EXPECT_GT(once_bitten.end, 10);
}

TEST(BehaviourScenarios, EventsAndStandInsPlayTheGameAndTheTraceHasEachChange) {
    const source::BehaviourFile file =
        test::nested_source(R"("blackboard": [{"id": "sees-enemy", "type": "flag", "input": true}],
        "behaviours": [{"type": "selector", "of": [{"type": "guard", "abort": "lower", "when": [{"variable": "sees-enemy", "is": true}], "of": ["shoot"]}, "idle"]}],
        "scenario": {"rate": 10, "events": [{"id": "e", "time": 0.5, "set": {"sees-enemy": true}}], "stand_ins": [{"id": "shoot", "seconds": 0.2, "fails": true}]})");
    FileProvider files;
    Progress progress;
    Diagnostics diagnostics;
    const json::Array agents =
        trace_agents(*Scenario::create(file, "t", 0, files, progress, diagnostics), 8, 0, progress).value();
    std::vector<std::string> lines;
    for (const json::Value& entry : *agents.at(0).find("trace")->get<json::Array>())
        lines.push_back(json::write_line(*entry.find("tick")) +
                        json::write_line(entry.find("active")->get<json::Array>()->back()));
    EXPECT_THAT(lines, ElementsAre("0\"idle\"", "1\"idle\"", "5\"shoot\"", "7\"idle\""));
}

TEST(BehaviourScenarios, SayWhatTheLevelLacks) {
    FileProvider files;
    Progress progress;
    Diagnostics diagnostics;
    source::BehaviourFile file = load_source(sample("guards"), files, diagnostics).value();
    file.scenario.agents[0].node = "north-wets";
    file.scenario.agents[1] = {.id = "lost", .behaviour = "guard", .position = {99, 0, 0}};
    EXPECT_FALSE(Scenario::create(file, sample("guards"), 0, files, progress, diagnostics));
    EXPECT_THAT(test::printed(diagnostics),
                testing::AllOf(testing::HasSubstr("did you mean \"north-west\""),
                               testing::HasSubstr("\"lost\": it starts off the navmesh")));
}

}  // namespace
}  // namespace ovenbird::behaviour
