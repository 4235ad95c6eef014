// Turns findings about a level into diagnostics that point at its file and its elements.
#pragma once

#include "formats/source/level.h"

namespace ovenbird::nav {

struct Reporter {
    const std::filesystem::path& file;
    const source::Places& places;
    Diagnostics& diagnostics;

    /// A diagnostic that names no file gets the level's, and its element's place there.
    void add(Diagnostic diagnostic) const {
        if (diagnostic.file.empty()) {
            diagnostic.file = file;
            if (const auto found = places.find(diagnostic.element); found != places.end())
                diagnostic.place = found->second;
        }
        diagnostics.add(std::move(diagnostic));
    }

    void error(std::string code, std::string element, std::string message,
               std::optional<Vec3> position = {}) const {
        add({Severity::error, std::move(code), std::move(message), {}, {}, std::move(element), position});
    }

    void warn(std::string code, std::string element, std::string message,
              std::optional<Vec3> position = {}) const {
        add({Severity::warning, std::move(code), std::move(message), {}, {}, std::move(element), position});
    }
};

}  // namespace ovenbird::nav
