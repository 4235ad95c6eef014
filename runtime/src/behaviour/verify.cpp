// Checks every index and number of an asset once, so that no later call has to.
#include <algorithm>
#include <cmath>

#include "runtime/src/behaviour/tables.h"
#include "runtime/src/core/asset_view.h"
#include "runtime/src/core/condition.h"

namespace ovenbird::behaviour {
namespace {

using format::Junction;
using format::Node;
using format::Operand;
using format::Range;

class Verifier {
public:
    explicit Verifier(Tables& tables) : t_(tables) {}

    bool run() {
        need(t_.settings.own_key_count <= t_.settings.key_count && t_.settings.key_count <= t_.keys.size());
        need(t_.labels.size() == t_.nodes.size() && t_.arguments.size() == t_.argument_keys.size());
        need(tests_are_valid(t_.tests, t_.settings.key_count) && tests_are_valid(t_.match_tests, kRowSize));
        // Each stage relies on those before it.
        if (valid_) vocabulary();
        if (valid_) items();
        if (valid_) network();
        if (valid_) trees();
        for (std::uint32_t node = 0; valid_ && node < t_.nodes.size(); ++node) contents(node);
        return valid_;
    }

private:
    bool need(bool fact) {
        valid_ &= fact;
        return fact;
    }
    bool within(Range range, std::size_t size) {
        return need(std::uint64_t{range.first} + range.count <= size);
    }
    void text(baked::StringRef name) {
        const std::uint64_t end = std::uint64_t{name.offset} + name.size;
        need(end < t_.text.size() && t_.text[end] == '\0');
    }
    void key(std::uint32_t index) { need(index < t_.settings.key_count); }
    void number(float value, float least = -1e9F) { need(value >= least && value <= 1e9F); }
    void condition(baked::ConditionRef index) { need(is_condition(index, t_.tests.size())); }
    void operand(const Operand& value) {
        number(value.constant);
        if (value.source == Operand::kKey) return key(value.index);
        need(value.source == Operand::kConstant ||
             (value.source == Operand::kField && value.index < kRowSize));
    }

    void signatures(std::span<const format::Signature> all, std::uint32_t most) {
        for (const format::Signature& signature : all) {
            text(signature.id);
            need(within(signature.keys, t_.keys.size()) && signature.keys.count <= most);
        }
    }

    void vocabulary() {
        for (const baked::StringRef name : t_.choices) text(name);
        for (std::uint32_t index = 0; index < t_.keys.size(); ++index) {
            const format::Key& each = t_.keys[index];
            text(each.id);
            within(each.choices, t_.choices.size());
            need(each.type <= index_of(KeyType::point) && t_.fits(index, each.initial));
            if (each.type != index_of(KeyType::point)) continue;
            // All three floats are the agent's, the team's or a parameter's.
            for (const std::size_t border :
                 {std::size_t{t_.settings.own_key_count}, std::size_t{t_.settings.key_count}, t_.keys.size()})
                need(index >= border || index + 3 <= border);
        }
        signatures(t_.actions, kMaxArguments);
        signatures(t_.relations, kMaxFields);
    }

    void items() {
        for (const KeyIndex each : t_.argument_keys) {
            if (each != KeyIndex::none) key(index_of(each));
        }
        for (const format::Change& change : t_.changes) {
            key(change.key);
            operand(change.operand);
        }
        for (const CurvePoint point : t_.points) {
            number(point.x);
            number(point.y);
        }
        for (const format::Consideration& each : t_.considerations) {
            key(each.key);
            within(each.curve, t_.points.size());
        }
        for (const format::Motive& motive : t_.motives) {
            need(motive.key < t_.settings.own_key_count);
            number(motive.decay, 0);
            within(motive.urgency, t_.points.size());
        }
        for (const format::Reach& reach : t_.reaches) {
            key(reach.key);
            number(reach.falloff, 0);
        }
        for (const format::Transition& each : t_.transitions) {
            need(each.mode <= index_of(TransitionMode::fail) && each.on <= index_of(Trigger::done));
            condition(each.condition);
            within(each.fuzzy, t_.considerations.size());
            number(each.threshold, 0);
            number(each.rate, 0);
            text(each.summary);
        }
        for (const format::Hint& hint : t_.hints) {
            condition(hint.condition);
            number(hint.cost, 0);
        }
        for (const format::Goal& goal : t_.goals) {
            condition(goal.wants);
            within(goal.steps, t_.indices.size());
            within(goal.hints, t_.hints.size());
            if (!within(goal.keys, t_.indices.size()) || !need(goal.keys.count <= t_.settings.key_count))
                continue;
            for (const std::uint32_t each : part(t_.indices, goal.keys)) key(each);
        }
        for (const format::Wire& wire : t_.wires) {
            number(wire.weight);
            within(wire.curve, t_.points.size());
        }
        for (const format::Deed& deed : t_.deeds) {
            need(deed.relation < t_.relations.size() && deed.audience <= index_of(Audience::everyone));
            for (const Operand& field : deed.fields) operand(field);
        }
    }

    void network() {
        const std::span<const Junction> all = t_.junctions;
        const auto leads_on = [&](std::uint32_t link, std::uint32_t from) {
            return link != 0 && need(link > from && link < all.size());
        };
        const auto reads = [&](std::uint32_t link, std::uint32_t alpha) {
            need(all[link].alpha == alpha && all[link].type != Junction::kTerminal);
        };
        for (std::uint32_t index = 0; index < t_.alphas.size(); ++index) {
            const format::Alpha& alpha = t_.alphas[index];
            need(alpha.relation < t_.relations.size() &&
                 is_condition(alpha.condition, t_.match_tests.size()));
            if (leads_on(alpha.first_reader, 0)) reads(alpha.first_reader, index);
        }
        for (std::uint32_t index = 0; index < all.size(); ++index) {
            const Junction& each = all[index];
            need(each.type <= Junction::kTerminal && (each.type == Junction::kRoot) == (index == 0));
            need(each.depth <= kMaxPatterns && is_condition(each.condition, t_.match_tests.size()));
            if (leads_on(each.first_child, index)) need(all[each.first_child].parent == index);
            if (leads_on(each.next_sibling, index)) need(all[each.next_sibling].parent == each.parent);
            if (leads_on(each.next_reader, index)) reads(each.next_reader, each.alpha);
            if (index == 0) {
                need(each.depth == 0);
            } else if (need(each.parent < index)) {
                const bool is_pattern = each.type != Junction::kTerminal;
                need(all[each.parent].type != Junction::kTerminal &&
                     (!is_pattern || each.alpha < t_.alphas.size()));
                need(each.depth == all[each.parent].depth + (is_pattern ? 1 : 0));
            }
        }
        for (const format::Rule& rule : t_.rules) {
            within(rule.deeds, t_.deeds.size());
            need(rule.terminal == format::kNone ||
                 (rule.terminal < all.size() && all[rule.terminal].type == Junction::kTerminal));
        }
    }

    void trees() {
        std::uint32_t next = 0;
        for (const format::Behaviour& behaviour : t_.behaviours) {
            text(behaviour.id);
            words_ = 0;
            if (!need(behaviour.root == next && next < t_.nodes.size())) return;
            tree(next, format::kNone, t_.nodes.size(), 1);
            if (!valid_) return;
            t_.state_words = std::max(t_.state_words, words_);
            next = t_.nodes[next].end;
        }
        need(next == t_.nodes.size());
    }

    void tree(std::uint32_t index, std::uint32_t parent, std::size_t limit, std::uint32_t depth) {
        const Node& node = t_.nodes[index];
        if (!need(node.type < kNodeTypeCount && node.end > index && node.end <= limit && depth <= kMaxDepth &&
                  node.state == words_ && t_.labels[index].parent == parent))
            return;
        words_ += words_of(node).all;
        const bool is_top = parent == format::kNone || type_of(t_.nodes[parent]) == NodeType::subtree;
        need(may_hold(is_top ? NodeType::sequence : type_of(t_.nodes[parent]), type_of(node)));
        std::uint32_t children = 0;
        for (std::uint32_t child = index + 1; valid_ && child < node.end; child = t_.nodes[child].end) {
            tree(child, index, node.end, depth + 1);
            ++children;
        }
        const ChildRange range =
            type_of(node) == NodeType::subtree ? ChildRange{1, 1} : child_range(type_of(node));
        need(children >= range.least && children <= range.most);
    }

    void action(const Node& node) {
        if (!need(node.number < t_.actions.size()) || !within(node.items, t_.arguments.size())) return;
        const Range parameters = t_.actions[node.number].keys;
        if (!need(node.items.count == parameters.count)) return;
        // A game may use a choice as an index, so it must be one.
        for (std::uint32_t at = 0; at < parameters.count; ++at)
            need(t_.fits(parameters.first + at, t_.arguments[node.items.first + at]));
    }

    void transitions(Range range, std::uint32_t machine) {
        if (!within(range, t_.transitions.size())) return;
        for (const format::Transition& each : part(t_.transitions, range))
            need(each.mode > index_of(TransitionMode::push) || t_.is_child(each.to, machine));
    }

    void goal(std::uint32_t index) {
        const Node& node = t_.nodes[index];
        if (!within(node.items, t_.considerations.size()) || !need(node.number < t_.goals.size())) return;
        std::uint32_t planner = t_.labels[index].parent;
        if (type_of(t_.nodes[planner]) == NodeType::team_goal) planner = t_.labels[planner].parent;
        for (const std::uint32_t step : part(t_.indices, t_.goals[node.number].steps))
            need(t_.is_child(step, planner, NodeType::step));
    }

    void contents(std::uint32_t index) {
        using enum NodeType;
        const Node& node = t_.nodes[index];
        const format::Label& label = t_.labels[index];
        const NodeType type = type_of(node);
        for (const baked::StringRef name : {label.id, label.title, label.summary}) text(name);
        this->condition(node.condition);
        number(node.value, type >= vehicle ? -1e9F : 0);
        if (type == action) this->action(node);
        if (type == goal) this->goal(index);
        if (type == machine || type == state) transitions(node.items, type == machine ? index : label.parent);
        if (type == set || type == step || type == rule) within(node.items, t_.changes.size());
        if (type == rule) need(node.number < t_.rules.size());
        if (type == sensor || type == motor) key(node.number);
        if (type == option) {
            within(node.items, t_.considerations.size());
            need(node.number == format::kNone || node.number < t_.reaches.size());
        }
        if ((type == unit || type == motor) && within(node.items, t_.wires.size())) {
            for (const format::Wire& wire : part(t_.wires, node.items))
                need(t_.is_child(wire.from, label.parent));
        }
    }

    Tables& t_;
    bool valid_ = true;
    std::uint32_t words_ = 0;
};

}  // namespace

Status open_tables(std::span<const std::byte> bytes, Tables& tables) {
    const Result<AssetView> view = AssetView::open(bytes, format::kKind, format::kVersion);
    if (!view) return view.status();
    bool whole = true;
    const auto take = [&]<class T>(baked::Tag tag, std::span<const T>& out) {
        const auto found = view->array<T>(tag);
        whole &= found.has_value();
        if (found) out = *found;
    };
    std::span<const format::Settings> settings;
    take(format::kSettings, settings);
    take(format::kText, tables.text);
    take(format::kKeys, tables.keys);
    take(format::kChoices, tables.choices);
    take(format::kActions, tables.actions);
    take(format::kRelations, tables.relations);
    take(format::kBehaviours, tables.behaviours);
    take(format::kNodes, tables.nodes);
    take(format::kLabels, tables.labels);
    take(format::kTests, tables.tests);
    take(format::kArguments, tables.arguments);
    take(format::kArgumentKeys, tables.argument_keys);
    take(format::kChanges, tables.changes);
    take(format::kPoints, tables.points);
    take(format::kConsiderations, tables.considerations);
    take(format::kMotives, tables.motives);
    take(format::kReaches, tables.reaches);
    take(format::kTransitions, tables.transitions);
    take(format::kGoals, tables.goals);
    take(format::kHints, tables.hints);
    take(format::kIndices, tables.indices);
    take(format::kWires, tables.wires);
    take(format::kRules, tables.rules);
    take(format::kDeeds, tables.deeds);
    take(format::kAlphas, tables.alphas);
    take(format::kJunctions, tables.junctions);
    take(format::kMatchTests, tables.match_tests);
    if (!whole || settings.size() != 1) return Status::malformed;
    tables.settings = settings[0];
    tables.checksum = read_header(bytes)->checksum;
    return Verifier(tables).run() ? Status::ok : Status::malformed;
}

}  // namespace ovenbird::behaviour
