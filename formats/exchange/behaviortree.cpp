#include "formats/exchange/behaviortree.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <deque>
#include <map>
#include <pugixml.hpp>
#include <set>

#include "formats/common/text.h"
#include "formats/exchange/behaviortree_script.h"
#include "formats/exchange/behaviortree_types.h"
#include "formats/source/document.h"

namespace ovenbird {
namespace {

using behaviour::NodeType;
using pugi::xml_node;
using source::BehaviourNode;

constexpr std::size_t kMaxBytes = std::size_t{32} << 20;
constexpr std::size_t kMaxNodes = 100'000;
constexpr std::size_t kMaxFiles = 256;
constexpr int kMaxDepth = 100;
constexpr std::size_t kMaxErrors = 20;

struct Fault {
    std::string code;
    std::string message;
};

struct Plain {
    std::string_view name;
    NodeType type;
    bool reactive = false;
};

/// Nodes with no ports.
constexpr std::array<Plain, 15> kPlain{{{"Sequence", NodeType::sequence},
                                        {"AsyncSequence", NodeType::sequence},
                                        {"SequenceWithMemory", NodeType::sequence},
                                        {"ReactiveSequence", NodeType::sequence, true},
                                        {"Fallback", NodeType::selector},
                                        {"AsyncFallback", NodeType::selector},
                                        {"ReactiveFallback", NodeType::selector, true},
                                        {"IfThenElse", NodeType::if_else},
                                        {"WhileDoElse", NodeType::if_else, true},
                                        {"Inverter", NodeType::invert},
                                        {"ForceSuccess", NodeType::force_success},
                                        {"ForceFailure", NodeType::force_failure},
                                        {"KeepRunningUntilFailure", NodeType::repeat},
                                        {"AlwaysSuccess", NodeType::succeed},
                                        {"AlwaysFailure", NodeType::fail}}};

std::vector<xml_node> elements_in(xml_node parent) {
    std::vector<xml_node> all;
    for (const xml_node child : parent.children()) {
        if (child.type() == pugi::node_element) all.push_back(child);
    }
    return all;
}

/// <Action ID="Open"/> is another way to write <Open/>.
std::string type_name(xml_node element) {
    const std::string_view tag = element.name();
    const bool is_generic = tag == "Action" || tag == "Condition" || tag == "Control" || tag == "Decorator";
    return is_generic ? element.attribute("ID").value() : element.name();
}

bool is_port(pugi::xml_attribute attribute) {
    const std::string_view name = attribute.name();
    return name != "ID" && name != "name" && !name.starts_with('_');
}

std::string port(xml_node element, const char* name) {
    if (!element.attribute(name)) throw Fault{"behaviortree.bad-port", fmt::format("needs \"{}\"", name)};
    return element.attribute(name).value();
}

double whole_port(xml_node element, const char* name, double least, std::optional<double> fallback = {}) {
    if (fallback && !element.attribute(name)) return *fallback;
    const std::optional<double> number = parse_number(port(element, name));
    if (number && *number >= least && *number <= 1e9 && *number == std::floor(*number)) return *number;
    throw Fault{"behaviortree.bad-port",
                fmt::format("has {}=\"{}\", which must be a constant whole number from {} to 1000000000",
                            name, port(element, name), least)};
}

float seconds_port(xml_node element, const char* name) {
    return static_cast<float>(whole_port(element, name, 0) / 1000);
}

/// A subtree has a blackboard of its own, but for what it remaps.
struct Scope {
    std::size_t behaviour;
    std::string prefix;
    const Scope* outer = nullptr;
    std::map<std::string, std::string> remapped;
    bool shares_all = false;
};

class Importer {
public:
    Importer(FileProvider& files, Diagnostics& diagnostics) : files_(files), diagnostics_(diagnostics) {}

    std::optional<source::BehaviourFile> run(std::string_view text, const std::filesystem::path& path) {
        const xml_node root = load(text, path);
        if (errors_ == 0 && trees_.empty()) report(root, {"behaviortree.no-tree", "holds no <BehaviorTree>"});
        if (errors_ > 0) return std::nullopt;
        if (const pugi::xml_attribute main = root.attribute("main_tree_to_execute"))
            guarded(root, [&] { add_tree(main.value(), {}, 0); });
        std::set<std::string> used;
        for (const auto& [id, tree] : trees_) {
            for (const pugi::xpath_node use : tree.select_nodes(".//SubTree"))
                used.insert(use.node().attribute("ID").value());
        }
        // Those that no other uses come first, and bring in the rest.
        for (const bool is_used : {false, true}) {
            for (const std::string& id : order_) {
                if (used.contains(id) == is_used && !added_.contains(id))
                    guarded(trees_[id], [&] { add_tree(id, {}, 0); });
            }
        }
        if (errors_ > 0) return std::nullopt;
        behaviortree::infer_types(file_);
        return std::move(file_);
    }

private:
    struct Document {
        std::filesystem::path path;
        std::vector<std::size_t> line_starts{0};
        pugi::xml_document xml;

        Place place_at(std::ptrdiff_t offset) const {
            if (offset < 0) return {};
            const auto line = std::ranges::upper_bound(line_starts, std::size_t(offset));
            return {std::uint32_t(line - line_starts.begin()),
                    std::uint32_t(std::size_t(offset) - line[-1] + 1)};
        }
    };

    const Document& document_of(xml_node element) const {
        return *std::ranges::find_if(documents_,
                                     [&](const Document& each) { return each.xml == element.root(); });
    }

    void report(xml_node element, const Fault& fault) {
        const Document& document = document_of(element);
        if (!reported_.insert(element).second || ++errors_ > kMaxErrors) return;
        diagnostics_.error(fault.code, fmt::format("<{}> {}", type_name(element), fault.message),
                           document.path, document.place_at(element.offset_debug() - 1));
    }

    void guarded(xml_node element, const std::function<void()>& step) {
        try {
            step();
        } catch (const Fault& fault) {
            report(element, fault);
        } catch (const behaviortree::ScriptFault& fault) {
            report(element,
                   {"behaviortree.script", "has a script that cannot be imported: " + fault.message});
        }
    }

    xml_node load(std::string_view text, const std::filesystem::path& path) {
        Document& document = documents_.emplace_back();
        document.path = path.lexically_normal();
        if (text.size() > kMaxBytes) {
            ++errors_;
            diagnostics_.error("behaviortree.too-large",
                               fmt::format("the file is over {} MiB", kMaxBytes >> 20), path);
            return {};
        }
        for (std::size_t at = 0; at < text.size(); ++at) {
            if (text[at] == '\n') document.line_starts.push_back(at + 1);
        }
        if (const pugi::xml_parse_result parsed = document.xml.load_buffer(text.data(), text.size());
            !parsed) {
            ++errors_;
            diagnostics_.error("behaviortree.syntax",
                               fmt::format("the XML is broken: {}", to_lower(parsed.description())), path,
                               document.place_at(parsed.offset));
            return {};
        }
        const xml_node root = document.xml.document_element();
        const std::string_view format = root.attribute("BTCPP_format").as_string("4");
        if (std::string_view(root.name()) != "root") {
            report(root, {"behaviortree.no-tree", "is at the top, where BehaviorTree.CPP has <root>"});
        } else if (format != "4") {
            report(root, {"behaviortree.version",
                          fmt::format("is of format {}, and only format 4 is read", format)});
        } else {
            for (const xml_node element : elements_in(root)) guarded(element, [&] { gather(element, path); });
        }
        return root;
    }

    void gather(xml_node element, const std::filesystem::path& path) {
        const std::string_view tag = element.name();
        if (tag == "BehaviorTree") {
            order_.emplace_back(*element.attribute("ID").value() != '\0' ? element.attribute("ID").value()
                                                                         : "main");
            if (!trees_.emplace(order_.back(), element).second)
                throw Fault{"source.duplicate-id", fmt::format("uses the ID \"{}\" again", order_.back())};
        } else if (tag == "TreeNodesModel") {
            for (const xml_node model : elements_in(element))
                models_.emplace(model.attribute("ID").value(), model);
        } else if (tag == "include") {
            if (element.attribute("ros_pkg"))
                throw Fault{"behaviortree.no-counterpart", "names a ROS package; give a path instead"};
            const std::filesystem::path included =
                source::resolve_path(path, port(element, "path")).lexically_normal();
            if (std::ranges::count(documents_, included, &Document::path) > 0) return;
            if (documents_.size() == kMaxFiles)
                throw Fault{"behaviortree.too-large", fmt::format("goes past {} files", kMaxFiles)};
            const std::optional<Bytes> bytes = files_.read(included, diagnostics_);
            if (bytes) load(as_text(*bytes), included);
            errors_ += bytes ? 0 : 1;
        } else {
            throw Fault{"behaviortree.no-counterpart", "does not belong in <root>"};
        }
    }

    std::string unique_id(const std::string& wanted) {
        std::string id = wanted;
        while (!ids_.insert(id).second) id = fmt::format("{}-{}", wanted, ++repeats_[wanted] + 1);
        return id;
    }

    /// Gives the behaviour's id. A tree is copied for each use, unless it touches no entry.
    std::string add_tree(const std::string& name, Scope scope, int depth) {
        if (const auto shared = keyless_.find(name); shared != keyless_.end()) return shared->second;
        if (!trees_.contains(name))
            throw Fault{"behaviortree.unknown-tree",
                        fmt::format("names the unknown tree \"{}\"{}", name, suggestion(name, order_))};
        const std::vector<xml_node> top = elements_in(trees_[name]);
        added_.insert(name);
        if (top.size() != 1)
            throw Fault{"behaviortree.children",
                        fmt::format("has {} nodes at the top of \"{}\", which takes one", top.size(), name)};
        if (!open_.insert(name).second)
            throw Fault{"behaviour.recursion", fmt::format("makes \"{}\" contain itself", name)};
        const std::string id = unique_id(name);
        const std::size_t keys_before = key_uses_;
        scope.behaviour = file_.behaviours.size();
        if (scope.outer != nullptr) scope.prefix = id + "/";
        file_.behaviours.push_back({.id = id});
        const std::string root = convert(top.front(), scope, depth + 1);
        file_.behaviours[scope.behaviour].root = root;
        open_.erase(name);
        if (key_uses_ == keys_before) keyless_[name] = id;
        return id;
    }

    std::string key(const Scope& scope, const std::string& name) {
        ++key_uses_;
        if (name.empty() || name == "@") throw Fault{"behaviortree.bad-port", "names an entry with no name"};
        if (name.starts_with('@')) return name.substr(1);
        if (const auto found = scope.remapped.find(name); found != scope.remapped.end()) return found->second;
        return scope.shares_all && !name.starts_with('_') ? key(*scope.outer, name) : scope.prefix + name;
    }

    source::BehaviourValue value(const Scope& scope, const std::string& name, const std::string& text) {
        const std::size_t first = text.find_first_not_of(' ');
        const std::size_t last = text.find_last_not_of(' ');
        if (first == std::string::npos || text[first] != '{' || text[last] != '}') return text;
        const std::string inside = text.substr(first + 1, last - first - 1);
        return source::BlackboardRef{key(scope, inside == "=" ? name : inside)};
    }

    source::Conditions condition(const Scope& scope, const std::string& script) {
        source::Conditions conditions = behaviortree::parse_condition(script);
        source::for_each_comparison(conditions, [&](source::Condition& each) {
            each.variable = key(scope, each.variable);
            if (!each.other.empty()) each.other = key(scope, each.other);
        });
        return conditions;
    }

    std::string add(const Scope& scope, xml_node element, BehaviourNode node) {
        if (ids_.size() > kMaxNodes)
            throw Fault{"behaviortree.too-large", fmt::format("goes past {} nodes", kMaxNodes)};
        node.id = unique_id(node.id.empty() ? std::string(source::kBehaviourNodeNames[std::size_t(node.type)])
                                            : node.id);
        if (&document_of(element) == &documents_.front())
            node.origin = {documents_.front().place_at(element.offset_debug() - 1)};
        return file_.behaviours[scope.behaviour].nodes.emplace_back(std::move(node)).id;
    }

    BehaviourNode script(const Scope& scope, xml_node element, const std::string& code) {
        std::vector<BehaviourNode> steps;
        for (behaviortree::Assignment each : behaviortree::parse_assignments(code)) {
            each.binding.id = key(scope, each.binding.id);
            if (auto* other = std::get_if<source::BlackboardRef>(&each.binding.value))
                other->key = key(scope, other->key);
            BehaviourNode& step = steps.emplace_back(BehaviourNode{.type = NodeType::set});
            (each.adds ? step.add : step.set).push_back(each.binding);
        }
        if (steps.size() == 1) return steps.front();
        BehaviourNode all;
        for (const BehaviourNode& step : steps) all.children.push_back(add(scope, element, step));
        return all;
    }

    BehaviourNode subtree(const Scope& scope, xml_node element, int depth) {
        Scope inner{.outer = &scope, .shares_all = element.attribute("_autoremap").as_bool()};
        BehaviourNode constants{.type = NodeType::set};
        const std::string name = port(element, "ID");
        for (const pugi::xml_attribute attribute : element.attributes()) {
            if (!is_port(attribute)) continue;
            const source::BehaviourValue given = value(scope, attribute.name(), attribute.value());
            const auto* outer = std::get_if<source::BlackboardRef>(&given);
            const std::string entry =
                outer != nullptr ? outer->key : unique_id(fmt::format("{}/{}", name, attribute.name()));
            inner.remapped[attribute.name()] = entry;
            if (outer == nullptr) constants.set.push_back({entry, given});
        }
        const BehaviourNode use{
            .id = "use-" + name, .type = NodeType::subtree, .behaviour = add_tree(name, inner, depth)};
        if (constants.set.empty()) return use;
        return {.children = {add(scope, element, constants), add(scope, element, use)}};
    }

    BehaviourNode action(const Scope& scope, xml_node element, const std::string& name) {
        source::BehaviourAction* declared = source::find_by_id(file_.actions, name);
        if (declared == nullptr) declared = &file_.actions.emplace_back(source::BehaviourAction{name});
        BehaviourNode node{.id = name, .type = NodeType::action, .action = name};
        const xml_node model = models_.contains(name) ? models_[name] : xml_node();
        std::map<std::string, std::string> given;
        for (const xml_node each : elements_in(model)) {
            if (each.attribute("default") && each.attribute("name"))
                given[each.attribute("name").value()] = each.attribute("default").value();
        }
        for (const pugi::xml_attribute attribute : element.attributes()) {
            if (is_port(attribute)) given[attribute.name()] = attribute.value();
        }
        for (const auto& [id, text] : given) {
            if (text.empty()) continue;  // Groot writes the ports that are not set.
            const bool is_output = !model.find_child_by_attribute("output_port", "name", id.c_str()).empty();
            if (source::find_by_id(declared->parameters, id) == nullptr)
                declared->parameters.push_back({.id = id, .output = is_output});
            node.with.push_back(
                {id, value(scope, id, is_output && !text.ends_with('}') ? "{" + text + "}" : text)});
        }
        return node;
    }

    BehaviourNode parallel(xml_node element, double children) {
        const auto threshold = [&](const char* name, double fallback) {
            const double given = whole_port(element, name, -children, fallback);
            if (given == 0 || given > children)
                throw Fault{"behaviortree.bad-port",
                            fmt::format("has {}=\"{}\" with {} children", name, given, children)};
            return std::uint32_t(given < 0 ? children + given + 1 : given);
        };
        return {.type = NodeType::parallel,
                .count = threshold("success_count", -1),
                .failures = threshold("failure_count", 1)};
    }

    /// Without its children.
    BehaviourNode counterpart(const Scope& scope, xml_node element, std::size_t children, int depth) {
        const std::string name = type_name(element);
        if (name.empty()) throw Fault{"behaviortree.bad-port", "needs \"ID\""};
        if (const auto plain = std::ranges::find(kPlain, name, &Plain::name); plain != kPlain.end())
            return {
                .type = plain->type, .reactive = plain->reactive, .remember = name == "SequenceWithMemory"};
        if (name == "Parallel") return parallel(element, double(std::max<std::size_t>(children, 1)));
        if (name == "Repeat" || name == "RetryUntilSuccessful") {
            const double count = whole_port(element, name == "Repeat" ? "num_cycles" : "num_attempts", -1);
            if (count == 0) throw Fault{"behaviortree.bad-port", "runs its child 0 times; remove it"};
            return {.type = name == "Repeat" ? NodeType::repeat : NodeType::retry,
                    .count = std::uint32_t(std::max(count, 0.0))};
        }
        if (name == "Timeout" && seconds_port(element, "msec") == 0) return {};
        if (name == "Timeout") return {.type = NodeType::timeout, .seconds = seconds_port(element, "msec")};
        if (name == "Sleep") return {.type = NodeType::wait, .seconds = seconds_port(element, "msec")};
        if (name == "Delay")
            return {
                .children = {add(scope, element,
                                 {.type = NodeType::wait, .seconds = seconds_port(element, "delay_msec")})}};
        if (name == "Precondition") {
            const std::string otherwise = element.attribute("else").as_string("FAILURE");
            const source::Conditions when = condition(scope, port(element, "if"));
            if (otherwise == "FAILURE") return {.type = NodeType::guard, .when = when};
            if (otherwise == "SUCCESS")
                return {.type = NodeType::selector, .children = {add(scope, element, unless(when))}};
            throw Fault{"behaviortree.no-counterpart",
                        fmt::format("has no counterpart with else=\"{}\"", otherwise)};
        }
        if (children > 0 || name == "UnsetBlackboard" || name == "WasEntryUpdated") {
            std::vector<std::string> known{"Parallel", "Repeat", "RetryUntilSuccessful",
                                           "Timeout",  "Delay",  "Precondition"};
            for (const Plain& plain : kPlain) known.emplace_back(plain.name);
            if (name == "SequenceStar")
                throw Fault{"behaviortree.no-counterpart",
                            "is of format 3; in format 4 it is SequenceWithMemory"};
            throw Fault{
                "behaviortree.no-counterpart",
                fmt::format(
                    "has no counterpart: only a node without children can become an action of the game{}",
                    suggestion(name, known))};
        }
        if (name == "SubTree") return subtree(scope, element, depth);
        if (name == "Script") return script(scope, element, port(element, "code"));
        if (name == "ScriptCondition")
            return {.type = NodeType::condition, .when = condition(scope, port(element, "code"))};
        if (name != "SetBlackboard") return action(scope, element, name);
        const std::string target = port(element, "output_key");
        const auto entry = value(scope, "output_key", target.ends_with('}') ? target : "{" + target + "}");
        if (!std::holds_alternative<source::BlackboardRef>(entry))
            throw Fault{"behaviortree.bad-port", "needs an entry as \"output_key\""};
        return {.type = NodeType::set,
                .set = {{std::get<source::BlackboardRef>(entry).key,
                         value(scope, "value", port(element, "value"))}}};
    }

    static BehaviourNode unless(source::Conditions when) {
        if (when.size() != 1) when = {{.kind = source::Condition::Kind::all, .parts = when}};
        when.front().negated = !when.front().negated;
        return {.type = NodeType::condition, .when = when};
    }

    /// Wraps a node in what its scripts ask for, innermost first.
    std::string with_scripts(const Scope& scope, xml_node element, std::string id) {
        const auto wrap = [&](NodeType type, std::vector<std::string> children, source::Conditions when = {},
                              behaviour::Abort abort = {}) {
            return add(
                scope, element,
                {.type = type, .children = std::move(children), .when = std::move(when), .abort = abort});
        };
        const auto code = [&](const char* name) { return std::string(element.attribute(name).value()); };
        const auto run = [&](const std::string& text) {
            return add(scope, element, script(scope, element, text));
        };
        const auto then = [&](const std::string& first) {
            return first + (first.empty() || first.ends_with(';') || code("_post").empty() ? "" : ";") +
                   code("_post");
        };
        if (!code("_onHalted").empty())
            throw Fault{"behaviortree.no-counterpart", "has _onHalted, which has no counterpart"};
        const std::string won = then(code("_onSuccess"));
        const std::string lost = then(code("_onFailure"));
        if (!lost.empty()) id = wrap(NodeType::selector, {id, wrap(NodeType::force_failure, {run(lost)})});
        if (!won.empty()) id = wrap(NodeType::sequence, {id, run(won)});
        // To be skipped is to succeed in a sequence, and to fail in a fallback.
        const auto parent = std::ranges::find(kPlain, type_name(element.parent()), &Plain::name);
        const bool in_sequence = parent != kPlain.end() && parent->type == NodeType::sequence;
        const bool in_fallback = parent != kPlain.end() && parent->type == NodeType::selector;
        for (const std::string_view name : {"_while", "_skipIf", "_successIf", "_failureIf"}) {
            if (code(name.data()).empty()) continue;
            const bool skips = name == "_while" || name == "_skipIf";
            if (skips && !in_sequence && !in_fallback)
                throw Fault{
                    "behaviortree.no-counterpart",
                    fmt::format("has {}, which has a counterpart only in a sequence or a fallback", name)};
            source::Conditions when = condition(scope, code(name.data()));
            if (name != "_while") when = unless(when).when;
            if (skips ? in_fallback : name == "_failureIf") {
                id = wrap(NodeType::guard, {id}, when,
                          name == "_while" ? behaviour::Abort::self : behaviour::Abort::none);
            } else {
                id = add(scope, element,
                         {.type = NodeType::selector,
                          .children = {add(scope, element, unless(when)), id},
                          .reactive = name == "_while"});
            }
        }
        return id;
    }

    std::string convert(xml_node element, const Scope& scope, int depth) {
        if (errors_ >= kMaxErrors) return {};
        std::string id;
        const std::vector<xml_node> children = elements_in(element);
        BehaviourNode node;
        guarded(element, [&] {
            if (depth > kMaxDepth)
                throw Fault{"behaviortree.too-large", fmt::format("lies more than {} nodes deep", kMaxDepth)};
            node = counterpart(scope, element, children.size(), depth);
        });
        if (depth > kMaxDepth) return {};
        for (const xml_node child : children) node.children.push_back(convert(child, scope, depth + 1));
        guarded(element, [&] {
            const auto [least, most] = behaviour::child_range(node.type);
            if (node.children.size() < least || node.children.size() > most)
                throw Fault{"behaviortree.children",
                            fmt::format("cannot have {} {}", children.size(),
                                        children.size() == 1 ? "child" : "children")};
            if (*element.attribute("name").value() != '\0') node.id = element.attribute("name").value();
            id = with_scripts(scope, element, add(scope, element, node));
        });
        return id;
    }

    FileProvider& files_;
    Diagnostics& diagnostics_;
    std::deque<Document> documents_;
    std::map<std::string, xml_node> trees_;
    std::map<std::string, xml_node> models_;
    std::vector<std::string> order_;
    std::set<std::string> added_;
    std::set<std::string> open_;
    std::map<std::string, std::string> keyless_;
    std::set<std::string> ids_;
    std::map<std::string, std::size_t> repeats_;
    std::set<xml_node> reported_;
    std::size_t key_uses_ = 0;
    std::size_t errors_ = 0;
    source::BehaviourFile file_;
};

}  // namespace

std::optional<source::BehaviourFile> import_behaviortree(std::string_view text,
                                                         const std::filesystem::path& file,
                                                         FileProvider& files, Diagnostics& diagnostics) {
    return Importer(files, diagnostics).run(text, file);
}

}  // namespace ovenbird
