// A campaign's text to translators and back, as CSV.
#pragma once

#include "bakers/quest/campaign.h"

namespace ovenbird::quest {

/// Two or three letters, perhaps with more after a hyphen: "de", "pt-BR".
bool is_language_tag(std::string_view name);

/// A row for each title and journal text: its key, where it belongs, the original, and a column for each
/// language that the campaign has or `more_languages` names.
std::string export_text(const Campaign& campaign, std::span<const std::string> more_languages = {});

struct TextImport {
    std::size_t translations = 0;      ///< Added or changed.
    std::vector<std::size_t> changed;  ///< Indices of the files to save.
};

/// Takes the translations from such a table. Each goes to the file that had it, or else to its element's
/// file. An empty cell changes nothing. After an error the sources are as they were.
std::optional<TextImport> import_text(Sources& sources, std::string_view csv,
                                      const std::filesystem::path& file, Diagnostics& diagnostics);

/// Imports a file, and saves the sources that changed.
std::optional<TextImport> import_text_file(Sources& sources, const std::filesystem::path& file,
                                           Diagnostics& diagnostics);

}  // namespace ovenbird::quest
