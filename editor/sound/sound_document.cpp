#include "editor/sound/sound_document.h"

#include <charconv>

#include "bakers/sound/tracks.h"
#include "editor/shell/text.h"
#include "formats/common/text.h"
#include "formats/source/document.h"

namespace ovenbird::editor {
namespace {

/// Calls `visit` on each file that the document names.
template <class Sounds, class Visit>
void for_each_reference(Sounds& sounds, Visit visit) {
    for (auto* file : {&sounds.level, &sounds.settings.hrtf}) {
        if (!file->empty()) visit(*file);
    }
    for (auto& source : sounds.sources) {
        if (!source.clip.empty()) visit(source.clip);
    }
}

/// Why the edited file could not be opened again, if so. The reader judges what changed.
std::optional<std::string> fault_of(const source::SoundFile& before, const source::SoundFile& after) {
    source::SoundFile changed{.settings = after.settings, .listener = after.listener, .facing = after.facing};
    std::size_t keys = 0;
    for (std::size_t index = 0; index < after.sources.size(); ++index) {
        keys += after.sources[index].keys.size();
        if (index >= before.sources.size() || after.sources[index] != before.sources[index])
            changed.sources.push_back(after.sources[index]);
    }
    if (after.sources.size() > source::kMaxSoundSources || keys > source::kMaxSoundKeys)
        return "the file has no room for more sources or keys";
    Diagnostics faults;
    if (source::read_sound_file(source::write_sound_file(changed), {}, faults)) return std::nullopt;
    return faults.all().front().message;
}

}  // namespace

void SoundDocument::replace(std::shared_ptr<const source::SoundFile> sounds) {
    curves_.resize(sounds->sources.size());
    for (std::size_t index = 0; index < curves_.size(); ++index) {
        if (index >= sounds_->sources.size() || sounds->sources[index] != sounds_->sources[index])
            curves_[index] = std::make_shared<sound::Curve>(sound::make_curve(sounds->sources[index]));
    }
    sounds_ = std::move(sounds);
}

bool SoundDocument::change(const QString& name, const Change& edit, bool keeps_outline) {
    const auto after = std::make_shared<source::SoundFile>(*sounds_);
    edit(*after);
    if (*after == *sounds_) return true;
    if (const std::optional<std::string> fault = fault_of(*sounds_, *after)) {
        Q_EMIT message(QString("%1 was refused: %2.").arg(name, to_qt(*fault)));
        return false;
    }
    perform({name, [this, after] { replace(after); }, [this, before = sounds_] { replace(before); }, "sounds",
             keeps_outline});
    return true;
}

bool SoundDocument::read(std::string_view text, Diagnostics& diagnostics) {
    std::optional<source::SoundFile> sounds = source::read_sound_file(text, path(), diagnostics);
    if (sounds) replace(std::make_shared<source::SoundFile>(std::move(*sounds)));
    return sounds.has_value();
}

std::string SoundDocument::write() const {
    return source::write_sound_file(sounds());
}

std::optional<SoundElement> SoundDocument::find(const ElementId& id) const {
    const std::size_t mark = id.find('#');
    const auto found = std::ranges::find(sounds().sources, id.substr(0, mark), &source::SoundSource::id);
    if (found == sounds().sources.end()) return std::nullopt;
    const auto index = static_cast<std::size_t>(found - sounds().sources.begin());
    if (mark == std::string::npos) return SoundElement{index};
    std::size_t number = 0;
    std::from_chars(id.data() + mark + 1, id.data() + id.size(), number);
    if (number == 0 || number > found->keys.size()) return std::nullopt;
    return SoundElement{index, number - 1};
}

ElementId SoundDocument::id_of(const SoundElement& element) const {
    const std::string& id = sounds().sources[element.source].id;
    return element.key ? source::key_id(id, *element.key) : id;
}

bool SoundDocument::contains(const ElementId& id) const {
    return id == kListenerId || find(id);
}

SoundDocument::KeysBySource SoundDocument::keys_of(const ElementIds& ids) const {
    KeysBySource keys;
    for (const ElementId& id : ids) {
        const std::optional<SoundElement> element = find(id);
        if (!element) continue;
        const std::size_t end =
            element->key ? *element->key + 1 : sounds().sources[element->source].keys.size();
        for (std::size_t key = element->key.value_or(0); key < end; ++key) keys[element->source].insert(key);
    }
    return keys;
}

std::optional<SoundElement> SoundDocument::current() const {
    return selection().empty() ? std::nullopt : find(selection().back());
}

Vec3 SoundDocument::to_world(std::size_t source, Vec3 position) const {
    if (sounds().sources[source].space == sound::Space::world) return position;
    return sounds().listener + turned(position, sounds().facing);
}

Vec3 SoundDocument::from_world(std::size_t source, Vec3 position) const {
    if (sounds().sources[source].space == sound::Space::world) return position;
    return turned(position - sounds().listener, -sounds().facing);
}

std::vector<OutlineItem> SoundDocument::outline() const {
    std::vector<OutlineItem> items{{kListenerId, "Listener", "sound"}};
    for (const source::SoundSource& source : sounds().sources) {
        OutlineItem& item = items.emplace_back(OutlineItem{source.id, to_qt(source.id), "sound-source"});
        for (std::size_t key = 0; key < source.keys.size(); ++key)
            item.children.push_back(
                {source::key_id(source.id, key), QString("Key %1").arg(key + 1), "sound-key"});
    }
    return items;
}

ElementIds SoundDocument::all_elements() const {
    ElementIds ids;
    for (const source::SoundSource& source : sounds().sources) ids.push_back(source.id);
    return ids;
}

std::optional<std::string> SoundDocument::name_of(const ElementId& id) const {
    const std::optional<SoundElement> element = find(id);
    return element && !element->key ? std::optional(id) : std::nullopt;
}

void SoundDocument::rename(const ElementId& id, const std::string& name) {
    if (!name_of(id) || name == id) return;
    if (name_of(name)) {
        Q_EMIT message(QString("The name \"%1\" is taken.").arg(to_qt(name)));
        return;
    }
    as_one_step("Rename", [&, index = find(id)->source] {
        if (change("Rename", [&](source::SoundFile& sounds) { sounds.sources[index].id = name; }))
            select({name});
    });
}

void SoundDocument::remove(const ElementIds& ids) {
    const KeysBySource doomed = keys_of(ids);
    if (doomed.empty()) return;
    as_one_step("Delete", [&] {
        change("Delete", [&](source::SoundFile& sounds) {
            for (const auto& [index, keys] : doomed) {
                std::vector<source::SoundKey>& all = sounds.sources[index].keys;
                for (auto key = keys.rbegin(); key != keys.rend(); ++key)
                    all.erase(all.begin() + std::ptrdiff_t(*key));
            }
            std::erase_if(sounds.sources,
                          [](const source::SoundSource& source) { return source.keys.empty(); });
        });
        // The later keys now have the numbers of those that went.
        select({});
    });
}

std::string SoundDocument::copy(const ElementIds& ids) const {
    source::SoundFile part;
    for (const auto& [index, keys] : keys_of(ids)) {
        source::SoundSource& source = part.sources.emplace_back(sounds().sources[index]);
        source.keys.clear();
        for (const std::size_t key : keys) source.keys.push_back(sounds().sources[index].keys[key]);
    }
    // It may be pasted into a document in another folder.
    for_each_reference(part, [&](std::string& file) { file = to_utf8(source::resolve_path(path(), file)); });
    return part.sources.empty() ? "" : source::write_sound_file(part);
}

ElementIds SoundDocument::paste(std::string_view text) {
    Diagnostics ignored;
    std::optional<source::SoundFile> part = source::read_sound_file(text, path(), ignored);
    if (!part) return {};
    for_each_reference(*part, [&](std::string& file) {
        file = source::relative_path(path(), source::resolve_path(path(), file));
    });
    return add_sources("Paste", std::move(part->sources));
}

ElementIds SoundDocument::add_sources(const QString& name, std::vector<source::SoundSource> sources) {
    ElementIds ids;
    as_one_step(name, [&] {
        const bool added = change(name, [&](source::SoundFile& sounds) {
            for (source::SoundSource& source : sources) {
                source.id = ids.emplace_back(sound::free_id(source.id, sounds.sources));
                sounds.sources.push_back(std::move(source));
            }
        });
        added ? select(ids) : ids.clear();
    });
    return ids;
}

std::vector<std::string> SoundDocument::references() const {
    std::set<std::string> files;
    for_each_reference(sounds(), [&](const std::string& file) { files.insert(file); });
    return {files.begin(), files.end()};
}

void SoundDocument::replace_reference(const std::string& from, const std::string& to) {
    change("Change File", [&](source::SoundFile& sounds) {
        for_each_reference(sounds, [&](std::string& file) {
            if (file == from) file = to;
        });
    });
}

void SoundDocument::dependency_changed(const std::filesystem::path&) {
    previewer_->forget_files();
    request_refresh();
}

void SoundDocument::refresh() {
    // A drag is heard through `live_scene`, which needs no bake.
    if (in_step()) return;
    run_in_background([this, previewer = previewer_, sounds = sounds_, file = path(),
                       files = snapshot_files()](Progress& progress) -> BackgroundWork::Finish {
        const std::optional<SoundPreview> preview = previewer->make(*sounds, file, *files, progress);
        if (!preview) return {};
        return [this, preview] {
            preview_ = *preview;
            set_dependencies(preview_.files);
            set_problems(preview_.problems);
            on_preview();
            Q_EMIT fields_changed();
        };
    });
}

std::vector<sound::SourceParts> SoundDocument::parts() const {
    std::vector<sound::SourceParts> all;
    for (std::size_t index = 0; index < curves_.size(); ++index)
        all.push_back({curves_[index], preview_.clip_of(sounds().sources[index]).audio});
    return all;
}

double SoundDocument::length() const {
    return sound::length_of(sounds(), parts());
}

std::shared_ptr<const LiveScene> SoundDocument::live_scene(std::optional<std::size_t> steered) const {
    if (!preview_.head) return nullptr;
    const std::vector<sound::SourceParts> all = parts();
    Bytes paths = sound::assemble(sounds(), all, nullptr);
    const Result<sound::Asset> asset = sound::Asset::open(paths);
    if (!asset) return nullptr;
    const auto live = std::make_shared<LiveScene>(LiveScene{
        sound::scene_of(*asset, *preview_.head), preview_.head_bytes, {}, std::move(paths), steered});
    for (std::size_t index = 0; index < all.size(); ++index) {
        sound::Source& source = live->scene.sources[index] =
            asset->find_source(sounds().sources[index].id).value();
        if (all[index].clip) source.clip = live->clips.emplace_back(all[index].clip)->samples;
        if (index == steered) source.path = {};
    }
    return live;
}

}  // namespace ovenbird::editor
