// The token game, and the replay of the verifier's traces.
#include "editor/quest/quest_view.h"
#include "editor/shell/text.h"

namespace ovenbird::editor::quests {

void QuestView::add_play_actions() {
    play_action_ = add_action(
        "Quest", {"Play", "Plays the story by clicking, on the runtime that ships.", "play", "F5"}, [this] {
            if (game_) return stop_game();
            if (start_game()) reveal_a_move();
        });
    play_action_->setCheckable(true);
    restart_action_ =
        add_action("Quest", {"Back to the Start", "Takes back every move.", "quest-restart", "Home"},
                   [this] { go_to(0); });
    back_action_ = add_action("Quest", {"Step Back", "Takes back the last move.", "quest-back", ","},
                              [this] { go_to(game_->position() - 1); });
    forward_action_ =
        add_action("Quest", {"Step Forward", "Makes the next move of the list.", "quest-forward", "."},
                   [this] { go_to(game_->position() + 1); });
    add_action("Quest",
               {"Replay the Verdict",
                "Shows the way into the soft-lock, or else a shortest walkthrough.",
                {},
                "Shift+F5"},
               [this] {
                   if (verdict().script) return replay(*verdict().script);
                   Q_EMIT document_.message("The verdict has no moves to replay.");
               });
    add_separator("Quest");
    add_labelled_tool(play_action_, "Play");

    play_panel_ = new PlayPanel({restart_action_, back_action_, forward_action_});
    play_panel_->on_go_to = [this](std::size_t position) { go_to(position); };
    play_panel_->on_fire = [this](Playthrough::Event event) {
        fire(event);
        if (game_) story_->reveal(game_->element_of(event).id);
    };
    for (QAction* action : {restart_action_, back_action_, forward_action_}) action->setEnabled(false);
    connect(&replay_timer_, &QTimer::timeout, this, [this] {
        constexpr std::size_t kMostFrames = 100;
        go_to(game_->position() + 1 + game_->moves().size() / kMostFrames);
        if (game_->position() < game_->moves().size()) replay_timer_.start();
    });
}

bool QuestView::start_game() {
    game_ = Playthrough::start(document_.build());
    if (!game_) Q_EMIT document_.message("There is nothing to play until the errors are fixed.");
    show_game();
    canvas().setFocus();
    return game_ != nullptr;
}

void QuestView::reveal_a_move() {
    const std::vector<Playthrough::Event> events = game_->enabled();
    const auto is_in_sight = [this](Playthrough::Event event) {
        return story_->is_in_sight(game_->element_of(event).id);
    };
    if (!events.empty() && std::ranges::none_of(events, is_in_sight))
        story_->reveal(game_->element_of(events.front()).id);
}

void QuestView::stop_game() {
    replay_timer_.stop();
    game_.reset();
    show_game();
}

void QuestView::replay(Playthrough::Script script) {
    if (!start_game()) return;
    game_->load(std::move(script));
    show_game();
    Ids visited;
    for (const Playthrough::Event event : game_->moves()) visited.push_back(game_->element_of(event).id);
    if (!std::ranges::all_of(visited, [this](const Id& id) { return story_->is_in_sight(id); }))
        story_->frame(visited);
    // Slow enough to follow, and over within some seconds.
    replay_timer_.start(std::clamp(5000 / static_cast<int>(visited.size() + 1), 60, 450));
}

void QuestView::press(const Id& element) {
    const std::vector<Playthrough::Event> events = game_->enabled(element);
    if (!events.empty() && game_->asset().event(events.front()).kind != quest::EventKind::abort)
        return fire(events.front());
    document_.select({element});
    if (const QString reason = game_->why_not(element); !reason.isEmpty())
        Q_EMIT document_.message("Not now: " + reason + u'.');
}

void QuestView::fire(Playthrough::Event event) {
    if (!game_) return;
    replay_timer_.stop();
    if (!game_->fire(event)) Q_EMIT document_.message(game_->to_words(event) + " cannot happen now.");
    show_game();
}

void QuestView::go_to(std::size_t position) {
    if (!game_) return;
    replay_timer_.stop();
    game_->go_to(position);
    show_game();
    if (game_->position() > 0) story_->reveal(game_->element_of(game_->moves()[game_->position() - 1]).id);
}

void QuestView::show_game() {
    using Mode = graph::Canvas::Mode;
    play_action_->setChecked(game_ != nullptr);
    restart_action_->setEnabled(game_ && game_->position() > 0);
    back_action_->setEnabled(game_ && game_->position() > 0);
    forward_action_->setEnabled(game_ && game_->position() < game_->moves().size());
    story_->set_mode(game_ ? Mode::run : Mode::edit);
    net_->set_mode(game_ ? Mode::run : Mode::inspect);
    play_panel_->setVisible(game_ != nullptr);
    if (game_) play_panel_->show_game(*game_);
    show_marks();
}

}  // namespace ovenbird::editor::quests
