// A draft as the bytes that a cache keeps. Only the program that wrote them may read them.
#pragma once

#include "bakers/nav/surface/draft.h"

namespace ovenbird::nav::surface {

std::vector<std::byte> draft_to_bytes(const Draft& draft);
Draft draft_from_bytes(std::span<const std::byte> bytes);

}  // namespace ovenbird::nav::surface
