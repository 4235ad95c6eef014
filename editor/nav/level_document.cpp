#include "editor/nav/level_document.h"

#include <QRegularExpression>

#include "bakers/nav/level/first_guess.h"
#include "editor/nav/level_edits.h"
#include "editor/shell/text.h"
#include "formats/source/document.h"

namespace ovenbird::editor {
namespace fs = std::filesystem;
namespace {

std::size_t index_of_profile(const nav::LevelBake& bake, const std::string& id) {
    const auto found = std::ranges::find(bake.profiles, id, &nav::BakedProfile::id);
    return found == bake.profiles.end() ? 0 : static_cast<std::size_t>(found - bake.profiles.begin());
}

/// Without the random ending, so that copies of copies do not grow.
std::string stem_of(const std::string& id) {
    static const QRegularExpression kEnding("-(?=[a-z]*[0-9])[0-9a-z]{6}$");
    return to_qt(id).remove(kEnding).toStdString();
}

}  // namespace

struct LevelDocument::Worker {
    nav::LevelBaker baker{nav::LevelBaker::Purpose::preview};
    NavmeshPainter painter;
};

LevelDocument::LevelDocument() : worker_(std::make_shared<Worker>()), scenery_(std::make_shared<Scenery>()) {
    store_.put(source::Profile{.id = "walker",
                               .radius = 0.4F,
                               .height = 1.8F,
                               .climb = 0.4F,
                               .cell_size = 0.2F,
                               .cell_height = 0.1F});
}

bool LevelDocument::read(std::string_view text, Diagnostics& diagnostics) {
    std::optional<source::Level> level = source::read_level(text, path(), diagnostics);
    if (level) store_.reset(std::move(*level));
    return level.has_value();
}

std::string LevelDocument::write() const {
    return source::write_level(level());
}

bool LevelDocument::contains(const ElementId& id) const {
    return store_.contains(id) || scenery_->find(id) != nullptr;
}

std::optional<std::string> LevelDocument::name_of(const ElementId& id) const {
    return store_.contains(id) ? std::optional(id) : std::nullopt;
}

void LevelDocument::rename(const ElementId& id, const std::string& name) {
    if (name.empty() || contains(name)) {
        Q_EMIT message(name.empty() ? "A name cannot be empty."
                                    : QString("The name \"%1\" is taken.").arg(to_qt(name)));
        return;
    }
    if (shown_profile_ == id) shown_profile_ = name;
    as_one_step("Rename", [&] {
        rewrite("Rename", [&](source::Level& level) {
            if (store_.is_bare_empty(id)) append(level, store_.find(id).value());
            source::rename_element(level, id, name);
        });
        select({name});
    });
}

void LevelDocument::remove(const ElementIds& ids) {
    as_one_step("Delete", [&] {
        for (const ElementId& id : ids) {
            const Scenery::Object* object = store_.contains(id) ? nullptr : scenery_->find(id);
            if (object == nullptr) continue;
            mark(*object, source::Marking{source::Marking::Use::ignored});
            Q_EMIT message("An object of a mesh cannot be deleted, so it is ignored.");
        }
        rewrite("Delete", [&](source::Level& level) { remove_elements(level, store_, ids); });
    });
}

std::string LevelDocument::copy(const ElementIds& ids) const {
    const source::Level part = excerpt(store_, ids, path());
    return part == source::Level{} ? "" : source::write_level(part);
}

ElementIds LevelDocument::paste(std::string_view text) {
    Diagnostics ignored;
    std::optional<source::Level> part = source::read_level(text, path(), ignored);
    if (!part) return {};
    ElementIds ids;
    std::unordered_set<ElementId> given;
    const auto fresh_id = [&](const std::string& taken) {
        ElementId id = new_id(stem_of(taken));
        while (!given.insert(id).second) id = new_id(stem_of(taken));
        return id;
    };
    as_one_step("Paste", [&] {
        for (Element& element : graft(std::move(*part), store_, path(), fresh_id)) {
            ids.push_back(id_of(element));
            put("Paste", std::move(element), false);
        }
    });
    return ids;
}

ElementIds LevelDocument::all_elements() const {
    ElementIds ids = store_.bare_empties();
    source::for_each_list(level(), [&](std::string_view key, const auto& list) {
        if (key == "meshes" || key == "profiles" || key == "rules") return;
        for (const auto& element : list) ids.push_back(element.id);
    });
    return ids;
}

std::vector<std::string> LevelDocument::references() const {
    std::vector<std::string> files;
    for (const source::Mesh& mesh : level().meshes) files.push_back(mesh.file);
    for (const source::Profile& profile : level().profiles) {
        if (!profile.from.empty()) files.push_back(profile.from);
    }
    return files;
}

void LevelDocument::replace_reference(const std::string& from, const std::string& to) {
    rewrite("Change File", [&](source::Level& level) {
        for (source::Mesh& mesh : level.meshes) {
            if (mesh.file == from) mesh.file = to;
        }
        for (source::Profile& profile : level.profiles) {
            if (profile.from == from) profile.from = to;
        }
    });
}

ElementId LevelDocument::new_id(std::string_view stem) const {
    ElementId id = random_id(stem);
    while (contains(id)) id = random_id(stem);
    return id;
}

void LevelDocument::add(const QString& step_name, const Element& element) {
    as_one_step(step_name, [&] {
        put(step_name, element, false);
        select({id_of(element)});
    });
}

void LevelDocument::update(Element element) {
    put("Change", std::move(element), false);
}

void LevelDocument::drag(Element element) {
    put("Move", std::move(element), true);
}

void LevelDocument::put(const QString& step_name, Element element, bool is_drag) {
    const ElementId id = id_of(element);
    if (auto* link = std::get_if<source::Link>(&element)) link->guess.pending = false;
    if (auto* node = std::get_if<source::Node>(&element)) {
        node->guess.pending = false;
        const std::optional<source::Node> shown = store_.find_node(id);
        if (shown && (shown->position != node->position || shown->facing != node->facing))
            node->empty.clear();
    }
    const std::optional<Element> before = store_.authored(id);
    if (before == element) return;
    ground_changed_ = ground_changed_ || !stands_on_ground(element);
    perform({.name = step_name,
             .apply = [this, element] { store_.put(element); },
             .revert = [this, id, before] { before ? store_.put(*before) : store_.remove_last(id); },
             .merge_key = is_drag && before ? id : "",
             .keeps_outline = is_drag && before && !is_proposal(*before)});
}

void LevelDocument::rewrite(const QString& step_name, const std::function<void(source::Level&)>& change) {
    source::Level changed = level();
    change(changed);
    const auto patch = std::make_shared<const LevelPatch>(level(), std::move(changed));
    if (!patch->empty())
        perform(
            {step_name, [this, patch] { store_.apply(*patch); }, [this, patch] { store_.revert(*patch); }});
}

void LevelDocument::add_mesh(const fs::path& file) {
    const std::string stem = path_to_qt(file.stem()).toStdString();
    add("Import Mesh", source::Mesh{.id = contains(stem) ? new_id(stem) : stem,
                                    .file = source::relative_path(path(), full_path(file))});
}

void LevelDocument::add_profile(source::Profile profile) {
    as_one_step("Add Agent", [&] {
        // A level that lists none is baked for the default agent, which must not vanish.
        if (level().profiles.empty() && !contains(source::Profile{}.id))
            put("Add Agent", source::Profile{}, false);
        if (contains(profile.id)) profile.id = new_id(profile.id);
        add("Add Agent", profile);
    });
    show_profile(profile.id);
}

void LevelDocument::mark(const Scenery::Object& object, const std::optional<source::Marking>& marking) {
    std::optional<Element> element = store_.authored(object.mesh);
    auto* mesh = element ? std::get_if<source::Mesh>(&*element) : nullptr;
    if (mesh == nullptr) return;
    mark_object(*mesh, object.name, marking);
    put("Mark Object", *mesh, false);
}

void LevelDocument::guess() {
    guess_wanted_ = true;
    request_refresh();
}

ElementIds LevelDocument::proposals() const {
    ElementIds ids;
    const auto collect = [&](const auto& list) {
        for (const auto& element : list) {
            if (element.guess.pending) ids.push_back(element.id);
        }
    };
    collect(level().nodes);
    collect(level().links);
    return ids;
}

Vec3 LevelDocument::lag_of(const std::string& mesh) const {
    const auto then = std::ranges::find(scenery_source_.meshes, mesh, &source::Mesh::id);
    const auto now = std::ranges::find(level().meshes, mesh, &source::Mesh::id);
    return then == scenery_source_.meshes.end() || now == level().meshes.end()
               ? Vec3{}
               : now->position - then->position;
}

std::size_t LevelDocument::shown_profile() const {
    return bake_ ? index_of_profile(*bake_, shown_profile_) : 0;
}

void LevelDocument::show_profile(std::string id) {
    if (std::exchange(shown_profile_, id) != id) request_refresh();
}

void LevelDocument::set_colouring(Colouring colouring) {
    colouring_ = colouring;
    request_refresh();
}

void LevelDocument::dependency_changed(const fs::path& file) {
    changed_files_.push_back(file);
    request_refresh();
}

void LevelDocument::refresh() {
    // During a drag each bake runs to its end, or a steady hand would cancel them all. And a drag that leaves
    // the ground as it is, such as a node's, is baked only when it ends.
    if (in_step() && (!ground_changed_ || work().busy())) return;
    ground_changed_ = false;
    const bool scenery_is_current = changed_files_.empty() && scenery_source_.meshes == level().meshes &&
                                    scenery_source_.rules == level().rules;
    scenery_is_current ? start_bake() : load_scenery();
}

// A job of its own, so that the designer sees the art while a long first bake runs.
void LevelDocument::load_scenery() {
    run_in_background(
        [this, worker = worker_, source = source::Level{.meshes = level().meshes, .rules = level().rules},
         file = path(), files = snapshot_files(), changed = changed_files_, earlier = scenery_](Progress&) {
            for (const fs::path& each : changed) worker->baker.file_changed(each);
            Diagnostics reported_by_the_bake;
            const auto scenery = std::make_shared<const Scenery>(
                worker->baker.load_meshes(source, file, *files, reported_by_the_bake), earlier.get());
            return [=, this, read = worker->baker.files_read()] {
                scenery_ = scenery;
                scenery_source_ = source;
                changed_files_.erase(changed_files_.begin(), changed_files_.begin() + std::ssize(changed));
                set_dependencies(read);
                show_preview(true);
                request_refresh();
            };
        });
}

void LevelDocument::start_bake() {
    run_in_background([this, worker = worker_, level = std::make_shared<const source::Level>(level()),
                       file = path(), files = snapshot_files(), profile_id = shown_profile_,
                       colouring = colouring_,
                       guesses = guess_wanted_](Progress& progress) -> BackgroundWork::Finish {
        const std::shared_ptr<const nav::LevelBake> bake = worker->baker.bake(*level, file, *files, progress);
        if (!bake) return {};
        const std::size_t profile = index_of_profile(*bake, profile_id);
        const auto picture =
            std::make_shared<NavmeshPicture>(worker->painter.paint(*bake, profile, colouring));
        const std::optional<nav::Proposals> proposed =
            guesses && bake->opened ? nav::first_guess(*level, *bake, progress, {.profile = profile})
                                    : std::nullopt;
        return [=, this] {
            bake_ = bake;
            picture_ = std::move(*picture);
            set_problems(bake->diagnostics);
            show_preview(store_.set_empties(bake->nodes));
            if (in_step() && ground_changed_) request_refresh();
            // After a newer edit, the guess is made again from the next bake.
            if (!guesses || in_step() || busy()) return;
            guess_wanted_ = false;
            if (proposed)
                rewrite("First Guess", [&](source::Level& edited) { nav::set_proposals(edited, *proposed); });
            Q_EMIT message(proposed ? QString("Proposed %1 nodes and %2 links. Accept, move or reject each.")
                                          .arg(proposed->nodes.size())
                                          .arg(proposed->links.size())
                                    : QString("The first guess needs a navmesh."));
        };
    });
}

void LevelDocument::show_preview(bool outline_differs) {
    if (outline_differs) {
        select(selection());
        Q_EMIT outline_changed();
    }
    Q_EMIT fields_changed();
    on_preview();
}

}  // namespace ovenbird::editor
