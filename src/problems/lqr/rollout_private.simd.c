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
    lanes *slopes;  /* per step: (c+ - c-) / (4 sigma) */
    lanes *weights; /* per step */
    lanes *scores;  /* per step and input */
    lanes *dx;      /* of this step and the next */
    lanes *scratch;
    int normals_per_step, live;
} batch;

/* Each register of fitted pairs has its own room, and the later ones reuse the first. Before the first step's
 * normals there is room for GG_LAGS steps of zeros. */
GG_INLINE batch batch_of(shape s, const gg_private_rollout *rollout, int pair) {
    const int inputs = rollout->B.columns, horizon = rollout->horizon;
    const int room = pair < rollout->fitted ? pair / WIDTH : 0;
    batch b = {.normals_per_step = inputs + rollout->disturbance->noise.columns, .live = rollout->pairs - pair};
    b.x = (lanes *)rollout->work + (size_t)room * (size_t)gg_private_batch_work(s.states, inputs, horizon);
    b.dx = b.x + (size_t)(horizon + 2) * (size_t)s.padded + GG_TILE;
    b.slopes = b.dx + 2 * s.padded;
    b.weights = b.slopes + horizon;
    b.scores = b.weights + horizon;
    b.scratch = b.scores + (size_t)horizon * (size_t)inputs;
    b.normals = b.scratch + gg_tiled(inputs) + GG_LAGS * b.normals_per_step;
    return b;
}

/* Fills in the states and the slopes, and returns the discounted sum of dx'W dx + 2 dx'V e. */
GG_INLINE lanes roll(shape s, const gg_private_rollout *rollout, batch b) {
    const gg_operator F = rollout->F, W = rollout->W, B = rollout->B, V = rollout->V, L = rollout->disturbance->noise;
    lanes bend = {0}, *dx = b.dx, *next_dx = b.dx + s.padded;
    float discount = 1, noise_scale = 1;
    for (int t = 0; t < rollout->horizon; t++) {
        noise_scale *= rollout->noise_decay;
        const lanes *e = b.normals + (size_t)t * (size_t)b.normals_per_step;
        lanes *x = b.x + (size_t)t * (size_t)s.padded, slope = {0}, curve = {0};
        for (int top = 0; top < s.padded; top += s.height) {
            lanes moved[SMALL] = {{0}}, deviated[SMALL] = {{0}}, price[SMALL] = {{0}};
            add_rows(s.height, moved, &L, top, L.columns, e + B.columns);
            UNROLLED for (int i = 0; i < s.height; i++) moved[i] *= noise_scale;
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
        b.slopes[t] = slope;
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

/* Step t weighs first x ratio^t in the lanes that hold a pair. */
GG_INLINE void weigh(int horizon, batch b, float first, float ratio) {
    lanes weight = first_lanes((lanes){0} + first, b.live);
    for (int t = 0; t < horizon; t++, weight *= ratio)
        b.weights[t] = weight;
}

/* Adds the batch to the sums that a baseline is fitted to. */
GG_INLINE void observe(shape s, int horizon, batch b, const gg_baseline *baseline) {
    weigh(horizon, b, 1, 1);
    correlate(s, horizon, b, b.x, s.padded, s.states, baseline->moment);
    for (int t = 0; t < horizon; t++)
        b.weights[t] *= b.slopes[t];
    for (int lag = 0; lag < GG_LAGS; lag++)
        correlate(s, horizon, b, b.normals - lag * b.normals_per_step, b.normals_per_step, baseline->inputs,
                  baseline->cross + lag * baseline->inputs * s.states);
    for (int t = 0; t < horizon; t++)
        b.weights[t] *= b.slopes[t];
    correlate(s, horizon, b, b.x, s.padded, s.states, baseline->spread);
}

/* Takes one input's part of the prediction out of the weights, and leaves sum_j g^j T_j x_(t+j) in its scores. */
GG_INLINE void predict(shape s, const gg_private_rollout *rollout, batch b, const gg_baseline *baseline, int input) {
    const float *gains = baseline->gains + input * s.states, discount = rollout->discount;
    const int inputs = baseline->inputs;
    lanes ahead[GG_LAGS + 1] = {{0}}; /* what the scores of step t and the steps before it have gathered */
    for (int t = rollout->horizon - 1; t >= 0; t--) {
        const lanes *x = b.x + (size_t)t * (size_t)s.padded;
        const lanes *e = b.normals + (size_t)t * (size_t)b.normals_per_step + input;
        lanes effects[GG_LAGS] = {{0}}, slope = b.weights[t];
        UNROLLED for (int k = 0; k < s.states; k++) {
            UNROLLED for (int lag = 0; lag < GG_LAGS; lag++) effects[lag] += gains[lag * inputs * s.states + k] * x[k];
        }
        UNROLLED for (int lag = 0; lag < GG_LAGS; lag++) {
            slope -= effects[lag] * e[-lag * b.normals_per_step];
            ahead[lag] = effects[lag] + discount * ahead[lag + 1];
        }
        b.weights[t] = slope;
        b.scores[(size_t)t * (size_t)inputs + (size_t)input] = ahead[0];
    }
}

/* Adds the batch's samples to `sums`, and returns the sum of their squared norms. `baseline` may be NULL. */
GG_INLINE double estimate(shape s, const gg_private_rollout *rollout, batch b, const gg_baseline *baseline,
                          double *sums) {
    const int inputs = rollout->B.columns, horizon = rollout->horizon;
    const float discount = rollout->discount;
    memcpy(b.weights, b.slopes, (size_t)horizon * sizeof(lanes));
    for (int input = 0; baseline && input < inputs; input++)
        predict(s, rollout, b, baseline, input);
    lanes to_go = {0};
    for (int t = horizon - 1; t >= 0; t--) {
        const lanes *e = b.normals + (size_t)t * (size_t)b.normals_per_step;
        lanes *scores = b.scores + (size_t)t * (size_t)inputs;
        to_go = b.weights[t] + discount * to_go;
        for (int i = 0; i < inputs; i++)
            scores[i] = baseline ? scores[i] + to_go * e[i] : to_go * e[i];
    }
    weigh(horizon, b, 2, discount);
    return lane_sum(correlate(s, horizon, b, b.scores, inputs, inputs, sums));
}

/* Fits a baseline to the pairs from `first` to before `end`, and tries it on them. */
GG_INLINE void fit(shape s, const gg_private_rollout *rollout, const gg_baseline *baseline, int first, int end) {
    const int size = baseline->inputs * s.states;
    double variances[2] = {0}, *sums = baseline->scratch;
    gg_baseline_clear(baseline);
    for (int pair = first; pair < end; pair += WIDTH)
        observe(s, rollout->horizon, batch_of(s, rollout, pair), baseline);
    gg_baseline_fit(baseline);
    for (int with = 0; with < 2; with++) {
        memset(sums, 0, (size_t)size * sizeof *sums);
        for (int pair = first; pair < end; pair += WIDTH)
            variances[with] += estimate(s, rollout, batch_of(s, rollout, pair), with ? baseline : NULL, sums);
        for (int i = 0; i < size; i++)
            variances[with] -= sums[i] * sums[i] / (end - first);
    }
    gg_baseline_temper(baseline, variances[1], variances[0]);
}

/* Rolls one register of pairs out, and takes from it what the curvature needs. */
GG_INLINE void sample(shape s, gg_private_rollout *rollout, batch b, gg_gaussians *gaussians, int pair) {
    const gg_disturbance *disturbance = rollout->disturbance;
    const size_t stepwise = (size_t)rollout->horizon * (size_t)b.normals_per_step;
    const size_t before = GG_LAGS * (size_t)b.normals_per_step;
    const lanes one = (lanes){0} + 1;
    memset(b.normals - before, 0, before * sizeof(lanes));
    draw_gaussians(gaussians, pair, stepwise + (size_t)disturbance->start.columns, b.normals);
    memset(b.dx, 0, (size_t)s.padded * sizeof(lanes));
    multiply(&disturbance->mean, &one, NULL, b.x);
    multiply(&disturbance->start, b.normals + stepwise, b.x, b.x);
    const lanes bend = roll(s, rollout, b);
    if (pair < rollout->probes)
        rollout->bend += lane_sum(first_lanes(bend + input_cost(rollout, b), rollout->probes - pair));
    if (pair < GG_STREAMS) {
        weigh(rollout->horizon, b, 1, rollout->discount);
        correlate(s, rollout->horizon, b, b.x, s.padded, s.states, rollout->moment);
    }
}

GG_INLINE void roll_all(shape s, gg_private_rollout *rollout, gg_gaussians *gaussians) {
    const gg_baseline *baselines = rollout->baselines;
    memset(rollout->gradient, 0, (size_t)rollout->B.columns * (size_t)s.states * sizeof(double));
    memset(rollout->moment, 0, (size_t)s.states * (size_t)s.states * sizeof(double));
    rollout->bend = rollout->squares = 0;

    for (int pair = 0; pair < rollout->fitted; pair += WIDTH)
        sample(s, rollout, batch_of(s, rollout, pair), gaussians, pair);
    for (int group = 0; baselines && group < 2; group++)
        fit(s, rollout, &baselines[group], group * GG_STREAMS, group ? rollout->fitted : GG_STREAMS);
    for (int pair = 0; pair < rollout->pairs; pair += WIDTH) {
        const batch b = batch_of(s, rollout, pair);
        if (pair >= rollout->fitted)
            sample(s, rollout, b, gaussians, pair);
        rollout->squares +=
            estimate(s, rollout, b, baselines ? &baselines[pair < GG_STREAMS] : NULL, rollout->gradient);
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
