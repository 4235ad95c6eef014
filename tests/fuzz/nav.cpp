#include <ovenbird/debug_draw.h>
#include <ovenbird/nav_reload.h>

#include "bakers/nav/import/screening.h"
#include "formats/source/level.h"
#include "tests/fuzz/fuzz.h"

namespace ovenbird::fuzz {
namespace {

void read_placed(const nav::Asset& asset) {
    for (std::uint32_t index = 0; index <= asset.area_count(); ++index) touch(asset.area(index).name);
    for (std::uint32_t index = 0; index <= asset.gate_count(); ++index) touch(asset.gate(index).id);
    for (std::uint32_t index = 0; index <= asset.link_count(); ++index) touch(asset.link(index).type);
    for (std::uint32_t index = 0; index <= asset.route_count(); ++index) {
        for (const nav::RouteStop& stop : asset.route(index).stops)
            require(stop.node < asset.node_count(), "a stop is a node");
    }
    for (std::uint32_t index = 0; index <= asset.node_count(); ++index) {
        const nav::NodeInfo node = asset.node(index);
        touch(node.id);
        for (std::uint32_t tag = 0; tag <= node.tag_count; ++tag) touch(asset.node_tag(index, tag));
        for (std::uint32_t key = 0; key <= node.property_count; ++key)
            touch(asset.node_property(index, key).text);
    }
}

void search(const nav::Asset& asset, const nav::Mesh& mesh, const nav::Overlay& overlay, Input& input) {
    Result<nav::Query> query = nav::Query::create(mesh, {input.random.below(4) == 0 ? 4U : 0U}, allocator());
    if (!query) return;
    const auto anywhere = [&] {
        const std::uint32_t way = input.random.below(4);
        if (way == 0) return mesh.node_location(input.index(asset.node_count()));
        if (way > 1)
            return mesh.nearest(input.point(mesh.bounds()), {input.number(0, 20), input.number(0, 5)},
                                &overlay);
        // As if kept from another bake.
        const std::uint32_t tile = input.index(mesh.tile_count());
        return nav::Location{input.point(mesh.bounds()), {tile, input.index(mesh.polygon_count(tile))}};
    };
    for (int round = 0; round < 6; ++round) {
        const nav::Location from = anywhere();
        const nav::Location to = anywhere();
        std::vector<nav::PathPoint> points(input.random.below(12));
        query->find_path(from, to, points, {&overlay, round % 2 == 0, round % 3 != 0});
        query->reachable(from, to, &overlay);
        query->random_point(from, input.random, &overlay);
        mesh.raycast(from, to.position, &overlay);
        mesh.slide(from, to.position, &overlay);
        mesh.connected(from.polygon, to.polygon);
        mesh.ground_height(to.position);
        touch(std::as_bytes(mesh.node_joins(input.index(asset.node_count()))));
        touch(std::as_bytes(mesh.region(mesh.polygon(from.polygon).region).exits));
    }
}

}  // namespace

OVENBIRD_FUZZ(nav_asset, container, 4000, "tests/runtime/nav/fixtures/v1.obnav") {
    const Result<nav::Asset> asset = nav::Asset::open(input.bytes, allocator());
    if (!asset) return;
    read_placed(*asset);
    Result<nav::Overlay> overlay = nav::Overlay::create(*asset, allocator());
    if (!overlay) return;
    overlay->set_gate_open(input.index(asset->gate_count()), input.random.below(4) != 0);
    overlay->set_link_enabled(input.index(asset->link_count()), input.random.below(4) != 0);
    overlay->set_area_cost(input.index(asset->area_count()),
                           input.random.below(8) == 0 ? nav::kForbidden : input.number(0, 9));
    nav::reload(*overlay, *asset);
    const nav::Mesh mesh = asset->mesh(input.index(asset->profile_count()));
    search(*asset, mesh, *overlay, input);
    nav::draw(mesh, {[](void*, const Shape&) {}}, &*overlay);
}

OVENBIRD_FUZZ(level_source, text, 2000, "tests/formats/source/version-1.level.json",
              "tests/runtime/nav/fixtures/v1.level.json") {
    round_trip(
        input,
        [](std::string_view text, Diagnostics& out) { return source::read_level(text, "a.level.json", out); },
        source::write_level);
}

OVENBIRD_FUZZ(mesh_screening, text, 4000, "tests/runtime/nav/fixtures/v1.obj", "tests/fuzz/seeds/floor.ply",
              "tests/fuzz/seeds/floor.stl", "tests/fuzz/seeds/motion.gltf") {
    for (const char* name : {"a.obj", "a.ply", "a.stl", "a.gltf", "a.glb", "a.fbx", "a.dae", "a.mtl"}) {
        input.diagnostics = {};
        explained(nav::screen_mesh_file(name, {input.bytes.begin(), input.bytes.end()}, input.diagnostics)
                      .has_value(),
                  input);
    }
}

}  // namespace ovenbird::fuzz
