#include "bakers/rules/runs.h"

#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include "bakers/rules/arena/arena_game.h"
#include "bakers/rules/external_game.h"

namespace ovenbird::rules {

bool Run::play(Encounter& encounter) {
    encounter.number = played_++;
    encounter.seed = random_.next();
    if (progress_.cancelled() || !game_.play(learner_, encounter, diagnostics_)) return false;
    for (const Opponent& opponent : encounter.opponents) learner_.update(opponent.script, opponent.fitness);
    learner_.record_result(encounter.won);
    if (encounter.replay != nullptr) encounter.replay->won = encounter.won;
    return true;
}

bool for_each_run(const Setup& setup, const RunPlan& plan, Progress& progress, Diagnostics& diagnostics,
                  const std::function<void(Run&)>& body) {
    const Asset& asset = setup.compiled.asset;
    const auto workers =
        std::min(plan.runs, static_cast<std::uint32_t>(tbb::this_task_arena::max_concurrency()));
    std::vector<Diagnostics> failures(workers);
    std::atomic<std::uint32_t> next = 0;
    std::atomic<std::uint32_t> done = 0;
    tbb::parallel_for(0U, workers, [&](std::uint32_t worker) {
        const std::unique_ptr<Game> game =
            setup.stage ? arena::make_game(*setup.stage, asset) : make_external_game(setup, progress);
        for (std::uint32_t number = next++; number < plan.runs; number = next++) {
            Result<Learner> learner = Learner::create(asset);
            if (!learner) throw std::bad_alloc();
            Run run(number, plan.seed, *learner, *game, progress, failures[worker]);
            body(run);
            if (failures[worker].has_errors() || !progress.report(plan.stage, 1.0 * ++done / plan.runs))
                next = plan.runs;
        }
    });
    // Every copy of a broken game tends to say the same.
    for (const Diagnostics& failure : failures) {
        if (!failure.has_errors()) continue;
        diagnostics.append(failure);
        return false;
    }
    return !progress.cancelled();
}

}  // namespace ovenbird::rules
