#include "tests/support/behaviour/object_tree.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace ovenbird::test {

using behaviour::Abort;
using behaviour::NodeType;
using behaviour::Outcome;
using behaviour::Phase;
using enum Outcome;

int key_position(const source::BehaviourFile& file, std::string_view id) {
    return static_cast<int>(source::find_by_id(file.blackboard, id) - file.blackboard.data());
}

PlainCondition::PlainCondition(const source::BehaviourFile& file, const source::Conditions& all)
    : PlainCondition(file, all.size() == 1
                               ? all.front()
                               : source::Condition{.kind = source::Condition::Kind::all, .parts = all}) {}

PlainCondition::PlainCondition(const source::BehaviourFile& file, const source::Condition& condition)
    : kind_(condition.kind), comparison_(condition.comparison), negated_(condition.negated) {
    for (const source::Condition& part : condition.parts) parts_.push_back(PlainCondition(file, part));
    if (kind_ != source::Condition::Kind::compare) return;
    left_ = key_position(file, condition.variable);
    if (!condition.other.empty()) right_ = key_position(file, condition.other);
    const bool* flag = std::get_if<bool>(&condition.value);
    constant_ = static_cast<float>(flag != nullptr ? *flag : std::get<double>(condition.value));
}

bool PlainCondition::holds(const float* values) const {
    if (kind_ != source::Condition::Kind::compare) {
        const bool decides = kind_ == source::Condition::Kind::any;
        for (const PlainCondition& part : parts_) {
            if (part.holds(values) == decides) return decides != negated_;
        }
        return decides == negated_;
    }
    const float left = values[left_];
    const float right = right_ < 0 ? constant_ : values[right_];
    switch (comparison_) {
        case source::Comparison::is:
            return (left == right) != negated_;
        case source::Comparison::is_not:
            return (left != right) != negated_;
        case source::Comparison::below:
            return (left < right) != negated_;
        case source::Comparison::at_most:
            return (left <= right) != negated_;
        case source::Comparison::above:
            return (left > right) != negated_;
        default:
            return (left >= right) != negated_;
    }
}

namespace {

using Child = std::unique_ptr<TreeNode>;

struct Action final : TreeNode {
    std::uint32_t action = 0;
    bool active = false;

    Outcome tick(TreeContext& context) override {
        const Outcome outcome =
            context.act(context.user, context.agent, action, active ? Phase::update : Phase::start);
        active = outcome == running;
        return outcome;
    }
    void halt(TreeContext& context) override {
        if (std::exchange(active, false)) context.act(context.user, context.agent, action, Phase::abort);
    }
};

struct Check final : TreeNode {
    explicit Check(PlainCondition given) : condition(std::move(given)) {}
    PlainCondition condition;

    Outcome tick(TreeContext& context) override {
        return condition.holds(context.values) ? success : failure;
    }
};

struct Set final : TreeNode {
    int key = 0;
    float value = 0;

    Outcome tick(TreeContext& context) override {
        context.values[key] = value;
        return success;
    }
};

struct Wait final : TreeNode {
    std::int64_t duration = 0;
    std::optional<std::int64_t> until;

    Outcome tick(TreeContext& context) override {
        if (!until) until = context.now + duration;
        if (context.now < *until) return running;
        until.reset();
        return success;
    }
    void halt(TreeContext&) override { until.reset(); }
};

struct Guard final : TreeNode {
    explicit Guard(PlainCondition given) : condition(std::move(given)) {}
    PlainCondition condition;
    Child child;
    bool aborts_self = false;
    bool active = false;
    bool held = false;

    Outcome tick(TreeContext& context) override {
        if (!active || aborts_self) held = condition.holds(context.values);
        if (!held) {
            halt(context);
            return failure;
        }
        const Outcome outcome = child->tick(context);
        active = outcome == running;
        return outcome;
    }
    void halt(TreeContext& context) override {
        if (std::exchange(active, false)) child->halt(context);
    }
    bool turned_true(const TreeContext& context) {
        const bool before = std::exchange(held, condition.holds(context.values));
        return held && !before;
    }
};

struct Composite final : TreeNode {
    std::vector<Child> children;
    std::vector<std::pair<std::size_t, Guard*>> watched;
    Outcome goes_on = success;
    bool reactive = false;
    bool remember = false;
    std::size_t current = 0;

    Outcome tick(TreeContext& context) override {
        for (const auto& [position, guard] : watched) {
            if (position >= current || !guard->turned_true(context)) continue;
            children[current]->halt(context);
            current = position;
        }
        for (std::size_t at = reactive ? 0 : current; at < children.size(); ++at) {
            const Outcome outcome = children[at]->tick(context);
            if (outcome == goes_on) continue;
            if (at < current) children[current]->halt(context);
            current = outcome == running || remember ? at : 0;
            return outcome;
        }
        current = 0;
        return goes_on;
    }
    void halt(TreeContext& context) override {
        children[current]->halt(context);
        if (!remember) current = 0;
    }
};

struct Parallel final : TreeNode {
    std::vector<Child> children;
    std::vector<Outcome> outcomes;
    std::ptrdiff_t successes = 0;
    std::ptrdiff_t failures = 0;

    Outcome tick(TreeContext& context) override {
        for (std::size_t at = 0; at < children.size(); ++at) {
            if (outcomes[at] != running) continue;
            outcomes[at] = children[at]->tick(context);
            if (outcomes[at] == running) continue;
            const std::ptrdiff_t lost = std::ranges::count(outcomes, failure);
            const bool won = std::ranges::count(outcomes, success) >= successes;
            if (!won && lost != failures && std::ssize(children) - lost >= successes) continue;
            halt(context);
            return won ? success : failure;
        }
        return running;
    }
    void halt(TreeContext& context) override {
        for (const Child& child : children) child->halt(context);
        outcomes.assign(children.size(), running);
    }
};

struct IfElse final : TreeNode {
    std::vector<Child> children;
    bool reactive = false;
    std::size_t branch = 0;

    Outcome tick(TreeContext& context) override {
        if (branch == 0 || reactive) {
            const Outcome answer = children[0]->tick(context);
            const std::size_t next = answer == running ? 0 : answer == success ? 1 : 2;
            if (branch != 0 && branch != next) children[branch]->halt(context);
            branch = next;
            if (answer == running) return running;
        }
        const Outcome outcome = branch < children.size() ? children[branch]->tick(context) : failure;
        if (outcome != running) branch = 0;
        return outcome;
    }
    void halt(TreeContext& context) override { children[std::exchange(branch, 0)]->halt(context); }
};

struct Decorator : TreeNode {
    Child child;

    void halt(TreeContext& context) override { child->halt(context); }
};

struct Remap final : Decorator {
    std::array<Outcome, 3> outcomes{};

    Outcome tick(TreeContext& context) override { return outcomes[std::size_t(child->tick(context))]; }
};

struct Loop final : Decorator {
    Outcome again = success;
    std::uint32_t limit = 0;
    std::uint32_t done = 0;

    Outcome tick(TreeContext& context) override {
        const Outcome outcome = child->tick(context);
        if (outcome == running || (outcome == again && ++done != limit)) return running;
        done = 0;
        return outcome;
    }
    void halt(TreeContext& context) override {
        child->halt(context);
        done = 0;
    }
};

struct Timeout final : Decorator {
    std::int64_t duration = 0;
    std::optional<std::int64_t> until;

    Outcome tick(TreeContext& context) override {
        if (until && context.now >= *until) {
            halt(context);
            return failure;
        }
        if (!until) until = context.now + duration;
        const Outcome outcome = child->tick(context);
        if (outcome != running) until.reset();
        return outcome;
    }
    void halt(TreeContext& context) override {
        child->halt(context);
        until.reset();
    }
};

struct Cooldown final : Decorator {
    std::int64_t duration = 0;
    std::int64_t ready = 0;

    Outcome tick(TreeContext& context) override {
        if (context.now < ready) return failure;
        const Outcome outcome = child->tick(context);
        if (outcome != running) ready = context.now + duration;
        return outcome;
    }
};

template <class Node, class Fill, class... Arguments>
Child make(const Fill& fill, Arguments... arguments) {
    auto node = std::make_unique<Node>(std::move(arguments)...);
    fill(*node);
    return node;
}

Child build(const source::BehaviourFile& file, const std::string& id) {
    using enum NodeType;
    const std::vector<source::BehaviourNode>& nodes = file.behaviours.front().nodes;
    const source::BehaviourNode& from = *source::find_by_id(nodes, id);
    const std::int64_t duration = std::llround(from.seconds * 1000.0);
    std::vector<Child> children;
    for (const std::string& child : from.children) children.push_back(build(file, child));
    const auto decorate = [&]<class Node>(Node& node) -> Node& {
        node.child = std::move(children.front());
        return node;
    };
    const auto remap = [&](Outcome won, Outcome lost) {
        return make<Remap>([&](Remap& node) { decorate(node).outcomes = {won, lost, running}; });
    };
    switch (from.type) {
        case action:
            return make<Action>([&](Action& node) {
                node.action =
                    std::uint32_t(source::find_by_id(file.actions, from.action) - file.actions.data());
            });
        case condition:
            return std::make_unique<Check>(PlainCondition(file, from.when));
        case set:
            return make<Set>([&](Set& node) {
                node.key = key_position(file, from.set.front().id);
                node.value = float(std::get<double>(from.set.front().value));
            });
        case wait:
            return make<Wait>([&](Wait& node) { node.duration = duration; });
        case guard:
            return make<Guard>(
                [&](Guard& node) {
                    decorate(node).aborts_self = from.abort == Abort::self || from.abort == Abort::both;
                },
                PlainCondition(file, from.when));
        case invert:
            return remap(failure, success);
        case force_success:
            return remap(success, success);
        case force_failure:
            return remap(failure, failure);
        case repeat:
        case retry:
            return make<Loop>([&](Loop& node) {
                decorate(node).again = from.type == repeat ? success : failure;
                node.limit = from.count;
            });
        case timeout:
            return make<Timeout>([&](Timeout& node) { decorate(node).duration = duration; });
        case cooldown:
            return make<Cooldown>([&](Cooldown& node) { decorate(node).duration = duration; });
        case if_else:
            return make<IfElse>([&](IfElse& node) {
                node.children = std::move(children);
                node.reactive = from.reactive;
            });
        case parallel:
            return make<Parallel>([&](Parallel& node) {
                node.outcomes.assign(children.size(), running);
                node.successes = from.count == 0 ? std::ssize(children) : from.count;
                node.failures = from.failures == 0 ? -1 : std::ptrdiff_t{from.failures};
                node.children = std::move(children);
            });
        default:
            return make<Composite>([&](Composite& node) {
                for (std::size_t at = 0; at < children.size() && from.type == selector && !from.reactive;
                     ++at) {
                    const source::BehaviourNode& child = *source::find_by_id(nodes, from.children[at]);
                    if (child.type == guard && child.abort >= Abort::lower)
                        node.watched.emplace_back(at, static_cast<Guard*>(children[at].get()));
                }
                node.children = std::move(children);
                node.goes_on = from.type == sequence ? success : failure;
                node.reactive = from.reactive;
                node.remember = from.remember;
            });
    }
}

}  // namespace

std::unique_ptr<TreeNode> make_object_tree(const source::BehaviourFile& file) {
    return build(file, file.behaviours.front().root);
}

}  // namespace ovenbird::test
