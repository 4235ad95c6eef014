#include "bakers/race/baker.h"

#include <fmt/core.h>
#include <tbb/task_group.h>

#include <numbers>

#include "bakers/common/settings.h"
#include "bakers/race/driver/tuning.h"
#include "bakers/race/search.h"
#include "formats/common/text.h"
#include "formats/exchange/track_csv.h"
#include "formats/source/document.h"

namespace ovenbird::track {
namespace {

using source::TrackCar;
using source::TrackFile;

constexpr std::uint32_t kSimulatorLaps = 200;  // A studio's simulator is far slower than the reference car.
constexpr std::size_t kMostFoldWarnings = 10;
constexpr double kPinTolerance = 0.25;  // In the road's unit.

std::vector<race::BakedRoadPoint> baked_road(const Road& road) {
    std::vector<race::BakedRoadPoint> points;
    for (const Station& station : road.stations()) {
        points.push_back({station.at.x, station.at.y, static_cast<float>(station.height),
                          static_cast<float>(station.left), static_cast<float>(station.right),
                          static_cast<float>(station.bank), static_cast<float>(station.ground.grip)});
    }
    return points;
}

race::BakedLine baked_line(const TimedLine& line) {
    race::BakedLine baked{.lap_time = line.time};
    for (std::size_t index = 0; index < line.points.size(); ++index)
        baked.points.push_back(
            {line.points[index].x, line.points[index].y, static_cast<float>(line.speeds[index])});
    return baked;
}

class Baker {
public:
    Baker(const TrackFile& track, const Road& road, const PointReporter& reporter, const BakeRequest& request,
          const std::function<void(Improvement)>& watch)
        : track_(track),
          settings_(track.settings),
          road_(road),
          reporter_(reporter),
          request_(request),
          watch_(watch),
          seed_(request.options.seed.value_or(track.settings.seed)) {}

    std::optional<Baked> bake(const std::vector<TrackCar>& cars) {
        baked_ = {.name = track_.name,
                  .closed = road_.chain().closed,
                  .margin = static_cast<float>(settings_.margin),
                  .road = baked_road(road_),
                  .pit_speed_limit = static_cast<float>(track_.pit_speed_limit)};
        for (const TrackCar& car : cars) {
            if (!is_wide_enough(car) || !may_simulate(car)) return std::nullopt;
        }
        if (!add_pit_lane()) return std::nullopt;
        if (road_.scale() < 1 &&
            !std::ranges::all_of(cars, [](const TrackCar& car) { return car.width.has_value(); })) {
            report(
                Severity::note, "race.model-scale",
                fmt::format(
                    "a road this small is taken for a model, so a car without a \"width\" is {:.2g} m wide",
                    resolve_car({}, road_.scale()).width),
                {}, {});
        }
        warn_of_folds();
        place_pins();
        for (const TrackCar& car : cars) {
            if (!bake_car(car) || request_.progress.cancelled()) return std::nullopt;
        }
        if (request_.options.check_only) return Baked();
        return Baked{.bytes = race::write_track(baked_), .cacheable = cacheable_};
    }

private:
    void report(Severity severity, std::string code, std::string message, const std::string& id,
                Place place) const {
        request_.diagnostics.add({severity, std::move(code), std::move(message), request_.input, place, id});
    }

    double margin_of(const TrackCar& car) const { return car.margin.value_or(settings_.margin); }

    bool is_wide_enough(const TrackCar& car) const {
        const LayoutPoint& narrowest =
            *std::ranges::min_element(road_.layout().points, {}, &LayoutPoint::width);
        const float width = resolve_car(car, road_.scale()).width;
        if (narrowest.width() >= width && narrowest.width() > 2 * margin_of(car)) return true;
        const std::string who = track_.cars.size() > 1 ? fmt::format("the car \"{}\"", car.id) : "the car";
        reporter_.report(Severity::error, "race.too-narrow", narrowest,
                         fmt::format("the road is too narrow: it is {:.3g} m wide, but {} is {:.3g} m wide "
                                     "and the setting \"margin\" keeps its line {:.3g} m from each edge",
                                     narrowest.width(), who, width, margin_of(car)));
        return false;
    }

    bool may_simulate(const TrackCar& car) const {
        const BakeOptions& options = request_.options;
        if (car.command.empty() || options.check_only || settings_.driver_laps == 0U || !options.may_run)
            return true;
        const std::string command = command_line(car.command);
        if (options.may_run(request_.input, command)) return true;
        report(Severity::error, "simulator.not-allowed",
               fmt::format(
                   "the command `{}` has not been allowed to run; open this file in the editor to allow it",
                   command),
               car.id, car.origin.place);
        return false;
    }

    void warn_of_folds() const {
        const std::vector<std::size_t> folds = road_.folds();
        for (std::size_t index = 0; index < std::min(folds.size(), kMostFoldWarnings); ++index) {
            reporter_.report(
                Severity::warning, "race.edge-folds", road_.source_of(folds[index]),
                "the bend is tighter than the road is wide, so its inner edge folds over itself");
        }
    }

    bool add_pit_lane() {
        if (track_.pit_lane.empty()) return true;
        const PointReporter reporter{request_.input, request_.diagnostics, "pit"};
        std::optional<Layout> layout = lay_out_pit_lane(track_, road_.usual_width() / 2, reporter);
        if (!layout) return false;
        const Road lane(std::move(*layout));
        for (const Station& end : {lane.stations().front(), lane.stations().back()}) {
            const LayoutPoint& point = lane.layout().points[end.source];
            const std::size_t station = road_.find(end.at, left_of(end.normal));
            const char* fault =
                road_.depth(end.at, station) < 0 ? "this end of the pit lane is not on the road"
                : inner(end.normal, road_.stations()[station].normal) < 0
                    ? "the pit lane runs against the road here; list its points in driving order"
                    : nullptr;
            if (fault == nullptr) continue;
            reporter.report(Severity::error, "race.bad-pit-lane", point, fault);
            return false;
        }
        baked_.pit_lane = baked_road(lane);
        return true;
    }

    void place_pins() {
        for (const source::TrackPin& given : track_.pins) {
            std::vector<Point> points;
            for (const source::TrackPoint& point : given.points) {
                if (points.empty() || norm(points.back() - Point{point.x, point.y}) > road_.unit() / 100)
                    points.push_back({point.x, point.y});
            }
            std::optional<Pin> pin = pin_along(points);
            if (pin) {
                pins_.push_back(std::move(*pin));
                pinned_.push_back(&given);
            } else {
                report(Severity::warning, "race.pin-off-road",
                       fmt::format("the pin \"{}\" is not on the road, so the line ignores it", given.id),
                       given.id, given.origin.place);
            }
        }
    }

    std::optional<Pin> pin_along(const std::vector<Point>& points) const {
        Pin pin{.path = {points[0]}};
        double length = 0;
        for (std::size_t index = 1; index < points.size(); ++index)
            length += norm(points[index] - points[index - 1]);
        if (length > 2 * road_.layout().length()) return std::nullopt;
        if (points.size() > 1) {
            const Trace trace = Trace::through(points, false, road_.unit());
            const double spans = std::ceil(2 * trace.length() / road_.unit());
            for (int span = 1; span <= spans; ++span)
                pin.path.push_back(trace.at(trace.length() * span / spans).at);
        }
        std::size_t station =
            road_.find(pin.path[0], points.size() > 1 ? unit_of(pin.path[1] - pin.path[0]) : Point());
        if (points.size() > 1 && outer(pin.path[1] - pin.path[0], road_.stations()[station].normal) < 0) {
            for (const Point point : pin.path) station = road_.follow(point, station);
            std::ranges::reverse(pin.path);
        }
        pin.first_station = station;
        const std::size_t count = road_.chain().size;
        for (const Point point : pin.path) {
            const std::size_t next = road_.follow(point, station);
            if (road_.depth(point, next) < -road_.usual_width() / 2) return std::nullopt;
            if (const std::size_t ahead = (next + count - station) % count; ahead < count / 2)
                pin.station_count += ahead;
            station = next;
        }
        return pin;
    }

    void warn_of_missed_pins(const TimedLine& line) {
        for (const source::TrackPin*& pin : pinned_) {
            if (pin == nullptr) continue;
            double worst = 0;
            for (const source::TrackPoint& point : pin->points) {
                const Point at{point.x, point.y};
                const auto nearest = static_cast<std::size_t>(
                    std::ranges::min_element(line.points, {},
                                             [&](Point on) { return inner(on - at, on - at); }) -
                    line.points.begin());
                const Chain chain{line.points.size(), baked_.closed};
                const Point way =
                    unit_of(line.points[chain.next(nearest)] - line.points[chain.before(nearest)]);
                worst = std::max(worst, std::abs(outer(way, at - line.points[nearest])));
            }
            if (worst <= kPinTolerance * road_.unit()) continue;
            report(Severity::warning, "race.pin-missed",
                   fmt::format(
                       "the line misses the pin \"{}\" by {:.2g} m; the margin or another pin is in the way",
                       pin->id, worst),
                   pin->id, pin->origin.place);
            pin = nullptr;
        }
    }

    void show(Stage stage, std::uint32_t work, const Course& course, const Curve& curve) const {
        TimedLine line = time_line(course, curve);
        const double time = line.time;
        watch_({baked_.classes.size() - 1, stage, work, time, std::move(line)});
    }

    bool can_finish(const TimedLine& line, const TrackCar& car) const {
        for (std::size_t index = 1; index + 1 < line.speeds.size(); ++index) {
            if (line.speeds[index] * line.speeds[index] > 2 * Pace::kCrawl) continue;
            reporter_.report(
                Severity::error, "race.impassable", road_.source_of(line.stations[index]),
                fmt::format("the slope or the banking here is too much for the grip of the car \"{}\"",
                            car.id));
            return false;
        }
        return true;
    }

    bool bake_car(const TrackCar& car) {
        Progress& progress = request_.progress;
        race::BakedClass& baked =
            baked_.classes.emplace_back(car.id, resolve_car(car, road_.scale()), car.grip);
        const Pace pace(baked.car, car.grip, settings_.start_speed,
                        settings_.end_speed.value_or(car.top_speed));
        Road road = road_;
        const Course course{road, pace, margin_of(car), settings_.smoothness, pins_};

        progress.report("first guess", 0);
        FirstGuess guess = first_guess(course, progress);
        // A game may build a wall along all of an edge, so the folds are only given up where they must be.
        if (guess.blocked && road.trim_folds()) guess = first_guess(course, progress);
        if (!progress.report("first guess", 1)) return false;
        if (guess.blocked) {
            reporter_.report(
                Severity::error, "race.too-narrow", road_.source_of(*guess.blocked),
                fmt::format("the road is too narrow here for a line that keeps {:.3g} m from each edge",
                            course.margin));
            return false;
        }
        TimedLine line = time_line(course, guess.curve);
        baked.first_guess_lap_time = line.time;
        if (watch_) show(Stage::first_guess, 0, course, guess.curve);

        Evolution how{request_.options.check_only ? 0 : settings_.evaluations, seed_};
        if (watch_)
            how.on_better = [&](std::uint32_t work, const Curve& best) {
                show(Stage::line, work, course, best);
            };
        const Curve racing = evolve(course, guess.curve, how, progress).curve;
        if (progress.cancelled()) return false;
        line = time_line(course, racing);
        if (!can_finish(line, car)) return false;
        warn_of_missed_pins(line);
        baked.racing = baked_line(line);
        if (request_.options.check_only) return true;

        // The driver needs only the racing line, and leaves a core idle at times.
        std::array<race::BakedLine, 2> sides;
        tbb::task_group overtaking;
        for (std::size_t index = 0; index < sides.size() && settings_.overtaking; ++index) {
            overtaking.run([&, index] {
                const Curve curve =
                    overtaking_line(course, racing, index == 0 ? 1 : -1, baked.car.width, progress);
                sides[index] = baked_line(time_line(course, curve));
            });
        }
        const bool tuned = tune(car);
        if (tuned) progress.report("overtaking", 0);
        overtaking.wait();
        baked.left = std::move(sides[0]);
        baked.right = std::move(sides[1]);
        return tuned && progress.report("overtaking", 1);
    }

    bool tune(const TrackCar& car) {
        const std::size_t index = baked_.classes.size() - 1;
        race::TuningOptions options{
            settings_.driver_laps.value_or(car.command.empty() ? race::kDefaultDriverLaps : kSimulatorLaps),
            seed_};
        if (options.laps == 0) return true;
        if (!car.command.empty()) {
            options.simulator = {car.command, request_.input, car.origin.place, car.timeout};
            cacheable_ = false;
        }
        if (watch_)
            options.on_generation = [&](std::uint32_t laps, double time) {
                watch_({index, Stage::driver, laps, time});
            };
        const std::optional<race::TuningResult> result =
            race::tune_driver(baked_, index, options, request_.progress, request_.diagnostics);
        if (!result) return false;
        baked_.classes[index].driver = result->tuning;
        if (!result->stays_on_road) {
            report(Severity::warning, "race.cannot-follow",
                   fmt::format("the car \"{}\" leaves the road when it drives its line; raise \"margin\", "
                               "\"smoothness\" or \"driver_laps\", or check its size and steering",
                               car.id),
                   car.id, car.origin.place);
        }
        return true;
    }

    const TrackFile& track_;
    const source::TrackSettings& settings_;
    const Road& road_;
    const PointReporter& reporter_;
    const BakeRequest& request_;
    const std::function<void(Improvement)>& watch_;
    std::uint64_t seed_;
    std::vector<Pin> pins_;
    std::vector<const source::TrackPin*> pinned_;  ///< Null once warned of.
    race::BakedTrack baked_;
    bool cacheable_ = true;
};

std::optional<std::vector<TrackCar>> chosen_cars(const TrackFile& track, const BakeRequest& request) {
    std::vector<TrackCar> cars = track.cars.empty() ? std::vector<TrackCar>(1) : track.cars;
    const std::string& wanted = request.options.profile;
    if (wanted.empty()) return cars;
    std::vector<std::string> ids;
    for (const TrackCar& car : cars) {
        if (ids.emplace_back(car.id) == wanted) return std::vector{car};
    }
    request.diagnostics.error("race.unknown-car",
                              fmt::format("the track has no car \"{}\"{}", wanted, suggestion(wanted, ids)),
                              request.input);
    return std::nullopt;
}

}  // namespace

std::optional<TrackFile> read_track(const BakeRequest& request) {
    std::optional<TrackFile> track = TrackFile{.csv = to_utf8(request.input.filename())};
    if (!has_suffix(request.input, ".csv")) {
        const std::optional<Bytes> text = request.files.read(request.input, request.diagnostics);
        if (!text) return std::nullopt;
        track = source::read_track_file(as_text(*text), request.input, request.diagnostics);
    }
    const auto read = [&](json::Fields& fields) {
        source::read_track_settings(fields, track->settings);
        fields.object("car", [&](json::Fields& changes) {
            if (track->cars.empty()) track->cars.emplace_back();
            for (TrackCar& car : track->cars) source::read_track_car(changes, car);
        });
    };
    if (!track || !read_settings(request.options.settings, request.diagnostics, "columns", read))
        return std::nullopt;
    return track;
}

std::optional<std::filesystem::path> read_named_csv(TrackFile& track, const std::filesystem::path& file,
                                                    FileProvider& files, Diagnostics& diagnostics) {
    if (track.csv.empty()) return file;
    const std::filesystem::path table = source::resolve_path(file, std::exchange(track.csv, {}));
    const std::optional<Bytes> text = files.read(table, diagnostics);
    if (!text || !read_track_csv(as_text(*text), table, track, diagnostics)) return std::nullopt;
    return table;
}

race::Car resolve_car(const TrackCar& car, double track_scale) {
    const race::Car usual;
    const float scale =
        car.width ? std::clamp(*car.width / usual.width, 0.01F, 1.0F) : static_cast<float>(track_scale);
    constexpr float kDegree = std::numbers::pi_v<float> / 180;
    return {.mass = car.mass,
            .power = car.power,
            .drag = car.drag,
            .top_speed = car.top_speed,
            .width = car.width.value_or(usual.width * scale),
            .length = car.length.value_or(usual.length * scale),
            .wheelbase = car.wheelbase.value_or(usual.wheelbase * scale),
            .mass_height = car.mass_height.value_or(usual.mass_height * scale),
            .front_weight = car.front_weight,
            .max_steer = car.max_steer ? *car.max_steer * kDegree : usual.max_steer,
            .peak_slip = car.peak_slip ? *car.peak_slip * kDegree : usual.peak_slip,
            .drive = car.drive};
}

std::optional<Baked> bake_track(TrackFile track, const BakeRequest& request,
                                const std::function<void(Improvement)>& watch) {
    const std::optional<std::vector<TrackCar>> cars = chosen_cars(track, request);
    const std::optional<std::filesystem::path> file =
        read_named_csv(track, request.input, request.files, request.diagnostics);
    if (!cars || !file) return std::nullopt;
    const auto start = std::chrono::steady_clock::now();
    const PointReporter reporter{*file, request.diagnostics};
    std::optional<Layout> layout = lay_out_road(track, reporter);
    if (!layout) return std::nullopt;
    const Road road(std::move(*layout));
    std::optional<Baked> baked = Baker(track, road, reporter, request, watch).bake(*cars);
    if (baked) baked->time = std::chrono::steady_clock::now() - start;
    return baked;
}

}  // namespace ovenbird::track
