// A source, checked and joined to its game: all that a simulation reads.
#pragma once

#include "bakers/common/kind.h"
#include "bakers/rules/arena/stage.h"

namespace ovenbird::rules {

/// Immutable, and safe to share between threads.
struct Setup {
    std::filesystem::path file;
    source::RulesFile source;
    std::shared_ptr<const arena::Stage> stage;  ///< Null unless the game is an arena.
    Compiled compiled;

    const source::Vocabulary& vocabulary() const { return stage ? stage->vocabulary : source.vocabulary; }
    bool is_external() const { return !source.game.command.empty(); }
    /// Empty when the source names no game.
    std::vector<std::string> tactics() const;
    /// Reports an error at `place` when there is none of this name.
    std::optional<std::uint32_t> find_tactic(const std::string& id, Place place,
                                             Diagnostics& diagnostics) const;
};

/// `stage` is the arena that the source names, if it names one.
std::shared_ptr<const Setup> make_setup(source::RulesFile source, const std::filesystem::path& file,
                                        std::shared_ptr<const arena::Stage> stage, Diagnostics& diagnostics);

/// Reads a source and its arena, and applies settings such as learning=classic.
std::shared_ptr<const Setup> load_setup(const std::filesystem::path& file, std::span<const Setting> settings,
                                        FileProvider& files, Diagnostics& diagnostics);

}  // namespace ovenbird::rules
