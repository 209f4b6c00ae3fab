/* The assumptions of the law of the iterated logarithm for distributed stochastic approximation, and its rate. */
#ifndef GG_ALGORITHMS_DSA_THEORY_H
#define GG_ALGORITHMS_DSA_THEORY_H

#include "gossipgrid/toolkit.h"

typedef struct gg_dsa_theory {
    double *stationary;    /* pi */
    double slowest_drift;  /* min Re lambda(A), where A = sum_i pi_i A_i; NaN for a problem without a drift matrix */
    double predicted_rate; /* p in |x - limit| ~ k^-p; NaN where the theory gives none */
    const char *verdicts[4];
    const char *failed; /* the first assumption that fails, or NULL */
} gg_dsa_theory;

/* Leaves a note for each assumption that fails. */
void gg_dsa_theory_check(gg_setup *setup, const gg_step *step, const gg_team *team, gg_dsa_theory *theory);
void gg_dsa_theory_describe(const gg_dsa_theory *theory, const gg_team *team, gg_output *output);

#endif
