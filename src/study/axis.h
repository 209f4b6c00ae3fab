/* The values that a swept or tuned key takes. */
#ifndef GG_STUDY_AXIS_H
#define GG_STUDY_AXIS_H

#include "base/setup.h"

typedef struct gg_sweep_axis {
    const char *path;   /* "network.latency" */
    const char *origin; /* the map that it stands in: "sweep", "variants.ours" or "variants.ours.tune" */
    const gg_node *key;
    int count;
    const gg_node *const *values;
} gg_sweep_axis;

/* Appends to `axes` one gg_sweep_axis for each key of `map`, whose values are lists or ranges. `map` may be empty. */
bool gg_axes_read(gg_setup *setup, const gg_node *map, const char *origin, GArray *axes);

/* The values in seconds, bytes per second, bytes or no unit, and that unit's symbol; NULL unless all are numbers. */
const char *gg_axis_numbers(const gg_sweep_axis *axis, double *numbers);

/* Whether every built-in key with this dotted path is a whole number. */
bool gg_axis_takes_only_whole_numbers(const char *path);

#endif
