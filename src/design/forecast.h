/* Learning from the runs so far how soon an overlay will reach the target: a Gaussian process on its traits. */
#ifndef GG_DESIGN_FORECAST_H
#define GG_DESIGN_FORECAST_H

#include "design/terrain.h"

typedef struct gg_observation {
    const gg_overlay *overlay;
    int seed;
    double log_time;
} gg_observation;

typedef struct gg_forecast gg_forecast;

/* Uses the latest few hundred of the gg_observation, of which there must be one. It lives in the arena. */
gg_forecast *gg_forecast_fit(const GArray *observations, gg_arena *arena);

/* The logarithm of the overlay's time on a usual seed. */
double gg_forecast_mean(const gg_forecast *forecast, const gg_overlay *overlay);

/* The standard deviation of the difference between the logarithms of two overlays' times. */
double gg_forecast_doubt(const gg_forecast *forecast, const gg_overlay *overlay, const gg_overlay *rival);

#endif
