// The game that a scenario stands in for: bodies in a level, what they sense, and what they can do.
#pragma once

#include <ovenbird/crowd.h>
#include <ovenbird/senses.h>

#include <map>

#include "bakers/behaviour/scenario.h"

namespace ovenbird::behaviour {

inline constexpr std::size_t kMaxScenarioAgents = 10'000;
inline constexpr std::uint32_t kNobody = UINT32_MAX;

struct Body {
    std::uint32_t team = 0;
    Vec3 home;
    Chassis chassis;  ///< Its position, facing and top speed, whether it has wheels or not.
    bool has_wheels = false;
    crowd::AgentId walker;
    senses::Memory memory;
    std::optional<senses::OccupancyMap> occupancy;
    std::vector<std::uint32_t> seen;  ///< Enemies, the nearest first.
    std::optional<Vec3> believed_enemy;
    std::uint32_t score = 0;
    bool tagged = false;

    std::optional<Vec3> destination;
    NodeIndex mover = NodeIndex::none;   ///< The action that gave the last order.
    std::map<NodeIndex, float> elapsed;  ///< In each running action.
};

struct TeamFlag {
    std::uint32_t team = 0;
    Vec3 base;
    std::uint32_t carrier = kNobody;
};

struct Sound {
    senses::Noise noise;
    std::uint32_t team = kNobody;  ///< Which pays it no heed.
};

/// What there is only with a level.
struct Ground {
    std::shared_ptr<const nav::LevelBake> bake;
    const nav::Asset& asset;
    nav::Mesh mesh;
    std::optional<nav::Overlay> overlay;
    std::optional<nav::Claims> claims;
    std::optional<crowd::Crowd> crowd;
    std::optional<senses::Senses> senses;
    std::optional<senses::SearchGrid> grid;
    std::vector<Offer> offers;  ///< An object is a node's index.
};

class Stage final : public Scenario {
public:
    Stage(const source::BehaviourScenario& scenario, Bytes bytes);

    /// `level` is null on the open plane. False after an error.
    bool set_up(std::shared_ptr<const nav::LevelBake> level, std::uint64_t seed,
                const std::filesystem::path& path, Diagnostics& diagnostics);

    Frame step() override;
    const Asset& asset() const override { return *asset_; }
    Population& population() override { return *population_; }
    const std::vector<source::ScenarioAgent>& agents() const override { return scenario_.agents; }
    std::shared_ptr<const nav::LevelBake> level() const override { return ground_ ? ground_->bake : nullptr; }
    nav::Overlay* overlay() override { return ground_ ? &*ground_->overlay : nullptr; }
    const crowd::Crowd* crowd() const override { return ground_ ? &*ground_->crowd : nullptr; }
    void make_noise(Vec3 position, float loudness) override { sounds_.push_back({{position, loudness}}); }
    std::vector<Likelihood> occupancy(std::size_t agent) const override;

private:
    using Refuse = std::function<void(std::string element, source::Origin origin, std::string message)>;

    // set_up.cpp
    void invent_agents();
    void lay_ground(std::shared_ptr<const nav::LevelBake> level, const Refuse& refuse);
    std::optional<Vec3> find_node(const std::string& id,
                                  const std::function<void(std::string)>& refuse) const;
    void add_body(source::ScenarioAgent& agent, std::uint32_t team, const Refuse& refuse);
    void check_places(const Refuse& refuse) const;

    // stage.cpp
    Game game();
    void assign(std::uint32_t agent, const source::BehaviourBindings& values);
    void move_bodies();
    void record(std::uint32_t agent);

    // perception.cpp
    KeyIndex key(std::string_view id) const;
    KeyIndex sensed_key(std::string_view id) const;
    void tell(std::uint32_t agent, std::string_view id, float value);
    void tell(std::uint32_t agent, std::string_view id, Vec3 point);
    void tell_fact(std::uint32_t agent, std::string_view relation, std::uint32_t who, bool holds,
                   Audience audience);
    void perceive(std::uint32_t agent);
    void look(std::uint32_t agent);
    void listen(std::uint32_t agent);
    void watch_flags(std::uint32_t agent);
    std::span<const Offer> offers(std::uint32_t agent);

    // actions.cpp
    struct Deed;
    Outcome act(const Call& call);
    Outcome carry_out(const Deed& deed, std::string_view name);
    void let_go(Body& body, NodeIndex action);
    std::optional<Outcome> act_in_level(const Deed& deed, std::string_view name);
    Outcome walk(const Deed& deed, Vec3 target, float within);
    Outcome patrol(const Deed& deed);
    Outcome chase(const Deed& deed);
    Outcome search(const Deed& deed);
    Outcome use_object(const Deed& deed);
    Outcome tag(const Deed& deed);
    Outcome handle_flag(const Deed& deed, bool captures);
    void hand_over(TeamFlag& flag, std::uint32_t carrier);

    Vec3 position_of(const TeamFlag& flag) const {
        return flag.carrier == kNobody ? flag.base : bodies_[flag.carrier].chassis.position;
    }
    float seconds() const { return 1 / static_cast<float>(scenario_.rate); }

    source::BehaviourScenario scenario_;
    Bytes bytes_;
    std::optional<Asset> asset_;
    std::optional<Population> population_;
    std::map<std::string_view, KeyIndex> keys_;
    std::map<std::string_view, KeyIndex> sensed_keys_;  ///< The inputs that the scenario does not set itself.
    std::unique_ptr<Ground> ground_;
    std::vector<Body> bodies_;
    std::vector<TeamFlag> flags_;
    std::vector<Sound> sounds_;
    std::vector<Offer> free_offers_;
    std::size_t next_event_ = 0;
    std::uint32_t tick_ = 0;
    Frame frame_;
};

/// The facing that looks along a direction, and the reverse.
float facing_of(Vec3 direction);
Vec3 forward_of(float facing);

}  // namespace ovenbird::behaviour
