#include "editor/shell/inspector.h"

#include <QApplication>
#include <QFormLayout>
#include <QKeyEvent>
#include <QLabel>
#include <algorithm>

#include "editor/shell/text.h"

namespace ovenbird::editor {
namespace {

bool same_field(const Field& a, const Field& b) {
    return a.type == b.type && a.label == b.label && a.section == b.section;
}

const Field* find_field(const std::vector<Field>& fields, const Field& wanted) {
    const auto found =
        std::ranges::find_if(fields, [&](const Field& field) { return same_field(field, wanted); });
    return found == fields.end() ? nullptr : &*found;
}

QLabel* plain_label(const QString& text, const char* style) {
    auto* label = new QLabel(text);
    label->setTextFormat(Qt::PlainText);
    label->setObjectName(style);
    return label;
}

}  // namespace

Inspector::Inspector() {
    auto* panel = new QWidget;
    panel->setObjectName("panel");
    column_ = new QVBoxLayout(panel);
    column_->setContentsMargins(10, 6, 10, 8);
    column_->addStretch();
    setWidget(panel);
    setWidgetResizable(true);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    setMinimumWidth(260);
    refresh_timer_.setSingleShot(true);
    connect(&refresh_timer_, &QTimer::timeout, this, &Inspector::refresh);
}

void Inspector::set_document(Document* document, DocumentView* view) {
    commit_typing();
    // At once, since a view's own widget may refer to a document that is about to close.
    for (const Row& row : std::exchange(rows_, {})) row.editor->on_change = [](const FieldEditor::Change&) {};
    form_ = nullptr;
    qDeleteAll(widget()->findChildren<QWidget*>(Qt::FindDirectChildrenOnly));
    document_ = document;
    view_ = view;
    connections_ = std::make_unique<QObject>();
    if (document != nullptr) {
        const auto soon = [this] {
            constexpr std::size_t kMostDuringDrag = 50;
            const bool wait = document_->in_step() && document_->selection().size() > kMostDuringDrag;
            if (!wait && !refresh_timer_.isActive()) refresh_timer_.start(document_->in_step() ? 50 : 0);
        };
        connect(document, &Document::changed, connections_.get(), soon);
        connect(document, &Document::fields_changed, connections_.get(), soon);
        connect(&document->undo_stack(), &QUndoStack::indexChanged, connections_.get(), soon);
        connect(document, &Document::selection_changed, connections_.get(), [this] {
            selection_is_new_ = true;
            refresh_timer_.start(0);
        });
    }
    selection_is_new_ = true;
    refresh();
}

void Inspector::commit_typing() {
    const QPointer<QWidget> focused = QApplication::focusWidget();
    if (!focused || !isAncestorOf(focused)) return;
    focused->clearFocus();
    if (focused) focused->setFocus();
}

// A field passes these keys on once it has used them. The view then gets the keyboard back, so that the next
// letter chooses a tool and is not typed into the field.
void Inspector::keyPressEvent(QKeyEvent* event) {
    const bool is_done =
        event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter || event->key() == Qt::Key_Escape;
    is_done&& view_ != nullptr ? view_->setFocus() : QScrollArea::keyPressEvent(event);
}

std::vector<Inspector::Row> Inspector::shared_rows() const {
    std::vector<Row> rows;
    for (const ElementId& id : shown_ids_) {
        const std::vector<Field> fields = document_->fields(id);
        if (&id == &shown_ids_.front()) {
            for (const Field& field : fields) {
                if (field.type != Field::Type::custom || shown_ids_.size() == 1) rows.push_back({field, {}});
            }
        }
        std::erase_if(rows, [&](const Row& row) { return find_field(fields, row.field) == nullptr; });
        for (Row& row : rows) row.values.push_back(find_field(fields, row.field)->value);
        if (rows.empty()) break;
    }
    return rows;
}

void Inspector::refresh() {
    const bool selection_is_new = std::exchange(selection_is_new_, false);
    if (selection_is_new) commit_typing();
    const std::size_t count_before = shown_ids_.size();
    shown_ids_ = !document_                       ? ElementIds{}
                 : document_->selection().empty() ? ElementIds{""}
                                                  : document_->selection();
    std::vector<Row> rows = shared_rows();
    const bool same_form =
        form_ != nullptr && count_before == shown_ids_.size() &&
        std::ranges::equal(rows, rows_, [&](const Row& a, const Row& b) {
            const bool is_stale =
                a.field.type == Field::Type::custom && (selection_is_new || a.field.value != b.field.value);
            return !is_stale && same_field(a.field, b.field) && a.field.choices == b.field.choices &&
                   a.field.quantity == b.field.quantity && a.field.tooltip == b.field.tooltip;
        });
    for (std::size_t i = 0; same_form && i < rows.size(); ++i) rows[i].editor = rows_[i].editor;
    const std::vector<Row> old_rows = std::exchange(rows_, std::move(rows));
    if (!same_form) {
        for (const Row& row : old_rows) row.editor->on_change = [](const FieldEditor::Change&) {};
        rebuild();
    }
    for (const Row& row : rows_) row.editor->show_values(row.values);
}

void Inspector::rebuild() {
    if (form_ != nullptr) {
        // Later, since the change that removes a widget may have come from it.
        form_->hide();
        form_->deleteLater();
    }
    form_ = new QWidget;
    auto* form = new QFormLayout(form_);
    form->setContentsMargins({});
    form->setVerticalSpacing(5);
    form->setFieldGrowthPolicy(QFormLayout::AllNonFixedFieldsGrow);
    if (shown_ids_.size() > 1)
        form->addRow(plain_label(QString("%1 selected").arg(shown_ids_.size()), "faint"));
    QString section;
    for (Row& row : rows_) {
        const Field& field = row.field;
        if (!field.section.isEmpty() && field.section != section)
            form->addRow(plain_label(field.section, "heading"));
        section = field.section;
        row.editor = field.type == Field::Type::custom
                         ? FieldEditor::wrap(view_->make_field_editor(field))
                         : FieldEditor::make(field, path_to_qt(document_->path().parent_path()));
        row.editor->setObjectName(field.label);
        row.editor->setToolTip(plain_tooltip(field.tooltip));
        row.editor->on_change = [this, field](const FieldEditor::Change& edit) { change(field, edit); };
        row.editor->on_refusal = [this, name = field.label](const QString& why) {
            if (document_) Q_EMIT document_->message(name + ": " + why);
        };
        if (field.type == Field::Type::button || field.label.isEmpty()) {
            form->addRow(row.editor);
            continue;
        }
        QLabel* label = plain_label(field.label, "");
        label->setToolTip(row.editor->toolTip());
        if (field.type == Field::Type::properties || field.type == Field::Type::paragraph ||
            field.type == Field::Type::vector || field.type == Field::Type::custom) {
            form->addRow(label);
            form->addRow(row.editor);
        } else {
            form->addRow(label, row.editor);
        }
    }
    column_->insertWidget(0, form_);
}

void Inspector::change(const Field& shown, const FieldEditor::Change& change) {
    if (!document_) return;
    const QString name = shown.type == Field::Type::button ? shown.label : "Change " + shown.label;
    document_->as_one_step(name, [&, ids = shown_ids_] {
        for (const ElementId& id : ids) {
            if (!id.empty() && !document_->contains(id)) continue;
            const std::vector<Field> fields = document_->fields(id);
            const Field* field = find_field(fields, shown);
            if (field == nullptr) continue;
            const FieldValue value = change(field->value);
            if (value != field->value) field->set(value);
        }
    });
    refresh_timer_.start(0);
}

}  // namespace ovenbird::editor
