#include "editor/quest/field_rows.h"

#include "formats/common/text.h"

namespace ovenbird::editor::quests {

Quantity count_of(const char* unit, double least) {
    return {unit, least, petri::kMaxTokens, 1, true};
}

std::uint32_t to_count(double value, double least) {
    return static_cast<std::uint32_t>(std::clamp<double>(value, least, petri::kMaxTokens));
}

std::string to_text(const json::Value& value) {
    return value.get<std::string>() != nullptr ? *value.get<std::string>() : json::write_line(value);
}

json::Object to_object(const Properties& properties, const json::Object& before) {
    json::Value object = json::Object();
    for (const auto& [key, text] : properties) {
        json::Value value = text == "true"    ? json::Value(true)
                            : text == "false" ? json::Value(false)
                                              : json::Value(text);
        if (const auto number = parse_number(text); number && json::write_line(*number) == text)
            value = *number;
        const auto old = std::ranges::find(before, key, &json::Member::key);
        object.set(key, old != before.end() && to_text(old->value) == text ? old->value : value);
    }
    return *object.get<json::Object>();
}

}  // namespace ovenbird::editor::quests
