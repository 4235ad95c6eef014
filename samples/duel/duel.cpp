// A tiny game that Ovenbird tunes rules against: a goblin and a knight take turns on a narrow bridge.
// It needs nothing of Ovenbird. It reads a line of JSON, and writes a line of JSON.
//
//     ovenbird rules simulate samples/duel/goblin.rules.json --against reckless
#include <algorithm>
#include <cstdlib>
#include <iostream>
#include <nlohmann/json.hpp>
#include <random>
#include <string>

namespace {

using nlohmann::json;

constexpr int kHealth = 20;
constexpr int kRounds = 30;

json receive() {
    std::string line;
    if (!std::getline(std::cin, line)) std::exit(0);  // Ovenbird closes our input when it is done.
    return json::parse(line);
}

void send(const json& message) {
    std::cout << message << std::endl;  // Without the flush, both programs would wait for ever.
}

class Duel {
public:
    Duel(bool careful, unsigned seed) : careful_(careful), random_(seed) {}

    void play(bool replay) {
        for (int round = 0; round < kRounds && goblin_ > 0 && knight_ > 0; ++round) {
            goblin_turn(replay);
            if (knight_ > 0) knight_turn();
        }
        const bool won = knight_ == 0;
        const double fitness = won ? 0.5 + 0.5 * goblin_ / kHealth : 0.25 * (kHealth - knight_) / kHealth;
        send({{"type", "result"},
              {"won", won},
              {"fitness", fitness},
              {"enemy_fitness", won ? 0 : 1 - fitness}});
    }

private:
    int roll(int least, int most) {
        return least + static_cast<int>(random_() % static_cast<unsigned>(most - least + 1));
    }
    void hit(int& health, int damage) { health = std::max(0, health - damage); }

    void goblin_turn(bool replay) {
        send({{"type", "turn"},
              {"agent", "goblin"},
              {"rulebase", "goblin"},
              {"facts",
               {{"health", 100 * goblin_ / kHealth}, {"distance", distance_}, {"winding-up", winding_up_}}}});
        // The options are the rules whose conditions hold, in order. Take the first that can be done.
        const json options = receive()["options"];
        json answer{{"type", "acted"}, {"option", nullptr}};
        dodging_ = false;
        for (std::size_t index = 0; index < options.size() && answer["option"].is_null(); ++index) {
            if (attempt(options[index]["do"], options[index]["with"])) answer["option"] = index;
        }
        if (replay)
            answer["units"] = {unit("goblin", true, distance_, goblin_), unit("knight", false, 0, knight_)};
        send(answer);
    }

    bool attempt(const std::string& action, const json& arguments) {
        if (action == "stab" && distance_ == 1) {
            hit(knight_, roll(1, 4));
        } else if (action == "throw" && distance_ > 1 && stones_ > 0) {
            --stones_;
            hit(knight_, roll(1, 3));
        } else if (action == "step") {
            const int next = distance_ + (arguments["direction"] == "back" ? 1 : -1);
            if (next < 1 || next > 6) return false;
            distance_ = next;
        } else if (action == "dodge") {
            dodging_ = true;
        } else {
            return action == "taunt";
        }
        return true;
    }

    /// A reckless knight winds up for heavy blows, and a careful one mostly jabs.
    void knight_turn() {
        if (winding_up_) {
            if (distance_ == 1 && !dodging_) hit(goblin_, roll(4, 9));
            winding_up_ = false;
        } else if (distance_ > 1) {
            --distance_;
        } else if (careful_ && roll(1, 3) > 1) {
            hit(goblin_, dodging_ ? 0 : roll(1, 4));
        } else {
            winding_up_ = true;
        }
    }

    static json unit(const char* name, bool opponent, int x, int health) {
        return {
            {"name", name}, {"opponent", opponent}, {"x", x}, {"y", 0}, {"health", 1.0 * health / kHealth}};
    }

    bool careful_;
    std::mt19937 random_;
    int goblin_ = kHealth;
    int knight_ = kHealth;
    int distance_ = 5;
    int stones_ = 3;
    bool winding_up_ = false;
    bool dodging_ = false;
};

}  // namespace

int main() {
    receive();
    send({{"type", "hello"}, {"protocol", 1}});
    while (true) {
        const json encounter = receive();
        if (encounter["tactic"] == "reckless" || encounter["tactic"] == "careful") {
            Duel(encounter["tactic"] == "careful", encounter["seed"]).play(encounter["replay"]);
        } else {
            send({{"type", "error"}, {"message", "the knight is reckless or careful"}});
        }
    }
}
