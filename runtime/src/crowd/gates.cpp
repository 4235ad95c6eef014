#include "runtime/src/crowd/data.h"
#include "runtime/src/nav/locate.h"

namespace ovenbird::crowd {
namespace {

/// Whether a body touches a polygon anywhere between here and where it could come to rest.
bool may_touch(const CrowdData& crowd, const Body& body, const nav::Face& face) {
    constexpr float kReaction = 0.1F;  // Seconds until a new path has it brake.
    constexpr float kMaxSamples = 64;
    const nav::MeshData& mesh = crowd.mesh.data();
    const auto within = [&](Vec3 position, float reach) {
        const nav::Point point = mesh.to_point(position);
        const nav::Point near = nav::nearest_in(face, point);
        return length(near - point) * mesh.profile.unit < reach &&
               std::abs(nav::height_in(face, near) - position.y) < crowd.profile.height + reach - body.radius;
    };
    const Flat run = body.velocity * (kReaction + length(body.velocity) / (2 * body.max_acceleration));
    if (!within(body.location.position, body.radius + length(run))) return false;
    if (within(body.location.position, body.radius)) return true;
    const float samples = std::min(std::ceil(2 * length(run) / body.radius), kMaxSamples);
    nav::Location at = body.location;
    for (float sample = 0; sample < samples && at; ++sample) {
        at = crowd.mesh.slide(at, at.position + raised(run * (1 / samples)), body.overlay);
        if (within(at.position, body.radius)) return true;
    }
    return false;
}

}  // namespace

std::uint32_t gate_behind(const Member& member, const nav::RayHit& hit, Flat direction) {
    constexpr float kBeyond = 0.02F;
    const CrowdData& crowd = member.crowd;
    if (!hit.blocked) return kNone;
    for (const Vec3 way : {raised(direction), hit.normal * -1}) {
        const nav::Location beyond = nav::find_nearest(crowd.mesh.data(), hit.end.position + way * kBeyond,
                                                       {kBeyond, crowd.profile.height / 2});
        const std::uint32_t gate = crowd.mesh.polygon(beyond.polygon).gate;
        if (crowd.mesh.data().rules(member.body.overlay).closed(gate)) return gate;
    }
    return kNone;
}

void stop_at_closed_gate(const Member& member) {
    const CrowdData& crowd = member.crowd;
    const nav::OverlayData& rules = crowd.mesh.data().rules(member.body.overlay);
    Walk& walk = member.agent.walk;
    Brief& brief = member.brief;
    if (rules.closed_gates == 0) return;
    nav::Location from{brief.points[0].position, brief.points[0].polygon};
    for (std::uint8_t leg = 0; leg + 1 < walk.count; ++leg) {
        nav::PathPoint& start = brief.points[leg];
        nav::PathPoint& end = brief.points[leg + 1];
        if (start.link != kNone) {
            const std::uint32_t own = crowd.asset->links[start.link].gate;
            const std::uint32_t gate = rules.closed(own) ? own : crowd.mesh.polygon(end.polygon).gate;
            from = {end.position, end.polygon};
            if (!rules.closed(gate)) continue;
            brief.gate = gate;
            start.link = kNone;
            end = start;
        } else {
            const nav::RayHit hit = crowd.mesh.raycast(from, end.position, member.body.overlay);
            // A corner's own polygon may be a closed gate's, from which a ray would be let out.
            from = hit.blocked ? nav::Location{end.position, end.polygon} : hit.end;
            brief.gate = gate_behind(member, hit, unit(flat(end.position - start.position)));
            if (brief.gate == kNone) continue;
            end = {hit.end.position, hit.end.polygon};
        }
        walk.count = leg + 2;
        walk.goes_on = false;
        walk.ending = Reason::closed_gate;
        walk.stand_off = brief.settings.gate_stand_off + member.body.radius;
        return;
    }
}

bool Crowd::safe_to_close(std::uint32_t gate) const {
    const CrowdData& crowd = *data_;
    if (gate >= crowd.asset->gates.size()) return false;
    for (std::uint32_t index = 0; index < crowd.limit; ++index) {
        if (!crowd.agents[index].on_link) continue;
        const Brief& brief = crowd.briefs[index];
        if (crowd.asset->links[brief.link].gate == gate ||
            crowd.mesh.polygon(crowd.mesh.relocate(brief.link_exit).polygon).gate == gate) {
            return false;
        }
    }
    for (const nav::TileView& tile : crowd.mesh.data().tiles) {
        const std::span pieces(tile.pieces, tile.header->piece_count);
        if (std::ranges::find(pieces, gate, &nav::stored::Piece::gate) == pieces.end()) continue;
        for (std::uint32_t polygon = 0; polygon < tile.header->polygon_count; ++polygon) {
            const nav::Face face(tile, polygon);
            if (face.piece().gate != gate) continue;
            for (std::uint32_t index = 0; index < crowd.limit; ++index) {
                if (crowd.agents[index].in_use && may_touch(crowd, crowd.bodies[index], face)) return false;
            }
        }
    }
    return true;
}

}  // namespace ovenbird::crowd
