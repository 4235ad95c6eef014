// *.shots.json: a billiard table, how to train a player for it, and player profiles. docs/shots.md explains
// each key.
#pragma once

#include <ovenbird/shots.h>

#include <variant>

#include "formats/common/json_fields.h"
#include "formats/source/preamble.h"

namespace ovenbird::source {

inline constexpr std::string_view kShotsSuffix = ".shots.json";
inline constexpr std::uint32_t kShotsVersion = 1;
inline constexpr std::size_t kMaxShotProfiles = 1000;

inline constexpr std::array<std::string_view, 9> kShotsSections{"table",    "balls",          "cloth",
                                                                "cushions", "corner_pockets", "side_pockets",
                                                                "strokes",  "training",       "quality"};

struct ShotStrokes {
    double min_speed = 0.4;
    double max_speed = 4;
    double max_offset = 0.5;
    double max_cut = 70;

    bool operator==(const ShotStrokes&) const = default;
};

struct ShotTraining {
    std::uint32_t shots = 1'000'000;
    std::uint32_t epochs = 12;
    std::uint32_t width = 96;
    std::uint32_t layers = 3;
    double learning_rate = 0.008;
    std::uint32_t seed = 1;
    std::string recorded;  ///< A CSV file to learn from. Empty to simulate the shots.

    bool operator==(const ShotTraining&) const = default;
};

/// What the first proposal must reach on the test set. The defaults ask nothing of it.
struct ShotQuality {
    double pot_rate = 0;
    double finish_error = 20;
    std::uint32_t max_bytes = 65'536;

    bool operator==(const ShotQuality&) const = default;
};

struct ShotProfile {
    std::string id;
    shots::Traits traits;

    bool operator==(const ShotProfile&) const = default;
};

struct ShotsFile {
    Preamble preamble;
    shots::TableSpec table;
    ShotStrokes strokes;
    ShotTraining training;
    ShotQuality quality;
    std::vector<ShotProfile> profiles;

    bool operator==(const ShotsFile&) const = default;
};

/// One number of a file, for the reader, the writer, --set and the editor.
struct ShotsNumber {
    std::string_view section;
    std::string_view key;
    std::variant<double*, std::uint32_t*> value;
    json::Range range;
    std::string_view unit;  ///< Empty for a ratio.
    std::string_view help;

    std::string name() const { return std::string(section) + "." + std::string(key); }
    double get() const;
    void set(double number) const;
};

/// In the order of the file. The first describe the table.
std::vector<ShotsNumber> numbers_of(ShotsFile& file);

struct ShotTrait {
    std::string_view key;
    float shots::Traits::* member;
    std::string_view help;
};

inline constexpr std::array<ShotTrait, 5> kShotTraits{
    {{"accuracy", &shots::Traits::accuracy,
      "Each 0.25 halves the error of a stroke. 0.8 is a tournament player."},
     {"power", &shots::Traits::power, "How hard the player will strike."},
     {"spin", &shots::Traits::spin, "How far off centre the player will strike."},
     {"caution", &shots::Traits::caution, "How readily the player turns down a pot for a safety."},
     {"look_ahead", &shots::Traits::look_ahead, "How much the shots after this one count."}}};

/// Checks each value on its own. `check_shots_file` checks them against each other.
std::optional<ShotsFile> read_shots_file(std::string_view text, const std::filesystem::path& file,
                                         Diagnostics& diagnostics);
/// Reads the sections that are present, as for --set.
void read_shots_settings(json::Fields& top, ShotsFile& shots);
/// `text` is only for the places of errors, and may be empty.
bool check_shots_file(const ShotsFile& shots, std::string_view text, const std::filesystem::path& file,
                      Diagnostics& diagnostics);
/// Where a value such as "quality.pot_rate" stands, or else its section.
Place place_in_shots_file(std::string_view text, std::string_view name);

std::string write_shots_file(const ShotsFile& shots);

}  // namespace ovenbird::source
