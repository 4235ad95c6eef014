// Checks what rules mean, and lays them out as an asset.
#pragma once

#include "formats/common/files.h"
#include "formats/source/rules.h"

namespace ovenbird::rules {

/// An asset with the bytes that it reads.
struct Compiled {
    Bytes bytes;
    Asset asset;
};

/// `vocabulary` is the file's own or its arena's. Rules keep the order of `for_each_rule`.
std::optional<Compiled> compile(const source::RulesFile& rules, const source::Vocabulary& vocabulary,
                                const std::filesystem::path& file, Diagnostics& diagnostics);

}  // namespace ovenbird::rules
