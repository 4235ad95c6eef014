// Fits a network to one set of examples, and keeps the epoch that does best on a second.
#pragma once

#include <filesystem>
#include <functional>

#include "bakers/common/progress.h"
#include "bakers/shots/network.h"
#include "formats/common/diagnostic.h"
#include "formats/source/shots.h"

namespace ovenbird::shots {

using Epoch = baked::shots::Epoch;

struct FitRequest {
    std::span<const Example> training;    ///< In random order, and at least 128.
    std::span<const Example> validation;  ///< At least 16.
    const source::ShotTraining& settings;
    std::uint64_t seed;
    /// Written every few seconds and when cancelled, and removed at the end. One that is damaged, or was made
    /// from other inputs, is ignored. Empty for none.
    std::filesystem::path checkpoint;
    Progress& progress;
    /// Gets all the epochs so far, after each. May be empty.
    std::function<void(std::span<const Epoch>)> on_epoch;
    /// Plays a proposal, on any thread. Without it the risks are not learned.
    std::function<double(const Example&, const Stroke&)> regret;
};

struct Fit {
    enum class End : std::uint8_t { done, cancelled, diverged };

    End end = End::done;
    Network network;
    std::vector<Epoch> epochs;
    std::uint32_t best_epoch = 0;  ///< From 1.
    double resumed_from = 0;       ///< The share of the steps that a checkpoint saved.
    Diagnostics checkpoint_trouble;
};

/// The thread count changes no bit, and nor does an interruption.
Fit fit(const FitRequest& request);

}  // namespace ovenbird::shots
