// How characters decide (.obbehaviour). The game writes the blackboard and carries out the actions.
//
//     AgentIndex guard = population.add(asset.find_behaviour("guard"));
//     population.set(guard, sees_enemy, 1);                    // whenever something changes
//     population.tick(seconds, {.user = this, .act = act});    // each frame
#pragma once

#include <ovenbird/allocator.h>
#include <ovenbird/behaviour_types.h>
#include <ovenbird/status.h>
#include <ovenbird/vec.h>

#include <array>
#include <cstddef>
#include <optional>
#include <span>
#include <string_view>

namespace ovenbird::behaviour {

inline constexpr std::uint32_t kMaxDepth = 128;     ///< Of nodes, through subtrees.
inline constexpr std::uint32_t kMaxArguments = 32;  ///< Floats, for one action.
inline constexpr std::uint32_t kMaxFields = 6;      ///< Of a fact.
inline constexpr std::uint32_t kMaxPatterns = 12;   ///< Of a rule.
inline constexpr std::uint32_t kPlanSteps = 16;     ///< Held at once. The rest of a plan is found again.

// Handles count from 0. All but agents belong to one asset, and only ids last from one bake to the next.
// A call with a handle that is out of range gives an empty answer and changes nothing.
enum class KeyIndex : std::uint32_t { none = UINT32_MAX };
enum class ActionIndex : std::uint32_t { none = UINT32_MAX };
enum class RelationIndex : std::uint32_t { none = UINT32_MAX };
enum class BehaviourIndex : std::uint32_t { none = UINT32_MAX };
enum class NodeIndex : std::uint32_t { none = UINT32_MAX };
enum class AgentIndex : std::uint32_t { none = UINT32_MAX };

/// One float of the blackboard, of an action's arguments or of a fact. A point "p" is followed by the numbers
/// "p.y" and "p.z". All text is UTF-8, lies in the asset's bytes, and is followed by a zero byte.
struct KeyInfo {
    std::string_view id = "";
    KeyType type = KeyType::number;
    std::uint32_t choice_count = 0;
    float initial = 0;
    bool team = false;
    bool input = false;
    bool motive = false;
};

/// An action with its parameters, or a relation with its fields. They are described as keys.
struct Signature {
    std::string_view id = "";
    KeyIndex first = KeyIndex::none;
    std::uint32_t count = 0;
};

struct BehaviourInfo {
    std::string_view id = "";
    NodeIndex root = NodeIndex::none;
};

/// A node is followed by all that lies under it. Each use of a subtree is a copy, with the same ids.
struct NodeInfo {
    std::string_view id = "";
    NodeType type = NodeType::fail;
    NodeIndex parent = NodeIndex::none;
    NodeIndex end = NodeIndex::none;  ///< The first node that is not under it.
    ActionIndex action = ActionIndex::none;
};

struct Tables;
struct Minds;

/// Immutable, and safe to share between threads. `find` calls search, so keep the handle.
class Asset {
public:
    /// Verifies the checksum and every index. The bytes are read in place and must outlive the asset.
    static Result<Asset> open(std::span<const std::byte> bytes,
                              const Allocator& allocator = default_allocator());

    Asset(Asset&& other) noexcept;
    Asset& operator=(Asset&& other) noexcept;
    ~Asset();

    /// Of the blackboard: the agent's own keys, then the team's.
    std::uint32_t key_count() const;
    KeyIndex find_key(std::string_view id) const;
    KeyInfo key(KeyIndex key) const;
    std::optional<std::uint32_t> find_choice(KeyIndex key, std::string_view id) const;
    std::string_view choice(KeyIndex key, std::uint32_t position) const;

    std::uint32_t action_count() const;
    ActionIndex find_action(std::string_view id) const;
    Signature action(ActionIndex action) const;

    std::uint32_t relation_count() const;
    RelationIndex find_relation(std::string_view id) const;
    Signature relation(RelationIndex relation) const;

    std::uint32_t behaviour_count() const;
    BehaviourIndex find_behaviour(std::string_view id) const;
    BehaviourInfo behaviour(BehaviourIndex behaviour) const;

    std::uint32_t node_count() const;
    NodeInfo node(NodeIndex node) const;

    /// What each agent takes besides its blackboard.
    std::size_t state_bytes() const;

private:
    friend class Population;
    explicit Asset(Tables* tables) : tables_(tables) {}

    Tables* tables_;
};

/// An action that answers `running` gets `update` on each tick until it ends, or else one `abort`.
enum class Phase : std::uint8_t { start, update, abort };

struct Call {
    AgentIndex agent = AgentIndex::none;
    ActionIndex action = ActionIndex::none;
    NodeIndex node = NodeIndex::none;
    Phase phase = Phase::start;
    float seconds = 0;  ///< Since the agent's last tick.
    std::span<const float> arguments;
    /// For each argument, the key that it was read from, or none. An output parameter's is the one to write.
    std::span<const KeyIndex> keys;
};

/// What a smart object does for one motive. An object's offers come in a row.
struct Offer {
    std::uint32_t object = 0;  ///< The game's own number, under 2^24.
    KeyIndex motive = KeyIndex::none;
    float amount = 0;
    float distance = 0;
};

/// Any function may be null. They may read the population and write keys and facts; its other calls are
/// refused until the tick ends.
struct Game {
    void* user = nullptr;
    /// Without it, every action fails.
    Outcome (*act)(void* user, const Call& call) = nullptr;
    /// The smart objects that are free for this agent. The span must last until the next call.
    std::span<const Offer> (*offers)(void* user, AgentIndex agent) = nullptr;
    /// For debuggers: each node that was ticked, after its children.
    void (*visit)(void* user, AgentIndex agent, NodeIndex node, Outcome outcome) = nullptr;
};

struct Limits {
    std::uint32_t agents = 64;
    std::uint32_t teams = 8;
    std::uint32_t facts = 1024;        ///< A fact that many agents know counts once for each 64 agents.
    std::uint32_t matches = 8192;      ///< Partial and whole matches of rules, counted likewise.
    std::uint32_t plan_states = 8192;  ///< That one search for a plan may hold.
    std::uint32_t plan_budget = 512;   ///< States that all searches together expand in a frame.
    std::uint64_t seed = 0;
};

struct Usage {
    std::uint32_t agents = 0;
    std::uint32_t facts = 0;
    std::uint32_t matches = 0;
    std::size_t rule_bytes = 0;          ///< Of the facts, matches and masks in use.
    std::uint32_t expanded = 0;          ///< By planners in this frame.
    std::uint32_t dropped_matches = 0;   ///< Facts and matches that ever found no room.
    std::uint32_t dropped_searches = 0;  ///< Searches that ever outgrew `plan_states`.
};

struct Plan {
    NodeIndex goal = NodeIndex::none;
    bool searching = false;
    float cost = 0;
    std::uint32_t size = 0;
    std::uint32_t position = 0;  ///< The step under way.
    std::array<NodeIndex, kPlanSteps> steps{};
};

/// Agents that share an asset, teams, a rule network and a planning budget. For one thread at a time. Only
/// `create` and `reload` allocate.
class Population {
public:
    /// The asset may be moved, but must outlive the population.
    static Result<Population> create(const Asset& asset, const Limits& limits = {},
                                     const Allocator& allocator = default_allocator());

    Population(Population&& other) noexcept;
    Population& operator=(Population&& other) noexcept;
    ~Population();

    /// The lowest free index, or none when full.
    AgentIndex add(BehaviourIndex behaviour, std::uint32_t team = 0);
    /// Both abort the agent's running actions. A restart keeps its blackboard and facts.
    void remove(AgentIndex agent, const Game& game = {});
    void restart(AgentIndex agent, const Game& game = {});
    BehaviourIndex behaviour(AgentIndex agent) const;
    std::uint32_t team(AgentIndex agent) const;

    /// A team's key is reached through any member. `set` refuses what the key's type cannot hold.
    float get(AgentIndex agent, KeyIndex key) const;
    bool set(AgentIndex agent, KeyIndex key, float value);
    Vec3 get_point(AgentIndex agent, KeyIndex key) const;
    bool set_point(AgentIndex agent, KeyIndex key, Vec3 point);

    /// `fields` has one value for each. Gives out_of_memory when a fact or a match found no room.
    Status assert_fact(AgentIndex agent, RelationIndex relation, std::span<const float> fields,
                       Audience audience = Audience::self);
    Status retract_fact(AgentIndex agent, RelationIndex relation, std::span<const float> fields,
                        Audience audience = Audience::self);
    bool knows(AgentIndex agent, RelationIndex relation, std::span<const float> fields) const;

    /// `begin_frame`, then `tick_agent` for each.
    void tick(float seconds, const Game& game);
    /// Hands out teams' goals, renews the planning budget and spends it on the searches that wait.
    void begin_frame();
    /// For a game that ticks far agents less often. A behaviour that has ended starts again.
    Outcome tick_agent(AgentIndex agent, float seconds, const Game& game);

    /// The last score of an option, the degree of the strongest fuzzy transition out of a state, or the
    /// signal of a sensor, unit or motor.
    float score(AgentIndex agent, NodeIndex node) const;
    /// Whether a state lies on its machine's stack, under the one that runs.
    bool suspended(AgentIndex agent, NodeIndex state) const;
    Plan plan(AgentIndex agent, NodeIndex planner) const;
    Usage usage() const;

    std::size_t save_size() const;
    /// Writes `save_size()` bytes, with no need for alignment. False when `out` is too small.
    [[nodiscard]] bool save(std::span<std::byte> out) const;
    /// Replaces every agent, with no call to the game. A save of another bake keeps agents, keys and facts by
    /// id, and restarts the deciders. After an error the population is as it was.
    [[nodiscard]] Status load(std::span<const std::byte> save);
    /// Moves to a new bake as a save and a load would, after aborting the running actions. It allocates.
    [[nodiscard]] Status reload(const Asset& asset, const Game& game = {});

private:
    explicit Population(Minds* minds) : minds_(minds) {}

    Minds* minds_;
};

/// The body of a Braitenberg vehicle: two wheels, and two sensors that look ahead and outward.
struct Chassis {
    Vec3 position;
    float facing = 0;    ///< Degrees about +Y: 0 looks along -Z, and 90 along -X.
    float width = 0.5F;  ///< Between the wheels.
    float speed = 3;     ///< Of a wheel whose motor is at 1.

    /// What the left and the right sensor read of a source, from 0 to 1. It has half its strength at `reach`.
    std::array<float, 2> sense(Vec3 source, float reach) const;
    void drive(float left_motor, float right_motor, float seconds);
};

}  // namespace ovenbird::behaviour
