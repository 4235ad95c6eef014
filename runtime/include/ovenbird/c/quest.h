// Campaigns (.obquest). Indices belong to one asset; only ids last from one bake to the next.
#pragma once

#include <ovenbird/c/core.h>

typedef struct ob_quest ob_quest;
/// One playthrough.
typedef struct ob_quest_state ob_quest_state;

OB_API ob_status ob_quest_open(const void* bytes, size_t size, const ob_options* options, ob_quest** quest);
OB_API void ob_quest_close(ob_quest* quest);

typedef int32_t ob_quest_list;
enum { OB_QUEST_ELEMENTS = 0, OB_QUEST_EVENTS = 1, OB_QUEST_PLACES = 2, OB_QUEST_LANGUAGES = 3 };

OB_API uint32_t ob_quest_count(const ob_quest* quest, ob_quest_list list);
OB_API uint32_t ob_quest_find(const ob_quest* quest, ob_quest_list list, const char* id);
OB_API const char* ob_quest_id(const ob_quest* quest, ob_quest_list list, uint32_t index);

typedef int32_t ob_quest_element_kind;
enum {
    OB_QUEST_CAMPAIGN = 0,
    OB_QUEST_LEVEL = 1,
    OB_QUEST_QUEST = 2,
    OB_QUEST_STEP = 3,
    OB_QUEST_GOAL = 4,
    OB_QUEST_ITEM = 5,
    OB_QUEST_COUNTER = 6,
    OB_QUEST_GATE = 7,
    OB_QUEST_PLACE = 8,
    OB_QUEST_TRANSITION = 9
};

typedef struct ob_quest_element_info {
    const char* title;
    const char* journal;
    const char* navigation;  ///< In the level: the id of a step's node, or of the gate.
    ob_quest_element_kind kind;
    uint32_t parent;
    uint32_t property_count;
} ob_quest_element_info;

typedef int32_t ob_quest_event_kind;
enum { OB_QUEST_INSTANT = 0, OB_QUEST_BEGIN = 1, OB_QUEST_END = 2, OB_QUEST_ABORT = 3 };

typedef struct ob_quest_event_info {
    ob_quest_event_kind kind;
    uint32_t element;
} ob_quest_event_info;

typedef struct ob_quest_property {
    const char* key;
    const char* value;  ///< Numbers, true and false are spelt as in JSON.
} ob_quest_property;

/// Language 0 is the original, which also stands in for what has no translation.
OB_API ob_status ob_quest_element(const ob_quest* quest, uint32_t element, uint32_t language,
                                  ob_quest_element_info* info);
OB_API ob_status ob_quest_element_property(const ob_quest* quest, uint32_t element, uint32_t index,
                                           ob_quest_property* property);
OB_API ob_status ob_quest_event(const ob_quest* quest, uint32_t event, ob_quest_event_info* info);

/// A goal that holds is completed, or failed if it is a bad ending. An open gate is completed.
typedef int32_t ob_quest_standing;
enum {
    OB_QUEST_LOCKED = 0,
    OB_QUEST_AVAILABLE = 1,
    OB_QUEST_ACTIVE = 2,
    OB_QUEST_FAILED = 3,
    OB_QUEST_COMPLETED = 4
};

typedef struct ob_quest_update {
    uint32_t element;
    ob_quest_standing standing;
    uint32_t count;
} ob_quest_update;

typedef struct ob_quest_report {
    uint32_t dropped;     ///< Places that held tokens, and that the asset no longer knows.
    uint32_t migrations;  ///< Rules that were applied.
} ob_quest_report;

/// A new game.
OB_API ob_status ob_quest_state_create(const ob_quest* quest, ob_quest_state** state);
OB_API void ob_quest_state_destroy(ob_quest_state* state);
OB_API void ob_quest_state_restart(ob_quest_state* state);

/// OB_NOT_POSSIBLE when the event is not enabled, or would overflow a place.
OB_API ob_status ob_quest_state_fire(ob_quest_state* state, uint32_t event);
OB_API bool ob_quest_state_is_enabled(const ob_quest_state* state, uint32_t event);
/// In no particular order.
OB_API ob_status ob_quest_state_enabled(const ob_quest_state* state, uint32_t* events, uint32_t capacity,
                                        uint32_t* count);
OB_API ob_quest_standing ob_quest_state_standing(const ob_quest_state* state, uint32_t element);
/// How many of an item the player has, or how often a step was done.
OB_API uint32_t ob_quest_state_count(const ob_quest_state* state, uint32_t element);
OB_API uint32_t ob_quest_state_tokens(const ob_quest_state* state, uint32_t place);
/// The next element that changed since it was last polled. False when there is none.
OB_API bool ob_quest_state_poll(ob_quest_state* state, ob_quest_update* update);

OB_API ob_status ob_quest_state_save(const ob_quest_state* state, void* bytes, size_t capacity, size_t* size);
/// Takes a save of this or an earlier bake. `report` may be null. After an error the state is as it was.
OB_API ob_status ob_quest_state_load(ob_quest_state* state, const void* bytes, size_t size,
                                     ob_quest_report* report);
/// Moves to a rebaked campaign as a save would. Polling then gives only what the game has not been told.
OB_API ob_status ob_quest_state_reload(ob_quest_state* state, const ob_quest* quest, ob_quest_report* report);
