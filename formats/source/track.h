// *.track.json: a road, the cars that race on it, and how to bake their lines. docs/racing.md explains each
// key. Places are on a map: x to the east and y to the north.
#pragma once

#include <ovenbird/race.h>

#include "formats/common/json_fields.h"
#include "formats/source/condition.h"
#include "formats/source/preamble.h"

namespace ovenbird::source {

inline constexpr std::string_view kTrackSuffix = ".track.json";
inline constexpr std::uint32_t kTrackVersion = 1;

inline constexpr std::size_t kMaxTrackPoints = 200'000;  ///< In one list.
inline constexpr std::size_t kMaxTrackPins = 256;
inline constexpr std::size_t kMaxTrackCars = 64;
inline constexpr std::size_t kMaxTrackGripRows = 64;
inline constexpr json::Range kTrackPlaceRange{-1e8, 1e8};
inline constexpr json::Range kTrackHeightRange{-1e4, 1e4};
inline constexpr json::Range kTrackSideRange{0, 200};
inline constexpr json::Range kTrackWidthRange{0.01, 400};
inline constexpr json::Range kTrackBankRange{-45, 45};
inline constexpr json::Range kTrackGripRange{0.05, 10};
inline constexpr json::Range kTrackSpeedRange{0, 1000};
inline constexpr json::Range kTrackLimitRange{0.5, 1000};
inline constexpr json::Range kTrackMarginRange{0, 100};
inline constexpr json::Range kTrackSmoothnessRange{0.1, 1000};
inline constexpr json::Range kTrackBudgetRange{0, 10'000'000};
inline constexpr json::Range kTyreRange{0.1, 1000};
inline constexpr json::Range kCarSizeRange{0.01, 100};

inline constexpr std::array<std::string_view, 3> kDriveNames{"all", "front", "rear"};

/// Of a centre line, an edge, a pit lane or a pin. Each uses the members that make sense for it.
struct TrackPoint {
    double x = 0;
    double y = 0;
    double height = 0;
    std::optional<double> right;  ///< Widths. Without one, half of TrackSettings::width.
    std::optional<double> left;
    double bank = 0;  ///< Degrees; positive where the right edge is higher.
    double grip = 1;
    std::optional<double> speed_limit;  ///< Holds halfway to each neighbour.
    Origin origin;

    bool operator==(const TrackPoint&) const = default;
};

/// A part of the racing line that the designer has placed.
struct TrackPin {
    std::string id;
    std::vector<TrackPoint> points;  ///< At least one.
    Origin origin;

    bool operator==(const TrackPin&) const = default;
};

struct TrackCar {
    std::string id = "default";
    float mass = race::Car().mass;
    float power = race::Car().power;
    float drag = race::Car().drag;
    float top_speed = race::Car().top_speed;
    std::vector<race::Grip> grip{race::Grip()};  ///< By rising speed. Not empty.
    // Sizes that are left out are the default car's, scaled down for a narrower car or a model track.
    std::optional<float> width;
    std::optional<float> length;
    std::optional<float> wheelbase;
    std::optional<float> mass_height;
    float front_weight = race::Car().front_weight;
    std::optional<float> max_steer;  ///< Degrees.
    std::optional<float> peak_slip;  ///< Degrees.
    race::Drive drive = race::Drive::all;
    std::optional<double> margin;      ///< In place of the track's.
    std::vector<std::string> command;  ///< The studio's simulator. Empty for the reference car.
    double timeout = 10;
    Origin origin;

    bool operator==(const TrackCar&) const = default;
};

/// One of a car's plain numbers, for the reader, the writer and the editor.
struct CarNumber {
    std::string_view key;
    json::Range range;
    float TrackCar::* always = nullptr;
    std::optional<float> TrackCar::* optional = nullptr;
};
std::span<const CarNumber> car_numbers();

struct TrackSettings {
    double margin = 0.75;
    std::optional<bool> closed;  ///< Without it, the road's ends decide.
    bool reverse = false;
    std::optional<double> width;
    std::string columns;  ///< Of a CSV, as in "x,y,right,left".
    double start_speed = 0;
    std::optional<double> end_speed;
    double smoothness = 1;
    bool overtaking = true;
    std::uint32_t seed = 1;
    std::uint32_t evaluations = 20'000;
    std::optional<std::uint32_t> driver_laps;

    bool operator==(const TrackSettings&) const = default;
};

/// The road is one of: `points`, the two edges, or `csv`. A new document has none yet.
struct TrackFile {
    Preamble preamble;
    std::string name;
    TrackSettings settings;
    std::vector<TrackCar> cars;  ///< Empty for the default car.
    std::string csv;
    std::vector<TrackPoint> points;
    std::vector<TrackPoint> left_edge;
    std::vector<TrackPoint> right_edge;
    std::vector<TrackPoint> pit_lane;
    double pit_speed_limit = 22;
    std::vector<TrackPin> pins;

    bool operator==(const TrackFile&) const = default;
};

/// Points have no ids of their own. Diagnostics and the editor call the third "point#3", or "pit#3".
std::string track_point_id(std::string_view list, std::size_t index);

/// These read the members of "settings", and those of a car but for its id and simulator.
void read_track_settings(json::Fields& fields, TrackSettings& settings);
void read_track_car(json::Fields& fields, TrackCar& car);

std::optional<TrackFile> read_track_file(std::string_view text, const std::filesystem::path& file,
                                         Diagnostics& diagnostics);
std::string write_track_file(const TrackFile& track);

}  // namespace ovenbird::source
