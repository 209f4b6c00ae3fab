/* Comparing candidates on the seeds that they share. */
#ifndef GG_DESIGN_STANDING_H
#define GG_DESIGN_STANDING_H

#include "design/judge.h"

/* The seeds from `first` on. */
typedef struct gg_seeds {
    int first, count;
} gg_seeds;

/* The mean logarithm of the times, over those of the seeds that it was run on. A run that missed the target counts for
 * more than any time, so fewer misses always come first. */
double gg_candidate_score(const gg_candidate *candidate, gg_seeds seeds);

/* Puts the lowest score first, and keeps the order of equal ones. */
void gg_candidates_sort(GPtrArray *candidates, gg_seeds seeds);

/* Sorts them, and drops those that take over `ratio` times as long as the first, and any beyond the first `most`. */
void gg_candidates_keep_close(GPtrArray *candidates, gg_seeds seeds, double ratio, guint most);

typedef struct gg_ratio {
    int seeds;        /* on which both reached the target; without any, the rest is NaN */
    double value;     /* the geometric mean of the ratios of their times */
    double low, high; /* its 95% interval, by Student's t; NaN for one seed */
} gg_ratio;

/* `seeds` may be at most 10. */
gg_ratio gg_candidates_ratio(const gg_candidate *above, const gg_candidate *below, gg_seeds seeds);

#endif
