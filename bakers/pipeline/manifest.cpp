#include "bakers/pipeline/manifest.h"

#include "formats/common/text.h"

namespace ovenbird {
namespace {

constexpr int kMostRewrites = 20;

std::string manifest_text(std::span<const Target> targets,
                          std::span<const std::optional<BuildRecord>> records) {
    json::Array assets;
    for (std::size_t index = 0; index < targets.size(); ++index) {
        const std::optional<BuildRecord>& record = records[index];
        if (!record || targets[index].kind == nullptr) continue;
        json::Array inputs;
        for (const auto& [file, digest] : record->inputs) {
            if (!digest.empty()) inputs.emplace_back(to_utf8(file));
        }
        assets.emplace_back(json::Object{{"asset", to_utf8(targets[index].asset)},
                                         {"kind", targets[index].kind->name},
                                         {"bytes", record->size},
                                         {"xxh128", record->asset},
                                         {"source", to_utf8(record->source)},
                                         {"inputs", std::move(inputs)}});
    }
    return json::write(json::Object{{"version", 1}, {"assets", std::move(assets)}});
}

}  // namespace

bool manifest_is_current(const std::filesystem::path& folder, std::span<const Target> targets,
                         std::span<const std::optional<BuildRecord>> records) {
    return digest_of_file(folder / kManifestName) == digest_of(manifest_text(targets, records));
}

void update_manifest(const std::filesystem::path& folder, std::span<const Target> targets,
                     const std::function<std::optional<BuildRecord>(const Target&)>& record_of,
                     Diagnostics& diagnostics) {
    // Shards finish at once and take no lock. Each looks again after it writes, so the last leaves the whole
    // list.
    for (int round = 0; round < kMostRewrites; ++round) {
        std::vector<std::optional<BuildRecord>> records;
        for (const Target& target : targets) records.push_back(record_of(target));
        const std::filesystem::path file = folder / kManifestName;
        const std::string text = manifest_text(targets, records);
        if (digest_of_file(file) == digest_of(text) || !write_file(file, text, diagnostics)) return;
    }
}

}  // namespace ovenbird
