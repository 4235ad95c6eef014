// The samples, for tests to change and run.
#pragma once

#include <fmt/format.h>

#include "bakers/pipeline/bake.h"
#include "bakers/rules/simulation.h"
#include "formats/common/text.h"
#include "tests/support/support.h"

namespace ovenbird::test {

inline std::filesystem::path party_file() {
    return source_folder() / "samples/arena/party.rules.json";
}

/// It names its arena by a full path, so it can be saved anywhere.
inline source::RulesFile read_sample(const std::filesystem::path& file = party_file()) {
    Diagnostics diagnostics;
    source::RulesFile rules = source::read_rules_file(read_text(file), file, diagnostics).value();
    if (!rules.game.arena.empty()) rules.game.arena = to_utf8(file.parent_path() / rules.game.arena);
    return rules;
}

class RulesTest : public ::testing::Test {
protected:
    std::filesystem::path save(const source::RulesFile& rules) const {
        return folder.write("test.rules.json", source::write_rules_file(rules));
    }

    std::optional<Baked> bake(const std::filesystem::path& file, const BakeOptions& options = {},
                              unsigned threads = 0) {
        diagnostics = {};
        return bake_input({file, options, files, progress, diagnostics}, threads);
    }

    std::optional<rules::Simulation> simulate(const std::filesystem::path& file,
                                              const rules::SimulationPlan& plan,
                                              const std::vector<Setting>& settings = {}) {
        diagnostics = {};
        const auto setup = rules::load_setup(file, settings, files, diagnostics);
        if (!setup) throw std::runtime_error(printed(diagnostics));
        return rules::simulate(*setup, plan, progress, diagnostics);
    }

    TempFolder folder;
    FileProvider files;
    Progress progress;
    Diagnostics diagnostics;
};

inline std::string replaced(std::string text, std::string_view from, std::string_view to) {
    const std::size_t at = text.find(from);
    if (at == std::string::npos) throw std::runtime_error("the text lacks " + std::string(from));
    return text.replace(at, from.size(), to);
}

}  // namespace ovenbird::test
