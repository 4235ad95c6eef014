// Lays out a directed graph in columns, from left to right.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace ovenbird::layout {

inline constexpr std::uint32_t kNoGroup = UINT32_MAX;

struct Node {
    float width = 200;
    float height = 64;
    /// Any number. The nodes of a group get a rectangle of their own, with room for a frame around them.
    std::uint32_t group = kNoGroup;
};

/// Cycles, loops and repeats are fine.
struct Edge {
    std::uint32_t from;
    std::uint32_t to;
};

struct Spacing {
    float column = 70;
    float row = 30;
    float frame = 24;        ///< Around a group.
    float frame_title = 32;  ///< More above it.
};

struct Centre {
    float x = 0;
    float y = 0;

    bool operator==(const Centre&) const = default;
};

/// One for each node. Nothing overlaps, and the drawing starts at (0, 0). +Y is down.
std::vector<Centre> arrange(std::span<const Node> nodes, std::span<const Edge> edges,
                            const Spacing& spacing = {});

}  // namespace ovenbird::layout
