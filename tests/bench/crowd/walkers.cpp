#include "tests/bench/crowd/walkers.h"

#include <DetourCrowd.h>

#include <stdexcept>

#include "tests/bench/nav/peer.h"

namespace ovenbird::bench {
namespace {

constexpr nav::Snap kClose{.sideways = 0.2F, .vertical = 1};

class OurWalkers final : public Walkers {
public:
    explicit OurWalkers(const nav::Asset& asset) : asset_(asset) {}

    std::optional<Vec3> snap(Vec3 point) const override {
        const nav::Location found = asset_.mesh().nearest(point, kClose);
        return found ? std::optional(found.position) : std::nullopt;
    }
    bool connects(const nav::PathEnds& trip) override {
        const nav::Mesh mesh = asset_.mesh();
        return mesh.connected(mesh.nearest(trip.from).polygon, mesh.nearest(trip.to).polygon);
    }
    void start(std::span<const nav::PathEnds> trips) override {
        auto made = crowd::Crowd::create(asset_, asset_.mesh(),
                                         {.capacity = static_cast<std::uint32_t>(trips.size())});
        if (!made) throw std::runtime_error(describe(made.status()));
        crowd_ = *std::move(made);
        for (const nav::PathEnds& trip : trips) {
            const Result<crowd::AgentId> id = crowd_->add(trip.from);
            if (!id) throw std::runtime_error("a start is off our mesh");
            crowd_->move_to(*id, trip.to);
        }
    }
    void update(float seconds) override { crowd_->update(seconds); }
    std::vector<Vec3> positions() const override {
        std::vector<Vec3> all;
        for (std::uint32_t index = 0; index < crowd_->index_limit(); ++index) {
            all.push_back(crowd_->agent(crowd_->at(index)).location.position);
        }
        return all;
    }

private:
    const nav::Asset& asset_;
    std::optional<crowd::Crowd> crowd_;
};

class DetourWalkers final : public Walkers {
public:
    explicit DetourWalkers(const Level& level) : tile_(bake_with_recast(level).tile), agent_(level.settings) {
        if (dtStatusFailed(mesh_.init(tile_.data(), static_cast<int>(tile_.size()), 0)) ||
            dtStatusFailed(query_.init(&mesh_, 16384))) {
            throw std::runtime_error("Detour failed");
        }
    }

    std::optional<Vec3> snap(Vec3 point) const override {
        const auto [polygon, near] = nearest(point);
        const bool close = polygon != 0 && plan_length(near - point) <= kClose.sideways;
        return close ? std::optional(near) : std::nullopt;
    }
    bool connects(const nav::PathEnds& trip) override {
        const auto [first, from] = nearest(trip.from);
        const auto [last, to] = nearest(trip.to);
        std::array<dtPolyRef, 256> path{};
        int count = 0;
        query_.findPath(first, last, &from.x, &to.x, &filter_, path.data(), &count, path.size());
        return count > 0 && path.at(static_cast<std::size_t>(count - 1)) == last;
    }
    void start(std::span<const nav::PathEnds> trips) override {
        crowd_.init(static_cast<int>(trips.size()), agent_.radius, &mesh_);
        dtObstacleAvoidanceParams good = *crowd_.getObstacleAvoidanceParams(0);
        good.velBias = 0.5F;
        good.adaptiveDivs = 7;
        good.adaptiveRings = 2;
        good.adaptiveDepth = 3;
        crowd_.setObstacleAvoidanceParams(0, &good);
        const crowd::AgentSettings ours;
        const dtCrowdAgentParams settings{.radius = agent_.radius,
                                          .height = agent_.height,
                                          .maxAcceleration = ours.max_acceleration,
                                          .maxSpeed = ours.max_speed,
                                          .collisionQueryRange = 12 * agent_.radius,
                                          .pathOptimizationRange = 30 * agent_.radius,
                                          .separationWeight = 2,
                                          .updateFlags = DT_CROWD_ANTICIPATE_TURNS |
                                                         DT_CROWD_OBSTACLE_AVOIDANCE | DT_CROWD_OPTIMIZE_VIS |
                                                         DT_CROWD_OPTIMIZE_TOPO};
        for (const nav::PathEnds& trip : trips) {
            const auto [polygon, goal] = nearest(trip.to);
            if (!crowd_.requestMoveTarget(crowd_.addAgent(&trip.from.x, &settings), polygon, &goal.x))
                throw std::runtime_error("a goal is off Detour's mesh");
        }
    }
    void update(float seconds) override { crowd_.update(seconds, nullptr); }
    std::vector<Vec3> positions() const override {
        std::vector<Vec3> all;
        for (int index = 0; index < crowd_.getAgentCount(); ++index) {
            const float* at = crowd_.getAgent(index)->npos;
            all.push_back({at[0], at[1], at[2]});
        }
        return all;
    }

private:
    std::pair<dtPolyRef, Vec3> nearest(Vec3 point) const {
        const Vec3 reach{1, kClose.vertical, 1};
        std::pair<dtPolyRef, Vec3> found;
        query_.findNearestPoly(&point.x, &reach.x, &filter_, &found.first, &found.second.x);
        return found;
    }

    std::vector<unsigned char> tile_;
    nav::SurfaceSettings agent_;
    dtNavMesh mesh_;
    dtNavMeshQuery query_;
    dtQueryFilter filter_;
    mutable dtCrowd crowd_;  // Its getAgent is not const.
};

}  // namespace

std::unique_ptr<Walkers> our_walkers(const nav::Asset& asset) {
    return std::make_unique<OurWalkers>(asset);
}

std::unique_ptr<Walkers> detour_walkers(const Level& level) {
    return std::make_unique<DetourWalkers>(level);
}

}  // namespace ovenbird::bench
