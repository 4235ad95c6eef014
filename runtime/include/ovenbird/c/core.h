// What every part of the C API shares. It is C99, and these rules hold throughout:
//
// - A call that can fail gives an ob_status, and its results through its last parameters.
// - A null handle or an index out of range is safe: it gives OB_INVALID_ARGUMENT, 0, "" or OB_NONE.
// - Options may be null, and a member that is 0 has its default.
// - Arrays are the caller's, passed as (items, capacity, &count). `count` is how many there are; when that is
//   over the capacity, the first ones are written and the status is OB_BUFFER_TOO_SMALL.
// - Text is UTF-8 and never null. What the API hands out lies in the asset.
// - An object takes the allocator and the axes of what it is made from, and keeps that alive. So handles may
//   be closed and destroyed in any order.
// - Positions, directions, lengths and speeds are in the engine's axes and units. Time is in seconds.
// - Threads may share an asset. Any other object is for one thread at a time, unless it says otherwise.
// - Only calls named open, create and reload allocate, unless a header says otherwise.
// - Structs and values never change. A later release only adds functions and values.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
#define OB_LINKAGE extern "C"
#else
#define OB_LINKAGE extern
#endif
#if defined(__GNUC__) && !defined(_WIN32)
#define OB_API OB_LINKAGE __attribute__((visibility("default")))
#else
#define OB_API OB_LINKAGE
#endif

/// In place of any index.
#define OB_NONE UINT32_C(0xFFFFFFFF)

typedef int32_t ob_status;
enum {
    OB_OK = 0,
    OB_NOT_AN_ASSET = 1,  ///< Or not a save.
    OB_WRONG_KIND = 2,
    OB_NEWER_VERSION = 3,
    OB_TRUNCATED = 4,
    OB_BAD_CHECKSUM = 5,
    OB_MALFORMED = 6,
    OB_MISALIGNED = 7,
    OB_OUT_OF_MEMORY = 8,
    OB_INVALID_ARGUMENT = 9,
    // Those below 100 are the values of ovenbird::Status.
    OB_BUFFER_TOO_SMALL = 100,
    OB_NOT_POSSIBLE = 101,  ///< Not as things stand: the event is not enabled, or every slot is taken.
    OB_UNRELATED = 102      ///< The save or the object belongs to another asset.
};

/// A phrase for a log.
OB_API const char* ob_describe(ob_status status);
/// Of the library, as in "0.1.0".
OB_API const char* ob_version(void);

typedef struct ob_vec3 {
    float x, y, z;
} ob_vec3;

/// Where Ovenbird's right, up and forward point in the engine: unit vectors at right angles.
typedef struct ob_axes {
    ob_vec3 right, up, forward;
    float units_per_metre;
} ob_axes;

typedef int32_t ob_engine;
enum {
    OB_ENGINE_GODOT = 0,   ///< As Ovenbird: right-handed, +Y up, -Z forward, metres.
    OB_ENGINE_UNITY = 1,   ///< Left-handed, +Y up, +Z forward, metres.
    OB_ENGINE_UNREAL = 2,  ///< Left-handed, +Z up, +X forward, centimetres.
    /// These engines turn a glTF file as they import or export it. Use these to line up with such a level.
    OB_ENGINE_UNITY_GLTF = 3,
    OB_ENGINE_UNREAL_GLTF = 4
};

OB_API ob_status ob_axes_of(ob_engine engine, ob_axes* axes);
/// For a position from elsewhere, such as the command line. The API's own calls convert by themselves.
OB_API ob_vec3 ob_to_engine(const ob_axes* axes, ob_vec3 position);
OB_API ob_vec3 ob_from_engine(const ob_axes* axes, ob_vec3 position);

/// Give both functions or neither. Any thread that makes or ends an object may call them.
typedef struct ob_allocator {
    /// Gives null when there is no memory.
    void* (*allocate)(void* user, size_t size, size_t alignment);
    /// Gets the size and alignment that the block was allocated with.
    void (*release)(void* user, void* block, size_t size, size_t alignment);
    void* user;
} ob_allocator;

/// For opening any asset.
typedef struct ob_options {
    ob_allocator allocator;
    ob_axes axes;
    /// Without a copy the bytes are read in place. They must then start at a multiple of 8, and outlive the
    /// asset and all that is made from it.
    bool copy_bytes;
} ob_options;

/// The state of a random stream, the same on every platform. Any value is a good seed.
typedef struct ob_random {
    uint64_t state;
} ob_random;

/// Every value travels as a float: a flag as 0 or 1, and a choice as its position in the variable's list.
typedef int32_t ob_value_type;
enum { OB_VALUE_NUMBER = 0, OB_VALUE_FLAG = 1, OB_VALUE_CHOICE = 2 };

typedef int32_t ob_shape_kind;
enum { OB_SHAPE_LINE = 0, OB_SHAPE_TRIANGLE = 1, OB_SHAPE_LABEL = 2 };

typedef struct ob_shape {
    ob_shape_kind kind;  ///< Skip one that you do not know.
    ob_vec3 points[3];   ///< Two for a line, and one for a label.
    uint32_t colour;     ///< 0xRRGGBBAA.
    const char* text;    ///< A label's. Valid during the callback.
} ob_shape;

/// Each `draw` function calls this for every shape before it returns.
typedef struct ob_draw {
    void (*shape)(void* user, const ob_shape* shape);
    void* user;
} ob_draw;
