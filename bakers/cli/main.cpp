// Parses the arguments and runs one subcommand.
#include <fmt/core.h>

#include <CLI/CLI.hpp>
#include <charconv>
#include <map>

#include "bakers/cli/command.h"
#include "formats/common/text.h"

namespace ovenbird::cli {
namespace {

// Each `store` converts one argument, and says what it expected when it cannot.
using Expected = std::optional<std::string_view>;

Expected store(const std::string& text, std::string& out) {
    out = text;
    return {};
}

Expected store(const std::string& text, std::filesystem::path& out) {
    out = to_path(text);
    return text.empty() ? Expected("a file name") : Expected();
}

template <std::unsigned_integral Whole>
Expected store(const std::string& text, Whole& out) {
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), out);
    if (error != std::errc{} || end != text.data() + text.size()) return "a whole number, 0 or more";
    return {};
}

Expected store(const std::string& text, double& out) {
    const std::optional<double> number = parse_number(text);
    if (!number) return "a number";
    out = *number;
    return {};
}

Expected store(const std::string& text, Vec3& out) {
    const auto numbers = parse_numbers(text);
    const auto fits = [](double number) { return std::abs(number) <= std::numeric_limits<float>::max(); };
    if (!numbers || numbers->size() != 3 || !std::ranges::all_of(*numbers, fits))
        return "three numbers, as X,Y,Z";
    out = {static_cast<float>((*numbers)[0]), static_cast<float>((*numbers)[1]),
           static_cast<float>((*numbers)[2])};
    return {};
}

Expected store(const std::string& text, Setting& out) {
    const std::size_t equals = text.find('=');
    if (equals == 0 || equals == std::string::npos) return "KEY=VALUE";
    out = {text.substr(0, equals), text.substr(equals + 1)};
    return {};
}

template <class T>
Expected store(const std::string& text, std::optional<T>& out) {
    return store(text, out.emplace());
}

template <class T>
Expected store(const std::string& text, std::vector<T>& out) {
    return store(text, out.emplace_back());
}

void add_option(CLI::App& app, const Option& option, bool* flag) {
    app.add_flag(option.names, *flag, option.help);
}

template <class T>
void add_option(CLI::App& app, const Option& option, T* target) {
    const auto convert = [&option, target](const CLI::results_t& texts) {
        for (const std::string& text : texts) {
            if (const Expected expected = store(text, *target)) {
                throw CLI::ValidationError(
                    fmt::format("{} takes {}, not \"{}\"", option.names, *expected, text));
            }
        }
        return true;
    };
    CLI::Option* added = app.add_option(option.names, convert, option.help)->required(option.required);
    const bool positional = !option.names.starts_with('-');
    if (!positional) added->type_name("VALUE");
    if constexpr (requires { target->emplace_back(); }) {
        added->take_all();
        if (positional) added->expected(1, -1)->allow_extra_args();
    }
}

ExitStatus run(int argc, char** argv) {
    CLI::App app("Bakes game AI offline into assets that a small runtime reads.", "ovenbird");
    app.set_version_flag("--version", "ovenbird " OVENBIRD_VERSION);
    app.require_subcommand(0, 1);

    bool as_json = false;
    const Command* chosen = nullptr;
    const std::vector<Command> all = commands();
    std::map<std::string, CLI::App*> groups{{"", &app}};
    for (const Command& command : all) {
        CLI::App*& group = groups[command.group];
        if (group == nullptr) {
            group = app.add_subcommand(command.group, fmt::format("Commands for the {} kind", command.group));
            group->require_subcommand(1);
        }
        CLI::App* parser = group->add_subcommand(command.name, command.help);
        for (const Option& option : command.options) {
            std::visit([&](auto* target) { add_option(*parser, option, target); }, option.target);
        }
        parser->add_flag("--json", as_json, "Print one JSON object instead of the readable report");
        parser->callback([&chosen, &command] { chosen = &command; });
    }
    try {
        app.parse(argc, argv);
    } catch (const CLI::ParseError& error) {
        return app.exit(error) == 0 ? kDone : kWrongUsage;
    }
    if (chosen == nullptr) {
        fmt::print(stderr, "{}", app.help());
        return kWrongUsage;
    }

    Session session(as_json);
    try {
        chosen->run(session);
    } catch (const std::bad_alloc&) {
        session.diagnostics().error("out-of-memory", "there is not enough memory for this input");
    } catch (const std::exception& error) {
        session.diagnostics().error("unexpected", error.what());
    }
    return session.finish();
}

}  // namespace
}  // namespace ovenbird::cli

int main(int argc, char** argv) {
    try {
        return ovenbird::cli::run(argc, argv);
    } catch (const std::exception& error) {
        std::fprintf(stderr, "ovenbird: error: %s\n", error.what());
        return ovenbird::cli::kFailed;
    }
}
