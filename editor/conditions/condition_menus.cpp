#include "editor/conditions/condition_menus.h"

#include <QAbstractItemView>
#include <QBoxLayout>
#include <QComboBox>
#include <QDoubleSpinBox>
#include <QLabel>
#include <QMenu>
#include <QToolButton>
#include <QWheelEvent>

#include "editor/shell/text.h"
#include "editor/shell/theme.h"

namespace ovenbird::editor {
namespace {

using source::Comparison;
using source::Condition;
using source::Variable;

/// Deeper groups would not fit an inspector.
constexpr std::size_t kDeepestNewGroup = 3;

/// Scrolling past a field must not change it.
template <class Widget>
class Unscrolled : public Widget {
protected:
    void wheelEvent(QWheelEvent* event) override { event->ignore(); }
};

class NumberBox : public Unscrolled<QDoubleSpinBox> {
protected:
    QString textFromValue(double value) const override { return locale().toString(value, 'g', 12); }
};

/// A `current` past the labels shows `unknown`, which cannot be chosen again.
QComboBox* make_menu(const QString& name, const QStringList& labels, std::ptrdiff_t current,
                     const std::function<void(std::size_t)>& choose, const std::string& unknown = {}) {
    auto* menu = new Unscrolled<QComboBox>;
    menu->setObjectName(name);
    menu->setAccessibleName(name);
    menu->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    menu->setMinimumContentsLength(5);
    menu->setMaxVisibleItems(24);
    menu->setPlaceholderText(to_qt(unknown) + "?");
    menu->addItems(labels);
    menu->setCurrentIndex(current < labels.size() ? static_cast<int>(current) : -1);
    menu->view()->setMinimumWidth(menu->view()->sizeHintForColumn(0) + 32);
    QObject::connect(menu, &QComboBox::activated,
                     [choose](int index) { choose(static_cast<std::size_t>(index)); });
    return menu;
}

bool comparable(const Variable& a, const Variable& b) {
    return a.type == b.type && a.choices == b.choices;
}

Condition first_comparison(const Variable& variable) {
    Condition condition{.variable = variable.id, .value = source::default_value(variable)};
    if (variable.type == ValueType::number) condition.comparison = Comparison::above;
    if (variable.type == ValueType::flag) condition.value = true;
    return condition;
}

QLabel* make_word(const QString& word) {
    auto* label = new QLabel(word);
    label->setObjectName("faint");
    label->setMinimumWidth(label->fontMetrics().horizontalAdvance("and "));
    return label;
}

QHBoxLayout& add_line(QBoxLayout& column, const QString& word) {
    auto* line = new QHBoxLayout;
    line->setSpacing(3);
    line->addWidget(make_word(word));
    column.addLayout(line);
    return *line;
}

}  // namespace

ConditionMenus::ConditionMenus() {
    (new QVBoxLayout(this))->setContentsMargins({});
}

void ConditionMenus::show_conditions(const source::Conditions& conditions,
                                     const std::vector<Variable>& variables) {
    if (form_ != nullptr && conditions == root_.parts && variables == variables_) return;
    root_.parts = conditions;
    variables_ = variables;
    rebuild();
}

Condition& ConditionMenus::at(const Path& path) {
    Condition* condition = &root_;
    for (const std::size_t index : path) condition = &condition->parts[index];
    return *condition;
}

void ConditionMenus::edit(const Path& path, const Change& change, bool same_widgets) {
    const source::Conditions before = root_.parts;
    change(at(path));
    if (root_.parts == before) return;
    if (!same_widgets) rebuild();
    on_change(root_.parts);
}

void ConditionMenus::rebuild() {
    if (form_ != nullptr) {
        // Its widgets know paths that are no longer true, and the change may have come from one of them.
        for (QWidget* child : form_->findChildren<QWidget*>()) child->blockSignals(true);
        form_->hide();
        form_->deleteLater();
    }
    form_ = new QWidget;
    auto* column = new QVBoxLayout(form_);
    column->setContentsMargins({});
    column->setSpacing(3);
    add_parts(*column, {});
    layout()->addWidget(form_);
}

void ConditionMenus::add_parts(QBoxLayout& column, const Path& path) {
    const Condition& group = at(path);
    for (std::size_t index = 0; index < group.parts.size(); ++index) {
        Path inner = path;
        inner.push_back(index);
        const QString joint = group.kind == Condition::Kind::all ? "and" : "or";
        const QString conjunction = index > 0 ? joint : path.empty() ? "If" : "";
        if (group.parts[index].kind == Condition::Kind::compare) {
            add_comparison(column, inner, conjunction);
        } else {
            add_group(column, inner, conjunction);
        }
    }
    QHBoxLayout& line = add_line(column, path.empty() && group.parts.empty() ? "Always" : "");
    const auto add_button = [&](const QString& text, const QString& tooltip, bool as_group) {
        auto* button = new QToolButton;
        button->setText(text);
        button->setAccessibleName("Add " + text);
        button->setToolTip(tooltip);
        button->setIcon(icon("add"));
        button->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
        button->setEnabled(!variables_.empty());
        connect(button, &QToolButton::clicked, this, [=, this] {
            const Condition part = first_comparison(variables_.front());
            edit(path, [&](Condition& parent) {
                const auto other =
                    parent.kind == Condition::Kind::all ? Condition::Kind::any : Condition::Kind::all;
                parent.parts.push_back(as_group ? Condition{.kind = other, .parts = {part}} : part);
            });
        });
        line.addWidget(button);
    };
    add_button("Condition", "Adds a comparison of one of the game's variables.", false);
    if (path.size() < kDeepestNewGroup) add_button("Group", "Adds brackets, to mix “and” with “or”.", true);
    line.addStretch();
}

void ConditionMenus::add_group(QBoxLayout& column, const Path& path, const QString& conjunction) {
    const Condition& group = at(path);
    QHBoxLayout& line = add_line(column, conjunction);
    line.addWidget(make_menu("Group", {"all of these", "any of these", "not all of these", "none of these"},
                             (group.kind == Condition::Kind::any ? 1 : 0) + (group.negated ? 2 : 0),
                             [=, this](std::size_t index) {
                                 edit(path, [&](Condition& changed) {
                                     changed.kind =
                                         index % 2 == 1 ? Condition::Kind::any : Condition::Kind::all;
                                     changed.negated = index >= 2;
                                 });
                             }),
                   1);
    line.addWidget(make_options(path));
    auto* inner = new QVBoxLayout;
    inner->setContentsMargins(12, 0, 0, 4);
    column.addLayout(inner);
    add_parts(*inner, path);
}

void ConditionMenus::add_comparison(QBoxLayout& column, const Path& path, const QString& conjunction) {
    const Condition& condition = at(path);
    const auto variable = std::ranges::find(variables_, condition.variable, &Variable::id);
    QStringList labels;
    for (const Variable& known : variables_) labels.append(to_qt(source::label_of(known)));
    const auto choose_variable = [=, this](std::size_t index) {
        edit(path, [&](Condition& changed) {
            const Variable& chosen = variables_[index];
            const Variable* before = source::find_by_id(variables_, changed.variable);
            const bool negated = changed.negated;
            if (before == nullptr || !comparable(*before, chosen)) changed = first_comparison(chosen);
            changed.variable = chosen.id;
            changed.negated = negated;
        });
    };
    QHBoxLayout& first = add_line(column, conjunction + (condition.negated ? " not" : ""));
    first.addWidget(
        make_menu("Variable", labels, variable - variables_.begin(), choose_variable, condition.variable), 1);
    first.addWidget(make_options(path));
    if (variable == variables_.end()) return;

    QStringList comparisons;
    const std::size_t count = variable->type == ValueType::number ? source::kComparisonKeys.size() : 2;
    for (std::size_t index = 0; index < count; ++index)
        comparisons.append(to_qt(source::to_words(static_cast<Comparison>(index))));
    const auto choose_comparison = [=, this](std::size_t index) {
        edit(path, [&](Condition& changed) { changed.comparison = static_cast<Comparison>(index); }, true);
    };
    QHBoxLayout& second = add_line(column, "");
    second.addWidget(
        make_menu("Comparison", comparisons, static_cast<int>(condition.comparison), choose_comparison), 1);
    second.addWidget(make_operand(path, *variable), 1);
}

QWidget* ConditionMenus::make_operand(const Path& path, const Variable& variable) {
    const Condition& condition = at(path);
    QStringList labels;
    if (!condition.other.empty()) {
        std::vector<std::string> ids;
        for (const Variable& other : variables_) {
            if (!comparable(variable, other)) continue;
            ids.push_back(other.id);
            labels.append(to_qt(source::label_of(other)));
        }
        const auto choose = [=, this](std::size_t index) {
            edit(path, [&](Condition& changed) { changed.other = ids[index]; }, true);
        };
        return make_menu("Value", labels, std::ranges::find(ids, condition.other) - ids.begin(), choose,
                         condition.other);
    }
    const auto set = [=, this](const source::Literal& value) {
        edit(path, [&](Condition& changed) { changed.value = value; }, true);
    };
    if (variable.type == ValueType::number) {
        auto* box = new NumberBox;
        box->setObjectName("Value");
        box->setAccessibleName("Value");
        box->setDecimals(6);
        box->setRange(source::kNumberRange.low, source::kNumberRange.high);
        box->setButtonSymbols(QAbstractSpinBox::NoButtons);
        box->setKeyboardTracking(false);
        box->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
        if (!variable.unit.empty()) box->setSuffix(" " + to_qt(variable.unit));
        if (const auto* number = std::get_if<double>(&condition.value)) box->setValue(*number);
        connect(box, &QDoubleSpinBox::valueChanged, this, set);
        return box;
    }
    std::vector<source::Literal> values(variable.choices.begin(), variable.choices.end());
    if (variable.type == ValueType::flag) values = {true, false};
    for (const source::Literal& value : values) labels.append(to_qt(source::to_words(value, &variable)));
    return make_menu(
        "Value", labels, std::ranges::find(values, condition.value) - values.begin(),
        [=](std::size_t index) { set(values[index]); }, source::to_words(condition.value, nullptr));
}

QWidget* ConditionMenus::make_options(const Path& path) {
    auto* button = new QToolButton;
    button->setObjectName("Options");
    button->setAccessibleName("Options");
    button->setToolTip("Negate or remove this, or compare it with another variable.");
    button->setIcon(icon("condition-options"));
    button->setStyleSheet("QToolButton::menu-indicator { image: none; }");
    button->setPopupMode(QToolButton::InstantPopup);
    auto* menu = new QMenu(button);
    button->setMenu(menu);
    // Queued, so that the menu has closed before its button goes.
    const auto add = [&](const QString& text, const Path& where, const Change& change) {
        connect(
            menu->addAction(text), &QAction::triggered, button, [=, this] { edit(where, change); },
            Qt::QueuedConnection);
    };
    const Condition& condition = at(path);
    add(condition.negated ? "Remove “not”" : "Add “not”", path,
        [](Condition& changed) { changed.negated = !changed.negated; });
    const Variable* variable = source::find_by_id(variables_, condition.variable);
    if (condition.kind == Condition::Kind::compare && variable != nullptr) {
        const auto other = std::ranges::find_if(variables_, [&](const Variable& known) {
            return &known != variable && comparable(known, *variable);
        });
        const std::string next = condition.other.empty() && other != variables_.end() ? other->id : "";
        if (next != condition.other) {
            // The value of a comparison with a variable is not saved, so it keeps none.
            const source::Literal value = next.empty() ? source::default_value(*variable) : source::Literal();
            add(next.empty() ? "Compare with a Value" : "Compare with a Variable", path,
                [=](Condition& changed) {
                    changed.other = next;
                    changed.value = value;
                });
        }
    }
    add("Remove", Path(path.begin(), path.end() - 1),
        [index = static_cast<std::ptrdiff_t>(path.back())](Condition& parent) {
            parent.parts.erase(parent.parts.begin() + index);
        });
    return button;
}

}  // namespace ovenbird::editor
