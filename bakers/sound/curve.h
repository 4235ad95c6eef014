// Turns a source's keys into the cubics that the runtime samples.
#pragma once

#include "formats/baked/sound.h"
#include "formats/source/sound.h"

namespace ovenbird::sound {

struct Curve {
    std::vector<baked::sound::Piece> pieces;
    std::vector<double> arrivals;  ///< At each key. With constant speed they are not the keys' own times.
    Repeat repeat = Repeat::once;
    bool closed = false;

    Motion sample(double time) const;
    double start() const { return pieces.front().start; }
    double end() const { return pieces.back().start; }
    /// When it is first back at its start, or else its end.
    double cycle_end() const { return repeat == Repeat::back_and_forth ? 2 * end() - start() : end(); }
};

/// Whether the last key lies on the first.
bool is_closed(std::span<const source::SoundKey> keys);

/// The pieces keep within 0.1 mm of the eased curve. Reads the keys, `repeat` and `constant_speed`.
Curve make_curve(const source::SoundSource& source);

}  // namespace ovenbird::sound
