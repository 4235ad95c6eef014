#include "editor/nav/element.h"

namespace ovenbird::editor {
namespace {

float tidy(float metres) {
    const double within =
        std::clamp(double{metres}, source::kCoordinateRange.low, source::kCoordinateRange.high);
    return static_cast<float>(std::round(within * 1000) / 1000) + 0.0F;  // Adding 0 turns -0 into 0.
}

float tidy_angle(float degrees) {
    return tidy(std::remainder(degrees, 360.0F));
}

template <class T>
concept HasEnds = std::same_as<decltype(T::from), Vec3>;

/// The angles about x, then y, then z that equal the given ones followed by a turn about y.
Vec3 turned_rotation(Vec3 angles, float turn) {
    if (angles.z == 0) return {angles.x, tidy_angle(angles.y + turn), 0};
    const auto spin = [](float& a, float& b, float degrees) {
        const float sine = std::sin(degrees * kRadiansPerDegree);
        const float cosine = std::cos(degrees * kRadiansPerDegree);
        b = std::exchange(a, a * cosine - b * sine) * sine + b * cosine;
    };
    std::array<Vec3, 3> axes = kAxes;
    for (Vec3& axis : axes) {
        spin(axis.y, axis.z, angles.x);
        spin(axis.z, axis.x, angles.y);
        spin(axis.x, axis.y, angles.z);
        spin(axis.z, axis.x, turn);
    }
    const float level = std::hypot(axes[0].x, axes[0].y);
    const bool locked = level < 1e-4F;  // Then x and z turn about one line, and x takes it all.
    const Vec3 radians{locked ? std::atan2(-axes[2].y, axes[1].y) : std::atan2(axes[1].z, axes[2].z),
                       std::atan2(-axes[0].z, level), locked ? 0 : std::atan2(axes[0].y, axes[0].x)};
    return editor::tidy(radians * (1 / kRadiansPerDegree));
}

}  // namespace

Vec3 tidy(Vec3 point) {
    return {tidy(point.x), tidy(point.y), tidy(point.z)};
}

const std::string& id_of(const Element& element) {
    return std::visit([](const auto& any) -> const std::string& { return any.id; }, element);
}

const source::Prism* prism_of(const Element& element) {
    if (const auto* area = std::get_if<source::Area>(&element)) return &area->shape;
    const auto* gate = std::get_if<source::Gate>(&element);
    return gate != nullptr ? &gate->shape : nullptr;
}

source::Prism* prism_of(Element& element) {
    return const_cast<source::Prism*>(prism_of(std::as_const(element)));
}

bool is_proposal(const Element& element) {
    if (const auto* node = std::get_if<source::Node>(&element)) return node->guess.pending;
    const auto* link = std::get_if<source::Link>(&element);
    return link != nullptr && link->guess.pending;
}

float ground_of(const source::Prism& prism) {
    return std::min(prism.bottom + kVolumeFooting, (prism.bottom + prism.top) / 2);
}

std::vector<Vec3> handles_of(const Element& element) {
    std::vector<Vec3> handles;
    if (const source::Prism* prism = prism_of(element)) {
        for (const auto& [x, z] : prism->outline) handles.push_back({x, ground_of(*prism), z});
    }
    std::visit(
        [&]<class T>(const T& any) {
            if constexpr (HasEnds<T>) handles = {any.from, any.to};
        },
        element);
    return handles;
}

void move_handle(Element& element, std::size_t handle, Vec3 position) {
    position = tidy(position);
    if (source::Prism* prism = prism_of(element)) prism->outline.at(handle) = {position.x, position.z};
    std::visit(
        [&]<class T>(T& any) {
            if constexpr (HasEnds<T>) (handle == 0 ? any.from : any.to) = position;
        },
        element);
}

std::optional<Vec3> anchor_of(const Element& element) {
    Box box = kNoBox;
    for (const Vec3 handle : handles_of(element)) grow(box, handle);
    std::visit(
        [&](const auto& any) {
            if constexpr (requires { any.position; }) grow(box, any.position);
        },
        element);
    return is_empty(box) ? std::nullopt : std::optional(centre(box));
}

bool stands_on_ground(const Element& element) {
    return prism_of(element) == nullptr && !std::holds_alternative<source::Mesh>(element);
}

Element moved(Element element, const Motion& motion) {
    const bool settles = motion.settle && stands_on_ground(element);
    const auto move = [&](Vec3 point) {
        if (motion.turn != 0) point = motion.pivot + turned(point - motion.pivot, motion.turn);
        return tidy(settles ? motion.settle(point + motion.offset) : point + motion.offset);
    };
    const std::vector<Vec3> handles = handles_of(element);
    for (std::size_t handle = 0; handle < handles.size(); ++handle)
        move_handle(element, handle, move(handles[handle]));
    if (source::Prism* prism = prism_of(element)) {
        prism->bottom = tidy(prism->bottom + motion.offset.y);
        prism->top = tidy(prism->top + motion.offset.y);
    }
    std::visit(
        [&](auto& any) {
            if constexpr (requires { any.position; }) any.position = move(any.position);
            if (motion.turn == 0) return;
            if constexpr (requires { any.facing; }) any.facing = tidy_angle(any.facing + motion.turn);
            if constexpr (requires { any.rotation; })
                any.rotation = turned_rotation(any.rotation, motion.turn);
        },
        element);
    return element;
}

}  // namespace ovenbird::editor
