#include "bakers/rules/setup.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <sstream>

#include "formats/common/text.h"
#include "formats/source/document.h"

namespace ovenbird::rules {
namespace {

std::optional<double> number_within(const std::string& text, double low, double high) {
    const std::optional<double> number = parse_number(text);
    return number && *number >= low && *number <= high ? number : std::nullopt;
}

/// Gives what the setting takes when its value is something else.
std::optional<std::string> apply_count(const std::string& text, std::uint32_t most, std::uint32_t& out) {
    const std::optional<double> count = number_within(text, 1, most);
    if (!count || *count != std::floor(*count)) return fmt::format("a whole number from 1 to {}", most);
    out = static_cast<std::uint32_t>(*count);
    return std::nullopt;
}

void apply(const Setting& setting, source::RulesFile& rules, Diagnostics& diagnostics) {
    const auto& [key, value] = setting;
    std::optional<std::string> takes;
    if (key == "learning") {
        const auto name = std::ranges::find(source::kLearningNames, to_lower(value));
        if (name == source::kLearningNames.end()) takes = "off, classic or default";
        if (!takes) rules.learning = static_cast<Learning>(name - source::kLearningNames.begin());
    } else if (key == "target_win_rate") {
        rules.target_win_rate = number_within(value, 0, 1);
        if (!rules.target_win_rate && to_lower(value) != "none") takes = "a number from 0 to 1, or none";
    } else if (key == "pretrain.against") {
        rules.pretrain.against.clear();
        rules.pretrain.origin = {};
        std::istringstream list(value);
        for (std::string tactic; std::getline(list, tactic, ',');) rules.pretrain.against.push_back(tactic);
    } else if (key == "pretrain.runs") {
        takes = apply_count(value, source::kMaxRuns, rules.pretrain.runs);
    } else if (key == "pretrain.encounters") {
        takes = apply_count(value, source::kMaxEncounters, rules.pretrain.encounters);
    } else {
        const std::vector<std::string> known{"learning", "target_win_rate", "pretrain.against",
                                             "pretrain.runs", "pretrain.encounters"};
        diagnostics.error("setting.unknown",
                          fmt::format("unknown setting \"{}\"; rules have {}", key, fmt::join(known, ", ")));
    }
    if (takes)
        diagnostics.error("setting.bad-value",
                          fmt::format("\"{}\" takes {}, not \"{}\"", key, *takes, value));
}

void check_game(const source::RulesFile& rules, const arena::Stage* stage, const std::filesystem::path& file,
                Diagnostics& diagnostics) {
    const source::RulesGame& game = rules.game;
    const auto fail = [&](std::string message) {
        diagnostics.error("rules.bad-game", std::move(message), file, game.origin.place);
    };
    if (stage == nullptr) {
        if (game.command.empty() != game.tactics.empty())
            fail("a game needs both its \"command\" and the \"tactics\" that the command plays");
        return;
    }
    if (!game.command.empty() || !game.tactics.empty())
        fail("the game is either an arena or a command with its tactics, not both");
    if (rules.vocabulary != source::Vocabulary())
        fail("the arena brings the variables and actions, so this file must not declare any");
    for (const std::uint32_t creature : stage->party_creatures) {
        const std::string& id = stage->content.creatures[creature].id;
        if (source::find_by_id(rules.rulebases, id) == nullptr)
            fail(fmt::format("the arena's party needs a rulebase named \"{}\"", id));
    }
}

}  // namespace

std::vector<std::string> Setup::tactics() const {
    return stage ? source::ids_of(stage->content.tactics) : source.game.tactics;
}

std::optional<std::uint32_t> Setup::find_tactic(const std::string& id, Place place,
                                                Diagnostics& diagnostics) const {
    const std::vector<std::string> known = tactics();
    const auto found = std::ranges::find(known, id);
    if (found != known.end()) return static_cast<std::uint32_t>(found - known.begin());
    diagnostics.error("rules.unknown-tactic",
                      known.empty()
                          ? fmt::format("the source names no \"game\" in which to play \"{}\"", id)
                          : fmt::format("unknown tactic \"{}\"; the game has {}", id, fmt::join(known, ", ")),
                      file, place);
    return std::nullopt;
}

std::shared_ptr<const Setup> make_setup(source::RulesFile source, const std::filesystem::path& file,
                                        std::shared_ptr<const arena::Stage> stage, Diagnostics& diagnostics) {
    const std::size_t errors_before = diagnostics.error_count();
    check_game(source, stage.get(), file, diagnostics);
    std::optional<Compiled> compiled =
        compile(source, stage ? stage->vocabulary : source.vocabulary, file, diagnostics);
    if (!compiled) return nullptr;
    const auto setup =
        std::make_shared<Setup>(Setup{file, std::move(source), std::move(stage), *std::move(compiled)});
    for (const std::string& tactic : setup->source.pretrain.against)
        setup->find_tactic(tactic, setup->source.pretrain.origin.place, diagnostics);
    return diagnostics.error_count() > errors_before ? nullptr : setup;
}

std::shared_ptr<const Setup> load_setup(const std::filesystem::path& file, std::span<const Setting> settings,
                                        FileProvider& files, Diagnostics& diagnostics) {
    const std::size_t errors_before = diagnostics.error_count();
    const std::optional<Bytes> bytes = files.read(file, diagnostics);
    if (!bytes) return nullptr;
    std::optional<source::RulesFile> rules = source::read_rules_file(as_text(*bytes), file, diagnostics);
    if (!rules) return nullptr;
    for (const Setting& setting : settings) apply(setting, *rules, diagnostics);
    std::shared_ptr<const arena::Stage> stage;
    if (!rules->game.arena.empty())
        stage = arena::load_stage(source::resolve_path(file, rules->game.arena), files, diagnostics);
    if (diagnostics.error_count() > errors_before) return nullptr;
    return make_setup(*std::move(rules), file, std::move(stage), diagnostics);
}

}  // namespace ovenbird::rules
