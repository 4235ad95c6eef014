// Play mode: starting and stopping it, its actions, and following the level's edits.
#include <QActionGroup>
#include <QApplication>
#include <QLayout>
#include <QMenu>

#include "editor/nav/tools.h"
#include "editor/play/transport.h"

namespace ovenbird::editor {
namespace {

constexpr const char* kPlay = "Play";

}  // namespace

void LevelView::add_play_actions() {
    play_switch_ = add_action(
        kPlay, {"Play", "Try the level with moving agents, or go back to editing it.", "play", "F5"},
        [this] { session_ ? stop_play() : start_play(); });
    play_switch_->setCheckable(true);
    tool_bar().insertAction(tool_bar().actions().front(), play_switch_);

    transport_ = new play::Transport(
        [this](const ActionSpec& spec, std::function<void()> trigger) {
            return add_action(kPlay, spec, std::move(trigger));
        },
        play::Transport::Past::forgotten);
    transport_->step_seconds = play::Sandbox::kStepSeconds;
    transport_->advance = [this] {
        session_->sandbox().step();
        return true;
    };
    transport_->present = [this] { show_play(); };
    transport_->restart = [this] { load_play({}); };
    layout()->addWidget(transport_);
    // The inspector follows a few times a second, which is as fast as anyone reads.
    fields_timer_.setSingleShot(true);
    fields_timer_.setInterval(150);
    connect(&fields_timer_, &QTimer::timeout, this, [this] {
        if (QApplication::activePopupWidget() == nullptr) Q_EMIT document_.fields_changed();
    });

    add_separator(kPlay);
    play_actions_ << add_action(
        kPlay, {"Quick Save", "Remember the agents, their knowledge, the gates and the obstacles.", "", "F7"},
        [this] {
            saved_play_ = session_->sandbox().save();
            Q_EMIT document_.message("Saved. Quick Load brings this back, even after the level is edited.");
        });
    play_actions_ << add_action(kPlay, {"Quick Load", "Go back to the last quick save.", "", "F8"}, [this] {
        if (!saved_play_) return Q_EMIT document_.message("There is no quick save yet.");
        load_play(saved_play_);
    });
    play_actions_ << add_action(
        kPlay, {"Remove Agents", "Take the selected agents out of play.", "", "Shift+Del"}, [this] {
            session_->remove_selected();
            play_changed();
        });
    offer_actions();
}

void LevelView::offer_actions() {
    const bool playing = session_.has_value();
    for (QAction* action : edit_actions_) action->setVisible(!playing);
    for (QAction* action : play_actions_) action->setVisible(playing);
    play_switch_->setChecked(playing);
    transport_->set_active(playing);
}

void LevelView::start_play() {
    load_play({});
    offer_actions();
    if (!session_) return;
    session_->say = [this](const QString& text) { Q_EMIT document_.message(text); };
    document_.play_fields = [this] {
        viewport().redraw();  // A row may be about to change what is drawn.
        return session_->fields();
    };
    findChild<QAction*>("Spawn Agents")->trigger();
    transport_->set_running(true);
    play_changed();
}

void LevelView::stop_play() {
    // First, since a tool that is dropped may still look at the session.
    tool_actions_->actions().front()->setVisible(true);
    tool_actions_->actions().front()->trigger();
    document_.play_fields = nullptr;
    session_.reset();
    offer_actions();
    Q_EMIT document_.fields_changed();
    viewport().redraw();
}

void LevelView::load_play(const std::optional<play::SavedPlay>& saved) {
    const std::shared_ptr<const nav::LevelBake>& bake = document_.bake();
    std::unique_ptr<play::Sandbox> sandbox =
        bake && bake->opened ? play::Sandbox::create(bake, document_.shown_profile()) : nullptr;
    if (!sandbox) {
        Q_EMIT document_.message(document_.busy() ? "Play has to wait for the bake."
                                                  : "Play needs a navmesh.");
        if (session_) stop_play();
        return;
    }
    if (const std::size_t lost = saved ? sandbox->restore(*saved) : 0; lost > 0)
        Q_EMIT document_.message(QString("%1 of the agents no longer had ground to stand on.").arg(lost));
    if (session_) {
        session_->replace(std::move(sandbox));
    } else {
        session_.emplace(std::move(sandbox));
    }
    Q_EMIT document_.fields_changed();
    show_play();
}

void LevelView::follow_bake() {
    field_picture_ = {};
    if (!session_) return;
    const play::Sandbox& sandbox = session_->sandbox();
    if (sandbox.bake()->asset != document_.bake()->asset || sandbox.profile() != document_.shown_profile())
        load_play(sandbox.save());
}

void LevelView::show_play() {
    if (!session_) return;
    transport_->show_time(session_->sandbox().time());
    if (!fields_timer_.isActive()) fields_timer_.start();
    viewport().redraw();
}

void LevelView::play_changed() {
    document_.select({});
    Q_EMIT document_.fields_changed();
    viewport().redraw();
}

// The field that is selected in the outline, or else the one that play shows.
Layer LevelView::flow_field_layer() {
    const std::shared_ptr<const nav::LevelBake>& bake = document_.bake();
    if (!bake || !bake->opened) return {};
    const nav::Asset& asset = *bake->opened;
    std::uint32_t field =
        document_.selection().empty() ? nav::kNone : asset.find_flow_field(document_.selection().front());
    if (field == nav::kNone && session_) field = asset.find_flow_field(session_->shown_field());
    if (field == nav::kNone) return {};
    if (!field_picture_.second || field_picture_.first != field) {
        const nav::Mesh mesh = asset.mesh(static_cast<std::uint32_t>(document_.shown_profile()));
        field_picture_ = {field, play::draw_flow_field(asset, mesh, field)};
    }
    return {field_picture_.second};
}

void LevelView::show_play_menu(QPoint point) {
    auto* menu = new QMenu(this);
    menu->setAttribute(Qt::WA_DeleteOnClose);
    const auto offer = [&](const QString& text, const play::Order& order) {
        menu->addAction(text, this, [this, order] {
            if (session_) session_->give(order);
            play_changed();
        });
    };
    if (const std::optional<play::WalkerNumber> number = session_->pick(viewport(), point)) {
        offer(QString("Follow Agent %1").arg(*number),
              {.kind = play::Order::Kind::follow, .stand_off = 1, .leader = *number});
    } else if (const std::optional<Vec3> ground = viewport().surface(viewport().camera().ray(point))) {
        offer("Walk Here", {play::Order::Kind::walk, *ground});
    }
    offer("Stop", {});
    menu->addAction(findChild<QAction*>("Remove Agents"));
    menu->popup(viewport().mapToGlobal(point));
}

}  // namespace ovenbird::editor
