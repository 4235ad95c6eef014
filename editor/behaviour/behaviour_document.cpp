#include "editor/behaviour/behaviour_document.h"

#include "editor/behaviour/edits.h"
#include "editor/behaviour/form.h"
#include "editor/shell/text.h"
#include "formats/exchange/behaviortree.h"

namespace ovenbird::editor::behaviours {
namespace {

constexpr std::uint64_t kSeed = 0;

/// Small, and it runs as it is.
File blank_file() {
    File file;
    file.behaviours = {
        {"main",
         "sequence",
         {{.id = "sequence", .children = {"wait"}}, {.id = "wait", .type = NodeType::wait, .seconds = 1}}}};
    return file;
}

/// A node that goes by its id is renamed there, so that messages and the game's logs say the same.
bool is_named_by_title(const Node* node) {
    return node != nullptr && (!node->title.empty() || !is_part(node->type));
}

void list_nodes(std::vector<OutlineItem>& items, std::unordered_map<Id, const Node*>& unlisted, const Id& id,
                std::uint32_t depth) {
    if (depth > behaviour::kMaxDepth) return;
    const auto entry = unlisted.extract(id);
    if (!entry) return;
    const Node& node = *entry.mapped();
    OutlineItem item{id, title_of(node), icon_of(node.type)};
    for (const Id& child : node.children) list_nodes(item.children, unlisted, child, depth + 1);
    items.push_back(std::move(item));
}

std::shared_ptr<const Backdrop> make_backdrop(const source::BehaviourScenario& scenario,
                                              const std::shared_ptr<const nav::LevelBake>& bake,
                                              const std::shared_ptr<const Backdrop>& earlier) {
    if (!bake) return nullptr;
    const auto found = std::ranges::find(bake->profiles, scenario.profile, &nav::BakedProfile::id);
    const auto profile =
        found == bake->profiles.end() ? 0 : static_cast<std::size_t>(found - bake->profiles.begin());
    if (earlier && earlier->bake == bake && earlier->profile == profile) return earlier;
    return std::make_shared<Backdrop>(Backdrop{scenario.level, bake, profile,
                                               std::make_shared<Scenery>(bake->meshes, nullptr),
                                               NavmeshPainter().paint(*bake, profile, Colouring::area)});
}

}  // namespace

BehaviourDocument::BehaviourDocument() : file_(std::make_shared<File>(blank_file())) {}

bool BehaviourDocument::read(std::string_view text, Diagnostics& diagnostics) {
    std::optional<File> file = source::read_behaviour_file(text, path(), diagnostics);
    if (!file) return false;
    file_ = std::make_shared<File>(*std::move(file));
    return true;
}

const source::Behaviour* BehaviourDocument::canvas() const {
    const source::Behaviour* found = source::find_by_id(file_->behaviours, canvas_);
    return found != nullptr || file_->behaviours.empty() ? found : &file_->behaviours.front();
}

Id BehaviourDocument::focus() const {
    if (canvas() == nullptr) return {};
    const bool has_node =
        !selection().empty() && source::find_by_id(canvas()->nodes, selection().back()) != nullptr;
    return has_node ? selection().back() : canvas()->root;
}

void BehaviourDocument::edit(const QString& name, const std::function<Ids(File&)>& change) {
    const auto changed = std::make_shared<File>(*file_);
    Ids wanted = change(*changed);
    if (*changed == *file_) return;
    as_one_step(name, [&] {
        perform({name, [this, changed] { file_ = changed; }, [this, earlier = file_] { file_ = earlier; },
                 "contents"});
        if (!wanted.empty()) select(std::move(wanted));
    });
}

std::vector<OutlineItem> BehaviourDocument::outline() const {
    std::vector<OutlineItem> groups;
    for (const source::Behaviour& canvas : file_->behaviours) {
        std::unordered_map<Id, const Node*> unlisted;
        for (const Node& node : canvas.nodes) unlisted.emplace(node.id, &node);
        std::vector<OutlineItem> items;
        list_nodes(items, unlisted, canvas.root, 0);
        const std::size_t rooted = items.size();
        for (const Node& node : canvas.nodes) list_nodes(items, unlisted, node.id, 0);
        for (OutlineItem& loose : std::span(items).subspan(rooted)) loose.dimmed = true;
        groups.push_back({canvas.id, to_qt(canvas.id), "behaviour", false, std::move(items)});
    }
    constexpr std::array<std::array<const char*, 2>, 7> kHeadings{{{"Blackboard", "behaviour-key"},
                                                                   {"Actions", "behaviour-leaf"},
                                                                   {"Relations", "behaviour-rules"},
                                                                   {"Agents", "agent"},
                                                                   {"Stimuli", "behaviour-light"},
                                                                   {"Flags", "behaviour-flag"},
                                                                   {"Events", "behaviour-event"}}};
    std::size_t number = 0;
    for_each_list(*file_, *file_, [&](const std::string& prefix, const auto& list, const auto&) {
        const auto [heading, icon] = kHeadings.at(number++);
        std::vector<OutlineItem> items;
        for (const auto& element : list) items.push_back({prefix + element.id, to_qt(element.id), icon});
        if (!items.empty())
            groups.push_back({"", QString("%1 (%2)").arg(heading).arg(items.size()), icon, false, items});
    });
    return groups;
}

std::vector<Field> BehaviourDocument::fields(const ElementId& id) {
    return make_form(*this, id).fields;
}

std::optional<std::string> BehaviourDocument::name_of(const ElementId& id) const {
    if (const Node* node = find_node(*file_, id); is_named_by_title(node))
        return title_of(*node).toStdString();
    std::optional<std::string> name;
    std::visit(
        [&](const auto& subject) {
            if constexpr (requires { subject->id; }) name = subject->id;
        },
        find_subject(const_cast<File&>(*file_), id));
    return name;
}

void BehaviourDocument::rename(const ElementId& id, const std::string& name) {
    const Subject subject = find_subject(const_cast<File&>(*file_), id);
    if (std::holds_alternative<source::CanvasComment*>(subject)) {
        return edit("Change Comment", [&](File& file) {
            std::string& text = std::get<source::CanvasComment*>(find_subject(file, id))->text;
            text.replace(0, text.find('\n'), name);
            return Ids();
        });
    }
    if (!is_named_by_title(find_node(*file_, id))) {
        const bool is_node = std::holds_alternative<Node*>(subject);
        return change_id(id, is_node ? to_qt(name).simplified().replace(u' ', u'-').toStdString() : name);
    }
    edit("Rename", [&](File& file) {
        find_node(file, id)->title = name;
        return Ids();
    });
}

void BehaviourDocument::change_id(const Id& id, const std::string& name) {
    const bool is_on_canvas = canvas_of(*file_, id) != nullptr;
    const Id wanted = (is_on_canvas ? "" : id.substr(0, id.find(':') + 1)) + name;
    if (wanted == id) return;
    if (name.empty() || contains(wanted)) {
        Q_EMIT message(name.empty() ? "A name cannot be empty."
                                    : QString("The name \"%1\" is taken.").arg(to_qt(name)));
        return;
    }
    if (breakpoints.contains(id)) breakpoints.insert(wanted);
    edit("Rename", [&](File& file) { return Ids{rename_element(file, id, name)}; });
}

void BehaviourDocument::remove(const ElementIds& ids) {
    as_one_step("Delete", [&, gone = ids] {
        // Otherwise the next link of a list would take the place of a selected one.
        select({});
        edit("Delete", [&](File& file) {
            remove_elements(file, gone);
            return Ids();
        });
    });
}

std::string BehaviourDocument::copy(const ElementIds& ids) const {
    const File part = excerpt(*file_, ids);
    return part == File() ? "" : source::write_behaviour_file(part);
}

ElementIds BehaviourDocument::paste(std::string_view text) {
    Diagnostics ignored;
    const std::optional<File> part = source::read_behaviour_file(text, path(), ignored);
    Ids added;
    if (part)
        edit("Paste", [&](File& file) {
            return added = merge(file, *part, canvas() != nullptr ? canvas()->id : "", focus());
        });
    return added;
}

bool BehaviourDocument::import_trees(const std::filesystem::path& xml, Diagnostics& diagnostics) {
    const std::optional<Bytes> bytes = read_file(xml, diagnostics);
    const std::optional<File> part =
        bytes ? import_behaviortree(as_text(*bytes), xml, *snapshot_files(), diagnostics) : std::nullopt;
    if (!part) return false;
    edit("Import Trees", [&](File& file) {
        if (file.behaviours == blank_file().behaviours) file.behaviours.clear();
        Ids added = merge(file, *part, {}, {});
        added.resize(std::min<std::size_t>(added.size(), 1));
        return added;
    });
    return true;
}

ElementIds BehaviourDocument::all_elements() const {
    return canvas() != nullptr ? source::ids_of(canvas()->nodes) : ElementIds();
}

std::vector<std::string> BehaviourDocument::references() const {
    if (file_->scenario.level.empty()) return {};
    return {file_->scenario.level};
}

void BehaviourDocument::replace_reference(const std::string& from, const std::string& to) {
    edit("Change Level", [&](File& file) {
        if (file.scenario.level == from) file.scenario.level = to;
        return Ids();
    });
}

void BehaviourDocument::dependency_changed(const std::filesystem::path& /*file*/) {
    level_changed_ = true;
    request_refresh();
}

void BehaviourDocument::set_running(bool on) {
    running_ = on;
    recording_.reset();
    recording_is_stale_ = false;
    request_refresh();
}

void BehaviourDocument::restart() {
    from_the_start_ = true;
    request_refresh();
}

// The scenario is made even while nothing runs, since that checks it and gives the level's names to the
// menus.
void BehaviourDocument::refresh() {
    const bool goes_on = recording_ && !from_the_start_;
    const bool keeps_level = backdrop_ && !level_changed_ && backdrop_->reference == file_->scenario.level;
    run_in_background([this, file = file_, where = path(), files = snapshot_files(), runs = running_,
                       earlier = keeps_level ? backdrop_ : nullptr, tick = goes_on ? recording_->tick() : 0,
                       watched = recording_ ? recording_->watched : 0,
                       pokes = goes_on ? recording_->pokes()
                                       : std::vector<Poke>()](Progress& progress) -> BackgroundWork::Finish {
        Diagnostics problems;
        std::unique_ptr<behaviour::Scenario> scenario = behaviour::Scenario::create(
            *file, where, kSeed, *files, progress, problems, earlier ? earlier->bake : nullptr);
        const bool is_made = scenario != nullptr;
        const auto backdrop = is_made ? make_backdrop(file->scenario, scenario->level(), earlier) : earlier;
        std::shared_ptr<Recording> recording;
        if (is_made && runs) {
            recording = std::make_shared<Recording>(std::move(scenario), pokes);
            recording->watched = watched < recording->scenario().agents().size() ? watched : 0;
            while (recording->tick() < tick && !progress.cancelled()) recording->advance();
        }
        return [=, this] {
            if (!earlier) set_dependencies(files->requested());
            from_the_start_ = false;
            // After an error the last run stays, and so does its level.
            level_changed_ = level_changed_ && !is_made;
            if (is_made) backdrop_ = backdrop;
            if (is_made && running_) recording_ = recording;
            recording_is_stale_ = !is_made;
            set_problems(problems);
            Q_EMIT fields_changed();
            on_run();
        };
    });
}

}  // namespace ovenbird::editor::behaviours
