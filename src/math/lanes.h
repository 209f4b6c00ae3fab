/* For *.simd.c files: a register of single-precision numbers. */
#ifndef GG_MATH_LANES_H
#define GG_MATH_LANES_H

#include <stdint.h>
#ifdef __x86_64__
#include <immintrin.h>
#endif

#include "math/simd.h"

enum { WIDTH = 2 * GG_LANES };
typedef float lanes __attribute__((vector_size(WIDTH * sizeof(float)), may_alias));
typedef int32_t lane_ints __attribute__((vector_size(WIDTH * sizeof(float)), may_alias));
typedef uint32_t lane_bits __attribute__((vector_size(WIDTH * sizeof(float)), may_alias));

#define UNROLLED _Pragma("GCC unroll 12")

GG_INLINE double lane_sum(lanes v) {
    typedef float quarter __attribute__((vector_size(4 * sizeof(float))));
    const union {
        lanes whole;
        quarter parts[WIDTH / 4];
    } split = {v};
    quarter sum = split.parts[0];
    UNROLLED for (int k = 1; k < WIDTH / 4; k++) sum += split.parts[k];
    return (sum[0] + sum[2]) + (sum[1] + sum[3]);
}

/* Decaying states and small probabilities reach the subnormal numbers, on which many processors are a hundred times
 * slower. */
GG_INLINE unsigned flush_subnormals(void) {
#ifdef __x86_64__
    const unsigned mode = _mm_getcsr();
    _mm_setcsr(mode | _MM_FLUSH_ZERO_ON);
    return mode;
#else
    return 0;
#endif
}

GG_INLINE void restore_subnormals(unsigned mode) {
#ifdef __x86_64__
    _mm_setcsr(mode);
#else
    (void)mode;
#endif
}

#endif
