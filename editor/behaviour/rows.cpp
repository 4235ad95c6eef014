#include "editor/behaviour/rows.h"

#include <fmt/core.h>

#include "editor/conditions/condition_menus.h"
#include "editor/plot/curve_editor.h"
#include "editor/shell/text.h"
#include "formats/common/text.h"

namespace ovenbird::editor::behaviours {
namespace {

using behaviour::KeyType;
using source::BehaviourValue;

std::optional<double> number_from(const QString& text) {
    const std::optional<double> number = parse_number(text.trimmed().toStdString());
    return number && std::abs(*number) <= source::kNumberRange.high ? number : std::nullopt;
}

BehaviourValue first_value(const source::BehaviourKey& key) {
    if (key.type == KeyType::flag) return true;
    if (key.type == KeyType::point) return Vec3();
    if (key.type == KeyType::choice) return key.choices.empty() ? "" : key.choices.front();
    return 1.0;
}

/// Every answer is made afresh from the document, so a widget outlives any one form.
class SlotAccess {
public:
    SlotAccess(BehaviourDocument& document, const std::string& address)
        : document_(&document), index_(std::stoul(address)), id_(address.substr(address.find(' ') + 1)) {}

    /// Nothing happens when the slot is gone.
    void use(const std::function<void(Slot&)>& read) const { visit(read, false); }
    void change(const QString& name, const std::function<void(Slot&)>& write) const {
        document_->as_one_step(name, [&] { visit(write, true); });
    }

private:
    void visit(const std::function<void(Slot&)>& visitor, bool commits) const {
        Form form = make_form(*document_, id_);
        if (index_ >= form.slots.size()) return;
        visitor(form.slots[index_]);
        if (commits) form.commit();
    }

    BehaviourDocument* document_;
    std::size_t index_;
    Id id_;
};

QWidget* make_condition_editor(BehaviourDocument& document, const SlotAccess& access) {
    auto* menus = new ConditionMenus;
    menus->on_change = [access](const source::Conditions& conditions) {
        access.change("Change Condition", [&](Slot& slot) {
            if (slot.conditions != nullptr) *slot.conditions = conditions;
        });
    };
    const auto follow = [access, menus] {
        access.use([menus](Slot& slot) {
            if (slot.conditions != nullptr) menus->show_conditions(*slot.conditions, slot.variables);
        });
    };
    QObject::connect(&document, &Document::changed, menus, follow);
    follow();
    return menus;
}

std::optional<double> live_value(const Recording* recording, const std::string& key) {
    if (recording == nullptr || recording->watched >= recording->now().frame.agents.size())
        return std::nullopt;
    const std::vector<float>& values = recording->now().frame.agents[recording->watched].blackboard;
    const auto index = static_cast<std::size_t>(recording->scenario().asset().find_key(key));
    return index < values.size() ? std::optional<double>(values[index]) : std::nullopt;
}

QWidget* make_curve_editor(BehaviourDocument& document, const SlotAccess& access) {
    auto* editor = new CurveEditor;
    editor->on_change = [access](const QList<QPointF>& points) {
        access.change("Change Curve", [&](Slot& slot) {
            if (slot.curve == nullptr) return;
            slot.curve->clear();
            for (const QPointF point : points)
                slot.curve->push_back({static_cast<float>(point.x()), static_cast<float>(point.y())});
        });
    };
    const auto follow = [&document, access, editor] {
        access.use([&](Slot& slot) {
            if (slot.curve == nullptr) return;
            QList<QPointF> points;
            for (const behaviour::CurvePoint point : *slot.curve) points.append({point.x, point.y});
            if (points.empty())
                points = {{0, slot.falls_when_empty ? 1.0 : 0.0}, {1, slot.falls_when_empty ? 0.0 : 1.0}};
            editor->show_curve(points, slot.key.empty() ? "signal" : to_qt(slot.key),
                               live_value(document.recording(), slot.key));
        });
    };
    for (const auto signal : {&Document::changed, &Document::fields_changed})
        QObject::connect(&document, signal, editor, follow);
    follow();
    return editor;
}

}  // namespace

QWidget* make_slot_editor(BehaviourDocument& document, const Field& field) {
    const auto& address = std::get<std::string>(field.value);
    const SlotAccess access(document, address.substr(1));
    return address.front() == '?' ? make_condition_editor(document, access)
                                  : make_curve_editor(document, access);
}

std::string value_to_text(const BehaviourValue& value) {
    if (const auto* reference = std::get_if<source::BlackboardRef>(&value)) return "{" + reference->key + "}";
    if (const auto* point = std::get_if<Vec3>(&value))
        return fmt::format("{}, {}, {}", point->x, point->y, point->z);
    if (const auto* number = std::get_if<double>(&value)) return fmt::format("{}", *number);
    if (const auto* flag = std::get_if<bool>(&value)) return *flag ? "true" : "false";
    return std::get<std::string>(value);
}

std::optional<BehaviourValue> value_from_text(const std::string& text, const source::BehaviourKey& type,
                                              bool in_rule) {
    if (text.size() > 2 && text.front() == '{' && text.back() == '}')
        return source::BlackboardRef{text.substr(1, text.size() - 2)};
    if (in_rule && text.size() > 1 && text.front() == '?') return text;
    if (type.type == KeyType::choice && std::ranges::count(type.choices, text) > 0) return text;
    if (type.type == KeyType::flag && (text == "true" || text == "false")) return text == "true";
    std::vector<double> numbers;
    for (const QString& part : to_qt(text).split(u',')) {
        const std::optional<double> number = number_from(part);
        if (!number) return std::nullopt;
        numbers.push_back(*number);
    }
    if (type.type == KeyType::number && numbers.size() == 1) return numbers[0];
    if (type.type != KeyType::point || numbers.size() != 3) return std::nullopt;
    return Vec3{static_cast<float>(numbers[0]), static_cast<float>(numbers[1]),
                static_cast<float>(numbers[2])};
}

void Rows::add(Field field) {
    field.section = section_;
    form_.fields.push_back(std::move(field));
}

void Rows::text(const char* label, const char* tooltip, std::string& value, Field::Type type) {
    add(text_field(label, tooltip, value,
                   edit<std::string>([&value](const std::string& typed) { value = typed; }), type));
}

void Rows::flag(const char* label, const char* tooltip, bool& value) {
    add(flag_field(label, tooltip, value, edit<bool>([&value](bool on) { value = on; })));
}

void Rows::number(const char* label, const char* tooltip, const Quantity& range, float& value) {
    add(number_field(label, tooltip, range, value, edit<double>([&value, range](double typed) {
                         // The float nearest to a limit may lie just outside it.
                         value = static_cast<float>(typed);
                         if (value < range.low) value = std::nextafter(value, HUGE_VALF);
                     })));
}

void Rows::count(const char* label, const char* tooltip, Quantity range, std::uint32_t& value) {
    range.step = 1;
    range.whole = true;
    add(number_field(label, tooltip, range, value,
                     edit<double>([&value](double typed) { value = static_cast<std::uint32_t>(typed); })));
}

void Rows::point(const char* label, const char* tooltip, Vec3& value) {
    add(vector_field(label, tooltip, {"m"}, value, edit<Vec3>([&value](Vec3 typed) { value = typed; })));
}

void Rows::choice(const QString& label, const char* tooltip, Choices choices, const std::string& value,
                  Setter<std::string> set) {
    if (std::ranges::count(choices, value, &Choice::value) == 0)
        choices.insert(choices.begin(), {value, value.empty() ? "choose…" : to_qt(value) + " (missing)"});
    add(choice_field(label, tooltip, std::move(choices), value, edit(std::move(set))));
}

void Rows::choice(const char* label, const char* tooltip, Choices choices, std::string& value) {
    choice(label, tooltip, std::move(choices), value,
           [&value](const std::string& chosen) { value = chosen; });
}

void Rows::button(const QString& label, const char* tooltip, std::function<void()> change) {
    add(button_field(label, tooltip, [change = std::move(change), commit = form_.commit] {
        change();
        commit();
    }));
}

Rows::Choices Rows::keys_of_type(std::initializer_list<KeyType> types, const char* none) const {
    std::vector<source::BehaviourKey> keys = file_.blackboard;
    std::erase_if(keys,
                  [&](const source::BehaviourKey& key) { return std::ranges::count(types, key.type) == 0; });
    return choices_of(keys, none);
}

void Rows::value(const QString& label, const QString& tooltip, const source::BehaviourKey& type,
                 Values allowed, const BehaviourValue* held,
                 std::function<void(std::optional<BehaviourValue>)> set) {
    constexpr std::array kWanted{"a number", "true or false", "one of its choices", "x, y, z"};
    Choices choices;
    if (type.type == KeyType::flag && !type.output) choices = {{"true"}, {"false"}};
    for (const std::string& each : type.choices) choices.push_back({each});
    for (const Choice& key : allowed == Values::plain ? Choices() : keys_of_type({type.type}))
        choices.push_back({"{" + key.value + "}"});
    const QString wanted = QString(kWanted.at(static_cast<std::size_t>(type.type))) +
                           (allowed == Values::plain ? "" : ", or {key} for a key's value") +
                           (allowed == Values::in_rule ? ", or a ?variable" : "");
    add(choice_field(label, tooltip + " It takes " + wanted + ".", choices,
                     held != nullptr ? value_to_text(*held) : "",
                     edit<std::string>([=, &document = document_](const std::string& text) {
                         const std::optional<BehaviourValue> typed =
                             value_from_text(text, type, allowed == Values::in_rule);
                         if (typed || text.empty()) return set(typed);
                         Q_EMIT document.message(QString("%1 takes %2.").arg(label, wanted));
                     }),
                     choices.empty() ? Field::Type::text : Field::Type::open_choice));
}

void Rows::arguments(std::span<const source::BehaviourKey> parameters, source::BehaviourBindings& given,
                     Values allowed) {
    for (const source::BehaviourKey& parameter : parameters) {
        const source::BehaviourBinding* held = source::find_by_id(given, parameter.id);
        value(to_qt(parameter.id), "Clear it to give none.", parameter, allowed,
              held != nullptr ? &held->value : nullptr,
              [&given, id = parameter.id](const std::optional<BehaviourValue>& typed) {
                  source::BehaviourBinding* earlier = source::find_by_id(given, id);
                  if (typed && earlier != nullptr) earlier->value = *typed;
                  if (typed && earlier == nullptr) given.push_back({id, *typed});
                  if (!typed) std::erase_if(given, [&](const auto& each) { return each.id == id; });
              });
    }
    for (const source::BehaviourBinding& binding : given) {
        if (source::find_by_id(parameters, binding.id) != nullptr) continue;
        button("Drop the Unknown " + to_qt(binding.id), "There is nothing of this name to give a value to.",
               [&given, id = binding.id] {
                   std::erase_if(given, [&](const auto& each) { return each.id == id; });
               });
    }
}

void Rows::writes(const char* heading, source::BehaviourBindings& written, Values allowed,
                  bool numbers_only) {
    section_ = heading;
    std::vector<source::BehaviourKey> used;
    std::vector<source::BehaviourKey> unused;
    for (const source::BehaviourKey& key : file_.blackboard) {
        if (source::find_by_id(written, key.id) != nullptr) {
            used.push_back(key);
        } else if (!numbers_only || key.type == KeyType::number) {
            unused.push_back(key);
        }
    }
    arguments(used, written, allowed);
    choice("", "One more key to write.", choices_of(unused, "add a key…"), "",
           [&written, unused](const std::string& id) {
               if (const source::BehaviourKey* key = source::find_by_id(unused, id))
                   written.push_back({id, first_value(*key)});
           });
}

void Rows::add_slot(const char* tooltip, Slot slot) {
    const std::string address =
        fmt::format("{}{} {}", slot.conditions != nullptr ? '?' : '~', form_.slots.size(), id_);
    form_.slots.push_back(std::move(slot));
    add({.type = Field::Type::custom, .tooltip = tooltip, .value = address});
}

void Rows::conditions(const char* tooltip, source::Conditions& held,
                      std::vector<source::Variable> variables) {
    if (variables.empty() && held.empty())
        return add(note_field("", tooltip, "Add a key to the blackboard first."));
    add_slot(tooltip, {.conditions = &held, .variables = std::move(variables)});
}

void Rows::curve(const char* tooltip, Slot slot) {
    source::ResponseCurve& points = *slot.curve;
    const bool falls = slot.falls_when_empty;
    add_slot(tooltip, std::move(slot));
    const auto end = [&](const char* label, const char* meaning, bool is_last) {
        const double now = points.empty() ? is_last : (is_last ? points.back() : points.front()).x;
        add(number_field(label, meaning, {"input"}, now,
                         edit<double>([&points, falls, is_last](double typed) {
                             source::ResponseCurve scaled = points;
                             if (scaled.size() < 2)
                                 scaled = {{0, falls ? 1.0F : 0.0F}, {1, falls ? 0.0F : 1.0F}};
                             const float fixed = (is_last ? scaled.front() : scaled.back()).x;
                             const float factor = (static_cast<float>(typed) - fixed) /
                                                  ((is_last ? scaled.back() : scaled.front()).x - fixed);
                             for (behaviour::CurvePoint& point : scaled)
                                 point.x = fixed + (point.x - fixed) * factor;
                             if (factor > 0 && std::isfinite(factor)) points = scaled;
                         })));
    };
    end("From", "The input at the curve's left end. The curve stretches to it.", false);
    end("To", "The input at the curve's right end. The curve stretches to it.", true);
}

void Rows::considerations(const char* noun, std::vector<source::BehaviourConsideration>& all) {
    const Choices keys = keys_of_type({KeyType::number, KeyType::flag});
    for (std::size_t index = 0; index < all.size(); ++index) {
        section_ = QString("%1 %2").arg(noun).arg(index + 1);
        Choices with_removal = keys;
        with_removal.push_back({"", "remove this curve"});
        choice("Key", "The key whose value goes through the curve.", with_removal, all[index].key,
               [&all, index](const std::string& key) {
                   all[index].key = key;
                   if (key.empty()) all.erase(all.begin() + static_cast<std::ptrdiff_t>(index));
               });
        curve("From the key's value to a score between 0 and 1.",
              {.curve = &all[index].curve, .key = all[index].key});
    }
    section_ = QString("More %1s").arg(QString(noun).toLower());
    if (all.empty()) section_ = QString(noun) + "s";
    Choices with_prompt = keys;
    with_prompt.insert(with_prompt.begin(), {"", "add a curve over a key…"});
    choice("", "A response curve over a number of the blackboard.", with_prompt, "",
           [&all](const std::string& key) {
               if (!key.empty()) all.push_back({key, {{0, 0}, {1, 1}}});
           });
}

}  // namespace ovenbird::editor::behaviours
