// An open *.behaviour.json, and the run of its scenario that follows its edits. The contents are immutable
// and replaced whole by each edit, so undo steps and background jobs share them.
#pragma once

#include "editor/behaviour/recording.h"
#include "editor/nav/navmesh_picture.h"
#include "editor/nav/scenery.h"
#include "editor/shell/document.h"

namespace ovenbird::editor::behaviours {

/// The scenario's level, ready to draw.
struct Backdrop {
    std::string reference;  ///< As the source spells it.
    std::shared_ptr<const nav::LevelBake> bake;
    std::size_t profile = 0;
    std::shared_ptr<const Scenery> scenery;
    NavmeshPicture picture;
};

class BehaviourDocument : public Document {
public:
    BehaviourDocument();

    const File& file() const { return *file_; }
    /// The behaviour that is on the canvas, and that new nodes go to. Null when the file has none.
    const source::Behaviour* canvas() const;
    void show_canvas(const Id& id) { canvas_ = id; }
    /// The last selected node of the canvas, or else its root.
    Id focus() const;

    /// One undo step, unless nothing changes. What `change` gives is then selected, unless that is nothing.
    void edit(const QString& name, const std::function<Ids(File&)>& change);
    /// The name is without its prefix. Says so when it is empty or taken.
    void change_id(const Id& id, const std::string& name);
    /// Adds the trees of a BehaviorTree.CPP file.
    bool import_trees(const std::filesystem::path& xml, Diagnostics& diagnostics);

    /// While it is on, each edit runs the scenario again up to the moment that was shown.
    void set_running(bool on);
    bool running() const { return running_; }
    /// From the first tick, without what the designer did to the last run.
    void restart();
    /// Null while nothing runs. After an error it stays the last run that could be made.
    Recording* recording() const { return recording_.get(); }
    bool recording_is_stale() const { return recording_is_stale_; }
    /// Null on the open plane, and until the level is baked.
    const Backdrop* backdrop() const { return backdrop_.get(); }
    /// After a new run, or a failure to make one.
    std::function<void()> on_run = [] {};
    /// They belong to the designer's session, and are not saved.
    std::set<Id> breakpoints;

    bool read(std::string_view text, Diagnostics& diagnostics) override;
    std::string write() const override { return source::write_behaviour_file(*file_); }
    bool contains(const ElementId& id) const override { return has_element(*file_, id); }
    std::vector<OutlineItem> outline() const override;
    std::vector<Field> fields(const ElementId& id) override;
    std::optional<std::string> name_of(const ElementId& id) const override;
    void rename(const ElementId& id, const std::string& name) override;
    void remove(const ElementIds& ids) override;
    std::string copy(const ElementIds& ids) const override;
    ElementIds paste(std::string_view text) override;
    /// Of the canvas.
    ElementIds all_elements() const override;
    std::vector<std::string> references() const override;
    void replace_reference(const std::string& from, const std::string& to) override;
    void dependency_changed(const std::filesystem::path& file) override;

private:
    void refresh() override;

    std::shared_ptr<const File> file_;
    Id canvas_;
    bool running_ = false;
    bool from_the_start_ = false;
    bool recording_is_stale_ = false;
    bool level_changed_ = false;
    std::shared_ptr<Recording> recording_;
    std::shared_ptr<const Backdrop> backdrop_;
};

}  // namespace ovenbird::editor::behaviours
