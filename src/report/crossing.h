/* The place at which one cell's median passes another's, estimated from runs at several values of a number. */
#ifndef GG_REPORT_CROSSING_H
#define GG_REPORT_CROSSING_H

#include "report/contender.h"

/* The two cells at one value. One that is NULL stands for never reaching the target. */
typedef struct gg_crossing_point {
    double x;
    const gg_contender *below, *above; /* the winners at the first and at the last point */
} gg_crossing_point;

typedef struct gg_crossing {
    /* The estimate if all that a cut-off leaves open goes to `above`, and if it goes to `below`. */
    gg_bounds value;
    gg_bounds interval; /* 95%, by a bootstrap over the seeds, and at least the gap between two points */
} gg_crossing;

/* `points` are in rising order of x. With `limits_count`, a run that was cut off counts as one that never gets there.
 */
gg_crossing gg_crossing_of(const gg_archive *results, const gg_crossing_point *points, int count, gg_measure measure,
                           bool limits_count);

#endif
