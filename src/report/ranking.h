/* Which cell is best. */
#ifndef GG_REPORT_RANKING_H
#define GG_REPORT_RANKING_H

#include "report/contender.h"

typedef struct gg_ranking {
    const gg_archive *results;
    bool has_target;
    bool mixed_targets;
    const char *target;       /* "error 1e-06", or "the target" where the runs' targets differ */
    const char *target_field; /* NULL unless every run has the same target */
    double target_value;
    bool scripted;      /* some runs have scripted faults, and so a recovery */
    bool metered;       /* every run that has results knows its energy */
    bool held;          /* some errors are levels that were held under random faults */
    gg_measure measure; /* what orders the contenders: time, or the error where the target is out of reach */
    int measure_count;
    gg_measure measures[GG_MEASURES]; /* all that it is fair to rank by, starting with `measure` */
    int seeds;                        /* the most that any contender has results for */
    int count;
    gg_contender *contenders; /* best first */
    const char **labels;      /* of the contenders, in no order */
} gg_ranking;

gg_ranking *gg_ranking_new(const gg_archive *results);

/* The value of a result field that every run aimed at, or NaN. */
double gg_ranking_target(const gg_ranking *ranking, const char *field);

/* The contender that is first by a measure. */
const gg_contender *gg_ranking_leader(const gg_ranking *ranking, gg_measure measure);

/* Splits the contenders into groups that differ only along `axis`. Returns a gg_ranking for each group, in the order
 * of the sweep, whose contenders are labelled by their value on `axis`. */
GPtrArray *gg_ranking_split(const gg_ranking *ranking, int axis);

/* The contenders that have this value on `axis`, ranked among themselves and labelled by their other values. */
gg_ranking *gg_ranking_at(const gg_ranking *ranking, int axis, int value);

/* The contenders that have results, in rising order of their number on `axis`. */
GPtrArray *gg_ranking_along(const gg_ranking *ranking, int axis);

/* The contenders whose first run has a file, with the best first. */
GPtrArray *gg_ranking_having(const gg_ranking *ranking, const char *file_name);

/* Up to `most` of those, picked evenly from the best to the worst and put in the
 * order of the sweep. */
GPtrArray *gg_ranking_sample(const gg_ranking *ranking, int most, const char *file_name);

/* A contender's name for a sentence: short, unlike every other, and in brackets if it has a comma. */
const char *gg_ranking_name(const gg_ranking *ranking, const gg_contender *contender);

/* "final error", "held error", "final test accuracy" or the like. */
const char *gg_ranking_error_name(const gg_ranking *ranking);

#endif
