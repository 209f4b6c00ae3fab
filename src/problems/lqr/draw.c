/* Random systems, after Appendix B of the MF-DPGM paper. */
#include <math.h>

#include "gossipgrid/random.h"
#include "gossipgrid/vector.h"
#include "math/dense.h"
#include "problems/drawn.h"
#include "problems/lqr/lqr.h"

static const double KEPT = 0.3; /* the share of entries that are not zeroed */
static const double SMALLEST_EIGENVALUE = 0.05;
static const double USUAL_RADIUS = 0.7, USUAL_DISCOUNT = 0.9;

/* The zero policy is optimal only where zeros in A and B keep the input from mattering. In larger systems that is too
 * rare to pay a second Riccati equation for. */
enum { MOST_CHECKED_STATES = 16 };

static bool fill_sparse(gg_random *random, int count, double *matrix) {
    bool any = false;
    for (int i = 0; i < count; i++) {
        double entry = gg_random_uniform(random);
        matrix[i] = gg_random_uniform(random) < KEPT ? entry : 0;
        any |= matrix[i] != 0;
    }
    return any;
}

static const double *draw_cost(gg_setup *setup, gg_random *random, int n) {
    double *cost = GG_NEW(setup, double, n *n), *values = GG_NEW(setup, double, n);
    for (int i = 0; i < n; i++) {
        cost[i * n + i] = gg_random_uniform(random);
        for (int j = 0; j < i; j++) {
            fill_sparse(random, 1, &cost[i * n + j]);
            cost[j * n + i] = cost[i * n + j] *= 0.1;
        }
    }
    gg_dense_eigen_symmetric(n, cost, values, NULL);
    for (int i = 0; i < n; i++)
        cost[i * n + i] += fmax(0, SMALLEST_EIGENVALUE - values[0]);
    return cost;
}

/* Scales A and A_mean down until A and A + A_mean have at most this spectral radius. */
static void limit_radius(gg_setup *setup, double radius, gg_lqr_system *system) {
    const int d = system->states;
    double *A = GG_NEW(setup, double, 2 * d * d), *A_mean = A + d * d;
    for (int i = 0; i < d * d; i++)
        A[i] = system->A[i] + system->A_mean[i];
    const double largest = fmax(gg_dense_spectral_radius(d, system->A), gg_dense_spectral_radius(d, A));
    const double scale = largest > radius ? radius / largest : 1;
    gg_vector_scale(d * d, scale, system->A, A);
    gg_vector_scale(d * d, scale, system->A_mean, A_mean);
    system->A = A;
    system->A_mean = A_mean;
}

static void draw_matrices(gg_setup *setup, uint64_t attempt, gg_lqr_system *system) {
    const int d = system->states, m = system->inputs;
    gg_random random = gg_random_at(gg_setup_seed(setup), GG_RANDOM_PROBLEM, 0, attempt, 0);
    double *A = GG_NEW(setup, double, 2 * d * d), *A_mean = A + d * d, *B = GG_NEW(setup, double, d *m);
    fill_sparse(&random, d * d, A);
    fill_sparse(&random, d * d, A_mean);
    while (!fill_sparse(&random, d * m, B))
        continue;
    system->A = A;
    system->A_mean = A_mean;
    system->B = B;
    system->Q = draw_cost(setup, &random, d);
    system->Q_mean = draw_cost(setup, &random, d);
    system->R = draw_cost(setup, &random, m);
}

/* The cost gap of the zero policy under the default radius, discount and noise. The user's own values are left out of
 * it, so that a sweep over any of them keeps the same system. */
static double usual_start_gap(gg_setup *setup, gg_lqr_system system) {
    const int d = system.states;
    double *identity = GG_NEW(setup, double, d *d);
    for (int i = 0; i < d; i++)
        identity[i * d + i] = 1;
    limit_radius(setup, USUAL_RADIUS, &system);
    system.discount = USUAL_DISCOUNT;
    system.noise_cov = system.initial_cov = identity;
    system.initial_mean = GG_NEW(setup, double, d);
    return gg_lqr_zero_policy_gap(setup, &system);
}

void gg_lqr_draw(gg_setup *setup, double radius, gg_lqr_system *system) {
    uint64_t attempt = 0;
    do
        draw_matrices(setup, attempt++, system);
    while (system->states <= MOST_CHECKED_STATES && usual_start_gap(setup, *system) < GG_LEAST_START_GAP);
    limit_radius(setup, radius, system);
}

const double *gg_lqr_draw_scales(gg_setup *setup, int agents, double heterogeneity) {
    double *scales = GG_NEW(setup, double, 2 * agents);
    for (int i = 0; i < agents; i++) {
        gg_random random = gg_random_at(gg_setup_seed(setup), GG_RANDOM_COST_SCALES, (uint64_t)i, 0, 0);
        for (int k = 0; k < 2; k++)
            scales[2 * i + k] = 1 + heterogeneity * (2 * gg_random_uniform(&random) - 1);
    }
    return scales;
}
