// Between Qt's strings and the UTF-8 text and paths of the other layers.
#pragma once

#include <QString>
#include <filesystem>
#include <string_view>

#include "formats/common/diagnostic.h"

namespace ovenbird::editor {

QString to_qt(std::string_view utf8);
QString path_to_qt(const std::filesystem::path& path);
std::filesystem::path path_from_qt(const QString& path);

/// Absolute and with links resolved, so that two names of one file compare equal.
std::filesystem::path full_path(const std::filesystem::path& path);

/// The first few diagnostics, a line each, for a message to the designer.
QString summary(const Diagnostics& diagnostics);

/// A tooltip that wraps, and shows markup in the text as it was typed.
QString plain_tooltip(const QString& text);

/// Text for a menu, button or tab, where "&" would mark a shortcut.
QString menu_text(QString text);

/// An id such as "node-k3x9qa". Random, so that two people's additions to a file do not collide in a merge.
std::string random_id(std::string_view prefix);

}  // namespace ovenbird::editor
