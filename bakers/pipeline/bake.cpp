#include "bakers/pipeline/bake.h"

#include <fmt/format.h>
#include <tbb/info.h>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include "bakers/pipeline/kinds.h"
#include "bakers/pipeline/letter_case.h"
#include "bakers/pipeline/waivers.h"
#include "formats/common/text.h"
#include "formats/source/project.h"

namespace ovenbird {
namespace {

int thread_count(unsigned wanted) {
    const auto cores = static_cast<unsigned>(tbb::info::default_concurrency());
    return static_cast<int>(wanted == 0 ? cores : std::min(wanted, cores));
}

void report_letter_case(const BakeRequest& request, Diagnostics& found) {
    for (const std::filesystem::path& file : request.files.requested()) {
        const std::optional<std::filesystem::path> real = other_spelling_on_disk(file);
        if (!real) continue;
        found.add({.severity = request.options.check_only ? Severity::error : Severity::warning,
                   .code = "path.letter-case",
                   .message = fmt::format("\"{}\" is spelt \"{}\" on disk, and Linux tells the two apart",
                                          to_utf8(file), to_utf8(*real)),
                   .file = request.input});
    }
}

}  // namespace

std::optional<Baked> bake_on_shared_threads(const BakeRequest& request) {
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
    Diagnostics found;
    std::optional<Baked> baked =
        kind->bake({request.input, request.options, request.files, request.progress, found});
    report_letter_case(request, found);
    request.diagnostics.append(apply_waivers(found, request.input, request.files));
    if (found.has_errors()) return std::nullopt;
    return baked;
}

std::optional<Baked> bake_input(const BakeRequest& request, unsigned threads) {
    return tbb::task_arena(thread_count(threads)).execute([&] { return bake_on_shared_threads(request); });
}

void for_each_source(std::span<const std::string> names, unsigned threads, Progress& progress,
                     const std::function<void(std::size_t, Progress&)>& job) {
    const int count = thread_count(threads);
    std::atomic<std::size_t> started = 0;
    std::atomic<std::size_t> finished = 0;
    const auto take_jobs = [&](int /*lane*/) {
        for (std::size_t index = 0; !progress.cancelled() && (index = started++) < names.size(); ++finished) {
            Progress own([&](std::string_view stage, double done) {
                return progress.report(
                    fmt::format("{}: {}", names[index], stage),
                    (static_cast<double>(finished) + done) / static_cast<double>(names.size()));
            });
            // Otherwise a thread that waits inside one bake could start another, and hold the first up.
            tbb::this_task_arena::isolate([&] { job(index, own); });
        }
    };
    tbb::task_arena(count).execute(
        [&] { tbb::parallel_for(0, count, take_jobs, tbb::simple_partitioner()); });
}

}  // namespace ovenbird
