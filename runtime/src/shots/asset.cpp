#include <utility>

#include "runtime/src/core/asset_view.h"
#include "runtime/src/core/object.h"
#include "runtime/src/shots/geometry.h"
#include "runtime/src/shots/model.h"
#include "runtime/src/shots/spec_numbers.h"

namespace ovenbird::shots {
namespace {

bool is_within(float value, double low, double high) {
    return value >= low && value <= high;
}

bool settings_are_valid(const format::Settings& settings) {
    const Limits& limits = settings.limits;
    return is_within(limits.min_speed, 0.001, kMaxSpeed) &&
           is_within(limits.max_speed, 1.001 * limits.min_speed, kMaxSpeed) &&
           is_within(limits.max_offset, 0, 1) && is_within(limits.max_cut, 0, 90) && settings.width > 0 &&
           settings.width <= format::kMaxWidth && settings.width % format::kWidthStep == 0 &&
           settings.hidden_layers > 0 && settings.hidden_layers <= format::kMaxHiddenLayers;
}

bool is_valid(const Model& model, const format::Profile& profile) {
    const std::uint64_t end = std::uint64_t{profile.id.offset} + profile.id.size;
    for (const float trait :
         {profile.accuracy, profile.power, profile.spin, profile.caution, profile.look_ahead}) {
        if (!is_within(trait, 0, 1)) return false;
    }
    return end < model.text.size() && model.text[end] == '\0';
}

template <class T>
bool take(const AssetView& view, baked::Tag tag, std::span<const T>& out, std::uint32_t index = 0) {
    const auto found = view.array<T>(tag, index);
    if (found) out = *found;
    return found.has_value();
}

bool read(const AssetView& view, Model& model) {
    std::span<const format::Settings> settings;
    std::span<const double> numbers;
    if (!take(view, format::kSettings, settings) || settings.size() != 1 ||
        !settings_are_valid(settings[0]) || !take(view, format::kTable, numbers) ||
        numbers.size() < kSpecNumberCount || !take(view, format::kScales, model.scales) ||
        model.scales.size() != settings[0].hidden_layers + 1 || !take(view, format::kSpans, model.spans) ||
        model.spans.size() != kPositionInputs || !take(view, format::kCells, model.cells) ||
        model.cells.size() != kCellCount || !take(view, format::kProfiles, model.profiles) ||
        !take(view, format::kText, model.text)) {
        return false;
    }
    model.settings = settings[0];
    TableSpec spec;
    const double* stored = numbers.data();
    for (const SpecNumber& number : numbers_of(spec)) *number.value = *stored++;
    const Result<Table> table = Table::create(spec);
    if (!table) return false;
    model.table = *table;
    const std::size_t width = model.settings.width;
    for (std::uint32_t layer = 0; layer < model.scales.size(); ++layer) {
        const std::size_t size = (layer == 0 ? kInputCount : width) *
                                 (layer == model.settings.hidden_layers ? kOutputCount : width);
        if (!take(view, format::kWeights, model.weights[layer], layer) ||
            model.weights[layer].size() != size || !is_within(model.scales[layer], 0, 1e6)) {
            return false;
        }
    }
    for (const format::Profile& profile : model.profiles) {
        if (!is_valid(model, profile)) return false;
    }
    return true;
}

}  // namespace

Proposals Model::propose(const Inputs& inputs) const {
    constexpr std::size_t kBlock = 8;
    std::array<float, format::kMaxWidth> values{};
    std::size_t count = kInputCount;
    for (std::size_t at = 0; at < count; ++at) values[at] = inputs[at];
    for (std::uint32_t layer = 0; layer <= settings.hidden_layers; ++layer) {
        const bool last = layer == settings.hidden_layers;
        const std::size_t width = last ? kOutputCount : settings.width;
        std::array<float, format::kMaxWidth> sums{};
        const std::int16_t* weight = weights[layer].data();
        for (std::size_t from = 0; from < count; ++from) {
            const float value = values[from] * scales[layer];
            // Blocks of a fixed size become vector code at any level of optimisation that makes some.
            for (std::size_t to = 0; to < width; to += kBlock, weight += kBlock) {
                for (std::size_t lane = 0; lane < kBlock; ++lane) sums[to + lane] += value * weight[lane];
            }
        }
        for (std::size_t at = 0; at < width; ++at) values[at] = last ? sums[at] : activate(sums[at]);
        if (!last) values[width - 1] = 1;
        count = width;
    }
    for (std::size_t mode = 0; mode < kProposalCount; ++mode)
        values[mode] -= static_cast<float>(chance_of(values[kFirstRisk + mode]));
    Proposals proposals{};
    std::uint32_t taken = 0;
    for (Stroke& stroke : proposals) {
        std::uint32_t best = kNone;
        for (std::uint32_t mode = 0; mode < kProposalCount; ++mode) {
            if ((taken >> mode & 1) == 0 && (best == kNone || values[mode] > values[best])) best = mode;
        }
        taken |= 1U << best;
        for (std::size_t part = 0; part < kStrokeSize; ++part)
            stroke[part] = values[(part + 1) * kProposalCount + best];
    }
    return proposals;
}

bool Model::in_domain(const PotLine& pot, const Inputs& inputs) const {
    constexpr float kMargin = 0.15F;
    for (std::size_t at = 0; at < kPositionInputs; ++at) {
        if (!is_within(inputs[at], spans[at].low - kMargin, spans[at].high + kMargin)) return false;
    }
    return pot.window > 0 && pot.cut_degrees() <= settings.limits.max_cut &&
           cells[pot.cell()] >= kLeastInCell;
}

std::optional<PotLine> Model::line_of(const Request& request) const {
    const Layout& layout = request.layout;
    if (!table.check(layout) || request.ball == 0 || request.ball >= layout.count ||
        !layout.balls[request.ball].on_table() || request.pocket >= kPocketCount ||
        !Geometry::is_finish(table, request.finish)) {
        return std::nullopt;
    }
    return PotLine(table, layout.balls[0].position, layout.balls[request.ball].position, request.pocket);
}

Result<Asset> Asset::open(std::span<const std::byte> bytes, const Allocator& allocator) {
    const Result<AssetView> view = AssetView::open(bytes, format::kKind, format::kVersion);
    if (!view) return view.status();
    Model model{};
    if (!read(*view, model)) return Status::malformed;
    auto* kept = create_object<Model>(allocator, model);
    if (kept == nullptr) return Status::out_of_memory;
    return Asset(kept, allocator);
}

Asset::Asset(Asset&& other) noexcept
    : model_(std::exchange(other.model_, nullptr)), allocator_(other.allocator_) {}

Asset& Asset::operator=(Asset&& other) noexcept {
    std::swap(model_, other.model_);
    std::swap(allocator_, other.allocator_);
    return *this;
}

Asset::~Asset() {
    destroy_object(allocator_, model_);
}

const Table& Asset::table() const {
    return model_->table;
}

std::uint32_t Asset::profile_count() const {
    return static_cast<std::uint32_t>(model_->profiles.size());
}

Profile Asset::profile(std::uint32_t index) const {
    if (index >= profile_count()) return {};
    const format::Profile& found = model_->profiles[index];
    return {{model_->text.data() + found.id.offset, found.id.size},
            {found.accuracy, found.power, found.spin, found.caution, found.look_ahead}};
}

std::optional<Profile> Asset::find_profile(std::string_view id) const {
    for (std::uint32_t index = 0; index < profile_count(); ++index) {
        if (profile(index).id == id) return profile(index);
    }
    return std::nullopt;
}

std::optional<std::array<Cue, kProposalCount>> Asset::propose(const Request& request) const {
    const std::optional<PotLine> pot = model_->line_of(request);
    if (!pot) return std::nullopt;
    Proposals proposals = model_->propose(pot->inputs(request.finish));
    std::array<Cue, kProposalCount> cues;
    for (std::size_t at = 0; at < cues.size(); ++at)
        cues[at] = pot->decode(proposals[at], model_->settings.limits);
    return cues;
}

}  // namespace ovenbird::shots
