// A designer draws each decider through the real window.
#include <QStatusBar>
#include <random>

#include "bakers/behaviour/compile.h"
#include "editor/behaviour/edits.h"
#include "editor/behaviour/form.h"
#include "editor/plot/curve_editor.h"
#include "tests/editor/behaviour/behaviour_editor_test.h"

namespace ovenbird::test {
namespace {

using namespace editor;
using namespace editor::behaviours;
using ::testing::HasSubstr;

class BehaviourAuthoring : public BehaviourEditorTest {
protected:
    /// With a number "health", a flag "alarm" and nothing on the canvas.
    void open_empty(const std::string& more = {}) {
        open_text(
            R"("blackboard": [{"id": "health", "input": true}, {"id": "alarm", "type": "flag", "input": true}],
            "behaviours": [{"id": "main"}])" +
            more);
    }
    void name_it(const QString& name) {
        type(name);
        key("Return");
        canvas().frame();
    }
    bool bakes() {
        settle();
        EXPECT_FALSE(document().problems().has_errors()) << printed(document().problems());
        return !document().problems().has_errors();
    }
};

TEST_F(BehaviourAuthoring, ATreeIsBuiltWrappedReorderedAndUndone) {
    open_blank();
    EXPECT_EQ(printed(document().problems()), "");
    const std::string blank = document().write();
    click_node("wait");
    pick("A", "Add Fail");
    EXPECT_EQ(node("sequence").children, (Ids{"wait", "fail"}));
    pick("W", "Wrap in Invert");
    EXPECT_EQ(node("sequence").children, (Ids{"wait", "invert"}));
    EXPECT_EQ(node("invert").children, Ids{"fail"});
    EXPECT_TRUE(bakes());

    drag(canvas(), seen("invert"), seen("wait") - QPoint(0, 40));
    EXPECT_EQ(node("sequence").children, (Ids{"invert", "wait"}));
    EXPECT_LT(seen("invert").y(), seen("wait").y());
    key("Ctrl+D");
    EXPECT_EQ(node("sequence").children, (Ids{"invert", "invert-2", "wait"}));
    EXPECT_EQ(node("invert-2").children, Ids{"fail-2"});
    key("Del");
    EXPECT_FALSE(document().contains("fail-2"));

    EXPECT_EQ(document().undo_stack().count(), 5);
    for (int step = 0; step < 5; ++step) key("Ctrl+Z");
    EXPECT_EQ(document().write(), blank);
}

TEST_F(BehaviourAuthoring, ANodeMovesToAnotherParentButNeverUnderItself) {
    open_text(
        R"("behaviours": [{"id": "main", "root": "top", "nodes": [{"id": "top", "type": "selector", "children": ["inner", "rest"]},
        {"id": "inner", "type": "sequence", "children": ["no"]}, {"id": "no", "type": "fail"}, {"id": "rest", "type": "wait", "seconds": 1}]}])");
    connect_nodes("inner", "top");
    EXPECT_EQ(document().undo_stack().count(), 0);
    drag(canvas(), seen("rest"), seen("inner"));
    EXPECT_EQ(node("inner").children, (Ids{"no", "rest"}));
    canvas().frame();
    connect_nodes("top", "no");
    EXPECT_EQ(node("top").children, (Ids{"inner", "no"}));
}

TEST_F(BehaviourAuthoring, AMachineGetsStatesTransitionsAndConditionsFromMenus) {
    open_empty();
    pick("A", "Add State Machine");
    pick("A", "Add State");
    document().rename("state-2", "run away");
    canvas().frame();
    connect_nodes("state", "run-away");
    ASSERT_EQ(node("state").transitions.size(), 1U);
    set_field("After", "0");
    choose("interrupt (push)");
    click_button("Add Condition");
    settle();
    const source::BehaviourTransition transition = node("state").transitions[0];
    EXPECT_EQ(transition.to, "run-away");
    EXPECT_EQ(transition.mode, behaviour::TransitionMode::push);
    EXPECT_EQ(transition.after, 0);
    ASSERT_EQ(transition.when.size(), 1U);
    EXPECT_EQ(transition.when[0].variable, "health");

    canvas().frame();
    connect_nodes("run-away", "state");
    choose("resume (pop)");
    EXPECT_EQ(node("run-away").transitions.at(0).to, "");
    EXPECT_TRUE(bakes());

    canvas().frame();
    const QPointF before = canvas().shown().node(drawn("run-away")).box.center() -
                           canvas().shown().node(drawn("state")).box.center();
    drag(canvas(), seen("run-away"), seen("run-away") + QPoint(200, 0));
    const QPointF after = canvas().shown().node(drawn("run-away")).box.center() -
                          canvas().shown().node(drawn("state")).box.center();
    EXPECT_NEAR(after.x() - before.x(), 200 / canvas().zoom(), 9);
    key("Del");
    EXPECT_TRUE(node("state").transitions.empty());
}

TEST_F(BehaviourAuthoring, AResponseCurveIsDrawnByHand) {
    open_empty();
    pick("A", "Add Utility");
    click_node("option");
    choose("health", 1);
    set_field("To", "100");
    settle();
    const auto curve = [this] { return node("option").considerations.at(0).curve; };
    EXPECT_EQ(curve(), (source::ResponseCurve{{0, 0}, {100, 1}}));

    auto& plot = only<CurveEditor>();
    const auto at = [&](double x, double y) { return plot.to_pixels({x, y}).toPoint(); };
    const int steps = document().undo_stack().count();
    press(plot, at(20, 0.9));
    for (int x = 25; x <= 80; x += 5) hover(plot, at(x, x < 50 ? 0.9 : 0.9 - (x - 50) * 0.02));
    release(plot, at(80, 0.3));
    EXPECT_EQ(document().undo_stack().count(), steps + 1);
    ASSERT_EQ(curve().size(), 5U);
    EXPECT_NEAR(curve()[2].x, 50, 1.5);
    EXPECT_NEAR(curve()[2].y, 0.9, 0.02);

    drag(plot, at(100, 1), at(90, 0));
    EXPECT_EQ(curve().back().x, 100);
    EXPECT_NEAR(curve().back().y, 0, 0.02);
    double_click(plot, at(curve()[2].x, curve()[2].y));
    EXPECT_EQ(curve().size(), 4U);
    key("Ctrl+Z");
    EXPECT_EQ(only<CurveEditor>().chart().series[0].points.size(), 6U);
}

TEST_F(BehaviourAuthoring, APlannerAndARuleAreFilledInFromTheInspector) {
    open_empty(R"(, "relations": [{"id": "seen", "fields": [{"id": "who"}]}])");
    pick("A", "Add Planner");
    click_node("step");
    choose("alarm");
    set_field("Cost", "3");
    EXPECT_EQ(node("step").set, (source::BehaviourBindings{{"alarm", true}}));
    EXPECT_EQ(node("step").cost, 3);
    set_field("alarm", "perhaps");
    EXPECT_THAT(window->statusBar()->currentMessage().toStdString(), HasSubstr("alarm takes true or false"));

    click_node("step");
    pick("A", "Add Production Rules");
    EXPECT_EQ(node("step").children, Ids{"rules"});
    click_node("rule");
    choose("seen");
    set_field("who", "?x");
    choose("health");
    set_field("health", "?x");
    ASSERT_EQ(node("rule").match.size(), 1U);
    EXPECT_EQ(node("rule").match[0].fields, (source::BehaviourBindings{{"who", std::string("?x")}}));
    EXPECT_EQ(node("rule").set, (source::BehaviourBindings{{"health", std::string("?x")}}));
}

TEST_F(BehaviourAuthoring, AVehicleWiredAcrossTurnsTowardTheLightAndWiredStraightAway) {
    open_empty(R"(, "scenario": {"stimuli": [{"id": "lamp", "position": [5, 0, -5]}]})");
    pick("A", "Add Braitenberg Vehicle");
    const auto facing_after_a_while = [this](const char* from_left, const char* from_right) {
        canvas().frame();
        connect_nodes("left-eye", from_left);
        connect_nodes("right-eye", from_right);
        brain().set_running(true);
        settle();
        for (int tick = 0; tick < 10; ++tick) brain().recording()->advance();
        const float facing = std::remainder(brain().recording()->now().frame.agents.at(0).facing, 360.0F);
        document().remove({"wire:0:left-eye", "wire:0:right-eye"});
        return facing;
    };
    EXPECT_LT(facing_after_a_while("right-wheel", "left-wheel"), -1);
    EXPECT_GT(facing_after_a_while("left-wheel", "right-wheel"), 1);
}

TEST_F(BehaviourAuthoring, AProblemLeadsToItsNodeOnAnotherCanvas) {
    open_text(R"("behaviours": [{"id": "one", "root": "a", "nodes": [{"id": "a", "type": "succeed"}]},
        {"id": "two", "root": "b", "nodes": [{"id": "b", "type": "action", "do": "juggle"}]}])");
    click_row("problems", "juggle");
    EXPECT_EQ(document().selection(), Ids{"b"});
    EXPECT_EQ(brain().canvas()->id, "two");
    EXPECT_EQ(canvas().mark("b").alert, graph::Alert::error);
}

TEST_F(BehaviourAuthoring, TreesImportFromXmlAndWhatHasNoCounterpartIsNamed) {
    open_blank();
    const auto xml = [this](const std::string& body) {
        return folder.write("tree.xml", R"(<root BTCPP_format="4"><BehaviorTree ID="Door">)" + body +
                                            "</BehaviorTree></root>");
    };
    const std::string blank = document().write();
    answer("OK");
    EXPECT_TRUE(view().import_file(xml("<Sequence><Open></Sequence>")));
    EXPECT_THAT(last_message.toStdString(), HasSubstr("tree.xml"));
    EXPECT_EQ(document().write(), blank);

    const auto file = xml(R"(<Fallback><Action ID="Open"/><Inverter><AlwaysFailure/></Inverter></Fallback>)");
    ASSERT_TRUE(view().import_file(file));
    ASSERT_TRUE(view().import_file(file));
    EXPECT_EQ(source::ids_of(brain().file().behaviours), (Ids{"Door", "Door-2"}));
    EXPECT_EQ(brain().file().actions.size(), 1U);
    EXPECT_EQ(node(brain().canvas()->root).type, NodeType::selector);
    EXPECT_EQ(canvas().shown().node_count(), 4);
    EXPECT_TRUE(bakes());
}

TEST_F(BehaviourAuthoring, LoopsSharedChildrenAndLongChainsAreStillDrawnOnce) {
    source::Behaviour canvas{"main", "0"};
    for (int link = 0; link < 1000; ++link)
        canvas.nodes.push_back(
            {.id = std::to_string(link), .children = {std::to_string((link + 1) % 1000), "0", "gone"}});
    const Sheet sheet = draw_behaviour({}, canvas);
    EXPECT_EQ(sheet.scene.nodes.size(), 1000U);
}

std::vector<std::filesystem::path> behaviour_samples() {
    std::vector<std::filesystem::path> files;
    for (const auto& entry : std::filesystem::recursive_directory_iterator(source_folder() / "samples")) {
        if (entry.path().string().ends_with(source::kBehaviourSuffix)) files.push_back(entry.path());
    }
    std::ranges::sort(files);
    return files;
}

void load(BehaviourDocument& document, const std::filesystem::path& file) {
    Diagnostics diagnostics;
    ASSERT_TRUE(document.read(read_text(file), diagnostics)) << printed(diagnostics);
}

TEST(BehaviourSamples, EveryNodeIsDrawnAndNoCardsOverlap) {
    ASSERT_GE(behaviour_samples().size(), 4U);
    for (const std::filesystem::path& sample : behaviour_samples()) {
        BehaviourDocument document;
        load(document, sample);
        for (const source::Behaviour& canvas : document.file().behaviours) {
            const graph::Geometry shown(draw_behaviour(document.file(), canvas).scene);
            for (const Node& node : canvas.nodes) EXPECT_GE(shown.find_node(node.id), 0) << node.id;
            for (const graph::Node& one : shown.scene().nodes) {
                for (const graph::Node& other : shown.scene().nodes) {
                    const bool are_siblings = &one != &other && one.parent == other.parent &&
                                              one.shape != graph::Shape::comment &&
                                              other.shape != graph::Shape::comment;
                    EXPECT_FALSE(are_siblings && one.box.intersects(other.box))
                        << one.id << " and " << other.id;
                }
            }
        }
    }
}

// The baker is the judge: it would report any reference that was left behind.
TEST(BehaviourSamples, RenamingEveryElementMendsEveryReference) {
    for (const std::filesystem::path& sample : behaviour_samples()) {
        BehaviourDocument document;
        load(document, sample);
        Ids ids;
        for (const source::Behaviour& canvas : document.file().behaviours) {
            ids.push_back(canvas.id);
            for (const Node& node : canvas.nodes) ids.push_back(node.id);
        }
        for_each_list(document.file(), document.file(),
                      [&](const char* prefix, const auto& list, const auto&) {
                          for (const auto& element : list) ids.push_back(prefix + element.id);
                      });
        File file = document.file();
        for (std::size_t number = 0; number < ids.size(); ++number)
            rename_element(file, ids[number], "e" + std::to_string(number));
        Diagnostics diagnostics;
        EXPECT_TRUE(behaviour::compile(file, sample, diagnostics)) << printed(diagnostics);
    }
}

void use_a_field(BehaviourDocument& document, const Id& id, std::mt19937& random) {
    const std::vector<Field> fields = document.fields(id);
    const Field& field = fields[random() % fields.size()];
    if (!field.set) return;
    const std::array<std::string, 6> texts{"", "1", "true", "{health}", "?x", "1, 2, 3"};
    if (field.type == Field::Type::number)
        return field.set(random() % 2 == 0 ? field.quantity.low : field.quantity.high);
    if (field.type == Field::Type::choice)
        return field.set(field.choices[random() % field.choices.size()].value);
    if (std::holds_alternative<std::string>(field.value)) return field.set(texts[random() % texts.size()]);
    if (const auto* on = std::get_if<bool>(&field.value)) field.set(!*on);
}

TEST(BehaviourSamples, AfterAnyEditsTheFileOpensAgainAndUndoRestoresIt) {
    std::mt19937 random(7);
    for (const std::filesystem::path& sample : behaviour_samples()) {
        BehaviourDocument document;
        load(document, sample);
        const std::string original = document.write();
        for (int round = 0; round < 120 && document.canvas() != nullptr; ++round) {
            const source::Behaviour canvas =
                document.file().behaviours[random() % document.file().behaviours.size()];
            document.show_canvas(canvas.id);
            const graph::Scene scene = draw_behaviour(document.file(), canvas).scene;
            Ids ids = source::ids_of(canvas.nodes);
            const auto any = [&] { return ids.empty() ? canvas.id : ids[random() % ids.size()]; };
            const Id node = any();
            const Id other = any();
            for (const graph::Edge& edge : scene.edges) ids.push_back(edge.id);
            for_each_list(document.file(), document.file(),
                          [&](const char* prefix, const auto& list, const auto&) {
                              for (const auto& element : list) ids.push_back(prefix + element.id);
                          });
            const auto type = static_cast<NodeType>(random() % behaviour::kNodeTypeCount);
            document.select({node});
            const auto choice = random() % 10;
            if (choice == 0) document.remove({any()});
            if (choice == 1) document.paste(document.copy({any(), any()}));
            if (choice == 2)
                document.edit("Add", [&](File& file) { return Ids{add_node(file, canvas.id, node, type)}; });
            if (choice == 3) document.edit("Join", [&](File& file) { return Ids{join(file, node, other)}; });
            if (choice > 3) use_a_field(document, any(), random);
            Diagnostics diagnostics;
            ASSERT_TRUE(source::read_behaviour_file(document.write(), sample, diagnostics))
                << round << printed(diagnostics);
        }
        EXPECT_GT(document.undo_stack().count(), 40);
        document.undo_stack().setIndex(0);
        EXPECT_EQ(document.write(), original);
    }
}

}  // namespace
}  // namespace ovenbird::test
