// The inspector's rows for the settings, the listener, a source and a key.
#include "editor/shell/text.h"
#include "editor/sound/sound_document.h"

namespace ovenbird::editor {
namespace {

using source::SoundFile;
using source::SoundKey;
using source::SoundSource;

Quantity quantity(const char* unit, json::Range range, double step, bool whole = false) {
    return {unit, range.low, range.high, step, whole};
}

/// Makes the rows of one part of the file, each named after its label when it is undone.
template <class Part>
class Rows {
public:
    using Locate = std::function<Part*(SoundFile&)>;

    Rows(SoundDocument& document, Locate locate, const Part& part)
        : part_(part), document_(document), locate_(std::move(locate)) {}

    template <class T, class Set>
    Setter<T> setter(const QString& label, Set set) const {
        return [&document = document_, locate = locate_, label, set](const T& value) {
            document.change(
                "Change " + label,
                [&](SoundFile& sounds) {
                    if (Part* part = locate(sounds)) set(*part, value);
                },
                true);
        };
    }

    void add(Field field) {
        field.section = section;
        fields.push_back(std::move(field));
    }

    void flag(const QString& label, const char* tooltip, bool Part::* member) {
        add(flag_field(label, tooltip, part_.*member,
                       setter<bool>(label, [=](Part& part, bool on) { part.*member = on; })));
    }

    template <class Number>
    void number(const QString& label, const char* tooltip, Quantity unit, Number Part::* member) {
        add(number_field(label, tooltip, std::move(unit), part_.*member,
                         setter<double>(label, [=](Part& part, double value) {
                             part.*member = static_cast<Number>(value);
                         })));
    }

    void position(const char* tooltip, Vec3 Part::* member) {
        add(vector_field("Position", tooltip, quantity("m", source::kSoundPositionRange, 0.1), part_.*member,
                         setter<Vec3>("Position", [=](Part& part, Vec3 value) { part.*member = value; })));
    }

    void file(const QString& label, const char* tooltip, std::string Part::* member) {
        add(text_field(
            label, tooltip, part_.*member,
            setter<std::string>(label, [=](Part& part, const std::string& text) { part.*member = text; }),
            Field::Type::file));
    }

    /// `labels` are in the order of the enum's values.
    template <class Enum, class Set>
    void choice(const QString& label, const char* tooltip, const QStringList& labels, Enum value, Set set) {
        std::vector<Choice> choices;
        for (const QString& text : labels) choices.push_back({text.toStdString()});
        add(choice_field(label, tooltip, choices, choices[static_cast<std::size_t>(value)].value,
                         setter<std::string>(label, [=](Part& part, const std::string& text) {
                             if (labels.contains(to_qt(text)))
                                 set(part, static_cast<Enum>(labels.indexOf(to_qt(text))));
                         })));
    }

    template <class Enum>
    void choice(const QString& label, const char* tooltip, const QStringList& labels, Enum Part::* member) {
        choice(label, tooltip, labels, part_.*member, [=](Part& part, Enum value) { part.*member = value; });
    }

    QString section;
    std::vector<Field> fields;

private:
    const Part& part_;
    SoundDocument& document_;
    Locate locate_;
};

std::vector<Field> joined(std::vector<Field> first, const std::vector<Field>& second) {
    first.insert(first.end(), second.begin(), second.end());
    return first;
}

std::vector<Field> settings_fields(SoundDocument& document) {
    using Settings = source::SoundSettings;
    Rows<SoundFile> scene(document, [](SoundFile& sounds) { return &sounds; }, document.sounds());
    scene.section = "Scene";
    scene.file("Level", "A level or a mesh to show under the paths. It is not baked in.", &SoundFile::level);

    const Settings& settings = document.sounds().settings;
    Rows<Settings> rows(document, [](SoundFile& sounds) { return &sounds.settings; }, settings);
    rows.section = "Scene";
    rows.add(number_field(
        "Length", "How long playback and a render last. With 0, until every path and clip has finished once.",
        quantity("s", source::kSoundTimeRange, 0.5), settings.length.value_or(0),
        rows.setter<double>("Length", [](Settings& part, double seconds) {
            part.length = seconds > 0 ? std::optional(seconds) : std::nullopt;
        })));
    rows.number("Overall gain", "Added to the gain of every source.",
                quantity("dB", source::kSoundGainRange, 1), &Settings::gain);
    rows.number("Speed of sound", "Sets the strength of Doppler. Air has 343, and water 1480.",
                quantity("m/s", source::kSpeedOfSoundRange, 10), &Settings::speed_of_sound);
    rows.section = "Bake";
    rows.choice(
        "Mode",
        "Full filters each ear. Bands is cheaper, and tells front from back and up from down less well.",
        {"Full", "Bands"}, &Settings::mode);
    rows.number("Sample rate", "The game's own. Clips and the head are resampled to it.",
                quantity("Hz", source::kSoundRateRange, 100, true), &Settings::rate);
    rows.file("Head", "A measured head response, as a SOFA file. Leave it empty for the MIT KEMAR set.",
              &Settings::hrtf);
    rows.add(number_field(
        "Filter length",
        "Of each ear in full mode, in eights. Longer is truer and slower. With 0, about 1 ms.",
        quantity("taps", {0, source::kSoundTapsRange.high}, 8, true), settings.taps.value_or(0),
        rows.setter<double>("Filter length", [](Settings& part, double taps) {
            part.taps = taps > 0 ? std::optional(std::uint32_t(std::ceil(taps / 8)) * 8) : std::nullopt;
        })));
    rows.number("Grid", "Between the baked directions. Wider makes a smaller asset.",
                quantity("°", source::kSoundGridRange, 1, true), &Settings::grid);
    rows.flag("Paths only",
              "Leave the head and the clips out of the asset, for a game with its own audio engine.",
              &Settings::paths_only);
    if (const std::optional<sound::Head>& head = document.preview().head)
        rows.add(note_field("Credit", "Who measured the head. Name them in your game's credits.",
                            to_qt(head->credit())));
    return joined(scene.fields, rows.fields);
}

std::vector<Field> listener_fields(SoundDocument& document) {
    Rows<SoundFile> rows(document, [](SoundFile& sounds) { return &sounds; }, document.sounds());
    rows.position("The middle of the head. The game moves it as it likes.", &SoundFile::listener);
    rows.number("Facing", "Anticlockwise from above: 0 looks along -Z, and 90 along -X.",
                quantity("°", source::kSoundFacingRange, 5), &SoundFile::facing);
    return rows.fields;
}

SoundSource* source_in(SoundFile& sounds, const std::string& id) {
    const auto found = std::ranges::find(sounds.sources, id, &SoundSource::id);
    return found != sounds.sources.end() ? &*found : nullptr;
}

std::vector<Field> source_fields(SoundDocument& document, const SoundSource& source) {
    Rows<SoundSource> rows(
        document, [id = source.id](SoundFile& sounds) { return source_in(sounds, id); }, source);
    rows.section = "Sound";
    rows.file("Clip", "A WAV, FLAC or Ogg file. You can also drop one on the window.", &SoundSource::clip);
    rows.number("Clip start", "When the clip begins.", quantity("s", source::kSoundTimeRange, 0.1),
                &SoundSource::clip_start);
    rows.flag("Loop clip", "Play the clip over and over.", &SoundSource::loop_clip);
    rows.number("Gain", "0 leaves the clip as it is.", quantity("dB", source::kSoundGainRange, 1),
                &SoundSource::gain);
    rows.flag("Doppler", "Raise the pitch as the source nears, and lower it as it leaves.",
              &SoundSource::doppler);
    rows.section = "Path";
    rows.choice("Repeat", "What follows the last key. A loop that is not closed jumps back to its start.",
                {"Once", "Loop", "Back and forth"}, &SoundSource::repeat);
    rows.flag("Constant speed", "Time the inner keys by the distance between them.",
              &SoundSource::constant_speed);
    rows.choice("Fixed to", "A path that is fixed to the listener moves and turns with their head.",
                {"World", "Listener"}, source.space,
                [ears = document.sounds().listener, facing = document.sounds().facing](SoundSource& part,
                                                                                       sound::Space space) {
                    if (std::exchange(part.space, space) == space) return;
                    // The path stays where it is seen.
                    for (SoundKey& key : part.keys) {
                        key.position =
                            rounded(space == sound::Space::world ? ears + turned(key.position, facing)
                                                                 : turned(key.position - ears, -facing));
                    }
                });

    Rows<sound::Falloff> distance(
        document,
        [id = source.id](SoundFile& sounds) {
            SoundSource* found = source_in(sounds, id);
            return found != nullptr ? &found->falloff : nullptr;
        },
        source.falloff);
    distance.section = "Distance";
    distance.choice(
        "Curve", "How the level falls with distance. Inverse loses 6 dB for each doubling, as in open air.",
        {"Inverse", "Inverse square", "Linear", "None"}, &sound::Falloff::curve);
    const Quantity metres = quantity("m", source::kSoundDistanceRange, 0.5);
    distance.number("Full within", "The source is at full level this near.", metres, &sound::Falloff::inner);
    distance.number("Silent from", "The source is silent this far away.", metres, &sound::Falloff::outer);
    return joined(rows.fields, distance.fields);
}

std::vector<Field> key_fields(SoundDocument& document, const SoundElement& element) {
    const SoundSource& source = document.sounds().sources[element.source];
    const std::size_t index = *element.key;
    const SoundKey& key = source.keys[index];
    Rows<SoundSource> rows(
        document,
        [id = source.id, index](SoundFile& sounds) {
            SoundSource* found = source_in(sounds, id);
            return found != nullptr && index < found->keys.size() ? found : nullptr;
        },
        source);
    rows.section = "Key";
    const Quantity seconds = quantity("s", source::kSoundTimeRange, 0.1);
    if (source.constant_speed && index > 0 && index + 1 < source.keys.size()) {
        rows.add(note_field("Time", "With constant speed, it follows from the distance.",
                            QString("%1 s, by constant speed")
                                .arg(document.curve(element.source).arrivals[index], 0, 'f', 2)));
    } else {
        rows.add(number_field("Time", "When the source arrives here.", seconds, key.time,
                              rows.setter<double>("Time", [index](SoundSource& part, double time) {
                                  part.keys[index].time = time;
                              })));
    }
    rows.add(vector_field("Position", "In the world, or from the listener if the path is fixed to them.",
                          quantity("m", source::kSoundPositionRange, 0.1), key.position,
                          rows.setter<Vec3>("Position", [index](SoundSource& part, Vec3 position) {
                              for (const std::size_t twin : with_twins(part, {index}))
                                  part.keys[twin].position = position;
                          })));
    rows.add(number_field("Hold", "How long the source waits here.", seconds, key.hold,
                          rows.setter<double>("Hold", [index](SoundSource& part, double hold) {
                              set_hold(part, index, hold);
                          })));
    rows.section = "To the next key";
    rows.choice(
        "Segment", "A curve, a straight line, or a wait here and then a jump.",
        {"Smooth", "Straight", "Jump"}, key.segment,
        [index](SoundSource& part, SoundKey::Segment segment) { part.keys[index].segment = segment; });
    rows.choice("Ease", "In leaves this key from rest, and out comes to rest at the next.",
                {"None", "In", "Out", "In and out"}, key.ease,
                [index](SoundSource& part, SoundKey::Ease ease) { part.keys[index].ease = ease; });
    return rows.fields;
}

}  // namespace

std::vector<Field> SoundDocument::fields(const ElementId& id) {
    if (id.empty()) return settings_fields(*this);
    if (id == kListenerId) return listener_fields(*this);
    const std::optional<SoundElement> element = find(id);
    if (!element) return {};
    return element->key ? key_fields(*this, *element)
                        : source_fields(*this, sounds().sources[element->source]);
}

}  // namespace ovenbird::editor
