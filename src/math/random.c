#include "gossipgrid/random.h"

#include <Random123/philox.h>
#include <math.h>
#include <string.h>

uint64_t gg_random_bits(gg_random *random) {
    if (random->left == 0) {
        const uint64_t *at = random->counter;
        philox4x64_ctr_t block = philox4x64((philox4x64_ctr_t){{at[0], at[1], at[2], at[3]}},
                                            (philox4x64_key_t){{random->key[0], random->key[1]}});
        memcpy(random->block, block.v, sizeof random->block);
        random->counter[3]++;
        random->left = 4;
    }
    return random->block[4 - random->left--];
}

double gg_random_uniform(gg_random *random) {
    return ((double)(int64_t)(gg_random_bits(random) >> 12) + 0.5) * 0x1p-52;
}

/* Box-Muller. */
double gg_random_normal(gg_random *random) {
    double radius = sqrt(-2 * log(gg_random_uniform(random)));
    return radius * cos(2 * M_PI * gg_random_uniform(random));
}

int gg_random_below(gg_random *random, int count) {
    return (int)(gg_random_bits(random) % (uint64_t)count);
}
