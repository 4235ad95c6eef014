// A level in play: a small game on the runtime, whose player is the designer. It knows no widget.
#pragma once

#include <ovenbird/crowd.h>
#include <ovenbird/nav_claims.h>
#include <ovenbird/nav_live.h>

#include <set>

#include "bakers/nav/level/level_baker.h"

namespace ovenbird::editor::play {

/// Counts from 1, and lasts through a save and a new bake.
using WalkerNumber = std::uint32_t;
using WalkerNumbers = std::vector<WalkerNumber>;

/// It names things by id, so that it can be given again on another bake.
struct Order {
    enum class Kind : std::uint8_t {
        none,
        walk,
        squad,
        follow,
        formation,
        flock,
        drive,
        patrol,
        field,
        node
    };

    Kind kind = Kind::none;
    Vec3 target;  ///< In a formation, the offset from the leader.
    float stand_off = 0;
    float facing = 0;
    std::string id;  ///< Of the route, the field or the node.
    WalkerNumber leader = 0;
};

/// What one agent makes of an area.
struct AreaOpinion {
    bool known = true;
    std::optional<float> cost;
    Vec3 one_way;
};

struct Traits {
    float speed = 3;
    float turning_radius = 2.5F;
    bool waits_at_gates = false;
    float sight = 6;   ///< How far around it discovers unknown ground.
    float memory = 0;  ///< Seconds until it forgets a discovery. 0 for never.
    std::map<std::string, AreaOpinion> areas;
};

/// A jump or a climb, which the crowd leaves to the game.
struct Crossing {
    Vec3 from;
    Vec3 to;
    float rise = 0;
    float share = 0;
};

struct Walker {
    crowd::AgentId id;
    Traits traits;
    Order order;
    std::optional<nav::Knowledge> knowledge;  ///< Only once it differs from the level's.
    std::optional<Crossing> crossing;
    Vec3 position;
};

/// A moving obstacle that rolls back and forth.
struct Roller {
    static constexpr float kRadius = 0.8F;

    Vec3 from;
    Vec3 to;
    float travelled = 0;
    Vec3 position;
    crowd::AgentId id;
};

/// What a game would write into a saved game.
struct SavedPlay {
    struct Agent {
        WalkerNumber number;
        Vec3 position;
        Vec3 forward;
        Traits traits;
        Order order;
        Bytes knowledge;
    };

    std::uint32_t steps = 0;
    float streaming = 0;
    Bytes overlay;
    Bytes obstacles;
    std::vector<Agent> agents;
    std::vector<Roller> rollers;
    std::optional<Vec3> threat;
};

class Sandbox {
public:
    static constexpr float kStepSeconds = 1.0F / 30;
    static constexpr std::uint32_t kCapacity = 2000;

    /// The bake must have an asset. Null when there is no memory.
    static std::unique_ptr<Sandbox> create(std::shared_ptr<const nav::LevelBake> bake, std::size_t profile);

    SavedPlay save() const;
    /// Into a new sandbox, of any bake. Gives how many agents found no ground.
    std::size_t restore(const SavedPlay& saved);

    void step();
    double time() const { return steps_ * double{kStepSeconds}; }

    const std::shared_ptr<const nav::LevelBake>& bake() const { return bake_; }
    std::size_t profile() const { return profile_; }
    const nav::Asset& asset() const { return *bake_->opened; }
    const nav::LiveMesh& live() const { return live_; }
    const crowd::Crowd& crowd() const { return *crowd_; }
    const nav::Claims& claims() const { return claims_; }
    nav::Overlay& overlay() { return overlay_; }

    /// On free ground that can be walked to from the point. Fewer when there is no room.
    WalkerNumbers spawn(Vec3 centre, std::size_t count, const Traits& traits = {});
    void remove(WalkerNumber number);
    const std::map<WalkerNumber, Walker>& walkers() const { return walkers_; }
    void set_traits(WalkerNumber number, const Traits& traits);
    void avoid(WalkerNumber number, Vec3 centre, float radius);
    /// Its discoveries and the places that it avoids.
    void forget(WalkerNumber number);

    /// False when the crowd refuses it.
    bool give(WalkerNumber number, const Order& order);
    /// The one nearest to the target leads. With no formation, the others flock after it.
    void lead(const WalkerNumbers& numbers, Vec3 target, std::optional<crowd::Formation> formation);
    /// Each claims its node. They give how many found one.
    std::size_t send_to_nearest(const WalkerNumbers& numbers, const std::string& type);
    std::size_t send_to_cover(const WalkerNumbers& numbers, Vec3 threat);
    const std::optional<Vec3>& threat() const { return threat_; }

    /// A gate that is not safe to close stays open until it is.
    void set_gate_open(std::uint32_t gate, bool open);
    bool is_closing(std::uint32_t gate) const { return closing_.contains(gate); }

    void add_obstacle(const nav::PlacedObstacle& obstacle);
    bool add_roller(Vec3 from, Vec3 to);
    /// Of either sort. False when there is none at the point.
    bool remove_obstacle_at(Vec3 point);
    const std::vector<Roller>& rollers() const { return rollers_; }

    /// Only the tiles this near to an agent stay loaded. With 0, or with no agents, all do.
    void set_streaming(float metres);
    float streaming() const { return streaming_; }

private:
    Sandbox(std::shared_ptr<const nav::LevelBake> bake, std::size_t profile, nav::LiveMesh live,
            nav::Overlay overlay, nav::Claims claims);

    bool add(WalkerNumber number, Vec3 position, const Traits& traits);
    nav::Knowledge* knowledge_of(Walker& walker);
    void configure(Walker& walker);
    Status issue(const Walker& walker);
    std::size_t send_to_nodes(
        const WalkerNumbers& numbers,
        const std::function<nav::NodeResult(const nav::Location&, const nav::PathOptions&)>& find);
    void carry(Walker& walker);
    void roll(Roller& roller);
    void stream();

    std::shared_ptr<const nav::LevelBake> bake_;
    std::size_t profile_;
    nav::LiveMesh live_;
    nav::Overlay overlay_;
    nav::Claims claims_;
    std::map<WalkerNumber, Walker> walkers_;
    std::optional<nav::Query> query_;
    std::optional<crowd::Crowd> crowd_;  ///< It points into all the above.
    std::vector<Roller> rollers_;
    std::set<std::uint32_t> closing_;
    std::optional<Vec3> threat_;
    WalkerNumber last_number_ = 0;
    std::uint32_t steps_ = 0;
    float streaming_ = 0;
};

}  // namespace ovenbird::editor::play
