// Which external commands the designer has let sources run. The answer is kept with their own settings and
// never in the project, so a project from someone else cannot allow itself.
#pragma once

#include <filesystem>
#include <string>

namespace ovenbird::editor {

/// Safe on any thread. It is false again once the source moves or its command changes.
bool is_trusted_command(const std::filesystem::path& source, const std::string& command);
void trust_command(const std::filesystem::path& source, const std::string& command);

}  // namespace ovenbird::editor
