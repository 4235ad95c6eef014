#include "bakers/pipeline/project_check.h"

#include "bakers/pipeline/bake.h"
#include "bakers/pipeline/targets.h"
#include "formats/common/text.h"
#include "formats/source/project.h"

namespace ovenbird {

std::size_t check_input(const std::filesystem::path& input, BakeOptions options, Progress& progress,
                        Diagnostics& diagnostics) {
    options.check_only = true;
    std::vector<std::string> names;
    if (const std::optional<std::filesystem::path> project = source::as_project_file(input)) {
        for (const Target& target : targets_of(*project, diagnostics))
            names.push_back(to_utf8((project->parent_path() / target.source).lexically_normal()));
    } else {
        names.push_back(to_utf8(input));
    }
    std::vector<Diagnostics> found(names.size());
    for_each_source(names, 0, progress, [&](std::size_t index, Progress& part) {
        FileProvider files;
        bake_on_shared_threads({to_path(names[index]), options, files, part, found[index]});
    });
    for (const Diagnostics& one : found) diagnostics.append(one);
    return names.size();
}

}  // namespace ovenbird
