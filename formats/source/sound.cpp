#include "formats/source/sound.h"

#include <fmt/core.h>

#include <set>

#include "formats/source/document.h"

namespace ovenbird::source {
namespace {

using json::Fields;
using json::Value;

void read_key(Fields& fields, std::vector<SoundKey>& keys) {
    SoundKey key;
    const bool timed = fields.require("time", key.time, kSoundTimeRange);
    fields.require("position", key.position, kSoundPositionRange);
    fields.read("segment", key.segment, kSegmentNames);
    fields.read("ease", key.ease, kEaseNames);
    fields.read("hold", key.hold, kSoundTimeRange);
    if (timed && !keys.empty() && !follows(keys.back(), key)) {
        const SoundKey& before = keys.back();
        fields.error(
            "sound.keys-out-of-order",
            fmt::format("the keys are out of order: key {} at {} s must come after key {}, which {} {} s",
                        keys.size() + 1, key.time, keys.size(), before.hold > 0 ? "holds until" : "is at",
                        before.time + before.hold),
            "time");
    }
    keys.push_back(key);
}

void read_source(Fields& fields, SoundSource& source, SoundPlaces* places) {
    if (fields.read_id(source.id) && source.id.find('#') != std::string::npos)
        fields.error("sound.bad-id", R"(an id cannot hold "#", which names a key)", "id");
    if (places != nullptr) (*places)[source.id] = fields.place();
    fields.read("clip", source.clip);
    fields.read("clip_start", source.clip_start, kSoundTimeRange);
    fields.read("loop_clip", source.loop_clip);
    fields.read("gain", source.gain, kSoundGainRange);
    fields.object("distance", [&](Fields& distance) {
        distance.read("curve", source.falloff.curve, kFalloffNames);
        distance.read("inner", source.falloff.inner, kSoundDistanceRange);
        distance.read("outer", source.falloff.outer, kSoundDistanceRange);
        if (source.falloff.outer <= source.falloff.inner)
            distance.error("sound.bad-distance", R"("outer" must be greater than "inner")", "outer");
    });
    fields.read("doppler", source.doppler);
    fields.read("space", source.space, kSpaceNames);
    fields.read("repeat", source.repeat, kRepeatNames);
    fields.read("constant_speed", source.constant_speed);
    const bool listed = fields.each("keys", [&](Fields& key) {
        if (places != nullptr) (*places)[key_id(source.id, source.keys.size())] = key.place();
        read_key(key, source.keys);
    });
    if (source.keys.empty() && (listed || fields.find("keys") == nullptr))
        fields.error("sound.no-keys", R"(a source needs at least one key in "keys")", "keys");
}

/// Defaults are left out, which keeps a key to one short line.
template <class T>
void put(Value& out, std::string_view key, const T& value, const T& usual = {}) {
    if (value != usual) out.set(key, value);
}

template <class Enum>
void put_name(Value& out, std::string_view key, Enum value, std::span<const std::string_view> names) {
    if (value != Enum{}) out.set(key, names[static_cast<std::size_t>(value)]);
}

void put_object(Value& out, std::string_view key, Value object) {
    if (!object.is_null()) out.set(key, std::move(object));
}

Value to_json(const SoundSettings& settings) {
    const SoundSettings usual;
    Value out;
    put(out, "rate", settings.rate, usual.rate);
    put_name(out, "mode", settings.mode, kSoundModeNames);
    put(out, "hrtf", settings.hrtf);
    if (settings.taps) out.set("taps", *settings.taps);
    put(out, "grid", settings.grid, usual.grid);
    put(out, "gain", settings.gain);
    put(out, "speed_of_sound", settings.speed_of_sound, usual.speed_of_sound);
    if (settings.length) out.set("length", *settings.length);
    put(out, "paths_only", settings.paths_only);
    return out;
}

Value to_json(const SoundSource& source) {
    Value out;
    out.set("id", source.id);
    put(out, "clip", source.clip);
    put(out, "clip_start", source.clip_start);
    put(out, "loop_clip", source.loop_clip);
    put(out, "gain", source.gain);
    Value distance;
    put_name(distance, "curve", source.falloff.curve, kFalloffNames);
    put(distance, "inner", source.falloff.inner, sound::Falloff().inner);
    put(distance, "outer", source.falloff.outer, sound::Falloff().outer);
    put_object(out, "distance", std::move(distance));
    put(out, "doppler", source.doppler);
    put_name(out, "space", source.space, kSpaceNames);
    put_name(out, "repeat", source.repeat, kRepeatNames);
    put(out, "constant_speed", source.constant_speed);
    json::Array keys;
    for (const SoundKey& key : source.keys) {
        Value& item = keys.emplace_back().set("time", key.time).set("position", key.position);
        put_name(item, "segment", key.segment, kSegmentNames);
        put_name(item, "ease", key.ease, kEaseNames);
        put(item, "hold", key.hold);
    }
    out.set("keys", std::move(keys));
    return out;
}

}  // namespace

std::string key_id(std::string_view source_id, std::size_t index) {
    return fmt::format("{}#{}", source_id, index + 1);
}

bool follows(const SoundKey& key, const SoundKey& next) {
    return next.time - (key.time + key.hold) > kLeastKeyGap / 2;
}

void read_sound_settings(Fields& fields, SoundSettings& settings) {
    fields.read("rate", settings.rate, kSoundRateRange);
    fields.read("mode", settings.mode, kSoundModeNames);
    fields.read("hrtf", settings.hrtf);
    if (fields.read("taps", settings.taps, kSoundTapsRange) && *settings.taps % 8 != 0)
        fields.error("json.out-of-range", R"("taps" must be a multiple of 8)", "taps");
    fields.read("grid", settings.grid, kSoundGridRange);
    fields.read("gain", settings.gain, kSoundGainRange);
    fields.read("speed_of_sound", settings.speed_of_sound, kSpeedOfSoundRange);
    fields.read("length", settings.length, kSoundTimeRange);
    fields.read("paths_only", settings.paths_only);
}

std::optional<SoundFile> read_sound_file(std::string_view text, const std::filesystem::path& file,
                                         Diagnostics& diagnostics, SoundPlaces* places) {
    SoundFile sounds;
    const bool valid =
        read_document(text, file, kSoundVersion, sounds.preamble, diagnostics, [&](Fields& fields) {
            fields.object("settings",
                          [&](Fields& settings) { read_sound_settings(settings, sounds.settings); });
            fields.read("level", sounds.level);
            fields.object("listener", [&](Fields& listener) {
                listener.read("position", sounds.listener, kSoundPositionRange);
                listener.read("facing", sounds.facing, kSoundFacingRange);
            });
            std::set<std::string> ids;
            std::size_t keys = 0;
            fields.each("sources", [&](Fields& item) {
                SoundSource& source = sounds.sources.emplace_back();
                read_source(item, source, places);
                keys += source.keys.size();
                if (!source.id.empty() && !ids.insert(source.id).second)
                    item.error("sound.duplicate-id", fmt::format("two sources have the id \"{}\"", source.id),
                               "id");
            });
            if (sounds.sources.size() > kMaxSoundSources || keys > kMaxSoundKeys) {
                fields.error("sound.too-large",
                             fmt::format("a file holds at most {} sources and {} keys", kMaxSoundSources,
                                         kMaxSoundKeys),
                             "sources");
            }
        });
    if (!valid) return std::nullopt;
    return sounds;
}

std::string write_sound_file(const SoundFile& sounds) {
    Value root = start_document(sounds.preamble, kSoundVersion);
    put_object(root, "settings", to_json(sounds.settings));
    put(root, "level", sounds.level);
    Value listener;
    put(listener, "position", sounds.listener);
    put(listener, "facing", sounds.facing);
    put_object(root, "listener", std::move(listener));
    json::Array sources;
    for (const SoundSource& source : sounds.sources) sources.push_back(to_json(source));
    if (!sources.empty()) root.set("sources", std::move(sources));
    return json::write(root);
}

}  // namespace ovenbird::source
