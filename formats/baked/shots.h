// The arrays of an .obshots.
#pragma once

#include "formats/baked/container.h"

namespace ovenbird::baked::shots {

inline constexpr Tag kKind = tag("SHOT");
inline constexpr std::uint32_t kVersion = 1;

inline constexpr std::uint32_t kMaxHiddenLayers = 6;
inline constexpr std::uint32_t kMaxWidth = 256;
inline constexpr std::uint32_t kWidthStep = 16;

/// The strokes that the network was trained on.
struct Limits {
    float min_speed;
    float max_speed;
    float max_offset;
    float max_cut;  ///< Degrees.
};

struct Settings {
    Limits limits;
    std::uint32_t width;  ///< Of each hidden layer, whose last unit is always 1.
    std::uint32_t hidden_layers;
};

struct Span {
    float low;
    float high;
};

struct Profile {
    StringRef id;
    float accuracy;
    float power;
    float spin;
    float caution;
    float look_ahead;
};

inline constexpr Tag kSettings = tag("SETS");  ///< One Settings
inline constexpr Tag kTable = tag("TABL");     ///< double, in the order of runtime/src/shots/spec_numbers.h
inline constexpr Tag kWeights = tag("WGHT");  ///< std::int16_t by input, then output; an array for each layer
inline constexpr Tag kScales = tag("SCAL");   ///< float: what 1 stands for in each layer's weights
inline constexpr Tag kSpans = tag("SPAN");    ///< Span: the trained range of each position among the inputs
inline constexpr Tag kCells = tag("CELL");    ///< std::uint8_t: training shots in each cell, up to 255
inline constexpr Tag kProfiles = tag("PROF");  ///< Profile
inline constexpr Tag kText = tag("TEXT");      ///< char

// The rest is the bake's report. The runtime does not read it.

struct Score {
    float pot_rate;
    float median_error;  ///< Over the pots, in metres.
};

struct Report {
    std::uint32_t training_shots;
    std::uint32_t validation_shots;
    std::uint32_t test_shots;
    std::uint32_t recorded;  ///< 1 when the shots came from a file.
    std::uint32_t epochs;    ///< That were run.
    std::uint32_t best_epoch;
    float coverage;
    Score raw;
    Score refined;
};

struct Epoch {
    float training_loss;
    float validation_loss;
};

inline constexpr std::uint32_t kMapColumns = 6;
inline constexpr std::uint32_t kMapRows = 12;
inline constexpr std::uint32_t kMapSize = kMapColumns * kMapRows;

/// The first proposals for the test requests whose object ball lay in one part of the table.
struct MapCell {
    std::uint32_t requests;
    Score raw;
};

inline constexpr Tag kReport = tag("REPT");  ///< One Report
inline constexpr Tag kEpochs = tag("EPOC");  ///< Epoch
inline constexpr Tag kMap = tag("HEAT");     ///< MapCell, by row

}  // namespace ovenbird::baked::shots
