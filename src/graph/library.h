/* The calls into igraph. They may be made from any thread, and leave igraph's global settings as they were. */
#ifndef GG_GRAPH_LIBRARY_H
#define GG_GRAPH_LIBRARY_H

#include "graph/arcs.h"
#include "graph/layout.h"

typedef enum gg_family {
    GG_FAMILY_PATH,
    GG_FAMILY_RING,
    GG_FAMILY_STAR,
    GG_FAMILY_COMPLETE,
    GG_FAMILY_TORUS,       /* count: columns */
    GG_FAMILY_ERDOS_RENYI, /* real: probability */
    GG_FAMILY_REGULAR,     /* count: degree */
    GG_FAMILY_SCALE_FREE,  /* count: edges of each new node */
    GG_FAMILY_GEOMETRIC    /* real: radius */
} gg_family;

typedef struct gg_recipe {
    gg_family family;
    int nodes, count;
    double real;
    bool directed;
    uint64_t seed;
} gg_recipe;

/* Appends the edges of one graph to `pairs`. */
bool gg_library_generate(gg_recipe recipe, GArray *pairs, gg_error *error);

/* Numbers each node's (strongly) connected component, and returns how many there are; 0 on failure. */
int gg_library_components(const gg_topology *topology, int *component, gg_error *error);

/* pi with pi W = pi, by sparse LU, given a node `anchor` that has weight. False, with `pi` untouched, where that is not
 * unique. */
bool gg_library_stationary(const gg_graph *graph, const gg_mixing *mixing, int anchor, double *pi);

/* Moves `points`, which must differ, until their distances follow the number of hops. False, with `points` untouched,
 * for a graph that is not connected. */
bool gg_library_layout(const gg_layout_graph *graph, gg_point *points);

#endif
