// The clock of anything that is played in a level, and the bar that pauses, steps and scrubs it.
#pragma once

#include <QElapsedTimer>
#include <QTimer>
#include <QToolBar>

#include "editor/shell/document_view.h"

class QComboBox;
class QLabel;
class QSlider;

namespace ovenbird::editor::play {

class Transport : public QToolBar {
public:
    using AddAction = std::function<QAction*(const ActionSpec&, std::function<void()>)>;
    enum class Past : std::uint8_t { forgotten, recorded };

    /// `add_action` puts each of its actions into a menu of the view. It starts inactive.
    Transport(const AddAction& add_action, Past past);

    /// Takes one step. False pauses the clock, as a breakpoint does.
    std::function<bool()> advance = [] { return false; };
    /// After a frame's steps.
    std::function<void()> present = [] {};
    std::function<void()> restart = [] {};
    /// Goes to a recorded step.
    std::function<void(int step)> seek = [](int) {};
    /// Steps have one length at any speed, so that a run never depends on the machine.
    double step_seconds = 1.0 / 30;

    /// Shows the bar and offers its actions. Either way it is paused afterwards.
    void set_active(bool active);
    void set_running(bool running);
    bool running() const { return timer_.isActive(); }

    void show_time(double seconds);
    void show_recording(int first, int last, int current);
    /// A few words at the end of the bar, such as why the run stopped.
    void show_remark(const QString& text);

private:
    void tick();

    QTimer timer_;
    QElapsedTimer since_tick_;
    double owed_ = 0;  ///< Seconds of play that no step has covered yet.
    QList<QAction*> actions_;
    QAction* pause_;
    QComboBox* speed_;
    QLabel* time_;
    QLabel* remark_;
    QSlider* slider_ = nullptr;
};

}  // namespace ovenbird::editor::play
