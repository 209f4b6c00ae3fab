/* The symmetric weights with the least mixing rate (Xiao and Boyd, 2004; Boyd, Diaconis and Xiao, 2004). */
#ifndef GG_GRAPH_FASTEST_H
#define GG_GRAPH_FASTEST_H

#include "graph/topology.h"

/* The work grows with the cube of both. A complete graph may be of any size. */
enum { GG_FASTEST_MOST_NODES = 1000, GG_FASTEST_MOST_EDGES = 3000 };

/* Sets the weight of each arc of an undirected graph, so that the rate is within about 1e-7 of the least. With
 * `nonnegative` no entry of the matrix is negative, on the diagonal either. False if the graph is too large. */
bool gg_fastest_weights(const gg_topology *topology, bool nonnegative, double *arc_weights);

#endif
