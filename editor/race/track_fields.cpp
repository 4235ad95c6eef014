// The inspector's rows for the track, a car, a pin and a point.
#include <numbers>

#include "bakers/race/driver/tuning.h"
#include "editor/race/track_document.h"
#include "editor/shell/command_trust.h"
#include "editor/shell/text.h"
#include "formats/source/document.h"

namespace ovenbird::editor {
namespace {

using source::TrackCar;
using source::TrackFile;
using source::TrackPoint;

/// Makes the rows of one part of the file, each named after its label when it is undone.
template <class Part>
class PartRows {
public:
    using Locate = std::function<Part*(TrackFile&)>;

    PartRows(TrackDocument& document, std::vector<Field>& fields, const Part& part, Locate locate)
        : document_(document), fields_(fields), part_(part), locate_(std::move(locate)) {}

    template <class T>
    Setter<T> setter(const QString& label, std::function<void(Part&, const T&)> set) const {
        return [&document = document_, locate = locate_, label, set](const T& value) {
            const auto edit = [&](TrackFile& track) {
                if (Part* part = locate(track)) set(*part, value);
            };
            document.change("Change " + label, edit, true);
        };
    }

    void add(Field field) {
        field.section = section;
        fields_.push_back(std::move(field));
    }

    void number(const QString& label, const char* tooltip, const char* unit, json::Range range, double step,
                double value, std::function<void(Part&, const double&)> set, bool whole = false) {
        add(number_field(label, tooltip, {unit, range.low, range.high, step, whole}, value,
                         setter<double>(label, set)));
    }

    template <class Number>
    void number(const QString& label, const char* tooltip, const char* unit, json::Range range, double step,
                Number Part::* member) {
        number(
            label, tooltip, unit, range, step, part_.*member,
            [=](Part& part, double value) { part.*member = static_cast<Number>(value); },
            std::is_integral_v<Number>);
    }

    void flag(const QString& label, const char* tooltip, bool Part::* member) {
        add(flag_field(label, tooltip, part_.*member,
                       setter<bool>(label, [=](Part& part, bool on) { part.*member = on; })));
    }

    void button(const QString& label, const char* tooltip, const std::function<void(Part&)>& act) {
        add(button_field(label, tooltip,
                         [set = setter<bool>(label, [act](Part& part, bool) { act(part); })] { set(true); }));
    }

    QString section;

private:
    TrackDocument& document_;
    std::vector<Field>& fields_;
    const Part& part_;
    Locate locate_;
};

void add_results(const TrackDocument& document, const std::string& car_id, std::vector<Field>& fields) {
    const std::optional<race::CarClass> car = document.baked_car(car_id);
    const auto add = [&](const char* label, const char* tooltip, double seconds, double compared) {
        QString text = !car ? "…" : seconds > 0 ? QString("%1 s").arg(seconds, 0, 'f', 2) : "not baked";
        if (seconds > 0 && compared > 0)
            text += QString::asprintf("  (%+.1f%%)", 100 * (seconds / compared - 1));
        fields.emplace_back(note_field(label, tooltip, text)).section = "Lap times of " + to_qt(car_id);
    };
    const double guess = car ? car->first_guess_lap_time() : 0;
    const double line = car ? car->lap_time() : 0;
    add("First guess", "On the line of least curvature.", guess, 0);
    add("Racing line", "Of a point mass at the limit, and its gain on the first guess.", line, guess);
    add("Driven", "By the driver in a physical car, and its loss on the racing line.",
        car ? car->driven_lap_time() : 0, line);
    add("Left line", "For overtaking, and its loss on the racing line.",
        car ? car->lap_time(race::Route::left) : 0, line);
    add("Right line", "For overtaking, and its loss on the racing line.",
        car ? car->lap_time(race::Route::right) : 0, line);
}

void add_track(TrackDocument& document, std::vector<Field>& fields) {
    using Settings = source::TrackSettings;
    const TrackFile& file = document.file();
    PartRows<TrackFile> top(document, fields, file, [](TrackFile& track) { return &track; });
    PartRows<Settings> rows(document, fields, file.settings,
                            [](TrackFile& track) { return &track.settings; });
    top.section = rows.section = "Track";
    top.add(text_field("Name", "For exports, and for the game to show.", file.name,
                       top.setter<std::string>(
                           "Name", [](TrackFile& track, const std::string& name) { track.name = name; })));
    if (!file.csv.empty()) {
        top.add(button_field("Copy the CSV's Points",
                             "Keep the road in this file, so that it can be edited here.", [&document] {
                                 Diagnostics faults;
                                 if (!document.import_csv(
                                         source::resolve_path(document.path(), document.file().csv),
                                         document.file().settings, faults))
                                     Q_EMIT document.message(summary(faults));
                             }));
    }
    rows.add(flag_field(
        "Circuit", "Off for a stage from point to point.", file.settings.closed.value_or(document.closed()),
        rows.setter<bool>("Circuit", [](Settings& settings, bool on) { settings.closed = on; })));
    rows.flag("Reversed", "Drive it against the order of its points.", &Settings::reverse);
    rows.number("Margin", "The least distance from the line to either edge.", "m", source::kTrackMarginRange,
                0.05, &Settings::margin);
    if (file.settings.width) {
        rows.number("Road width", "At points that give no widths.", "m", source::kTrackWidthRange, 0.5,
                    *file.settings.width, [](Settings& settings, double width) { settings.width = width; });
    }
    if (!file.settings.closed.value_or(document.closed())) {
        rows.number("Start speed", "With 0, a standing start.", "m/s", source::kTrackSpeedRange, 1,
                    &Settings::start_speed);
        rows.add(flag_field("Slow to finish", "Off for a flying finish.", file.settings.end_speed.has_value(),
                            rows.setter<bool>("Finish", [](Settings& settings, bool on) {
                                settings.end_speed = on ? std::optional(0.0) : std::nullopt;
                            })));
        if (file.settings.end_speed) {
            rows.number("End speed", "The most at the finish.", "m/s", source::kTrackSpeedRange, 1,
                        *file.settings.end_speed,
                        [](Settings& settings, double speed) { settings.end_speed = speed; });
        }
    }
    if (!file.pit_lane.empty())
        top.number("Pit speed", "The limit in the pit lane.", "m/s", source::kTrackLimitRange, 1,
                   &TrackFile::pit_speed_limit);
    rows.section = "Bake";
    rows.number("Line budget", "For each car. With 0, the first guess stays.", "evaluations",
                source::kTrackBudgetRange, 1000, &Settings::evaluations);
    rows.number(
        "Driver budget", "For each car. With 0, the driver stays cautious.", "laps",
        source::kTrackBudgetRange, 50, file.settings.driver_laps.value_or(race::kDefaultDriverLaps),
        [](Settings& settings, double laps) { settings.driver_laps = static_cast<std::uint32_t>(laps); },
        true);
    rows.number("Smoothness", "More gives up time for slower steering.", "times",
                source::kTrackSmoothnessRange, 1, &Settings::smoothness);
    rows.flag("Overtaking lines", "Also bake a line in each half of the road.", &Settings::overtaking);
    add_results(document, document.shown_car(), fields);
}

void add_tyres(PartRows<TrackCar>& rows, const TrackCar& car) {
    const bool table = car.grip.size() > 1;
    for (std::size_t row = 0; row < car.grip.size(); ++row) {
        rows.section = table ? QString("Grip at speed %1").arg(row + 1) : "Grip";
        const auto add = [&](const char* name, const char* tooltip, float race::Grip::* member) {
            const bool speed = member == &race::Grip::speed;
            rows.number(table ? QString("%1 %2").arg(name).arg(row + 1) : name, tooltip,
                        speed ? "m/s" : "m/s²", speed ? source::kTrackSpeedRange : source::kTyreRange, 0.5,
                        car.grip[row].*member, [=](TrackCar& part, double value) {
                            if (row < part.grip.size()) part.grip[row].*member = static_cast<float>(value);
                        });
        };
        if (table)
            add("Speed", "At which this row holds. Grip runs straight from row to row.", &race::Grip::speed);
        add("Cornering", "The most sideways acceleration.", &race::Grip::lateral);
        add("Braking", "The most deceleration.", &race::Grip::braking);
        add("Traction", "The most acceleration that the tyres can pass on.", &race::Grip::traction);
    }
    rows.button("Add Grip at Speed", "Give the grip at a higher speed too, for downforce.",
                [](TrackCar& part) {
                    part.grip.push_back(race::Grip(part.grip.back()));
                    part.grip.back().speed += 30;
                });
    if (table)
        rows.button("Remove Last Speed", "Take away the last row.",
                    [](TrackCar& part) { part.grip.resize(std::max<std::size_t>(part.grip.size(), 2) - 1); });
}

void add_car(TrackDocument& document, const TrackCar& car, std::vector<Field>& fields) {
    PartRows<TrackCar> rows(document, fields, car, [id = car.id](TrackFile& track) {
        if (track.cars.empty()) track.cars.emplace_back();
        const auto found = std::ranges::find(track.cars, id, &TrackCar::id);
        return found != track.cars.end() ? &*found : nullptr;
    });
    const race::Car body =
        track::resolve_car(car, document.preview().road ? document.preview().road->scale() : 1);
    const auto add = [&](std::string_view key, const char* label, const char* tooltip, const char* unit,
                         double step, double value, double factor = 1) {
        const source::CarNumber number =
            *std::ranges::find(source::car_numbers(), key, &source::CarNumber::key);
        rows.number(label, tooltip, unit, {number.range.low / factor, number.range.high / factor}, step,
                    value / factor, [=](TrackCar& part, double given) {
                        if (number.always != nullptr)
                            part.*number.always = static_cast<float>(given * factor);
                        if (number.optional != nullptr)
                            part.*number.optional = static_cast<float>(given * factor);
                    });
    };
    rows.section = "Car";
    add("mass", "Mass", "With its driver.", "kg", 10, body.mass);
    add("power", "Power", "At the wheels.", "kW", 10, body.power, 1000);
    add("drag", "Drag", "The force is this times the square of the speed.", "kg/m", 0.05, body.drag);
    add("top_speed", "Top speed", "Drag may stop it sooner.", "m/s", 1, body.top_speed);
    rows.add(choice_field("Drive", "The wheels that are driven.",
                          {{"all", "All wheels"}, {"front", "Front"}, {"rear", "Rear"}},
                          std::string(source::kDriveNames[static_cast<std::size_t>(car.drive)]),
                          rows.setter<std::string>("Drive", [](TrackCar& part, const std::string& name) {
                              part.drive = name == "front"  ? race::Drive::front
                                           : name == "rear" ? race::Drive::rear
                                                            : race::Drive::all;
                          })));
    add_tyres(rows, car);
    rows.section = "Body";
    const auto degrees = [](float radians) { return std::round(radians * 18000 / std::numbers::pi) / 100; };
    add("width", "Width", "The road must be wider.", "m", 0.1, body.width);
    add("length", "Length", "For keeping clear of other cars.", "m", 0.1, body.length);
    add("wheelbase", "Wheelbase", "From axle to axle.", "m", 0.1, body.wheelbase);
    add("mass_height", "Mass height", "Of the centre of mass. Higher moves more load in braking.", "m", 0.05,
        body.mass_height);
    add("front_weight", "Front weight", "The front axle's share at rest.", "%", 1, body.front_weight, 0.01);
    add("max_steer", "Full lock", "The most that the front wheels turn.", "°", 1, degrees(body.max_steer));
    add("peak_slip", "Peak slip", "The slip angle at which the tyres grip most.", "°", 0.5,
        degrees(body.peak_slip));
    const double margin = document.file().settings.margin;
    rows.number("Own margin", "From this car's line to either edge.", "m", source::kTrackMarginRange, 0.05,
                car.margin.value_or(margin), [margin](TrackCar& part, double own) {
                    part.margin = own != margin ? std::optional(own) : std::nullopt;
                });
    if (const std::string command = command_line(car.command); !command.empty()) {
        rows.section = "Simulator";
        rows.add(
            note_field("Command", "The studio's program, which the driver is tuned on.", to_qt(command)));
        if (!is_trusted_command(document.path(), command))
            rows.add(button_field("Allow It to Run…", "It has not been run yet.",
                                  [&document, command] { document.ask_to_trust(command); }));
    }
    add_results(document, car.id, fields);
}

void add_point(TrackDocument& document, const TrackSpot& spot, std::vector<Field>& fields) {
    const TrackPoint& point = (*points_in(document.file(), spot.list))[spot.index];
    PartRows<TrackPoint> rows(document, fields, point, [spot](TrackFile& track) {
        return spot_named(track, spot.id()) ? &(*points_in(track, spot.list))[spot.index] : nullptr;
    });
    rows.section = "Point";
    rows.number("X", "To the east.", "m", source::kTrackPlaceRange, 1, &TrackPoint::x);
    rows.number("Y", "To the north.", "m", source::kTrackPlaceRange, 1, &TrackPoint::y);
    if (spot.list.find('#') != std::string::npos) return;
    rows.number("Height", "Slopes and crests change the speeds.", "m", source::kTrackHeightRange, 0.5,
                &TrackPoint::height);
    rows.section = "Road";
    rows.number("Grip", "Less for gravel or ice.", "times", source::kTrackGripRange, 0.05, &TrackPoint::grip);
    if (spot.list != kRoadList && spot.list != kPitList) return;
    rows.number("Left", "From here to the left edge.", "m", source::kTrackSideRange, 0.5,
                side_width(document.file(), spot, 1),
                [](TrackPoint& part, double width) { part.left = width; });
    rows.number("Right", "From here to the right edge.", "m", source::kTrackSideRange, 0.5,
                side_width(document.file(), spot, -1),
                [](TrackPoint& part, double width) { part.right = width; });
    rows.number("Banking", "Positive where the right edge is higher, as in a banked left turn.", "°",
                source::kTrackBankRange, 1, &TrackPoint::bank);
    if (spot.list != kRoadList) return;
    rows.number("Speed limit", "Holds halfway to each neighbour. With 0, none.", "m/s",
                source::kTrackSpeedRange, 1, point.speed_limit.value_or(0),
                [](TrackPoint& part, double speed) {
                    part.speed_limit = speed > 0 ? std::optional(speed) : std::nullopt;
                });
}

}  // namespace

std::vector<Field> TrackDocument::fields(const ElementId& id) {
    std::vector<Field> all;
    if (id.empty()) add_track(*this, all);
    if (const std::optional<TrackSpot> spot = spot_named(file(), id)) add_point(*this, *spot, all);
    for (const TrackCar& car : cars()) {
        if (car.id == id) add_car(*this, car, all);
    }
    if (const TrackPoints* pinned = points_in(file(), pin_list(id)))
        all.push_back(note_field("Points", "The racing line passes through them. Drag one to move it.",
                                 QString::number(pinned->size())));
    return all;
}

}  // namespace ovenbird::editor
