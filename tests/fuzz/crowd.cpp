#include <ovenbird/crowd.h>
#include <ovenbird/nav_live.h>
#include <ovenbird/senses.h>
#include <ovenbird/vehicle.h>

#include "tests/fuzz/fuzz.h"

namespace ovenbird::fuzz {
namespace {

constexpr const char* kLevel = "tests/runtime/crowd/fixtures/yard.obnav";
constexpr std::uint32_t kCapacity = 8;

/// A velocity or a direction.
Vec3 any_way(Input& input) {
    return input.point({{-9, -9, -9}, {9, 9, 9}});
}

/// Makes any calls at all on a crowd, and changes the level under it.
class Director {
public:
    Director(const nav::Asset& asset, nav::LiveMesh& live, nav::Overlay& overlay, crowd::Crowd& crowd,
             Input& input)
        : asset_(asset),
          live_(live),
          overlay_(overlay),
          crowd_(crowd),
          input_(input),
          box_(live.mesh().bounds()) {}

    void act() {
        const crowd::AgentId id = anyone();
        const crowd::MoveOptions options{sometimes(0, 3), sometimes(0, 5)};
        switch (input_.random.below(24)) {
            case 0:
                return (void)crowd_.add_obstacle(point(), input_.number(0, 3), input_.number(0, 3));
            case 1:
                return (void)crowd_.move_obstacle(id, point(), any_way(input_));
            case 2:
                return (void)crowd_.remove(id);
            case 3:
                return (void)crowd_.configure(id, settings());
            case 4:
                return (void)crowd_.teleport(id, point(), any_way(input_));
            case 5:
                return (void)crowd_.follow(id, anyone(), options);
            case 6:
                return (void)crowd_.follow_field(id, input_.index(asset_.flow_field_count()), options);
            case 7:
                return (void)crowd_.patrol(id, input_.index(asset_.route_count()), options);
            case 8:
                return (void)crowd_.form_up(id, std::array{anyone(), anyone()},
                                            static_cast<crowd::Formation>(input_.random.below(6)),
                                            input_.number(0, 3));
            case 9:
                return (void)crowd_.flock(
                    id, {.range = input_.number(0, 9), .spacing = sometimes(0, 2), .leader = anyone()});
            case 10:
                return (void)crowd_.drive_to(id, point(), input_.number(-400, 400), options);
            case 11:
                return (void)(input_.random.below(2) == 0 ? crowd_.steer(id, any_way(input_))
                                                          : crowd_.stop(id));
            case 12:
                return (void)crowd_.move_on_link(id, point());
            case 13:
                return (void)crowd_.finish_link(id, input_.random.below(2) == 0);
            case 14:
                return change_level();
            case 15:
            case 16:
            case 17:
            case 18:
                return (void)crowd_.move_to(id, point(), options);
            default:
                return (void)crowd_.add(point(), settings());
        }
    }

    void inspect() {
        for (const crowd::Event& event : crowd_.events())
            require(crowd_.at(event.agent.index) == event.agent, "an event is of an agent");
        for (std::uint32_t index = 0; index < crowd_.index_limit(); ++index) {
            const crowd::AgentInfo agent = crowd_.agent(crowd_.at(index));
            require(std::isfinite(dot(agent.location.position + agent.velocity + agent.forward, {1, 1, 1})),
                    "an agent is somewhere");
            std::vector<nav::PathPoint> points(input_.random.below(5));
            crowd_.path(crowd_.at(index), points);
        }
        crowd_.safe_to_close(input_.index(asset_.gate_count()));
    }

private:
    Vec3 point() { return input_.point(box_); }
    float sometimes(float low, float high) {
        return input_.random.below(3) == 0 ? input_.number(low, high) : 0;
    }
    crowd::AgentId anyone() { return crowd_.at(input_.index(crowd_.index_limit())); }

    crowd::AgentSettings settings() {
        return {.radius = sometimes(0, 2),
                .max_speed = input_.number(1, 20),
                .max_acceleration = input_.number(1, 40),
                .link_speed = sometimes(0, 9),
                .turning_radius = sometimes(0, 2),
                .gate_rule = static_cast<crowd::GateRule>(input_.random.below(2))};
    }

    void change_level() {
        overlay_.set_gate_open(input_.index(asset_.gate_count()), input_.random.below(3) != 0);
        overlay_.set_link_enabled(input_.index(asset_.link_count()), input_.random.below(4) != 0);
        const std::uint32_t tile = input_.index(live_.mesh().tile_count());
        input_.random.below(4) == 0 ? live_.unload_tile(tile) : live_.load_tile(tile);
        live_.set_obstacle(input_.random.below(2), {.position = point(), .radius = input_.number(0, 2)});
        live_.commit();
    }

    const nav::Asset& asset_;
    nav::LiveMesh& live_;
    nav::Overlay& overlay_;
    crowd::Crowd& crowd_;
    Input& input_;
    Box box_;
};

void direct(const nav::Asset& asset, Input& input, int rounds) {
    Result<nav::LiveMesh> live = nav::LiveMesh::create(asset, 0, allocator());
    Result<nav::Overlay> overlay = nav::Overlay::create(asset, allocator());
    if (!live || !overlay) return;
    Result<crowd::Crowd> crowd = crowd::Crowd::create(
        asset, live->mesh(), {kCapacity, &*overlay, 1 + input.random.below(200), {3, 3}}, allocator());
    if (!crowd) return;
    Director director(asset, *live, *overlay, *crowd, input);
    for (int round = 0; round < rounds; ++round) {
        for (int call = 0; call < 6; ++call) director.act();
        crowd->update(input.number(0, 0.4F));
        director.inspect();
    }
}

}  // namespace

OVENBIRD_FUZZ(crowd_calls, binary, 150, "tests/fuzz/seeds/floor.stl") {
    direct(*nav::Asset::open(stored(kLevel)), input, 40);
}

OVENBIRD_FUZZ(crowd_asset, container, 600, kLevel) {
    if (const Result<nav::Asset> asset = nav::Asset::open(input.bytes, allocator())) direct(*asset, input, 8);
}

OVENBIRD_FUZZ(senses_asset, container, 600, kLevel) {
    const Result<nav::Asset> asset = nav::Asset::open(input.bytes, allocator());
    if (!asset) return;
    const nav::Mesh mesh = asset->mesh();
    const auto point = [&input, box = mesh.bounds()] { return input.point(box); };
    crowd::plan_turns(mesh, {point(), input.number(0, 360)}, {point(), input.number(0, 360)},
                      input.number(0, 4));

    Result<senses::Senses> senses = senses::Senses::create(*asset, mesh, {}, allocator());
    const Result<senses::SearchGrid> grid =
        senses::SearchGrid::create(*asset, mesh, input.number(2, 6), allocator());
    if (!senses || !grid) return;
    Result<senses::OccupancyMap> map = senses::OccupancyMap::create(*grid, allocator());
    if (!map) return;
    const senses::Observer observer{
        mesh.nearest(point(), {9, 9}),
        any_way(input),
        {input.number(0, 30), input.number(0, 360), input.number(0, 2), input.number(0, 2)}};
    const float seen = senses->see(observer, point());
    const float heard =
        senses->hear(observer.location, {point(), input.number(0, 50)}, input.number(0, 2)).loudness;
    require(seen >= 0 && seen <= 1 && heard >= 0 && heard <= 1, "a strength is from 0 to 1");
    senses::reckon(mesh, {0, point(), any_way(input), input.number(0, 5)}, input.number(0, 5));
    map->place(point(), any_way(input));
    map->spread(input.number(0, 5), input.number(0, 5));
    map->look(*senses, observer);
    map->where_to_search();
}

}  // namespace ovenbird::fuzz
