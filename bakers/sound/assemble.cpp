#include "bakers/sound/assemble.h"

#include <algorithm>
#include <numbers>
#include <numeric>

#include "formats/common/asset_writer.h"
#include "runtime/src/sound/path.h"

namespace ovenbird::sound {

double length_of(const source::SoundFile& sounds, std::span<const SourceParts> parts) {
    double seconds = 0;
    for (std::size_t index = 0; index < parts.size(); ++index) {
        seconds = std::max(seconds, parts[index].curve->cycle_end());
        if (parts[index].clip)
            seconds = std::max(seconds, sounds.sources[index].clip_start + parts[index].clip->seconds());
    }
    return sounds.settings.length.value_or(seconds);
}

Listener listener_of(const source::SoundFile& sounds) {
    const double angle = sounds.facing * std::numbers::pi / 180;
    return {.position = sounds.listener, .forward = {float(-std::sin(angle)), 0, float(-std::cos(angle))}};
}

Bytes assemble(const source::SoundFile& sounds, std::span<const SourceParts> parts, const BakedHead* head) {
    std::vector<std::size_t> order(parts.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::sort(order, {},
                      [&](std::size_t index) { return std::string_view(sounds.sources[index].id); });

    StringPool text;
    std::vector<format::Source> sources;
    std::vector<format::Piece> pieces;
    std::vector<float> samples;
    std::map<const audio::Audio*, std::uint32_t> stored_clips;
    for (const std::size_t index : order) {
        const source::SoundSource& source = sounds.sources[index];
        const auto& [curve, clip] = parts[index];
        format::Source& out = sources.emplace_back(format::Source{
            .id = text.add(source.id),
            .clip_start = source.clip_start,
            .first_piece = static_cast<std::uint32_t>(pieces.size()),
            .piece_count = static_cast<std::uint32_t>(curve->pieces.size()),
            .flags = (source.loop_clip ? format::kLoopClip : 0U) | (source.doppler ? format::kDoppler : 0U) |
                     (curve->closed ? format::kClosed : 0U),
            .repeat = static_cast<std::uint32_t>(source.repeat),
            .space = static_cast<std::uint32_t>(source.space),
            .curve = static_cast<std::uint32_t>(source.falloff.curve),
            .inner = source.falloff.inner,
            .outer = source.falloff.outer,
            .gain = float(std::pow(10.0, (source.gain + sounds.settings.gain) / 20.0))});
        pieces.insert(pieces.end(), curve->pieces.begin(), curve->pieces.end());
        if (!clip || head == nullptr) continue;
        const auto [stored, is_new] =
            stored_clips.try_emplace(clip.get(), static_cast<std::uint32_t>(samples.size()));
        if (is_new) samples.insert(samples.end(), clip->samples.begin(), clip->samples.end());
        out.first_sample = stored->second;
        out.sample_count = static_cast<std::uint32_t>(clip->samples.size());
    }

    AssetWriter writer(format::kKind, format::kVersion);
    const Listener listener = listener_of(sounds);
    const auto floats = [](Vec3 vector) { return std::array{vector.x, vector.y, vector.z}; };
    writer.add(format::kScene,
               std::array{format::Scene{length_of(sounds, parts), floats(listener.position),
                                        floats(listener.forward), sounds.settings.speed_of_sound,
                                        static_cast<std::uint32_t>(sounds.settings.mode)}});
    writer.add(format::kSources, sources);
    writer.add(format::kPieces, pieces);
    writer.add(format::kSamples, samples);
    if (head != nullptr) {
        format::Head header = head->header;
        header.credit = text.add(head->credit);
        writer.add(format::kHead, std::array{header});
        writer.add(format::kEars, head->ears);
        writer.add(format::kFilters, head->filters);
        writer.add(format::kEqualiser, head->equaliser);
        writer.add(format::kBandFilters, head->band_filters);
    }
    writer.add(format::kText, text.text());
    return writer.finish();
}

}  // namespace ovenbird::sound
