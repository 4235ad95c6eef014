#include "bakers/sound/baker.h"

#include <fmt/core.h>

#include <algorithm>

#include "bakers/sound/clip.h"
#include "bakers/sound/playback.h"
#include "formats/common/text.h"
#include "formats/source/document.h"
#include "runtime/src/sound/path.h"

namespace ovenbird::sound {
namespace {

using Clock = std::chrono::steady_clock;

constexpr double kLongestChecked = 600;           // Seconds of the mix that are checked for clipping.
constexpr double kMaxAssetSamples = 400'000'000;  // Keeps an asset under the limit on files.

Diagnostic about(const SoundRequest& request, Diagnostic diagnostic, std::string element) {
    const auto place = request.places.find(element);
    if (place != request.places.end()) diagnostic.place = place->second;
    diagnostic.file = request.file;
    diagnostic.element = std::move(element);
    return diagnostic;
}

/// Warns of each source's fastest leg.
void check_speed(const SoundRequest& request, const source::SoundSource& source, const Curve& curve,
                 Diagnostics& diagnostics) {
    constexpr int kLooks = 16;
    Motion fastest;
    double when = 0;
    for (std::size_t index = 0; index + 1 < curve.pieces.size(); ++index) {
        const format::Piece& piece = curve.pieces[index];
        const double span = curve.pieces[index + 1].start - piece.start;
        for (int look = 0; look <= kLooks; ++look) {
            const Motion motion = sample_piece(piece, piece.start + span * look / kLooks);
            if (length(motion.velocity) > length(fastest.velocity)) fastest = motion, when = piece.start;
        }
    }
    const float limit = request.sounds.settings.speed_of_sound;
    if (length(fastest.velocity) < limit) return;
    const auto key =
        static_cast<std::size_t>(std::ranges::upper_bound(curve.arrivals, when) - curve.arrivals.begin());
    diagnostics.add(
        about(request,
              {.severity = Severity::warning,
               .code = "sound.faster-than-sound",
               .message = fmt::format(
                   "\"{}\" moves faster than sound after key {} at {:.6g} s: {:.0f} m/s against {:.0f}; "
                   "give it more time, or make it a jump",
                   source.id, key, curve.arrivals[key - 1], length(fastest.velocity), limit)},
              source::key_id(source.id, key - 1)));
}

/// The source that puts most into the moment before the peak, as far as its clip and distance tell.
std::string loudest_source(const Scene& scene, double time) {
    std::string loudest;
    float most = 0;
    const auto rate = static_cast<std::int64_t>(scene.head.sample_rate());
    for (const Source& source : scene.sources) {
        const std::int64_t size = std::ssize(source.clip);
        const std::int64_t last = std::llround((time - source.clip_start) * double(rate));
        float level = 0;
        for (std::int64_t at = std::max<std::int64_t>(0, last - rate / 20); at <= last && size > 0; ++at) {
            if (source.loop_clip || at < size)
                level = std::max(level, std::abs(source.clip[std::size_t(at % size)]));
        }
        const Vec3 ears = source.space == Space::world ? scene.listener.position : Vec3();
        level *= source.gain * source.falloff.gain(length(source.path.sample(time).position - ears));
        if (level > most) loudest = source.id, most = level;
    }
    return loudest;
}

void check_clipping(const SoundRequest& request, SoundBake& bake) {
    const Result<Asset> asset = Asset::open(bake.asset);
    if (!asset || !asset->head()) return;
    Scene scene = scene_of(*asset, *asset->head());
    scene.length = std::min(scene.length, kLongestChecked);
    const std::optional<audio::Audio> mix = render(scene, request.progress);
    const Peak peak = mix ? peak_of(*mix) : Peak();
    if (peak.level <= 1) return;
    Diagnostic warning = clipping_warning(peak, request.file);
    const std::string loudest = loudest_source(scene, peak.time);
    if (!loudest.empty()) warning.message += fmt::format(" (\"{}\" is loudest there)", loudest);
    bake.diagnostics.add(about(request, warning, loudest));
}

}  // namespace

void SoundBaker::bake_clips(const SoundRequest& request, SoundBake& bake) {
    const source::SoundFile& sounds = request.sounds;
    std::map<ClipKey, Remembered<audio::Audio>> needed;
    double samples = 0;
    for (std::size_t index = 0; index < sounds.sources.size(); ++index) {
        const source::SoundSource& source = sounds.sources[index];
        if (source.clip.empty() || sounds.settings.paths_only) continue;
        if (!request.progress.report("Reading clips", double(index) / double(sounds.sources.size()))) return;
        const ClipKey key{source::resolve_path(request.file, source.clip), sounds.settings.rate,
                          source.loop_clip};
        if (!clips_.contains(key)) {
            Remembered<audio::Audio> made;
            const Clock::time_point start = Clock::now();
            std::optional<audio::Audio> clip = read_clip(key.file, request.files, made.diagnostics);
            reading_time_ += Clock::now() - start;
            if (clip && samples + clip->seconds() * key.rate > kMaxAssetSamples) {
                bake.diagnostics.add(
                    about(request,
                          {.code = "sound.too-large",
                           .message = fmt::format("the clips have more than {} million samples in all",
                                                  kMaxAssetSamples / 1e6)},
                          source.id));
                continue;
            }
            if (clip && key.loop && mend_seam(*clip)) {
                made.diagnostics.add({Severity::note, "clip.seam-mended",
                                      "the loop would click, so its last 5 ms were bent to meet its start"});
            }
            if (clip) made.value = std::make_shared<audio::Audio>(resample(*clip, key.rate, key.loop));
            clips_[key] = std::move(made);
        }
        const auto [entry, is_new] = needed.try_emplace(key, clips_[key]);
        bake.parts[index].clip = entry->second.value;
        if (is_new && entry->second.value) samples += double(entry->second.value->samples.size());
        for (Diagnostic diagnostic : entry->second.diagnostics.all()) {
            diagnostic.message = fmt::format("\"{}\": {}", source.clip, diagnostic.message);
            if (is_new || diagnostic.severity == Severity::error)
                bake.diagnostics.add(about(request, std::move(diagnostic), source.id));
        }
    }
    clips_ = std::move(needed);
}

void SoundBaker::update_head(const SoundRequest& request) {
    const source::SoundSettings& settings = request.sounds.settings;
    const HeadOptions options{settings.rate, settings.taps, settings.grid};
    std::filesystem::path file =
        settings.hrtf.empty() ? sofa::kemar_file() : source::resolve_path(request.file, settings.hrtf);
    if (settings.paths_only) file.clear();
    if (file == head_file_ && options == head_options_) return;

    Remembered<BakedHead> made;
    const Clock::time_point start = Clock::now();
    const std::optional<Bytes> bytes =
        file.empty() ? std::nullopt : request.files.read(file, made.diagnostics);
    const std::optional<sofa::HeadResponses> measured =
        bytes ? sofa::read(*bytes, file, made.diagnostics) : std::nullopt;
    reading_time_ += Clock::now() - start;
    if (made.diagnostics.has_errors() && settings.hrtf.empty()) {
        made.diagnostics.add(
            {Severity::note, "sofa.no-default",
             R"(libmysofa installs this default head; without it, name a SOFA file in "hrtf")", file});
    }
    if (measured) {
        std::optional<BakedHead> head =
            bake_head(*measured, options, file, request.progress, made.diagnostics);
        if (!head) return;
        made.value = std::make_shared<BakedHead>(std::move(*head));
    }
    head_ = std::move(made);
    head_file_ = file;
    head_options_ = options;
}

std::optional<SoundBake> SoundBaker::bake(const SoundRequest& request) {
    const Clock::time_point start = Clock::now();
    reading_time_ = {};
    SoundBake bake;
    for (const source::SoundSource& source : request.sounds.sources) {
        bake.parts.push_back({std::make_shared<Curve>(make_curve(source))});
        check_speed(request, source, *bake.parts.back().curve, bake.diagnostics);
    }
    bake_clips(request, bake);
    if (!request.progress.cancelled()) update_head(request);
    if (request.progress.cancelled()) return std::nullopt;
    bake.head = head_.value;
    bake.diagnostics.append(head_.diagnostics);
    if (!head_.diagnostics.has_errors()) bake.asset = assemble(request.sounds, bake.parts, head_.value.get());
    if (request.checks_clipping) check_clipping(request, bake);
    if (request.progress.cancelled()) return std::nullopt;
    bake.time = Clock::now() - start - reading_time_;
    return bake;
}

std::vector<std::filesystem::path> SoundBaker::files_needed() const {
    std::vector<std::filesystem::path> files;
    if (!head_file_.empty()) files.push_back(head_file_);
    for (const auto& [key, clip] : clips_) files.push_back(key.file);
    return files;
}

}  // namespace ovenbird::sound
