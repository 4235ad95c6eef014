// An open *.shots.json, and the player that is trained after its edits.
#pragma once

#include <mutex>

#include "bakers/shots/baker.h"
#include "editor/shell/document.h"

namespace ovenbird::editor {

struct ShotsPreview {
    shots::Plan plan;
    shots::Contents contents;
    Bytes bytes;
    shots::Asset asset;  ///< Reads `bytes`.
    bool complete;       ///< False after a short training, which is all that an edit starts.
};

class ShotsDocument : public Document {
public:
    ShotsDocument();

    const source::ShotsFile& file() const { return *file_; }
    void edit(const QString& name, const std::function<void(source::ShotsFile&)>& change);
    void add_profile();

    /// The newest player, or null. `fields_changed` tells of a new one.
    const std::shared_ptr<const ShotsPreview>& preview() const { return preview_; }
    /// Whether the player was trained on the contents as they are now.
    bool is_current() const;
    /// Of the training that is running, or else of the player.
    std::vector<baked::shots::Epoch> epochs() const;
    /// Trains as a bake would, and holds the result to the quality thresholds.
    void train_fully();

    bool read(std::string_view text, Diagnostics& diagnostics) override;
    std::string write() const override { return source::write_shots_file(*file_); }
    bool contains(const ElementId& id) const override;
    std::vector<OutlineItem> outline() const override;
    std::vector<Field> fields(const ElementId& id) override;
    std::optional<std::string> name_of(const ElementId& id) const override;
    void rename(const ElementId& id, const std::string& name) override;
    void remove(const ElementIds& ids) override;
    std::string copy(const ElementIds& ids) const override;
    ElementIds paste(std::string_view text) override;
    std::vector<std::string> references() const override;
    void replace_reference(const std::string& from, const std::string& to) override;
    void dependency_changed(const std::filesystem::path& file) override;

protected:
    void refresh() override;

private:
    /// One training, shared with its thread.
    struct Run {
        source::ShotsFile source;
        bool complete = false;
        bool finished = false;
        Diagnostics problems;
        std::mutex mutex;  ///< For the epochs.
        std::vector<baked::shots::Epoch> epochs;
    };

    ElementIds add_profiles(const QString& step, std::vector<source::ShotProfile> profiles);
    void add_section_fields(std::string_view section, std::vector<Field>& fields);
    void start_run(bool complete);
    void show_problems();

    std::shared_ptr<const source::ShotsFile> file_;
    std::shared_ptr<const ShotsPreview> preview_;
    std::shared_ptr<Run> run_;
};

}  // namespace ovenbird::editor
