// Reads and writes behaviour sources. Each struct lists its keys once, for a Reader or a Writer to go
// through.
#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "formats/source/behaviour.h"
#include "formats/source/document.h"

namespace ovenbird::source {
namespace {

using json::Fields;
using json::Range;
using json::Value;
using Names = std::span<const std::string_view>;

constexpr Range kSeconds{0, 1e6};
constexpr Range kPositive{0, 1e9};
constexpr Range kShare{0, 1};
constexpr Range kCanvas{-1e7, 1e7};
constexpr Range kWorld{-1e6, 1e6};

/// Where an element's id must be unique. Nodes and behaviours share the file's.
enum class Scope : std::uint8_t { none, list, file };

// A key's role decides which of its flags it takes.
enum class Role : std::uint8_t { key, parameter, field };

template <class Io>
void describe(Io& io, BehaviourKey& key, Role role) {
    io.plain("label", key.label);
    io.type(key);
    io.plain("unit", key.unit);
    io.plain("choices", key.choices);
    if (role != Role::field) io.value(role == Role::key ? "initial" : "default", key.initial);
    if (role == Role::parameter) io.plain("output", key.output);
    if (role != Role::key) return;
    io.plain("team", key.team);
    io.plain("input", key.input);
}

template <class Io>
void describe(Io& io, BehaviourAction& action) {
    io.list("parameters", action.parameters, Scope::list, Role::parameter);
    io.plain("writes", action.writes);
}

template <class Io>
void describe(Io& io, BehaviourMotive& motive) {
    io.number("decay", motive.decay, 0.0F, kPositive);
    io.curve("urgency", motive.urgency);
}

template <class Io>
void describe(Io& io, BehaviourRelation& relation) {
    io.list("fields", relation.fields, Scope::list, Role::field);
}

template <class Io>
void describe(Io& io, BehaviourConsideration& consideration) {
    io.plain("key", consideration.key);
    io.curve("curve", consideration.curve);
}

template <class Io>
void describe(Io& io, BehaviourTransition& transition) {
    io.plain("to", transition.to);
    io.choice("mode", transition.mode, kTransitionModeNames);
    io.choice("on", transition.on, kTriggerNames);
    io.number("after", transition.after, 0.0F, kSeconds);
    io.conditions("when", transition.when);
    io.list("fuzzy", transition.fuzzy, Scope::none);
    io.number("threshold", transition.threshold, BehaviourTransition().threshold, kShare);
    io.number("rate", transition.rate, 0.0F, kPositive);
}

template <class Io>
void describe(Io& io, BehaviourFact& fact, bool is_pattern) {
    io.plain("fact", fact.relation);
    io.bindings("with", fact.fields);
    if (!is_pattern) return io.choice("for", fact.audience, kAudienceNames);
    io.plain("absent", fact.absent);
    io.conditions("where", fact.where);
}

template <class Io>
void describe(Io& io, BehaviourWire& wire) {
    io.plain("to", wire.to);
    io.number("weight", wire.weight, 1.0F, kNumberRange);
    io.curve("curve", wire.curve);
}

template <class Io>
void describe(Io& io, BehaviourNode& node) {
    static const BehaviourNode kFresh;
    io.type(node);
    io.plain("title", node.title);
    for (const std::string_view key : fields_of(node.type)) {
        if (key == "do") io.plain(key, node.action);
        if (key == "with") io.bindings(key, node.with);
        if (key == "behaviour") io.plain(key, node.behaviour);
        if (key == "key") io.plain(key, node.key);
        if (key == "when") io.conditions(key, node.when);
        if (key == "wants") io.conditions(key, node.wants);
        if (key == "set") io.bindings(key, node.set);
        if (key == "add") io.bindings(key, node.add);
        if (key == "abort") io.choice(key, node.abort, kAbortNames);
        if (key == "reactive") io.plain(key, node.reactive);
        if (key == "remember") io.plain(key, node.remember);
        if (key == "final") io.plain(key, node.final);
        if (key == "count") io.number(key, node.count, kFresh.count, kPositive);
        if (key == "failures") io.number(key, node.failures, kFresh.failures, kPositive);
        if (key == "seconds") io.number(key, node.seconds, kFresh.seconds, kSeconds);
        if (key == "weight") io.number(key, node.weight, kFresh.weight, kPositive);
        if (key == "cost") io.number(key, node.cost, kFresh.cost, kPositive);
        if (key == "inertia") io.number(key, node.inertia, kFresh.inertia, kPositive);
        if (key == "falloff") io.number(key, node.falloff, kFresh.falloff, kPositive);
        if (key == "threshold") io.number(key, node.threshold, kFresh.threshold, kNumberRange);
        if (key == "bias") io.number(key, node.bias, kFresh.bias, kNumberRange);
        if (key == "considerations") io.list(key, node.considerations, Scope::none);
        if (key == "transitions") io.list(key, node.transitions, Scope::none);
        if (key == "match") io.list(key, node.match, Scope::none, true);
        if (key == "assert") io.list(key, node.asserts, Scope::none, false);
        if (key == "retract") io.list(key, node.retracts, Scope::none, false);
        if (key == "wires") io.list(key, node.wires, Scope::none);
    }
    io.plain("children", node.children);
    io.canvas("position", node.position);
}

template <class Io>
void describe(Io& io, CanvasComment& comment) {
    io.plain("text", comment.text);
    io.number("x", comment.x, 0.0F, kCanvas);
    io.number("y", comment.y, 0.0F, kCanvas);
    io.number("width", comment.width, CanvasComment().width, {0, kCanvas.high});
    io.number("height", comment.height, CanvasComment().height, {0, kCanvas.high});
    io.plain("colour", comment.colour);
}

template <class Io>
void describe(Io& io, Behaviour& behaviour) {
    io.plain("root", behaviour.root);
    io.list("nodes", behaviour.nodes, Scope::file);
    io.list("comments", behaviour.comments, Scope::file);
}

template <class Io>
void describe(Io& io, ScenarioAgent& agent) {
    io.plain("behaviour", agent.behaviour);
    io.plain("team", agent.team);
    io.plain("node", agent.node);
    io.number("position", agent.position, Vec3(), kWorld);
    io.number("facing", agent.facing, 0.0F, {-360, 360});
    io.number("speed", agent.speed, ScenarioAgent().speed, {0.01, 100});
    io.bindings("set", agent.set);
}

template <class Io>
void describe(Io& io, ScenarioStimulus& stimulus) {
    io.plain("kind", stimulus.kind, ScenarioStimulus().kind);
    io.number("position", stimulus.position, Vec3(), kWorld);
    io.number("reach", stimulus.reach, ScenarioStimulus().reach, {0.01, 1e6});
}

template <class Io>
void describe(Io& io, ScenarioFlag& flag) {
    io.plain("team", flag.team);
    io.plain("node", flag.node);
}

template <class Io>
void describe(Io& io, ScenarioEvent& event) {
    io.number("time", event.time, 0.0F, kSeconds);
    io.plain("agent", event.agent);
    io.bindings("set", event.set);
}

template <class Io>
void describe(Io& io, ScenarioStandIn& stand_in) {
    io.number("seconds", stand_in.seconds, ScenarioStandIn().seconds, kSeconds);
    io.plain("fails", stand_in.fails);
}

template <class Io>
void describe(Io& io, ScenarioSenses& senses) {
    io.number("sight", senses.sight, ScenarioSenses().sight, {0, 1e4});
    io.number("field_of_view", senses.field_of_view, ScenarioSenses().field_of_view, {0, 360});
    io.number("memory", senses.memory, ScenarioSenses().memory, {0.01, 1e6});
}

template <class Io>
void describe(Io& io, BehaviourScenario& scenario) {
    io.plain("level", scenario.level);
    io.plain("profile", scenario.profile);
    io.number("ticks", scenario.ticks, BehaviourScenario().ticks, {0, kMaxScenarioTicks});
    io.number("rate", scenario.rate, BehaviourScenario().rate, {1, 1000});
    io.object("senses", scenario.senses);
    io.list("agents", scenario.agents, Scope::list);
    io.list("stimuli", scenario.stimuli, Scope::list);
    io.list("flags", scenario.flags, Scope::list);
    io.list("events", scenario.events, Scope::list);
    io.list("stand_ins", scenario.stand_ins, Scope::list);
}

template <class Io>
void describe(Io& io, BehaviourFile& file) {
    io.list("blackboard", file.blackboard, Scope::list, Role::key);
    io.list("motives", file.motives, Scope::list);
    io.list("relations", file.relations, Scope::list);
    io.list("actions", file.actions, Scope::list);
    io.list("behaviours", file.behaviours, Scope::file);
    io.object("scenario", file.scenario);
}

class Reader {
public:
    Reader(Fields& fields, std::set<std::string>& file_ids) : fields_(fields), file_ids_(file_ids) {}

    template <class T>
    void plain(std::string_view key, T& out, const T& = {}) {
        fields_.read(key, out);
    }
    template <class T>
    void number(std::string_view key, T& out, T, Range range) {
        fields_.read(key, out, range);
    }
    template <class Enum>
    void choice(std::string_view key, Enum& out, Names names) {
        fields_.read(key, out, names);
    }
    void conditions(std::string_view key, Conditions& out) { read_conditions(fields_, key, out); }

    void type(BehaviourKey& key) {
        if (fields_.find("choices") != nullptr) key.type = behaviour::KeyType::choice;
        fields_.read("type", key.type, kKeyTypeNames);
    }

    void type(BehaviourNode& node) {
        if (fields_.require("type", node.type, Names(kBehaviourNodeNames))) return;
        // Which keys belong is unknown now, and one message is enough.
        for (std::uint32_t type = 0; type < behaviour::kNodeTypeCount; ++type) {
            for (const std::string_view key : fields_of(behaviour::NodeType(type))) fields_.find(key);
        }
    }

    void value(std::string_view key, std::optional<BehaviourValue>& out) {
        const Value* found = fields_.find(key);
        if (found == nullptr) return;
        Literal literal;
        if (found->get<json::Array>() != nullptr) {
            fields_.read(key, out.emplace().emplace<Vec3>(), kNumberRange);
        } else if (found->get<json::Object>() != nullptr) {
            std::string& named = out.emplace().emplace<BlackboardRef>().key;
            fields_.object(key, [&](Fields& inner) { inner.require("key", named); });
        } else if (read_literal(fields_, key, literal)) {
            std::visit([&](const auto& held) { out = held; }, literal);
        }
    }

    void bindings(std::string_view key, BehaviourBindings& out) {
        const Value* found = fields_.find(key);
        fields_.object(key, [&](Fields& inner) {
            for (const json::Member& member : *found->get<json::Object>()) {
                std::optional<BehaviourValue> read;
                Reader(inner, file_ids_).value(member.key, read);
                if (read) out.push_back({member.key, std::move(*read)});
            }
        });
    }

    void curve(std::string_view key, ResponseCurve& out) {
        const Value* found = fields_.find(key);
        if (found == nullptr) return;
        const auto refuse = [&] {
            fields_.error("json.wrong-type",
                          fmt::format("\"{}\" takes points, as in [[0, 0], [1, 1]], with numbers up to ±{}",
                                      key, kNumberRange.high),
                          key);
        };
        if (found->get<json::Array>() == nullptr) return refuse();
        for (const Value& point : *found->get<json::Array>()) {
            const json::Array* pair = point.get<json::Array>();
            const auto is_number = [](const Value& item) {
                return item.get<double>() != nullptr && std::abs(*item.get<double>()) <= kNumberRange.high;
            };
            if (pair == nullptr || pair->size() != 2 || !std::ranges::all_of(*pair, is_number))
                return refuse();
            out.push_back({float(*pair->front().get<double>()), float(*pair->back().get<double>())});
        }
    }

    void canvas(std::string_view key, std::optional<CanvasPoint>& out) {
        std::array<float, 2> numbers{};
        if (fields_.read(key, std::span<float>(numbers), kCanvas)) out = {numbers[0], numbers[1]};
    }

    template <class T>
    void object(std::string_view key, T& out) {
        fields_.object(key, [&](Fields& inner) { read(inner, out); });
    }

    template <class T, class... Extra>
    void list(std::string_view key, std::vector<T>& out, Scope scope, Extra... extra) {
        std::set<std::string> own_ids;
        fields_.each(key, [&](Fields& inner) {
            T& element = out.emplace_back();
            if constexpr (requires { element.id; }) {
                std::set<std::string>& ids = scope == Scope::file ? file_ids_ : own_ids;
                if (inner.read_id(element.id) && !ids.insert(element.id).second)
                    inner.error("source.duplicate-id", fmt::format("the id \"{}\" is used twice", element.id),
                                "id");
            }
            read(inner, element, extra...);
        });
    }

private:
    template <class T, class... Extra>
    void read(Fields& inner, T& element, Extra... extra) {
        if constexpr (requires { element.origin; }) element.origin = {inner.place()};
        Reader reader(inner, file_ids_);
        describe(reader, element, extra...);
    }

    Fields& fields_;
    std::set<std::string>& file_ids_;
};

/// Leaves out what has its default value.
class Writer {
public:
    explicit Writer(Value& out) : out_(out) {}

    template <class T>
    void plain(std::string_view key, const T& held, const T& fresh = {}) {
        if (held != fresh) out_.set(key, held);
    }
    void plain(std::string_view key, const std::vector<std::string>& texts) {
        put(key, json::array_of(texts));
    }
    template <class T>
    void number(std::string_view key, T held, T fresh, Range) {
        plain(key, held, fresh);
    }
    template <class Enum>
    void choice(std::string_view key, Enum held, Names names) {
        if (held != Enum{}) out_.set(key, names[std::size_t(held)]);
    }
    void conditions(std::string_view key, const Conditions& held) { put(key, to_json(held)); }
    void type(const BehaviourKey& key) { out_.set("type", kKeyTypeNames[std::size_t(key.type)]); }
    void type(const BehaviourNode& node) { out_.set("type", kBehaviourNodeNames[std::size_t(node.type)]); }

    void value(std::string_view key, const std::optional<BehaviourValue>& held) {
        if (held) out_.set(key, value_to_json(*held));
    }

    void bindings(std::string_view key, const BehaviourBindings& held) {
        Value object;
        for (const BehaviourBinding& binding : held) object.set(binding.id, value_to_json(binding.value));
        if (!held.empty()) out_.set(key, std::move(object));
    }

    void curve(std::string_view key, const ResponseCurve& held) {
        json::Array points;
        for (const behaviour::CurvePoint point : held) points.emplace_back(json::Array{point.x, point.y});
        put(key, std::move(points));
    }

    void canvas(std::string_view key, const std::optional<CanvasPoint>& held) {
        if (held) out_.set(key, json::Array{held->x, held->y});
    }

    template <class T>
    void object(std::string_view key, T& held) {
        Value inner;
        Writer writer(inner);
        describe(writer, held);
        if (!inner.is_null()) out_.set(key, std::move(inner));
    }

    template <class T, class... Extra>
    void list(std::string_view key, std::vector<T>& held, Scope, Extra... extra) {
        json::Array items;
        for (T& element : held) {
            Value& inner = items.emplace_back(json::Object());
            if constexpr (requires { element.id; }) inner.set("id", element.id);
            Writer writer(inner);
            describe(writer, element, extra...);
        }
        put(key, std::move(items));
    }

private:
    void put(std::string_view key, json::Array items) {
        if (!items.empty()) out_.set(key, std::move(items));
    }

    Value& out_;
};

}  // namespace

Value value_to_json(const BehaviourValue& value) {
    return std::visit(
        []<class T>(const T& held) {
            if constexpr (std::is_same_v<T, BlackboardRef>) {
                return Value(json::Object{{"key", held.key}});
            } else {
                return Value(held);
            }
        },
        value);
}

std::optional<BehaviourFile> read_behaviour_file(std::string_view text, const std::filesystem::path& file,
                                                 Diagnostics& diagnostics) {
    BehaviourFile read;
    std::set<std::string> ids;
    const bool valid =
        read_document(text, file, kBehaviourVersion, read.preamble, diagnostics, [&](Fields& fields) {
            Reader reader(fields, ids);
            describe(reader, read);
        });
    if (!valid) return std::nullopt;
    return read;
}

std::string write_behaviour_file(const BehaviourFile& file) {
    Value root = start_document(file.preamble, kBehaviourVersion);
    Writer writer(root);
    BehaviourFile copy = file;  // `describe` takes what a Reader can fill.
    describe(writer, copy);
    return json::write(root);
}

}  // namespace ovenbird::source
