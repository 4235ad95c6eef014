#include "runtime/src/c/bridge.h"

#include <cstring>

namespace ovenbird::c {
namespace {

constexpr std::size_t kAssetAlignment = 8;

bool is_valid(const Axes& axes) {
    const auto is = [](float value, float wanted) { return std::abs(value - wanted) < 1e-4F; };
    return is(length(axes.right), 1) && is(length(axes.up), 1) && is(length(axes.forward), 1) &&
           is(dot(axes.right, axes.up), 0) && is(dot(axes.up, axes.forward), 0) &&
           is(dot(axes.forward, axes.right), 0) && axes.units_per_metre >= 1e-6F &&
           axes.units_per_metre <= 1e6F;
}

Axes axes_in(const ob_axes* given) {
    if (given == nullptr) return {};
    Axes axes = std::bit_cast<Axes>(*given);
    if (axes.units_per_metre == 0) axes.units_per_metre = 1;
    if (axes.right == Vec3{} && axes.up == Vec3{} && axes.forward == Vec3{})
        return {.units_per_metre = axes.units_per_metre};
    return axes;
}

}  // namespace

Vec3 Context::in(ob_vec3 a) const {
    return axes.from_engine(std::bit_cast<Vec3>(a));
}

ob_vec3 Context::out(Vec3 a) const {
    return std::bit_cast<ob_vec3>(axes.to_engine(a));
}

Vec3 Context::direction_in(ob_vec3 a) const {
    return axes.direction_from_engine(std::bit_cast<Vec3>(a));
}

ob_vec3 Context::direction_out(Vec3 a) const {
    return std::bit_cast<ob_vec3>(axes.direction_to_engine(a));
}

ob_status read_options(const ob_options* options, Context& context) {
    context = {default_allocator(), {}};
    if (options == nullptr) return OB_OK;
    const ob_allocator& given = options->allocator;
    if (given.allocate != nullptr) context.allocator = {given.allocate, given.release, given.user};
    context.axes = axes_in(&options->axes);
    const bool paired = (given.allocate == nullptr) == (given.release == nullptr);
    return paired && is_valid(context.axes) ? OB_OK : OB_INVALID_ARGUMENT;
}

Hold::Hold(const Object* object) : object_(object) {
    if (object != nullptr) object->holds.fetch_add(1, std::memory_order_relaxed);
}

Hold::~Hold() {
    release(object_);
}

void release(const Object* object) {
    if (object != nullptr && object->holds.fetch_sub(1, std::memory_order_acq_rel) == 1)
        object->destroy(const_cast<Object*>(object));
}

Opening::Opening(const void* data, std::size_t size, const ob_options* options)
    : bytes(bytes_in(data, size)) {
    status = data == nullptr && size > 0 ? OB_INVALID_ARGUMENT : read_options(options, context);
    if (status != OB_OK || options == nullptr || !options->copy_bytes || size == 0) return;
    if (size > SIZE_MAX - kAssetAlignment || !copy.allocate(context.allocator, size + kAssetAlignment)) {
        status = OB_OUT_OF_MEMORY;
        return;
    }
    std::byte* start =
        copy.begin() + kAssetAlignment - reinterpret_cast<std::uintptr_t>(copy.begin()) % kAssetAlignment;
    std::memcpy(start, data, size);
    bytes = {start, size};
}

std::optional<DebugDraw> draw_in(const Context* context, const ob_draw* draw) {
    if (context == nullptr || draw == nullptr || draw->shape == nullptr) return std::nullopt;
    const auto pass_on = [](void* user, const Shape& shape) {
        const auto* to = static_cast<const ob_draw*>(user);
        const auto same = std::bit_cast<ob_shape>(shape);
        to->shape(to->user, &same);
    };
    return DebugDraw{pass_on, const_cast<ob_draw*>(draw), context->axes};
}

}  // namespace ovenbird::c

using namespace ovenbird;

static_assert(c::code(Status::invalid_argument) == OB_INVALID_ARGUMENT);

const char* ob_describe(ob_status status) {
    switch (status) {
        case OB_BUFFER_TOO_SMALL:
            return "the buffer is too small";
        case OB_NOT_POSSIBLE:
            return "that is not possible as things stand";
        case OB_UNRELATED:
            return "the save or the object belongs to another asset";
        default:
            return status >= 0 && status < OB_BUFFER_TOO_SMALL ? describe(static_cast<Status>(status))
                                                               : "unknown status";
    }
}

const char* ob_version() {
    return OVENBIRD_VERSION;
}

ob_status ob_axes_of(ob_engine engine, ob_axes* axes) {
    static constexpr std::array kPresets{kGodotAxes, kUnityAxes, kUnrealAxes, kUnityGltfAxes,
                                         kUnrealGltfAxes};
    if (axes == nullptr || static_cast<std::size_t>(engine) >= kPresets.size()) return OB_INVALID_ARGUMENT;
    *axes = std::bit_cast<ob_axes>(kPresets[static_cast<std::size_t>(engine)]);
    return OB_OK;
}

ob_vec3 ob_to_engine(const ob_axes* axes, ob_vec3 position) {
    return c::Context{{}, c::axes_in(axes)}.out(std::bit_cast<Vec3>(position));
}

ob_vec3 ob_from_engine(const ob_axes* axes, ob_vec3 position) {
    return std::bit_cast<ob_vec3>(c::Context{{}, c::axes_in(axes)}.in(position));
}
