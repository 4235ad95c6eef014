#include "tests/bench/nav/queries.h"

#include <DetourNavMeshQuery.h>

#include <stdexcept>

#include "tests/runtime/nav/oracle.h"

namespace ovenbird::bench {
namespace {

constexpr std::size_t kQueries = 2000;
constexpr int kMostPoints = 2048;

class Detour {
public:
    struct End {
        dtPolyRef polygon = 0;
        Vec3 position;
    };

    explicit Detour(std::vector<unsigned char> tile) : tile_(std::move(tile)) {
        if (dtStatusFailed(mesh_.init(tile_.data(), static_cast<int>(tile_.size()), 0)) ||
            dtStatusFailed(query_.init(&mesh_, kMostPoints))) {
            throw std::runtime_error("Detour failed");
        }
    }

    End locate(Vec3 point) const {
        constexpr Vec3 kReach{0.5F, 1, 0.5F};
        End end;
        query_.findNearestPoly(&point.x, &kReach.x, &filter_, &end.polygon, &end.position.x);
        return end;
    }

    /// Whether the path is complete.
    bool find_path(const End& from, const End& to) {
        int count = 0;
        query_.findPath(from.polygon, to.polygon, &from.position.x, &to.position.x, &filter_,
                        corridor_.data(), &count, kMostPoints);
        if (count == 0 || corridor_[static_cast<std::size_t>(count) - 1] != to.polygon) return false;
        int corners = 0;
        query_.findStraightPath(&from.position.x, &to.position.x, corridor_.data(), count, &points_[0].x,
                                nullptr, nullptr, &corners, kMostPoints);
        return true;
    }

private:
    std::vector<unsigned char> tile_;
    dtNavMesh mesh_;
    dtNavMeshQuery query_;
    dtQueryFilter filter_;
    std::array<dtPolyRef, kMostPoints> corridor_{};
    std::array<Vec3, kMostPoints> points_;
};

struct Pair {
    nav::Location from;
    nav::Location to;
    Detour::End peer_from;
    Detour::End peer_to;
};

/// Uniform by area, and with a complete path on both meshes.
std::vector<Pair> choose_pairs(nav::Mesh mesh, Detour& detour) {
    Random random(2);
    std::vector<Pair> pairs;
    for (int round = 0; round < 100 && pairs.size() < kQueries; ++round) {
        const std::vector<nav::Location> points = test::scatter(mesh, 2 * kQueries, random);
        for (std::size_t index = 0; index < points.size() && pairs.size() < kQueries; index += 2) {
            const nav::Location& from = points[index];
            const nav::Location& to = points[index + 1];
            if (!mesh.connected(from.polygon, to.polygon)) continue;
            const Pair pair{from, to, detour.locate(from.position), detour.locate(to.position)};
            if (detour.find_path(pair.peer_from, pair.peer_to)) pairs.push_back(pair);
        }
    }
    if (pairs.size() < kQueries) throw std::runtime_error("the two meshes have too little ground in common");
    return pairs;
}

}  // namespace

QueryFigures time_queries(const nav::Asset& asset, PeerBake peer, int repeats, bool with_oracle) {
    Detour detour(std::move(peer.tile));
    const std::vector<Pair> pairs = choose_pairs(asset.mesh(), detour);
    nav::Query query = *nav::Query::create(asset.mesh());
    std::vector<nav::PathPoint> points(kMostPoints);
    const auto find = [&](const Pair& pair, bool exact) {
        return query.find_path(pair.from, pair.to, points, {.exact = exact});
    };

    QueryFigures figures{.detour = 1e9, .quick = 1e9, .exact = 1e9};
    const auto time = [&](double& best, const auto& run) {
        const double start = thread_seconds();
        for (const Pair& pair : pairs) run(pair);
        best = std::min(best, (thread_seconds() - start) * 1e6 / kQueries);
    };
    for (int repeat = 0; repeat < repeats; ++repeat) {
        time(figures.detour, [&](const Pair& pair) { detour.find_path(pair.peer_from, pair.peer_to); });
        time(figures.quick, [&](const Pair& pair) { find(pair, false); });
        time(figures.exact, [&](const Pair& pair) { find(pair, true); });
    }

    std::optional<test::VisibilityOracle> oracle;
    if (with_oracle) oracle.emplace(asset, asset.mesh(), *nav::Overlay::create(asset));
    for (const Pair& pair : pairs) {
        const nav::PathResult quick = find(pair, false);
        const nav::PathResult exact = find(pair, true);
        if (quick.status != nav::PathStatus::complete || exact.status != nav::PathStatus::complete ||
            (oracle && std::abs(oracle->shortest(pair.from, pair.to) - exact.length) > 1e-3)) {
            ++figures.wrong;
            continue;
        }
        const double excess = double{quick.length} / exact.length - 1;
        figures.mean_excess += excess / kQueries;
        figures.worst_excess = std::max(figures.worst_excess, excess);
    }
    return figures;
}

}  // namespace ovenbird::bench
