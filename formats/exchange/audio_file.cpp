#include "formats/exchange/audio_file.h"

#include <fmt/core.h>
#include <sndfile.h>

#include <algorithm>
#include <cstring>
#include <memory>

namespace ovenbird::audio {
namespace {

/// A file in memory, for libsndfile. It reads `bytes`, and writes to `written`.
struct MemoryFile {
    std::span<const std::byte> bytes;
    Bytes written;
    sf_count_t at = 0;

    sf_count_t size() const { return static_cast<sf_count_t>(bytes.size()); }
    static MemoryFile& of(void* user) { return *static_cast<MemoryFile*>(user); }

    SF_VIRTUAL_IO io{
        .get_filelen = [](void* user) { return of(user).size(); },
        .seek =
            [](sf_count_t offset, int from, void* user) {
                MemoryFile& file = of(user);
                const sf_count_t base = from == SEEK_SET ? 0 : from == SEEK_CUR ? file.at : file.size();
                if (offset < -base || offset > SF_COUNT_MAX - base) return sf_count_t{-1};
                return file.at = base + offset;
            },
        .read =
            [](void* out, sf_count_t count, void* user) {
                MemoryFile& file = of(user);
                count = std::min(count, file.size() - file.at);
                if (count <= 0) return sf_count_t{0};
                std::memcpy(out, file.bytes.data() + file.at, static_cast<std::size_t>(count));
                file.at += count;
                return count;
            },
        .write =
            [](const void* data, sf_count_t count, void* user) {
                MemoryFile& file = of(user);
                file.written.resize(static_cast<std::size_t>(std::max(file.size(), file.at + count)));
                file.bytes = file.written;
                std::memcpy(file.written.data() + file.at, data, static_cast<std::size_t>(count));
                file.at += count;
                return count;
            },
        .tell = [](void* user) { return of(user).at; }};

    std::unique_ptr<SNDFILE, int (*)(SNDFILE*)> open(int mode, SF_INFO& info) {
        // libsndfile keeps the reason for a failed open in a global.
        static std::mutex opening;
        const std::scoped_lock lock(opening);
        SNDFILE* file = sf_open_virtual(&io, mode, &info, this);
        if (file == nullptr) fault = sf_strerror(nullptr);
        return {file, sf_close};
    }
    std::string fault;
};

// libsndfile reads what is left of these two containers without complaint.

bool riff_is_cut_short(std::string_view text) {
    const bool riff = text.starts_with("RIFF");
    if (!riff && !text.starts_with("FORM")) return false;
    for (std::uint64_t at = 12; at + 8 <= text.size();) {
        std::array<char, 4> digits{};
        text.copy(digits.data(), 4, at + 4);
        if (!riff) std::ranges::reverse(digits);
        const auto size = std::bit_cast<std::uint32_t>(digits);
        // A recorder that writes to a pipe cannot know the size, and puts a huge one.
        if (text.substr(at, 4) == (riff ? "data" : "SSND"))
            return size < 0x7F00'0000 && at + 8 + size > text.size();
        at += 8 + std::uint64_t{size} + size % 2;
    }
    return false;
}

bool ogg_is_cut_short(std::string_view text) {
    constexpr std::size_t kPageHeader = 27;
    constexpr char kLastPage = 4;
    bool ended = !text.starts_with("OggS");
    while (text.starts_with("OggS")) {
        if (text.size() < kPageHeader) return true;
        const auto segments = static_cast<unsigned char>(text[kPageHeader - 1]);
        std::size_t size = kPageHeader + segments;
        for (const char length : text.substr(kPageHeader, segments))
            size += static_cast<unsigned char>(length);
        if (size > text.size()) return true;
        ended = (text[5] & kLastPage) != 0;
        text.remove_prefix(size);
    }
    return !ended;
}

}  // namespace

std::optional<Audio> read(std::span<const std::byte> bytes, const std::filesystem::path& file,
                          Diagnostics& diagnostics) {
    const auto refuse = [&](const char* code, std::string message) {
        diagnostics.error(code, std::move(message), file);
        return std::nullopt;
    };
    const auto cut_short = [&] { return refuse("clip.truncated", "the clip is cut short or damaged"); };
    const std::string_view text(reinterpret_cast<const char*>(bytes.data()), bytes.size());
    if (riff_is_cut_short(text) || ogg_is_cut_short(text)) return cut_short();

    MemoryFile memory{.bytes = bytes};
    SF_INFO info{};
    const auto stream = memory.open(SFM_READ, info);
    if (!stream) {
        return refuse("clip.unreadable",
                      fmt::format("the clip is no WAV, FLAC or Ogg file, or is cut short: {}", memory.fault));
    }
    Audio audio{static_cast<std::uint32_t>(info.samplerate), static_cast<std::uint32_t>(info.channels)};
    std::vector<float> block(std::size_t{4096} * audio.channels);
    const bool counted = info.frames != SF_COUNT_MAX;
    while (const sf_count_t count = sf_read_float(stream.get(), block.data(), std::ssize(block))) {
        audio.samples.insert(audio.samples.end(), block.begin(), block.begin() + count);
        if (audio.samples.size() > kMaxSamples ||
            (counted && static_cast<std::size_t>(info.frames) > kMaxSamples / audio.channels)) {
            return refuse("clip.too-long",
                          fmt::format("the clip has more than {} million samples", kMaxSamples / 1'000'000));
        }
        if (sf_error(stream.get()) != SF_ERR_NO_ERROR) return cut_short();
    }
    // An MP3 file's count is only an estimate.
    const bool exact = counted && (info.format & SF_FORMAT_TYPEMASK) != SF_FORMAT_MPEG;
    if (exact && static_cast<sf_count_t>(audio.frames()) < info.frames) return cut_short();
    if (audio.samples.empty()) return refuse("clip.empty", "the clip has no samples");
    const auto bad =
        std::ranges::find_if(audio.samples, [](float sample) { return !(std::abs(sample) < 1e9F); });
    if (bad != audio.samples.end()) {
        return refuse("clip.not-finite", fmt::format("sample {} of the clip is NaN or far past full scale",
                                                     bad - audio.samples.begin() + 1));
    }
    return audio;
}

Bytes write_wav(const Audio& audio, Depth depth) {
    constexpr std::array<int, 3> kFormats{SF_FORMAT_PCM_16, SF_FORMAT_PCM_24, SF_FORMAT_FLOAT};
    SF_INFO info{.samplerate = static_cast<int>(audio.rate),
                 .channels = static_cast<int>(audio.channels),
                 .format = SF_FORMAT_WAV | kFormats[static_cast<std::size_t>(depth)]};
    MemoryFile memory;
    if (const auto stream = memory.open(SFM_WRITE, info)) {
        // The peak chunk holds the time of writing.
        sf_command(stream.get(), SFC_SET_ADD_PEAK_CHUNK, nullptr, SF_FALSE);
        if (depth == Depth::float32) {
            sf_write_float(stream.get(), audio.samples.data(), std::ssize(audio.samples));
        } else {
            // libsndfile either wraps round at full scale or, when told to clip, rounds down.
            const float scale = depth == Depth::pcm16 ? 0x1p15F : 0x1p23F;
            std::vector<int> whole(audio.samples.size());
            std::ranges::transform(audio.samples, whole.begin(), [&](float sample) {
                return static_cast<int>(std::clamp(std::rint(sample * scale), -scale, scale - 1) *
                                        (0x1p31F / scale));
            });
            sf_write_int(stream.get(), whole.data(), std::ssize(whole));
        }
    }
    return std::move(memory.written);
}

}  // namespace ovenbird::audio
