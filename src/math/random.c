#include "gossipgrid/random.h"

#include <math.h>
#include <string.h>

#include "math/philox.h"

uint64_t gg_random_bits(gg_random *random) {
    if (random->left == 0) {
        const philox4x64_ctr_t block = gg_philox_block(random);
        memcpy(random->block, block.v, sizeof random->block);
        random->counter[3]++;
        random->left = 4;
    }
    return random->block[4 - random->left--];
}

double gg_random_uniform(gg_random *random) {
    return gg_philox_uniform(gg_random_bits(random));
}

/* Box-Muller. */
double gg_random_normal(gg_random *random) {
    double radius = sqrt(-2 * log(gg_random_uniform(random)));
    return radius * cos(2 * M_PI * gg_random_uniform(random));
}

int gg_random_below(gg_random *random, int count) {
    return (int)(gg_random_bits(random) % (uint64_t)count);
}
