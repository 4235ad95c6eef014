// The physical car on the public tracks: its pace, skill, a field of 20, and the cost of 1,000 drivers.
// Usage: bench-race-driver [TRACK...]
#include <fmt/format.h>
#include <tbb/parallel_for.h>

#include <algorithm>
#include <cstdlib>
#include <ctime>
#include <numeric>

#include "bakers/race/driver/simulation.h"
#include "bakers/race/kind.h"
#include "tests/bench/allocations.h"

namespace ovenbird::race {
namespace {

namespace fs = std::filesystem;

constexpr std::array kSkills{1.0F, 0.8F, 0.6F, 0.4F, 0.2F, 0.0F};
constexpr double kStuckSeconds = 10;

const char* verdict(bool met) {
    return met ? "met" : "MISSED";
}

Bytes bake(const fs::path& file) {
    FileProvider files;
    Progress progress;
    Diagnostics diagnostics;
    std::optional<Baked> baked = track::kind().bake({file, {}, files, progress, diagnostics});
    if (baked) return std::move(baked->bytes);
    for (const Diagnostic& diagnostic : diagnostics.all()) fmt::print(stderr, "{}\n", to_string(diagnostic));
    std::exit(1);
}

struct Outcome {
    RaceCounts counts;
    double mean = 0;  ///< The first car's laps, in percent over the line's time.
    double worst = 0;
    float clearance = 0;
    std::uint32_t unfinished = 0;
    double longest_halt = 0;
};

Outcome run_race(const Asset& asset, const RacePlan& plan) {
    RaceSimulation race(asset, plan);
    while (!race.over()) race.step();
    Outcome outcome{.counts = race.counts(), .clearance = race.racers()[0].least_clearance};
    for (const double time : race.racers()[0].lap_times) {
        const double over = 100 * (time / asset.car_class().lap_time() - 1);
        outcome.mean += over / plan.laps;
        outcome.worst = std::max(outcome.worst, over);
    }
    for (const Racer& racer : race.racers()) {
        outcome.unfinished += racer.finish_time ? 0 : 1;
        outcome.longest_halt = std::max(outcome.longest_halt, racer.longest_halt);
    }
    return outcome;
}

void add(Outcome& total, const Outcome& outcome, std::size_t tracks) {
    total.counts.off_track += outcome.counts.off_track;
    total.counts.spins += outcome.counts.spins;
    total.counts.contacts += outcome.counts.contacts;
    total.counts.overtakes += outcome.counts.overtakes;
    total.mean += outcome.mean / static_cast<double>(tracks);
    total.worst = std::max(total.worst, outcome.worst);
    total.unfinished += outcome.unfinished;
    total.longest_halt = std::max(total.longest_halt, outcome.longest_halt);
}

void race_on(const std::vector<fs::path>& files) {
    fmt::print("{:<14}{:>9}{:>9}{:>11}{:>5}{:>9} |{:>10}{:>9}{:>5}{:>7}{:>14}\n", "track", "line", "driven",
               "clearance", "off", "skill 0", "overtakes", "contacts", "off", "spins", "longest halt");
    std::array<Outcome, kSkills.size() + 1> totals;  // The field is last.
    std::size_t steady = 0;
    std::uint32_t fewest_overtakes = UINT32_MAX;
    for (const fs::path& file : files) {
        const Bytes bytes = bake(file);
        const Asset asset = *Asset::open(bytes);
        decltype(totals) outcomes;
        tbb::parallel_for(std::size_t{0}, outcomes.size(), [&](std::size_t index) {
            outcomes[index] =
                run_race(asset, index < kSkills.size() ? RacePlan{.laps = 10, .skill = kSkills[index]}
                                                       : RacePlan{.cars = 20, .laps = 5});
        });
        for (std::size_t index = 0; index < outcomes.size(); ++index)
            add(totals[index], outcomes[index], files.size());
        steady +=
            std::ranges::is_sorted(std::span(outcomes).first(kSkills.size()), {}, &Outcome::mean) ? 1 : 0;
        const Outcome& field = outcomes.back();
        fewest_overtakes = std::min(fewest_overtakes, field.counts.overtakes);
        fmt::print("{:<14}{:>7.2f} s{:>+8.2f}%{:>9.2f} m{:>5}{:>+8.1f}% |{:>10}{:>9}{:>5}{:>7}{:>12.1f} s\n",
                   file.stem().string(), asset.car_class().lap_time(), outcomes[0].mean,
                   outcomes[0].clearance, outcomes[0].counts.off_track, outcomes[kSkills.size() - 1].mean,
                   field.counts.overtakes, field.counts.contacts, field.counts.off_track, field.counts.spins,
                   field.longest_halt);
        std::fflush(stdout);
    }
    const Outcome& alone = totals.front();
    fmt::print(
        "\nten laps at full skill: {:+.2f}% on average, the worst lap {:+.2f}%, off the road {} times "
        "(target: within 4%, never off; {})\n",
        alone.mean, alone.worst, alone.counts.off_track,
        verdict(alone.worst <= 4 && alone.counts.off_track == 0 && alone.unfinished == 0));
    for (std::size_t index = 0; index < kSkills.size(); ++index) {
        fmt::print("  skill {:.1f}: {:+5.1f}%, off the road {} times and {} spins in {} laps\n",
                   kSkills[index], totals[index].mean, totals[index].counts.off_track,
                   totals[index].counts.spins, 10 * files.size());
    }
    fmt::print("lap time rises at every step of skill on {} of {} tracks (target: all; {})\n", steady,
               files.size(), verdict(steady == files.size()));
    const Outcome& field = totals.back();
    fmt::print(
        "20 cars, five laps: {} overtakes (at least {} a race), {} contacts, {} off, {} spins; {} did not "
        "finish, longest halt {:.1f} s "
        "(target: overtakes, nobody stuck; {})\n",
        field.counts.overtakes, fewest_overtakes, field.counts.contacts, field.counts.off_track,
        field.counts.spins, field.unfinished, field.longest_halt,
        verdict(fewest_overtakes > 0 && field.unfinished == 0 && field.longest_halt < kStuckSeconds));
}

/// Fields of `size` cars in a close pack, 1,000 cars in all.
void time_drivers(const CarClass& car_class, std::uint32_t size) {
    constexpr std::uint32_t kCars = 1000;
    constexpr int kFrames = 600;
    constexpr float kStep = 1.0F / 60;
    std::vector<Driver> drivers;
    std::vector<ReferenceCar> bodies;
    std::vector<Traffic> fields;
    for (std::uint32_t car = 0; car < kCars; ++car) {
        if (car % size == 0) fields.push_back(*Traffic::create(size));
        const double spacing = std::min(30.0, car_class.line().length() / static_cast<double>(size));
        const CarState start = flying_start(car_class, spacing * car);
        drivers.emplace_back(
            car_class, start,
            DriverOptions{.skill = 0.5F + 0.05F * static_cast<float>(car * 7 % 11), .seed = car});
        bodies.emplace_back(car_class.car(), start);
    }
    std::vector<Rival> rivals(kCars);
    std::vector<Controls> controls(kCars);
    std::array<std::clock_t, 3> spent{};  // Drivers, physics, slot mode.
    const auto timed = [&](std::size_t part, const auto& each_car) {
        const std::clock_t start = std::clock();
        for (std::uint32_t car = 0; car < kCars && part != 1; ++car)
            rivals[car] = drivers[car].as_rival(bodies[car].state);
        for (std::size_t field = 0; field < fields.size() && part != 1; ++field)
            fields[field].update(std::span(rivals).subspan(field * size, size));
        for (std::uint32_t car = 0; car < kCars; ++car) each_car(car);
        spent[part] += std::clock() - start;
    };
    Traffic::Nearby room;
    const auto nearby = [&](std::uint32_t car) { return fields[car / size].nearby(car % size, room); };
    const std::size_t before = bench::allocations();
    for (int frame = 0; frame < kFrames; ++frame) {
        timed(0, [&](std::uint32_t car) {
            controls[car] = drivers[car].update(bodies[car].state, kStep, nearby(car));
        });
        timed(1, [&](std::uint32_t car) {
            bodies[car].step(controls[car], drivers[car].tracker().surface(), kStep);
        });
    }
    for (int frame = 0; frame < kFrames; frame += 12)
        timed(2, [&](std::uint32_t car) {
            bodies[car].state = drivers[car].glide(bodies[car].state, 12 * kStep, nearby(car));
        });
    const std::size_t allocated = bench::allocations() - before;
    const auto percent = [&](std::size_t part) {
        return 100.0 * static_cast<double>(spent[part]) / CLOCKS_PER_SEC / (kFrames * kStep);
    };
    fmt::print(
        "1,000 drivers in fields of {}: {:.2f}% of a 60 Hz frame, {} allocations (target: under 5%, none; "
        "{}); "
        "the reference car adds {:.2f}%; slot mode at 5 Hz takes {:.2f}%\n",
        size, percent(0), allocated, verdict(percent(0) < 5 && allocated == 0), percent(1), percent(2));
}

int run(const std::vector<std::string>& only) {
    const char* corpus = std::getenv("OVENBIRD_CORPUS");
    const fs::path folder = fs::path(corpus != nullptr ? corpus : "") / "tracks" / "centre";
    if (corpus == nullptr || !fs::exists(folder)) {
        fmt::print("skipped: OVENBIRD_CORPUS does not name a folder with tracks/centre\n");
        return 0;
    }
    std::vector<fs::path> files;
    for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
        const fs::path& file = entry.path();
        if (file.extension() == ".csv" &&
            (only.empty() || std::ranges::count(only, file.stem().string()) > 0))
            files.push_back(file);
    }
    if (files.empty()) return 1;
    std::ranges::sort(files);
    race_on(files);
    const Bytes bytes = bake(files.front());
    for (const std::uint32_t size : {20U, 1000U}) time_drivers(Asset::open(bytes)->car_class(), size);
    return 0;
}

}  // namespace
}  // namespace ovenbird::race

int main(int count, char** arguments) {
    return ovenbird::race::run({arguments + 1, arguments + count});
}
