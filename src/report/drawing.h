/* As much of a run's graph as a picture can show. */
#ifndef GG_REPORT_DRAWING_H
#define GG_REPORT_DRAWING_H

#include "graph/layout.h"
#include "report/sheet.h"

enum { GG_MOST_NODES_DRAWN = 300, GG_MOST_EDGES_DRAWN = 1500 };

typedef struct gg_drawing {
    int agents, all_edges; /* of the whole graph; a server is node `agents` */
    bool directed;
    /* With too many nodes, those nearest to agent 0. Otherwise node i is agent i. */
    int nodes;
    int *agent;
    const char **labels;
    bool named; /* some agents have a name, and not only a number */
    gg_point *points;
    int edges; /* among those nodes, thinned evenly if too many */
    int *from, *to;
} gg_drawing;

/* Has no nodes where the run's files are missing. */
gg_drawing gg_drawing_of(const gg_archive *results, int run);

/* The edges that a changing graph used in some of its rounds, from round_edges.csv. It has no rows for a fixed graph.
 */
gg_sheet gg_round_edges_read(gg_arena *arena, const gg_archive *results, int run);

/* A drawing of all agents, with only the edges of one round, and directed if any of them is used one way only.
 * `all_edges` is -1 if that round was not recorded. */
gg_drawing gg_drawing_at_round(gg_arena *arena, const gg_drawing *whole, const gg_sheet *round_edges, double round);

#endif
