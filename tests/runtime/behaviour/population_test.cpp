#include "bakers/behaviour/compile.h"
#include "tests/runtime/behaviour/support.h"

namespace ovenbird::behaviour {
namespace {

std::string fixture(const char* name) {
    return test::read_text(test::source_folder() / "tests/runtime/behaviour/fixtures" / name);
}

Bytes save_of(const Population& population) {
    Bytes bytes(population.save_size());
    EXPECT_TRUE(population.save(bytes));
    return bytes;
}

TEST(BehaviourPopulation, EveryDeciderNestsInEveryOther) {
    constexpr std::array<std::string_view, 5> kHolders{
        R"({"type": "sequence", "of": [#]})", R"({"type": "machine", "of": [{"type": "state", "of": [#]}]})",
        R"({"type": "utility", "of": [{"type": "option", "of": [#]}]})",
        R"({"type": "rules", "of": [{"type": "rule", "of": [#]}]})",
        R"({"type": "planner", "of": [{"type": "goal", "wants": [{"variable": "done", "is": 1}]}, {"type": "step", "set": {"done": 1}, "of": [#]}]})"};
    const auto put = [](std::string_view outer, std::string_view inner) {
        return std::string(outer).replace(outer.find('#'), 1, inner);
    };
    for (const std::string_view outer : kHolders) {
        for (const std::string_view inner : kHolders) {
            Rig rig(put(R"("blackboard": [{"id": "done"}, {"id": "drive"}], "behaviours": [#])",
                        put(outer, put(inner, R"(
                {"type": "parallel", "of": ["work", {"type": "vehicle", "of": [{"type": "motor", "key": "drive", "bias": 1}]}]})"))));
            EXPECT_EQ(rig.tick(), "+work") << outer << inner;
            EXPECT_EQ(rig.tick(), "work");
            EXPECT_EQ(rig.get("drive"), 1);
            rig.population.restart(kFirst, rig.game());
            EXPECT_EQ(rig.calls, "work -work");
            EXPECT_EQ(rig.get("drive"), 0);
        }
    }
}

TEST(BehaviourPopulation, TheBlackboardIsTypedAndATeamSharesItsKeys) {
    Rig rig(
        R"("blackboard": [{"id": "rally", "type": "point", "team": true}, {"id": "mood", "choices": ["calm", "cross"]}, {"id": "up", "type": "flag"}],
        "actions": [{"id": "go", "parameters": [{"id": "to", "type": "point"}, {"id": "pace", "default": 0.5}]}],
        "behaviours": [{"id": "go", "with": {"to": {"key": "rally"}}}])",
        2);
    const AgentIndex stranger = rig.population.add(BehaviourIndex{0}, 1);
    const KeyIndex rally = rig.baked.asset.find_key("rally");
    EXPECT_TRUE(rig.population.set_point(kFirst, rally, {1, 2, 3}));
    EXPECT_EQ(rig.population.get_point(stranger, rally), Vec3());
    rig.population.tick_agent(AgentIndex{1}, 1, rig.game());
    EXPECT_THAT(rig.arguments, testing::ElementsAre(1, 2, 3, 0.5));
    for (const float wrong : {2.0F, 0.5F, -1.0F, NAN}) {
        for (const char* key : {"mood", "up"})
            EXPECT_FALSE(rig.population.set(kFirst, rig.baked.asset.find_key(key), wrong));
    }
    EXPECT_FALSE(rig.population.set_point(kFirst, rally, {0, INFINITY, 0}));
    EXPECT_FALSE(rig.population.set_point(kFirst, KeyIndex{0}, {}));
    EXPECT_FALSE(rig.population.set(AgentIndex{9}, rally, 0));
    EXPECT_EQ(rig.population.add(BehaviourIndex{0}, 8), AgentIndex::none);
}

TEST(BehaviourPopulation, AnActionCannotPullThePopulationFromUnderATick) {
    Rig rig(R"("behaviours": ["work"])");
    rig.population.tick(1, {.user = &rig, .act = [](void* user, const Call& call) {
                                Population& population = static_cast<Rig*>(user)->population;
                                population.remove(call.agent);
                                EXPECT_EQ(population.add(BehaviourIndex{0}), AgentIndex::none);
                                EXPECT_EQ(population.tick_agent(call.agent, 1, {}), Outcome::failure);
                                return Outcome::running;
                            }});
    EXPECT_EQ(rig.tick(), "work");
}

TEST(BehaviourPopulation, AnotherBakeKeepsKeysChoicesAndFactsById) {
    Rig before(
        R"("blackboard": [{"id": "mood", "choices": ["calm", "cross"]}, {"id": "gone"}, {"id": "gold", "team": true}],
        "relations": [{"id": "owes", "fields": [{"id": "sum"}]}], "behaviours": ["work"])");
    before.set("mood", 1);
    before.set("gone", 3);
    before.set("gold", 7);
    before.population.assert_fact(kFirst, RelationIndex{0}, std::array{4.0F});
    before.tick();
    const test::BakedBehaviour after(test::nested_source(R"(
        "blackboard": [{"id": "new", "initial": 5}, {"id": "gold", "team": true}, {"id": "mood", "choices": ["glad", "calm", "cross"]}],
        "relations": [{"id": "first"}, {"id": "owes", "fields": [{"id": "sum"}]}], "behaviours": [{"name": "other", "id": "rest"}, "work"])"));
    ASSERT_EQ(before.population.reload(after.asset, before.game()), Status::ok);
    const Population moved = std::move(before.population);
    EXPECT_EQ(before.calls, "+work -work");
    EXPECT_EQ(moved.behaviour(kFirst), BehaviourIndex{1});
    for (const auto& [key, value] : {std::pair("new", 5), {"gold", 7}, {"mood", 2}})
        EXPECT_EQ(moved.get(kFirst, after.asset.find_key(key)), value);
    EXPECT_TRUE(moved.knows(kFirst, RelationIndex{1}, std::array{4.0F}));
}

TEST(BehaviourPopulation, ASaveThatIsDamagedOrTooLargeChangesNothing) {
    Rig rig(R"("behaviours": ["work"])", 3);
    rig.tick();
    const Bytes save = save_of(rig.population);
    for (std::size_t at = 0; at < save.size(); ++at) {
        Bytes damaged = save;
        damaged[at] ^= std::byte{4};
        EXPECT_NE(rig.population.load(damaged), Status::ok) << at;
        EXPECT_NE(rig.population.load(std::span(save).first(at)), Status::ok) << at;
    }
    EXPECT_EQ(save_of(rig.population), save);
    EXPECT_EQ(rig.baked.populate(0, {.agents = 2}).load(save), Status::out_of_memory);
}

TEST(BehaviourPopulation, TheStoredSourceAssetAndSaveStillWork) {
    Diagnostics diagnostics;
    const auto file = source::read_behaviour_file(fixture("v1.behaviour.json"), "v1", diagnostics);
    ASSERT_TRUE(file && compile(*file, "v1", diagnostics)) << test::printed(diagnostics);
    const Bytes bytes = to_bytes(fixture("v1.obbehaviour"));
    const Result<Asset> asset = Asset::open(bytes);
    ASSERT_TRUE(asset);
    int allocations = 0;
    const Allocator counting{[](void* count, std::size_t size, std::size_t alignment) {
                                 ++*static_cast<int*>(count);
                                 return default_allocator().allocate(nullptr, size, alignment);
                             },
                             default_allocator().release, &allocations};
    Population population = *Population::create(*asset, {}, counting);
    allocations = 0;
    ASSERT_EQ(population.load(to_bytes(fixture("v1.save"))), Status::ok);
    EXPECT_EQ(population.get_point(kFirst, asset->find_key("target")), (Vec3{1, 2, 3}));
    std::vector<std::pair<ActionIndex, Phase>> calls;
    population.tick_agent(kFirst, 0.1F, {.user = &calls, .act = [](void* user, const Call& call) {
                                             static_cast<decltype(calls)*>(user)->emplace_back(call.action,
                                                                                               call.phase);
                                             return Outcome::running;
                                         }});
    EXPECT_THAT(calls, testing::ElementsAre(std::pair(asset->find_action("go"), Phase::update)));
    EXPECT_EQ(allocations, 0);
}

}  // namespace
}  // namespace ovenbird::behaviour
