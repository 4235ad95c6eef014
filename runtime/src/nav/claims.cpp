#include "runtime/src/nav/beliefs.h"
#include "runtime/src/nav/saved_state.h"

namespace ovenbird::nav {
namespace {

double places_at(const AssetData& asset, std::uint32_t node) {
    const stored::Range range = asset.nodes[node].properties;
    for (const stored::Property& property : asset.properties.subspan(range.first, range.count)) {
        const bool is_number = property.type == static_cast<std::uint64_t>(PropertyInfo::Type::number);
        if (is_number && asset.string(property.key) == "places") return property.number;
    }
    return 1;
}

Claim* find_claim(ClaimsData& data, std::uint32_t node, std::uint32_t owner) {
    for (Claim& claim : data.claims.items()) {
        if (claim.node == node && claim.owner == owner) return &claim;
    }
    return nullptr;
}

bool is_valid(const Leg& leg) {
    return is_position(leg.from) && is_position(leg.to) && is_size(leg.width) && leg.width > 0 &&
           is_cost_or_forbidden(leg.extra_cost) && leg.owner != kNone && leg.seconds > 0;
}

/// Calls `use` with each leg of the lane along a path.
template <class Use>
void lay_lane(std::span<const PathPoint> path, Leg leg, float free_ends, const Use& use) {
    const auto step = [&](std::size_t to) { return path[to].position - path[to - 1].position; };
    float whole = 0;
    for (std::size_t to = 1; to < path.size(); ++to) whole += plan_length(step(to));
    float walked = 0;
    for (std::size_t to = 1; to < path.size(); ++to) {
        const float size = plan_length(step(to));
        const float start = std::exchange(walked, walked + size);
        // Each leg reaches past its corners, so that the lane has no gap at a turn.
        const float first = std::max(-leg.width / 2, free_ends - start);
        const float last = std::min(size + leg.width / 2, whole - free_ends - start);
        if (!(size > 0 && first < std::min(last, size) && last > 0)) continue;
        const auto point_at = [&](float metres) {
            Vec3 point = path[to - 1].position + step(to) * (metres / size);
            point.y = path[to - 1].position.y + step(to).y * std::clamp(metres / size, 0.0F, 1.0F);
            return point;
        };
        leg.from = point_at(first);
        leg.to = point_at(last);
        use(leg);
    }
}

}  // namespace

Result<Claims> Claims::create(const Asset& asset, const ClaimsLimits& limits, const Allocator& allocator) {
    if (limits.legs > kMaxReservedLegs) return Status::invalid_argument;
    Claims claims(create_data<ClaimsData>(allocator));
    if (claims.data_ == nullptr || !claims.data_->claims.buffer.allocate(allocator, limits.claims) ||
        !claims.data_->legs.buffer.allocate(allocator, limits.legs)) {
        return Status::out_of_memory;
    }
    claims.data_->asset = &asset.data();
    return claims;
}

Claims::Claims(Claims&& other) noexcept : data_(std::exchange(other.data_, nullptr)) {}

Claims& Claims::operator=(Claims&& other) noexcept {
    std::swap(data_, other.data_);
    return *this;
}

Claims::~Claims() {
    destroy_data(data_);
}

bool Claims::claim(std::uint32_t node, std::uint32_t owner, float seconds) {
    if (owner == kNone || !(seconds > 0) || !is_free(node, owner)) return false;
    Claim* held = find_claim(*data_, node, owner);
    if (held != nullptr) held->seconds = seconds;
    return held != nullptr || data_->claims.add({node, owner, seconds});
}

bool Claims::release(std::uint32_t node, std::uint32_t owner) {
    return data_->claims.remove_if(
        [&](const Claim& claim) { return claim.node == node && claim.owner == owner; });
}

void Claims::release_all(std::uint32_t owner) {
    data_->claims.remove_if([&](const Claim& claim) { return claim.owner == owner; });
    data_->legs.remove_if([&](const Leg& leg) { return leg.owner == owner; });
}

bool Claims::is_free(std::uint32_t node, std::uint32_t owner) const {
    if (node >= data_->asset->nodes.size()) return false;
    std::uint32_t holders = 0;
    for (const Claim& claim : data_->claims.items()) {
        if (claim.node != node) continue;
        if (claim.owner == owner) return true;
        ++holders;
    }
    return holders + 1 <= places_at(*data_->asset, node);
}

std::uint32_t Claims::holder(std::uint32_t node, std::uint32_t index) const {
    for (const Claim& claim : data_->claims.items()) {
        if (claim.node == node && index-- == 0) return claim.owner;
    }
    return kNone;
}

bool Claims::reserve_nodes(std::span<const std::uint32_t> route, std::uint32_t owner, float seconds) {
    if (owner == kNone || !(seconds > 0)) return false;
    const auto inner = route.size() > 2 ? route.subspan(1, route.size() - 2) : route.first(0);
    std::size_t count = data_->claims.count;
    for (const std::uint32_t node : inner) {
        if (!is_free(node, owner)) return false;
        count += find_claim(*data_, node, owner) == nullptr ? 1 : 0;
    }
    if (count > data_->claims.buffer.size()) return false;
    for (const std::uint32_t node : inner) {
        const Claim* held = find_claim(*data_, node, owner);
        claim(node, owner, held != nullptr ? std::max(held->seconds, seconds) : seconds);
    }
    return true;
}

Status Claims::reserve_path(std::span<const PathPoint> path, std::uint32_t owner,
                            const Reservation& reservation) {
    const Leg model{{}, {}, reservation.width, reservation.extra_cost, owner, reservation.seconds};
    bool valid = is_valid(model) && is_size(reservation.free_ends);
    for (const PathPoint& point : path) valid &= is_position(point.position);
    std::size_t count = 0;
    lay_lane(path, model, reservation.free_ends, [&](const Leg& leg) {
        valid &= is_valid(leg);
        ++count;
    });
    if (!valid) return Status::invalid_argument;
    for (const Leg& leg : data_->legs.items()) count += leg.owner != owner ? 1 : 0;
    if (count > data_->legs.buffer.size()) return Status::out_of_memory;
    data_->legs.remove_if([&](const Leg& leg) { return leg.owner == owner; });
    lay_lane(path, model, reservation.free_ends, [&](const Leg& leg) { data_->legs.add(leg); });
    return Status::ok;
}

void Claims::advance(float seconds) {
    data_->claims.advance(seconds);
    data_->legs.advance(seconds);
}

std::size_t Claims::save(std::span<std::byte> out) const {
    const AssetData& asset = *data_->asset;
    return write_state(stored::kSavedClaims, out, [&](StateWriter& writer) {
        for (const Claim& claim : data_->claims.items())
            writer.entry(Entry::claim, asset.string(asset.nodes[claim.node].id),
                         Claim{0, claim.owner, claim.seconds});
        for (const Leg& leg : data_->legs.items()) writer.entry(Entry::leg, {}, leg);
    });
}

RestoreReport Claims::restore(std::span<const std::byte> saved) {
    StateReader reader(saved, stored::kSavedClaims);
    while (reader.next()) {
        if (reader.is(Entry::claim)) reader.require(reader.value<Claim>().seconds > 0);
        if (reader.is(Entry::leg)) reader.require(is_valid(reader.value<Leg>()));
    }
    if (!reader.rewind()) return reader.report;
    data_->claims.count = data_->legs.count = 0;
    while (reader.next()) {
        bool kept = true;
        if (reader.is(Entry::claim)) {
            const std::uint32_t node = reader.find(*data_->asset, data_->asset->nodes);
            const auto held = reader.value<Claim>();
            kept = node == kNone || claim(node, held.owner, held.seconds);
        } else if (reader.is(Entry::leg)) {
            kept = data_->legs.add(reader.value<Leg>());
        }
        reader.report.dropped += kept ? 0 : 1;
    }
    return reader.report;
}

}  // namespace ovenbird::nav
