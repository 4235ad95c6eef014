#include "bakers/quest/review.h"

#include <fmt/format.h>

#include <algorithm>

#include "bakers/quest/one_way.h"
#include "bakers/quest/stages.h"

namespace ovenbird::quest {
namespace {

using petri::TransitionIndex;
using verify::Verdict;
using Firings = std::vector<TransitionIndex>;

constexpr std::size_t kLongestQuote = 24;
/// The questions that cannot fail a bake get a share of the verdict's limit.
constexpr std::uint64_t kLesserShare = 4;
constexpr std::uint64_t kShareOfEachQuest = 100;
constexpr std::uint64_t kWorkToReadAnArc = 4;

class Reviewer {
public:
    Reviewer(const Campaign& campaign, const verify::Limits& limits, Progress& progress)
        : campaign_(campaign), limits_(limits), lesser_(limits), progress_(progress) {
        lesser_.work /= kLesserShare;
    }

    Review run(const std::function<void(const Review&)>& on_verdict) {
        prove_ending();
        if (on_verdict) on_verdict(review_);
        take_census();
        find_dead_steps();
        find_growth();
        find_walkthrough();
        find_unreachable_goals();
        if (review_.report.soft_lock == Verdict::no) {
            find_loose_ends();
            find_one_way_traps();
        }
        review_.order = order_of_quests(campaign_, lesser_, progress_);
        return std::move(review_);
    }

private:
    const Campaign::Element& element(std::uint32_t index) const { return campaign_.elements[index]; }
    std::uint32_t actor_of(TransitionIndex transition) const {
        return campaign_.event_of(transition).element;
    }

    void add(Severity severity, const char* code, std::uint32_t about, std::string message,
             Firings trace = {}, Firings loop = {}) {
        const Campaign::Element& subject = element(about);
        review_.findings.push_back(
            {{severity, code, std::move(message), subject.file, subject.place, subject.id},
             std::move(trace),
             std::move(loop)});
    }

    std::string quoted(const Firings& trace) const {
        const std::vector<std::string> words = in_words(campaign_, trace);
        const std::size_t skipped = words.size() > kLongestQuote ? words.size() - kLongestQuote : 0;
        return fmt::format("{}\"{}\"", skipped > 0 ? fmt::format("{} steps and then ", skipped) : "",
                           fmt::join(std::span(words).subspan(skipped), "\", \""));
    }

    void prove_ending() {
        if (campaign_.goal.empty()) {
            add(Severity::warning, "quest.no-goal", 0,
                "there is no goal, so nothing is proved about getting stuck");
            return;
        }
        review_.report =
            verify::check(campaign_.net, campaign_.goal, {.soft_lock = true}, limits_, progress_);
        const verify::Report& proof = review_.report;
        if (proof.soft_lock == Verdict::yes) {
            const Severity severity = campaign_.allow_soft_lock ? Severity::warning : Severity::error;
            if (!proof.trace) {
                add(severity, "quest.soft-lock", 0,
                    "the player can get stuck, but the way there is too long to find");
            } else if (const Firings& steps = proof.trace->steps; steps.empty()) {
                add(severity, "quest.soft-lock", 0,
                    "the player is stuck from the start: no ending can be reached");
            } else {
                add(severity, "quest.soft-lock", actor_of(steps.back()),
                    fmt::format("the player can get stuck: no ending can be reached after {}", quoted(steps)),
                    steps);
            }
        } else if (proof.soft_lock == Verdict::unknown) {
            std::vector<std::string> names;
            for (const petri::PlaceIndex place : proof.blame) {
                std::string name = name_of(element(campaign_.element_of_place[place]));
                if (std::ranges::count(names, name) == 0) names.push_back(std::move(name));
            }
            add(campaign_.allow_unknown ? Severity::warning : Severity::error, "quest.unknown-verdict",
                proof.blame.empty() ? 0 : campaign_.element_of_place[proof.blame.front()],
                fmt::format("whether the player can get stuck is unknown: the proof passed its limits{}{}",
                            names.empty() ? "" : ", because of ", fmt::join(names, ", ")));
        }
    }

    void take_census() {
        verify::Report census = verify::check(
            campaign_.net, campaign_.goal,
            {.states = true, .dead_transitions = true, .unbounded_places = true}, lesser_, progress_);
        verify::Report& report = review_.report;
        census.soft_lock = report.soft_lock;
        census.trace = std::move(report.trace);
        if (report.soft_lock == Verdict::unknown && !campaign_.goal.empty())
            census.blame = std::move(report.blame);
        if (report.overflow) census.overflow = report.overflow;
        report = std::move(census);
        if (!report.overflow) return;
        const std::uint32_t holder = campaign_.element_of_place[*report.overflow];
        add(Severity::error, "quest.token-overflow", holder,
            fmt::format("{} can be given more than {} tokens", name_of(element(holder)), petri::kMaxTokens));
    }

    void find_dead_steps() {
        std::vector<bool> dead(campaign_.net.transitions.size());
        for (const TransitionIndex transition : review_.report.dead_transitions) dead[transition] = true;
        // A place that never gets a token explains the transitions that need one.
        std::vector<bool> ever_filled(campaign_.net.places.size());
        std::vector<TransitionIndex> filler(campaign_.net.places.size(), kNoIndex);
        for (const petri::Arc& arc : campaign_.net.arcs) {
            if (arc.kind != petri::ArcKind::output) continue;
            filler[arc.place] = arc.transition;
            if (!dead[arc.transition]) ever_filled[arc.place] = true;
        }
        std::vector<petri::PlaceIndex> lacks(dead.size(), kNoIndex);
        for (const petri::Arc& arc : campaign_.net.arcs) {
            const bool needs = arc.kind == petri::ArcKind::input || arc.kind == petri::ArcKind::read;
            if (!needs || ever_filled[arc.place] || campaign_.net.places[arc.place].initial >= arc.weight)
                continue;
            const std::uint32_t owner = campaign_.element_of_place[arc.place];
            if (owner == actor_of(arc.transition)) continue;
            if (lacks[arc.transition] == kNoIndex || element(owner).kind == ElementKind::gate)
                lacks[arc.transition] = arc.place;
        }
        for (TransitionIndex first = 0, end = 0; first < dead.size(); first = end) {
            const std::uint32_t event = campaign_.event_of_transition[first];
            bool all_dead = true;
            for (; end < dead.size() && campaign_.event_of_transition[end] == event; ++end)
                all_dead = all_dead && dead[end];
            const auto& [id, kind, step] = campaign_.events[event];
            if (!all_dead || kind == EventKind::abort ||
                (!review_.dead_steps.empty() && review_.dead_steps.back() == step))
                continue;
            review_.dead_steps.push_back(step);
            const petri::PlaceIndex lacking = lacks[first];
            add(Severity::warning, "quest.dead-step", step,
                fmt::format("{} can never be {}{}", name_of(element(step)),
                            kind == EventKind::end ? "finished" : "done",
                            lacking == kNoIndex ? why_unreachable(step)
                                                : why_lacking(step, lacking, filler[lacking])));
        }
    }

    std::string why_lacking(std::uint32_t step, petri::PlaceIndex place, TransitionIndex filler) const {
        const Campaign::Element& needed = element(campaign_.element_of_place[place]);
        if (needed.kind == ElementKind::step)
            return fmt::format(": it waits for {}, which cannot either", name_of(needed));
        const bool is_gate = needed.kind == ElementKind::gate;
        const std::string need = is_gate
                                     ? fmt::format("its node \"{}\" lies behind", element(step).navigation)
                                 : campaign_.net.places[place].initial > 0 ? "it needs more of"
                                                                           : "it needs";
        const char* verb = is_gate ? "open" : "give";
        if (filler == kNoIndex) return fmt::format(": {} {}, which nothing {}s", need, name_of(needed), verb);
        return fmt::format(": {} {}, and {}, which would {} it, can never be done", need, name_of(needed),
                           name_of(element(actor_of(filler))), verb);
    }

    std::string why_unreachable(std::uint32_t index) const {
        const Campaign::Element& step = element(index);
        if (step.navigation.empty() || step.parent == 0) return "";
        const auto map = campaign_.maps.find(element(element(step.parent).parent).id);
        if (map == campaign_.maps.end()) return "";
        const std::uint32_t region = map->second.region_of_node.at(step.navigation);
        if (region == LevelMap::kOffMesh)
            return fmt::format(": its node \"{}\" is off the navmesh", step.navigation);
        if (!(*routes_from_start(map->second))[region].empty()) return "";
        return fmt::format(": no way leads from the start to its node \"{}\", even with every gate open",
                           step.navigation);
    }

    void find_growth() {
        for (const verify::Growth& growth : review_.report.unbounded_places) {
            const std::uint32_t holder = campaign_.element_of_place[growth.place];
            add(Severity::warning, "quest.unbounded", holder,
                fmt::format("{} can grow without end: {}repeat {}", name_of(element(holder)),
                            growth.lead_in.empty() ? "" : fmt::format("after {}, ", quoted(growth.lead_in)),
                            quoted(growth.loop)),
                growth.lead_in, growth.loop);
        }
    }

    void find_walkthrough() {
        const petri::Goal& won = element(0).completed;
        if (won.empty()) return;
        const verify::Report found =
            verify::check(campaign_.net, won, {.walkthrough = true}, lesser_, progress_);
        review_.report.finishable = found.finishable;
        review_.report.walkthrough = found.walkthrough;
        if (found.finishable == Verdict::no && review_.report.soft_lock == Verdict::no) {
            add(Severity::warning, "quest.no-good-ending", 0, "only bad endings can be reached");
        }
    }

    void find_unreachable_goals() {
        const std::optional<verify::Trace>& trace = review_.report.trace;
        if (trace && trace->steps.empty()) return;
        std::vector<std::uint32_t> goals;
        std::vector<verify::Query> queries;
        for (std::uint32_t index = 0; index < campaign_.elements.size(); ++index) {
            if (element(index).kind != ElementKind::goal) continue;
            goals.push_back(index);
            queries.push_back({element(index).bad ? element(index).failed : element(index).completed});
        }
        const std::vector<Verdict> verdicts = verify::can_reach(campaign_.net, queries, lesser_, progress_);
        for (std::size_t at = 0; at < goals.size(); ++at) {
            if (verdicts[at] != Verdict::no) continue;
            add(Severity::warning, "quest.dead-goal", goals[at],
                name_of(element(goals[at])) + " can never be reached");
        }
    }

    /// A quest that can neither be completed nor failed stays in the journal for ever.
    void find_loose_ends() {
        verify::Limits each = limits_;
        each.work /= kShareOfEachQuest;
        // Each proof reads the whole net, and one with no verdict has used up its share.
        std::uint64_t spent = 0;
        std::size_t undecided = 0;
        for (const ElementKind kind : {ElementKind::level, ElementKind::quest}) {
            for (Stages& group : stages_of(campaign_, kind)) {
                if (group.over.empty() || progress_.cancelled()) continue;
                group.over.push_back(group.untouched);
                verify::Report found;
                if (spent < lesser_.work)
                    found = verify::check(campaign_.net, group.over, {.soft_lock = true}, each, progress_);
                spent += kWorkToReadAnArc * campaign_.net.arcs.size();
                if (found.soft_lock == Verdict::unknown) {
                    spent += each.work;
                    ++undecided;
                }
                if (!found.trace) continue;
                add(Severity::warning, "quest.loose-end", group.element,
                    fmt::format("{} can be left with no way to complete or fail it, after {}",
                                name_of(element(group.element)), quoted(found.trace->steps)),
                    found.trace->steps);
            }
        }
        if (undecided == 0) return;
        add(Severity::note, "quest.unchecked", 0,
            fmt::format("the limits left it open whether {} quests or levels can always be ended once begun",
                        undecided));
    }

    /// A warning, since the game may have ways out that the navmesh does not show.
    void find_one_way_traps() {
        const std::optional<WalkingNet> walking = walking_net(campaign_);
        if (!walking) return;
        const verify::Report found =
            verify::check(walking->net, campaign_.goal, {.soft_lock = true}, lesser_, progress_);
        if (found.soft_lock == Verdict::no) return;
        if (!found.trace) {
            add(Severity::warning, "quest.one-way-trap", walking->walks.front().level,
                "it is not proved that no one-way link can trap the player");
            return;
        }
        Firings steps;
        WalkingNet::Walk last{walking->walks.front().level};
        for (const TransitionIndex transition : found.trace->steps) {
            const std::size_t own = campaign_.net.transitions.size();
            if (transition < own) {
                steps.push_back(transition);
            } else if (!walking->walks[transition - own].link.empty()) {
                last = walking->walks[transition - own];
            }
        }
        const std::string after = steps.empty() ? "" : " after " + quoted(steps);
        add(Severity::warning, "quest.one-way-trap", last.level,
            last.link.empty()
                ? "one-way links leave no way to walk to all that an ending needs" + after
                : fmt::format(
                      "a player who takes the one-way link \"{}\"{} cannot walk to all that an ending needs",
                      last.link, after),
            steps);
    }

    const Campaign& campaign_;
    verify::Limits limits_;
    verify::Limits lesser_;
    Progress& progress_;
    Review review_;
};

}  // namespace

Review review(const Campaign& campaign, const verify::Limits& limits, Progress& progress,
              const std::function<void(const Review&)>& on_verdict) {
    return Reviewer(campaign, limits, progress).run(on_verdict);
}

json::Object report_of(const Campaign& campaign, const Review& review) {
    using Count = verify::Count::Kind;
    const verify::Report& report = review.report;
    const auto events_of = [&](const verify::Trace& trace) {
        json::Array ids;
        for (const TransitionIndex step : trace.steps) ids.emplace_back(campaign.event_of(step).id);
        return ids;
    };
    json::Array dead;
    for (const std::uint32_t step : review.dead_steps) dead.emplace_back(campaign.elements[step].id);
    json::Array unbounded;
    for (const verify::Growth& growth : report.unbounded_places)
        unbounded.emplace_back(campaign.net.places[growth.place].id);

    json::Object figures{{"states", report.states.kind == Count::exact       ? report.states.decimal
                                    : report.states.kind == Count::unbounded ? "unbounded"
                                                                             : "unknown"},
                         {"soft_lock", campaign.goal.empty() ? json::Value()
                                       : report.soft_lock == Verdict::unknown
                                           ? json::Value("unknown")
                                           : json::Value(report.soft_lock == Verdict::yes)}};
    if (report.trace) figures.push_back({"trace", events_of(*report.trace)});
    figures.push_back({"dead_steps", report.undecided_transitions.empty() ? json::Value(dead) : "unknown"});
    figures.push_back(
        {"unbounded_places", report.undecided_places.empty() ? json::Value(unbounded) : "unknown"});
    if (report.walkthrough) figures.push_back({"walkthrough", events_of(*report.walkthrough)});
    for (json::Member& member : report_of(campaign, review.order)) figures.push_back(std::move(member));
    return figures;
}

}  // namespace ovenbird::quest
