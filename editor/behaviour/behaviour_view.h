// The tab of a behaviour file: a canvas for each behaviour, and during a run the level and an agent's mind.
#pragma once

#include "editor/behaviour/stage.h"
#include "editor/behaviour/watch.h"
#include "editor/graph/canvas.h"
#include "editor/play/transport.h"
#include "editor/viewport/viewport_view.h"

class QComboBox;
class QTabBar;

namespace ovenbird::editor::behaviours {

class BehaviourView : public ViewportView {
public:
    explicit BehaviourView(BehaviourDocument& document);
    ~BehaviourView() override;

    void frame(const ElementIds& ids) override;
    void show_problem(Document& document, const Diagnostic& problem) override;
    bool import_file(const std::filesystem::path& file) override;
    QWidget* make_field_editor(const Field& field) override;
    bool rename_in_place(const ElementId& id) override;

    graph::Canvas& canvas() const { return *canvas_; }
    const Stage& stage() const { return stage_; }

private:
    void lay_out();
    void connect_canvas();
    void show_sheet();
    void follow_selection();
    void open_canvas(const Id& id);
    /// What a node or an edge of the scene stands for.
    Id element_of(const Id& drawn) const;
    void move(const graph::Move& move);
    void move_in_tree(const Id& id, QPointF offset);

    void set_running(bool on);
    void run_changed();
    /// Then it also turns to the agent and the node.
    bool is_at_breakpoint();
    void show_moment();
    void watch(std::size_t agent);

    // In behaviour_view_actions.cpp.
    void add_node_actions();
    void add_file_actions();
    void add_run_actions();
    void add_node(NodeType type);
    /// Those of the "Add" or the "Wrap in" actions that suit the selection.
    QList<QAction*> fitting_actions(bool wraps) const;
    void offer(const QList<QAction*>& actions);
    void arrange();
    void toggle_breakpoints();
    void show_canvas_menu(const Id& id, QPointF at);
    void show_stage_menu(QPoint point);

    BehaviourDocument& document_;
    Stage stage_;
    Sheet sheet_;
    Id shown_canvas_;
    QTabBar* tabs_;
    graph::Canvas* canvas_;
    QWidget* run_pane_ = nullptr;
    QComboBox* agent_box_;
    WatchPanel* watch_;
    play::Transport* transport_ = nullptr;
    QAction* run_switch_ = nullptr;
    QList<QAction*> add_actions_;   ///< By NodeType.
    QList<QAction*> wrap_actions_;  ///< Likewise.
    QTimer fields_timer_;
    bool starts_clock_ = false;  ///< Once the run that was asked for is there.
    bool breaks_for_all_ = true;
    QString stop_reason_;
};

}  // namespace ovenbird::editor::behaviours
