#include "report/statistics.h"

#include <math.h>
#include <stdlib.h>

#include "base/arena.h"

enum { MOST_EXACT_PAIRS = 200 };

static int by_value(const void *left, const void *right) {
    double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}

static int by_magnitude(const void *left, const void *right) {
    double a = fabs(*(const double *)left), b = fabs(*(const double *)right);
    return (a > b) - (a < b);
}

static double quantile(const double *sorted, int count, double share) {
    double position = share * (count - 1), part = position - floor(position);
    const double *below = sorted + (int)position;
    return part == 0 || below[0] == below[1] ? below[0] : below[0] + part * (below[1] - below[0]);
}

void gg_sort(double *values, int count) {
    qsort(values, (size_t)count, sizeof *values, by_value);
}

gg_quartiles gg_quartiles_of(double *values, int count) {
    if (count == 0)
        return (gg_quartiles){NAN, NAN, NAN};
    gg_sort(values, count);
    return (gg_quartiles){quantile(values, count, 0.25), quantile(values, count, 0.5), quantile(values, count, 0.75)};
}

/* The chance that a random half of `ranks` sums to at most `sum`. */
static double exact_tail(gg_arena *scratch, const int *ranks, int count, int sum) {
    double *chance = GG_ARENA_NEW(scratch, double, sum + 1);
    chance[0] = 1;
    for (int i = 0; i < count; i++)
        for (int s = sum; s >= 0; s--)
            chance[s] = (chance[s] + (s >= ranks[i] ? chance[s - ranks[i]] : 0)) / 2;
    double tail = 0;
    for (int s = 0; s <= sum; s++)
        tail += chance[s];
    return tail;
}

gg_paired_test gg_signed_rank_test(const double *a, const double *b, int count) {
    g_autoptr(gg_arena) scratch = gg_arena_new();
    double *ratios = GG_ARENA_NEW(scratch, double, count + 1);
    int *ranks = GG_ARENA_NEW(scratch, int, count + 1); /* doubled, so that mean ranks are whole */
    int unequal = 0;
    bool has_negatives = false;
    for (int i = 0; i < count; i++)
        has_negatives |= a[i] < 0 || b[i] < 0;
    for (int i = 0; i < count; i++)
        if (gg_order_of(a[i], b[i]) != 0)
            ratios[unequal++] =
                has_negatives ? a[i] - b[i] : copysign(log(fmax(a[i], b[i]) / fmin(a[i], b[i])), a[i] - b[i]);
    qsort(ratios, (size_t)unequal, sizeof *ratios, by_magnitude);
    double above = 0, below = 0, variance = 0;
    for (int first = 0, end = 0; first < unequal; first = end) {
        while (end < unequal && fabs(ratios[end]) == fabs(ratios[first]))
            end++;
        for (int i = first; i < end; i++) {
            ranks[i] = first + end + 1;
            *(ratios[i] > 0 ? &above : &below) += ranks[i];
            variance += (double)ranks[i] * ranks[i] / 4;
        }
    }
    double p = unequal <= MOST_EXACT_PAIRS ? 2 * exact_tail(scratch, ranks, unequal, (int)fmin(above, below))
                                           : erfc(fabs(above - below) / 2 / sqrt(2 * variance));
    return (gg_paired_test){fmin(p, 1), (above > below) - (above < below)};
}

static gg_paired_test test_in_favour_of_first(const gg_bounds *a, const gg_bounds *b, int count) {
    g_autofree double *values = g_new(double, 2 * (size_t)count + 1);
    for (int i = 0; i < count; i++) {
        values[i] = a[i].least;
        values[count + i] = b[i].most;
    }
    return gg_signed_rank_test(values, values + count, count);
}

gg_bounded_test gg_bounded_signed_rank_test(const gg_bounds *a, const gg_bounds *b, int count) {
    gg_paired_test best = test_in_favour_of_first(a, b, count);
    bool exact = true;
    for (int i = 0; i < count; i++)
        exact &= a[i].least == a[i].most && b[i].least == b[i].most;
    if (exact)
        return (gg_bounded_test){best, best.p};
    /* The sum of ranks moves one way with each value, so all other outcomes lie between these two. */
    gg_paired_test worst = test_in_favour_of_first(b, a, count);
    gg_paired_test sure = {fmax(best.p, worst.p), best.winner};
    return (gg_bounded_test){best.winner == -worst.winner ? sure : (gg_paired_test){1, 0}, fmin(best.p, worst.p)};
}

bool gg_is_clear_majority(int successes, int trials) {
    double tail = 0, log_chance = -trials * G_LN2; /* of k failures */
    for (int k = 0; k <= trials - successes; k++) {
        tail += exp(log_chance);
        log_chance += log((double)(trials - k) / (k + 1));
    }
    return tail < 0.025;
}

int gg_order_of(double a, double b) {
    return (a > b + 1e-9 * fabs(b)) - (b > a + 1e-9 * fabs(a));
}

double gg_slope_of(const double *x, const double *y, int count) {
    double mean = 0, spread = 0, covariance = 0;
    for (int i = 0; i < count; i++)
        mean += x[i] / count;
    for (int i = 0; i < count; i++) {
        spread += (x[i] - mean) * (x[i] - mean);
        covariance += (x[i] - mean) * (y[i] - y[0]);
    }
    return spread > 0 ? covariance / spread : NAN;
}
