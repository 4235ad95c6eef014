#include "editor/shots/match_panel.h"

#include <QBoxLayout>

#include "editor/shell/text.h"
#include "editor/shell/theme.h"

namespace ovenbird::editor {
namespace {

using shots::Remark;

constexpr std::uint32_t kBalls = 9;
constexpr int kTickMilliseconds = 20;
/// Seconds for which the plan shows before the stroke.
constexpr double kLookTime = 1.2;

QString commentary_on(const shots::Choice& choice, shots::Remarks remarks) {
    QString text = choice.is_safety() ? QString("plays safe on the %1").arg(choice.ball)
                                      : QString("%1 the %2 (%3% sure)")
                                            .arg(remarks.has(Remark::miss) ? "misses" : "pots")
                                            .arg(choice.ball)
                                            .arg(qRound(100 * choice.chance));
    for (const Remark remark : {Remark::long_pot, Remark::thin_cut, Remark::rattle, Remark::fluke,
                                Remark::lost_position, Remark::snooker, Remark::scratch, Remark::foul}) {
        if (remarks.has(remark)) text += " · " + QString(describe(remark)).replace('_', ' ');
    }
    return text;
}

}  // namespace

MatchPanel::MatchPanel(const ShotsDocument& document) : document_(document) {
    auto* players = new QHBoxLayout;
    score_->setObjectName("score");
    score_->setAlignment(Qt::AlignCenter);
    score_->setStyleSheet("font-weight: bold");
    score_->setMinimumWidth(70);
    players->addWidget(seats_[0], 1);
    players->addWidget(score_);
    players->addWidget(seats_[1], 1);
    for (QComboBox* seat : seats_) {
        seat->setToolTip(seat == seats_[0] ? "The profile that plays first." : "Its opponent.");
        connect(seat, &QComboBox::activated, this, &MatchPanel::line_up);
    }
    auto* controls = new QHBoxLayout;
    auto* next = new QPushButton("Next Shot");
    auto* again = new QPushButton("New Frame");
    for (const int factor : {1, 2, 4, 8}) speed_->addItem(QString("%1×").arg(factor), factor);
    speed_->setCurrentIndex(1);
    speed_->setToolTip("How fast the frame plays.");
    for (QWidget* control : std::initializer_list<QWidget*>{play_, next, again, speed_})
        controls->addWidget(control, control == speed_ ? 0 : 1);
    connect(play_, &QPushButton::clicked, this, [this] { set_playing(!is_playing()); });
    connect(next, &QPushButton::clicked, this, &MatchPanel::next_shot);
    connect(again, &QPushButton::clicked, this, &MatchPanel::new_frame);
    connect(&timer_, &QTimer::timeout, this, &MatchPanel::tick);
    timer_.setInterval(kTickMilliseconds);
    commentary_->setObjectName("commentary");
    commentary_->setSelectionMode(QAbstractItemView::NoSelection);
    auto* column = new QVBoxLayout(this);
    column->addLayout(players);
    column->addLayout(controls);
    column->addWidget(commentary_, 1);
    show_state();
}

void MatchPanel::refresh() {
    const bool new_profiles = std::exchange(profiles_, document_.file().profiles) != profiles_;
    for (QComboBox* seat : seats_) {
        if (!new_profiles) break;
        const QString chosen = seat->currentText();
        seat->clear();
        for (const source::ShotProfile& profile : profiles_) seat->addItem(to_qt(profile.id));
        const int usual = seat == seats_[0] ? 0 : std::min(1, seat->count() - 1);
        seat->setCurrentIndex(seat->findText(chosen) < 0 ? usual : seat->findText(chosen));
    }
    const auto earlier = std::exchange(player_, document_.preview());
    if (player_ && (!earlier || earlier->contents.table != player_->contents.table)) return new_frame();
    if (new_profiles || earlier != player_) line_up();
}

shots::Traits MatchPanel::traits_of(std::uint32_t seat) const {
    const int index = seats_[seat]->currentIndex();
    return index < 0 ? shots::Traits() : profiles_[static_cast<std::size_t>(index)].traits;
}

QString MatchPanel::name_of(std::uint32_t seat) const {
    const bool distinct = seats_[0]->currentText() != seats_[1]->currentText();
    return distinct ? seats_[seat]->currentText() : QString("Player %1").arg(seat + 1);
}

void MatchPanel::new_frame() {
    if (!player_) return;
    random_ = Random(++frames_);
    frame_ = {player_->asset.table().scatter(kBalls, random_)};
    commentary_->clear();
    shot_.reset();
    line_up();
}

void MatchPanel::line_up() {
    if (shot_ && clock_ > 0) return;
    shot_.reset();
    if (player_ && !frame_.is_over()) {
        const shots::Table& table = player_->asset.table();
        const shots::Traits traits = traits_of(frame_.player);
        shots::Planner planner = *shots::Planner::create(player_->asset);
        const std::span<const shots::Choice> choices =
            planner.choose({frame_.layout}, traits, random_.next());
        choice_ = choices.empty() ? shots::Choice() : choices.front();
        shot_ = *shots::Simulation::create(table);
        shot_->strike(frame_.layout, perform(table, choice_.cue, traits, random_));
        clock_ = -kLookTime;
    }
    if (!shot_) timer_.stop();
    show_state();
}

void MatchPanel::set_playing(bool playing) {
    if (playing && !shot_) new_frame();
    if (playing && shot_) {
        timer_.start();
    } else {
        timer_.stop();
    }
    show_state();
}

void MatchPanel::tick() {
    clock_ += kTickMilliseconds / 1000.0 * speed_->currentData().toInt();
    while (shot_->advance(clock_)) continue;
    if (clock_ > 0 && shot_->at_rest()) return next_shot();
    on_change();
}

void MatchPanel::next_shot() {
    if (!shot_) return;
    while (shot_->advance(shots::kNever)) continue;
    const QString name = name_of(frame_.player);
    const shots::Remarks remarks = frame_.record(player_->asset.table(), choice_, shot_->outcome());
    commentary_->addItem(name + " " + commentary_on(choice_, remarks));
    if (frame_.is_over()) {
        const auto [first, second] = frame_.points;
        commentary_->addItem(first == second ? "The frame is drawn."
                                             : name_of(first > second ? 0 : 1) + " wins the frame.");
    }
    commentary_->scrollToBottom();
    shot_.reset();
    line_up();
}

void MatchPanel::show_state() {
    score_->setText(QString("%1 : %2").arg(frame_.points[0]).arg(frame_.points[1]));
    play_->setText(is_playing() ? "Pause" : "Play");
    setEnabled(player_ != nullptr);
    on_change();
}

TableScene MatchPanel::scene() const {
    if (!player_) return {.caption = "The frame starts once the network is trained."};
    TableScene scene{
        .table = player_->asset.table(), .layout = frame_.layout, .caption = "The frame is over."};
    if (!shot_) return scene;
    scene.layout = shot_->outcome().layout;
    scene.pocket = choice_.pocket;
    scene.finish = choice_.finish;
    scene.caption = name_of(frame_.player) +
                    (choice_.is_safety() ? " plays safe" : QString(" goes for the %1").arg(choice_.ball));
    if (!choice_.is_safety() && choice_.next_ball != shots::kNone)
        scene.caption += QString(", with the %1 to follow").arg(choice_.next_ball);
    const std::vector<shots::Polyline> paths = shots::trace(*scene.table, frame_.layout, choice_.cue);
    for (std::uint32_t ball = 0; ball < paths.size(); ++ball) {
        QColor colour = trail_colour(ball);
        colour.setAlpha(clock_ > 0 ? 70 : 220);
        if (paths[ball].size() > 1) scene.trails.push_back({paths[ball], colour, true});
    }
    return scene;
}

}  // namespace ovenbird::editor
