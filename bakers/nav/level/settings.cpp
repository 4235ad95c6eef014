#include "bakers/nav/level/settings.h"

#include <fmt/format.h>

#include <algorithm>

#include "formats/common/text.h"

namespace ovenbird::nav {
namespace {

using source::Level;
using source::Profile;

/// What the value should have been, when it is wrong.
using Expected = std::optional<std::string>;

struct Key {
    std::string_view name;
    Expected (*apply)(Level& level, std::string_view value);
};

template <class Element, class Member>
Expected set_number(std::vector<Element>& elements, Member Element::* member, json::Range range,
                    std::string_view text) {
    const std::optional<double> number = parse_number(text);
    if (!number || *number < range.low || *number > range.high)
        return fmt::format("a number from {:.10g} to {:.10g}", range.low, range.high);
    for (Element& element : elements) element.*member = static_cast<float>(*number);
    return {};
}

template <auto kMember, const json::Range& kRange>
Expected set_in_profiles(Level& level, std::string_view text) {
    if (level.profiles.empty()) level.profiles.emplace_back();
    return set_number(level.profiles, kMember, kRange, text);
}

Expected set_scale(Level& level, std::string_view text) {
    return set_number(level.meshes, &source::Mesh::units, source::kUnitsRange, text);
}

Expected set_up(Level& level, std::string_view text) {
    const std::string axis = to_lower(text);
    if (axis != "y" && axis != "z") return "y or z";
    for (source::Mesh& mesh : level.meshes) mesh.up = axis == "y" ? source::UpAxis::y : source::UpAxis::z;
    return {};
}

Expected set_bounds(Level& level, std::string_view text) {
    if (text.starts_with('[') && text.ends_with(']')) text = text.substr(1, text.size() - 2);
    const std::vector<double> numbers = parse_numbers(text).value_or(std::vector<double>());
    if (numbers.size() != 6 || numbers[0] >= numbers[3] || numbers[1] > numbers[4] ||
        numbers[2] >= numbers[5])
        return "six numbers: the least x, y and z, and then the greatest";
    // Nothing lies past the limit, so a huge number means no bound.
    const auto at = [&](std::size_t index) {
        return static_cast<float>(
            std::clamp(numbers[index], source::kCoordinateRange.low, source::kCoordinateRange.high));
    };
    level.bounds = Box{{at(0), at(1), at(2)}, {at(3), at(4), at(5)}};
    return {};
}

constexpr std::array<Key, 10> kKeys{{
    {"agent.radius", set_in_profiles<&Profile::radius, source::kAgentRadiusRange>},
    {"agent.height", set_in_profiles<&Profile::height, source::kAgentHeightRange>},
    {"agent.climb", set_in_profiles<&Profile::climb, source::kClimbRange>},
    {"agent.slope", set_in_profiles<&Profile::slope, source::kSlopeRange>},
    {"agent.drop_margin", set_in_profiles<&Profile::drop_margin, source::kAgentRadiusRange>},
    {"cell.size", set_in_profiles<&Profile::cell_size, source::kCellRange>},
    {"cell.height", set_in_profiles<&Profile::cell_height, source::kCellRange>},
    {"up", set_up},
    {"scale", set_scale},
    {"bounds", set_bounds},
}};

std::string unknown_key(const std::string& key) {
    std::vector<std::string> names;
    for (const Key& known : kKeys) names.emplace_back(known.name);
    std::string hint = suggestion(key, names);
    const auto longer =
        std::ranges::find_if(names, [&](const std::string& name) { return name.ends_with("." + key); });
    if (longer != names.end()) hint = suggestion(*longer, names);
    if (hint.empty()) hint = fmt::format("; a level has {}", fmt::join(names, ", "));
    return fmt::format("unknown setting \"{}\"{}", key, hint);
}

}  // namespace

bool apply_settings(Level& level, std::span<const Setting> settings, Diagnostics& diagnostics) {
    const std::size_t errors_before = diagnostics.error_count();
    for (const Setting& setting : settings) {
        const auto key = std::ranges::find(kKeys, setting.key, &Key::name);
        if (key == kKeys.end()) {
            diagnostics.error("setting.unknown", unknown_key(setting.key));
        } else if (const Expected expected = key->apply(level, setting.value)) {
            diagnostics.error("setting.bad-value",
                              fmt::format("{} takes {}, not \"{}\"", setting.key, *expected, setting.value));
        }
    }
    return diagnostics.error_count() == errors_before;
}

}  // namespace ovenbird::nav
