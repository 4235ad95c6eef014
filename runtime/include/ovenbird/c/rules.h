// Opponents that adapt (.obrules). The game supplies the facts and carries out the actions.
#pragma once

#include <ovenbird/c/core.h>

typedef struct ob_rules ob_rules;
/// What the opponents have learned about one player.
typedef struct ob_rules_learner ob_rules_learner;
/// One opponent's rules for one encounter.
typedef struct ob_rules_script ob_rules_script;

OB_API ob_status ob_rules_open(const void* bytes, size_t size, const ob_options* options, ob_rules** rules);
OB_API void ob_rules_close(ob_rules* rules);

typedef int32_t ob_rules_list;
enum { OB_RULES_FACTS = 0, OB_RULES_ACTIONS = 1, OB_RULES_RULEBASES = 2, OB_RULES_RULES = 3 };

OB_API uint32_t ob_rules_count(const ob_rules* rules, ob_rules_list list);
OB_API uint32_t ob_rules_find(const ob_rules* rules, ob_rules_list list, const char* id);
OB_API const char* ob_rules_id(const ob_rules* rules, ob_rules_list list, uint32_t index);

/// The variables are the facts, and then the parameters of the actions.
typedef struct ob_rules_variable_info {
    const char* id;
    ob_value_type type;
    uint32_t choice_count;
} ob_rules_variable_info;

typedef struct ob_rules_action_info {
    uint32_t first_parameter, parameter_count;  ///< Variables.
} ob_rules_action_info;

typedef struct ob_rules_rulebase_info {
    uint32_t first_rule, rule_count;
    uint32_t default_count;  ///< These follow the others.
    uint32_t script_size;    ///< Without the default rules.
} ob_rules_rulebase_info;

OB_API ob_status ob_rules_variable(const ob_rules* rules, uint32_t variable, ob_rules_variable_info* info);
OB_API uint32_t ob_rules_find_choice(const ob_rules* rules, uint32_t variable, const char* id);
OB_API const char* ob_rules_choice(const ob_rules* rules, uint32_t variable, uint32_t position);
OB_API ob_status ob_rules_action(const ob_rules* rules, uint32_t action, ob_rules_action_info* info);
OB_API ob_status ob_rules_rulebase(const ob_rules* rules, uint32_t rulebase, ob_rules_rulebase_info* info);

typedef int32_t ob_rules_learning;
enum { OB_RULES_OFF = 0, OB_RULES_CLASSIC = 1, OB_RULES_STANDARD = 2 };

typedef struct ob_rules_report {
    uint32_t restored;  ///< Rules that both sides have.
    uint32_t added;     ///< Rules that join with their starting weight.
    uint32_t dropped;   ///< Rules that the asset lacks.
} ob_rules_report;

OB_API ob_status ob_rules_learner_create(const ob_rules* rules, ob_rules_learner** learner);
OB_API void ob_rules_learner_destroy(ob_rules_learner* learner);
/// Forgets all that was learned, and keeps the settings.
OB_API void ob_rules_learner_restart(ob_rules_learner* learner);
OB_API ob_status ob_rules_learner_set_learning(ob_rules_learner* learner, ob_rules_learning learning);
/// The share of encounters that the opponents should win. With a negative one, they do their best.
OB_API ob_status ob_rules_learner_set_target_win_rate(ob_rules_learner* learner, float target);
/// By rule.
OB_API ob_status ob_rules_learner_weights(const ob_rules_learner* learner, uint32_t* weights,
                                          uint32_t capacity, uint32_t* count);

/// Fills a script for an opponent that appears.
OB_API ob_status ob_rules_learner_draw(ob_rules_learner* learner, uint32_t rulebase, ob_random* random,
                                       ob_rules_script* script);
/// After the encounter, for each opponent: how well it did, from 0 to 1. OB_UNRELATED for a script that was
/// drawn before a reload.
OB_API ob_status ob_rules_learner_update(ob_rules_learner* learner, const ob_rules_script* script,
                                         float fitness);
/// And once for all of them.
OB_API ob_status ob_rules_learner_record_result(ob_rules_learner* learner, bool opponents_won);

OB_API ob_status ob_rules_learner_save(const ob_rules_learner* learner, void* bytes, size_t capacity,
                                       size_t* size);
/// Takes a save of any bake, and matches rules by id. `report` may be null. After an error the learner is as
/// it was.
OB_API ob_status ob_rules_learner_load(ob_rules_learner* learner, const void* bytes, size_t size,
                                       ob_rules_report* report);
/// Moves to rebaked rules as a save would, and keeps the settings that the game changed. Scripts that were
/// drawn before go on by the old rules, with the old indices.
OB_API ob_status ob_rules_learner_reload(ob_rules_learner* learner, const ob_rules* rules,
                                         ob_rules_report* report);

/// What a rule of a script asks the game to do.
typedef struct ob_rules_option {
    const float* arguments;  ///< In the asset, and in the designer's own units.
    uint32_t argument_count;
    uint32_t position;  ///< In the script.
    uint32_t rule, action;
} ob_rules_option;

/// Empty until a learner draws into it.
OB_API ob_status ob_rules_script_create(const ob_rules* rules, ob_rules_script** script);
OB_API void ob_rules_script_destroy(ob_rules_script* script);
/// The first rule from position `from` on whose condition holds. False when there is none. If the game cannot
/// carry it out, ask again from the position after.
OB_API bool ob_rules_script_next(const ob_rules_script* script, const float* facts, uint32_t fact_count,
                                 uint32_t from, ob_rules_option* option);
/// Call it for the rule that was carried out.
OB_API ob_status ob_rules_script_mark_executed(ob_rules_script* script, uint32_t position);
