/* What becomes of a gradient before an algorithm sees it, in this order: variance reduction, clipping, privacy noise
 * and momentum. Every algorithm takes its gradients through here, so none has code of its own for them. */
#ifndef GG_ALGORITHMS_ESTIMATOR_H
#define GG_ALGORITHMS_ESTIMATOR_H

#include "base/arena.h"
#include "gossipgrid/toolkit.h"

enum { GG_HEAVY_BALL, GG_QUASI_GLOBAL };
enum { GG_NO_REDUCTION, GG_SAGA, GG_SVRG, GG_SARAH };

typedef struct gg_estimator {
    int variance_reduction, momentum_kind;
    double clip; /* infinite for none */
    double privacy_noise, momentum;
    const gg_step *step; /* the algorithm's, once it has called gg_step_setup */
} gg_estimator;

extern const gg_key gg_estimator_keys[];

/* Checks the settings against the problem, whose gradients privacy noise makes sampled ones. */
bool gg_estimator_prepare(gg_setup *setup, gg_estimator *self, gg_problem *problem);
/* The estimator of a team's run. */
gg_estimator *gg_team_estimator(const gg_team *team);

/* The batches that an estimate evaluates, on average. */
static inline double gg_estimator_batches(const gg_estimator *self) {
    return self->variance_reduction == GG_SVRG || self->variance_reduction == GG_SARAH ? 3 : 1;
}

/* Whether its noise lasts at the optimum, so that steps must shrink. */
static inline bool gg_estimator_is_noisy(const gg_estimator *self, const gg_problem *problem) {
    return problem->traits & GG_PROBLEM_SAMPLED && (!self->variance_reduction || self->privacy_noise > 0);
}

/* One agent's state. */
typedef struct gg_estimate gg_estimate;

/* Returns NULL where the estimator would change nothing. */
gg_estimate *gg_estimate_new(gg_arena *arena, const gg_estimator *estimator, const gg_problem *problem, int agent);
/* For a blank restart. */
void gg_estimate_erase(gg_estimate *self);
/* Stands in for the problem's `gradient`. */
bool gg_estimate_gradient(gg_estimate *self, gg_agent *agent, uint64_t draw, const double *x, double *gradient);

#endif
