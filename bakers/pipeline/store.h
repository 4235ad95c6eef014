// A folder of entries named by digest, which any number of processes and machines may use at once.
#pragma once

#include <atomic>

#include "bakers/pipeline/digest.h"
#include "formats/common/files.h"

namespace ovenbird {

/// It needs no lock: an entry appears by a rename, and ends in a checksum. Safe to share between threads.
class Store {
public:
    explicit Store(std::filesystem::path folder) : folder_(std::move(folder)) {}

    /// Nothing for an entry that is missing or damaged.
    std::optional<Bytes> get(const Digest& key) const;
    void put(const Digest& key, std::span<const std::byte> content);
    /// Marks an entry as used now. False when there is none.
    bool touch(const Digest& key) const;

    /// Removes the entries unused for longest, until the rest fit. Files that are not its own stay.
    void trim(std::uintmax_t most_bytes) const;

    bool has_grown() const { return has_grown_; }
    /// Warns once if any `put` has failed.
    void report_failure(Diagnostics& diagnostics) const;

private:
    std::filesystem::path file_of(const Digest& key) const;

    std::filesystem::path folder_;
    std::atomic<bool> has_grown_ = false;
    std::atomic<int> failure_ = 0;
};

/// Removes the temporary files that a killed process left in a folder over an hour ago.
void remove_abandoned_files(const std::filesystem::path& folder);

}  // namespace ovenbird
