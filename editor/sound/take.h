// A performance as it is recorded: a point every 10 ms, however unevenly the hand's news arrives.
#pragma once

#include "bakers/sound/tracks.h"

namespace ovenbird::editor {

class Take {
public:
    static constexpr double kLongest = 600;  ///< Seconds.

    Take(double start, Vec3 position);

    /// The hand has moved evenly to here by this time. The take follows it, with the jitter smoothed away.
    void advance(double time, Vec3 hand);
    /// Goes on until it has caught up with the hand.
    void finish();

    const std::vector<motion::Point>& points() const { return points_; }
    sound::Motion motion() const;
    double seconds() const { return points_.back().time - points_.front().time; }

    /// The source with its path replaced from the take's start on.
    source::SoundSource applied_to(source::SoundSource source, float tolerance) const;

private:
    std::vector<motion::Point> points_;
    double time_;
    Vec3 hand_;
    Vec3 smoothed_;
};

}  // namespace ovenbird::editor
