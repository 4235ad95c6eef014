#include <fmt/core.h>

#include <algorithm>
#include <charconv>

#include "bakers/cli/command.h"
#include "bakers/pipeline/depfile.h"
#include "bakers/pipeline/id_header.h"
#include "bakers/pipeline/manifest.h"
#include "bakers/pipeline/project_build.h"
#include "bakers/pipeline/report.h"
#include "bakers/pipeline/watch.h"
#include "formats/common/text.h"
#include "formats/source/project.h"

namespace ovenbird::cli {
namespace {

using Outcome = BuiltAsset::Outcome;

struct Arguments {
    BuildOptions options{.project = source::kProjectFileName};
    std::string cache_size;
    std::string shard;
    bool keep_going = false;
    bool watch = false;
    std::filesystem::path report;
    std::filesystem::path ids;
    std::filesystem::path depfile;
};

bool parse_shard(std::string_view text, Selection& selection) {
    const char* const end = text.data() + text.size();
    const auto first = std::from_chars(text.data(), end, selection.shard);
    if (first.ec != std::errc{} || first.ptr == end || *first.ptr != '/') return false;
    const auto second = std::from_chars(first.ptr + 1, end, selection.shard_count);
    return second.ec == std::errc{} && second.ptr == end && selection.shard >= 1 &&
           selection.shard <= selection.shard_count;
}

/// As in "500M", "2 GiB" or "1048576".
bool parse_size(const std::string& text, std::uintmax_t& bytes) {
    const std::size_t digits = std::min(text.find_first_not_of("0123456789."), text.size());
    std::string unit = to_lower(text.substr(digits));
    std::erase(unit, ' ');
    std::optional<double> size = parse_number(text.substr(0, digits));
    for (const std::string prefix : {"", "k", "m", "g", "t"}) {
        if (!size || *size > 1e18) break;
        if (unit == prefix || unit == prefix + "b" || unit == prefix + "ib") {
            bytes = static_cast<std::uintmax_t>(*size);
            return true;
        }
        *size *= 1024;
    }
    return false;
}

/// Leaves a header that is still right alone, since touching it would recompile the game.
void write_ids(const Arguments& arguments, const BuildResult& result, Diagnostics& diagnostics) {
    IdHeader header;
    for (const Target& target : result.targets) {
        if (target.kind == nullptr) continue;
        const std::filesystem::path file = arguments.options.folder / target.asset;
        const std::optional<Bytes> bytes = read_file(file, diagnostics);
        if (!bytes || !header.add(target.asset, {file, *bytes, {}, diagnostics})) return;
    }
    const std::string text = header.text();
    if (digest_of_file(arguments.ids) != digest_of(text)) write_file(arguments.ids, text, diagnostics);
}

void write_extras(const Arguments& arguments, const BuildResult& result, Session& session) {
    std::vector<std::filesystem::path> inputs;
    for (const auto& input : result.inputs()) inputs.push_back(input.first);
    for (const std::filesystem::path& output : {arguments.report, arguments.ids, arguments.depfile}) {
        if (!output.empty() && session.would_overwrite(output, inputs)) return;
    }
    Diagnostics& diagnostics = session.diagnostics();
    if (!arguments.ids.empty() && !diagnostics.has_errors()) write_ids(arguments, result, diagnostics);
    if (!arguments.depfile.empty() && !diagnostics.has_errors()) {
        const std::filesystem::path manifest = arguments.options.folder / kManifestName;
        write_file(arguments.depfile, depfile_text(manifest, inputs), diagnostics);
        // The manifest stands for the whole build, so Make must see it as newer than every input.
        std::error_code ignored;
        std::filesystem::last_write_time(manifest, std::filesystem::file_time_type::clock::now(), ignored);
    }
    if (!arguments.report.empty())
        write_file(arguments.report, build_report(arguments.options, result), diagnostics);
}

BuildResult build_once(const Arguments& arguments, Session& session) {
    BuildResult result = build_project(arguments.options, session.progress(), session.diagnostics());
    if (!arguments.report.empty() || !arguments.ids.empty() || !arguments.depfile.empty())
        write_extras(arguments, result, session);
    json::Array assets;
    json::Array updated;
    for (const BuiltAsset& built : result.assets) {
        if (!built.succeeded()) continue;
        const std::string file = to_utf8(arguments.options.folder / built.target.asset);
        const bool from_cache = built.outcome == Outcome::reused;
        assets.emplace_back(file);
        if (built.why.empty()) continue;
        updated.push_back(
            session.as_json()
                ? json::Value(json::Object{{"asset", file}, {"why", built.why}, {"from_cache", from_cache}})
                : fmt::format("{}: {}{}", file, built.why, from_cache ? " (from the cache)" : ""));
    }
    const auto report_unless_none = [&](const char* key, std::size_t count) {
        if (count > 0 || session.as_json()) session.report(key, count);
    };
    session.report("baked", result.count(Outcome::baked));
    session.report("reused", result.count(Outcome::reused));
    report_unless_none("failed", result.count(Outcome::failed));
    report_unless_none("skipped", result.count(Outcome::skipped));
    report_unless_none("tiles_baked", result.tiles_baked);
    report_unless_none("tiles_reused", result.tiles_reused);
    if (session.as_json()) session.report("assets", std::move(assets));
    if (!updated.empty() || session.as_json()) session.report("updated", std::move(updated));
    return result;
}

void run(Arguments& arguments, Session& session) {
    BuildOptions& options = arguments.options;
    options.project = source::as_project_file(options.project).value_or(options.project);
    if (options.folder.empty()) options.folder = options.project.parent_path() / "baked";
    options.fail_fast = options.fail_fast && !arguments.keep_going;
    if (!arguments.shard.empty() && !parse_shard(arguments.shard, options.selection))
        return session.wrong_usage(
            fmt::format("--shard takes I/N with I from 1 to N, not \"{}\"", arguments.shard));
    if (!arguments.cache_size.empty() && !parse_size(arguments.cache_size, options.cache_bytes))
        return session.wrong_usage(
            fmt::format("--cache-size takes a size such as 500M or 2G, not \"{}\"", arguments.cache_size));
    if (!arguments.watch || digest_of_file(options.project).empty()) {
        build_once(arguments, session);
        return;
    }
    for (;;) {
        Session round(session.as_json());
        const BuildResult result = build_once(arguments, round);
        if (round.finish() == kWrongUsage)
            return session.wrong_usage("not watching, as the arguments are wrong");
        std::fflush(stdout);
        fmt::print(stderr, "Watching for changes. Press Ctrl+C to stop.\n");
        wait_for_change(options.project, result);
    }
}

}  // namespace

Command build_command() {
    const auto arguments = std::make_shared<Arguments>();
    BuildOptions& options = arguments->options;
    return {
        .name = "build",
        .help = "Bake what changed in a project",
        .options =
            {{"PROJECT", &options.project, "An ovenbird.json or its folder (default: this folder)"},
             {"-o,--output", &options.folder, "Where the assets go (default: baked/ in the project)"},
             {"--cache", &options.cache,
              "A cache folder, which others may share (default: one in the output)"},
             {"--cache-size", &arguments->cache_size,
              "The most that the cache keeps, such as 500M (default: 5G)"},
             {"--only", &options.selection.only, "Only this source, folder, pattern or kind; may repeat"},
             {"--shard", &arguments->shard, "Only part I of N, as I/N, counting from 1"},
             {"--keep-going", &arguments->keep_going, "Bake the other sources after one fails (the default)"},
             {"--fail-fast", &options.fail_fast, "Start no more sources after one fails"},
             {"--werror", &options.werror, "Fail on any warning that its source does not waive"},
             {"--watch", &arguments->watch, "Build again whenever an input is saved"},
             {"--report", &arguments->report, "Write a web page of pictures, figures and warnings"},
             {"--ids", &arguments->ids, "Write a C header with a constant for each id"},
             {"--depfile", &arguments->depfile,
              "Write the files read, as a Make or Ninja rule for the manifest"},
             {"--set", &options.bake.settings, "Override a setting of each source, as KEY=VALUE; may repeat"},
             {"--seed", &options.bake.seed, "Seed for bakers that draw random numbers"},
             {"--threads", &options.threads, "Use at most this many threads (default: every core)"}},
        .run = [arguments](Session& session) { run(*arguments, session); }};
}

}  // namespace ovenbird::cli
