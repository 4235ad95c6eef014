#include "bakers/rules/weight_table.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "bakers/rules/chances.h"
#include "formats/common/csv.h"
#include "formats/common/text.h"

namespace ovenbird::rules {
namespace {

std::string_view trimmed(std::string_view cell) {
    cell.remove_prefix(std::min(cell.find_first_not_of(" \t"), cell.size()));
    return cell.substr(0, cell.find_last_not_of(" \t") + 1);
}

/// Also "100.0" and "100,00", as a formatted cell has it. "1.000" may mean a thousand, so it is refused.
std::optional<std::int32_t> whole_number(std::string_view cell, double low, double high) {
    if (const std::size_t mark = cell.find_first_of(".,"); mark != std::string_view::npos) {
        const std::string_view decimals = cell.substr(mark + 1);
        if (decimals.size() == 3 || decimals.find_first_not_of('0') != std::string_view::npos)
            return std::nullopt;
        cell = cell.substr(0, mark);
    }
    const std::optional<double> number = parse_number(cell);
    if (!number || *number < low || *number > high || *number != std::floor(*number)) return std::nullopt;
    return static_cast<std::int32_t>(*number);
}

std::optional<bool> yes_or_no(std::string_view cell) {
    const std::string word = to_lower(cell);
    if (word == "yes" || word == "y" || word == "true" || word == "1" || word == "x") return true;
    if (word == "no" || word == "n" || word == "false" || word == "0" || word.empty()) return false;
    return std::nullopt;
}

/// Gives what is wrong with the row, if anything is.
std::optional<std::string> read_row(const csv::Table& table, const csv::Row& row, source::ScriptRule& rule) {
    const auto cell = [&](std::string_view column) { return trimmed(row.cells[*table.column(column)]); };
    const auto weight = whole_number(cell("weight"), 0, kMaxWeight);
    if (!weight) {
        return fmt::format("the weight must be a whole number from 0 to {} in plain digits, not \"{}\"",
                           kMaxWeight, cell("weight"));
    }
    rule.weight = *weight;
    if (table.column("priority")) {
        const auto priority = whole_number(cell("priority"), -source::kMaxPriority, source::kMaxPriority);
        if (!priority)
            return fmt::format("the priority must be a whole number, not \"{}\"", cell("priority"));
        rule.priority = *priority;
    }
    if (table.column("locked")) {
        const std::optional<bool> locked = yes_or_no(cell("locked"));
        if (!locked) return fmt::format("\"locked\" is yes or no, not \"{}\"", cell("locked"));
        rule.locked = *locked;
    }
    return std::nullopt;
}

}  // namespace

std::vector<double> chances_in_script(const source::Rulebase& rulebase) {
    std::vector<std::uint32_t> weights;
    for (const source::ScriptRule& rule : rulebase.rules)
        weights.push_back(static_cast<std::uint32_t>(std::clamp<std::int32_t>(rule.weight, 0, kMaxWeight)));
    return chances_in_script(weights, std::min(rulebase.script_size, kMaxScriptSize));
}

std::string write_weight_table(const source::RulesFile& rules, const source::Vocabulary* vocabulary) {
    std::vector<std::string> cells{"rulebase", "rule", "weight", "locked", "priority", "chance"};
    if (vocabulary != nullptr) cells.emplace_back("sentence");
    std::string text = std::string(csv::kByteOrderMark) + csv::write_row(cells);
    for (const source::Rulebase& rulebase : rules.rulebases) {
        const std::vector<double> chances = chances_in_script(rulebase);
        for (std::size_t index = 0; index < rulebase.rules.size(); ++index) {
            const source::ScriptRule& rule = rulebase.rules[index];
            cells = {csv::as_text_cell(rulebase.id), csv::as_text_cell(rule.id),
                     std::to_string(rule.weight),    rule.locked ? "yes" : "no",
                     std::to_string(rule.priority),  fmt::format("{:.4f}", chances[index])};
            if (vocabulary != nullptr)
                cells.push_back(csv::as_text_cell(source::to_sentence(rule, *vocabulary)));
            text += csv::write_row(cells);
        }
    }
    return text;
}

std::optional<std::size_t> read_weight_table(std::string_view text, const std::filesystem::path& file,
                                             source::RulesFile& rules, Diagnostics& diagnostics) {
    constexpr std::array<std::string_view, 2> kRequired{"rule", "weight"};
    constexpr std::size_t kMostErrors = 50;
    const std::optional<csv::Table> table = csv::read(text, kRequired, file, diagnostics);
    if (!table) return std::nullopt;
    std::vector<source::Rulebase> rulebases = rules.rulebases;
    std::map<std::string, source::ScriptRule*, std::less<>> by_id;
    std::vector<std::string> ids;
    for (source::Rulebase& rulebase : rulebases) {
        for (source::ScriptRule& rule : rulebase.rules) by_id[ids.emplace_back(rule.id)] = &rule;
    }
    std::map<const source::ScriptRule*, std::uint32_t> lines;
    std::size_t errors = 0;
    std::size_t changed = 0;
    for (auto row = table->rows.begin(); row != table->rows.end() && errors < kMostErrors; ++row) {
        std::string id(csv::from_text_cell(row->cells[*table->column("rule")]));
        if (!by_id.contains(id)) id = std::string(trimmed(id));
        const auto fail = [&](std::string code, std::string_view fault) {
            ++errors;
            diagnostics.add({.code = std::move(code),
                             .message = fmt::format("rule \"{}\": {}", id, fault),
                             .file = file,
                             .place = {row->line},
                             .element = id});
        };
        const auto found = by_id.find(id);
        if (id.empty()) {
            diagnostics.add({Severity::warning,
                             "weights.no-rule",
                             "the row names no rule, so it is skipped",
                             file,
                             {row->line}});
        } else if (found == by_id.end()) {
            fail("weights.unknown-rule", "no rule of this id has a weight" + suggestion(id, ids));
        } else if (const auto [first, is_new] = lines.try_emplace(found->second, row->line); !is_new) {
            fail("weights.repeated-rule", fmt::format("line {} has it too", first->second));
        } else {
            const source::ScriptRule before = *found->second;
            if (const auto fault = read_row(*table, *row, *found->second)) fail("weights.bad-cell", *fault);
            changed += before != *found->second ? 1 : 0;
        }
    }
    if (errors > 0) return std::nullopt;
    rules.rulebases = std::move(rulebases);
    return changed;
}

void set_weights(source::RulesFile& rules, std::span<const std::uint32_t> weights) {
    std::size_t index = 0;
    for (source::Rulebase& rulebase : rules.rulebases) {
        for (source::ScriptRule& rule : rulebase.rules)
            rule.weight = static_cast<std::int32_t>(weights[index++]);
        index += rulebase.defaults.size();
    }
}

}  // namespace ovenbird::rules
