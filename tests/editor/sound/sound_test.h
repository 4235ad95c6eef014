// A window with a sound source open, and a speaker that the test itself listens to.
#pragma once

#include "editor/sound/sound_view.h"
#include "tests/editor/support/editor_test.h"
#include "tests/support/acoustics.h"

namespace ovenbird::test {

class SoundEditorTest : public EditorTest {
protected:
    static constexpr std::uint32_t kRate = 16'000;
    /// A 1 kHz tone that passes in front, from left to right.
    static const char* const kBee;

    /// Also writes tone.wav beside it.
    void open_sounds(const std::string& sources, const std::string& other_members = {});
    void replace_speaker();
    /// What the device would get next.
    Stereo hear(double seconds);
    /// By how many decibels the left ear is louder, once the sound has settled.
    double lean();

    editor::SoundView& view() const { return static_cast<editor::SoundView&>(tab().view()); }
    editor::SoundDocument& sounds() const { return static_cast<editor::SoundDocument&>(document()); }
    editor::Viewport& viewport() const { return view().viewport(); }
    editor::Timeline& timeline() const { return view().timeline(); }
    editor::Player& player() const { return view().player(); }
    const source::SoundSource& source(std::size_t index = 0) const {
        return sounds().sounds().sources.at(index);
    }
    QPoint seen(Vec3 point) const { return viewport().camera().project(point).value().toPoint(); }
    void choose(const QString& label, const QString& choice);

    editor::Deck* deck = nullptr;  ///< While the speaker is open.
};

MATCHER_P2(IsNear, point, metres, "") {
    *result_listener << "at " << arg.x << ", " << arg.y << ", " << arg.z;
    return length(arg - point) <= metres;
}

}  // namespace ovenbird::test
