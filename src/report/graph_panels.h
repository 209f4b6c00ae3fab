/* A figure of several graphs side by side, whose nodes carry their names. */
#ifndef GG_REPORT_GRAPH_PANELS_H
#define GG_REPORT_GRAPH_PANELS_H

#include "report/drawing.h"
#include "report/figure.h"

enum { GG_MOST_GRAPH_PANELS = 12 };

/* A wide line between two nodes, beneath the graph's edges, that is coloured by its load. */
typedef struct gg_drawn_link {
    int from, to;
    double load;
} gg_drawn_link;

typedef struct gg_graph_panel {
    gg_drawing drawing;      /* a node whose agent is -1 is drawn faintly */
    const char *name, *size; /* the two lines of its heading */
    int link_count;
    const gg_drawn_link *links;
    const double *node_loads; /* on the links' scale; may be NULL */
} gg_graph_panel;

typedef struct gg_graph_panels {
    const char *load_label, *load_unit; /* of the colour scale, where there are loads */
    int count;
    gg_graph_panel panels[GG_MOST_GRAPH_PANELS];
} gg_graph_panels;

/* The caption goes on to say what the drawings leave out. */
gg_figure *gg_graph_figure_add(gg_gallery *gallery, const char *name, const char *title, const char *caption,
                               const gg_graph_panels *panels);

/* Whether these files of a run differ from all that `seen`, a set that owns its texts, has met. NULL ends `names`. */
bool gg_graph_is_new(const gg_archive *results, int run, const char *const *names, GHashTable *seen);

#endif
