// An open document, and how it stands with its file on disk.
#pragma once

#include "editor/shell/document.h"
#include "editor/shell/editor_kind.h"

namespace ovenbird::editor {

class SourceFile {
public:
    enum class Disk : std::uint8_t {
        in_step,
        changed,     ///< Outside, while there were unsaved edits.
        unreadable,  ///< Changed outside into something that cannot be read, such as a merge conflict.
        missing,
    };

    /// Null after an error.
    static std::unique_ptr<SourceFile> open(const EditorKind& kind, const std::filesystem::path& path,
                                            Diagnostics& diagnostics);
    /// Opens text that was edited from `base`, whatever has become of the file since.
    static std::unique_ptr<SourceFile> recover(const EditorKind& kind, const std::filesystem::path& path,
                                               const std::string& base, const std::string& text,
                                               Diagnostics& diagnostics);

    const EditorKind& kind() const { return kind_; }
    Document& document() const { return *document_; }
    const std::filesystem::path& path() const { return document_->path(); }

    /// Whether closing it would lose anything.
    bool modified() const;
    /// What a save writes. Contents that are as they were read keep the bytes that they were read from.
    std::string text() const;
    /// The bytes last read from the file or written to it.
    const std::string& base() const { return base_; }

    Disk disk() const { return disk_; }
    const QString& why_unreadable() const { return why_unreadable_; }
    /// Looks at the file, and reloads it if that loses nothing.
    void check_disk();
    /// Takes the file's contents, as a step that can be undone.
    void reload();
    /// Keeps the document as it is, so that the next save overwrites the file.
    void keep_mine();

    /// Overwrites whatever is there, so call `check_disk` first. After an error nothing has changed.
    bool save(Diagnostics& diagnostics);
    /// Writes the document to another file, from which its references still resolve.
    bool save_copy(const std::filesystem::path& target, Diagnostics& diagnostics) const;

private:
    SourceFile(const EditorKind& kind, const std::filesystem::path& path);
    bool start_from(const std::string& bytes, Diagnostics& diagnostics);

    const EditorKind& kind_;
    std::unique_ptr<Document> document_;
    std::string base_;
    std::string read_bytes_;
    std::string read_bytes_as_written_;
    Disk disk_ = Disk::in_step;
    QString why_unreadable_;
};

/// With any byte order mark.
std::optional<std::string> read_bytes(const std::filesystem::path& path, Diagnostics& diagnostics);

}  // namespace ovenbird::editor
