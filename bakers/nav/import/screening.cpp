#include "bakers/nav/import/screening.h"

#include <fmt/core.h>

#include "bakers/nav/import/verdict.h"
#include "formats/common/text.h"

namespace ovenbird::nav {
namespace {

using namespace screening;

constexpr std::string_view kSpace = " \t\r\n";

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
        if (auto verdict = keyword == "vertex" && lines.ended ? check_coordinates(lines, 1) : std::nullopt)
            return *verdict;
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
        for (std::size_t at = 0; (at = text.find("Vertices:", at)) != std::string_view::npos; ++at) {
            const std::string_view numbers = text.substr(at, text.find('}', at) - at);
            if (const std::size_t bad = numbers.find("1.#"); bad != std::string_view::npos) {
                return not_finite(
                    numbers.substr(bad, numbers.find_first_of(",\r\n", bad) - bad),
                    static_cast<std::uint32_t>(1 + std::ranges::count(text.substr(0, at + bad), '\n')));
            }
        }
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
