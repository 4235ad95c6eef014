// An open *.sound.json.
#pragma once

#include "editor/shell/document.h"
#include "editor/sound/key_edits.h"
#include "editor/sound/sound_preview.h"

namespace ovenbird::editor {

/// No source's id holds a "#".
inline const ElementId kListenerId = "#listener";

/// A source, or one of its keys.
struct SoundElement {
    std::size_t source = 0;
    std::optional<std::size_t> key;
};

class SoundDocument final : public Document {
public:
    using Change = std::function<void(source::SoundFile&)>;
    using KeysBySource = std::map<std::size_t, std::set<std::size_t>>;

    bool read(std::string_view text, Diagnostics& diagnostics) override;
    std::string write() const override;
    bool contains(const ElementId& id) const override;
    std::vector<OutlineItem> outline() const override;
    std::vector<Field> fields(const ElementId& id) override;
    std::optional<std::string> name_of(const ElementId& id) const override;
    void rename(const ElementId& id, const std::string& name) override;
    void remove(const ElementIds& ids) override;
    std::string copy(const ElementIds& ids) const override;
    ElementIds paste(std::string_view text) override;
    ElementIds all_elements() const override;
    std::vector<std::string> references() const override;
    void replace_reference(const std::string& from, const std::string& to) override;
    void dependency_changed(const std::filesystem::path& file) override;

    const source::SoundFile& sounds() const { return *sounds_; }
    const sound::Curve& curve(std::size_t source) const { return *curves_[source]; }
    const SoundPreview& preview() const { return preview_; }
    double length() const;

    std::optional<SoundElement> find(const ElementId& id) const;
    ElementId id_of(const SoundElement& element) const;
    /// A source stands for all its keys.
    KeysBySource keys_of(const ElementIds& ids) const;
    /// What was selected last, if it is a source or a key.
    std::optional<SoundElement> current() const;

    /// Between the world and the axes of a source's keys.
    Vec3 to_world(std::size_t source, Vec3 position) const;
    Vec3 from_world(std::size_t source, Vec3 position) const;

    /// Every edit goes through this. It refuses, with a message, one that would make the file invalid.
    bool change(const QString& name, const Change& edit, bool keeps_outline = false);
    /// Gives them free ids, and selects them.
    ElementIds add_sources(const QString& name, std::vector<source::SoundSource> sources);

    /// The scene as it is now, with the last preview's head and clips. Null without a head.
    std::shared_ptr<const LiveScene> live_scene(std::optional<std::size_t> steered = {}) const;

    std::function<void()> on_preview = [] {};

private:
    void refresh() override;
    void replace(std::shared_ptr<const source::SoundFile> sounds);
    std::vector<sound::SourceParts> parts() const;

    std::shared_ptr<const source::SoundFile> sounds_ = std::make_shared<source::SoundFile>();
    std::vector<std::shared_ptr<const sound::Curve>> curves_;
    std::shared_ptr<SoundPreviewer> previewer_ = std::make_shared<SoundPreviewer>();
    SoundPreview preview_;
};

}  // namespace ovenbird::editor
