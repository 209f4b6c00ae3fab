#include "math/simd.h"

#include <glib.h>

gg_isa gg_isa_best(void) {
#ifdef __x86_64__
    const char *cap = g_getenv("GOSSIPGRID_ISA");
    if (g_strcmp0(cap, "base") == 0 || !__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("fma"))
        return GG_ISA_BASE;
    if (g_strcmp0(cap, "avx2") == 0 || !__builtin_cpu_supports("avx512f") || !__builtin_cpu_supports("avx512dq") ||
        !__builtin_cpu_supports("avx512vl") || !__builtin_cpu_supports("avx512bw"))
        return GG_ISA_AVX2;
    return GG_ISA_AVX512;
#else
    return GG_ISA_BASE;
#endif
}
