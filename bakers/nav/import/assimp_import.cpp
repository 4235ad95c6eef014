// The one file that sees Assimp.
#include <assimp/MemoryIOWrapper.h>
#include <assimp/config.h>
#include <assimp/postprocess.h>
#include <assimp/scene.h>
#include <fmt/core.h>

#include <algorithm>
#include <assimp/Importer.hpp>
#include <charconv>
#include <map>
#include <set>

#include "bakers/nav/import/affine.h"
#include "bakers/nav/import/screening.h"
#include "formats/common/text.h"
#include "formats/source/document.h"

namespace ovenbird::nav {
namespace fs = std::filesystem;
namespace {

/// glTF names its buffers by URI, and Assimp passes them on as they are.
std::string percent_decoded(std::string_view uri) {
    std::string text;
    for (std::size_t at = 0; at < uri.size(); ++at) {
        const char* digits = uri.data() + at + 1;
        unsigned char code = 0;
        const bool escaped = uri[at] == '%' && at + 2 < uri.size() &&
                             std::from_chars(digits, digits + 2, code, 16).ptr == digits + 2;
        text += escaped ? static_cast<char>(code) : uri[at];
        if (escaped) at += 2;
    }
    return text;
}

/// Serves Assimp from a FileProvider, reading each file once.
class ProvidedFiles final : public Assimp::IOSystem {
public:
    ProvidedFiles(FileProvider& files, const fs::path& mesh, Bytes bytes) : files_(files), mesh_(mesh) {
        loaded_[mesh.lexically_normal()] = std::move(bytes);
    }

    bool Exists(const char* name) const override { return load(name).has_value(); }
    char getOsSeparator() const override { return '/'; }
    void Close(Assimp::IOStream* stream) override { delete stream; }

    Assimp::IOStream* Open(const char* name, const char* /*mode*/) override {
        const std::optional<Bytes>& bytes = load(name);
        if (!bytes) return nullptr;
        return new Assimp::MemoryIOStream(reinterpret_cast<const std::uint8_t*>(bytes->data()),
                                          bytes->size());
    }

private:
    const std::optional<Bytes>& load(const char* name) const {
        fs::path path = to_path(*name != 0 ? name : ".").lexically_normal();
        if (!loaded_.contains(path)) {
            const bool by_uri = has_suffix(mesh_, ".gltf") || has_suffix(mesh_, ".glb");
            const std::string reference = source::relative_path(mesh_, path);
            path = source::resolve_path(mesh_, by_uri ? percent_decoded(reference) : reference);
        }
        const auto [entry, is_new] = loaded_.try_emplace(path);
        Diagnostics ignored;  // Assimp says which files it cannot do without.
        if (is_new) entry->second = files_.read(path, ignored);
        if (is_new && entry->second && has_suffix(path, ".mtl"))
            entry->second = to_bytes(std::string(as_text(*entry->second)) + '\n');
        return entry->second;
    }

    FileProvider& files_;
    fs::path mesh_;
    mutable std::map<fs::path, std::optional<Bytes>> loaded_;
};

Affine to_affine(const aiMatrix4x4& m) {
    return {{{{m.a1, m.a2, m.a3, m.a4}, {m.b1, m.b2, m.b3, m.b4}, {m.c1, m.c2, m.c3, m.c4}}}};
}

/// Assimp reports an FBX file's units and axes, and leaves them to us.
Affine declared_frame(const aiScene& scene, const fs::path& file) {
    if (!has_suffix(file, ".fbx") || scene.mMetaData == nullptr) return {};
    const auto setting = [&](const char* key, auto value) {
        scene.mMetaData->Get(key, value);
        return value;
    };
    const double metres = setting("UnitScaleFactor", double{setting("UnitScaleFactor", 1.0F)}) / 100;
    const std::array axes{setting("CoordAxis", 0), setting("UpAxis", 1), setting("FrontAxis", 2)};
    const std::array signs{setting("CoordAxisSign", 1), setting("UpAxisSign", 1),
                           setting("FrontAxisSign", 1)};
    if (!std::ranges::is_permutation(axes, std::array{0, 1, 2}))
        return Affine::scaling(metres, metres, metres);
    Affine frame = Affine::scaling(0, 0, 0);
    for (std::size_t row = 0; row < 3; ++row)
        frame.rows[row][static_cast<std::size_t>(axes[row])] = signs[row] < 0 ? -metres : metres;
    return frame;
}

/// Names go into JSON, which must be UTF-8. Older tools write Latin-1, whose bytes are spelt out.
std::string name_of(const aiString& text) {
    const std::string_view name = text.C_Str();
    std::string clean;
    for (std::size_t at = 0; at < name.size();) {
        const auto lead = static_cast<unsigned char>(name[at]);
        const std::size_t length = lead < 0x80   ? 1
                                   : lead < 0xC2 ? 0
                                   : lead < 0xE0 ? 2
                                   : lead < 0xF0 ? 3
                                   : lead < 0xF5 ? 4
                                                 : 0;
        const std::string_view letter = name.substr(at, length);
        const bool valid = length > 0 && letter.size() == length &&
                           std::ranges::all_of(letter.substr(1), [](char c) { return (c & 0xC0) == 0x80; });
        clean += valid ? std::string(letter) : fmt::format("%{:02X}", lead);
        at += valid ? length : 1;
    }
    return clean;
}

/// Empty for the nodes that Assimp adds or names itself.
std::string given_name(const aiNode& node) {
    std::string name = name_of(node.mName);
    const bool made_up = name.find("$AssimpFbx$") != std::string::npos ||
                         name.starts_with("$ColladaAutoName$") || name.starts_with("nodes[") ||
                         name.starts_with("<STL_");
    return made_up ? std::string() : name;
}

class Flattener {
public:
    Flattener(const aiScene& scene, const fs::path& file, Diagnostics& diagnostics)
        : scene_(scene), file_(file), diagnostics_(diagnostics) {
        for (const aiCamera* camera : std::span(scene.mCameras, scene.mNumCameras))
            taken_.insert(name_of(camera->mName));
        for (const aiLight* light : std::span(scene.mLights, scene.mNumLights))
            taken_.insert(name_of(light->mName));
        for (const aiMesh* mesh : std::span(scene.mMeshes, scene.mNumMeshes)) {
            for (const aiBone* bone : std::span(mesh->mBones, mesh->mNumBones))
                taken_.insert(name_of(bone->mName));
        }
    }

    std::optional<Model> run() {
        if (count_triangles(*scene_.mRootNode) > kMaxTriangles) {
            fail("mesh.too-large", fmt::format("the file has more triangles than the limit of {} million",
                                               kMaxTriangles / 1'000'000));
            return std::nullopt;
        }
        if (!visit(*scene_.mRootNode, declared_frame(scene_, file_))) return std::nullopt;
        if (!model_.parts.empty() || !model_.empties.empty()) return std::move(model_);
        fail("mesh.empty", "the file has no triangles");
        return std::nullopt;
    }

private:
    bool fail(std::string code, std::string message) {
        diagnostics_.error(std::move(code), std::move(message), file_);
        return false;
    }

    std::size_t count_triangles(const aiNode& node) const {
        std::size_t count = 0;
        for (const unsigned mesh : std::span(node.mMeshes, node.mNumMeshes))
            count += mesh < scene_.mNumMeshes ? scene_.mMeshes[mesh]->mNumFaces : 0;
        for (const aiNode* child : std::span(node.mChildren, node.mNumChildren))
            count += count_triangles(*child);
        return count;
    }

    bool visit(const aiNode& node, const Affine& parent) {
        const Affine transform = parent * to_affine(node.mTransformation);
        const std::string name = given_name(node);
        ++instance_;
        for (const unsigned mesh : std::span(node.mMeshes, node.mNumMeshes)) {
            if (mesh >= scene_.mNumMeshes)
                return fail("mesh.malformed", "an object names a mesh that does not exist");
            if (!add_part(*scene_.mMeshes[mesh], name, transform)) return false;
        }
        // In OBJ, a group with no faces is no empty: it has no position.
        if (node.mNumMeshes == 0 && node.mNumChildren == 0 && !name.empty() && !has_suffix(file_, ".obj") &&
            !taken_.contains(name) && (&node != scene_.mRootNode || !node.mTransformation.IsIdentity())) {
            add_empty(name, transform);
        }
        // The root is often named after the file, which a rule on object names does not mean.
        const bool is_group =
            !name.empty() && (&node != scene_.mRootNode || name != to_utf8(file_.filename()));
        if (is_group) groups_.push_back(name);
        for (const aiNode* child : std::span(node.mChildren, node.mNumChildren)) {
            if (!visit(*child, transform)) return false;
        }
        if (is_group) groups_.pop_back();
        return true;
    }

    void add_empty(const std::string& name, const Affine& transform) {
        const std::size_t copy = ++copies_[name];
        Model::Empty empty{copy == 1 ? name : fmt::format("{}#{}", name, copy), {}, {0, 0, -1}, {0, 1, 0}};
        transform_empty(empty, transform);
        model_.empties.push_back(std::move(empty));
    }

    bool add_part(const aiMesh& mesh, const std::string& name, const Affine& transform) {
        Model::Part part{.name = name, .groups = groups_, .instance = instance_};
        if (part.name.empty()) part.name = name_of(mesh.mName);
        if (part.name.empty()) part.name = to_utf8(file_.stem());
        for (const aiFace& face : std::span(mesh.mFaces, mesh.mNumFaces)) {
            if (face.mNumIndices == 3)
                part.triangles.push_back({face.mIndices[0], face.mIndices[1], face.mIndices[2]});
        }
        if (part.triangles.empty()) return true;
        for (const aiVector3D& v : std::span(mesh.mVertices, mesh.mNumVertices))
            part.vertices.push_back({v.x, v.y, v.z});
        if (mesh.mMaterialIndex < scene_.mNumMaterials) {
            const aiMaterial& material = *scene_.mMaterials[mesh.mMaterialIndex];
            aiString material_name;
            if (material.Get(AI_MATKEY_NAME, material_name) == AI_SUCCESS)
                part.material = name_of(material_name);
            aiColor4D colour;
            if (material.Get(AI_MATKEY_COLOR_DIFFUSE, colour) == AI_SUCCESS)
                part.colour = {colour.r, colour.g, colour.b};
        }
        if (!transform_part(part, transform)) {
            return fail("mesh.not-finite",
                        fmt::format("the transform of the object \"{}\" is NaN or infinite", part.name));
        }
        model_.parts.push_back(std::move(part));
        return true;
    }

    const aiScene& scene_;
    const fs::path& file_;
    Diagnostics& diagnostics_;
    Model model_;
    std::vector<std::string> groups_;
    std::set<std::string> taken_;  ///< By cameras, lights and bones, which are no empties.
    std::map<std::string, std::size_t> copies_;
    std::uint32_t instance_ = 0;
};

/// Before triangulation, which trusts them.
bool check_vertices(const aiMesh& mesh, const fs::path& file, Diagnostics& diagnostics) {
    const std::string name = name_of(mesh.mName);
    const std::string of = name.empty() ? "" : fmt::format(" of \"{}\"", name);
    const unsigned count = mesh.mVertices != nullptr ? mesh.mNumVertices : 0;
    for (unsigned index = 0; index < count; ++index) {
        const aiVector3D& v = mesh.mVertices[index];
        if (is_finite({v.x, v.y, v.z})) continue;
        diagnostics.error("mesh.not-finite", fmt::format("vertex {}{} is NaN or infinite", index + 1, of),
                          file);
        return false;
    }
    for (unsigned index = 0; index < mesh.mNumFaces; ++index) {
        const std::span corners(mesh.mFaces[index].mIndices, mesh.mFaces[index].mNumIndices);
        if (!corners.empty() && std::ranges::max(corners) < count) continue;
        diagnostics.error("mesh.malformed",
                          fmt::format("face {}{} names a vertex that does not exist", index + 1, of), file);
        return false;
    }
    return true;
}

bool has_polygons(const aiMesh* mesh) {
    return std::ranges::any_of(std::span(mesh->mFaces, mesh->mNumFaces),
                               [](const aiFace& face) { return face.mNumIndices > 3; });
}

}  // namespace

bool is_mesh_file(const fs::path& file) {
    return file.has_extension() &&
           Assimp::Importer().IsExtensionSupported(to_lower(to_utf8(file.extension())));
}

std::optional<Model> import_model(const fs::path& file, FileProvider& files, Diagnostics& diagnostics) {
    std::optional<Bytes> bytes = files.read(file, diagnostics);
    if (bytes) bytes = screen_mesh_file(file, std::move(*bytes), diagnostics);
    if (!bytes) return std::nullopt;

    Assimp::Importer importer;
    importer.SetIOHandler(new ProvidedFiles(files, file, std::move(*bytes)));  // The importer deletes it.
    importer.SetPropertyBool(AI_CONFIG_IMPORT_NO_SKELETON_MESHES, true);
    importer.SetPropertyBool(AI_CONFIG_IMPORT_COLLADA_USE_COLLADA_NAMES, true);
    importer.SetPropertyBool(AI_CONFIG_IMPORT_FBX_READ_ANIMATIONS, false);
    importer.SetPropertyBool(AI_CONFIG_IMPORT_FBX_READ_TEXTURES, false);
    const aiScene* scene = importer.ReadFile(to_utf8(file), 0);
    if (scene != nullptr) {
        const std::span meshes(scene->mMeshes, scene->mNumMeshes);
        for (const aiMesh* mesh : meshes) {
            if (!check_vertices(*mesh, file, diagnostics)) return std::nullopt;
        }
        if (std::ranges::any_of(meshes, has_polygons))
            scene = importer.ApplyPostProcessing(aiProcess_Triangulate);
    }
    if (scene == nullptr || scene->mRootNode == nullptr) {
        // Of broken JSON, Assimp says only that it has no reader for it.
        const std::optional<Bytes> text =
            has_suffix(file, ".gltf") ? files.read(file, diagnostics) : std::nullopt;
        if (text && !json::parse(as_text(*text), file, diagnostics)) return std::nullopt;
        diagnostics.error("mesh.unreadable",
                          fmt::format("cannot read the mesh, which may be damaged or cut short: {}",
                                      importer.GetErrorString()),
                          file);
        return std::nullopt;
    }
    return Flattener(*scene, file, diagnostics).run();
}

}  // namespace ovenbird::nav
