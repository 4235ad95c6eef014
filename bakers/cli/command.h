// How a subcommand declares itself. Only main.cpp sees the argument parser, which is slow to compile.
#pragma once

#include <functional>
#include <memory>
#include <variant>

#include "bakers/cli/session.h"
#include "bakers/common/kind.h"

namespace ovenbird::cli {

struct Option {
    using Path = std::filesystem::path;
    /// A bool is a flag. A vector takes the option many times, or many positional values.
    using Target = std::variant<bool*, std::string*, std::vector<std::string>*, Path*, std::vector<Path>*,
                                unsigned*, std::optional<std::uint64_t>*, std::optional<double>*,
                                std::optional<Vec3>*, std::vector<Setting>*>;

    std::string names;  ///< "-o,--output", or "INPUT" for a positional value.
    Target target;
    std::string help;
    bool required = false;
};

struct Command {
    std::string group;  ///< "nav" in "ovenbird nav path". Empty for a command of every kind.
    std::string name;
    std::string help;
    std::vector<Option> options;
    /// Owns what the options point to.
    std::function<void(Session&)> run;
};

std::vector<Command> commands();

}  // namespace ovenbird::cli
