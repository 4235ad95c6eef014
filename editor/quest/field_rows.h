// Builds the inspector's rows from the members of an element.
#pragma once

#include "editor/quest/quest_document.h"
#include "editor/shell/text.h"

namespace ovenbird::editor::quests {

Quantity count_of(const char* unit, double least);
std::uint32_t to_count(double value, double least);

std::string to_text(const json::Value& value);
/// Text that spells a number, true or false becomes one, unless it was text before and has not changed.
json::Object to_object(const Properties& properties, const json::Object& before);

/// Collects the rows of one element, whose setters edit it by id.
template <class Element>
class Rows {
public:
    using Type = Field::Type;
    using QuestAmount = source::QuestAmount;

    Rows(QuestDocument& document, const Entry& entry)
        : now(document.catalogue().get<Element>(entry)),
          catalogue(document.catalogue()),
          document_(document),
          id_(entry.id) {}

    template <class Value>
    Setter<Value> setter(const QString& label, std::function<void(Element&, const Value&)> set) const {
        return [&document = document_, id = id_, name = "Change " + label,
                set = std::move(set)](const Value& value) {
            document.template change<Element>(name, id, [&](Element& element) { set(element, value); });
        };
    }

    template <class Value>
    Setter<Value> member_setter(const QString& label, Value Element::* member) const {
        return setter<Value>(label,
                             [member](Element& element, const Value& value) { element.*member = value; });
    }

    std::vector<Choice> elements(std::initializer_list<Sort> sorts, const QString& none = {}) const {
        std::vector<Choice> choices;
        if (!none.isEmpty()) choices.push_back({{}, none});
        // Of many selected elements the first supplies the choices, so the others need not list them again.
        const bool is_listed = !document_.is_selected(id_) || document_.selection().front() == id_;
        for (const Sort sort : sorts) {
            for (const Entry* entry : catalogue.of_sort(sort)) {
                choices.push_back({entry->id, catalogue.name(entry->id)});
                if (!is_listed) break;
            }
        }
        return choices;
    }

    void add(Field field) {
        field.section = section;
        all.push_back(std::move(field));
    }
    void text(const QString& label, const QString& tip, std::string Element::* member,
              Type type = Type::text) {
        add(text_field(label, tip, now.*member, member_setter(label, member), type));
    }
    void flag(const QString& label, const QString& tip, bool Element::* member) {
        add(flag_field(label, tip, now.*member, member_setter(label, member)));
    }
    void choice(const QString& label, const QString& tip, std::string Element::* member,
                std::vector<Choice> choices, Type type = Type::choice) {
        if (type == Type::choice && std::ranges::count(choices, now.*member, &Choice::value) == 0) {
            choices.push_back({now.*member, to_qt(now.*member) + " (missing)"});
        }
        add(choice_field(label, tip, std::move(choices), now.*member, member_setter(label, member), type));
    }
    void count(const QString& label, const QString& tip, const Quantity& quantity,
               std::uint32_t Element::* member) {
        add(number_field(label, tip, quantity, now.*member,
                         setter<double>(label, [=](Element& element, double value) {
                             element.*member = to_count(value, quantity.low);
                         })));
    }

    /// A switch, and while it is off a number.
    void limit(const QString& label, const QString& tip, const Quantity& quantity,
               std::optional<std::uint32_t> Element::* member) {
        if (now.*member) {
            add(number_field(label, tip, quantity, *(now.*member),
                             setter<double>(label, [=](Element& element, double value) {
                                 element.*member = to_count(value, quantity.low);
                             })));
        }
        add(flag_field(
            "No limit", tip, !(now.*member), setter<bool>(label, [=](Element& element, bool unlimited) {
                element.*member = unlimited ? std::nullopt : std::optional((element.*member).value_or(1));
            })));
    }

    /// A menu that adds and removes them by name, and a row for the number of each.
    void amounts(const QString& label, const QString& tip, std::vector<QuestAmount> Element::* member,
                 const std::vector<Choice>& choices, double least = 1) {
        QStringList picked;
        std::vector<Choice> changes{{}};
        for (const QuestAmount& amount : now.*member) {
            picked << catalogue.name(amount.id);
            changes.push_back({"-" + amount.id, "Remove " + picked.back()});
        }
        for (const Choice& choice : choices) {
            changes.push_back({"+" + choice.value, "Add " + choice.label});
        }
        if (changes.size() == 1) return;
        changes[0].label = document_.selection().size() > 1 ? "Add or remove…"
                           : picked.empty()                 ? "Nothing"
                                                            : picked.join(", ");
        const auto pick = [member](Element& element, const std::string& change) {
            if (change.empty()) return;
            std::vector<QuestAmount>& list = element.*member;
            const auto found = std::ranges::find(list, change.substr(1), &QuestAmount::id);
            if (change[0] == '+' && found == list.end()) {
                list.push_back({change.substr(1)});
            } else if (change[0] == '+') {
                found->count = to_count(found->count + 1.0, 1);
            } else if (found != list.end()) {
                list.erase(found);
            }
        };
        add(choice_field(label, tip, std::move(changes), {}, setter<std::string>(label, pick)));
        for (const QuestAmount& amount : now.*member) {
            const auto set = [member, least, id = amount.id](Element& element, double value) {
                for (QuestAmount& other : element.*member) {
                    if (other.id == id) other.count = to_count(value, least);
                }
            };
            add(number_field(label + u' ' + catalogue.name(amount.id), tip, count_of("pcs", least),
                             amount.count, setter<double>(label, set)));
        }
    }

    void names() {
        if constexpr (requires { now.title; })
            text("Title", "What players and designers call it.", &Element::title);
        if (document_.selection().size() <= 1) {
            add(text_field("Id",
                           "What the game's code and saved games call it. After a release, a change needs a "
                           "migration rule.",
                           id_, [&document = document_, id = id_](const std::string& text) {
                               document.change_id(id, text);
                           }));
        }
        if constexpr (requires { now.journal; }) {
            text("Journal", "The text for the player's journal. It goes to translators.", &Element::journal,
                 Type::paragraph);
        }
    }

    void conditions(const QString& heading, const QString& tip) {
        section = heading;
        add({.type = Type::custom, .tooltip = tip, .value = id_});
    }

    void properties() {
        section = "For the game";
        Properties pairs;
        for (const json::Member& member : now.properties)
            pairs.emplace_back(member.key, to_text(member.value));
        add(properties_field("Properties", "Your own keys and values, which the game can read.", pairs,
                             setter<Properties>("Properties", [](Element& element, const Properties& value) {
                                 element.properties = to_object(value, element.properties);
                             })));
    }

    const Element& now;
    const Catalogue& catalogue;
    QString section;
    std::vector<Field> all;

private:
    QuestDocument& document_;
    Id id_;
};

}  // namespace ovenbird::editor::quests
