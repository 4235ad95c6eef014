#include "editor/quest/verdict.h"

#include <QHBoxLayout>
#include <QPainter>
#include <QPushButton>

#include "editor/shell/text.h"
#include "editor/shell/theme.h"

namespace ovenbird::editor::quests {
namespace {

using Kind = Verdict::Kind;
using Script = Playthrough::Script;

QString counted(std::size_t count, const QString& noun) {
    return QString("%1 %2%3").arg(count).arg(noun, count == 1 ? "" : "s");
}

QString states_in_words(const verify::Count& states) {
    if (states.kind != verify::Count::Kind::exact || states.decimal == "1") return "every state";
    return "all " + count_in_words(states) + " states";
}

std::optional<Diagnostic> first_error(const Diagnostics& problems) {
    const auto found = std::ranges::find(problems.all(), Severity::error, &Diagnostic::severity);
    return found == problems.all().end() ? std::nullopt : std::optional(*found);
}

Verdict soft_lock(const quest::Campaign& campaign, const verify::Report& report) {
    Verdict verdict{Kind::soft_lock, campaign.allow_soft_lock ? "Soft-lock, allowed" : "Soft-lock",
                    "A player can get stuck."};
    if (!report.trace) return verdict;
    const std::vector<petri::TransitionIndex>& trace = report.trace->steps;
    if (trace.empty()) {
        verdict.detail = "No ending can be reached, even in a new game.";
        return verdict;
    }
    const quest::Campaign::Event& last = campaign.event_of(trace.back());
    verdict.detail = QString("A player can be stuck after %1. The point of no return is \"%2\".")
                         .arg(counted(trace.size(), "move"), title_of(campaign.elements[last.element]));
    verdict.script = Script{Script::Kind::soft_lock, trace};
    return verdict;
}

}  // namespace

Verdict verdict_of(const QuestDocument& document) {
    const Verdict checking{Kind::checking, "Checking…"};
    if (document.is_building()) return checking;
    const Build& build = *document.build();
    if (!build.campaign) {
        const std::optional<Diagnostic> error = first_error(build.diagnostics);
        return {Kind::errors,
                counted(build.diagnostics.error_count(), "error"),
                error ? to_qt(error->message) : QString(),
                {},
                error};
    }
    const quest::Campaign& campaign = *build.campaign;
    if (campaign.goal.empty())
        return {Kind::no_ending, "Nothing to prove yet", "Add a goal to say how the story ends."};
    if (!document.proof()) return checking;
    const verify::Report& report = document.proof()->report;
    if (report.soft_lock == verify::Verdict::yes) return soft_lock(campaign, report);
    if (report.soft_lock == verify::Verdict::unknown) {
        QStringList blamed;
        for (const petri::PlaceIndex place : report.blame) blamed << place_in_words(campaign, place);
        return {Kind::unknown, "Not decided",
                "The proof ran past its limits." +
                    (blamed.empty() ? QString() : " The hard part: " + blamed.join(", ") + u'.')};
    }
    if (const std::optional<Diagnostic> error = first_error(document.problems())) {
        return {Kind::errors,
                counted(document.problems().error_count(), "error"),
                to_qt(error->message),
                {},
                error};
    }
    Verdict verdict{Kind::proved, "No player can get stuck",
                    "An ending can be reached from " + states_in_words(report.states) + u'.'};
    if (report.walkthrough && !report.walkthrough->steps.empty()) {
        verdict.script = Script{Script::Kind::walkthrough, report.walkthrough->steps};
    }
    return verdict;
}

VerdictBar::VerdictBar() : button_(new QPushButton) {
    setObjectName("verdict");
    button_->setObjectName("verdict_button");
    button_->setFocusPolicy(Qt::NoFocus);
    auto* row = new QHBoxLayout(this);
    row->setContentsMargins(8, 4, 8, 4);
    row->addStretch();
    row->addWidget(button_);
    setFixedHeight(fontMetrics().height() + 20);
    connect(button_, &QPushButton::clicked, this, [this] { on_show(Verdict(verdict_)); });
}

void VerdictBar::show_verdict(Verdict verdict) {
    verdict_ = std::move(verdict);
    button_->setVisible(verdict_.script || verdict_.problem);
    button_->setText(verdict_.problem ? "Show" : verdict_.kind == Kind::proved ? "Walkthrough" : "Replay");
    button_->setIcon(icon(verdict_.problem ? "frame" : "play"));
    setToolTip(verdict_.detail.isEmpty() ? QString() : plain_tooltip(verdict_.detail));
    setAccessibleName(verdict_.headline + ". " + verdict_.detail);
    update();
}

void VerdictBar::paintEvent(QPaintEvent*) {
    const Kind kind = verdict_.kind;
    const bool quiet = kind == Kind::checking || kind == Kind::no_ending;
    const QColor colour = quiet                   ? theme().faint_text
                          : kind == Kind::proved  ? theme().good
                          : kind == Kind::unknown ? theme().warning
                                                  : theme().error;
    QPainter painter(this);
    painter.fillRect(rect(), blend(theme().window, colour, quiet ? 0.06F : 0.16F));
    painter.fillRect(0, height() - 1, width(), 1, theme().border);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(Qt::NoPen);
    painter.setBrush(colour);
    painter.drawEllipse(QPointF(17, height() / 2.0), 5, 5);

    QRect room = rect().adjusted(32, 0, button_->isHidden() ? -8 : -button_->width() - 16, -1);
    QFont bold = font();
    bold.setBold(true);
    painter.setFont(bold);
    painter.setPen(blend(colour, theme().text, 0.25F));
    painter.drawText(room, Qt::AlignVCenter, verdict_.headline);
    room.setLeft(room.left() + QFontMetrics(bold).horizontalAdvance(verdict_.headline) + 12);
    painter.setFont(font());
    painter.setPen(theme().text);
    painter.drawText(room, Qt::AlignVCenter,
                     fontMetrics().elidedText(verdict_.detail.simplified(), Qt::ElideRight, room.width()));
}

}  // namespace ovenbird::editor::quests
