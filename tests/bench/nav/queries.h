// Times the same path queries on our mesh and on Recast's.
#pragma once

#include "tests/bench/nav/peer.h"

namespace ovenbird::bench {

struct QueryFigures {
    // Microseconds a query, from located ends to corner points.
    double detour = 0;
    double quick = 0;
    double exact = 0;
    // Length over the shortest on our mesh, as a share.
    double mean_excess = 0;
    double worst_excess = 0;
    /// Queries in which the exact search and the visibility graph disagree, or a path was not complete.
    int wrong = 0;
};

QueryFigures time_queries(const nav::Asset& asset, PeerBake peer, int repeats, bool with_oracle);

}  // namespace ovenbird::bench
