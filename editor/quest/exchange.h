// Other people's formats, into and out of an open document. Each gives false after it reports an error.
#pragma once

#include "bakers/quest/drawing.h"
#include "editor/quest/quest_document.h"

namespace ovenbird::editor::quests {

/// Adds the net to the plain layer, as one undo step.
bool import_pnml(QuestDocument& document, const std::filesystem::path& file, Diagnostics& diagnostics);

/// Translations for this file are one undo step. Those for the campaign's other files are written to them,
/// if `may_write` agrees; otherwise nothing changes.
bool import_translations(QuestDocument& document, const std::filesystem::path& file,
                         const std::function<bool(const QStringList& files)>& may_write,
                         Diagnostics& diagnostics);

// These cover the whole campaign as it is in the editor, saved or not.
bool export_pnml(const QuestDocument& document, const std::filesystem::path& file, Diagnostics& diagnostics);
bool export_svg(const QuestDocument& document, const std::filesystem::path& file, quest::View view,
                Diagnostics& diagnostics);
bool export_translations(const QuestDocument& document, const std::filesystem::path& file,
                         std::span<const std::string> more_languages, Diagnostics& diagnostics);

}  // namespace ovenbird::editor::quests
