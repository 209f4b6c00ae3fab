/* Pairs of paths of one block. The algorithm is written once, and the compiler specialises it per small dimension. */
#include <string.h>

#include "problems/lqr/lanes.h"

enum { SMALL = 6 };

/* A product works on `height` rows at once: all of a small state, or else a tile. */
typedef struct {
    int states, height, padded;
} shape;

/* One register of pairs, from start to horizon. */
typedef struct {
    lanes *x;       /* per step */
    lanes *normals; /* per step: e, then the process noise; after them those of the initial state */
    lanes *weights; /* per step */
    lanes *dx;      /* of this step and the next */
    lanes *scratch;
    int normals_per_step;
} batch;

/* Leaves (c+ - c-) / (4 sigma) of each step in `weights`, and returns the discounted sum of dx'W dx + 2 dx'V e. */
GG_INLINE lanes roll(shape s, const gg_private_rollout *rollout, batch b) {
    const gg_operator F = rollout->F, W = rollout->W, B = rollout->B, V = rollout->V, L = rollout->disturbance->noise;
    lanes bend = {0}, *dx = b.dx, *next_dx = b.dx + s.padded;
    float discount = 1;
    for (int t = 0; t < rollout->horizon; t++) {
        const lanes *e = b.normals + (size_t)t * (size_t)b.normals_per_step;
        lanes *x = b.x + (size_t)t * (size_t)s.padded, slope = {0}, curve = {0};
        for (int top = 0; top < s.padded; top += s.height) {
            lanes moved[SMALL] = {{0}}, deviated[SMALL] = {{0}}, price[SMALL] = {{0}};
            add_rows(s.height, moved, &L, top, L.columns, e + B.columns);
            for (int k = 0; k < B.columns; k++)
                UNROLLED for (int i = 0; i < s.height; i++) {
                    deviated[i] += B.entries[k * gg_tiled(s.states) + top + i] * e[k];
                    price[i] += V.entries[k * gg_tiled(s.states) + top + i] * e[k];
                }
            UNROLLED for (int i = 0; i < s.height; i++) curve += dx[top + i] * price[i];
            for (int k = 0; k < s.states; k++)
                UNROLLED for (int i = 0; i < s.height; i++) {
                    const int at = k * gg_tiled(s.states) + top + i;
                    moved[i] += F.entries[at] * x[k];
                    deviated[i] += F.entries[at] * dx[k];
                    price[i] += W.entries[at] * dx[k];
                }
            UNROLLED for (int i = 0; i < s.height; i++) {
                slope += x[top + i] * price[i];
                curve += dx[top + i] * price[i];
                x[s.padded + top + i] = moved[i];
                next_dx[top + i] = deviated[i];
            }
        }
        b.weights[t] = discount * slope;
        bend += discount * curve;
        discount *= rollout->discount;
        lanes *used = dx;
        dx = next_dx;
        next_dx = used;
    }
    return bend;
}

/* out (rows x states) += the sum over steps and lanes of weight_t left_t x_t'. Returns each lane's squared norm. */
GG_INLINE lanes correlate(shape s, int horizon, batch b, const lanes *left, int left_stride, int rows, double *out) {
    enum { ROWS = 2 };
    lanes squares = {0};
    for (int row = 0; row < rows; row += ROWS)
        for (int top = 0; top < s.padded; top += s.height) {
            const lanes *factor = left + row, *x = b.x + top;
            lanes sums[ROWS][SMALL] = {{{0}}};
            for (int t = 0; t < horizon; t++, factor += left_stride, x += s.padded)
                UNROLLED for (int r = 0; r < ROWS; r++) {
                    const lanes weighted = b.weights[t] * factor[r];
                    UNROLLED for (int i = 0; i < s.height; i++) sums[r][i] += weighted * x[i];
                }
            UNROLLED for (int r = 0; r < ROWS; r++) {
                UNROLLED for (int i = 0; i < s.height; i++) {
                    if (row + r < rows && top + i < s.states) {
                        out[(row + r) * s.states + top + i] += lane_sum(sums[r][i]);
                        squares += sums[r][i] * sums[r][i];
                    }
                }
            }
        }
    return squares;
}

/* The discounted sum of e'R e. */
static lanes input_cost(const gg_private_rollout *rollout, batch b) {
    lanes sum = {0};
    for (int t = rollout->horizon - 1; t >= 0; t--) {
        const lanes *e = b.normals + (size_t)t * (size_t)b.normals_per_step;
        sum = rollout->discount * sum + bilinear(e, &rollout->R, e, b.scratch);
    }
    return sum;
}

GG_INLINE void roll_all(shape s, gg_private_rollout *rollout, gg_gaussians *gaussians) {
    const gg_disturbance *disturbance = rollout->disturbance;
    const int inputs = rollout->B.columns, horizon = rollout->horizon;
    const lanes one = (lanes){0} + 1;
    batch b = {.normals_per_step = inputs + disturbance->noise.columns, .x = rollout->work};
    const size_t stepwise = (size_t)horizon * (size_t)b.normals_per_step;
    b.dx = b.x + (size_t)(horizon + 2) * (size_t)s.padded + GG_TILE;
    b.weights = b.dx + 2 * s.padded;
    b.scratch = b.weights + horizon;
    b.normals = b.scratch + gg_tiled(inputs);
    memset(rollout->gradient, 0, (size_t)inputs * (size_t)s.states * sizeof(double));
    memset(rollout->moment, 0, (size_t)s.states * (size_t)s.states * sizeof(double));
    rollout->bend = rollout->squares = 0;

    for (int pair = 0; pair < rollout->pairs; pair += WIDTH) {
        const int live = rollout->pairs - pair;
        draw_gaussians(gaussians, pair, stepwise + (size_t)disturbance->start.columns, b.normals);
        memset(b.dx, 0, (size_t)s.padded * sizeof(lanes));
        multiply(&disturbance->mean, &one, NULL, b.x);
        multiply(&disturbance->start, b.normals + stepwise, b.x, b.x);
        const lanes bend = roll(s, rollout, b);

        lanes to_go = {0};
        for (int t = horizon - 1; t >= 0; t--)
            b.weights[t] = first_lanes(2 * (to_go += b.weights[t]), live);
        rollout->squares +=
            lane_sum(correlate(s, horizon, b, b.normals, b.normals_per_step, inputs, rollout->gradient));

        if (pair < rollout->probes)
            rollout->bend += lane_sum(first_lanes(bend + input_cost(rollout, b), rollout->probes - pair));
        if (pair < GG_STREAMS) {
            lanes discount = first_lanes(one, live);
            for (int t = 0; t < horizon; t++, discount *= rollout->discount)
                b.weights[t] = discount;
            correlate(s, horizon, b, b.x, s.padded, s.states, rollout->moment);
        }
    }
}

#define KERNEL(name, ...)                                                                          \
    static __attribute__((noinline)) void name(gg_private_rollout *rollout, gg_gaussians *noise) { \
        roll_all((shape){__VA_ARGS__}, rollout, noise);                                            \
    }
KERNEL(roll_2, 2, 2, 2)
KERNEL(roll_3, 3, 3, 3)
KERNEL(roll_4, 4, 4, 4)
KERNEL(roll_5, 5, 5, 5)
KERNEL(roll_6, 6, 6, 6)
KERNEL(roll_any, rollout->F.rows, GG_TILE, rollout->F.stride)

void GG_SIMD(gg_roll_private)(gg_private_rollout *rollout, gg_gaussians *gaussians) {
    static gg_private_kernel *const small[SMALL + 1] = {NULL, roll_any, roll_2, roll_3, roll_4, roll_5, roll_6};
    const unsigned mode = flush_subnormals();
    (rollout->F.rows <= SMALL ? small[rollout->F.rows] : roll_any)(rollout, gaussians);
    restore_subnormals(mode);
}
