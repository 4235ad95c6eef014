// The container that every asset uses: a header, a table of arrays, then the arrays. All little-endian.
#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>

namespace ovenbird::baked {

static_assert(std::endian::native == std::endian::little, "assets are read in place");

/// Four letters, in the order that a hex dump shows them.
using Tag = std::uint32_t;

consteval Tag tag(const char (&letters)[5]) {
    return std::bit_cast<Tag>(std::array{letters[0], letters[1], letters[2], letters[3]});
}

inline constexpr Tag kMagic = tag("OVNB");
inline constexpr std::size_t kAlignment = 8;

struct Header {
    Tag magic;
    Tag kind;
    std::uint32_t version;  ///< Of the kind's format, from 1.
    std::uint32_t array_count;
    std::uint64_t size;      ///< Of the whole file.
    std::uint64_t checksum;  ///< Of every byte but these eight.
};
static_assert(sizeof(Header) == 32);

/// The table is sorted by tag and then index. A reader skips the tags that it does not know.
struct ArrayEntry {
    Tag tag;
    std::uint32_t index;  ///< Tells apart arrays of one tag, such as one for each agent profile.
    std::uint64_t offset;
    std::uint64_t size;  ///< In bytes.
};
static_assert(sizeof(ArrayEntry) == 24);

/// Text, as a range of an array of UTF-8 bytes.
struct StringRef {
    std::uint32_t offset;
    std::uint32_t size;
};

/// The checksum of a file that holds at least a header, and whose size is a multiple of kAlignment.
/// Every step is a bijection of the state, so damage within one word always shows.
inline std::uint64_t checksum(std::span<const std::byte> file) {
    const auto mix = [](std::uint64_t state, std::uint64_t input) {
        return std::rotl((state ^ input) * 0x9E3779B97F4A7C15ULL, 29);
    };
    const auto word = [&](std::size_t at) {
        std::uint64_t value = 0;
        std::memcpy(&value, file.data() + at, sizeof value);
        return value;
    };
    // Four independent lanes keep the multiplier busy.
    std::array<std::uint64_t, 4> lanes{mix(1, word(0)), mix(2, word(8)), mix(3, word(16)), 4};
    std::size_t at = sizeof(Header);
    for (; at + 32 <= file.size(); at += 32) {
        lanes = {mix(lanes[0], word(at)), mix(lanes[1], word(at + 8)), mix(lanes[2], word(at + 16)),
                 mix(lanes[3], word(at + 24))};
    }
    std::uint64_t sum = 0;
    for (const std::uint64_t lane : lanes) sum = mix(sum, lane);
    for (; at + 8 <= file.size(); at += 8) sum = mix(sum, word(at));
    return sum;
}

}  // namespace ovenbird::baked
