// The lists in the docks: a document's elements, its problems, and the project's files.
#pragma once

#include <QPointer>
#include <QTimer>
#include <QTreeWidget>
#include <unordered_map>

#include "editor/shell/workspace.h"

class QLineEdit;

namespace ovenbird::editor {

class OutlinePanel : public QWidget {
public:
    OutlinePanel();

    void set_document(Document* document);
    QTreeWidget& tree() const { return *tree_; }

    /// After a double click.
    std::function<void()> on_activated;

private:
    void refresh();
    void update_children(QTreeWidgetItem& parent, const std::vector<OutlineItem>& before,
                         const std::vector<OutlineItem>& after);
    QTreeWidgetItem* make_row(const OutlineItem& item);
    void forget_rows(const QTreeWidgetItem& row);
    void show_selection();
    void take_selection();

    QLineEdit* filter_;
    QTreeWidget* tree_;
    QPointer<Document> document_;
    std::unique_ptr<QObject> connections_;
    std::vector<OutlineItem> items_;
    std::unordered_map<ElementId, QTreeWidgetItem*> rows_;
    QTimer refresh_timer_;
    bool syncing_ = false;
};

class ProblemsPanel : public QTreeWidget {
public:
    ProblemsPanel();

    /// Errors come first.
    void show_problems(const Diagnostics& problems);

    std::function<void(const Diagnostic&)> on_chosen;

private:
    void paintEvent(QPaintEvent* event) override;

    std::vector<Diagnostic> problems_;
};

class FilesPanel : public QTreeWidget {
public:
    explicit FilesPanel(const Workspace& workspace);

    /// Empty when no file is current.
    std::filesystem::path current_file() const;

private:
    void refresh();

    const Workspace& workspace_;
};

}  // namespace ovenbird::editor
