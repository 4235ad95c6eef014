// A designer runs behaviours, and looks into them.
#include <QLabel>
#include <QLineEdit>
#include <QSlider>

#include "editor/plot/curve_editor.h"
#include "editor/shell/text.h"
#include "tests/editor/behaviour/behaviour_editor_test.h"

namespace ovenbird::test {
namespace {

using namespace editor;
using namespace editor::behaviours;
using graph::Light;
using ::testing::HasSubstr;

/// It is calm for a second and then busy for one, unless an alarm interrupts it.
constexpr const char* kSentry = R"("blackboard": [{"id": "alarm", "type": "flag", "input": true}],
    "behaviours": [{"id": "sentry", "root": "moods", "nodes": [
        {"id": "moods", "type": "machine", "children": ["calm", "busy", "alert"]},
        {"id": "calm", "type": "state", "children": ["doze"], "transitions": [
            {"to": "alert", "mode": "push", "when": [{"variable": "alarm", "is": true}]}, {"to": "busy", "on": "success"}]},
        {"id": "doze", "type": "wait", "seconds": 1},
        {"id": "busy", "type": "state", "transitions": [{"to": "calm", "after": 1}]},
        {"id": "alert", "type": "state", "transitions": [{"mode": "pop", "when": [{"variable": "alarm", "is": false}]}]}]}])";

class BehaviourDebugging : public BehaviourEditorTest {
protected:
    Recording& recording() const { return *brain().recording(); }

    /// And leaves it paused at its first tick.
    void start_run() {
        key("F5");
        settle();
        ASSERT_NE(brain().recording(), nullptr) << printed(document().problems());
        if (only<play::Transport>().running()) key("F6");
        key("Shift+F5");
        settle();
    }
    /// As the clock does, stopping at a breakpoint.
    void pass(int ticks) {
        auto& transport = only<play::Transport>();
        while (ticks-- > 0 && transport.advance()) {
        }
        transport.present();
    }
    Light light(const std::string& id) const { return canvas().mark(id).light; }
    std::string remark() const { return window->findChild<QLabel*>("remark")->text().toStdString(); }
    /// The panel's rows, as "name=value;".
    std::string watched() const {
        std::string text;
        for (QTreeWidgetItemIterator row(&list("watch")); *row != nullptr; ++row)
            text += ((*row)->text(0) + "=" + (*row)->text(1) + ";").toStdString();
        return text;
    }
    void write_key(const QString& name, const QString& value) {
        QTreeWidget& panel = list("watch");
        QTreeWidgetItem* row = panel.findItems(name, Qt::MatchExactly).at(0);
        panel.scrollToItem(row);
        double_click(*panel.viewport(), panel.visualItemRect(row).center() + QPoint(panel.width() / 4, 0));
        type(value);
        key("Return");
        settle();
    }
};

TEST_F(BehaviourDebugging, ActiveNodesLightUpAndTheRunScrubsBack) {
    open_text(kSentry);
    start_run();
    EXPECT_EQ(light("calm"), Light::active);
    EXPECT_EQ(light("doze"), Light::active);
    EXPECT_EQ(light("busy"), Light::dimmed);
    pass(30);
    EXPECT_EQ(light("busy"), Light::active);
    EXPECT_NE(light("calm"), Light::active);
    EXPECT_EQ(view().stage().actors().at(0).label, "sentry: busy");

    window->findChild<QSlider*>("recording")->setValue(5);
    EXPECT_EQ(light("calm"), Light::active);
    key("Shift+F10");
    EXPECT_EQ(recording().tick(), 4U);
    key("F10");
    EXPECT_EQ(recording().tick(), 5U);
    EXPECT_EQ(recording().last_tick(), 30U);
    key("F5");
    EXPECT_EQ(light("busy"), Light::normal);
}

TEST_F(BehaviourDebugging, ABreakpointStopsTheClockEachTimeItsNodeStarts) {
    open_text(kSentry);
    click_node("busy");
    key("F9");
    EXPECT_TRUE(canvas().mark("busy").breakpoint);
    start_run();
    key("F6");
    ASSERT_TRUE(wait_until([&] { return !only<play::Transport>().running(); }));
    const std::uint32_t first = recording().tick();
    EXPECT_NEAR(first, 20, 2);
    EXPECT_EQ(remark(), "sentry reached busy");
    EXPECT_EQ(light("busy"), Light::active);
    pass(200);
    EXPECT_NEAR(recording().tick() - first, 41, 3);
    key("Shift+F9");
    pass(200);
    EXPECT_GT(recording().tick(), 250U);
}

TEST_F(BehaviourDebugging, AWrittenKeyInterruptsAndAnEditReplaysItToTheSameMoment) {
    open_text(kSentry);
    start_run();
    pass(10);
    EXPECT_THAT(watched(), HasSubstr("alarm=false;"));
    write_key("alarm", "true");
    pass(5);
    EXPECT_THAT(watched(), HasSubstr("alert=state;calm=on the stack;"));
    EXPECT_EQ(canvas().mark("calm").badge, "on the stack");

    document().rename("alert", "startled");
    settle();
    EXPECT_EQ(recording().tick(), 15U);
    EXPECT_EQ(light("startled"), Light::active);

    document().remove({"key:alarm"});
    settle();
    EXPECT_THAT(remark(), HasSubstr("last run before the errors"));
    pass(5);
    EXPECT_EQ(recording().tick(), 20U);
}

TEST_F(BehaviourDebugging, ScoresAndThePlanAreShown) {
    open_text(
        R"("blackboard": [{"id": "hunger", "initial": 0.8, "input": true}, {"id": "food", "type": "flag"}, {"id": "fed", "type": "flag"}],
        "behaviours": [{"id": "main", "root": "choose", "nodes": [
            {"id": "choose", "type": "utility", "children": ["eat", "rest"]},
            {"id": "eat", "type": "option", "considerations": [{"key": "hunger", "curve": [[0, 0], [1, 0.5]]}], "children": ["plan"]},
            {"id": "rest", "type": "option", "weight": 0.25},
            {"id": "plan", "type": "planner", "children": ["be-fed", "dine", "cook"]},
            {"id": "be-fed", "type": "goal", "wants": [{"variable": "fed", "is": true}]},
            {"id": "dine", "type": "step", "when": [{"variable": "food", "is": true}], "set": {"fed": true}, "children": ["chew"]},
            {"id": "cook", "type": "step", "cost": 2, "set": {"food": true}, "children": ["stir"]},
            {"id": "chew", "type": "wait", "seconds": 1}, {"id": "stir", "type": "wait", "seconds": 1}]}])");
    start_run();
    pass(30);
    EXPECT_THAT(watched(), HasSubstr("be fed=goal, cost 3;1. cook=done;2. dine=now;"));
    EXPECT_THAT(watched(), HasSubstr("eat=0.40;rest=0.25;"));
    EXPECT_EQ(canvas().mark("eat").badge, "0.40");
    EXPECT_EQ(canvas().mark("dine").badge, "step 2");
    document().select({"eat"});
    settle();
    EXPECT_EQ(only<CurveEditor>().chart().title, "now 0.8 → 0.4");
}

TEST_F(BehaviourDebugging, DrawsAgentsInTheirLevelAndTakesClicksOnThem) {
    folder.write("floor.obj", "v -10 0 -10\nv -10 0 10\nv 10 0 10\nv 10 0 -10\nf 1 2 3 4\n");
    folder.write("floor.level.json", R"({"version": 1, "meshes": [{"id": "floor", "file": "floor.obj"}],
        "gates": [{"id": "door", "bottom": -0.5, "top": 2, "outline": [[-1, 4], [1, 4], [1, 6], [-1, 6]]}]})");
    open_text(std::string(kSentry) + R"(, "scenario": {"level": "floor.level.json", "agents": [
        {"id": "ann", "behaviour": "sentry", "position": [-4, 0, 0], "team": "red"},
        {"id": "bob", "behaviour": "sentry", "position": [4, 0, 0], "team": "red", "set": {"alarm": true}}]})");
    EXPECT_THAT(document().dependencies(), ::testing::Contains(full_path(folder / "floor.level.json")));
    start_run();
    key("T");
    pass(3);
    Viewport& viewport = view().viewport();
    const auto seen_at = [&](Vec3 point) { return viewport.camera().project(point).value().toPoint(); };
    const QColor body = viewport.grab().toImage().pixelColor(seen_at({4, 0, 0.25F}));
    EXPECT_GT(body.red(), 2 * body.blue());
    EXPECT_EQ(light("calm"), Light::active);
    click(viewport, seen_at({4, 0, 0}));
    EXPECT_EQ(light("alert"), Light::active);

    click(viewport, seen_at({0, 2, 5}));
    click(viewport, seen_at({0, 0, -5}));
    pass(1);
    EXPECT_FALSE(recording().now().open_gates.at(0));
    EXPECT_EQ(recording().now().frame.noises.size(), 1U);
    key("Shift+F10");
    EXPECT_TRUE(recording().now().open_gates.at(0));
}

}  // namespace
}  // namespace ovenbird::test
