/* The generator behind gg_random, inline, for loops that need only the first few numbers of many streams. */
#ifndef GG_MATH_PHILOX_H
#define GG_MATH_PHILOX_H

#include <Random123/philox.h>

#include "gossipgrid/random.h"

/* The stream's next four words, without advancing it. */
static inline philox4x64_ctr_t gg_philox_block(const gg_random *random) {
    const uint64_t *counter = random->counter;
    return philox4x64(((philox4x64_ctr_t){{counter[0], counter[1], counter[2], counter[3]}}),
                      ((philox4x64_key_t){{random->key[0], random->key[1]}}));
}

/* Uniform on the open interval (0, 1). */
static inline double gg_philox_uniform(uint64_t word) {
    return ((double)(int64_t)(word >> 12) + 0.5) * 0x1p-52;
}

#endif
