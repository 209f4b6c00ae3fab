/* Statistics of runs. A run that missed its target has the value INFINITY, and none has NaN. */
#ifndef GG_REPORT_STATISTICS_H
#define GG_REPORT_STATISTICS_H

#include <stdbool.h>

typedef struct gg_quartiles {
    double low, median, high;
} gg_quartiles;

void gg_sort(double *values, int count);

/* Linear interpolation between order statistics, as in NumPy and R. Sorts `values`. NaN when there are none. */
gg_quartiles gg_quartiles_of(double *values, int count);

typedef struct gg_paired_test {
    double p;   /* two-sided */
    int winner; /* -1 when `a` tends to be smaller, 1 when `b` does, and otherwise 0 */
} gg_paired_test;

/* Wilcoxon's signed-rank test on log(a / b), or on a - b if any value is negative. Equal pairs are dropped, and equal
 * ratios share their mean rank. Exact up to 200 unequal pairs, and by the normal approximation above. */
gg_paired_test gg_signed_rank_test(const double *a, const double *b, int count);

/* A score that is only known to lie between two values, as when a limit cut its run off. */
typedef struct gg_bounds {
    double least, most;
} gg_bounds;

typedef struct gg_bounded_test {
    gg_paired_test sure; /* with the largest p that any values within the bounds give */
    double least_p;      /* the smallest p that they give */
} gg_bounded_test;

/* The signed-rank test at both extremes of the bounds. It assumes nothing about when or why runs were cut off. */
gg_bounded_test gg_bounded_signed_rank_test(const gg_bounds *a, const gg_bounds *b, int count);

/* Whether so many `successes` of `trials` show a chance above one half, by the exact one-sided test at 2.5%. */
bool gg_is_clear_majority(int successes, int trials);

/* -1, 0 or 1 as `a` is below, equal to or above `b`. Values that differ only by rounding are equal. */
int gg_order_of(double a, double b);

/* The least-squares slope of y against x; NaN unless x varies. */
double gg_slope_of(const double *x, const double *y, int count);

#endif
