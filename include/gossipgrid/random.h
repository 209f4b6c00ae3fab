/* Random numbers addressed by what they are for, never by the order of calls (Philox 4x64-10). */
#ifndef GOSSIPGRID_RANDOM_H
#define GOSSIPGRID_RANDOM_H

#include "gossipgrid/types.h"

GG_BEGIN_C

/* The values are part of what a seed means: add to the end. */
typedef enum gg_purpose {
    GG_RANDOM_GRAPH,
    GG_RANDOM_PROBLEM,
    GG_RANDOM_COST_SCALES,
    GG_RANDOM_GRADIENT,
    GG_RANDOM_ALGORITHM,
    GG_RANDOM_COMPRESSION,
    GG_RANDOM_PEERS,
    GG_RANDOM_JITTER,
    GG_RANDOM_LINKS,
    GG_RANDOM_LOSS,
    GG_RANDOM_BURSTS,
    GG_RANDOM_DELAY,
    GG_RANDOM_FAULTS,
    GG_RANDOM_ATTACK
} gg_purpose;

typedef struct gg_random {
    uint64_t key[2], counter[4], block[4];
    int left; /* unread words of `block` */
} gg_random;

/* The stream at an address, typically (agent, round, 0) or (edge, sequence, attempt). */
static inline gg_random gg_random_at(uint64_t seed, gg_purpose purpose, uint64_t a, uint64_t b, uint64_t c) {
    gg_random random = {{seed, (uint64_t)purpose}, {a, b, c, 0}, {0, 0, 0, 0}, 0};
    return random;
}

GG_API uint64_t gg_random_bits(gg_random *random);
/* Uniform on the open interval (0, 1). */
GG_API double gg_random_uniform(gg_random *random);
GG_API double gg_random_normal(gg_random *random);
/* Uniform on 0, ..., count - 1. */
GG_API int gg_random_below(gg_random *random, int count);

GG_END_C

#endif
