// How an asset came to be: enough to tell whether it is still good, and to repeat its warnings.
#pragma once

#include "bakers/common/kind.h"
#include "bakers/pipeline/inputs.h"

namespace ovenbird {

/// Relative paths in it start at the project's folder, so it holds for any checkout.
struct BuildRecord {
    Digest baker;
    Digest settings;
    std::filesystem::path source;
    Inputs inputs;
    bool cacheable = true;
    std::vector<Diagnostic> diagnostics;
    Digest asset;
    std::size_t size = 0;
};

Digest digest_of_settings(const BakeOptions& options);

/// One line of JSON, with no line end.
std::string write_record(const BuildRecord& record);
std::optional<BuildRecord> read_record(std::string_view text);

/// Why the recorded asset is out of date, as in "maps/keep.glb changed". Empty when it is not.
std::string why_stale(const BuildRecord& record, const BuildRecord& wanted, const std::filesystem::path& root,
                      FileDigests& files);

}  // namespace ovenbird
