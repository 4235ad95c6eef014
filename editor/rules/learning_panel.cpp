#include "editor/rules/learning_panel.h"

#include <QGridLayout>

#include "editor/shell/text.h"

namespace ovenbird::editor {
namespace {

using rules::Stretch;

Series series_of(const RulesPreview& preview, rules::Estimate Stretch::* figure, const QString& name) {
    Series series{name};
    for (const Stretch& stretch : preview.result.course) {
        series.points.emplace_back(stretch.first + stretch.count, (stretch.*figure).mean);
        series.margins.push_back((stretch.*figure).margin);
    }
    return series;
}

void add_estimates(Chart& chart, const RulesDocument& document, rules::Estimate Stretch::* figure) {
    const bool compared = document.before() != nullptr;
    chart.series.push_back(
        series_of(*document.after(), figure, compared ? "after the edit" : "mean, with 95% band"));
    if (!compared) return;
    Series& before = chart.series.emplace_back(series_of(*document.before(), figure, "before"));
    before.look = Series::Look::reference;
    before.margins.clear();
}

/// A line for each rule of the current rulebase. The selected stand out, or else those that end heaviest.
void add_weights(Chart& chart, const RulesDocument& document) {
    constexpr std::size_t kMostNamed = 3;
    constexpr std::size_t kMostDrawn = 100;
    const RulesPreview& preview = *document.after();
    const rules::Asset& asset = preview.setup->compiled.asset;
    if (document.current_rulebase() == nullptr) return;
    const rules::RulebaseInfo rulebase = asset.rulebase(asset.find_rulebase(document.current_rulebase()->id));
    for (std::uint32_t offset = 0; offset < rulebase.rule_count; ++offset) {
        const std::uint32_t index = static_cast<std::uint32_t>(rulebase.first_rule) + offset;
        const rules::RuleInfo rule = asset.rule(rules::RuleIndex{index});
        Series& series = chart.series.emplace_back(Series{.name = to_qt(rule.id),
                                                          .look = Series::Look::background,
                                                          .points = {QPointF(0, rule.weight)},
                                                          .id = std::string(rule.id)});
        for (const Stretch& stretch : preview.result.course)
            series.points.emplace_back(stretch.first + stretch.count, stretch.weights[index]);
    }
    const auto rank = [&](const Series& series) {
        return std::pair(document.is_selected(series.id), series.points.back().y());
    };
    std::ranges::stable_sort(chart.series, std::greater(), rank);
    chart.series.resize(std::min(chart.series.size(), kMostDrawn));
    double top = 1;
    for (std::size_t index = 0; index < chart.series.size(); ++index) {
        Series& series = chart.series[index];
        if (index < kMostNamed && rank(series).first == rank(chart.series.front()).first) {
            series.look = Series::Look::line;
            series.colour = static_cast<int>(index) + 1;
        }
        for (const QPointF& point : series.points) top = std::max(top, point.y());
    }
    chart.y_range = {0, top * 1.05};
}

QString summary_of(const RulesPreview& after, const RulesPreview* before) {
    const auto figure = [&](const auto& text) {
        return "<b>" + text(after.result) + "</b>" +
               (before != nullptr ? " (before: " + text(before->result) + ")" : "");
    };
    const QString wins = figure([](const rules::Simulation& result) {
        return QString("%1% ± %2")
            .arg(qRound(100 * result.win_rate.mean))
            .arg(qRound(100 * result.win_rate.margin));
    });
    const QString turn = figure([&](const rules::Simulation& result) {
        const double median = result.median_turning_point();
        return median >= after.plan.encounters ? QString("never")
                                               : QString("at fight %1").arg(qRound(median));
    });
    return QString("In the second half the opponents win %1. They typically pull ahead %2.").arg(wins, turn);
}

}  // namespace

LearningPanel::LearningPanel(RulesDocument& document)
    : document_(document), summary_(new QLabel), win_rate_(new Plot), fitness_(new Plot), weights_(new Plot) {
    setObjectName("panel");
    setAttribute(Qt::WA_StyledBackground);
    summary_->setObjectName("summary");
    summary_->setTextFormat(Qt::RichText);
    summary_->setWordWrap(true);
    summary_->setContentsMargins(8, 6, 8, 2);
    weights_->on_pick = [this](const std::string& id) { document_.select({id}); };
    auto* grid = new QGridLayout(this);
    grid->setContentsMargins({});
    grid->setSpacing(0);
    grid->addWidget(summary_, 0, 0, 1, 3);
    int column = 0;
    for (Plot* plot : {win_rate_, fitness_, weights_}) grid->addWidget(plot, 1, column++);
    grid->setRowStretch(1, 1);
}

void LearningPanel::refresh() {
    const RulesPreview* after = document_.after();
    const bool blocked = document_.obstacle() != RulesDocument::Obstacle::none;
    const Chart blank{.x_label = "fights",
                      .y_range = Interval{},
                      .placeholder = blocked ? "Nothing simulated" : "Simulating…",
                      .dimmed = blocked};
    Chart win_rate = blank;
    Chart fitness = blank;
    Chart weights = blank;
    win_rate.title = "Win rate";
    win_rate.y_as_percent = true;
    fitness.title = "Fitness";
    weights.title = "Weights";
    if (after != nullptr) {
        add_estimates(win_rate, document_, &Stretch::win_rate);
        add_estimates(fitness, document_, &Stretch::fitness);
        add_weights(weights, document_);
        weights.placeholder = "No rule has a weight";
        if (const std::optional<double> target = after->setup->source.target_win_rate) {
            const QPointF first(after->result.course.front().count, *target);
            win_rate.series.push_back(
                {.name = "target", .colour = 2, .points = {first, QPointF(after->plan.encounters, *target)}});
        }
    }
    summary_->setText(after != nullptr && !blocked ? summary_of(*after, document_.before()) : "");
    win_rate_->show_chart(std::move(win_rate));
    fitness_->show_chart(std::move(fitness));
    weights_->show_chart(std::move(weights));
}

}  // namespace ovenbird::editor
