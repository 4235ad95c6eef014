#include "editor/graph/canvas.h"

#include <QApplication>
#include <QLabel>
#include <QTest>

#include "tests/support/support.h"

namespace ovenbird::editor::graph {
namespace {

using ::testing::ElementsAre;
using ::testing::IsEmpty;
using ::testing::UnorderedElementsAre;

class CanvasTest : public ::testing::Test {
protected:
    CanvasTest() {
        scene.nodes = {{"a", Shape::card, {40, 80, 200, 64}, "Find the key"},
                       {"b", Shape::card, {360, 80, 200, 64}, "Open the door", "with the key"},
                       {.id = "c", .box = {360, 300, 200, 64}, .title = "Leave", .parent = "group"},
                       {.id = "group", .shape = Shape::group, .title = "Ending"},
                       {.id = "note", .shape = Shape::comment, .box = {16, 24, 260, 160}, .has_port = false}};
        scene.edges = {{"ab", "a", "b"}};
        canvas.resize(800, 600);
        canvas.set_scene(scene);
        canvas.show();
        EXPECT_TRUE(QTest::qWaitForWindowExposed(&canvas));
        canvas.activateWindow();
        EXPECT_TRUE(QTest::qWaitForWindowActive(&canvas));
        canvas.setFocus();
        // So the widget's coordinates are the scene's.
        canvas.look_at({400, 300}, 1);
        canvas.wishes.select = [this](const Ids& ids) { selected = ids; };
        canvas.wishes.move = [this](const Move& move) { moves.push_back(move); };
        canvas.wishes.can_connect = [](const Id&, const Id& to) { return to != "b"; };
        canvas.wishes.connect = [this](const Id& from, const Id& to, QPointF) {
            calls.push_back(from + ">" + to);
        };
        canvas.wishes.press = [this](const Id& id) { calls.push_back("press " + id); };
        canvas.wishes.menu = [this](const Id& id, QPointF) { calls.push_back("menu " + id); };
        canvas.wishes.rename = [this](const Id& id, const QString& title) {
            calls.push_back(id + "=" + title.toStdString());
        };
    }

    void click(QPoint at, Qt::KeyboardModifiers keys = {}, Qt::MouseButton button = Qt::LeftButton) {
        QTest::mouseClick(canvas.windowHandle(), button, keys, at);
    }
    void hold(QPoint from, QPoint to, Qt::MouseButton button = Qt::LeftButton) {
        QTest::mousePress(canvas.windowHandle(), button, {}, from);
        for (const QPoint point : {(from + to) / 2, to}) QTest::mouseMove(canvas.windowHandle(), point);
    }
    void let_go(QPoint at, Qt::MouseButton button = Qt::LeftButton) {
        QTest::mouseRelease(canvas.windowHandle(), button, {}, at);
    }
    void drag(QPoint from, QPoint to, Qt::MouseButton button = Qt::LeftButton) {
        hold(from, to, button);
        let_go(to, button);
    }
    void key(Qt::Key code) { QTest::keyClick(canvas.windowHandle(), code); }
    static void type(const QString& text) { QTest::keyClicks(QApplication::focusWidget(), text); }

    Scene scene;
    Canvas canvas;
    Ids selected;
    std::vector<Move> moves;
    std::vector<std::string> calls;
};

TEST_F(CanvasTest, ClicksSelectNodesEdgesAndFrameHeaders) {
    click({100, 100});
    click({400, 100}, Qt::ShiftModifier);
    EXPECT_THAT(selected, ElementsAre("a", "b"));
    click({100, 100}, Qt::ControlModifier);
    EXPECT_THAT(selected, ElementsAre("b"));
    click({310, 114});
    EXPECT_THAT(selected, ElementsAre("ab"));
    click({450, 270});
    EXPECT_THAT(selected, ElementsAre("group"));
    click({700, 200});
    EXPECT_THAT(selected, IsEmpty());
}

TEST_F(CanvasTest, ABoxTakesNodesThatItTouchesAndFramesThatItHolds) {
    drag({700, 10}, {200, 320});
    EXPECT_THAT(selected, UnorderedElementsAre("a", "b", "c"));
    drag({300, 220}, {700, 420});
    EXPECT_THAT(selected, UnorderedElementsAre("c", "group"));
}

TEST_F(CanvasTest, ADragIsOneSnappedWishAndEscapeIsNone) {
    drag({400, 100}, {443, 131});
    ASSERT_EQ(moves.size(), 1);
    EXPECT_THAT(moves[0].nodes, ElementsAre("b"));
    EXPECT_EQ(moves[0].offset, QPointF(40, 32));
    EXPECT_EQ(moves[0].into, "");

    hold({400, 100}, {480, 100});
    EXPECT_EQ(canvas.shown().node(1).box.left(), 440);
    key(Qt::Key_Escape);
    let_go({480, 100});
    EXPECT_EQ(moves.size(), 1);
    EXPECT_EQ(canvas.shown().node(1).box.left(), 360);
}

TEST_F(CanvasTest, ANewSceneWaitsForTheDragToEnd) {
    hold({400, 100}, {480, 100});
    scene.nodes.erase(scene.nodes.begin());
    canvas.set_scene(scene);
    let_go({480, 100});
    ASSERT_EQ(moves.size(), 1);
    EXPECT_THAT(moves[0].nodes, ElementsAre("b"));
    EXPECT_EQ(canvas.shown().node_count(), 4);
}

TEST_F(CanvasTest, FramesCarryTheirContentsAndGroupsTakeDrops) {
    drag({100, 40}, {100, 120});
    drag({450, 270}, {450, 350});
    drag({400, 100}, {400, 375});
    ASSERT_EQ(moves.size(), 3);
    EXPECT_THAT(moves[0].nodes, UnorderedElementsAre("note", "a"));
    EXPECT_THAT(moves[1].nodes, UnorderedElementsAre("group", "c"));
    EXPECT_EQ(moves[2].into, "group");
}

TEST_F(CanvasTest, TheGripResizesAComment) {
    QSizeF size;
    canvas.wishes.resize = [&](const Id&, QSizeF wished) { size = wished; };
    drag({270, 178}, {310, 210});
    EXPECT_EQ(size, QSizeF(300, 192));
}

TEST_F(CanvasTest, PortsConnectWhereTheOwnerAllows) {
    drag({240, 112}, {400, 320});
    drag({240, 112}, {400, 100});
    drag({240, 112}, {700, 220});
    EXPECT_THAT(calls, ElementsAre("a>c", "a>"));
    EXPECT_THAT(moves, IsEmpty());
}

TEST_F(CanvasTest, PansWithTheOtherButtonsAndZoomsAboutThePointer) {
    click({400, 100}, {}, Qt::RightButton);
    drag({700, 200}, {650, 230}, Qt::MiddleButton);
    drag({700, 200}, {650, 230}, Qt::RightButton);
    EXPECT_THAT(calls, ElementsAre("menu b"));
    EXPECT_EQ(canvas.to_scene({0, 0}), QPointF(100, -60));

    QWheelEvent wheel({300, 200}, {}, {}, {0, 120}, {}, {}, Qt::NoScrollPhase, false);
    QApplication::sendEvent(&canvas, &wheel);
    EXPECT_DOUBLE_EQ(canvas.zoom(), 1.2);
    EXPECT_EQ(canvas.to_scene({300, 200}), QPointF(400, 140));
}

TEST_F(CanvasTest, TheMinimapAppearsWhenNeededAndMovesTheView) {
    const auto* minimap = canvas.findChild<QWidget*>("minimap");
    EXPECT_FALSE(minimap->isVisible());
    canvas.look_at({5000, 5000}, 1);
    ASSERT_TRUE(minimap->isVisible());
    click(minimap->geometry().center());
    EXPECT_LT(QLineF(canvas.visible().center(), canvas.shown().bounds().center()).length(), 8);
}

TEST_F(CanvasTest, SearchGoesFromMatchToMatch) {
    canvas.look_at({5000, 5000}, 1);
    canvas.begin_search();
    type("KEY the");
    EXPECT_EQ(canvas.findChild<QLabel*>("search_count")->text(), "2 found");
    for (const char* expected : {"a", "b", "a"}) {
        key(Qt::Key_Return);
        EXPECT_THAT(selected, ElementsAre(expected));
        EXPECT_TRUE(canvas.visible().contains(canvas.shown().node(canvas.shown().find_node(expected)).box));
    }
    key(Qt::Key_Escape);
    EXPECT_TRUE(canvas.hasFocus());
}

TEST_F(CanvasTest, EnterRenamesAndEscapeDoesNot) {
    canvas.begin_rename("a");
    type("Lost");
    key(Qt::Key_Escape);
    canvas.begin_rename("b");
    type("Kept");
    key(Qt::Key_Return);
    EXPECT_THAT(calls, ElementsAre("b=Kept"));
}

TEST_F(CanvasTest, OnlyUnlockedNodesOfAnEditableCanvasMove) {
    scene.nodes[1].locked = true;
    canvas.set_scene(scene);
    drag({400, 100}, {480, 100});
    canvas.set_mode(Canvas::Mode::inspect);
    drag({100, 100}, {180, 100});
    canvas.set_mode(Canvas::Mode::run);
    click({100, 100});
    drag({100, 100}, {180, 100});
    EXPECT_THAT(moves, IsEmpty());
    EXPECT_THAT(calls, ElementsAre("press a"));
}

TEST_F(CanvasTest, AMarkShowsAtEveryZoom) {
    for (const double zoom : {2.0, 0.5, 0.1}) {
        canvas.look_at({460, 112}, zoom);
        const QRect node = QRectF(canvas.to_widget({350, 70}), canvas.to_widget({570, 154})).toRect();
        canvas.set_marks({});
        const QImage plain = canvas.grab(node).toImage();
        canvas.set_marks({{"b", {.light = Light::ready}}});
        EXPECT_NE(canvas.grab(node).toImage(), plain) << zoom;
    }
}

}  // namespace
}  // namespace ovenbird::editor::graph
