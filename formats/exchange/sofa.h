// Reads measured head responses (SOFA, AES69) through libmysofa.
#pragma once

#include <array>

#include "formats/common/files.h"

namespace ovenbird::sofa {

inline constexpr std::size_t kMaxTaps = 16'384;

/// The left ear comes first. It is receiver 0, since many files give their receivers' positions mirrored.
struct Measurement {
    Vec3 direction;  ///< Of unit length, in our axes.
    std::array<std::vector<float>, 2> responses;
    std::array<float, 2> delays{};  ///< In samples, on top of what the responses hold.
};

struct HeadResponses {
    double rate = 0;
    std::vector<Measurement> measurements;  ///< Not empty. Of several distances, the one measured most.
    std::string credit;
};

/// `file` is for messages.
std::optional<HeadResponses> read(std::span<const std::byte> bytes, const std::filesystem::path& file,
                                  Diagnostics& diagnostics);

/// Where libmysofa's MIT KEMAR set is installed.
std::filesystem::path kemar_file();

}  // namespace ovenbird::sofa
