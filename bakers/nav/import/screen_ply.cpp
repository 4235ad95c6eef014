#include <fmt/core.h>

#include <map>

#include "bakers/nav/import/verdict.h"
#include "formats/common/text.h"

namespace ovenbird::nav::screening {
namespace {

struct PlyElement {
    struct Property {
        std::size_t bytes;
        std::size_t count_bytes;  ///< 0 unless it is a list.
    };
    std::string_view name;
    std::int64_t count;
    std::vector<Property> properties;
};

std::size_t ply_type_bytes(std::string_view type) {
    static const std::map<std::string_view, std::size_t> bytes{
        {"char", 1},  {"uchar", 1},   {"int8", 1},   {"uint8", 1},  {"short", 2}, {"ushort", 2},
        {"int16", 2}, {"uint16", 2},  {"int", 4},    {"uint", 4},   {"int32", 4}, {"uint32", 4},
        {"float", 4}, {"float32", 4}, {"double", 8}, {"float64", 8}};
    const auto found = bytes.find(type);
    return found == bytes.end() ? 0 : found->second;
}

Verdict ply_ends_early(const PlyElement& element, std::int64_t found, std::uint32_t line = 0) {
    return truncated(fmt::format("it has {} of {} \"{}\" elements", found, element.count, element.name),
                     line);
}

Verdict screen_ply_text(Lines& lines, std::span<const PlyElement> elements, std::string cleaned) {
    for (const PlyElement& element : elements) {
        for (std::int64_t index = 0; index < element.count; ++index) {
            if (!lines.next()) return ply_ends_early(element, index, lines.number);
            const auto& words = lines.words;
            std::size_t needed = 0;
            for (const PlyElement::Property& property : element.properties) {
                if (property.count_bytes > 0 && needed < words.size())
                    needed += static_cast<std::uint32_t>(leading_integer(words[needed]).value_or(0));
                ++needed;
            }
            if (needed > words.size()) {
                return lines.rest().empty() ? ply_ends_early(element, index, lines.number)
                                            : malformed("the line has too few numbers", lines.number);
            }
            if (auto verdict = element.name == "vertex" ? check_coordinates(lines, 0) : std::nullopt)
                return *verdict;
            lines.append_to(cleaned);
        }
    }
    return {.cleaned = std::move(cleaned)};
}

Verdict screen_ply_binary(std::string_view data, std::span<const PlyElement> elements, bool big_endian) {
    for (const PlyElement& element : elements) {
        for (std::int64_t index = 0; index < element.count && !element.properties.empty(); ++index) {
            for (const auto [bytes, count_bytes] : element.properties) {
                const std::uint64_t items =
                    count_bytes == 0 ? 1 : read_unsigned(data.substr(0, count_bytes), big_endian);
                if (items > data.size() || count_bytes + items * bytes > data.size())
                    return ply_ends_early(element, index);
                data.remove_prefix(count_bytes + items * bytes);
            }
        }
    }
    return {};
}

}  // namespace

Verdict screen_ply(std::string_view text) {
    Lines lines(text);
    if (!lines.next() || to_lower(lines.words[0]) != "ply")
        return malformed("a PLY file starts with \"ply\"", 1);
    std::string header = "ply\n";
    std::string_view format;
    std::vector<PlyElement> elements;
    while (lines.next() && lines.ended) {
        const auto& words = lines.words;
        if (words[0] == "comment" || words[0] == "obj_info") continue;
        lines.append_to(header);
        if (words[0] == "end_header") {
            if (format == "ascii") return screen_ply_text(lines, elements, std::move(header));
            Verdict verdict = screen_ply_binary(lines.rest(), elements, format == "binary_big_endian");
            // Assimp skips one line feed after the header's last line, even if it is the first byte of data.
            header.insert(header.size() - 1, "\r");
            verdict.cleaned = header.append(lines.rest());
            return verdict;
        }
        const bool list = words.size() == 5 && words[1] == "list";
        if (words[0] == "format" && words.size() > 1) {
            format = words[1];
        } else if (words[0] == "element" && words.size() == 3 && leading_integer(words[2]) >= 0) {
            elements.push_back({words[1], *leading_integer(words[2]), {}});
        } else if (words[0] == "property" && !elements.empty() && words.size() > 2 &&
                   ply_type_bytes(words[list ? 3 : 1]) > 0) {
            elements.back().properties.push_back(
                {ply_type_bytes(words[list ? 3 : 1]), list ? ply_type_bytes(words[2]) : 0});
        } else {
            return malformed("this is no line of a PLY header", lines.number);
        }
    }
    return truncated("it ends within the header", lines.number);
}

}  // namespace ovenbird::nav::screening
