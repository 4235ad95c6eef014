#include "editor/shell/panels.h"

#include <QHeaderView>
#include <QLineEdit>
#include <QPainter>
#include <QScopedValueRollback>
#include <QVBoxLayout>
#include <algorithm>

#include "editor/shell/text.h"
#include "editor/shell/theme.h"

namespace ovenbird::editor {
namespace fs = std::filesystem;
namespace {

constexpr int kKeyRole = Qt::UserRole;

ElementId id_of(const QTreeWidgetItem& row) {
    return row.data(0, kKeyRole).toString().toStdString();
}

void set_dimmed(QTreeWidgetItem& row, bool dimmed) {
    QFont font;
    font.setItalic(true);
    row.setData(0, Qt::FontRole, dimmed ? QVariant(font) : QVariant());
    // One grey that reads in both themes.
    row.setData(0, Qt::ForegroundRole, dimmed ? QVariant(QColor(0x808894)) : QVariant());
}

void show_item(QTreeWidgetItem& row, const OutlineItem& item) {
    row.setText(0, item.label);
    row.setIcon(0, icon(item.icon));
    set_dimmed(row, item.dimmed);
}

/// Keeps what matches, with all below it and the way to it.
void keep_matches(std::vector<OutlineItem>& items, const QString& text) {
    for (OutlineItem& item : items) {
        if (!item.label.contains(text, Qt::CaseInsensitive)) keep_matches(item.children, text);
    }
    std::erase_if(items, [&](const OutlineItem& item) {
        return item.children.empty() && !item.label.contains(text, Qt::CaseInsensitive);
    });
}

void collect_selected(const QTreeWidgetItem& row, ElementIds& ids) {
    if (ElementId id = id_of(row); !id.empty()) return ids.push_back(std::move(id));
    for (int i = 0; i < row.childCount(); ++i) collect_selected(*row.child(i), ids);
}

}  // namespace

OutlinePanel::OutlinePanel() : filter_(new QLineEdit), tree_(new QTreeWidget) {
    setObjectName("panel");
    setAttribute(Qt::WA_StyledBackground);
    filter_->setPlaceholderText("Filter");
    filter_->setClearButtonEnabled(true);
    filter_->addAction(icon("search"), QLineEdit::LeadingPosition);
    tree_->setObjectName("outline");
    tree_->setHeaderHidden(true);
    tree_->setUniformRowHeights(true);
    tree_->setIndentation(14);
    tree_->setExpandsOnDoubleClick(false);
    tree_->setSelectionMode(QAbstractItemView::ExtendedSelection);
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins(4, 4, 4, 0);
    column->addWidget(filter_);
    column->addWidget(tree_);
    refresh_timer_.setSingleShot(true);
    connect(&refresh_timer_, &QTimer::timeout, this, &OutlinePanel::refresh);
    connect(filter_, &QLineEdit::textChanged, this, &OutlinePanel::refresh);
    connect(tree_, &QTreeWidget::itemSelectionChanged, this, &OutlinePanel::take_selection);
    connect(tree_, &QTreeWidget::itemDoubleClicked, this, [this] { on_activated(); });
}

void OutlinePanel::set_document(Document* document) {
    document_ = nullptr;
    refresh();
    document_ = document;
    connections_ = std::make_unique<QObject>();
    if (document == nullptr) return;
    connect(document, &Document::outline_changed, connections_.get(), [this] { refresh_timer_.start(0); });
    connect(document, &Document::selection_changed, connections_.get(), [this] {
        if (!refresh_timer_.isActive()) show_selection();
    });
    refresh();
}

void OutlinePanel::refresh() {
    std::vector<OutlineItem> items = document_ ? document_->outline() : std::vector<OutlineItem>{};
    if (!filter_->text().isEmpty()) keep_matches(items, filter_->text());
    {
        const QScopedValueRollback syncing(syncing_, true);
        update_children(*tree_->invisibleRootItem(), items_, items);
        if (!filter_->text().isEmpty()) tree_->expandAll();
    }
    items_ = std::move(items);
    show_selection();
}

// Rows that stay are kept, and with them what is expanded and where the list is scrolled to.
void OutlinePanel::update_children(QTreeWidgetItem& parent, const std::vector<OutlineItem>& before,
                                   const std::vector<OutlineItem>& after) {
    constexpr std::size_t kMostExpanded = 12;
    const auto same = [](const OutlineItem& a, const OutlineItem& b) {
        return a.id == b.id && (!a.id.empty() || a.icon == b.icon);
    };
    const std::size_t shorter = std::min(before.size(), after.size());
    std::size_t head = 0;
    while (head < shorter && same(before[head], after[head])) ++head;
    std::size_t tail = 0;
    while (head + tail < shorter && same(before.rbegin()[tail], after.rbegin()[tail])) ++tail;

    for (std::size_t i = before.size() - tail; i > head; --i) {
        const std::unique_ptr<QTreeWidgetItem> row(parent.takeChild(static_cast<int>(i - 1)));
        forget_rows(*row);
    }
    QList<QTreeWidgetItem*> added;
    for (std::size_t i = head; i < after.size() - tail; ++i) added << make_row(after[i]);
    parent.insertChildren(static_cast<int>(head), added);
    for (std::size_t i = 0; i < after.size(); ++i) {
        QTreeWidgetItem& row = *parent.child(static_cast<int>(i));
        if (i >= head && i < after.size() - tail) {
            const std::size_t count = after[i].children.size();
            if (row.parent() == nullptr && count > 0 && count <= kMostExpanded) row.setExpanded(true);
            continue;
        }
        const OutlineItem& old = before[i < head ? i : i + before.size() - after.size()];
        if (old.label != after[i].label || old.icon != after[i].icon || old.dimmed != after[i].dimmed) {
            show_item(row, after[i]);
        }
        if (!old.children.empty() || !after[i].children.empty())
            update_children(row, old.children, after[i].children);
    }
}

QTreeWidgetItem* OutlinePanel::make_row(const OutlineItem& item) {
    auto* row = new QTreeWidgetItem;
    row->setData(0, kKeyRole, to_qt(item.id));
    show_item(*row, item);
    if (!item.id.empty()) rows_[item.id] = row;
    for (const OutlineItem& child : item.children) row->addChild(make_row(child));
    return row;
}

void OutlinePanel::forget_rows(const QTreeWidgetItem& row) {
    // An element that moved to an earlier group has its new row already.
    if (const auto found = rows_.find(id_of(row)); found != rows_.end() && found->second == &row)
        rows_.erase(found);
    for (int i = 0; i < row.childCount(); ++i) forget_rows(*row.child(i));
}

void OutlinePanel::show_selection() {
    if (syncing_ || !document_) return;
    const QScopedValueRollback syncing(syncing_, true);
    QModelIndexList indexes;
    for (const ElementId& id : document_->selection()) {
        if (const auto found = rows_.find(id); found != rows_.end())
            indexes << tree_->indexFromItem(found->second);
    }
    // As runs of rows, since Qt is quadratic in the number of ranges.
    std::ranges::sort(indexes, {},
                      [](const QModelIndex& index) { return std::pair(index.parent(), index.row()); });
    QItemSelection selection;
    for (qsizetype first = 0, last = 0; first < indexes.size(); first = ++last) {
        while (last + 1 < indexes.size() &&
               indexes[last + 1] == indexes[last].siblingAtRow(indexes[last].row() + 1))
            ++last;
        selection.select(indexes[first], indexes[last]);
    }
    tree_->selectionModel()->select(selection, QItemSelectionModel::ClearAndSelect);
    if (indexes.size() != 1) return;
    // It opens a group to show the row, but not an element, whose parts may be hundreds.
    const QModelIndex parent = indexes.front().parent();
    if (!parent.parent().isValid() || tree_->isExpanded(parent)) tree_->scrollTo(indexes.front());
}

void OutlinePanel::take_selection() {
    if (syncing_ || !document_) return;
    const QScopedValueRollback syncing(syncing_, true);
    ElementIds ids;
    for (const QTreeWidgetItem* row : tree_->selectedItems()) collect_selected(*row, ids);
    document_->select(std::move(ids));
}

ProblemsPanel::ProblemsPanel() {
    setObjectName("problems");
    setColumnCount(3);
    setHeaderHidden(true);
    setRootIsDecorated(false);
    setUniformRowHeights(true);
    header()->setStretchLastSection(false);
    header()->setSectionResizeMode(QHeaderView::ResizeToContents);
    header()->setSectionResizeMode(0, QHeaderView::Stretch);
    header()->setResizeContentsPrecision(20);
    const auto choose = [this](QTreeWidgetItem* row) {
        const auto index = static_cast<std::size_t>(indexOfTopLevelItem(row));
        // A copy, since showing it may replace the list.
        if (index < problems_.size()) on_chosen(Diagnostic(problems_[index]));
    };
    connect(this, &QTreeWidget::itemClicked, this, choose);
    connect(this, &QTreeWidget::itemActivated, this, choose);
}

void ProblemsPanel::show_problems(const Diagnostics& problems) {
    constexpr std::size_t kMostRows = 500;
    problems_ = problems.all();
    std::ranges::stable_sort(problems_, std::greater{}, &Diagnostic::severity);
    const std::size_t hidden = problems_.size() - std::min(problems_.size(), kMostRows);
    problems_.resize(problems_.size() - hidden);
    const int count = static_cast<int>(problems_.size()) + (hidden > 0 ? 1 : 0);
    while (topLevelItemCount() > count) delete topLevelItem(topLevelItemCount() - 1);
    while (topLevelItemCount() < count) addTopLevelItem(new QTreeWidgetItem);
    for (int i = 0; i < count; ++i) {
        const auto index = static_cast<std::size_t>(i);
        const Diagnostic problem =
            index < problems_.size()
                ? problems_[index]
                : Diagnostic{Severity::note, "", "and " + std::to_string(hidden) + " more"};
        QTreeWidgetItem& row = *topLevelItem(i);
        const QString tooltip = plain_tooltip(to_qt(to_string(problem)));
        if (row.toolTip(0) == tooltip && row.text(1) == to_qt(problem.element)) continue;
        row.setIcon(0, icon(to_qt(to_string(problem.severity))));
        row.setText(0, to_qt(problem.message));
        row.setToolTip(0, tooltip);
        row.setText(1, to_qt(problem.element));
        row.setText(2, path_to_qt(problem.file.filename()));
    }
}

void ProblemsPanel::paintEvent(QPaintEvent* event) {
    QTreeWidget::paintEvent(event);
    if (topLevelItemCount() > 0) return;
    QPainter painter(viewport());
    painter.setPen(theme().faint_text);
    painter.drawText(viewport()->rect(), Qt::AlignCenter, "No problems");
}

FilesPanel::FilesPanel(const Workspace& workspace) : workspace_(workspace) {
    setObjectName("files");
    setHeaderHidden(true);
    setIndentation(14);
    setExpandsOnDoubleClick(false);
    // Queued, since a double click on a row opens a file, which changes the rows.
    connect(&workspace, &Workspace::project_changed, this, &FilesPanel::refresh, Qt::QueuedConnection);
}

fs::path FilesPanel::current_file() const {
    return currentItem() == nullptr ? fs::path() : path_from_qt(currentItem()->data(0, kKeyRole).toString());
}

void FilesPanel::refresh() {
    const fs::path current = current_file();
    clear();
    const auto add = [&](QTreeWidgetItem* parent, const fs::path& file, bool listed) {
        const EditorKind* kind = workspace_.kind_of(file);
        std::error_code ignored;
        const bool exists = fs::exists(file, ignored);
        auto* row = new QTreeWidgetItem(parent, {path_to_qt(file.filename())});
        row->setIcon(0, icon(!exists ? "warning" : kind != nullptr ? kind->icon : "file"));
        row->setData(0, kKeyRole, path_to_qt(file));
        row->setToolTip(0, plain_tooltip(path_to_qt(file) + (!exists  ? "\nIt is missing."
                                                             : listed ? ""
                                                                      : "\nIt is not in the project.")));
        set_dimmed(*row, !listed);
        if (file == current) setCurrentItem(row);
        return row;
    };
    std::vector<fs::path> files = workspace_.sources();
    const std::size_t listed = files.size();
    for (const auto& open : workspace_.files()) {
        if (std::ranges::count(files, open->path()) == 0) files.push_back(open->path());
    }
    for (std::size_t i = 0; i < files.size(); ++i) {
        QTreeWidgetItem* row =
            add(invisibleRootItem(), files[i], i < listed || workspace_.project_file().empty());
        if (const SourceFile* open = workspace_.find(files[i])) {
            for (const fs::path& dependency : open->document().dependencies()) add(row, dependency, true);
        }
    }
    expandAll();
}

}  // namespace ovenbird::editor
