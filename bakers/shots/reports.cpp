#include "bakers/shots/reports.h"

#include <fmt/format.h>

#include "bakers/shots/evaluation.h"
#include "bakers/shots/messages.h"

namespace ovenbird::shots {
namespace {

json::Value index_or_null(std::uint32_t index) {
    return index == kNone ? json::Value() : json::Value(index);
}

json::Value to_json(Point point) {
    return json::Array{point.x, point.y};
}

json::Object to_json(const Cue& cue) {
    return {{"aim", cue.aim}, {"speed", cue.speed}, {"side", cue.side + 0.0}, {"top", cue.top + 0.0}};
}

std::optional<Layout> checked_layout(const Table& table, std::span<const Point> balls, const Cue& cue,
                                     Diagnostics& diagnostics) {
    Layout layout;
    for (const Point ball : balls) layout.add(ball);
    if (balls.size() > kMaxBalls) layout.count = kMaxBalls + 1;
    const std::optional<Diagnostic> fault = find_fault(table, layout, cue);
    if (fault) diagnostics.add(*fault);
    return fault ? std::nullopt : std::optional(layout);
}

std::optional<Traits> find_traits(const Asset& asset, std::string_view id, Diagnostics& diagnostics) {
    if (id.empty()) return asset.profile(0).traits;
    if (const std::optional<Profile> profile = asset.find_profile(id)) return profile->traits;
    std::vector<std::string_view> known;
    for (std::uint32_t index = 0; index < asset.profile_count(); ++index)
        known.push_back(asset.profile(index).id);
    diagnostics.error("shots.unknown-profile",
                      fmt::format("unknown profile \"{}\"; the asset has {}{}", id,
                                  known.empty() ? "none" : "", fmt::join(known, ", ")));
    return std::nullopt;
}

}  // namespace

json::Value to_json(const Score& score) {
    return json::Object{
        {"pot_rate", score.pot_rate},
        {"median_finish_error", score.pot_rate > 0 ? json::Value(score.median_error) : json::Value()}};
}

std::optional<json::Object> report_shot(const Table& table, std::span<const Point> balls, const Cue& cue,
                                        Diagnostics& diagnostics) {
    const std::optional<Layout> layout = checked_layout(table, balls, cue, diagnostics);
    if (!layout) return std::nullopt;
    Simulation simulation = *Simulation::create(table);
    simulation.strike(*layout, cue);
    json::Array events;
    while (const std::optional<Event> event = simulation.advance(kNever)) {
        json::Value& out = events.emplace_back(json::Object{{"time", event->time},
                                                            {"type", to_string(event->type)},
                                                            {"ball", event->ball},
                                                            {"x", event->position.x},
                                                            {"y", event->position.y},
                                                            {"speed", event->speed}});
        if (event->other != kNone) out.set(event->type == EventType::ball ? "other" : "pocket", event->other);
    }
    const Outcome outcome = simulation.outcome();
    if (!outcome.settled) {
        diagnostics.add({Severity::warning, "shots.unsettled",
                         fmt::format("the balls were stopped after {} events", outcome.event_count)});
    }
    json::Array ends;
    for (const Ball& ball : std::span(outcome.layout.balls).first(layout->count))
        ends.emplace_back(json::Object{
            {"x", ball.position.x}, {"y", ball.position.y}, {"pocket", index_or_null(ball.pocket)}});
    return json::Object{
        {"balls", std::move(ends)}, {"duration", outcome.duration}, {"events", std::move(events)}};
}

std::optional<json::Object> report_aim(const Asset& asset, std::span<const Point> balls, std::uint32_t pocket,
                                       Point finish, const AimOptions& options, Diagnostics& diagnostics) {
    const std::optional<Layout> layout = checked_layout(asset.table(), balls, {}, diagnostics);
    const std::optional<Diagnostic> fault = find_finish_fault(asset.table(), finish);
    if (fault) diagnostics.add(*fault);
    if (!layout || fault) return std::nullopt;
    const Aim aim = asset.aim({*layout, 1, pocket, finish}, options);
    json::Object report = to_json(aim.cue);
    report.insert(
        report.end(),
        {{"in_domain", aim.in_domain}, {"status", to_string(aim.status)}, {"simulations", aim.simulations}});
    if (aim.status == AimStatus::reached || aim.status == AimStatus::pot_only)
        report.insert(report.end(), {{"finish", to_json(aim.finish)}, {"finish_error", aim.error}});
    return report;
}

std::optional<json::Object> report_choices(const Asset& asset, std::span<const Point> balls,
                                           std::string_view profile, bool lowest_first, std::uint64_t seed,
                                           Diagnostics& diagnostics) {
    const std::optional<Layout> layout = checked_layout(asset.table(), balls, {}, diagnostics);
    const std::optional<Traits> traits = find_traits(asset, profile, diagnostics);
    if (!layout || !traits) return std::nullopt;
    Planner planner = *Planner::create(asset);
    json::Array choices;
    for (const Choice& choice :
         planner.choose({.layout = *layout, .lowest_first = lowest_first}, *traits, seed)) {
        json::Value& out = choices.emplace_back(
            json::Object{{"ball", choice.ball}, {"pocket", index_or_null(choice.pocket)}});
        for (const json::Member& member : to_json(choice.cue)) out.set(member.key, member.value);
        out.set("finish", to_json(choice.finish)).set("chance", choice.chance).set("value", choice.value);
    }
    return json::Object{{"choices", std::move(choices)}, {"simulations", planner.simulations()}};
}

std::optional<json::Object> report_evaluation(const Asset& asset, const Limits& limits, std::uint32_t cases,
                                              std::uint64_t seed, Diagnostics& diagnostics) {
    Progress quiet;
    const std::vector<Shot> requests =
        sample_requests(asset.table(), limits, cases, seed, ShotSet::evaluation, quiet);
    if (requests.empty()) {
        diagnostics.error("shots.nothing-pots", "hardly any stroke pots on this asset's table");
        return std::nullopt;
    }
    const auto score = [&](const AimOptions& options) {
        return to_json(score_of(finish_errors(asset, requests, options)));
    };
    return json::Object{{"cases", cases},
                        {"raw", score({.simulations = 0})},
                        {"refined", score({})},
                        {"without_network", score({.use_network = false})}};
}

}  // namespace ovenbird::shots
