// The arrays of a behaviour asset, and the layout of a saved population.
//
// Nodes lie in the order of a walk from each root, with subtrees copied in, so a node's first child follows
// it and each further child lies at the `end` of the one before. An agent's state is an array of 32-bit
// words.
#pragma once

#include "formats/baked/condition.h"

namespace ovenbird::baked::behaviour {

inline constexpr Tag kKind = tag("BEHV");
inline constexpr std::uint32_t kVersion = 1;
inline constexpr std::uint32_t kNone = UINT32_MAX;
inline constexpr std::uint32_t kFields = 6;

struct Range {
    std::uint32_t first;
    std::uint32_t count;
};

struct Settings {
    std::uint32_t key_count;      ///< Of the blackboard. Parameters and fields follow in the same array.
    std::uint32_t own_key_count;  ///< The team's keys follow these.
};

struct Key {
    StringRef id;
    std::uint32_t type;   ///< KeyType
    std::uint32_t input;  ///< 0 or 1.
    float initial;
    Range choices;
};

/// An action or a relation.
struct Signature {
    StringRef id;
    Range keys;
};

struct Behaviour {
    StringRef id;
    std::uint32_t root;
};

/// | type              | number       | value     | items          |
/// |-------------------|--------------|-----------|----------------|
/// | action            | action       |           | arguments      |
/// | set               |              |           | changes        |
/// | wait, timeout, cooldown, planner | milliseconds | |           |
/// | parallel          | successes    | failures  |                |
/// | repeat, retry, rules | count     |           |                |
/// | machine, state    |              |           | transitions    |
/// | utility           | milliseconds | inertia   |                |
/// | option            | reach, or none | weight  | considerations |
/// | step              |              | cost      | changes        |
/// | goal              | goal         |           | considerations |
/// | rule              | rule         |           | changes        |
/// | sensor            | key          |           |                |
/// | unit              |              | threshold | wires into it  |
/// | motor             | key          | bias      | wires into it  |
struct Node {
    static constexpr std::uint16_t kAbortsSelf = 1;
    static constexpr std::uint16_t kAbortsLower = 2;
    static constexpr std::uint16_t kReactive = 4;
    static constexpr std::uint16_t kRemembers = 8;
    static constexpr std::uint16_t kWatches = 16;    ///< A selector with a guard that aborts lower branches.
    static constexpr std::uint16_t kReadsKeys = 32;  ///< An action with an argument that is no constant.
    static constexpr std::uint16_t kFinal = 64;
    static constexpr std::uint16_t kNarrow = 128;  ///< A parallel of up to 16 children, which takes one word.

    std::uint16_t type;  ///< NodeType
    std::uint16_t flags;
    std::uint32_t end;
    std::uint32_t state;  ///< Its first word. Each behaviour counts from 0.
    ConditionRef condition;
    std::uint32_t number;
    float value;
    Range items;
};
static_assert(sizeof(Node) == 32);

/// What a tick does not need, for each node.
struct Label {
    StringRef id;
    StringRef title;
    StringRef summary;
    std::uint32_t parent;
};

struct Operand {
    static constexpr std::uint32_t kConstant = 0;
    static constexpr std::uint32_t kKey = 1;
    static constexpr std::uint32_t kField = 2;  ///< Of a rule's match: pattern × kFields + field.

    std::uint32_t source;
    std::uint32_t index;
    float constant;
};

struct Change {
    std::uint32_t key;
    std::uint32_t adds;  ///< 0 or 1.
    Operand operand;
};

struct Consideration {
    std::uint32_t key;
    Range curve;
};

struct Motive {
    std::uint32_t key;
    float decay;
    Range urgency;
};

/// How an option weighs smart objects.
struct Reach {
    std::uint32_t key;
    float falloff;
};

struct Transition {
    std::uint32_t to;    ///< A node, for `go` and `push`.
    std::uint32_t mode;  ///< TransitionMode
    std::uint32_t on;    ///< Trigger
    ConditionRef condition;
    std::uint32_t after;  ///< Milliseconds.
    Range fuzzy;
    float threshold;
    float rate;
    StringRef summary;
};

struct Goal {
    ConditionRef wants;
    std::uint32_t members;  ///< In a team's goal. 0 for all who are left.
    Range steps;            ///< Of the indices: the steps that can matter to it.
    Range keys;             ///< Of the indices: what those change and it depends on, a search's state.
    Range hints;
};

/// While one of a goal's conditions fails, a plan costs at least this much more.
struct Hint {
    ConditionRef condition;
    float cost;
};

struct Wire {
    std::uint32_t from;  ///< A node.
    float weight;
    Range curve;
};

struct Rule {
    std::uint32_t terminal;  ///< A junction, or none without patterns.
    Range deeds;
};

/// Asserts or retracts a fact.
struct Deed {
    std::uint32_t relation;
    std::uint32_t audience;
    std::uint32_t asserts;  ///< 0 or 1.
    std::array<Operand, kFields> fields;
};

// The Rete network. Its conditions are of the match tests. In links, 0 ends a list; others lead forward.

/// Passes single facts. Its condition sees them as pattern 0.
struct Alpha {
    std::uint32_t relation;
    ConditionRef condition;
    std::uint32_t first_reader;
};

/// A node of a tree whose root is junction 0. Rules that begin alike share a branch.
struct Junction {
    static constexpr std::uint32_t kRoot = 0;
    static constexpr std::uint32_t kJoin = 1;
    static constexpr std::uint32_t kAbsent = 2;
    static constexpr std::uint32_t kTerminal = 3;

    std::uint32_t type;
    std::uint32_t parent;
    std::uint32_t depth;  ///< Patterns from the root down to here.
    std::uint32_t alpha;
    ConditionRef condition;
    std::uint32_t first_child;
    std::uint32_t next_sibling;
    std::uint32_t next_reader;  ///< Of the same alpha.
};

inline constexpr Tag kSettings = tag("SETS");        ///< One Settings
inline constexpr Tag kText = tag("TEXT");            ///< char
inline constexpr Tag kKeys = tag("KEYS");            ///< Key
inline constexpr Tag kChoices = tag("CHOI");         ///< StringRef
inline constexpr Tag kActions = tag("ACTS");         ///< Signature
inline constexpr Tag kRelations = tag("RELS");       ///< Signature
inline constexpr Tag kBehaviours = tag("BEHS");      ///< Behaviour
inline constexpr Tag kNodes = tag("NODE");           ///< Node
inline constexpr Tag kLabels = tag("LABL");          ///< Label
inline constexpr Tag kTests = tag("TEST");           ///< Test
inline constexpr Tag kArguments = tag("ARGS");       ///< float
inline constexpr Tag kArgumentKeys = tag("ARGK");    ///< A key or none, for each argument
inline constexpr Tag kChanges = tag("CHNG");         ///< Change
inline constexpr Tag kPoints = tag("PNTS");          ///< CurvePoint
inline constexpr Tag kConsiderations = tag("CONS");  ///< Consideration
inline constexpr Tag kMotives = tag("MOTV");         ///< Motive
inline constexpr Tag kReaches = tag("RECH");         ///< Reach
inline constexpr Tag kTransitions = tag("TRAN");     ///< Transition
inline constexpr Tag kGoals = tag("GOAL");           ///< Goal
inline constexpr Tag kHints = tag("HINT");           ///< Hint
inline constexpr Tag kIndices = tag("INDX");         ///< uint32
inline constexpr Tag kWires = tag("WIRE");           ///< Wire
inline constexpr Tag kRules = tag("RULE");           ///< Rule
inline constexpr Tag kDeeds = tag("DEED");           ///< Deed
inline constexpr Tag kAlphas = tag("ALPH");          ///< Alpha
inline constexpr Tag kJunctions = tag("JUNC");       ///< Junction
inline constexpr Tag kMatchTests = tag("MTST");      ///< Test

// A save is a Header with no arrays, a SavedPopulation, a name for each key, each team's values, each agent
// (a SavedAgent, its values and its state), the facts, the activations, and zeros up to a multiple of 8.
// A name is a 64-bit FNV-1a hash of ids and types. A value is a float, or for a choice the low half of its
// name.

inline constexpr Tag kSaveKind = tag("BSAV");
inline constexpr std::uint32_t kSaveVersion = 1;

struct SavedPopulation {
    std::uint64_t asset;  ///< Its checksum. State and activations are good for that asset alone.
    std::uint32_t own_key_count;
    std::uint32_t team_key_count;
    std::uint32_t state_words;
    std::uint32_t team_count;
    std::uint32_t agent_count;
    std::uint32_t fact_count;
    std::uint32_t activation_count;
    std::uint32_t unused;
};

struct SavedAgent {
    std::uint64_t behaviour;
    std::uint64_t random;
    std::uint64_t microseconds;
    std::uint32_t index;
    std::uint32_t team;
};

struct SavedFact {
    std::uint64_t relation;
    std::uint64_t agents;  ///< A bit for each of the block's 64.
    std::uint32_t block;
    std::uint32_t unused;
    std::array<std::uint32_t, kFields> fields;
};

/// A match that has yet to fire.
struct SavedActivation {
    std::uint64_t match;  ///< A hash of its block, rule and facts.
    std::uint64_t agents;
};

}  // namespace ovenbird::baked::behaviour
