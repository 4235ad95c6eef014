#include "bakers/quest/kind.h"

#include <fmt/format.h>

#include <algorithm>

#include "bakers/quest/asset.h"
#include "bakers/quest/drawing.h"
#include "bakers/quest/elements.h"
#include "bakers/quest/review.h"
#include "bakers/quest/translation.h"
#include "formats/baked/quest.h"
#include "formats/common/text.h"
#include "formats/exchange/pnml.h"

namespace ovenbird::quest {
namespace {

void refuse(const Setting& setting, std::string_view takes, Diagnostics& diagnostics) {
    diagnostics.error("setting.wrong-value",
                      fmt::format("\"{}\" takes {}, not \"{}\"", setting.key, takes, setting.value));
}

bool only_known(std::span<const Setting> settings, const std::vector<std::string>& known,
                Diagnostics& diagnostics) {
    for (const Setting& setting : settings) {
        if (std::ranges::count(known, setting.key) > 0) continue;
        diagnostics.error(
            "setting.unknown",
            fmt::format("unknown setting \"{}\"; {}{}", setting.key,
                        known.empty() ? "there are none here" : "the settings are ", fmt::join(known, ", ")));
        return false;
    }
    return true;
}

/// Replaces the campaign's own goals with a token in a place.
void set_goal(Sources& sources, const std::string& place) {
    for (SourceFile& file : sources)
        std::erase_if(file.content.goals, [](const source::QuestGoal& goal) { return goal.of.empty(); });
    sources[0].content.goals.push_back(
        {.id = "goal=" + place, .title = "Goal", .when = {{source::QuestCondition::Kind::has, place}}});
}

bool apply(std::span<const Setting> settings, Sources& sources, verify::Limits& limits,
           Diagnostics& diagnostics) {
    if (!only_known(settings, {"goal", "allow.soft_lock", "allow.unknown", "proof.work", "proof.memory"},
                    diagnostics))
        return false;
    const std::size_t errors_before = diagnostics.error_count();
    for (const Setting& setting : settings) {
        const std::string value = to_lower(setting.value);
        if (setting.key == "goal") {
            set_goal(sources, setting.value);
        } else if (setting.key.starts_with("allow.")) {
            if (value != "true" && value != "false") refuse(setting, "true or false", diagnostics);
            source::QuestFile& root = sources[0].content;
            (setting.key == "allow.unknown" ? root.allow_unknown : root.allow_soft_lock) = value == "true";
        } else if (const double number = parse_number(value).value_or(0); number < 1 || number > 1e13) {
            refuse(setting, "a number from 1 to 1e13", diagnostics);
        } else if (setting.key == "proof.work") {
            limits.work = static_cast<std::uint64_t>(number);
        } else {
            limits.memory_bytes = static_cast<std::uint64_t>(number) << 20;
        }
    }
    return diagnostics.error_count() == errors_before;
}

std::optional<Baked> bake(const BakeRequest& request) {
    Diagnostics& diagnostics = request.diagnostics;
    std::optional<Sources> sources = load_sources(request.input, request.files, diagnostics);
    verify::Limits limits;
    if (!sources || !apply(request.options.settings, *sources, limits, diagnostics)) return std::nullopt;
    const auto start = std::chrono::steady_clock::now();
    const std::optional<LevelMaps> maps =
        read_level_maps(*sources, request.files, request.progress, diagnostics);
    if (!maps) return std::nullopt;
    const std::optional<Campaign> campaign = compile(*sources, *maps, diagnostics);
    if (!campaign) return std::nullopt;
    const Review found = review(*campaign, limits, request.progress);
    if (request.progress.cancelled()) return std::nullopt;
    const std::size_t errors_before = diagnostics.error_count();
    for (const Finding& finding : found.findings) diagnostics.add(finding.diagnostic);
    if (diagnostics.error_count() > errors_before) return std::nullopt;
    return Baked{write_asset(*campaign, report_of(*campaign, found)),
                 std::chrono::steady_clock::now() - start};
}

std::size_t count_of(const Campaign& campaign, ElementKind kind) {
    return static_cast<std::size_t>(std::ranges::count(campaign.elements, kind, &Campaign::Element::kind));
}

std::optional<json::Object> describe_asset(const AssetRequest& asset) {
    json::Object proof;
    const std::optional<Campaign> campaign = read_asset(asset, &proof);
    if (!campaign) return std::nullopt;
    json::Object figures{{"levels", count_of(*campaign, ElementKind::level)},
                         {"quests", count_of(*campaign, ElementKind::quest)},
                         {"steps", count_of(*campaign, ElementKind::step)},
                         {"places", campaign->net.places.size()},
                         {"transitions", campaign->net.transitions.size()},
                         {"arcs", campaign->net.arcs.size()},
                         {"languages", json::array_of(campaign->languages)}};
    figures.insert(figures.end(), proof.begin(), proof.end());
    return figures;
}

std::optional<Bytes> export_pnml(const AssetRequest& asset, std::span<const Setting> settings) {
    const std::optional<Campaign> campaign = read_asset(asset);
    if (!campaign || !only_known(settings, {}, asset.diagnostics)) return std::nullopt;
    return to_bytes(pnml::write(positioned_net(*campaign), campaign->goal, asset.diagnostics));
}

std::optional<Bytes> export_svg(const AssetRequest& asset, std::span<const Setting> settings) {
    const std::optional<Campaign> campaign = read_asset(asset);
    if (!campaign || !only_known(settings, {"view"}, asset.diagnostics)) return std::nullopt;
    View view = count_of(*campaign, ElementKind::step) > 0 ? View::story : View::net;
    for (const Setting& setting : settings) {
        const std::string value = to_lower(setting.value);
        if (value != "story" && value != "net") {
            refuse(setting, "story or net", asset.diagnostics);
            return std::nullopt;
        }
        view = value == "story" ? View::story : View::net;
    }
    return to_bytes(to_svg(*campaign, view));
}

std::optional<Bytes> export_csv(const AssetRequest& asset, std::span<const Setting> settings) {
    const std::optional<Campaign> campaign = read_asset(asset);
    if (!campaign || !only_known(settings, {}, asset.diagnostics)) return std::nullopt;
    return to_bytes(export_text(*campaign));
}

}  // namespace

Kind kind() {
    static constexpr std::array<Exporter, 3> kExporters{
        {{".pnml", export_pnml}, {".svg", export_svg}, {".csv", export_csv}}};
    return {.name = "quest",
            .tag = baked::quest::kKind,
            .source_suffix = source::kQuestSuffix,
            .asset_extension = ".obquest",
            .bakes_raw = [](const std::filesystem::path& input) { return has_suffix(input, ".pnml"); },
            .bake = bake,
            .describe = describe_asset,
            .exporters = kExporters,
            .elements = elements_of};
}

}  // namespace ovenbird::quest
