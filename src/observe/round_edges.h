/* The edges that a changing graph uses in given rounds, for the report to draw. */
#ifndef GG_OBSERVE_ROUND_EDGES_H
#define GG_OBSERVE_ROUND_EDGES_H

#include "base/output.h"
#include "graph/topology.h"

/* Writes round_edges.csv with the first few rounds, and with each of the `count` given ones, which may repeat. A fixed
 * graph gets no such file. */
void gg_round_edges_write(const gg_topology *topology, const int64_t *rounds, int count, gg_output *output);

#endif
