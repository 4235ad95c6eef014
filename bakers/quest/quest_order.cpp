// Which quests are mandatory, and which come before or run beside which.
#include <algorithm>
#include <bitset>

#include "bakers/quest/logic.h"
#include "bakers/quest/review.h"
#include "bakers/quest/stages.h"

namespace ovenbird::quest {
namespace {

using petri::Goal;
using verify::Verdict;

/// Pairs grow with the square of this.
constexpr std::size_t kMaxOrderedQuests = 512;

/// Whether each way to complete the quest needs one of its own steps.
bool needs_own_steps(const Campaign& campaign, std::uint32_t quest) {
    const auto is_own = [&](const petri::Bound& bound) {
        return bound.at_least > 0 &&
               campaign.elements[campaign.element_of_place[bound.place]].parent == quest;
    };
    return std::ranges::all_of(campaign.elements[quest].completed,
                               [&](const petri::Condition& way) { return std::ranges::any_of(way, is_own); });
}

void find_mandatory(const Campaign& campaign, const std::vector<Stages>& quests, const verify::Limits& limits,
                    Progress& progress, QuestOrder& order) {
    // Most quests can be ignored altogether, and one way to win shows that for many of them.
    const Goal& won = campaign.elements[0].completed;
    std::map<std::uint32_t, std::vector<petri::TransitionIndex>> transitions_of;
    for (petri::TransitionIndex transition = 0; transition < campaign.net.transitions.size(); ++transition) {
        transitions_of[campaign.elements[campaign.event_of(transition).element].parent].push_back(transition);
    }
    std::vector<verify::Query> queries{{won}};
    for (const Stages& quest : quests) queries.push_back({won, std::move(transitions_of[quest.element])});
    const std::vector<Verdict> ignorable = verify::can_reach(campaign.net, queries, limits, progress);

    queries.clear();
    std::vector<std::uint32_t> asked;
    Logic logic;
    for (std::size_t at = 0; at < quests.size(); ++at) {
        const std::uint32_t quest = quests[at].element;
        Goal unfinished = logic.all({won, logic.negation(campaign.elements[quest].completed)});
        const bool too_large = logic.take_overflow();
        if (ignorable[at + 1] == Verdict::yes && needs_own_steps(campaign, quest)) {
            order.optional.push_back(quest);
        } else if (too_large || ignorable[0] != Verdict::yes) {
            order.undecided.push_back(quest);
        } else {
            queries.push_back({std::move(unfinished)});
            asked.push_back(quest);
        }
    }
    const std::vector<Verdict> avoidable = verify::can_reach(campaign.net, queries, limits, progress);
    for (std::size_t at = 0; at < asked.size(); ++at) {
        if (avoidable[at] == Verdict::yes) order.optional.push_back(asked[at]);
        if (avoidable[at] == Verdict::no) order.mandatory.push_back(asked[at]);
        if (avoidable[at] == Verdict::unknown) order.undecided.push_back(asked[at]);
    }
    std::ranges::sort(order.optional);
    std::ranges::sort(order.undecided);
}

void find_pairs(const Campaign& campaign, const std::vector<Stages>& quests, const verify::Limits& limits,
                Progress& progress, QuestOrder& order) {
    const std::size_t count = quests.size();
    std::vector<Goal> started;
    std::vector<Goal> not_over;
    std::vector<Goal> under_way;
    Logic logic;
    std::vector<bool> known;
    for (const Stages& quest : quests) {
        started.push_back(quest.started);
        not_over.push_back(logic.negation(quest.over));
        under_way.push_back(logic.all({quest.started, not_over.back()}));
        known.push_back(!logic.take_overflow());
    }
    not_over.push_back(Logic::always());
    const auto overtakes = verify::can_coincide(campaign.net, started, not_over, limits, progress);
    const auto meets = verify::can_coincide(campaign.net, under_way, under_way, limits, progress);

    std::vector<std::bitset<kMaxOrderedQuests>> later(count);
    for (std::size_t first = 0; first < count; ++first) {
        for (std::size_t second = 0; second < count; ++second) {
            if (first == second) continue;
            const Verdict can_start = overtakes[second][count];
            if (!known[first] || !known[second] || can_start == Verdict::unknown ||
                overtakes[second][first] == Verdict::unknown || meets[first][second] == Verdict::unknown) {
                order.pairs_complete = false;
            }
            later[first][second] =
                known[first] && can_start == Verdict::yes && overtakes[second][first] == Verdict::no;
            const std::uint32_t a = quests[first].element;
            const std::uint32_t b = quests[second].element;
            if (first < second && known[first] && known[second] && meets[first][second] == Verdict::yes &&
                campaign.elements[a].parent == campaign.elements[b].parent) {
                order.beside.push_back({a, b});
            }
        }
    }
    for (std::size_t first = 0; first < count; ++first) {
        std::bitset<kMaxOrderedQuests> direct = later[first];
        for (std::size_t between = 0; between < count; ++between) {
            if (later[first][between] && !later[between][first]) direct &= ~later[between];
        }
        for (std::size_t second = 0; second < count; ++second) {
            if (direct[second]) order.before.push_back({quests[first].element, quests[second].element});
        }
    }
}

json::Array ids_of(const Campaign& campaign, const std::vector<std::uint32_t>& elements) {
    json::Array ids;
    for (const std::uint32_t element : elements) ids.emplace_back(campaign.elements[element].id);
    return ids;
}

/// An entry for each quest that is the first of some pair.
json::Array grouped(const Campaign& campaign, const std::vector<QuestOrder::Pair>& pairs, const char* key) {
    std::map<std::uint32_t, std::vector<std::uint32_t>> seconds;
    for (const auto& [first, second] : pairs) seconds[first].push_back(second);
    json::Array list;
    for (const auto& [first, others] : seconds) {
        list.emplace_back(
            json::Object{{"quest", campaign.elements[first].id}, {key, ids_of(campaign, others)}});
    }
    return list;
}

}  // namespace

QuestOrder order_of_quests(const Campaign& campaign, const verify::Limits& limits, Progress& progress) {
    QuestOrder order;
    const std::vector<Stages> quests = stages_of(campaign, ElementKind::quest);
    if (quests.empty()) return order;
    find_mandatory(campaign, quests, limits, progress, order);
    order.pairs_complete = quests.size() <= kMaxOrderedQuests;
    if (order.pairs_complete && quests.size() > 1) find_pairs(campaign, quests, limits, progress, order);
    return order;
}

json::Object report_of(const Campaign& campaign, const QuestOrder& order) {
    if (order.mandatory.empty() && order.optional.empty() && order.undecided.empty()) return {};
    json::Object report{{"mandatory", ids_of(campaign, order.mandatory)},
                        {"optional", ids_of(campaign, order.optional)}};
    if (!order.undecided.empty()) report.push_back({"undecided", ids_of(campaign, order.undecided)});
    report.push_back(
        {"before", order.pairs_complete ? json::Value(grouped(campaign, order.before, "then")) : "unknown"});
    report.push_back(
        {"beside", order.pairs_complete ? json::Value(grouped(campaign, order.beside, "with")) : "unknown"});
    return report;
}

}  // namespace ovenbird::quest
