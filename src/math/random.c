#include "gossipgrid/random.h"

#include <Random123/philox.h>
#include <math.h>
#include <string.h>

uint64_t gg_random_bits(gg_random *random) {
    if (random->left == 0) {
        philox4x64_ctr_t counter;
        philox4x64_key_t key;
        memcpy(counter.v, random->counter, sizeof counter.v);
        memcpy(key.v, random->key, sizeof key.v);
        philox4x64_ctr_t block = philox4x64(counter, key);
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
