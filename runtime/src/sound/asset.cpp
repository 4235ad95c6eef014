#include <algorithm>

#include "runtime/src/core/asset_view.h"
#include "runtime/src/sound/path.h"

namespace ovenbird::sound {
namespace {

bool all_finite(std::span<const float> numbers) {
    return std::ranges::all_of(numbers, [](float number) { return std::isfinite(number); });
}

bool holds(std::span<const char> text, baked::StringRef string) {
    const std::uint64_t end = std::uint64_t{string.offset} + string.size;
    return end < text.size() && text[static_cast<std::size_t>(end)] == '\0';
}

bool is_valid(const format::Scene& scene) {
    return std::isfinite(scene.length) && scene.length >= 0 && all_finite(scene.listener) &&
           all_finite(scene.forward) && std::isfinite(scene.speed_of_sound) && scene.speed_of_sound > 0 &&
           scene.mode <= static_cast<std::uint32_t>(Mode::bands);
}

bool is_valid(const format::Source& source) {
    return source.repeat <= static_cast<std::uint32_t>(Repeat::back_and_forth) &&
           source.space <= static_cast<std::uint32_t>(Space::listener) &&
           source.curve <= static_cast<std::uint32_t>(Falloff::Curve::none) &&
           std::isfinite(source.clip_start) &&
           all_finite(std::array{source.inner, source.outer, source.gain});
}

bool is_path(std::span<const format::Piece> pieces) {
    const auto is_finite = [](const format::Piece& piece) {
        return std::abs(piece.start) < 1e12 && std::ranges::all_of(piece.terms, all_finite);
    };
    return std::ranges::all_of(pieces, is_finite) &&
           std::ranges::adjacent_find(pieces, std::ranges::greater_equal{}, &format::Piece::start) ==
               pieces.end();
}

bool is_valid(const format::Ear& ear) {
    const auto is_delay = [](float delay) { return delay >= 0 && delay <= format::kMaxDelay; };
    return is_delay(ear.delay) && is_delay(ear.band_delay) && all_finite(ear.band_gains);
}

bool is_shared_filter(std::span<const float> taps, std::size_t count) {
    return !taps.empty() && taps.size() % count == 0 && taps.size() / count <= format::kMaxSharedTaps &&
           all_finite(taps);
}

}  // namespace

/// Fills in the private parts of the public views.
struct AssetParts {
    static bool read_head(const AssetView& view, std::span<const char> text, Asset& asset) {
        const auto heads = view.array<format::Head>(format::kHead);
        const auto ears = view.array<format::Ear>(format::kEars);
        const auto filters = view.array<float>(format::kFilters);
        const auto equaliser = view.array<float>(format::kEqualiser);
        const auto bands = view.array<float>(format::kBandFilters);
        if (!heads || !ears || !filters || !equaliser || !bands || heads->size() > 1) return false;
        if (heads->empty()) return true;
        const format::Head& stored = heads->front();
        constexpr std::uint32_t kMaxSide = 4096;
        const bool valid =
            stored.rate >= format::kMinRate && stored.rate <= format::kMaxRate && stored.taps > 0 &&
            stored.taps <= format::kMaxTaps && stored.taps % 8 == 0 && stored.rows >= 2 &&
            stored.rows <= kMaxSide && stored.columns >= 1 && stored.columns <= kMaxSide &&
            holds(text, stored.credit) && ears->size() == std::uint64_t{2} * stored.rows * stored.columns &&
            filters->size() == std::uint64_t{stored.taps} * ears->size() && all_finite(*filters) &&
            std::ranges::all_of(*ears, [](const format::Ear& ear) { return is_valid(ear); }) &&
            is_shared_filter(*equaliser, 1) && is_shared_filter(*bands, format::kBands);
        if (!valid) return false;
        Head head;
        head.rate_ = stored.rate;
        head.taps_ = stored.taps;
        head.rows_ = stored.rows;
        head.columns_ = stored.columns;
        head.credit_ = {text.data() + stored.credit.offset, stored.credit.size};
        head.ears_ = ears->data();
        head.filters_ = filters->data();
        head.equaliser_ = *equaliser;
        head.band_filters_ = *bands;
        asset.head_ = head;
        return true;
    }

    static bool read_sources(const AssetView& view, std::span<const char> text, Asset& asset) {
        const auto sources = view.array<format::Source>(format::kSources);
        const auto pieces = view.array<format::Piece>(format::kPieces);
        const auto samples = view.array<float>(format::kSamples);
        if (!sources || !pieces || !samples || sources->size() > UINT32_MAX) return false;
        asset.sources_ = sources->data();
        asset.pieces_ = pieces->data();
        asset.samples_ = samples->data();
        asset.source_count_ = static_cast<std::uint32_t>(sources->size());
        std::size_t used = 0;  // Paths follow one another, so each piece is checked once.
        for (const format::Source& source : *sources) {
            if (!is_valid(source) || !holds(text, source.id) || source.first_piece != used ||
                source.piece_count > pieces->size() - used ||
                !is_path(pieces->subspan(used, source.piece_count)) ||
                std::uint64_t{source.first_sample} + source.sample_count > samples->size()) {
                return false;
            }
            used += source.piece_count;
        }
        const auto id = [&](const format::Source& source) { return id_of(asset, source); };
        return std::ranges::adjacent_find(*sources, std::ranges::greater_equal{}, id) == sources->end();
    }

    static std::string_view id_of(const Asset& asset, const format::Source& source) {
        return {asset.text_ + source.id.offset, source.id.size};
    }

    static Path path_of(const Asset& asset, const format::Source& source) {
        Path path;
        path.pieces_ = asset.pieces_ + source.first_piece;
        path.count_ = source.piece_count;
        path.repeat_ = static_cast<Repeat>(source.repeat);
        path.closed_ = (source.flags & format::kClosed) != 0;
        return path;
    }
};

Result<Asset> Asset::open(std::span<const std::byte> bytes) {
    const Result<AssetView> view = AssetView::open(bytes, format::kKind, format::kVersion);
    if (!view) return view.status();
    const std::span<const char> text = *view->array<char>(format::kText);
    const auto scenes = view->array<format::Scene>(format::kScene);
    if (!scenes || scenes->size() != 1 || !is_valid(scenes->front())) return Status::malformed;
    Asset asset;
    asset.text_ = text.data();
    asset.scene_ = scenes->data();
    if (!AssetParts::read_sources(*view, text, asset) || !AssetParts::read_head(*view, text, asset))
        return Status::malformed;
    return asset;
}

Source Asset::source(std::uint32_t index) const {
    if (index >= source_count_) return {.id = ""};
    const format::Source& stored = sources_[index];
    return {.id = AssetParts::id_of(*this, stored),
            .path = AssetParts::path_of(*this, stored),
            .space = static_cast<Space>(stored.space),
            .clip = {samples_ + stored.first_sample, stored.sample_count},
            .clip_start = stored.clip_start,
            .loop_clip = (stored.flags & format::kLoopClip) != 0,
            .gain = stored.gain,
            .falloff = {static_cast<Falloff::Curve>(stored.curve), stored.inner, stored.outer},
            .doppler = (stored.flags & format::kDoppler) != 0,
            .mode = static_cast<Mode>(scene_->mode)};
}

std::optional<Source> Asset::find_source(std::string_view id) const {
    const std::span sources(sources_, source_count_);
    const auto id_of = [this](const format::Source& stored) { return AssetParts::id_of(*this, stored); };
    const auto found = std::ranges::lower_bound(sources, id, {}, id_of);
    if (found == sources.end() || id_of(*found) != id) return std::nullopt;
    return source(static_cast<std::uint32_t>(found - sources.begin()));
}

Listener Asset::listener() const {
    return {.position = to_vec(scene_->listener), .forward = to_vec(scene_->forward)};
}

double Asset::length() const {
    return scene_->length;
}

float Asset::speed_of_sound() const {
    return scene_->speed_of_sound;
}

}  // namespace ovenbird::sound
