/* Noise can make two medians cross several times. The estimate is therefore the first x plus the total length over
 * which `below` leads, with the lead interpolated between the points. For a single crossing, that is the crossing. */
#include "report/crossing.h"

#include <math.h>

enum { MOST_RESAMPLES = 1000, FEWEST_RESAMPLES = 200, MOST_DRAWS = 40000 };
#define TAIL 0.025

typedef struct {
    const gg_archive *results;
    const gg_crossing_point *points;
    int count;
    gg_measure measure;
    bool limits_count;
    int *seeds;     /* those of the present resample */
    double *values; /* room for two scores per seed */
} sample;

/* A cell that is NULL never gets there. */
static gg_bounds median_of(const sample *s, const gg_contender *contender) {
    const int repeats = s->results->repeats;
    int count = 0;
    for (int i = 0; i < repeats && contender; i++) {
        const gg_run_result *run = &s->results->runs[contender->run_of[s->seeds[i]]];
        const gg_bounds score = gg_run_score(run, s->measure);
        if (run->outcome == GG_RUN_MISSING || isnan(score.most))
            continue;
        s->values[repeats + count] = s->limits_count ? score.most : score.least;
        s->values[count++] = score.most;
    }
    if (!count)
        return (gg_bounds){INFINITY, INFINITY};
    return (gg_bounds){gg_quartiles_of(s->values + repeats, count).median, gg_quartiles_of(s->values, count).median};
}

/* How far `below` is ahead at a point, at the least and at the most. */
static gg_bounds lead_at(const sample *s, const gg_crossing_point *point) {
    if (point->below && point->above && point->below->lacking != point->above->lacking) {
        const double lead = point->below->lacking < point->above->lacking ? INFINITY : -INFINITY;
        return (gg_bounds){lead, lead};
    }
    const gg_bounds ours = median_of(s, point->below), theirs = median_of(s, point->above);
    gg_bounds lead = {theirs.least - ours.most, theirs.most - ours.least};
    /* Where both are infinite, a cell has lost against "never", and between two cells the lead is open. */
    lead.least = !isnan(lead.least) ? lead.least : point->below ? -INFINITY : INFINITY;
    lead.most = !isnan(lead.most) ? lead.most : point->above ? INFINITY : -INFINITY;
    return lead;
}

/* The share of a gap between two points over which the lead is positive. */
static double share_ahead(double first, double second) {
    if ((first > 0) == (second > 0))
        return first > 0;
    return isinf(first) || isinf(second) ? 0.5 : fmax(first, second) / fabs(first - second);
}

static gg_bounds estimate(const sample *s) {
    gg_bounds place = {s->points->x, s->points->x}, before = lead_at(s, s->points);
    for (const gg_crossing_point *point = s->points + 1; point < s->points + s->count; point++) {
        const gg_bounds lead = lead_at(s, point);
        const double gap = point->x - point[-1].x;
        place.least += gap * share_ahead(before.least, lead.least);
        place.most += gap * share_ahead(before.most, lead.most);
        before = lead;
    }
    return place;
}

gg_crossing gg_crossing_of(const gg_archive *results, const gg_crossing_point *points, int count, gg_measure measure,
                           bool limits_count) {
    g_autoptr(gg_arena) scratch = gg_arena_new();
    const int repeats = results->repeats, resamples = CLAMP(MOST_DRAWS / repeats, FEWEST_RESAMPLES, MOST_RESAMPLES);
    const sample s = {results,
                      points,
                      count,
                      measure,
                      limits_count,
                      GG_ARENA_NEW(scratch, int, repeats),
                      GG_ARENA_NEW(scratch, double, 2 * (size_t)repeats)};
    for (int r = 0; r < repeats; r++)
        s.seeds[r] = r;
    gg_crossing crossing = {estimate(&s)};

    /* A resample draws whole seeds, since a seed's runs share their problem at every value and in every cell. */
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    double *lows = GG_ARENA_NEW(scratch, double, resamples), *highs = GG_ARENA_NEW(scratch, double, resamples);
    for (int k = 0; k < resamples; k++) {
        for (int r = 0; r < repeats; r++)
            s.seeds[r] = g_rand_int_range(random, 0, repeats);
        const gg_bounds place = estimate(&s);
        lows[k] = place.least;
        highs[k] = place.most;
    }
    gg_sort(lows, resamples);
    gg_sort(highs, resamples);
    const int tail = (int)(TAIL * resamples);
    gg_bounds interval = {fmin(lows[tail], crossing.value.least),
                          fmax(highs[resamples - 1 - tail], crossing.value.most)};

    /* Nothing is known between two points, so the interval reaches out to the nearest ones. */
    crossing.interval = (gg_bounds){points[0].x, points[count - 1].x};
    for (int i = 0; i < count; i++) {
        if (gg_order_of(points[i].x, interval.least) <= 0)
            crossing.interval.least = points[i].x;
        if (gg_order_of(points[count - 1 - i].x, interval.most) >= 0)
            crossing.interval.most = points[count - 1 - i].x;
    }
    return crossing;
}
