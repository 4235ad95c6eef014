#include "formats/source/sound.h"

#include <ovenbird/debug_draw.h>
#include <ovenbird/sound_mixer.h>

#include "formats/exchange/audio_file.h"
#include "formats/exchange/motion.h"
#include "tests/fuzz/fuzz.h"

namespace ovenbird::fuzz {

OVENBIRD_FUZZ(sound_asset, container, 1500, "tests/runtime/sound/version1.obsound") {
    const Result<sound::Asset> asset = sound::Asset::open(input.bytes);
    if (!asset) return;
    const sound::Source source = asset->source(input.index(asset->source_count()));
    asset->find_source(source.id);
    source.path.sample(input.number(-1, 9));
    source.falloff.gain(input.number(0, 50));
    touch(std::as_bytes(source.clip));
    sound::draw(source, {[](void*, const Shape&) {}}, input.number(-1, 9));
    if (!asset->head()) return;
    touch(asset->head()->credit());
    Result<sound::Mixer> mixer =
        sound::Mixer::create(*asset->head(), {2, asset->speed_of_sound()}, allocator());
    if (!mixer) return;
    const Box around{{-9, -9, -9}, {9, 9, 9}};
    mixer->set_listener(asset->listener());
    const sound::Voice voice = mixer->play(source, {input.number(-1, 3), input.point(around)});
    for (int block = 0; block < 4; ++block) {
        std::vector<float> stereo(std::size_t{2} * input.random.below(200));
        mixer->render(stereo);
        mixer->move(voice, input.point(around), input.point(around));
        mixer->set_gain(voice, input.number(0, 2));
        if (block == 1)
            mixer->set_listener(
                {input.point(around), input.point(around), input.point(around), input.point(around)});
        if (block == 2) mixer->stop(voice);
    }
}

OVENBIRD_FUZZ(sound_source, text, 2000, "tests/runtime/sound/version1.sound.json") {
    round_trip(
        input,
        [](std::string_view text, Diagnostics& out) {
            return source::read_sound_file(text, "a.sound.json", out);
        },
        source::write_sound_file);
}

OVENBIRD_FUZZ(motion_csv, text, 4000, "tests/fuzz/seeds/motion.csv") {
    const auto tracks = motion::read_csv(input.text(), "a.csv", input.diagnostics);
    if (explained(tracks.has_value(), input)) motion::write_csv(*tracks);
}

OVENBIRD_FUZZ(motion_gltf, text, 1000, "tests/fuzz/seeds/motion.gltf", "tests/fuzz/seeds/motion.glb") {
    const char* name = input.text().starts_with("glTF") ? "a.glb" : "a.gltf";
    OneFile files(name, input);
    explained(motion::read_gltf(name, files, input.diagnostics).has_value(), input);
}

OVENBIRD_FUZZ(audio_file, binary, 2000, "tests/runtime/sound/version1.wav") {
    explained(audio::read(input.bytes, "a.wav", input.diagnostics).has_value(), input);
}

}  // namespace ovenbird::fuzz
