#include "bakers/behaviour/trace.h"

#include <algorithm>

namespace ovenbird::behaviour {
namespace {

float rounded(float value) {
    return static_cast<float>(std::round(value * 1000.0) / 1000);
}
Vec3 rounded(Vec3 point) {
    return {rounded(point.x), rounded(point.y), rounded(point.z)};
}

std::vector<NodeIndex> steps_of(const AgentFrame& frame) {
    std::vector<NodeIndex> steps;
    for (const Plan& plan : frame.plans)
        steps.insert(steps.end(), plan.steps.begin() + plan.position, plan.steps.begin() + plan.size);
    return steps;
}

json::Value entry_of(const Asset& asset, const Frame& frame, const AgentFrame& agent) {
    json::Value entry =
        json::Object{{"tick", frame.tick}, {"time", frame.time}, {"position", rounded(agent.position)}};
    const auto put = [&](std::string_view key, const std::vector<NodeIndex>& nodes) {
        json::Array ids;
        for (const NodeIndex node : nodes) ids.emplace_back(asset.node(node).id);
        if (!ids.empty() || key == "active") entry.set(key, std::move(ids));
    };
    for (const auto& [key, outcome] : {std::pair("active", Outcome::running),
                                       {"succeeded", Outcome::success},
                                       {"failed", Outcome::failure}}) {
        std::vector<NodeIndex> nodes;
        for (const Visit& visit : agent.visits) {
            if (visit.outcome == outcome) nodes.push_back(visit.node);
        }
        if (outcome == Outcome::running) std::ranges::sort(nodes);
        put(key, nodes);
    }
    put("suspended", agent.suspended);
    put("plan", steps_of(agent));
    json::Value scores;
    for (const NodeScore& score : agent.scores) scores.set(asset.node(score.node).id, rounded(score.value));
    if (!scores.is_null()) entry.set("scores", std::move(scores));
    return entry;
}

json::Object blackboard_of(const Asset& asset, const Population& population, AgentIndex agent) {
    json::Object values;
    for (std::uint32_t index = 0; index < asset.key_count(); ++index) {
        const KeyIndex key{index};
        const KeyInfo info = asset.key(key);
        const float number = population.get(agent, key);
        json::Value value = rounded(number);
        if (info.type == KeyType::flag) value = number != 0;
        if (info.type == KeyType::choice && number >= 0 && number < static_cast<float>(info.choice_count))
            value = asset.choice(key, static_cast<std::uint32_t>(number));
        if (info.type == KeyType::point) {
            value = rounded(population.get_point(agent, key));
            index += 2;
        }
        values.push_back({std::string(info.id), std::move(value)});
    }
    return values;
}

}  // namespace

std::optional<json::Array> trace_agents(Scenario& scenario, std::uint32_t ticks, std::uint32_t every,
                                        Progress& progress) {
    const std::vector<source::ScenarioAgent>& agents = scenario.agents();
    std::vector<json::Array> traces(agents.size());
    Frame last;
    for (const source::ScenarioAgent& agent : agents) last.agents.push_back({agent.position});
    for (std::uint32_t tick = 0; tick < ticks; ++tick) {
        if (!progress.report("Running", static_cast<double>(tick) / ticks)) return std::nullopt;
        Frame frame = scenario.step();
        for (std::size_t index = 0; index < agents.size(); ++index) {
            const AgentFrame& now = frame.agents[index];
            if (now.visits != last.agents[index].visits || steps_of(now) != steps_of(last.agents[index]) ||
                (every > 0 && tick % every == 0))
                traces[index].push_back(entry_of(scenario.asset(), frame, now));
        }
        last = std::move(frame);
    }
    json::Array report;
    for (std::uint32_t index = 0; index < agents.size(); ++index) {
        report
            .emplace_back(json::Object{
                {"id", agents[index].id},
                {"behaviour", agents[index].behaviour},
                {"team", agents[index].team},
                {"position", rounded(last.agents[index].position)},
                {"blackboard", blackboard_of(scenario.asset(), scenario.population(), AgentIndex{index})}})
            .set("trace", std::move(traces[index]));
    }
    return report;
}

}  // namespace ovenbird::behaviour
