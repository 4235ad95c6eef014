// The plots of a simulation, and what it came to.
#pragma once

#include <QLabel>

#include "editor/plot/plot.h"
#include "editor/rules/rules_document.h"

namespace ovenbird::editor {

class LearningPanel : public QWidget {
public:
    explicit LearningPanel(RulesDocument& document);

    void refresh();

private:
    RulesDocument& document_;
    QLabel* summary_;
    Plot* win_rate_;
    Plot* fitness_;
    Plot* weights_;
};

}  // namespace ovenbird::editor
