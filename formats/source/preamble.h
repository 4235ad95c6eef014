// What every source document may hold before its own content.
#pragma once

#include <string>
#include <vector>

namespace ovenbird::source {

/// Accepts one warning, which then shows as a note and passes --werror.
struct Waiver {
    std::string code;
    std::string element;  ///< Empty for a warning that names none.
    std::string why;

    bool operator==(const Waiver&) const = default;
};

struct Preamble {
    std::string schema;
    std::vector<Waiver> waivers;

    bool operator==(const Preamble&) const = default;
};

}  // namespace ovenbird::source
