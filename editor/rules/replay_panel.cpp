#include "editor/rules/replay_panel.h"

#include <QEvent>
#include <QGridLayout>
#include <QHeaderView>
#include <QPainter>

#include "editor/shell/text.h"
#include "editor/shell/theme.h"

namespace ovenbird::editor {
namespace {

using rules::Replay;

QColor side_colour(bool opponent) {
    return opponent ? theme().warning : QColor(theme().dark ? 0x56b4e9 : 0x0072b2);
}

const Replay::Unit* find_unit(const Replay::Step& step, const std::string& name) {
    const auto found = std::ranges::find(step.units, name, &Replay::Unit::name);
    return found != step.units.end() ? &*found : nullptr;
}

/// "player's wizard 2" is "Wi2".
QString initials(const std::string& name) {
    const QStringList words = to_qt(name).split(' ', Qt::SkipEmptyParts);
    if (words.isEmpty()) return {};
    const bool numbered = words.size() > 1 && words.back().front().isDigit();
    const QString& noun = words[words.size() - (numbered ? 2 : 1)];
    return noun.left(1).toUpper() + noun.mid(1, 1) + (numbered ? words.back() : "");
}

}  // namespace

class FightMap : public QWidget {
public:
    FightMap() {
        setMinimumSize(180, 110);
        setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Expanding);
    }

    /// Frames all the ground that the fight covers, so the view stays still.
    void frame(const Replay& replay) {
        QPolygonF places;
        for (const Replay::Step& step : replay.steps) {
            for (const Replay::Unit& unit : step.units) places.append({unit.x, unit.y});
        }
        ground_ = places.boundingRect().adjusted(-1, -1, 1, 1);
        show_step({});
    }

    void show_step(Replay::Step step) {
        step_ = std::move(step);
        QStringList lines;
        for (const Replay::Unit& unit : step_.units) {
            lines.append(QString("%1: %2%%3")
                             .arg(to_qt(unit.name), QString::number(qRound(100 * unit.health)),
                                  unit.state.empty() ? "" : ", " + to_qt(unit.state)));
        }
        setToolTip(lines.isEmpty() ? "" : plain_tooltip(lines.join('\n')));
        update();
    }

protected:
    void paintEvent(QPaintEvent* /*event*/) override {
        QPainter painter(this);
        painter.fillRect(rect(), theme().canvas);
        painter.setPen(theme().faint_text);
        if (step_.units.empty()) {
            if (!step_.actor.empty())
                painter.drawText(rect(), Qt::AlignCenter, "The game sends no positions");
            return;
        }
        painter.setRenderHint(QPainter::Antialiasing);
        const Replay::Unit* actor = find_unit(step_, step_.actor);
        const Replay::Unit* target = find_unit(step_, step_.target);
        if (actor != nullptr && target != nullptr) {
            QColor colour = side_colour(actor->opponent);
            painter.setPen(QPen(colour, 1.5, Qt::DashLine));
            painter.drawLine(place(*actor), place(*target));
            colour.setAlphaF(0.15F);
            painter.setBrush(colour);
            const double radius = std::max(step_.radius * scale(), kToken + 5);
            painter.drawEllipse(place(*target), radius, radius);
        }
        QFont small = font();
        small.setPixelSize(8);
        small.setBold(true);
        painter.setFont(small);
        for (const bool alive : {false, true}) {
            for (const Replay::Unit& unit : step_.units) {
                if ((unit.health > 0) == alive && &unit != actor) paint_unit(painter, unit, false);
            }
        }
        if (actor != nullptr) paint_unit(painter, *actor, true);
        painter.setFont(font());
        const QRect inside = rect().adjusted(8, 4, -8, -4);
        painter.setPen(side_colour(false));
        painter.drawText(inside, Qt::AlignLeft, "Player");
        painter.setPen(side_colour(true));
        painter.drawText(inside, Qt::AlignRight, "Opponents");
    }

private:
    static constexpr double kToken = 11;

    double scale() const {
        return std::min((width() - 2 * kToken) / ground_.width(), (height() - 4 * kToken) / ground_.height());
    }

    QPointF place(const Replay::Unit& unit) const {
        return QRectF(rect()).center() + (QPointF(unit.x, unit.y) - ground_.center()) * scale();
    }

    void paint_unit(QPainter& painter, const Replay::Unit& unit, bool acting) const {
        const QPointF centre = place(unit);
        const QColor colour = side_colour(unit.opponent);
        if (unit.health <= 0) {
            painter.setPen(QPen(blend(theme().canvas, colour, 0.5F), 2, Qt::SolidLine, Qt::RoundCap));
            for (const double y : {-4.0, 4.0})
                painter.drawLine(centre + QPointF(-4, y), centre + QPointF(4, -y));
            return;
        }
        const QRectF token(centre - QPointF(kToken, kToken), QSizeF(2 * kToken, 2 * kToken));
        painter.setPen(QPen(acting ? theme().text : theme().canvas, acting ? 2 : 1));
        painter.setBrush(colour);
        painter.drawEllipse(token);
        painter.setPen(theme().canvas);
        painter.drawText(token, Qt::AlignCenter, initials(unit.name));
        const QRectF bar(token.left(), token.bottom() + 2, token.width(), 3);
        painter.fillRect(bar, theme().border);
        painter.fillRect(QRectF(bar.topLeft(), QSizeF(bar.width() * unit.health, bar.height())),
                         theme().good);
        if (unit.state.empty()) return;
        painter.setBrush(theme().text);
        painter.drawEllipse(token.topRight() + QPointF(-2, 2), 3, 3);
    }

    QRectF ground_;
    Replay::Step step_;
};

ReplayPanel::ReplayPanel(RulesDocument& document)
    : document_(document),
      map_(new FightMap),
      steps_(new QTreeWidget),
      play_(new QToolButton),
      position_(new QSlider(Qt::Horizontal)),
      fight_(new QSpinBox),
      outcome_(new QLabel) {
    setObjectName("panel");
    setAttribute(Qt::WA_StyledBackground);
    steps_->setObjectName("steps");
    steps_->setHeaderLabels({"Who", "Rule that fired", "Result"});
    steps_->setRootIsDecorated(false);
    steps_->setUniformRowHeights(true);
    steps_->header()->setStretchLastSection(false);
    steps_->header()->setSectionResizeMode(1, QHeaderView::Stretch);
    steps_->setColumnWidth(0, fontMetrics().horizontalAdvance("player's wizard 2") + 14);
    steps_->setColumnWidth(2, fontMetrics().horizontalAdvance("hits an image") + 14);
    play_->setAccessibleName("Play");
    play_->setToolTip("Plays or pauses the fight.");
    position_->setAccessibleName("Step");
    fight_->setObjectName("fight");
    fight_->setPrefix("Fight ");
    fight_->setToolTip(
        "Which fight of the first run to replay. Later ones show what the opponents have learned.");
    fight_->setKeyboardTracking(false);
    fight_->setMinimum(1);
    set_playing(false);
    clock_.setInterval(450);

    auto* controls = new QHBoxLayout;
    controls->setContentsMargins(6, 3, 8, 3);
    controls->setSpacing(8);
    for (QWidget* control : std::initializer_list<QWidget*>{fight_, outcome_, play_})
        controls->addWidget(control);
    controls->addWidget(position_, 1);
    auto* grid = new QGridLayout(this);
    grid->setContentsMargins({});
    grid->setSpacing(0);
    grid->addLayout(controls, 0, 0, 1, 2);
    grid->addWidget(map_, 1, 0);
    grid->addWidget(steps_, 1, 1);
    grid->setColumnStretch(0, 2);
    grid->setColumnStretch(1, 3);

    connect(position_, &QSlider::valueChanged, this, &ReplayPanel::show_step);
    connect(steps_, &QTreeWidget::currentItemChanged, this, [this](QTreeWidgetItem* item) {
        if (item != nullptr) position_->setValue(steps_->indexOfTopLevelItem(item));
    });
    connect(steps_, &QTreeWidget::itemClicked, this, [this](QTreeWidgetItem* item) {
        const ElementId rule =
            replay_.steps[static_cast<std::size_t>(steps_->indexOfTopLevelItem(item))].rule;
        if (!rule.empty()) document_.select({rule});
    });
    connect(play_, &QToolButton::clicked, this, [this] {
        if (position_->value() == position_->maximum()) position_->setValue(0);
        set_playing(!clock_.isActive());
    });
    connect(&clock_, &QTimer::timeout, this, [this] {
        position_->setValue(position_->value() + 1);
        if (position_->value() == position_->maximum()) set_playing(false);
    });
    connect(fight_, &QSpinBox::valueChanged, this, [this](int number) {
        Trial trial = document_.trial();
        trial.replay = static_cast<std::uint32_t>(number);
        document_.set_trial(trial);
    });
}

void ReplayPanel::refresh() {
    fight_->setMaximum(static_cast<int>(document_.trial().encounters));
    if (document_.after() == nullptr || document_.after()->result.replay == replay_) return;
    replay_ = document_.after()->result.replay;
    outcome_->setText(replay_.won ? "The opponents win" : "The opponents lose");
    map_->frame(replay_);
    position_->setValue(0);
    position_->setRange(0, std::max(0, static_cast<int>(replay_.steps.size()) - 1));
    list_steps();
}

void ReplayPanel::list_steps() {
    steps_->clear();
    for (const Replay::Step& step : replay_.steps) {
        const QString sentence = step.sentence.empty() ? "No rule" : to_qt(step.sentence);
        auto* item = new QTreeWidgetItem(steps_, {to_qt(step.actor), sentence, to_qt(step.effect)});
        const Replay::Unit* actor = find_unit(step, step.actor);
        item->setForeground(0, side_colour(actor == nullptr || actor->opponent));
        if (step.rule.empty()) item->setForeground(1, theme().faint_text);
        item->setToolTip(1, plain_tooltip(step.rule.empty() ? sentence : to_qt(step.rule) + ": " + sentence));
    }
    show_step(position_->value());
}

void ReplayPanel::show_step(int step) {
    if (step >= steps_->topLevelItemCount() || static_cast<std::size_t>(step) >= replay_.steps.size()) return;
    steps_->setCurrentItem(steps_->topLevelItem(step));
    map_->show_step(replay_.steps[static_cast<std::size_t>(step)]);
}

void ReplayPanel::set_playing(bool playing) {
    playing ? clock_.start() : clock_.stop();
    play_->setIcon(icon(playing ? "replay-pause" : "play"));
}

void ReplayPanel::changeEvent(QEvent* event) {
    if (event->type() == QEvent::PaletteChange) list_steps();
}

void ReplayPanel::hideEvent(QHideEvent* /*event*/) {
    set_playing(false);
}

}  // namespace ovenbird::editor
