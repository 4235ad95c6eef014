#include "editor/shell/field.h"

namespace ovenbird::editor {
namespace {

template <class T>
Field typed_field(Field::Type type, QString label, QString tooltip, T value, Setter<T> set) {
    return {type, std::move(label), std::move(tooltip), std::move(value),
            [set = std::move(set)](const FieldValue& changed) { set(std::get<T>(changed)); }};
}

}  // namespace

Field flag_field(QString label, QString tooltip, bool value, Setter<bool> set) {
    return typed_field(Field::Type::flag, std::move(label), std::move(tooltip), value, std::move(set));
}

Field number_field(QString label, QString tooltip, Quantity quantity, double value, Setter<double> set) {
    Field field =
        typed_field(Field::Type::number, std::move(label), std::move(tooltip), value, std::move(set));
    field.quantity = std::move(quantity);
    return field;
}

Field vector_field(QString label, QString tooltip, Quantity quantity, Vec3 value, Setter<Vec3> set) {
    Field field =
        typed_field(Field::Type::vector, std::move(label), std::move(tooltip), value, std::move(set));
    field.quantity = std::move(quantity);
    return field;
}

Field text_field(QString label, QString tooltip, std::string value, Setter<std::string> set,
                 Field::Type type) {
    return typed_field(type, std::move(label), std::move(tooltip), std::move(value), std::move(set));
}

Field choice_field(QString label, QString tooltip, std::vector<Choice> choices, std::string value,
                   Setter<std::string> set, Field::Type type) {
    Field field = text_field(std::move(label), std::move(tooltip), std::move(value), std::move(set), type);
    field.choices = std::move(choices);
    return field;
}

Field words_field(QString label, QString tooltip, Words value, Setter<Words> set,
                  std::vector<Choice> choices) {
    Field field = typed_field(Field::Type::words, std::move(label), std::move(tooltip), std::move(value),
                              std::move(set));
    field.choices = std::move(choices);
    return field;
}

Field properties_field(QString label, QString tooltip, Properties value, Setter<Properties> set) {
    return typed_field(Field::Type::properties, std::move(label), std::move(tooltip), std::move(value),
                       std::move(set));
}

Field note_field(QString label, QString tooltip, const QString& text) {
    return {Field::Type::note, std::move(label), std::move(tooltip), text.toStdString()};
}

Field button_field(QString label, QString tooltip, std::function<void()> click) {
    return {Field::Type::button, std::move(label), std::move(tooltip), false,
            [click = std::move(click)](const FieldValue&) { click(); }};
}

}  // namespace ovenbird::editor
