#include "formats/exchange/sofa.h"

#include <fmt/format.h>
#include <mysofa.h>

#include <algorithm>
#include <map>
#include <memory>

#include "formats/common/text.h"

namespace ovenbird::sofa {
namespace {

constexpr std::string_view kHdf5Signature = "\x89HDF\r\n\x1a\n";

std::string attribute(const MYSOFA_ATTRIBUTE* list, std::string_view name) {
    for (; list != nullptr; list = list->next) {
        if (list->name != nullptr && list->value != nullptr && list->name == name) return list->value;
    }
    return {};
}

std::string credit_of(const MYSOFA_HRTF& file) {
    // The set's terms ask for this credit, which its attributes lack.
    if (attribute(file.attributes, "DatabaseName") == "MIT" &&
        attribute(file.attributes, "ListenerShortName").starts_with("KEMAR")) {
        return "KEMAR head responses by Bill Gardner and Keith Martin, MIT Media Lab, 1994";
    }
    std::vector<std::string> parts;
    for (const char* name : {"DatabaseName", "ListenerShortName", "Organization", "License"}) {
        std::string part = attribute(file.attributes, name);
        // Attributes have no stated encoding.
        std::ranges::replace_if(part, [](char letter) { return (letter & 0x80) != 0; }, '?');
        if (!part.empty() && !part.starts_with("No license provided")) parts.push_back(printable(part));
    }
    return fmt::format("{}", fmt::join(parts, "; "));
}

std::span<const float> values_of(const MYSOFA_ARRAY& array) {
    return {array.values, array.values != nullptr ? array.elements : 0};
}

/// Empty when the file is usable. mysofa_check also refuses files for faults that do not matter here.
std::string fault_of(const MYSOFA_HRTF& file) {
    if (const std::string type = attribute(file.attributes, "DataType"); type != "FIR")
        return fmt::format("it holds \"{}\" data, not impulse responses (FIR)", type);
    if (file.R != 2) return fmt::format("it has {} receivers, not two ears", file.R);
    if (file.N > kMaxTaps) return fmt::format("its responses are longer than {} taps", kMaxTaps);
    const std::size_t delays = values_of(file.DataDelay).size();
    if (file.M == 0 || file.N == 0 || values_of(file.DataIR).size() != std::uint64_t{2} * file.M * file.N ||
        (delays != 0 && delays != 2 && delays != std::uint64_t{2} * file.M)) {
        return "the sizes of its arrays disagree";
    }
    if (values_of(file.SourcePosition).size() != std::uint64_t{3} * file.M)
        return "it does not give a source position for each response";
    const std::span rates = values_of(file.DataSamplingRate);
    if (rates.empty() || !(rates[0] >= 8'000 && rates[0] <= 768'000))
        return "its sample rate is not between 8 and 768 kHz";
    for (const MYSOFA_ARRAY* array : {&file.DataIR, &file.DataDelay, &file.SourcePosition}) {
        if (!std::ranges::all_of(values_of(*array), [](float value) { return std::abs(value) < 1e9F; }))
            return "it holds a NaN or an infinity";
    }
    if (std::ranges::all_of(values_of(file.DataIR), [](float value) { return std::abs(value) < 1e-9F; }))
        return "its responses are silent";
    return {};
}

std::vector<Measurement> measurements_of(const MYSOFA_HRTF& file) {
    std::map<long, std::vector<Measurement>> by_distance;  // In steps of about 10%.
    const std::span delays = values_of(file.DataDelay);
    for (std::size_t index = 0; index < file.M; ++index) {
        // SOFA has x ahead, y to the left and z up.
        const float* at = file.SourcePosition.values + 3 * index;
        const Vec3 position{-at[1], at[2], -at[0]};
        const float distance = length(position);
        if (!(distance > 1e-6F)) continue;
        const long step = std::lround(std::log(distance) * 10);
        const auto near = by_distance.lower_bound(step - 1);
        const bool shares = near != by_distance.end() && near->first <= step + 1;
        Measurement& measurement = (shares ? near->second : by_distance[step]).emplace_back();
        measurement.direction = position * (1 / distance);
        for (std::size_t ear = 0; ear < 2; ++ear) {
            const float* first = file.DataIR.values + (2 * index + ear) * file.N;
            measurement.responses[ear].assign(first, first + file.N);
            if (!delays.empty()) measurement.delays[ear] = delays[(2 * index + ear) % delays.size()];
        }
    }
    std::vector<Measurement> most;
    for (auto& [step, measurements] : by_distance) {
        if (measurements.size() >= most.size()) most = std::move(measurements);
    }
    return most;
}

}  // namespace

std::optional<HeadResponses> read(std::span<const std::byte> bytes, const std::filesystem::path& file,
                                  Diagnostics& diagnostics) {
    const auto refuse = [&](const char* code, std::string message) {
        diagnostics.error(code, std::move(message), file);
        return std::nullopt;
    };
    const std::string_view text(reinterpret_cast<const char*>(bytes.data()), bytes.size());
    if (!text.starts_with(kHdf5Signature)) return refuse("sofa.not-sofa", "this is no SOFA file");
    int error = MYSOFA_OK;
    const std::unique_ptr<MYSOFA_HRTF, void (*)(MYSOFA_HRTF*)> loaded(
        mysofa_load_data(text.data(), text.size(), &error), mysofa_free);
    if (!loaded || error != MYSOFA_OK) {
        return refuse(
            "sofa.unreadable",
            fmt::format(
                "the SOFA file is damaged or cut short, or libmysofa cannot read its layout (error {})",
                error));
    }
    std::string fault = fault_of(*loaded);
    HeadResponses head;
    if (fault.empty()) {
        mysofa_tocartesian(loaded.get());
        head = {loaded->DataSamplingRate.values[0], measurements_of(*loaded), credit_of(*loaded)};
        if (head.measurements.empty()) fault = "its sources all lie in the middle of the head";
    }
    if (!fault.empty()) return refuse("sofa.not-a-head", "the SOFA file is no head response: " + fault);
    return head;
}

std::filesystem::path kemar_file() {
    return to_path(OVENBIRD_KEMAR_FILE);
}

}  // namespace ovenbird::sofa
