/* What both forms of MF-DPGM share: the edge weights s_ij and node weights c_i, the step, and the paper's measure. */
#ifndef GG_ALGORITHMS_MF_DPGM_WEIGHTS_H
#define GG_ALGORITHMS_MF_DPGM_WEIGHTS_H

#include "gossipgrid/algorithm.h"

typedef struct gg_dpgm {
    const gg_node *edge_weight, *node_weight;
    double edge_factor, theory_constant, growth_rounds;

    int blocks;
    int stride;   /* the problem's size, padded */
    double share; /* 1 / n */
    double *edge; /* per arc and block */
    double *node; /* per agent and block; NULL where they follow the curvature */
    double *work; /* scratch: two vectors for the form, and one for the step */
    double least_epsilon;
} gg_dpgm;

extern const gg_key gg_dpgm_keys[];
extern const char gg_dpgm_advice[];

bool gg_dpgm_setup(gg_setup *setup, gg_dpgm *dpgm, const gg_team *team, gg_layout *layout);

/* sum = sum_j s_ij v_j over the neighbours that are alive, where the v_j begin `in_state` parts of `part` doubles.
 * Gives sum_j s_ij per block in `degree`. */
void gg_dpgm_sum(const gg_agent *agent, int part, double *sum, double *degree);

/* x += direction / (c + 2 degree), and gives the c of each block. An automatic c rises until x has a finite cost. */
void gg_dpgm_step(gg_agent *agent, const double *direction, const double *degree, double *c);

/* (3.10): the running minimum of cost_gap + sum over edges of s_ij |x_i - x_j|^2. */
double gg_dpgm_epsilon(void *settings, const gg_team *team, const gg_snapshot *snapshot);

/* Reports the edge factor and the growth of the node weights, where they apply. */
void gg_dpgm_describe(const void *settings, const gg_team *team, gg_output *output);

#endif
