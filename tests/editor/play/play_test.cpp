// A designer plays a level through the real window, and the test turns the clock.
#include <QCheckBox>
#include <QComboBox>
#include <QLabel>

#include "tests/editor/nav/level_test.h"

namespace ovenbird::test {
namespace {

using namespace editor::play;
using crowd::State;
using ::testing::HasSubstr;

constexpr const char* kDoor = R"("gates": [{"id": "door", "open": false, "bottom": -0.5, "top": 2,
    "outline": [[-6.2, -4.4], [-3.8, -4.4], [-3.8, -3.8], [-6.2, -3.8]]}])";
constexpr const char* kPosts = R"("nodes": [{"id": "west", "type": "smart_object", "position": [-7, 0, 5]},
    {"id": "east", "type": "smart_object", "position": [7, 0, 5]}])";
constexpr Vec3 kBehindDoor{-5, 0, -8};

class Play : public LevelTest {
protected:
    /// Paused, and seen from above.
    void play_yard(const std::string& lists = {}) {
        open_yard(lists);
        key("T");
        key("F5");
        key("F6");
        ASSERT_NE(view().session(), nullptr);
    }

    Session& session() const { return *view().session(); }
    Sandbox& sandbox() const { return session().sandbox(); }
    crowd::AgentInfo agent(WalkerNumber number = 1) const {
        return sandbox().crowd().agent(sandbox().walkers().at(number).id);
    }
    Vec3 place(WalkerNumber number = 1) const { return sandbox().walkers().at(number).position; }

    void use(const char* tool, const QString& option = {}) {
        key(tool);
        for (int tries = 0; tries < 10 && !option.isEmpty() && view().tool_option() != option.toStdString();
             ++tries)
            key("Shift+Space");
    }
    void spawn(Vec3 at, const QString& option = "1 agent") {
        use("N", option);
        click_at(at);
    }
    void send(Vec3 to, const QString& option = "walk") {
        use("V", option);
        click_at(to);
    }
    void pass(float seconds, const std::function<void()>& after_each_step = [] {}) {
        for (int step = 0; static_cast<float>(step) * Sandbox::kStepSeconds < seconds; ++step) {
            sandbox().step();
            after_each_step();
        }
        view().play_changed();
        settle();
    }
    /// The least and the greatest x of the first agent on its way.
    std::pair<float, float> sway(float seconds) {
        std::pair range{place().x, place().x};
        pass(seconds, [&] { range = {std::min(range.first, place().x), std::max(range.second, place().x)}; });
        return range;
    }

    void choose(const QString& label, const QString& entry) {
        ASSERT_NE(field(label), nullptr) << label.toStdString();
        auto* box = field(label)->findChild<QComboBox*>();
        ASSERT_GE(box->findText(entry), 0);
        box->setCurrentText(entry);
        Q_EMIT box->activated(box->currentIndex());
    }
    std::string note(const QString& label) const {
        return field(label)->findChild<QLabel*>()->text().toStdString();
    }
};

TEST_F(Play, AnAgentWaitsAtAClosedGateSaysSoAndGoesOnWhenItOpens) {
    play_yard(kDoor);
    const std::string text = document().write();
    spawn({-5, 0, 3});
    send(kBehindDoor);
    pass(6);
    EXPECT_EQ(note("State"), "waiting");
    EXPECT_EQ(note("Reason"), "at the closed gate door");
    EXPECT_EQ(session().actors().front().label, "1: waiting at the closed gate door");
    EXPECT_GT(place().z, -3.8F);

    click_at({-3.95F, 1.9F, -3.9F});
    pass(5);
    EXPECT_EQ(note("State"), "arrived");
    EXPECT_TRUE(is_near(place(), kBehindDoor, 0.3F));

    key("F5");
    EXPECT_EQ(view().session(), nullptr);
    EXPECT_NE(field("Join within"), nullptr);
    EXPECT_EQ(document().write(), text);
    EXPECT_EQ(document().undo_stack().count(), 0);
}

TEST_F(Play, AGateClosesOnlyOnceNobodyIsInIt) {
    play_yard(kDoor);
    session().toggle_gate(0);
    sandbox().spawn({-5, 0, -4.1F}, 1);
    session().toggle_gate(0);
    pass(1);
    EXPECT_TRUE(sandbox().overlay().gate_open(0));
    send({-5, 0, 3});
    pass(3);
    EXPECT_FALSE(sandbox().overlay().gate_open(0));
}

TEST_F(Play, TheClockPausesStepsRunsAndRestarts) {
    play_yard();
    spawn({0, 0, 3});
    const double paused = sandbox().time();
    QTest::qWait(100);
    EXPECT_EQ(sandbox().time(), paused);
    key("F10");
    EXPECT_NEAR(sandbox().time(), paused + 1.0 / 30, 1e-6);
    key("F6");
    EXPECT_TRUE(wait_until([&] { return sandbox().time() > paused + 0.2; }));
    key("F6");
    key("Shift+F5");
    EXPECT_EQ(sandbox().time(), 0);
    EXPECT_TRUE(sandbox().walkers().empty());
}

TEST_F(Play, ClicksAndBoxesSelectAndOrdersGoToTheSelection) {
    play_yard();
    spawn({-5, 0, 5});
    spawn({5, 0, 5}, "8 agents");
    EXPECT_EQ(session().selection().size(), 8U);
    use("V");
    click_at({-5, 0, 5});
    EXPECT_EQ(session().selection(), WalkerNumbers{1});
    send({-5, 0, 0});
    pass(0.2F);
    EXPECT_EQ(agent(1).state, State::running);
    EXPECT_EQ(agent(2).state, State::idle);
    drag_from({1, 0, 1}, {9, 0, 9});
    EXPECT_EQ(session().selection().size(), 8U);
    key("Del");
    EXPECT_EQ(sandbox().walkers().size(), 1U);
    spawn({14, 0, 0});
    EXPECT_THAT(status(), HasSubstr("no free navmesh"));
}

TEST_F(Play, TheEditorCarriesAnAgentOverALink) {
    play_yard(R"("links": [{"id": "up", "from": [7, 0, -2.5], "to": [7, 2, -5.5]}])");
    spawn({7, 0, 3});
    send({7, 2, -8});
    float highest = 0;
    pass(8, [&] { highest = std::max(highest, place().y); });
    EXPECT_GT(highest, 2.15F);
    EXPECT_EQ(agent().state, State::arrived);
    EXPECT_TRUE(is_near(place(), {7, 2, -8}, 0.3F));
}

TEST_F(Play, AWreckBlocksTheDoorwayUntilItIsClickedAway) {
    play_yard();
    spawn({-5, 0, 3});
    use("B", "wreck");
    drag_from({-5, 0, -3}, {0, 0, -3});
    send(kBehindDoor);
    pass(6);
    EXPECT_EQ(session().state_in_words(1), "blocked: there is no path");
    use("B");
    click_at({-5, 1.4F, -3});
    pass(8);
    EXPECT_EQ(agent().state, State::arrived);
}

TEST_F(Play, AgentsKeepClearOfAMovingObstacle) {
    play_yard();
    spawn({-8, 0, 3});
    use("B", "moving");
    drag_from({4, 0, 3}, {-5, 0, 3});
    send({8, 0, 3});
    float nearest = 100;
    pass(9, [&] { nearest = std::min(nearest, length(place() - sandbox().rollers().front().position)); });
    EXPECT_GT(nearest, Roller::kRadius + 0.3F);
    EXPECT_LT(nearest, 2.5F);
    EXPECT_EQ(agent().state, State::arrived);
}

TEST_F(Play, KnowledgeIsOneAgentsOwn) {
    play_yard(
        R"("areas": [{"id": "mist", "bottom": -0.5, "top": 2, "outline": [[-11, -4.5], [3, -4.5], [3, -1], [-11, -1]]}])");
    spawn({-5, 0, 6});
    choose("Of the area", "mist");
    set_field("Discovers within", "0");
    field("Knows it")->findChild<QCheckBox*>()->click();
    spawn({-2, 0, 6});
    session().select({});
    send(kBehindDoor);
    pass(8);
    EXPECT_EQ(session().state_in_words(1), "blocked: no path that it knows of");
    EXPECT_EQ(agent(2).state, State::arrived);

    session().select({1});
    pass(0.1F);
    set_field("Discovers within", "6");
    pass(8);
    EXPECT_EQ(agent(1).state, State::arrived);
}

TEST_F(Play, AnAgentGoesRoundAPlaceThatItAvoids) {
    play_yard();
    spawn({0, 0, 8});
    use("H", "avoid the place");
    click_at({0.3F, 0, 3});
    send({0, 0, -2});
    EXPECT_LT(sway(8).first, -2.4F);
    EXPECT_EQ(agent().state, State::arrived);
}

TEST_F(Play, ASquadSpreadsOverSeveralRoutes) {
    const auto spread = [this](const QString& option) {
        key("Shift+F5");
        sandbox().spawn({-9, 0, 2}, 2);
        send({9, 0, 2}, option);
        pass(3.2F);
        return std::abs(place(1).z - place(2).z);
    };
    folder.write("pillar.obj", box_object("Pillar", {-3, 0, 2}, {3, 3, 5.5F}) +
                                   box_object("Shed", {-3, 0, -4}, {3, 3, 0.4F}));
    open_yard();
    view().import_file(folder / "pillar.obj");
    settle();
    for (const char* keys : {"T", "F5", "F6"}) key(keys);
    EXPECT_LT(spread("walk"), 1.5F);
    EXPECT_GT(spread("as a squad"), 3.5F);
}

TEST_F(Play, AFormationAndAFlockFollowTheirLeader) {
    play_yard();
    sandbox().spawn({-7, 0, 3}, 3);
    send({6, 0, 3}, "in line");
    pass(10);
    std::set<int> rows;
    for (const auto& [number, walker] : sandbox().walkers()) {
        EXPECT_NEAR(walker.position.x, 6, 0.8);
        rows.insert(qRound((walker.position.z - 3) / 1.4F));
    }
    EXPECT_EQ(rows, (std::set{-1, 0, 1}));
    send({-7, 0, 3}, "as a flock");
    pass(10);
    for (const auto& [number, walker] : sandbox().walkers()) EXPECT_LT(walker.position.x, -2);
}

TEST_F(Play, AVehicleParksWithTheHeadingThatWasDragged) {
    play_yard();
    spawn({-6, 0, 8});
    use("D");
    drag_from({4, 0, 5}, {4, 0, 9});
    pass(15);
    EXPECT_EQ(agent().state, State::arrived);
    EXPECT_TRUE(is_near(place(), {4, 0, 5}, 0.4F));
    EXPECT_GT(agent().forward.z, 0.97F);
}

TEST_F(Play, PatrolsAndFreeNodesAreChosenInTheInspector) {
    play_yard(std::string(kPosts) +
              R"(, "patrols": [{"id": "round", "stops": [{"node": "west"}, {"node": "east"}]}])");
    spawn({3, 0, 5});
    choose("Patrol", "round");
    const auto [west, east] = sway(10);
    EXPECT_LT(west, -6);
    EXPECT_GT(east, 6);

    key("Shift+F5");
    sandbox().spawn({4, 0, 0}, 3);
    pass(0.1F);
    choose("Nearest free", "smart_object");
    EXPECT_THAT(status(), HasSubstr("2 of 3 found a free smart_object node"));
    pass(7);
    EXPECT_TRUE(is_near(place(1), {7, 0, 5}, 0.4F));
    EXPECT_TRUE(is_near(place(2), {-7, 0, 5}, 0.4F));
}

TEST_F(Play, AThreatSendsAnAgentToTheCoverThatHidesIt) {
    play_yard(
        R"("nodes": [{"id": "lookout", "position": [0, 0, 8]}, {"id": "exposed", "type": "cover", "position": [-3, 0, 0]},
        {"id": "hidden", "type": "cover", "position": [0, 0, -4.9]}])");
    spawn({-5, 0, 0});
    use("H", "take cover");
    click_at({0.5F, 0, 8});
    pass(8);
    EXPECT_TRUE(is_near(place(), {0, 0, -4.9F}, 0.4F));
}

TEST_F(Play, AFlowFieldIsAuthoredDrawnAndFollowed) {
    open_yard(kPosts);
    const auto lines_drawn = [this] {
        std::size_t lines = 0;
        for (const editor::Layer& layer : view().layers())
            lines += layer.drawing ? layer.drawing->lines.size() / 2 : 0;
        return lines;
    };
    document().select({"west", "east"});
    run("Add Flow Field");
    settle();
    ASSERT_EQ(level().flow_fields.size(), 1U);
    EXPECT_EQ(level().flow_fields[0].goals, (std::vector<std::string>{"west", "east"}));
    set_field("Name", "posts");
    set_field("Goals", "east");
    settle();
    const std::size_t with_field = lines_drawn();
    document().select({});
    EXPECT_GT(with_field, lines_drawn() + 600);

    for (const char* keys : {"T", "F5", "F6"}) key(keys);
    spawn(kBehindDoor);
    choose("Flow field", "posts");
    EXPECT_EQ(session().shown_field(), "posts");
    pass(12);
    EXPECT_TRUE(is_near(place(), {7, 0, 5}, 1));
}

TEST_F(Play, TilesComeAndGoAsAnAgentWalks) {
    folder.write("road.obj", box_object("Road", {10, -1, 0}, {150, 0, 4}));
    open_yard();
    view().import_file(folder / "road.obj");
    settle();
    for (const char* keys : {"F5", "F6"}) key(keys);
    sandbox().spawn({0, 0, 2}, 1);
    pass(0.1F);
    set_field("Stream within", "15");
    const auto has_ground = [this](float x) {
        return static_cast<bool>(sandbox().live().mesh().nearest({x, 0, 2}));
    };
    EXPECT_FALSE(has_ground(140));
    session().give({Order::Kind::walk, {140, 0, 2}});
    pass(55);
    EXPECT_TRUE(is_near(place(), {140, 0, 2}, 0.4F));
    EXPECT_FALSE(has_ground(0));
}

TEST_F(Play, PlayCarriesOnThroughAnEditAndAQuickLoad) {
    play_yard(kDoor);
    spawn({-5, 0, 8});
    use("B", "crate");
    click_at({5, 0, 5});
    session().toggle_gate(0);
    send(kBehindDoor);
    pass(1);
    const Vec3 saved = place();
    key("F7");

    // A gate before the old one, whose index therefore changes.
    const auto earlier_bake = sandbox().bake();
    view().document().rewrite("Add Gate", [](source::Level& edited) {
        edited.gates.insert(edited.gates.begin(), {"a-hatch", false, {{{7, 7}, {9, 7}, {9, 9}}, -0.5F, 2}});
    });
    settle();
    EXPECT_NE(sandbox().bake(), earlier_bake);
    EXPECT_FALSE(sandbox().overlay().gate_open(sandbox().asset().find_gate("a-hatch")));
    pass(7);
    EXPECT_EQ(agent().state, State::arrived);

    key("F8");
    EXPECT_TRUE(is_near(place(), saved));
    EXPECT_EQ(sandbox().live().obstacle_count(), 1U);
    EXPECT_TRUE(sandbox().overlay().gate_open(sandbox().asset().find_gate("door")));
}

TEST_F(Play, ItStopsWhenTheNavmeshGoes) {
    play_yard();
    spawn({0, 0, 3});
    document().remove({"yard"});
    settle();
    EXPECT_TRUE(view().session() == nullptr || sandbox().walkers().empty());
}

TEST_F(Play, DrawsAnAgentInTheColourOfItsState) {
    play_yard();
    spawn({0, 0, 3});
    send({7, 2, -7});
    pass(8);
    ASSERT_EQ(agent().state, State::blocked);
    const QColor head = viewport().grab().toImage().pixelColor(seen(place() - agent().forward * 0.1F));
    EXPECT_GT(head.red(), 2 * head.blue());
}

}  // namespace
}  // namespace ovenbird::test
