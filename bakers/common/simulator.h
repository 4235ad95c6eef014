// A studio's own simulator, which a baker of any kind talks to in lines of JSON.
// docs/simulator-protocol.md has the messages.
#pragma once

#include "bakers/common/child_process.h"
#include "formats/common/json_fields.h"

namespace ovenbird {

inline constexpr std::uint32_t kSimulatorProtocol = 1;

struct SimulatorCommand {
    std::vector<std::string> words;  ///< The program and its arguments. Not empty.
    std::filesystem::path source;    ///< That names it. The command runs in its folder.
    Place place;
    double timeout = 10;  ///< Seconds for each line.
};

/// For messages, with quotes around the words that need them.
std::string command_line(std::span<const std::string> words);

/// Each call gives false after it reports an error, or when cancelled; the simulator is then of no more use.
class Simulator {
public:
    using Reader = std::function<void(std::string_view type, json::Fields& fields)>;

    /// Starts it and exchanges greetings. `progress` must outlive the simulator.
    static std::unique_ptr<Simulator> start(SimulatorCommand command, std::string_view kind,
                                            const Progress& progress, Diagnostics& diagnostics);

    bool send(json::Object message, Diagnostics& diagnostics);
    /// Takes the next message, whose "type" must be one of `types`. The reader's errors and any key that it
    /// never asks for are reported with the line.
    bool receive(std::span<const std::string_view> types, const Reader& reader, Diagnostics& diagnostics);

private:
    explicit Simulator(SimulatorCommand command) : command_(std::move(command)) {}
    bool check(ChildProcess::Outcome outcome, std::string_view waiting_for, Diagnostics& diagnostics);
    void fail(std::string code, std::string_view what, Diagnostics& diagnostics);

    SimulatorCommand command_;
    std::unique_ptr<ChildProcess> process_;
    std::size_t lines_read_ = 0;
};

}  // namespace ovenbird
