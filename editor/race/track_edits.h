// Changes to a track's points, and the ids that the editor knows them by. They need no document or widget.
#pragma once

#include <map>
#include <set>

#include "bakers/race/corridor.h"

namespace ovenbird::editor {

using TrackPoints = std::vector<source::TrackPoint>;
/// Indices, by the name of their list.
using TrackPicks = std::map<std::string, std::set<std::size_t>>;

inline const std::string kRoadList = "point";
inline const std::string kPitList = "pit";

/// One point of one list.
struct TrackSpot {
    std::string list;
    std::size_t index = 0;

    std::string id() const { return source::track_point_id(list, index); }
};

inline track::Point place_of(const source::TrackPoint& point) {
    return {point.x, point.y};
}

std::string pin_list(const std::string& pin_id);
/// The road's, the edges', the pit lane's and each pin's.
std::vector<std::string> point_lists(const source::TrackFile& track);
/// Null for an unknown name.
TrackPoints* points_in(source::TrackFile& track, const std::string& list);
const TrackPoints* points_in(const source::TrackFile& track, const std::string& list);
std::optional<TrackSpot> spot_named(const source::TrackFile& track, const std::string& id);
/// A pin stands for all its points.
TrackPicks picks_of(const source::TrackFile& track, const std::vector<std::string>& ids);

/// To the left (`side` 1) or the right (-1), also where the point leaves it to the settings.
double side_width(const source::TrackFile& track, const TrackSpot& spot, int side);
/// Points to the left of the direction in which the points are listed.
track::Point normal_of(const source::TrackFile& track, const TrackSpot& spot, bool closed);

/// With `soft`, points that are closer together than the road is wide draw their neighbours along, since
/// moving one of a survey's alone would leave a spike.
void move_points(source::TrackFile& track, const TrackPicks& picks, track::Point by, bool soft, bool closed);
void widen_points(source::TrackFile& track, const TrackPicks& picks, int side, double by, bool soft,
                  bool closed);
/// Puts a point before `spot`, with the widths and height of its neighbours.
void insert_point(source::TrackFile& track, const TrackSpot& spot, track::Point at);
void remove_points(source::TrackFile& track, const TrackPicks& picks);

/// `wanted`, or that with a number if a car or a pin has it.
std::string free_track_id(const source::TrackFile& track, const std::string& wanted);
/// Holds `count` points of a line, from `first` on.
source::TrackPin pin_of(const track::TimedLine& line, std::size_t first, std::size_t count);

}  // namespace ovenbird::editor
