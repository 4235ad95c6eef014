// Plays a model at random, with a bias. What a walk sees is true; what it misses proves nothing.
#pragma once

#include <ovenbird/random.h>

#include <functional>

#include "bakers/quest/verify/model.h"

namespace ovenbird::verify {

class Walker {
public:
    enum class Style : std::uint8_t {
        explorer,  ///< Prefers the transitions that earlier walks fired least.
        achiever,  ///< Fires only what may help towards the goal, the nearest to it first.
        spoiler,   ///< Prefers what helps least, as a player who fails every quest.
    };
    enum class Next : std::uint8_t { go_on, take_back, stop };
    /// Sees each firing, with the marking after it.
    using Visit = std::function<Next(std::uint32_t transition, const Marking& marking)>;

    Walker(const Model& model, const Incidence& incidence, std::span<const Rule> goal, Budget& budget);

    /// Plays from the initial marking until nothing new happens. True when `visit` stopped it.
    bool walk(Style style, const Visit& visit);

    /// Of the last walk.
    const Path& path() const { return path_; }
    const Marking& marking() const { return marking_; }

private:
    void rank_by_help(std::span<const Rule> goal);
    void find_harm(std::span<const Rule> goal);
    bool does_harm(std::uint32_t transition, Style style) const;
    std::uint32_t choose(Style style);
    void refresh(std::uint32_t transition, Style style);
    void set_choosable(std::uint32_t transition, bool choosable);

    const Model& model_;
    const Incidence& incidence_;
    Budget& budget_;
    Random random_{1};
    std::uint32_t walks_ = 0;
    std::vector<std::uint32_t> steps_from_goal_;
    std::vector<Path> shuts_out_;      ///< By transition: some that it inhibits for good.
    std::vector<bool> undoes_goal_;    ///< By transition: it takes what the goal needs.
    std::vector<bool> leads_nowhere_;  ///< By transition: it gives nothing that another needs.
    std::vector<std::uint32_t> times_fired_;
    std::vector<std::uint32_t> fired_this_walk_;
    std::vector<std::uint32_t> choices_;
    std::vector<std::uint32_t> index_in_choices_;
    Marking marking_;
    Path path_;
};

/// Drops steps from a path for as long as it still ends at a target.
Path shortened(const Model& model, Path path, const std::function<bool(const Marking&)>& is_target,
               Budget& budget);

}  // namespace ovenbird::verify
