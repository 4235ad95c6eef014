// The symbolic engine against the breadth-first one, and the patch check against a list of every save.
#include <set>

#include "tests/bakers/quest/verify/nets.h"
#include "tests/support/support.h"

namespace ovenbird::verify {
namespace {

using petri::Marking;
using test::replay;

constexpr Limits kListing{.work = 300'000, .engine = Engine::breadth_first};
constexpr Limits kSymbolic{.work = 30'000'000, .engine = Engine::symbolic};
constexpr Limits kBrief{.work = 600'000, .engine = Engine::symbolic};
constexpr Questions kEverything{true, true, true, true, true, true, true, true, true, true};

/// OVENBIRD_RANDOM_NETS multiplies the number of nets, for a longer hunt.
std::uint64_t seeds(std::uint64_t usual) {
    const char* factor = std::getenv("OVENBIRD_RANDOM_NETS");
    return usual * (factor == nullptr ? 1 : std::stoull(factor));
}

Report check_quietly(const petri::Net& net, const petri::Goal& goal, const Questions& questions,
                     const Limits& limits) {
    Progress progress;
    return check(net, goal, questions, limits, progress);
}

petri::Net starting_at(petri::Net net, const Marking& marking) {
    for (std::size_t p = 0; p < marking.size(); ++p) net.places[p].initial = marking[p];
    return net;
}

/// The markings reachable from `starts`, nearest first, but no more than about `limit`.
std::vector<Marking> explore(const petri::Net& net, std::set<Marking> starts, std::size_t limit) {
    const auto effects = petri::effects_of(net);
    std::vector<Marking> found(starts.begin(), starts.end());
    for (std::size_t i = 0; i < found.size() && found.size() < limit; ++i) {
        for (const auto& rule : effects) {
            Marking next = found[i];
            if (petri::fire(rule, next) && starts.insert(next).second) found.push_back(next);
        }
    }
    return found;
}

bool finds_goal(const petri::Net& net, const Marking& from, const petri::Goal& goal, std::size_t limit) {
    return std::ranges::any_of(explore(net, {from}, limit),
                               [&](const Marking& m) { return petri::holds(goal, m); });
}

void expect_true_traces(const petri::Net& net, const petri::Goal& goal, const Report& report) {
    if (report.trace) {
        const auto end = replay(net, report.trace->steps, petri::initial_marking(net));
        ASSERT_TRUE(end);
        EXPECT_FALSE(finds_goal(net, *end, goal, 200));
    }
    if (report.walkthrough) {
        const auto end = replay(net, report.walkthrough->steps, petri::initial_marking(net));
        EXPECT_TRUE(end && petri::holds(goal, *end));
    }
}

void expect_same_trace(const std::optional<Trace>& found, const std::optional<Trace>& expected) {
    ASSERT_EQ(found.has_value(), expected.has_value());
    if (!found) return;
    EXPECT_TRUE(found->shortest);
    EXPECT_EQ(found->steps.size(), expected->steps.size());
}

TEST(RandomNets, EnginesAgreeOnBoundedNets) {
    std::uint64_t compared = 0;
    std::uint64_t locked = 0;
    for (std::uint64_t seed = 0; seed < seeds(1000) && !HasFailure(); ++seed) {
        SCOPED_TRACE(seed);
        Random random(seed);
        const petri::Net net = test::random_net(random);
        const petri::Goal goal = test::random_goal(net, random);
        const Report expected = check_quietly(net, goal, kEverything, kListing);
        if (expected.states.kind != Count::Kind::exact) continue;
        const Report found = check_quietly(net, goal, kEverything, kSymbolic);
        EXPECT_EQ(found.states, expected.states);
        EXPECT_EQ(found.edges, expected.edges);
        EXPECT_EQ(found.max_tokens, expected.max_tokens);
        EXPECT_EQ(found.max_total_tokens, expected.max_total_tokens);
        EXPECT_EQ(found.deadlock, expected.deadlock);
        EXPECT_EQ(found.live, expected.live);
        EXPECT_EQ(found.soft_lock, expected.soft_lock);
        EXPECT_EQ(found.finishable, expected.finishable);
        EXPECT_EQ(found.dead_transitions, expected.dead_transitions);
        EXPECT_TRUE(found.undecided_transitions.empty() && found.undecided_places.empty());
        EXPECT_TRUE(found.unbounded_places.empty() && found.blame.empty());
        expect_same_trace(found.trace, expected.trace);
        expect_same_trace(found.walkthrough, expected.walkthrough);
        expect_true_traces(net, goal, found);
        ++compared;
        locked += expected.soft_lock == Verdict::yes ? 1 : 0;
    }
    EXPECT_GT(locked, seeds(100));
    EXPECT_GT(compared - locked, seeds(100));
}

TEST(RandomNets, EnginesAgreeWhenManyQuestsShareGold) {
    std::uint64_t locked = 0;
    std::uint64_t sound = 0;
    for (std::uint64_t seed = 0; seed < seeds(150) && !HasFailure(); ++seed) {
        SCOPED_TRACE(seed);
        Random random(seed, 5);
        const petri::Net net = test::random_economy(random);
        const petri::Goal goal = test::token_in(net, "won");
        const Questions questions{.soft_lock = true, .walkthrough = true};
        const Report expected =
            check_quietly(net, goal, questions, {.work = 2'000'000, .engine = Engine::breadth_first});
        if (expected.soft_lock == Verdict::unknown) continue;
        const Report found = check_quietly(net, goal, questions, {.engine = Engine::symbolic});
        EXPECT_EQ(found.soft_lock, expected.soft_lock);
        expect_same_trace(found.trace, expected.trace);
        expect_same_trace(found.walkthrough, expected.walkthrough);
        expect_true_traces(net, goal, found);
        ++(expected.soft_lock == Verdict::yes ? locked : sound);

        const Report hurried = check_quietly(
            net, goal, questions, {.work = 20'000U << random.below(5), .engine = Engine::symbolic});
        EXPECT_THAT(hurried.soft_lock, testing::AnyOf(expected.soft_lock, Verdict::unknown));
        expect_true_traces(net, goal, hurried);
    }
    EXPECT_GT(locked, seeds(20));
    EXPECT_GT(sound, seeds(20));
}

TEST(RandomNets, ATightLimitGivesUnknownButNeverAWrongAnswer) {
    std::uint64_t unknown = 0;
    for (std::uint64_t seed = 0; seed < seeds(600) && !HasFailure(); ++seed) {
        SCOPED_TRACE(seed);
        Random random(seed, 1);
        const petri::Net net = test::random_net(random);
        const petri::Goal goal = test::random_goal(net, random);
        const Report expected = check_quietly(net, goal, kEverything, kListing);
        if (expected.states.kind != Count::Kind::exact) continue;
        const Limits tight{.work = 50U << random.below(12),
                           .memory_bytes = 2000U << random.below(10),
                           .engine = Engine::symbolic};
        const Report found = check_quietly(net, goal, kEverything, tight);
        using testing::AnyOf;
        EXPECT_THAT(found.states, AnyOf(expected.states, Count{}));
        EXPECT_THAT(found.max_tokens, AnyOf(expected.max_tokens, Count{}));
        EXPECT_THAT(found.deadlock, AnyOf(expected.deadlock, Verdict::unknown));
        EXPECT_THAT(found.live, AnyOf(expected.live, Verdict::unknown));
        EXPECT_THAT(found.soft_lock, AnyOf(expected.soft_lock, Verdict::unknown));
        EXPECT_THAT(found.finishable, AnyOf(expected.finishable, Verdict::unknown));
        EXPECT_TRUE(std::ranges::includes(expected.dead_transitions, found.dead_transitions));
        for (const TransitionIndex t : expected.dead_transitions) {
            EXPECT_EQ(std::ranges::count(found.dead_transitions, t) +
                          std::ranges::count(found.undecided_transitions, t),
                      1);
        }
        if (found.trace && found.trace->shortest) expect_same_trace(found.trace, expected.trace);
        expect_true_traces(net, goal, found);
        if (found.soft_lock != Verdict::unknown) continue;
        ++unknown;
        EXPECT_FALSE(found.blame.empty());
    }
    EXPECT_GT(unknown, seeds(30));
}

void expect_loop_feeds_its_place(const petri::Net& net, const Growth& growth) {
    if (growth.needs_stock) return;
    std::optional<Marking> marking = replay(net, growth.lead_in, petri::initial_marking(net));
    ASSERT_TRUE(marking);
    for (int round = 0; round < 20; ++round) {
        const petri::Tokens before = (*marking)[growth.place];
        marking = replay(net, growth.loop, *marking);
        ASSERT_TRUE(marking);
        EXPECT_GT((*marking)[growth.place], before);
    }
}

TEST(RandomNets, ClaimsAboutUnboundedNetsSurviveALongLook) {
    std::uint64_t unbounded = 0;
    std::uint64_t decided = 0;
    for (std::uint64_t seed = 0; seed < seeds(500) && !HasFailure(); ++seed) {
        SCOPED_TRACE(seed);
        Random random(seed, 2);
        const petri::Net net = test::random_net(random);
        const petri::Goal goal = test::random_goal(net, random);
        const Report found = check_quietly(net, goal, kEverything, kBrief);
        if (found.states.kind != Count::Kind::unbounded) continue;
        ++unbounded;
        decided += found.soft_lock != Verdict::unknown ? 1 : 0;
        for (const Growth& growth : found.unbounded_places) expect_loop_feeds_its_place(net, growth);
        expect_true_traces(net, goal, found);

        const auto effects = petri::effects_of(net);
        const std::vector<Marking> seen = explore(net, {petri::initial_marking(net)}, 200);
        for (const Marking& marking : seen) {
            const auto is_enabled = [&](const auto& rule) { return petri::is_enabled(rule, marking); };
            for (const TransitionIndex t : found.dead_transitions) EXPECT_FALSE(is_enabled(effects[t]));
            EXPECT_TRUE(found.deadlock != Verdict::no || std::ranges::any_of(effects, is_enabled));
            EXPECT_TRUE(found.finishable != Verdict::no || !petri::holds(goal, marking));
        }
        for (std::size_t i = 0; found.soft_lock == Verdict::no && i < seen.size(); i += 40) {
            const Report onward =
                check_quietly(starting_at(net, seen[i]), goal, {.walkthrough = true}, kBrief);
            EXPECT_NE(onward.finishable, Verdict::no);
            expect_true_traces(starting_at(net, seen[i]), goal, onward);
        }
    }
    EXPECT_GT(unbounded, seeds(25));
    EXPECT_GT(decided * 10, unbounded * 9);
}

TEST(RandomNets, QueriesAgree) {
    for (std::uint64_t seed = 0; seed < seeds(200) && !HasFailure(); ++seed) {
        SCOPED_TRACE(seed);
        Random random(seed, 3);
        const petri::Net net = test::random_net(random);
        if (check_quietly(net, {}, {.states = true}, kListing).states.kind != Count::Kind::exact) continue;
        std::vector<petri::Goal> goals;
        for (int g = 0; g < 4; ++g) goals.push_back(test::random_goal(net, random));
        std::vector<Query> queries;
        for (TransitionIndex t = 0; t < net.transitions.size(); ++t)
            queries.push_back({goals[t / 4 % 4], {t}});
        Progress progress;
        const Limits listing{.engine = Engine::breadth_first};
        EXPECT_EQ(can_reach(net, queries, kSymbolic, progress), can_reach(net, queries, listing, progress));
        const auto expected = can_coincide(net, goals, goals, listing, progress);
        EXPECT_EQ(can_coincide(net, goals, goals, kSymbolic, progress), expected);
        const auto hurried =
            can_coincide(net, goals, goals, {.work = 20'000, .engine = Engine::symbolic}, progress);
        for (std::size_t pair = 0; pair < 16; ++pair) {
            EXPECT_THAT(hurried[pair / 4][pair % 4],
                        testing::AnyOf(expected[pair / 4][pair % 4], Verdict::unknown));
        }
    }
}

/// Follows the text of migration.h word for word.
Marking load(const Release& from, const Marking& save, const Release& to) {
    std::map<std::string, std::int64_t> tokens;
    for (const petri::Place& place : to.net.places) tokens[place.id] = place.initial;
    for (std::size_t p = 0; p < save.size(); ++p) tokens[from.net.places[p].id] = save[p];
    for (const petri::Migration& migration : to.migrations) {
        const auto passes = [&](const auto& test) {
            return tokens[test.place] >= test.at_least && tokens[test.place] <= test.at_most;
        };
        if (std::ranges::count(from.migrations, migration.id, &petri::Migration::id) > 0) continue;
        if (!std::ranges::all_of(migration.when, passes)) continue;
        for (const auto& [place, source, amount] : migration.then) {
            tokens[place] = std::max<std::int64_t>(0, (source.empty() ? 0 : tokens[source]) + amount);
        }
    }
    Marking loaded;
    for (const petri::Place& place : to.net.places)
        loaded.push_back(static_cast<petri::Tokens>(tokens[place.id]));
    return loaded;
}

Release edited(const Release& old, const Release& first, Random& random) {
    Release release = old;
    petri::Net& net = release.net;
    const auto any = [&](const auto& items) {
        return random.below(static_cast<std::uint32_t>(items.size()));
    };
    for (std::uint32_t edits = 1 + random.below(3); edits > 0; --edits) {
        petri::Place& place = net.places[any(net.places)];
        const std::uint32_t choice = random.below(4);
        if (choice == 0) {
            const std::string old_id = place.id;
            place.id = old_id.ends_with('+') ? old_id.substr(0, old_id.size() - 1) : old_id + '+';
            const std::string rule = std::to_string(random.next());
            const std::uint32_t style = random.below(3);
            if (style == 0) release.migrations.push_back({rule, {}, {{place.id, old_id}}});
            if (style == 1)
                release.migrations.push_back({rule, {}, {{rule, old_id}, {old_id}, {place.id, rule}}});
        }
        if (choice == 1) place.initial = random.below(2);
        if (choice == 2) net.arcs[any(net.arcs)].place = any(net.places);
        if (choice == 3) net.arcs.push_back({petri::ArcKind::read, any(net.places), any(net.transitions), 1});
    }
    const auto any_id = [&] { return (random.below(2) == 0 ? first.net : net).places[any(net.places)].id; };
    for (std::uint32_t rules = random.below(3); rules > 0; --rules) {
        petri::Migration migration{.id = std::to_string(random.next())};
        for (std::uint32_t tests = random.below(3); tests > 0; --tests) {
            migration.when.push_back(
                {any_id(), random.below(2), random.below(2) == 0 ? petri::kMaxTokens : random.below(3)});
        }
        for (std::uint32_t changes = 1 + random.below(2); changes > 0; --changes) {
            const std::string place = any_id();
            const std::string sources[] = {"", place, any_id()};
            migration.then.push_back(
                {place, sources[random.below(3)], static_cast<std::int32_t>(random.below(4)) - 2});
        }
        release.migrations.push_back(migration);
    }
    return release;
}

/// For each release, every marking that play and loading lead to. The last is never started anew.
std::optional<std::vector<std::vector<Marking>>> holdable_saves(const std::vector<Release>& releases) {
    constexpr std::size_t kLimit = 100;
    std::vector<std::vector<Marking>> saves;
    for (std::size_t to = 0; to < releases.size(); ++to) {
        std::set<Marking> starts;
        if (to + 1 < releases.size()) starts.insert(petri::initial_marking(releases[to].net));
        for (std::size_t from = 0; from < to; ++from) {
            for (const Marking& save : saves[from]) starts.insert(load(releases[from], save, releases[to]));
        }
        saves.push_back(explore(releases[to].net, starts, kLimit));
        if (saves.back().size() >= kLimit) return std::nullopt;
    }
    return saves;
}

TEST(RandomNets, PatchCheckAgreesWithAListOfEverySave) {
    std::uint64_t stuck = 0;
    std::uint64_t safe = 0;
    for (std::uint64_t seed = 0; seed < seeds(600) && !HasFailure(); ++seed) {
        SCOPED_TRACE(seed);
        Random random(seed, 4);
        std::vector<Release> releases{{test::random_net(random)}};
        for (std::uint32_t more = 1 + random.below(3); more > 0; --more) {
            releases.push_back(edited(releases.back(), releases.front(), random));
        }
        const Release& patched = releases.back();
        const petri::Goal goal = test::random_goal(patched.net, random);
        const auto saves = holdable_saves(releases);
        if (!saves) continue;
        const auto is_stuck = [&](const Marking& marking) {
            return !finds_goal(patched.net, marking, goal, 1000);
        };
        const bool expected = std::ranges::any_of(saves->back(), is_stuck);
        ++(expected ? stuck : safe);

        Progress progress;
        const PatchReport found = check_patch(std::span(releases).first(releases.size() - 1), patched, goal,
                                              seed % 2 == 0 ? kSymbolic : Limits{}, progress);
        ASSERT_EQ(found.stuck, verdict_of(expected));
        ASSERT_EQ(found.save.has_value(), expected);
        if (!expected) continue;
        const Release& writer = releases[found.save->release];
        EXPECT_EQ(std::ranges::count((*saves)[found.save->release], found.save->saved), 1);
        EXPECT_EQ(found.save->loaded, load(writer, found.save->saved, patched));
        const auto end = replay(patched.net, found.then, found.save->loaded);
        EXPECT_TRUE(end && is_stuck(*end));
        if (!found.save->trace) continue;
        EXPECT_EQ(replay(writer.net, found.save->trace->steps, petri::initial_marking(writer.net)),
                  found.save->saved);
    }
    EXPECT_GT(stuck, seeds(40));
    EXPECT_GT(safe, seeds(30));
}

}  // namespace
}  // namespace ovenbird::verify
