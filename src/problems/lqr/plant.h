/* A mean-field system as the rollout kernels take it. */
#ifndef GG_PROBLEMS_PLANT_H
#define GG_PROBLEMS_PLANT_H

#include "problems/lqr/lqr.h"
#include "problems/lqr/rollout.h"

/* The kernels count states, inputs and costs in these units, so that single precision suits a system of any scale. */
typedef struct gg_plant_units {
    double state, cost;
} gg_plant_units;

gg_plant_units gg_plant_units_of(const gg_lqr_system *system);

/* factor x `dense`, which is row-major; zero if that is NULL. */
gg_operator gg_operator_new(gg_setup *setup, int rows, int columns, const double *dense, double factor);
/* Overwrites `columns` columns, from `first` on. */
void gg_operator_set(const gg_operator *matrix, int first, int columns, const double *dense, double factor);

/* What drives one block, as in the paper's (A.2). */
gg_disturbance gg_block_disturbance(gg_setup *setup, const gg_lqr_system *system, int block, gg_plant_units units);

/* The whole system. The caller fills in how it is sampled. */
gg_shared_rollout gg_whole_plant(gg_setup *setup, const gg_lqr_system *system, gg_plant_units units);

/* One block as a plant of one agent, whose state is the mean: it plays the N of its policy. */
gg_shared_rollout gg_block_plant(gg_setup *setup, const gg_regulator_terms *terms, const gg_disturbance *disturbance,
                                 gg_plant_units units);

#endif
