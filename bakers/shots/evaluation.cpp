#include "bakers/shots/evaluation.h"

#include <tbb/parallel_for.h>

#include <algorithm>

#include "runtime/src/shots/model.h"
#include "runtime/src/shots/position.h"

namespace ovenbird::shots {

std::vector<float> finish_errors(const Asset& asset, std::span<const Shot> requests,
                                 const AimOptions& options) {
    std::vector<float> errors(requests.size());
    tbb::parallel_for(std::size_t{0}, requests.size(), [&](std::size_t index) {
        const Request request = requests[index].request();
        const Outcome outcome = asset.table().simulate(request.layout, asset.aim(request, options).cue);
        const auto error = static_cast<float>(length(outcome.layout.balls[0].position - request.finish));
        errors[index] = is_clean_pot(outcome, request.ball, request.pocket) ? error : -1;
    });
    return errors;
}

Score score_of(std::span<const float> errors) {
    std::vector<float> pots;
    std::ranges::copy_if(errors, std::back_inserter(pots), [](float error) { return error >= 0; });
    if (pots.empty()) return {0, 20};
    const auto middle = pots.begin() + std::ssize(pots) / 2;
    std::ranges::nth_element(pots, middle);
    return {static_cast<float>(pots.size()) / static_cast<float>(errors.size()), *middle};
}

bool Frame::is_over() const {
    return playable(layout, ~BallSet{0}, false) == 0 || shots >= 200;
}

Remarks Frame::record(const Table& table, const Choice& choice, const Outcome& outcome) {
    const Remarks remarks = review(table, {layout}, choice, outcome);
    const bool scored = !remarks.has(Remark::foul) && outcome.potted != 0;
    if (scored) points[player] += static_cast<std::uint32_t>(std::popcount(outcome.potted));
    if (!scored) player = 1 - player;
    layout = outcome.layout;
    if (!layout.balls[0].on_table())
        table.respot(layout, 0, {table.spec().width / 2, table.spec().length / 4});
    ++shots;
    return remarks;
}

Remarks Frame::play(const Asset& asset, Planner& planner, const Traits& traits, Random& random) {
    const std::span<const Choice> choices = planner.choose({layout}, traits, random.next());
    const Choice choice = choices.empty() ? Choice() : choices.front();
    const Table& table = asset.table();
    return record(table, choice, table.simulate(layout, perform(table, choice.cue, traits, random)));
}

double clearance_rate(const Asset& asset, const Traits& traits, std::uint32_t balls, std::uint32_t tables,
                      std::uint64_t seed) {
    std::atomic<std::uint32_t> cleared = 0;
    tbb::parallel_for(0U, tables, [&](std::uint32_t index) {
        Random random(seed, index);
        Planner planner = *Planner::create(asset);
        Frame frame{asset.table().scatter(balls, random)};
        while (!frame.is_over()) {
            if (!frame.play(asset, planner, traits, random).has(Remark::pot)) return;
        }
        ++cleared;
    });
    return static_cast<double>(cleared) / tables;
}

}  // namespace ovenbird::shots
