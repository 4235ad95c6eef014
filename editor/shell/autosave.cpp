#include "editor/shell/autosave.h"

#include <QCryptographicHash>
#include <QDataStream>
#include <QDateTime>
#include <QDir>
#include <QRegularExpression>

#include "editor/shell/source_file.h"
#include "editor/shell/text.h"

namespace ovenbird::editor {
namespace fs = std::filesystem;
namespace {

constexpr const char* kRecordMark = "ovenbird unsaved edits 1";

std::string short_hash(const fs::path& file) {
    return QCryptographicHash::hash(path_to_qt(file).toUtf8(), QCryptographicHash::Sha1)
        .toHex()
        .left(12)
        .toStdString();
}

/// Sorted by name.
std::vector<fs::path> entries(const fs::path& folder, const QString& pattern, QDir::Filters filters) {
    std::vector<fs::path> found;
    for (const QString& name :
         QDir(path_to_qt(folder)).entryList({pattern}, filters | QDir::NoDotAndDotDot, QDir::Name)) {
        found.push_back(folder / path_from_qt(name));
    }
    return found;
}

std::optional<Autosave::Unsaved> read_record(const fs::path& record) {
    Diagnostics ignored;
    QDataStream stream(QByteArray::fromStdString(read_bytes(record, ignored).value_or("")));
    stream.setVersion(QDataStream::Qt_6_0);
    QByteArray mark;
    QString file;
    QByteArray base;
    QByteArray text;
    stream >> mark >> file >> base >> text;
    if (stream.status() != QDataStream::Ok || mark != kRecordMark) return std::nullopt;
    return Autosave::Unsaved{path_from_qt(file), base.toStdString(), text.toStdString(), record};
}

}  // namespace

Autosave::Autosave(fs::path root)
    : root_(std::move(root)),
      own_folder_(root_ / "unsaved" / random_id("editor")),
      lock_(path_to_qt(own_folder_ / "lock")) {}

Autosave::~Autosave() {
    lock_.unlock();
    std::error_code ignored;
    fs::remove(own_folder_, ignored);
}

fs::path Autosave::record_of(const fs::path& file) const {
    return own_folder_ / (short_hash(file) + ".unsaved");
}

fs::path Autosave::backup_folder(const fs::path& file) const {
    return (root_ / "backups" / file.filename()).concat("-" + short_hash(file));
}

std::vector<fs::path> Autosave::backups_of(const fs::path& file) const {
    static const QRegularExpression kOurs(R"(^\d{4}-\d\d-\d\d_\d{6}\.\d{3}Z_)");
    std::vector<fs::path> backups = entries(backup_folder(file), "*", QDir::Files);
    std::erase_if(backups,
                  [](const fs::path& path) { return !kOurs.match(path_to_qt(path.filename())).hasMatch(); });
    return backups;
}

bool Autosave::keep(const Unsaved& unsaved, Diagnostics& diagnostics) {
    std::error_code ignored;
    fs::create_directories(own_folder_, ignored);
    if (!lock_.isLocked()) lock_.tryLock(0);
    QByteArray record;
    QDataStream stream(&record, QIODevice::WriteOnly);
    stream.setVersion(QDataStream::Qt_6_0);
    stream << QByteArray(kRecordMark) << path_to_qt(unsaved.file) << QByteArray::fromStdString(unsaved.base)
           << QByteArray::fromStdString(unsaved.text);
    if (!write_file(record_of(unsaved.file), record.toStdString(), diagnostics)) return false;

    const std::vector<fs::path> backups = backups_of(unsaved.file);
    const auto a_minute_ago = fs::file_time_type::clock::now() - std::chrono::minutes(1);
    if (!backups.empty() && fs::last_write_time(backups.back(), ignored) > a_minute_ago) return true;
    return back_up(unsaved.file, unsaved.text, diagnostics);
}

void Autosave::forget(const fs::path& file) {
    std::error_code ignored;
    fs::remove(record_of(file), ignored);
}

bool Autosave::back_up(const fs::path& file, const std::string& text, Diagnostics& diagnostics) const {
    const QString name =
        QDateTime::currentDateTimeUtc().toString("yyyy-MM-dd_HHmmss.zzz'Z_'") + path_to_qt(file.filename());
    if (!write_file(backup_folder(file) / path_from_qt(name), text, diagnostics)) return false;
    const std::vector<fs::path> backups = backups_of(file);
    std::error_code ignored;
    for (std::size_t i = 0; i + kBackupsPerFile < backups.size(); ++i) fs::remove(backups[i], ignored);
    return true;
}

std::vector<Autosave::Unsaved> Autosave::abandoned() const {
    std::vector<Unsaved> found;
    for (const fs::path& folder : entries(root_ / "unsaved", "*", QDir::Dirs)) {
        if (folder == own_folder_) continue;
        QLockFile lock(path_to_qt(folder / "lock"));
        lock.setStaleLockTime(0);  // Stale when its process is gone, and never by age.
        if (!lock.tryLock(0)) continue;
        for (const fs::path& record : entries(folder, "*.unsaved", QDir::Files)) {
            if (std::optional<Unsaved> unsaved = read_record(record)) found.push_back(std::move(*unsaved));
        }
        lock.unlock();
        std::error_code not_empty;
        fs::remove(folder, not_empty);
    }
    return found;
}

void Autosave::retire(const Unsaved& unsaved) const {
    Diagnostics diagnostics;
    std::error_code ignored;
    if (back_up(unsaved.file, unsaved.text, diagnostics)) fs::remove(unsaved.record, ignored);
}

}  // namespace ovenbird::editor
