// What a bake read, by content.
#pragma once

#include <map>

#include "bakers/pipeline/digest.h"
#include "formats/common/files.h"

namespace ovenbird {

/// The digest of each file. It is empty for one that could not be read.
using Inputs = std::map<std::filesystem::path, Digest>;

/// Reads each file once in a build, however many sources use it. Safe to share between threads.
class FileDigests {
public:
    Digest of(const std::filesystem::path& file);

private:
    std::mutex mutex_;
    Inputs known_;
};

/// Digests the very bytes that the baker gets, so that a file saved during a bake cannot mislabel its result.
class DigestingFiles final : public FileProvider {
public:
    // For when the bake is over.
    const Inputs& inputs() const { return inputs_; }
    bool changed_between_reads() const { return changed_; }

private:
    std::optional<Bytes> load(const std::filesystem::path& path, Diagnostics& diagnostics) override;

    std::mutex inputs_mutex_;
    Inputs inputs_;
    bool changed_ = false;
};

}  // namespace ovenbird
