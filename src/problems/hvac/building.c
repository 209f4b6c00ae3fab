#include "problems/hvac/building.h"

#include <glib.h>
#include <math.h>
#include <string.h>

#include "gossipgrid/random.h"

static const double MOST_ROOM_STEPS = 1e9; /* for one long-run cost */

/* With `loaded` 0 and `outdoor` 0 this is the linear part of the step. */
static double step(const gg_building *building, const double *policies, double outdoor, double loaded,
                   const double *restrict x, double *restrict next) {
    double mean = 0, cost = 0;
    for (int i = 0; i < building->rooms; i++)
        mean += x[i];
    mean /= building->rooms;
    for (int i = 0; i < building->rooms; i++) {
        const double *M = policies + (size_t)i * GG_ROOM_POLICY, *N = M + GG_ROOM_STATES;
        const double load = loaded * building->loads[i], mean_load = loaded * building->mean_load;
        const double u = M[GG_ROOM_TEMPERATURE] * (x[i] - mean) + M[GG_ROOM_LOAD] * (load - mean_load) +
                         N[GG_ROOM_TEMPERATURE] * mean + N[GG_ROOM_OUTDOOR] * outdoor + N[GG_ROOM_LOAD] * mean_load;
        next[i] = x[i] + building->rate * (building->outdoor_conductance * (outdoor - x[i]) + u + load);
        cost += x[i] * x[i] + building->input_cost * u * u;
    }
    for (int w = 0; w < building->wall_count; w++) {
        const int i = building->walls[2 * w], j = building->walls[2 * w + 1];
        const double flow = building->rate * building->wall_conductance * (x[j] - x[i]);
        next[i] += flow;
        next[j] -= flow;
    }
    return cost;
}

double gg_building_step(const gg_building *building, const double *policies, double outdoor, const double *x,
                        double *next) {
    return step(building, policies, outdoor, 1, x, next);
}

typedef struct {
    const gg_building *building;
    const double *policies;
    double *x, *next;
    double steps_left;
} walk;

/* Steps from x until it stops moving. Gives the sum of the costs, and returns the last. */
static double settle(walk *w, double outdoor, double loaded, double *total) {
    /* Squared, like `move`: what the weather and the loads would do in a step, and then also the first move. */
    const gg_building *b = w->building;
    double scale =
        loaded * b->rooms * (1 + pow(b->rate * (b->outdoor_conductance * fabs(outdoor) + fabs(b->mean_load)), 2));
    bool first = true;
    for (*total = 0; w->steps_left-- > 0;) {
        const double cost = step(w->building, w->policies, outdoor, loaded, w->x, w->next);
        double move = 0, size = 0, *used = w->x;
        for (int i = 0; i < w->building->rooms; i++) {
            move += (w->next[i] - used[i]) * (w->next[i] - used[i]);
            size += used[i] * used[i];
        }
        w->x = w->next;
        w->next = used;
        *total += cost;
        scale += first ? move : 0;
        first = false;
        if (!(move <= 1e20 * scale))
            return *total = INFINITY;
        if (move <= 1e-26 * (scale + size))
            return cost;
    }
    return *total = NAN;
}

/* The noise costs its variance times the summed cost of the response to a unit of heat in each room in turn. Random
 * signs in all rooms at once have that sum as their mean, whose error falls as the rooms grow in number. */
static double noise_response(walk *w) {
    const int rooms = w->building->rooms;
    const bool exact = rooms <= GG_EXACT_ROOMS;
    const int probes = exact ? rooms : MAX(1, GG_EXACT_ROOMS * GG_EXACT_ROOMS / rooms);
    gg_random signs = gg_random_at(0, GG_RANDOM_PROBLEM, 0, 0, 0);
    double sum = 0;
    for (int probe = 0; probe < probes && isfinite(sum); probe++) {
        for (int i = 0; i < rooms; i++)
            w->x[i] = exact ? i == probe : 2 * gg_random_below(&signs, 2) - 1;
        double total;
        settle(w, 0, 0, &total);
        sum += total;
    }
    return exact ? sum : sum / probes;
}

/* The settled cost is quadratic in the outdoor temperature, so two points give its mean. */
double gg_building_cost(const gg_building *building, const double *policies, double outdoor_mean,
                        double outdoor_variance) {
    const size_t rooms = (size_t)building->rooms;
    g_autofree double *memory = g_new(double, 2 * rooms);
    walk w = {building, policies, memory, memory + rooms, MOST_ROOM_STEPS / (building->rooms + 8)};
    const double response = noise_response(&w);
    if (!isfinite(response))
        return response;
    double cost = building->noise_variance * response, total;
    for (int side = -1; side <= 1; side += 2) {
        memset(w.x, 0, rooms * sizeof *w.x);
        cost += settle(&w, outdoor_mean + side * sqrt(outdoor_variance), 1, &total) / 2;
    }
    return cost;
}

/* The Laplacian's eigenvalues are at most the largest sum of the degrees at an edge's ends. */
double gg_building_fastest_decay(const gg_building *building) {
    g_autofree int *degrees = g_new0(int, (size_t)building->rooms);
    for (int end = 0; end < 2 * building->wall_count; end++)
        degrees[building->walls[end]]++;
    int largest = 0;
    for (int w = 0; w < building->wall_count; w++)
        largest = MAX(largest, degrees[building->walls[2 * w]] + degrees[building->walls[2 * w + 1]]);
    return building->rate * (building->outdoor_conductance + building->wall_conductance * largest);
}
