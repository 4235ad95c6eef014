#include "editor/play/transport.h"

#include <QComboBox>
#include <QLabel>
#include <QSlider>

#include "editor/shell/theme.h"

namespace ovenbird::editor::play {

Transport::Transport(const AddAction& add_action, Past past)
    : speed_(new QComboBox), time_(new QLabel), remark_(new QLabel) {
    setIconSize({18, 18});
    const auto offer = [&](const ActionSpec& spec, std::function<void()> trigger) {
        actions_ << add_action(spec, std::move(trigger));
        addAction(actions_.back());
        return actions_.back();
    };
    offer({"Restart", "Start the run again.", "play-restart", "Shift+F5"}, [this] {
        restart();
        present();
    });
    if (past == Past::recorded) {
        slider_ = new QSlider(Qt::Horizontal);
        slider_->setObjectName("recording");
        slider_->setToolTip("The run so far. Drag to go back through it.");
        slider_->setFocusPolicy(Qt::NoFocus);
        slider_->setPageStep(30);
        connect(slider_, &QSlider::valueChanged, this, [this](int step) {
            set_running(false);
            seek(step);
            present();
        });
        offer({"Step Back", "Pause, and show the step before.", "play-step-back", "Shift+F10"},
              [this] { slider_->triggerAction(QSlider::SliderSingleStepSub); });
    }
    pause_ = offer({"Pause or Resume", "Stop the clock, or let it run.", "play", "F6"},
                   [this] { set_running(!running()); });
    offer({"Step", "Pause, and take one step.", "play-step", "F10"}, [this] {
        set_running(false);
        advance();
        present();
    });

    speed_->setObjectName("speed");
    speed_->setToolTip("How fast the clock runs.");
    speed_->setFocusPolicy(Qt::NoFocus);
    for (const double speed : {0.1, 0.25, 0.5, 1.0, 2.0, 4.0, 16.0})
        speed_->addItem(QString("%1×").arg(speed), speed);
    speed_->setCurrentIndex(speed_->findData(1.0));
    addWidget(speed_);
    time_->setObjectName("clock");
    time_->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
    time_->setMinimumWidth(fontMetrics().horizontalAdvance("0000.00 s"));
    addWidget(time_);
    addSeparator();
    if (slider_ != nullptr) addWidget(slider_);
    remark_->setObjectName("remark");
    remark_->setTextFormat(Qt::PlainText);
    remark_->setContentsMargins(6, 0, 6, 0);
    // A long remark is cut off, and never pushes the controls out of the bar.
    remark_->setMinimumWidth(1);
    addWidget(remark_);

    timer_.setInterval(16);
    connect(&timer_, &QTimer::timeout, this, &Transport::tick);
    set_active(false);
}

void Transport::set_active(bool active) {
    set_running(false);
    setVisible(active);
    for (QAction* action : actions_) action->setEnabled(active);
}

void Transport::set_running(bool running) {
    running ? timer_.start() : timer_.stop();
    since_tick_.start();
    owed_ = 0;
    pause_->setIcon(icon(running ? "play-pause" : "play"));
}

void Transport::show_time(double seconds) {
    time_->setText(QString("%1 s").arg(seconds, 0, 'f', 2));
}

void Transport::show_recording(int first, int last, int current) {
    const QSignalBlocker quiet(slider_);
    slider_->setRange(first, last);
    slider_->setValue(current);
}

void Transport::show_remark(const QString& text) {
    remark_->setText(text);
}

// When the steps cannot keep up, the run slows down and the window stays alive.
void Transport::tick() {
    constexpr double kLongestFrame = 0.25;
    constexpr int kBudgetMilliseconds = 25;
    const double passed = std::min(static_cast<double>(since_tick_.restart()) / 1000, kLongestFrame);
    if (!isVisible()) return;
    owed_ += passed * speed_->currentData().toDouble();
    if (owed_ < step_seconds) return;
    while (running() && owed_ >= step_seconds) {
        owed_ = since_tick_.elapsed() < kBudgetMilliseconds ? owed_ - step_seconds : 0;
        if (!advance()) set_running(false);
    }
    present();
}

}  // namespace ovenbird::editor::play
