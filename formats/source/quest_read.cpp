#include <fmt/format.h>

#include <algorithm>

#include "formats/common/text.h"
#include "formats/petri/net.h"
#include "formats/source/document.h"
#include "formats/source/quest.h"
#include "formats/source/quest_keys.h"

namespace ovenbird::source {
namespace {

using json::Fields;

constexpr json::Range kCount{0, petri::kMaxTokens};
constexpr json::Range kPositive{1, petri::kMaxTokens};
constexpr json::Range kCanvas{-1e9, 1e9};

/// Calls `reader` on each key of an object whose keys are the designer's own.
void each_key(Fields& fields, std::string_view key,
              const std::function<void(Fields&, const std::string&)>& reader) {
    const json::Value* value = fields.find(key);
    fields.object(key, [&](Fields& inner) {
        for (const json::Member& member : *value->get<json::Object>()) reader(inner, member.key);
    });
}

void read_amounts(Fields& fields, std::string_view key, std::vector<QuestAmount>& out,
                  json::Range range = kPositive) {
    each_key(fields, key, [&](Fields& inner, const std::string& id) {
        inner.read(id, out.emplace_back(QuestAmount{id}).count, range);
    });
}

void read_properties(Fields& fields, json::Object& out) {
    each_key(fields, "properties", [&](Fields& inner, const std::string& key) {
        const json::Value& value = *inner.find(key);
        if (value.get<std::string>() == nullptr && value.get<double>() == nullptr &&
            value.get<bool>() == nullptr) {
            inner.error("json.wrong-type", fmt::format("\"{}\" takes text, a number, true or false", key),
                        key);
        }
        out.push_back({key, value});
    });
}

void read_position(Fields& fields, std::optional<CanvasPoint>& out) {
    std::array<float, 2> numbers{};
    if (fields.read("position", std::span<float>(numbers), kCanvas)) out = {numbers[0], numbers[1]};
}

void read_conditions(Fields& fields, std::string_view key, QuestConditions& out);

QuestCondition read_condition(Fields& fields) {
    using Kind = QuestCondition::Kind;
    QuestCondition condition;
    int tests = 0;
    for (std::size_t kind = 0; kind < kConditionKeys.size(); ++kind) {
        const std::string_view key = kConditionKeys[kind];
        if (fields.find(key) == nullptr) continue;
        ++tests;
        condition.kind = static_cast<Kind>(kind);
        if (condition.kind == Kind::all || condition.kind == Kind::any) {
            read_conditions(fields, key, condition.parts);
        } else {
            fields.read(key, condition.target);
        }
    }
    if (tests != 1) {
        fields.error("quest.bad-condition",
                     fmt::format("a condition takes exactly one of {}", fmt::join(kConditionKeys, ", ")));
    }
    if (tests != 1 || condition.kind == Kind::done || condition.kind == Kind::has) {
        if (fields.read("max", condition.max, kCount)) condition.min = 0;
        fields.read("min", condition.min, kCount);
    }
    return condition;
}

void read_conditions(Fields& fields, std::string_view key, QuestConditions& out) {
    fields.each(key, [&](Fields& inner) { out.push_back(read_condition(inner)); });
}

void read(Fields& fields, QuestLevel& level) {
    read_conditions(fields, "when", level.when);
    fields.read("navigation", level.navigation);
    fields.read("start", level.start);
    fields.read("profile", level.profile);
}

void read(Fields& fields, Quest& quest) {
    fields.read("level", quest.level);
    read_conditions(fields, "when", quest.when);
}

void read(Fields& fields, QuestItem& item) {
    fields.read("counter", item.counter);
    fields.read("initial", item.initial, kCount);
    fields.read("max", item.max, kCount);
}

void read(Fields& fields, QuestStep& step) {
    fields.read("quest", step.quest);
    read_conditions(fields, "when", step.when);
    const json::Value* repeat = fields.find("repeat");
    if (repeat == nullptr || repeat->get<std::string>() == nullptr) {
        fields.read("repeat", step.repeat, kPositive);
    } else if (to_lower(*repeat->get<std::string>()) == kUnlimited) {
        step.repeat.reset();
    } else {
        fields.error("json.wrong-type", R"("repeat" takes a number or "unlimited")", "repeat");
    }
    fields.read("instant", step.instant);
    fields.read("abort", step.abort);
    read_amounts(fields, "takes", step.takes);
    read_amounts(fields, "gives", step.gives);
    fields.read("at", step.at);
    fields.read("opens", step.opens);
}

void read(Fields& fields, QuestGoal& goal) {
    fields.read("of", goal.of);
    fields.read("bad", goal.bad);
    read_conditions(fields, "when", goal.when);
}

void read(Fields& fields, NetPlace& place) {
    fields.read("initial", place.initial, kCount);
}

void read(Fields& /*fields*/, NetTransition& /*transition*/) {}

void read(Fields& fields, NetArc& arc) {
    fields.require("from", arc.from);
    fields.require("to", arc.to);
    fields.read("kind", arc.kind, kArcKindNames);
    fields.read("weight", arc.weight, kPositive);
}

void read(Fields& fields, QuestMigration& migration) {
    fields.read("retired", migration.retired);
    read_conditions(fields, "when", migration.when);
    each_key(fields, "renames", [&](Fields& inner, const std::string& from) {
        inner.read(from, migration.renames.emplace_back(QuestRename{from}).to);
    });
    read_amounts(fields, "sets", migration.sets, kCount);
    read_amounts(fields, "takes", migration.takes);
    read_amounts(fields, "gives", migration.gives);
}

void read(Fields& fields, CanvasComment& comment) {
    fields.read("text", comment.text);
    fields.read("x", comment.x, kCanvas);
    fields.read("y", comment.y, kCanvas);
    fields.read("width", comment.width, {0, kCanvas.high});
    fields.read("height", comment.height, {0, kCanvas.high});
    if (!fields.read("colour", comment.colour)) return;
    const std::string& colour = comment.colour;
    if (colour.size() != 7 || colour[0] != '#' ||
        colour.find_first_not_of("0123456789abcdefABCDEF", 1) != std::string::npos) {
        fields.error("json.wrong-type", R"("colour" looks like "#3a7bd5")", "colour");
    }
}

void read(Fields& fields, QuestTranslation& translation) {
    fields.require("element", translation.element);
    fields.require("field", translation.field, kQuestTextNames);
    fields.require("language", translation.language);
    fields.require("text", translation.text);
    fields.read("original", translation.original);
}

/// Reads the members that several kinds of element have, and leaves the rest to `read`.
template <class Element>
void read_list(Fields& document, std::string_view key, std::vector<Element>& out) {
    document.each(key, [&](Fields& fields) {
        Element& element = out.emplace_back();
        if constexpr (requires { element.id; }) fields.read_id(element.id);
        if constexpr (requires { element.title; }) fields.read("title", element.title);
        if constexpr (requires { element.journal; }) fields.read("journal", element.journal);
        read(fields, element);
        if constexpr (requires { element.properties; }) read_properties(fields, element.properties);
        if constexpr (requires { element.position; }) read_position(fields, element.position);
        if constexpr (requires { element.read_at; }) element.read_at = {fields.place()};
    });
}

}  // namespace

std::optional<QuestFile> read_quest_file(std::string_view text, const std::filesystem::path& file,
                                         Diagnostics& diagnostics) {
    QuestFile quests;
    const bool valid =
        read_document(text, file, kQuestVersion, quests.preamble, diagnostics, [&](Fields& fields) {
            fields.read("title", quests.title);
            fields.read("language", quests.language);
            fields.object("allow", [&](Fields& allow) {
                allow.read("soft_lock", quests.allow_soft_lock);
                allow.read("unknown", quests.allow_unknown);
            });
            fields.read("includes", quests.includes);
            for_each_quest_list(quests,
                                [&](std::string_view key, auto& list) { read_list(fields, key, list); });
        });
    if (!valid) return std::nullopt;
    return quests;
}

}  // namespace ovenbird::source
