#include <assimp/scene.h>
#include <fmt/core.h>

#include <assimp/Exporter.hpp>
#include <assimp/Importer.hpp>
#include <numbers>

#include "bakers/nav/import/affine.h"
#include "tests/support/support.h"

namespace ovenbird::nav {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

constexpr std::string_view kSquare = "v 0 0 0\nv 0 0 2\nv 3 0 2\nv 3 0 0\nf 1 2 3 4\n";

/// Seen from above. Faces that look down count against it.
double area_facing_up(const Model::Part& part) {
    double sum = 0;
    for (const auto& [a, b, c] : part.triangles)
        sum += cross(part.vertices[b] - part.vertices[a], part.vertices[c] - part.vertices[a]).y / 2;
    return sum;
}

MATCHER_P(IsNear, point, "") {
    *result_listener << fmt::format("({}, {}, {})", arg.x, arg.y, arg.z);
    return length(arg - point) < 1e-4F;
}

class Import : public testing::Test {
protected:
    std::optional<Model> attempt(const std::string& name, std::string_view text) {
        diagnostics = {};
        return import_model(folder.write(name, text), files, diagnostics);
    }

    Model model_of(const std::string& name, std::string_view text) {
        std::optional<Model> model = attempt(name, text);
        EXPECT_EQ(test::printed(diagnostics), "");
        return std::move(model).value();
    }

    std::string refusal(const std::string& name, std::string_view text) {
        EXPECT_FALSE(attempt(name, text)) << text;
        EXPECT_THAT(test::printed(diagnostics), HasSubstr(name));
        return test::printed(diagnostics);
    }

    /// One triangle of area 1 that faces up, under the given nodes.
    std::string gltf(std::string_view nodes, float first = 0) {
        const std::array<float, 9> corners{first, 0, 0, 0, 0, 1, 2, 0, 0};
        folder.write("mesh data.bin", {reinterpret_cast<const char*>(corners.data()), sizeof corners});
        return fmt::format(
            R"({{"asset": {{"version": "2.0"}}, "scene": 0, "scenes": [{{"nodes": [0]}}], "nodes": [{}],
            "meshes": [{{"primitives": [{{"attributes": {{"POSITION": 0}}, "material": 0}}]}}],
            "materials": [{{"name": "Mud", "pbrMetallicRoughness": {{"baseColorFactor": [0.5, 0.25, 0, 1]}}}}],
            "cameras": [{{"type": "perspective", "perspective": {{"yfov": 1, "znear": 1}}}}],
            "accessors": [{{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"}}],
            "bufferViews": [{{"buffer": 0, "byteLength": 36}}],
            "buffers": [{{"uri": "mesh%20data.bin", "byteLength": 36}}]}})",
            nodes);
    }

    /// A cut that loses nothing, such as a last line break, may pass.
    void expect_cuts_refused(const std::string& name, std::string_view whole) {
        const std::vector<Vec3> vertices = model_of(name, whole).parts.at(0).vertices;
        for (std::size_t size = 1; size < whole.size(); size += whole.size() / 41) {
            if (const std::optional<Model> cut = attempt(name, whole.substr(0, size))) {
                EXPECT_EQ(cut->parts.at(0).vertices, vertices) << size;
            } else {
                EXPECT_THAT(test::codes(diagnostics),
                            ElementsAre(testing::AnyOf("mesh.truncated", "mesh.malformed")))
                    << size;
            }
        }
    }

    test::TempFolder folder;
    FileProvider files;
    Diagnostics diagnostics;
};

TEST_F(Import, ObjKeepsObjectsAndMaterialsAndRecordsItsLibrary) {
    folder.write("colours.mtl", "\xEF\xBB\xBFnewmtl Grass\nKd 0 1 0");
    const Model model = model_of(
        "a.obj",
        fmt::format(
            "mtllib colours.mtl\no Lawn\nusemtl Grass\n{}g Nothing\no Path\nusemtl Gravel\nf -4 -3 -2\n",
            kSquare));
    ASSERT_EQ(model.parts.size(), 2);
    EXPECT_EQ(model.parts[0].name, "Lawn");
    EXPECT_EQ(model.parts[0].material, "Grass");
    EXPECT_THAT(model.parts[0].colour, ElementsAre(0, 1, 0));
    EXPECT_THAT(model.parts[0].groups, testing::IsEmpty());
    EXPECT_EQ(area_facing_up(model.parts[0]), 6);
    EXPECT_EQ(model.parts[1].name, "Path");
    EXPECT_EQ(model.parts[1].material, "Gravel");
    EXPECT_THAT(model.empties, testing::IsEmpty());
    EXPECT_THAT(files.requested(), ElementsAre(folder / "a.obj", folder / "colours.mtl"));
}

TEST_F(Import, ObjAsPeopleSaveIt) {
    for (const char* text :
         {"\xEF\xBB\xBFv 0 0 0\r\nv 0 0 2\r\nv 3 0 2\r\nv 3 0 0\r\nf 1 2 3 4",
          "v 0 0 0\rv 0 0 2\rv 3 0 2\rv 3 0 0\rf 1 2 3 4\r",
          "  v\t0 0 0 # corner\n\n\tv 0 0 2,0\nv +3 0 2e0 1 1 1\nv 3. .0 0\n f 1//1 2//1 \\\n 3//1 4//1\n",
          "mtllib gone.mtl\nV 0 0 0\nV 0 0 2\nV 3 0 2\nV 3 0 0\nF 1 2 3 4\nv 9 9 9"}) {
        EXPECT_EQ(area_facing_up(model_of("A.OBJ", text).parts.at(0)), 6) << text;
    }
}

TEST_F(Import, ConcaveFacesKeepTheirShape) {
    const Model model =
        model_of("l.obj", "v 2 0 1\nv 2 0 0\nv 0 0 0\nv 0 0 2\nv 1 0 2\nv 1 0 1\nf 1 2 3 4 5 6\n");
    for (const auto& triangle : model.parts.at(0).triangles)
        EXPECT_GE(area_facing_up({.vertices = model.parts[0].vertices, .triangles = {triangle}}), 0);
    EXPECT_EQ(area_facing_up(model.parts[0]), 3);
}

TEST_F(Import, GltfInstancesMirrorsAndEmpties) {
    const Model model = model_of("a.gltf", gltf(R"(
        {"name": "Yard", "translation": [10, 0, 0], "children": [1, 2, 3, 4, 5]},
        {"name": "Slab", "mesh": 0},
        {"name": "Mirrored", "mesh": 0, "scale": [-2, 1, 1], "translation": [0, 1, 0]},
        {"name": "Spawn", "translation": [1, 2, 3], "rotation": [0, 0.70710678, 0, 0.70710678]},
        {"name": "Camera", "camera": 0}, {})"));
    ASSERT_EQ(model.parts.size(), 2);
    EXPECT_EQ(model.parts[0].bounds, (Box{{10, 0, 0}, {12, 0, 1}}));
    EXPECT_EQ(model.parts[1].bounds, (Box{{6, 1, 0}, {10, 1, 1}}));
    EXPECT_EQ(area_facing_up(model.parts[1]), 2);
    EXPECT_EQ(model.parts[1].material, "Mud");
    EXPECT_THAT(model.parts[1].groups, ElementsAre("Yard"));
    ASSERT_EQ(model.empties.size(), 1);
    EXPECT_EQ(model.empties[0].name, "Spawn");
    EXPECT_THAT(model.empties[0].position, IsNear(Vec3{11, 2, 3}));
    EXPECT_THAT(model.empties[0].forward, IsNear(Vec3{-1, 0, 0}));
    EXPECT_THAT(files.requested(), testing::Contains(folder / "mesh data.bin"));

    Scene scene;
    add_to_scene(scene, model);
    EXPECT_THAT(scene.object_starts, ElementsAre(0, 1));
}

TEST_F(Import, ColladaDeclaresItsUnitsAndUpAxis) {
    const Model model = model_of("a.dae", R"(<?xml version="1.0"?>
<COLLADA xmlns="http://www.collada.org/2005/11/COLLADASchema" version="1.4.1">
<asset><unit meter="0.5" name="half"/><up_axis>Z_UP</up_axis></asset>
<library_geometries><geometry id="g"><mesh>
<source id="p"><float_array id="f" count="9">0 0 2 4 0 2 0 6 2</float_array><technique_common>
<accessor source="#f" count="3" stride="3"><param name="X" type="float"/><param name="Y" type="float"/>
<param name="Z" type="float"/></accessor></technique_common></source>
<vertices id="v"><input semantic="POSITION" source="#p"/></vertices>
<triangles count="1"><input semantic="VERTEX" source="#v" offset="0"/><p>0 1 2</p></triangles>
</mesh></geometry></library_geometries>
<library_visual_scenes><visual_scene id="s"><node id="n1" name="Deck"><instance_geometry url="#g"/></node>
<node id="n2" name="Cover"><translate>2 4 6</translate></node></visual_scene></library_visual_scenes>
<scene><instance_visual_scene url="#s"/></scene></COLLADA>)");
    EXPECT_EQ(model.parts.at(0).name, "Deck");
    EXPECT_EQ(model.parts.at(0).bounds, (Box{{0, 1, -3}, {2, 1, 0}}));
    EXPECT_THAT(model.empties.at(0).position, IsNear(Vec3{1, 3, -2}));
}

TEST_F(Import, FbxDeclaresItsUnitsAndUpAxis) {
    const Model model = model_of("a.fbx", R"(; FBX 7.4.0 project file
FBXHeaderExtension:  {
  FBXVersion: 7400
}
GlobalSettings:  {
  Properties70:  {
    P: "UpAxis", "int", "Integer", "",2
    P: "UpAxisSign", "int", "Integer", "",1
    P: "FrontAxis", "int", "Integer", "",1
    P: "FrontAxisSign", "int", "Integer", "",-1
    P: "CoordAxis", "int", "Integer", "",0
    P: "CoordAxisSign", "int", "Integer", "",1
    P: "UnitScaleFactor", "double", "Number", "",10
  }
}
Objects:  {
  Geometry: 1, "Geometry::", "Mesh" {
    Vertices: *9 {
      a: 0,0,10,20,0,10,0,30,10
    }
    PolygonVertexIndex: *3 {
      a: 0,1,-3
    }
  }
  Model: 2, "Model::Deck", "Mesh" {
    Version: 232
  }
  Model: 3, "Model::Cover", "Null" {
    Version: 232
    Properties70:  {
      P: "Lcl Translation", "Lcl Translation", "", "A",10,20,30
      P: "PreRotation", "Vector3D", "Vector", "",0,0,90
    }
  }
}
Connections:  {
  C: "OO",2,0
  C: "OO",3,0
  C: "OO",1,2
}
)");
    EXPECT_EQ(model.parts.at(0).name, "Deck");
    EXPECT_THAT(model.parts.at(0).bounds.min, IsNear(Vec3{0, 1, -3}));
    EXPECT_NEAR(area_facing_up(model.parts.at(0)), 3, 1e-5);
    ASSERT_EQ(model.empties.size(), 1);
    EXPECT_THAT(model.empties[0].position, IsNear(Vec3{1, 3, -2}));
}

TEST_F(Import, PlacesByUnitsUpAxisScaleRotationAndPosition) {
    const Model flat = model_of("a.obj", "v 0 0 0\nv 300 0 0\nv 0 200 0\nf 1 2 3\n");
    const source::Mesh mesh{.units = 0.01F,
                            .up = source::UpAxis::z,
                            .position = {10, 1, 0},
                            .rotation = {0, 90, 0},
                            .scale = {-1, 1, 1}};
    const Model::Part part = place_model(flat, mesh, diagnostics).value().parts.at(0);
    EXPECT_THAT(part.vertices,
                ElementsAre(IsNear(Vec3{10, 1, 0}), IsNear(Vec3{10, 1, 3}), IsNear(Vec3{8, 1, 0})));
    EXPECT_NEAR(area_facing_up(part), 3, 1e-5);

    EXPECT_FALSE(place_model(flat, {.units = 1e5F}, diagnostics));
    EXPECT_THAT(test::codes(diagnostics), ElementsAre("mesh.too-far"));
}

TEST(Affine, RotationsAgreeWithTheLibrary) {
    for (double degrees = -360; degrees <= 360; degrees += 7.5) {
        const auto rows = Affine::rotation(2, degrees).rows;
        EXPECT_NEAR(rows[0][0], std::cos(degrees * std::numbers::pi / 180), 1e-14);
        EXPECT_NEAR(rows[1][0], std::sin(degrees * std::numbers::pi / 180), 1e-14);
    }
}

TEST_F(Import, RefusesMissingAndEmptyFiles) {
    EXPECT_FALSE(import_model(folder / "gone.obj", files, diagnostics));
    EXPECT_THAT(test::codes(diagnostics), ElementsAre("file.missing"));
    for (const std::string_view extension : kMeshExtensions) {
        EXPECT_TRUE(is_mesh_file(fmt::format("a{}", extension)));
        EXPECT_THAT(refusal(fmt::format("a{}", extension), ""), HasSubstr("the file is empty"));
        refusal(fmt::format("a{}", extension), "Some notes that are no mesh at all.\n");
    }
    EXPECT_FALSE(is_mesh_file("a.json"));
    EXPECT_THAT(refusal("a.obj", "v 0 0 0\nv 1 0 0\n"), HasSubstr("no faces"));
    EXPECT_THAT(refusal("a.glb", "version https://git-lfs.github.com/spec/v1\n"), HasSubstr("git lfs pull"));
}

TEST_F(Import, RefusesVerticesThatAreNoNumbers) {
    for (const char* number : {"nan", "-nan(ind)", "1.#INF", "inf", "1e999", "x"})
        EXPECT_THAT(refusal("a.obj", fmt::format("v 1 1 1\nv 0 {} 0\n{}", number, kSquare)),
                    HasSubstr("a.obj:2:"));
    EXPECT_THAT(refusal("a.obj", fmt::format("v 0 1e39 0\n{}", kSquare)), HasSubstr("mesh.not-finite"));
    EXPECT_THAT(refusal("a.gltf", gltf(R"({"mesh": 0})", NAN)), HasSubstr("vertex 1"));
    EXPECT_THAT(refusal("a.stl",
                        "solid\nfacet normal 0 1 0\nouter loop\nvertex 0 1.#QNAN 0\nvertex 0 0 1\nvertex 1 0 "
                        "0\nendloop\nendfacet\nendsolid\n"),
                HasSubstr("mesh.not-finite"));
}

TEST_F(Import, RefusesFacesWithMissingVertices) {
    EXPECT_THAT(refusal("a.obj", fmt::format("{}f 1 2 9\n", kSquare)), HasSubstr("a.obj:6:"));
    const std::string header =
        "ply\nformat ascii 1.0\nelement vertex 3\nproperty float x\nproperty float y\nproperty float z\n"
        "element face 1\nproperty list uchar int vertex_indices\nend_header\n0 0 0\n0 0 1\n1 0 0\n";
    EXPECT_EQ(area_facing_up(model_of("a.ply", header + "3 0 1 2").parts.at(0)), 0.5);
    EXPECT_THAT(refusal("a.ply", header + "4 0 1 2 70000\n"), HasSubstr("does not exist"));
}

TEST_F(Import, InstancesCountTowardTheTriangleLimit) {
    constexpr std::size_t kTriangles = 100'000;
    folder.write("many.bin", std::string(36 * kTriangles, '\0'));
    std::string nodes = R"({"mesh": 0})";
    std::string roots = "0";
    for (std::size_t node = 1; node <= kMaxTriangles / kTriangles; ++node) {
        nodes += R"(, {"mesh": 0})";
        roots += fmt::format(", {}", node);
    }
    const std::string text = fmt::format(
        R"({{"asset": {{"version": "2.0"}}, "scene": 0, "scenes": [{{"nodes": [{0}]}}], "nodes": [{1}],
        "meshes": [{{"primitives": [{{"attributes": {{"POSITION": 0}}}}]}}],
        "accessors": [{{"bufferView": 0, "componentType": 5126, "count": {2}, "type": "VEC3"}}],
        "bufferViews": [{{"buffer": 0, "byteLength": {3}}}], "buffers": [{{"uri": "many.bin", "byteLength": {3}}}]}})",
        roots, nodes, 3 * kTriangles, 36 * kTriangles);
    EXPECT_THAT(refusal("a.gltf", text), HasSubstr("limit of 50 million"));
}

TEST_F(Import, BinaryPlyMayStartWithAnyByte) {
    for (const char first : {'\0', '\n', '\r', ' '}) {
        const std::array<float, 9> corners{0, 0, 0, 0, 0, 1, 2, 0, 0};
        std::string data(reinterpret_cast<const char*>(corners.data()), sizeof corners);
        data[0] = first;
        const Model model = model_of(
            "a.ply", fmt::format("ply\nformat binary_little_endian 1.0\nelement vertex 3\nproperty float x\n"
                                 "property float y\nproperty float z\nelement face 1\nproperty list uchar "
                                 "uchar vertex_indices\nend_header\n{}\3{}\1\2",
                                 data, '\0'));
        EXPECT_EQ(area_facing_up(model.parts.at(0)), 1) << int{first};
    }
}

TEST_F(Import, RefusesACutGltfAndAShortOrMissingBuffer) {
    const std::string text = gltf(R"({"mesh": 0})");
    EXPECT_THAT(refusal("a.gltf", text.substr(0, text.size() - 1)), HasSubstr("unexpected end of input"));
    folder.write("mesh data.bin", "short");
    EXPECT_THAT(refusal("a.gltf", text), HasSubstr("cut short"));
    std::filesystem::remove(folder / "mesh data.bin");
    EXPECT_THAT(refusal("a.gltf", text), HasSubstr("data.bin"));
}

/// A strip of 40 triangles, 20 m² in all.
std::string strip_obj() {
    std::string text;
    for (int x = 0; x <= 20; ++x) text += fmt::format("v {0} 0 0\nv {0} 0 1\n", x);
    for (int at = 1; at < 41; at += 2)
        text += fmt::format("f {0} {1} {3}\nf {0} {3} {2}\n", at, at + 1, at + 2, at + 3);
    return text;
}

TEST_F(Import, ACutFileIsRefusedOrStillWhole) {
    const std::string strip = strip_obj();
    Assimp::Importer importer;
    const aiScene* scene = importer.ReadFileFromMemory(strip.data(), strip.size(), 0, "obj");
    const std::map<std::string, std::string> names{{"glb2", "a.glb"}, {"fbxa", "a.fbx"}, {"collada", "a.dae"},
                                                   {"ply", "a.ply"},  {"plyb", "b.ply"}, {"stl", "a.stl"},
                                                   {"stlb", "b.stl"}};
    for (const auto& [format, name] : names) {
        SCOPED_TRACE(format);
        Assimp::Exporter exporter;
        ASSERT_EQ(exporter.Export(scene, format, folder / name), AI_SUCCESS) << exporter.GetErrorString();
        const std::string whole = test::read_text(folder / name);
        const double area = area_facing_up(model_of(name, whole).parts.at(0));
        EXPECT_NEAR(area, name.ends_with("fbx") ? 20e-4 : 20, 1e-6) << "Assimp writes FBX in centimetres";
        expect_cuts_refused(name, whole);
    }
}

// Assimp cannot read the binary FBX that it writes.
TEST_F(Import, ACutBinaryFbxIsRefusedOrStillWhole) {
    OVENBIRD_NEEDS_CORPUS();
    expect_cuts_refused("a.fbx", test::read_text(test::corpus_folder() / "levels/stairs_wide.fbx"));
}

TEST_F(Import, ACutObjIsToldByItsLastLineAndItsUnusedVertices) {
    const std::string strip = strip_obj();
    for (std::size_t size = 1; size < strip.find("f 31"); size += 5) {
        if (strip[size - 1] != '\n') refusal("a.obj", strip.substr(0, size));
    }
    EXPECT_TRUE(attempt("a.obj", strip.substr(0, strip.find("f 11"))));
    EXPECT_THAT(test::codes(diagnostics), ElementsAre("mesh.maybe-truncated"));
}

TEST_F(Import, ReadsThePublicLevels) {
    OVENBIRD_NEEDS_CORPUS();
    const std::map<std::string, std::size_t> triangles{
        {"nav_test.obj", 1612},       {"dungeon.obj", 10133},       {"undulating.obj", 5202},
        {"pandora.obj", 60810},       {"zdm2.glb", 58772},          {"town_model.gltf", 30477},
        {"parking_garage.dae", 6413}, {"floor_is_lava.ply", 15960}, {"collapsed_industrial.dae", 7101},
        {"stairs_wide.fbx", 358}};
    for (const auto& [name, count] : triangles) {
        const Scene scene =
            import_scene(test::corpus_folder() / "levels" / name, diagnostics).value_or(Scene());
        EXPECT_EQ(scene.triangles.size(), count) << name;
        if (name.ends_with(".fbx")) {
            EXPECT_NEAR(std::ranges::max(scene.vertices, {}, &Vec3::y).y, 5.1, 1e-3);
        }
    }
    EXPECT_EQ(test::printed(diagnostics), "");
}

}  // namespace
}  // namespace ovenbird::nav
