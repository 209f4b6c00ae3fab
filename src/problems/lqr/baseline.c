#include "problems/lqr/baseline.h"

#include <math.h>
#include <string.h>

#include "math/dense.h"
#include "problems/lqr/plant.h"

enum { SAMPLES_PER_GAIN = 2 };

/* Well above the rounding of single-precision sums, since constant states can be collinear. */
static const double RIDGE = 1e-4;

/* Two groups of up to GG_STREAMS pairs get a baseline each, and the second is the smaller. */
int gg_baseline_pairs(int states, int inputs, int horizon, int pairs) {
    const int second = MIN(pairs - GG_STREAMS, GG_STREAMS);
    const double gains = (double)GG_LAGS * states * inputs;
    return second >= GG_STREAMS / 2 && (double)second * horizon >= SAMPLES_PER_GAIN * gains ? GG_STREAMS + second : 0;
}

gg_baseline gg_baseline_new(gg_setup *setup, int states, int inputs) {
    const int area = states * states, gains = GG_LAGS * inputs * states;
    return (gg_baseline){.states = states,
                         .inputs = inputs,
                         .moment = GG_NEW(setup, double, area),
                         .spread = GG_NEW(setup, double, area),
                         .cross = GG_NEW(setup, double, gains),
                         .gains = GG_NEW(setup, float, gains),
                         .scratch = GG_NEW(setup, double, area + gains)};
}

void gg_baseline_clear(const gg_baseline *baseline) {
    const size_t d = (size_t)baseline->states;
    memset(baseline->moment, 0, d * d * sizeof(double));
    memset(baseline->spread, 0, d * d * sizeof(double));
    memset(baseline->cross, 0, GG_LAGS * (size_t)baseline->inputs * d * sizeof(double));
}

/* The explorations are white, so least squares gives T_j = cross_j moment^-1. Each T_j then shrinks by the share of
 * what it explains that chance would explain too, which is inputs x trace(spread moment^-1). */
void gg_baseline_fit(const gg_baseline *baseline) {
    const int d = baseline->states, size = baseline->inputs * d;
    double *moment = baseline->moment, *inverse = baseline->scratch, *fitted = inverse + d * d, chance = 0;
    memset(inverse, 0, (size_t)d * (size_t)d * sizeof *inverse);
    for (int i = 0; i < d * d; i += d + 1) {
        inverse[i] = 1;
        moment[i] = moment[i] > 0 ? moment[i] * (1 + RIDGE) : 1;
    }
    const bool solved = gg_dense_solve(d, d, moment, inverse);
    gg_dense_product(GG_AB, GG_LAGS * baseline->inputs, d, d, 1, baseline->cross, inverse, 0, fitted);
    for (int i = 0; i < d * d; i++)
        chance += baseline->inputs * baseline->spread[i] * inverse[i];
    for (int first = 0; first < GG_LAGS * size; first += size) {
        double explained = 0;
        for (int i = first; i < first + size; i++)
            explained += fitted[i] * baseline->cross[i];
        const bool useful = solved && isfinite(explained) && isfinite(chance) && explained > fabs(chance);
        for (int i = first; i < first + size; i++)
            baseline->gains[i] = useful ? (float)((1 - chance / explained) * fitted[i]) : 0;
    }
}

/* Near the optimum of a slow or noiseless system, an input's effects at different lags cancel, and a rough prediction
 * of the first few is worse than none. A ramp, unlike a threshold, lets no rounding error change the estimate. */
void gg_baseline_temper(const gg_baseline *baseline, double variance_with, double variance_without) {
    const double share = variance_with > 0 ? fmin(1, fmax(0, 2 * (variance_without / variance_with - 1))) : 0;
    for (int i = 0; i < GG_LAGS * baseline->inputs * baseline->states; i++)
        baseline->gains[i] *= (float)share;
}
