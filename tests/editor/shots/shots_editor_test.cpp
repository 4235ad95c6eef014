// A designer's work on a billiards player, through the real window.
#include "editor/shots/shots_editor.h"

#include <QLabel>
#include <QListWidget>

#include "editor/plot/plot.h"
#include "editor/shots/shots_document.h"
#include "editor/shots/table_canvas.h"
#include "tests/editor/support/editor_test.h"

namespace ovenbird::test {
namespace {

using namespace editor;
using ::testing::ElementsAre;
using ::testing::HasSubstr;

class ShotsEditor : public EditorTest {
protected:
    ShotsEditor() {
        folder.write("ovenbird.json", R"({"version": 1, "sources": ["a.shots.json"]})");
        start({&kShotsEditor, 1});
        open(folder.write("a.shots.json", R"({"version": 1,
            "training": {"shots": 6000, "epochs": 4, "width": 32, "layers": 2},
            "profiles": [{"id": "good"}, {"id": "poor", "accuracy": 0.1}]})"));
    }

    ShotsDocument& shots() const { return static_cast<ShotsDocument&>(document()); }
    TableCanvas& canvas() const { return static_cast<TableCanvas&>(*window->findChild<QWidget*>("table")); }
    std::string label(const char* name) const {
        return window->findChild<QLabel*>(name)->text().toStdString();
    }
};

TEST_F(ShotsEditor, DraggingTheBallsAndTheFinishGivesNewPaths) {
    const TableScene& scene = canvas().scene();
    const auto move = [&](shots::Point from, shots::Point to) {
        drag(canvas(), canvas().to_pixels(from), canvas().to_pixels(to));
    };
    move(scene.layout.balls[1].position, {0.3, 0.4});
    move(*scene.finish, {0.3, 0.7});
    move(scene.layout.balls[0].position, {0.6, 0.7});
    click(canvas(), canvas().to_pixels({-0.02, -0.02}));
    EXPECT_EQ(scene.pocket, 0);
    EXPECT_LT(length(scene.layout.balls[1].position - shots::Point{0.3, 0.4}), 0.01);
    ASSERT_EQ(scene.trails.size(), 4) << "two balls, proposed and refined";
    EXPECT_TRUE(scene.trails[0].dashed);
    EXPECT_LT(length(scene.trails[2].points.back() - *scene.finish), 0.15);
    EXPECT_THAT(label("aim"), HasSubstr("Reached"));

    double_click(canvas(), canvas().to_pixels({0.46, 0.56}));
    EXPECT_EQ(scene.layout.count, 3);
    EXPECT_THAT(label("aim"), HasSubstr("No stroke"));
    move(scene.layout.balls[2].position, scene.layout.balls[1].position);
    EXPECT_TRUE(scene.table->check(scene.layout)) << "a dragged ball gives way";
    EXPECT_TRUE(document().undo_stack().isClean());

    run("Show Pot Rate");
    EXPECT_GT(scene.tiles.size(), 60);
    EXPECT_THAT(label("report"), HasSubstr("6,000 training shots"));
    EXPECT_EQ(static_cast<Plot*>(window->findChild<QWidget*>("curves"))->chart().series[1].points.size(), 4);
}

TEST_F(ShotsEditor, OnlyEditsThatMatterTrainAgain) {
    const auto first = shots().preview();
    click_row("outline", "poor");
    set_field("Caution", "90");
    click_row("outline", "Quality");
    set_field("Finish error", "0.001");
    settle();
    EXPECT_EQ(shots().file().profiles[1].traits.caution, 0.9F);
    EXPECT_EQ(shots().preview(), first);
    EXPECT_THAT(codes(document().problems()), ElementsAre("shots.below-quality"));
    run("Undo");

    click_row("outline", "Side pockets");
    set_field("Mouth", "50");
    settle();
    EXPECT_THAT(codes(document().problems()), ElementsAre("shots.narrow-pocket"));
    set_field("Mouth", "150");
    settle();
    EXPECT_THAT(codes(document().problems()), ElementsAre());
    EXPECT_EQ(shots().preview()->asset.table().spec().side.mouth, 0.15);
    EXPECT_THAT(document().paste(document().copy({"profile:good"})), ElementsAre("profile:good-2"));
}

TEST_F(ShotsEditor, TwoProfilesPlayAFrame) {
    run("Play or Pause");
    const shots::Point start = canvas().scene().layout.balls[0].position;
    ASSERT_TRUE(wait_until([&] { return canvas().scene().layout.balls[0].position != start; }));
    click_button("Pause");
    const QListWidget& commentary = *window->findChild<QListWidget*>("commentary");
    for (int shot = 0; shot < 40 && canvas().scene().finish; ++shot) click_button("Next Shot");
    ASSERT_GE(commentary.count(), 9);
    EXPECT_THAT(commentary.item(0)->text().toStdString(), HasSubstr("good pots the"));
    EXPECT_EQ(commentary.item(commentary.count() - 1)->text().toStdString(), "good wins the frame.");
}

}  // namespace
}  // namespace ovenbird::test
