/* Where along one swept number the winner changes, or the target stops being reached, with an interval over seeds. */
#ifndef GG_REPORT_BOUNDARY_H
#define GG_REPORT_BOUNDARY_H

#include "report/ranking.h"

typedef struct gg_boundary_search {
    int axis;         /* of the number; every other axis holds the alternatives */
    bool logarithmic; /* its values are spaced by factors */
    /* The evenly spread values that say who wins where. The axis's other values only make a boundary more exact. */
    const double *coarse;
    int coarse_count;
} gg_boundary_search;

typedef struct gg_boundary {
    double value;
    double low, high;          /* of the 95% interval */
    const char *below, *above; /* the winners on its two sides; NULL where no cell reaches the target */
    bool confirmed;            /* the seeds show each side's finding significantly */
    const char *cut_by;        /* the limit that leaves the exact place open, or NULL */
    int bound;                 /* 1 if the true value may be any larger, -1 if any smaller, and otherwise 0 */
} gg_boundary;

typedef struct gg_boundaries {
    GArray *found;    /* of gg_boundary, in rising order */
    GArray *to_probe; /* of double: further values of the axis that would make them more exact */
    const char *text; /* the findings in sentences, one a line */
} gg_boundaries;

/* All of it belongs to the results' arena. */
gg_boundaries gg_boundaries_of(const gg_ranking *ranking, const gg_boundary_search *search);

#endif
