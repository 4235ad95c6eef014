#include <ovenbird/behaviour.h>

#include "bakers/behaviour/compile.h"
#include "formats/exchange/behaviortree.h"
#include "tests/fuzz/fuzz.h"

namespace ovenbird::fuzz {
namespace {

using namespace behaviour;

constexpr const char* kAsset = "tests/runtime/behaviour/fixtures/v1.obbehaviour";
constexpr const char* kSave = "tests/runtime/behaviour/fixtures/v1.save";
constexpr const char* kSource = "tests/runtime/behaviour/fixtures/v1.behaviour.json";
constexpr Limits kSmall{
    .agents = 4, .teams = 2, .facts = 16, .matches = 48, .plan_states = 32, .plan_budget = 3};

struct Player {
    const Asset& asset;
    Population& population;
    Input& input;
    std::array<Offer, 2> offers{};

    void meddle() {
        const AgentIndex agent{input.index(kSmall.agents)};
        population.set(agent, KeyIndex{input.index(asset.key_count())}, std::floor(input.number(0, 3)));
        population.set_point(agent, KeyIndex{input.index(asset.key_count())}, input.point({{}, {9, 9, 9}}));
        const RelationIndex relation{input.index(asset.relation_count())};
        std::vector<float> fields(asset.relation(relation).count);
        for (float& field : fields) field = std::floor(input.number(0, 3));
        const auto change =
            population.knows(agent, relation, fields) ? &Population::retract_fact : &Population::assert_fact;
        (population.*change)(agent, relation, fields, Audience(input.random.below(4)));
    }
};

void play(const Asset& asset, Population& population, Input& input) {
    Player player{asset, population, input};
    const Game game{.user = &player,
                    .act =
                        [](void* user, const Call& call) {
                            auto& self = *static_cast<Player*>(user);
                            touch(std::as_bytes(call.arguments));
                            touch(std::as_bytes(call.keys));
                            touch(self.asset.action(call.action).id);
                            self.meddle();
                            return Outcome(self.input.random.below(4));
                        },
                    .offers =
                        [](void* user, AgentIndex) {
                            auto& self = *static_cast<Player*>(user);
                            for (Offer& offer : self.offers)
                                offer = {self.input.index(2),
                                         KeyIndex{self.input.index(self.asset.key_count())},
                                         self.input.number(0, 1), self.input.number(0, 9)};
                            return std::span<const Offer>(self.offers);
                        }};
    for (int tick = 0; tick < 10; ++tick) {
        population.add(BehaviourIndex{input.index(asset.behaviour_count())}, input.index(kSmall.teams));
        player.meddle();
        population.tick(input.number(0, 1), game);
        const AgentIndex agent{input.index(kSmall.agents)};
        for (std::uint32_t index = 0; index < std::min(asset.node_count(), 64U); ++index) {
            const NodeIndex node{index};
            population.score(agent, node);
            population.suspended(agent, node);
            require(population.plan(agent, node).size <= kPlanSteps, "a plan fits its array");
        }
        if (input.random.below(6) == 0) population.remove(agent, game);
    }
    require(population.reload(asset, game) == Status::ok, "a population loads its own save");
}

void bake_and_play(const source::BehaviourFile& file, Input& input) {
    const std::optional<Bytes> bytes = compile(file, "a", input.diagnostics);
    if (!explained(bytes.has_value(), input)) return;
    const Asset asset = *Asset::open(*bytes);
    if (Result<Population> population = Population::create(asset, kSmall, allocator()))
        play(asset, *population, input);
}

std::optional<source::BehaviourFile> read_source(std::string_view text, Diagnostics& diagnostics) {
    return source::read_behaviour_file(text, "a.behaviour.json", diagnostics);
}

}  // namespace

OVENBIRD_FUZZ(behaviour_asset, container, 3000, kAsset) {
    const Result<Asset> asset = Asset::open(input.bytes, allocator());
    if (!asset) return;
    for (std::uint32_t index = 0; index < 32; ++index) {
        const KeyIndex key{index};
        asset->find_key(asset->key(key).id);
        asset->find_choice(key, asset->choice(key, input.index(2)));
        asset->find_relation(asset->relation(RelationIndex{index}).id);
        asset->find_behaviour(asset->behaviour(BehaviourIndex{index}).id);
        touch(asset->node(NodeIndex{index}).id);
    }
    Result<Population> population = Population::create(*asset, kSmall, allocator());
    if (!population) return;
    std::ignore = population->load(stored(kSave));
    play(*asset, *population, input);
}

OVENBIRD_FUZZ(behaviour_save, container, 2000, kSave) {
    static const Asset kBehaviours = *Asset::open(stored(kAsset));
    Population population = *Population::create(kBehaviours, kSmall);
    if (population.load(input.bytes) == Status::ok) play(kBehaviours, population, input);
}

OVENBIRD_FUZZ(behaviour_source, text, 400, kSource) {
    round_trip(input, read_source, source::write_behaviour_file);
    if (const auto file = read_source(input.text(), input.diagnostics)) bake_and_play(*file, input);
}

OVENBIRD_FUZZ(behaviortree, text, 800, "samples/behaviours/door.xml") {
    OneFile files("a.xml", input);
    const auto file = import_behaviortree(input.text(), "a.xml", files, input.diagnostics);
    if (explained(file.has_value(), input)) bake_and_play(*file, input);
}

}  // namespace ovenbird::fuzz
