// What the inspector shows for each element of a behaviour file.
#pragma once

#include "editor/behaviour/behaviour_document.h"

namespace ovenbird::editor::behaviours {

/// What a custom row edits: conditions or a curve, within a copy of the element.
struct Slot {
    source::Conditions* conditions = nullptr;
    std::vector<source::Variable> variables;
    source::ResponseCurve* curve = nullptr;
    std::string key;  ///< Whose value the curve reads. Empty for a signal.
    bool falls_when_empty = false;
};

struct Form {
    std::vector<Field> fields;
    std::vector<Slot> slots;
    /// Puts the copy into the document, and keeps it alive.
    std::function<void()> commit;
};

Form make_form(BehaviourDocument& document, const Id& id);

/// For a custom row of `make_form`.
QWidget* make_slot_editor(BehaviourDocument& document, const Field& field);

/// As a designer types it: "2.5", "true", "1, 0, 4", a choice, or "{key}" for a key's value.
std::string value_to_text(const source::BehaviourValue& value);
/// Nothing when the text does not suit the type. With `in_rule`, "?name" is a variable.
std::optional<source::BehaviourValue> value_from_text(const std::string& text,
                                                      const source::BehaviourKey& type, bool in_rule = false);

}  // namespace ovenbird::editor::behaviours
