#include <ovenbird/senses.h>

#include "runtime/src/nav/data.h"

namespace ovenbird::senses {

bool Memory::notice(std::uint32_t target, Vec3 position, Vec3 velocity, float confidence, Sense sense) {
    if (!nav::is_finite(position) || !nav::is_finite(velocity) || !std::isfinite(confidence) ||
        confidence <= 0)
        return false;
    confidence = std::min(confidence, 1.0F);
    if (const Recollection* old = recall(target)) {
        confidence = std::max(confidence, old->confidence);
        forget(target);
    } else if (count_ == kCapacity) {
        if (confidence < items_.back().confidence) return false;
        --count_;
    }
    std::uint32_t at = count_++;
    for (; at > 0 && items_[at - 1].confidence < confidence; --at) items_[at] = items_[at - 1];
    items_[at] = {target, position, velocity, 0, confidence, sense};
    return true;
}

void Memory::update(float seconds) {
    if (!(seconds > 0)) return;
    for (Recollection& item : std::span(items_).first(count_)) {
        item.age += seconds;
        item.confidence = span_ > 0 ? item.confidence - seconds / span_ : 0;
    }
    while (count_ > 0 && !(items_[count_ - 1].confidence > 0)) --count_;
}

void Memory::forget(std::uint32_t target) {
    std::uint32_t kept = 0;
    for (const Recollection& item : all()) {
        if (item.target != target) items_[kept++] = item;
    }
    count_ = kept;
}

const Recollection* Memory::recall(std::uint32_t target) const {
    for (const Recollection& item : all()) {
        if (item.target == target) return &item;
    }
    return nullptr;
}

nav::Location reckon(nav::Mesh mesh, const Recollection& recollection, float horizon,
                     const nav::Overlay* overlay) {
    // Mesh::slide is for short steps.
    constexpr float kStride = 1;
    constexpr float kMaxSteps = 64;
    nav::Location at = mesh.nearest(recollection.position, {}, overlay);
    const Vec3 way = recollection.velocity * std::max(std::min(recollection.age, horizon), 0.0F);
    if (!nav::is_finite(way)) return at;
    const float steps = std::min(std::ceil(plan_length(way) / kStride), kMaxSteps);
    for (float step = 0; step < steps; ++step) at = mesh.slide(at, at.position + way * (1 / steps), overlay);
    return at;
}

}  // namespace ovenbird::senses
