// Builds the inspector's rows over a copy of one element. Each row edits a value within that copy.
#pragma once

#include "editor/behaviour/form.h"

namespace ovenbird::editor::behaviours {

class Rows {
public:
    Rows(BehaviourDocument& document, Id id, std::function<void()> commit)
        : document_(document),
          file_(document.file()),
          id_(std::move(id)),
          form_{.commit = std::move(commit)} {}

    Form take() { return std::move(form_); }

protected:
    using Choices = std::vector<Choice>;
    enum class Values : std::uint8_t { plain, with_keys, in_rule };

    template <class T>
    Setter<T> edit(Setter<T> change) const {
        return [change = std::move(change), commit = form_.commit](const T& value) {
            change(value);
            commit();
        };
    }

    void add(Field field);
    void text(const char* label, const char* tooltip, std::string& value,
              Field::Type type = Field::Type::text);
    void flag(const char* label, const char* tooltip, bool& value);
    void number(const char* label, const char* tooltip, const Quantity& range, float& value);
    void count(const char* label, const char* tooltip, Quantity range, std::uint32_t& value);
    void point(const char* label, const char* tooltip, Vec3& value);
    /// A value that is none of the choices shows as missing.
    void choice(const QString& label, const char* tooltip, Choices choices, const std::string& value,
                Setter<std::string> set);
    void choice(const char* label, const char* tooltip, Choices choices, std::string& value);
    void button(const QString& label, const char* tooltip, std::function<void()> change);

    template <class Enum>
    void one_of(const char* label, const char* tooltip, const QStringList& names, Enum& value) {
        Choices choices;
        for (const QString& name : names) choices.push_back({std::to_string(choices.size()), name});
        choice(label, tooltip, choices, std::to_string(static_cast<int>(value)),
               [&value](const std::string& index) { value = static_cast<Enum>(std::stoi(index)); });
    }

    /// A value of the key's type. `set` gets nothing when the text is cleared.
    void value(const QString& label, const QString& tooltip, const source::BehaviourKey& type, Values allowed,
               const source::BehaviourValue* held,
               std::function<void(std::optional<source::BehaviourValue>)> set);
    /// A row for each of the parameters.
    void arguments(std::span<const source::BehaviourKey> parameters, source::BehaviourBindings& given,
                   Values allowed);
    /// A row for each key that is written, and a menu for one more.
    void writes(const char* heading, source::BehaviourBindings& written, Values allowed,
                bool numbers_only = false);
    void conditions(const char* tooltip, source::Conditions& held, std::vector<source::Variable> variables);
    void curve(const char* tooltip, Slot slot);
    void considerations(const char* noun, std::vector<source::BehaviourConsideration>& all);

    template <class Elements>
    static Choices choices_of(const Elements& elements, const char* none = nullptr) {
        Choices choices;
        if (none != nullptr) choices.push_back({"", none});
        for (const auto& element : elements) choices.push_back({element.id});
        return choices;
    }
    Choices keys_of_type(std::initializer_list<behaviour::KeyType> types, const char* none = nullptr) const;

    BehaviourDocument& document_;
    const File& file_;
    Id id_;
    QString section_;

private:
    void add_slot(const char* tooltip, Slot slot);

    Form form_;
};

}  // namespace ovenbird::editor::behaviours
