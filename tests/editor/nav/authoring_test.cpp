#include <ovenbird/nav_query.h>

#include <QApplication>
#include <QDropEvent>
#include <QLineEdit>
#include <QMimeData>

#include "editor/kinds.h"
#include "editor/nav/probe_tool.h"
#include "editor/shell/text.h"
#include "tests/editor/nav/level_test.h"

namespace ovenbird::test {
namespace {

using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using Authoring = LevelTest;

constexpr const char* kThreeNodes =
    R"("nodes": [{"id": "a", "position": [-6, 0, 2]}, {"id": "b", "position": [0, 0, 7]},
                                                 {"id": "c", "position": [6, 0, 2]}])";

TEST_F(Authoring, AWholeJobFromANewProjectToAPathInTheRuntime) {
    start(editor::editor_kinds());
    expect_dialog([this](QDialog& dialog) {
        dialog.findChild<QLineEdit*>("Location")->setText(editor::path_to_qt(folder.path()));
        type("Game");
        key("Return");
    });
    click_button("New Project");
    answer_text("yard");
    click_button("New Level");
    const std::filesystem::path source = folder / "Game/yard.level.json";
    const std::string original = read_text(source);

    answer_text(editor::path_to_qt(folder.write("Game/yard.obj", yard_mesh())));
    key("Ctrl+I");
    settle();
    key("N");
    for (int option = 0; option < 3; ++option) key("Shift+Space");
    click_at({-7, 0, 7});
    set_field("Name", "start");
    key("Ctrl+Shift+A");
    click_at({7, 2, -7});
    set_field("Name", "lookout");
    set_field("Type", "sniper");
    set_field("Tags", "high, windy");
    set_field("Properties", "range");
    set_field("Properties", "40", 1);
    click_button("Draw Area");
    for (const Vec3 corner : {Vec3{-3, 0, -1}, {3, 0, -1}, {3, 0, 5}, {-3, 0, 5}, {-3, 0, -1}})
        click_at(corner);
    set_field("Name", "mud");
    set_field("Cost", "20");
    click_button("Draw Link");
    key("Shift+Space");
    click_at({7, 0, -2.5F});
    click_at({7, 2, -5});
    EXPECT_EQ(area_at({0, 0, 2}), "mud");
    EXPECT_THAT(printed(document().problems()), IsEmpty());
    const std::string finished = tab().file().text();

    const int steps = document().undo_stack().count();
    EXPECT_EQ(steps, 13);
    for (int step = 0; step < steps; ++step) key("Ctrl+Z");
    EXPECT_EQ(tab().file().text(), original);
    EXPECT_FALSE(window->isWindowModified());
    for (int step = 0; step < steps; ++step) key("Ctrl+Shift+Z");
    key("Ctrl+S");
    ASSERT_EQ(read_text(source), finished);

    const Outcome baked = run_ovenbird({"bake", source.string(), "-o", (folder / "yard.obnav").string()});
    ASSERT_EQ(baked.status, 0) << baked.err;
    Diagnostics diagnostics;
    const Bytes bytes = read_file(folder / "yard.obnav", diagnostics).value();
    Result<nav::Asset> asset = nav::Asset::open(bytes);
    ASSERT_TRUE(asset);
    const std::uint32_t lookout = asset->find_node("lookout");
    EXPECT_EQ(asset->node(asset->find_node("start")).type, "spawn");
    EXPECT_EQ(asset->node(lookout).type, "sniper");
    EXPECT_EQ(asset->node_tag(lookout, 1), "windy");
    EXPECT_EQ(asset->node_property(lookout, 0).number, 40);
    const nav::Mesh mesh = asset->mesh();
    std::vector<nav::PathPoint> points(32);
    const nav::PathResult path = nav::Query::create(mesh)->find_path(
        mesh.node_location(asset->find_node("start")), mesh.node_location(lookout), points);
    ASSERT_EQ(path.status, nav::PathStatus::complete);
    EXPECT_EQ(std::ranges::count(points, 0U, &nav::PathPoint::link), 1) << "it climbs the ladder";
    EXPECT_NEAR(path.cost, path.length, 2) << "it goes round the mud";

    key("Ctrl+B");
    settle();
    EXPECT_EQ(read_file(folder / "Game/build/yard.obnav", diagnostics), bytes);
}

TEST_F(Authoring, NodesAreJoinedAndPatrolledAndDeletingOneMendsBoth) {
    open_yard(kThreeNodes);
    key("J");
    for (const char* id : {"a", "b", "c"}) click_at(node(id).position);
    ASSERT_EQ(level().joins.size(), 2U);
    EXPECT_EQ(level().joins[1].from + level().joins[1].to, "bc");
    key("R");
    for (const Vec3 stop : {node("a").position, node("b").position, Vec3{0, 0, -1}, node("a").position})
        click_at(stop);
    set_field("Wait", "3");
    ASSERT_EQ(level().patrols.size(), 1U);
    EXPECT_EQ(level().patrols[0].mode, source::Patrol::Mode::loop);
    EXPECT_EQ(level().patrols[0].stops[0].wait, 3);
    EXPECT_TRUE(is_near(node(level().patrols[0].stops.at(2).node).position, {0, 0, -1}));
    click_at(node("c").position);
    click_at(node("a").position);
    key("Return");
    EXPECT_EQ(level().patrols.at(1).mode, source::Patrol::Mode::back_and_forth);
    click_at(node("a").position);
    click_at({-7, 0, 8});
    key("Return");
    EXPECT_EQ(level().patrols.at(1).stops.size(), 3U) << "the selected route goes on";

    key("Escape");
    click_at(node("b").position);
    key("Del");
    EXPECT_THAT(level().joins, IsEmpty());
    EXPECT_EQ(level().patrols[0].stops.size(), 2U);
    key("Ctrl+Shift+A");
    set_field("Join within", "13");
    settle();
    EXPECT_EQ(view().document().picture().automatic_joins->lines.size() / 2, 5U)
        << "all pairs of the four nodes but the one that is 14 m apart";
}

TEST_F(Authoring, AClickedObjectIsIgnoredOrGivenAnArea) {
    open_yard();
    click_at({7, 2, -7});
    EXPECT_THAT(document().selection(), ElementsAre("yard:Platform"));
    set_field("Area", "roof");
    EXPECT_EQ(area_at({7, 2, -7}), "roof");
    run("Ignore Object");
    EXPECT_EQ(area_at({7, 2, -7}), "");
    EXPECT_EQ(area_at({7, 0, -7}), "ground");
    click_button("Follow the Rules");
    EXPECT_EQ(area_at({7, 2, -7}), "ground");
}

TEST_F(Authoring, ASeedDropsTheGroundThatItDoesNotReach) {
    open_yard();
    key("E");
    click_at({0, 0, 3});
    EXPECT_EQ(area_at({0, 0, 3}), "ground");
    EXPECT_EQ(area_at({7, 2, -7}), "");
}

TEST_F(Authoring, AClickOnBareGroundSaysWhyItHasNoNavmesh) {
    open_yard();
    click_at({0, 0, 3});
    EXPECT_EQ(status(), "");
    click_at({0, 0, -3.85F});
    EXPECT_THAT(status(), HasSubstr("too near a wall"));
}

TEST_F(Authoring, EachAgentHasItsOwnNavmeshAndTheProblemsAreTheCommandLines) {
    open_yard(
        R"("nodes": [{"id": "start", "type": "spawn", "position": [0, 0, 5]}, {"id": "lost", "position": [30, 0, 30]}])");
    EXPECT_EQ(area_at({-5, 0, -4.1F}), "ground");
    run("Add Agent: Vehicle");
    EXPECT_EQ(area_at({-5, 0, -4.1F}), "");
    key("Ctrl+S");
    const json::Value checked = run_ovenbird({"check", file.string(), "--json"}).json();
    std::vector<std::string> reported;
    for (const json::Value& each : *checked.find("diagnostics")->get<json::Array>())
        reported.push_back(*each.find("message")->get<std::string>());
    std::vector<std::string> listed;
    for (int row = 0; row < list("problems").topLevelItemCount(); ++row)
        listed.push_back(list("problems").topLevelItem(row)->text(0).toStdString());
    EXPECT_THAT(listed, Contains(HasSubstr("doorway")));
    EXPECT_THAT(listed, ::testing::UnorderedElementsAreArray(reported));

    click_row("problems", "\"lost\"");
    EXPECT_THAT(document().selection(), ElementsAre("lost"));
    EXPECT_TRUE(is_near(viewport().camera().target(), {30, 0, 30}, 2));
}

TEST_F(Authoring, TheProbeFollowsGatesAndItsAssertionFailsWhenNewArtCutsTheRoute) {
    open_yard();
    key("T");
    key("P");
    drag_from({-5, 0, 4}, {-5, 0, -8});
    EXPECT_NEAR(view().probe().result().length, 12, 0.1);
    drag_from({-5, 0, 4}, {-5, 0, 0});
    EXPECT_NEAR(view().probe().result().length, 8, 0.1);
    run("Assert No Longer Than");
    EXPECT_EQ(level().assertions.at(0).max_length, 9);

    key("G");
    key("Shift+Space");
    drag_from({-6.5F, 0, -4.6F}, {-3.5F, 0, -3.6F});
    settle();
    EXPECT_EQ(view().probe().result().status, nav::PathStatus::complete);
    key("P");
    key("Shift+Space");
    EXPECT_EQ(view().probe().result().status, nav::PathStatus::partial);
    run("Assert Unreachable");
    EXPECT_THAT(level().assertions.at(1).closed, ElementsAre(level().gates.at(0).id));
    key("Ctrl+S");
    EXPECT_EQ(run_ovenbird({"check", file.string()}).status, 0);

    folder.write("yard.obj", yard_mesh() + box_object("Crate", {-6, 0, -3}, {-4, 1, -1.5F}));
    EXPECT_TRUE(wait_until([this] { return document().problems().has_errors(); }));
    EXPECT_THAT(codes(document().problems()), Contains("assertion.failed"));
    EXPECT_FALSE(window->isWindowModified());
    EXPECT_EQ(run_ovenbird({"check", file.string()}).status, 1);
}

TEST_F(Authoring, TheFirstGuessLeavesWhatWasPlacedAndNeverRepeatsWhatWasRejected) {
    open_yard(R"("nodes": [{"id": "mine", "position": [-6, 0, 2]}])");
    key("Ctrl+G");
    settle();
    ASSERT_GE(level().nodes.size(), 4U);
    ASSERT_THAT(level().links, ::testing::Not(IsEmpty()));
    const std::vector<source::Node> proposed = level().nodes;
    key(".");
    key("Y");
    click_row("outline", editor::to_qt(proposed[2].id));
    key("X");
    key("T");
    key("F");
    drag_from(proposed[3].position, {8, 0, 8});
    std::vector<source::Node> kept{proposed[0], node(proposed[1].id), node(proposed[3].id)};
    EXPECT_TRUE(is_near(kept[2].position, {8, 0, 8}));

    key("Ctrl+G");
    settle();
    std::vector<source::Node> accepted;
    for (const source::Node& each : level().nodes) {
        if (!each.guess.pending) accepted.push_back(each);
        EXPECT_FALSE(each.position == proposed[2].position || each.position == proposed[3].position);
    }
    EXPECT_EQ(accepted, kept);
}

TEST_F(Authoring, EmptiesOfADroppedMeshAreNodesThatFollowAReExport) {
    const auto marks = [this](int x) {
        return folder.write(
            "marks.gltf",
            R"({"asset": {"version": "2.0"}, "scene": 0, "scenes": [{"nodes": [0, 1]}], "nodes": [
            {"name": "Spawn_1", "translation": [)" +
                std::to_string(x) + R"(, 0, 3]}, {"name": "Cover_1", "translation": [0, 0, 8]}]})");
    };
    open_yard();
    QMimeData dropped;
    dropped.setUrls({QUrl::fromLocalFile(editor::path_to_qt(marks(1)))});
    QDragEnterEvent enter({600, 400}, Qt::CopyAction, &dropped, Qt::LeftButton, {});
    QDropEvent drop({600, 400}, Qt::CopyAction, &dropped, Qt::LeftButton, {});
    for (QEvent* event : std::initializer_list<QEvent*>{&enter, &drop})
        QApplication::sendEvent(window->windowHandle(), event);
    settle();
    click_at({1, 0, 3});
    ASSERT_THAT(document().selection(), ElementsAre("marks/Spawn_1"));
    set_field("Tags", "player");
    click_at({0, 0, 8});
    key("Del");
    settle();

    marks(-7);
    EXPECT_TRUE(wait_until([this] { return node("marks/Spawn_1").position.x == -7; }));
    EXPECT_THAT(node("marks/Spawn_1").tags, ElementsAre("player"));
    EXPECT_THAT(view().pick(seen({-7, 0, 3})), ElementsAre("marks/Spawn_1"));
    EXPECT_FALSE(document().contains("marks/Cover_1"));
}

TEST_F(Authoring, PastingIntoAnotherLevelKeepsJoinsAndMeshFiles) {
    open_yard(kThreeNodes + std::string(R"(, "joins": [{"id": "ab", "from": "a", "to": "b"}])"));
    click_row("outline", "yard");
    click_at(node("a").position, Qt::ShiftModifier);
    click_at(node("b").position, Qt::ShiftModifier);
    key("Ctrl+C");
    std::filesystem::create_directory(folder / "inner");
    open(folder.write("inner/other.level.json",
                      R"({"version": 1, "nodes": [{"id": "a", "position": [0, 0, 0]}]})"));
    key("Ctrl+V");
    ASSERT_EQ(level().nodes.size(), 3U);
    EXPECT_EQ(level().joins.at(0).from, level().nodes[1].id);
    EXPECT_EQ(level().joins.at(0).to, "b");
    EXPECT_EQ(level().meshes.at(0).file, "../yard.obj");
}

TEST_F(Authoring, EveryFieldAndActionExplainsItselfAndNoTwoShareAKey) {
    start(editor::editor_kinds());
    open(source_folder() / "samples/keep/keep.level.json");
    editor::ElementIds ids = document().Document::all_elements();
    ids.emplace_back();
    for (const editor::ElementId& id : ids) {
        for (const editor::Field& each : document().fields(id)) {
            const bool has_numbers =
                each.type == editor::Field::Type::number || each.type == editor::Field::Type::vector;
            EXPECT_FALSE(each.tooltip.isEmpty() || (has_numbers && each.quantity.unit.isEmpty()))
                << each.label.toStdString();
        }
    }
    // Editing and playing each hide the other's tools, and may use the same keys for their own.
    QAction* const play = window->findChild<QAction*>("Play");
    for (const bool playing : {false, true}) {
        if (playing) play->trigger();
        ASSERT_EQ(play->isChecked(), playing);
        std::set<QKeySequence> keys;
        for (const editor::Command& command : window->commands()) {
            EXPECT_FALSE(command.action->statusTip().isEmpty()) << command.action->text().toStdString();
            if (!command.action->isVisible()) continue;
            for (const QKeySequence& shortcut : command.action->shortcuts()) {
                EXPECT_TRUE(keys.insert(shortcut).second) << shortcut.toString().toStdString();
            }
        }
    }
}

}  // namespace
}  // namespace ovenbird::test
