/* Paths of least latency. Each root's tree is found when it is first needed, and kept. */
#ifndef GG_GRAPH_PATHS_H
#define GG_GRAPH_PATHS_H

#include "graph/arcs.h"

typedef struct gg_paths gg_paths;

/* `latency_s` is per arc. Of equally fast paths one with the fewest arcs is taken, and where each edge has one latency
 * both ways, the way back is the way there reversed. The topology must outlive the result. */
gg_paths *gg_paths_new(gg_arena *arena, const gg_topology *topology, const double *latency_s);

/* Writes the arcs from one node to another, in order, and returns their number, which is less than that of the nodes.
 * It uses the tree of `from` with GG_FORWARD and that of `to` with GG_BACKWARD, so name the end that many paths share.
 */
int gg_paths_find(gg_paths *paths, int from, int to, gg_direction direction, int *arcs);

#endif
