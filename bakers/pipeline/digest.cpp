#include "bakers/pipeline/digest.h"

#include <fmt/core.h>
#include <xxhash.h>

#include <stdexcept>

#include "formats/common/files.h"
#include "formats/common/platform.h"

namespace ovenbird {

Digest digest_of(std::span<const std::byte> bytes) {
    const XXH128_hash_t hash = XXH3_128bits(bytes.data(), bytes.size());
    return fmt::format("{:016x}{:016x}", hash.high64, hash.low64);
}

Digest digest_of(std::string_view text) {
    return digest_of(std::as_bytes(std::span(text)));
}

const Digest& baker_version() {
    static const Digest version = [] {
        Diagnostics diagnostics;
        const std::optional<Bytes> program = read_file(platform::program_file(), diagnostics);
        if (!program)
            throw std::runtime_error("the baker's version is unknown: " + to_string(diagnostics.all()[0]));
        return digest_of(*program);
    }();
    return version;
}

}  // namespace ovenbird
