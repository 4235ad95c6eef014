// One row of the inspector, as a document describes it. It knows no widget.
#pragma once

#include <ovenbird/vec.h>

#include <QString>
#include <cstdint>
#include <functional>
#include <string>
#include <utility>
#include <variant>
#include <vector>

namespace ovenbird::editor {

using Words = std::vector<std::string>;
using Properties = std::vector<std::pair<std::string, std::string>>;
using FieldValue = std::variant<bool, double, std::string, Vec3, Words, Properties>;

template <class T>
using Setter = std::function<void(const T&)>;

struct Choice {
    std::string value;
    QString label;  ///< Empty to show the value.

    bool operator==(const Choice&) const = default;
};

struct Quantity {
    QString unit;  ///< "m", "°", "s", "times". Never empty.
    double low = -1e6;
    double high = 1e6;
    double step = 0.1;  ///< Of the arrow keys.
    bool whole = false;

    bool operator==(const Quantity&) const = default;
};

/// Several selected elements show the fields whose label and type they share, and an edit sets each one.
struct Field {
    enum class Type : std::uint8_t {
        flag,         ///< bool
        number,       ///< double
        text,         ///< std::string
        paragraph,    ///< std::string, of several lines
        choice,       ///< std::string, one of `choices`
        open_choice,  ///< std::string, one of `choices` or the designer's own
        file,         ///< std::string, a path relative to the document
        vector,       ///< Vec3
        words,        ///< Words: any when `choices` is empty, and otherwise some of them
        properties,   ///< Properties
        note,         ///< std::string, read-only
        button,       ///< The label is on the button, and a click calls `set`.
        custom,  ///< The view makes its widget, for a single selection. The value is the view's to choose.
    };

    Type type = Type::note;
    QString label;
    QString tooltip;  ///< Never empty.
    FieldValue value;
    /// Performs the edit on the document. The inspector makes all the edits of one change a single undo step.
    Setter<FieldValue> set;
    Quantity quantity;
    std::vector<Choice> choices;
    QString section;  ///< A heading shown above the first of the fields that share it.
};

Field flag_field(QString label, QString tooltip, bool value, Setter<bool> set);
Field number_field(QString label, QString tooltip, Quantity quantity, double value, Setter<double> set);
Field vector_field(QString label, QString tooltip, Quantity quantity, Vec3 value, Setter<Vec3> set);
/// `type` is any that holds a string.
Field text_field(QString label, QString tooltip, std::string value, Setter<std::string> set,
                 Field::Type type = Field::Type::text);
Field choice_field(QString label, QString tooltip, std::vector<Choice> choices, std::string value,
                   Setter<std::string> set, Field::Type type = Field::Type::choice);
Field words_field(QString label, QString tooltip, Words value, Setter<Words> set,
                  std::vector<Choice> choices = {});
Field properties_field(QString label, QString tooltip, Properties value, Setter<Properties> set);
Field note_field(QString label, QString tooltip, const QString& text);
Field button_field(QString label, QString tooltip, std::function<void()> click);

}  // namespace ovenbird::editor
