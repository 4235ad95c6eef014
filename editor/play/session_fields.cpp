// What the inspector shows during play. None of it changes the level's file.
#include "editor/play/session.h"
#include "editor/shell/text.h"

namespace ovenbird::editor::play {
namespace {

struct Compass {
    const char* name;
    Vec3 direction;
};
constexpr std::array<Compass, 5> kOneWays{{{"no", {}},
                                           {"toward +X", {1, 0, 0}},
                                           {"toward -X", {-1, 0, 0}},
                                           {"toward +Z", {0, 0, 1}},
                                           {"toward -Z", {0, 0, -1}}}};
const Quantity kCost{"times", 0.1, 1000, 0.5};

/// Gives a heading to the rows that have none yet.
void end_section(std::vector<Field>& fields, const QString& heading) {
    for (Field& field : fields) {
        if (field.section.isEmpty()) field.section = heading;
    }
}

std::vector<Choice> flow_fields_of(const nav::Asset& asset) {
    std::vector<Choice> choices{{"", "none"}};
    for (std::uint32_t field = 0; field < asset.flow_field_count(); ++field)
        choices.push_back({std::string(asset.flow_field(field).id)});
    return choices;
}

}  // namespace

std::vector<Field> Session::fields() {
    std::vector<Field> fields;
    add_state_fields(fields);
    if (!sandbox_->walkers().empty()) add_order_fields(fields);
    selection_.empty() ? add_world_fields(fields) : add_trait_fields(fields);
    return fields;
}

void Session::add_state_fields(std::vector<Field>& fields) const {
    if (selection_.size() == 1) {
        const crowd::AgentInfo agent = sandbox_->crowd().agent(sandbox_->walkers().at(selection_[0]).id);
        fields.push_back(
            note_field("State", "What the crowd reports to the game.", crowd::to_string(agent.state)));
        fields.push_back(note_field("Reason", "Why it is in that state.", reason_of(agent)));
        fields.push_back(note_field("Speed", "How fast it moves now.",
                                    QString("%1 m/s").arg(plan_length(agent.velocity), 0, 'f', 1)));
        fields.push_back(note_field("To go", "What is left of its path.",
                                    QString("%1 m").arg(agent.remaining, 0, 'f', 1)));
        return end_section(fields, QString("Agent %1").arg(selection_[0]));
    }
    std::array<int, 5> counts{};
    for (const auto& [number, walker] : sandbox_->walkers()) {
        if (selection_.empty() || std::ranges::binary_search(selection_, number))
            ++counts.at(static_cast<std::size_t>(sandbox_->crowd().agent(walker.id).state));
    }
    constexpr std::array kStates{"Idle", "Running", "Waiting", "Blocked", "Arrived"};
    for (std::size_t state = 0; state < counts.size(); ++state)
        fields.push_back(
            note_field(kStates[state], "How many are in this state.", QString::number(counts[state])));
    end_section(fields, selection_.empty() ? "All agents" : QString("%1 agents").arg(selection_.size()));
}

void Session::add_order_fields(std::vector<Field>& fields) {
    const nav::Asset& asset = sandbox_->asset();
    // A menu shows an order only while all have it, so that choosing it again reaches the others.
    const auto shared_id = [this](Order::Kind kind) {
        std::set<std::string> ids;
        for (const WalkerNumber number : addressed()) {
            const Order& order = sandbox_->walkers().at(number).order;
            ids.insert(order.kind == kind ? order.id : "");
        }
        return ids.size() == 1 ? *ids.begin() : "";
    };
    const auto offer = [&](const char* label, const char* tooltip, Order::Kind kind,
                           std::vector<Choice> choices) {
        if (choices.size() == 1) return;
        fields.push_back(choice_field(label, tooltip, std::move(choices), shared_id(kind),
                                      [this, kind](const std::string& id) {
                                          give({.kind = id.empty() ? Order::Kind::none : kind, .id = id});
                                      }));
    };
    std::vector<Choice> routes{{"", "none"}};
    for (std::uint32_t route = 0; route < asset.route_count(); ++route) {
        if (sandbox_->live().mesh().has_route(route)) routes.push_back({std::string(asset.route(route).id)});
    }
    offer("Patrol", "Walk one of the level's routes.", Order::Kind::patrol, std::move(routes));
    offer("Flow field", "Follow a baked field to its nearest goal.", Order::Kind::field,
          flow_fields_of(asset));

    std::set<std::string> types;
    for (std::uint32_t node = 0; node < asset.node_count(); ++node) types.emplace(asset.node(node).type);
    std::vector<Choice> choices{{"", "choose a type"}};
    for (const std::string& type : types) choices.push_back({type});
    if (!types.empty()) {
        fields.push_back(choice_field(
            "Nearest free",
            "Claim the nearest node of a type that has room, and walk there. The next order releases it.",
            choices, "", [this](const std::string& type) { send_to_nearest(type); }));
    }
    fields.push_back(button_field("Roam as a Flock", "Keep together, with no leader and no target.",
                                  [this] { give({Order::Kind::flock}); }));
    fields.push_back(button_field("Stop", "Brake, and drop the order.", [this] { give({}); }));
    end_section(fields, "Orders");
}

void Session::add_trait_fields(std::vector<Field>& fields) {
    const nav::Asset& asset = sandbox_->asset();
    const Traits& traits = sandbox_->walkers().at(selection_.front()).traits;
    const auto change = [this]<class T>(std::function<void(Traits&, const T&)> edit) -> Setter<T> {
        return [this, edit = std::move(edit)](const T& value) {
            for (const WalkerNumber number : selection_) {
                Traits changed = sandbox_->walkers().at(number).traits;
                edit(changed, value);
                sandbox_->set_traits(number, changed);
            }
        };
    };
    const auto number = [&](const char* label, const char* tooltip, const Quantity& range,
                            float Traits::* member) {
        fields.push_back(number_field(label, tooltip, range, traits.*member,
                                      change(std::function([member](Traits& each, const double& value) {
                                          each.*member = static_cast<float>(value);
                                      }))));
    };
    number("Top speed", "It goes no faster.", {"m/s", 0.1, 30, 0.5}, &Traits::speed);
    number("Turning radius", "Of its tightest turn, from the next time that it is told to drive.",
           {"m", 0.2, 100, 0.5}, &Traits::turning_radius);
    fields.push_back(
        flag_field("Waits at gates", "It takes the way through a closed gate even when there is another.",
                   traits.waits_at_gates,
                   change(std::function([](Traits& each, const bool& on) { each.waits_at_gates = on; }))));
    end_section(fields, "Movement");

    std::vector<Choice> areas;
    for (std::uint32_t area = 0; area < asset.area_count(); ++area)
        areas.push_back({std::string(asset.area(area).name)});
    if (asset.find_area(chosen_area_) == nav::kNone) chosen_area_ = areas.front().value;
    const std::string area = chosen_area_;
    const AreaOpinion opinion = traits.areas.contains(area) ? traits.areas.at(area) : AreaOpinion();
    fields.push_back(choice_field("Of the area", "The area that the next three rows are about.", areas, area,
                                  [this](const std::string& name) { chosen_area_ = name; }));
    fields.push_back(flag_field(
        "Knows it", "Of an unknown area it uses only what it has discovered. The rest is drawn dark.",
        opinion.known,
        change(std::function([area](Traits& each, const bool& on) { each.areas[area].known = on; }))));
    fields.push_back(number_field("Own cost", "What a metre of the area costs this agent.", kCost,
                                  opinion.cost.value_or(sandbox_->overlay().area_cost(asset.find_area(area))),
                                  change(std::function([area](Traits& each, const double& cost) {
                                      each.areas[area].cost = static_cast<float>(cost);
                                  }))));
    std::vector<Choice> ways;
    for (const Compass& way : kOneWays) ways.push_back({way.name});
    fields.push_back(choice_field("One way", "It takes no step in the area against this direction.", ways,
                                  std::ranges::find(kOneWays, opinion.one_way, &Compass::direction)->name,
                                  change(std::function([area](Traits& each, const std::string& name) {
                                      each.areas[area].one_way =
                                          std::ranges::find(kOneWays, name, &Compass::name)->direction;
                                  }))));
    number("Discovers within", "How far around it unknown ground becomes known. With 0 it learns nothing.",
           {"m", 0, 200, 1}, &Traits::sight);
    number("Forgets after", "How long a discovery lasts once it has moved on. 0 for ever.", {"s", 0, 3600, 5},
           &Traits::memory);
    fields.push_back(button_field("Forget", "Drop its discoveries, and the places that it avoids.", [this] {
        for (const WalkerNumber each : selection_) sandbox_->forget(each);
    }));
    end_section(fields, "Knowledge");
}

void Session::add_world_fields(std::vector<Field>& fields) {
    const nav::Asset& asset = sandbox_->asset();
    for (std::uint32_t gate = 0; gate < asset.gate_count(); ++gate) {
        fields.push_back(flag_field(to_qt(asset.gate(gate).id), "A gate closes once nobody is in it.",
                                    stand_of(gate) == Gates::Stand::open,
                                    [this, gate](bool open) { sandbox_->set_gate_open(gate, open); }));
    }
    end_section(fields, "Open gates");
    for (std::uint32_t area = 0; area < asset.area_count(); ++area) {
        fields.push_back(number_field(to_qt(asset.area(area).name), "Agents plan again when a cost changes.",
                                      kCost, sandbox_->overlay().area_cost(area), [this, area](double cost) {
                                          sandbox_->overlay().set_area_cost(area, static_cast<float>(cost));
                                      }));
    }
    end_section(fields, "Area costs");
    fields.push_back(
        number_field("Stream within", "Only the tiles this near to an agent stay loaded. 0 keeps all.",
                     {"m", 0, 10000, 5}, sandbox_->streaming(),
                     [this](double metres) { sandbox_->set_streaming(static_cast<float>(metres)); }));
    if (asset.flow_field_count() > 0) {
        fields.push_back(choice_field("Draw field", "The flow field whose arrows are drawn.",
                                      flow_fields_of(asset), chosen_field_,
                                      [this](const std::string& id) { chosen_field_ = id; }));
    }
    fields.push_back(note_field(
        "Searched",
        "The polygons that path searches went through in the last step. Longer searches go on in the next.",
        QString("%1 of %2").arg(sandbox_->crowd().searched()).arg(crowd::CrowdSettings().search_budget)));
    end_section(fields, "Level");
}

}  // namespace ovenbird::editor::play
