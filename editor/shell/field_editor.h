// The widget that edits one field of all the selected elements.
#pragma once

#include <QWidget>
#include <span>

#include "editor/shell/field.h"

namespace ovenbird::editor {

class FieldEditor : public QWidget {
public:
    /// From an element's value to its new one. So a change to x alone leaves each element its own y and z.
    using Change = std::function<FieldValue(const FieldValue&)>;

    /// `folder` is where relative file names start.
    static FieldEditor* make(const Field& field, const QString& folder);
    /// Around a view's own widget, which may be null.
    static FieldEditor* wrap(QWidget* widget);

    /// One value for each selected element.
    virtual void show_values(std::span<const FieldValue> values) = 0;

    std::function<void(const Change&)> on_change;
    /// Says why what was typed was not taken as it stands.
    std::function<void(const QString&)> on_refusal;

protected:
    FieldEditor();
    void add(QWidget* widget, int stretch = 1);
    void set_all(const FieldValue& value);
};

}  // namespace ovenbird::editor
