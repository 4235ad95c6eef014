// What each kind of asset offers to the pipeline, the command line and the editor.
#pragma once

#include <chrono>
#include <span>

#include "bakers/common/progress.h"
#include "formats/baked/container.h"
#include "formats/common/files.h"
#include "formats/common/json.h"

namespace ovenbird {

/// Overrides one of a source's settings, as in --set agent.radius=0.4.
struct Setting {
    std::string key;
    std::string value;
};

struct BakeOptions {
    std::vector<Setting> settings;
    std::optional<std::uint64_t> seed;
    std::string profile;  ///< Bakes only this variant of the source. Empty for all.
    /// Asked, on any thread, before an external command that a source names is run. Empty allows all.
    std::function<bool(const std::filesystem::path& source, const std::string& command)> may_run;
};

/// A baker prints nothing and reads only through `files`.
struct BakeRequest {
    std::filesystem::path input;
    BakeOptions options;
    FileProvider& files;
    Progress& progress;
    Diagnostics& diagnostics;
};

struct Baked {
    Bytes bytes;
    std::chrono::duration<double> time{};  ///< The bake alone, without reading files.
    bool cacheable = true;                 ///< False when an external command had a say in it.
};

struct AssetRequest {
    std::filesystem::path file;  ///< For messages.
    std::span<const std::byte> bytes;
    std::string profile;  ///< Empty for the first.
    Diagnostics& diagnostics;
};

struct Exporter {
    std::string_view extension;  ///< With its dot.
    /// `settings` are the format's own options; an unknown one is an error.
    std::optional<Bytes> (*convert)(const AssetRequest& asset, std::span<const Setting> settings);
};

/// Each function gives nothing after it reports an error, or when cancelled.
struct Kind {
    std::string_view name;
    baked::Tag tag;
    std::string_view source_suffix;    ///< ".level.json"
    std::string_view asset_extension;  ///< ".obnav"
    /// Whether the kind also bakes straight from a file of this name.
    bool (*bakes_raw)(const std::filesystem::path& input);
    std::optional<Baked> (*bake)(const BakeRequest& request);
    /// Verifies an asset, and gives the kind's own figures.
    std::optional<json::Object> (*describe)(const AssetRequest& asset);
    std::span<const Exporter> exporters;
};

}  // namespace ovenbird
