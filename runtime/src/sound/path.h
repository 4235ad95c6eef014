// Evaluates a path's pieces. The baker and the editor use this on pieces that are in no asset yet.
#pragma once

#include <ovenbird/sound.h>

#include "formats/baked/sound.h"

namespace ovenbird::sound {

namespace format = baked::sound;

constexpr Vec3 to_vec(const std::array<float, 3>& numbers) {
    return {numbers[0], numbers[1], numbers[2]};
}

Motion sample_piece(const format::Piece& piece, double time);

/// A `closed` path ends where it began, so its loop has no jump.
Motion sample_pieces(std::span<const format::Piece> pieces, Repeat repeat, bool closed, double time);

}  // namespace ovenbird::sound
