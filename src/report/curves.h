/* A cell's error along time, rounds or bytes, over its seeds. */
#ifndef GG_REPORT_CURVES_H
#define GG_REPORT_CURVES_H

#include "report/ranking.h"
#include "report/sheet.h"

/* Its columns are in the order of gg_measure. A trace without rows is damaged. */
gg_sheet gg_trace_read(gg_arena *arena, const gg_archive *results, int run);

typedef struct gg_curve {
    int points;
    double start; /* the largest starting error */
    double *x;
    gg_quartiles *error; /* the median is NaN once half of the runs have ended */
} gg_curve;

/* The traces of a contender's first `most` runs. A failed run has no rows. */
typedef struct gg_traces {
    int count;
    gg_sheet *sheets;
    gg_outcome *outcomes;
} gg_traces;

gg_traces gg_traces_read(gg_arena *arena, const gg_archive *results, const gg_contender *contender, int most);

/* Quartiles at about `points` places, spaced evenly or by equal factors. A run keeps its last error after its end; one
 * that diverged or failed counts as infinite. */
gg_curve gg_curve_of(gg_arena *arena, const gg_traces *traces, gg_measure along, int points, bool logarithmic);

/* The powers of ten that frame the curves, but not a divergence. They may end a fifth of a decade below `low`. */
typedef struct gg_decades {
    int low, high;
} gg_decades;

gg_decades gg_curves_decades(const gg_curve *curves, int count);

#endif
