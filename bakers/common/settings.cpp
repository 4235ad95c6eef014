#include "bakers/common/settings.h"

#include "formats/common/text.h"

namespace ovenbird {

bool read_settings(std::span<const Setting> settings, Diagnostics& diagnostics, std::string_view text_key,
                   const json::Fields::Reader& reader) {
    json::Value object = json::Object();
    for (const auto& [key, text] : settings) {
        json::Value value = text;
        if (const std::optional<double> number = parse_number(text); number && key != text_key)
            value = *number;
        if ((text == "true" || text == "false") && key != text_key) value = text == "true";
        const std::size_t dot = key.find('.');
        const std::string group = key.substr(0, dot);
        if (dot != std::string::npos) {
            json::Value members = object.find(group) != nullptr ? *object.find(group) : json::Value();
            value = members.set(key.substr(dot + 1), std::move(value));
        }
        object.set(group, std::move(value));
    }
    Diagnostics faults;
    const bool valid = json::Fields::read_object(object, {}, faults, reader);
    for (const Diagnostic& fault : faults.all()) {
        diagnostics.error(fault.code == "json.unknown-key" ? "setting.unknown" : "setting.bad-value",
                          "in the settings: " + fault.message);
    }
    return valid;
}

}  // namespace ovenbird
