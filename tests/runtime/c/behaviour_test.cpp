#include "tests/runtime/c/support.h"

namespace ovenbird::test {
namespace {

TEST(CBehaviour, AnAgentActsInTheEnginesAxesAndIsSavedAndReloaded) {
    const std::string bytes = stored("behaviour/fixtures/v1.obbehaviour");
    const auto asset = opened(ob_behaviour_open, ob_behaviour_close, bytes, OB_ENGINE_UNREAL);
    const auto key = [&](const char* id) { return ob_behaviour_find(asset.get(), OB_BEHAVIOUR_KEYS, id); };
    struct Seen {
        std::vector<ob_phase> phases;
        ob_vec3 target{};
        uint32_t motive = 0;
    } seen{.motive = key("food")};
    const ob_population_options options{
        .game = {.act = [](void* user, const ob_behaviour_call* call) -> ob_outcome {
                     static_cast<Seen*>(user)->phases.push_back(call->phase);
                     static_cast<Seen*>(user)->target = {call->arguments[0], call->arguments[1],
                                                         call->arguments[2]};
                     return OB_RUNNING;
                 },
                 .offers = [](void* user, uint32_t, ob_offer* offers, uint32_t) -> uint32_t {
                     offers[0] = {42, static_cast<Seen*>(user)->motive, 1, 100};
                     return 1;
                 },
                 .user = &seen},
        .agents = 1};
    const auto population = created(ob_population_create, ob_population_destroy, asset.get(), &options);
    uint32_t agent = 0;
    ASSERT_EQ(ob_population_add(population.get(), 0, 0, &agent), OB_OK);
    uint32_t another = 0;
    EXPECT_EQ(ob_population_add(population.get(), 0, 0, &another), OB_NOT_POSSIBLE);
    EXPECT_EQ(ob_population_set_point(population.get(), agent, key("target"), {100, 200, 300}), OB_OK);
    EXPECT_EQ(ob_population_get(population.get(), agent, key("target.y")), 3);
    const float who = 5;
    EXPECT_EQ(ob_population_set_fact(population.get(), agent, 0, &who, 1, OB_FOR_SELF, true), OB_OK);
    ob_population_tick(population.get(), 0.1F);
    EXPECT_THAT(seen.target, IsAt(100, 200, 300));
    EXPECT_EQ(ob_population_get(population.get(), agent, key("object")), 42);
    EXPECT_EQ(ob_population_get(population.get(), agent, key("foe")), 5);
    uint32_t steps[4];
    uint32_t count = 0;
    EXPECT_EQ(
        ob_population_plan(population.get(), agent,
                           ob_behaviour_find(asset.get(), OB_BEHAVIOUR_NODES, "plans"), steps, 4, &count),
        OB_OK);
    ASSERT_EQ(count, 2U);
    EXPECT_STREQ(ob_behaviour_id(asset.get(), OB_BEHAVIOUR_NODES, steps[1]), "buy");

    std::vector<char> save(4096);
    size_t size = 0;
    ASSERT_EQ(ob_population_save(population.get(), save.data(), save.size(), &size), OB_OK);
    ob_population_remove(population.get(), agent);
    ASSERT_EQ(ob_population_load(population.get(), save.data(), size), OB_OK);
    ASSERT_EQ(
        ob_population_reload(population.get(), opened(ob_behaviour_open, ob_behaviour_close, bytes).get()),
        OB_OK);
    EXPECT_EQ(ob_population_tick_agent(population.get(), agent, 0.1F), OB_RUNNING);
    EXPECT_TRUE(ob_population_knows(population.get(), agent, 0, &who, 1));
    EXPECT_THAT(seen.phases, testing::ElementsAre(OB_PHASE_START, OB_PHASE_ABORT, OB_PHASE_UPDATE));
}

}  // namespace
}  // namespace ovenbird::test
