/* A cell's error along time, rounds or bytes, over its seeds. */
#ifndef GG_REPORT_CURVES_H
#define GG_REPORT_CURVES_H

#include "report/ranking.h"
#include "report/sheet.h"

/* The columns time_s, round, bytes and `field`, in the order of gg_measure, and then `estimated` if there is one. Only
 * the error keeps the rows in which it is blank, where it was not finite. A trace without rows is damaged. */
gg_sheet gg_trace_read(gg_arena *arena, const gg_archive *results, int run, const char *field);

/* The traces of a contender's first `most` runs. A failed run has no rows, nor has one without the field. */
typedef struct gg_traces {
    int count;
    gg_sheet *sheets;
    const gg_run_result **runs;
    bool is_error, rising;
    bool estimated; /* some rows are */
} gg_traces;

gg_traces gg_traces_read(gg_arena *arena, const gg_archive *results, const gg_contender *contender, const char *field,
                         int most);

typedef enum gg_curve_ending { GG_CURVE_ENDS, GG_CURVE_DIVERGES, GG_CURVE_IS_CUT_OFF } gg_curve_ending;

typedef struct gg_curve {
    int points;
    double start; /* the largest starting value */
    double *x;
    gg_quartiles *error; /* the median is NaN once half of the runs have ended */
    gg_curve_ending ending;
} gg_curve;

/* Quartiles at about `points` places, spaced evenly or by equal factors. A run keeps its last value after its end; one
 * that diverged or failed counts as infinitely bad. */
gg_curve gg_curve_of(gg_arena *arena, const gg_traces *traces, gg_measure along, int points, bool logarithmic);

/* " (diverged)", " (cut off)" or "", to follow the curve's name. */
const char *gg_curve_note(const gg_curve *curve);

/* The powers of ten that frame the curves, but not a divergence. They may end a fifth of a decade below `low`. */
typedef struct gg_decades {
    int low, high;
} gg_decades;

gg_decades gg_curves_decades(const gg_curve *curves, int count);

#endif
