// Moves the bodies. Those that would overlap are pushed apart a few times over, as in position-based
// dynamics, and each wall that one runs into holds it in the rounds that follow.
#include "runtime/src/crowd/data.h"
#include "runtime/src/crowd/footing.h"

namespace ovenbird::crowd {
namespace {

constexpr int kRounds = 3;
constexpr int kPasses = 3;
constexpr float kSqueeze = 0.25F;  // Of a radius.

float lightness_of(const Body& body) {
    if (body.role != Role::walker && body.role != Role::stander) return 0;
    if (body.firm) return body.role == Role::walker ? 0.01F : 0;
    return body.yields || body.role == Role::stander ? 1 : body.insists && !body.queued ? 0.2F : 0.5F;
}

void push(Motion& motion, Flat by) {
    if (motion.lightness == 0) return;
    motion.next += by * motion.lightness;
    motion.next += motion.wall * std::max(motion.wall_offset - dot(motion.next, motion.wall), 0.0F);
    motion.dirty = motion.disturbed = true;
}

/// False when nothing overlapped.
bool separate(CrowdData& crowd) {
    bool pushed = false;
    for (const Contact& contact : std::span(crowd.contacts).first(crowd.contact_count)) {
        Motion& a = crowd.motions[contact.a];
        Motion& b = crowd.motions[contact.b];
        const Flat offset = b.next - a.next;
        const float squeeze = a.lightness * b.lightness > 0 ? std::max(a.squeeze, b.squeeze) : 0;
        const float width = a.radius + b.radius - squeeze;
        if (dot(offset, offset) >= width * width * 0.998F || a.lightness + b.lightness == 0) continue;
        Flat normal = unit(offset);
        if (normal == Flat()) {
            Random random(contact.a, contact.b);
            normal = unit(Flat{random.uniform(-1, 1), random.uniform(-1, 1)});
        }
        const Flat by = normal * ((width - length(offset)) / (a.lightness + b.lightness));
        push(a, by * -1);
        push(b, by);
        // What cannot be stopped may shove others faster than they can run.
        if (a.lightness == 0) b.most = std::max(b.most, a.most);
        if (b.lightness == 0) a.most = std::max(a.most, b.most);
        pushed = true;
    }
    return pushed;
}

void land(const CrowdData& crowd, const Body& body, Motion& motion) {
    motion.dirty = false;
    if (motion.disturbed) motion.next = body.at() + capped(motion.next - body.at(), motion.most);
    motion.landed = step_to(crowd.mesh, body, motion.next, motion.triangle);
    if (!motion.landed) motion.landed = body.location;
    const Flat reached = flat(motion.landed.position);
    if (reached == motion.next) return;
    motion.wall = unit(reached - motion.next);
    motion.wall_offset = dot(reached, motion.wall);
    motion.next = reached;
    motion.disturbed = true;
}

}  // namespace

void move_bodies(CrowdData& crowd) {
    for (std::uint32_t index = 0; index < crowd.limit; ++index) {
        const Body& body = crowd.bodies[index];
        Motion& motion = crowd.motions[index];
        const bool moves = body.role != Role::absent && body.role != Role::carried;
        motion = {.next = body.at() + (moves ? motion.steered * crowd.step : Flat()),
                  .steered = motion.steered,
                  .lightness = lightness_of(body),
                  .radius = body.radius,
                  .squeeze = body.radius * kSqueeze * std::max(2 * body.wedged - 1, 0.0F),
                  .most = (moves ? body.max_speed : length(body.velocity)) * crowd.step,
                  .dirty = moves && motion.steered != Flat(),
                  .triangle = motion.triangle,
                  .landed = body.location};
    }
    for (int round = 0; round < kRounds; ++round) {
        int passes = 0;
        while (passes < kPasses && separate(crowd)) ++passes;
        if (passes == 0 && round > 0) break;
        for (std::uint32_t index = 0; index < crowd.limit; ++index) {
            if (crowd.motions[index].dirty) land(crowd, crowd.bodies[index], crowd.motions[index]);
        }
    }
    for (std::uint32_t index = 0; index < crowd.limit; ++index) {
        Body& body = crowd.bodies[index];
        const Motion& motion = crowd.motions[index];
        if (body.role == Role::absent || body.role == Role::carried) continue;
        body.velocity = motion.disturbed ? (motion.next - body.at()) * (1 / crowd.step) : motion.steered;
        place(body, motion.landed, crowd.profile.height);
    }
}

}  // namespace ovenbird::crowd
