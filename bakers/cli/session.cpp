#include "bakers/cli/session.h"

#include <fmt/core.h>

#include <algorithm>

#include "bakers/pipeline/diagnostic_json.h"
#include "bakers/pipeline/readable.h"
#include "formats/common/platform.h"
#include "formats/common/text.h"

namespace ovenbird::cli {
namespace {

/// Only a baker can judge --set, so its "setting." errors count too.
bool is_wrong_usage(const Diagnostic& diagnostic) {
    return diagnostic.severity == Severity::error &&
           (diagnostic.code == "usage" || diagnostic.code.starts_with("setting."));
}

void print_readable(const json::Object& report) {
    constexpr std::size_t kLongestLine = 90;
    std::size_t width = 0;
    for (const json::Member& member : report) width = std::max(width, member.key.size());
    for (const auto& [key, value] : report) {
        const std::string line = readable(value);
        const auto* items = value.get<json::Array>();
        const bool nested =
            items != nullptr && !items->empty() &&
            (items->front().get<json::Array>() != nullptr || items->front().get<json::Object>() != nullptr);
        if (items == nullptr || (!nested && line.size() <= kLongestLine)) {
            fmt::print("{:{}}  {}\n", key, width, line);
            continue;
        }
        for (const json::Value& item : *items) {
            fmt::print("{:{}}  {}\n", &item == items->data() ? key : "", width, readable(item));
        }
    }
}

}  // namespace

Session::Session(bool as_json)
    : as_json_(as_json),
      progress_(platform::is_terminal(stderr)
                    ? Progress::Callback(std::bind_front(&Session::draw_progress, this))
                    : Progress::Callback()) {}

bool Session::draw_progress(std::string_view stage, double done) {
    constexpr std::size_t kWidth = 30;
    const auto now = std::chrono::steady_clock::now();
    if (now - last_drawn_ < std::chrono::milliseconds(100)) return true;
    const double share = std::clamp(done, 0.0, 1.0);
    const std::string filled(static_cast<std::size_t>(share * kWidth), '#');
    fmt::print(stderr, "\r[{:{}}] {:3.0f}% {}\x1b[K", filled, kWidth, share * 100, printable(stage));
    last_drawn_ = now;
    bar_drawn_ = true;
    return true;
}

void Session::report(std::string key, json::Value value) {
    report_.push_back({std::move(key), std::move(value)});
}

void Session::report(const json::Object& members) {
    report_.insert(report_.end(), members.begin(), members.end());
}

void Session::print_line(const json::Value& result) {
    fmt::print("{}\n", json::write_line(result));
    printed_lines_ = true;
}

void Session::wrong_usage(std::string message) {
    diagnostics_.error("usage", std::move(message));
}

bool Session::would_overwrite(const std::filesystem::path& output,
                              std::span<const std::filesystem::path> inputs) {
    const bool clash = std::ranges::any_of(inputs, [&](const std::filesystem::path& input) {
        std::error_code ignored;
        return std::filesystem::equivalent(output, input, ignored);
    });
    if (clash)
        wrong_usage(fmt::format("the output \"{}\" is also an input; choose another name", to_utf8(output)));
    return clash;
}

ExitStatus Session::finish() {
    if (bar_drawn_) fmt::print(stderr, "\r\x1b[K");
    json::Array listed;
    for (const Diagnostic& diagnostic : diagnostics_.all()) {
        fmt::print(stderr, "{}\n", to_string(diagnostic));
        listed.push_back(to_json(diagnostic));
    }
    if (!as_json_) {
        print_readable(report_);
    } else if (!printed_lines_) {
        report("diagnostics", std::move(listed));
        print_line(report_);
    }
    if (std::ranges::any_of(diagnostics_.all(), is_wrong_usage)) return kWrongUsage;
    return diagnostics_.has_errors() || std::fflush(stdout) != 0 ? kFailed : kDone;
}

}  // namespace ovenbird::cli
