// Users' text in SVG and HTML.
#pragma once

#include "formats/common/text.h"

namespace ovenbird {

/// Safe between tags, and in an attribute in double quotes.
inline std::string as_xml(std::string_view text) {
    std::string out;
    for (const char letter : printable(text)) {
        out += letter == '&'   ? "&amp;"
               : letter == '<' ? "&lt;"
               : letter == '>' ? "&gt;"
               : letter == '"' ? "&quot;"
                               : std::string(1, letter);
    }
    return out;
}

}  // namespace ovenbird
