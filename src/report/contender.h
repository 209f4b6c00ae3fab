/* One row of the ranking: a combination of swept values and variant, and how its runs did. */
#ifndef GG_REPORT_CONTENDER_H
#define GG_REPORT_CONTENDER_H

#include "report/archive.h"

/* The scores of a contender's runs in one measure. The quartiles are NaN where the measure does not apply. */
typedef struct gg_standing {
    /* Runs that were cut off count at their best in `least`, and at their worst in `most`. Otherwise the two agree. */
    gg_quartiles least, most;
    int finite;     /* runs that are known to have a finite score */
    int rank;       /* from 1; equals share a rank */
    bool rank_open; /* the rank could change if the runs that were cut off went on */
} gg_standing;

typedef struct gg_contender {
    const gg_cell *cell; /* of a tuned variant, the setting that is best over all seeds */
    const char *label;
    const int *run_of; /* per seed, the number of the run that counts */
    int runs, reached; /* runs that have a result, and those that ended at their target */
    int first_run;     /* the first that did not fail, or -1 */
    gg_standing by[GG_MEASURES];
    double agents, agents_left; /* medians */
    double lacking;             /* how many fewer agents it has left than a contender under milder faults */

    int settings;        /* how many were tried */
    int seeds_at_cell;   /* the seeds whose run is one of `cell` */
    const char *at_edge; /* "0.02 is the largest algorithm.step", where `cell` has such a value; or NULL */
} gg_contender;

/* Scores the `count` runs in `run_of`, which must outlive the contender. */
gg_contender gg_contender_of(const gg_archive *results, const gg_cell *cell, const int *run_of, int count);

/* Negative if `a` ranks before `b`, and 0 if they share a rank. */
int gg_contender_compare(const gg_contender *a, const gg_contender *b, gg_measure measure);

/* Whether a cut-off leaves the median unknown. */
bool gg_standing_is_open(const gg_standing *standing);

/* Why runs have no finite score, as in "1 stalled, 2 cut off"; "" if all have one. */
const char *gg_contender_misses(const gg_archive *results, const gg_contender *contender, gg_measure measure);

/* The runs that a limit cut off before they had given their answer. */
typedef struct gg_cut {
    int runs;
    const char *limit; /* that of the first such run */
    const char *when;  /* their median end, as in "10s (round 500)" */
} gg_cut;

gg_cut gg_contender_cut(const gg_archive *results, const gg_contender *contender);

/* A score as users know it: that of a rising measure is turned back. An infinite score stays as it is. */
double gg_score_value(const gg_archive *results, gg_measure measure, double score);
gg_quartiles gg_score_values(const gg_archive *results, gg_measure measure, gg_quartiles scores);

/* A score with its unit: "2s", "≥2s" or "≤0.1" if it is only bounded, "never" or "inf", and "-" for NaN. */
const char *gg_score_text(const gg_archive *results, gg_measure measure, double least, double most);
const char *gg_measure_text(const gg_archive *results, gg_measure measure, double score);

#endif
