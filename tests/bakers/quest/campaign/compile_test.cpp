#include "tests/bakers/quest/campaign/campaigns.h"

namespace ovenbird::quest {
namespace {

using source::QuestCondition;
using testing::ElementsAre;
using testing::HasSubstr;

/// The manual's rules, followed word for word with no net.
class Interpreter {
public:
    explicit Interpreter(const source::QuestFile& story) : story_(story) {
        for (const source::QuestItem& item : story.items) count_[item.id] = item.initial;
    }

    std::set<std::string> enabled() {
        std::set<std::string> events;
        for (const source::QuestStep& step : story_.steps) {
            if (can_start(step)) events.insert(step.instant ? step.id : step.id + ".begin");
            if (!active_.contains(step.id)) continue;
            if (fits({}, step.gives)) events.insert(step.id + ".end");
            if (step.abort && fits({}, step.takes)) events.insert(step.id + ".abort");
        }
        return events;
    }

    void fire(const std::string& event) {
        const source::QuestStep& step = story_.steps[event[1] - '0'];
        if (step.instant || event.ends_with(".begin")) {
            add(step.takes, -1);
            active_.insert(step.id);
        }
        if (event.ends_with(".begin")) return;
        active_.erase(step.id);
        add(event.ends_with(".abort") ? step.takes : step.gives, 1);
        if (!event.ends_with(".abort")) ++count_[step.id];
    }

    Standing standing(const source::QuestStep& step) {
        if (active_.contains(step.id)) return Standing::active;
        if (count_[step.id] > 0) return Standing::completed;
        return can_start(step) ? Standing::available : Standing::locked;
    }

    Standing standing(const std::string& quest) {
        if (completed(quest)) return Standing::completed;
        if (quest == "q0" && all(story_.goals[1].when)) return Standing::failed;
        Standing best = Standing::locked;
        for (const source::QuestStep& step : story_.steps) {
            if (step.quest == quest) best = std::max(best, std::min(standing(step), Standing::active));
        }
        return best;
    }

    std::int64_t count(const std::string& id) { return count_[id]; }

private:
    using Amounts = std::vector<source::QuestAmount>;

    void add(const Amounts& amounts, int sign) {
        for (const auto& [id, amount] : amounts) count_[id] += sign * std::int64_t{amount};
    }

    bool fits(const Amounts& takes, const Amounts& gives) {
        const auto before = count_;
        add(takes, -1);
        bool possible = count_["i0"] >= 0 && count_["i1"] >= 0;
        add(gives, 1);
        for (const source::QuestItem& item : story_.items)
            possible = possible && count_[item.id] <= *item.max;
        count_ = before;
        return possible;
    }

    bool can_start(const source::QuestStep& step) {
        return !active_.contains(step.id) && (!step.repeat || count_[step.id] < *step.repeat) &&
               all(step.when) && all(story_.quests[step.quest[1] - '0'].when) &&
               fits(step.takes, step.instant ? step.gives : Amounts());
    }

    bool completed(const std::string& id) {
        if (id == "q0") return all(story_.goals[0].when);
        return id == "q1" ? count_["s3"] > 0 && count_["s4"] > 0 && count_["s5"] > 0 : count_[id] > 0;
    }

    bool all(const source::QuestConditions& conditions) {
        return std::ranges::all_of(conditions, [&](const QuestCondition& part) { return holds(part); });
    }

    bool holds(const QuestCondition& condition) {
        using enum QuestCondition::Kind;
        const std::string& id = condition.target;
        if (condition.kind == any) {
            return std::ranges::any_of(condition.parts,
                                       [&](const QuestCondition& part) { return holds(part); });
        }
        if (id.empty()) return this->all(condition.parts);
        if (condition.kind == after) return completed(id);
        if (condition.kind == not_after) return !completed(id) && !active_.contains(id);
        if (condition.kind == during) return active_.contains(id);
        return count_[id] >= condition.min && count_[id] <= condition.max.value_or(UINT32_MAX);
    }

    const source::QuestFile& story_;
    std::map<std::string, std::int64_t> count_;
    std::set<std::string> active_;
};

TEST(Compile, TheBakedNetDoesWhatTheWordsSay) {
    int firings = 0;
    for (std::uint64_t seed = 0; seed < 300; ++seed) {
        SCOPED_TRACE(seed);
        Random random(seed);
        const source::QuestFile story = test::random_story(random);
        test::Game game(test::campaign_of(Sources{{"t", story}}));
        Interpreter words(story);
        for (int turn = 0; turn < 40; ++turn, ++firings) {
            const std::set<std::string> enabled = words.enabled();
            ASSERT_EQ(game.enabled(), enabled);
            for (const source::QuestStep& step : story.steps)
                ASSERT_EQ(game.standing(step.id), words.standing(step));
            for (const char* id : {"q0", "q1"}) ASSERT_EQ(game.standing(id), words.standing(id));
            for (const char* id : {"i0", "i1"}) ASSERT_EQ(game.count(id), words.count(id));
            if (enabled.empty()) break;
            const std::string& event = *std::next(enabled.begin(), random.below(enabled.size()));
            game.play({event});
            words.fire(event);
        }
    }
    EXPECT_GT(firings, 3000);
}

TEST(QuestSource, WritesWhatItReads) {
    const auto read_back = [](const std::string& text) {
        Diagnostics diagnostics;
        return source::read_quest_file(text, "t", diagnostics).value();
    };
    for (std::uint64_t seed = 0; seed < 50; ++seed) {
        Random random(seed);
        const source::QuestFile story = test::random_story(random);
        EXPECT_EQ(read_back(source::write_quest_file(story)), story);
    }
    for (const char* folder : {"samples/quests", "tests/runtime/quest/fixtures"}) {
        for (const auto& entry :
             std::filesystem::recursive_directory_iterator(test::source_folder() / folder)) {
            if (entry.path().extension() != ".json") continue;
            const std::string text = test::read_text(entry.path());
            EXPECT_EQ(source::write_quest_file(read_back(text)), text);
        }
    }
}

std::string errors_of(const std::string& members) {
    Diagnostics diagnostics;
    if (const auto file = source::read_quest_file(test::quest_text(members), "t", diagnostics)) {
        EXPECT_FALSE(compile({{"t", *file}}, {}, diagnostics)) << members;
    }
    std::string text = test::printed(diagnostics);
    std::ranges::replace(text, '"', '\'');
    return text;
}

TEST(Compile, ErrorsNameTheElement) {
    const std::string net = "'places': [{'id': 'p'}], 'transitions': [{'id': 't'}], 'arcs': [{'id': 'a', ";
    const std::vector<std::pair<std::string, std::string>> cases{
        {net + "'from': 'p', 'to': 'u'}]", "in 'a': there is no transition 'u'"},
        {net + "'from': 'p', 'to': 'p'}]", "in 'a': the place 'p' is no transition"},
        {net + "'from': 'p', 'to': 't', 'weight': 0}]", "in 'a': 'weight' must be at least 1"},
        {net + "'from': 't', 'to': 'p', 'kind': 'read'}]", "in 'a': a read or inhibitor arc"},
        {net + "'from': 't', 'to': 'p', 'weight': 2147483647}, {'id': 'b', 'from': 't', 'to': 'p'}]",
         "in 't': it gives 2147483648 of 'p'"},
        {"'places': [{'id': 'p', 'initial': 2147483648}]", "in 'p': 'initial' must be at most"},
        {"'steps': [{'id': 's'}], 'items': [{'id': 's'}]", "the id 's' is already used at t:1"},
        {"'steps': [{'id': 's'}], 'items': [{'id': 's.done'}]", "need the id 's.done'"},
        {"'steps': [{'id': 's'}], 'transitions': [{'id': 's.end'}]", "need the id 's.end'"},
        {"'steps': [{'id': 'find_key'}, {'id': 's', 'when': [{'after': 'find_kye'}]}]",
         "did you mean 'find_key'"},
        {"'steps': [{'id': 's', 'when': [{'after': 's', 'has': 'x'}]}]",
         "in 's': a condition takes exactly one"},
        {"'steps': [{'id': 's', 'when': [{'done': 's', 'min': 3, 'max': 2}]}]", "above its max"},
        {"'steps': [{'id': 's', 'repeat': 0}]", "in 's': 'repeat' must be at least 1"},
        {"'steps': [{'id': 's', 'instant': true, 'abort': true}]", "in 's': an instant step"},
        {"'steps': [{'id': 's', 'quest': 's'}]", "the step 's' is no quest"},
        {"'steps': [{'id': 's', 'gives': {'k': 2}}], 'items': [{'id': 'k', 'max': 1}]", "holds at most 1"},
        {"'items': [{'id': 'k', 'max': 1, 'initial': 2}]", "in 'k': it starts at 2"},
        {"'quests': [{'id': 'q'}], 'goals': [{'id': 'g', 'of': 'q', 'when': [{'after': 'q'}]}]",
         "waits for itself"},
        {"'steps': [{'id': 's'}], 'goals': [{'id': 'g', 'when': [{'after': 's'}, {'not_after': 's'}]}]",
         "contradict"},
        {"'migrations': [{'id': 'm', 'gives': {'pass': 1}}]",
         "in 'm': there is no item, counter or place 'pass'"},
    };
    for (const auto& [members, message] : cases) EXPECT_THAT(errors_of(members), HasSubstr(message));
}

TEST(Compile, RefusesConditionsThatMultiplyWithoutEnd) {
    std::string items;
    std::string when;
    for (int pair = 0; pair < 60; ++pair) {
        items += fmt::format("{{'id': 'a{0}'}}, {{'id': 'b{0}'}},", pair);
        when += fmt::format("{{'any': [{{'has': 'a{0}'}}, {{'has': 'b{0}'}}]}},", pair);
    }
    EXPECT_THAT(errors_of("'items': [" + items + "{'id': 'c'}], 'steps': [{'id': 's', 'when': [" + when +
                          "{'has': 'c'}]}]"),
                HasSubstr("in 's': its conditions can be met in more than 256 ways"));
}

TEST(Sources, IncludesEachFileOnceAndPrefersUnsavedDocuments) {
    const test::TempFolder folder;
    const auto root = folder.write("a.quest.json",
                                   test::quest_text(R"('includes': ['sub\\b.quest.json', 'c.quest.json'])"));
    folder.write(
        "sub/b.quest.json",
        test::quest_text("'includes': ['../c.quest.json'], 'steps': [{'id': 's', 'gives': {'k': 1}}]"));
    const auto shared =
        folder.write("c.quest.json", "\xEF\xBB\xBF" + test::quest_text("'items': [{'id': 'k'}]"));
    const auto load = [&](const std::string& unsaved) {
        FileProvider files;
        Progress progress;
        Diagnostics diagnostics;
        Sources open = unsaved.empty() ? Sources() : Sources{{shared, test::sources_of(unsaved)[0].content}};
        EXPECT_EQ(load_campaign(root, files, progress, diagnostics, open).has_value(), unsaved.empty());
        return diagnostics;
    };
    EXPECT_EQ(test::printed(load("")), "");
    EXPECT_THAT(test::printed(load("'items': [{'id': 'k'}, {'id': 's'}]")),
                testing::ContainsRegex("c.quest.json:1.*already used at .*b.quest.json:1"));
    EXPECT_THAT(test::printed(load("'includes': ['a.quest.json']")),
                HasSubstr("a.quest.json > b.quest.json > c.quest.json > a.quest.json"));
    EXPECT_THAT(test::codes(load("'includes': ['gone.quest.json']")),
                ElementsAre(testing::_, "quest.included-here"));
}

}  // namespace
}  // namespace ovenbird::quest
