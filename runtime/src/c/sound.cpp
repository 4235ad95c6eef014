#include <ovenbird/c/sound.h>
#include <ovenbird/sound_mixer.h>

#include "runtime/src/c/bridge.h"

using namespace ovenbird;
using sound::Voice;

struct ob_sound : c::Handle<sound::Asset> {};

struct ob_sound_mixer : c::Handle<sound::Mixer> {
    /// A voice that reads an asset other than the mixer's own.
    struct Loan {
        Voice voice = Voice::none;
        const c::Object* asset = nullptr;
    };
    struct Loans : Buffer<Loan> {
        ~Loans() {
            for (const Loan& loan : *this) c::release(loan.asset);
        }
    };

    /// As many as voices, so a new voice always finds one that has ended.
    Loans loans;

    void lend(Voice voice, const c::Object& asset) {
        for (Loan& loan : loans) {
            if (value.playing(loan.voice)) continue;
            ++asset.holds;
            c::release(std::exchange(loan, {voice, &asset}).asset);
            return;
        }
    }
};

namespace {

std::optional<sound::Source> source_of(const ob_sound* asset, uint32_t index) {
    if (index >= ob_sound_count(asset, OB_SOUND_SOURCES)) return std::nullopt;
    return asset->value.source(index);
}

}  // namespace

ob_status ob_sound_open(const void* bytes, size_t size, const ob_options* options, ob_sound** sound) {
    return c::open(bytes, size, options, sound);
}

void ob_sound_close(ob_sound* sound) {
    c::release(sound);
}

uint32_t ob_sound_count(const ob_sound* sound, ob_sound_list list) {
    return sound != nullptr && list == OB_SOUND_SOURCES ? sound->value.source_count() : 0;
}

uint32_t ob_sound_find(const ob_sound* sound, ob_sound_list list, const char* id) {
    for (uint32_t index = 0; index < ob_sound_count(sound, list); ++index) {
        if (sound->value.source(index).id == c::text_in(id)) return index;
    }
    return OB_NONE;
}

const char* ob_sound_id(const ob_sound* sound, ob_sound_list list, uint32_t index) {
    return index < ob_sound_count(sound, list) ? c::text_out(sound->value.source(index).id) : "";
}

ob_status ob_sound_scene(const ob_sound* sound, ob_sound_scene_info* info) {
    if (sound == nullptr || info == nullptr) return OB_INVALID_ARGUMENT;
    const std::optional<sound::Head>& head = sound->value.head();
    const sound::Listener listener = sound->value.listener();
    *info = {head ? c::text_out(head->credit()) : "",
             sound->value.length(),
             {sound->out(listener.position),
              {},
              sound->direction_out(listener.forward),
              sound->direction_out(listener.up)},
             sound->out(sound->value.speed_of_sound()),
             head ? head->sample_rate() : 0};
    return OB_OK;
}

ob_status ob_sound_source(const ob_sound* sound, uint32_t source, ob_sound_source_info* info) {
    const std::optional<sound::Source> found = source_of(sound, source);
    if (!found || info == nullptr) return OB_INVALID_ARGUMENT;
    *info = {found->clip.data(),
             found->clip.size(),
             found->clip_start,
             found->path.start(),
             found->path.end(),
             found->gain,
             static_cast<ob_sound_repeat>(found->path.repeat()),
             found->space == sound::Space::listener,
             found->loop_clip,
             found->doppler};
    return OB_OK;
}

ob_status ob_sound_sample(const ob_sound* sound, uint32_t source, double time, ob_sound_motion* motion) {
    const std::optional<sound::Source> found = source_of(sound, source);
    if (!found || motion == nullptr) return OB_INVALID_ARGUMENT;
    const sound::Motion sampled = found->path.sample(time);
    *motion = {sound->out(sampled.position), sound->out(sampled.velocity), sampled.jumps};
    return OB_OK;
}

float ob_sound_falloff(const ob_sound* sound, uint32_t source, float distance) {
    const std::optional<sound::Source> found = source_of(sound, source);
    return found ? found->falloff.gain(sound->in(distance)) : 0;
}

ob_status ob_sound_draw(const ob_sound* sound, uint32_t source, double time, ob_vec3 origin,
                        const ob_draw* draw) {
    const std::optional<sound::Source> found = source_of(sound, source);
    const std::optional<DebugDraw> out = c::draw_in(sound, draw);
    if (!found || !out) return OB_INVALID_ARGUMENT;
    sound::draw(*found, *out, time, sound->in(origin));
    return OB_OK;
}

ob_status ob_sound_mixer_create(const ob_sound* sound, uint32_t voices, ob_sound_mixer** mixer) {
    if (mixer != nullptr) *mixer = nullptr;
    if (sound != nullptr && !sound->value.head()) return OB_NOT_POSSIBLE;
    if (voices == 0) voices = sound::MixerOptions{}.voices;
    const ob_status status = c::create(sound, mixer, [&] {
        return sound::Mixer::create(*sound->value.head(), {voices, sound->value.speed_of_sound()},
                                    sound->allocator);
    });
    if (status != OB_OK || (*mixer)->loans.allocate(sound->allocator, voices)) return status;
    c::release(std::exchange(*mixer, nullptr));
    return OB_OUT_OF_MEMORY;
}

void ob_sound_mixer_destroy(ob_sound_mixer* mixer) {
    c::release(mixer);
}

ob_status ob_sound_mixer_play(ob_sound_mixer* mixer, const ob_sound* sound, uint32_t source,
                              const ob_sound_play_options* options, ob_sound_voice* voice) {
    if (voice != nullptr) *voice = 0;
    std::optional<sound::Source> found = source_of(sound, source);
    if (mixer == nullptr || !found) return OB_INVALID_ARGUMENT;
    const auto* own = static_cast<const ob_sound*>(mixer->parent.get());
    const std::optional<sound::Head>& head = sound->value.head();
    if (head && head->sample_rate() != own->value.head()->sample_rate()) return OB_UNRELATED;
    const ob_sound_play_options given = options == nullptr ? ob_sound_play_options{} : *options;
    if (given.clip != nullptr) found->clip = {given.clip, given.clip_size};
    const Voice started =
        mixer->value.play(*found, {given.time, mixer->in(given.position), mixer->in(given.velocity)});
    if (started == Voice::none) return OB_NOT_POSSIBLE;
    if (sound != own) mixer->lend(started, *sound);
    if (voice != nullptr) *voice = static_cast<ob_sound_voice>(started);
    return OB_OK;
}

void ob_sound_mixer_stop(ob_sound_mixer* mixer, ob_sound_voice voice) {
    if (mixer != nullptr) mixer->value.stop(Voice{voice});
}

bool ob_sound_mixer_playing(const ob_sound_mixer* mixer, ob_sound_voice voice) {
    return mixer != nullptr && mixer->value.playing(Voice{voice});
}

void ob_sound_mixer_set_gain(ob_sound_mixer* mixer, ob_sound_voice voice, float gain) {
    if (mixer != nullptr) mixer->value.set_gain(Voice{voice}, gain);
}

void ob_sound_mixer_move(ob_sound_mixer* mixer, ob_sound_voice voice, ob_vec3 position, ob_vec3 velocity) {
    if (mixer != nullptr) mixer->value.move(Voice{voice}, mixer->in(position), mixer->in(velocity));
}

void ob_sound_mixer_set_listener(ob_sound_mixer* mixer, const ob_sound_listener* listener) {
    if (mixer == nullptr || listener == nullptr) return;
    sound::Listener heard{mixer->in(listener->position), mixer->in(listener->velocity)};
    if (const Vec3 forward = mixer->direction_in(listener->forward); forward != Vec3{})
        heard.forward = forward;
    if (const Vec3 up = mixer->direction_in(listener->up); up != Vec3{}) heard.up = up;
    mixer->value.set_listener(heard);
}

ob_status ob_sound_mixer_render(ob_sound_mixer* mixer, float* stereo, size_t frames) {
    if (mixer == nullptr || (stereo == nullptr && frames > 0)) return OB_INVALID_ARGUMENT;
    mixer->value.render({stereo, frames * 2});
    return OB_OK;
}
