#include "editor/race/track_edits.h"

#include <charconv>

namespace ovenbird::editor {
namespace {

using source::TrackFile;
using source::TrackPoint;
using track::Chain;

constexpr double kUsualSide = 6;
constexpr double kSoftWidths = 4;  // How far along the road a soft edit reaches.
constexpr std::size_t kPinStride = 12;

double to_millimetres(double metres) {
    return std::round(metres * 1000) / 1000 + 0.0;
}

/// How much of an edit each point of a list takes.
std::vector<double> shares_of(const TrackFile& track, const std::string& list,
                              const std::set<std::size_t>& picked, bool soft, bool closed) {
    const TrackPoints& points = *points_in(track, list);
    const Chain chain{points.size(), closed && list != kPitList};
    std::vector<double> shares(points.size());
    for (const std::size_t index : picked) {
        shares[index] = 1;
        if (!soft || list == kPitList || list.find('#') != std::string::npos) continue;
        const double width = side_width(track, {list, index}, 1) + side_width(track, {list, index}, -1);
        for (const std::ptrdiff_t way : {1, -1}) {
            double distance = 0;
            for (std::size_t from = index, to = chain.at(from, way); to != from && !picked.contains(to);
                 from = to, to = chain.at(to, way)) {
                const double gap = norm(place_of(points[to]) - place_of(points[from]));
                const double far = (distance += gap) / (kSoftWidths * width);
                if (gap > width || !(far < 1)) break;
                shares[to] = std::max(shares[to], std::pow(1 - far * far, 3));
            }
        }
    }
    return shares;
}

}  // namespace

std::string pin_list(const std::string& pin_id) {
    return pin_id + "#pin";
}

std::vector<std::string> point_lists(const TrackFile& track) {
    std::vector<std::string> lists{kRoadList, "left", "right", kPitList};
    for (const source::TrackPin& pin : track.pins) lists.push_back(pin_list(pin.id));
    return lists;
}

TrackPoints* points_in(TrackFile& track, const std::string& list) {
    return const_cast<TrackPoints*>(points_in(std::as_const(track), list));
}

const TrackPoints* points_in(const TrackFile& track, const std::string& list) {
    if (list == kRoadList) return &track.points;
    if (list == kPitList) return &track.pit_lane;
    if (list == "left") return &track.left_edge;
    if (list == "right") return &track.right_edge;
    for (const source::TrackPin& pin : track.pins) {
        if (list == pin_list(pin.id)) return &pin.points;
    }
    return nullptr;
}

std::optional<TrackSpot> spot_named(const TrackFile& track, const std::string& id) {
    const std::size_t mark = id.rfind('#');
    if (mark == std::string::npos) return std::nullopt;
    std::size_t number = 0;
    std::from_chars(id.data() + mark + 1, id.data() + id.size(), number);
    const TrackPoints* points = points_in(track, id.substr(0, mark));
    if (points == nullptr || number == 0 || number > points->size()) return std::nullopt;
    return TrackSpot{id.substr(0, mark), number - 1};
}

TrackPicks picks_of(const TrackFile& track, const std::vector<std::string>& ids) {
    TrackPicks picks;
    for (const std::string& id : ids) {
        if (const std::optional<TrackSpot> spot = spot_named(track, id))
            picks[spot->list].insert(spot->index);
        const TrackPoints* pinned = points_in(track, pin_list(id));
        for (std::size_t index = 0; pinned != nullptr && index < pinned->size(); ++index)
            picks[pin_list(id)].insert(index);
    }
    return picks;
}

double side_width(const TrackFile& track, const TrackSpot& spot, int side) {
    const TrackPoint& point = (*points_in(track, spot.list))[spot.index];
    double usual = track.settings.width.value_or(2 * kUsualSide) / 2;
    if (spot.list == kPitList) {
        // As the baker: half as wide as the road mostly is.
        std::vector<double> widths{2 * usual};
        if (!track.points.empty()) widths.clear();
        for (const TrackPoint& on_road : track.points)
            widths.push_back(on_road.left.value_or(usual) + on_road.right.value_or(usual));
        std::ranges::sort(widths);
        usual = widths[widths.size() / 2] / 4;
    }
    return (side > 0 ? point.left : point.right).value_or(usual);
}

track::Point normal_of(const TrackFile& track, const TrackSpot& spot, bool closed) {
    const TrackPoints& points = *points_in(track, spot.list);
    const Chain chain{points.size(), closed && spot.list != kPitList};
    const track::Point at = place_of(points[spot.index]);
    const track::Point behind = at - place_of(points[chain.before(spot.index)]);
    const track::Point ahead = place_of(points[chain.next(spot.index)]) - at;
    if (chain.is_end(spot.index)) return left_of(unit_of(behind + ahead));
    return left_of(unit_of(unit_of(behind) * norm(ahead) + unit_of(ahead) * norm(behind)));
}

void move_points(TrackFile& track, const TrackPicks& picks, track::Point by, bool soft, bool closed) {
    for (const auto& [list, picked] : picks) {
        const std::vector<double> shares = shares_of(track, list, picked, soft, closed);
        TrackPoints& points = *points_in(track, list);
        for (std::size_t index = 0; index < points.size(); ++index) {
            if (shares[index] == 0) continue;
            points[index].x = to_millimetres(points[index].x + by.x * shares[index]);
            points[index].y = to_millimetres(points[index].y + by.y * shares[index]);
        }
    }
}

void widen_points(TrackFile& track, const TrackPicks& picks, int side, double by, bool soft, bool closed) {
    for (const auto& [list, picked] : picks) {
        if (list != kRoadList && list != kPitList) continue;
        const std::vector<double> shares = shares_of(track, list, picked, soft, closed);
        for (std::size_t index = 0; index < shares.size(); ++index) {
            if (shares[index] == 0) continue;
            const double width = side_width(track, {list, index}, side) + by * shares[index];
            TrackPoint& point = (*points_in(track, list))[index];
            (side > 0 ? point.left : point.right) =
                to_millimetres(std::clamp(width, 0.0, source::kTrackSideRange.high));
        }
    }
}

void insert_point(TrackFile& track, const TrackSpot& spot, track::Point at) {
    TrackPoints& points = *points_in(track, spot.list);
    TrackPoint point;
    if (!points.empty()) {
        point = points[std::max<std::size_t>(spot.index, 1) - 1];
        const TrackPoint& after = points[std::min(spot.index, points.size() - 1)];
        const double behind = norm(at - place_of(point));
        const double share = behind / std::max(behind + norm(at - place_of(after)), 1e-9);
        const auto blend = [&](double from, double to) { return to_millimetres(std::lerp(from, to, share)); };
        point.height = blend(point.height, after.height);
        point.bank = blend(point.bank, after.bank);
        if (point.left && after.left) point.left = blend(*point.left, *after.left);
        if (point.right && after.right) point.right = blend(*point.right, *after.right);
    } else if (spot.list == kRoadList && !track.settings.width) {
        point.left = point.right = kUsualSide;
    }
    point.x = to_millimetres(at.x);
    point.y = to_millimetres(at.y);
    points.insert(points.begin() + static_cast<std::ptrdiff_t>(spot.index), point);
}

void remove_points(TrackFile& track, const TrackPicks& picks) {
    for (const auto& [list, picked] : picks) {
        TrackPoints kept;
        TrackPoints& points = *points_in(track, list);
        for (std::size_t index = 0; index < points.size(); ++index) {
            if (!picked.contains(index)) kept.push_back(points[index]);
        }
        points = std::move(kept);
    }
    std::erase_if(track.pins, [](const source::TrackPin& pin) { return pin.points.empty(); });
    if (track.left_edge.empty() || track.right_edge.empty()) track.left_edge = track.right_edge = {};
}

std::string free_track_id(const TrackFile& track, const std::string& wanted) {
    std::string id = wanted;
    for (int number = 2; std::ranges::count(track.cars, id, &source::TrackCar::id) +
                             std::ranges::count(track.pins, id, &source::TrackPin::id) >
                         0;
         ++number)
        id = wanted + "-" + std::to_string(number);
    return id;
}

source::TrackPin pin_of(const track::TimedLine& line, std::size_t first, std::size_t count) {
    source::TrackPin pin;
    const std::size_t spans = (count + kPinStride - 2) / kPinStride;
    for (std::size_t span = 0; span <= spans; ++span) {
        const track::Point at =
            line.points[(first + (count - 1) * span / std::max<std::size_t>(spans, 1)) % line.points.size()];
        pin.points.push_back({.x = to_millimetres(at.x), .y = to_millimetres(at.y)});
    }
    return pin;
}

}  // namespace ovenbird::editor
