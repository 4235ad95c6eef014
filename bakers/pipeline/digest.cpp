#include "bakers/pipeline/digest.h"

#include <fmt/core.h>
#include <xxhash.h>

#include <array>
#include <fstream>
#include <memory>
#include <stdexcept>

#include "formats/common/files.h"
#include "formats/common/platform.h"

namespace ovenbird {
namespace {

Digest in_hexadecimal(XXH128_hash_t hash) {
    return fmt::format("{:016x}{:016x}", hash.high64, hash.low64);
}

}  // namespace

Digest digest_of(std::span<const std::byte> bytes) {
    return in_hexadecimal(XXH3_128bits(bytes.data(), bytes.size()));
}

Digest digest_of(std::string_view text) {
    return digest_of(std::as_bytes(std::span(text)));
}

// A piece at a time stays in the processor's cache, and is several times quicker than reading the whole.
Digest digest_of_file(const std::filesystem::path& file) {
    std::error_code error;
    std::uintmax_t left = std::filesystem::file_size(file, error);
    if (error || left > kMaxFileBytes) return {};
    std::ifstream stream(file, std::ios::binary);
    std::array<char, 1 << 16> piece;
    const std::unique_ptr<XXH3_state_t, decltype(&XXH3_freeState)> state(XXH3_createState(), XXH3_freeState);
    XXH3_128bits_reset(state.get());
    while (stream && left > 0) {
        const auto count = static_cast<std::size_t>(std::min<std::uintmax_t>(left, piece.size()));
        if (stream.read(piece.data(), static_cast<std::streamsize>(count)))
            XXH3_128bits_update(state.get(), piece.data(), count);
        left -= count;
    }
    return stream ? in_hexadecimal(XXH3_128bits_digest(state.get())) : Digest();
}

const Digest& baker_version() {
    static const Digest version = digest_of_file(platform::program_file());
    if (version.empty()) throw std::runtime_error("the program cannot read itself to learn its version");
    return version;
}

}  // namespace ovenbird
