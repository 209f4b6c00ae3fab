/* The eigenvalues and stationary weights of row-stochastic matrices on graphs. */
#ifndef GG_GRAPH_CHAIN_H
#define GG_GRAPH_CHAIN_H

#include "graph/arcs.h"

/* The product W_count ... W_2 W_1, most often of a single matrix. */
typedef struct gg_chain {
    int count;
    const gg_graph *graphs;
    const gg_mixing *matrices;
} gg_chain;

typedef enum gg_ends { GG_SECOND_ONLY, GG_BOTH_ENDS } gg_ends;

/* With GG_SECOND_ONLY the other fields may be wrong. `estimated` is set, and never cleared, when an iteration ran out
 * of work before the rate (or `second`) had converged. */
gg_spectrum gg_chain_spectrum(gg_chain chain, gg_ends ends, bool *estimated);

/* See gg_team_stationary. For a product: the mean over the period. */
void gg_chain_stationary(gg_chain chain, const bool *up, double *pi);

/* Fills `mass` with unscaled weights in detailed balance with W, if W is symmetric or has even rows on an undirected
 * graph. */
bool gg_chain_balance(const gg_graph *graph, const gg_mixing *mixing, double *mass);

/* The dense product; release it with g_free. */
double *gg_chain_dense(gg_chain chain);

/* y = W x */
void gg_chain_apply(const gg_graph *graph, const gg_mixing *mixing, const double *x, double *y);

/* The largest eigenvalue of the symmetric `matrix`, at most `bound`, apart from that of the unit vector `known`. */
double gg_lanczos_largest(const gg_graph *graph, const gg_mixing *matrix, const double *known, double bound,
                          bool *estimated);

#endif
