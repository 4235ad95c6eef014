#include "bakers/pipeline/bake.h"

#include <fmt/format.h>
#include <tbb/info.h>
#include <tbb/task_arena.h>

#include "bakers/pipeline/kinds.h"
#include "formats/source/project.h"

namespace ovenbird {

std::optional<Baked> bake_input(const BakeRequest& request, unsigned threads) {
    const Kind* kind = kind_of_input(request.input);
    if (kind == nullptr) {
        std::vector<std::string_view> suffixes;
        for (const Kind& known : kinds()) suffixes.push_back(known.source_suffix);
        request.diagnostics.error("input.unknown-kind",
                                  source::as_project_file(request.input)
                                      ? "this is a project or a folder; use \"ovenbird build\" for a project"
                                      : fmt::format("no baker reads a file of this name; sources end in {}",
                                                    fmt::join(suffixes, ", ")),
                                  request.input);
        return std::nullopt;
    }
    const auto cores = static_cast<unsigned>(tbb::info::default_concurrency());
    tbb::task_arena arena(static_cast<int>(threads == 0 ? cores : std::min(threads, cores)));
    const std::size_t errors_before = request.diagnostics.error_count();
    std::optional<Baked> baked = arena.execute([&] { return kind->bake(request); });
    if (request.diagnostics.error_count() > errors_before) return std::nullopt;
    return baked;
}

}  // namespace ovenbird
