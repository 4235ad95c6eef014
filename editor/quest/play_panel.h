// Beneath the canvas during a game: the moves so far, what can happen next, and the player's journal.
#pragma once

#include <QWidget>

#include "editor/quest/playthrough.h"
#include "editor/shell/background_work.h"

class QAction;
class QLabel;
class QListWidget;

namespace ovenbird::editor::quests {

class PlayPanel : public QWidget {
public:
    /// The actions become the buttons of its top row.
    explicit PlayPanel(const QList<QAction*>& controls);

    std::function<void(std::size_t position)> on_go_to;
    std::function<void(Playthrough::Event event)> on_fire;

    void show_game(const Playthrough& game);

private:
    void list_moves(const Playthrough& game);
    void list_journal(const Playthrough& game);
    /// Asks the verifier whether the game can still end.
    void look_ahead(const Playthrough& game);
    void say(const QString& icon_name, const QString& text);

    QLabel* outlook_icon_;
    QLabel* outlook_;
    QListWidget* moves_;
    QListWidget* enabled_;
    QListWidget* journal_;
    BackgroundWork work_;
};

}  // namespace ovenbird::editor::quests
