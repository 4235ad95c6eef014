// What one agent is thinking at the shown moment of a run: on the canvas, and in a panel.
#pragma once

#include <QTreeWidget>

#include "editor/behaviour/behaviour_document.h"
#include "editor/behaviour/drawing.h"

namespace ovenbird::editor::behaviours {

/// Problems and breakpoints, and during a run the watched agent's nodes, scores and plan.
graph::Marks marks_of(const BehaviourDocument& document, const Sheet& sheet);

/// The innermost state, option or step that the agent is in, and the action that it does.
QString doing_of(const BehaviourDocument& document, std::size_t agent);

/// The running nodes, the stack, the plan, the scores, the rules that fired, and the blackboard.
class WatchPanel : public QTreeWidget {
public:
    explicit WatchPanel(BehaviourDocument& document);

    void refresh();

    /// After a click on the row of a node.
    std::function<void(const Id&)> on_pick = [](const Id&) {};

private:
    void write_key(const std::string& id, const QString& text);

    BehaviourDocument& document_;
};

}  // namespace ovenbird::editor::behaviours
