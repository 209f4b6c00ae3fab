/* Mixing matrices on a topology. */
#ifndef GG_GRAPH_MIXING_H
#define GG_GRAPH_MIXING_H

#include "graph/topology.h"

typedef struct gg_weights {
    /* For a changing graph the flags hold for every round's matrix, and the entries are the mean over the rounds. */
    gg_mixing mixing;
    gg_topology *topology;
    int rule;
    bool has_spectrum;
    gg_spectrum spectrum;
    bool estimated;          /* the spectrum is not exact */
    const gg_mixing *phases; /* of a periodic graph: each round's matrix, on that round's graph */
} gg_weights;

/* `algorithm.mixing`, for algorithms with GG_NEEDS_MIXING. */
extern const gg_key gg_mixing_keys[];

/* Binds gg_mixing_keys in the algorithm's section and builds W, which is row-stochastic and irreducible. */
bool gg_weights_build(gg_setup *setup, gg_topology *topology, gg_weights *weights);

/* See gg_team_spectrum and gg_team_stationary. Near-linear in the edges on large graphs. */
gg_spectrum gg_weights_spectrum(gg_weights *weights);
void gg_weights_stationary(const gg_weights *weights, const bool *up, double *pi);

/* For `check`: mixing_rate, and whether it is an estimate. */
void gg_weights_describe(gg_weights *weights, gg_output *output);

#endif
