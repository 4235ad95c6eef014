// A *.behaviour.json: how characters decide, and a scenario to try it in. docs/behaviours.md has the meaning.
//
// Everything on a canvas is a BehaviourNode, and every decider is one, so any of them nests in any other.
// Nodes name their children by id. A node that nothing leads to is kept, and is not baked.
#pragma once

#include <ovenbird/behaviour_types.h>

#include "formats/source/condition.h"
#include "formats/source/preamble.h"
#include "formats/source/quest.h"

namespace ovenbird::source {

inline constexpr std::uint32_t kBehaviourVersion = 1;
inline constexpr std::string_view kBehaviourSuffix = ".behaviour.json";
inline constexpr std::uint32_t kMaxScenarioTicks = 1'000'000;

// Each list is in the order of its enum.
inline constexpr std::array<std::string_view, 4> kKeyTypeNames{"number", "flag", "choice", "point"};
inline constexpr std::array<std::string_view, behaviour::kNodeTypeCount> kBehaviourNodeNames{
    "action",        "condition", "set",      "wait",    "succeed",  "fail",      "subtree",
    "sequence",      "selector",  "parallel", "if_else", "guard",    "invert",    "force_success",
    "force_failure", "repeat",    "retry",    "timeout", "cooldown", "machine",   "state",
    "utility",       "option",    "planner",  "step",    "goal",     "team_goal", "rules",
    "rule",          "vehicle",   "sensor",   "unit",    "motor"};
inline constexpr std::array<std::string_view, 4> kAbortNames{"none", "self", "lower", "both"};
inline constexpr std::array<std::string_view, 5> kTransitionModeNames{"go", "push", "pop", "succeed", "fail"};
inline constexpr std::array<std::string_view, 4> kTriggerNames{"any_time", "success", "failure", "done"};
inline constexpr std::array<std::string_view, 3> kAudienceNames{"self", "team", "everyone"};

/// Stands for the current value of a blackboard key: {"key": "health"}.
struct BlackboardRef {
    std::string key;

    bool operator==(const BlackboardRef&) const = default;
};

/// In the order of KeyType, and then a key. In a rule, text that starts with "?" is a variable.
using BehaviourValue = std::variant<double, bool, std::string, Vec3, BlackboardRef>;

/// A value for the parameter, key or field `id`. A list of them is written as one object.
struct BehaviourBinding {
    std::string id;
    BehaviourValue value;

    bool operator==(const BehaviourBinding&) const = default;
};
using BehaviourBindings = std::vector<BehaviourBinding>;

/// Points joined by straight lines, by rising x, and level beyond the ends. With none, y is x.
using ResponseCurve = std::vector<behaviour::CurvePoint>;

/// A key of the blackboard, a parameter of an action, or a field of a fact.
struct BehaviourKey {
    std::string id;
    std::string label;
    behaviour::KeyType type = behaviour::KeyType::number;
    std::string unit;
    std::vector<std::string> choices;
    std::optional<BehaviourValue> initial;  ///< For a parameter, its default.
    bool team = false;                      ///< A key: one value for the whole team.
    bool input = false;                     ///< A key: the game writes it.
    bool output = false;                    ///< A parameter: it names a key that the action writes.
    Origin origin;

    bool operator==(const BehaviourKey&) const = default;
};

/// Something that the game can do.
struct BehaviourAction {
    std::string id;
    std::vector<BehaviourKey> parameters;
    std::vector<std::string> writes;  ///< Keys.
    Origin origin;

    bool operator==(const BehaviourAction&) const = default;
};

/// Makes a number key a need: 1 is content, and it sinks to 0.
struct BehaviourMotive {
    std::string id;         ///< The key.
    float decay = 0;        ///< Each second.
    ResponseCurve urgency;  ///< Of its value. With no points, 1 - x.
    Origin origin;

    bool operator==(const BehaviourMotive&) const = default;
};

/// A kind of fact that rules match.
struct BehaviourRelation {
    std::string id;
    std::vector<BehaviourKey> fields;
    Origin origin;

    bool operator==(const BehaviourRelation&) const = default;
};

/// A key's value through a curve, held between 0 and 1.
struct BehaviourConsideration {
    std::string key;
    ResponseCurve curve;

    bool operator==(const BehaviourConsideration&) const = default;
};

struct BehaviourTransition {
    std::string to;  ///< A state of the same machine, for `go` and `push`.
    behaviour::TransitionMode mode = behaviour::TransitionMode::go;
    behaviour::Trigger on = behaviour::Trigger::any_time;
    Conditions when;
    float after = 0;                            ///< Seconds in the state.
    std::vector<BehaviourConsideration> fuzzy;  ///< Its degree is the least of these.
    float threshold = 0.5F;                     ///< The least degree that takes it.
    float rate = 0;  ///< Above 0, it is taken by chance instead: this often a second, times the degree.
    Origin origin;

    bool operator==(const BehaviourTransition&) const = default;
};

/// A pattern of a rule, or a fact that the rule asserts or retracts.
struct BehaviourFact {
    std::string relation;
    BehaviourBindings fields;
    bool absent = false;  ///< A pattern: no such fact may exist.
    Conditions where;     ///< A pattern: on the variables of this and earlier patterns.
    behaviour::Audience audience = behaviour::Audience::self;  ///< Not for a pattern.
    Origin origin;

    bool operator==(const BehaviourFact&) const = default;
};

/// From a sensor or a unit, to a unit or a motor of the same vehicle.
struct BehaviourWire {
    std::string to;
    float weight = 1;  ///< Below 0 it inhibits.
    ResponseCurve curve;

    bool operator==(const BehaviourWire&) const = default;
};

/// `fields_of(type)` says which members a type uses. The others are not saved.
struct BehaviourNode {
    std::string id;  ///< Unique in the file, and shared with no behaviour.
    behaviour::NodeType type = behaviour::NodeType::sequence;
    std::string title;
    std::vector<std::string> children;  ///< In order of priority. A machine starts in its first.

    std::string action;
    BehaviourBindings with;
    std::string behaviour;  ///< Of a subtree.
    std::string key;        ///< What a sensor reads, a motor writes, or an option puts its smart object in.
    Conditions when;
    Conditions wants;
    BehaviourBindings set;
    BehaviourBindings add;
    behaviour::Abort abort = behaviour::Abort::none;
    bool reactive = false;
    bool remember = false;       ///< A sequence starts again at the child that failed.
    bool final = false;          ///< A state that is meant to have no way out.
    std::uint32_t count = 0;     ///< Rounds, attempts, successes, members or firings. 0 is all, or no limit.
    std::uint32_t failures = 0;  ///< That end a parallel. With 0, as many as rule success out.
    float seconds = 0;           ///< Also how often a utility thinks, and a planner's pause after a failure.
    float weight = 1;
    float cost = 1;
    float inertia = 0;  ///< The share that a utility adds to the running option's score.
    float falloff = 0;  ///< A smart object's score is divided by 1 + falloff × distance.
    float threshold = 0.5F;
    float bias = 0;
    std::vector<BehaviourConsideration> considerations;
    std::vector<BehaviourTransition> transitions;  ///< On a machine, they leave any of its states.
    std::vector<BehaviourFact> match;
    std::vector<BehaviourFact> asserts;
    std::vector<BehaviourFact> retracts;
    std::vector<BehaviourWire> wires;

    std::optional<CanvasPoint> position;
    Origin origin;

    bool operator==(const BehaviourNode&) const = default;
};

/// One canvas. An agent runs one behaviour, which may use others as subtrees.
struct Behaviour {
    std::string id;
    std::string root;
    std::vector<BehaviourNode> nodes;
    std::vector<CanvasComment> comments;
    Origin origin;

    bool operator==(const Behaviour&) const = default;
};

struct ScenarioAgent {
    std::string id;
    std::string behaviour;
    std::string team;  ///< Agents of other teams are enemies. Those with none are one team.
    std::string node;  ///< Of the level, to start at. Without one, `position`.
    Vec3 position;
    float facing = 0;
    float speed = 3;
    BehaviourBindings set;
    Origin origin;

    bool operator==(const ScenarioAgent&) const = default;
};

/// What vehicles sense, through the keys "<kind>-left" and "<kind>-right".
struct ScenarioStimulus {
    std::string id;
    std::string kind = "light";
    Vec3 position;
    float reach = 5;  ///< Where it has half its strength.
    Origin origin;

    bool operator==(const ScenarioStimulus&) const = default;
};

/// A team's flag, for capture the flag.
struct ScenarioFlag {
    std::string id;
    std::string team;
    std::string node;
    Origin origin;

    bool operator==(const ScenarioFlag&) const = default;
};

/// Writes keys at a time, as a game would.
struct ScenarioEvent {
    std::string id;
    float time = 0;
    std::string agent;  ///< Empty for all.
    BehaviourBindings set;
    Origin origin;

    bool operator==(const ScenarioEvent&) const = default;
};

/// Plays the part of an action that is not built in. Without one, it succeeds after a second.
struct ScenarioStandIn {
    std::string id;  ///< The action.
    float seconds = 1;
    bool fails = false;
    Origin origin;

    bool operator==(const ScenarioStandIn&) const = default;
};

struct ScenarioSenses {
    float sight = 12;           ///< Metres.
    float field_of_view = 110;  ///< Degrees, from edge to edge.
    float memory = 12;          ///< Seconds until an enemy is forgotten.

    bool operator==(const ScenarioSenses&) const = default;
};

/// Not baked. With no agents, there is one for each behaviour that is no subtree.
struct BehaviourScenario {
    std::string level;  ///< A path. Without one, the ground is an open plane.
    std::string profile;
    std::uint32_t ticks = 600;
    std::uint32_t rate = 20;  ///< Ticks a second.
    ScenarioSenses senses;
    std::vector<ScenarioAgent> agents;
    std::vector<ScenarioStimulus> stimuli;
    std::vector<ScenarioFlag> flags;
    std::vector<ScenarioEvent> events;
    std::vector<ScenarioStandIn> stand_ins;
    Origin origin;

    bool operator==(const BehaviourScenario&) const = default;
};

struct BehaviourFile {
    Preamble preamble;
    std::vector<BehaviourKey> blackboard;
    std::vector<BehaviourMotive> motives;
    std::vector<BehaviourRelation> relations;
    std::vector<BehaviourAction> actions;
    std::vector<Behaviour> behaviours;
    BehaviourScenario scenario;

    bool operator==(const BehaviourFile&) const = default;
};

/// Checks the form alone, so that a file with broken references still opens in the editor.
std::optional<BehaviourFile> read_behaviour_file(std::string_view text, const std::filesystem::path& file,
                                                 Diagnostics& diagnostics);
std::string write_behaviour_file(const BehaviourFile& file);
json::Value value_to_json(const BehaviourValue& value);

/// The JSON keys that a type takes, besides id, type, title, children and position. They are the members'
/// names, but for "do" (action), "assert" and "retract".
std::span<const std::string_view> fields_of(behaviour::NodeType type);

/// The blackboard as conditions see it. A point "p" is the three numbers "p.x", "p.y" and "p.z".
std::vector<Variable> variables_of(std::span<const BehaviourKey> keys);

/// A line for a canvas: "go to: node well", "wait 2 s", "sees enemy". Empty when the type says it all.
std::string summary_of(const BehaviourNode& node, std::span<const Variable> variables);
std::string summary_of(const BehaviourTransition& transition, std::span<const Variable> variables);

}  // namespace ovenbird::source
