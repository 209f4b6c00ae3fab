/* The true building, whose rooms are not exchangeable. Temperatures count from the target:
 *
 *     x_i' = x_i + rate [ outdoor_conductance (outdoor - x_i) + wall_conductance sum_j (x_j - x_i) + u_i + load_i ]
 *            + w_i
 *     cost = sum_i x_i^2 + input_cost u_i^2
 *
 * Room i plays its own policy (M, N) on the state (x_i, outdoor, load_i). */
#ifndef GG_PROBLEMS_BUILDING_H
#define GG_PROBLEMS_BUILDING_H

#include "gossipgrid/types.h"

enum { GG_ROOM_TEMPERATURE, GG_ROOM_OUTDOOR, GG_ROOM_LOAD, GG_ROOM_STATES, GG_ROOM_POLICY = 2 * GG_ROOM_STATES };

enum { GG_EXACT_ROOMS = 256 }; /* the most rooms whose long-run cost is exact */

typedef struct gg_building {
    int rooms, wall_count;
    const int *walls; /* pairs of rooms */
    const double *loads;
    double mean_load;
    double rate; /* the step over the heat capacity */
    double outdoor_conductance, wall_conductance;
    double noise_variance; /* of w_i */
    double input_cost;
} gg_building;

/* Writes the next temperatures, without w, and returns this step's cost. `policies` has GG_ROOM_POLICY numbers a room.
 */
double gg_building_step(const gg_building *building, const double *policies, double outdoor, const double *x,
                        double *next);

/* The long-run mean cost per step, averaged over fixed outdoor temperatures of this mean and variance. It is infinite
 * where the policies are unstable, and NaN where the building takes too long to settle. Above GG_EXACT_ROOMS the part
 * due to w is sampled. */
double gg_building_cost(const gg_building *building, const double *policies, double outdoor_mean,
                        double outdoor_variance);

/* An upper bound on the share of a pattern of temperatures that one uncontrolled step takes away. */
double gg_building_fastest_decay(const gg_building *building);

#endif
