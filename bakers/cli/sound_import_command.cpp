#include "bakers/cli/command.h"
#include "bakers/sound/tracks.h"
#include "formats/common/text.h"
#include "formats/source/document.h"

namespace ovenbird::cli {
namespace {

struct Arguments {
    std::filesystem::path input;
    std::filesystem::path output;
    std::filesystem::path audio;
    std::optional<double> tolerance;
};

void run(const Arguments& arguments, Session& session) {
    const double tolerance = arguments.tolerance.value_or(0.01);
    if (!(tolerance >= 0 && tolerance <= 1e6))
        return session.wrong_usage("--tolerance takes metres, from 0 up");
    if (!sound::is_path_file(arguments.input))
        return session.wrong_usage("paths import from .csv, .gltf and .glb files");
    if (!has_suffix(arguments.output, source::kSoundSuffix))
        return session.wrong_usage("the output's name must end in .sound.json");
    if (std::error_code ignored; std::filesystem::exists(arguments.output, ignored)) {
        return session.diagnostics().error(
            "path.output-exists", "the source exists; import into it with the editor, or remove it first",
            arguments.output);
    }
    FileProvider files;
    auto sources = sound::import_paths(arguments.input, float(tolerance), files, session.diagnostics());
    if (!sources) return;
    std::size_t keys = 0;
    for (source::SoundSource& source : *sources) {
        if (!arguments.audio.empty()) source.clip = source::relative_path(arguments.output, arguments.audio);
        keys += source.keys.size();
    }
    if (write_file(arguments.output, source::write_sound_file({.sources = *sources}), session.diagnostics()))
        session.report({{"file", to_utf8(arguments.output)}, {"sources", sources->size()}, {"keys", keys}});
}

}  // namespace

Command sound_import_command() {
    const auto arguments = std::make_shared<Arguments>();
    return {.group = "sound",
            .name = "import",
            .help = "Make a sound source from paths in CSV or a glTF animation",
            .options = {{"INPUT", &arguments->input, "A .csv, .gltf or .glb file", true},
                        {"-o,--output", &arguments->output, "The new *.sound.json", true},
                        {"--audio", &arguments->audio, "The clip for the sources to play"},
                        {"--tolerance", &arguments->tolerance,
                         "How far the keys' path may stray, in metres (default: 0.01)"}},
            .run = [arguments](Session& session) { run(*arguments, session); }};
}

}  // namespace ovenbird::cli
