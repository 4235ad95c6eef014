#include "editor/shell/document.h"

#include <algorithm>
#include <unordered_map>

#include "editor/shell/text.h"

namespace ovenbird::editor {
namespace {

void collect_ids(const std::vector<OutlineItem>& items, ElementIds& ids) {
    for (const OutlineItem& item : items) {
        if (!item.id.empty()) ids.push_back(item.id);
        collect_ids(item.children, ids);
    }
}

}  // namespace

/// Its edits are applied as they are added, so the redo that QUndoStack::push makes is skipped.
class Document::Step : public QUndoCommand {
public:
    Step(Document& document, const QString& name)
        : QUndoCommand(name), document_(document), selection_before_(document.selection()) {}

    bool empty() const { return edits_.empty(); }
    bool keeps_outline() const { return keeps_outline_; }

    void add(Edit edit) {
        edit.apply();
        keeps_outline_ = keeps_outline_ && edit.keeps_outline;
        if (!edit.merge_key.empty()) {
            const auto [earlier, is_new] = by_merge_key_.try_emplace(edit.merge_key, edits_.size());
            if (!is_new) {
                edits_[earlier->second].apply = std::move(edit.apply);
                return;
            }
        }
        edits_.push_back(std::move(edit));
    }

    void undo() override {
        for (auto edit = edits_.rbegin(); edit != edits_.rend(); ++edit) edit->revert();
        document_.announce_change(keeps_outline_);
        document_.select(selection_before_);
    }

    void redo() override {
        if (!std::exchange(pushed_, true)) {
            by_merge_key_ = {};
            selection_after_ = document_.selection();
            return;
        }
        for (const Edit& edit : edits_) edit.apply();
        document_.announce_change(keeps_outline_);
        document_.select(selection_after_);
    }

private:
    Document& document_;
    std::vector<Edit> edits_;
    std::unordered_map<std::string, std::size_t> by_merge_key_;
    ElementIds selection_before_;
    ElementIds selection_after_;
    bool keeps_outline_ = true;
    bool pushed_ = false;
};

Document::Document() {
    refresh_timer_.setSingleShot(true);
    connect(&refresh_timer_, &QTimer::timeout, this, [this] {
        refresh();
        Q_EMIT progress_changed();
    });
    work_.on_progress = [this] { Q_EMIT progress_changed(); };
}

Document::~Document() {
    // A stack that is destroyed signals that it is clean, by when the kind's part of this object is gone.
    undo_stack_.disconnect();
}

ElementIds Document::all_elements() const {
    ElementIds ids;
    collect_ids(outline(), ids);
    return ids;
}

void Document::dependency_changed(const std::filesystem::path&) {
    request_refresh();
}

void Document::perform(Edit edit) {
    const bool keeps_outline = edit.keeps_outline;
    begin_step(edit.name);
    open_step_->add(std::move(edit));
    if (quiet_depth_ == 0) announce_change(keeps_outline);
    end_step();
}

void Document::begin_step(const QString& name) {
    if (step_depth_++ == 0) open_step_ = std::make_unique<Step>(*this, name);
}

void Document::end_step() {
    if (step_depth_ == 0 || --step_depth_ > 0) return;
    std::unique_ptr<Step> step = std::move(open_step_);
    if (step->empty()) return;
    undo_stack_.push(step.release());
    request_refresh();
}

void Document::cancel_step() {
    step_depth_ = 0;
    const std::unique_ptr<Step> step = std::move(open_step_);
    if (step && !step->empty()) step->undo();
}

void Document::as_one_step(const QString& name, const std::function<void()>& edits) {
    begin_step(name);
    ++quiet_depth_;
    edits();
    if (--quiet_depth_ == 0 && open_step_ && !open_step_->empty())
        announce_change(open_step_->keeps_outline());
    end_step();
}

bool Document::replace_text(const QString& step_name, const std::string& text, Diagnostics& diagnostics) {
    cancel_step();
    const std::string before = write();
    if (!read(text, diagnostics)) return false;
    const auto restore = [this](const std::string& contents) {
        return [this, contents] {
            Diagnostics ignored;
            read(contents, ignored);
        };
    };
    if (write() != before) perform({step_name, restore(text), restore(before)});
    return true;
}

void Document::select(ElementIds ids) {
    std::unordered_set<ElementId> selected;
    std::erase_if(ids, [&](const ElementId& id) { return !contains(id) || !selected.insert(id).second; });
    if (ids == selection_) return;
    selection_ = std::move(ids);
    selected_ = std::move(selected);
    Q_EMIT selection_changed();
}

void Document::toggle_selected(const ElementId& id) {
    ElementIds ids = selection_;
    if (std::erase(ids, id) == 0) ids.push_back(id);
    select(std::move(ids));
}

void Document::request_refresh() {
    constexpr int kFrameMs = 15;
    // A drag refreshes once a frame at most.
    if (!in_step() || !refresh_timer_.isActive()) refresh_timer_.start(in_step() ? kFrameMs : 0);
}

void Document::set_problems(Diagnostics problems) {
    problems_ = std::move(problems);
    Q_EMIT problems_changed();
}

void Document::set_dependencies(const std::vector<std::filesystem::path>& files) {
    std::vector<std::filesystem::path> others;
    for (const std::filesystem::path& file : files) others.push_back(full_path(file));
    std::erase(others, path_);
    if (others == dependencies_) return;
    dependencies_ = std::move(others);
    Q_EMIT dependencies_changed();
}

void Document::announce_change(bool keeps_outline) {
    // The selection is pruned before anyone hears of the change, and they hear of that afterwards.
    const std::size_t removed = std::erase_if(
        selection_, [this](const ElementId& id) { return !contains(id) && selected_.erase(id) > 0; });
    request_refresh();
    Q_EMIT changed();
    if (!keeps_outline) Q_EMIT outline_changed();
    if (removed > 0) Q_EMIT selection_changed();
}

}  // namespace ovenbird::editor
