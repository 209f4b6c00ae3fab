/* For *.simd.c files: rollouts, with one path in each lane of a register. */
#ifndef GG_PROBLEMS_LANES_H
#define GG_PROBLEMS_LANES_H

#include "math/lanes.h"
#include "problems/lqr/rollout.h"

/* Zeroes all but the first `count` lanes. */
GG_INLINE lanes first_lanes(lanes v, int count) {
    static const _Alignas(64) int32_t numbers[GG_STREAMS] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    return (lanes)((lane_ints)v & (*(const lane_ints *)numbers < count));
}

/* The next `count` numbers of the paths from `path` on. Room for one more is needed. */
GG_INLINE void draw_gaussians(gg_gaussians *gaussians, int path, size_t count, lanes *out) {
    GG_SIMD(gg_gaussians_draw)(gaussians, path % GG_STREAMS, count, (float *)out, WIDTH);
}

/* sums += rows `top` to `top + height` of the matrix, times the first `columns` entries of `in`. */
GG_INLINE void add_rows(int height, lanes *sums, const gg_operator *matrix, int top, int columns, const lanes *in) {
    const float *column = matrix->entries + top;
    for (int k = 0; k < columns; k++, column += matrix->stride)
        UNROLLED for (int i = 0; i < height; i++) sums[i] += column[i] * in[k];
}

/* out = matrix x in + add, padding included. `add` may be NULL, or `out`. */
GG_INLINE void multiply(const gg_operator *matrix, const lanes *in, const lanes *add, lanes *out) {
    for (int top = 0; top < matrix->stride; top += GG_TILE) {
        lanes sums[GG_TILE];
        UNROLLED for (int i = 0; i < GG_TILE; i++) sums[i] = add ? add[top + i] : (lanes){0};
        add_rows(GG_TILE, sums, matrix, top, matrix->columns, in);
        UNROLLED for (int i = 0; i < GG_TILE; i++) out[top + i] = sums[i];
    }
}

/* a' matrix b */
GG_INLINE lanes bilinear(const lanes *a, const gg_operator *matrix, const lanes *b, lanes *scratch) {
    multiply(matrix, b, NULL, scratch);
    lanes sum = {0};
    for (int i = 0; i < matrix->rows; i++)
        sum += a[i] * scratch[i];
    return sum;
}

#endif
