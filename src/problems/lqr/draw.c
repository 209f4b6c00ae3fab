/* Random systems, after Appendix B of the MF-DPGM paper. */
#include <math.h>

#include "gossipgrid/random.h"
#include "math/dense.h"
#include "problems/lqr/lqr.h"

static const double KEPT = 0.3; /* the share of entries that are not zeroed */
static const double SMALLEST_EIGENVALUE = 0.05;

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

void gg_lqr_draw(gg_setup *setup, double radius, gg_lqr_system *system) {
    const int d = system->states, m = system->inputs;
    gg_random random = gg_random_at(gg_setup_seed(setup), GG_RANDOM_PROBLEM, 0, 0, 0);
    double *A = GG_NEW(setup, double, 3 * d * d), *A_mean = A + d * d, *sum = A_mean + d * d;
    double *B = GG_NEW(setup, double, d *m);
    fill_sparse(&random, d * d, A);
    fill_sparse(&random, d * d, A_mean);
    while (!fill_sparse(&random, d * m, B))
        continue;
    for (int i = 0; i < d * d; i++)
        sum[i] = A[i] + A_mean[i];
    double largest = fmax(gg_dense_spectral_radius(d, A), gg_dense_spectral_radius(d, sum));
    for (int i = 0; largest > radius && i < 2 * d * d; i++)
        A[i] *= radius / largest;
    system->A = A;
    system->A_mean = A_mean;
    system->B = B;
    system->Q = draw_cost(setup, &random, d);
    system->Q_mean = draw_cost(setup, &random, d);
    system->R = draw_cost(setup, &random, m);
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
