#include "runtime/src/sound/path.h"

#include <algorithm>

namespace ovenbird::sound {

Motion sample_piece(const format::Piece& piece, double time) {
    const auto t = static_cast<float>(time - piece.start);
    const Vec3 linear = to_vec(piece.terms[1]);
    const Vec3 square = to_vec(piece.terms[2]);
    const Vec3 cube = to_vec(piece.terms[3]);
    return {to_vec(piece.terms[0]) + (linear + (square + cube * t) * t) * t,
            linear + (square * 2 + cube * (3 * t)) * t, piece.jumps};
}

Motion sample_pieces(std::span<const format::Piece> pieces, Repeat repeat, bool closed, double time) {
    if (pieces.empty()) return {};
    const format::Piece& first = pieces.front();
    const format::Piece& last = pieces.back();
    if (!(time >= first.start) || pieces.size() == 1) return {to_vec(first.terms[0])};
    if (repeat == Repeat::once && time >= last.start) return {to_vec(last.terms[0]), {}, last.jumps};

    const double period = last.start - first.start;
    std::uint32_t passes = 0;
    if (time >= last.start) {
        const double whole = std::floor(std::min((time - first.start) / period, 0x1p62));
        passes = static_cast<std::uint32_t>(static_cast<std::uint64_t>(whole));
        time = std::clamp(time - whole * period, first.start, last.start);
    }
    const bool backwards = repeat == Repeat::back_and_forth && passes % 2 == 1;
    if (backwards) time = last.start - (time - first.start);

    const auto next = std::ranges::upper_bound(pieces.subspan(1), time, {}, &format::Piece::start);
    Motion motion = sample_piece(*(next - 1), time);
    if (backwards) {
        motion.velocity = motion.velocity * -1;
        motion.jumps = last.jumps - motion.jumps;
    }
    motion.jumps += passes * (last.jumps + (repeat == Repeat::loop && !closed ? 1 : 0));
    return motion;
}

Motion Path::sample(double time) const {
    return sample_pieces({pieces_, count_}, repeat_, closed_, time);
}

double Path::start() const {
    return count_ == 0 ? 0 : pieces_[0].start;
}

double Path::end() const {
    return count_ == 0 ? 0 : pieces_[count_ - 1].start;
}

float Falloff::gain(float distance) const {
    if (curve == Curve::none || distance <= inner) return 1;
    if (!(distance < outer)) return 0;
    const float left = (outer - distance) / (outer - inner);
    if (curve == Curve::linear) return left;
    const float ratio = inner / distance;
    // These two never reach zero, so the last tenth of the range takes them there.
    return (curve == Curve::inverse ? ratio : ratio * ratio) * std::min(1.0F, left * 10);
}

}  // namespace ovenbird::sound
