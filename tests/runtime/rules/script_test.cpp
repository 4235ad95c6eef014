// Conditions, drawing and choosing, and the asset's defences.
#include <cmath>
#include <cstring>
#include <map>
#include <numeric>
#include <set>

#include "bakers/rules/chances.h"
#include "formats/baked/container.h"
#include "tests/runtime/rules/support.h"

namespace ovenbird::test {
namespace {

using namespace rules;
using source::Condition;
using ::testing::ElementsAre;

const std::vector<std::string> kNames{"a", "b", "c"};

Condition random_condition(Random& random, int depth) {
    Condition condition{.negated = random.below(3) == 0};
    if (depth > 0 && random.below(2) == 0) {
        condition.kind = random.below(2) == 0 ? Condition::Kind::all : Condition::Kind::any;
        for (auto count = random.below(4); count > 0; --count)
            condition.parts.push_back(random_condition(random, depth - 1));
        return condition;
    }
    condition.variable = kNames[random.below(3)];
    condition.comparison = static_cast<source::Comparison>(random.below(6));
    if (random.below(3) == 0) {
        condition.other = kNames[random.below(3)];
    } else {
        condition.value = 1.0 * random.below(3);
    }
    return condition;
}

bool interpret(const Condition& condition, const std::array<float, 3>& facts) {
    const auto part = [&](const Condition& inner) { return interpret(inner, facts); };
    if (condition.kind == Condition::Kind::all)
        return std::ranges::all_of(condition.parts, part) != condition.negated;
    if (condition.kind == Condition::Kind::any)
        return std::ranges::any_of(condition.parts, part) != condition.negated;
    const double left = facts[condition.variable[0] - 'a'];
    const double right =
        condition.other.empty() ? std::get<double>(condition.value) : facts[condition.other[0] - 'a'];
    const std::array answers{left == right, left != right, left<right, left <= right, left> right,
                             left >= right};
    return answers[static_cast<std::size_t>(condition.comparison)] != condition.negated;
}

TEST(RuleConditions, AgreeWithATreeWalkAfterASaveAndABake) {
    Random random(5);
    for (int round = 0; round < 300; ++round) {
        source::RulesFile file = plain_rules({100}, 1);
        for (const std::string& name : kNames) file.vocabulary.variables.push_back({name});
        const Condition tree{.kind = Condition::Kind::all,
                             .parts = {random_condition(random, 4), random_condition(random, 1)}};
        file.rulebases[0].rules[0].when = tree.parts;
        Diagnostics diagnostics;
        const auto reread = source::read_rules_file(source::write_rules_file(file), "x", diagnostics);
        ASSERT_TRUE(reread == file) << printed(diagnostics);
        Opponents opponents(*reread);
        const Script script = opponents.draw();
        const std::array values{0.0F, 1.0F, 2.0F, NAN};
        for (std::size_t bits = 0; bits < 64; ++bits) {
            const std::array facts{values[bits & 3], values[bits >> 2 & 3], values[bits >> 4]};
            ASSERT_EQ(script.next(facts, 0) == 0, interpret(tree, facts)) << source::write_rules_file(file);
        }
    }
}

/// Adds up every order in which the rules can be drawn.
void enumerate(const std::vector<std::uint32_t>& weights, std::uint32_t left, double chance,
               std::vector<double>& chances) {
    const double total = std::accumulate(weights.begin(), weights.end(), 0.0);
    for (std::size_t rule = 0; rule < weights.size() && left > 0; ++rule) {
        if (weights[rule] == 0) continue;
        std::vector<std::uint32_t> rest = weights;
        rest[rule] = 0;
        chances[rule] += chance * weights[rule] / total;
        enumerate(rest, left - 1, chance * weights[rule] / total, chances);
    }
}

TEST(RuleScripts, DrawDifferentRulesWithTheChancesThatEnumerationGives) {
    const std::vector<std::uint32_t> weights{2000, 400, 100, 100, 30, 1, 0};
    for (const std::uint32_t size : {1U, 3U, 5U, 7U}) {
        std::vector<double> exact(weights.size());
        enumerate(weights, size, 1, exact);
        EXPECT_THAT(chances_in_script(weights, size),
                    ::testing::Pointwise(::testing::DoubleNear(1e-5), exact));

        constexpr int kDraws = 10'000;
        Opponents opponents(plain_rules({weights.begin(), weights.end()}, size));
        std::vector<double> seen(weights.size());
        for (int draw = 0; draw < kDraws; ++draw) {
            const std::vector<std::uint32_t> drawn = rules_of(opponents.draw());
            ASSERT_EQ(std::set(drawn.begin(), drawn.end()).size(), std::min(size, 6U));
            for (const std::uint32_t rule : drawn) seen[rule] += 1.0 / kDraws;
        }
        EXPECT_THAT(seen, ::testing::Pointwise(::testing::DoubleNear(0.016), exact));
        EXPECT_EQ(seen.back(), 0);
    }
    for (const double chance : chances_in_script(std::vector<std::uint32_t>(200, 100), 64))
        EXPECT_NEAR(chance, 0.32, 1e-5);
}

TEST(RuleScripts, OrderByPriorityThenWeightThenChanceAndEndWithTheDefaults) {
    source::RulesFile file = plain_rules({2000, 50, 1, 70, 70}, 5);
    file.rulebases[0].rules[0].priority = -1;
    file.rulebases[0].rules[2].priority = 3;
    file.rulebases[0].defaults = {{.id = "second-last", .action = "r0"}, {.id = "last", .action = "r1"}};
    Opponents opponents(file);
    std::map<std::vector<std::uint32_t>, int> orders;
    for (int draw = 0; draw < 1000; ++draw) ++orders[rules_of(opponents.draw())];
    EXPECT_EQ(orders.size(), 2);
    EXPECT_NEAR((orders[{2, 3, 4, 1, 0, 5, 6}]), 500, 60);
    EXPECT_NEAR((orders[{2, 4, 3, 1, 0, 5, 6}]), 500, 60);
}

source::RulesFile guard_rules() {
    Diagnostics diagnostics;
    const auto file = source_folder() / "tests/runtime/rules/fixtures/guard.rules.json";
    return source::read_rules_file(read_text(file), file, diagnostics).value();
}

TEST(RuleScripts, ChooseTheFirstRuleThatHoldsAndIsAccepted) {
    source::RulesFile file = guard_rules();
    file.rulebases[0].script_size = 4;
    Opponents opponents(file);
    const Asset& asset = opponents.baked.asset;
    Script script = opponents.draw();
    std::vector<std::string_view> offered;
    const std::array<float, 3> facts{
        20, 0, static_cast<float>(*asset.find_choice(asset.find_variable("foe"), "archer"))};
    const auto chosen = script.choose(facts, [&](const Option& option) {
        offered.push_back(asset.rule(option.rule).id);
        return option.action != asset.find_action("drink");
    });
    EXPECT_THAT(offered, ElementsAre("heal", "rush"));
    ASSERT_TRUE(chosen);
    const ActionInfo action = asset.action(chosen->action);
    EXPECT_EQ(action.id, "move");
    EXPECT_EQ(asset.choice(action.first_parameter, static_cast<std::uint32_t>(chosen->arguments[0])),
              "towards");
    EXPECT_EQ(chosen->arguments[1], 2.5F);
    for (std::uint32_t position = 0; position < script.size(); ++position)
        EXPECT_EQ(script.was_executed(position), position == chosen->position);

    const auto accept = [](const Option&) { return true; };
    EXPECT_FALSE(script.choose(facts, [](const Option&) { return false; }));
    EXPECT_FALSE(script.choose(std::span(facts).first(2), accept));
    EXPECT_FALSE(Script().choose(facts, accept));
    EXPECT_EQ(opponents.learner.draw(RulebaseIndex::none, opponents.random).size(), 0);
    EXPECT_EQ(asset.rule(asset.find_rule("nothing")).id, "");
}

Bytes version1(const char* name) {
    return to_bytes(read_text(source_folder() / "tests/runtime/rules/fixtures" / name));
}

TEST(RuleAssets, VersionOneFilesStillOpen) {
    const Bytes bytes = version1("guard.obrules");
    const Result<Asset> asset = Asset::open(bytes);
    ASSERT_TRUE(asset);
    EXPECT_EQ(asset->fact_count(), 3);
    EXPECT_EQ(asset->target_win_rate(), 0.5F);
    EXPECT_EQ(asset->rule(asset->find_rule("heal")).weight, 300);
    Result<Learner> learner = Learner::create(*asset);
    const LoadReport report = learner->load(version1("guard.save"));
    ASSERT_TRUE(report);
    EXPECT_EQ(report.restored, 4);
    EXPECT_THAT(learner->weights(), ElementsAre(342, 99, 59, 50, 0));
}

/// Calls `use` on the bytes with each word damaged in turn, behind a checksum that is right.
void damage_each_word(const Bytes& whole, const std::function<void(const Bytes&)>& use) {
    for (std::size_t at = 0; at < whole.size(); at += 4) {
        for (const std::uint32_t word : {0U, 1U, 7U, 2001U, 0x7F7F'FFFFU, 0x7FC0'0000U, UINT32_MAX}) {
            Bytes bytes = whole;
            std::memcpy(&bytes[at], &word, sizeof word);
            const std::uint64_t sum = baked::checksum(bytes);
            std::memcpy(&bytes[offsetof(baked::Header, checksum)], &sum, sizeof sum);
            use(bytes);
        }
    }
}

void play_and_check(const Asset& asset, Learner& learner) {
    const auto total = [&] { return std::reduce(learner.weights().begin(), learner.weights().end()); };
    const std::uint32_t before = total();
    const std::vector<float> facts(asset.fact_count(), 1);
    Random random(1);
    for (std::uint32_t round = 0; round < 4; ++round) {
        Script script = learner.draw(RulebaseIndex{0}, random);
        script.choose(facts, [&](const Option& option) { return asset.rule(option.rule).id.size() > 4; });
        learner.update(script, random.uniform());
        learner.record_result(round % 2 == 0);
    }
    EXPECT_EQ(total(), before);
}

TEST(RuleAssets, DamageIsRefusedOrHarmless) {
    const Bytes whole = version1("guard.obrules");
    int refused = 0;
    damage_each_word(whole, [&](const Bytes& bytes) {
        const Result<Asset> asset = Asset::open(bytes);
        if (!asset) return void(++refused);
        Result<Learner> learner = Learner::create(*asset);
        play_and_check(*asset, *learner);
    });
    EXPECT_GT(refused, 500);
    const Result<Asset> asset = Asset::open(whole);
    damage_each_word(version1("guard.save"), [&](const Bytes& bytes) {
        Result<Learner> learner = Learner::create(*asset);
        if (learner->load(bytes)) play_and_check(*asset, *learner);
    });
}

TEST(RuleAssets, OnlyCreationAllocatesAndRunningOutOfMemoryLeaksNothing) {
    struct Budget {
        int left = 0;
        int live = 0;
    } budget;
    const Allocator counted{[](void* user, std::size_t size, std::size_t) -> void* {
                                Budget& own = *static_cast<Budget*>(user);
                                if (own.left-- <= 0) return nullptr;
                                ++own.live;
                                return std::malloc(size);
                            },
                            [](void* user, void* block, std::size_t, std::size_t) {
                                --static_cast<Budget*>(user)->live;
                                std::free(block);
                            },
                            &budget};
    const Compiled baked = compiled(guard_rules());
    for (int allowed = 0;; ++allowed) {
        ASSERT_EQ(budget.live, 0);
        budget.left = allowed;
        Result<Learner> learner = Learner::create(baked.asset, counted);
        if (!learner) {
            ASSERT_EQ(learner.status(), Status::out_of_memory);
            continue;
        }
        play_and_check(baked.asset, *learner);
        EXPECT_TRUE(learner->load(version1("guard.save")));
        EXPECT_EQ(budget.left, 0);
        break;
    }
    EXPECT_EQ(budget.live, 0);
}

}  // namespace
}  // namespace ovenbird::test
