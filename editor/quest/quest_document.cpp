// What the shell asks of the document, and its proof. quest_commands.cpp has the edits.
#include "editor/quest/quest_document.h"

#include "editor/quest/file_change.h"
#include "editor/quest/quest_fields.h"
#include "editor/shell/text.h"

namespace ovenbird::editor::quests {

bool QuestDocument::read(std::string_view text, Diagnostics& diagnostics) {
    std::optional<QuestFile> file = source::read_quest_file(text, path(), diagnostics);
    if (!file) return false;
    file_ = std::move(*file);
    catalogue_.reset();
    drawn_ = {};
    return true;
}

std::string QuestDocument::write() const {
    return source::write_quest_file(file_);
}

const Catalogue& QuestDocument::catalogue() const {
    if (catalogue_) return *catalogue_;
    std::vector<const quest::SourceFile*> others;
    for (std::size_t index = 0; readable_build_ && index < readable_build_->sources.size(); ++index) {
        if (index != readable_build_->own) others.push_back(&readable_build_->sources[index]);
    }
    return catalogue_.emplace(file_, others);
}

graph::Scene QuestDocument::scene(const StoryOptions& options) const {
    return story_scene(catalogue(), options, drawn_);
}

bool QuestDocument::contains(const ElementId& id) const {
    if (catalogue().find(id) != nullptr) return true;
    const std::optional<Link> link = Link::parse(id);
    return link && meaning_of(catalogue(), *link);
}

std::vector<OutlineItem> QuestDocument::outline() const {
    const Catalogue& elements = catalogue();
    std::unordered_map<Id, std::vector<const Entry*>> members;
    std::array<OutlineItem, 4> headings{{{{}, "Items and counters", "quest-item"},
                                         {{}, "Plain net", "quest-net"},
                                         {{}, "Migration rules", "quest-migration"},
                                         {{}, "Comments", "comment"}}};
    const std::function<OutlineItem(const Entry&)> item_of = [&](const Entry& entry) {
        OutlineItem item{entry.id, elements.name(entry.id), elements.icon(entry)};
        if (!entry.is_group()) return item;
        for (const Entry* member : members[entry.id]) item.children.push_back(item_of(*member));
        return item;
    };
    for (const Entry& entry : elements.all()) {
        if (!entry.is_own() || entry.sort == Sort::arc) continue;
        if (entry.parent != nullptr || entry.sort == Sort::level) {
            const Entry* parent = entry.parent == nullptr ? nullptr : elements.find(*entry.parent);
            const bool is_held = parent != nullptr && parent->is_own() && can_hold(parent->sort, entry.sort);
            members[is_held ? parent->id : Id()].push_back(&entry);
        } else {
            const std::size_t heading = entry.sort == Sort::item        ? 0
                                        : entry.sort == Sort::migration ? 2
                                        : entry.sort == Sort::comment   ? 3
                                                                        : 1;
            headings[heading].children.push_back(item_of(entry));
        }
    }
    std::vector<OutlineItem> items;
    for (const Entry* entry : members[{}]) items.push_back(item_of(*entry));
    for (OutlineItem& heading : headings) {
        if (!heading.children.empty()) items.push_back(std::move(heading));
    }
    return items;
}

std::vector<Field> QuestDocument::fields(const ElementId& id) {
    return fields_of(*this, id);
}

std::vector<std::string> QuestDocument::references() const {
    std::vector<std::string> files = file_.includes;
    for (const source::QuestLevel& level : file_.levels) {
        if (!level.navigation.empty()) files.push_back(level.navigation);
    }
    return files;
}

void QuestDocument::replace_reference(const std::string& from, const std::string& to) {
    edit("Update File Name", [&](QuestFile& file) {
        std::ranges::replace(file.includes, from, to);
        for (source::QuestLevel& level : file.levels) {
            if (level.navigation == from) level.navigation = to;
        }
    });
}

void QuestDocument::open_file(std::size_t file, const Id& element) {
    Q_EMIT open_requested(path_to_qt(catalogue().path(file)), to_qt(element));
}

void QuestDocument::edit(const QString& name, const Mutation& mutate) {
    const auto change = std::make_shared<const FileChange>(file_, mutate);
    if (change->empty()) return;
    perform({name,
             [this, change] {
                 catalogue_.reset();
                 change->apply(file_);
             },
             [this, change] {
                 catalogue_.reset();
                 change->revert(file_);
             }});
}

void QuestDocument::dependency_changed(const std::filesystem::path& file) {
    builder_->file_changed(file);
    started_.reset();
    request_refresh();
}

void QuestDocument::refresh() {
    const auto story =
        std::make_shared<const quest::SourceFile>(quest::SourceFile{path(), without_drawing(file_)});
    if (started_ && started_->path == story->path && started_->content == story->content) return;
    started_ = story;
    building_ = true;
    run_in_background([this, builder = builder_, story,
                       readers = Builder::Readers{snapshot_files(), snapshot_files(), snapshot_files()}](
                          Progress& progress) {
        const auto build = std::make_shared<const Build>(builder->build(*story, readers, progress));
        return [this, build] { take_build(build); };
    });
}

void QuestDocument::take_build(std::shared_ptr<const Build> build) {
    building_ = false;
    build_ = std::move(build);
    proof_.reset();
    review_.reset();
    if (!build_->sources.empty()) {
        catalogue_.reset();
        readable_build_ = build_;
        select(selection());
    }
    set_dependencies(build_->files_read);
    if (build_->campaign) prove();
    set_problems(build_->diagnostics);
    Q_EMIT fields_changed();
}

void QuestDocument::prove() {
    run_in_background([this, build = build_](Progress& progress) {
        const auto on_verdict = [&](const quest::Review& so_far) {
            if (progress.cancelled()) return;
            // The document waits for this job before it dies, and takes its queued calls with it.
            QMetaObject::invokeMethod(
                this,
                [this, build, proof = std::make_shared<const quest::Review>(so_far)] {
                    if (build == build_) take_proof(proof);
                },
                Qt::QueuedConnection);
        };
        return [this, review = std::make_shared<const quest::Review>(
                          quest::review(*build->campaign, {}, progress, on_verdict))] {
            review_ = review;
            take_proof(review);
            Q_EMIT fields_changed();
        };
    });
}

void QuestDocument::take_proof(std::shared_ptr<const quest::Review> proof) {
    proof_ = std::move(proof);
    Diagnostics problems = build_->diagnostics;
    for (const quest::Finding& finding : proof_->findings) problems.add(finding.diagnostic);
    set_problems(std::move(problems));
}

}  // namespace ovenbird::editor::quests
