// An open *.quest.json: its edits, and the proof that follows them. It knows no widget.
#pragma once

#include "editor/quest/builder.h"
#include "editor/quest/story_scene.h"
#include "editor/shell/document.h"

namespace ovenbird::editor::quests {

class QuestDocument : public Document {
public:
    using Mutation = std::function<void(QuestFile&)>;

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
    std::vector<std::string> references() const override;
    void replace_reference(const std::string& from, const std::string& to) override;
    void dependency_changed(const std::filesystem::path& file) override;

    const QuestFile& file() const { return file_; }
    /// With the campaign's other files as the last build found them. It lasts until the next edit or build.
    const Catalogue& catalogue() const;
    graph::Scene scene(const StoryOptions& options = {}) const;

    /// The last build, which is behind the document while `is_building`. Null before the first.
    const std::shared_ptr<const Build>& build() const { return build_; }
    bool is_building() const { return building_; }
    /// What the verifier has said of `build` so far. The soft-lock verdict comes first. Null before that.
    const std::shared_ptr<const quest::Review>& proof() const { return proof_; }
    /// All that the verifier says of `build`. Null until it has finished.
    const std::shared_ptr<const quest::Review>& review() const { return review_; }

    /// One undo step, unless nothing changes. The mutation gets a copy, so `catalogue` stays valid meanwhile.
    void edit(const QString& name, const Mutation& mutate);
    /// As `edit`, for one element of this file and at a cost that does not grow with the file. It must keep
    /// the id.
    template <class Element>
    void change(const QString& name, const Id& id, const std::function<void(Element&)>& mutate);

    /// These select what they make, and return its id. `group` counts if it can hold the new element.
    Id add(Sort sort, QPointF at, const Id& group = {});
    Id add_counter(QPointF at);
    /// Makes a quest or a level of the members that it can hold, or with none a new one with a first step.
    Id add_group(Sort sort, const Ids& members, QPointF at);
    Id add_comment(const QRectF& box);
    /// Empty when the two cannot be joined.
    Id link(const Id& from, const Id& to);
    /// Adds what naturally comes after an element, joined to it.
    Id add_after(const Id& from, QPointF at);

    void move(const Ids& ids, QPointF offset, const Id& into = {});
    void arrange(const Ids& only);
    /// Removes quests and levels, but keeps their members.
    void ungroup(const Ids& ids);
    void change_id(const Id& id, const std::string& new_id);
    void change_meaning(const Link& link, Meaning meaning);
    /// Adds another file's elements, below this one's or around a point, and selects them.
    Ids insert(const QString& name, QuestFile part, std::optional<QPointF> centre = {});
    void open_file(std::size_t file, const Id& element = {});

    /// Where a paste goes. With nothing, it goes beside the originals.
    std::function<std::optional<QPointF>()> paste_point;

protected:
    void refresh() override;

private:
    /// As `edit`, but first stores the positions that were only guessed, so that the drawing stays as it is.
    void draw(const QString& name, const Mutation& mutate);
    Id make(const QString& name, const std::function<Id(QuestFile&)>& maker);
    std::string fresh_title(const QString& noun) const;
    void take_build(std::shared_ptr<const Build> build);
    void prove();
    void take_proof(std::shared_ptr<const quest::Review> proof);

    QuestFile file_;
    mutable std::optional<Catalogue> catalogue_;
    mutable StoryMemory drawn_;

    std::shared_ptr<Builder> builder_ = std::make_shared<Builder>();
    /// The path and the contents, less the drawing, that the last build started from.
    std::shared_ptr<const quest::SourceFile> started_;
    bool building_ = true;
    std::shared_ptr<const Build> build_;
    std::shared_ptr<const Build> readable_build_;  ///< The last that could read all its files.
    std::shared_ptr<const quest::Review> proof_;
    std::shared_ptr<const quest::Review> review_;
};

template <class Element>
void QuestDocument::change(const QString& name, const Id& id, const std::function<void(Element&)>& mutate) {
    const Entry* entry = catalogue().find(id);
    if (entry == nullptr || !entry->is_own()) return;
    const Element& before = catalogue().get<Element>(*entry);
    Element after = before;
    mutate(after);
    if (after == before) return;
    const auto setter = [this, index = entry->index](const Element& value) {
        return [this, index, value] { list_of<Element>(file_)[index] = value; };
    };
    perform({name, setter(after), setter(before)});
}

}  // namespace ovenbird::editor::quests
