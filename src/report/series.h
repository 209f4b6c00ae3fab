/* Which lines a figure draws, and how they are told apart. */
#ifndef GG_REPORT_SERIES_H
#define GG_REPORT_SERIES_H

#include "report/figure.h"

enum { GG_MOST_SERIES = 16 };

typedef struct gg_series {
    GPtrArray *shown; /* of gg_contender *, in the order of the sweep */
    int left_out;     /* the axis that runs along the figure, or -1 */
    /* With two swept keys, one has the colours and the other the dashes. Otherwise both are -1. */
    int colour_axis, dash_axis;
    const char *note; /* for the caption: what is not shown, or "" */
} gg_series;

/* Chooses among `candidates`, which are contenders with the best first that differ on axes other than `left_out`. */
gg_series gg_series_choose(const gg_archive *results, const GPtrArray *candidates, int left_out);

/* Sets the variables that legend.gp reads. `notes`, which may be NULL, follow the names where each line has its own. */
void gg_figure_series(const gg_archive *results, gg_figure *figure, const gg_series *series, const char *const *notes,
                      bool with_points);

#endif
