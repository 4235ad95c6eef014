#include "editor/shots/aim_panel.h"

#include "editor/shell/theme.h"
#include "runtime/src/shots/model.h"

namespace ovenbird::editor {
namespace {

using shots::AimStatus;
using shots::Point;

constexpr QRgb kProposed = 0xFF9E7A;

QString coloured(const QColor& colour, const QString& text) {
    return QString("<span style='color:%1'>%2</span>").arg(colour.name(), text);
}

QString verdict_of(const shots::Aim& aim) {
    QString text = aim.status == AimStatus::reached
                       ? coloured(theme().good, QString("Reached, in %1 simulations.").arg(aim.simulations))
                   : aim.status == AimStatus::pot_only
                       ? coloured(theme().warning,
                                  "That finish is out of reach. This is the nearest pot that was found.")
                       : coloured(theme().error, "No stroke that was tried pots this ball there.");
    if (!aim.in_domain) text += " " + coloured(theme().warning, "The network was not trained on such a pot.");
    return text;
}

}  // namespace

AimPanel::AimPanel() : request_{.pocket = 2, .finish = {0.6, 0.7}} {
    request_.layout.add({0.42, 0.95});
    request_.layout.add({0.33, 1.55});
    setObjectName("aim");
    setTextFormat(Qt::RichText);
    setWordWrap(true);
    setAlignment(Qt::AlignTop);
    setMargin(10);
    setTextInteractionFlags(Qt::TextSelectableByMouse);
}

void AimPanel::move_handle(std::uint32_t handle, Point to) {
    const shots::TableSpec& spec = table_.spec();
    if (handle != TableCanvas::kFinish) {
        table_.respot(request_.layout, handle, to);
        return;
    }
    request_.finish = {std::clamp(to.x, spec.ball_radius, spec.width - spec.ball_radius),
                       std::clamp(to.y, spec.ball_radius, spec.length - spec.ball_radius)};
}

void AimPanel::toggle_ball(std::uint32_t ball, Point at) {
    shots::Layout& layout = request_.layout;
    if (ball == shots::kNone && layout.count < shots::kMaxBalls) {
        layout.add(at);
        if (!table_.respot(layout, layout.count - 1, at)) --layout.count;
    } else if (ball > 1 && ball < layout.count) {
        layout.balls[ball] = layout.balls[--layout.count];
    }
}

QString AimPanel::add_stroke(const QString& name, const shots::Cue& cue, bool refined,
                             TableScene& scene) const {
    const shots::Outcome outcome = table_.simulate(request_.layout, cue);
    const std::vector<shots::Polyline> paths = shots::trace(table_, request_.layout, cue);
    for (std::uint32_t ball = 0; ball < paths.size(); ++ball) {
        if (paths[ball].size() > 1)
            scene.trails.push_back({paths[ball], refined ? trail_colour(ball) : kProposed, !refined,
                                    outcome.layout.balls[ball].on_table()});
    }
    const double error = 100 * length(outcome.layout.balls[0].position - request_.finish);
    const QString result = is_clean_pot(outcome, request_.ball, request_.pocket)
                               ? QString("pots, %1 cm off").arg(error, 0, 'f', 1)
                           : outcome.layout.balls[0].on_table() ? "misses"
                                                                : "scratches";
    const auto offset = [](double radii) {
        return QString::number(std::round(radii * 100) / 100 + 0.0, 'f', 2);
    };
    return QString("<tr><td>%1</td><td>%2°</td><td>%3 m/s</td><td>%4</td><td>%5</td><td>%6</td></tr>")
        .arg(coloured(refined ? theme().text : QColor(0xE07A50), refined ? "━" : "╍") + "&nbsp;" + name,
             QString::number(cue.aim, 'f', 2), QString::number(cue.speed, 'f', 2), offset(cue.side),
             offset(cue.top), result);
}

TableScene AimPanel::answer(const shots::Table& table, const ShotsPreview* player) {
    const shots::TableSpec earlier = std::exchange(table_, table).spec();
    if (earlier != table.spec()) {
        const auto scaled = [&](Point at) {
            return Point{at.x * table.spec().width / earlier.width,
                         at.y * table.spec().length / earlier.length};
        };
        for (shots::Ball& ball : request_.layout.balls) ball.position = scaled(ball.position);
        for (std::uint32_t ball = 0; ball < request_.layout.count; ++ball)
            move_handle(ball, request_.layout.balls[ball].position);
        move_handle(TableCanvas::kFinish, scaled(request_.finish));
    }
    TableScene scene{
        .table = table,
        .layout = request_.layout,
        .finish = request_.finish,
        .pocket = request_.pocket,
        .editable = true,
        .caption =
            "Drag the balls and the blue finish. Click a pocket. Double-click to add or remove a blocker."};
    if (player == nullptr) {
        setText("The strokes appear once the network is trained.");
        return scene;
    }
    const shots::Aim refined = player->asset.aim(request_);
    QString text = QString(
                       "<table width='100%' cellpadding='3' style='white-space:nowrap'><tr "
                       "style='color:%1'><td></td><td>Aim</td>"
                       "<td>Speed</td><td>Side</td><td>Top</td><td>Played</td></tr>")
                       .arg(theme().faint_text.name());
    text += add_stroke("Proposed", player->asset.aim(request_, {.simulations = 0}).cue, false, scene);
    text += add_stroke("Refined", refined.cue, true, scene);
    setText(text + "</table><p>" + verdict_of(refined) + "</p>");
    return scene;
}

}  // namespace ovenbird::editor
