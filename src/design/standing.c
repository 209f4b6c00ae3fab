#include "design/standing.h"

#include <math.h>

static const double MISS = 1000;

static double log_time_of(const gg_trial *trial) {
    return log(fmax(trial->time_s, 1e-12));
}

double gg_candidate_score(const gg_candidate *candidate, gg_seeds seeds) {
    double total = 0;
    int count = 0;
    for (int seed = seeds.first; seed < seeds.first + seeds.count; seed++) {
        const gg_trial *trial = gg_candidate_trial(candidate, seed);
        if (trial) {
            total += trial->verdict == GG_VERDICT_REACHED ? log_time_of(trial) : MISS * trial->verdict;
            count++;
        }
    }
    return count ? total / count : INFINITY;
}

static int by_score(const void *one, const void *other, void *seeds) {
    const double a = gg_candidate_score(*(gg_candidate *const *)one, *(gg_seeds *)seeds);
    const double b = gg_candidate_score(*(gg_candidate *const *)other, *(gg_seeds *)seeds);
    return (a > b) - (a < b);
}

void gg_candidates_sort(GPtrArray *candidates, gg_seeds seeds) {
    g_ptr_array_sort_with_data(candidates, by_score, &seeds);
}

void gg_candidates_keep_close(GPtrArray *candidates, gg_seeds seeds, double ratio, guint most) {
    gg_candidates_sort(candidates, seeds);
    guint kept = 0;
    while (kept < MIN(most, candidates->len) && gg_candidate_score(candidates->pdata[kept], seeds) <=
                                                    gg_candidate_score(candidates->pdata[0], seeds) + log(ratio))
        kept++;
    g_ptr_array_set_size(candidates, (int)kept);
}

gg_ratio gg_candidates_ratio(const gg_candidate *above, const gg_candidate *below, gg_seeds seeds) {
    /* The 97.5% points of Student's t, by the number of values. */
    static const double t_points[] = {NAN, NAN, 12.706, 4.303, 3.182, 2.776, 2.571, 2.447, 2.365, 2.306, 2.262};
    g_assert(seeds.count < (int)G_N_ELEMENTS(t_points));
    double total = 0, squares = 0;
    int n = 0;
    for (int seed = seeds.first; seed < seeds.first + seeds.count; seed++) {
        const gg_trial *a = gg_candidate_trial(above, seed), *b = gg_candidate_trial(below, seed);
        if (a && b && a->verdict == GG_VERDICT_REACHED && b->verdict == GG_VERDICT_REACHED) {
            const double difference = log_time_of(a) - log_time_of(b);
            total += difference;
            squares += difference * difference;
            n++;
        }
    }
    if (n == 0)
        return (gg_ratio){0, NAN, NAN, NAN};
    const double mean = total / n, margin = t_points[n] * sqrt(fmax(squares / n - mean * mean, 0) / MAX(n - 1, 1));
    return (gg_ratio){n, exp(mean), exp(mean - margin), exp(mean + margin)};
}
