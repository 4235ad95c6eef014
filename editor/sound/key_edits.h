// Changes to a source's keys that keep them in order.
#pragma once

#include <set>

#include "bakers/sound/curve.h"

namespace ovenbird::editor {

/// The least time that the editor leaves between a key's hold and the next key.
inline constexpr double kKeyGap = 0.01;

/// Rounds to thousandths, which keeps files readable.
double rounded(double number);
Vec3 rounded(Vec3 point);

/// Between that key and the next, or a second after the last. A closed path stays closed. Gives its index.
std::size_t add_key_after(source::SoundSource& source, std::size_t index, Vec3 position);

/// On the path, where it is at that time. Nothing when a key or a hold is in the way.
std::optional<std::size_t> add_key_at(source::SoundSource& source, double time);

/// Adds a last key on the first, at the path's mean speed, and makes it loop.
void close_loop(source::SoundSource& source);

/// The first and the last key of a closed loop are one place, so each brings the other.
std::set<std::size_t> with_twins(const source::SoundSource& source, std::set<std::size_t> keys);

/// The nearest to `seconds` by which these keys can all move without passing another.
double allowed_shift(const source::SoundSource& source, const std::set<std::size_t>& keys, double seconds);

/// Moves the first and the last key by these seconds, and the others in proportion. Holds keep their length.
void stretch(source::SoundSource& source, double first_by, double last_by);

/// Moves the later keys along when the hold would run into the next.
void set_hold(source::SoundSource& source, std::size_t index, double seconds);

}  // namespace ovenbird::editor
