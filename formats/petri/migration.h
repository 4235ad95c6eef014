// How a save from an earlier release is brought up to date.
//
// A save holds the tokens of every place by id, and the ids of the migrations that its release had. To load
// it:
//  1. Every place in the save keeps its tokens, and every other place of the net takes its initial tokens.
//     Any other id has none.
//  2. Each migration whose id the save lacks is tried once, in order. If all its tests hold, its assignments
//     are made one after another.
//  3. Places that the net does not have are dropped.
#pragma once

#include "formats/petri/net.h"

namespace ovenbird::petri {

/// Names places by id, since it may read those that the net no longer has.
struct Migration {
    struct Test {
        std::string place;
        Tokens at_least = 1;
        Tokens at_most = kMaxTokens;

        bool operator==(const Test&) const = default;
    };

    /// place = tokens of `from` + amount, kept within 0 and kMaxTokens.
    struct Assignment {
        std::string place;
        std::string from;  ///< Empty to set the place, the place itself to add to it, another to rename.
        std::int32_t amount = 0;

        bool operator==(const Assignment&) const = default;
    };

    std::string id;
    std::vector<Test> when;
    std::vector<Assignment> then;

    bool operator==(const Migration&) const = default;
};

}  // namespace ovenbird::petri
