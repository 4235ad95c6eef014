#include "editor/behaviour/edits.h"
#include "editor/behaviour/rows.h"
#include "editor/shell/text.h"

namespace ovenbird::editor::behaviours {
namespace {

using behaviour::KeyType;
using source::find_by_id;

const Quantity kSeconds{"s", 0, 1e6, 0.5};
const Quantity kTimes{"times", 0, 1e6, 0.1};
const Quantity kSignal{"signal", -1e6, 1e6, 0.1};

struct Wording {
    NodeType type;
    std::string_view key;
    const char* label;
    const char* tooltip;
};

/// For the keys that mean something else in each type.
constexpr Wording kWordings[] = {
    {NodeType::wait, "seconds", "Wait", "How long it runs."},
    {NodeType::timeout, "seconds", "Limit", "How long its child may run."},
    {NodeType::cooldown, "seconds", "Rest", "How long it fails after its child has ended."},
    {NodeType::utility, "seconds", "Think every", "How often it scores its options again."},
    {NodeType::planner, "seconds", "Pause", "How long it waits after a failure before it plans again."},
    {NodeType::parallel, "count", "Successes", "How many children must succeed. 0 for all."},
    {NodeType::repeat, "count", "Rounds", "0 for no limit."},
    {NodeType::retry, "count", "Attempts", "0 for no limit."},
    {NodeType::goal, "count", "Members", "In a team goal, how many take it on. 0 for all."},
    {NodeType::rules, "count", "Firings", "The most rules that fire in one tick. 0 for no limit."},
    {NodeType::option, "key", "Object key",
     "With a key, the option stands for the best smart object, and writes that there."},
    {NodeType::sensor, "key", "Reads", "The key that is its signal."},
    {NodeType::motor, "key", "Writes", "The key that gets its signal."},
};

class Describer : public Rows {
public:
    using Rows::Rows;

    void heading(const QString& noun, const std::string& name) {
        section_ = noun;
        if (document_.selection().size() > 1) return;
        add(text_field(
            "Id", "How the game and the rest of the file refer to it. References follow a change.", name,
            [&document = document_, id = id_](const std::string& typed) { document.change_id(id, typed); }));
    }

    void describe(Node& node) {
        heading(words_of(node.type).name, node.id);
        text("Title", "What the canvas calls it. It may be empty.", node.title);
        const std::span<const std::string_view> keys = source::fields_of(node.type);
        for (const std::string_view key : keys) describe_value(node, key);
        for (const std::string_view key : keys) describe_list(node, key);
    }

    void describe(source::Behaviour& canvas) {
        heading("Behaviour", canvas.id);
        add(note_field("Nodes", "How many there are on its canvas.", QString::number(canvas.nodes.size())));
    }

    void describe(source::CanvasComment& comment) {
        section_ = "Comment";
        text("Text", "The first line is its heading.", comment.text, Field::Type::paragraph);
    }

    void describe(source::BehaviourTransition& transition) {
        using Mode = behaviour::TransitionMode;
        section_ = "Transition";
        one_of("Does", "An interruption keeps the state that it leaves on a stack, to be resumed.",
               {"go to a state", "interrupt (push)", "resume (pop)", "end in success", "end in failure"},
               transition.mode);
        const Link link = Link::parse(id_).value();
        const Node* machine = find_node(file_, link.node);
        if (machine->type != NodeType::machine) machine = parent_of(*canvas_of(file_, link.node), link.node);
        if (transition.mode <= Mode::push && machine != nullptr) {
            Choices states;
            for (const Id& state : machine->children) states.push_back({state});
            choice("To", "The state that it enters.", states, transition.to);
        }
        one_of("On", "How the state's child must have ended.",
               {"any time", "success", "failure", "either end"}, transition.on);
        number("After", "The least time in the state.", kSeconds, transition.after);
        number("By chance", "Above 0, it is taken by chance: this often a second, times its degree.",
               {"a second", 0, 1e6, 0.1}, transition.rate);
        if (!transition.fuzzy.empty())
            number("Threshold", "The least degree that takes it. The degree is the lowest of the curves.",
                   {"of 1", 0, 1, 0.05}, transition.threshold);
        section_ = "When";
        conditions("All must hold.", transition.when, variables());
        considerations("Fuzzy term", transition.fuzzy);
    }

    void describe(source::BehaviourWire& wire) {
        section_ = "Wire";
        number("Weight", "Above 0 it excites, and below 0 it inhibits.", {"times", -1e6, 1e6, 0.1},
               wire.weight);
        curve("What the wire makes of its signal.", {.curve = &wire.curve});
    }

    void describe(source::BehaviourKey& key) {
        heading("Key", key.id);
        text("Label", "For sentences, such as \"my health\". Empty to use the id.", key.label);
        describe_type(key, "Starts as");
        flag("Team", "One value for the whole team.", key.team);
        flag("Game writes it", "So nothing in the file needs to.", key.input);
    }

    void describe(std::optional<source::BehaviourMotive>& motive, const std::string& key) {
        add(flag_field(
            "Motive", "A need: 1 is content, and it sinks to 0. Smart objects advertise what they do for it.",
            motive.has_value(), edit<bool>([&motive, key](bool on) {
                motive = on ? std::optional(source::BehaviourMotive{key, 0.01F}) : std::nullopt;
            })));
        if (!motive) return;
        section_ = "Urgency";
        number("Decay", "How much it sinks.", {"a second", 0, 1e6, 0.005}, motive->decay);
        curve("How urgent it is at each value.",
              {.curve = &motive->urgency, .key = key, .falls_when_empty = true});
    }

    void describe(source::BehaviourAction& action) {
        heading("Action", action.id);
        add(words_field("Writes", "The keys that the game writes while it does this.", action.writes,
                        edit<Words>([&action](const Words& keys) { action.writes = keys; }),
                        choices_of(file_.blackboard)));
        describe_parameters("Parameter", action.parameters, true);
    }

    void describe(source::ScenarioStandIn& stand_in) {
        section_ = "In the scenario";
        number("Takes", "The scenario only pretends to do this action, for this long.", kSeconds,
               stand_in.seconds);
        flag("Fails", "How the pretence ends.", stand_in.fails);
    }

    void describe(source::BehaviourRelation& relation) {
        heading("Relation", relation.id);
        describe_parameters("Field", relation.fields, false);
    }

    void describe(source::ScenarioAgent& agent) {
        heading("Agent", agent.id);
        choice("Behaviour", "What it runs.", choices_of(file_.behaviours), agent.behaviour);
        text("Team", "Agents of other teams are its enemies.", agent.team);
        choice("Starts at", "A node of the level.", level_nodes("a position"), agent.node);
        if (agent.node.empty()) point("Position", "Where it starts.", agent.position);
        number("Facing", "Anticlockwise from above. 0° is along -Z.", {"°", -360, 360, 15}, agent.facing);
        number("Speed", "Its top speed.", {"m/s", 0.01, 100, 0.5}, agent.speed);
        writes("Starts with", agent.set, Values::plain);
    }

    void describe(source::ScenarioStimulus& stimulus) {
        heading("Stimulus", stimulus.id);
        text("Kind", "Vehicles sense it through the keys KIND-left and KIND-right.", stimulus.kind);
        point("Position", "Where it is.", stimulus.position);
        number("Reach", "Where it has half its strength.", {"m", 0.01, 1e6, 0.5}, stimulus.reach);
    }

    void describe(source::ScenarioFlag& flag) {
        heading("Flag", flag.id);
        text("Team", "Whose it is.", flag.team);
        choice("Home", "The node of the level where it stands.", level_nodes(nullptr), flag.node);
    }

    void describe(source::ScenarioEvent& event) {
        heading("Event", event.id);
        number("Time", "When it happens.", kSeconds, event.time);
        choice("Agent", "Whose keys it writes.", choices_of(file_.scenario.agents, "all"), event.agent);
        writes("Sets", event.set, Values::plain);
    }

    void describe(source::BehaviourScenario& scenario) {
        section_ = "Scenario";
        text("Level", "The level that the agents run in. With none, the ground is an open plane.",
             scenario.level, Field::Type::file);
        if (const Backdrop* backdrop = document_.backdrop())
            choice("Profile", "The agent of the level whose navmesh they walk.",
                   choices_of(backdrop->bake->profiles, "the first"), scenario.profile);
        count("Rate", "How often the agents think.", {"ticks/s", 1, 1000}, scenario.rate);
        count("Length", "Of a run from the command line. The editor runs on.",
              {"ticks", 0, source::kMaxScenarioTicks}, scenario.ticks);
        section_ = "Senses";
        number("Sight", "How far agents see.", {"m", 0, 1e4, 1}, scenario.senses.sight);
        number("Field of view", "From edge to edge.", {"°", 0, 360, 10}, scenario.senses.field_of_view);
        number("Memory", "How long until an enemy is forgotten.", {"s", 0.01, 1e6, 1},
               scenario.senses.memory);
    }

private:
    std::vector<source::Variable> variables() const { return source::variables_of(file_.blackboard); }

    Choices level_nodes(const char* none) const {
        const Backdrop* backdrop = document_.backdrop();
        return choices_of(
            backdrop != nullptr ? std::span(backdrop->bake->nodes) : std::span<const source::Node>(), none);
    }

    void describe_value(Node& node, std::string_view key) {
        const auto* worded = std::ranges::find_if(
            kWordings, [&](const Wording& each) { return each.type == node.type && each.key == key; });
        if (key == "seconds") number(worded->label, worded->tooltip, kSeconds, node.seconds);
        if (key == "count") count(worded->label, worded->tooltip, {"times", 0, 1e6}, node.count);
        if (key == "key") {
            choice(worded->label, worded->tooltip,
                   node.type == NodeType::option ? keys_of_type({KeyType::number, KeyType::choice}, "none")
                                                 : keys_of_type({KeyType::number, KeyType::flag}),
                   node.key);
        }
        if (key == "do") describe_call(node);
        if (key == "behaviour")
            choice("Runs", "Another behaviour of this file.", choices_of(file_.behaviours), node.behaviour);
        if (key == "abort") {
            one_of("Aborts", "What it stops when its conditions change.",
                   {"nothing", "its own child", "later branches", "both"}, node.abort);
        }
        if (key == "reactive")
            flag("Reactive", "It looks at its earlier children again on every tick.", node.reactive);
        if (key == "remember")
            flag("Remembers", "After a failure it starts again at the child that failed.", node.remember);
        if (key == "final") flag("Final", "It is meant to have no way out.", node.final);
        if (key == "failures")
            count("Failures", "How many end it. With 0, as many as rule success out.", {"times", 0, 1e6},
                  node.failures);
        if (key == "weight") number("Weight", "Multiplies its score.", kTimes, node.weight);
        if (key == "cost")
            number("Cost", "A plan is the cheapest run of steps.", {"points", 0, 1e6, 1}, node.cost);
        if (key == "inertia")
            number("Inertia", "The share that is added to the running option's score.", kTimes, node.inertia);
        if (key == "falloff" && !node.key.empty())
            number("Falloff", "An object's score is divided by 1 + falloff × distance.",
                   {"a metre", 0, 1e6, 0.01}, node.falloff);
        if (key == "threshold") number("Threshold", "The least sum that fires it.", kSignal, node.threshold);
        if (key == "bias") number("Bias", "What it gives with no signal.", kSignal, node.bias);
    }

    void describe_list(Node& node, std::string_view key) {
        const Values allowed = node.type == NodeType::rule ? Values::in_rule : Values::with_keys;
        if (key == "when" || key == "wants") {
            section_ = key == "wants" ? "Wants" : node.type == NodeType::step ? "Needs" : "When";
            conditions("All must hold.", key == "wants" ? node.wants : node.when, variables());
        }
        if (key == "set") writes("Sets", node.set, allowed);
        if (key == "add") writes("Adds", node.add, allowed, true);
        if (key == "considerations") considerations("Consideration", node.considerations);
        if (key == "match") describe_facts("Pattern", node.match, true);
        if (key == "assert") describe_facts("Assertion", node.asserts, false);
        if (key == "retract") describe_facts("Retraction", node.retracts, false);
    }

    void describe_call(Node& node) {
        Choices actions = choices_of(file_.actions);
        for (const source::BehaviourAction& action : behaviour::built_in_actions()) {
            if (find_by_id(file_.actions, action.id) == nullptr)
                actions.push_back({action.id, to_qt(action.id) + " (built in)"});
        }
        choice("Does", "One of the file's actions, or one that scenarios carry out by themselves.", actions,
               node.action, [&node](const std::string& action) {
                   node.action = action;
                   node.with.clear();
               });
        const source::BehaviourAction* action = find_by_id(file_.actions, node.action);
        section_ = "With";
        arguments(action != nullptr ? std::span(action->parameters) : std::span<const source::BehaviourKey>(),
                  node.with, Values::with_keys);
    }

    void describe_facts(const char* noun, std::vector<source::BehaviourFact>& facts, bool are_patterns) {
        std::vector<source::Variable> bound;
        for (std::size_t index = 0; index < facts.size(); ++index) {
            source::BehaviourFact& fact = facts[index];
            section_ = QString("%1 %2").arg(noun).arg(index + 1);
            Choices relations = choices_of(file_.relations);
            relations.push_back({"", "remove it"});
            choice("Fact", "The relation.", relations, fact.relation,
                   [&facts, index](const std::string& relation) {
                       facts[index] = {relation};
                       if (relation.empty()) facts.erase(facts.begin() + static_cast<std::ptrdiff_t>(index));
                   });
            const source::BehaviourRelation* relation = find_by_id(file_.relations, fact.relation);
            const auto fields =
                relation != nullptr ? std::span(relation->fields) : std::span<const source::BehaviourKey>();
            arguments(fields, fact.fields, Values::in_rule);
            if (!are_patterns) {
                one_of("For", "Who learns or forgets it.", {"itself", "its team", "everyone"}, fact.audience);
                continue;
            }
            flag("Absent", "The rule matches only while no such fact exists.", fact.absent);
            for (source::Variable field : source::variables_of(fields)) {
                const source::BehaviourBinding* given = find_by_id(fact.fields, field.id);
                const auto* name = given != nullptr ? std::get_if<std::string>(&given->value) : nullptr;
                if (name == nullptr || !name->starts_with('?') || find_by_id(bound, *name) != nullptr)
                    continue;
                field.id = field.label = *name;
                bound.push_back(std::move(field));
            }
            if (!bound.empty() || !fact.where.empty())
                conditions("On the variables of this and earlier patterns.", fact.where, bound);
        }
        section_ = facts.empty() ? QString(noun) + "s" : "More " + QString(noun).toLower() + "s";
        choice("", "One more fact.",
               choices_of(file_.relations,
                          file_.relations.empty() ? "add a relation to the file first" : "add a fact…"),
               "", [&facts](const std::string& relation) {
                   if (!relation.empty()) facts.push_back({relation});
               });
    }

    void describe_type(source::BehaviourKey& key, const char* initial) {
        Choices types;
        for (const std::string_view name : source::kKeyTypeNames) types.push_back({std::string(name)});
        choice("Type", "What it holds.", types, types[static_cast<std::size_t>(key.type)].value,
               [&key](const std::string& name) {
                   key.type = static_cast<KeyType>(std::ranges::find(source::kKeyTypeNames, name) -
                                                   source::kKeyTypeNames.begin());
                   key.choices = key.type == KeyType::choice ? Words{"first", "second"} : Words();
                   key.initial.reset();
               });
        if (key.type == KeyType::number) text("Unit", "For sentences, such as m or %.", key.unit);
        if (key.type == KeyType::choice) {
            add(words_field("Choices", "With commas between them.", key.choices,
                            edit<Words>([&key](const Words& words) { key.choices = words; })));
        }
        if (initial == nullptr) return;
        value(initial, "Empty for 0, false or the first choice.", key, Values::plain,
              key.initial ? &*key.initial : nullptr,
              [&key](std::optional<source::BehaviourValue> typed) { key.initial = std::move(typed); });
    }

    void describe_parameters(const char* noun, std::vector<source::BehaviourKey>& all, bool of_action) {
        for (std::size_t index = 0; index < all.size(); ++index) {
            section_ = QString("%1 %2").arg(noun).arg(index + 1);
            const Setter<std::string> remove = edit<std::string>([&all, index](const std::string&) {
                all.erase(all.begin() + static_cast<std::ptrdiff_t>(index));
            });
            add(text_field(
                "Name", "Clear it to remove it.", all[index].id,
                [&document = document_, owner = id_, from = all[index].id, remove](const std::string& name) {
                    if (name.empty()) return remove(name);
                    document.edit("Rename", [&](File& file) {
                        rename_parameter(file, owner, from, name);
                        return Ids();
                    });
                }));
            describe_type(all[index], of_action ? "Default" : nullptr);
            if (of_action) flag("Output", "It names a key that the action writes.", all[index].output);
        }
        button(QString("Add ") + noun, "One more value that it takes.", [&all] {
            all.push_back(
                {numbered("value", [&](const std::string& id) { return find_by_id(all, id) != nullptr; })});
        });
    }
};

/// Puts an element into a list, or with none takes out the one of this id.
template <class T>
void put(std::vector<T>& list, const std::string& id, const std::optional<T>& element) {
    T* earlier = find_by_id(list, id);
    if (element && earlier != nullptr) *earlier = *element;
    if (element && earlier == nullptr) list.push_back(*element);
    if (!element) std::erase_if(list, [&](const T& each) { return each.id == id; });
}

/// An element, and what the file holds about it elsewhere.
template <class T>
struct Draft {
    T element;
    std::optional<source::BehaviourMotive> motive;
    source::ScenarioStandIn stand_in;
};

/// The built-in actions that go to a node or walk a route get the level's as their choices.
void declare_action(File& file, const std::string& id, const Backdrop* backdrop) {
    if (find_by_id(file.actions, id) != nullptr) return;
    declare_built_in(file, kActionPrefix + id);
    source::BehaviourAction* action = find_by_id(file.actions, id);
    if (action == nullptr || backdrop == nullptr || !backdrop->bake->opened) return;
    const nav::Asset& level = *backdrop->bake->opened;
    Words routes;
    for (std::uint32_t route = 0; route < level.route_count(); ++route)
        routes.emplace_back(level.route(route).id);
    for (source::BehaviourKey& parameter : action->parameters) {
        if (parameter.id == "node" && level.node_count() > 0)
            parameter.choices = source::ids_of(backdrop->bake->nodes);
        if (parameter.id == "route" && !routes.empty()) parameter.choices = routes;
    }
}

template <class T>
void store(File& file, const Id& id, Draft<T> draft, const Backdrop* backdrop) {
    if constexpr (std::is_same_v<T, source::BehaviourTransition>) {
        if (draft.element.mode > behaviour::TransitionMode::push) draft.element.to.clear();
    }
    const Subject subject = find_subject(file, id);
    if (!std::holds_alternative<T*>(subject)) return;
    *std::get<T*>(subject) = draft.element;
    if constexpr (std::is_same_v<T, Node>) declare_action(file, draft.element.action, backdrop);
    if constexpr (std::is_same_v<T, source::BehaviourKey>) put(file.motives, draft.element.id, draft.motive);
    if constexpr (std::is_same_v<T, source::BehaviourAction>) {
        const bool is_usual = draft.stand_in == source::ScenarioStandIn{draft.element.id};
        if (!is_usual || find_by_id(file.scenario.stand_ins, draft.element.id) != nullptr)
            put(file.scenario.stand_ins, draft.element.id, std::optional(draft.stand_in));
    }
}

template <class T>
Form form_of(BehaviourDocument& document, const Id& id, const T& element) {
    const auto draft = std::make_shared<Draft<T>>(Draft<T>{element});
    Describer describer(document, id, [&document, id, draft] {
        document.edit("Change", [&](File& file) {
            store(file, id, *draft, document.backdrop());
            return Ids();
        });
    });
    describer.describe(draft->element);
    if constexpr (std::is_same_v<T, source::BehaviourKey>) {
        if (const auto* motive = find_by_id(document.file().motives, element.id)) draft->motive = *motive;
        if (element.type == KeyType::number || draft->motive) describer.describe(draft->motive, element.id);
    }
    if constexpr (std::is_same_v<T, source::BehaviourAction>) {
        const auto* stand_in = find_by_id(document.file().scenario.stand_ins, element.id);
        draft->stand_in = stand_in != nullptr ? *stand_in : source::ScenarioStandIn{element.id};
        const std::vector<source::BehaviourAction> built_in = behaviour::built_in_actions();
        if (find_by_id(built_in, element.id) == nullptr) describer.describe(draft->stand_in);
    }
    return describer.take();
}

Form scenario_form(BehaviourDocument& document) {
    const auto scenario = std::make_shared<source::BehaviourScenario>(document.file().scenario);
    Describer describer(document, {}, [&document, scenario] {
        document.edit("Change Scenario", [&](File& file) {
            file.scenario = *scenario;
            return Ids();
        });
    });
    describer.describe(*scenario);
    return describer.take();
}

}  // namespace

Form make_form(BehaviourDocument& document, const Id& id) {
    if (id.empty()) return scenario_form(document);
    return std::visit(
        [&]<class T>(const T& subject) -> Form {
            if constexpr (std::is_pointer_v<T>) {
                return form_of(document, id, *subject);
            } else {
                return {{note_field("Link", "To reorder children, drag them up or down.",
                                    "Delete it to set the child loose.")}};
            }
        },
        find_subject(const_cast<File&>(document.file()), id));
}

}  // namespace ovenbird::editor::behaviours
