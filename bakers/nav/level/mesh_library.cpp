#include "bakers/nav/level/mesh_library.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "formats/common/text.h"
#include "formats/common/wildcard.h"
#include "formats/source/document.h"

namespace ovenbird::nav {
namespace fs = std::filesystem;
namespace {

/// Tells the files of one import from those of the others.
class Forwarder final : public FileProvider {
public:
    explicit Forwarder(FileProvider& files) : files_(files) {}

private:
    std::optional<Bytes> load(const fs::path& path, Diagnostics& diagnostics) override {
        return files_.read(path, diagnostics);
    }

    FileProvider& files_;
};

bool applies(const source::Rule& rule, const Model::Part& part) {
    const auto names_it = [&](const std::string& name) { return matches(rule.object, name); };
    return (rule.material.empty() || matches(rule.material, part.material)) &&
           (rule.object.empty() || names_it(part.name) || std::ranges::any_of(part.groups, names_it));
}

std::vector<source::Marking> mark(const source::Mesh& mesh, const Model& model,
                                  std::span<const source::Rule> rules, std::vector<bool>& rule_used) {
    std::map<std::string_view, const source::Marking*> overrides;
    for (const source::ObjectMarking& object : mesh.objects) overrides[object.name] = &object.marking;
    std::vector<source::Marking> markings;
    for (const Model::Part& part : model.parts) {
        source::Marking& marking = markings.emplace_back();
        for (std::size_t rule = 0; rule < rules.size(); ++rule) {
            if (!applies(rules[rule], part)) continue;
            marking = rules[rule].marking;
            rule_used[rule] = true;
        }
        if (const auto found = overrides.find(part.name); found != overrides.end()) marking = *found->second;
    }
    return markings;
}

void report_missing_objects(const source::Mesh& mesh, const Model& model, const Reporter& reporter) {
    if (mesh.objects.empty()) return;
    std::vector<std::string> names;
    for (const Model::Part& part : model.parts) names.push_back(part.name);
    for (const Model::Empty& empty : model.empties) names.push_back(empty.name);
    std::ranges::sort(names);
    for (const source::ObjectMarking& object : mesh.objects) {
        if (std::ranges::binary_search(names, object.name)) continue;
        reporter.warn("mesh.no-object", mesh.id,
                      fmt::format("the mesh \"{}\" has no object \"{}\" to mark{}", mesh.id, object.name,
                                  suggestion(object.name, names)));
    }
}

}  // namespace

MeshLibrary::Import& MeshLibrary::import(const fs::path& file, FileProvider& files) {
    if (const auto found = imports_.find(file); found != imports_.end()) return found->second;
    Import fresh;
    Forwarder own(files);
    fresh.model = import_model(file, own, fresh.diagnostics);
    fresh.files = own.requested();
    return imports_[file] = std::move(fresh);
}

std::vector<PlacedMesh> MeshLibrary::load(const source::Level& level, FileProvider& files,
                                          const Reporter& reporter) {
    std::vector<PlacedMesh> placed;
    std::map<fs::path, std::vector<Placement>> in_use;
    std::vector<bool> rule_used(level.rules.size());
    std::size_t triangles = 0;
    for (const source::Mesh& mesh : level.meshes) {
        const fs::path file = source::resolve_path(reporter.file, mesh.file);
        const Import& imported = import(file, files);
        std::vector<Placement>& placements = in_use[file];
        const source::Mesh transform{.units = mesh.units,
                                     .up = mesh.up,
                                     .position = mesh.position,
                                     .rotation = mesh.rotation,
                                     .scale = mesh.scale};
        Diagnostics problems = imported.diagnostics;
        std::shared_ptr<const Model> model;
        if (imported.model) {
            for (const Model::Part& part : imported.model->parts) triangles += part.triangles.size();
            const auto earlier = std::ranges::find(imported.placements, transform, &Placement::transform);
            if (triangles > kMaxTriangles) {
                problems.error("mesh.too-large",
                               fmt::format("with this mesh, the level has more triangles than the "
                                           "limit of {} million",
                                           kMaxTriangles / 1'000'000));
            } else if (earlier != imported.placements.end()) {
                model = earlier->model;
            } else if (std::optional<Model> moved = place_model(*imported.model, mesh, problems)) {
                model = std::make_shared<const Model>(std::move(*moved));
            }
        }
        for (Diagnostic problem : problems.all()) {
            problem.element = mesh.id;
            reporter.add(std::move(problem));
        }
        if (!model) continue;
        placements.push_back({transform, model});
        report_missing_objects(mesh, *model, reporter);
        placed.push_back({mesh.id, model, mark(mesh, *model, level.rules, rule_used)});
    }
    std::erase_if(imports_, [&](const auto& entry) { return !in_use.contains(entry.first); });
    for (auto& [file, placements] : in_use) imports_[file].placements = std::move(placements);

    for (std::size_t rule = 0; rule < level.rules.size() && placed.size() == level.meshes.size(); ++rule) {
        const std::string& id = level.rules[rule].id;
        if (!rule_used[rule])
            reporter.warn("rule.unused", id, fmt::format("the rule \"{}\" matches no object", id));
    }
    return placed;
}

std::vector<fs::path> MeshLibrary::files_read() const {
    std::set<fs::path> files;
    for (const auto& entry : imports_) files.insert(entry.second.files.begin(), entry.second.files.end());
    return {files.begin(), files.end()};
}

void MeshLibrary::file_changed(const fs::path& file) {
    const auto whole = [](const fs::path& path) {
        std::error_code ignored;
        return fs::weakly_canonical(fs::absolute(path, ignored), ignored);
    };
    const fs::path changed = whole(file);
    std::erase_if(imports_, [&](const auto& entry) {
        return std::ranges::any_of(entry.second.files,
                                   [&](const fs::path& own) { return whole(own) == changed; });
    });
}

}  // namespace ovenbird::nav
