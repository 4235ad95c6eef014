#include "editor/quest/condition_editor.h"

#include <QBoxLayout>
#include <QComboBox>

#include <QFrame>
#include <QLabel>

#include <QSpinBox>
#include <QToolButton>
#include <QWheelEvent>

#include "editor/shell/text.h"
#include "editor/shell/theme.h"

namespace ovenbird::editor::quests {
namespace {

constexpr std::size_t kDeepestOffered = 6;

/// Scrolling the inspector must not change whatever passes under the pointer.
template <class Control>
class Steady : public Control {
public:
    explicit Steady(const char* name, const QString& tooltip) {
        this->setObjectName(name);
        this->setToolTip(tooltip);
        this->setFocusPolicy(Qt::StrongFocus);
    }

protected:
    void wheelEvent(QWheelEvent* event) override { event->ignore(); }
};

/// Lists its entries only when the user turns to it, since a campaign can have thousands.
class LazyList : public Steady<QComboBox> {
public:
    using Steady::Steady;

    std::function<void()> fill;

protected:
    void focusInEvent(QFocusEvent* event) override {
        if (event->reason() != Qt::PopupFocusReason) fill();
        QComboBox::focusInEvent(event);
    }
};

QHBoxLayout& add_row(QBoxLayout& column) {
    auto* row = new QHBoxLayout;
    row->setSpacing(4);
    column.addLayout(row);
    return *row;
}

QLabel* faint_label(const QString& text) {
    auto* label = new QLabel(text);
    label->setObjectName("faint");
    return label;
}

QToolButton* make_button(const char* name, const QString& icon_name, const QString& text,
                         const QString& tooltip, std::function<void()> click) {
    auto* button = new QToolButton;
    button->setObjectName(name);
    button->setIcon(icon(icon_name));
    button->setIconSize({14, 14});
    button->setText(text);
    button->setToolTip(tooltip);
    if (!text.isEmpty()) button->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
    QObject::connect(button, &QToolButton::clicked, button, std::move(click));
    return button;
}

}  // namespace

ConditionEditor::ConditionEditor(QuestDocument& document, Id owner)
    : document_(document), owner_(std::move(owner)) {
    setObjectName("conditions");
    (new QVBoxLayout(this))->setContentsMargins({});
    connect(&document, &Document::changed, this, &ConditionEditor::follow_document);
    connect(&document, &Document::fields_changed, this, &ConditionEditor::follow_document);
    follow_document();
}

void ConditionEditor::follow_document() {
    const Catalogue& catalogue = document_.catalogue();
    const Entry* entry = catalogue.find(owner_);
    if (entry == nullptr || entry->when == nullptr) return;
    std::vector<QString> names;
    for (const Leaf& leaf : leaves_of(*entry->when)) names.push_back(catalogue.name(leaf.test->target));
    if (rows_ != nullptr && *entry->when == shown_ && names == shown_names_) return;
    shown_ = *entry->when;
    shown_names_ = std::move(names);
    if (rows_ != nullptr) {
        // One of its controls may be what made the change.
        rows_->hide();
        rows_->deleteLater();
    }
    rows_ = new QWidget;
    auto* column = new QVBoxLayout(rows_);
    column->setContentsMargins({});
    column->setSpacing(3);
    if (shown_.empty()) column->addWidget(faint_label("No conditions"));
    add_list(*column, shown_, {}, Test::all);
    layout()->addWidget(rows_);
}

void ConditionEditor::add_list(QBoxLayout& column, const QuestConditions& conditions, const Path& path,
                               Test joined_by) {
    for (std::size_t index = 0; index < conditions.size(); ++index) {
        Path inner = path;
        inner.push_back(index);
        const bool is_group = conditions[index].kind == Test::all || conditions[index].kind == Test::any;
        is_group ? add_group(column, conditions[index], inner) : add_test(column, conditions[index], inner);
    }
    const auto append = [this, path](std::optional<Test> group) {
        std::optional<QuestCondition> added = propose({});
        if (!added) {
            Q_EMIT document_.message("Add another step or an item first, for the condition to test.");
            return;
        }
        if (group) added = QuestCondition{.kind = *group, .parts = {*added, *propose({*added})}};
        change(path, [&](QuestCondition& list) { list.parts.push_back(*added); });
    };
    const bool in_all = joined_by == Test::all;
    QHBoxLayout& row = add_row(column);
    row.addWidget(make_button("add_condition", "add",
                              conditions.empty() ? "Condition"
                              : in_all           ? "And"
                                                 : "Or",
                              "Adds a condition to this list.", [append] { append(std::nullopt); }));
    if (path.size() < kDeepestOffered) {
        row.addWidget(make_button("add_group", "add", in_all ? "Any of…" : "All of…",
                                  in_all ? "Adds a group of which one condition is enough."
                                         : "Adds a group that must hold together.",
                                  [append, in_all] { append(in_all ? Test::any : Test::all); }));
    }
    row.addStretch();
}

void ConditionEditor::add_group(QBoxLayout& column, const QuestCondition& group, const Path& path) {
    auto* box = new QFrame;
    box->setObjectName("group");
    box->setStyleSheet(
        "#group { border: 1px solid rgba(128, 136, 150, 90); border-radius: 5px;"
        " background: rgba(128, 136, 150, 16); }");
    auto* inside = new QVBoxLayout(box);
    inside->setContentsMargins(5, 4, 2, 2);
    inside->setSpacing(3);
    auto* kind = new Steady<QComboBox>("group_kind", "Whether one of these is enough, or all must hold.");
    kind->addItems({"All of these", "Any of these"});
    kind->setCurrentIndex(static_cast<int>(group.kind));
    connect(kind, &QComboBox::activated, this, [this, path](int index) {
        change(path, [index](QuestCondition& changed) { changed.kind = static_cast<Test>(index); });
    });
    QHBoxLayout& row = add_row(*inside);
    row.addWidget(kind);
    row.addStretch();
    row.addWidget(make_remover(path));
    add_list(*inside, group.parts, path, group.kind);
    column.addWidget(box);
}

void ConditionEditor::add_test(QBoxLayout& column, const QuestCondition& test, const Path& path) {
    auto* kind = new Steady<QComboBox>("test",
                                       "After: it is done or completed. Not after: it is not.\n"
                                       "During: the step is in progress.\n"
                                       "Done: the step was done so many times. Has: the player has so many.");
    const std::pair<Test, const char*> kinds[] = {{Test::after, "After"},
                                                  {Test::not_after, "Not after"},
                                                  {Test::during, "During"},
                                                  {Test::done, "Done"},
                                                  {Test::has, "Has"}};
    for (const auto& [value, label] : kinds) {
        kind->addItem(label, static_cast<int>(value));
    }
    kind->setCurrentIndex(kind->findData(static_cast<int>(test.kind)));
    connect(kind, &QComboBox::activated, this, [this, kind, path, was = test.kind] {
        const auto wanted = static_cast<Test>(kind->currentData().toInt());
        const std::vector<Id> targets = targets_for(wanted);
        if (targets.empty()) {
            kind->setCurrentIndex(kind->findData(static_cast<int>(was)));
            Q_EMIT document_.message(wanted == Test::has
                                         ? "Add an item first, for the condition to test."
                                         : "Add another step first, for the condition to test.");
            return;
        }
        change(path, [&](QuestCondition& changed) {
            if (wanted == changed.kind) return;
            changed = make_test(
                wanted, std::ranges::count(targets, changed.target) > 0 ? changed.target : targets.front());
        });
    });
    QHBoxLayout& row = add_row(column);
    row.addWidget(kind);
    row.addWidget(make_targets(test, path), 1);
    row.addWidget(make_remover(path));
    if (test.kind == Test::done || test.kind == Test::has) add_range(column, test, path);
}

QComboBox* ConditionEditor::make_targets(const QuestCondition& test, const Path& path) {
    auto* box = new LazyList("target", plain_tooltip(document_.catalogue().name(test.target)));
    box->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    box->setMinimumContentsLength(4);
    box->setMaxVisibleItems(20);
    const auto list = [this, box, current = test.target](std::vector<Id> targets) {
        if (std::ranges::count(targets, current) == 0) targets.push_back(current);
        box->clear();
        for (const Id& id : targets) {
            const Catalogue& catalogue = document_.catalogue();
            const Entry* entry = catalogue.find(id);
            box->addItem(icon(entry != nullptr ? catalogue.icon(*entry) : "warning"), catalogue.name(id),
                         to_qt(id));
        }
        box->setCurrentIndex(box->findData(to_qt(current)));
    };
    list({});
    box->fill = [this, list, kind = test.kind] { list(targets_for(kind)); };
    connect(box, &QComboBox::activated, this, [this, box, path] {
        change(path, [&](QuestCondition& changed) {
            changed.target = box->currentData().toString().toStdString();
        });
    });
    return box;
}

void ConditionEditor::add_range(QBoxLayout& column, const QuestCondition& test, const Path& path) {
    auto* least = new Steady<QSpinBox>("least", "The fewest that will do.");
    auto* most = new Steady<QSpinBox>("most", "The most that will do. Below 0 there is no limit.");
    for (QSpinBox* box : {least, most}) {
        box->setRange(box == most ? -1 : 0, static_cast<int>(petri::kMaxTokens));
        box->setKeyboardTracking(false);
        box->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    }
    most->setSpecialValueText("any");
    least->setValue(static_cast<int>(test.min));
    most->setValue(test.max ? static_cast<int>(*test.max) : -1);
    const auto store = [this, least, most, path] {
        const auto set = [&](QuestCondition& changed) {
            changed.min = static_cast<std::uint32_t>(least->value());
            changed.max =
                most->value() < 0 ? std::nullopt : std::optional(static_cast<std::uint32_t>(most->value()));
        };
        change(path, set, true);
    };
    connect(least, &QSpinBox::valueChanged, this, store);
    connect(most, &QSpinBox::valueChanged, this, store);
    QHBoxLayout& row = add_row(column);
    row.setContentsMargins(16, 0, 28, 2);
    row.addWidget(faint_label("from"));
    row.addWidget(least, 1);
    row.addWidget(faint_label("to"));
    row.addWidget(most, 1);
    if (test.kind == Test::done) row.addWidget(faint_label("times"));
}

QWidget* ConditionEditor::make_remover(const Path& path) {
    return make_button("remove_condition", "close", {}, "Removes it.", [this, path] {
        Path doomed = path;
        // The last condition of a group takes the group with it, since an empty "any" never holds.
        change({}, [&](QuestCondition& top) {
            for (bool emptied = true; emptied && !doomed.empty(); doomed.pop_back()) {
                QuestCondition* list = &top;
                for (const std::size_t index : std::span(doomed).first(doomed.size() - 1))
                    list = &list->parts[index];
                list->parts.erase(list->parts.begin() + static_cast<std::ptrdiff_t>(doomed.back()));
                emptied = list->parts.empty();
            }
        });
    });
}

std::vector<Id> ConditionEditor::targets_for(Test test) const {
    const Catalogue& catalogue = document_.catalogue();
    const Entry* owner = catalogue.find(owner_);
    if (owner == nullptr) return {};
    std::vector<Id> targets;
    for (const Sort sort : {Sort::step, Sort::quest, Sort::level, Sort::goal, Sort::item, Sort::place}) {
        if (!can_test(test, sort)) continue;
        for (const Entry* entry : catalogue.of_sort(sort)) {
            if (entry != owner) targets.push_back(entry->id);
        }
    }
    if (owner->parent != nullptr && !owner->parent->empty()) {
        std::ranges::stable_partition(targets,
                                      [&](const Id& id) { return catalogue.is_within(id, *owner->parent); });
    }
    if (owner->sort == Sort::migration) {
        const std::vector<Id>& retired = catalogue.get<source::QuestMigration>(*owner).retired;
        targets.insert(targets.end(), retired.begin(), retired.end());
    }
    return targets;
}

std::optional<QuestCondition> ConditionEditor::propose(const QuestConditions& beside) const {
    IdSet used;
    for (const QuestConditions* conditions : {&shown_, &beside}) {
        for (const Leaf& leaf : leaves_of(*conditions)) used.insert(leaf.test->target);
    }
    std::optional<QuestCondition> first;
    for (const Test test : {Test::after, Test::has}) {
        for (const Id& target : targets_for(test)) {
            if (!first) first = make_test(test, target);
            if (!used.contains(target) && can_join(document_.catalogue(), target, owner_))
                return make_test(test, target);
        }
    }
    return first;
}

void ConditionEditor::change(const Path& path, const std::function<void(QuestCondition&)>& mutate,
                             bool keeps_rows) {
    QuestCondition top{.parts = shown_};
    QuestCondition* condition = &top;
    for (const std::size_t index : path) {
        if (index >= condition->parts.size()) return;  // From a control that is on its way out.
        condition = &condition->parts[index];
    }
    mutate(*condition);
    if (keeps_rows) shown_ = top.parts;
    document_.edit("Change Conditions", [&](QuestFile& file) {
        if (QuestConditions* conditions = find_conditions(file, owner_)) *conditions = top.parts;
    });
}

}  // namespace ovenbird::editor::quests
