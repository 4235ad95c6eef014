// For tests of the C API.
#pragma once

#include <ovenbird/ovenbird.h>

#include <memory>

#include "tests/support/support.h"

namespace ovenbird::test {

template <class Handle>
using Owned = std::unique_ptr<Handle, void (*)(Handle*)>;

/// A file under tests/runtime.
inline std::string stored(const std::filesystem::path& name) {
    return read_text(source_folder() / "tests/runtime" / name);
}

inline ob_options options_for(ob_engine engine) {
    ob_options options{.copy_bytes = true};
    EXPECT_EQ(ob_axes_of(engine, &options.axes), OB_OK);
    return options;
}

template <class Handle>
Owned<Handle> opened(ob_status (*open)(const void*, size_t, const ob_options*, Handle**),
                     void (*close)(Handle*), const std::string& bytes, ob_engine engine = OB_ENGINE_GODOT) {
    const ob_options options = options_for(engine);
    Handle* handle = nullptr;
    EXPECT_EQ(open(bytes.data(), bytes.size(), &options, &handle), OB_OK);
    return {handle, close};
}

/// Calls `create(arguments..., &handle)`.
template <class Handle, class Create, class... Arguments>
Owned<Handle> created(Create create, void (*destroy)(Handle*), Arguments... arguments) {
    Handle* handle = nullptr;
    EXPECT_EQ(create(arguments..., &handle), OB_OK);
    return {handle, destroy};
}

MATCHER_P3(IsAt, x, y, z, "") {
    *result_listener << "which is " << arg.x << ", " << arg.y << ", " << arg.z;
    const double within = 1e-3 * (1 + std::hypot(x, y, z));
    return std::hypot(arg.x - x, arg.y - y, arg.z - z) < within;
}

/// Keeps what is drawn.
struct Canvas {
    std::vector<ob_shape> shapes;
    std::vector<std::string> labels;
    const ob_draw draw{[](void* user, const ob_shape* shape) {
                           auto& canvas = *static_cast<Canvas*>(user);
                           canvas.shapes.push_back(*shape);
                           if (shape->kind == OB_SHAPE_LABEL) canvas.labels.emplace_back(shape->text);
                       },
                       this};
};

}  // namespace ovenbird::test
