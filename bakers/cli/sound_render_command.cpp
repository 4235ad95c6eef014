#include <fmt/core.h>

#include "bakers/cli/command.h"
#include "bakers/sound/playback.h"
#include "bakers/sound/render.h"
#include "bakers/sound/tracks.h"
#include "formats/common/text.h"

namespace ovenbird::cli {
namespace {

struct Arguments {
    std::filesystem::path input;
    std::filesystem::path output;
    std::filesystem::path audio;
    std::filesystem::path hrtf;
    std::string mode;
    std::string source;
    std::vector<Setting> settings;
    bool doppler = false;
    unsigned bits = 16;
};

void run(const Arguments& arguments, Session& session) {
    if (arguments.bits != 16 && arguments.bits != 24 && arguments.bits != 32)
        return session.wrong_usage(fmt::format("--bits is 16, 24 or 32, not {}", arguments.bits));
    if (!arguments.mode.empty() && arguments.mode != "full" && arguments.mode != "bands")
        return session.wrong_usage(fmt::format("--mode is full or bands, not \"{}\"", arguments.mode));
    if (sound::is_path_file(arguments.input) && arguments.audio.empty())
        return session.wrong_usage("a bare path has no clip, so it needs --audio");
    std::vector<Setting> settings = arguments.settings;
    if (!arguments.mode.empty()) settings.push_back({"mode", arguments.mode});
    if (!arguments.hrtf.empty()) settings.push_back({"hrtf", to_utf8(arguments.hrtf)});

    FileProvider files;
    const std::optional<audio::Audio> mix =
        sound::render_input({arguments.input, arguments.audio, settings, arguments.source, arguments.doppler,
                             nullptr, files, session.progress(), session.diagnostics()});
    if (!mix || session.would_overwrite(arguments.output, files.requested())) return;
    const auto depth = static_cast<audio::Depth>(arguments.bits / 8 - 2);
    if (!write_file(arguments.output, audio::write_wav(*mix, depth), session.diagnostics())) return;
    const sound::Peak peak = sound::peak_of(*mix);
    if (peak.level > 1) session.diagnostics().add(sound::clipping_warning(peak, arguments.output));
    session.report({{"file", to_utf8(arguments.output)},
                    {"rate", mix->rate},
                    {"length", mix->seconds()},
                    {"peak", peak.level}});
}

}  // namespace

Command sound_render_command() {
    const auto arguments = std::make_shared<Arguments>();
    return {.group = "sound",
            .name = "render",
            .help = "Render moving sounds for headphones, to a WAV file",
            .options =
                {{"INPUT", &arguments->input, "A source, an asset, or a path as CSV (t,x,y,z) or glTF", true},
                 {"-o,--output", &arguments->output, "The WAV file to write", true},
                 {"--audio", &arguments->audio, "A clip for every source to play; it sets the sample rate"},
                 {"--hrtf", &arguments->hrtf, "A SOFA head response (default: the input's, or MIT KEMAR)"},
                 {"--mode", &arguments->mode, "full, or bands for the cheap mode (default: the input's)"},
                 {"--source", &arguments->source, "Render only the source with this id"},
                 {"--doppler", &arguments->doppler, "Turn Doppler on for every source"},
                 {"--bits", &arguments->bits, "16 or 24 for PCM, or 32 for floating point (default: 16)"},
                 {"--set", &arguments->settings, "Override a setting, as KEY=VALUE; may repeat"}},
            .run = [arguments](Session& session) { run(*arguments, session); }};
}

}  // namespace ovenbird::cli
