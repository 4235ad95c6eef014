#include "editor/behaviour/recording.h"

#include "bakers/nav/level/level_baker.h"

namespace ovenbird::editor::behaviours {

Recording::Recording(std::unique_ptr<behaviour::Scenario> scenario, std::vector<Poke> pokes)
    : scenario_(std::move(scenario)), pokes_(std::move(pokes)) {
    record();
}

void Recording::advance() {
    if (tick_ == last_tick()) record();
    ++tick_;
}

void Recording::poke(std::function<void(behaviour::Scenario&)> apply, std::optional<Vec3> noise) {
    pokes_.push_back({last_tick() + 1, std::move(apply), noise});
}

void Recording::record() {
    constexpr std::size_t kMostLikelihoods = 300;
    std::vector<Vec3> noises;
    for (const Poke& poke : pokes_) {
        if (moments_.empty() || poke.tick != last_tick() + 1) continue;
        poke.apply(*scenario_);
        if (poke.noise) noises.push_back(*poke.noise);
    }
    Moment& moment = moments_.emplace_back(Moment{.frame = scenario_->step(), .watched = watched});
    moment.frame.noises.insert(moment.frame.noises.end(), noises.begin(), noises.end());
    const std::size_t agents = moment.frame.agents.size();
    if (const crowd::Crowd* crowd = scenario_->crowd()) {
        std::array<nav::PathPoint, 32> points;
        for (std::uint32_t agent = 0; agent < agents; ++agent) {
            moment.bodies.push_back(crowd->agent(crowd->at(agent)));
            moment.paths.emplace_back(points.begin(), points.begin() + crowd->path(crowd->at(agent), points));
        }
        for (std::uint32_t gate = 0; gate < scenario_->level()->gates.size(); ++gate)
            moment.open_gates.push_back(scenario_->overlay()->gate_open(gate));
    }
    if (watched < agents) {
        std::vector<behaviour::Likelihood> all = scenario_->occupancy(watched);
        std::ranges::stable_sort(all, std::greater{}, &behaviour::Likelihood::share);
        moment.occupancy.assign(
            all.begin(), all.begin() + static_cast<std::ptrdiff_t>(std::min(all.size(), kMostLikelihoods)));
    }
    if (moments_.size() > std::max<std::size_t>(2, kMostAgentMoments / std::max<std::size_t>(agents, 8)))
        moments_.pop_front();
}

std::optional<Id> Recording::breakpoint_hit(const std::set<Id>& breakpoints, std::size_t agent) const {
    if (breakpoints.empty()) return std::nullopt;
    const std::span<const behaviour::Visit> before = tick_ > first_tick()
                                                         ? std::span(at(tick_ - 1).frame.agents[agent].visits)
                                                         : std::span<const behaviour::Visit>();
    for (const behaviour::Visit& visit : now().frame.agents[agent].visits) {
        const auto earlier = std::ranges::find(before, visit.node, &behaviour::Visit::node);
        const bool goes_on = earlier != before.end() && (earlier->outcome == behaviour::Outcome::running ||
                                                         earlier->outcome == visit.outcome);
        if (!goes_on && breakpoints.contains(id_of(visit.node))) return id_of(visit.node);
    }
    return std::nullopt;
}

}  // namespace ovenbird::editor::behaviours
