// A level in play: its live mesh, streamed tiles, flow fields, knowledge, claims and saved state.
#include <ovenbird/nav_claims.h>
#include <ovenbird/nav_live.h>
#include <ovenbird/nav_planner.h>

#include "formats/baked/nav.h"
#include "tests/fuzz/fuzz.h"

namespace ovenbird::fuzz {
namespace {

constexpr Box kLevel{{26, -1, -1}, {62, 3, 7}};

struct Game {
    static std::optional<Game> create(const nav::Asset& asset, std::uint32_t profile) {
        auto live = nav::LiveMesh::create(asset, profile, allocator());
        auto overlay = nav::Overlay::create(asset, allocator());
        auto knowledge = nav::Knowledge::create(asset, {4, 2}, allocator());
        auto claims = nav::Claims::create(asset, {4, 8}, allocator());
        if (!live || !overlay || !knowledge || !claims) return std::nullopt;
        return Game{asset, *std::move(live), *std::move(overlay), *std::move(knowledge), *std::move(claims)};
    }

    void change(Input& input) {
        const auto place = [&] {
            return nav::Place{input.point(kLevel), input.number(0, 6), input.number(0, 3)};
        };
        const auto area = [&] { return input.index(asset.area_count()); };
        live.set_obstacle(input.random.below(3),
                          {input.point(kLevel), input.number(0, 2), input.number(0, 2), input.number(0, 1),
                           input.number(0, 3), input.number(-400, 400)});
        if (input.random.below(6) == 0) live.unload_tile(input.index(live.mesh().tile_count()));
        overlay.set_gate_open(input.index(asset.gate_count()), true);
        knowledge.set_area_known(area(), input.random.below(3) != 0);
        knowledge.set_area_cost(area(), input.number(0, 4));
        if (input.random.below(3) == 0) knowledge.set_one_way(area(), input.point({{-1, 0, -1}, {1, 0, 1}}));
        knowledge.discover(place(), input.number(0, 9));
        knowledge.avoid(input.random.below(3), place(),
                        input.random.below(2) == 0 ? nav::kForbidden : input.number(0, 9));
        knowledge.advance(input.number(0, 3));
        claims.claim(input.index(asset.node_count()), input.index(3), input.number(0, 9));
        claims.advance(input.number(0, 3));
    }

    void play(Input& input) {
        const nav::Mesh mesh = live.mesh();
        auto query = nav::Query::create(mesh, {}, allocator());
        if (!query) return;
        std::array<nav::PathPoint, 8> points;
        std::array<std::uint32_t, 2> route{};
        for (int round = 0; round < 3; ++round) {
            const nav::Location from = mesh.nearest(input.point(kLevel), {4, 3});
            const nav::Location to = mesh.nearest(input.point(kLevel), {4, 3});
            const nav::PathOptions options{&overlay, round == 1,     true,      &knowledge,
                                           &claims,  input.index(3), round == 2};
            query->begin_path(from, to, options);
            query->continue_path(2, points);
            change(input);
            live.commit();
            query->continue_path(nav::kNone, points);
            const nav::PathResult path = query->find_path(from, to, points, options);
            claims.reserve_path(
                std::span(points).first(std::min<std::size_t>(path.point_count, points.size())),
                input.index(3),
                {input.number(0, 9), input.number(0, 4), input.number(0, 9), input.number(0, 3)});
            query->nearest_node(from, {.by_cost = round == 0}, options);
            query->find_cover(from, input.point(kLevel), {}, options);
            query->find_node_route(input.index(asset.node_count()), input.index(asset.node_count()), route,
                                   options);
            mesh.slide(mesh.relocate(from), to.position);
            mesh.triangle(from.polygon.tile, input.index(mesh.triangle_count(from.polygon.tile)));
            const nav::FlowSample sample = mesh.flow(input.index(asset.flow_field_count()), from);
            require(is_finite(sample.direction) &&
                        (sample.link == nav::kNone || sample.link < asset.link_count()),
                    "a flow sample is usable");
        }
    }

    static bool is_finite(Vec3 direction) { return std::isfinite(length(direction)); }

    const nav::Asset& asset;
    nav::LiveMesh live;
    nav::Overlay overlay;
    nav::Knowledge knowledge;
    nav::Claims claims;
};

constexpr const char* kTiles = "tests/runtime/nav/fixtures/v1-play.obtiles";

void load_stored_tiles(nav::LiveMesh& live) {
    const std::span<const std::byte> file = stored(kTiles);
    for (std::uint32_t tile = 0; tile < live.mesh().tile_count(); ++tile) {
        const nav::TileInfo info = live.tile(tile);
        if (info.offset <= file.size() && info.size <= file.size() - info.offset)
            live.load_tile(tile, file.subspan(info.offset, info.size));
    }
    live.commit();
}

template <class Object>
void restore_and_save(Object& object, const Input& input) {
    if (!object.restore(input.bytes)) return;
    Bytes saved(object.save({}));
    object.save(saved);
    const nav::RestoreReport again = object.restore(saved);
    require(again && again.dropped == 0, "what is saved can be restored");
}

}  // namespace

OVENBIRD_FUZZ(nav_in_play, container, 2000, "tests/runtime/nav/fixtures/v1-play.obnav",
              "tests/fuzz/seeds/resident.bin") {
    const Result<nav::Asset> asset = nav::Asset::open(input.bytes, allocator());
    if (!asset) return;
    for (std::uint32_t field = 0; field <= asset->flow_field_count(); ++field)
        touch(std::as_bytes(asset->flow_field(field).goals));
    std::optional<Game> game = Game::create(*asset, input.index(asset->profile_count()));
    if (!game) return;
    load_stored_tiles(game->live);
    game->play(input);
}

// The stored level's first tile is replaced, and its entry in the resident part made to agree.
OVENBIRD_FUZZ(nav_tile, container, 1500, "tests/fuzz/seeds/tile.bin") {
    if (input.bytes.size() < sizeof(baked::Header)) return;
    const std::span<const std::byte> seed = stored("tests/fuzz/seeds/resident.bin");
    Bytes resident(seed.begin(), seed.end());
    auto* header = reinterpret_cast<baked::Header*>(resident.data());
    for (const baked::ArrayEntry& entry :
         std::span(reinterpret_cast<const baked::ArrayEntry*>(header + 1), header->array_count)) {
        if (entry.tag != baked::nav::kTileFiles || entry.index != 0) continue;
        auto* file = reinterpret_cast<baked::nav::TileFile*>(&resident[entry.offset]);
        file->checksum = reinterpret_cast<const baked::Header*>(input.bytes.data())->checksum;
        file->size = input.bytes.size();
    }
    header->checksum = baked::checksum(resident);
    const Result<nav::Asset> asset = nav::Asset::open(resident, allocator());
    if (!asset) return;
    Game game = Game::create(*asset, 0).value();
    if (game.live.load_tile(0, input.bytes) != Status::ok) return;
    load_stored_tiles(game.live);
    game.play(input);
}

OVENBIRD_FUZZ(nav_save, container, 1000, "tests/runtime/nav/fixtures/v1.overlay.save",
              "tests/runtime/nav/fixtures/v1.obstacles.save", "tests/runtime/nav/fixtures/v1.knowledge.save",
              "tests/runtime/nav/fixtures/v1.claims.save") {
    const nav::Asset asset = *nav::Asset::open(stored("tests/runtime/nav/fixtures/v1-play.obnav"));
    Game game = Game::create(asset, 0).value();
    restore_and_save(game.overlay, input);
    restore_and_save(game.live, input);
    restore_and_save(game.knowledge, input);
    restore_and_save(game.claims, input);
    game.play(input);
}

}  // namespace ovenbird::fuzz
