// What the parts of the C API share: handles, the engine's axes, and the caller's buffers.
#pragma once

#include <ovenbird/c/core.h>
#include <ovenbird/debug_draw.h>
#include <ovenbird/random.h>
#include <ovenbird/status.h>

#include <atomic>
#include <bit>
#include <string_view>

#include "runtime/src/core/buffer.h"
#include "runtime/src/core/object.h"

namespace ovenbird::c {

constexpr ob_status code(Status status) {
    return static_cast<ob_status>(status);
}

constexpr std::string_view text_in(const char* text) {
    return text == nullptr ? "" : text;
}

/// Only for text that a zero byte follows, as in an asset.
constexpr const char* text_out(std::string_view text) {
    return text.empty() ? "" : text.data();
}

inline std::span<const std::byte> bytes_in(const void* bytes, std::size_t size) {
    return {static_cast<const std::byte*>(bytes), bytes == nullptr ? 0 : size};
}

/// What an object inherits from the one that it is made from. `in` is from the engine, and `out` to it.
struct Context {
    Allocator allocator;
    Axes axes;

    /// Positions, offsets and velocities.
    Vec3 in(ob_vec3 a) const;
    ob_vec3 out(Vec3 a) const;
    /// Lengths, speeds and accelerations.
    float in(float length) const { return length / axes.units_per_metre; }
    float out(float length) const { return length * axes.units_per_metre; }
    Vec3 direction_in(ob_vec3 a) const;
    ob_vec3 direction_out(Vec3 a) const;
    /// A length among options, where 0 means the default.
    float in_or(float length, float otherwise) const { return length == 0 ? otherwise : in(length); }
};

/// OB_INVALID_ARGUMENT for half an allocator, or for axes that are not at right angles.
ob_status read_options(const ob_options* options, Context& context);

struct Object;

/// Keeps an object alive.
class Hold {
public:
    Hold() = default;
    explicit Hold(const Object* object);
    Hold(Hold&& other) noexcept : object_(std::exchange(other.object_, nullptr)) {}
    Hold& operator=(Hold&& other) noexcept {
        std::swap(object_, other.object_);
        return *this;
    }
    ~Hold();

    const Object* get() const { return object_; }

private:
    const Object* object_ = nullptr;
};

struct Object : Context {
    Hold parent;              ///< What this was made from.
    Buffer<std::byte> bytes;  ///< An asset's copy.
    void (*destroy)(Object* object) = nullptr;
    mutable std::atomic<std::uint32_t> holds = 1;

    /// After a reload.
    void move_to(const Object& asset) {
        axes = asset.axes;
        parent = Hold(&asset);
    }
};

/// Each handle derives from this, as in `struct ob_quest : Handle<quest::Asset> {};`. A member of its own
/// needs a default value, and ends before `value` does.
template <class T>
struct Handle : Object {
    T value;
};

/// The body of every `close` and `destroy`.
void release(const Object* object);

/// The body of every `create`. `make()` gives a Result, and is called once `from` is known not to be null.
template <class H, class Make>
ob_status create(const Context* from, const Object* parent, H** out, Make&& make) {
    if (out != nullptr) *out = nullptr;
    if (from == nullptr || out == nullptr) return OB_INVALID_ARGUMENT;
    auto made = make();
    if (!made) return code(made.status());
    void* block = from->allocator.allocate(from->allocator.user, sizeof(H), alignof(H));
    if (block == nullptr) return OB_OUT_OF_MEMORY;
    const auto destroy = [](Object* object) { destroy_object(object->allocator, static_cast<H*>(object)); };
    *out = new (block) H{{{*from, Hold(parent), {}, destroy}, std::move(*made)}};
    return OB_OK;
}

template <class H, class Make>
ob_status create(const Object* parent, H** out, Make&& make) {
    return create(parent, parent, out, make);
}

/// Reads the options, and copies the bytes if they ask for it.
struct Opening {
    Opening(const void* data, std::size_t size, const ob_options* options);

    Context context;
    Buffer<std::byte> copy;
    std::span<const std::byte> bytes;
    ob_status status = OB_OK;
};

/// The body of every `open`.
template <class H>
ob_status open(const void* bytes, std::size_t size, const ob_options* options, H** out) {
    using Asset = decltype(H::value);
    if (out != nullptr) *out = nullptr;
    Opening opening(bytes, size, options);
    if (opening.status != OB_OK) return opening.status;
    const ob_status status = create(&opening.context, nullptr, out, [&] {
        if constexpr (requires { Asset::open(opening.bytes, opening.context.allocator); }) {
            return Asset::open(opening.bytes, opening.context.allocator);
        } else {
            return Asset::open(opening.bytes);
        }
    });
    if (status == OB_OK) (*out)->bytes = std::move(opening.copy);
    return status;
}

/// Sets `count`, and writes `item(0)`, `item(1)` and so on for as many as there is room.
template <class T, class Item>
ob_status fill(T* items, std::uint32_t capacity, std::uint32_t* count, std::size_t size, Item&& item) {
    if (count == nullptr || (items == nullptr && capacity > 0)) return OB_INVALID_ARGUMENT;
    *count = static_cast<std::uint32_t>(size);
    for (std::uint32_t index = 0; index < size && index < capacity; ++index) items[index] = item(index);
    return size > capacity ? OB_BUFFER_TOO_SMALL : OB_OK;
}

/// The body of every `save`, for a value with save_size() and save(span).
template <class H>
ob_status save(const H* handle, void* bytes, std::size_t capacity, std::size_t* size) {
    if (handle == nullptr || size == nullptr || (bytes == nullptr && capacity > 0))
        return OB_INVALID_ARGUMENT;
    *size = handle->value.save_size();
    return handle->value.save({static_cast<std::byte*>(bytes), capacity}) ? OB_OK : OB_BUFFER_TOO_SMALL;
}

/// The caller's stream, which is written back when this ends.
struct LentRandom : Random {
    explicit LentRandom(ob_random& from) : Random(std::bit_cast<Random>(from)), owner(from) {}
    LentRandom(const LentRandom&) = delete;
    ~LentRandom() { owner = std::bit_cast<ob_random>(static_cast<const Random&>(*this)); }

    ob_random& owner;
};

/// Nothing when there is no callback.
std::optional<DebugDraw> draw_in(const Context* context, const ob_draw* draw);

}  // namespace ovenbird::c
