#include "bakers/sound/playback.h"

#include <fmt/core.h>

#include <algorithm>
#include <new>

namespace ovenbird::sound {

Scene scene_of(const Asset& asset, const Head& head) {
    Scene scene{head, {}, asset.listener(), asset.speed_of_sound(), asset.length()};
    for (std::uint32_t index = 0; index < asset.source_count(); ++index)
        scene.sources.push_back(asset.source(index));
    return scene;
}

Playback start_playback(const Scene& scene, double time) {
    const auto voices = static_cast<std::uint32_t>(std::clamp<std::size_t>(scene.sources.size(), 1, 65'536));
    Result<Mixer> mixer = Mixer::create(scene.head, {voices, scene.speed_of_sound});
    if (!mixer) throw std::bad_alloc();
    Playback playback{*std::move(mixer)};
    playback.mixer.set_listener(scene.listener);
    for (const Source& source : scene.sources)
        playback.voices.push_back(playback.mixer.play(source, {.time = time}));
    return playback;
}

std::optional<audio::Audio> render(const Scene& scene, Progress& progress) {
    Playback playback = start_playback(scene, 0);
    const std::uint32_t rate = scene.head.sample_rate();
    const auto frames = static_cast<std::size_t>(std::llround(scene.length * rate));
    audio::Audio out{rate, 2, std::vector<float>(2 * frames)};
    for (std::span<float> left = out.samples; !left.empty();) {
        const std::span<float> block = left.first(std::min<std::size_t>(left.size(), 2 * rate));
        playback.mixer.render(block);
        left = left.subspan(block.size());
        if (!progress.report("Rendering", 1 - double(left.size()) / double(out.samples.size())))
            return std::nullopt;
    }
    std::size_t tail = playback.mixer.tail();
    for (std::size_t index = 0; index < scene.sources.size(); ++index) {
        const Source& source = scene.sources[index];
        const double clip_end = source.clip_start * rate + double(source.clip.size());
        if (!source.loop_clip && !source.doppler && clip_end < double(frames + 1)) continue;
        playback.mixer.stop(playback.voices[index]);
        tail = playback.mixer.tail() + rate / 100 + 256;
    }
    out.samples.resize(2 * (frames + tail));
    playback.mixer.render(std::span(out.samples).last(2 * tail));
    return out;
}

Peak peak_of(const audio::Audio& audio) {
    if (audio.samples.empty()) return {};
    const auto peak =
        std::ranges::max_element(audio.samples, {}, [](float sample) { return std::abs(sample); });
    return {std::abs(*peak), double(peak - audio.samples.begin()) / audio.channels / audio.rate};
}

Diagnostic clipping_warning(const Peak& peak, const std::filesystem::path& file) {
    return {Severity::warning, "sound.clipping",
            fmt::format("the mix clips at {:.2f} s; lower the gain by {:.1f} dB", peak.time,
                        std::ceil(200 * std::log10(peak.level)) / 10),
            file};
}

}  // namespace ovenbird::sound
