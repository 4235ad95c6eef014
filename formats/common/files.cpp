#include "formats/common/files.h"

#include <fmt/core.h>

#include <cerrno>
#include <fstream>
#include <random>

#include "formats/common/platform.h"

namespace ovenbird {
namespace fs = std::filesystem;
namespace {

std::error_code last_error() {
    return {errno != 0 ? errno : EIO, std::generic_category()};
}

std::error_code write_new(const fs::path& path, std::span<const std::byte> bytes) {
    std::FILE* file = platform::create_new(path);
    if (file == nullptr) return last_error();
    std::error_code error;
    const bool written = bytes.empty() || std::fwrite(bytes.data(), 1, bytes.size(), file) == bytes.size();
    if (!written || !platform::sync_to_disk(file)) error = last_error();
    if (std::fclose(file) != 0 && !error) error = last_error();
    return error;
}

}  // namespace

std::string_view as_text(std::span<const std::byte> bytes) {
    constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";
    const std::string_view text(reinterpret_cast<const char*>(bytes.data()), bytes.size());
    return text.starts_with(kByteOrderMark) ? text.substr(kByteOrderMark.size()) : text;
}

Bytes to_bytes(std::string_view text) {
    const auto bytes = std::as_bytes(std::span(text));
    return {bytes.begin(), bytes.end()};
}

std::optional<Bytes> read_file(const fs::path& path, Diagnostics& diagnostics) {
    std::error_code error;
    const std::uintmax_t size = fs::file_size(path, error);
    if (!error && size > kMaxFileBytes) {
        diagnostics.error("file.too-large",
                          fmt::format("the file is over the limit of {} GiB", kMaxFileBytes >> 30), path);
        return std::nullopt;
    }
    if (!error) {
        Bytes bytes(static_cast<std::size_t>(size));
        std::ifstream stream(path, std::ios::binary);
        if (stream.read(reinterpret_cast<char*>(bytes.data()), static_cast<std::streamsize>(size)))
            return bytes;
        error = last_error();
    }
    diagnostics.error(error == std::errc::no_such_file_or_directory ? "file.missing" : "file.unreadable",
                      "cannot read the file: " + error.message(), path);
    return std::nullopt;
}

bool write_file(const fs::path& path, std::span<const std::byte> bytes, Diagnostics& diagnostics) {
    const auto fail = [&](const std::string& cause) {
        diagnostics.error("file.unwritable", "cannot write the file: " + cause, path);
        return false;
    };
    std::error_code error;
    std::error_code ignored;
    const fs::file_status old = fs::status(path, ignored);
    if (fs::exists(old) && !fs::is_regular_file(old)) return fail("it is a folder or a device");
    if (fs::exists(old) && (old.permissions() & fs::perms::owner_write) == fs::perms::none) {
        return fail("it is read-only");
    }
    const fs::path target = fs::weakly_canonical(path, error);
    if (!error && target.has_parent_path()) fs::create_directories(target.parent_path(), error);
    if (error) return fail(error.message());

    const fs::path temporary =
        target.parent_path() / fmt::format(".ovenbird-{:08x}.tmp", std::random_device{}());
    error = write_new(temporary, bytes);
    if (!error && fs::exists(old)) fs::permissions(temporary, old.permissions(), ignored);
    if (!error) fs::rename(temporary, target, error);
    if (!error) return true;
    fs::remove(temporary, ignored);
    return fail(error.message());
}

bool write_file(const fs::path& path, std::string_view text, Diagnostics& diagnostics) {
    return write_file(path, std::as_bytes(std::span(text)), diagnostics);
}

std::optional<Bytes> FileProvider::read(const fs::path& path, Diagnostics& diagnostics) {
    {
        const std::scoped_lock lock(mutex_);
        requested_.insert(path.lexically_normal());
    }
    return load(path, diagnostics);
}

std::vector<fs::path> FileProvider::requested() const {
    const std::scoped_lock lock(mutex_);
    return {requested_.begin(), requested_.end()};
}

std::optional<Bytes> FileProvider::load(const fs::path& path, Diagnostics& diagnostics) {
    return read_file(path, diagnostics);
}

}  // namespace ovenbird
