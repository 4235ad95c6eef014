#include "bakers/common/simulator.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "formats/common/files.h"

namespace ovenbird {
namespace {

using Outcome = ChildProcess::Outcome;

std::string_view trimmed(std::string_view text) {
    return text.substr(0, text.find_last_not_of(" \t\r\n") + 1);
}

std::string excerpt(std::string_view line) {
    std::size_t size = 160;
    if (line.size() <= size) return std::string(line);
    while (size > 0 && (line[size] & 0xC0) == 0x80) --size;
    return std::string(line.substr(0, size)) + "...";
}

}  // namespace

std::string command_line(std::span<const std::string> words) {
    std::vector<std::string> shown;
    for (const std::string& word : words) {
        const bool plain = !word.empty() && std::ranges::none_of(word, [](unsigned char letter) {
            return letter <= ' ' || letter == '"' || letter == '\\';
        });
        shown.push_back(plain ? word : json::write_line(word));
    }
    return fmt::format("{}", fmt::join(shown, " "));
}

std::unique_ptr<Simulator> Simulator::start(SimulatorCommand command, std::string_view kind,
                                            const Progress& progress, Diagnostics& diagnostics) {
    std::unique_ptr<Simulator> simulator(new Simulator(std::move(command)));
    std::string failure;
    simulator->process_ = ChildProcess::start(simulator->command_.words,
                                              simulator->command_.source.parent_path(), progress, failure);
    if (!simulator->process_) {
        simulator->fail("simulator.cannot-start", "cannot start: " + failure, diagnostics);
        return nullptr;
    }
    const auto read_hello = [](std::string_view, json::Fields& fields) {
        std::uint32_t protocol = 0;
        if (fields.require("protocol", protocol) && protocol != kSimulatorProtocol)
            fields.error("protocol", fmt::format("this Ovenbird speaks protocol {}", kSimulatorProtocol));
    };
    constexpr std::array<std::string_view, 1> kHello{"hello"};
    const bool greeted =
        simulator->send({{"type", "hello"}, {"protocol", kSimulatorProtocol}, {"kind", kind}}, diagnostics) &&
        simulator->receive(kHello, read_hello, diagnostics);
    return greeted ? std::move(simulator) : nullptr;
}

bool Simulator::send(json::Object message, Diagnostics& diagnostics) {
    const Outcome outcome = process_->write_line(json::write_line(std::move(message)),
                                                 std::chrono::duration<double>(command_.timeout));
    // When it has closed its input, what it said last tells more, and `receive` comes to that.
    return outcome == Outcome::closed || check(outcome, "it to read its input", diagnostics);
}

bool Simulator::receive(std::span<const std::string_view> types, const Reader& reader,
                        Diagnostics& diagnostics) {
    const auto expected = [&] { return fmt::format("\"{}\"", fmt::join(types, "\" or \"")); };
    const auto deadline = std::chrono::steady_clock::now() + std::chrono::duration<double>(command_.timeout);
    std::string line;
    std::string_view text;
    while (text.empty()) {
        const Outcome outcome = process_->read_line(line, deadline - std::chrono::steady_clock::now());
        if (outcome != Outcome::done) return check(outcome, expected(), diagnostics);
        ++lines_read_;
        text = trimmed(as_text(std::as_bytes(std::span(line))));
    }
    Diagnostics faults;
    const std::optional<json::Value> message = json::parse(text, {}, faults);
    if (!message) {
        fail("simulator.bad-message",
             fmt::format("wrote line {}, which is not JSON (logs belong on standard error): {}", lines_read_,
                         excerpt(text)),
             diagnostics);
        return false;
    }
    std::optional<std::string> complaint;
    json::Fields::read_object(*message, {}, faults, [&](json::Fields& fields) {
        std::string type;
        if (!fields.require("type", type)) return;
        if (type == "error") {
            fields.read("message", complaint.emplace());
        } else if (std::ranges::find(types, type) == types.end()) {
            fields.error("protocol", fmt::format("expected {}, not \"{}\"", expected(), type));
        } else {
            reader(type, fields);
        }
    });
    if (complaint) {
        fail("simulator.error", "reports: " + *complaint, diagnostics);
    } else if (faults.has_errors()) {
        fail("simulator.bad-message",
             fmt::format("broke the protocol on line {}: {}; the line is {}", lines_read_,
                         faults.all().front().message, excerpt(text)),
             diagnostics);
    }
    return !complaint && !faults.has_errors();
}

bool Simulator::check(Outcome outcome, std::string_view waiting_for, Diagnostics& diagnostics) {
    if (outcome == Outcome::closed) {
        fail("simulator.ended",
             fmt::format("{} while Ovenbird waited for {}", process_->finish(), waiting_for), diagnostics);
    } else if (outcome == Outcome::timed_out) {
        fail(
            "simulator.timeout",
            fmt::format("kept Ovenbird waiting over {} s for {}; flush after each line, or raise \"timeout\"",
                        command_.timeout, waiting_for),
            diagnostics);
    } else if (outcome == Outcome::too_long) {
        fail("simulator.bad-message",
             fmt::format("wrote a line of over {} MiB", ChildProcess::kMaxLineBytes >> 20), diagnostics);
    }
    return outcome == Outcome::done;
}

void Simulator::fail(std::string code, std::string_view what, Diagnostics& diagnostics) {
    std::string message = fmt::format("the command `{}` {}", excerpt(command_line(command_.words)), what);
    if (process_) {
        process_->finish();
        const std::string_view errors = trimmed(process_->error_output());
        if (!errors.empty()) message += fmt::format("; its standard error ends: {}", errors);
    }
    diagnostics.error(std::move(code), std::move(message), command_.source, command_.place);
}

}  // namespace ovenbird
