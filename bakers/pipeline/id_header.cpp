#include "bakers/pipeline/id_header.h"

#include <fmt/core.h>

#include "bakers/pipeline/asset.h"
#include "bakers/pipeline/digest.h"
#include "formats/common/text.h"

namespace ovenbird {
namespace {

/// "maps/keep gate main-gate" becomes "OBID_MAPS_KEEP_GATE_MAIN_GATE".
std::string macro_name(std::string_view words) {
    std::string name = "OBID_";
    for (const char letter : to_lower(words)) {
        if (letter >= 'a' && letter <= 'z') {
            name += static_cast<char>(letter - 'a' + 'A');
        } else if (letter >= '0' && letter <= '9') {
            name += letter;
        } else if (name.back() != '_') {
            name += '_';
        }
    }
    if (name.back() == '_') name.pop_back();
    return name;
}

/// In ASCII, so that no compiler's idea of the file's encoding matters.
std::string literal(std::string_view text) {
    std::string out = "\"";
    for (const char letter : text) {
        const auto code = static_cast<unsigned char>(letter);
        const bool is_plain = code >= ' ' && code <= '~' && letter != '"' && letter != '\\' && letter != '?';
        out += is_plain ? std::string(1, letter) : fmt::format("\\{:03o}", code);
    }
    return out + '"';
}

}  // namespace

bool IdHeader::add(const std::filesystem::path& name, const AssetRequest& asset) {
    const std::optional<std::vector<AssetElement>> elements = elements_of_asset(asset);
    if (!elements) return false;
    const std::string file = to_utf8(name);
    const std::string stem = to_utf8(std::filesystem::path(name).replace_extension());
    constants_[macro_name(file)].push_back({file, file});
    for (const AssetElement& element : *elements) {
        const std::string words = ' ' + element.category + ' ' + element.id;
        constants_[macro_name(stem + words)].push_back({file + words, element.id});
    }
    return true;
}

std::string IdHeader::text() const {
    std::string text = "/* Made by Ovenbird: the ids in baked assets. Do not edit. */\n#pragma once\n\n";
    for (const auto& [name, constants] : constants_) {
        std::set<std::string> values;
        for (const Constant& constant : constants) values.insert(constant.value);
        if (values.size() == 1) {
            text += fmt::format("#define {} {}\n", name, literal(*values.begin()));
            continue;
        }
        // None keeps the plain name, which could otherwise come to mean another id.
        for (const auto& [origin, value] : constants)
            text += fmt::format("#define {}_{:.8} {}\n", name, digest_of(origin), literal(value));
    }
    return text;
}

}  // namespace ovenbird
