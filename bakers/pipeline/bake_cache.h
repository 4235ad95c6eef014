// Finds the result of a bake by the content of all that it read.
#pragma once

#include "bakers/pipeline/record.h"
#include "bakers/pipeline/store.h"

namespace ovenbird {

struct RecordedAsset {
    BuildRecord record;
    Bytes bytes;
};

/// Which files a source pulls in is known only after a bake. So one entry, named by the source, lists the
/// sets of files that it has been seen to read, and another, named by a set's content, holds the result. Safe
/// to share between threads.
class BakeCache final : public PartCache {
public:
    explicit BakeCache(Store& store) : store_(store) {}

    /// Of `wanted` it uses the baker, the settings and the source.
    std::optional<RecordedAsset> find_asset(const BuildRecord& wanted, const std::filesystem::path& root,
                                            FileDigests& files) const;
    /// Marks the result as used. False when it is not there.
    bool touch_asset(const BuildRecord& record) const;
    void store_asset(const BuildRecord& record, std::span<const std::byte> bytes);

    std::optional<Bytes> find(std::span<const std::byte> inputs) override;
    void store(std::span<const std::byte> inputs, std::span<const std::byte> part) override;

    std::size_t parts_found() const { return parts_found_; }
    std::size_t parts_stored() const { return parts_stored_; }

private:
    Store& store_;
    std::atomic<std::size_t> parts_found_ = 0;
    std::atomic<std::size_t> parts_stored_ = 0;
};

}  // namespace ovenbird
