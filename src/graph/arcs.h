/* From a list of pairs to a graph, and walks over it. */
#ifndef GG_GRAPH_ARCS_H
#define GG_GRAPH_ARCS_H

#include "graph/topology.h"

typedef struct gg_pair {
    int from, to;
} gg_pair;

static inline GArray *gg_pairs_new(void) {
    return g_array_new(FALSE, FALSE, sizeof(gg_pair));
}

static inline void gg_pairs_add(GArray *pairs, int from, int to) {
    gg_pair pair = {from, to};
    g_array_append_val(pairs, pair);
}

/* Fills in the topology's graph and edges, without loops and repeats. `edge_of`, unless NULL, receives each pair's
 * edge, or -1 for a loop. */
void gg_topology_assemble(gg_arena *arena, int nodes, bool directed, const GArray *pairs, gg_topology *topology,
                          int *edge_of);

static inline int gg_graph_in_degree(const gg_graph *graph, int node) {
    return graph->in_start[node + 1] - graph->in_start[node];
}

static inline int gg_graph_out_degree(const gg_graph *graph, int node) {
    return graph->out_start[node + 1] - graph->out_start[node];
}

typedef enum gg_direction { GG_FORWARD, GG_BACKWARD } gg_direction;

/* Breadth-first search. Fills `hops` (-1 where unreached) and `order`, and returns how many nodes it reached. */
int gg_graph_search(const gg_graph *graph, int start, gg_direction direction, int *hops, int *order);

/* Whether every node reaches every other. If not, `gap` (which may be NULL) receives a pair without a path. */
bool gg_graph_is_connected(const gg_graph *graph, gg_pair *gap);

/* Whether adding 1 to every node's number, modulo the count, leaves the graph and `values` (per arc; may be NULL)
 * as they are. */
bool gg_graph_is_circulant(const gg_graph *graph, const double *values);

#endif
