#include <QDoubleSpinBox>
#include <QLabel>

#define SDL_MAIN_HANDLED
#include <SDL.h>

#include "tests/editor/sound/sound_test.h"

namespace ovenbird::test {
namespace {

using testing::HasSubstr;

/// A controller that SDL itself makes up, so the editor finds it as it would a real one.
class VirtualPad {
public:
    VirtualPad() {
        SDL_InitSubSystem(SDL_INIT_GAMECONTROLLER);
        index_ = SDL_JoystickAttachVirtual(SDL_JOYSTICK_TYPE_GAMECONTROLLER, SDL_CONTROLLER_AXIS_MAX,
                                           SDL_CONTROLLER_BUTTON_MAX, 0);
        stick_ = SDL_JoystickOpen(index_);
        EXPECT_NE(stick_, nullptr) << SDL_GetError();
    }

    ~VirtualPad() {
        SDL_JoystickClose(stick_);
        SDL_JoystickDetachVirtual(index_);
        SDL_QuitSubSystem(SDL_INIT_GAMECONTROLLER);
    }

    void push(SDL_GameControllerAxis axis, double share) {
        SDL_JoystickSetVirtualAxis(stick_, axis, static_cast<Sint16>(share * 32'767));
    }

    /// Holds the button until the editor has answered it.
    void press(SDL_GameControllerButton button, const std::function<bool()>& answered) {
        SDL_JoystickSetVirtualButton(stick_, button, 1);
        EXPECT_TRUE(wait_until(answered));
        SDL_JoystickSetVirtualButton(stick_, button, 0);
    }

private:
    int index_;
    SDL_Joystick* stick_;
};

class SoundPlaying : public SoundEditorTest {
protected:
    const editor::PerformTool& tool() const { return view().perform_tool(); }

    void record_for(double seconds) {
        const double until = player().time() + seconds;
        ASSERT_TRUE(wait_until([&] { return tool().take()->points().back().time >= until; }));
    }

    /// How far the path strays from the take.
    float worst_error() const {
        float worst = 0;
        for (const motion::Point& point : tool().take()->points())
            worst = std::max(worst, length(sounds().curve(0).sample(point.time).position - point.position));
        return worst;
    }

    void set_tolerance(const char* metres) {
        auto* box = view().findChild<QDoubleSpinBox*>("Tolerance");
        ASSERT_TRUE(box->isVisible());
        box->setFocus();
        box->selectAll();
        type(metres);
        key("Return");
    }
};

TEST_F(SoundPlaying, EditsAreHeardDuringTheDragAndDoNotClick) {
    open_sounds(kBee);
    replace_speaker();
    key("Space");
    EXPECT_GT(lean(), 3);

    Signal heard = hear(0.2)[0];
    press(viewport(), seen({-3, 0, -1}));
    for (int step = 1; step <= 30; ++step) {
        hover(viewport(), seen({-3 + 0.2F * float(step), 0, -1}));
        std::ranges::copy(hear(0.02)[0], std::back_inserter(heard));
    }
    std::ranges::copy(hear(0.2)[0], std::back_inserter(heard));
    EXPECT_TRUE(document().in_step());
    EXPECT_LT(lean(), -3);
    EXPECT_LT(off_tone(heard, kRate).worst, -40);
    release(viewport(), seen({3, 0, -1}));
    key("Ctrl+Z");
    EXPECT_GT(lean(), 3);

    const double loud = decibels(hear(0.1)[0]);
    click_row("outline", "bee");
    set_field("Gain", "-20");
    hear(0.2);
    EXPECT_NEAR(decibels(hear(0.1)[0]), loud - 20, 0.5);

    viewport().setFocus();
    key("Space");
    hear(0.1);
    EXPECT_THAT(hear(0.1)[0], testing::Each(0.0F));
    EXPECT_GT(player().time(), 0);
}

TEST_F(SoundPlaying, ScrubbingMovesThePlayheadAndPlaysAMoment) {
    open_sounds(kBee);
    replace_speaker();
    click(timeline(), timeline().ruler_point(58));
    EXPECT_NEAR(player().time(), 58, 0.1);
    EXPECT_THAT(player().position_of(0), IsNear(sounds().curve(0).sample(58).position, 0.02));
    player().seek(58, true);
    EXPECT_LT(lean(), -3);
    EXPECT_TRUE(wait_until([&] { return decibels(hear(0.05)[0]) < -200; }));
    drag(timeline(), timeline().ruler_point(58), timeline().ruler_point(2));
    EXPECT_NEAR(player().time(), 2, 0.1);
    EXPECT_FALSE(player().playing());
    EXPECT_EQ(document().undo_stack().count(), 0);

    player().seek(59.9);
    key("Space");
    EXPECT_TRUE(wait_until([&] { return player().time() < 30; }));
}

TEST_F(SoundPlaying, WithNoDeviceItSaysSoAndRendersWhatTheCommandLineWould) {
    open_sounds(R"({"id": "bee", "clip": "tone.wav", "keys": [{"time": 0, "position": [-3, 0, -1]}]})");
    auto* banner = view().findChild<QWidget*>("no audio");
    ASSERT_TRUE(banner->isVisible());
    EXPECT_THAT(banner->findChildren<QLabel*>().back()->text().toStdString(), HasSubstr("No audio device"));
    key("Space");
    EXPECT_TRUE(wait_until([&] { return player().time() > 0.05; }));
    key("Space");
    drag(viewport(), seen({-3, 0, -1}), seen({1, 0, 0}));
    answer_text("heard");
    run("Render to File");
    ASSERT_TRUE(wait_until([&] { return std::filesystem::exists(folder / "heard.wav"); }));
    viewport().setFocus();
    key("Ctrl+S");
    ASSERT_EQ(
        run_ovenbird({"sound", "render", folder / "scene.sound.json", "-o", folder / "command.wav"}).status,
        0);
    EXPECT_TRUE(read_text(folder / "heard.wav") == read_text(folder / "command.wav"));

    replace_speaker();
    EXPECT_FALSE(banner->isVisible());
}

TEST_F(SoundPlaying, AMouseTakeIsHeardAndBecomesFewKeys) {
    open_sounds(kBee);
    replace_speaker();
    const std::string before = document().write();
    key("R");
    set_tolerance("0.05");
    click(viewport(), seen(toward(90, 0, 2)));
    EXPECT_EQ(document().write(), before);

    press(viewport(), seen(toward(90, 0, 2)));
    EXPECT_TRUE(player().playing());
    EXPECT_GT(lean(), 3);
    for (int azimuth = 80; azimuth >= -90; azimuth -= 10) {
        hover(viewport(), seen(toward(azimuth, 0, 2)));
        record_for(0.02);
    }
    record_for(0.1);
    EXPECT_LT(lean(), -3);
    const QPoint raised = seen({2, 0, 0}) - QPoint(0, 50);
    hover(viewport(), raised, Qt::ShiftModifier);
    release(viewport(), raised);

    EXPECT_FALSE(player().playing());
    EXPECT_EQ(document().undo_stack().count(), 1);
    EXPECT_LE(worst_error(), 0.05F);
    EXPECT_THAT(source().keys.front().position, IsNear(Vec3{-2, 0, 0}, 0.04));
    EXPECT_NEAR(source().keys.back().position.x, 2, 0.04);
    EXPECT_GT(source().keys.back().position.y, 0.3);
    const std::size_t fine = source().keys.size();
    EXPECT_LT(fine, tool().take()->points().size());

    set_tolerance("0.6");
    EXPECT_LE(worst_error(), 0.6F);
    EXPECT_LT(source().keys.size(), std::min<std::size_t>(fine, 12));
    document().undo_stack().setIndex(0);
    EXPECT_EQ(document().write(), before);
}

TEST_F(SoundPlaying, AGamepadTakeFollowsBothSticks) {
    open_sounds(kBee, R"("listener": {"facing": 90},)");
    replace_speaker();
    key("R");
    EXPECT_THAT(tool().hint().toStdString(), HasSubstr("plug in a gamepad"));
    std::optional<VirtualPad> pad(std::in_place);
    ASSERT_TRUE(wait_until([&] { return tool().hint().contains("press A"); }));

    player().seek(30);
    pad->press(SDL_CONTROLLER_BUTTON_A, [&] { return tool().recording(); });
    pad->push(SDL_CONTROLLER_AXIS_LEFTX, 0.1);  // Drift, within the dead zone.
    record_for(0.1);
    EXPECT_EQ(tool().take()->points().back().position, (Vec3{0, 0, -3}));
    pad->push(SDL_CONTROLLER_AXIS_LEFTX, 0);
    pad->push(SDL_CONTROLLER_AXIS_LEFTY, -1);
    record_for(0.4);
    // Forward is where the listener faces, at the stick's speed.
    EXPECT_THAT(tool().take()->motion().velocity, IsNear(Vec3{-3, 0, 0}, 0.05));
    pad->push(SDL_CONTROLLER_AXIS_LEFTY, 0);
    pad->push(SDL_CONTROLLER_AXIS_RIGHTY, -1);
    record_for(0.4);
    EXPECT_THAT(tool().take()->motion().velocity, IsNear(Vec3{0, 3, 0}, 0.05));
    pad->press(SDL_CONTROLLER_BUTTON_A, [&] { return !tool().recording(); });

    EXPECT_LE(worst_error(), 0.1F);
    EXPECT_LE(source().keys.size(), 9U);
    EXPECT_LT(source().keys.back().position.x, -1);
    EXPECT_GT(source().keys.back().position.y, 1);
    // What came before the playhead stays, and the rest is replaced.
    EXPECT_EQ(source().keys.front().position, (Vec3{-3, 0, -1}));
    EXPECT_THAT(sounds().curve(0).sample(29.9).position, IsNear(Vec3{0, 0, -3}, 0.03));
    EXPECT_LT(sounds().curve(0).end(), 50);

    const std::string kept = document().write();
    QTest::qWait(50);
    pad->press(SDL_CONTROLLER_BUTTON_A, [&] { return tool().recording(); });
    pad->press(SDL_CONTROLLER_BUTTON_B, [&] { return !tool().recording(); });
    EXPECT_EQ(document().write(), kept);

    // Pulling the plug keeps the take.
    QTest::qWait(50);
    pad->press(SDL_CONTROLLER_BUTTON_A, [&] { return tool().recording(); });
    record_for(0.1);
    pad.reset();
    EXPECT_TRUE(wait_until([&] { return !tool().recording(); }));
    EXPECT_EQ(document().undo_stack().count(), 2);
}

}  // namespace
}  // namespace ovenbird::test
