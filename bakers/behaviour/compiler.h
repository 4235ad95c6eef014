// The state of one compilation. compile.cpp has the vocabulary and the nodes, and the other files what they
// say.
#pragma once

#include <map>
#include <set>

#include "bakers/common/conditions.h"
#include "formats/common/asset_writer.h"
#include "formats/source/behaviour.h"
#include "runtime/src/behaviour/tables.h"

namespace ovenbird::behaviour {

/// With every subtree copied in.
inline constexpr std::size_t kMaxNodes = 200'000;

/// The tests that a condition can reach, and the variables that they read.
std::vector<baked::Test> tests_of(std::span<const baked::Test> tests, baked::ConditionRef condition);
std::set<std::uint32_t> keys_read(std::span<const baked::Test> tests, baked::ConditionRef condition);

class Compiler {
public:
    Compiler(const source::BehaviourFile& file, std::filesystem::path path, Diagnostics& diagnostics);

    std::optional<Bytes> run();

private:
    /// Where a key or a rule's variable lies, and what it can hold.
    struct Slot {
        std::uint32_t index;
        source::BehaviourKey key;
    };
    using Slots = std::map<std::string, Slot, std::less<>>;
    using Operands = std::vector<format::Operand>;

    /// One copy of a behaviour.
    struct Copy {
        const source::Behaviour& behaviour;
        std::map<std::string_view, const source::BehaviourNode*> nodes;
        std::map<std::string_view, std::uint32_t> placed;
    };

    /// Messages are about this element until the next call. Nodes and behaviours have no `sort`.
    void focus(const std::string& element, source::Origin origin, std::string_view sort = {});
    void complain(std::string code, std::string message, Place place = {},
                  Severity severity = Severity::error);
    void unknown(std::string_view what, std::string_view id, std::span<const std::string> known);
    Complain complainer();

    // compile_values.cpp
    void add_vocabulary();
    void add_key(const source::BehaviourKey& key);
    format::Signature add_signature(const std::string& id, std::span<const source::BehaviourKey> keys);
    const Slot* find_key(std::string_view id);
    std::uint32_t number_key(std::string_view id, bool or_flag = false);
    Operands operands(const source::BehaviourValue& value, const source::BehaviourKey& target,
                      const Slots* variables = nullptr);
    void check_bound(const source::BehaviourBindings& bindings, std::span<const source::BehaviourKey> keys,
                     std::string_view what);
    format::Range add_curve(const source::ResponseCurve& curve);
    format::Range add_considerations(std::span<const source::BehaviourConsideration> considerations);
    format::Range add_changes(const source::BehaviourNode& node, const Slots* variables = nullptr);
    void add_call(const source::BehaviourNode& from, format::Node& node);

    // compile.cpp
    void add_behaviour(const source::Behaviour& behaviour, std::uint32_t parent, std::uint32_t depth);
    void add_node(Copy& copy, const std::string& id, std::uint32_t parent, std::uint32_t depth);
    void check_family(const source::BehaviourNode& from, std::uint32_t parent);
    void fill(const source::BehaviourNode& from, format::Node& node);
    void finish(const Copy& copy, const source::BehaviourNode& from, std::uint32_t index);
    std::uint32_t find_part(const Copy& copy, const source::BehaviourNode& owner, const std::string& id,
                            std::string_view what);
    void add_transitions(const Copy& copy, const source::BehaviourNode& machine,
                         const source::BehaviourNode& from);
    void add_wires(const Copy& copy, const source::BehaviourNode& vehicle);
    void add_goal(const source::BehaviourNode& from, std::uint32_t index, std::uint32_t planner);
    void check_scenario();
    Bytes write() const;

    // compile_rules.cpp
    void add_rule(const source::BehaviourNode& from, format::Node& node);
    std::uint32_t add_pattern(const source::BehaviourFact& pattern, std::uint32_t parent, Slots& variables);
    void add_deed(const source::BehaviourFact& fact, bool asserts, const Slots& variables);
    const source::BehaviourRelation* find_relation(const source::BehaviourFact& fact);
    baked::ConditionRef add_match_tests(const source::Conditions& conditions,
                                        std::span<const source::Variable> row, std::uint32_t shift);
    std::uint32_t add_junction(format::Junction junction);

    const source::BehaviourFile& file_;
    std::filesystem::path path_;
    Diagnostics& diagnostics_;
    std::size_t errors_before_;
    std::set<std::string> said_;  ///< A subtree is compiled for each use, and complains once.
    std::string element_;
    std::string_view sort_;
    Place place_;

    std::vector<source::BehaviourKey> blackboard_;  ///< The agent's keys, then the team's.
    std::vector<source::Variable> variables_;
    ConditionCompiler conditions_;
    Slots slots_;
    std::vector<const source::Behaviour*> open_behaviours_;
    std::set<std::uint32_t> written_by_actions_;
    std::map<std::string, baked::ConditionRef> match_conditions_;  ///< By their tests' bytes.
    std::uint32_t words_ = 0;
    bool too_large_ = false;

    format::Settings settings_{};
    StringPool text_;
    std::vector<format::Key> keys_;
    std::vector<baked::StringRef> choices_;
    std::vector<format::Signature> actions_;
    std::vector<format::Signature> relations_;
    std::vector<format::Behaviour> behaviours_;
    std::vector<format::Node> nodes_;
    std::vector<format::Label> labels_;
    std::vector<float> arguments_;
    std::vector<KeyIndex> argument_keys_;
    std::vector<format::Change> changes_;
    std::vector<CurvePoint> points_;
    std::vector<format::Consideration> considerations_;
    std::vector<format::Motive> motives_;
    std::vector<format::Reach> reaches_;
    std::vector<format::Transition> transitions_;
    std::vector<format::Goal> goals_;
    std::vector<format::Hint> hints_;
    std::vector<std::uint32_t> indices_;
    std::vector<format::Wire> wires_;
    std::vector<format::Rule> rules_;
    std::vector<format::Deed> deeds_;
    std::vector<format::Alpha> alphas_;
    std::vector<format::Junction> junctions_;
    std::vector<baked::Test> match_tests_;
};

template <class Items>
std::uint32_t size_of(const Items& items) {
    return static_cast<std::uint32_t>(items.size());
}

/// From `first` to the end.
template <class Items>
format::Range since(std::uint32_t first, const Items& items) {
    return {first, size_of(items) - first};
}

inline std::string_view name_of(NodeType type) {
    return source::kBehaviourNodeNames[index_of(type)];
}

}  // namespace ovenbird::behaviour
