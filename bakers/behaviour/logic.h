// Which values each key can ever have, and whether conditions can then hold together.
#pragma once

#include <map>
#include <set>
#include <vector>

#include "runtime/src/behaviour/tables.h"

namespace ovenbird::behaviour {

struct Claim {
    baked::ConditionRef condition;
    bool holds;

    bool operator==(const Claim&) const = default;
};
using Claims = std::vector<Claim>;

class Logic {
public:
    using Values = std::map<std::uint32_t, std::vector<float>>;

    Logic(const Tables& tables, const std::set<std::uint32_t>& written_by_actions);

    /// False only when it is proved that they cannot all be so. `given` narrows some keys further.
    bool possible(const Claims& claims, Values given = {}) const;

    bool is_written(std::uint32_t key) const { return keys_[key].outside || !keys_[key].writers.empty(); }
    /// Whether nothing but this planner's steps, of one agent, writes the key.
    bool is_left_to(std::uint32_t key, std::uint32_t planner) const;

private:
    struct Key {
        bool outside = false;  ///< The game or the clock writes it.
        bool any = false;      ///< Otherwise it only has `values`.
        std::set<float> values;
        std::vector<std::uint32_t> writers;
    };

    void allow(std::uint32_t node);
    bool search(const Claims& claims, std::size_t claim, baked::ConditionRef at, Values& values,
                int& budget) const;

    const Tables& tables_;
    std::vector<Key> keys_;
};

}  // namespace ovenbird::behaviour
