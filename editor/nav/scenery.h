// A level's meshes, ready to draw and to pick. Immutable, so a worker thread can make it.
#pragma once

#include <map>

#include "bakers/nav/level/level_baker.h"
#include "editor/viewport/bvh.h"
#include "editor/viewport/drawing.h"

namespace ovenbird::editor {

class Scenery {
public:
    /// All the parts of a mesh that share a name.
    struct Object {
        std::string id;  ///< "mesh id:name"
        std::string mesh;
        std::string name;
        source::Marking marking;  ///< Of its first part.
        Box bounds = kNoBox;
        std::vector<const nav::Model::Part*> parts;
    };
    struct Hit {
        Vec3 point;
        const Object* object;
    };

    Scenery() = default;
    /// Reuses the work of `earlier`, which may be null, for each mesh that is the same.
    Scenery(std::vector<nav::PlacedMesh> meshes, const Scenery* earlier);
    Scenery(const Scenery&) = delete;
    Scenery& operator=(const Scenery&) = delete;

    /// `offset_of` a mesh's id, if given, shows it moved.
    std::vector<Layer> layers(bool with_ignored,
                              const std::function<Vec3(const std::string&)>& offset_of = {}) const;
    /// The first surface at or below `cut`.
    std::optional<Hit> cast(const Ray& ray, float cut, bool with_ignored) const;

    /// Without what is ignored, unless that is all. Empty with no meshes.
    Box bounds() const { return bounds_; }
    /// Points that span what `bounds` holds more tightly than its corners do, for framing.
    std::vector<Vec3> extent() const;
    Box bounds_of_mesh(const std::string& id) const;
    const std::map<std::string, Object>& objects() const { return objects_; }
    const Object* find(const std::string& id) const;

private:
    struct Piece {
        nav::PlacedMesh mesh;
        std::shared_ptr<const Bvh> bvh;
        std::shared_ptr<const Drawing> solid;
        std::shared_ptr<const Drawing> ignored;
        std::vector<const Object*> owners;  ///< Of each part.
    };

    static void draw(Piece& piece);

    std::vector<Piece> pieces_;
    std::map<std::string, Object> objects_;
    Box bounds_ = kNoBox;
};

/// Adds a tint over the object.
void draw_highlight(Drawing& drawing, const Scenery::Object& object, Colour colour);

}  // namespace ovenbird::editor
