// Reduction is Douglas and Peucker's splitting, with the error taken at equal times and against the real
// curve. A second pass then drops the keys that later ones made needless.
#include "bakers/sound/tracks.h"

#include <fmt/core.h>

#include <algorithm>

#include "formats/common/text.h"
#include "runtime/src/sound/path.h"

namespace ovenbird::sound {
namespace {

using Key = source::SoundKey;

class Reducer {
public:
    Reducer(std::span<const motion::Point> points, float tolerance, Key::Segment segment)
        : points_(points), tolerance_(tolerance), segment_(segment) {}

    std::vector<Key> run() const {
        std::vector<std::size_t> kept;
        for (std::size_t index = 0; index < points_.size(); ++index) {
            if (index == 0 || index + 1 == points_.size() || points_[index].jumps || points_[index - 1].jumps)
                kept.push_back(index);
        }
        while (split(kept)) {
        }
        return keys_at(pruned(kept));
    }

private:
    std::vector<Key> keys_at(std::span<const std::size_t> kept) const {
        std::vector<Key> keys;
        for (const std::size_t index : kept) {
            const motion::Point& point = points_[index];
            keys.push_back({point.time, point.position, point.jumps ? Key::Segment::jump : segment_});
        }
        return keys;
    }

    /// The point to add between two that are kept, if any strays.
    std::optional<std::size_t> worst_between(const Curve& curve, std::size_t first, std::size_t last) const {
        std::optional<std::size_t> worst;
        float most = tolerance_;
        for (std::size_t index = first + 1; index < last; ++index) {
            const float error = length(curve.sample(points_[index].time).position - points_[index].position);
            if (error > most) worst = index, most = error;
        }
        // A repeating movement is worst next to an end each time, which would take a round for each cycle.
        constexpr std::size_t kLong = 2048;
        if (worst && last - first > kLong)
            return std::clamp(*worst, (3 * first + last) / 4, (first + 3 * last) / 4);
        return worst;
    }

    bool split(std::vector<std::size_t>& kept) const {
        const Curve curve = make_curve({.keys = keys_at(kept)});
        const std::size_t before = kept.size();
        for (std::size_t leg = 0; leg + 1 < before; ++leg) {
            if (const auto worst = worst_between(curve, kept[leg], kept[leg + 1])) kept.push_back(*worst);
        }
        std::ranges::sort(kept);
        return kept.size() > before;
    }

    /// A key shapes the two legs on either side of it, whose shape in turn needs one more key each way.
    std::vector<std::size_t> pruned(std::span<const std::size_t> kept) const {
        std::vector<std::size_t> result{kept.front()};
        for (std::size_t at = 1; at < kept.size(); ++at) {
            const std::size_t before = std::min<std::size_t>(result.size(), 3);
            const std::size_t after = std::min<std::size_t>(kept.size() - at - 1, 3);
            std::vector<std::size_t> around(result.end() - static_cast<std::ptrdiff_t>(before), result.end());
            std::ranges::copy(kept.subspan(at + 1, after), std::back_inserter(around));
            bool needed = after == 0 || points_[kept[at]].jumps || points_[result.back()].jumps;
            const Curve curve = make_curve({.keys = keys_at(around)});
            for (std::size_t leg = before == 3 ? 1 : 0; !needed && leg + (after == 3 ? 2 : 1) < around.size();
                 ++leg)
                needed = worst_between(curve, around[leg], around[leg + 1]).has_value();
            if (needed) result.push_back(kept[at]);
        }
        return result;
    }

    std::span<const motion::Point> points_;
    float tolerance_;
    Key::Segment segment_;
};

/// A key that stands still and then jumps is the same as a longer jump from the key before.
void merge_waits(std::vector<Key>& keys) {
    std::vector<Key> merged;
    for (const Key& key : keys) {
        if (key.segment == Key::Segment::jump && !merged.empty() && merged.back().position == key.position) {
            merged.back().segment = Key::Segment::jump;
        } else {
            merged.push_back(key);
        }
    }
    keys = std::move(merged);
}

std::vector<motion::Point> sample_track(const Curve& curve, double rate) {
    const double start = curve.start();
    const double end = curve.cycle_end();
    // At its very end a loop would be back at its start.
    const Repeat repeat = curve.repeat == Repeat::loop ? Repeat::once : curve.repeat;
    const auto path = [&](double time) { return sample_pieces(curve.pieces, repeat, curve.closed, time); };
    std::vector<motion::Point> points{{start, path(start).position}};
    const auto add = [&](double time, double at) {
        if (time - points.back().time > source::kLeastKeyGap) points.push_back({time, path(at).position});
    };
    double before = start;
    for (std::size_t step = 1; before < end; ++step) {
        double time = start + static_cast<double>(step) / rate;
        if (time > end - 2 * motion::kJumpGap) time = end;
        if (path(time).jumps != path(before).jumps) {
            double low = before;
            double high = time;
            for (int halving = 0; halving < 40; ++halving) {
                const double middle = (low + high) / 2;
                (path(middle).jumps == path(before).jumps ? low : high) = middle;
            }
            add(high - motion::kJumpGap, low);
            add(high, high);
        }
        add(time, time);
        before = time;
    }
    return points;
}

}  // namespace

std::vector<Key> keys_of(std::span<const motion::Point> points) {
    std::vector<Key> keys;
    for (const motion::Point& point : points)
        keys.push_back(
            {point.time, point.position, point.jumps ? Key::Segment::jump : Key::Segment::straight});
    return keys;
}

std::vector<Key> reduce(std::span<const motion::Point> points, float tolerance) {
    if (points.empty()) return {};
    constexpr double kWidestGap = 0.11;
    const auto is_wide = [](const motion::Point& a, const motion::Point& b) {
        return b.time - a.time > kWidestGap;
    };
    std::vector<Key> keys = Reducer(points, tolerance, Key::Segment::straight).run();
    if (std::ranges::adjacent_find(points, is_wide) == points.end()) {
        std::vector<Key> smooth = Reducer(points, tolerance, Key::Segment::smooth).run();
        if (smooth.size() < keys.size()) keys = std::move(smooth);
    }
    merge_waits(keys);
    return keys;
}

std::optional<std::string> paths_to_csv(std::span<const NamedCurve> paths, double rate,
                                        const std::filesystem::path& file, Diagnostics& diagnostics) {
    std::vector<motion::Track> tracks;
    double rows = 0;
    for (const auto& [id, curve] : paths) {
        rows += (curve.cycle_end() - curve.start()) * rate;
        if (rows > motion::kMaxPoints) {
            diagnostics.error(
                "path.too-large",
                fmt::format("at {} rows a second the paths take more than {} rows", rate, motion::kMaxPoints),
                file);
            return std::nullopt;
        }
        tracks.push_back({id, sample_track(curve, rate)});
    }
    return motion::write_csv(tracks);
}

bool is_path_file(const std::filesystem::path& file) {
    return has_suffix(file, ".csv") || has_suffix(file, ".gltf") || has_suffix(file, ".glb");
}

std::optional<std::vector<source::SoundSource>> import_paths(const std::filesystem::path& file,
                                                             std::optional<float> tolerance,
                                                             FileProvider& files, Diagnostics& diagnostics) {
    std::optional<std::vector<motion::Track>> tracks;
    if (!has_suffix(file, ".csv")) {
        tracks = motion::read_gltf(file, files, diagnostics);
    } else if (const std::optional<Bytes> bytes = files.read(file, diagnostics)) {
        tracks = motion::read_csv(as_text(*bytes), file, diagnostics);
    }
    if (!tracks) return std::nullopt;
    if (tracks->size() > source::kMaxSoundSources) {
        diagnostics.error("path.too-large",
                          fmt::format("the file has more than {} paths", source::kMaxSoundSources), file);
        return std::nullopt;
    }
    std::vector<source::SoundSource> sources;
    for (const motion::Track& track : *tracks) {
        sources.push_back({.id = free_id(track.name, sources),
                           .keys = tolerance ? reduce(track.points, *tolerance) : keys_of(track.points)});
    }
    return sources;
}

std::string free_id(std::string wanted, std::span<const source::SoundSource> taken) {
    std::ranges::replace(wanted, '#', '-');
    if (wanted.empty()) wanted = "source";
    std::string id = wanted;
    for (int number = 2; std::ranges::find(taken, id, &source::SoundSource::id) != taken.end(); ++number)
        id = fmt::format("{}-{}", wanted, number);
    return id;
}

}  // namespace ovenbird::sound
