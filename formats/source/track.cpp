#include "formats/source/track.h"

#include <fmt/core.h>

#include <set>

#include "formats/source/document.h"

namespace ovenbird::source {
namespace {

using json::Fields;
using json::Value;

constexpr std::array<CarNumber, 11> kCarNumbers{{
    {"mass", {0.01, 1e6}, &TrackCar::mass},
    {"power", {0.01, 1e8}, &TrackCar::power},
    {"drag", {0, 1e4}, &TrackCar::drag},
    {"top_speed", kTrackLimitRange, &TrackCar::top_speed},
    {"width", kCarSizeRange, nullptr, &TrackCar::width},
    {"length", kCarSizeRange, nullptr, &TrackCar::length},
    {"wheelbase", kCarSizeRange, nullptr, &TrackCar::wheelbase},
    {"mass_height", {0, 100}, nullptr, &TrackCar::mass_height},
    {"front_weight", {0.1, 0.9}, &TrackCar::front_weight},
    {"max_steer", {1, 85}, nullptr, &TrackCar::max_steer},
    {"peak_slip", {1, 45}, nullptr, &TrackCar::peak_slip},
}};

enum class PointUse : std::uint8_t { centre, edge, pit, pin };

void limit_count(Fields& fields, std::string_view key, std::size_t count, std::size_t most) {
    if (count > most)
        fields.error("race.too-large", fmt::format("\"{}\" holds at most {}, not {}", key, most, count), key);
}

void read_points(Fields& fields, std::string_view key, PointUse use, std::vector<TrackPoint>& points) {
    fields.each(key, [&](Fields& item) {
        TrackPoint& point = points.emplace_back(TrackPoint{.origin = {item.place()}});
        item.require("x", point.x, kTrackPlaceRange);
        item.require("y", point.y, kTrackPlaceRange);
        if (use == PointUse::pin) return;
        item.read("height", point.height, kTrackHeightRange);
        item.read("grip", point.grip, kTrackGripRange);
        if (use == PointUse::edge) return;
        item.read("right", point.right, kTrackSideRange);
        item.read("left", point.left, kTrackSideRange);
        item.read("bank", point.bank, kTrackBankRange);
        if (use == PointUse::centre) item.read("speed_limit", point.speed_limit, kTrackLimitRange);
    });
    limit_count(fields, key, points.size(), kMaxTrackPoints);
}

bool read_tyres(Fields& fields, race::Grip& row) {
    const bool lateral = fields.read("lateral", row.lateral, kTyreRange);
    const bool braking = fields.read("braking", row.braking, kTyreRange);
    return fields.read("traction", row.traction, kTyreRange) || lateral || braking;
}

void read_new_id(Fields& fields, std::string& id, std::set<std::string>& taken) {
    if (fields.read_id(id) && !taken.insert(id).second)
        fields.error("race.duplicate-id", fmt::format("the id \"{}\" is used twice", id), "id");
    if (id.find('#') != std::string::npos)
        fields.error("race.bad-id", R"(an id cannot hold "#", which names a point)", "id");
}

void read_road(Fields& fields, TrackFile& track) {
    fields.read("csv", track.csv);
    read_points(fields, "points", PointUse::centre, track.points);
    const bool edges = fields.object("edges", [&](Fields& both) {
        read_points(both, "left", PointUse::edge, track.left_edge);
        read_points(both, "right", PointUse::edge, track.right_edge);
        if (track.left_edge.empty() || track.right_edge.empty())
            both.error("json.missing-key", R"("edges" needs points in both "left" and "right")");
    });
    if (int{edges} + int{!track.csv.empty()} + int{!track.points.empty()} > 1)
        fields.error("race.two-roads", R"(give the road once: as "points", "edges" or "csv")");
    fields.object("pit_lane", [&](Fields& pit) {
        pit.read("speed_limit", track.pit_speed_limit, kTrackLimitRange);
        read_points(pit, "points", PointUse::pit, track.pit_lane);
    });
}

template <class T>
void put(Value& out, std::string_view key, const T& value, const T& usual = {}) {
    if (value != usual) out.set(key, value);
}

template <class T>
void put(Value& out, std::string_view key, const std::optional<T>& value) {
    if (value) out.set(key, *value);
}

template <class Item>
json::Array list_of(const std::vector<Item>& items, Value (*convert)(const Item&)) {
    json::Array list;
    for (const Item& item : items) list.push_back(convert(item));
    return list;
}

Value point_json(const TrackPoint& point) {
    Value out;
    out.set("x", point.x).set("y", point.y);
    put(out, "height", point.height);
    put(out, "right", point.right);
    put(out, "left", point.left);
    put(out, "bank", point.bank);
    put(out, "grip", point.grip, 1.0);
    put(out, "speed_limit", point.speed_limit);
    return out;
}

Value pin_json(const TrackPin& pin) {
    return json::Object{{"id", pin.id}, {"points", list_of(pin.points, point_json)}};
}

Value row_json(const race::Grip& row) {
    return json::Object{
        {"speed", row.speed}, {"lateral", row.lateral}, {"braking", row.braking}, {"traction", row.traction}};
}

Value car_json(const TrackCar& car) {
    const TrackCar usual;
    Value out;
    out.set("id", car.id);
    for (const CarNumber& number : kCarNumbers) {
        if (number.always != nullptr) put(out, number.key, car.*number.always, usual.*number.always);
        if (number.optional != nullptr) put(out, number.key, car.*number.optional);
    }
    put(out, "drive", kDriveNames[static_cast<std::size_t>(car.drive)], kDriveNames[0]);
    put(out, "margin", car.margin);
    if (car.grip.size() == 1 && car.grip[0].speed == 0) {
        put(out, "lateral", car.grip[0].lateral, usual.grip[0].lateral);
        put(out, "braking", car.grip[0].braking, usual.grip[0].braking);
        put(out, "traction", car.grip[0].traction, usual.grip[0].traction);
    } else {
        out.set("grip", list_of(car.grip, row_json));
    }
    if (!car.command.empty()) {
        Value simulator = json::Object{{"command", json::array_of(car.command)}};
        put(simulator, "timeout", car.timeout, usual.timeout);
        out.set("simulator", simulator);
    }
    return out;
}

Value settings_json(const TrackSettings& settings) {
    const TrackSettings usual;
    Value out;
    put(out, "margin", settings.margin, usual.margin);
    put(out, "closed", settings.closed);
    put(out, "reverse", settings.reverse);
    put(out, "width", settings.width);
    put(out, "columns", settings.columns);
    put(out, "start_speed", settings.start_speed);
    put(out, "end_speed", settings.end_speed);
    put(out, "smoothness", settings.smoothness, usual.smoothness);
    put(out, "overtaking", settings.overtaking, usual.overtaking);
    put(out, "seed", settings.seed, usual.seed);
    put(out, "evaluations", settings.evaluations, usual.evaluations);
    put(out, "driver_laps", settings.driver_laps);
    return out;
}

}  // namespace

std::span<const CarNumber> car_numbers() {
    return kCarNumbers;
}

std::string track_point_id(std::string_view list, std::size_t index) {
    return fmt::format("{}#{}", list, index + 1);
}

void read_track_settings(Fields& fields, TrackSettings& settings) {
    fields.read("margin", settings.margin, kTrackMarginRange);
    fields.read("closed", settings.closed);
    fields.read("reverse", settings.reverse);
    fields.read("width", settings.width, kTrackWidthRange);
    fields.read("columns", settings.columns);
    fields.read("start_speed", settings.start_speed, kTrackSpeedRange);
    fields.read("end_speed", settings.end_speed, kTrackSpeedRange);
    fields.read("smoothness", settings.smoothness, kTrackSmoothnessRange);
    fields.read("overtaking", settings.overtaking);
    fields.read("seed", settings.seed);
    fields.read("evaluations", settings.evaluations, kTrackBudgetRange);
    fields.read("driver_laps", settings.driver_laps, kTrackBudgetRange);
}

void read_track_car(Fields& fields, TrackCar& car) {
    for (const CarNumber& number : kCarNumbers) {
        if (number.always != nullptr) fields.read(number.key, car.*number.always, number.range);
        if (number.optional != nullptr) fields.read(number.key, car.*number.optional, number.range);
    }
    fields.read("drive", car.drive, kDriveNames);
    fields.read("margin", car.margin, kTrackMarginRange);
    bool plain = false;
    for (race::Grip& row : car.grip) plain = read_tyres(fields, row);
    std::vector<race::Grip> table;
    const bool tabled = fields.each("grip", [&](Fields& item) {
        race::Grip row;
        item.require("speed", row.speed, kTrackSpeedRange);
        item.require("lateral", row.lateral, kTyreRange);
        row.braking = row.traction = row.lateral;
        item.read("braking", row.braking, kTyreRange);
        item.read("traction", row.traction, kTyreRange);
        if (!table.empty() && row.speed <= table.back().speed)
            item.error("race.bad-grip", "the rows of \"grip\" must rise in speed", "speed");
        table.push_back(row);
    });
    if (!tabled) return;
    limit_count(fields, "grip", table.size(), kMaxTrackGripRows);
    if (table.empty()) return fields.error("race.bad-grip", R"("grip" needs a row)", "grip");
    if (plain)
        fields.error("race.bad-grip", R"(a table replaces "lateral", "braking" and "traction")", "grip");
    car.grip = std::move(table);
}

std::optional<TrackFile> read_track_file(std::string_view text, const std::filesystem::path& file,
                                         Diagnostics& diagnostics) {
    TrackFile track;
    const bool valid =
        read_document(text, file, kTrackVersion, track.preamble, diagnostics, [&](Fields& fields) {
            fields.read("name", track.name);
            fields.object("settings", [&](Fields& item) { read_track_settings(item, track.settings); });
            std::set<std::string> ids;
            fields.each("cars", [&](Fields& item) {
                TrackCar& car = track.cars.emplace_back(TrackCar{.origin = {item.place()}});
                read_new_id(item, car.id, ids);
                read_track_car(item, car);
                item.object("simulator", [&](Fields& simulator) {
                    if (simulator.require("command", car.command) && car.command.empty())
                        simulator.error("json.missing-key", R"("command" needs a program)", "command");
                    simulator.read("timeout", car.timeout, {0.01, 3600});
                });
            });
            limit_count(fields, "cars", track.cars.size(), kMaxTrackCars);
            read_road(fields, track);
            fields.each("pins", [&](Fields& item) {
                TrackPin& pin = track.pins.emplace_back(TrackPin{.origin = {item.place()}});
                read_new_id(item, pin.id, ids);
                read_points(item, "points", PointUse::pin, pin.points);
                if (pin.points.empty()) item.error("json.missing-key", R"(a pin needs "points")");
            });
            limit_count(fields, "pins", track.pins.size(), kMaxTrackPins);
        });
    if (!valid) return std::nullopt;
    return track;
}

std::string write_track_file(const TrackFile& track) {
    Value root = start_document(track.preamble, kTrackVersion);
    put(root, "name", track.name);
    put(root, "settings", settings_json(track.settings));
    put(root, "cars", list_of(track.cars, car_json));
    put(root, "csv", track.csv);
    put(root, "points", list_of(track.points, point_json));
    if (!track.left_edge.empty()) {
        root.set("edges", json::Object{{"left", list_of(track.left_edge, point_json)},
                                       {"right", list_of(track.right_edge, point_json)}});
    }
    Value pit;
    put(pit, "speed_limit", track.pit_speed_limit, TrackFile().pit_speed_limit);
    put(pit, "points", list_of(track.pit_lane, point_json));
    put(root, "pit_lane", pit);
    put(root, "pins", list_of(track.pins, pin_json));
    return json::write(root);
}

}  // namespace ovenbird::source
