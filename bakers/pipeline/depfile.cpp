#include "bakers/pipeline/depfile.h"

#include "formats/common/text.h"

namespace ovenbird {
namespace {

std::string escaped(const std::filesystem::path& path) {
    std::string text;
    for (const char letter : printable(to_utf8(path))) {
        const bool after_drive = text.size() == 1;
        if (letter == ' ' || letter == '#' || (letter == ':' && !after_drive)) text += '\\';
        if (letter == '$') text += '$';
        text += letter;
    }
    return text;
}

}  // namespace

std::string depfile_text(const std::filesystem::path& output, std::span<const std::filesystem::path> inputs) {
    std::string text = escaped(output) + ":";
    for (const std::filesystem::path& input : inputs) {
        std::error_code ignored;
        if (std::filesystem::exists(input, ignored)) text += " \\\n  " + escaped(input);
    }
    return text + '\n';
}

}  // namespace ovenbird
