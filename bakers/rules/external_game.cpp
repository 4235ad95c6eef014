#include "bakers/rules/external_game.h"

#include <fmt/core.h>

#include <algorithm>

#include "bakers/common/conditions.h"
#include "bakers/common/simulator.h"
#include "formats/common/text.h"

namespace ovenbird::rules {
namespace {

using json::Fields;

constexpr std::uint32_t kMaxTurns = 100'000;
constexpr std::size_t kMaxAgents = 1024;
constexpr json::Range kShare{0, 1};
constexpr std::array<std::string_view, 2> kTurnTypes{"turn", "result"};
constexpr std::array<std::string_view, 1> kActedTypes{"acted"};

/// One encounter's exchange.
class Exchange {
public:
    Exchange(const Setup& setup, std::span<const json::Value> options, Simulator& simulator, Learner& learner,
             Encounter& encounter)
        : setup_(setup),
          options_(options),
          simulator_(simulator),
          learner_(learner),
          encounter_(encounter),
          random_(encounter.seed, 1),
          facts_(setup.vocabulary().variables.size()) {}

    bool run(Diagnostics& diagnostics) {
        encounter_.opponents.clear();
        if (encounter_.traces != nullptr) encounter_.traces->clear();
        // The seed has 31 bits, so that every language reads it as an integer.
        if (!simulator_.send({{"type", "encounter"},
                              {"tactic", setup_.source.game.tactics[encounter_.tactic]},
                              {"number", encounter_.number},
                              {"seed", encounter_.seed >> 33},
                              {"replay", encounter_.replay != nullptr}},
                             diagnostics)) {
            return false;
        }
        for (std::uint32_t turns = 0;; ++turns) {
            bool ended = false;
            const auto read = [&](std::string_view type, Fields& fields) {
                ended = type == "result";
                ended ? read_result(fields) : read_turn(fields);
                if (!ended && turns == kMaxTurns)
                    fields.error("protocol", fmt::format("an encounter has at most {} turns", kMaxTurns));
            };
            if (!simulator_.receive(kTurnTypes, read, diagnostics)) return false;
            if (ended) return true;
            if (!answer_turn(diagnostics)) return false;
        }
    }

private:
    void read_turn(Fields& fields) {
        std::string name;
        std::string rulebase_id;
        fields.require("agent", name);
        if (fields.require("rulebase", rulebase_id)) enlist(fields, name, rulebase_id);
        if (fields.find("facts") == nullptr && !facts_.empty())
            fields.error("protocol", "the key \"facts\" is missing");
        const json::Value* given = fields.find("facts");
        fields.object("facts", [&](Fields& inner) {
            // A game may know more than these rules ask about.
            for (const json::Member& member : *given->get<json::Object>()) inner.find(member.key);
            const Complain complain = [&](std::string code, std::string message, Place) {
                inner.error(std::move(code), std::move(message));
            };
            for (std::size_t index = 0; index < facts_.size(); ++index) {
                const source::Variable& variable = setup_.vocabulary().variables[index];
                source::Literal value;
                if (source::read_literal(inner, variable.id, value)) {
                    facts_[index] = encode_value(value, variable, {}, complain);
                } else if (given->find(variable.id) == nullptr) {
                    inner.error("protocol", fmt::format("the fact \"{}\" is missing", variable.id));
                }
            }
        });
    }

    /// An agent gets its script at its first turn.
    void enlist(Fields& fields, const std::string& name, const std::string& rulebase_id) {
        const RulebaseIndex rulebase = setup_.compiled.asset.find_rulebase(rulebase_id);
        agent_ = static_cast<std::size_t>(std::ranges::find(names_, name) - names_.begin());
        if (rulebase == RulebaseIndex::none) {
            fields.error("protocol",
                         fmt::format("there is no rulebase \"{}\"{}", rulebase_id,
                                     suggestion(rulebase_id, source::ids_of(setup_.source.rulebases))));
        } else if (agent_ == kMaxAgents) {
            fields.error("protocol", fmt::format("an encounter has at most {} agents", kMaxAgents));
        } else if (agent_ == names_.size()) {
            names_.push_back(name);
            encounter_.opponents.push_back({learner_.draw(rulebase, random_)});
            if (encounter_.traces != nullptr) encounter_.traces->emplace_back();
        } else if (encounter_.opponents[agent_].script.rulebase() != rulebase) {
            fields.error("protocol", fmt::format("the agent \"{}\" had another rulebase before", name));
        }
    }

    bool answer_turn(Diagnostics& diagnostics) {
        Script& script = encounter_.opponents[agent_].script;
        std::vector<Option> offered;
        json::Array listed;
        script.choose(facts_, [&](const Option& option) {
            offered.push_back(option);
            listed.push_back(options_[static_cast<std::size_t>(option.rule)]);
            return false;
        });
        std::optional<Option> chosen;
        Replay::Step step{.actor = names_[agent_]};
        const auto read = [&](std::string_view, Fields& fields) {
            const json::Value* value = fields.find("option");
            std::uint32_t index = 0;
            if ((value == nullptr || !value->is_null()) && fields.require("option", index)) {
                if (index < offered.size()) chosen = offered[index];
                if (!chosen)
                    fields.error("protocol",
                                 fmt::format("\"option\" counts from 0, and there were {}", offered.size()));
            }
            read_scene(fields, step);
        };
        if (!simulator_.send({{"type", "options"}, {"options", std::move(listed)}}, diagnostics) ||
            !simulator_.receive(kActedTypes, read, diagnostics)) {
            return false;
        }
        if (chosen) script.mark_executed(chosen->position);
        if (chosen) step.rule = setup_.compiled.asset.rule(chosen->rule).id;
        if (encounter_.traces != nullptr) (*encounter_.traces)[agent_].add_turn(script, facts_, chosen);
        if (encounter_.replay != nullptr) encounter_.replay->steps.push_back(std::move(step));
        return true;
    }

    static void read_scene(Fields& fields, Replay::Step& step) {
        fields.read("target", step.target);
        fields.read("effect", step.effect);
        fields.each("units", [&](Fields& inner) {
            Replay::Unit& unit = step.units.emplace_back();
            inner.require("name", unit.name);
            inner.read("opponent", unit.opponent);
            inner.require("x", unit.x, source::kNumberRange);
            inner.require("y", unit.y, source::kNumberRange);
            inner.read("health", unit.health, kShare);
            inner.read("state", unit.state);
        });
    }

    void read_result(Fields& fields) {
        fields.require("won", encounter_.won);
        encounter_.fitness = encounter_.won ? 1 : 0;
        encounter_.enemy_fitness = 1 - encounter_.fitness;
        fields.read("fitness", encounter_.fitness, kShare);
        fields.read("enemy_fitness", encounter_.enemy_fitness, kShare);
        for (Opponent& opponent : encounter_.opponents) opponent.fitness = encounter_.fitness;
        const json::Value* agents = fields.find("agents");
        fields.object("agents", [&](Fields& inner) {
            // One that fell before its first turn has no script to learn from.
            for (const json::Member& member : *agents->get<json::Object>()) inner.find(member.key);
            for (std::size_t index = 0; index < names_.size(); ++index)
                inner.require(names_[index], encounter_.opponents[index].fitness, kShare);
        });
    }

    const Setup& setup_;
    std::span<const json::Value> options_;
    Simulator& simulator_;
    Learner& learner_;
    Encounter& encounter_;
    Random random_;
    std::vector<std::string> names_;  ///< Of the opponents.
    std::vector<float> facts_;
    std::size_t agent_ = 0;  ///< Whose turn it is.
};

class ExternalGame final : public Game {
public:
    ExternalGame(const Setup& setup, const Progress& progress) : setup_(setup), progress_(progress) {
        source::for_each_rule(setup.source, [&](const source::ScriptRule& rule) {
            json::Object arguments;
            for (const auto& [id, value] : rule.arguments) arguments.push_back({id, source::to_json(value)});
            options_.emplace_back(
                json::Object{{"rule", rule.id}, {"do", rule.action}, {"with", std::move(arguments)}});
        });
    }

    bool play(Learner& learner, Encounter& encounter, Diagnostics& diagnostics) override {
        const source::RulesGame& game = setup_.source.game;
        if (!simulator_) {
            simulator_ = Simulator::start({game.command, setup_.file, game.origin.place, game.timeout},
                                          "rules", progress_, diagnostics);
        }
        return simulator_ && Exchange(setup_, options_, *simulator_, learner, encounter).run(diagnostics);
    }

private:
    const Setup& setup_;
    const Progress& progress_;
    std::vector<json::Value> options_;  ///< By RuleIndex.
    std::unique_ptr<Simulator> simulator_;
};

}  // namespace

std::unique_ptr<Game> make_external_game(const Setup& setup, const Progress& progress) {
    return std::make_unique<ExternalGame>(setup, progress);
}

}  // namespace ovenbird::rules
