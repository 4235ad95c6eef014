// The tab of a level: the 3D view, its tools and its actions.
#pragma once

#include "editor/nav/figure_tree.h"
#include "editor/nav/level_document.h"
#include "editor/play/session.h"
#include "editor/viewport/viewport_view.h"

class QActionGroup;
class QComboBox;

namespace ovenbird::editor {

namespace play {
class Transport;
}

class LevelTool;
class ProbeTool;

class LevelView : public ViewportView {
public:
    explicit LevelView(LevelDocument& document);
    ~LevelView() override;

    void frame(const ElementIds& ids) override;
    void show_problem(Document& document, const Diagnostic& problem) override;
    bool import_file(const std::filesystem::path& file) override;

    LevelDocument& document() const { return document_; }
    /// Up to date with the document.
    FigureTree& figures();
    /// The elements at a point of the screen, the likeliest first.
    ElementIds pick(QPointF point);
    /// The object of a mesh there, ignored ones included while they are shown.
    std::optional<Scenery::Hit> pick_object(QPointF point) const;
    /// All that the viewport draws.
    std::vector<Layer> layers();
    /// The type or variant chosen for the current tool.
    std::string tool_option() const;
    ProbeTool& probe() const { return *probe_; }

    /// Null unless the level is being played.
    play::Session* session() { return session_ ? &*session_ : nullptr; }
    /// After an order or a change of the selected agents.
    void play_changed();

private:
    void add_tools();
    QAction* add_tool(const ActionSpec& spec, std::unique_ptr<LevelTool> tool);
    void add_level_actions();
    void add_proposal_actions();
    void add_display_actions();
    void show_context_menu(QPoint point);
    void choose_meshes();
    void mark_selected_objects(source::Marking::Use use);
    void answer_proposals(const ElementIds& ids, bool accept);
    void next_proposal();

    void add_play_tools();
    void add_play_actions();
    void offer_actions();
    void start_play();
    void stop_play();
    /// Plays the newest bake, from the start or from a save.
    void load_play(const std::optional<play::SavedPlay>& saved);
    void follow_bake();
    void show_play();
    void show_play_menu(QPoint point);
    Layer flow_field_layer();

    void preview_changed();
    void selection_changed();
    Box bounds_of(const ElementId& id);
    void paint_labels(QPainter& painter);
    void paint_legend(QPainter& painter) const;

    LevelDocument& document_;
    FigureTree figures_;
    ElementIds drawn_selection_;
    std::shared_ptr<const Drawing> highlights_;  ///< Null while out of date.
    std::shared_ptr<const Drawing> problem_pins_;
    std::vector<std::unique_ptr<LevelTool>> tools_;
    LevelTool* tool_ = nullptr;
    ProbeTool* probe_ = nullptr;
    QActionGroup* tool_actions_ = nullptr;
    QComboBox* option_box_ = nullptr;
    QAction* option_place_ = nullptr;  ///< Of that box, in the tool bar.
    QComboBox* profile_box_ = nullptr;
    QList<QAction*> object_actions_;
    QList<QAction*> proposal_actions_;
    QList<QAction*> probe_actions_;
    QList<QAction*> edit_actions_;  ///< Offered only outside play,
    QList<QAction*> play_actions_;  ///< and these only during it.
    QAction* play_switch_ = nullptr;
    play::Transport* transport_ = nullptr;
    std::optional<play::Session> session_;
    std::optional<play::SavedPlay> saved_play_;
    QTimer fields_timer_;
    std::pair<std::uint32_t, std::shared_ptr<const Drawing>> field_picture_;
    bool has_framed_ = false;
    bool shows_ignored_ = true;
    bool shows_joins_ = true;
    bool shows_names_ = true;
};

}  // namespace ovenbird::editor
