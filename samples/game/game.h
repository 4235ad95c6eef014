// The whole game but for its window: one `update` is a sixtieth of a second, and the same inputs give the
// same game.
#pragma once

#include "samples/game/guards.h"
#include "samples/game/sideshows.h"

namespace orchard {

struct Input {
    Vec3 run;  ///< A direction, from the keys.
    std::optional<Vec3> walk_to;
    std::optional<Vec3> throw_at;
};

class Game {
public:
    explicit Game(const Assets& loaded);

    void update(const Input& input);

    /// The guards keep what they have learned.
    void play_again();

    bool finished() const;
    bool armed() const;
    /// The quest's next step, while there is one.
    std::optional<quest::ElementIndex> objective() const;
    Vec3 place_of(quest::ElementIndex step) const {
        return yard.place(assets.story.element(step).navigation);
    }
    /// Where to throw to hit the nearest guard in the clear.
    std::optional<Vec3> best_target() const;

    const Assets& assets;
    Yard yard;
    Guards guards;
    quest::State story;
    Circuit circuit;
    PoolTable pool;
    Soundscape soundscape;
    double seconds = 0;
    int times_caught = 0;
    std::string news;  ///< The last thing worth telling the player.
    double news_at = 0;

private:
    void move_player(const Input& input);
    void follow_quest();
    void announce(std::string text);

    double next_throw_ = 0;
    bool running_ = false;
};

/// The scripted player: watches for a while, then heads for each objective and pelts whoever is in the way.
Input scripted_input(const Game& game);

}  // namespace orchard
