// N floats in one register, where the compiler has vector types, and otherwise in an array.
#pragma once

#include <cstddef>
#include <cstring>

#if defined(__GNUC__)
#define OVENBIRD_INLINE [[gnu::always_inline]] inline
#define OVENBIRD_UNROLL _Pragma("GCC unroll 8")
#else
#define OVENBIRD_INLINE inline
#define OVENBIRD_UNROLL
#endif

namespace ovenbird::sound {

/// All is passed by reference, since wide vectors have no calling convention outside their instruction set.
template <std::size_t N>
struct Lanes {
#if defined(__GNUC__)
    using Vector [[gnu::vector_size(N * sizeof(float))]] = float;
    Vector values;

    OVENBIRD_INLINE void add_product(const Lanes& a, const Lanes& b) { values += a.values * b.values; }
    OVENBIRD_INLINE void add_product(const Lanes& a, float b) { values += a.values * b; }
    OVENBIRD_INLINE void scale(const Lanes& by) { values *= by.values; }
#else
    float values[N];

    void add_product(const Lanes& a, const Lanes& b) {
        for (std::size_t lane = 0; lane < N; ++lane) values[lane] += a.values[lane] * b.values[lane];
    }
    void add_product(const Lanes& a, float b) {
        for (std::size_t lane = 0; lane < N; ++lane) values[lane] += a.values[lane] * b;
    }
    void scale(const Lanes& by) {
        for (std::size_t lane = 0; lane < N; ++lane) values[lane] *= by.values[lane];
    }
#endif

    OVENBIRD_INLINE void load(const float* from) { std::memcpy(&values, from, sizeof values); }
    /// GCC would rather load them again for each use, and these loads straddle cache lines.
    OVENBIRD_INLINE void keep_in_register() {
#if defined(__GNUC__) && !defined(__clang__) && defined(__x86_64__)
        asm("" : "+v"(values));
#endif
    }
    OVENBIRD_INLINE void store(float* to) const { std::memcpy(to, &values, sizeof values); }
};

}  // namespace ovenbird::sound
