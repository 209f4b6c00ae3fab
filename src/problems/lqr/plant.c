#include "problems/lqr/plant.h"

#include <lapacke.h>
#include <math.h>

static double largest_entry(const double *a, int count) {
    double largest = 0;
    for (int i = 0; a && i < count; i++)
        largest = fmax(largest, fabs(a[i]));
    return largest;
}

gg_plant_units gg_plant_units_of(const gg_lqr_system *system) {
    const int d = system->states, area = d * d;
    const double variance = largest_entry(system->initial_cov, area) + largest_entry(system->noise_cov, area) +
                            largest_entry(system->common_cov, area);
    const double state = sqrt(variance) + largest_entry(system->initial_mean, d);
    const double cost = largest_entry(system->Q, area) + largest_entry(system->Q_mean, area) +
                        largest_entry(system->R, system->inputs * system->inputs);
    return (gg_plant_units){state > 0 ? state : 1, cost > 0 ? cost : 1};
}

void gg_operator_set(const gg_operator *matrix, int first, int columns, const double *dense, double factor) {
    for (int j = 0; j < columns; j++)
        for (int i = 0; i < matrix->rows; i++)
            matrix->entries[(first + j) * matrix->stride + i] = (float)(factor * dense[i * columns + j]);
}

gg_operator gg_operator_new(gg_setup *setup, int rows, int columns, const double *dense, double factor) {
    const gg_operator matrix = {rows, columns, gg_tiled(rows), GG_NEW(setup, float, gg_tiled(rows) * columns)};
    if (dense)
        gg_operator_set(&matrix, 0, columns, dense, factor);
    return matrix;
}

/* L with L L' = (share x cov + addend) / unit^2 and as many columns as that has rank. The matrices may be NULL. */
static gg_operator root_of(gg_setup *setup, int d, const double *cov, double share, const double *addend, double unit) {
    g_autofree double *sum = g_new(double, (size_t)d *(size_t)d);
    g_autofree lapack_int *pivots = g_new(lapack_int, (size_t)d);
    for (int i = 0; i < d * d; i++)
        sum[i] = (cov ? share * cov[i] : 0) + (addend ? addend[i] : 0);
    lapack_int rank = 0;
    LAPACKE_dpstrf(LAPACK_COL_MAJOR, 'L', d, sum, d, pivots, &rank, -1);
    const gg_operator root = gg_operator_new(setup, d, (int)rank, NULL, 0);
    for (int j = 0; j < rank; j++)
        for (int i = j; i < d; i++)
            root.entries[j * root.stride + pivots[i] - 1] = (float)(sum[j * d + i] / unit);
    return root;
}

gg_disturbance gg_block_disturbance(gg_setup *setup, const gg_lqr_system *system, int block, gg_plant_units units) {
    const int d = system->states;
    const bool mean = block == GG_LQR_N;
    const double share = (mean ? 1.0 : system->agents - 1.0) / system->agents;
    return (gg_disturbance){
        gg_operator_new(setup, d, 1, mean ? system->initial_mean : NULL, 1 / units.state),
        root_of(setup, d, system->initial_cov, share, mean ? system->common_cov : NULL, units.state),
        root_of(setup, d, system->noise_cov, share, NULL, units.state)};
}

static gg_shared_rollout plant_of(gg_setup *setup, const gg_lqr_system *system, const gg_disturbance *disturbance,
                                  gg_plant_units units) {
    const int n = system->agents, d = system->states, m = system->inputs;
    gg_operator *policies = GG_NEW(setup, gg_operator, n);
    for (int i = 0; i < n; i++)
        policies[i] = gg_operator_new(setup, m, 2 * d, NULL, 0);
    return (gg_shared_rollout){
        .agents = n,
        .A = gg_operator_new(setup, d, d, system->A, 1),
        .A_mean = gg_operator_new(setup, d, d, system->A_mean, 1),
        .B = gg_operator_new(setup, d, m, system->B, 1),
        .Q = gg_operator_new(setup, d, d, system->Q, 1 / units.cost),
        .Q_mean = gg_operator_new(setup, d, d, system->Q_mean, 1 / units.cost),
        .R = gg_operator_new(setup, m, m, system->R, 1 / units.cost),
        .disturbance = disturbance,
        .common = root_of(setup, d, system->common_cov, 1, NULL, units.state),
        .policies = policies,
        .scales = system->scales,
        .discount = (float)system->discount,
        .work = GG_NEW(setup, float, GG_STREAMS *gg_shared_rollout_work(n, d, m)),
        .gradients = GG_NEW(setup, double, (size_t)n *(size_t)(2 * m * d)),
        .squares = GG_NEW(setup, double, 2 * n),
    };
}

gg_shared_rollout gg_whole_plant(gg_setup *setup, const gg_lqr_system *system, gg_plant_units units) {
    const int d = system->states;
    gg_disturbance *disturbance = GG_NEW(setup, gg_disturbance, 1);
    *disturbance = (gg_disturbance){gg_operator_new(setup, d, 1, system->initial_mean, 1 / units.state),
                                    root_of(setup, d, system->initial_cov, 1, NULL, units.state),
                                    root_of(setup, d, system->noise_cov, 1, NULL, units.state)};
    return plant_of(setup, system, disturbance, units);
}

gg_shared_rollout gg_block_plant(gg_setup *setup, const gg_regulator_terms *terms, const gg_disturbance *disturbance,
                                 gg_plant_units units) {
    const gg_lqr_system alone = {1,        terms->states, terms->inputs, terms->discount,
                                 terms->A, terms->B,      .Q = terms->Q, .R = terms->R};
    return plant_of(setup, &alone, disturbance, units);
}
