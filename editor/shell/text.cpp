#include "editor/shell/text.h"

#include <QRandomGenerator>
#include <QStringList>

namespace ovenbird::editor {

QString to_qt(std::string_view utf8) {
    return QString::fromUtf8(utf8.data(), static_cast<qsizetype>(utf8.size()));
}

QString path_to_qt(const std::filesystem::path& path) {
    return QString::fromStdU16String(path.generic_u16string());
}

std::filesystem::path path_from_qt(const QString& path) {
    return path.toStdU16String();
}

std::filesystem::path full_path(const std::filesystem::path& path) {
    std::error_code error;
    const std::filesystem::path absolute = std::filesystem::absolute(path, error);
    const std::filesystem::path resolved = std::filesystem::weakly_canonical(absolute, error);
    return error ? absolute.lexically_normal() : resolved;
}

QString summary(const Diagnostics& diagnostics) {
    constexpr qsizetype kMostLines = 5;
    QStringList lines;
    for (const Diagnostic& diagnostic : diagnostics.all()) {
        if (lines.size() == kMostLines) {
            lines << QString("and %1 more").arg(diagnostics.all().size() - kMostLines);
            break;
        }
        QString place = path_to_qt(diagnostic.file.filename());
        if (diagnostic.place.line > 0) place += QString(", line %1").arg(diagnostic.place.line);
        lines << (place.isEmpty() ? place : place + ": ") + to_qt(diagnostic.message);
    }
    return lines.join('\n');
}

QString plain_tooltip(const QString& text) {
    return text.isEmpty() ? text : "<qt>" + text.toHtmlEscaped().replace('\n', "<br>") + "</qt>";
}

QString menu_text(QString text) {
    return text.replace('&', "&&");
}

std::string random_id(std::string_view prefix) {
    constexpr std::string_view kLetters = "0123456789abcdefghjkmnpqrstvwxyz";
    std::string id = std::string(prefix) + '-';
    for (int i = 0; i < 6; ++i) id += kLetters[QRandomGenerator::global()->generate() % kLetters.size()];
    return id;
}

}  // namespace ovenbird::editor
