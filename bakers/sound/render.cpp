#include "bakers/sound/render.h"

#include <fmt/core.h>

#include <algorithm>

#include "bakers/sound/baker.h"
#include "bakers/sound/clip.h"
#include "bakers/sound/kind.h"
#include "bakers/sound/playback.h"
#include "bakers/sound/tracks.h"
#include "formats/common/asset_error.h"
#include "formats/common/text.h"

namespace ovenbird::sound {
namespace {

class Renderer {
public:
    explicit Renderer(const RenderRequest& request) : request_(request), diagnostics_(request.diagnostics) {}

    std::optional<audio::Audio> run() {
        if (!request_.audio.empty() && !(audio_ = read_clip(request_.audio, request_.files, diagnostics_)))
            return std::nullopt;
        const bool baked = !is_path_file(request_.input) && !has_suffix(request_.input, ".json");
        std::optional<Scene> scene = baked ? scene_from_asset() : scene_from_source();
        if (!scene || !adjust(*scene)) return std::nullopt;
        std::optional<audio::Audio> mix = render(*scene, request_.progress);
        if (mix && audio_ && audio_->rate != mix->rate) return resample(*mix, audio_->rate);
        return mix;
    }

private:
    bool is_set(std::string_view key) const {
        return std::ranges::find(request_.settings, key, &Setting::key) != request_.settings.end();
    }

    void take_audio_rate() {
        if (audio_)
            sounds_.settings.rate = std::clamp(audio_->rate, baked::sound::kMinRate, baked::sound::kMaxRate);
    }

    std::optional<Asset> open(const Bytes& bytes) {
        const Result<Asset> asset = Asset::open(bytes);
        if (asset) return *asset;
        diagnostics_.add(asset_error(asset.status(), request_.input));
        return std::nullopt;
    }

    std::optional<Asset> bake() {
        sounds_.settings.paths_only = false;
        // The audio joins the scene later, and the clips that it replaces need not exist.
        for (source::SoundSource& source : sounds_.sources) {
            if (audio_) source.clip.clear();
        }
        std::optional<SoundBake> baked =
            SoundBaker().bake({sounds_, request_.input, request_.files, request_.progress, places_, false});
        if (!baked) return std::nullopt;
        diagnostics_.append(baked->diagnostics);
        if (baked->diagnostics.has_errors()) return std::nullopt;
        baked_ = std::move(baked->asset);
        return open(baked_);
    }

    std::optional<Scene> scene_from_source() {
        if (request_.unsaved != nullptr) {
            sounds_ = *request_.unsaved;
        } else if (is_path_file(request_.input)) {
            auto sources = import_paths(request_.input, std::nullopt, request_.files, diagnostics_);
            if (!sources) return std::nullopt;
            sounds_.sources = std::move(*sources);
            for (source::SoundSource& source : sounds_.sources)
                source.falloff.outer = source::kSoundDistanceRange.high;
        } else {
            const std::optional<Bytes> text = request_.files.read(request_.input, diagnostics_);
            auto sounds =
                text ? source::read_sound_file(as_text(*text), request_.input, diagnostics_, &places_)
                     : std::nullopt;
            if (!sounds) return std::nullopt;
            sounds_ = std::move(*sounds);
        }
        take_audio_rate();
        if (!apply_settings(sounds_.settings, request_.settings, diagnostics_)) return std::nullopt;
        const std::optional<Asset> asset = bake();
        if (!asset) return std::nullopt;
        return scene_of(*asset, *asset->head());
    }

    std::optional<Scene> scene_from_asset() {
        std::optional<Bytes> bytes = request_.files.read(request_.input, diagnostics_);
        if (!bytes) return std::nullopt;
        given_ = std::move(*bytes);
        const std::optional<Asset> asset = open(given_);
        if (!asset || !apply_settings(sounds_.settings, request_.settings, diagnostics_)) return std::nullopt;
        std::optional<Head> head = asset->head();
        if (head && (is_set("rate") || ((is_set("taps") || is_set("grid")) && !is_set("hrtf")))) {
            diagnostics_.error("setting.bad-value",
                               "an asset's rate, taps and grid are baked in; render its source instead",
                               request_.input);
            return std::nullopt;
        }
        if (!head || is_set("hrtf")) {
            if (head) sounds_.settings.rate = head->sample_rate();
            if (!is_set("rate")) take_audio_rate();
            const std::optional<Asset> own = bake();
            if (!own) return std::nullopt;
            head = own->head();
        }
        Scene scene = scene_of(*asset, *head);
        if (is_set("speed_of_sound")) scene.speed_of_sound = sounds_.settings.speed_of_sound;
        for (Source& source : scene.sources) {
            if (is_set("mode")) source.mode = sounds_.settings.mode;
            source.gain *= std::pow(10.0F, sounds_.settings.gain / 20);
        }
        return scene;
    }

    bool refuse(const char* code, std::string message) {
        diagnostics_.error(code, std::move(message), request_.input);
        return false;
    }

    /// When a clip that plays once has ended, which Doppler makes later as its source draws away.
    static double end_of(const Source& source, const Scene& scene) {
        const double seconds = double(source.clip.size()) / scene.head.sample_rate();
        if (!source.doppler) return source.clip_start + seconds;
        const Vec3 ears = source.space == Space::world ? scene.listener.position : Vec3();
        const auto distance = [&](double time) { return length(source.path.sample(time).position - ears); };
        const double lag =
            (distance(source.clip_start + seconds) - distance(source.clip_start)) / scene.speed_of_sound;
        return source.clip_start + seconds + std::clamp(lag, 0.0, 3 * seconds);
    }

    bool adjust(Scene& scene) {
        if (!request_.source.empty()) {
            std::vector<std::string> ids;
            for (const Source& source : scene.sources) ids.emplace_back(source.id);
            std::erase_if(scene.sources, [&](const Source& source) { return source.id != request_.source; });
            if (scene.sources.empty()) {
                return refuse("sound.unknown-source",
                              fmt::format("there is no source \"{}\"{}", request_.source,
                                          suggestion(request_.source, ids)));
            }
        }
        for (Source& source : scene.sources) source.doppler |= request_.doppler;
        if (audio_) {
            clip_ = resample(*audio_, scene.head.sample_rate());
            scene.length = 0;
            for (Source& source : scene.sources) {
                source.clip = clip_.samples;
                source.loop_clip = false;
                scene.length = std::max(scene.length, end_of(source, scene));
            }
        }
        if (is_set("length")) scene.length = *sounds_.settings.length;
        if (std::ranges::all_of(scene.sources, [](const Source& source) { return source.clip.empty(); })) {
            return refuse("sound.nothing-to-play",
                          scene.sources.empty() ? "there is no source to play"
                                                : "no source has a clip; name one, or give one with --audio");
        }
        if (scene.length <= kMaxRenderSeconds) return true;
        return refuse(
            "sound.too-long",
            fmt::format("a render lasts at most {} minutes, and this would take {:.0f}; set \"length\"",
                        kMaxRenderSeconds / 60, std::ceil(scene.length / 60)));
    }

    const RenderRequest& request_;
    Diagnostics& diagnostics_;
    std::optional<audio::Audio> audio_;
    source::SoundFile sounds_;
    source::SoundPlaces places_;
    // The scene points into these.
    Bytes given_;
    Bytes baked_;
    audio::Audio clip_;
};

}  // namespace

std::optional<audio::Audio> render_input(const RenderRequest& request) {
    return Renderer(request).run();
}

}  // namespace ovenbird::sound
