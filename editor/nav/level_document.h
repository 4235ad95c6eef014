// An open *.level.json: its edits, and the bake that follows them.
// Its elements are the level's own, the nodes that empties bring, and the objects within its meshes.
#pragma once

#include "editor/nav/level_store.h"
#include "editor/nav/navmesh_picture.h"
#include "editor/nav/scenery.h"
#include "editor/shell/document.h"

namespace ovenbird::editor {

class LevelDocument : public Document {
public:
    LevelDocument();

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
    /// What is placed in the level: no mesh, agent or rule.
    ElementIds all_elements() const override;
    std::vector<std::string> references() const override;
    void replace_reference(const std::string& from, const std::string& to) override;
    void dependency_changed(const std::filesystem::path& file) override;

    const LevelStore& store() const { return store_; }
    const source::Level& level() const { return store_.level(); }
    std::unordered_set<std::string> take_touched() { return store_.take_touched(); }

    /// The stem and a random ending.
    ElementId new_id(std::string_view stem) const;
    /// Adds or replaces an element, and selects it.
    void add(const QString& step_name, const Element& element);
    /// Replaces an element, in constant time. That accepts a proposal, and frees a node that it moves from
    /// its empty.
    void update(Element element);
    /// The same, for the many updates of one drag, which may change only where it is.
    void drag(Element element);
    /// For any other change. It costs a copy of the level.
    void rewrite(const QString& step_name, const std::function<void(source::Level&)>& change);
    void add_mesh(const std::filesystem::path& file);
    void add_profile(source::Profile profile);
    /// With nothing, the object goes back to the rules.
    void mark(const Scenery::Object& object, const std::optional<source::Marking>& marking);

    /// Replaces the proposals, once the next bake is done.
    void guess();
    ElementIds proposals() const;

    const Scenery& scenery() const { return *scenery_; }
    /// How far a mesh has moved since the scenery was made.
    Vec3 lag_of(const std::string& mesh) const;
    /// Null before the first.
    const std::shared_ptr<const nav::LevelBake>& bake() const { return bake_; }
    const NavmeshPicture& picture() const { return picture_; }
    /// The index of the shown agent in the bake.
    std::size_t shown_profile() const;
    void show_profile(std::string id);
    void set_colouring(Colouring colouring);

    /// After new scenery or a new bake.
    std::function<void()> on_preview = [] {};
    /// While set, it gives the fields that show when nothing is selected.
    std::function<std::vector<Field>()> play_fields;

private:
    struct Worker;

    void refresh() override;
    void load_scenery();
    void start_bake();
    void show_preview(bool outline_differs);
    void put(const QString& step_name, Element element, bool is_drag);

    LevelStore store_;
    std::shared_ptr<Worker> worker_;  ///< Only jobs touch it.
    std::shared_ptr<const Scenery> scenery_;
    source::Level scenery_source_;  ///< The meshes and rules that the scenery was made from.
    std::vector<std::filesystem::path> changed_files_;
    std::shared_ptr<const nav::LevelBake> bake_;
    NavmeshPicture picture_;
    std::string shown_profile_;
    Colouring colouring_ = Colouring::area;
    bool ground_changed_ = false;  ///< By a drag, since the last job started.
    bool guess_wanted_ = false;
};

}  // namespace ovenbird::editor
