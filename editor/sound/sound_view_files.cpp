// What comes into a sound's tab from files, and what goes out.
#include <QFileDialog>

#include "bakers/sound/render.h"
#include "bakers/sound/tracks.h"
#include "editor/shell/dialogs.h"
#include "editor/shell/text.h"
#include "editor/sound/sound_view.h"
#include "formats/common/text.h"
#include "formats/source/document.h"

namespace ovenbird::editor {
namespace fs = std::filesystem;
namespace {

constexpr float kImportTolerance = 0.01F;
constexpr std::array<std::string_view, 6> kClipExtensions{".wav", ".flac", ".ogg", ".opus", ".aiff", ".aif"};

}  // namespace

bool SoundView::import_file(const fs::path& file) {
    const std::string reference = source::relative_path(document_.path(), file);
    if (std::ranges::any_of(kClipExtensions,
                            [&](std::string_view extension) { return has_suffix(file, extension); })) {
        add_source(file);
    } else if (has_suffix(file, ".sofa")) {
        document_.change("Change Head", [&](source::SoundFile& sounds) { sounds.settings.hrtf = reference; });
    } else if (sound::is_path_file(file)) {
        import_paths(file, !has_suffix(file, ".csv"));
    } else if (nav::is_mesh_file(file)) {
        document_.change("Change Level", [&](source::SoundFile& sounds) { sounds.level = reference; });
    } else {
        return false;
    }
    return true;
}

void SoundView::choose_clips() {
    QStringList patterns;
    for (const std::string_view extension : kClipExtensions) patterns << "*" + to_qt(extension);
    const QStringList files =
        QFileDialog::getOpenFileNames(this, "Add Source", path_to_qt(document_.path().parent_path()),
                                      "Clips (" + patterns.join(' ') + ");;All files (*)");
    document_.as_one_step("Add Source", [&] {
        for (const QString& file : files) add_source(path_from_qt(file));
    });
}

void SoundView::add_source(const fs::path& clip) {
    const std::string reference = source::relative_path(document_.path(), clip);
    const source::SoundFile& now = document_.sounds();
    // A path that was drawn or imported is waiting for its clip.
    if (const std::optional<SoundElement> element = document_.current();
        element && now.sources[element->source].clip.empty()) {
        document_.change("Change Clip", [&](source::SoundFile& sounds) {
            sounds.sources[element->source].clip = reference;
        });
        return;
    }
    const Vec3 ahead = now.listener + direction_of(now.facing + 40 * float(now.sources.size())) * 2;
    document_.add_sources("Add Source",
                          {{.id = to_utf8(clip.stem()), .clip = reference, .keys = {{0, rounded(ahead)}}}});
}

void SoundView::choose_paths() {
    const QString file = QFileDialog::getOpenFileName(
        this, "Import Paths", path_to_qt(document_.path().parent_path()), "Paths (*.csv *.gltf *.glb)");
    if (!file.isEmpty()) import_paths(path_from_qt(file), false);
}

void SoundView::import_paths(const fs::path& file, bool or_level) {
    FileProvider files;
    Diagnostics faults;
    if (auto sources = sound::import_paths(file, kImportTolerance, files, faults)) {
        frame(document_.add_sources("Import Paths", std::move(*sources)));
    } else if (or_level && faults.all().front().code == "path.empty") {
        document_.change("Change Level", [&](source::SoundFile& sounds) {
            sounds.level = source::relative_path(document_.path(), file);
        });
    } else {
        show_error(this, "The paths could not be imported.", summary(faults));
    }
}

std::optional<fs::path> SoundView::ask_output(const QString& title, const QString& filter,
                                              const char* extension) {
    QFileDialog dialog(this, title, path_to_qt(document_.path().parent_path()), filter);
    dialog.setAcceptMode(QFileDialog::AcceptSave);
    dialog.setDefaultSuffix(extension);
    if (dialog.exec() != QDialog::Accepted) return std::nullopt;
    const fs::path file = path_from_qt(dialog.selectedFiles().front());
    if (full_path(file) != document_.path() &&
        std::ranges::count(document_.dependencies(), full_path(file)) == 0)
        return file;
    show_error(this, "Nothing was written.",
               path_to_qt(file.filename()) + " is one of this scene's own files.");
    return std::nullopt;
}

void SoundView::export_paths() {
    const std::optional<fs::path> file = ask_output("Export Paths", "Tables (*.csv)", "csv");
    if (!file) return;
    SoundDocument::KeysBySource chosen = document_.keys_of(document_.selection());
    if (chosen.empty()) chosen = document_.keys_of(document_.all_elements());
    std::vector<sound::NamedCurve> curves;
    for (const auto& [source, keys] : chosen)
        curves.push_back({document_.id_of({source}), document_.curve(source)});
    Diagnostics faults;
    const std::optional<std::string> text = sound::paths_to_csv(curves, sound::kExportRate, *file, faults);
    if (!text || !write_file(*file, *text, faults))
        return show_error(this, "The paths could not be exported.", summary(faults));
    Q_EMIT document_.message("Exported " + path_to_qt(file->filename()) + ".");
}

void SoundView::render_to_file() {
    const std::optional<fs::path> file = ask_output("Render to File", "Sound (*.wav)", "wav");
    if (!file) return;
    Q_EMIT document_.message("Rendering " + path_to_qt(file->filename()) + "…");
    rendering_.start([this, file = *file, source = document_.path(), sounds = document_.sounds(),
                      files = document_.snapshot_files()](Progress& progress) -> BackgroundWork::Finish {
        Diagnostics faults;
        const std::optional<audio::Audio> mix = sound::render_input({.input = source,
                                                                     .unsaved = &sounds,
                                                                     .files = *files,
                                                                     .progress = progress,
                                                                     .diagnostics = faults});
        if (!mix || !write_file(file, audio::write_wav(*mix, audio::Depth::pcm16), faults))
            return [this, faults] { show_error(this, "The scene could not be rendered.", summary(faults)); };
        const QString news = QString("Rendered %1 s to %2%3.")
                                 .arg(QString::number(mix->seconds(), 'f', 1), path_to_qt(file.filename()),
                                      sound::peak_of(*mix).level > 1 ? ", and it clips: lower the gain" : "");
        return [this, news] { Q_EMIT document_.message(news); };
    });
}

}  // namespace ovenbird::editor
