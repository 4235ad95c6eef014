#include <ovenbird/c/shots.h>
#include <ovenbird/shots.h>

#include "runtime/src/c/bridge.h"

using namespace ovenbird;
using shots::Cue;
using shots::Layout;
using shots::Point;
using shots::Traits;
using std::bit_cast;

struct ob_shots : c::Handle<shots::Asset> {};
struct ob_shots_simulation : c::Handle<shots::Simulation> {};
struct ob_shots_planner : c::Handle<shots::Planner> {};

namespace {

/// Null becomes a layout with a fault.
Layout layout_in(const ob_shots_layout* given) {
    Layout layout{given == nullptr ? 0 : given->count};
    for (std::uint32_t at = 0; at < layout.count && at < shots::kMaxBalls; ++at) {
        const ob_shots_ball& ball = given->balls[at];
        layout.balls[at] = {bit_cast<Point>(ball.position),
                            ball.potted ? ball.pocket % shots::kPocketCount : shots::kNone};
    }
    return layout;
}

ob_status layout_out(const Layout& layout, ob_shots_layout& out) {
    out.count = layout.count;
    for (std::uint32_t at = 0; at < shots::kMaxBalls; ++at) {
        const shots::Ball& ball = layout.balls[at];
        out.balls[at] = {bit_cast<ob_shots_point>(ball.position), !ball.on_table(), ball.pocket};
    }
    return OB_OK;
}

ob_status outcome_out(const shots::Outcome& outcome, ob_shots_outcome& out) {
    if (outcome.fault != shots::Fault::none) return OB_INVALID_ARGUMENT;
    out = {{}, outcome.potted, outcome.jawed, outcome.banked, outcome.first_hit, outcome.duration};
    return layout_out(outcome.layout, out.layout);
}

shots::Turn turn_in(const ob_shots_layout* layout, const ob_shots_rules* rules) {
    shots::Turn turn{layout_in(layout)};
    if (rules == nullptr) return turn;
    if (rules->targets != 0) turn.targets = rules->targets;
    if (rules->next_targets != 0) turn.next_targets = rules->next_targets;
    turn.lowest_first = rules->lowest_first;
    return turn;
}

Traits traits_in(const ob_shots_traits* traits) {
    return traits == nullptr ? Traits() : bit_cast<Traits>(*traits);
}

}  // namespace

ob_status ob_shots_open(const void* bytes, size_t size, const ob_options* options, ob_shots** shots) {
    return c::open(bytes, size, options, shots);
}

void ob_shots_close(ob_shots* shots) {
    c::release(shots);
}

ob_status ob_shots_table(const ob_shots* shots, ob_shots_table_info* info) {
    if (shots == nullptr || info == nullptr) return OB_INVALID_ARGUMENT;
    const shots::Table& table = shots->value.table();
    *info = {table.spec().width, table.spec().length, table.spec().ball_radius};
    for (std::uint32_t at = 0; at < 2 * shots::kPocketCount; ++at)
        info->mouths[at / 2][at % 2] = bit_cast<ob_shots_point>(table.pocket(at / 2).points[at % 2]);
    return OB_OK;
}

uint32_t ob_shots_profile_count(const ob_shots* shots) {
    return shots == nullptr ? 0 : shots->value.profile_count();
}

uint32_t ob_shots_find_profile(const ob_shots* shots, const char* id) {
    for (std::uint32_t at = 0; at < ob_shots_profile_count(shots); ++at) {
        if (shots->value.profile(at).id == c::text_in(id)) return at;
    }
    return OB_NONE;
}

const char* ob_shots_profile_id(const ob_shots* shots, uint32_t profile) {
    return shots == nullptr ? "" : c::text_out(shots->value.profile(profile).id);
}

ob_status ob_shots_profile(const ob_shots* shots, uint32_t profile, ob_shots_traits* traits) {
    if (profile >= ob_shots_profile_count(shots) || traits == nullptr) return OB_INVALID_ARGUMENT;
    *traits = bit_cast<ob_shots_traits>(shots->value.profile(profile).traits);
    return OB_OK;
}

const char* ob_shots_fault(const ob_shots* shots, const ob_shots_layout* layout, const ob_shots_cue* cue) {
    if (shots == nullptr) return "";
    shots::Fault fault = shots->value.table().check(layout_in(layout)).fault;
    if (fault == shots::Fault::none && cue != nullptr)
        fault = shots->value.table().check(bit_cast<Cue>(*cue));
    return fault == shots::Fault::none ? "" : describe(fault);
}

ob_status ob_shots_set_up(const ob_shots* shots, uint32_t object_balls, bool scattered, ob_random* random,
                          ob_shots_layout* layout) {
    if (shots == nullptr || random == nullptr || layout == nullptr || object_balls >= shots::kMaxBalls)
        return OB_INVALID_ARGUMENT;
    c::LentRandom lent(*random);
    const shots::Table& table = shots->value.table();
    return layout_out(scattered ? table.scatter(object_balls, lent) : table.rack(object_balls, lent),
                      *layout);
}

ob_status ob_shots_respot(const ob_shots* shots, uint32_t ball, ob_shots_point wanted,
                          ob_shots_layout* layout) {
    Layout changed = layout_in(layout);
    if (shots == nullptr || ball >= changed.count || changed.count > shots::kMaxBalls)
        return OB_INVALID_ARGUMENT;
    if (!shots->value.table().respot(changed, ball, bit_cast<Point>(wanted))) return OB_NOT_POSSIBLE;
    return layout_out(changed, *layout);
}

ob_status ob_shots_simulate(const ob_shots* shots, const ob_shots_layout* layout, const ob_shots_cue* cue,
                            ob_shots_outcome* outcome) {
    if (shots == nullptr || cue == nullptr || outcome == nullptr) return OB_INVALID_ARGUMENT;
    return outcome_out(shots->value.table().simulate(layout_in(layout), bit_cast<Cue>(*cue)), *outcome);
}

ob_status ob_shots_aim(const ob_shots* shots, const ob_shots_layout* layout, const ob_shots_request* request,
                       ob_shots_answer* answer) {
    if (shots == nullptr || request == nullptr || answer == nullptr) return OB_INVALID_ARGUMENT;
    shots::AimOptions options;
    if (request->raw || request->simulations != 0)
        options.simulations = request->raw ? 0 : request->simulations;
    const shots::Aim aim = shots->value.aim(
        {layout_in(layout), request->ball, request->pocket, bit_cast<Point>(request->finish)}, options);
    if (aim.status == shots::AimStatus::invalid) return OB_INVALID_ARGUMENT;
    *answer = {static_cast<ob_shots_aim_status>(aim.status), aim.in_domain, bit_cast<ob_shots_cue>(aim.cue),
               bit_cast<ob_shots_point>(aim.finish)};
    return OB_OK;
}

ob_status ob_shots_planner_create(const ob_shots* shots, ob_shots_planner** planner) {
    return c::create(shots, planner, [&] { return shots::Planner::create(shots->value, shots->allocator); });
}

void ob_shots_planner_destroy(ob_shots_planner* planner) {
    c::release(planner);
}

ob_status ob_shots_planner_start(ob_shots_planner* planner, const ob_shots_layout* layout,
                                 const ob_shots_rules* rules, const ob_shots_traits* traits, uint64_t seed) {
    const bool started =
        planner != nullptr && planner->value.start(turn_in(layout, rules), traits_in(traits), seed);
    return started ? OB_OK : OB_INVALID_ARGUMENT;
}

bool ob_shots_planner_think(ob_shots_planner* planner, uint32_t simulations) {
    return planner == nullptr || planner->value.think(simulations);
}

ob_status ob_shots_planner_choices(const ob_shots_planner* planner, ob_shots_choice* choices,
                                   uint32_t capacity, uint32_t* count) {
    if (planner == nullptr) return OB_INVALID_ARGUMENT;
    const std::span<const shots::Choice> found = planner->value.choices();
    return c::fill(choices, capacity, count, found.size(), [&](std::uint32_t at) {
        const shots::Choice& choice = found[at];
        return ob_shots_choice{choice.ball,
                               choice.pocket,
                               bit_cast<ob_shots_cue>(choice.cue),
                               bit_cast<ob_shots_point>(choice.finish),
                               choice.next_ball,
                               choice.next_pocket,
                               choice.chance,
                               choice.value};
    });
}

ob_status ob_shots_perform(const ob_shots* shots, const ob_shots_traits* traits, ob_random* random,
                           ob_shots_cue* cue) {
    if (shots == nullptr || random == nullptr || cue == nullptr) return OB_INVALID_ARGUMENT;
    c::LentRandom lent(*random);
    *cue =
        bit_cast<ob_shots_cue>(perform(shots->value.table(), bit_cast<Cue>(*cue), traits_in(traits), lent));
    return OB_OK;
}

ob_shots_remarks ob_shots_review(const ob_shots* shots, const ob_shots_layout* before,
                                 const ob_shots_rules* rules, const ob_shots_choice* choice,
                                 const ob_shots_outcome* outcome) {
    if (shots == nullptr || choice == nullptr || outcome == nullptr) return 0;
    return review(shots->value.table(), turn_in(before, rules),
                  {choice->ball, choice->pocket, bit_cast<Cue>(choice->cue), bit_cast<Point>(choice->finish)},
                  {shots::Fault::none, layout_in(&outcome->layout), outcome->potted, outcome->jawed,
                   outcome->banked, outcome->first_hit})
        .bits;
}

ob_status ob_shots_simulation_create(const ob_shots* shots, ob_shots_simulation** simulation) {
    return c::create(shots, simulation,
                     [&] { return shots::Simulation::create(shots->value.table(), shots->allocator); });
}

void ob_shots_simulation_destroy(ob_shots_simulation* simulation) {
    c::release(simulation);
}

ob_status ob_shots_simulation_strike(ob_shots_simulation* simulation, const ob_shots_layout* layout,
                                     const ob_shots_cue* cue) {
    if (simulation == nullptr || cue == nullptr) return OB_INVALID_ARGUMENT;
    return simulation->value.strike(layout_in(layout), bit_cast<Cue>(*cue)) ? OB_OK : OB_INVALID_ARGUMENT;
}

bool ob_shots_simulation_advance(ob_shots_simulation* simulation, double until, ob_shots_event* event) {
    if (simulation == nullptr) return false;
    const std::optional<shots::Event> next = simulation->value.advance(until);
    if (next && event != nullptr) {
        *event = {
            static_cast<ob_shots_event_type>(next->type), next->ball, next->other, next->time, next->speed,
            bit_cast<ob_shots_point>(next->position)};
    }
    return next.has_value();
}

bool ob_shots_simulation_at_rest(const ob_shots_simulation* simulation) {
    return simulation == nullptr || simulation->value.at_rest();
}

ob_status ob_shots_simulation_ball(const ob_shots_simulation* simulation, uint32_t ball,
                                   ob_shots_motion* motion) {
    if (simulation == nullptr || ball >= shots::kMaxBalls || motion == nullptr) return OB_INVALID_ARGUMENT;
    const shots::BallState state = simulation->value.ball(ball);
    *motion = {state.motion != shots::Motion::pocketed,
               bit_cast<ob_shots_point>(state.position),
               bit_cast<ob_shots_point>(state.velocity),
               {state.spin[0], state.spin[1], state.spin[2]}};
    return OB_OK;
}

ob_status ob_shots_simulation_outcome(const ob_shots_simulation* simulation, ob_shots_outcome* outcome) {
    if (simulation == nullptr || outcome == nullptr) return OB_INVALID_ARGUMENT;
    return outcome_out(simulation->value.outcome(), *outcome);
}

void ob_shots_draw(const ob_shots* shots, const ob_shots_layout* layout, ob_vec3 origin,
                   const ob_draw* draw) {
    const std::optional<DebugDraw> out = c::draw_in(shots, draw);
    if (!out) return;
    const shots::Table& table = shots->value.table();
    const auto place = [&](Point point) {
        return shots->in(origin) + Vec3{static_cast<float>(point.x), 0, static_cast<float>(-point.y)};
    };
    // Anticlockwise, which meets each mouth's second end before its first.
    constexpr std::array<std::uint32_t, 7> kRound{0, 3, 4, 5, 2, 1, 0};
    for (std::size_t at = 0; at < shots::kPocketCount; ++at) {
        const std::array<Point, 2> ends = table.pocket(kRound[at]).points;
        out->line(place(ends[1]), place(ends[0]), 0x808080FF);
        out->line(place(ends[0]), place(table.pocket(kRound[at + 1]).points[1]), 0x30C070FF);
    }
    const Layout balls = layout_in(layout);
    for (std::uint32_t at = 0; at < balls.count && at < shots::kMaxBalls; ++at) {
        if (!balls.balls[at].on_table()) continue;
        out->circle(place(balls.balls[at].position), static_cast<float>(table.spec().ball_radius),
                    at == 0 ? 0xFFFFFFFF : 0xFFB030FF);
    }
}
