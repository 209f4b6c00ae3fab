#include "design/forecast.h"

#include <math.h>

#include "math/dense.h"

enum { MOST_OBSERVATIONS = 300 };

/* The standard deviations of what adds up to the logarithm of a run's time. */
static const double LEVEL = 5;    /* common to all */
static const double SLOPE = 0.3;  /* in proportion to each trait */
static const double BEND = 0.3;   /* a smooth function of the traits */
static const double QUIRK = 0.05; /* of one overlay, beyond its traits */
static const double SEED = 0.5;   /* of one seed, whose problem may be harder */
static const double LUCK = 0.06;  /* of one run */

struct gg_forecast {
    int count;
    gg_observation *seen;
    double *precision; /* the inverse of their covariance */
    double *weights;   /* that times their departures from the prior */
};

/* Accelerated methods need rounds in proportion to the root of 1 / gap, and others up to 1 / gap. */
static double prior_of(const gg_overlay *overlay) {
    return overlay->traits[GG_TRAIT_ROUND] + 0.5 * overlay->traits[GG_TRAIT_WALK];
}

static double covariance(const gg_overlay *one, const gg_overlay *other) {
    double product = 0, square = 0;
    for (int trait = 0; trait < GG_TRAITS; trait++) {
        product += one->traits[trait] * other->traits[trait];
        square += trait == GG_TRAIT_ROUND ? 0 : pow(one->traits[trait] - other->traits[trait], 2);
    }
    return LEVEL * LEVEL + SLOPE * SLOPE * product + BEND * BEND * exp(-square / 2) +
           (one == other ? QUIRK * QUIRK : 0);
}

gg_forecast *gg_forecast_fit(const GArray *observations, gg_arena *arena) {
    const size_t n = MIN(observations->len, (guint)MOST_OBSERVATIONS);
    gg_forecast *self = GG_ARENA_NEW(arena, gg_forecast, 1);
    *self = (gg_forecast){(int)n, GG_ARENA_NEW(arena, gg_observation, n), GG_ARENA_NEW(arena, double, n *n),
                          GG_ARENA_NEW(arena, double, n)};
    const gg_observation *seen =
        memcpy(self->seen, &g_array_index(observations, gg_observation, observations->len - n), n * sizeof *seen);
    for (size_t i = 0; i < n; i++)
        for (size_t j = 0; j <= i; j++)
            self->precision[i * n + j] = self->precision[j * n + i] = covariance(seen[i].overlay, seen[j].overlay) +
                                                                      (seen[i].seed == seen[j].seed ? SEED * SEED : 0) +
                                                                      (i == j ? LUCK * LUCK : 0);
    gg_dense_invert_positive((int)n, self->precision); /* LUCK keeps it positive definite. */
    for (size_t i = 0; i < n; i++)
        for (size_t j = 0; j < n; j++)
            self->weights[i] += self->precision[i * n + j] * (seen[j].log_time - prior_of(seen[j].overlay));
    return self;
}

double gg_forecast_mean(const gg_forecast *forecast, const gg_overlay *overlay) {
    double mean = prior_of(overlay);
    for (int i = 0; i < forecast->count; i++)
        mean += forecast->weights[i] * covariance(forecast->seen[i].overlay, overlay);
    return mean;
}

double gg_forecast_doubt(const gg_forecast *forecast, const gg_overlay *overlay, const gg_overlay *rival) {
    const int n = forecast->count;
    double apart[MOST_OBSERVATIONS], explained[MOST_OBSERVATIONS];
    for (int i = 0; i < n; i++)
        apart[i] = covariance(forecast->seen[i].overlay, overlay) - covariance(forecast->seen[i].overlay, rival);
    gg_dense_product(GG_AB, 1, n, n, 1, apart, forecast->precision, 0, explained);
    double variance = covariance(overlay, overlay) + covariance(rival, rival) - 2 * covariance(overlay, rival);
    for (int i = 0; i < n; i++)
        variance -= apart[i] * explained[i];
    return sqrt(fmax(variance, 0));
}
