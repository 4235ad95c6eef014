#include <ovenbird/random.h>

#include <QStatusBar>

#include "editor/sound/sound_figures.h"
#include "editor/viewport/gizmo.h"
#include "formats/source/document.h"
#include "tests/editor/sound/sound_test.h"

namespace ovenbird::test {
namespace {

using Key = source::SoundKey;
using testing::ElementsAre;
using testing::HasSubstr;
using SoundEditing = SoundEditorTest;
using SoundPicture = SoundEditorTest;

TEST_F(SoundEditing, AWholeJobFromAnEmptyFileToTheGame) {
    open_sounds("");
    const std::string blank = document().write();
    key("A");
    for (const Vec3 point : {Vec3{-2, 0, 0}, Vec3{0, 0, -2}, Vec3{2, 0, 0}}) click(viewport(), seen(point));
    key("L");
    key("Escape");
    ASSERT_EQ(source().keys.size(), 4U);
    EXPECT_THAT(source().keys[1].position, IsNear(Vec3{0, 0, -2}, 0.03));
    EXPECT_TRUE(sounds().curve(0).closed);
    answer_text("tone.wav");
    run("Add Source");
    EXPECT_EQ(source().clip, "tone.wav");

    click(viewport(), seen(source().keys[1].position));
    settle();
    set_field("Position", "1.5", 1);
    set_field("Hold", "0.25");
    choose("Segment", "Straight");
    choose("Ease", "In and out");
    EXPECT_TRUE((source().keys[1] == Key{1,
                                         {source().keys[1].position.x, 1.5, source().keys[1].position.z},
                                         Key::Segment::straight,
                                         Key::Ease::in_out,
                                         0.25}));
    click(timeline(), {20, timeline().clip_point(0, 0).y()});
    settle();
    set_field("Gain", "-6");
    choose("Curve", "Linear");
    set_field("Silent from", "25");
    choose("Repeat", "Back and forth");

    viewport().setFocus();
    const std::string done = document().write();
    const int steps = document().undo_stack().count();
    for (int step = 0; step < steps; ++step) key("Ctrl+Z");
    EXPECT_EQ(document().write(), blank);
    for (int step = 0; step < steps; ++step) key("Ctrl+Shift+Z");
    key("Ctrl+S");
    ASSERT_EQ(read_text(folder / "scene.sound.json"), done);

    ASSERT_EQ(run_ovenbird({"bake", folder / "scene.sound.json", "-o", folder / "scene.obsound"}).status, 0);
    const Bytes bytes = to_bytes(read_text(folder / "scene.obsound"));
    const sound::Source baked = sound::Asset::open(bytes)->find_source("source").value();
    EXPECT_EQ(baked.path.sample(1.2).position, source().keys[1].position);
    EXPECT_EQ(baked.path.repeat(), sound::Repeat::back_and_forth);
    EXPECT_TRUE((baked.falloff == sound::Falloff{sound::Falloff::Curve::linear, 1, 25}));
    EXPECT_NEAR(baked.gain, 0.5, 0.002);
    EXPECT_EQ(baked.clip.size(), kRate);
}

TEST_F(SoundEditing, ADragInTheViewIsOneStepAndEscapeTakesItBack) {
    open_sounds(kBee);
    drag(viewport(), seen({0, 0, -3}), seen({1, 0, -2}));
    EXPECT_THAT(source().keys[1].position, IsNear(Vec3{1, 0, -2}, 0.04));
    EXPECT_EQ(document().undo_stack().count(), 1);

    const Vec3 flat = source().keys[1].position;
    const QPoint grip = editor::Gizmo{flat}.grip(viewport().camera(), editor::GizmoPart::y).toPoint();
    drag(viewport(), grip, grip - QPoint(0, 40));
    EXPECT_GT(source().keys[1].position.y, 0.2);
    EXPECT_EQ(source().keys[1].position.x, flat.x);

    const std::string before = document().write();
    press(viewport(), seen({-3, 0, -1}));
    hover(viewport(), seen({-1, 0, 1}));
    EXPECT_NE(document().write(), before);
    key("Escape");
    release(viewport(), seen({-1, 0, 1}));
    EXPECT_EQ(document().write(), before);
    EXPECT_EQ(document().undo_stack().count(), 2);

    key("Escape");
    const Vec3 on_path = sounds().curve(0).sample(45).position;
    double_click(viewport(), seen(on_path));
    ASSERT_EQ(source().keys.size(), 4U);
    EXPECT_NEAR(source().keys[2].time, 45, 0.5);
    key("Del");
    EXPECT_EQ(document().write(), before);

    drag(viewport(), {3, 3}, {viewport().width() - 3, viewport().height() - 3});
    EXPECT_THAT(document().selection(), ElementsAre("bee#1", "bee#2", "bee#3"));
}

TEST_F(SoundEditing, APathThatIsFixedToTheListenerGoesWithTheHead) {
    open_sounds(std::string(kBee) + R"(, {"id": "well", "keys": [{"time": 0, "position": [2, 0, 2]}]})",
                R"("listener": {"position": [1, 0, 0], "facing": 90},)");
    click_row("outline", "bee");
    choose("Fixed to", "Listener");
    EXPECT_THAT(source().keys[0].position, IsNear(Vec3{1, 0, -4}, 0.001));
    EXPECT_THAT(player().position_of(0), IsNear(Vec3{-3, 0, -1}, 0.001));

    document().select({});
    drag(viewport(), seen({1, 0, 0}), seen({0, 0, 1}));
    EXPECT_THAT(sounds().sounds().listener, IsNear(Vec3{0, 0, 1}, 0.04));
    EXPECT_THAT(player().position_of(0), IsNear(Vec3{-4, 0, 0}, 0.04));
    EXPECT_EQ(player().position_of(1), (Vec3{2, 0, 2}));
}

TEST_F(SoundEditing, TheTimelineRetimesKeysAndClips) {
    open_sounds(kBee);
    drag(timeline(), timeline().key_point(0, 30), timeline().key_point(0, 45));
    EXPECT_NEAR(source().keys[1].time, 45, 0.2);
    drag(timeline(), timeline().key_point(0, source().keys[1].time), timeline().key_point(0, 62));
    EXPECT_EQ(source().keys[1].time, 60 - editor::kKeyGap);
    drag(timeline(), timeline().clip_point(0, 10), timeline().clip_point(0, 15));
    EXPECT_NEAR(source().clip_start, 5, 0.2);
    EXPECT_EQ(document().undo_stack().count(), 3);
    document().undo_stack().setIndex(0);

    double_click(timeline(), timeline().key_point(0, 15));
    ASSERT_EQ(source().keys.size(), 4U);
    settle();
    const std::string before = document().write();
    set_field("Time", "50");
    EXPECT_EQ(document().write(), before);
    EXPECT_THAT(window->statusBar()->currentMessage().toStdString(), HasSubstr("out of order"));

    // With constant speed the last key stretches the whole path.
    sounds().change("", [](source::SoundFile& file) { file.sources[0].constant_speed = true; });
    drag(timeline(), timeline().key_point(0, 60), timeline().key_point(0, 20));
    EXPECT_NEAR(sounds().curve(0).end(), 20, 0.2);
    EXPECT_NEAR(sounds().curve(0).arrivals[2], 10, 0.3);
}

TEST_F(SoundEditing, TheTimelineShowsWhereTheClipIsLoud) {
    Signal burst(4 * kRate);
    std::ranges::copy(tone(1000, 1, kRate), burst.begin() + 2 * kRate);
    Diagnostics diagnostics;
    write_file(folder / "burst.wav", audio::write_wav({kRate, 1, burst}, audio::Depth::pcm16), diagnostics);
    open_sounds(
        R"({"id": "burst", "clip": "burst.wav", "clip_start": 1, "keys": [{"time": 0, "position": [0, 0, -2]}]})");
    const QImage picture = timeline().grab().toImage();
    const auto above_middle = [&](double time) {
        return picture.pixel(timeline().clip_point(0, time) - QPoint(0, 8));
    };
    EXPECT_EQ(above_middle(2.5), above_middle(4.5));
    EXPECT_GT(qRed(above_middle(3.5)), qRed(above_middle(2.5)) + 80);
}

TEST_F(SoundEditing, ProblemsAreLiveAndLeadToTheirKey) {
    open_sounds(R"({"id": "jet", "clip": "late.wav", "keys": [{"time": 0, "position": [9, 0, 0]},
        {"time": 1, "position": [9, 0, 0]}, {"time": 2, "position": [900, 0, 0]}]})");
    EXPECT_THAT(codes(document().problems()),
                testing::UnorderedElementsAre("sound.faster-than-sound", "file.missing"));
    click_row("problems", "faster than sound");
    EXPECT_THAT(document().selection(), ElementsAre("jet#2"));
    choose("Segment", "Jump");
    std::filesystem::copy_file(folder / "tone.wav", folder / "late.wav");
    EXPECT_TRUE(wait_until([&] { return document().problems().all().empty(); }))
        << printed(document().problems());
}

TEST_F(SoundEditing, PathsComeFromAndGoToCsv) {
    open_sounds(kBee);
    answer_text("out");
    run("Export Paths");
    answer_text("out.csv");
    run("Import Paths");
    ASSERT_EQ(sounds().sounds().sources.size(), 2U);
    EXPECT_THAT(document().selection(), ElementsAre("out"));
    EXPECT_LT(source(1).keys.size(), 12U);
    for (double time = 0; time <= 60; time += 3.3)
        EXPECT_THAT(sounds().curve(1).sample(time).position,
                    IsNear(sounds().curve(0).sample(time).position, 0.011));

    answer("OK");
    EXPECT_TRUE(view().import_file(folder.write("bad.csv", "t,x,y,z\n1,0,0,0\n0,0,0,0\n")));
    EXPECT_THAT(last_message.toStdString(), HasSubstr("out of order"));
    EXPECT_EQ(document().undo_stack().count(), 1);
}

TEST(SoundDocument, RandomEditsAlwaysSaveAndUndo) {
    for (std::uint64_t seed = 0; seed < 12; ++seed) {
        Random random(seed);
        editor::SoundDocument document;
        document.set_path(source_folder() / "scene.sound.json");
        std::vector<std::string> texts{document.write()};
        for (int round = 0; round < 60; ++round) {
            const Vec3 anywhere{random.uniform(-9, 9), random.uniform(0, 3), random.uniform(-9, 9)};
            if (document.sounds().sources.empty())
                document.add_sources("", {{.id = "a", .clip = "clips/a.wav", .keys = {{0, anywhere}}}});
            texts.resize(std::size_t(document.undo_stack().index()) + 1, document.write());
            const std::size_t index = random.below(std::uint32_t(document.sounds().sources.size()));
            const std::size_t key = random.below(std::uint32_t(document.sounds().sources[index].keys.size()));
            const editor::ElementId id =
                document.id_of({index, random.below(4) == 0 ? std::nullopt : std::optional(key)});
            const auto edit = [&](const std::function<void(source::SoundSource&)>& act) {
                EXPECT_TRUE(document.change("", [&](source::SoundFile& file) { act(file.sources[index]); }))
                    << seed << " " << round;
            };
            const auto set_any_field = [&] {
                const std::vector<editor::Field> fields = document.fields(random.below(5) == 0 ? "" : id);
                const editor::Field& field = fields[random.below(std::uint32_t(fields.size()))];
                if (field.type == editor::Field::Type::flag) field.set(!std::get<bool>(field.value));
                if (field.type == editor::Field::Type::number) field.set(double(random.below(12)));
                if (field.type == editor::Field::Type::choice)
                    field.set(field.choices[random.below(2)].value);
            };
            const std::array<std::function<void()>, 8> actions{
                [&] { edit([&](auto& source) { editor::add_key_after(source, key, anywhere); }); },
                [&] { edit([&](auto& source) { editor::add_key_at(source, random.uniform(0, 9)); }); },
                [&] { edit(editor::close_loop); },
                [&] { document.remove({id}); },
                [&] { EXPECT_EQ(document.paste(document.copy({id})).size(), 1U); },
                [&] { document.rename(id, std::array{"", "a", "b#", "c"}[random.below(4)]); },
                set_any_field,
                set_any_field};
            actions[random.below(actions.size())]();
            texts.resize(std::size_t(document.undo_stack().index()) + 1, document.write());
            Diagnostics diagnostics;
            ASSERT_TRUE(source::read_sound_file(document.write(), "", diagnostics) == document.sounds())
                << printed(diagnostics);
            for (const std::string& file : document.references()) EXPECT_EQ(file, "clips/a.wav");
        }
        for (; !texts.empty(); texts.pop_back(), document.undo_stack().undo())
            ASSERT_EQ(document.write(), texts.back());
    }
}

TEST_F(SoundPicture, PathsAndTheHeadShowOverALevel) {
    folder.write("floor.obj", "v -9 -2 -9\nv -9 -2 9\nv 9 -2 9\nv 9 -2 -9\nf 1 2 3 4\n");
    open_sounds(kBee);
    ASSERT_TRUE(viewport().why_blank().isEmpty()) << viewport().why_blank().toStdString();
    const auto colour_at = [&](Vec3 point) { return viewport().grab().toImage().pixelColor(seen(point)); };
    const Vec3 bare{1.3F, -2, 0.4F};
    const QColor without = colour_at(bare);
    EXPECT_TRUE(view().import_file(folder / "floor.obj"));
    settle();
    EXPECT_GT(colour_at(bare).lightness(), without.lightness() + 30);
    EXPECT_EQ(colour_at({0, 0, -3}), editor::colour_of_source(0));
    EXPECT_NE(colour_at({}), colour_at(bare));

    // With the snap on, keys land on the level.
    key("Shift+S");
    drag(viewport(), seen({3, 0, -1}), seen(bare));
    EXPECT_THAT(source().keys[2].position, IsNear(bare, 0.06));
}

TEST_F(SoundEditing, TheSampleOpensCleanAndSavesUnchanged) {
    open_sounds("");
    const std::filesystem::path sample = source_folder() / "samples/harbour/harbour.sound.json";
    open(sample);
    EXPECT_EQ(printed(document().problems()), "");
    EXPECT_EQ(document().write(), read_text(sample));
    EXPECT_FALSE(editor::is_empty(sounds().preview().scenery->bounds()));
}

}  // namespace
}  // namespace ovenbird::test
