// Shows and edits the fields of the selection, or with none the document's own.
#pragma once

#include <QPointer>
#include <QScrollArea>
#include <QTimer>

#include "editor/shell/document_view.h"
#include "editor/shell/field_editor.h"

class QVBoxLayout;

namespace ovenbird::editor {

class Inspector : public QScrollArea {
public:
    Inspector();

    /// Both null for none.
    void set_document(Document* document, DocumentView* view);
    /// Takes what is being typed, as leaving its field would.
    void commit_typing();

private:
    struct Row {
        Field field;
        std::vector<FieldValue> values;
        FieldEditor* editor = nullptr;
    };

    void keyPressEvent(QKeyEvent* event) override;

    std::vector<Row> shared_rows() const;
    void refresh();
    void rebuild();
    void change(const Field& shown, const FieldEditor::Change& change);

    QPointer<Document> document_;
    DocumentView* view_ = nullptr;
    std::unique_ptr<QObject> connections_;
    ElementIds shown_ids_;
    std::vector<Row> rows_;
    QVBoxLayout* column_;
    QWidget* form_ = nullptr;
    bool selection_is_new_ = true;
    QTimer refresh_timer_;
};

}  // namespace ovenbird::editor
