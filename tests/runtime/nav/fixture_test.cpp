// fixtures/v1.obnav was baked from the source beside it by the first release. Never bake it again.
#include "tests/runtime/nav/plans.h"
#include "tests/support/support.h"

namespace ovenbird::test {
namespace {

using testing::ElementsAre;
using testing::FieldsAre;
using Type = nav::PropertyInfo::Type;

TEST(NavFixture, Version1OpensWithAllThatWasPlaced) {
    Diagnostics diagnostics;
    World world(nav::Assembly{
        read_file(source_folder() / "tests/runtime/nav/fixtures/v1.obnav", diagnostics).value()});
    const nav::Asset& asset = world.asset;
    EXPECT_EQ(asset.mesh(asset.find_profile("cart")).agent().radius, 1);
    EXPECT_EQ(asset.area(asset.find_area("mud")).cost, 3);
    EXPECT_THAT(asset.gate(0), FieldsAre("door", false));
    EXPECT_THAT(asset.link(0),
                FieldsAre("climb", "ladder", Vec3{46, 0, 3}, Vec3{54, 2, 3}, 2, true, nav::kNone));
    EXPECT_THAT(asset.node(0), FieldsAre("start", "spawn", Vec3{30, 0, 3}, 90, 1, 1, 3));
    EXPECT_EQ(asset.node_tag(0, 0), "player");
    EXPECT_THAT(asset.node_property(0, 0), FieldsAre("name", Type::text, "Ada", 0));
    EXPECT_THAT(asset.node_property(0, 1), FieldsAre("lives", Type::number, "", 3));
    EXPECT_THAT(asset.node_property(0, 2), FieldsAre("armed", Type::flag, "", 1));
    EXPECT_THAT(world.mesh.node_joins(1), ElementsAre(0));
    EXPECT_THAT(asset.route(asset.find_route("round")),
                FieldsAre("round", true, ElementsAre(FieldsAre(0, 2), FieldsAre(1, 0))));

    const nav::Location start = world.mesh.node_location(0);
    const nav::Location top = world.mesh.node_location(asset.find_node("top"));
    EXPECT_EQ(world.path(start, top).status, nav::PathStatus::partial);
    world.overlay.set_gate_open(0, true);
    const World::Path path = world.path(start, top);
    EXPECT_NEAR(path.length, 26, 1e-3);
    EXPECT_NEAR(path.cost, 16 + 2 * 3 + 2 * std::hypot(8, 2), 0.02);
}

}  // namespace
}  // namespace ovenbird::test
