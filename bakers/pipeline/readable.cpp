#include "bakers/pipeline/readable.h"

#include <fmt/core.h>

#include <cmath>

#include "formats/common/text.h"

namespace ovenbird {

std::string readable(const json::Value& value) {
    if (const auto* text = value.get<std::string>()) return printable(*text);
    if (const bool* flag = value.get<bool>()) return *flag ? "yes" : "no";
    if (const auto* number = value.get<double>())
        return fmt::format("{}", std::round(*number * 1e4) / 1e4 + 0.0);
    std::string line;
    const auto add = [&](const std::string& part) { line += line.empty() ? part : ", " + part; };
    if (const auto* items = value.get<json::Array>()) {
        for (const json::Value& item : *items) add(readable(item));
    } else if (const auto* members = value.get<json::Object>()) {
        for (const json::Member& member : *members) add(printable(member.key) + " " + readable(member.value));
    }
    return line.empty() ? "none" : line;
}

}  // namespace ovenbird
