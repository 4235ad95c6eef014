// `quest check`: loads a source or a PNML file, puts the chosen questions to the verifier, and words the
// answers.
#pragma once

#include "bakers/quest/verify/verify.h"
#include "formats/common/json.h"

namespace ovenbird::quest {

struct CheckRequest {
    std::filesystem::path input;
    std::string goal;                            ///< A place's id. Empty for the input's own goal.
    std::vector<std::string> only;               ///< Keys of the report. Empty for the usual ones.
    std::vector<std::filesystem::path> against;  ///< Shipped assets, the oldest first.
    verify::Limits limits;
};

/// Why `only` cannot take this key, or nothing when it can.
std::optional<std::string> fault_of_key(std::string_view key);

/// The report, which is empty when an input cannot be read. A soft-lock, a stuck save, or an unknown verdict
/// on either is also an error.
json::Object check(const CheckRequest& request, Progress& progress, Diagnostics& diagnostics);

}  // namespace ovenbird::quest
