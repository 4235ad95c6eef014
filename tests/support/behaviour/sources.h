// Makes behaviour sources for tests and benchmarks.
#pragma once

#include <ovenbird/behaviour.h>

#include <memory>

#include "formats/common/files.h"
#include "formats/source/behaviour.h"

namespace ovenbird::test {

/// A source's JSON without its version. Each behaviour is its root node with a "name", and a node holds its
/// children in "of". A node without a type is an action named as its id, which is declared if need be.
/// Throws when it cannot be read.
source::BehaviourFile nested_source(std::string_view members);

/// Throws when it does not bake.
struct BakedBehaviour {
    explicit BakedBehaviour(const source::BehaviourFile& file);
    BakedBehaviour(const BakedBehaviour&) = delete;

    behaviour::Population populate(std::uint32_t agents, behaviour::Limits limits = {}) const;
    behaviour::NodeIndex node(std::string_view id) const;

    Diagnostics diagnostics;
    Bytes bytes;
    behaviour::Asset asset;
};

}  // namespace ovenbird::test
