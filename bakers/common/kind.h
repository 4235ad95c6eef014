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

/// Keeps parts of a bake, such as navmesh tiles, from one run to the next. Safe to share between threads.
class PartCache {
public:
    /// `inputs` is all that the part was made from. What comes back is what was stored, undamaged.
    virtual std::optional<Bytes> find(std::span<const std::byte> inputs) = 0;
    virtual void store(std::span<const std::byte> inputs, std::span<const std::byte> part) = 0;

protected:
    ~PartCache() = default;
};

struct BakeOptions {
    std::vector<Setting> settings;
    std::optional<std::uint64_t> seed;
    std::string profile;  ///< Bakes only this variant of the source. Empty for all.
    /// Asked, on any thread, before an external command that a source names is run. Empty allows all.
    std::function<bool(const std::filesystem::path& source, const std::string& command)> may_run;
    /// The bytes will be thrown away, so a baker may skip training and tuning, and give an empty asset.
    bool check_only = false;
    PartCache* parts = nullptr;
    /// Where a long bake may keep its state, to resume after an interruption. Empty for nowhere.
    std::filesystem::path checkpoint;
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

/// Something in an asset that has an id. `diff` compares these, and the header of ids lists them.
struct AssetElement {
    std::string category;  ///< One lower-case word in the singular: "gate".
    std::string id;        ///< Unique in its category.
    json::Object facts;    ///< What a designer would want to hear has changed, rounded so that noise is not.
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
    std::optional<std::vector<AssetElement>> (*elements)(const AssetRequest& asset);
    /// What else `diff` should say, beyond figures and elements. May be null.
    std::optional<json::Object> (*compare)(const AssetRequest& before, const AssetRequest& after);
};

}  // namespace ovenbird
