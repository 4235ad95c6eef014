#include "bakers/nav/level/visibility.h"

#include <tbb/parallel_for.h>

namespace ovenbird::nav {

std::vector<std::uint8_t> VisibilityBaker::bake(const TriangleIndex& triangles,
                                                std::span<const source::Node> nodes,
                                                const source::NodeVisibility& settings,
                                                const Progress& progress) {
    std::map<std::array<float, 3>, std::size_t> earlier;
    for (std::size_t index = 0; index < positions_.size() && settings == settings_; ++index)
        earlier[{positions_[index].x, positions_[index].y, positions_[index].z}] = index;
    std::vector<Vec3> positions;
    std::vector<std::size_t> was;
    for (const source::Node& node : nodes) {
        positions.push_back(node.position);
        const auto found = earlier.find({node.position.x, node.position.y, node.position.z});
        was.push_back(found != earlier.end() ? found->second : SIZE_MAX);
    }

    const std::size_t count = nodes.size();
    const Vec3 standing{0, settings.standing, 0};
    const Vec3 crouching{0, settings.crouching, 0};
    const auto look = [&](std::size_t from, std::size_t to) {
        if (was[from] != SIZE_MAX && was[to] != SIZE_MAX)
            return table_[was[from] * positions_.size() + was[to]];
        if (length(positions[to] - positions[from]) > settings.range) return Visibility::hidden;
        const Vec3 eye = positions[from] + standing;
        if (positions[from] == positions[to] || triangles.is_clear(eye, positions[to] + crouching))
            return Visibility::exposed;
        return triangles.is_clear(eye, positions[to] + standing) ? Visibility::standing : Visibility::hidden;
    };
    std::vector<Visibility> table(count * count);
    tbb::parallel_for(std::size_t{0}, count, [&](std::size_t from) {
        if (progress.cancelled()) return;
        for (std::size_t to = 0; to < count; ++to) table[from * count + to] = look(from, to);
    });
    if (progress.cancelled()) return {};

    std::vector<std::uint8_t> packed((table.size() + 3) / 4);
    for (std::size_t entry = 0; entry < table.size(); ++entry)
        packed[entry / 4] |=
            static_cast<std::uint8_t>(static_cast<unsigned>(table[entry]) << (entry % 4 * 2));
    settings_ = settings;
    positions_ = std::move(positions);
    table_ = std::move(table);
    return packed;
}

}  // namespace ovenbird::nav
