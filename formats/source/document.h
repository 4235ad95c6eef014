// What all source documents share: "$schema", "version", "waive", and relative paths to other files.
#pragma once

#include "formats/common/json_fields.h"
#include "formats/source/preamble.h"

namespace ovenbird::source {

/// Reads the top object with `reader`, after taking the preamble and "version". A newer version is refused
/// before anything else is read. False after any error.
bool read_document(std::string_view text, const std::filesystem::path& file, std::uint32_t newest_version,
                   Preamble& preamble, Diagnostics& diagnostics, const json::Fields::Reader& reader);

/// The top object with the preamble and "version", for a writer to add to.
json::Value start_document(const Preamble& preamble, std::uint32_t version);

/// The waivers of a source of any kind. None if the text is not a source.
std::vector<Waiver> read_waivers(std::string_view text);

/// The file that a document names. Backslashes count as separators, since they do on Windows.
std::filesystem::path resolve_path(const std::filesystem::path& document, std::string_view reference);

/// How a document names a file: relative to its own folder, with forward slashes.
std::string relative_path(const std::filesystem::path& document, const std::filesystem::path& file);

}  // namespace ovenbird::source
