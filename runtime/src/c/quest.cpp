#include <ovenbird/c/quest.h>
#include <ovenbird/quest.h>

#include "runtime/src/c/bridge.h"

using namespace ovenbird;
using quest::ElementIndex;
using quest::EventIndex;

struct ob_quest : c::Handle<quest::Asset> {};
struct ob_quest_state : c::Handle<quest::State> {};

namespace {

ob_status report_out(const quest::LoadReport& loaded, ob_quest_report* report) {
    if (report != nullptr) *report = {loaded.dropped, loaded.migrations};
    switch (loaded.error) {
        case quest::SaveError::none:
            return OB_OK;
        case quest::SaveError::not_a_save:
            return OB_NOT_AN_ASSET;
        case quest::SaveError::newer_version:
            return OB_NEWER_VERSION;
        case quest::SaveError::truncated:
            return OB_TRUNCATED;
        case quest::SaveError::damaged:
            return OB_BAD_CHECKSUM;
        case quest::SaveError::other_campaign:
            return OB_UNRELATED;
    }
    return OB_MALFORMED;
}

}  // namespace

ob_status ob_quest_open(const void* bytes, size_t size, const ob_options* options, ob_quest** quest) {
    return c::open(bytes, size, options, quest);
}

void ob_quest_close(ob_quest* quest) {
    c::release(quest);
}

uint32_t ob_quest_count(const ob_quest* quest, ob_quest_list list) {
    switch (quest == nullptr ? -1 : list) {
        case OB_QUEST_ELEMENTS:
            return quest->value.element_count();
        case OB_QUEST_EVENTS:
            return quest->value.event_count();
        case OB_QUEST_PLACES:
            return quest->value.place_count();
        case OB_QUEST_LANGUAGES:
            return quest->value.language_count();
        default:
            return 0;
    }
}

uint32_t ob_quest_find(const ob_quest* quest, ob_quest_list list, const char* id) {
    switch (quest == nullptr || id == nullptr ? -1 : list) {
        case OB_QUEST_ELEMENTS:
            return static_cast<uint32_t>(quest->value.find_element(id));
        case OB_QUEST_EVENTS:
            return static_cast<uint32_t>(quest->value.find_event(id));
        case OB_QUEST_PLACES:
            return static_cast<uint32_t>(quest->value.find_place(id));
        case OB_QUEST_LANGUAGES:
            return static_cast<uint32_t>(
                quest->value.find_language(id).value_or(quest::LanguageIndex{OB_NONE}));
        default:
            return OB_NONE;
    }
}

const char* ob_quest_id(const ob_quest* quest, ob_quest_list list, uint32_t index) {
    switch (index < ob_quest_count(quest, list) ? list : -1) {
        case OB_QUEST_ELEMENTS:
            return c::text_out(quest->value.element(ElementIndex{index}).id);
        case OB_QUEST_EVENTS:
            return c::text_out(quest->value.event(EventIndex{index}).id);
        case OB_QUEST_PLACES:
            return c::text_out(quest->value.place_id(quest::PlaceIndex{index}));
        case OB_QUEST_LANGUAGES:
            return c::text_out(quest->value.language_name(quest::LanguageIndex{index}));
        default:
            return "";
    }
}

ob_status ob_quest_element(const ob_quest* quest, uint32_t element, uint32_t language,
                           ob_quest_element_info* info) {
    if (element >= ob_quest_count(quest, OB_QUEST_ELEMENTS) || language >= quest->value.language_count() ||
        info == nullptr)
        return OB_INVALID_ARGUMENT;
    const quest::Asset& asset = quest->value;
    const ElementIndex index{element};
    const quest::ElementInfo found = asset.element(index);
    *info = {c::text_out(asset.title(index, quest::LanguageIndex{language})),
             c::text_out(asset.journal(index, quest::LanguageIndex{language})),
             c::text_out(found.navigation),
             static_cast<ob_quest_element_kind>(found.kind),
             static_cast<uint32_t>(found.parent),
             asset.property_count(index)};
    return OB_OK;
}

ob_status ob_quest_element_property(const ob_quest* quest, uint32_t element, uint32_t index,
                                    ob_quest_property* property) {
    if (quest == nullptr || index >= quest->value.property_count(ElementIndex{element}) ||
        property == nullptr)
        return OB_INVALID_ARGUMENT;
    const quest::Property found = quest->value.property(ElementIndex{element}, index);
    *property = {c::text_out(found.key), c::text_out(found.value)};
    return OB_OK;
}

ob_status ob_quest_event(const ob_quest* quest, uint32_t event, ob_quest_event_info* info) {
    if (event >= ob_quest_count(quest, OB_QUEST_EVENTS) || info == nullptr) return OB_INVALID_ARGUMENT;
    const quest::EventInfo found = quest->value.event(EventIndex{event});
    *info = {static_cast<ob_quest_event_kind>(found.kind), static_cast<uint32_t>(found.element)};
    return OB_OK;
}

ob_status ob_quest_state_create(const ob_quest* quest, ob_quest_state** state) {
    return c::create(quest, state, [&] { return quest::State::create(quest->value, quest->allocator); });
}

void ob_quest_state_destroy(ob_quest_state* state) {
    c::release(state);
}

void ob_quest_state_restart(ob_quest_state* state) {
    if (state != nullptr) state->value.restart();
}

ob_status ob_quest_state_fire(ob_quest_state* state, uint32_t event) {
    if (state == nullptr) return OB_INVALID_ARGUMENT;
    const quest::Firing firing = state->value.fire(EventIndex{event});
    if (firing == quest::Firing::unknown_event) return OB_INVALID_ARGUMENT;
    return firing == quest::Firing::fired ? OB_OK : OB_NOT_POSSIBLE;
}

bool ob_quest_state_is_enabled(const ob_quest_state* state, uint32_t event) {
    return state != nullptr && state->value.is_enabled(EventIndex{event});
}

ob_status ob_quest_state_enabled(const ob_quest_state* state, uint32_t* events, uint32_t capacity,
                                 uint32_t* count) {
    if (state == nullptr) return OB_INVALID_ARGUMENT;
    const std::span<const EventIndex> enabled = state->value.enabled();
    return c::fill(events, capacity, count, enabled.size(),
                   [&](uint32_t index) { return static_cast<uint32_t>(enabled[index]); });
}

ob_quest_standing ob_quest_state_standing(const ob_quest_state* state, uint32_t element) {
    return state == nullptr ? 0
                            : static_cast<ob_quest_standing>(state->value.standing(ElementIndex{element}));
}

uint32_t ob_quest_state_count(const ob_quest_state* state, uint32_t element) {
    return state == nullptr ? 0 : state->value.count(ElementIndex{element});
}

uint32_t ob_quest_state_tokens(const ob_quest_state* state, uint32_t place) {
    return state == nullptr ? 0 : state->value.tokens(quest::PlaceIndex{place});
}

bool ob_quest_state_poll(ob_quest_state* state, ob_quest_update* update) {
    if (state == nullptr || update == nullptr) return false;
    const std::optional<quest::Update> next = state->value.poll();
    if (next)
        *update = {static_cast<uint32_t>(next->element), static_cast<ob_quest_standing>(next->standing),
                   next->count};
    return next.has_value();
}

ob_status ob_quest_state_save(const ob_quest_state* state, void* bytes, size_t capacity, size_t* size) {
    return c::save(state, bytes, capacity, size);
}

ob_status ob_quest_state_load(ob_quest_state* state, const void* bytes, size_t size,
                              ob_quest_report* report) {
    if (state == nullptr) return OB_INVALID_ARGUMENT;
    return report_out(state->value.load(c::bytes_in(bytes, size)), report);
}

ob_status ob_quest_state_reload(ob_quest_state* state, const ob_quest* quest, ob_quest_report* report) {
    if (state == nullptr || quest == nullptr) return OB_INVALID_ARGUMENT;
    const Result<quest::LoadReport> loaded = state->value.reload(quest->value);
    if (!loaded) return c::code(loaded.status());
    if (*loaded) state->move_to(*quest);
    return report_out(*loaded, report);
}
