#include "editor/shell/command_trust.h"

#include <QCryptographicHash>
#include <QSettings>

#include "editor/shell/text.h"

namespace ovenbird::editor {
namespace {

QString key_of(const std::filesystem::path& source, const std::string& command) {
    const QByteArray both =
        path_to_qt(full_path(source)).toUtf8() + '\0' + QByteArray::fromStdString(command);
    return "trusted_commands/" + QCryptographicHash::hash(both, QCryptographicHash::Sha256).toHex();
}

}  // namespace

bool is_trusted_command(const std::filesystem::path& source, const std::string& command) {
    return QSettings().contains(key_of(source, command));
}

void trust_command(const std::filesystem::path& source, const std::string& command) {
    QSettings().setValue(key_of(source, command), to_qt(command));
}

}  // namespace ovenbird::editor
