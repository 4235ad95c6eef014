// Another program, spoken to a line at a time. Only POSIX systems can start one so far.
#pragma once

#include <chrono>
#include <filesystem>
#include <memory>
#include <span>
#include <string>

#include "bakers/common/progress.h"

namespace ovenbird {

class ChildProcess {
public:
    static constexpr std::size_t kMaxLineBytes = std::size_t{16} << 20;

    enum class Outcome : std::uint8_t { done, closed, timed_out, too_long, cancelled };

    /// Runs `command` in `folder`, with no shell. A program named without a slash is looked up on the PATH.
    /// Gives null and the reason when it cannot. `progress` cancels any wait, and must outlive the process.
    static std::unique_ptr<ChildProcess> start(std::span<const std::string> command,
                                               const std::filesystem::path& folder, const Progress& progress,
                                               std::string& failure);

    ChildProcess(const ChildProcess&) = delete;
    ChildProcess& operator=(const ChildProcess&) = delete;
    ~ChildProcess() { finish(); }

    Outcome write_line(std::string line, std::chrono::duration<double> timeout);
    /// Without its line end.
    Outcome read_line(std::string& line, std::chrono::duration<double> timeout);

    /// Closes its input, gives it a moment to end, and then kills it and all that it started.
    /// Says how it ended, as in "exited with status 3".
    std::string finish();
    /// The end of what it wrote to standard error.
    const std::string& error_output() const { return errors_; }

private:
    using Deadline = std::chrono::time_point<std::chrono::steady_clock, std::chrono::duration<double>>;

    explicit ChildProcess(const Progress& progress) : progress_(progress) {}
    Outcome wait_for(int descriptor, short event, Deadline deadline);
    bool drain_errors();

    const Progress& progress_;
    int id_ = -1;
    int input_ = -1;
    int output_ = -1;
    int error_ = -1;
    std::string pending_;  ///< Output after the last whole line.
    std::string errors_;
};

}  // namespace ovenbird
