#include "editor/graph/geometry.h"

#include <QLineF>
#include <QRandomGenerator>

#include "editor/graph/arrange.h"
#include "tests/support/support.h"

namespace ovenbird::editor::graph {
namespace {

using ::testing::ElementsAre;

Node card(Id id, QPointF corner, Id parent = {}) {
    return {.id = std::move(id), .box = {corner, QSizeF(200, 64)}, .parent = std::move(parent)};
}

Node group(Id id, Id parent = {}) {
    return {.id = std::move(id), .shape = Shape::group, .box = {0, 0, 240, 100}, .parent = std::move(parent)};
}

TEST(Geometry, GroupsFitTheirMembersAtEveryDepth) {
    const Geometry geometry({{card("a", {0, 0}, "inner"), card("b", {300, 100}, "inner"),
                              group("inner", "outer"), group("outer")}});
    EXPECT_EQ(geometry.node(2).box, QRectF(-20, -44, 540, 228));
    EXPECT_EQ(geometry.node(3).box, QRectF(-40, -88, 580, 292));
    EXPECT_THAT(geometry.frames(), ElementsAre(3, 2));
    EXPECT_EQ(geometry.group_at({250, 50}), 2);
    EXPECT_EQ(geometry.node_at({250, 50}), Geometry::kNone);
    EXPECT_EQ(geometry.node_at({250, -30}), 2);
}

TEST(Geometry, SurvivesCirclesOfGroupsAndLooseEdges) {
    const Geometry geometry(
        {{group("a", "b"), group("b", "a"), group("c", "c")}, {{"e", "a", "nowhere"}, {"loop", "c", "c"}}});
    EXPECT_EQ(geometry.edge_count(), 1);
    EXPECT_EQ(geometry.carried_by(std::array{1}), (std::vector{0, 1}));
    EXPECT_EQ(geometry.edge_at(geometry.route(0).at(0.5), 2), 0);
}

TEST(Geometry, EdgesBetweenTheSameNodesCanBeToldApart) {
    for (const Shape shape : {Shape::card, Shape::circle}) {
        const Geometry geometry({{{"a", shape, {0, 0, 60, 60}}, {"b", shape, {300, 0, 60, 60}}},
                                 {{"1", "a", "b"}, {"2", "b", "a"}, {"3", "a", "b"}}});
        for (int edge = 0; edge < 3; ++edge) {
            EXPECT_EQ(geometry.edge_at(geometry.route(edge).at(0.5), 6), edge);
            EXPECT_GT(QLineF(geometry.route(edge).at(0.5), geometry.route((edge + 1) % 3).at(0.5)).length(),
                      10);
        }
    }
}

TEST(Geometry, AnEdgeBowsAroundANodeInItsWay) {
    for (const auto& [shape, size] :
         {std::pair(Shape::card, QSizeF(200, 64)), {Shape::circle, QSizeF(40, 40)}}) {
        Scene scene{.edges = {{"over", "0", "2"}}};
        for (int index = 0; index < 3; ++index) {
            scene.nodes.push_back(
                {std::to_string(index), shape, {QPointF(index * (size.width() + 80), 0), size}});
        }
        const Geometry geometry(scene);
        for (int percent = 0; percent <= 100; ++percent) {
            ASSERT_FALSE(geometry.node(1).box.contains(geometry.route(0).at(percent / 100.0)));
        }
    }
}

Scene random_scene(QRandomGenerator& random) {
    Scene scene{.flow = random.bounded(2) == 0 ? Flow::right : Flow::down};
    const int groups = random.bounded(6);
    const auto any_group_before = [&](int end) { return std::to_string(random.bounded(-1, end)); };
    for (int index = 0; index < groups; ++index)
        scene.nodes.push_back(group(std::to_string(index), any_group_before(index)));
    const int count = groups + random.bounded(1, 30);
    for (int index = groups; index < count; ++index) {
        scene.nodes.push_back(card(std::to_string(index), {}, any_group_before(groups)));
        if (random.bounded(3) > 0) continue;
        scene.nodes.back().shape = Shape::circle;
        scene.nodes.back().box.setSize({40, 40});
    }
    for (int index = 0; index < count; ++index) {
        scene.edges.push_back({"e" + std::to_string(index), std::to_string(random.bounded(count)),
                               std::to_string(random.bounded(count))});
    }
    return scene;
}

TEST(Arrange, NothingOverlapsExceptAGroupAndItsMembers) {
    QRandomGenerator random(7);
    for (int round = 0; round < 100; ++round) {
        Scene scene = random_scene(random);
        move_to(scene, arrange(scene));
        const Geometry geometry(scene);
        for (int node = 0; node < geometry.node_count(); ++node) {
            for (int other = 0; other < node; ++other) {
                const bool holds = std::ranges::count(geometry.carried_by(std::array{other}), node) > 0;
                ASSERT_EQ(geometry.extent(node).intersects(geometry.extent(other)), holds)
                    << "round " << round;
            }
        }
    }
}

TEST(Arrange, AFloatingNodeJoinsTheGroupThatUsesIt) {
    Scene scene{{group("quest"), card("find", {}, "quest"), card("use", {}, "quest"), card("key", {})},
                {{"1", "find", "key"}, {"2", "key", "use"}}};
    scene.nodes[3].floats = true;
    Centres centres = arrange(scene);
    EXPECT_EQ(centres["key"], (centres["find"] + centres["use"]) / 2);
}

TEST(Arrange, FollowsTheFlowAndLeavesTheRestAlone) {
    Scene scene{{card("c", {500, 500}), card("b", {500, 500}), card("a", {500, 500}), card("other", {})},
                {{"1", "a", "b"}, {"2", "b", "c"}}};
    Centres centres = arrange(scene, {"a", "b", "c"});
    EXPECT_FALSE(centres.contains("other"));
    EXPECT_EQ(centres["a"], QPointF(600, 532));
    EXPECT_LT(centres["a"].x() + 200, centres["b"].x());
    EXPECT_LT(centres["b"].x() + 200, centres["c"].x());
    scene.flow = Flow::down;
    centres = arrange(scene, {"a", "b", "c"});
    EXPECT_EQ(centres["a"].x(), centres["c"].x());
    EXPECT_LT(centres["a"].y() + 64, centres["b"].y());
}

}  // namespace
}  // namespace ovenbird::editor::graph
