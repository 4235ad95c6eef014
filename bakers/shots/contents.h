// An .obshots as plain values, to write and to read back.
#pragma once

#include "bakers/common/kind.h"
#include "bakers/shots/network.h"
#include "formats/source/shots.h"

namespace ovenbird::shots {

struct Contents {
    TableSpec table;
    baked::shots::Settings settings{};
    std::vector<std::vector<std::int16_t>> weights;
    std::vector<float> scales;
    std::vector<baked::shots::Span> spans;
    std::vector<std::uint8_t> cells;
    std::vector<source::ShotProfile> profiles;

    baked::shots::Report report{};
    std::vector<baked::shots::Epoch> epochs;
    std::vector<baked::shots::MapCell> map;  ///< Always of the full size.

    /// Rounds the weights to 16 bits, and leaves out the spreads.
    void set_network(const Network& network, bool with_risks);
    /// Records where the examples lie.
    void set_domain(std::span<const Example> examples);
};

Bytes write_contents(const Contents& contents);
/// Verifies the asset.
std::optional<Contents> read_contents(const AssetRequest& asset);

}  // namespace ovenbird::shots
