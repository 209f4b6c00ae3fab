/* Where to draw a graph's nodes. */
#ifndef GG_GRAPH_LAYOUT_H
#define GG_GRAPH_LAYOUT_H

typedef struct gg_point {
    double x, y;
} gg_point;

typedef struct gg_layout_graph {
    int nodes, edges;
    const int *from, *to;
    const double *latitude, *longitude; /* in degrees; NULL, or NaN for a node that has none */
} gg_layout_graph;

/* Fills `points`, centred within [-1, 1] x [-1, 1]: a map where most nodes have coordinates, a circle for a dense
 * graph, and otherwise distances that follow the number of hops. The same graph always gives the same points. It is
 * cubic in the nodes, so pass no more than a drawing can show. */
void gg_layout_nodes(const gg_layout_graph *graph, gg_point *points);

#endif
