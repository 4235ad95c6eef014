#include "bakers/race/search.h"

#include <ovenbird/random.h>
#include <tbb/parallel_for.h>

#include "bakers/race/refine.h"

namespace ovenbird::track {
namespace {

constexpr double kCoarseSpacing = 4;  // Between genes, in the road's unit.
constexpr std::uint32_t kMostSteps = 50;

constexpr std::size_t kPopulation = 24;
constexpr std::uint32_t kBrood = 48;
constexpr std::uint32_t kEpochs = 3;
constexpr std::uint32_t kRefined = 2;    // Members after each epoch, and at the end.
constexpr std::uint32_t kStepCost = 20;  // In evaluations. Twice that on the fine gates.
constexpr std::uint32_t kUsualSteps = 25;

double spacing_of(const Curve& curve) {
    return curve.trace().length() / static_cast<double>(curve.chain().spans());
}

/// Lays gates across the curve itself, where their room is exact, and refines it within them.
std::uint32_t refine_in_place(const Course& course, Curve& curve, const Refinement& how,
                              const Progress& progress) {
    const Corridor corridor(course, curve);
    Offsets offsets(curve.controls.size());
    const std::uint32_t steps = refine(corridor, how, offsets, progress);
    curve = corridor.curve(offsets);
    return steps;
}

struct Member {
    Offsets genes;
    double cost = 0;
    bool refined = false;
};

/// Changes keep a line smooth, as a kink costs more than any change gains.
class Breeder {
public:
    Breeder(const Corridor& corridor, Random random)
        : corridor_(corridor), chain_(corridor.chain()), random_(random) {}

    Offsets child_of(const std::vector<Member>& ranked) {
        Offsets genes = choose(ranked).genes;
        if (random_.uniform() < 0.6F) {
            const Offsets& other = choose(ranked).genes;
            over_stretch(static_cast<double>(chain_.size) / 3, [&](std::size_t index, double bell) {
                genes[index] += (other[index] - genes[index]) * std::min(1.0, 2 * bell);
            });
        }
        mutate(genes);
        corridor_.clamp(genes);
        return genes;
    }

private:
    const Member& choose(const std::vector<Member>& ranked) {
        const auto size = static_cast<std::uint32_t>(ranked.size());
        const std::uint32_t first = random_.below(size);
        return ranked[std::min(first, random_.below(size))];
    }

    template <class Change>
    void over_stretch(double most_radius, Change change) {
        const std::size_t middle = random_.below(static_cast<std::uint32_t>(chain_.size));
        const double share = random_.uniform();
        const auto radius = static_cast<std::ptrdiff_t>(
            std::min(4 + share * share * most_radius, static_cast<double>(chain_.size) / 2 - 1));
        for (std::ptrdiff_t step = -radius; step <= radius; ++step) {
            const std::ptrdiff_t index = static_cast<std::ptrdiff_t>(middle) + step;
            if (!chain_.closed && (index < 0 || index >= static_cast<std::ptrdiff_t>(chain_.size))) continue;
            const double from_middle = static_cast<double>(step) / static_cast<double>(radius + 1);
            const double fade = 1 - from_middle * from_middle;
            change(chain_.at(middle, step), fade * fade * fade);
        }
    }

    /// Adds a bump, lowered until it fits, since one cut off at the margin would have corners.
    void mutate(Offsets& genes) {
        const double draw = random_.uniform(-1, 1);
        double height = draw * draw * draw * corridor_.course().road.usual_width() / 4;
        std::vector<std::pair<std::size_t, double>> bump;
        over_stretch(60, [&](std::size_t index, double bell) {
            const Room room = corridor_.gates()[index].room;
            height = std::min(std::max(height, (room.low - genes[index]) / bell),
                              (room.high - genes[index]) / bell);
            bump.emplace_back(index, bell);
        });
        for (const auto& [index, bell] : bump) genes[index] += height * bell;
    }

    const Corridor& corridor_;
    Chain chain_;
    Random random_;
};

class Search {
public:
    Search(const Course& course, const Curve& guess, const Evolution& how, Progress& progress)
        : course_(course), guess_(guess), how_(how), progress_(progress), corridor_(course, guess) {}

    Evolved run() {
        Offsets start(guess_.controls.size());
        corridor_.clamp(start);
        population_.push_back(judged(std::move(start)));
        spent_ = 1;
        const std::uint32_t for_polish =
            std::min(how_.budget / 2, kRefined * 2 * kUsualSteps * 2 * kStepCost);
        const std::uint32_t for_epochs = how_.budget - for_polish;
        const std::uint32_t for_refining = kRefined * kUsualSteps * kStepCost;
        const std::uint32_t epochs = std::clamp(for_epochs / (2 * for_refining), 1U, kEpochs);
        for (std::uint32_t epoch = 1; epoch <= epochs; ++epoch) {
            const std::uint32_t end = for_epochs / epochs * epoch;
            const std::uint32_t breeding_end = end - std::min(for_refining, for_epochs / epochs * 3 / 4);
            while (spent_ < breeding_end && !progress_.cancelled())
                breed(std::min(kBrood, breeding_end - spent_));
            if (spent_ < end) refine_best(end - spent_, epoch);
        }
        Curve best = polish(how_.budget - spent_);
        return {std::move(best), spent_};
    }

private:
    Member judged(Offsets genes) const {
        Lap lap;
        corridor_.drive(genes, lap);
        return {std::move(genes), lap.cost};
    }

    void admit(std::vector<Member> newcomers) {
        const double best = population_[0].cost;
        for (Member& member : newcomers) population_.push_back(std::move(member));
        std::ranges::stable_sort(population_, {}, &Member::cost);
        const auto twins = std::ranges::unique(population_, {}, &Member::cost);
        population_.erase(twins.begin(), twins.end());
        population_.resize(std::min(population_.size(), kPopulation));
        if (how_.on_better && population_[0].cost < best)
            how_.on_better(spent_, corridor_.curve(population_[0].genes));
        progress_.report("line", static_cast<double>(spent_) / how_.budget);
    }

    void breed(std::uint32_t count) {
        std::vector<Member> brood(count);
        tbb::parallel_for(0U, count, [&](std::uint32_t index) {
            brood[index] =
                judged(Breeder(corridor_, Random(how_.seed, spent_ + index)).child_of(population_));
        });
        spent_ += count;
        admit(std::move(brood));
    }

    /// A small allowance goes to one member, as half the steps would gain much less than half as much.
    std::uint32_t members_for(std::uint32_t steps, std::uint32_t usual) const {
        return std::min(std::clamp(steps / (usual * 3 / 4), 1U, kRefined),
                        static_cast<std::uint32_t>(population_.size()));
    }

    void refine_best(std::uint32_t allowance, std::uint32_t epoch) {
        std::vector<Member> chosen;
        const std::uint32_t wanted = members_for(allowance / kStepCost, kUsualSteps);
        for (Member& member : population_) {
            if (chosen.size() < wanted && !std::exchange(member.refined, true)) chosen.push_back(member);
        }
        if (allowance / wanted <= kStepCost) return;
        const std::uint32_t most_steps = (allowance / wanted - 1) / kStepCost;
        std::vector<std::uint32_t> steps(chosen.size());
        tbb::parallel_for(std::size_t{0}, chosen.size(), [&](std::size_t index) {
            // Each roams a different distance, and so may settle in a different valley.
            const double looseness = (index == 0 ? 0.03 : 0.1) / (epoch * epoch);
            steps[index] =
                refine(corridor_, {Aim::least_time, most_steps, looseness}, chosen[index].genes, progress_);
            chosen[index] = judged(std::move(chosen[index].genes));
            chosen[index].refined = true;
        });
        for (const std::uint32_t taken : steps) spent_ += taken * kStepCost + 1;
        admit(std::move(chosen));
    }

    /// Refines the best members on gates twice as fine, and gives the fastest line that keeps the margin.
    Curve polish(std::uint32_t allowance) {
        struct Finalist {
            Curve curve;
            double time = 0;
            std::uint32_t steps = 0;
        };
        const auto timed = [&](Curve& curve) {
            return keep_inside(course_, curve) ? std::numeric_limits<double>::infinity()
                                               : time_line(course_, curve).time;
        };
        const std::uint32_t count = members_for(allowance / (2 * kStepCost), 2 * kUsualSteps);
        const std::uint32_t most_steps = allowance / (2 * kStepCost) / count;
        const double spacing = std::max(spacing_of(guess_) / 2, course_.road.unit());
        std::vector<Finalist> finalists(count + 1);
        tbb::parallel_for(0U, count + 1, [&](std::uint32_t index) {
            Finalist& finalist = finalists[index];
            finalist.curve = corridor_.curve(population_[index % count].genes);
            if (index < count) finalist.curve = finalist.curve.respaced(spacing);
            for (int pass = 0; pass < 2 && index < count && finalist.steps + kUsualSteps / 2 <= most_steps;
                 ++pass) {
                const Refinement how{Aim::least_time, std::min(most_steps - finalist.steps, kMostSteps),
                                     pass == 0 ? 0.01 : 0.005};
                finalist.steps += refine_in_place(course_, finalist.curve, how, progress_);
            }
            finalist.time = timed(finalist.curve);
        });
        for (const Finalist& finalist : finalists) spent_ += finalist.steps * 2 * kStepCost;
        const Finalist& best = *std::ranges::min_element(finalists, {}, &Finalist::time);
        return best.time < time_line(course_, guess_).time ? best.curve : guess_;
    }

    const Course& course_;
    const Curve& guess_;
    const Evolution& how_;
    Progress& progress_;
    Corridor corridor_;
    std::vector<Member> population_;  ///< The best first.
    std::uint32_t spent_ = 0;
};

}  // namespace

FirstGuess first_guess(const Course& course, const Progress& progress) {
    FirstGuess guess;
    // A line with few controls may not fit through a road that is barely wide enough.
    for (double share = kCoarseSpacing; share >= 1 && !progress.cancelled(); share /= 2) {
        const double spacing = share * course.road.unit();
        guess.curve = rounded_centre(course.road, spacing);
        for (int pass = 0; pass < 3; ++pass) {
            if (pass > 0) guess.curve = guess.curve.respaced(spacing);
            refine_in_place(course, guess.curve, {Aim::least_curvature, kMostSteps, 0.1}, progress);
        }
        guess.blocked = keep_inside(course, guess.curve);
        if (!guess.blocked) break;
    }
    return guess;
}

Evolved evolve(const Course& course, const Curve& guess, const Evolution& how, Progress& progress) {
    if (how.budget == 0) return {guess};
    Evolved evolved = Search(course, guess, how, progress).run();
    if (how.on_better) how.on_better(evolved.evaluations, evolved.curve);
    progress.report("line", 1);
    return evolved;
}

Curve overtaking_line(const Course& course, const Curve& racing, int side, double car_width,
                      const Progress& progress) {
    const Course unpinned{course.road, course.pace, course.margin, course.smoothness};
    Corridor corridor(unpinned, racing);
    corridor.keep_to_side(side, 0.75 * car_width);
    Offsets offsets;
    for (const Gate& gate : corridor.gates()) offsets.push_back((gate.room.low + gate.room.high) / 2);
    offsets = blurred(offsets, racing.closed, 6);
    refine(corridor, {Aim::least_curvature, kMostSteps, 0.1}, offsets, progress);
    Offsets faster = offsets;
    refine(corridor, {Aim::least_time, kMostSteps, 0.03}, faster, progress);
    Lap before;
    Lap after;
    corridor.drive(offsets, before);
    corridor.drive(faster, after);
    Curve line = corridor.curve(after.cost < before.cost ? faster : offsets);
    return keep_inside(unpinned, line) ? racing : line;
}

}  // namespace ovenbird::track
