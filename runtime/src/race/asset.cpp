#include "runtime/src/core/asset_view.h"
#include "runtime/src/race/parts.h"

namespace ovenbird::race {
namespace {

using format::Point;

constexpr float kFar = 1e7F;
constexpr float kFast = 1000;

constexpr bool within(double value, double low, double high) {
    return value >= low && value <= high;
}

bool holds(std::span<const char> text, baked::StringRef string) {
    const std::uint64_t end = std::uint64_t{string.offset} + string.size;
    return end < text.size() && text[static_cast<std::size_t>(end)] == '\0';
}

bool is_valid(const Point& point) {
    const auto far = [](float value, float most) { return !(std::abs(value) <= most); };
    return within(point.x, -kFar, kFar) && within(point.y, -kFar, kFar) &&
           !(far(point.z, kFar) || far(point.distance, kFar) || far(point.road_distance, kFar) ||
             far(squared(point.along_x) + squared(point.along_y) - 1, 0.01F) || far(point.curvature, 1e5F) ||
             far(point.room_left, kFar) || far(point.room_right, kFar) || far(point.bank, 1.5F) ||
             far(point.slope, 100) || far(point.dip, 1e3F)) &&
           point.speed >= 0 && point.speed <= kFast && point.grip >= 0.005F && point.grip <= 20;
}

bool is_line(std::span<const Point> points) {
    if (points.size() < 2 || points.size() > format::kMaxPoints || points[0].distance != 0) return false;
    const Point* before = nullptr;
    for (const Point& point : points) {
        if (!is_valid(point)) return false;
        if (before != nullptr &&
            (point.distance - before->distance < 1e-6F || point.road_distance < before->road_distance))
            return false;
        before = &point;
    }
    return true;
}

bool is_valid(const format::Class& car) {
    const auto is_size = [](float size) { return within(size, 0.005, 100); };
    bool valid = within(car.mass, 0.005, 1e6) && within(car.power, 0.005, 1e8) && within(car.drag, 0, 1e4) &&
                 within(car.top_speed, 0.1, kFast) && is_size(car.width) && is_size(car.length) &&
                 is_size(car.wheelbase) && within(car.mass_height, 0, 100) &&
                 within(car.front_weight, 0.1, 0.9) && within(car.max_steer, 0.005, 1.5) &&
                 within(car.peak_slip, 0.005, 1) && car.drive <= static_cast<std::uint32_t>(Drive::rear);
    for (const float gain :
         std::bit_cast<std::array<float, sizeof(format::Gains) / sizeof(float)>>(car.gains))
        valid = valid && within(gain, -1e3, 1e3);
    for (const float time : {car.lap_time, car.first_guess_lap_time, car.driven_lap_time, car.left_lap_time,
                             car.right_lap_time, car.untuned_lap_time})
        valid = valid && within(time, 0, 1e9);
    return valid;
}

bool is_table(std::span<const Grip> rows) {
    float speed = -1;
    for (const Grip& row : rows) {
        if (!within(row.speed, 0, kFar) || row.speed <= speed || !within(row.lateral, 0.1, 1000) ||
            !within(row.braking, 0.1, 1000) || !within(row.traction, 0.1, 1000)) {
            return false;
        }
        speed = row.speed;
    }
    return rows.size() <= format::kMaxGripRows;
}

constexpr std::array kRouteTags{format::kRacing, format::kLeft, format::kRight, format::kPit};

bool has_valid_arrays(const AssetView& view, std::uint32_t index) {
    for (const baked::Tag tag : kRouteTags) {
        const auto points = view.array<Point>(tag, index);
        if (!points || !((points->empty() && tag != format::kRacing) || is_line(*points))) return false;
    }
    const std::size_t count = view.array<Point>(format::kRacing, index)->size();
    const auto grip = view.array<Grip>(format::kGrip, index);
    const auto targets = view.array<float>(format::kTargets, index);
    const auto lanes = view.array<format::Lane>(format::kLanes, index);
    if (!grip || !is_table(*grip) || !targets || targets->size() != count || !lanes ||
        lanes->size() != 2 * count)
        return false;
    for (const float target : *targets) {
        if (!within(target, 0, kFast)) return false;
    }
    for (const format::Lane& lane : *lanes) {
        if (!within(lane.offset, -kFar, kFar) || !within(lane.turn, -1.5, 1.5) ||
            !within(lane.curvature, -1e5, 1e5) || !within(lane.target, 0, kFast)) {
            return false;
        }
    }
    return true;
}

}  // namespace

static_assert(sizeof(Grip) == 4 * sizeof(float), "grip tables are read in place");

Result<Asset> Asset::open(std::span<const std::byte> bytes) {
    const Result<AssetView> view = AssetView::open(bytes, format::kKind, format::kVersion);
    if (!view) return view.status();
    const std::span<const char> text = *view->array<char>(format::kText);
    const auto tracks = view->array<format::Track>(format::kTrack);
    const auto road = view->array<Point>(format::kRoad);
    const auto classes = view->array<format::Class>(format::kClasses);
    if (!tracks || tracks->size() != 1 || !road || !is_line(*road) || !classes || classes->empty() ||
        classes->size() > format::kMaxClasses) {
        return Status::malformed;
    }
    const format::Track& track = tracks->front();
    if (!holds(text, track.name) || !within(track.origin_x, -1e12, 1e12) ||
        !within(track.origin_y, -1e12, 1e12) || !within(track.margin, 0, kFar) ||
        !within(track.pit_speed_limit, 0, kFast)) {
        return Status::malformed;
    }
    Asset asset;
    asset.class_count_ = static_cast<std::uint32_t>(classes->size());
    for (std::uint32_t index = 0; index < asset.class_count_; ++index) {
        const format::Class& stored = (*classes)[index];
        if (!holds(text, stored.id) || !is_valid(stored) || !has_valid_arrays(*view, index))
            return Status::malformed;
    }
    const bool closed = (track.flags & format::kClosed) != 0;
    asset.view_ = std::bit_cast<decltype(view_)>(*view);
    asset.text_ = text.data();
    asset.track_ = &track;
    asset.classes_ = classes->data();
    asset.road_ = Parts::line(*road, closed, closed ? road->back().distance : 0, &track);
    return asset;
}

std::string_view Asset::name() const {
    return {text_ + track_->name.offset, track_->name.size};
}

float Asset::margin() const {
    return track_->margin;
}

float Asset::pit_speed_limit() const {
    return track_->pit_speed_limit;
}

std::array<double, 2> Asset::origin() const {
    return {track_->origin_x, track_->origin_y};
}

CarClass Asset::car_class(std::uint32_t index) const {
    if (index >= class_count_) index = 0;
    const AssetView view = std::bit_cast<AssetView>(view_);
    const format::Class& stored = classes_[index];
    CarClass result;
    result.id_ = {text_ + stored.id.offset, stored.id.size};
    result.car_ = {stored.mass,
                   stored.power,
                   stored.drag,
                   stored.top_speed,
                   stored.width,
                   stored.length,
                   stored.wheelbase,
                   stored.mass_height,
                   stored.front_weight,
                   stored.max_steer,
                   stored.peak_slip,
                   static_cast<Drive>(stored.drive),
                   *view.array<Grip>(format::kGrip, index)};
    result.road_ = road_;
    for (std::size_t route = 0; route < kRouteTags.size(); ++route) {
        result.lines_[route] = Parts::line(*view.array<Point>(kRouteTags[route], index),
                                           road_.closed() && kRouteTags[route] != format::kPit,
                                           Parts::lap_length(road_), track_);
    }
    result.stored_ = &stored;
    result.gains_ = &stored.gains;
    result.targets_ = view.array<float>(format::kTargets, index)->data();
    result.lanes_ = view.array<format::Lane>(format::kLanes, index)->data();
    return result;
}

std::optional<CarClass> Asset::find_class(std::string_view id) const {
    for (std::uint32_t index = 0; index < class_count_; ++index) {
        const baked::StringRef stored = classes_[index].id;
        if (std::string_view(text_ + stored.offset, stored.size) == id) return car_class(index);
    }
    return std::nullopt;
}

float CarClass::lap_time(Route route) const {
    if (route == Route::left) return stored_->left_lap_time;
    if (route == Route::right) return stored_->right_lap_time;
    return route == Route::racing ? stored_->lap_time : 0;
}

float CarClass::first_guess_lap_time() const {
    return stored_->first_guess_lap_time;
}

float CarClass::driven_lap_time() const {
    return stored_->driven_lap_time;
}

float CarClass::untuned_lap_time() const {
    return stored_->untuned_lap_time;
}

float CarClass::target_speed(double distance) const {
    const Spot at = Parts::spot(line(), line().sample(distance).distance, 0);
    return mix(targets_[at.index], targets_[at.index + 1], at.share);
}

}  // namespace ovenbird::race
