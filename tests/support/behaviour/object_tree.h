// A behaviour tree as it is usually written: an object for each node, with virtual calls, and a tree for each
// agent. It shares no code with the runtime, so it is both an oracle and a baseline.
#pragma once

#include <ovenbird/behaviour.h>

#include <memory>

#include "formats/source/behaviour.h"

namespace ovenbird::test {

struct TreeContext {
    std::uint32_t agent = 0;
    float* values = nullptr;  ///< In the order of the source's keys, which are numbers and flags.
    std::int64_t now = 0;     ///< Milliseconds.
    void* user = nullptr;
    behaviour::Outcome (*act)(void* user, std::uint32_t agent, std::uint32_t action,
                              behaviour::Phase phase) = nullptr;
};

class TreeNode {
public:
    virtual ~TreeNode() = default;
    virtual behaviour::Outcome tick(TreeContext& context) = 0;
    virtual void halt(TreeContext&) {}
};

/// Of the first behaviour. Names are looked up here, and never in a tick.
std::unique_ptr<TreeNode> make_object_tree(const source::BehaviourFile& file);

/// Conditions with their keys looked up.
class PlainCondition {
public:
    PlainCondition(const source::BehaviourFile& file, const source::Conditions& all);
    bool holds(const float* values) const;

private:
    PlainCondition(const source::BehaviourFile& file, const source::Condition& condition);

    source::Condition::Kind kind_ = source::Condition::Kind::all;
    source::Comparison comparison_{};
    bool negated_ = false;
    int left_ = 0;
    int right_ = -1;
    float constant_ = 0;
    std::vector<PlainCondition> parts_;
};

int key_position(const source::BehaviourFile& file, std::string_view id);

}  // namespace ovenbird::test
