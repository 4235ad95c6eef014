#include "editor/sound/sound_preview.h"

#include "formats/common/text.h"
#include "formats/source/document.h"

namespace ovenbird::editor {

SoundPreview::Clip SoundPreview::clip_of(const source::SoundSource& source) const {
    const auto found = clips.find({source.clip, source.loop_clip});
    return found != clips.end() ? found->second : Clip();
}

void SoundPreviewer::load_level(const std::filesystem::path& file, FileProvider& files,
                                SoundPreview& preview) {
    Diagnostics faults;
    std::optional<source::Level> level =
        source::Level{.meshes = {{.id = "mesh", .file = to_utf8(file.filename())}}};
    if (has_suffix(file, source::kLevelSuffix)) {
        const std::optional<Bytes> text = files.read(file, faults);
        level = text ? source::read_level(as_text(*text), file, faults) : std::nullopt;
    }
    preview.files.push_back(file);
    if (level) {
        preview.scenery = std::make_shared<Scenery>(level_baker_.load_meshes(*level, file, files, faults),
                                                    last_.scenery.get());
        std::ranges::copy(level_baker_.files_read(), std::back_inserter(preview.files));
    }
    // The level is no part of the asset, so its faults stop nothing.
    for (const Diagnostic& fault : faults.all()) {
        if (fault.severity != Severity::error) continue;
        preview.problems.add({Severity::warning, "sound.level", "the level cannot be shown: " + fault.message,
                              fault.file, fault.place});
    }
}

std::optional<SoundPreview> SoundPreviewer::make(source::SoundFile sounds, const std::filesystem::path& file,
                                                 FileProvider& files, Progress& progress) {
    if (stale_.exchange(false)) {
        baker_.forget_files();
        for (const std::filesystem::path& read : level_baker_.files_read()) level_baker_.file_changed(read);
    }
    // Paths are designed by ear even when they ship alone. Their clips then cannot fail a build.
    const bool paths_only = std::exchange(sounds.settings.paths_only, false);
    const std::optional<sound::SoundBake> bake = baker_.bake({sounds, file, files, progress});
    if (!bake) return std::nullopt;

    SoundPreview preview{.head = last_.head, .head_bytes = last_.head_bytes, .files = baker_.files_needed()};
    std::erase(preview.files, sofa::kemar_file());  // It is the system's, and no file of the project.
    for (Diagnostic problem : bake->diagnostics.all()) {
        if (paths_only) problem.severity = std::min(problem.severity, Severity::warning);
        preview.problems.add(std::move(problem));
    }
    if (std::exchange(head_, bake->head) != bake->head) {
        preview.head_bytes = std::make_shared<Bytes>(sound::assemble({}, {}, head_.get()));
        const Result<sound::Asset> asset = sound::Asset::open(*preview.head_bytes);
        preview.head = asset ? asset->head() : std::nullopt;
    }
    for (std::size_t index = 0; index < sounds.sources.size(); ++index) {
        const source::SoundSource& source = sounds.sources[index];
        const std::shared_ptr<const audio::Audio>& audio = bake->parts[index].clip;
        if (!audio || preview.clip_of(source).audio) continue;
        SoundPreview::Clip clip = last_.clip_of(source);
        if (clip.audio != audio) clip = {audio, std::make_shared<Waveform>(*audio)};
        preview.clips[{source.clip, source.loop_clip}] = clip;
    }
    if (!sounds.level.empty()) load_level(source::resolve_path(file, sounds.level), files, preview);
    return last_ = preview;
}

}  // namespace ovenbird::editor
