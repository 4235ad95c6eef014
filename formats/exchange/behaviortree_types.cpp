#include "formats/exchange/behaviortree_types.h"

#include <algorithm>
#include <map>
#include <set>

#include "formats/common/text.h"

namespace ovenbird::behaviortree {
namespace {

using behaviour::KeyType;
using source::BehaviourKey;
using source::BehaviourValue;

/// A key has no action.
using Name = std::pair<std::string, std::string>;

std::optional<BehaviourValue> as_type(const std::string& text, KeyType type) {
    const std::string lower = to_lower(text);
    const bool is_flag = lower == "true" || lower == "false";
    if (type == KeyType::choice) return text;
    if (type == KeyType::flag) return is_flag ? std::optional<BehaviourValue>(lower == "true") : std::nullopt;
    if (type == KeyType::number && is_flag) return lower == "true" ? 1.0 : 0.0;
    const auto numbers = parse_numbers(text);
    if (!numbers || numbers->size() != (type == KeyType::point ? 3 : 1) ||
        std::ranges::any_of(*numbers,
                            [](double number) { return std::abs(number) > source::kNumberRange.high; }))
        return std::nullopt;
    if (type == KeyType::number) return numbers->front();
    return Vec3{float((*numbers)[0]), float((*numbers)[1]), float((*numbers)[2])};
}

class Types {
public:
    void meet(const Name& name, const BehaviourValue& value) {
        if (const auto* text = std::get_if<std::string>(&value)) {
            texts_[root(name)].insert(*text);
            return;
        }
        const Name own = root(name);
        const Name other = root({"", std::get<source::BlackboardRef>(value).key});
        if (own == other) return;
        parents_[other] = own;
        texts_[own].merge(texts_[other]);
    }

    const BehaviourKey& of(const Name& name) {
        const auto [known, is_new] = settled_.try_emplace(root(name));
        BehaviourKey& key = known->second;
        const std::set<std::string>& texts = texts_[known->first];
        if (!is_new || texts.empty()) return key;
        for (const KeyType type : {KeyType::flag, KeyType::number, KeyType::point}) {
            key.type = type;
            if (std::ranges::all_of(texts,
                                    [&](const std::string& text) { return as_type(text, type).has_value(); }))
                return key;
        }
        key.type = KeyType::choice;
        key.choices = {"unset"};
        std::ranges::remove_copy(texts, std::back_inserter(key.choices), "unset");
        return key;
    }

    void settle(const Name& name, BehaviourValue& value) {
        if (const auto* text = std::get_if<std::string>(&value))
            value = as_type(*text, of(name).type).value();
    }

    std::vector<std::string> keys() const {
        std::vector<std::string> all;
        for (const auto& [name, parent] : parents_) {
            if (name.first.empty()) all.push_back(name.second);
        }
        return all;
    }

private:
    Name root(Name name) {
        parents_.try_emplace(name, name);
        while (parents_[name] != name) name = parents_[name] = parents_[parents_[name]];
        return name;
    }

    std::map<Name, Name> parents_;
    std::map<Name, std::set<std::string>> texts_;
    std::map<Name, BehaviourKey> settled_;
};

/// Calls `visit(name, value)` on every value that meets a key or a parameter, and keeps what it leaves there.
template <class Visit>
void for_each_value(source::BehaviourFile& file, const Visit& visit) {
    for (source::BehaviourAction& action : file.actions) {
        for (BehaviourKey& parameter : action.parameters) {
            if (parameter.initial) visit(Name(action.id, parameter.id), *parameter.initial);
        }
    }
    for (source::Behaviour& behaviour : file.behaviours) {
        for (source::BehaviourNode& node : behaviour.nodes) {
            for (source::BehaviourBindings* list : {&node.with, &node.set, &node.add}) {
                for (source::BehaviourBinding& binding : *list)
                    visit(Name(node.action, binding.id), binding.value);
            }
            source::for_each_comparison(node.when, [&](source::Condition& condition) {
                BehaviourValue value = source::BlackboardRef{condition.other};
                if (condition.other.empty()) value = std::get<std::string>(condition.value);
                visit(Name("", condition.variable), value);
                if (const auto* number = std::get_if<double>(&value)) condition.value = *number;
                if (const bool* flag = std::get_if<bool>(&value)) condition.value = *flag;
            });
        }
    }
}

}  // namespace

void infer_types(source::BehaviourFile& file) {
    Types types;
    for_each_value(file, [&](const Name& name, BehaviourValue& value) { types.meet(name, value); });
    for_each_value(file, [&](const Name& name, BehaviourValue& value) { types.settle(name, value); });
    for (const std::string& id : types.keys()) {
        BehaviourKey& key = file.blackboard.emplace_back(types.of({"", id}));
        key.id = id;
        // Any of the game's nodes may write any entry.
        key.input = true;
    }
    for (source::BehaviourAction& action : file.actions) {
        for (BehaviourKey& parameter : action.parameters) {
            const BehaviourKey& found = types.of({action.id, parameter.id});
            parameter.type = found.type;
            parameter.choices = found.choices;
            // A port may be left out.
            if (parameter.initial || parameter.output) continue;
            parameter.initial = found.type == KeyType::point
                                    ? Vec3()
                                    : as_type(found.choices.empty() ? "false" : "unset", found.type);
        }
    }
}

}  // namespace ovenbird::behaviortree
