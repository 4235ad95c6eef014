// Weights to and from a spreadsheet.
#pragma once

#include "formats/source/rules.h"

namespace ovenbird::rules {

/// A row for each rule that has a weight. `vocabulary` words the rules; without one that column is left out.
std::string write_weight_table(const source::RulesFile& rules, const source::Vocabulary* vocabulary);

/// Takes the weight of each rule that the table lists, and its lock and priority where it has those columns.
/// Gives the number of rules that changed. After an error, none has.
std::optional<std::size_t> read_weight_table(std::string_view text, const std::filesystem::path& file,
                                             source::RulesFile& rules, Diagnostics& diagnostics);

/// Of each rule of the rulebase. A weight out of range counts as the nearest that is allowed.
std::vector<double> chances_in_script(const source::Rulebase& rulebase);

/// `weights` are by RuleIndex.
void set_weights(source::RulesFile& rules, std::span<const std::uint32_t> weights);

}  // namespace ovenbird::rules
