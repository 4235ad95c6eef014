#include "bakers/sound/head.h"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <numbers>

#include "bakers/sound/head_fit.h"

namespace ovenbird::sound {
namespace {

constexpr float kPi = std::numbers::pi_v<float>;

struct Share {
    std::size_t index;
    float weight;
};

using Shares = std::vector<Share>;

struct Node {
    Vec3 direction;
    Vec3 east;      ///< At right angles to it, also at a pole.
    Shares shares;  ///< Of measurements. Empty in a gap.
    FittedDirection value;
};

float distance(Vec3 a, Vec3 b) {
    return length(a - b);
}

/// The nearest measurement in each of eight sectors around a node, as far as about 35°.
std::vector<std::size_t> neighbours_of(const Node& node, std::span<const Vec3> measured) {
    constexpr float kReach = 0.6F;
    std::array<Share, 8> nearest;
    nearest.fill({0, kReach});
    const Vec3 north = cross(node.direction, node.east);
    for (std::size_t index = 0; index < measured.size(); ++index) {
        const float away = distance(measured[index], node.direction);
        if (away >= kReach) continue;
        // Rings and columns run through the middle of a sector.
        const float turn =
            std::atan2(dot(measured[index], north), dot(measured[index], node.east)) / (2 * kPi);
        Share& sector = nearest[static_cast<std::size_t>(std::lround(turn * 8) + 8) % 8];
        if (away < sector.weight) sector = {index, away};
    }
    std::ranges::stable_sort(nearest, {}, &Share::weight);
    std::vector<std::size_t> found;
    for (const Share& sector : nearest) {
        if (sector.weight < kReach) found.push_back(sector.index);
    }
    return found;
}

/// Of the triangles around the node, the one that lies closest to the sphere there: the Delaunay triangle.
Shares enclosing_triangle(Vec3 direction, std::span<const std::size_t> around,
                          std::span<const Vec3> measured) {
    Shares best;
    float least = 2;
    for (std::size_t i = 0; i < around.size(); ++i) {
        for (std::size_t j = 0; j < i; ++j) {
            for (std::size_t k = 0; k < j; ++k) {
                const Vec3 a = measured[around[i]] - direction;
                const Vec3 b = measured[around[j]] - direction;
                const Vec3 c = measured[around[k]] - direction;
                std::array weights{dot(direction, cross(b, c)), dot(direction, cross(c, a)),
                                   dot(direction, cross(a, b))};
                const float sum = weights[0] + weights[1] + weights[2];
                if (std::abs(sum) < 1e-6F) continue;
                for (float& weight : weights) weight /= sum;
                const float spread = weights[0] * dot(a, a) + weights[1] * dot(b, b) + weights[2] * dot(c, c);
                if (std::ranges::min(weights) < -1e-4F || spread >= least) continue;
                least = spread;
                best = {{around[i], weights[0]}, {around[j], weights[1]}, {around[k], weights[2]}};
            }
        }
    }
    return best;
}

Shares shares_of(const Node& node, std::span<const Vec3> measured, float grid_step) {
    const std::vector<std::size_t> around = neighbours_of(node, measured);
    if (around.empty()) return {};
    const float nearest = distance(measured[around[0]], node.direction);
    Shares shares = nearest < 1e-3F ? Shares() : enclosing_triangle(node.direction, around, measured);
    // Every measurement has a node this near, so even one ring or one direction fills some.
    if (shares.empty() && nearest < 0.75F * grid_step) shares = {{around[0], 1}};
    return shares;
}

/// Blends the nodes on a gap's rim, by a kernel that gives each its own side of the gap and meets smoothly in
/// the middle.
void fill_gaps(std::vector<Node>& nodes, std::size_t columns) {
    const auto is_gap = [&](std::size_t index) {
        return index < nodes.size() && nodes[index].shares.empty();
    };
    std::vector<const Node*> rim;
    for (std::size_t index = 0; index < nodes.size(); ++index) {
        const std::size_t row = index - index % columns;
        if (!is_gap(index) &&
            (is_gap(index + columns) || is_gap(index - columns) || is_gap(row + (index + 1) % columns) ||
             is_gap(row + (index + columns - 1) % columns))) {
            rim.push_back(&nodes[index]);
        }
    }
    tbb::parallel_for(std::size_t{0}, nodes.size(), [&](std::size_t index) {
        if (!is_gap(index)) return;
        const auto weight_of = [&](const Node* other) {
            const float away = distance(other->direction, nodes[index].direction) + 1e-3F;
            return (plan_length(other->direction) + 0.01F) / (away * away * away);
        };
        float sum = 0;
        for (const Node* other : rim) sum += weight_of(other);
        for (const Node* other : rim) nodes[index].value.add(other->value, weight_of(other) / sum);
    });
}

std::vector<Node> lay_out(std::span<const Vec3> measured, std::span<const FittedDirection> fitted,
                          std::size_t rows, std::size_t columns) {
    const float step = 2 * kPi / float(columns);
    std::vector<Node> nodes(rows * columns);
    tbb::parallel_for(std::size_t{0}, nodes.size(), [&](std::size_t index) {
        const std::size_t row = index / columns;
        // All the nodes of a pole are one, so that a source there has no azimuth to hear.
        const bool pole = row == 0 || row + 1 == rows;
        const float azimuth = pole ? 0 : float(index % columns) * step;
        const float across = pole ? 0 : std::sin(float(row) * step);
        Node& node = nodes[index];
        node.direction = {-std::sin(azimuth) * across, -std::cos(float(row) * step),
                          -std::cos(azimuth) * across};
        node.east = {-std::cos(azimuth), 0, std::sin(azimuth)};
        node.shares = shares_of(node, measured, step);
        for (const Share& share : node.shares) node.value.add(fitted[share.index], share.weight);
    });
    fill_gaps(nodes, columns);
    return nodes;
}

/// Whether sounds on the left are, on the whole, louder in the right ear.
bool is_mirrored(const sofa::HeadResponses& head) {
    double lean = 0;
    for (const sofa::Measurement& measurement : head.measurements) {
        std::array<double, 2> energy{1e-20, 1e-20};
        for (std::size_t ear = 0; ear < 2; ++ear) {
            for (const float tap : measurement.responses[ear]) energy[ear] += double{tap} * tap;
        }
        lean += measurement.direction.x * std::log(energy[0] / energy[1]);
    }
    return lean > 0.1 * double(head.measurements.size());
}

}  // namespace

std::optional<BakedHead> bake_head(const sofa::HeadResponses& measured, const HeadOptions& options,
                                   const std::filesystem::path& file, Progress& progress,
                                   Diagnostics& diagnostics) {
    const std::uint32_t taps = options.taps.value_or((options.rate + 7'999) / 8'000 * 8);
    std::optional<FittedHead> fitted = fit_head(measured, options.rate, taps, progress);
    if (!fitted) return std::nullopt;

    const bool mirrored = is_mirrored(measured);
    if (mirrored) {
        diagnostics.add({Severity::warning, "sofa.mirrored",
                         "sounds on the left are louder in the right ear, so the file's ears or azimuths are "
                         "swapped; it was mirrored to put them right",
                         file});
    }
    std::vector<Vec3> directions;
    for (const sofa::Measurement& measurement : measured.measurements) {
        directions.push_back(measurement.direction);
        if (mirrored) directions.back().x *= -1;
    }
    const std::uint32_t quarter = (90 + options.grid / 2) / options.grid;
    BakedHead head{.header = {options.rate, taps, 2 * quarter + 1, 4 * quarter},
                   .credit = measured.credit,
                   .equaliser = std::move(fitted->equaliser),
                   .band_filters = std::move(fitted->band_filters)};
    const std::vector<Node> nodes =
        lay_out(directions, fitted->directions, head.header.rows, head.header.columns);

    // The ears share each lag evenly, about a middle that keeps every delay positive.
    const auto half_rate = static_cast<float>(options.rate) / 2;
    float middle = 0;
    for (const Node& node : nodes) {
        middle = std::max(
            middle, std::ceil(std::max(std::abs(node.value.lag), std::abs(node.value.band_lag)) * half_rate));
    }
    for (const Node& node : nodes) {
        for (std::size_t ear = 0; ear < 2; ++ear) {
            const float side = ear == 0 ? -half_rate : half_rate;
            head.ears.push_back({middle + side * node.value.lag, middle + side * node.value.band_lag,
                                 node.value.band_gains[ear]});
            head.filters.insert(head.filters.end(), node.value.filters[ear].begin(),
                                node.value.filters[ear].end());
        }
    }
    return head;
}

}  // namespace ovenbird::sound
