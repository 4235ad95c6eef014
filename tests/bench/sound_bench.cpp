// The mixer's speed and smoothness beside OpenAL Soft on its loopback device, and its error against the
// measurements that it was baked from.
#define AL_ALEXT_PROTOTYPES
#include <AL/al.h>
#include <AL/alc.h>
#include <AL/alext.h>
#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>
#include <ctime>
#include <stdexcept>

#include "runtime/src/sound/mixer.h"
#include "tests/support/acoustics.h"

namespace ovenbird::test {
namespace {

using sound::Mode;

constexpr std::uint32_t kRate = 48'000;
constexpr std::uint32_t kVoices = 128;
constexpr std::uint32_t kPeerTaps = 32;  // Of the head that OpenAL Soft 1.19 has built in.
constexpr int kRounds = 9;

/// Every voice circles the head at 180°/s, each on its own ring.
Vec3 place_of(std::uint32_t voice, double time) {
    return toward(180 * time + voice * 37.0, voice == 0 ? 0 : (voice * 13) % 100 - 30.0, 2);
}

/// Both renderers are driven alike: every voice is moved, and then a block is mixed.
class Renderer {
public:
    virtual ~Renderer() = default;

    Signal run(double seconds, std::size_t block) {
        Signal out(static_cast<std::size_t>(seconds * kRate) / block * block * 2);
        for (std::size_t at = 0; at < out.size(); at += 2 * block) {
            time_ += double(block) / kRate;
            mix(time_, std::span(out).subspan(at, 2 * block));
        }
        return out;
    }

private:
    virtual void mix(double time, std::span<float> stereo) = 0;
    double time_ = 0;
};

class Peer final : public Renderer {
public:
    Peer(const Signal& clip, std::uint32_t voices)
        : device_(alcLoopbackOpenDeviceSOFT(nullptr)), sources_(voices) {
        const std::array<ALCint, 11> wishes{ALC_FORMAT_CHANNELS_SOFT,
                                            ALC_STEREO_SOFT,
                                            ALC_FORMAT_TYPE_SOFT,
                                            ALC_FLOAT_SOFT,
                                            ALC_FREQUENCY,
                                            kRate,
                                            ALC_HRTF_SOFT,
                                            ALC_TRUE,
                                            ALC_MONO_SOURCES,
                                            kVoices,
                                            0};
        context_ = device_ != nullptr ? alcCreateContext(device_, wishes.data()) : nullptr;
        ALCint binaural = ALC_FALSE;
        if (context_ != nullptr) alcGetIntegerv(device_, ALC_HRTF_SOFT, 1, &binaural);
        if (binaural != ALC_TRUE) throw std::runtime_error("OpenAL has no loopback device with HRTF");
        alcMakeContextCurrent(context_);
        alDopplerFactor(0);
        alGenBuffers(1, &buffer_);
        alBufferData(buffer_, AL_FORMAT_MONO_FLOAT32, clip.data(), ALsizei(clip.size() * sizeof(float)),
                     kRate);
        alGenSources(ALsizei(voices), sources_.data());
        for (const ALuint source : sources_) {
            alSourcei(source, AL_BUFFER, ALint(buffer_));
            alSourcei(source, AL_LOOPING, AL_TRUE);
            alSourcePlay(source);
        }
        if (alGetError() != AL_NO_ERROR) throw std::runtime_error("OpenAL cannot play the voices");
    }

    ~Peer() override {
        alcMakeContextCurrent(context_);
        alDeleteSources(ALsizei(sources_.size()), sources_.data());
        alDeleteBuffers(1, &buffer_);
        alcMakeContextCurrent(nullptr);
        alcDestroyContext(context_);
        alcCloseDevice(device_);
    }

private:
    void mix(double time, std::span<float> stereo) override {
        alcMakeContextCurrent(context_);
        for (std::uint32_t voice = 0; voice < sources_.size(); ++voice) {
            const Vec3 at = place_of(voice, time);
            alSource3f(sources_[voice], AL_POSITION, at.x, at.y, at.z);
        }
        alcRenderSamplesSOFT(device_, stereo.data(), ALCsizei(stereo.size() / 2));
    }

    ALCdevice* device_;
    ALCcontext* context_;
    ALuint buffer_ = 0;
    std::vector<ALuint> sources_;
};

class Ours final : public Renderer {
public:
    Ours(const Rig& rig, const sound::Source& source, std::uint32_t voices,
         const sound::Kernels& kernels = sound::available_kernels().back())
        : mixer_(rig.mixer(voices)) {
        sound::MixerAccess::use(mixer_, kernels);
        for (std::uint32_t voice = 0; voice < voices; ++voice)
            voices_.push_back(mixer_.play(source, {.position = place_of(voice, 0)}));
    }

private:
    void mix(double time, std::span<float> stereo) override {
        for (std::uint32_t voice = 0; voice < voices_.size(); ++voice)
            mixer_.move(voices_[voice], place_of(voice, time));
        mixer_.render(stereo);
    }

    sound::Mixer mixer_;
    std::vector<sound::Voice> voices_;
};

sound::Source looping(const Signal& clip, Mode mode, bool doppler = false) {
    return {.clip = clip, .loop_clip = true, .doppler = doppler, .mode = mode};
}

void measure_speed(const Rig& usual, const Rig& matched, std::size_t block) {
    struct Entry {
        std::string name;
        std::unique_ptr<Renderer> renderer;
        std::vector<double> voices;
    };
    const Signal clip = noise(kRate, 1);
    std::vector<Entry> entries;
    entries.push_back({"", std::make_unique<Peer>(clip, kVoices)});
    entries[0].name = fmt::format("OpenAL {}", alGetString(AL_VERSION));
    const auto add = [&](const std::string& name, const Rig& rig, const sound::Source& source,
                         const sound::Kernels& kernels) {
        entries.push_back({fmt::format("{}, {} lanes", name, kernels.lanes),
                           std::make_unique<Ours>(rig, source, kVoices, kernels)});
    };
    for (const sound::Kernels& kernels : sound::available_kernels()) {
        add(fmt::format("full, {} taps", kPeerTaps), matched, looping(clip, Mode::full), kernels);
        add("bands", usual, looping(clip, Mode::bands), kernels);
    }
    const std::string name = fmt::format("full, {} taps", usual.head().taps());
    add(name, usual, looping(clip, Mode::full), sound::available_kernels().back());
    add(name + ", Doppler", usual, looping(clip, Mode::full, true), sound::available_kernels().back());

    // They take turns, so that a busy machine slows them alike.
    constexpr double kSeconds = 0.512;
    for (int round = 0; round < kRounds; ++round) {
        for (Entry& entry : entries) {
            const std::clock_t start = std::clock();
            const Signal out = entry.renderer->run(kSeconds, block);
            const double spent = double(std::clock() - start) / CLOCKS_PER_SEC;
            if (decibels(out) < 0) throw std::runtime_error(entry.name + " is silent");
            entry.voices.push_back(kVoices * double(out.size()) / (2 * kRate) / spent);
        }
    }
    fmt::print("\nMoving voices in real time on one core: {} at once, blocks of {}, median of {}\n", kVoices,
               block, kRounds);
    for (Entry& entry : entries) {
        std::ranges::sort(entry.voices);
        fmt::print("  {:<36} {:>7.0f}  {:>5.1f}x\n", entry.name, entry.voices[kRounds / 2],
                   entry.voices[kRounds / 2] / entries[0].voices[kRounds / 2]);
    }
}

void measure_error(const std::filesystem::path& file) {
    const sofa::HeadResponses measured = read_head(file);
    const Rig usual(measured);
    fmt::print("  {:<36} full, {} taps {:.2f}   full, {} taps {:.2f}   bands {:.2f}\n",
               file.filename().string(), usual.head().taps(), usual.spectral_error(measured, Mode::full),
               kPeerTaps, Rig(measured, {.taps = kPeerTaps}).spectral_error(measured, Mode::full),
               usual.spectral_error(measured, Mode::bands));
}

void measure_smoothness(Rig& rig) {
    constexpr double kSeconds = 4.2;
    const Signal clip = tone(1000, 1, kRate);
    const auto print = [](const std::string& name, const Stereo& ears) {
        const OffTone result = off_tone(ears[0], kRate);
        fmt::print("  {:<44} {:>6.1f} {:>6.1f}\n", name, result.mean, result.worst);
    };
    fmt::print(
        "\nOff-tone energy of 1 kHz orbiting at 180°/s, left ear, in dB: the mean and the worst 10 ms\n");
    print("OpenAL, moved every 256 frames", split(Peer(clip, 1).run(kSeconds, 256)));
    for (const Mode mode : {Mode::full, Mode::bands}) {
        const std::string_view name = source::kSoundModeNames[static_cast<std::size_t>(mode)];
        sound::Source source =
            rig.source([](double time) { return place_of(0, time); }, kSeconds, clip, mode);
        source.loop_clip = true;
        print(fmt::format("{}, on a path", name), rig.play(source, kSeconds));
        for (const std::size_t block : {64, 256, 1024}) {
            print(fmt::format("{}, moved every {} frames", name, block),
                  split(Ours(rig, looping(clip, mode), 1).run(kSeconds, block)));
        }
    }
}

void run() {
    const sofa::HeadResponses kemar = read_head();
    Rig usual(kemar);
    const Rig matched(kemar, {.taps = kPeerTaps});
    for (const std::size_t block : {256, 1024}) measure_speed(usual, matched, block);

    fmt::print(
        "\nThird-octave error in dB: RMS from 200 Hz to 16 kHz, mean of all directions and both ears\n");
    measure_error(sofa::kemar_file());
    if (const char* corpus = std::getenv("OVENBIRD_CORPUS")) {
        for (const char* name : {"LISTEN_1002_IRC_1002_C_HRIR.sofa", "FHK_HRIR_L2354.sofa"})
            measure_error(std::filesystem::path(corpus) / "hrtf" / name);
    } else {
        fmt::print("  OVENBIRD_CORPUS is not set, so the other heads are skipped\n");
    }
    measure_smoothness(usual);
}

}  // namespace
}  // namespace ovenbird::test

int main() {
    try {
        ovenbird::test::run();
    } catch (const std::exception& error) {
        fmt::print(stderr, "bench-sound: {}\n", error.what());
        return 1;
    }
}
