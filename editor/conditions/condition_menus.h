// Builds conditions from drop-down menus, for any kind. The menus offer only what suits each variable.
#pragma once

#include <QWidget>

#include "formats/source/condition.h"

class QBoxLayout;

namespace ovenbird::editor {

class ConditionMenus : public QWidget {
public:
    ConditionMenus();

    /// Does nothing when it already shows these, so it may follow every change of a document.
    void show_conditions(const source::Conditions& conditions,
                         const std::vector<source::Variable>& variables);

    std::function<void(const source::Conditions&)> on_change;

private:
    /// The position within each group on the way down. Empty for the whole list.
    using Path = std::vector<std::size_t>;
    using Change = std::function<void(source::Condition&)>;

    source::Condition& at(const Path& path);
    void edit(const Path& path, const Change& change, bool same_widgets = false);
    void rebuild();
    void add_parts(QBoxLayout& column, const Path& path);
    void add_group(QBoxLayout& column, const Path& path, const QString& conjunction);
    void add_comparison(QBoxLayout& column, const Path& path, const QString& conjunction);
    QWidget* make_operand(const Path& path, const source::Variable& variable);
    QWidget* make_options(const Path& path);

    source::Condition root_{.kind = source::Condition::Kind::all};
    std::vector<source::Variable> variables_;
    QWidget* form_ = nullptr;
};

}  // namespace ovenbird::editor
