#include "editor/shell/document_tab.h"

#include <QBoxLayout>
#include <QLabel>
#include <QPushButton>

namespace ovenbird::editor {

DocumentTab::DocumentTab(SourceFile& file)
    : file_(file),
      view_(file.kind().make_view(file.document()).release()),
      banner_(new QWidget),
      banner_text_(new QLabel),
      reload_(new QPushButton("Reload")),
      keep_(new QPushButton("Keep Mine")) {
    banner_->setObjectName("banner");
    banner_text_->setTextFormat(Qt::PlainText);
    banner_text_->setWordWrap(true);
    reload_->setToolTip("Take the file as it is on disk. Undo brings your edits back.");
    keep_->setToolTip("Keep what is in the editor. The next save overwrites the file.");
    for (const auto& [button, choice] :
         {std::pair(reload_, &SourceFile::reload), std::pair(keep_, &SourceFile::keep_mine)}) {
        connect(button, &QPushButton::clicked, this, [this, chosen = choice] {
            (file_.*chosen)();
            show_disk_state();
        });
    }
    auto* row = new QHBoxLayout(banner_);
    row->addWidget(banner_text_, 1);
    row->addWidget(reload_);
    row->addWidget(keep_);
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins({});
    column->setSpacing(0);
    column->addWidget(banner_);
    column->addWidget(view_, 1);
    setFocusProxy(view_);
    show_disk_state();
}

void DocumentTab::show_disk_state() {
    using Disk = SourceFile::Disk;
    const Disk disk = file_.disk();
    banner_->setVisible(disk != Disk::in_step);
    reload_->setVisible(disk == Disk::changed);
    keep_->setVisible(disk != Disk::missing);
    if (disk == Disk::changed) {
        banner_text_->setText("This file changed on disk, and you have unsaved edits.");
    } else if (disk == Disk::unreadable) {
        banner_text_->setText(
            "This file changed on disk and cannot be read, so the editor keeps what it had.\n" +
            file_.why_unreadable());
    } else {
        banner_text_->setText("This file is no longer on disk. Save to write it again.");
    }
}

}  // namespace ovenbird::editor
