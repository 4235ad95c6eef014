#include "bakers/rules/kind.h"

#include <fmt/core.h>

#include <algorithm>
#include <pugixml.hpp>
#include <sstream>

#include "bakers/common/simulator.h"
#include "bakers/rules/simulation.h"
#include "bakers/rules/survey.h"
#include "bakers/rules/weight_table.h"
#include "formats/baked/rules.h"
#include "formats/common/asset_error.h"
#include "formats/common/text.h"

namespace ovenbird::rules {
namespace {

bool is_allowed(const Setup& setup, const BakeRequest& request) {
    const std::string command = command_line(setup.source.game.command);
    if (!setup.is_external() || !request.options.may_run || request.options.may_run(setup.file, command))
        return true;
    request.diagnostics.error(
        "simulator.not-allowed",
        fmt::format("the command `{}` has not been allowed to run; open this file in the editor to allow it",
                    command),
        setup.file, setup.source.game.origin.place);
    return false;
}

std::optional<Baked> bake(const BakeRequest& request) {
    const auto setup =
        load_setup(request.input, request.options.settings, request.files, request.diagnostics);
    if (!setup || !is_allowed(*setup, request)) return std::nullopt;
    const auto start = std::chrono::steady_clock::now();
    const std::uint64_t seed = request.options.seed.value_or(SimulationPlan().seed);
    if (!survey(*setup, seed, request.progress, request.diagnostics)) return std::nullopt;
    Bytes bytes = setup->compiled.bytes;
    if (!setup->source.pretrain.against.empty()) {
        const auto weights = pretrain(*setup, seed, request.progress, request.diagnostics);
        if (!weights) return std::nullopt;
        source::RulesFile trained = setup->source;
        set_weights(trained, *weights);
        Diagnostics already_reported;
        bytes = compile(trained, setup->vocabulary(), setup->file, already_reported).value().bytes;
    }
    return Baked{std::move(bytes), std::chrono::steady_clock::now() - start, !setup->is_external()};
}

/// The settings, ids and weights of an asset, as a source would hold them.
std::optional<source::RulesFile> read_asset(const AssetRequest& request,
                                            std::span<const Setting> settings = {}) {
    for (const Setting& setting : settings) {
        request.diagnostics.error("setting.unknown",
                                  fmt::format("unknown setting \"{}\"; there are none here", setting.key));
    }
    const Result<Asset> asset = Asset::open(request.bytes);
    if (!asset) request.diagnostics.add(asset_error(asset.status(), request.file));
    if (!asset || !settings.empty()) return std::nullopt;
    source::RulesFile rules{.learning = asset->learning(), .target_win_rate = asset->target_win_rate()};
    std::uint32_t next = 0;
    for (std::uint32_t index = 0; index < asset->rulebase_count(); ++index) {
        const RulebaseInfo info = asset->rulebase(RulebaseIndex{index});
        source::Rulebase& rulebase =
            rules.rulebases.emplace_back(source::Rulebase{std::string(info.id), info.script_size});
        for (std::uint32_t place = 0; place < info.rule_count + info.default_count; ++place) {
            const RuleInfo rule = asset->rule(RuleIndex{next++});
            (place < info.rule_count ? rulebase.rules : rulebase.defaults)
                .push_back({std::string(rule.id), rule.priority, static_cast<std::int32_t>(rule.weight),
                            rule.locked});
        }
    }
    return rules;
}

std::optional<json::Object> describe_asset(const AssetRequest& asset) {
    const std::optional<source::RulesFile> rules = read_asset(asset);
    if (!rules) return std::nullopt;
    json::Array rulebases;
    std::size_t count = 0;
    for (const source::Rulebase& rulebase : rules->rulebases) {
        count += rulebase.rules.size();
        json::Value& out = rulebases.emplace_back(json::Object{
            {"id", rulebase.id}, {"rules", rulebase.rules.size()}, {"script_size", rulebase.script_size}});
        const auto heaviest = std::ranges::max_element(rulebase.rules, {}, &source::ScriptRule::weight);
        if (heaviest != rulebase.rules.end())
            out.set("heaviest", heaviest->id).set("heaviest_weight", heaviest->weight);
    }
    const std::optional<double> target = rules->target_win_rate;
    return json::Object{
        {"rules", count},
        {"learning", source::kLearningNames[static_cast<std::size_t>(rules->learning)]},
        {"target_win_rate", target ? json::Value(static_cast<float>(*target)) : json::Value()},
        {"rulebases", std::move(rulebases)}};
}

std::optional<std::vector<AssetElement>> elements_of(const AssetRequest& request) {
    const Result<Asset> asset = Asset::open(request.bytes);
    if (!asset) {
        request.diagnostics.add(asset_error(asset.status(), request.file));
        return std::nullopt;
    }
    std::vector<AssetElement> elements;
    for (std::uint32_t index = 0; index < asset->fact_count(); ++index)
        elements.push_back(
            {"fact", std::string(asset->variable(VariableIndex{index}).id), {{"position", index}}});
    for (std::uint32_t index = 0; index < asset->action_count(); ++index) {
        const ActionInfo action = asset->action(ActionIndex{index});
        elements.push_back({"action", std::string(action.id), {{"parameters", action.parameter_count}}});
    }
    for (std::uint32_t index = 0; index < asset->rulebase_count(); ++index) {
        const RulebaseInfo rulebase = asset->rulebase(RulebaseIndex{index});
        elements.push_back({"rulebase", std::string(rulebase.id), {{"script_size", rulebase.script_size}}});
        for (std::uint32_t place = 0; place < rulebase.rule_count + rulebase.default_count; ++place) {
            const RuleInfo rule =
                asset->rule(RuleIndex{static_cast<std::uint32_t>(rulebase.first_rule) + place});
            elements.push_back({"rule",
                                std::string(rule.id),
                                {{"in", rulebase.id},
                                 {"action", asset->action(rule.action).id},
                                 {"arguments", json::array_of(rule.arguments)},
                                 {"priority", rule.priority},
                                 {"weight", rule.weight},
                                 {"locked", rule.locked}}});
        }
    }
    return elements;
}

std::optional<Bytes> export_csv(const AssetRequest& asset, std::span<const Setting> settings) {
    const std::optional<source::RulesFile> rules = read_asset(asset, settings);
    return rules ? std::optional(to_bytes(write_weight_table(*rules, nullptr))) : std::nullopt;
}

/// A column for each rulebase, with a bar for each rule's chance of being in a script.
std::optional<Bytes> export_svg(const AssetRequest& asset, std::span<const Setting> settings) {
    constexpr double kColumn = 440;
    constexpr double kLabel = 190;
    constexpr double kBar = 160;
    constexpr double kRow = 18;
    const std::optional<source::RulesFile> rules = read_asset(asset, settings);
    if (!rules) return std::nullopt;
    pugi::xml_document document;
    pugi::xml_node svg = document.append_child("svg");
    using Attributes = std::initializer_list<std::pair<const char*, std::string>>;
    const auto set = [](pugi::xml_node node, Attributes attributes) {
        for (const auto& [name, value] : attributes) node.append_attribute(name) = value.c_str();
        return node;
    };
    const auto add = [&](const char* name, double x, double y, Attributes attributes = {}) {
        return set(
            set(svg.append_child(name), {{"x", fmt::format("{:.1f}", x)}, {"y", fmt::format("{:.1f}", y)}}),
            attributes);
    };
    add("rect", 0, 0, {{"width", "100%"}, {"height", "100%"}, {"fill", "white"}});
    double left = 0;
    double bottom = kRow;
    for (const source::Rulebase& rulebase : rules->rulebases) {
        add("text", left + kRow, 1.5 * kRow, {{"font-weight", "bold"}}).text() =
            fmt::format("{}: chance of being in a script of {}, and weight", printable(rulebase.id),
                        rulebase.script_size)
                .c_str();
        const std::vector<double> chances = chances_in_script(rulebase);
        for (std::size_t index = 0; index < chances.size(); ++index) {
            const source::ScriptRule& rule = rulebase.rules[index];
            const double y = static_cast<double>(index + 3) * kRow;
            const double width = kBar * chances[index];
            add("text", left + kLabel - 6, y, {{"text-anchor", "end"}}).text() = printable(rule.id).c_str();
            add("rect", left + kLabel, y - 11,
                {{"width", fmt::format("{:.1f}", width)},
                 {"height", "13"},
                 {"fill", rule.locked ? "#8a8f98" : "#3b7dd8"}});
            add("text", left + kLabel + width + 6, y, {{"fill", "#555"}}).text() =
                fmt::format("{:.0f}% ({})", 100 * chances[index], rule.weight).c_str();
            bottom = std::max(bottom, y);
        }
        left += kColumn;
    }
    set(svg, {{"xmlns", "http://www.w3.org/2000/svg"},
              {"width", fmt::format("{}", left + kRow)},
              {"height", fmt::format("{}", bottom + kRow)},
              {"font-family", "sans-serif"},
              {"font-size", "12"}});
    std::ostringstream text;
    document.save(text, "");
    return to_bytes(text.str());
}

}  // namespace

Kind kind() {
    static constexpr std::array<Exporter, 2> kExporters{{{".csv", export_csv}, {".svg", export_svg}}};
    return {.name = "rules",
            .tag = baked::rules::kKind,
            .source_suffix = kSourceSuffix,
            .asset_extension = ".obrules",
            .bakes_raw = [](const std::filesystem::path&) { return false; },
            .bake = bake,
            .describe = describe_asset,
            .exporters = kExporters,
            .elements = elements_of};
}

}  // namespace ovenbird::rules
