// Selecting, dragging, and moving the camera.
#include <QApplication>
#include <QOpenGLWidget>
#include <QWheelEvent>

#include "editor/viewport/gizmo.h"
#include "tests/editor/nav/level_test.h"

namespace ovenbird::test {
namespace {

using editor::GizmoPart;
using ::testing::ElementsAre;
using ::testing::UnorderedElementsAre;

class Moving : public LevelTest {
protected:
    void SetUp() override {
        open_yard(R"("nodes": [{"id": "a", "position": [-6, 0, 6]}, {"id": "b", "position": [-2, 0, 7]}],
            "areas": [{"id": "mud", "cost": 3, "bottom": -0.5, "top": 2, "outline": [[2, 0], [8, 0], [8, 6], [2, 6]]}],
            "links": [{"id": "up", "from": [6, 0, -2.5], "to": [6, 2, -5]}])");
    }

    QPoint grip(Vec3 origin, GizmoPart part) const {
        return editor::Gizmo{origin}.grip(viewport().camera(), part).toPoint();
    }

    QColor colour_at(Vec3 point) {
        settle();
        const QImage picture = viewport().findChild<QOpenGLWidget*>()->grabFramebuffer();
        return picture.pixelColor(seen(point) * picture.devicePixelRatio());
    }
};

TEST_F(Moving, ADragIsOneStepThatFollowsTheGroundAndEscapeTakesItBack) {
    drag_from({-6, 0, 6}, {8, 2, -8});
    EXPECT_TRUE(is_near(node("a").position, {8, 2, -8}));
    EXPECT_EQ(document().undo_stack().count(), 1);
    key("Ctrl+Z");
    press(viewport(), seen({-6, 0, 6}));
    hover(viewport(), seen({-4, 0, 0}));
    EXPECT_TRUE(is_near(node("a").position, {-4, 0, 0}));
    key("Escape");
    release(viewport(), seen({-4, 0, 0}));
    EXPECT_EQ(node("a").position, (Vec3{-6, 0, 6}));
    EXPECT_FALSE(window->isWindowModified());
}

TEST_F(Moving, TheGizmoMovesAlongOneAxisTurnsAndSnaps) {
    const Vec3 start = node("a").position;
    click_at(start);
    drag(viewport(), grip(start, GizmoPart::y), grip(start, GizmoPart::y) + QPoint(15, -40));
    EXPECT_GT(node("a").position.y, 0.5F);
    EXPECT_EQ(plan_length(node("a").position - start), 0);
    key("Ctrl+Z");
    key("Shift+G");
    drag(viewport(), grip(start, GizmoPart::x), grip(start + Vec3{2.2F, 0, 0}, GizmoPart::x));
    EXPECT_EQ(node("a").position, (Vec3{-4, 0, 6}));
    drag(viewport(), grip({-4, 0, 6}, GizmoPart::turn),
         seen(Vec3{-4, 0, 6} + editor::direction_of(135 - 88) * 2));
    EXPECT_EQ(node("a").facing, -90);
    drag_from({-4, 0, 6}, {-7.4F, 0, 1.4F});
    EXPECT_EQ(node("a").position, (Vec3{-7, 0, 1}));

    press(viewport(), seen({-7, 0, 1}));
    hover(viewport(), seen({-6, 0, 4}));
    key("Z");
    hover(viewport(), seen({-7, 0, 4.1F}) + QPoint(4, 4));
    release(viewport(), seen({-7, 0, 4}));
    EXPECT_EQ(node("a").position, (Vec3{-7, 0, 4}));
}

TEST_F(Moving, ABoxSelectsSeveralThatMoveAndChangeTogether) {
    key("T");
    drag_from({-8, 0, 4}, {0, 0, 9});
    EXPECT_THAT(document().selection(), UnorderedElementsAre("a", "b"));
    drag_from({-2, 0, 7}, {-2, 0, 2});
    EXPECT_TRUE(is_near(node("a").position, {-6, 0, 1}));
    set_field("Radius", "2");
    EXPECT_EQ(node("a").radius + node("b").radius, 4);
    EXPECT_EQ(document().undo_stack().count(), 2);
}

TEST_F(Moving, AnotherClickTakesTheNextOfWhatOverlaps) {
    key("T");
    click_at({5, 0, 3});
    EXPECT_THAT(document().selection(), ElementsAre("mud"));
    click_at({5, 0, 3});
    EXPECT_THAT(document().selection(), ElementsAre("yard:Floor"));
}

TEST_F(Moving, TheNavmeshFollowsAnAreaWhileItIsDraggedAndReshaped) {
    key("T");
    click_at({3, 0, 5});
    press(viewport(), seen({3, 0, 5}));
    hover(viewport(), seen({-5, 0, 3}));
    EXPECT_EQ(area_at({-5, 0, 0}), "mud");
    EXPECT_EQ(area_at({5, 0, 3}), "ground");
    key("Escape");
    release(viewport(), seen({-5, 0, 3}));
    EXPECT_EQ(area_at({5, 0, 3}), "mud");

    drag_from({5, 0, 6}, {5, 0, 9});
    EXPECT_EQ(level().areas[0].shape.outline.size(), 5U);
    EXPECT_EQ(area_at({5, 0, 8}), "mud");
    double_click(viewport(), seen({8, 0, 0}));
    EXPECT_EQ(area_at({7.5F, 0, 0.5F}), "ground");

    const auto& kept = view().document().picture().tiles;
    const auto fresh =
        editor::NavmeshPainter().paint(*view().document().bake(), 0, editor::Colouring::area).tiles;
    EXPECT_TRUE(std::ranges::equal(kept, fresh, [](const editor::Layer& a, const editor::Layer& b) {
        return std::ranges::equal(
            a.drawing->triangles, b.drawing->triangles,
            [](const auto& p, const auto& q) { return p.position == q.position && p.colour == q.colour; });
    })) << "the tiles that were kept look as fresh ones do";
}

TEST_F(Moving, OneEndOfALinkAndAWholeMeshCanBeDragged) {
    click_at({6, 0, -2.5F});
    drag_from({6, 2, -5}, {9, 2, -6});
    EXPECT_TRUE(is_near(level().links[0].to, {9, 2, -6}));
    EXPECT_EQ(level().links[0].from, (Vec3{6, 0, -2.5F}));
    click_row("outline", "yard");
    drag(viewport(), grip({}, GizmoPart::x), grip({3, 0, 0}, GizmoPart::x), Qt::LeftButton,
         Qt::ControlModifier);
    EXPECT_EQ(level().meshes[0].position, (Vec3{3, 0, 0}));
    EXPECT_EQ(area_at({12, 0, 8}), "ground");
}

TEST_F(Moving, TheCameraOrbitsPansZoomsFliesAndFrames) {
    const editor::Camera& camera = viewport().camera();
    const Vec3 spot{-3, 0, 2};
    const QPoint at = seen(spot);
    const Vec3 forward = camera.forward();
    drag(viewport(), at, at + QPoint(80, 0), Qt::MiddleButton);
    EXPECT_LT(dot(camera.forward(), forward), 0.97F);
    EXPECT_LE((seen(spot) - at).manhattanLength(), 2);
    drag(viewport(), at, at + QPoint(50, 30), Qt::MiddleButton, Qt::ShiftModifier);
    EXPECT_LE((seen(spot) - at - QPoint(50, 30)).manhattanLength(), 2);
    const float far = length(camera.eye() - spot);
    QWheelEvent wheel(seen(spot), {}, {}, {0, 240}, Qt::NoButton, {}, Qt::NoScrollPhase, false);
    QApplication::sendEvent(&viewport(), &wheel);
    EXPECT_LT(length(camera.eye() - spot), 0.8F * far);

    // "A" flies left here, and must not choose the area tool.
    const Vec3 eye = camera.eye();
    press(viewport(), at, Qt::RightButton);
    QTest::keyPress(window->windowHandle(), Qt::Key_A);
    EXPECT_TRUE(wait_until([&] { return dot(camera.eye() - eye, camera.right()) < -1; }));
    QTest::keyRelease(window->windowHandle(), Qt::Key_A);
    release(viewport(), at, Qt::RightButton);
    click_at(node("b").position);
    EXPECT_THAT(document().selection(), ElementsAre("b"));
    key("F");
    EXPECT_TRUE(is_near(camera.target(), node("b").position, 2));
}

using Picture = Moving;

TEST_F(Picture, TheHeightCutHidesARoofFromTheEyeAndFromThePointer) {
    folder.write("yard.obj", yard_mesh() + box_object("Roof", {-10, 4, 0}, {0, 4.2F, 10}));
    ASSERT_TRUE(wait_until([this] { return document().contains("yard:Roof"); }));
    key("T");
    key("2");
    const QColor roof = colour_at({-8, 0, 2});
    key("N");
    click_at({-7, 0, 1});
    EXPECT_EQ(level().nodes.back().position.y, 4.2F);
    key("C");
    click_at({-3, 0, 1});
    EXPECT_EQ(level().nodes.back().position.y, 0);
    EXPECT_GT(std::abs(colour_at({-8, 0, 2}).hue() - roof.hue()), 20);
}

TEST_F(Picture, TheNavmeshIsDrawnInTheChosenColours) {
    ASSERT_EQ(viewport().why_blank(), "");
    const Vec3 ground{-5.3F, 0, 1.4F};
    const Vec3 mud{5.3F, 0, 2.4F};
    key("T");
    EXPECT_NEAR(colour_at(ground).hue(), 194, 8);
    EXPECT_GT(std::abs(colour_at(mud).hue() - 194), 30);
    key("2");
    EXPECT_NEAR(colour_at(mud).hue(), colour_at(ground).hue(), 3);
    EXPECT_GT(std::abs(colour_at({8.3F, 2, -8.4F}).hue() - colour_at(ground).hue()), 30);
    key("3");
    EXPECT_NEAR(colour_at(ground).hue(), 140, 8);
    key("4");
    EXPECT_LT(colour_at(ground).saturation(), 10);
    EXPECT_GT(colour_at(ground).lightness(), 100);
}

}  // namespace
}  // namespace ovenbird::test
