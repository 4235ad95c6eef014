// From a source to a trained and measured player.
#pragma once

#include "bakers/shots/contents.h"
#include "bakers/shots/recorded.h"

namespace ovenbird::shots {

/// A source that has passed every check that needs no training.
struct Plan {
    std::filesystem::path file;
    std::string text;  ///< For the places of errors. May be empty.
    source::ShotsFile source;
    std::uint64_t seed = 0;
    Table table;
    std::optional<Recording> recording;
};

/// Reads and checks a source, with settings such as "training.shots" applied. `text` gets the file's.
/// With no file, it starts from the defaults.
std::optional<source::ShotsFile> load_source(const std::filesystem::path& file,
                                             std::span<const Setting> settings, FileProvider& files,
                                             std::string& text, Diagnostics& diagnostics);

/// Holds the asset that a plan would give to the size that its source allows. `make_plan` does this.
void check_size(const Plan& plan, Diagnostics& diagnostics);

/// The source must have passed `check_shots_file`. It reads the recorded shots, if there are any.
std::optional<Plan> make_plan(source::ShotsFile source, const std::filesystem::path& file, std::string text,
                              FileProvider& files, Diagnostics& diagnostics);

struct TrainingOptions {
    std::filesystem::path checkpoint;
    std::function<void(std::span<const baked::shots::Epoch>)> on_epoch;
};

/// Gives a player that has no profiles yet. Nothing after an error, or when cancelled.
std::optional<Contents> train(const Plan& plan, const TrainingOptions& options, Progress& progress,
                              Diagnostics& diagnostics);

/// Holds a bake's report to the source's thresholds.
bool check_quality(const Plan& plan, const baked::shots::Report& report, Diagnostics& diagnostics);

}  // namespace ovenbird::shots
