#include "tests/editor/sound/sound_test.h"

#include <fmt/format.h>

#include <QComboBox>

#include "editor/sound/kind.h"

namespace ovenbird::test {
namespace {

class TestSpeaker final : public editor::Speaker {
public:
    explicit TestSpeaker(editor::Deck*& deck) : deck_(deck) {}

    void open(editor::Deck& deck, std::uint32_t) override { deck_ = &deck; }
    void close() override {}
    QString problem() const override { return {}; }

private:
    editor::Deck*& deck_;
};

}  // namespace

const char* const SoundEditorTest::kBee = R"({"id": "bee", "clip": "tone.wav", "loop_clip": true, "keys": [
    {"time": 0, "position": [-3, 0, -1]}, {"time": 30, "position": [0, 0, -3]}, {"time": 60, "position": [3, 0, -1]}]})";

void SoundEditorTest::open_sounds(const std::string& sources, const std::string& other_members) {
    static const std::array kKinds{editor::sound_editor()};
    Diagnostics diagnostics;
    write_file(folder / "tone.wav", audio::write_wav({kRate, 1, tone(1000, 1, kRate)}, audio::Depth::float32),
               diagnostics);
    // With no sound server there is no device, also on a machine that has one.
    qputenv("PULSE_SERVER", QByteArray::fromStdString("unix:" + (home / "no-server").string()));
    start(kKinds);
    open(folder.write(
        "scene.sound.json",
        fmt::format(R"({{"version": 1, "settings": {{"rate": {}, "grid": 15}}, {} "sources": [{}]}})", kRate,
                    other_members, sources)));
    viewport().setFocus();
}

void SoundEditorTest::replace_speaker() {
    player().set_speaker(std::make_unique<TestSpeaker>(deck));
    settle();
}

Stereo SoundEditorTest::hear(double seconds) {
    Signal out(2 * static_cast<std::size_t>(seconds * kRate));
    EXPECT_NE(deck, nullptr);
    if (deck != nullptr) deck->render(out);
    return split(out);
}

double SoundEditorTest::lean() {
    hear(0.2);
    const Stereo heard = hear(0.05);
    return decibels(heard[0]) - decibels(heard[1]);
}

void SoundEditorTest::choose(const QString& label, const QString& choice) {
    QWidget* row = field(label);
    ASSERT_NE(row, nullptr) << label.toStdString();
    QComboBox* box = qobject_cast<QComboBox*>(row) != nullptr ? qobject_cast<QComboBox*>(row)
                                                              : row->findChild<QComboBox*>();
    box->setFocus();
    for (int tries = 0; box->currentText() != choice && tries < box->count(); ++tries)
        key(box->findText(choice) > box->currentIndex() ? "Down" : "Up");
    settle();
}

}  // namespace ovenbird::test
