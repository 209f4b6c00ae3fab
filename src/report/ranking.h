/* Which cell is best. */
#ifndef GG_REPORT_RANKING_H
#define GG_REPORT_RANKING_H

#include "report/archive.h"
#include "report/statistics.h"

/* One combination of swept values and variant, at its best tuned setting. */
typedef struct gg_contender {
    const gg_cell *cell;
    const char *label;
    int settings;      /* how many were tried */
    int runs, reached; /* runs that have a result, and those that met their target */
    int first_run;     /* the first that did not fail, or -1 */
    gg_quartiles score[GG_MEASURES];
    int rank[GG_MEASURES]; /* from 1; equals share a rank */
    double least_timeout_s, most_timeout_s;
} gg_contender;

typedef struct gg_ranking {
    const gg_archive *results;
    bool has_target;
    bool mixed_targets;
    const char *target;  /* "error 1e-06", or "the target" where the runs' targets differ */
    double target_error; /* NaN unless every run has the same one */
    gg_measure measure;  /* time, or the final error where no run met a target */
    int seeds;           /* the most that any contender has results for */
    int count;
    gg_contender *contenders; /* best first */
} gg_ranking;

gg_ranking *gg_ranking_new(const gg_archive *results);

/* What a run scores: INFINITY where it did not get there. */
double gg_run_score(const gg_run_result *run, gg_measure measure);

/* Orders contenders as the sweep does, by every axis but `left_out`. */
int gg_contender_order(const gg_archive *results, const gg_contender *a, const gg_contender *b, int left_out);

/* A series is the contenders that differ only along `axis`. Returns the best member of each of the best `most` series,
 * in the order of the sweep. */
GPtrArray *gg_ranking_series(const gg_ranking *ranking, int axis, int most);

/* The series of `member`, ranked among themselves and labelled by their value on `axis`. */
gg_ranking *gg_ranking_along(const gg_ranking *ranking, const gg_contender *member, int axis);

/* Up to `most` of the contenders whose first run has a file, picked evenly from the best to the worst and put in the
 * order of the sweep. */
GPtrArray *gg_ranking_sample(const gg_ranking *ranking, int most, const char *file_name);

/* A value of a measure with its unit; "never" or "inf" for INFINITY. */
const char *gg_measure_text(gg_arena *arena, gg_measure measure, double value);

#endif
