// What every open source has: undo, a selection, problems and a preview. It knows no widget.
#pragma once

#include <QObject>
#include <QTimer>
#include <QUndoStack>
#include <memory>
#include <optional>
#include <unordered_set>

#include "editor/shell/background_work.h"
#include "editor/shell/field.h"
#include "formats/common/files.h"

namespace ovenbird::editor {

/// Unique within a document, and what a diagnostic's `element` names. Empty means the document itself.
using ElementId = std::string;
using ElementIds = std::vector<ElementId>;

struct OutlineItem {
    ElementId id;  ///< Empty for a heading, which selects its children.
    QString label;
    QString icon;
    bool dimmed = false;
    std::vector<OutlineItem> children;

    bool operator==(const OutlineItem&) const = default;
};

/// One change, which becomes (part of) a QUndoCommand. The two functions touch the contents and nothing else.
struct Edit {
    QString name;  ///< As in "Undo Move Node".
    std::function<void()> apply;
    std::function<void()> revert;
    /// Within a step, an edit replaces the `apply` of an earlier one with the same key, so that a long drag
    /// stays small. Use it only for edits that set a value outright, and that no keyless edit depends on.
    std::string merge_key;
    bool keeps_outline = false;  ///< Spares the outline a rebuild.
};

class Document : public QObject {
    Q_OBJECT

public:
    /// A new document is blank and valid, so its `write` is the text of a new file.
    Document();
    ~Document() override;

    // What a kind supplies.

    /// Replaces the contents, or reports errors and leaves them alone. It must accept all that `write` gives,
    /// and must not need the files that the text refers to.
    virtual bool read(std::string_view text, Diagnostics& diagnostics) = 0;
    virtual std::string write() const = 0;

    virtual bool contains(const ElementId& id) const = 0;
    virtual std::vector<OutlineItem> outline() const = 0;
    /// With an empty id, the document's own settings.
    virtual std::vector<Field> fields(const ElementId& id) = 0;

    /// What Rename starts from, or nothing when the element cannot be renamed.
    virtual std::optional<std::string> name_of(const ElementId& id) const = 0;
    virtual void rename(const ElementId& id, const std::string& name) = 0;
    virtual void remove(const ElementIds& ids) = 0;
    /// Text for the clipboard. Empty when none of them can be copied.
    virtual std::string copy(const ElementIds& ids) const = 0;
    /// Adds what `copy` gave here or in another document, and returns the new ids. Other text adds nothing.
    virtual ElementIds paste(std::string_view text) = 0;
    /// For Select All. By default, all of the outline.
    virtual ElementIds all_elements() const;

    /// The files that the document names, as it spells them.
    virtual std::vector<std::string> references() const { return {}; }
    /// Performs the edits that make it name another file, after a rename or in a copy saved elsewhere.
    virtual void replace_reference(const std::string& /*from*/, const std::string& /*to*/) {}
    /// One of `dependencies` changed on disk or in another tab. By default it refreshes.
    virtual void dependency_changed(const std::filesystem::path& file);

    // Editing.

    /// Applies the edit, as an undo step of its own or as part of the open one.
    void perform(Edit edit);
    /// The edits up to the matching `end_step` are one undo step, such as a drag. Steps nest, and the
    /// outermost gives the name. A step with no edits leaves nothing.
    void begin_step(const QString& name);
    void end_step();
    /// Reverts the open step and closes it, as Escape does to a drag. A later `end_step` does nothing.
    void cancel_step();
    bool in_step() const { return step_depth_ > 0; }
    void as_one_step(const QString& name, const std::function<void()>& edits);
    /// Replaces the contents as an undo step, or reports errors and does nothing.
    bool replace_text(const QString& step_name, const std::string& text, Diagnostics& diagnostics);
    QUndoStack& undo_stack() { return undo_stack_; }
    const QUndoStack& undo_stack() const { return undo_stack_; }

    /// In the order of selecting. Undo restores it, and what an edit removes leaves it.
    const ElementIds& selection() const { return selection_; }
    bool is_selected(const ElementId& id) const { return selected_.contains(id); }
    void select(ElementIds ids);
    void toggle_selected(const ElementId& id);

    // The preview.

    /// Calls `refresh` soon. Every edit does this.
    void request_refresh();
    /// Whether a refresh is due or running.
    bool busy() const { return refresh_timer_.isActive() || work_.busy(); }
    const BackgroundWork& work() const { return work_; }
    const Diagnostics& problems() const { return problems_; }
    /// The files that the preview read, as full paths. The shell watches them.
    const std::vector<std::filesystem::path>& dependencies() const { return dependencies_; }

    const std::filesystem::path& path() const { return path_; }
    void set_path(std::filesystem::path path) { path_ = std::move(path); }

    /// Gives a reader for one background job, which sees the other tabs' unsaved edits as they are now.
    std::function<std::shared_ptr<FileProvider>()> snapshot_files = [] {
        return std::make_shared<FileProvider>();
    };

Q_SIGNALS:
    /// After any edit, undo, redo or reload.
    void changed();
    void outline_changed();
    /// Fields show something new although nothing was edited, such as a result of the preview.
    void fields_changed();
    void selection_changed();
    void problems_changed();
    void dependencies_changed();
    void progress_changed();
    /// For the status bar: why an edit was refused, or what it did.
    void message(const QString& text);
    /// Asks the shell to show another file in a tab, and one of its elements unless that is empty.
    void open_requested(const QString& file, const QString& element);

protected:
    /// Starts the preview with `run_in_background`. Called after opening, after edits (also during a step,
    /// and again at its end) and when a dependency changes.
    virtual void refresh() = 0;
    /// Cancels the job before it. The job's `Finish` may use the document; the job itself may not.
    void run_in_background(BackgroundWork::Job job) { work_.start(std::move(job)); }
    void set_problems(Diagnostics problems);
    /// Usually FileProvider::requested().
    void set_dependencies(const std::vector<std::filesystem::path>& files);

private:
    class Step;
    void announce_change(bool keeps_outline);

    std::filesystem::path path_;
    QUndoStack undo_stack_;
    std::unique_ptr<Step> open_step_;
    int step_depth_ = 0;
    int quiet_depth_ = 0;  ///< Within `as_one_step`, changes are announced once, at its end.
    ElementIds selection_;
    std::unordered_set<ElementId> selected_;
    Diagnostics problems_;
    std::vector<std::filesystem::path> dependencies_;
    QTimer refresh_timer_;
    BackgroundWork work_;
};

}  // namespace ovenbird::editor
