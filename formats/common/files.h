// Reading whole files, and writing them so that a failure loses nothing.
#pragma once

#include <cstddef>
#include <filesystem>
#include <mutex>
#include <optional>
#include <set>
#include <span>
#include <string_view>
#include <vector>

#include "formats/common/diagnostic.h"

namespace ovenbird {

using Bytes = std::vector<std::byte>;

inline constexpr std::uintmax_t kMaxFileBytes = std::uintmax_t{2} << 30;

/// The bytes as UTF-8 text, without a leading byte order mark.
std::string_view as_text(std::span<const std::byte> bytes);
Bytes to_bytes(std::string_view text);

std::optional<Bytes> read_file(const std::filesystem::path& path, Diagnostics& diagnostics);

/// Writes beside the target and then renames, so the target is always either the old file or the new one.
/// Makes missing folders, follows a link, keeps permissions, and refuses a read-only target.
bool write_file(const std::filesystem::path& path, std::span<const std::byte> bytes,
                Diagnostics& diagnostics);
bool write_file(const std::filesystem::path& path, std::string_view text, Diagnostics& diagnostics);

/// How a baker reads. It records each file asked for, for depfiles and caches. Safe to share between threads.
class FileProvider {
public:
    virtual ~FileProvider() = default;

    std::optional<Bytes> read(const std::filesystem::path& path, Diagnostics& diagnostics);

    /// Sorted. Includes the files that were missing, since a result also changes when one appears.
    std::vector<std::filesystem::path> requested() const;

protected:
    /// Reads the disk. Override it to supply unsaved documents.
    virtual std::optional<Bytes> load(const std::filesystem::path& path, Diagnostics& diagnostics);

private:
    mutable std::mutex mutex_;
    std::set<std::filesystem::path> requested_;
};

}  // namespace ovenbird
