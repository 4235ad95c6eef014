#include "bakers/pipeline/bake_cache.h"

#include <algorithm>

#include "formats/common/text.h"

namespace ovenbird {
namespace {

constexpr std::size_t kMostSetsOfFiles = 16;

std::string recipe_of(const BuildRecord& record) {
    return record.baker + record.settings + to_utf8(record.source) + '\0';
}

Digest key_of_sets(const BuildRecord& record) {
    return digest_of("sets" + recipe_of(record) + record.inputs.at(record.source));
}

Digest key_of_result(const BuildRecord& record) {
    std::string text = "result" + recipe_of(record);
    for (const auto& [file, digest] : record.inputs) text += to_utf8(file) + '\0' + digest + '\0';
    return digest_of(text);
}

Digest key_of_part(std::span<const std::byte> inputs) {
    return digest_of("part" + baker_version() + digest_of(inputs));
}

/// The latest first.
json::Array read_sets(const Store& store, const BuildRecord& record) {
    Diagnostics ignored;
    const std::optional<Bytes> bytes = store.get(key_of_sets(record));
    const std::optional<json::Value> sets = bytes ? json::parse(as_text(*bytes), {}, ignored) : std::nullopt;
    return sets && sets->get<json::Array>() != nullptr ? *sets->get<json::Array>() : json::Array();
}

}  // namespace

std::optional<RecordedAsset> BakeCache::find_asset(const BuildRecord& wanted,
                                                   const std::filesystem::path& root,
                                                   FileDigests& files) const {
    const auto with_files = [&](const json::Array& names) {
        BuildRecord record = wanted;
        for (const json::Value& name : names) {
            const std::filesystem::path file =
                to_path(name.get<std::string>() ? *name.get<std::string>() : "");
            record.inputs[file] = files.of((root / file).lexically_normal());
        }
        return record;
    };
    for (const json::Value& set : read_sets(store_, with_files({to_utf8(wanted.source)}))) {
        const auto* names = set.get<json::Array>();
        std::optional<Bytes> entry = names ? store_.get(key_of_result(with_files(*names))) : std::nullopt;
        if (!entry) continue;
        const auto line_end = std::ranges::find(*entry, std::byte{'\n'});
        std::optional<BuildRecord> record = read_record(as_text({entry->begin(), line_end}));
        if (!record || line_end == entry->end()) continue;
        touch_asset(*record);
        return RecordedAsset{std::move(*record), Bytes(line_end + 1, entry->end())};
    }
    return std::nullopt;
}

bool BakeCache::touch_asset(const BuildRecord& record) const {
    return store_.touch(key_of_result(record)) && store_.touch(key_of_sets(record));
}

void BakeCache::store_asset(const BuildRecord& record, std::span<const std::byte> bytes) {
    Bytes entry = to_bytes(write_record(record) + '\n');
    entry.insert(entry.end(), bytes.begin(), bytes.end());
    store_.put(key_of_result(record), entry);

    // Of two processes that add a set at once, one may lose it. That costs a rebake and nothing more.
    json::Array names;
    for (const auto& input : record.inputs) names.emplace_back(to_utf8(input.first));
    json::Array sets = read_sets(store_, record);
    std::erase(sets, json::Value(names));
    sets.emplace(sets.begin(), std::move(names));
    sets.resize(std::min(sets.size(), kMostSetsOfFiles));
    store_.put(key_of_sets(record), to_bytes(json::write_line(sets)));
}

std::optional<Bytes> BakeCache::find(std::span<const std::byte> inputs) {
    const Digest key = key_of_part(inputs);
    std::optional<Bytes> part = store_.get(key);
    if (!part) return std::nullopt;
    store_.touch(key);
    ++parts_found_;
    return part;
}

void BakeCache::store(std::span<const std::byte> inputs, std::span<const std::byte> part) {
    store_.put(key_of_part(inputs), part);
    ++parts_stored_;
}

}  // namespace ovenbird
