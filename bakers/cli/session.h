// One run of a subcommand: gathers its report and diagnostics, prints them, and decides the exit status.
#pragma once

#include <chrono>
#include <span>

#include "bakers/common/progress.h"
#include "formats/common/json.h"

namespace ovenbird::cli {

enum ExitStatus : std::uint8_t { kDone = 0, kFailed = 1, kWrongUsage = 2 };

class Session {
public:
    explicit Session(bool as_json);

    /// Any error makes the exit status 1.
    Diagnostics& diagnostics() { return diagnostics_; }
    /// Draws a bar when standard error is a terminal.
    Progress& progress() { return progress_; }
    bool as_json() const { return as_json_; }

    void report(std::string key, json::Value value);
    void report(const json::Object& members);

    /// Prints one of many results now, as a line of JSON. The run then prints no report.
    void print_line(const json::Value& result);

    /// For a mistake in the arguments that the parser cannot see. The exit status becomes 2.
    void wrong_usage(std::string message);

    /// Reports wrong usage when `output` is one of the files that the command read.
    bool would_overwrite(const std::filesystem::path& output, std::span<const std::filesystem::path> inputs);

    ExitStatus finish();

private:
    bool draw_progress(std::string_view stage, double done);

    bool as_json_;
    bool printed_lines_ = false;
    bool bar_drawn_ = false;
    std::chrono::steady_clock::time_point last_drawn_ = std::chrono::steady_clock::now();
    Diagnostics diagnostics_;
    Progress progress_;
    json::Object report_;
};

}  // namespace ovenbird::cli
