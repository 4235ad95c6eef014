#include "bakers/common/graph_layout.h"

#include <ovenbird/random.h>

#include "tests/support/support.h"

namespace ovenbird::layout {
namespace {

struct Rectangle {
    float left, top, right, bottom;

    bool overlaps(const Rectangle& other) const {
        return left < other.right && other.left < right && top < other.bottom && other.top < bottom;
    }
};

Rectangle box_of(const Node& node, Centre at) {
    return {at.x - node.width / 2, at.y - node.height / 2, at.x + node.width / 2, at.y + node.height / 2};
}

TEST(GraphLayout, NodesAndFramesNeverOverlap) {
    for (std::uint64_t seed = 0; seed < 60; ++seed) {
        Random random(seed);
        std::vector<Node> nodes(1 + random.below(60));
        for (Node& node : nodes) {
            node = {random.uniform(10, 300), random.uniform(10, 100),
                    random.below(2) == 0 ? kNoGroup : random.below(5)};
        }
        const auto count = static_cast<std::uint32_t>(nodes.size());
        std::vector<Edge> edges(random.below(3 * count));
        for (Edge& edge : edges) edge = {random.below(count), random.below(count)};
        const std::vector<Centre> centres = arrange(nodes, edges);

        const Spacing spacing;
        std::map<std::uint32_t, Rectangle> blocks;
        for (std::uint32_t node = 0; node < count; ++node) {
            Rectangle box = box_of(nodes[node], centres[node]);
            for (std::uint32_t other = 0; other < node; ++other) {
                ASSERT_FALSE(box.overlaps(box_of(nodes[other], centres[other]))) << seed;
            }
            const bool framed = nodes[node].group != kNoGroup;
            if (framed) {
                box = {box.left - spacing.frame, box.top - spacing.frame - spacing.frame_title,
                       box.right + spacing.frame, box.bottom + spacing.frame};
            }
            Rectangle& block = blocks.try_emplace(framed ? nodes[node].group : 100 + node, box).first->second;
            block = {std::min(block.left, box.left), std::min(block.top, box.top),
                     std::max(block.right, box.right), std::max(block.bottom, box.bottom)};
        }
        for (const auto& [key, block] : blocks) {
            EXPECT_GT(std::min(block.left, block.top), -0.01F);
            for (const auto& [other_key, other] : blocks)
                ASSERT_TRUE(key == other_key || !block.overlaps(other)) << seed;
        }
    }
}

TEST(GraphLayout, AShuffledTreeFlowsRightWithoutCrossings) {
    constexpr std::uint32_t kCount = 127;
    const auto shuffled = [](std::uint32_t node) { return node * 50 % kCount; };
    std::vector<Edge> edges;
    for (std::uint32_t child = 1; child < kCount; ++child)
        edges.push_back({shuffled((child - 1) / 2), shuffled(child)});
    const std::vector<Centre> at = arrange(std::vector<Node>(kCount), edges);
    for (const Edge& a : edges) {
        EXPECT_LT(at[a.from].x, at[a.to].x);
        for (const Edge& b : edges) {
            if (at[a.from].x != at[b.from].x) continue;
            EXPECT_GE((at[a.from].y - at[b.from].y) * (at[a.to].y - at[b.to].y), 0);
        }
    }
}

TEST(GraphLayout, TakesNothingAndALongCycle) {
    EXPECT_TRUE(arrange({}, {}).empty());
    constexpr std::uint32_t kCount = 50'000;
    std::vector<Edge> edges;
    for (std::uint32_t node = 0; node < kCount; ++node) edges.push_back({node, (node + 1) % kCount});
    EXPECT_TRUE(std::ranges::is_sorted(arrange(std::vector<Node>(kCount), edges), {}, &Centre::x));
}

}  // namespace
}  // namespace ovenbird::layout
