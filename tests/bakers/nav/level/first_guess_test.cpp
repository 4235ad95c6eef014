#include "bakers/nav/level/first_guess.h"

#include "tests/bakers/nav/level/yard.h"

namespace ovenbird::nav {
namespace {

using testing::IsEmpty;

class FirstGuess : public Yard {
protected:
    FirstGuess() {
        add_box("Barrier", {12, 0, 13}, {16, 1.1F, 13.4F});
        add_box("Deck", {0, 0, 0}, {8, 3, 6});
    }

    Proposals guess(const GuessOptions& options = {}) {
        Progress progress;
        return first_guess(level, bake(), progress, options).value();
    }
};

TEST_F(FirstGuess, CoverFacesWhatItHidesBehind) {
    int low = 0;
    int high = 0;
    for (const source::Node& node : guess({.spacing = 1.5F}).nodes) {
        if (node.type != "cover") continue;
        if (node.tags.at(0) == "high") {
            ++high;
            EXPECT_LT(length(node.position - Vec3{8, 0, 6}), 2)
                << "only the deck's free corner can be leant round";
            continue;
        }
        ++low;
        EXPECT_NEAR(node.position.x, 14, 2.7);
        EXPECT_NEAR(node.position.z, 13.2, 1);
        if (std::abs(node.position.x - 14) < 1.5F) {
            EXPECT_NEAR(std::abs(node.facing), node.position.z > 13 ? 0 : 180, 5);
        }
    }
    EXPECT_GE(low, 2);
    EXPECT_GE(high, 1);
}

TEST_F(FirstGuess, JumpsLeadDownFromLedgesWithinTheLimit) {
    const Proposals proposals = guess();
    ASSERT_FALSE(proposals.links.empty());
    for (const source::Link& link : proposals.links) {
        EXPECT_EQ(link.from.y, 3);
        EXPECT_EQ(link.to.y, 0);
        EXPECT_FALSE(link.two_way);
    }
    EXPECT_THAT(guess({.max_drop = 2.5F}).links, IsEmpty());

    add_box("Railing", {7.9F, 4, 0}, {8, 4.1F, 6});
    add_box("Railing2", {0, 3, 5.9F}, {8, 4.2F, 6});
    EXPECT_THAT(guess().links, IsEmpty());
}

TEST_F(FirstGuess, ProposalsAreBakedOnlyOnceAcceptedAndThenValid) {
    const Proposals proposals = guess();
    ASSERT_THAT(proposals.nodes, testing::Contains(testing::Field(&source::Node::type, "waypoint")));
    const Bytes bare = last->asset;
    set_proposals(level, proposals);
    EXPECT_TRUE(bake().asset == bare);
    for (const source::Node& node : proposals.nodes) EXPECT_TRUE(accept_proposal(level, node.id));
    for (const source::Link& link : proposals.links) EXPECT_TRUE(accept_proposal(level, link.id));
    EXPECT_THAT(findings(), IsEmpty());
    EXPECT_EQ(last->opened->node_count(), proposals.nodes.size());
    EXPECT_THAT(guess().nodes, IsEmpty());
}

TEST_F(FirstGuess, RunningAgainRespectsEveryDecision) {
    level.nodes = {{.id = "mine", .type = "cover", .position = {14, 0, 14.2F}}};
    set_proposals(level, guess());
    const source::Level first = level;
    set_proposals(level, guess());
    EXPECT_EQ(level, first);
    EXPECT_FALSE(reject_proposal(level, "mine"));

    const source::Node moved = level.nodes.at(1);
    const source::Node rejected = level.nodes.at(2);
    const source::Link rejected_link = level.links.at(0);
    ASSERT_TRUE(accept_proposal(level, moved.id));
    level.nodes[1].position = {19, 0, 1};
    source::rename_element(level, moved.id, "moved");
    ASSERT_TRUE(reject_proposal(level, rejected.id));
    ASSERT_TRUE(reject_proposal(level, rejected_link.id));
    const std::vector placed{level.nodes[0], level.nodes[1]};

    set_proposals(level, guess());
    EXPECT_THAT(std::span(level.nodes).first(2), testing::ElementsAreArray(placed));
    for (const source::Node& node : std::span(level.nodes).subspan(2)) {
        for (const source::Node& decided : {placed[0], moved, rejected}) {
            if (node.type == decided.type && node.position.y == decided.position.y) {
                EXPECT_GE(length(node.position - decided.position), GuessOptions{}.spacing);
            }
        }
    }
    for (const source::Link& link : level.links)
        EXPECT_GE(length(link.from - rejected_link.from), GuessOptions{}.spacing);
}

TEST_F(FirstGuess, KeepsToWhatASpawnReaches) {
    level.nodes = {{.id = "start", .type = "spawn", .position = {18, 0, 2}}};
    const Proposals proposals = guess();
    EXPECT_THAT(proposals.links, IsEmpty());
    ASSERT_FALSE(proposals.nodes.empty());
    for (const source::Node& node : proposals.nodes) EXPECT_EQ(node.position.y, 0);
}

}  // namespace
}  // namespace ovenbird::nav
