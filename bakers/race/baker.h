// Bakes a track: checks it, and runs the four stages for each class of car.
#pragma once

#include "bakers/common/kind.h"
#include "bakers/race/corridor.h"

namespace ovenbird::track {

enum class Stage : std::uint8_t { first_guess, line, driver };

/// One step forward, for a window that shows the bake as it runs.
struct Improvement {
    std::size_t car = 0;  ///< Among those being baked.
    Stage stage = Stage::first_guess;
    std::uint32_t work = 0;  ///< Evaluations of the line, or laps of the driver.
    double lap_time = 0;
    TimedLine line;  ///< Empty for the driver.
};

/// Reads a *.track.json or a track CSV, and applies the request's settings. For a CSV it gives a track that
/// names that file.
std::optional<source::TrackFile> read_track(const BakeRequest& request);

/// Reads the CSV that a track names, if it names one, into its points. Gives the file that the points are
/// from.
std::optional<std::filesystem::path> read_named_csv(source::TrackFile& track,
                                                    const std::filesystem::path& file, FileProvider& files,
                                                    Diagnostics& diagnostics);

/// The car's figures, with those that it leaves out filled in. Its `grip` is empty.
race::Car resolve_car(const source::TrackCar& car, double track_scale);

/// `request.input` is where the track is kept. `watch` is called on one thread at a time.
std::optional<Baked> bake_track(source::TrackFile track, const BakeRequest& request,
                                const std::function<void(Improvement)>& watch = {});

}  // namespace ovenbird::track
