#include "bakers/quest/verify/trace_search.h"

#include <array>
#include <limits>
#include <queue>

#include "bakers/quest/verify/walk.h"

namespace ovenbird::verify {
namespace {

/// A* over real markings, led by a diagram of distances that never overestimate. When they are exact it walks
/// straight to the target. It fires one transition of a marking at a time, so it stores little else.
class GuidedSearch {
public:
    GuidedSearch(Space& space, Diagram distances, Budget& budget)
        : space_(space),
          model_(space.model()),
          distances_(distances),
          budget_(budget),
          lease_(budget),
          markings_(model_.place_count(), budget) {}

    /// A shortest path to `target`. Nothing when there is none of fewer than `to_beat` steps.
    std::optional<Path> run(Node target, std::size_t to_beat) {
        arrive(model_.initial, space_.values_of(model_.initial), {}, 0);
        Marking marking;
        while (!open_.empty() && open_.top().estimate < to_beat) {
            const Open top = open_.top();
            open_.pop();
            if (top.depth != depths_[top.index]) continue;
            markings_.copy(top.index, marking);
            const std::vector<std::uint32_t> values = space_.values_of(marking);
            if (space_.forest().cost_of({target}, values)) return path_to(arrivals_, top.index);
            expand(top, marking, values);
        }
        return std::nullopt;
    }

private:
    struct Open {
        std::uint32_t estimate;
        std::uint32_t depth;
        std::uint32_t index;
        std::uint32_t next_transition = 0;

        bool operator<(const Open& other) const {
            return std::tuple(other.estimate, depth, index) < std::tuple(estimate, other.depth, other.index);
        }
    };

    void expand(Open from, const Marking& marking, const std::vector<std::uint32_t>& values) {
        budget_.spend(model_.transitions.size() / 4);
        Marking next;
        std::vector<std::uint32_t> next_values;
        while (from.next_transition < model_.transition_count()) {
            const std::uint32_t t = from.next_transition++;
            if (!petri::is_enabled(model_.transitions[t], marking)) continue;
            next = marking;
            next_values = values;
            fire(model_, t, next, budget_);
            space_.update_values(next_values, t, next);
            if (arrive(next, next_values, {from.index, t}, from.depth + 1) <= from.estimate) {
                open_.push(from);
                return;
            }
        }
    }

    /// The estimate of the whole path, if this is the best way there so far.
    std::uint32_t arrive(const Marking& marking, std::span<const std::uint32_t> values, Arrival arrival,
                         std::uint32_t depth) {
        constexpr std::uint32_t kNever = ~std::uint32_t{0};
        const std::optional<std::uint32_t> distance = space_.forest().cost_of(distances_, values);
        if (!distance) return kNever;
        const auto [index, is_new] = markings_.insert(marking);
        if (is_new) {
            arrivals_.emplace_back();
            depths_.push_back(kNever);
        }
        if (depth >= depths_[index]) return kNever;
        lease_.add(2 * (sizeof(Open) + sizeof(Arrival) + sizeof(depth)));
        arrivals_[index] = arrival;
        depths_[index] = depth;
        open_.push({depth + *distance, depth, index});
        return depth + *distance;
    }

    Space& space_;
    const Model& model_;
    Diagram distances_;
    Budget& budget_;
    Lease lease_;
    MarkingTable markings_;
    std::vector<Arrival> arrivals_;
    std::vector<std::uint32_t> depths_;
    std::priority_queue<Open> open_;
};

/// Wanders without ever leaving the markings that lead to the target.
Path wander_to(Space& space, const Incidence& incidence, Node target, Budget& budget) {
    const Model& model = space.model();
    const Node corridor = space.leading_to(target, {Sense::must}).node;
    Walker walker(model, incidence, model.goal, budget);
    for (int round = 0;; ++round) {
        std::vector<std::uint32_t> values = space.values_of(model.initial);
        const auto visit = [&](std::uint32_t transition, const Marking& marking) {
            std::vector<std::uint32_t> next = values;
            space.update_values(next, transition, marking);
            if (!space.forest().cost_of({corridor}, next)) return Walker::Next::take_back;
            values = std::move(next);
            return space.forest().cost_of({target}, values) ? Walker::Next::stop : Walker::Next::go_on;
        };
        constexpr std::array kStyles{Walker::Style::achiever, Walker::Style::spoiler,
                                     Walker::Style::explorer};
        if (walker.walk(kStyles[round % kStyles.size()], visit)) return walker.path();
    }
}

Marking marking_after(const Model& model, const Path& path) {
    Marking marking = model.initial;
    for (const std::uint32_t t : path) petri::fire(model.transitions[t], marking);
    return marking;
}

class TraceFinder {
public:
    TraceFinder(Space& space, const Incidence& incidence, Target target, std::optional<Path> known,
                Budget& budget)
        : space_(space), incidence_(incidence), target_(target), budget_(budget), best_(std::move(known)) {}

    void run() {
        if (space_.holds_initial(target_.surely)) {
            best_ = Path{};
            shortest_ = true;
            return;
        }
        shorten();
        if (!best_ && space_.is_loose()) budget_.attempt(budget_.left() / 4, [&] { wander(); });
        budget_.attempt(budget_.left() - (best_ ? 0 : budget_.left() / 4), [&] { close_in(); });
        if (!best_) wander();
    }

    std::optional<Trace> result() const {
        if (!best_) return std::nullopt;
        return space_.model().trace_in_net(*best_, shortest_);
    }

private:
    void shorten() {
        if (!best_) return;
        budget_.attempt(budget_.left() / 4, [&] {
            const auto is_target = [&](const Marking& marking) {
                return contains(space_, target_.surely, marking);
            };
            best_ = shortened(space_.model(), *best_, is_target, budget_);
        });
    }

    void wander() {
        best_ = wander_to(space_, incidence_, target_.surely, budget_);
        shorten();
    }

    /// Raises a floor under the length until it meets the best path. Each round looks only at the part of the
    /// target that could be nearer than some bound, which is far smaller than the whole and quicker to search
    /// from.
    void close_in() {
        Forest& forest = space_.forest();
        const Diagram nearness = forest.intersect(space_.distances(), target_.perhaps);
        const auto length = [&] {
            return best_ ? static_cast<std::uint32_t>(best_->size()) : ~std::uint32_t{0};
        };
        std::uint32_t floor = nearness.cost;
        std::uint32_t stride = 1;
        while (floor < length()) {
            const std::uint32_t bound = floor + std::min(stride, length() - floor);
            const Node aim = forest.cheaper_than(nearness, bound);
            if (space_.is_loose() && !space_.holds_initial(space_.leading_to(aim, {}).node)) {
                floor = bound;
                stride *= 2;
                continue;
            }
            const Diagram guide = space_.leading_to(aim, {.counted = true});
            const std::optional<Path> path = GuidedSearch(space_, guide, budget_).run(aim, length());
            // With open values, the nearest marking that may be in the target need not be.
            if (path && !contains(space_, target_.surely, marking_after(space_.model(), *path))) return;
            if (path) best_ = path;
            floor = bound;
            stride = length();
        }
        shortest_ = true;
    }

    Space& space_;
    const Incidence& incidence_;
    Target target_;
    Budget& budget_;
    std::optional<Path> best_;
    bool shortest_ = false;
};

}  // namespace

bool contains(Space& space, Node set, const Marking& marking) {
    return space.forest().cost_of({set}, space.values_of(marking)).has_value();
}

std::optional<Trace> best_trace(Space& space, const Incidence& incidence, Target target,
                                std::optional<Path> known, std::uint64_t work, Budget& budget) {
    TraceFinder finder(space, incidence, target, std::move(known), budget);
    budget.attempt(work, [&] { finder.run(); });
    return finder.result();
}

}  // namespace ovenbird::verify
