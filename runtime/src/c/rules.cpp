#include <ovenbird/c/rules.h>
#include <ovenbird/rules.h>

#include "runtime/src/c/bridge.h"

using namespace ovenbird;
using rules::ActionIndex;
using rules::RulebaseIndex;
using rules::VariableIndex;

struct ob_rules : c::Handle<rules::Asset> {};
struct ob_rules_learner : c::Handle<rules::Learner> {};
struct ob_rules_script : c::Handle<rules::Script> {};

namespace {

ob_status report_out(const rules::LoadReport& loaded, ob_rules_report* report) {
    if (report != nullptr) *report = {loaded.restored, loaded.added, loaded.dropped};
    return c::code(loaded.status);
}

}  // namespace

ob_status ob_rules_open(const void* bytes, size_t size, const ob_options* options, ob_rules** rules) {
    return c::open(bytes, size, options, rules);
}

void ob_rules_close(ob_rules* rules) {
    c::release(rules);
}

uint32_t ob_rules_count(const ob_rules* rules, ob_rules_list list) {
    switch (rules == nullptr ? -1 : list) {
        case OB_RULES_FACTS:
            return rules->value.fact_count();
        case OB_RULES_ACTIONS:
            return rules->value.action_count();
        case OB_RULES_RULEBASES:
            return rules->value.rulebase_count();
        case OB_RULES_RULES:
            return rules->value.rule_count();
        default:
            return 0;
    }
}

uint32_t ob_rules_find(const ob_rules* rules, ob_rules_list list, const char* id) {
    switch (rules == nullptr || id == nullptr ? -1 : list) {
        case OB_RULES_FACTS:
            return static_cast<uint32_t>(rules->value.find_variable(id));
        case OB_RULES_ACTIONS:
            return static_cast<uint32_t>(rules->value.find_action(id));
        case OB_RULES_RULEBASES:
            return static_cast<uint32_t>(rules->value.find_rulebase(id));
        case OB_RULES_RULES:
            return static_cast<uint32_t>(rules->value.find_rule(id));
        default:
            return OB_NONE;
    }
}

const char* ob_rules_id(const ob_rules* rules, ob_rules_list list, uint32_t index) {
    switch (index < ob_rules_count(rules, list) ? list : -1) {
        case OB_RULES_FACTS:
            return c::text_out(rules->value.variable(VariableIndex{index}).id);
        case OB_RULES_ACTIONS:
            return c::text_out(rules->value.action(ActionIndex{index}).id);
        case OB_RULES_RULEBASES:
            return c::text_out(rules->value.rulebase(RulebaseIndex{index}).id);
        case OB_RULES_RULES:
            return c::text_out(rules->value.rule(rules::RuleIndex{index}).id);
        default:
            return "";
    }
}

ob_status ob_rules_variable(const ob_rules* rules, uint32_t variable, ob_rules_variable_info* info) {
    if (rules == nullptr || info == nullptr) return OB_INVALID_ARGUMENT;
    const rules::VariableInfo found = rules->value.variable(VariableIndex{variable});
    if (found.id.empty()) return OB_INVALID_ARGUMENT;
    *info = {c::text_out(found.id), static_cast<ob_value_type>(found.type), found.choice_count};
    return OB_OK;
}

uint32_t ob_rules_find_choice(const ob_rules* rules, uint32_t variable, const char* id) {
    if (rules == nullptr) return OB_NONE;
    return rules->value.find_choice(VariableIndex{variable}, c::text_in(id)).value_or(OB_NONE);
}

const char* ob_rules_choice(const ob_rules* rules, uint32_t variable, uint32_t position) {
    return rules == nullptr ? "" : c::text_out(rules->value.choice(VariableIndex{variable}, position));
}

ob_status ob_rules_action(const ob_rules* rules, uint32_t action, ob_rules_action_info* info) {
    if (action >= ob_rules_count(rules, OB_RULES_ACTIONS) || info == nullptr) return OB_INVALID_ARGUMENT;
    const rules::ActionInfo found = rules->value.action(ActionIndex{action});
    *info = {static_cast<uint32_t>(found.first_parameter), found.parameter_count};
    return OB_OK;
}

ob_status ob_rules_rulebase(const ob_rules* rules, uint32_t rulebase, ob_rules_rulebase_info* info) {
    if (rulebase >= ob_rules_count(rules, OB_RULES_RULEBASES) || info == nullptr) return OB_INVALID_ARGUMENT;
    const rules::RulebaseInfo found = rules->value.rulebase(RulebaseIndex{rulebase});
    *info = {static_cast<uint32_t>(found.first_rule), found.rule_count, found.default_count,
             found.script_size};
    return OB_OK;
}

ob_status ob_rules_learner_create(const ob_rules* rules, ob_rules_learner** learner) {
    return c::create(rules, learner, [&] { return rules::Learner::create(rules->value, rules->allocator); });
}

void ob_rules_learner_destroy(ob_rules_learner* learner) {
    c::release(learner);
}

void ob_rules_learner_restart(ob_rules_learner* learner) {
    if (learner != nullptr) learner->value.restart();
}

ob_status ob_rules_learner_set_learning(ob_rules_learner* learner, ob_rules_learning learning) {
    if (learner == nullptr || learning < OB_RULES_OFF || learning > OB_RULES_STANDARD)
        return OB_INVALID_ARGUMENT;
    learner->value.set_learning(static_cast<rules::Learning>(learning));
    return OB_OK;
}

ob_status ob_rules_learner_set_target_win_rate(ob_rules_learner* learner, float target) {
    if (learner == nullptr || !(target <= 1)) return OB_INVALID_ARGUMENT;
    learner->value.set_target_win_rate(target < 0 ? std::nullopt : std::optional(target));
    return OB_OK;
}

ob_status ob_rules_learner_weights(const ob_rules_learner* learner, uint32_t* weights, uint32_t capacity,
                                   uint32_t* count) {
    if (learner == nullptr) return OB_INVALID_ARGUMENT;
    const std::span<const uint32_t> all = learner->value.weights();
    return c::fill(weights, capacity, count, all.size(), [&](uint32_t index) { return all[index]; });
}

ob_status ob_rules_learner_draw(ob_rules_learner* learner, uint32_t rulebase, ob_random* random,
                                ob_rules_script* script) {
    if (learner == nullptr || random == nullptr || script == nullptr) return OB_INVALID_ARGUMENT;
    const auto& asset = static_cast<const ob_rules&>(*learner->parent.get());
    if (rulebase >= asset.value.rulebase_count()) return OB_INVALID_ARGUMENT;
    c::LentRandom stream(*random);
    script->value = learner->value.draw(RulebaseIndex{rulebase}, stream);
    script->move_to(asset);
    return OB_OK;
}

ob_status ob_rules_learner_update(ob_rules_learner* learner, const ob_rules_script* script, float fitness) {
    if (learner == nullptr || script == nullptr || std::isnan(fitness)) return OB_INVALID_ARGUMENT;
    if (script->parent.get() != learner->parent.get()) return OB_UNRELATED;
    learner->value.update(script->value, fitness);
    return OB_OK;
}

ob_status ob_rules_learner_record_result(ob_rules_learner* learner, bool opponents_won) {
    if (learner == nullptr) return OB_INVALID_ARGUMENT;
    learner->value.record_result(opponents_won);
    return OB_OK;
}

ob_status ob_rules_learner_save(const ob_rules_learner* learner, void* bytes, size_t capacity, size_t* size) {
    return c::save(learner, bytes, capacity, size);
}

ob_status ob_rules_learner_load(ob_rules_learner* learner, const void* bytes, size_t size,
                                ob_rules_report* report) {
    if (learner == nullptr) return OB_INVALID_ARGUMENT;
    return report_out(learner->value.load(c::bytes_in(bytes, size)), report);
}

ob_status ob_rules_learner_reload(ob_rules_learner* learner, const ob_rules* rules, ob_rules_report* report) {
    if (learner == nullptr || rules == nullptr) return OB_INVALID_ARGUMENT;
    const rules::LoadReport loaded = learner->value.reload(rules->value);
    if (loaded) learner->move_to(*rules);
    return report_out(loaded, report);
}

ob_status ob_rules_script_create(const ob_rules* rules, ob_rules_script** script) {
    return c::create(rules, script, [] { return Result(rules::Script{}); });
}

void ob_rules_script_destroy(ob_rules_script* script) {
    c::release(script);
}

bool ob_rules_script_next(const ob_rules_script* script, const float* facts, uint32_t fact_count,
                          uint32_t from, ob_rules_option* option) {
    if (script == nullptr || option == nullptr || from >= script->value.size()) return false;
    const uint32_t position = script->value.next({facts, facts == nullptr ? 0 : fact_count}, from);
    if (position >= script->value.size()) return false;
    const rules::Option found = script->value.option(position);
    *option = {found.arguments.data(), static_cast<uint32_t>(found.arguments.size()), position,
               static_cast<uint32_t>(found.rule), static_cast<uint32_t>(found.action)};
    return true;
}

ob_status ob_rules_script_mark_executed(ob_rules_script* script, uint32_t position) {
    if (script == nullptr || position >= script->value.size()) return OB_INVALID_ARGUMENT;
    script->value.mark_executed(position);
    return OB_OK;
}
