#include "bakers/nav/level/kind.h"

#include "bakers/nav/asset/compare.h"
#include "bakers/nav/asset/inspect.h"
#include "bakers/nav/level/level_baker.h"
#include "bakers/nav/level/settings.h"
#include "bakers/nav/level/shared_profiles.h"
#include "formats/baked/nav.h"
#include "formats/common/text.h"

namespace ovenbird::nav {
namespace {

std::optional<source::Level> read_source(const BakeRequest& request, source::Places& places) {
    const std::optional<Bytes> bytes = request.files.read(request.input, request.diagnostics);
    if (!bytes) return std::nullopt;
    return source::read_level(as_text(*bytes), request.input, request.diagnostics, &places);
}

std::optional<Baked> bake(const BakeRequest& request) {
    const std::shared_ptr<const LevelBake> result = bake_level_file(request);
    if (!result) return std::nullopt;
    return Baked{result->asset, result->time};
}

}  // namespace

std::shared_ptr<const LevelBake> bake_level_file(const BakeRequest& request, source::Level* level) {
    const bool raw = !has_suffix(request.input, source::kLevelSuffix);
    source::Places places;
    std::optional<source::Level> source =
        raw ? source::Level{.meshes = {{.file = to_utf8(request.input.filename()), .empties = false}}}
            : read_source(request, places);
    if (!source) return nullptr;
    // Before the settings, which override shared profiles too.
    const std::size_t errors_before = request.diagnostics.error_count();
    take_shared_profiles(source->profiles, request.files, {request.input, places, request.diagnostics});
    if (request.diagnostics.error_count() > errors_before ||
        !apply_settings(*source, request.options.settings, request.diagnostics))
        return nullptr;
    LevelBaker baker(raw ? LevelBaker::Purpose::raw : LevelBaker::Purpose::ship, request.options.profile,
                     request.options.parts);
    std::shared_ptr<const LevelBake> result =
        baker.bake(*source, request.input, request.files, request.progress, places);
    if (!result) return nullptr;
    request.diagnostics.append(result->diagnostics);
    if (level != nullptr) *level = std::move(*source);
    return result->diagnostics.has_errors() ? nullptr : result;
}

Kind kind() {
    return {.name = "nav",
            .tag = baked::nav::kKind,
            .source_suffix = source::kLevelSuffix,
            .asset_extension = ".obnav",
            .bakes_raw = is_mesh_file,
            .bake = bake,
            .describe = describe_asset,
            .exporters = exporters(),
            .elements = elements_of,
            .compare = compare_assets};
}

}  // namespace ovenbird::nav
