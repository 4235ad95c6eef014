// The elements of a behaviour file as the editor names them, and the words that it shows for them.
#pragma once

#include <QString>
#include <functional>

#include "formats/source/behaviour.h"

namespace ovenbird::editor::behaviours {

using behaviour::NodeType;
using File = source::BehaviourFile;
using Node = source::BehaviourNode;
using Id = std::string;
using Ids = std::vector<Id>;

// Nodes, behaviours and comments go by their own ids, and the rest by a prefix and theirs.
inline constexpr const char* kKeyPrefix = "key:";
inline constexpr const char* kActionPrefix = "action:";
inline constexpr const char* kRelationPrefix = "relation:";
inline constexpr const char* kAgentPrefix = "agent:";

/// Calls `visit(prefix, list, the same list of the other file)` for each list that lies outside the canvases.
template <class One, class Other, class Visit>
void for_each_list(One& one, Other& other, const Visit& visit) {
    visit(kKeyPrefix, one.blackboard, other.blackboard);
    visit(kActionPrefix, one.actions, other.actions);
    visit(kRelationPrefix, one.relations, other.relations);
    visit(kAgentPrefix, one.scenario.agents, other.scenario.agents);
    visit("stimulus:", one.scenario.stimuli, other.scenario.stimuli);
    visit("flag:", one.scenario.flags, other.scenario.flags);
    visit("event:", one.scenario.events, other.scenario.events);
}

/// An edge of a canvas. Having no id in the file, it goes by its place in its node's list.
struct Link {
    enum class Kind : std::uint8_t { child, transition, wire };

    Kind kind;
    Id node;
    std::size_t index;

    Id id() const;
    static std::optional<Link> parse(const Id& id);
};

/// With a link to a child, it holds the Link.
using Subject = std::variant<std::monostate, Link, Node*, source::Behaviour*, source::CanvasComment*,
                             source::BehaviourTransition*, source::BehaviourWire*, source::BehaviourKey*,
                             source::BehaviourAction*, source::BehaviourRelation*, source::ScenarioAgent*,
                             source::ScenarioStimulus*, source::ScenarioFlag*, source::ScenarioEvent*>;

Subject find_subject(File& file, const Id& id);
bool has_element(const File& file, const Id& id);
Node* find_node(File& file, const Id& id);
const Node* find_node(const File& file, const Id& id);
/// The canvas that a node, a link or a comment is on, or the behaviour of this id. Null for all else.
const source::Behaviour* canvas_of(const File& file, const Id& id);
const Node* parent_of(const source::Behaviour& canvas, const Id& node);
/// The nodes themselves and all below them, each once.
Ids with_descendants(const source::Behaviour& canvas, const Ids& nodes);

/// Calls `visit(prefix, name)` for every place that names another element. It may change the name.
void for_each_reference(File& file,
                        const std::function<void(const std::string& prefix, std::string& name)>& visit);

/// `wanted`, or that with a number, whichever is free first.
std::string numbered(const std::string& wanted, const std::function<bool(const std::string&)>& is_taken);
/// Likewise, so that with the prefix it names nothing in the file.
std::string free_id(const File& file, const std::string& prefix, const std::string& wanted);

struct TypeWords {
    const char* name;  ///< "Force Success"
    const char* meaning;
};
const TypeWords& words_of(NodeType type);
QString icon_of(NodeType type);
/// A state, an option, a step and the like, which live in one sort of decider and go by their ids.
bool is_part(NodeType type);
/// Its title, or else what says most of it.
QString title_of(const Node& node);

}  // namespace ovenbird::editor::behaviours
