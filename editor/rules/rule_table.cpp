#include "editor/rules/rule_table.h"

#include <QHeaderView>
#include <QMouseEvent>
#include <QPainter>
#include <QScopedValueRollback>
#include <QStyledItemDelegate>
#include <cmath>
#include <unordered_map>

#include "bakers/rules/weight_table.h"
#include "editor/shell/text.h"
#include "editor/shell/theme.h"

namespace ovenbird::editor {
namespace {

constexpr int kHandle = 6;
constexpr int kTrackInset = 10;

// A slider goes by the square root, which leaves room for the small weights that most rules have.

double slider_x(const QRect& cell, double weight) {
    const double share = std::sqrt(std::clamp(weight / rules::kMaxWeight, 0.0, 1.0));
    return cell.left() + kTrackInset + share * (cell.width() - 2 * kTrackInset);
}

int slider_weight(const QRect& cell, int x) {
    constexpr int kStep = 5;
    const double share =
        std::clamp(1.0 * (x - cell.left() - kTrackInset) / (cell.width() - 2 * kTrackInset), 0.0, 1.0);
    return kStep * qRound(share * share * rules::kMaxWeight / kStep);
}

struct Row {
    source::ScriptRule rule;
    bool is_default = false;
    QString sentence;
    double chance = 1;
    std::optional<std::uint32_t> learned;
    const char* problem_icon = nullptr;
    QString problems;
};

std::vector<Row> rows_of(const RulesDocument& document) {
    const source::Rulebase* rulebase = document.current_rulebase();
    if (rulebase == nullptr) return {};
    std::vector<Row> rows;
    for (const double chance : rules::chances_in_script(*rulebase))
        rows.push_back({rulebase->rules[rows.size()], false, {}, chance});
    for (const source::ScriptRule& rule : rulebase->defaults) rows.push_back({rule, true});
    std::unordered_map<std::string, Row*> by_id;
    for (Row& row : rows) {
        row.sentence = to_qt(source::to_sentence(row.rule, document.vocabulary()));
        by_id[row.rule.id] = &row;
    }
    if (const RulesPreview* preview = document.after();
        preview != nullptr && document.obstacle() == RulesDocument::Obstacle::none) {
        std::size_t index = 0;
        source::for_each_rule(preview->setup->source, [&](const source::ScriptRule& rule) {
            const auto row = by_id.find(rule.id);
            if (row != by_id.end() && !row->second->is_default)
                row->second->learned = preview->result.learned[index];
            ++index;
        });
    }
    for (const Diagnostic& problem : document.problems().all()) {
        const auto found = by_id.find(problem.element);
        if (found == by_id.end()) continue;
        Row& row = *found->second;
        if (row.problem_icon == nullptr || problem.severity == Severity::error)
            row.problem_icon = problem.severity == Severity::error ? "error" : "warning";
        row.problems += "\n" + to_qt(problem.message);
    }
    return rows;
}

}  // namespace

class RuleModel : public QAbstractTableModel {
public:
    RuleModel(RulesDocument& document, QObject* parent) : QAbstractTableModel(parent), document_(document) {}

    const Row& row(int index) const { return rows_[static_cast<std::size_t>(index)]; }

    void refresh() {
        std::vector<Row> rows = rows_of(document_);
        const bool same = std::ranges::equal(
            rows, rows_, [](const Row& a, const Row& b) { return a.rule.id == b.rule.id; });
        if (!same) beginResetModel();
        rows_ = std::move(rows);
        if (!same) endResetModel();
        if (same && !rows_.empty())
            Q_EMIT dataChanged(index(0, 0), index(rowCount() - 1, RuleTable::kColumns - 1));
    }

    int rowCount(const QModelIndex& parent = {}) const override {
        return parent.isValid() ? 0 : static_cast<int>(rows_.size());
    }
    int columnCount(const QModelIndex& /*parent*/) const override { return RuleTable::kColumns; }

    QVariant headerData(int column, Qt::Orientation orientation, int role) const override {
        static const std::array<std::pair<const char*, const char*>, RuleTable::kColumns> kHeads{
            {{"Rule", "Select a rule to build its condition and action in the inspector."},
             {"Priority", "Higher comes first in a script."},
             {"Weight", "Drag it, or press + and -. The diamond is the learned weight."},
             {"", "Double-click to type a weight."},
             {"Lock", "Learning leaves a locked weight alone."},
             {"In script", "The chance that a script drawn by these weights has the rule."},
             {"Learned", "The weight at the end of the simulation, as a mean of its runs."}}};
        if (orientation != Qt::Horizontal) return {};
        const auto& [name, tooltip] = kHeads[static_cast<std::size_t>(column)];
        if (role == Qt::TextAlignmentRole) return alignment(column);
        return role == Qt::DisplayRole ? name : role == Qt::ToolTipRole ? tooltip : QVariant();
    }

    QVariant data(const QModelIndex& index, int role) const override {
        const Row& shown = row(index.row());
        const int column = index.column();
        if (role == Qt::TextAlignmentRole) return alignment(column);
        if (role == Qt::ToolTipRole && column == RuleTable::kRule)
            return plain_tooltip(to_qt(shown.rule.id) + ": " + shown.sentence + "." + shown.problems);
        if (role == Qt::DecorationRole && column == RuleTable::kRule && shown.problem_icon != nullptr)
            return icon(shown.problem_icon);
        if (role == Qt::ForegroundRole && (shown.is_default || column == RuleTable::kLearned))
            return theme().faint_text;
        if (role != Qt::DisplayRole && role != Qt::EditRole) return {};
        if (column == RuleTable::kRule) return shown.sentence;
        if (column == RuleTable::kChance)
            return QString::number(100 * shown.chance, 'f',
                                   shown.chance < 0.0995 && shown.chance > 0 ? 1 : 0) +
                   "%";
        if (shown.is_default)
            return column == RuleTable::kPriority ? "last"
                   : column == RuleTable::kSlider ? "  default rule"
                                                  : "";
        if (column == RuleTable::kPriority) return shown.rule.priority;
        if (column == RuleTable::kWeight) return shown.rule.weight;
        return column == RuleTable::kLearned && shown.learned ? *shown.learned : QVariant();
    }

    Qt::ItemFlags flags(const QModelIndex& index) const override {
        const bool typed = index.column() == RuleTable::kPriority || index.column() == RuleTable::kWeight;
        return QAbstractTableModel::flags(index) |
               (typed && !row(index.row()).is_default ? Qt::ItemIsEditable : Qt::NoItemFlags);
    }

    bool setData(const QModelIndex& index, const QVariant& value, int /*role*/) override {
        const bool weight = index.column() == RuleTable::kWeight;
        document_.edit_rule(weight ? "Change Weight" : "Change Priority", ElementId(row(index.row()).rule.id),
                            [&](source::ScriptRule& rule) {
                                if (weight)
                                    rule.weight = std::clamp<int>(value.toInt(), 0, rules::kMaxWeight);
                                if (!weight)
                                    rule.priority = std::clamp(value.toInt(), -source::kMaxPriority,
                                                               source::kMaxPriority);
                            });
        return true;
    }

private:
    static int alignment(int column) {
        const bool words = column == RuleTable::kRule || column == RuleTable::kSlider;
        const bool figure = column == RuleTable::kWeight || column >= RuleTable::kChance;
        return (words ? Qt::AlignLeft : figure ? Qt::AlignRight : Qt::AlignHCenter) | Qt::AlignVCenter;
    }

    RulesDocument& document_;
    std::vector<Row> rows_;
};

namespace {

class ControlPainter : public QStyledItemDelegate {
public:
    using QStyledItemDelegate::QStyledItemDelegate;

    void paint(QPainter* painter, const QStyleOptionViewItem& option,
               const QModelIndex& index) const override {
        QStyleOptionViewItem plain = option;
        plain.state &= ~(QStyle::State_HasFocus | QStyle::State_MouseOver);
        painter->fillRect(option.rect, theme().panel);
        plain.palette.setColor(QPalette::Highlight, blend(theme().panel, theme().accent, 0.25F));
        plain.palette.setColor(QPalette::HighlightedText, theme().text);
        QStyledItemDelegate::paint(painter, plain, index);
        const Row& row = static_cast<const RuleModel*>(index.model())->row(index.row());
        if (row.is_default) return;
        painter->save();
        painter->setRenderHint(QPainter::Antialiasing);
        if (index.column() == RuleTable::kSlider) paint_slider(*painter, option.rect, row);
        if (index.column() == RuleTable::kLocked) {
            painter->setOpacity(row.rule.locked ? 1 : 0.16);
            icon("rule-locked")
                .paint(painter, QStyle::alignedRect(Qt::LeftToRight, Qt::AlignCenter, {16, 16}, option.rect));
        }
        painter->restore();
    }

    /// A new simulation must not replace what is being typed.
    void setEditorData(QWidget* editor, const QModelIndex& index) const override {
        if (!editor->isVisible()) QStyledItemDelegate::setEditorData(editor, index);
    }

private:
    static void paint_slider(QPainter& painter, const QRect& cell, const Row& row) {
        const double y = QRectF(cell).center().y();
        const auto at = [&](double weight) { return QPointF(slider_x(cell, weight), y); };
        const QColor colour = row.rule.locked ? theme().faint_text : theme().accent;
        painter.setPen(QPen(blend(theme().panel, theme().faint_text, 0.35F), 3, Qt::SolidLine, Qt::RoundCap));
        painter.drawLine(at(0), at(rules::kMaxWeight));
        painter.setPen(QPen(colour, 3, Qt::SolidLine, Qt::RoundCap));
        painter.drawLine(at(0), at(row.rule.weight));
        painter.setPen(QPen(theme().panel, 1));
        painter.setBrush(colour);
        painter.drawEllipse(at(row.rule.weight), kHandle, kHandle);
        if (!row.learned) return;
        const QPointF mark = at(*row.learned);
        painter.setBrush(theme().text);
        painter.drawPolygon(QPolygonF(
            {mark + QPointF(-4, 0), mark + QPointF(0, -5), mark + QPointF(4, 0), mark + QPointF(0, 5)}));
    }
};

/// A long sentence takes more lines, since its action comes last.
void fit_rows(QTableView& table, const RuleModel& model) {
    constexpr int kMostLines = 3;
    constexpr int kMargins = 30;  // With a problem's icon.
    const QFontMetrics metrics = table.fontMetrics();
    const QRect room(0, 0, table.columnWidth(RuleTable::kRule) - kMargins, 0);
    for (int row = 0; row < model.rowCount(); ++row) {
        const int height = metrics.boundingRect(room, Qt::TextWordWrap, model.row(row).sentence).height();
        table.setRowHeight(row, std::min(height, kMostLines * metrics.lineSpacing()) + 8);
    }
}

}  // namespace

RuleTable::RuleTable(RulesDocument& document) : document_(document), model_(new RuleModel(document, this)) {
    setObjectName("rules");
    setModel(model_);
    setItemDelegate(new ControlPainter(this));
    setSelectionBehavior(SelectRows);
    setEditTriggers(DoubleClicked);
    setFrameShape(NoFrame);
    setShowGrid(false);
    setTabKeyNavigation(false);
    setVerticalScrollMode(ScrollPerPixel);
    verticalHeader()->hide();
    verticalHeader()->setDefaultSectionSize(fontMetrics().height() + 8);
    verticalHeader()->setMinimumSectionSize(fontMetrics().height() + 8);
    horizontalHeader()->setHighlightSections(false);
    horizontalHeader()->setSectionsClickable(false);
    horizontalHeader()->setSectionResizeMode(kRule, QHeaderView::Stretch);
    const auto fit = [&](Column column, const char* text) {
        setColumnWidth(column, fontMetrics().horizontalAdvance(text) + 18);
    };
    fit(kPriority, "Priority");
    fit(kWeight, "2000");
    fit(kLocked, "Lock");
    fit(kChance, "In script");
    fit(kLearned, "Learned");
    setColumnWidth(kSlider, 150);
    connect(horizontalHeader(), &QHeaderView::sectionResized, this, [this] { fit_rows(*this, *model_); });
}

void RuleTable::refresh() {
    const QScopedValueRollback guard(refreshing_, true);
    model_->refresh();
    if (sliding_.empty()) fit_rows(*this, *model_);
    QItemSelection wanted;
    bool same = true;
    for (int row = 0; row < model_->rowCount(); ++row) {
        const bool selected = document_.is_selected(model_->row(row).rule.id);
        if (selected) wanted.select(model_->index(row, 0), model_->index(row, kColumns - 1));
        same = same && selected == selectionModel()->isRowSelected(row);
    }
    if (same) return;
    if (!wanted.isEmpty())
        selectionModel()->setCurrentIndex(wanted.front().topLeft(), QItemSelectionModel::NoUpdate);
    selectionModel()->select(wanted, QItemSelectionModel::ClearAndSelect);
}

int RuleTable::row_of(const ElementId& id) const {
    for (int row = 0; row < model_->rowCount(); ++row) {
        if (model_->row(row).rule.id == id) return row;
    }
    return -1;
}

QPoint RuleTable::slider_point(int row, int weight) const {
    const QRect cell = visualRect(model_->index(row, kSlider));
    return {qRound(slider_x(cell, weight)), cell.center().y()};
}

void RuleTable::selectionChanged(const QItemSelection& selected, const QItemSelection& deselected) {
    QTableView::selectionChanged(selected, deselected);
    if (refreshing_) return;
    ElementIds ids;
    for (const QModelIndex& index : selectionModel()->selectedRows())
        ids.push_back(model_->row(index.row()).rule.id);
    document_.select(std::move(ids));
}

bool RuleTable::grab_control(const QMouseEvent& event) {
    const QModelIndex index = indexAt(event.pos());
    if (event.button() != Qt::LeftButton || !index.isValid() || model_->row(index.row()).is_default)
        return false;
    const source::ScriptRule rule = model_->row(index.row()).rule;
    if (index.column() == kLocked) {
        document_.edit_rule(rule.locked ? "Unlock Weight" : "Lock Weight", rule.id,
                            [](source::ScriptRule& changed) { changed.locked = !changed.locked; });
        return true;
    }
    if (index.column() != kSlider || !sliding_.empty()) return false;
    document_.select({rule.id});
    document_.begin_step("Change Weight");
    sliding_ = rule.id;
    // Taking hold of the handle moves nothing, and a click beside it jumps there.
    const int offset = event.pos().x() - slider_point(index.row(), rule.weight).x();
    grip_ = std::abs(offset) <= kHandle ? offset : 0;
    if (std::abs(offset) > kHandle) slide_to(event.pos().x());
    return true;
}

void RuleTable::slide_to(int x) {
    const int row = row_of(sliding_);
    // Something else, such as an undo, may have ended the step.
    if (row < 0 || !document_.in_step()) return;
    const int weight = slider_weight(visualRect(model_->index(row, kSlider)), x - grip_);
    document_.edit_rule("Change Weight", sliding_, [&](source::ScriptRule& rule) { rule.weight = weight; });
}

void RuleTable::mousePressEvent(QMouseEvent* event) {
    if (!grab_control(*event)) QTableView::mousePressEvent(event);
}

void RuleTable::mouseDoubleClickEvent(QMouseEvent* event) {
    if (!grab_control(*event)) QTableView::mouseDoubleClickEvent(event);
}

void RuleTable::mouseMoveEvent(QMouseEvent* event) {
    if (sliding_.empty()) return QTableView::mouseMoveEvent(event);
    slide_to(event->pos().x());
}

void RuleTable::mouseReleaseEvent(QMouseEvent* event) {
    if (sliding_.empty()) return QTableView::mouseReleaseEvent(event);
    sliding_.clear();
    document_.end_step();
}

bool RuleTable::event(QEvent* event) {
    // During a drag, Escape is the drag's.
    if (event->type() == QEvent::ShortcutOverride && !sliding_.empty()) {
        event->accept();
        return true;
    }
    return QTableView::event(event);
}

void RuleTable::keyPressEvent(QKeyEvent* event) {
    constexpr int kNudge = 10;
    const int key = event->key();
    if (key == Qt::Key_Escape && !sliding_.empty()) {
        document_.cancel_step();
    } else if (key == Qt::Key_Escape) {
        document_.select({});
    } else if (key == Qt::Key_Plus || key == Qt::Key_Equal || key == Qt::Key_Minus) {
        document_.as_one_step("Change Weight", [&] {
            for (const QModelIndex& index : selectionModel()->selectedRows()) {
                const Row& row = model_->row(index.row());
                if (row.is_default) continue;
                model_->setData(index.siblingAtColumn(kWeight),
                                row.rule.weight + (key == Qt::Key_Minus ? -kNudge : kNudge), Qt::EditRole);
            }
        });
    } else {
        QTableView::keyPressEvent(event);
    }
}

}  // namespace ovenbird::editor
