// Smooth segments are Hermite cubics in time, so the velocity, and with it the Doppler pitch, has no steps.
#include "bakers/sound/curve.h"

#include <algorithm>
#include <functional>

#include "runtime/src/sound/path.h"

namespace ovenbird::sound {
namespace {

using Key = source::SoundKey;

constexpr double kTolerance = 1e-4;
constexpr int kMaxHalvings = 7;

struct Vector {
    double x = 0;
    double y = 0;
    double z = 0;

    static Vector of(Vec3 a) { return {a.x, a.y, a.z}; }
    Vector operator+(Vector b) const { return {x + b.x, y + b.y, z + b.z}; }
    Vector operator-(Vector b) const { return {x - b.x, y - b.y, z - b.z}; }
    Vector operator*(double factor) const { return {x * factor, y * factor, z * factor}; }
    double dot(Vector b) const { return x * b.x + y * b.y + z * b.z; }
    double size() const { return std::sqrt(dot(*this)); }
    Vector at_most(double limit) const { return size() > limit ? *this * (limit / size()) : *this; }
    std::array<float, 3> floats() const { return {float(x), float(y), float(z)}; }
};

struct State {
    Vector position;
    Vector velocity;
};

struct Cubic {
    std::array<Vector, 4> terms;

    static Cubic between(const State& from, const State& to, double span) {
        const Vector mean = (to.position - from.position) * (1 / span);
        return {{from.position, from.velocity, (mean * 3 - from.velocity * 2 - to.velocity) * (1 / span),
                 (from.velocity + to.velocity - mean * 2) * (1 / (span * span))}};
    }

    State at(double t) const {
        return {terms[0] + (terms[1] + (terms[2] + terms[3] * t) * t) * t,
                terms[1] + (terms[2] * 2 + terms[3] * (3 * t)) * t};
    }

    /// By Simpson's rule.
    double length(double from, double to) const {
        const auto speed = [&](double t) { return at(t).velocity.size(); };
        return (speed(from) + 4 * speed((from + to) / 2) + speed(to)) * (to - from) / 6;
    }
};

/// The way from one key to the next.
struct Leg {
    Key::Segment segment;
    double span;                  ///< What the shape takes for its duration.
    Vector mean;                  ///< Velocity.
    Cubic shape;                  ///< From 0 to 1.
    std::vector<double> lengths;  ///< With constant speed: from the start, at even steps of the shape.

    bool travels() const { return segment != Key::Segment::jump && mean.size() > 0; }

    void measure() {
        constexpr int kSteps = 64;
        lengths = {0};
        for (int step = 0; step < kSteps; ++step)
            lengths.push_back(lengths.back() +
                              shape.length(double(step) / kSteps, double(step + 1) / kSteps));
    }

    /// At a share of the leg. The velocity is for a leg of one second.
    State at(double share) const {
        if (lengths.empty()) return shape.at(share);
        const double wanted = share * lengths.back();
        const auto next = std::upper_bound(lengths.begin() + 1, lengths.end() - 1, wanted);
        const double step = 1.0 / double(lengths.size() - 1);
        const double first = double(next - lengths.begin() - 1) * step;
        double low = first;
        double high = first + step;
        for (int halving = 0; halving < 28; ++halving) {
            const double middle = (low + high) / 2;
            (*(next - 1) + shape.length(first, middle) < wanted ? low : high) = middle;
        }
        const State state = shape.at((low + high) / 2);
        return {state.position, state.velocity * (lengths.back() / std::max(state.velocity.size(), 1e-30))};
    }
};

/// The velocity at a key between two legs that both travel.
Vector velocity_between(const Leg& in, const Leg& out) {
    const double slower = std::min(in.mean.size(), out.mean.size());
    // Past three times a leg's mean speed, a cubic overshoots its end.
    const double limit = 3 * slower;
    if (in.segment == Key::Segment::straight) return in.mean.at_most(limit);
    if (out.segment == Key::Segment::straight) return out.mean.at_most(limit);
    // The parabola through the three keys, stretched so that keys on a circle give that circle.
    const Vector parabola = (in.mean * out.span + out.mean * in.span) * (1 / (in.span + out.span));
    const double turn = in.mean.dot(out.mean) / (in.mean.size() * out.mean.size());
    const double half = std::sqrt((1 + std::max(turn, 0.0)) / 2);
    return (parabola * (2 / (half * (1 + half)))).at_most(limit);
}

std::vector<Leg> shape_legs(const source::SoundSource& source, bool wraps) {
    const std::vector<Key>& keys = source.keys;
    std::vector<Leg> legs;
    for (std::size_t index = 0; index + 1 < keys.size(); ++index) {
        const Vector chord = Vector::of(keys[index + 1].position) - Vector::of(keys[index].position);
        const double span = std::max(
            source.constant_speed ? chord.size() : keys[index + 1].time - keys[index].time - keys[index].hold,
            1e-9);
        legs.push_back({keys[index].segment, span, chord * (1 / span)});
    }
    for (std::size_t index = 0; index < legs.size(); ++index) {
        Leg& leg = legs[index];
        Vector from = leg.mean;
        Vector to = leg.mean;
        if (leg.segment == Key::Segment::smooth && leg.travels()) {
            const Leg& before = legs[(index + legs.size() - 1) % legs.size()];
            const Leg& after = legs[(index + 1) % legs.size()];
            const bool joins_before = (index > 0 || wraps) && before.travels();
            const bool joins_after = (index + 1 < legs.size() || wraps) && after.travels();
            if (joins_before) from = velocity_between(before, leg);
            if (joins_after) to = velocity_between(leg, after);
            // A free end does not accelerate.
            if (!joins_before) from = (leg.mean * 3 - to) * 0.5;
            if (!joins_after) to = (leg.mean * 3 - from) * 0.5;
        }
        leg.shape = Cubic::between({Vector::of(keys[index].position), from * leg.span},
                                   {Vector::of(keys[index + 1].position), to * leg.span}, 1);
        if (source.constant_speed && leg.travels()) leg.measure();
    }
    return legs;
}

/// Legs that travel share their time by length. Holds, jumps and legs that stand still keep theirs.
std::vector<double> arrivals_of(const std::vector<Key>& keys, const std::vector<Leg>& legs) {
    const auto own_span = [&](std::size_t leg) {
        return keys[leg + 1].time - keys[leg].time - keys[leg].hold;
    };
    double seconds = 0;
    double metres = 0;
    for (std::size_t leg = 0; leg < legs.size(); ++leg) {
        if (legs[leg].lengths.empty()) continue;
        seconds += own_span(leg);
        metres += legs[leg].lengths.back();
    }
    std::vector<double> arrivals;
    for (const Key& key : keys) arrivals.push_back(key.time);
    for (std::size_t leg = 0; metres > 0 && leg + 1 < legs.size(); ++leg) {
        const double span =
            legs[leg].lengths.empty() ? own_span(leg) : seconds * legs[leg].lengths.back() / metres;
        arrivals[leg + 1] = std::min(arrivals[leg] + keys[leg].hold + span, keys.back().time);
    }
    return arrivals;
}

/// The share of the way at a share of the time, and its slope. An end that is not eased keeps its speed.
std::pair<double, double> eased(Key::Ease ease, double s) {
    const double from = ease == Key::Ease::in || ease == Key::Ease::in_out ? 0 : 1;
    const double to = ease == Key::Ease::out || ease == Key::Ease::in_out ? 0 : 1;
    const State state = Cubic::between({{0}, {from}}, {{1}, {to}}, 1).at(s);
    return {state.position.x, state.velocity.x};
}

class PieceList {
public:
    void add(double start, const Cubic& cubic) {
        // Rounding may leave a piece no time at all.
        while (!pieces.empty() && pieces.back().start >= start) pieces.pop_back();
        const auto& [a, b, c, d] = cubic.terms;
        pieces.push_back({start, {a.floats(), b.floats(), c.floats(), d.floats()}, jumps, 0});
    }

    void fit(const std::function<State(double)>& exact, double from, double to, int halvings) {
        const Cubic cubic = Cubic::between(exact(from), exact(to), to - from);
        const auto strays = [&](double share) {
            const double t = (to - from) * share;
            return (cubic.at(t).position - exact(from + t).position).size() > kTolerance / 2;
        };
        if (halvings == 0 || !std::ranges::any_of(std::array{0.25, 0.5, 0.75}, strays))
            return add(from, cubic);
        fit(exact, from, (from + to) / 2, halvings - 1);
        fit(exact, (from + to) / 2, to, halvings - 1);
    }

    std::vector<format::Piece> pieces;
    std::uint32_t jumps = 0;
};

}  // namespace

Motion Curve::sample(double time) const {
    return sample_pieces(pieces, repeat, closed, time);
}

bool is_closed(std::span<const Key> keys) {
    return length(keys.back().position - keys.front().position) <= kTolerance;
}

Curve make_curve(const source::SoundSource& source) {
    const std::vector<Key>& keys = source.keys;
    const bool closed = is_closed(keys);
    const std::vector<Leg> legs = shape_legs(source, closed && source.repeat == Repeat::loop);
    const std::vector<double> arrivals = arrivals_of(keys, legs);
    PieceList list;
    for (std::size_t index = 0; index < keys.size(); ++index) {
        const Key& key = keys[index];
        const Cubic rest{{Vector::of(key.position)}};
        const double leaves = arrivals[index] + key.hold;
        list.add(arrivals[index], rest);
        if (index == legs.size()) {
            list.add(leaves, rest);
            break;
        }
        const Leg& leg = legs[index];
        const double span = arrivals[index + 1] - leaves;
        if (leg.travels() && span > source::kLeastKeyGap / 4) {
            const auto exact = [&](double time) {
                const auto [share, slope] = eased(key.ease, (time - leaves) / span);
                const State state = leg.at(share);
                return State{state.position, state.velocity * (slope / span)};
            };
            list.fit(exact, leaves, arrivals[index + 1], kMaxHalvings);
        } else if (keys[index + 1].position != key.position) {
            ++list.jumps;
        }
    }
    return {std::move(list.pieces), arrivals, source.repeat, closed};
}

}  // namespace ovenbird::sound
