#include "bakers/quest/verify/race.h"

namespace ovenbird::verify {
namespace {

constexpr std::uint32_t kMaxLooseness = 1024;
constexpr std::size_t kLooseOrders = 2;

/// Only a place that passes kMaxTokens has an open value in an exact space, and then it is exact no more.
void refuse_overflow(Space& space, Budget& budget) {
    const Node all = space.markings();
    if (space.is_loose() || !space.has_open_values()) return;
    const std::vector<std::vector<Node>> layers = space.forest().layers(all);
    for (std::size_t l = 0; l < layers.size(); ++l) {
        for (const Node node : layers[l]) {
            for (const Edge& edge : space.forest().edges(node)) {
                const Level& level = space.level(l);
                if (level.is_open(edge.value))
                    budget.overflow(space.model().place_in_net[level.places().front()]);
            }
        }
    }
}

}  // namespace

Race::Race(const Model& model, const Structure& structure, Entrants entrants, Budget& budget)
    : model_(model),
      structure_(structure),
      kind_(entrants),
      budget_(budget),
      turn_(20'000 + 50 * model.size()) {}

void Race::enter_all() {
    orders_ = promising_orders(model_, structure_, budget_);
    const bool can_loosen =
        kind_ == Entrants::all &&
        std::ranges::any_of(structure_.variables, [](const Variable& v) { return v.shared || !v.finite; });
    for (std::size_t order = 0; order < orders_.size(); ++order) {
        if (can_loosen && order < kLooseOrders) entrants_.push_back({order, 1});
        entrants_.push_back({order, 0});
    }
}

void Race::drop_largest() {
    entrants_.erase(std::ranges::max_element(entrants_, {}, [](const Entrant& entrant) {
        return entrant.space ? entrant.space->forest().node_count() : 0;
    }));
}

Space* Race::take_turns(const std::function<bool(Space&)>& answer) {
    if (orders_.empty()) enter_all();
    for (; !entrants_.empty(); turn_ += turn_ / 2) {
        for (std::size_t i = 0; i < entrants_.size();) {
            Entrant& entrant = entrants_[i];
            bool answered = false;
            bool found_markings = false;
            const Budget::Outcome outcome = budget_.run(turn_, [&] {
                if (!entrant.space) {
                    entrant.space = std::make_unique<Space>(model_, structure_, orders_[entrant.order],
                                                            entrant.looseness, budget_);
                }
                entrant.space->markings();
                found_markings = true;
                refuse_overflow(*entrant.space, budget_);
                answered = answer(*entrant.space);
            });
            if (answered) {
                std::swap(entrant, entrants_.front());
                return entrants_.front().space.get();
            }
            if (budget_.left() == 0) return nullptr;
            const bool overflowed = found_markings && entrant.looseness == 0 && budget_.overflowed();
            if (outcome == Budget::Outcome::out_of_memory) {
                drop_largest();
            } else if (outcome == Budget::Outcome::out_of_work && !overflowed) {
                ++i;
            } else if (entrant.looseness > 0 && entrant.looseness < kMaxLooseness) {
                entrant = {entrant.order, entrant.looseness * 4};
            } else {
                entrants_.erase(entrants_.begin() + static_cast<std::ptrdiff_t>(i));
            }
        }
    }
    return nullptr;
}

Space* Race::run(std::uint64_t work, const std::function<bool(Space&)>& answer) {
    Space* winner = nullptr;
    if (structure_.variables.size() <= Space::kMaxLevels)
        budget_.attempt(work, [&] { winner = take_turns(answer); });
    return winner;
}

void Race::keep_only_winner() {
    entrants_.erase(entrants_.begin() + 1, entrants_.end());
}

Verdict reaches(Space& space, Node perhaps, Node surely) {
    if (perhaps == kEmpty || !space.is_loose()) return verdict_of(perhaps != kEmpty);
    if (space.holds_initial(space.leading_to(surely, {Sense::must}).node)) return Verdict::yes;
    return space.holds_initial(space.leading_to(perhaps, {Sense::may}).node) ? Verdict::unknown : Verdict::no;
}

}  // namespace ovenbird::verify
