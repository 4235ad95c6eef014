#include "editor/shell/source_file.h"

#include "editor/shell/text.h"
#include "formats/source/document.h"

namespace ovenbird::editor {
namespace fs = std::filesystem;
namespace {

std::string without_mark(const std::string& bytes) {
    return std::string(as_text(std::as_bytes(std::span(bytes))));
}

}  // namespace

std::optional<std::string> read_bytes(const fs::path& path, Diagnostics& diagnostics) {
    const std::optional<Bytes> bytes = read_file(path, diagnostics);
    if (!bytes) return std::nullopt;
    return std::string(reinterpret_cast<const char*>(bytes->data()), bytes->size());
}

SourceFile::SourceFile(const EditorKind& kind, const fs::path& path)
    : kind_(kind), document_(kind.make_document()) {
    document_->set_path(path);
}

bool SourceFile::start_from(const std::string& bytes, Diagnostics& diagnostics) {
    if (!document_->read(without_mark(bytes), diagnostics)) return false;
    base_ = read_bytes_ = bytes;
    read_bytes_as_written_ = document_->write();
    return true;
}

std::unique_ptr<SourceFile> SourceFile::open(const EditorKind& kind, const fs::path& path,
                                             Diagnostics& diagnostics) {
    std::unique_ptr<SourceFile> file(new SourceFile(kind, path));
    const std::optional<std::string> bytes = read_bytes(path, diagnostics);
    return bytes && file->start_from(*bytes, diagnostics) ? std::move(file) : nullptr;
}

std::unique_ptr<SourceFile> SourceFile::recover(const EditorKind& kind, const fs::path& path,
                                                const std::string& base, const std::string& text,
                                                Diagnostics& diagnostics) {
    std::unique_ptr<SourceFile> file(new SourceFile(kind, path));
    Diagnostics ignored;
    if (!file->start_from(base, ignored)) file->base_ = base;
    if (!file->document_->replace_text("Recover", without_mark(text), diagnostics)) return nullptr;
    file->document_->undo_stack().resetClean();
    file->check_disk();
    return file;
}

bool SourceFile::modified() const {
    return !document_->undo_stack().isClean() || disk_ == Disk::missing;
}

std::string SourceFile::text() const {
    std::string text = document_->write();
    return text == read_bytes_as_written_ ? read_bytes_ : text;
}

void SourceFile::check_disk() {
    Diagnostics diagnostics;
    const std::optional<std::string> bytes = read_bytes(path(), diagnostics);
    std::error_code ignored;
    if (!bytes && !fs::exists(path(), ignored)) {
        disk_ = Disk::missing;
    } else if (bytes == base_) {
        disk_ = Disk::in_step;
    } else if ((document_->undo_stack().isClean() && !document_->in_step()) || bytes == text()) {
        reload();
    } else {
        disk_ = Disk::changed;
    }
}

void SourceFile::reload() {
    Diagnostics diagnostics;
    const std::optional<std::string> bytes = read_bytes(path(), diagnostics);
    if (!bytes || !document_->replace_text("Reload", without_mark(*bytes), diagnostics)) {
        disk_ = Disk::unreadable;
        why_unreadable_ = summary(diagnostics);
        return;
    }
    base_ = read_bytes_ = *bytes;
    read_bytes_as_written_ = document_->write();
    disk_ = Disk::in_step;
    document_->undo_stack().setClean();
}

void SourceFile::keep_mine() {
    Diagnostics ignored;
    base_ = read_bytes(path(), ignored).value_or("");
    disk_ = Disk::in_step;
    document_->undo_stack().resetClean();
}

bool SourceFile::save(Diagnostics& diagnostics) {
    const std::string bytes = text();
    if (disk_ != Disk::in_step || bytes != base_) {
        // A file that would not open again must never replace one that does.
        const std::unique_ptr<Document> trial = kind_.make_document();
        trial->set_path(path());
        if (!trial->read(without_mark(bytes), diagnostics) || !write_file(path(), bytes, diagnostics))
            return false;
    }
    base_ = bytes;
    disk_ = Disk::in_step;
    document_->undo_stack().setClean();
    return true;
}

bool SourceFile::save_copy(const fs::path& target, Diagnostics& diagnostics) const {
    const std::unique_ptr<Document> copy = kind_.make_document();
    copy->set_path(target);
    if (!copy->read(document_->write(), diagnostics)) return false;
    // In two passes, since one reference's new spelling may be another's old one.
    const std::vector<std::string> references = copy->references();
    const auto in_full = [&](const std::string& reference) {
        return source::resolve_path(path(), reference);
    };
    const auto stand_in = [&](const std::string& reference) {
        return path_to_qt(in_full(reference)).toStdString();
    };
    for (const std::string& reference : references) copy->replace_reference(reference, stand_in(reference));
    for (const std::string& reference : references) {
        copy->replace_reference(stand_in(reference), source::relative_path(target, in_full(reference)));
    }
    return write_file(target, copy->write(), diagnostics);
}

}  // namespace ovenbird::editor
