#include "runtime/src/senses/senses.h"

#include <numbers>

#include "runtime/src/core/object.h"
#include "runtime/src/nav/data.h"

namespace ovenbird::senses {

namespace {

void follow_gates(SensesData& senses) {
    const nav::Overlay* game = senses.settings.overlay;
    if (game == nullptr || std::exchange(senses.revision, game->revision()) == game->revision()) return;
    for (std::uint32_t gate = 0; gate < senses.gate_count; ++gate) {
        senses.gates.set_gate_open(gate, game->gate_open(gate));
    }
}

/// Whether the ground between two points rises into the line between eyes above them.
bool behind_a_crest(const SensesData& senses, nav::Location at, Vec3 target, float eye_height) {
    constexpr float kStride = 2;
    constexpr float kMaxSamples = 16;
    const Vec3 start = at.position;
    const float samples = std::min(std::ceil(plan_length(target - start) / kStride), kMaxSamples);
    for (float sample = 1; sample < samples; ++sample) {
        const Vec3 on_line = start + (target - start) * (sample / samples);
        at = senses.mesh.raycast(at, on_line, &senses.gates).end;
        if (at.position.y > on_line.y + eye_height) return true;
    }
    return false;
}

bool clear_along_mesh(const SensesData& senses, const Observer& observer, Vec3 target) {
    const nav::AgentInfo agent = senses.mesh.agent();
    nav::RayHit hit = senses.mesh.raycast(observer.location, target, &senses.gates);
    if (hit.blocked) {
        // The mesh stops a radius short of each wall, and someone may stand in that margin.
        const nav::Location beside = senses.mesh.nearest(target, {agent.radius, agent.climb}, &senses.open);
        if (!beside || plan_length(beside.position - target) < 1e-3F) return false;
        hit = senses.mesh.raycast(observer.location, beside.position, &senses.gates);
        if (!hit.end || plan_length(beside.position - hit.end.position) > 0.01F) return false;
    }
    // A target in mid-jump is seen, but not one on the floor above or below.
    const float above = target.y - hit.end.position.y;
    if (above < -agent.climb || above >= agent.height) return false;
    return !behind_a_crest(senses, observer.location, target, observer.sight.eye_height);
}

/// Gives an infinite distance when there is no way.
Heard find_way(SensesData& senses, const nav::Location& listener, const nav::Location& source,
               const nav::Overlay& overlay) {
    std::array<nav::PathPoint, 2> points;
    const nav::PathResult path = senses.query.find_path(
        listener, source, points, {.overlay = &overlay, .exact = true, .allow_partial = false});
    if (path.status != nav::PathStatus::complete) return {.distance = nav::kForbidden};
    // Paths are measured from above, which would make stairs too short.
    const float rise = source.position.y - listener.position.y;
    return {.distance = std::sqrt(path.length * path.length + rise * rise), .from = points[1].position};
}

}  // namespace

Result<Senses> Senses::create(const nav::Asset& asset, nav::Mesh mesh, const SensesSettings& settings,
                              const Allocator& allocator) {
    if (!(settings.gate_muffling >= 0)) return Status::invalid_argument;
    Result<nav::Query> query = nav::Query::create(mesh, {}, allocator);
    Result<nav::Overlay> open = nav::Overlay::create(asset, allocator);
    Result<nav::Overlay> gates = nav::Overlay::create(asset, allocator);
    if (!query || !open || !gates) return Status::out_of_memory;
    for (nav::Overlay* overlay : {&*open, &*gates}) {
        for (std::uint32_t link = 0; link < asset.link_count(); ++link)
            overlay->set_link_enabled(link, false);
        for (std::uint32_t area = 0; area < asset.area_count(); ++area) overlay->set_area_cost(area, 1);
    }
    for (std::uint32_t gate = 0; gate < asset.gate_count(); ++gate) open->set_gate_open(gate, true);
    auto* data = create_object<SensesData>(allocator, allocator, settings, mesh, *std::move(query),
                                           *std::move(open), *std::move(gates), asset.gate_count());
    if (data == nullptr) return Status::out_of_memory;
    return Senses(data);
}

Senses::Senses(Senses&& other) noexcept : data_(std::exchange(other.data_, nullptr)) {}

Senses& Senses::operator=(Senses&& other) noexcept {
    std::swap(data_, other.data_);
    return *this;
}

Senses::~Senses() {
    if (data_ != nullptr) destroy_object(data_->allocator, data_);
}

float Senses::see(const Observer& observer, Vec3 target) {
    const Sight& sight = observer.sight;
    const Vec3 to = target - observer.location.position;
    const float distance = length(to);
    if (!observer.location || !std::isfinite(distance) || !(distance <= sight.range)) return 0;

    const Vec3 forward = observer.forward;
    const float off_axis =
        std::atan2(std::abs(forward.x * to.z - forward.z * to.x), forward.x * to.x + forward.z * to.z);
    const float half_angle = sight.angle * (std::numbers::pi_v<float> / 360);
    if (!(off_axis <= half_angle) && !(distance <= sight.all_round)) return 0;

    if (data_->settings.line_of_sight != nullptr) {
        const Vec3 up{0, sight.eye_height, 0};
        if (!data_->settings.line_of_sight(data_->settings.user, observer.location.position + up,
                                           target + up))
            return 0;
    } else {
        follow_gates(*data_);
        if (!clear_along_mesh(*data_, observer, target)) return 0;
    }
    const float aside = off_axis < half_angle ? off_axis / half_angle : 1;
    const float away = distance < sight.range ? distance / sight.range : 1;
    return (1 - aside * aside / 2) * (1 - away / 2);
}

Heard Senses::hear(const nav::Location& listener, const Noise& noise, float keenness) {
    constexpr nav::Snap kSourceSnap{.sideways = 2, .vertical = 3};
    SensesData& senses = *data_;
    const float range = noise.range * keenness;
    if (!listener || !(keenness > 0) || !(length(noise.position - listener.position) < range)) return {};
    const nav::Location source = senses.mesh.nearest(noise.position, kSourceSnap, &senses.open);
    if (!source) return {};

    follow_gates(senses);
    // A door that slams is heard on both sides.
    const std::uint32_t own_gate = senses.mesh.polygon(source.polygon).gate;
    const bool was_open = senses.gates.gate_open(own_gate);
    senses.gates.set_gate_open(own_gate, true);
    Heard heard = find_way(senses, listener, source, senses.gates);
    senses.gates.set_gate_open(own_gate, was_open);

    const float muffling = senses.settings.gate_muffling;
    if (senses.gate_count > 0 &&
        length(source.position - listener.position) + muffling < std::min(heard.distance, range)) {
        Heard muffled = find_way(senses, listener, source, senses.open);
        muffled.distance += muffling;
        if (muffled.distance < heard.distance) heard = muffled;
    }
    heard.distance += plan_length(noise.position - source.position);
    if (!(heard.distance < range)) return {};
    if (heard.from == source.position) heard.from = noise.position;
    heard.loudness = 1 - heard.distance / range;
    return heard;
}

}  // namespace ovenbird::senses
