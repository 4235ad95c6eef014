// Builds an element's conditions from menus, with and/or groups to any depth.
#pragma once

#include <QWidget>

#include "editor/quest/quest_document.h"

class QBoxLayout;
class QComboBox;

namespace ovenbird::editor::quests {

/// It follows the document, and each change is an undo step.
class ConditionEditor : public QWidget {
public:
    ConditionEditor(QuestDocument& document, Id owner);

private:
    /// Indices, from the top list down.
    using Path = std::vector<std::size_t>;

    void follow_document();
    void add_list(QBoxLayout& column, const QuestConditions& conditions, const Path& path, Test joined_by);
    void add_group(QBoxLayout& column, const QuestCondition& group, const Path& path);
    void add_test(QBoxLayout& column, const QuestCondition& test, const Path& path);
    void add_range(QBoxLayout& column, const QuestCondition& test, const Path& path);
    QComboBox* make_targets(const QuestCondition& test, const Path& path);
    QWidget* make_remover(const Path& path);

    /// Those of the owner's own quest come first.
    std::vector<Id> targets_for(Test test) const;
    /// A test of something that no condition names yet, if there is such a thing.
    std::optional<QuestCondition> propose(const QuestConditions& beside) const;
    /// Changes the list or the condition at a path. The top list is the parts of a condition of its own.
    void change(const Path& path, const std::function<void(QuestCondition&)>& mutate,
                bool keeps_rows = false);

    QuestDocument& document_;
    Id owner_;
    QuestConditions shown_;
    std::vector<QString> shown_names_;
    QWidget* rows_ = nullptr;
};

}  // namespace ovenbird::editor::quests
