/* A control variate for pairs, fitted to their sampled states, explorations and costs.
 *
 * It predicts a step's y_s = (c_s+ - c_s-) / (4 sigma) as sum_j e_(s-j)' T_j x_s, over the latest few explorations.
 * The midpoint x does not depend on e, so given x the prediction's product with e_t has the mean T_(s-t) x_s. Taking
 * the prediction out and putting that mean back adds no bias for any T that was fitted to other pairs. */
#ifndef GG_PROBLEMS_BASELINE_H
#define GG_PROBLEMS_BASELINE_H

#include "gossipgrid/settings.h"

enum { GG_LAGS = 6 };

typedef struct gg_baseline {
    int states, inputs;

    /* Sums over steps and pairs. */
    double *moment; /* states x states: of x x' */
    double *spread; /* states x states: of y^2 x x' */
    double *cross;  /* per lag, inputs x states: of y_s e_(s-j) x_s' */

    float *gains;    /* per lag, inputs x states: T_j */
    double *scratch; /* as large as `moment` and `cross` together */
} gg_baseline;

/* How many of the pairs the baselines are fitted to; 0 where there are too few samples for a fit to pay. */
int gg_baseline_pairs(int states, int inputs, int horizon, int pairs);

gg_baseline gg_baseline_new(gg_setup *setup, int states, int inputs);

/* Zeroes the sums. */
void gg_baseline_clear(const gg_baseline *baseline);

/* Turns the sums into gains, and spoils `moment`. */
void gg_baseline_fit(const gg_baseline *baseline);

/* Takes the variances of the estimator on the pairs of the fit, and fades out gains that do not clearly lower it. */
void gg_baseline_temper(const gg_baseline *baseline, double variance_with, double variance_without);

#endif
