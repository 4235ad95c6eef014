#include "bakers/shots/contents.h"

#include <algorithm>

#include "formats/common/asset_error.h"
#include "formats/common/asset_writer.h"
#include "runtime/src/core/asset_view.h"
#include "runtime/src/shots/model.h"
#include "runtime/src/shots/spec_numbers.h"

namespace ovenbird::shots {
namespace {

template <class T>
std::vector<T> copy_of(const AssetView& view, baked::Tag tag, std::uint32_t index = 0) {
    const std::span<const T> items = view.array<T>(tag, index).value_or(std::span<const T>());
    return {items.begin(), items.end()};
}

std::vector<float> runtime_head(const Layer& layer, bool with_risks) {
    std::vector<float> kept;
    for (std::size_t row = 0; row < layer.rows; ++row) {
        const float* weights = &layer.weights[row * kHeadCount];
        kept.insert(kept.end(), weights, weights + kOutputCount);
        float* out = &kept[row * kOutputCount];
        for (std::size_t mode = 0; mode < kProposalCount; ++mode) {
            for (std::size_t part = 0; part < kStrokeSize; ++part)
                out[mode] += weights[kOutputCount + part * kProposalCount + mode];
            out[mode] *= static_cast<float>(kScoreScale);
            if (!with_risks) out[kFirstRisk + mode] = 0;
        }
    }
    return kept;
}

}  // namespace

void Contents::set_network(const Network& network, bool with_risks) {
    weights.clear();
    scales.clear();
    for (const Layer& layer : network.layers) {
        const std::vector<float> exact = &layer == &network.layers.back()
                                             ? runtime_head(layer, with_risks)
                                             : std::vector(layer.weights.begin(), layer.weights.end());
        float largest = 1e-9F;
        for (const float weight : exact) largest = std::max(largest, std::abs(weight));
        const float scale = scales.emplace_back(largest / 32767);
        std::vector<std::int16_t>& rounded = weights.emplace_back();
        for (const float weight : exact)
            rounded.push_back(static_cast<std::int16_t>(std::lround(weight / scale)));
    }
}

void Contents::set_domain(std::span<const Example> examples) {
    spans.assign(kPositionInputs, {16, -16});
    cells.assign(kCellCount, 0);
    for (const Example& example : examples) {
        for (std::size_t at = 0; at < kPositionInputs; ++at) {
            const float value = example.inputs[at] / Example::kUnit;
            spans[at] = {std::min(spans[at].low, value), std::max(spans[at].high, value)};
        }
        if (cells[example.cell] < UINT8_MAX) ++cells[example.cell];
    }
}

Bytes write_contents(const Contents& contents) {
    AssetWriter writer(format::kKind, format::kVersion);
    TableSpec table = contents.table;
    std::vector<double> numbers;
    for (const SpecNumber& number : numbers_of(table)) numbers.push_back(*number.value);
    StringPool text;
    std::vector<format::Profile> profiles;
    for (const auto& [id, traits] : contents.profiles) {
        profiles.push_back(
            {text.add(id), traits.accuracy, traits.power, traits.spin, traits.caution, traits.look_ahead});
    }
    writer.add(format::kSettings, std::span(&contents.settings, 1));
    writer.add(format::kTable, numbers);
    for (std::uint32_t layer = 0; layer < contents.weights.size(); ++layer)
        writer.add(format::kWeights, contents.weights[layer], layer);
    writer.add(format::kScales, contents.scales);
    writer.add(format::kSpans, contents.spans);
    writer.add(format::kCells, contents.cells);
    writer.add(format::kProfiles, profiles);
    writer.add(format::kText, text.text());
    writer.add(format::kReport, std::span(&contents.report, 1));
    writer.add(format::kEpochs, contents.epochs);
    writer.add(format::kMap, contents.map);
    return writer.finish();
}

std::optional<Contents> read_contents(const AssetRequest& request) {
    const Result<Asset> asset = Asset::open(request.bytes);
    if (!asset) {
        request.diagnostics.add(asset_error(asset.status(), request.file));
        return std::nullopt;
    }
    const AssetView view = *AssetView::open(request.bytes, format::kKind, format::kVersion);
    Contents contents{.table = asset->table().spec(),
                      .settings = copy_of<format::Settings>(view, format::kSettings).front(),
                      .scales = copy_of<float>(view, format::kScales),
                      .spans = copy_of<format::Span>(view, format::kSpans),
                      .cells = copy_of<std::uint8_t>(view, format::kCells),
                      .epochs = copy_of<format::Epoch>(view, format::kEpochs),
                      .map = copy_of<format::MapCell>(view, format::kMap)};
    contents.map.resize(format::kMapSize);
    for (const format::Report& report : copy_of<format::Report>(view, format::kReport))
        contents.report = report;
    for (std::uint32_t layer = 0; layer < contents.scales.size(); ++layer)
        contents.weights.push_back(copy_of<std::int16_t>(view, format::kWeights, layer));
    for (std::uint32_t index = 0; index < asset->profile_count(); ++index)
        contents.profiles.push_back({std::string(asset->profile(index).id), asset->profile(index).traits});
    return contents;
}

}  // namespace ovenbird::shots
