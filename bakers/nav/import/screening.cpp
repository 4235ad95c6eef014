#include "bakers/nav/import/screening.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <map>

#include "formats/common/text.h"

namespace ovenbird::nav {
namespace {

constexpr std::string_view kSpace = " \t\r\n";

struct Fault {
    std::string code;
    std::string message;
    std::uint32_t line = 0;
};

struct Verdict {
    std::optional<Fault> error;
    std::optional<std::string> cleaned;
    std::optional<Fault> warning;
};

Verdict truncated(std::string_view evidence, std::uint32_t line = 0) {
    return {Fault{"mesh.truncated", fmt::format("the file is cut short: {}", evidence), line}};
}

Verdict malformed(std::string message, std::uint32_t line = 0) {
    return {Fault{"mesh.malformed", std::move(message), line}};
}

/// Gives the words of each line in turn. Lines end in LF, CRLF or CR, and go on after a backslash.
class Lines {
public:
    explicit Lines(std::string_view text) : rest_(text) {}

    /// Skips blank lines. False at the end.
    bool next() {
        words.clear();
        while (!rest_.empty()) {
            split(take_line());
            if (words.empty()) continue;
            if (words.back() != "\\") break;
            words.pop_back();
        }
        return !words.empty();
    }

    void append_to(std::string& text) const {
        for (const std::string_view word : words) {
            // Assimp takes ".5" for no number, and drops its vertex.
            if (word.size() > 1 && word[0] == '.' && word[1] >= '0' && word[1] <= '9') text += '0';
            text.append(word).push_back(' ');
        }
        text.back() = '\n';
    }

    std::string_view rest() const { return rest_; }

    std::vector<std::string_view> words;
    std::uint32_t number = 0;
    bool ended = true;  ///< Whether the line has a line break.

private:
    std::string_view take_line() {
        const auto end = static_cast<std::size_t>(
            std::ranges::find_if(rest_, [](char c) { return c == '\n' || c == '\r'; }) - rest_.begin());
        const std::string_view line = rest_.substr(0, end);
        rest_.remove_prefix(end);
        ended = !rest_.empty();
        rest_.remove_prefix(rest_.starts_with("\r\n") ? 2 : ended ? 1 : 0);
        ++number;
        return line;
    }

    void split(std::string_view line) {
        const auto blank = [](char c) { return c == ' ' || c == '\t'; };
        for (auto at = line.begin(); (at = std::find_if_not(at, line.end(), blank)) != line.end();) {
            const auto end = std::find_if(at, line.end(), blank);
            words.emplace_back(at, end);
            at = end;
        }
    }

    std::string_view rest_;
};

std::optional<std::int64_t> leading_integer(std::string_view word) {
    std::int64_t value = 0;
    if (std::from_chars(word.data(), word.data() + word.size(), value).ec != std::errc{}) return std::nullopt;
    return value;
}

/// Assimp takes a decimal comma too.
bool is_number(std::string_view word) {
    if (parse_number(word)) return true;
    std::string pointed(word);
    std::ranges::replace(pointed, ',', '.');
    return parse_number(pointed).has_value();
}

Verdict not_finite(std::string_view word, std::uint32_t line) {
    return {Fault{"mesh.not-finite",
                  fmt::format("a vertex has \"{:.40}\" where a finite number belongs", word), line}};
}

std::uint64_t read_unsigned(std::string_view bytes, bool big_endian = false) {
    std::uint64_t value = 0;
    for (std::size_t index = 0; index < bytes.size(); ++index)
        value = value << 8 | static_cast<unsigned char>(bytes[big_endian ? index : bytes.size() - 1 - index]);
    return value;
}

/// Keeps the corners' vertex numbers alone, since a bake needs no texture coordinates or normals.
Verdict screen_obj_face(Lines& lines, std::vector<bool>& used) {
    const auto slashes = [](std::string_view word) { return std::ranges::count(word, '/'); };
    auto& words = lines.words;
    if (!lines.ended &&
        (words.size() < 4 || slashes(words.back()) != slashes(words[1]) || words.back().ends_with('/')))
        return truncated("it ends within a face", lines.number);
    const auto count = static_cast<std::int64_t>(used.size());
    for (std::string_view& word : std::span(words).subspan(1)) {
        word = word.substr(0, word.find('/'));
        const std::int64_t number = leading_integer(word).value_or(0);
        if (number == 0 || number < -count || number > count)
            return malformed(
                fmt::format("a face names the vertex \"{:.40}\", which does not come before it", word),
                lines.number);
        used[static_cast<std::size_t>(number < 0 ? count + number : number - 1)] = true;
    }
    return {};
}

/// The format has no counts and no end mark, so a cut is told by a last line that is unfinished.
Verdict screen_obj(std::string_view text) {
    constexpr std::ptrdiff_t kStrayVertices = 8;
    constexpr std::size_t kLongestTypedFile = 4096;
    if (text.find('\0') != std::string_view::npos)
        return malformed("this is not OBJ text: it has zero bytes. If it is UTF-16, save it as UTF-8");
    std::string cleaned;
    std::vector<bool> used;
    Lines lines(text);
    while (lines.next()) {
        auto& words = lines.words;
        const std::string keyword = to_lower(words[0]);
        words[0] = keyword;
        if (keyword == "v" || keyword == "f")
            words.erase(std::ranges::find_if(words, [](auto word) { return word[0] == '#'; }), words.end());

        if (keyword == "v") {
            if (words.size() < 4 && !lines.ended) return truncated("it ends within a vertex", lines.number);
            if (words.size() < 4) return malformed("a vertex needs three numbers", lines.number);
            words.resize(4);
            const auto bad = std::find_if_not(words.begin() + 1, words.end(), is_number);
            if (bad != words.end()) return not_finite(*bad, lines.number);
            used.push_back(false);
        } else if (keyword == "f") {
            if (Verdict verdict = screen_obj_face(lines, used); verdict.error) return verdict;
            if (words.size() < 4) continue;
        } else if (keyword != "o" && keyword != "g" && keyword != "usemtl" && keyword != "mtllib") {
            continue;
        }
        lines.append_to(cleaned);
    }
    const std::ptrdiff_t unused = std::count(used.begin(), used.end(), false);
    if (!lines.ended && unused > kStrayVertices)
        return truncated(fmt::format("it stops in mid-line, and {} vertices have no face", unused),
                         lines.number);
    if (unused == std::ssize(used))
        return {Fault{"mesh.empty", "the file has no faces; it may be cut short"}};
    Verdict verdict{.cleaned = std::move(cleaned)};
    if (!lines.ended && text.size() > kLongestTypedFile) {
        verdict.warning = {"mesh.maybe-truncated", "the file may be cut short: it stops in mid-line",
                           lines.number};
    } else if (unused > std::max(kStrayVertices, std::ssize(used) / 10)) {
        verdict.warning = {
            "mesh.maybe-truncated",
            fmt::format("the file may be cut short: {} of {} vertices have no face", unused, used.size())};
    }
    return verdict;
}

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
            return screen_ply_binary(lines.rest(), elements, format == "binary_big_endian");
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

Verdict screen_stl(std::string_view whole, std::string_view text) {
    constexpr std::size_t kHeaderBytes = 84;
    constexpr std::size_t kFacetBytes = 50;
    const bool is_text = whole.find('\0') == std::string_view::npos;
    if (!is_text) {
        if (whole.size() < kHeaderBytes) return truncated("it ends within the header");
        const std::uint64_t facets = read_unsigned(whole.substr(kHeaderBytes - 4, 4));
        const std::size_t found = (whole.size() - kHeaderBytes) / kFacetBytes;
        if (found < facets) return truncated(fmt::format("it has {} of {} triangles", found, facets));
        // Assimp tells binary from text by the exact size.
        return {.cleaned = std::string(whole.substr(0, kHeaderBytes + facets * kFacetBytes))};
    }
    std::string cleaned;
    bool open = true;
    Lines lines(text);
    while (lines.next()) {
        const std::size_t start = cleaned.size();
        lines.append_to(cleaned);
        const std::string keyword = to_lower(lines.words[0]);
        const std::size_t end = keyword == "solid" ? start + keyword.size() : cleaned.size();
        cleaned.replace(start, end - start, to_lower(std::string_view(cleaned).substr(start, end - start)));
        open = keyword != "endsolid";
    }
    if (open) return truncated("it does not end with \"endsolid\"", lines.number);
    return {.cleaned = std::move(cleaned)};
}

Verdict screen_glb(std::string_view whole) {
    if (whole.size() < 12) return truncated("it ends within the header");
    const std::uint64_t declared = read_unsigned(whole.substr(8, 4));
    if (!whole.starts_with("glTF") || whole.size() >= declared) return {};
    return truncated(fmt::format("it has {} of {} bytes", whole.size(), declared));
}

Verdict screen_fbx(std::string_view whole, std::string_view text) {
    constexpr std::size_t kHeaderBytes = 27;
    constexpr std::uint64_t kFirstWideVersion = 7500;
    if (!whole.starts_with("Kaydara FBX Binary")) {
        const std::size_t connections = text.rfind("Connections:");
        const std::string_view tail = text.substr(std::min(connections, text.size()));
        if (tail.find('}') == std::string_view::npos ||
            std::ranges::count(tail, '{') > std::ranges::count(tail, '}'))
            return truncated("its last sections are missing");
        return {.cleaned = std::string(text)};
    }
    if (whole.size() < kHeaderBytes) return truncated("it ends within the header");
    // Each top record starts with the offset of the next, and one of zeros ends the list.
    const std::size_t width = read_unsigned(whole.substr(kHeaderBytes - 4, 4)) >= kFirstWideVersion ? 8 : 4;
    for (std::uint64_t at = kHeaderBytes; at < whole.size() && whole.size() - at > 3 * width;) {
        const std::uint64_t next = read_unsigned(whole.substr(at, width));
        if (next == 0) return {};
        if (next <= at) return malformed(fmt::format("the record at byte {} is damaged", at));
        at = next;
    }
    return truncated("its last records are missing");
}

Verdict screen_collada(std::string_view text) {
    const bool is_utf8 = text.find('\0') == std::string_view::npos;
    if (is_utf8 && text.rfind("</COLLADA") == std::string_view::npos)
        return truncated("it does not end with </COLLADA>");
    return {};
}

Verdict screen(const std::filesystem::path& file, std::span<const std::byte> bytes) {
    const std::string_view whole(reinterpret_cast<const char*>(bytes.data()), bytes.size());
    const std::string_view text = as_text(bytes);
    if (text.find_first_not_of(kSpace) == std::string_view::npos)
        return {Fault{"mesh.empty", "the file is empty"}};
    if (text.starts_with("version https://git-lfs"))
        return malformed("this is a Git LFS pointer, not the mesh itself; run \"git lfs pull\"");
    if (has_suffix(file, ".obj")) return screen_obj(text);
    if (has_suffix(file, ".ply")) return screen_ply(text);
    if (has_suffix(file, ".stl")) return screen_stl(whole, text);
    if (has_suffix(file, ".glb")) return screen_glb(whole);
    if (has_suffix(file, ".fbx")) return screen_fbx(whole, text);
    if (has_suffix(file, ".dae")) return screen_collada(text);
    if (has_suffix(file, ".gltf")) return {.cleaned = std::string(text)};
    return {};
}

}  // namespace

std::optional<Bytes> screen_mesh_file(const std::filesystem::path& file, Bytes bytes,
                                      Diagnostics& diagnostics) {
    const Verdict verdict = screen(file, bytes);
    if (const auto& fault = verdict.error ? verdict.error : verdict.warning) {
        diagnostics.add({verdict.error ? Severity::error : Severity::warning,
                         fault->code,
                         fault->message,
                         file,
                         {fault->line}});
    }
    if (verdict.error) return std::nullopt;
    if (verdict.cleaned) return to_bytes(*verdict.cleaned);
    return bytes;
}

}  // namespace ovenbird::nav
