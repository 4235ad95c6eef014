// Hashing of a few words at a time, for hash tables and the keys of tiles.
#pragma once

#include <bit>
#include <cstdint>

namespace ovenbird::nav::surface {

constexpr std::uint64_t mix(std::uint64_t hash, std::uint64_t word) {
    hash = (hash ^ word) * 0x9E3779B97F4A7C15;
    hash = (hash ^ (hash >> 32)) * 0xD6E8FEB86659FD93;
    return hash ^ (hash >> 32);
}

/// Two 32-bit values as one word.
template <class High, class Low>
constexpr std::uint64_t word_of(High high, Low low) {
    return std::uint64_t{std::bit_cast<std::uint32_t>(high)} << 32 | std::bit_cast<std::uint32_t>(low);
}

}  // namespace ovenbird::nav::surface
