/* Running controllers from several stages of training on the true building, through a spell of weather. */
#ifndef GG_PROBLEMS_TRIAL_H
#define GG_PROBLEMS_TRIAL_H

#include "problems/hvac/building.h"
#include "problems/hvac/weather.h"

typedef struct gg_stage {
    double round;
    double *policies; /* GG_ROOM_POLICY numbers a room */
} gg_stage;

typedef struct gg_trial {
    const gg_building *building;
    gg_weather weather;
    double target_c, step_s;
    int steps;
    uint64_t seed;
} gg_trial;

/* Writes building.csv, and returns the last stage's mean cost per step. All stages meet the same noise. */
double gg_trial_run(const gg_trial *trial, const gg_stage *stages, int stage_count, gg_output *output);

#endif
