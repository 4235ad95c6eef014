#include "bakers/pipeline/asset_diff.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "bakers/pipeline/asset.h"

namespace ovenbird {
namespace {

void compare_facts(const AssetElement& before, const AssetElement& after,
                   std::vector<AssetDiff::Change>& changes) {
    const auto note = [&](const std::string& key, const json::Value& then, const json::Value& now) {
        if (then != now) changes.push_back({before.category, before.id, key, then, now});
    };
    for (const auto& [key, then] : before.facts) {
        const auto now = std::ranges::find(after.facts, key, &json::Member::key);
        note(key, then, now == after.facts.end() ? json::Value() : now->value);
    }
    for (const auto& [key, now] : after.facts) {
        if (std::ranges::count(before.facts, key, &json::Member::key) == 0) note(key, {}, now);
    }
}

void compare_elements(std::span<const AssetElement> before, std::span<const AssetElement> after,
                      AssetDiff& diff) {
    std::map<std::pair<std::string_view, std::string_view>, const AssetElement*> unmatched;
    for (const AssetElement& element : after) unmatched[{element.category, element.id}] = &element;
    for (const AssetElement& element : before) {
        if (const auto match = unmatched.extract({element.category, element.id})) {
            compare_facts(element, *match.mapped(), diff.changed);
        } else {
            diff.lost.push_back(element);
        }
    }
    for (const AssetElement& element : after) {
        if (unmatched.contains({element.category, element.id})) diff.gained.push_back(element);
    }
}

}  // namespace

std::optional<AssetDiff> diff_assets(const AssetRequest& before, const AssetRequest& after) {
    const std::optional<json::Object> old_figures = describe_asset(before);
    const std::optional<json::Object> new_figures = describe_asset(after);
    if (!old_figures || !new_figures) return std::nullopt;
    const Kind* kind = kind_of_asset(before);
    if (const Kind* other = kind_of_asset(after); other != kind) {
        after.diagnostics.error(
            "diff.different-kinds",
            fmt::format("this is a {} asset, and the old one is a {} asset", other->name, kind->name),
            after.file);
        return std::nullopt;
    }
    const auto old_elements = kind->elements(before);
    const auto new_elements = kind->elements(after);
    const std::optional<json::Object> own =
        kind->compare != nullptr ? kind->compare(before, after) : json::Object();
    if (!old_elements || !new_elements || !own) return std::nullopt;
    AssetDiff diff{
        .kind = kind->name, .identical = std::ranges::equal(before.bytes, after.bytes), .own = *own};
    compare_facts({.facts = *old_figures}, {.facts = *new_figures}, diff.changed);
    compare_elements(*old_elements, *new_elements, diff);
    return diff;
}

}  // namespace ovenbird
