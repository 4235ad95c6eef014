// The one way that readers and bakers report a problem.
#pragma once

#include <ovenbird/vec.h>

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace ovenbird {

enum class Severity : std::uint8_t { note, warning, error };

/// A place in a text file. Both count from 1; 0 is unknown.
struct Place {
    std::uint32_t line = 0;
    std::uint32_t column = 0;
};

struct Diagnostic {
    Severity severity = Severity::error;
    std::string code;  ///< Stable, for scripts: "json.unknown-key".
    std::string message;
    std::filesystem::path file;
    Place place;
    std::string element;           ///< The id of the element at fault, if there is one.
    std::optional<Vec3> position;  ///< Where to look in the world.
};

class Diagnostics {
public:
    void add(Diagnostic diagnostic);
    void append(const Diagnostics& others);
    void error(std::string code, std::string message, const std::filesystem::path& file = {},
               Place place = {});

    std::size_t error_count() const { return error_count_; }
    bool has_errors() const { return error_count_ > 0; }
    const std::vector<Diagnostic>& all() const { return all_; }

private:
    std::vector<Diagnostic> all_;
    std::size_t error_count_ = 0;
};

std::string_view to_string(Severity severity);

/// One line, as a compiler prints it: "file:3:7: error: message [code]".
std::string to_string(const Diagnostic& diagnostic);

}  // namespace ovenbird
