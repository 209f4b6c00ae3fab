/* Placing the names of a graph's nodes so that none covers another name or a node. */
#ifndef GG_REPORT_LABELS_H
#define GG_REPORT_LABELS_H

#include "report/drawing.h"

/* Lengths are in the units of the drawing's points. */
typedef struct gg_label_space {
    double font_size, node_radius;
    gg_point half_frame; /* the frame reaches this far to each side of the origin */
} gg_label_space;

typedef struct gg_label {
    gg_point centre; /* NaN if the name found no room */
    gg_point leader; /* where a line from the node should end; NaN if the name is close enough without one */
} gg_label;

/* Returns a label for each node. A node whose name is "" gets no place. */
gg_label *gg_labels_place(gg_arena *arena, const gg_drawing *drawing, const char *const *names, gg_label_space space);

/* The nodes' names, shortened to a length that suits a drawing, and still distinct. */
const char **gg_labels_shortened(gg_arena *arena, const gg_drawing *drawing);

#endif
