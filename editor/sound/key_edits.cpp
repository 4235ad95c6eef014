#include "editor/sound/key_edits.h"

#include <algorithm>

namespace ovenbird::editor {
namespace {

using Key = source::SoundKey;

bool is_closed_loop(const source::SoundSource& source) {
    return source.repeat == sound::Repeat::loop && source.keys.size() > 2 && sound::is_closed(source.keys);
}

void delay_keys(std::vector<Key>& keys, std::size_t first, double seconds) {
    for (Key& key : std::span(keys).subspan(first)) key.time = std::round((key.time + seconds) * 1e6) / 1e6;
}

std::size_t insert(std::vector<Key>& keys, std::size_t index, double time, Vec3 position) {
    const Key::Segment segment = keys[std::max<std::size_t>(index, 1) - 1].segment;
    keys.insert(keys.begin() + static_cast<std::ptrdiff_t>(index),
                Key{rounded(time), rounded(position), segment});
    return index;
}

}  // namespace

double rounded(double number) {
    return std::round(number * 1000) / 1000 + 0.0;
}

Vec3 rounded(Vec3 point) {
    return {float(rounded(point.x)), float(rounded(point.y)), float(rounded(point.z))};
}

std::size_t add_key_after(source::SoundSource& source, std::size_t index, Vec3 position) {
    std::vector<Key>& keys = source.keys;
    const bool at_end = index + (is_closed_loop(source) ? 2 : 1) >= keys.size();
    if (is_closed_loop(source)) index = std::min(index, keys.size() - 2);
    const double leaves = keys[index].time + keys[index].hold;
    if (!at_end && keys[index + 1].time - leaves >= 2 * kKeyGap)
        return insert(keys, index + 1, (leaves + keys[index + 1].time) / 2, position);
    delay_keys(keys, index + 1, 1);
    return insert(keys, index + 1, leaves + 1, position);
}

std::optional<std::size_t> add_key_at(source::SoundSource& source, double time) {
    const sound::Curve curve = sound::make_curve(source);
    std::vector<Key>& keys = source.keys;
    const auto index =
        static_cast<std::size_t>(std::ranges::upper_bound(curve.arrivals, time) - curve.arrivals.begin());
    const double first = index == 0 ? -kKeyGap : curve.arrivals[index - 1] + keys[index - 1].hold;
    if (time < first + kKeyGap || (index < keys.size() && time > curve.arrivals[index] - kKeyGap))
        return std::nullopt;
    // With constant speed the keys' own times are not those that are heard, and only their order counts.
    double own_time = time;
    if (source.constant_speed && index > 0 && index < keys.size())
        own_time = (keys[index - 1].time + keys[index - 1].hold + keys[index].time) / 2;
    return insert(keys, index, own_time, curve.sample(time).position);
}

void close_loop(source::SoundSource& source) {
    source.repeat = sound::Repeat::loop;
    std::vector<Key>& keys = source.keys;
    if (sound::is_closed(keys)) return;
    double metres = 0;
    double seconds = 0;
    for (std::size_t index = 1; index < keys.size(); ++index) {
        metres += length(keys[index].position - keys[index - 1].position);
        seconds += keys[index].time - keys[index - 1].time - keys[index - 1].hold;
    }
    const double way_back = length(keys.back().position - keys.front().position) / metres * seconds;
    insert(keys, keys.size(), keys.back().time + keys.back().hold + std::max(way_back, 0.1), {});
    keys.back().position = keys.front().position;
}

std::set<std::size_t> with_twins(const source::SoundSource& source, std::set<std::size_t> keys) {
    const std::size_t last = source.keys.size() - 1;
    if (is_closed_loop(source) && (keys.contains(0) || keys.contains(last))) keys.insert({0, last});
    return keys;
}

double allowed_shift(const source::SoundSource& source, const std::set<std::size_t>& keys, double seconds) {
    const std::vector<Key>& all = source.keys;
    const auto room_after = [&](std::size_t index) {
        return std::max(0.0, all[index + 1].time - all[index].time - all[index].hold - kKeyGap);
    };
    for (const std::size_t index : keys) {
        if (index == 0) seconds = std::max(seconds, -all[0].time);
        if (index > 0 && !keys.contains(index - 1)) seconds = std::max(seconds, -room_after(index - 1));
        if (index + 1 < all.size() && !keys.contains(index + 1))
            seconds = std::min(seconds, room_after(index));
    }
    return seconds;
}

void stretch(source::SoundSource& source, double first_by, double last_by) {
    const std::vector<Key> before = source.keys;
    const auto span = [&](std::size_t index) {
        return before[index].time - before[index - 1].time - before[index - 1].hold;
    };
    double moving = 0;
    for (std::size_t index = 1; index < before.size(); ++index) moving += span(index);
    const double first = std::max(0.0, before[0].time + first_by);
    const double gained = first_by == last_by ? 0 : last_by - (first - before[0].time);
    const double scale = moving > 0 ? std::max(0.05, 1 + gained / moving) : 1;
    double time = first;
    for (std::size_t index = 0; index < before.size(); ++index) {
        if (index > 0) time += before[index - 1].hold + span(index) * scale;
        source.keys[index].time = rounded(time);
    }
}

void set_hold(source::SoundSource& source, std::size_t index, double seconds) {
    std::vector<Key>& keys = source.keys;
    if (index + 1 < keys.size() && keys[index].time + seconds + kKeyGap > keys[index + 1].time)
        delay_keys(keys, index + 1, seconds - keys[index].hold);
    keys[index].hold = seconds;
}

}  // namespace ovenbird::editor
