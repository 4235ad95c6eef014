#include "bakers/pipeline/inputs.h"

namespace ovenbird {

Digest FileDigests::of(const std::filesystem::path& file) {
    std::unique_lock lock(mutex_);
    if (const auto found = known_.find(file); found != known_.end()) return found->second;
    lock.unlock();
    Digest digest = digest_of_file(file);
    lock.lock();
    return known_.try_emplace(file, std::move(digest)).first->second;
}

std::optional<Bytes> DigestingFiles::load(const std::filesystem::path& path, Diagnostics& diagnostics) {
    std::optional<Bytes> bytes = FileProvider::load(path, diagnostics);
    const Digest digest = bytes ? digest_of(*bytes) : Digest();
    const std::scoped_lock lock(inputs_mutex_);
    changed_ |= inputs_.try_emplace(path.lexically_normal(), digest).first->second != digest;
    return bytes;
}

}  // namespace ovenbird
