// The rules of the current rulebase, with a slider for each weight.
#pragma once

#include <QTableView>

#include "editor/rules/rules_document.h"

namespace ovenbird::editor {

class RuleModel;

class RuleTable : public QTableView {
public:
    enum Column : std::uint8_t { kRule, kPriority, kSlider, kWeight, kLocked, kChance, kLearned, kColumns };

    explicit RuleTable(RulesDocument& document);

    /// Catches up with the document's contents, preview and selection.
    void refresh();
    /// Where a rule's slider has this weight, in the viewport.
    QPoint slider_point(int row, int weight) const;
    /// -1 when the table does not show it.
    int row_of(const ElementId& id) const;

protected:
    bool event(QEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void selectionChanged(const QItemSelection& selected, const QItemSelection& deselected) override;

private:
    bool grab_control(const QMouseEvent& event);
    void slide_to(int x);

    RulesDocument& document_;
    RuleModel* model_;
    bool refreshing_ = false;
    ElementId sliding_;  ///< Empty when no slider is held.
    int grip_ = 0;       ///< How far from the handle's middle it was taken.
};

}  // namespace ovenbird::editor
