#include "problems/lqr/gaussian.h"

void gg_gaussians_seed(gg_gaussians *gaussians, gg_random random) {
    for (int stream = 0; stream < GG_STREAMS; stream++)
        for (int word = 0; word < 4; word += 2) {
            const uint64_t bits = gg_random_bits(&random);
            gaussians->state[word][stream] = (uint32_t)bits;
            gaussians->state[word + 1][stream] = (uint32_t)(bits >> 32);
        }
}

void gg_gaussians_fill(gg_gaussians *gaussians, size_t rows, float *out) {
    gg_gaussians_kernel *draw = GG_SIMD_PICK(gg_gaussians_draw);
    for (int first = 0; first < GG_STREAMS;)
        first += draw(gaussians, first, rows, out + first, GG_STREAMS);
}
