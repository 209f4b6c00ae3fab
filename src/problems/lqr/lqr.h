/* Mean-field LQR with exact gradients. A policy is M, then N, each inputs x states:
 *
 *     x_i' = A x_i + B u_i + A_mean mean(x) + w_i        u_i = M (x_i - mean(x)) + N mean(x)
 *     cost_i = q_i (x_i'Q x_i + mean(x)'Q_mean mean(x)) + r_i u_i'R u_i
 *
 * The cost splits into one regulator per block. */
#ifndef GG_PROBLEMS_LQR_H
#define GG_PROBLEMS_LQR_H

#include "base/setup.h"
#include "gossipgrid/problem.h"
#include "math/regulator.h"

enum { GG_LQR_M, GG_LQR_N, GG_LQR_BLOCKS };

typedef struct gg_lqr_system {
    int agents, states, inputs;
    double discount;
    const double *A, *B, *A_mean, *Q, *Q_mean, *R;
    const double *noise_cov, *initial_cov, *initial_mean;
    const double *common_cov; /* of a part of the initial state that all agents share; may be NULL */
    const double *scales;     /* q_i, r_i per agent */
} gg_lqr_system;

typedef struct gg_lqr_block {
    gg_regulator regulator;
    gg_regulator_detail detail; /* scratch */
    bool excited;               /* X is not zero; otherwise the block keeps its starting value */
    bool partly_excited;
    double *projector; /* onto the directions that S excites at the optimum */
} gg_lqr_block;

/* A problem that builds on this one makes it the first member of its own data. */
typedef struct gg_lqr {
    gg_lqr_system system;
    int size;
    gg_lqr_block blocks[GG_LQR_BLOCKS];
    double *start;
    double *memory; /* per agent, its latest evaluation */
    size_t memory_stride;
    double *scratch;
    double *flat_point, flat_curvature[GG_LQR_BLOCKS]; /* the smallest curvature there, for q = r = 1 */
} gg_lqr;

/* Builds the blocks and a start of finite cost, and fills in `problem`. Refuses a system that has no optimum. */
bool gg_lqr_init(gg_setup *setup, const gg_lqr_system *system, gg_lqr *lqr, gg_problem *problem);

/* The functions of a gg_problem_kind. */
bool gg_lqr_gradient(void *data, int agent, uint64_t draw, const double *x, double *gradient, double *largest);
void gg_lqr_curvature(void *data, int agent, const double *x, gg_curvature *curvature);
bool gg_lqr_optimum(void *data, const double *weights, double *x, double *cost);
double gg_lqr_gap(void *data, int agent, const double *x);
bool gg_lqr_feasible(void *data, int agent, const double *x);
void gg_lqr_project(void *data, double *difference);

/* The largest spectral radius of a block's closed loop under the whole team's optimum; 0 if there is no optimum. The
 * discount lets it be above 1. */
double gg_lqr_optimal_growth(gg_lqr *lqr);

/* The zero policy's cost less the optimum's, for cost scales of 1; infinite if either is. */
double gg_lqr_zero_policy_gap(gg_setup *setup, const gg_lqr_system *system);

/* The paper's random system: fills in A, B, A_mean, Q, Q_mean and R. The spectral radii of A and A + A_mean are at
 * most `radius`. A system whose zero policy is all but optimal is drawn again. */
void gg_lqr_draw(gg_setup *setup, double radius, gg_lqr_system *system);

/* q_i and r_i per agent, uniform within 1 +- heterogeneity. */
const double *gg_lqr_draw_scales(gg_setup *setup, int agents, double heterogeneity);

#endif
