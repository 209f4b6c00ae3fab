/* Each round's part of a graph that changes, at a cost that goes by the arcs in use and not by all that could be. */
#ifndef GG_GRAPH_ROUNDS_H
#define GG_GRAPH_ROUNDS_H

#include "graph/mixing.h"

typedef struct gg_rounds gg_rounds;

/* Returns the rounds of one run on a changing graph. They live in the arena. `weights` may be NULL. */
gg_rounds *gg_rounds_new(gg_arena *arena, const gg_topology *topology, const gg_weights *weights);

/* Marks the node's recipients and senders of round `number`, counted from 1. With weights, it also sets the node's row
 * of that round's mixing matrix, and returns the node's own weight. `in_weights` must be 0 wherever `expected` is
 * false, as this leaves it. Nodes and rounds may come in any order. */
double gg_rounds_enter(gg_rounds *rounds, int node, int64_t number, bool *send, bool *expected, double *in_weights);

#endif
