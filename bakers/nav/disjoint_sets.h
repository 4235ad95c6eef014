// Union-find, for shells, polygons, regions and islands.
#pragma once

#include <algorithm>
#include <cstdint>
#include <numeric>
#include <vector>

namespace ovenbird::nav {

/// The set of each element. Sets are numbered in the order of their first elements.
struct Partition {
    std::vector<std::uint32_t> of;
    std::uint32_t count = 0;
};

class SetJoiner {
public:
    explicit SetJoiner(std::size_t count) : parents_(count) {
        std::iota(parents_.begin(), parents_.end(), 0U);
    }

    void join(std::uint32_t a, std::uint32_t b) {
        a = find(a);
        b = find(b);
        parents_[std::max(a, b)] = std::min(a, b);
    }

    Partition finish() && {
        // A parent always comes before its children, so it is already renumbered.
        std::uint32_t count = 0;
        for (std::uint32_t index = 0; index < parents_.size(); ++index) {
            parents_[index] = parents_[index] == index ? count++ : parents_[parents_[index]];
        }
        return {std::move(parents_), count};
    }

    /// The first element of the set.
    std::uint32_t find(std::uint32_t index) {
        while (parents_[index] != index) index = parents_[index] = parents_[parents_[index]];
        return index;
    }

private:
    std::vector<std::uint32_t> parents_;
};

}  // namespace ovenbird::nav
