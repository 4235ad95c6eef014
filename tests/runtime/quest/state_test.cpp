#include "bakers/quest/drawing.h"
#include "formats/baked/container.h"
#include "tests/bakers/quest/campaign/campaigns.h"

namespace ovenbird::quest {
namespace {

using test::campaign_of;
using test::Game;
using testing::ElementsAre;

petri::Net random_net(Random& random) {
    petri::Net net;
    for (int place = 0; place < 5; ++place)
        net.places.push_back({fmt::format("p{}", place), "", random.below(4)});
    for (std::uint32_t transition = 0; transition < 6; ++transition) {
        net.transitions.push_back({fmt::format("t{}", transition)});
        for (std::uint32_t left = random.below(5); left > 0; --left) {
            net.arcs.push_back({static_cast<petri::ArcKind>(random.below(4)), random.below(5), transition,
                                1 + random.below(3)});
        }
    }
    return net;
}

TEST(QuestState, FiresAsTheVerifierDoes) {
    for (std::uint64_t seed = 0; seed < 300; ++seed) {
        SCOPED_TRACE(seed);
        Random random(seed);
        const petri::Net net = random_net(random);
        const auto effects = petri::effects_of(net);
        petri::Marking marking = petri::initial_marking(net);
        Game game(campaign_of(Sources{{"t", source_of_net(net, {})}}));
        for (int turn = 0; turn < 40; ++turn) {
            const std::uint32_t tried = random.below(6);
            ASSERT_EQ(game.state.is_enabled(EventIndex{tried}), petri::is_enabled(effects[tried], marking));
            ASSERT_EQ(game.state.fire(net.transitions[tried].id) == Firing::fired,
                      petri::fire(effects[tried], marking));
            ASSERT_EQ(game.marking(), marking);
        }
        game.state.restart();
        EXPECT_EQ(game.marking(), petri::initial_marking(net));
    }
}

TEST(QuestState, ReplaysTheVerifiersTraces) {
    std::size_t firings = 0;
    for (std::uint64_t seed = 0; seed < 100; ++seed) {
        SCOPED_TRACE(seed);
        Random random(seed);
        const Campaign campaign = campaign_of(Sources{{"t", test::random_story(random)}});
        Progress progress;
        const verify::Report report = verify::check(campaign.net, campaign.goal,
                                                    {.soft_lock = true, .walkthrough = true}, {}, progress);
        for (const bool wins : {true, false}) {
            const std::optional<verify::Trace>& trace = wins ? report.walkthrough : report.trace;
            if (!trace) continue;
            Game game(campaign);
            for (const petri::TransitionIndex transition : trace->steps) {
                game.play({campaign.events[campaign.event_of_transition[transition]].id});
            }
            firings += trace->steps.size();
            EXPECT_EQ(game.state.standing(ElementIndex::campaign) == Standing::completed, wins);
        }
    }
    EXPECT_GT(firings, 50);
}

TEST(QuestState, PollingKeepsAJournalInStep) {
    for (std::uint64_t seed = 0; seed < 100; ++seed) {
        Random random(seed);
        Game game(campaign_of(Sources{{"t", test::random_story(random)}}));
        std::vector<std::pair<Standing, std::uint32_t>> journal(game.asset.element_count());
        Bytes saved = game.save();
        for (int turn = 0; turn < 40; ++turn) {
            const std::span<const EventIndex> enabled = game.state.enabled();
            if (enabled.empty()) {
                ASSERT_TRUE(game.state.load(saved));
            } else {
                game.state.fire(enabled[random.below(enabled.size())]);
            }
            if (turn == 2) saved = game.save();
            if (random.below(3) > 0) continue;
            while (const std::optional<Update> update = game.state.poll()) {
                const std::pair now(update->standing, update->count);
                ASSERT_NE(std::exchange(journal[static_cast<std::size_t>(update->element)], now), now);
            }
            for (std::uint32_t index = 0; index < journal.size(); ++index) {
                const ElementIndex element{index};
                ASSERT_EQ(journal[index], std::pair(game.state.standing(element), game.state.count(element)))
                    << seed;
            }
        }
    }
}

TEST(QuestState, RefusesOverflowAndUnknownEvents) {
    Game game(campaign_of(R"('items': [{'id': 'bag', 'initial': 2}, {'id': 'gold', 'initial': 2147483642}],
        'steps': [{'id': 'loot', 'instant': true, 'repeat': 2, 'takes': {'bag': 1}, 'gives': {'gold': 5}}])"));
    game.play({"loot"});
    const petri::Marking before = game.marking();
    EXPECT_EQ(game.state.fire("loot"), Firing::overflow);
    EXPECT_EQ(game.state.fire("lute"), Firing::unknown_event);
    EXPECT_EQ(game.state.fire(EventIndex{1}), Firing::unknown_event);
    EXPECT_EQ(game.marking(), before);
    EXPECT_EQ(game.count("gold"), kMaxTokens);
    EXPECT_EQ(game.standing("nothing"), Standing::locked);
    EXPECT_EQ(game.asset.title(ElementIndex::none), "");
}

TEST(QuestState, AllocatesOnlyWhenCreatedAndSurvivesRunningOut) {
    struct Heap {
        int allowed = 0;
        int live = 0;
    } heap;
    const Allocator allocator{[](void* user, std::size_t size, std::size_t) -> void* {
                                  auto& own = *static_cast<Heap*>(user);
                                  if (own.allowed-- <= 0) return nullptr;
                                  ++own.live;
                                  return std::malloc(size);
                              },
                              [](void* user, void* block, std::size_t, std::size_t) {
                                  --static_cast<Heap*>(user)->live;
                                  std::free(block);
                              },
                              &heap};
    const Game game(campaign_of("'steps': [{'id': 's'}]"));
    EXPECT_EQ(Asset::open(game.bytes, allocator).status(), Status::out_of_memory);
    for (int allowed = 0;; ++allowed) {
        ASSERT_EQ(heap.live, 0);
        heap.allowed = allowed;
        Result<State> state = State::create(game.asset, allocator);
        if (state.status() == Status::out_of_memory) continue;
        EXPECT_EQ(state->fire("s.begin"), Firing::fired);
        EXPECT_TRUE(state->poll());
        EXPECT_TRUE(state->load(game.save()));
        EXPECT_EQ(heap.allowed, 0);
        break;
    }
    EXPECT_EQ(heap.live, 0);
}

Bytes fixture(const char* name) {
    Diagnostics diagnostics;
    return read_file(test::source_folder() / "tests/runtime/quest/fixtures" / name, diagnostics).value();
}

TEST(QuestAsset, FormatVersion1StillOpens) {
    Game game(fixture("v1.obquest"));
    const ElementIndex step = game.asset.find_element("dig");
    EXPECT_EQ(game.asset.title(step, game.asset.find_language("de").value()), "Graben");
    EXPECT_EQ(game.asset.find_property(step, "depth"), "1.5");
    EXPECT_EQ(game.asset.find_property(step, "tool"), "spade");
    EXPECT_EQ(game.asset.element(step).parent, game.asset.find_element("hunt"));
    ASSERT_TRUE(game.state.load(fixture("v1.save")));
    EXPECT_EQ(game.count("gold"), 2);
    EXPECT_THAT(game.enabled(), ElementsAre("dig.abort", "dig.end", "tick"));
    game.play({"dig.end", "pay"});
    EXPECT_EQ(game.standing("hunt"), Standing::completed);
}

/// Each word is changed in turn and the checksum repaired, so that only the checks of indices stand in the
/// way.
TEST(QuestAsset, AForgedAssetIsRefusedOrHarmless) {
    const Bytes good = fixture("v1.obquest");
    const Bytes old_save = Game(campaign_of("'items': [{'id': 'coins', 'initial': 1}]")).save();
    int refused = 0;
    for (std::size_t at = sizeof(baked::Header); at < good.size(); at += 4) {
        std::uint32_t word = 0;
        std::memcpy(&word, &good[at], 4);
        for (const std::uint32_t forged : {word + 1, word - 1, word ^ 0x8000'0000, UINT32_MAX}) {
            Bytes bytes = good;
            std::memcpy(&bytes[at], &forged, 4);
            const std::uint64_t sum = baked::checksum(bytes);
            std::memcpy(&bytes[offsetof(baked::Header, checksum)], &sum, 8);
            Diagnostics diagnostics;
            if (const auto campaign = read_asset({"", bytes, "", diagnostics})) positioned_net(*campaign);
            if (!Asset::open(bytes)) {
                ++refused;
                continue;
            }
            Game game(std::move(bytes));
            for (std::uint32_t turn = 0; turn < 20; ++turn) {
                game.state.fire(EventIndex{turn % 6});
                while (const auto update = game.state.poll())
                    game.asset.journal(update->element, LanguageIndex{1});
                if (turn == 10) static_cast<void>(game.state.load(old_save));
                ASSERT_LE(game.state.enabled().size(), game.asset.event_count());
            }
            ASSERT_LE(std::ranges::max(game.marking()), kMaxTokens);
        }
    }
    EXPECT_GT(refused, 500);
}

}  // namespace
}  // namespace ovenbird::quest
