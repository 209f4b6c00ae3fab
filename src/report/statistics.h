/* Statistics of runs. A run that missed its target has the value INFINITY, and none has NaN. */
#ifndef GG_REPORT_STATISTICS_H
#define GG_REPORT_STATISTICS_H

typedef struct gg_quartiles {
    double low, median, high;
} gg_quartiles;

/* Linear interpolation between order statistics, as in NumPy and R. Sorts `values`. NaN when there are none. */
gg_quartiles gg_quartiles_of(double *values, int count);

typedef struct gg_paired_test {
    double p;   /* two-sided */
    int winner; /* -1 when `a` tends to be smaller, 1 when `b` does, and otherwise 0 */
} gg_paired_test;

/* Wilcoxon's signed-rank test on log(a / b). Equal pairs are dropped, and equal ratios share their mean rank. Exact up
 * to 200 unequal pairs, and by the normal approximation above. */
gg_paired_test gg_signed_rank_test(const double *a, const double *b, int count);

/* The least-squares slope of y against x; NaN unless x varies. */
double gg_slope_of(const double *x, const double *y, int count);

#endif
