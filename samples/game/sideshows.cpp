#include "samples/game/sideshows.h"

#include <algorithm>

namespace orchard {
namespace {

constexpr std::uint32_t kCars = 4;
constexpr std::uint32_t kObjectBalls = 6;
constexpr std::uint32_t kSimulationsEachFrame = 60;
/// The gull's path was drawn over a harbour. This brings it round the player's start.
constexpr Vec3 kGullOrigin{-13.3F, -1, -9};

template <class T>
T must_have(std::optional<T> value, const char* what) {
    if (!value) throw std::runtime_error(std::string("the sound asset has no ") + what);
    return *value;
}

}  // namespace

Circuit::Circuit(const race::Asset& track) {
    const race::CarClass car_class = track.car_class();
    for (std::uint32_t place = 0; place < kCars; ++place) {
        const race::CarState start = race::grid_start(car_class, place, kCars);
        const float skill = static_cast<float>(place + 1) / kCars;  // The best starts last.
        entrants_.push_back({race::ReferenceCar(car_class.car(), start),
                             race::Driver(car_class, start, {.skill = skill, .seed = place})});
    }
}

void Circuit::update() {
    time_ += kFrame;
    std::array<race::Rival, kCars> cars;
    for (std::uint32_t index = 0; index < kCars; ++index)
        cars[index] = entrants_[index].driver.as_rival(entrants_[index].car.state);
    for (Entrant& entrant : entrants_) {
        const race::Tracker& tracker = entrant.driver.tracker();
        const std::uint32_t laps = tracker.laps();
        const race::Controls controls = entrant.driver.update(entrant.car.state, kFrame, cars);
        entrant.car.step(controls, tracker.surface(), kFrame);
        if (tracker.laps() > laps) entrant.last_lap = time_ - std::exchange(entrant.lap_started, time_);
    }
}

PoolTable::PoolTable(const shots::Asset& pool)
    : pool_(pool),
      planner_(must(shots::Planner::create(pool), "planner")),
      simulation_(must(shots::Simulation::create(pool.table()), "table")) {
    rack();
}

void PoolTable::rack() {
    turn_ = {.layout = pool_.table().rack(kObjectBalls, random_)};
    choice_ = {.cue = {.aim = 90, .speed = 6}};
    stage_ = Stage::aiming;
    comment_ = "a new rack";
}

void PoolTable::update() {
    seconds_ += kFrame;
    if (stage_ == Stage::thinking && planner_.think(kSimulationsEachFrame)) {
        seconds_ = 0;
        if (planner_.choices().empty()) return rack();
        choice_ = planner_.choices().front();
        stage_ = Stage::aiming;
    } else if (stage_ == Stage::aiming && seconds_ > 1.5) {
        simulation_.strike(turn_.layout,
                           shots::perform(pool_.table(), choice_.cue, player().traits, random_));
        stage_ = Stage::rolling;
        seconds_ = 0;
    } else if (stage_ == Stage::rolling) {
        while (simulation_.advance(seconds_)) continue;
        if (simulation_.at_rest()) end_shot();
    }
}

void PoolTable::end_shot() {
    const shots::Outcome outcome = simulation_.outcome();
    const shots::Remarks remarks = shots::review(pool_.table(), turn_, choice_, outcome);
    // The later remarks are the more telling.
    for (std::uint32_t index = 0; index < shots::kRemarkCount; ++index) {
        if (remarks.has(static_cast<shots::Remark>(index)))
            comment_ = describe(static_cast<shots::Remark>(index));
    }
    std::ranges::replace(comment_, '_', ' ');
    if (choice_.ball == shots::kNone) comment_ = "the break";
    if (remarks.has(shots::Remark::pot)) {
        ++pots_;
    } else {
        player_ = (player_ + 1) % std::min(2U, pool_.profile_count());
    }
    turn_.layout = outcome.layout;
    const shots::TableSpec& table = pool_.table().spec();
    if (!turn_.layout.balls[0].on_table())
        pool_.table().respot(turn_.layout, 0, {table.width / 2, table.length / 4});
    planner_.start(turn_, player().traits, random_.next());
    stage_ = Stage::thinking;
}

shots::Layout PoolTable::balls() const {
    if (stage_ != Stage::rolling) return turn_.layout;
    shots::Layout layout = simulation_.outcome().layout;
    for (std::uint32_t ball = 0; ball < layout.count; ++ball)
        layout.balls[ball].position = simulation_.ball(ball).position;
    return layout;
}

Soundscape::Soundscape(const sound::Asset& sounds)
    : mixer_(must(sound::Mixer::create(must_have(sounds.head(), "head")), "mixer")),
      gull_(must_have(sounds.find_source("gull"), "gull")),
      whoosh_(must_have(sounds.find_source("arrow"), "arrow")),
      rate_(sounds.head()->sample_rate()) {
    mixer_.play(gull_, {.position = kGullOrigin});
    // The arrow's clip without its path, since each apple has its own.
    whoosh_.path = {};
    whoosh_.clip_start = 0;
    whoosh_.gain /= 3;
}

void Soundscape::update(const Yard& yard) {
    const Vec3 ears{0, 1.6F, 0};
    const crowd::AgentInfo player = yard.crowd.agent(yard.player);
    mixer_.set_listener({player.location.position + ears, player.velocity});  // Facing up the screen.
    for (const Apple& apple : yard.throws)
        mixer_.play(whoosh_, {.position = apple.position + ears, .velocity = apple.velocity});
    const std::uint64_t mixed = frames_ * rate_ / 60;
    stereo_.resize(2 * (++frames_ * rate_ / 60 - mixed));
    mixer_.render(stereo_);
}

Vec3 Soundscape::gull(double later) const {
    return kGullOrigin + gull_.path.sample(static_cast<double>(frames_) / 60 + later).position;
}

}  // namespace orchard
