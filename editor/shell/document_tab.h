// A document's view, below a banner that appears when its file changes outside.
#pragma once

#include "editor/shell/document_view.h"
#include "editor/shell/source_file.h"

class QLabel;
class QPushButton;

namespace ovenbird::editor {

class DocumentTab : public QWidget {
public:
    explicit DocumentTab(SourceFile& file);

    SourceFile& file() const { return file_; }
    Document& document() const { return file_.document(); }
    DocumentView& view() const { return *view_; }

    void show_disk_state();

private:
    SourceFile& file_;
    DocumentView* view_;
    QWidget* banner_;
    QLabel* banner_text_;
    QPushButton* reload_;
    QPushButton* keep_;
};

}  // namespace ovenbird::editor
