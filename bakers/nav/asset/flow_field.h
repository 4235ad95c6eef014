// Bakes one profile's flow fields.
#pragma once

#include "bakers/nav/asset/assemble.h"
#include "runtime/src/nav/data.h"

namespace ovenbird::nav {

/// The arrays kFlowRanges and kFlowWords.
struct FlowFields {
    std::vector<stored::Range> ranges;
    std::vector<std::uint32_t> words;
};

/// A field with too many cells is reported and left empty.
FlowFields bake_flow_fields(const AssemblyInput& input, std::uint32_t profile, const MeshData& mesh,
                            std::span<const stored::Anchor> nodes, ProfileReport& report);

}  // namespace ovenbird::nav
