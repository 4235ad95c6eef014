// One fight of the simulation: a map, and the rule that fired at each step.
#pragma once

#include <QLabel>
#include <QSlider>
#include <QSpinBox>
#include <QToolButton>
#include <QTreeWidget>

#include "editor/rules/rules_document.h"

namespace ovenbird::editor {

class FightMap;

class ReplayPanel : public QWidget {
public:
    explicit ReplayPanel(RulesDocument& document);

    void refresh();

protected:
    void changeEvent(QEvent* event) override;
    void hideEvent(QHideEvent* event) override;

private:
    void list_steps();
    void show_step(int step);
    void set_playing(bool playing);

    RulesDocument& document_;
    rules::Replay replay_;
    FightMap* map_;
    QTreeWidget* steps_;
    QToolButton* play_;
    QSlider* position_;
    QSpinBox* fight_;
    QLabel* outcome_;
    QTimer clock_;
};

}  // namespace ovenbird::editor
