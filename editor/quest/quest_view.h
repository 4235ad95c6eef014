// A quest file's tab: the verdict, the story or the net under it, and the token game.
#pragma once

#include "editor/graph/canvas.h"
#include "editor/quest/play_panel.h"
#include "editor/quest/verdict.h"
#include "editor/shell/document_view.h"

class QLabel;
class QStackedWidget;

namespace ovenbird::editor::quests {

class QuestView : public DocumentView {
public:
    explicit QuestView(QuestDocument& document);
    ~QuestView() override;

    void frame(const ElementIds& ids) override;
    /// Replays the problem's trace, if it has one.
    void show_problem(Document& document, const Diagnostic& problem) override;
    bool import_file(const std::filesystem::path& file) override;
    QWidget* make_field_editor(const Field& field) override;
    bool rename_in_place(const ElementId& id) override;

    /// The story's or the net's, whichever is shown.
    graph::Canvas& canvas() const { return net_of_ ? *net_ : *story_; }
    const Verdict& verdict() const { return verdict_bar_->verdict(); }
    /// Null unless a game is on.
    const Playthrough* game() const { return game_.get(); }
    bool is_replaying() const { return replay_timer_.isActive(); }

private:
    // quest_view.cpp
    QWidget* make_net_page();
    void connect_story();
    void connect_net();
    void show_story();
    void show_results();
    void show_marks();
    void open(const Id& id, QPointF at);
    void open_net(std::optional<Id> element);
    void show_net();
    Id group_at(QPointF point) const;

    // quest_view_play.cpp
    void add_play_actions();
    bool start_game();
    void reveal_a_move();
    void stop_game();
    void replay(Playthrough::Script script);
    void press(const Id& element);
    void fire(Playthrough::Event event);
    void go_to(std::size_t position);
    void show_game();

    // quest_view_menus.cpp
    void add_labelled_tool(QAction* action, const QString& label);
    void add_element_actions();
    void add_drawing_actions();
    void add_exchange_actions();
    /// Makes it at the pointer, or in a free spot, and lets the user type its title.
    void add(const std::function<Id(QPointF at)>& make);
    void add_comment();
    void include_file();
    void import_from(const QString& what, const QString& filter);
    void export_to(const QString& what, const QString& suffix,
                   const std::function<bool(const std::filesystem::path&, Diagnostics&)>& write);
    void show_menu(const Id& id, QPointF at);

    QuestDocument& document_;
    VerdictBar* verdict_bar_;
    QStackedWidget* pages_;
    graph::Canvas* story_;
    graph::Canvas* net_;
    QLabel* net_title_ = nullptr;
    PlayPanel* play_panel_ = nullptr;

    StoryOptions options_;
    std::shared_ptr<const Build> shown_build_;
    std::optional<Id> net_of_;
    std::shared_ptr<const Build> net_build_;  ///< The last that compiled.
    std::unique_ptr<Playthrough> game_;
    QTimer replay_timer_;
    std::optional<QPointF> menu_point_;  ///< While a context menu is open.

    QList<QAction*> add_actions_;
    QAction* net_action_ = nullptr;
    QAction* play_action_ = nullptr;
    QAction* back_action_ = nullptr;
    QAction* forward_action_ = nullptr;
    QAction* restart_action_ = nullptr;
};

}  // namespace ovenbird::editor::quests
