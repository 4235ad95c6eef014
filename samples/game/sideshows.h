// What goes on whatever the player does: a race, a game of pool and a gull.
#pragma once

#include <ovenbird/race_driver.h>
#include <ovenbird/sound_mixer.h>

#include "samples/game/yard.h"

namespace orchard {

class Circuit {
public:
    struct Entrant {
        race::ReferenceCar car;
        race::Driver driver;
        double lap_started = 0;
        double last_lap = 0;
    };

    explicit Circuit(const race::Asset& track);
    void update();
    const std::vector<Entrant>& entrants() const { return entrants_; }

private:
    std::vector<Entrant> entrants_;
    double time_ = 0;
};

/// The asset's first two profiles take turns.
class PoolTable {
public:
    enum class Stage : std::uint8_t { thinking, aiming, rolling };

    explicit PoolTable(const shots::Asset& pool);
    void update();

    Stage stage() const { return stage_; }
    shots::Profile player() const { return pool_.profile(player_); }
    const shots::Choice& choice() const { return choice_; }
    shots::Layout balls() const;
    std::string_view comment() const { return comment_; }
    int pots() const { return pots_; }  ///< Of the ball that was called, in its pocket.

private:
    void rack();
    void end_shot();

    const shots::Asset& pool_;
    shots::Planner planner_;
    shots::Simulation simulation_;
    Random random_{2};
    shots::Turn turn_;
    shots::Choice choice_;
    Stage stage_ = Stage::aiming;
    double seconds_ = 0;
    std::uint32_t player_ = 0;
    std::string comment_;
    int pots_ = 0;
};

class Soundscape {
public:
    explicit Soundscape(const sound::Asset& sounds);
    /// Mixes one frame, as the player hears it.
    void update(const Yard& yard);

    /// Where the gull is, this many seconds from now.
    Vec3 gull(double later = 0) const;
    std::span<const float> stereo() const { return stereo_; }
    std::uint32_t sample_rate() const { return rate_; }

private:
    sound::Mixer mixer_;
    sound::Source gull_;
    sound::Source whoosh_;
    std::uint32_t rate_;
    std::uint64_t frames_ = 0;
    std::vector<float> stereo_;
};

}  // namespace orchard
