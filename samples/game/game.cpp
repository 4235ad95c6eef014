#include "samples/game/game.h"

#include <algorithm>

namespace orchard {
namespace {

constexpr float kStepReach = 1.2F;
constexpr double kSecondsBetweenThrows = 1;
constexpr double kScriptWatches = 16;

}  // namespace

Game::Game(const Assets& loaded)
    : assets(loaded),
      yard(loaded.level),
      guards(loaded, yard),
      story(must(quest::State::create(loaded.story), "quest")),
      circuit(loaded.track),
      pool(loaded.pool),
      soundscape(loaded.sounds),
      news(loaded.story.journal(loaded.story.find_element("raid"))) {}

void Game::update(const Input& input) {
    seconds += kFrame;
    yard.throws.clear();
    move_player(input);
    guards.update();
    yard.crowd.update(kFrame);
    for (Apple& apple : yard.apples) {
        apple.position = apple.position + apple.velocity * kFrame;
        apple.seconds_left = guards.catch_apple(apple) ? 0 : apple.seconds_left - kFrame;
    }
    std::erase_if(yard.apples, [](const Apple& apple) { return apple.seconds_left <= 0; });
    if (yard.player_health <= 0) {
        guards.stand_down();
        yard.crowd.teleport(yard.player, yard.place("barrow"));
        yard.crowd.stop(yard.player);
        yard.player_health = kPlayerHealth;
        ++times_caught;
        announce("Chased off! The guards will remember what worked.");
    }
    follow_quest();
    circuit.update();
    pool.update();
    soundscape.update(yard);
}

void Game::move_player(const Input& input) {
    const bool was_running = std::exchange(running_, input.run != Vec3{});
    if (running_) {
        yard.crowd.steer(yard.player, direction_of(input.run) * yard.crowd.settings(yard.player).max_speed);
    } else if (input.walk_to) {
        yard.crowd.move_to(yard.player, yard.mesh.nearest(*input.walk_to, {.sideways = 4}).position);
    } else if (was_running) {
        yard.crowd.stop(yard.player);
    }
    if (!input.throw_at || !armed() || seconds < next_throw_) return;
    yard.throw_apple(yard.player, *input.throw_at);
    next_throw_ = seconds + kSecondsBetweenThrows;
}

void Game::follow_quest() {
    // The quest names each step's node and each gate, so the game knows none of them.
    const Vec3 player = yard.position(yard.player);
    for (const quest::EventIndex event : story.enabled()) {
        const quest::ElementIndex step = assets.story.event(event).element;
        if (length(place_of(step) - player) > kStepReach) continue;
        story.fire(event);
        yard.player_health = kPlayerHealth;
        break;
    }
    while (const std::optional<quest::Update> change = story.poll()) {
        const quest::ElementInfo element = assets.story.element(change->element);
        const bool completed = change->standing == quest::Standing::completed;
        if (element.kind == quest::ElementKind::gate)
            yard.gates.set_gate_open(yard.level.find_gate(element.navigation), completed);
        if (element.kind == quest::ElementKind::goal && completed)
            announce(std::string(assets.story.title(change->element)) + "! Press Enter to play again.");
    }
}

void Game::play_again() {
    story.restart();
    guards.stand_down();
    announce("Once more. The guards remember you.");
}

void Game::announce(std::string text) {
    news = std::move(text);
    news_at = seconds;
}

bool Game::finished() const {
    return story.standing(assets.story.find_element("got_away")) == quest::Standing::completed;
}

bool Game::armed() const {
    return story.count(assets.story.find_element("windfalls")) > 0;
}

std::optional<quest::ElementIndex> Game::objective() const {
    // Steps keep the source's order, and the first that can be done is the one to do.
    std::optional<quest::ElementIndex> first;
    for (const quest::EventIndex event : story.enabled()) {
        const quest::ElementIndex step = assets.story.event(event).element;
        if (!first || step < *first) first = step;
    }
    return first;
}

std::optional<Vec3> Game::best_target() const {
    const nav::Location from = yard.crowd.agent(yard.player).location;
    std::optional<Vec3> best;
    float nearest = kThrowRange - 2;
    for (const Guard& guard : guards.all()) {
        const crowd::AgentInfo body = yard.crowd.agent(guard.body);
        const float distance = length(body.location.position - from.position);
        if (guard.health <= 0 || distance > nearest ||
            yard.mesh.raycast(from, body.location.position, &yard.gates).blocked)
            continue;
        nearest = distance;
        best = body.location.position + body.velocity * (distance / kAppleSpeed);
    }
    return best;
}

Input scripted_input(const Game& game) {
    const std::optional<quest::ElementIndex> step = game.objective();
    if (game.seconds < kScriptWatches || !step) return {};
    // It stands to throw, as a careful player would.
    const std::optional<Vec3> target = game.armed() ? game.best_target() : std::nullopt;
    return {.walk_to = target ? game.yard.position(game.yard.player) : game.place_of(*step),
            .throw_at = target};
}

}  // namespace orchard
