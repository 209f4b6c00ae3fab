/* Choosing the instruction set at run time.
 *
 * A function of plain loops only needs GG_VECTORISED. Code that names vector types goes in a file *.simd.c, which the
 * build compiles once per instruction set: it defines GG_SIMD(name), and callers use GG_SIMD_PICK(name). */
#ifndef GG_MATH_SIMD_H
#define GG_MATH_SIMD_H

#include <stddef.h>

#define GG_INLINE static inline __attribute__((always_inline))

#if defined(__AVX512F__)
#define GG_LANES 8 /* doubles in a register */
#elif defined(__AVX2__)
#define GG_LANES 4
#else
#define GG_LANES 2
#endif

#ifndef GG_ISA
#define GG_ISA base
#endif
#define GG_JOIN_(name, isa) name##_##isa
#define GG_JOIN(name, isa) GG_JOIN_(name, isa)
#define GG_SIMD(name) GG_JOIN(name, GG_ISA)

static inline void gg_prefetch(const void *start, size_t bytes) {
    for (size_t at = 0; at < bytes; at += 64)
        __builtin_prefetch((const char *)start + at);
}

typedef enum gg_isa { GG_ISA_BASE, GG_ISA_AVX2, GG_ISA_AVX512 } gg_isa;

/* The best that this processor has. The variable GOSSIPGRID_ISA (base or avx2) lowers it for *.simd.c code. */
gg_isa gg_isa_best(void);

#ifdef __x86_64__
#define GG_VECTORISED __attribute__((target_clones("avx512f", "avx2", "default")))
/* Declares the variants of `name`, given its function type. */
#define GG_SIMD_DECLARE(type, name) type name##_base, name##_avx2, name##_avx512
#define GG_SIMD_PICK(name) \
    (gg_isa_best() == GG_ISA_AVX512 ? name##_avx512 : gg_isa_best() == GG_ISA_AVX2 ? name##_avx2 : name##_base)
#else
#define GG_VECTORISED
#define GG_SIMD_DECLARE(type, name) type name##_base
#define GG_SIMD_PICK(name) name##_base
#endif

#endif
