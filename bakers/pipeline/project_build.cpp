#include "bakers/pipeline/project_build.h"

#include <algorithm>

#include "bakers/pipeline/bake.h"
#include "bakers/pipeline/bake_cache.h"
#include "bakers/pipeline/manifest.h"
#include "bakers/pipeline/waivers.h"
#include "formats/common/text.h"

namespace ovenbird {
namespace fs = std::filesystem;
namespace {

using Outcome = BuiltAsset::Outcome;

constexpr std::string_view kStateFolder = ".ovenbird";

/// Bakers get relative paths, so a full one that they ask for is one that a source spells in full. The others
/// move with the project.
fs::path root_of(const fs::path& project_file) {
    std::error_code error;
    const fs::path root = fs::proximate(fs::absolute(project_file).parent_path(), error);
    return error ? project_file.parent_path() : root;
}

class Builder {
public:
    explicit Builder(const BuildOptions& options)
        : options_(options),
          root_(root_of(options.project)),
          full_root_((fs::current_path() / root_).lexically_normal()),
          // On another drive no path is relative, so the results must not serve other checkouts.
          settings_(
              digest_of(digest_of_settings(options.bake) + (root_.is_absolute() ? to_utf8(root_) : ""))),
          records_(options.folder / kStateFolder / "records"),
          store_(options.cache.empty() ? options.folder / kStateFolder / "cache" : options.cache),
          cache_(store_) {}

    /// Gives the record of what is in the output folder afterwards.
    std::optional<BuildRecord> build(BuiltAsset& built, Progress& progress) {
        const BuildRecord wanted{
            .baker = baker_version(), .settings = settings_, .source = built.target.source};
        const fs::path file = options_.folder / built.target.asset;
        std::optional<BuildRecord> earlier = record_of(built.target);
        built.why = earlier ? why_stale(*earlier, wanted, root_, files_) : "it is new";
        if (built.why.empty()) built.why = check_output(file, *earlier);
        if (built.why.empty()) {
            built.outcome = accept(*earlier, built) ? Outcome::reused : Outcome::failed;
            return earlier;
        }
        std::optional<RecordedAsset> made = cache_.find_asset(wanted, root_, files_);
        const Outcome success = made ? Outcome::reused : Outcome::baked;
        if (!made) made = bake(wanted, file, progress);
        built.outcome = progress.cancelled() ? Outcome::skipped : Outcome::failed;
        if (!accept(made->record, built) || made->record.asset.empty() ||
            !write_file(file, made->bytes, built.diagnostics))
            return earlier;
        records_.put(digest_of(to_utf8(built.target.asset)), to_bytes(write_record(made->record)));
        built.outcome = success;
        return std::move(made->record);
    }

    std::optional<BuildRecord> record_of(const Target& target) const {
        const std::optional<Bytes> bytes = records_.get(digest_of(to_utf8(target.asset)));
        return bytes ? read_record(as_text(*bytes)) : std::nullopt;
    }

    void finish(BuildResult& result) const {
        result.tiles_baked = cache_.parts_stored();
        result.tiles_reused = cache_.parts_found();
        store_.report_failure(result.project_diagnostics);
        records_.report_failure(result.project_diagnostics);
        if (store_.has_grown() || options_.cache_bytes != kDefaultCacheBytes)
            store_.trim(options_.cache_bytes);
        std::set<fs::path> written;
        for (const BuiltAsset& built : result.assets) {
            if (!built.why.empty()) written.insert((options_.folder / built.target.asset).parent_path());
        }
        std::ranges::for_each(written, remove_abandoned_files);
    }

private:
    /// Says what is wrong with an asset whose inputs are as they were. A good one is kept in the cache.
    std::string check_output(const fs::path& file, const BuildRecord& record) {
        const Digest digest = digest_of_file(file);
        if (digest != record.asset) return digest.empty() ? "the asset was missing" : "the asset was altered";
        if (cache_.touch_asset(record)) return {};
        Diagnostics ignored;
        const Bytes bytes = read_file(file, ignored).value_or(Bytes());
        if (digest_of(bytes) == record.asset) cache_.store_asset(record, bytes);
        return {};
    }

    fs::path from_root(const fs::path& file) const {
        if (file.empty() || (file.is_absolute() && !root_.is_absolute())) return file;
        return fs::absolute(file).lexically_normal().lexically_proximate(full_root_);
    }

    /// After a failure the record names no asset.
    RecordedAsset bake(BuildRecord record, fs::path asset_file, Progress& progress) {
        BakeOptions options = options_.bake;
        options.parts = &cache_;
        options.checkpoint = asset_file += ".checkpoint";
        DigestingFiles files;
        Diagnostics found;
        std::optional<Baked> baked = bake_on_shared_threads(
            {(root_ / record.source).lexically_normal(), options, files, progress, found});
        for (const auto& [file, digest] : files.inputs()) record.inputs[from_root(file)] = digest;
        record.diagnostics = found.all();
        for (Diagnostic& diagnostic : record.diagnostics) diagnostic.file = from_root(diagnostic.file);
        if (!baked) return {std::move(record)};
        record.asset = digest_of(baked->bytes);
        record.size = baked->bytes.size();
        record.cacheable =
            baked->cacheable && !files.changed_between_reads() && record.inputs.contains(record.source);
        if (record.cacheable) cache_.store_asset(record, baked->bytes);
        return {std::move(record), std::move(baked->bytes)};
    }

    /// Takes a record's inputs and diagnostics, whether fresh or cached. False if there is an error among
    /// them.
    bool accept(const BuildRecord& record, BuiltAsset& built) const {
        for (const auto& [file, digest] : record.inputs)
            built.inputs[(root_ / file).lexically_normal()] = digest;
        for (Diagnostic diagnostic : record.diagnostics) {
            if (!diagnostic.file.empty())
                diagnostic.file = (options_.project.parent_path() / diagnostic.file).lexically_normal();
            built.diagnostics.add(std::move(diagnostic));
        }
        if (options_.werror) built.diagnostics = warnings_as_errors(built.diagnostics);
        return !built.diagnostics.has_errors();
    }

    const BuildOptions& options_;
    fs::path root_;
    fs::path full_root_;
    Digest settings_;
    FileDigests files_;
    Store records_;
    Store store_;
    BakeCache cache_;
};

}  // namespace

std::size_t BuildResult::count(Outcome outcome) const {
    return static_cast<std::size_t>(std::ranges::count(assets, outcome, &BuiltAsset::outcome));
}

Inputs BuildResult::inputs() const {
    Inputs all = project;
    for (const BuiltAsset& built : assets) {
        for (const auto& [file, digest] : built.inputs) {
            // Saved during the build, a file fits no digest, so a watcher builds again.
            if (const auto [known, is_new] = all.try_emplace(file, digest); known->second != digest)
                known->second = "mixed";
        }
    }
    return all;
}

BuildResult build_project(const BuildOptions& options, Progress& progress, Diagnostics& diagnostics) {
    BuildResult result{.project = {{options.project, digest_of_file(options.project)}}};
    Diagnostics& own = result.project_diagnostics;
    result.targets = targets_of(options.project, own);
    if (result.targets.empty() && own.has_errors()) {
        diagnostics.append(own);
        return result;
    }
    std::vector<std::string> names;
    for (Target& target : select_targets(result.targets, options.selection, options.project, own)) {
        names.push_back(to_utf8(target.source));
        result.assets.push_back({std::move(target)});
    }
    if (options.werror) own = warnings_as_errors(own);

    Builder builder(options);
    std::vector<std::optional<BuildRecord>> records(names.size());
    std::atomic<bool> has_failed = own.has_errors();
    for_each_source(names, options.threads, progress, [&](std::size_t index, Progress& part) {
        if (options.fail_fast && has_failed) return;
        records[index] = builder.build(result.assets[index], part);
        if (result.assets[index].outcome == Outcome::failed) has_failed = true;
    });

    if (result.assets.size() != result.targets.size() ||
        !manifest_is_current(options.folder, result.targets, records)) {
        update_manifest(
            options.folder, result.targets, [&](const Target& target) { return builder.record_of(target); },
            own);
    }
    builder.finish(result);
    diagnostics.append(own);
    for (const BuiltAsset& built : result.assets) diagnostics.append(built.diagnostics);
    return result;
}

}  // namespace ovenbird
