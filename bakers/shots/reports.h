// What the shots commands report. Each gives nothing after an error.
#pragma once

#include <ovenbird/shots.h>

#include "formats/baked/shots.h"
#include "formats/common/json.h"

namespace ovenbird::shots {

json::Value to_json(const baked::shots::Score& score);

std::optional<json::Object> report_shot(const Table& table, std::span<const Point> balls, const Cue& cue,
                                        Diagnostics& diagnostics);

/// The first ball is the cue ball, the second is to be potted, and any others are in the way.
std::optional<json::Object> report_aim(const Asset& asset, std::span<const Point> balls, std::uint32_t pocket,
                                       Point finish, const AimOptions& options, Diagnostics& diagnostics);

std::optional<json::Object> report_choices(const Asset& asset, std::span<const Point> balls,
                                           std::string_view profile, bool lowest_first, std::uint64_t seed,
                                           Diagnostics& diagnostics);

std::optional<json::Object> report_evaluation(const Asset& asset, const baked::shots::Limits& limits,
                                              std::uint32_t cases, std::uint64_t seed,
                                              Diagnostics& diagnostics);

}  // namespace ovenbird::shots
