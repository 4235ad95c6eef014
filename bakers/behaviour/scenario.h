// Steps a source's scenario in its level, with the crowd, the senses and built-in actions, and records it.
#pragma once

#include <ovenbird/behaviour.h>

#include <memory>

#include "bakers/common/progress.h"
#include "formats/common/files.h"
#include "formats/source/behaviour.h"

namespace ovenbird::nav {
struct LevelBake;
class Overlay;
}  // namespace ovenbird::nav

namespace ovenbird::crowd {
class Crowd;
}

namespace ovenbird::behaviour {

/// Scenario::asset().node(node).id is the id in the source.
struct Visit {
    NodeIndex node;
    Outcome outcome;

    bool operator==(const Visit&) const = default;
};

struct NodeScore {
    NodeIndex node;
    float value;  ///< As Population::score.
};

struct AgentFrame {
    Vec3 position;
    float facing = 0;
    std::vector<Visit> visits;           ///< Children first. The active nodes are those that are running.
    std::vector<NodeIndex> suspended;    ///< States on a stack.
    std::vector<float> blackboard;       ///< By KeyIndex.
    std::vector<NodeScore> scores;       ///< Of the parts of the deciders that were ticked.
    std::vector<Plan> plans;             ///< One for each planner that was ticked.
    std::optional<Vec3> destination;     ///< Where it walks to.
    std::optional<Vec3> believed_enemy;  ///< Where it sees the enemy, or reckons that it is.
};

/// The world after one tick.
struct Frame {
    std::uint32_t tick = 0;  ///< From 0.
    float time = 0;
    std::vector<AgentFrame> agents;  ///< As Scenario::agents().
    std::vector<Vec3> flags;         ///< As in the source.
    std::vector<Vec3> noises;
};

/// How likely an agent thinks the enemy is to be at a place.
struct Likelihood {
    Vec3 position;
    float share;
};

/// For one thread at a time. The same source and seed give the same frames.
class Scenario {
public:
    /// Bakes the source, and its level unless `level` already is that. `path` is where the source is or will
    /// be saved; it is not read. Null after an error or when cancelled.
    static std::unique_ptr<Scenario> create(const source::BehaviourFile& file,
                                            const std::filesystem::path& path, std::uint64_t seed,
                                            FileProvider& files, Progress& progress, Diagnostics& diagnostics,
                                            std::shared_ptr<const nav::LevelBake> level = nullptr);
    /// A baked asset has no scenario, so each of its behaviours gets an agent on the open plane.
    static std::unique_ptr<Scenario> create(Bytes asset, const std::filesystem::path& path,
                                            std::uint64_t seed, Diagnostics& diagnostics);
    virtual ~Scenario() = default;

    /// Keep the frames to scrub through them.
    virtual Frame step() = 0;

    virtual const Asset& asset() const = 0;
    /// To write keys and facts between ticks. An agent's index is its position in `agents`.
    virtual Population& population() = 0;
    /// The source's, with the positions where they start.
    virtual const std::vector<source::ScenarioAgent>& agents() const = 0;
    /// Null on the open plane.
    virtual std::shared_ptr<const nav::LevelBake> level() const = 0;
    /// Both null on the open plane. The crowd's agents were added in the order of `agents`.
    virtual nav::Overlay* overlay() = 0;
    virtual const crowd::Crowd* crowd() const = 0;
    /// Every agent within `loudness` metres by path hears it on the next tick.
    virtual void make_noise(Vec3 position, float loudness) = 0;
    /// The agent's occupancy map as it is now. Empty while it misses nobody.
    virtual std::vector<Likelihood> occupancy(std::size_t agent) const = 0;
};

/// The actions that a scenario carries out and the keys that it writes or reads, for a source to declare.
std::vector<source::BehaviourAction> built_in_actions();
std::vector<source::BehaviourKey> built_in_keys();

}  // namespace ovenbird::behaviour
