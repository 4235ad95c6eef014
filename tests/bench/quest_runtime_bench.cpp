// The time of one firing, with the polling after it, in campaigns of 100 to 100,000 transitions.
#include <fmt/core.h>
#include <ovenbird/random.h>

#include <algorithm>
#include <ctime>
#include <deque>

#include "bakers/quest/asset.h"

namespace ovenbird::quest {
namespace {

constexpr std::uint32_t kTransitionsPerQuest = 10;
constexpr std::size_t kFirings = 400'000;
constexpr int kRounds = 5;
constexpr double kMostGrowth = 2;

/// Each quest goes round for ever: accept, work, report and a plain transition. All share one purse.
source::QuestFile campaign_source(std::uint32_t quests) {
    source::QuestFile file;
    file.items.push_back({.id = "gold", .initial = 1'000'000});
    for (std::uint32_t quest = 0; quest < quests; ++quest) {
        const auto id = [&](std::string_view name) { return fmt::format("q{:05}_{}", quest, name); };
        const auto add_step = [&](const char* name, const char* from, const char* to) -> source::QuestStep& {
            file.items.push_back({.id = id(from), .initial = file.steps.size() % 3 == 0 ? 1U : 0U});
            return file.steps.emplace_back(source::QuestStep{.id = id(name),
                                                             .quest = id("quest"),
                                                             .repeat = {},
                                                             .takes = {{id(from)}},
                                                             .gives = {{id(to)}}});
        };
        file.quests.push_back({.id = id("quest")});
        add_step("accept", "offer", "order").takes.push_back({"gold", 5});
        add_step("work", "order", "goods");
        add_step("report", "goods", "rest").gives.push_back({"gold", 5});
        file.places.push_back({id("rest")});
        file.transitions.push_back({id("wake")});
        file.arcs.push_back({id("in"), id("rest"), id("wake")});
        file.arcs.push_back({id("out"), id("wake"), id("offer")});
    }
    return file;
}

/// Ends where it began, so it can be played again. A player has `open` quests at a time, and takes up the
/// next of the campaign whenever one is done.
std::vector<std::string> script_of(std::uint32_t quests, std::uint32_t open) {
    constexpr std::array kRound{"accept.begin", "accept.end", "work.begin", "work.end",
                                "report.begin", "report.end", "wake"};
    std::vector<std::string> script;
    std::vector<std::size_t> stage(quests);
    std::deque<std::uint32_t> waiting;
    for (std::uint32_t quest = 0; quest < quests; ++quest) waiting.push_back(quest);
    std::vector<std::uint32_t> playing;
    Random random(1);
    while (script.size() < kFirings || !playing.empty()) {
        for (; script.size() < kFirings && playing.size() < open && !waiting.empty(); waiting.pop_front()) {
            playing.push_back(waiting.front());
        }
        std::swap(playing[random.below(static_cast<std::uint32_t>(playing.size()))], playing.back());
        const std::uint32_t quest = playing.back();
        script.push_back(fmt::format("q{:05}_{}", quest, kRound[stage[quest]++ % kRound.size()]));
        if (stage[quest] % kRound.size() != 0) continue;
        waiting.push_back(quest);
        playing.pop_back();
    }
    return script;
}

template <class Event>
double nanoseconds_each(State& state, const std::vector<Event>& script) {
    const std::clock_t start = std::clock();
    for (const Event& event : script) {
        if (state.fire(event) != Firing::fired)
            throw std::logic_error("the script has an event that is not enabled");
        while (state.poll()) {
        }
    }
    return static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC * 1e9 /
           static_cast<double>(script.size());
}

struct Case {
    std::vector<std::string> ids;
    std::vector<EventIndex> handles;
    std::array<double, 2> best{1e9, 1e9};  ///< By handle and by id.
};

struct Size {
    explicit Size(std::uint32_t transitions)
        : bytes(bake(transitions)), asset(*Asset::open(bytes)), state(*State::create(asset)) {
        const std::uint32_t quests = transitions / kTransitionsPerQuest;
        for (const std::uint32_t open : {8U, quests}) {
            Case& added = cases.emplace_back(Case{script_of(quests, open)});
            for (const std::string& id : added.ids) added.handles.push_back(asset.find_event(id));
        }
    }

    static Bytes bake(std::uint32_t transitions) {
        Diagnostics diagnostics;
        const Campaign campaign =
            compile({{"", campaign_source(transitions / kTransitionsPerQuest)}}, {}, diagnostics).value();
        if (campaign.net.transitions.size() != transitions)
            throw std::logic_error("the net has another size");
        return write_asset(campaign);
    }

    Bytes bytes;
    Asset asset;
    State state;
    std::vector<Case> cases;
};

void run() {
    constexpr std::array kSizes{100U, 1'000U, 10'000U, 100'000U};
    std::deque<Size> sizes(kSizes.begin(), kSizes.end());
    // The sizes take turns, so that a busy machine slows them alike.
    for (int round = 0; round < kRounds; ++round) {
        for (Size& size : sizes) {
            for (Case& one : size.cases) {
                one.best[0] = std::min(one.best[0], nanoseconds_each(size.state, one.handles));
                one.best[1] = std::min(one.best[1], nanoseconds_each(size.state, one.ids));
            }
        }
    }
    fmt::print("CPU nanoseconds to fire and poll, best of {} rounds of {} firings\n{:34}", kRounds, kFirings,
               "transitions");
    for (const std::uint32_t transitions : kSizes) fmt::print("{:9}", transitions);
    fmt::print("   growth (at most {}x)\n", kMostGrowth);
    for (std::size_t index = 0; index < 2; ++index) {
        for (std::size_t way = 0; way < 2; ++way) {
            fmt::print("{:22}{:12}", index == 0 ? "8 quests at a time," : "all quests at random,",
                       way == 0 ? "by handle" : "by id");
            for (const Size& size : sizes) fmt::print("{:9.1f}", size.cases[index].best[way]);
            const double growth = sizes.back().cases[index].best[way] / sizes.front().cases[index].best[way];
            fmt::print("   {:.2f}x{}\n", growth, growth > kMostGrowth ? "  MISSED" : "");
        }
    }
}

}  // namespace
}  // namespace ovenbird::quest

int main() {
    ovenbird::quest::run();
}
