#include "tests/bakers/quest/campaign/campaigns.h"

#include <algorithm>

namespace ovenbird::test {
namespace {

using source::QuestCondition;
using Test = QuestCondition::Kind;

constexpr std::uint32_t kSteps = 6;

template <class T>
T opened(Result<T> result) {
    if (!result) throw std::runtime_error(describe(result.status()));
    return *std::move(result);
}

std::string numbered(const char* stem, std::uint32_t number) {
    return stem + std::to_string(number);
}

/// Even steps take time, and odd ones are instant.
QuestCondition random_condition(Random& random, int depth, bool names_quests) {
    QuestCondition condition{static_cast<Test>(depth > 0 ? random.below(7) : 2 + random.below(5))};
    if (condition.kind == Test::all || condition.kind == Test::any) {
        for (int part = 0; part < 2; ++part)
            condition.parts.push_back(random_condition(random, depth - 1, names_quests));
    } else if (condition.kind == Test::during) {
        condition.target = numbered("s", 2 * random.below(kSteps / 2));
    } else if (condition.kind == Test::done || condition.kind == Test::has) {
        condition.target = condition.kind == Test::has ? numbered("i", random.below(2))
                                                       : numbered("s", random.below(kSteps));
        condition.min = random.below(3);
        if (random.below(2) == 0) condition.max = condition.min + random.below(2);
    } else {
        condition.target = names_quests && random.below(4) == 0 ? numbered("q", random.below(2))
                                                                : numbered("s", random.below(kSteps));
    }
    return condition;
}

}  // namespace

std::string quest_text(std::string members) {
    std::ranges::replace(members, '\'', '"');
    return "{\"version\": 1, " + members + "}";
}

quest::Sources sources_of(const std::string& members) {
    Diagnostics diagnostics;
    const auto file = source::read_quest_file(quest_text(members), "t.quest.json", diagnostics);
    if (!file) throw std::runtime_error(printed(diagnostics));
    return {{"t.quest.json", *file}};
}

quest::Campaign campaign_of(const quest::Sources& sources, const quest::LevelMaps& maps) {
    Diagnostics diagnostics;
    std::optional<quest::Campaign> campaign = quest::compile(sources, maps, diagnostics);
    if (!campaign) throw std::runtime_error(printed(diagnostics));
    return *std::move(campaign);
}

quest::Campaign campaign_of(const std::string& members, const quest::LevelMaps& maps) {
    return campaign_of(sources_of(members), maps);
}

std::filesystem::path quest_sample(const std::string& name) {
    return source_folder() / "samples/quests" / (name + ".quest.json");
}

source::QuestFile random_story(Random& random) {
    source::QuestFile story;
    story.quests = {{.id = "q0"}, {.id = "q1"}};
    if (random.below(3) == 0) story.quests[1].when = {{Test::after, "s0"}};
    for (std::uint32_t item = 0; item < 2; ++item) {
        story.items.push_back({.id = numbered("i", item), .initial = random.below(3), .max = 2 + item});
    }
    for (std::uint32_t index = 0; index < kSteps; ++index) {
        source::QuestStep step{
            .id = numbered("s", index), .quest = numbered("q", index / 3), .instant = index % 2 == 1};
        step.abort = !step.instant && random.below(2) == 0;
        step.repeat = random.below(4) == 0 ? std::nullopt : std::optional(1 + random.below(2));
        if (random.below(3) > 0) step.when = {random_condition(random, 2, true)};
        if (random.below(3) == 0) step.takes = {{numbered("i", random.below(2)), 1 + random.below(2)}};
        if (random.below(3) == 0) step.gives = {{numbered("i", random.below(2)), 1 + random.below(2)}};
        story.steps.push_back(step);
    }
    // The second alternative keeps each goal from contradicting itself.
    for (const char* owner : {"q0", "q0", ""}) {
        const QuestCondition either{.kind = Test::any,
                                    .parts = {random_condition(random, 0, false),
                                              {Test::after, numbered("s", random.below(kSteps))}}};
        const auto index = static_cast<std::uint32_t>(story.goals.size());
        story.goals.push_back({.id = numbered("g", index), .of = owner, .when = {either}, .bad = index == 1});
    }
    return story;
}

Reviewed::Reviewed(quest::Campaign compiled, const verify::Limits& limits) : campaign(std::move(compiled)) {
    Progress progress;
    review = quest::review(campaign, limits, progress);
    for (const quest::Finding& finding : review.findings) diagnostics.add(finding.diagnostic);
}

std::string Reviewed::figure(std::string_view key) const {
    const json::Value report = quest::report_of(campaign, review);
    std::string text = report.find(key) != nullptr ? json::write_line(*report.find(key)) : "absent";
    std::ranges::replace(text, '"', '\'');
    return text;
}

Game::Game(Bytes baked)
    : bytes(std::move(baked)),
      asset(opened(quest::Asset::open(bytes))),
      state(opened(quest::State::create(asset))) {}

void Game::play(std::initializer_list<std::string_view> events) {
    for (const std::string_view event : events) EXPECT_EQ(state.fire(event), quest::Firing::fired) << event;
}

std::set<std::string> Game::enabled() const {
    std::set<std::string> ids;
    for (const quest::EventIndex event : state.enabled())
        EXPECT_TRUE(ids.emplace(asset.event(event).id).second);
    return ids;
}

petri::Marking Game::marking() const {
    petri::Marking tokens;
    for (std::uint32_t place = 0; place < asset.place_count(); ++place)
        tokens.push_back(state.tokens(quest::PlaceIndex{place}));
    return tokens;
}

Bytes Game::save() const {
    Bytes saved(state.save_size());
    EXPECT_TRUE(state.save(saved));
    return saved;
}

}  // namespace ovenbird::test
