#include "bakers/behaviour/kind.h"

#include <fmt/format.h>

#include "bakers/behaviour/compile.h"
#include "bakers/behaviour/compiler.h"
#include "bakers/behaviour/drawing.h"
#include "formats/common/asset_error.h"
#include "formats/common/text.h"
#include "formats/exchange/behaviortree.h"

namespace ovenbird::behaviour {
namespace {

bool is_xml(const std::filesystem::path& input) {
    return has_suffix(input, ".xml");
}

/// Some mesh formats end in .xml too, so the name is not enough.
bool holds_trees(const std::filesystem::path& input) {
    Diagnostics ignored;
    const std::optional<Bytes> bytes = is_xml(input) ? read_file(input, ignored) : std::nullopt;
    if (!bytes) return false;
    std::string start(as_text(*bytes).substr(0, 1 << 16));
    std::erase(start, '\0');  // UTF-16
    return start.find("BTCPP_format") != std::string::npos ||
           start.find("<BehaviorTree") != std::string::npos;
}

bool refuse_settings(std::span<const Setting> settings, Diagnostics& diagnostics) {
    for (const Setting& setting : settings)
        diagnostics.error("setting.unknown",
                          fmt::format("unknown setting \"{}\"; behaviours have none", setting.key));
    return !settings.empty();
}

std::optional<Baked> bake(const BakeRequest& request) {
    if (refuse_settings(request.options.settings, request.diagnostics)) return std::nullopt;
    const auto file = load_source(request.input, request.files, request.diagnostics);
    if (!file) return std::nullopt;
    const auto start = std::chrono::steady_clock::now();
    std::optional<Bytes> bytes = compile(*file, request.input, request.diagnostics);
    if (!bytes) return std::nullopt;
    return Baked{std::move(*bytes), std::chrono::steady_clock::now() - start};
}

std::optional<Tables> open(const AssetRequest& request) {
    Tables tables;
    const Status status = open_tables(request.bytes, tables);
    if (status == Status::ok) return tables;
    request.diagnostics.add(asset_error(status, request.file));
    return std::nullopt;
}

std::optional<json::Object> describe_asset(const AssetRequest& request) {
    const std::optional<Tables> tables = open(request);
    if (!tables) return std::nullopt;
    return json::Object{{"behaviours", tables->behaviours.size()},
                        {"nodes", tables->nodes.size()},
                        {"keys", tables->settings.key_count},
                        {"actions", tables->actions.size()},
                        {"rules", tables->rules.size()},
                        {"state_bytes", Asset::open(request.bytes)->state_bytes()}};
}

json::Array choices_of(const Tables& tables, const format::Key& key) {
    json::Array choices;
    for (const baked::StringRef choice : part(tables.choices, key.choices))
        choices.emplace_back(tables[choice]);
    return choices;
}

json::Array curve_of(const Tables& tables, format::Range curve) {
    json::Array points;
    for (const CurvePoint point : part(tables.points, curve))
        points.emplace_back(json::Array{point.x, point.y});
    return points;
}

json::Object node_facts(const Tables& tables, std::uint32_t index) {
    const format::Node& node = tables.nodes[index];
    const NodeType type = type_of(node);
    json::Array children;
    for (std::uint32_t child = index + 1; child < node.end; child = tables.nodes[child].end)
        children.emplace_back(tables[tables.labels[child].id]);
    json::Object facts{{"type", name_of(type)},
                       {"does", fmt::format("{}", fmt::join(lines_of(tables, index), "; "))},
                       {"children", children}};
    // The numbers that its summary leaves out.
    json::Array curves;
    const auto add_curves = [&](format::Range considerations) {
        for (const format::Consideration& each : part(tables.considerations, considerations))
            curves.emplace_back(curve_of(tables, each.curve));
    };
    if (type == NodeType::option || type == NodeType::goal) add_curves(node.items);
    if (owner_of(type) == NodeType::machine) {
        for (const format::Transition& each : part(tables.transitions, node.items)) add_curves(each.fuzzy);
    }
    if (type == NodeType::unit || type == NodeType::motor) {
        for (const format::Wire& wire : part(tables.wires, node.items))
            curves.emplace_back(curve_of(tables, wire.curve));
    }
    if (!curves.empty()) facts.push_back({"curves", curves});
    if (type == NodeType::utility) facts.push_back({"inertia", node.value});
    if (type == NodeType::parallel) facts.push_back({"failures", node.value});
    if (type == NodeType::option && node.number != format::kNone)
        facts.push_back({"falloff", tables.reaches[node.number].falloff});
    return facts;
}

std::optional<std::vector<AssetElement>> elements(const AssetRequest& request) {
    const std::optional<Tables> opened = open(request);
    if (!opened) return std::nullopt;
    const Tables& tables = *opened;
    std::vector<AssetElement> all;
    std::set<std::pair<std::string_view, std::string_view>> listed;
    const auto add = [&](const char* category, baked::StringRef id, json::Object facts) {
        if (listed.emplace(category, tables[id]).second)
            all.push_back({category, std::string(tables[id]), std::move(facts)});
    };
    for (std::uint32_t index = 0; index < tables.settings.key_count; ++index) {
        const format::Key& key = tables.keys[index];
        json::Object facts{{"type", source::kKeyTypeNames[key.type]},
                           {"initial", key.initial},
                           {"team", index >= tables.settings.own_key_count}};
        if (key.choices.count > 0) facts.push_back({"choices", choices_of(tables, key)});
        for (const format::Motive& motive : tables.motives) {
            if (motive.key == index)
                facts.insert(facts.end(),
                             {{"decay", motive.decay}, {"urgency", curve_of(tables, motive.urgency)}});
        }
        add("key", key.id, std::move(facts));
        if (key.type == index_of(KeyType::point)) index += 2;
    }
    for (const auto& [category, signatures] :
         {std::pair("action", tables.actions), std::pair("relation", tables.relations)}) {
        for (const format::Signature& signature : signatures) {
            json::Array takes;
            for (const format::Key& key : part(tables.keys, signature.keys))
                takes.emplace_back(tables[key.id]);
            add(category, signature.id, {{"takes", takes}});
        }
    }
    for (const format::Behaviour& behaviour : tables.behaviours)
        add("behaviour", behaviour.id, {{"root", tables[tables.labels[behaviour.root].id]}});
    for (std::uint32_t index = 0; index < tables.nodes.size(); ++index)
        add("node", tables.labels[index].id, node_facts(tables, index));
    return all;
}

std::optional<Bytes> export_svg(const AssetRequest& request, std::span<const Setting> settings) {
    const std::optional<Tables> tables = open(request);
    if (refuse_settings(settings, request.diagnostics) || !tables) return std::nullopt;
    return to_bytes(draw_svg(*tables));
}

}  // namespace

std::optional<source::BehaviourFile> load_source(const std::filesystem::path& input, FileProvider& files,
                                                 Diagnostics& diagnostics) {
    const std::optional<Bytes> bytes = files.read(input, diagnostics);
    if (!bytes) return std::nullopt;
    return is_xml(input) ? import_behaviortree(as_text(*bytes), input, files, diagnostics)
                         : source::read_behaviour_file(as_text(*bytes), input, diagnostics);
}

Kind kind() {
    static constexpr std::array<Exporter, 1> kExporters{{{".svg", export_svg}}};
    return {.name = "behaviour",
            .tag = format::kKind,
            .source_suffix = source::kBehaviourSuffix,
            .asset_extension = ".obbehaviour",
            .bakes_raw = holds_trees,
            .bake = bake,
            .describe = describe_asset,
            .exporters = kExporters,
            .elements = elements};
}

}  // namespace ovenbird::behaviour
