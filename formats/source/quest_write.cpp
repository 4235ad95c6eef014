// Leaves out what has its default value.
#include "formats/source/document.h"
#include "formats/source/quest.h"
#include "formats/source/quest_keys.h"

namespace ovenbird::source {
namespace {

using json::Value;

void put(Value& out, std::string_view key, const std::string& text) {
    if (!text.empty()) out.set(key, text);
}

void put(Value& out, std::string_view key, const std::vector<std::string>& texts) {
    if (!texts.empty()) out.set(key, json::array_of(texts));
}

void put(Value& out, std::string_view key, bool flag) {
    if (flag) out.set(key, true);
}

void put(Value& out, std::string_view key, const std::vector<QuestAmount>& amounts, bool add_up = true) {
    Value object;
    for (const auto& [id, count] : amounts) {
        const Value* earlier = add_up ? object.find(id) : nullptr;
        object.set(id, count + (earlier != nullptr ? *earlier->get<double>() : 0));
    }
    if (!amounts.empty()) out.set(key, std::move(object));
}

json::Array to_json(const QuestConditions& conditions) {
    using Kind = QuestCondition::Kind;
    json::Array list;
    for (const QuestCondition& condition : conditions) {
        const std::string_view key = kConditionKeys[static_cast<std::size_t>(condition.kind)];
        const bool has_parts = condition.kind == Kind::all || condition.kind == Kind::any;
        Value& out =
            list.emplace_back().set(key, has_parts ? Value(to_json(condition.parts)) : condition.target);
        if (condition.kind != Kind::done && condition.kind != Kind::has) continue;
        if (condition.min != (condition.max ? 0 : 1)) out.set("min", condition.min);
        if (condition.max) out.set("max", *condition.max);
    }
    return list;
}

void put(Value& out, std::string_view key, const QuestConditions& conditions) {
    if (!conditions.empty()) out.set(key, to_json(conditions));
}

void write(Value& out, const QuestLevel& level) {
    put(out, "when", level.when);
    put(out, "navigation", level.navigation);
    put(out, "start", level.start);
    put(out, "profile", level.profile);
}

void write(Value& out, const Quest& quest) {
    put(out, "level", quest.level);
    put(out, "when", quest.when);
}

void write(Value& out, const QuestItem& item) {
    put(out, "counter", item.counter);
    if (item.initial != 0) out.set("initial", item.initial);
    if (item.max) out.set("max", *item.max);
}

void write(Value& out, const QuestStep& step) {
    put(out, "quest", step.quest);
    put(out, "when", step.when);
    if (step.repeat != 1U) out.set("repeat", step.repeat ? Value(*step.repeat) : Value(kUnlimited));
    put(out, "instant", step.instant);
    put(out, "abort", step.abort);
    put(out, "takes", step.takes);
    put(out, "gives", step.gives);
    put(out, "at", step.at);
    put(out, "opens", step.opens);
}

void write(Value& out, const QuestGoal& goal) {
    put(out, "of", goal.of);
    put(out, "bad", goal.bad);
    put(out, "when", goal.when);
}

void write(Value& out, const NetPlace& place) {
    if (place.initial != 0) out.set("initial", place.initial);
}

void write(Value& /*out*/, const NetTransition& /*transition*/) {}

void write(Value& out, const NetArc& arc) {
    out.set("from", arc.from).set("to", arc.to);
    if (arc.kind != NetArc::Kind::normal) out.set("kind", kArcKindNames[static_cast<std::size_t>(arc.kind)]);
    if (arc.weight != 1) out.set("weight", arc.weight);
}

void write(Value& out, const QuestMigration& migration) {
    put(out, "retired", migration.retired);
    put(out, "when", migration.when);
    Value renames;
    for (const auto& [from, to] : migration.renames) renames.set(from, to);
    if (!renames.is_null()) out.set("renames", std::move(renames));
    put(out, "sets", migration.sets, false);
    put(out, "takes", migration.takes);
    put(out, "gives", migration.gives);
}

void write(Value& out, const CanvasComment& comment) {
    put(out, "text", comment.text);
    out.set("x", comment.x).set("y", comment.y).set("width", comment.width).set("height", comment.height);
    put(out, "colour", comment.colour);
}

void write(Value& out, const QuestTranslation& translation) {
    out.set("element", translation.element);
    out.set("field", kQuestTextNames[static_cast<std::size_t>(translation.field)]);
    out.set("language", translation.language).set("text", translation.text);
    put(out, "original", translation.original);
}

template <class Element>
void write_list(Value& document, std::string_view key, const std::vector<Element>& elements) {
    json::Array list;
    for (const Element& element : elements) {
        Value& out = list.emplace_back();
        if constexpr (requires { element.id; }) out.set("id", element.id);
        if constexpr (requires { element.title; }) put(out, "title", element.title);
        if constexpr (requires { element.journal; }) put(out, "journal", element.journal);
        write(out, element);
        if constexpr (requires { element.properties; }) {
            if (!element.properties.empty()) out.set("properties", element.properties);
        }
        if constexpr (requires { element.position; }) {
            if (element.position) out.set("position", json::Array{element.position->x, element.position->y});
        }
    }
    if (!list.empty()) document.set(key, std::move(list));
}

}  // namespace

std::string write_quest_file(const QuestFile& quests) {
    Value root = start_document(quests.preamble, kQuestVersion);
    put(root, "title", quests.title);
    if (quests.language != QuestFile().language) root.set("language", quests.language);
    Value allow;
    put(allow, "soft_lock", quests.allow_soft_lock);
    put(allow, "unknown", quests.allow_unknown);
    if (!allow.is_null()) root.set("allow", std::move(allow));
    put(root, "includes", quests.includes);
    for_each_quest_list(quests, [&](std::string_view key, const auto& list) { write_list(root, key, list); });
    return json::write(root);
}

}  // namespace ovenbird::source
