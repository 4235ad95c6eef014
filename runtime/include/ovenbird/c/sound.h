// Sound paths (.obsound): sample them for your own audio engine, or mix them for headphones.
#pragma once

#include <ovenbird/c/core.h>

typedef struct ob_sound ob_sound;
/// One thread may call ob_sound_mixer_render while one other makes all the other calls.
typedef struct ob_sound_mixer ob_sound_mixer;

OB_API ob_status ob_sound_open(const void* bytes, size_t size, const ob_options* options, ob_sound** sound);
OB_API void ob_sound_close(ob_sound* sound);

typedef int32_t ob_sound_list;
enum { OB_SOUND_SOURCES = 0 };

OB_API uint32_t ob_sound_count(const ob_sound* sound, ob_sound_list list);
OB_API uint32_t ob_sound_find(const ob_sound* sound, ob_sound_list list, const char* id);
OB_API const char* ob_sound_id(const ob_sound* sound, ob_sound_list list, uint32_t index);

typedef struct ob_sound_listener {
    ob_vec3 position, velocity, forward, up;
} ob_sound_listener;

typedef struct ob_sound_scene_info {
    const char* credit;  ///< Who measured the head response, for the game's credits.
    double length;
    ob_sound_listener listener;  ///< Where the designer listened from.
    float speed_of_sound;
    uint32_t sample_rate;  ///< 0 in an asset of paths alone.
} ob_sound_scene_info;

typedef int32_t ob_sound_repeat;
enum { OB_SOUND_ONCE = 0, OB_SOUND_LOOP = 1, OB_SOUND_BACK_AND_FORTH = 2 };

typedef struct ob_sound_source_info {
    const float* clip;  ///< Mono, in the asset.
    size_t clip_size;
    double clip_start;  ///< The time on the path at which the clip begins.
    double start, end;  ///< Of the path.
    float gain;
    ob_sound_repeat repeat;
    bool follows_listener;  ///< The path moves and turns with the listener.
    bool loop_clip, doppler;
} ob_sound_source_info;

typedef struct ob_sound_motion {
    ob_vec3 position, velocity;
    uint32_t jumps;  ///< Differs between two samples when the path jumped between them.
} ob_sound_motion;

OB_API ob_status ob_sound_scene(const ob_sound* sound, ob_sound_scene_info* info);
OB_API ob_status ob_sound_source(const ob_sound* sound, uint32_t source, ob_sound_source_info* info);
OB_API ob_status ob_sound_sample(const ob_sound* sound, uint32_t source, double time,
                                 ob_sound_motion* motion);
/// How loud the source is at a distance, from 0 to 1.
OB_API float ob_sound_falloff(const ob_sound* sound, uint32_t source, float distance);
/// The source's path around `origin`, with its place at a time.
OB_API ob_status ob_sound_draw(const ob_sound* sound, uint32_t source, double time, ob_vec3 origin,
                               const ob_draw* draw);

/// Never 0. Calls with a voice that has ended do nothing.
typedef uint64_t ob_sound_voice;

typedef struct ob_sound_play_options {
    double time;                 ///< Where on the source's timeline to begin.
    ob_vec3 position, velocity;  ///< Of the path's origin.
    /// Mono samples to play in place of the source's. They must live on while the voice is playing.
    const float* clip;
    size_t clip_size;
} ob_sound_play_options;

/// With the asset's head response and speed of sound, for up to 65,536 voices, or 64 with 0.
/// OB_NOT_POSSIBLE for an asset of paths alone.
OB_API ob_status ob_sound_mixer_create(const ob_sound* sound, uint32_t voices, ob_sound_mixer** mixer);
OB_API void ob_sound_mixer_destroy(ob_sound_mixer* mixer);
/// Plays a source of any asset with the mixer's sample rate, such as a rebaked one, and keeps that asset
/// alive. OB_NOT_POSSIBLE when every voice is busy. `voice` may be null.
OB_API ob_status ob_sound_mixer_play(ob_sound_mixer* mixer, const ob_sound* sound, uint32_t source,
                                     const ob_sound_play_options* options, ob_sound_voice* voice);
/// Fades out over about 10 ms.
OB_API void ob_sound_mixer_stop(ob_sound_mixer* mixer, ob_sound_voice voice);
OB_API bool ob_sound_mixer_playing(const ob_sound_mixer* mixer, ob_sound_voice voice);
OB_API void ob_sound_mixer_set_gain(ob_sound_mixer* mixer, ob_sound_voice voice, float gain);
/// Call these two at any rate: the mixer carries on at the velocity, and glides to each correction.
OB_API void ob_sound_mixer_move(ob_sound_mixer* mixer, ob_sound_voice voice, ob_vec3 position,
                                ob_vec3 velocity);
OB_API void ob_sound_mixer_set_listener(ob_sound_mixer* mixer, const ob_sound_listener* listener);
/// Writes left and right samples, interleaved: two floats a frame.
OB_API ob_status ob_sound_mixer_render(ob_sound_mixer* mixer, float* stereo, size_t frames);
