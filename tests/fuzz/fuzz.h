// Fuzz targets. A target passes unless it crashes, hangs, leaks, or breaks what it `require`s.
#pragma once

#include <ovenbird/allocator.h>
#include <ovenbird/random.h>

#include "formats/common/files.h"

/// OVENBIRD_FUZZ(name, format, runs in CI, seed files...) { body, which has `input` }
/// Seeds are paths from the root of the checkout, which is the working folder. So is tests/fuzz/found/NAME,
/// whose files once broke the target.
#define OVENBIRD_FUZZ(name, format, runs, ...)                                                              \
    static void fuzz_##name(::ovenbird::fuzz::Input& input);                                                \
    static const bool added_##name =                                                                        \
        ::ovenbird::fuzz::add({#name, ::ovenbird::fuzz::Format::format, runs, {__VA_ARGS__}, fuzz_##name}); \
    static void fuzz_##name(::ovenbird::fuzz::Input& input)

namespace ovenbird::fuzz {

enum class Format : std::uint8_t {
    /// An asset, or a save with an asset's header. Its size and checksum are repaired.
    container,
    binary,
    text,
};

struct Input {
    std::span<std::byte> bytes;  ///< Aligned. A target may repair a checksum of its own in them.
    /// For the arguments of queries. It is seeded from the bytes, so a failure repeats.
    Random random;
    Diagnostics diagnostics;

    std::string_view text() const { return as_text(bytes); }
    /// Mostly below `count`, but also at it and far beyond.
    std::uint32_t index(std::uint32_t count);
    /// Mostly in the range, but also 0, huge, infinite or NaN.
    float number(float low, float high);
    /// Mostly in the box.
    Vec3 point(const Box& box);
};

struct Target {
    std::string_view name;
    Format format;
    unsigned runs;
    std::vector<std::string> seeds;
    void (*run)(Input& input);
};

bool add(Target target);

/// Aborts unless it holds.
void require(bool holds, std::string_view what);

/// Reads all of what the runtime handed out, so that the sanitizer sees whether it is there.
void touch(std::span<const std::byte> bytes);
/// Also requires the zero byte after it.
void touch(std::string_view text);

/// Refuses blocks over 64 MiB, as a game's might.
Allocator allocator();

/// A file of the checkout, which lives for good.
std::span<const std::byte> stored(const std::string& path);

/// Has the input under one name, and no other file.
class OneFile : public FileProvider {
public:
    OneFile(std::filesystem::path name, const Input& input) : name_(std::move(name)), bytes_(input.bytes) {}

private:
    std::optional<Bytes> load(const std::filesystem::path& path, Diagnostics& diagnostics) override;

    std::filesystem::path name_;
    std::span<const std::byte> bytes_;
};

/// A reader gives a result or an error. Returns whether it gave a result.
bool explained(bool has_result, const Input& input);

/// For a source: what is read can be written, and reading that writes the same again.
/// `read(text, diagnostics)` gives an optional, and `write(value)` text.
template <class Read, class Write>
void round_trip(Input& input, Read read, Write write) {
    const auto first = read(input.text(), input.diagnostics);
    if (!explained(first.has_value(), input)) return;
    const std::string written = write(*first);
    Diagnostics again;
    const auto second = read(written, again);
    require(second.has_value(),
            again.all().empty() ? "" : "a saved file opens: " + to_string(again.all().back()));
    require(write(*second) == written, "saving an unchanged file changes no byte");
}

}  // namespace ovenbird::fuzz
