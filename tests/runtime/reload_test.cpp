#include <ovenbird/nav_reload.h>

#include "tests/bakers/quest/campaign/campaigns.h"
#include "tests/runtime/nav/plans.h"
#include "tests/runtime/rules/support.h"

namespace ovenbird::test {
namespace {

using testing::ElementsAre;

std::set<std::string_view> polled(const quest::Asset& asset, quest::State& state) {
    std::set<std::string_view> ids;
    while (const std::optional<quest::Update> update = state.poll())
        ids.insert(asset.element(update->element).id);
    return ids;
}

TEST(HotReload, AQuestGoesOnAndReportsOnlyWhatIsNew) {
    auto game = std::make_unique<Game>(
        campaign_of(R"('items': [{'id': 'fur'}], 'steps': [{'id': 'hunt', 'gives': {'fur': 1}},
        {'id': 'rest', 'instant': true}, {'id': 'fish'}, {'id': 'sing'}])"));
    game->play({"hunt.begin", "hunt.end", "sing.begin"});
    polled(game->asset, game->state);
    game->play({"rest"});

    const Game rebaked(campaign_of(
        R"('items': [{'id': 'fur'}], 'steps': [{'id': 'sell', 'takes': {'fur': 1}}, {'id': 'sing'},
        {'id': 'fish', 'when': [{'after': 'sell'}]}, {'id': 'rest', 'instant': true}, {'id': 'hunt', 'gives': {'fur': 1}}])"));
    quest::State state = std::move(game->state);
    const Result<quest::LoadReport> report = state.reload(rebaked.asset);
    ASSERT_TRUE(report && *report);
    game.reset();

    // The new step, the one that the rebake locked, and the one that was not yet polled.
    EXPECT_THAT(polled(rebaked.asset, state), ElementsAre("fish", "rest", "sell"));
    EXPECT_EQ(state.fire("sing.end"), quest::Firing::fired);
    EXPECT_EQ(state.fire("sell.begin"), quest::Firing::fired);
}

TEST(HotReload, AnotherCampaignIsRefusedAndTheGameGoesOn) {
    Game game(campaign_of("'steps': [{'id': 'hunt'}]"));
    game.play({"hunt.begin"});
    EXPECT_EQ(game.state.reload(Game(campaign_of("'steps': [{'id': 'other'}]")).asset)->error,
              quest::SaveError::other_campaign);
    game.play({"hunt.end"});
}

TEST(HotReload, OpponentsKeepWhatTheyLearnedAndWhatTheGameSet) {
    source::RulesFile file = plain_rules({100, 100, 100, 100}, 2);
    Opponents opponents(file);
    const auto win = [&] {
        rules::Script script = opponents.draw();
        script.mark_executed(0);
        opponents.learner.update(script, 1);
    };
    win();
    std::vector<std::uint32_t> learned = opponents.weights();
    ASSERT_THAT(learned, testing::Contains(testing::Gt(100)));

    std::ranges::reverse(file.rulebases[0].rules);
    std::ranges::reverse(learned);
    file.learning = rules::Learning::off;
    const rules::Compiled rebaked = compiled(file);
    EXPECT_EQ(opponents.learner.reload(rebaked.asset).restored, 4);
    win();
    EXPECT_EQ(opponents.weights(), learned) << "the designer turned learning off";

    opponents.learner.set_learning(rules::Learning::classic);
    ASSERT_TRUE(opponents.learner.reload(rebaked.asset));
    win();
    EXPECT_NE(opponents.weights(), learned);
}

TEST(HotReload, GatesKeepWhatTheGameChangedAndOtherwiseFollowTheRebake) {
    const Plan plan = draw_plan({".A.B.1."});
    nav::AssemblyInput input = to_input(plan);
    World old_level(input);
    old_level.overlay.set_gate_open(0, false);
    old_level.overlay.set_area_cost(1, 7);

    std::swap(input.gates[0].id, input.gates[1].id);
    input.gates.push_back({"new", false});
    const World rebaked(input);
    ASSERT_EQ(nav::reload(old_level.overlay, rebaked.asset), Status::ok);
    nav::Overlay overlay = std::move(old_level.overlay);
    EXPECT_THAT((std::array{overlay.gate_open(0), overlay.gate_open(1), overlay.gate_open(2)}),
                ElementsAre(true, false, false));
    EXPECT_EQ(overlay.area_cost(1), 7);
}

}  // namespace
}  // namespace ovenbird::test
