#include "bakers/pipeline/store.h"

#include <fmt/core.h>

#include <algorithm>
#include <cerrno>
#include <fstream>
#include <random>

#include "formats/common/text.h"
#include "formats/common/wildcard.h"

namespace ovenbird {
namespace fs = std::filesystem;
namespace {

constexpr std::size_t kFolderDigits = 2;

/// Covers the key too, so that an entry under another's name counts as damaged.
Digest checksum_of(const Digest& key, std::span<const std::byte> content) {
    return digest_of(key + digest_of(content));
}

std::vector<fs::directory_entry> entries_named(const fs::path& folder, std::size_t digits) {
    std::vector<fs::directory_entry> entries;
    std::error_code error;
    for (fs::directory_iterator entry(folder, error); !error && entry != fs::directory_iterator();
         entry.increment(error)) {
        const std::string name = to_utf8(entry->path().filename());
        if (name.size() == digits && name.find_first_not_of("0123456789abcdef") == std::string::npos)
            entries.push_back(*entry);
    }
    return entries;
}

}  // namespace

fs::path Store::file_of(const Digest& key) const {
    return folder_ / key.substr(0, kFolderDigits) / key.substr(kFolderDigits);
}

std::optional<Bytes> Store::get(const Digest& key) const {
    Diagnostics ignored;
    std::optional<Bytes> bytes = read_file(file_of(key), ignored);
    if (!bytes || bytes->size() < kDigestLength) return std::nullopt;
    const std::size_t size = bytes->size() - kDigestLength;
    if (as_text(std::span(*bytes).subspan(size)) != checksum_of(key, std::span(*bytes).first(size)))
        return std::nullopt;
    bytes->resize(size);
    return bytes;
}

// Unlike write_file, it does not wait for the disk: the checksum exposes what a power cut leaves.
void Store::put(const Digest& key, std::span<const std::byte> content) {
    const fs::path file = file_of(key);
    std::random_device random;
    const fs::path temporary =
        file.parent_path() / fmt::format(".ovenbird-{:08x}{:08x}.tmp", random(), random());
    std::error_code error;
    fs::create_directories(file.parent_path(), error);
    if (!error) {
        std::ofstream out(temporary, std::ios::binary);
        out.write(reinterpret_cast<const char*>(content.data()),
                  static_cast<std::streamsize>(content.size()));
        out << checksum_of(key, content);
        out.close();
        if (!out) error.assign(errno != 0 ? errno : EIO, std::generic_category());
    }
    if (!error) fs::rename(temporary, file, error);
    has_grown_ = true;
    if (!error) return;
    failure_ = error.default_error_condition().value();
    fs::remove(temporary, error);
}

bool Store::touch(const Digest& key) const {
    std::error_code error;
    fs::last_write_time(file_of(key), fs::file_time_type::clock::now(), error);
    // Another user's entry is there, though its time is not ours to set.
    return error != std::errc::no_such_file_or_directory;
}

void Store::trim(std::uintmax_t most_bytes) const {
    struct Entry {
        fs::file_time_type used;
        std::uintmax_t size;
        fs::path file;
    };
    std::vector<Entry> entries;
    std::error_code error;
    for (const fs::directory_entry& folder : entries_named(folder_, kFolderDigits)) {
        remove_abandoned_files(folder.path());
        for (const fs::directory_entry& file : entries_named(folder.path(), kDigestLength - kFolderDigits)) {
            Entry entry{file.last_write_time(error), file.file_size(error), file.path()};
            if (!error) entries.push_back(std::move(entry));
        }
    }
    std::ranges::sort(entries, std::greater(), &Entry::used);
    std::uintmax_t kept = 0;
    for (const Entry& entry : entries) {
        if (entry.size <= most_bytes - kept) {
            kept += entry.size;
        } else {
            fs::remove(entry.file, error);
        }
    }
}

void Store::report_failure(Diagnostics& diagnostics) const {
    if (failure_ == 0) return;
    diagnostics.add({.severity = Severity::warning,
                     .code = "cache.unwritable",
                     .message = "cannot write here, so the next build will redo more: " +
                                std::generic_category().message(failure_),
                     .file = folder_});
}

void remove_abandoned_files(const fs::path& folder) {
    const fs::file_time_type long_ago = fs::file_time_type::clock::now() - std::chrono::hours(1);
    std::error_code error;
    std::error_code ignored;
    for (fs::directory_iterator entry(folder, error); !error && entry != fs::directory_iterator();
         entry.increment(error)) {
        if (matches(".ovenbird-*.tmp", to_utf8(entry->path().filename())) &&
            entry->last_write_time(ignored) < long_ago)
            fs::remove(entry->path(), ignored);
    }
}

}  // namespace ovenbird
