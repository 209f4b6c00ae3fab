/* All agents on one plant. A step's cost is credited to the sum of the scores so far, so no history is kept. */
#include <string.h>

#include "problems/lqr/lanes.h"

/* A pair has the two sides x and dx. A single path has only the first. */
enum { SIDES = 2 };

typedef struct {
    int states, inputs, padded, sides, scores;
    lanes *x;               /* per agent and side */
    lanes *traces;          /* per agent: the sum of its scores e [x - mean; mean]' */
    lanes *sums;            /* per agent: its estimate */
    lanes *costs;           /* per agent: of the latest step */
    lanes *features[SIDES]; /* x - mean, then the mean */
    lanes *drift[SIDES];    /* A_mean mean */
    lanes *u[SIDES];
    lanes *normals, *scratch;
} batch;

static lanes *take(lanes **next, size_t count) {
    *next += count;
    return *next - count;
}

static batch lay_out(const gg_shared_rollout *rollout) {
    const size_t n = (size_t)rollout->agents, d = (size_t)rollout->A.stride, m = (size_t)rollout->R.stride;
    batch b = {rollout->A.rows, rollout->R.rows, rollout->A.stride, rollout->exploration > 0 ? 1 : SIDES};
    b.scores = 2 * b.inputs * b.states;
    lanes *next = rollout->work;
    b.x = take(&next, n * SIDES * d);
    b.traces = take(&next, n * (size_t)b.scores);
    b.sums = take(&next, n * (size_t)b.scores);
    b.costs = take(&next, n);
    for (int side = 0; side < SIDES; side++) {
        b.features[side] = take(&next, 2 * d);
        b.drift[side] = take(&next, d);
        b.u[side] = take(&next, m);
    }
    b.normals = take(&next, d + m + 1);
    b.scratch = take(&next, d + m);
    return b;
}

GG_INLINE lanes *state_of(const batch *b, int agent, int side) {
    return b->x + ((size_t)agent * SIDES + (size_t)side) * (size_t)b->padded;
}

static void begin(const gg_shared_rollout *rollout, const batch *b, gg_gaussians *gaussians, int path) {
    const gg_disturbance *disturbance = rollout->disturbance;
    const lanes one = (lanes){0} + 1;
    memset(b->x, 0, (size_t)(b->features[0] - b->x) * sizeof(lanes));
    multiply(&disturbance->mean, &one, NULL, b->scratch);
    draw_gaussians(gaussians, path, (size_t)rollout->common.columns, b->normals);
    multiply(&rollout->common, b->normals, b->scratch, b->scratch);
    for (int agent = 0; agent < rollout->agents; agent++) {
        draw_gaussians(gaussians, path, (size_t)disturbance->start.columns, b->normals);
        multiply(&disturbance->start, b->normals, b->scratch, state_of(b, agent, 0));
    }
}

/* Finds the mean state and what follows from it, and returns its cost. */
static lanes average(const gg_shared_rollout *rollout, const batch *b) {
    for (int side = 0; side < b->sides; side++) {
        lanes *mean = b->features[side] + b->states;
        for (int i = 0; i < b->states; i++) {
            lanes sum = {0};
            for (int agent = 0; agent < rollout->agents; agent++)
                sum += state_of(b, agent, side)[i];
            mean[i] = sum / (float)rollout->agents;
        }
        multiply(&rollout->A_mean, mean, NULL, b->drift[side]);
    }
    return bilinear(b->features[0] + b->states, &rollout->Q_mean, b->features[b->sides - 1] + b->states, b->scratch);
}

/* Moves one agent, and returns its cost; for a pair, (c+ - c-) / (4 sigma). The last side explores. */
GG_INLINE lanes act(const gg_shared_rollout *rollout, const batch *b, int agent, lanes mean_cost) {
    const int last = b->sides - 1;
    for (int side = 0; side <= last; side++) {
        lanes *features = b->features[side];
        for (int i = 0; i < b->states; i++)
            features[i] = state_of(b, agent, side)[i] - features[b->states + i];
        multiply(&rollout->policies[agent], features, NULL, b->u[side]);
    }
    for (int i = 0; i < b->inputs; i++)
        b->u[last][i] += (last ? 1 : rollout->exploration) * b->normals[i];
    const lanes state_cost = bilinear(state_of(b, agent, 0), &rollout->Q, state_of(b, agent, last), b->scratch);
    const lanes input_cost = bilinear(b->u[0], &rollout->R, b->u[last], b->scratch);
    for (int side = 0; side <= last; side++) {
        lanes *x = state_of(b, agent, side);
        multiply(&rollout->A, x, b->drift[side], b->scratch);
        if (side == 0)
            multiply(&rollout->disturbance->noise, b->normals + b->inputs, b->scratch, b->scratch);
        multiply(&rollout->B, b->u[side], b->scratch, x);
    }
    const double *scales = rollout->scales + 2 * agent;
    return (float)scales[0] * (state_cost + mean_cost) + (float)scales[1] * input_cost;
}

/* Credits the previous step's cost to the scores up to it, and then adds this step's score. */
GG_INLINE void credit(const batch *b, int agent, lanes cost, float decay) {
    lanes *restrict trace = b->traces + (size_t)agent * (size_t)b->scores;
    lanes *restrict sum = b->sums + (size_t)agent * (size_t)b->scores;
    const lanes *features = b->features[0];
    const int columns = 2 * b->states;
    for (int i = 0; i < b->inputs; i++, trace += columns, sum += columns) {
        const lanes e = b->normals[i];
        for (int j = 0; j < columns; j++) {
            sum[j] += cost * trace[j];
            trace[j] = decay * trace[j] + e * features[j];
        }
    }
}

/* Pairs weigh step s's cost by g^s. The printed estimator weighs it by g^(s - t) against the score of step t. */
static void roll(const gg_shared_rollout *rollout, const batch *b, gg_gaussians *gaussians, int path) {
    const bool paired = b->sides == SIDES;
    float weight = paired ? 2 : 1 / rollout->exploration;
    lanes team_cost = {0};
    begin(rollout, b, gaussians, path);
    for (int t = 0; t < rollout->horizon; t++) {
        const lanes mean_cost = average(rollout, b);
        lanes total = {0};
        for (int agent = 0; agent < rollout->agents; agent++) {
            draw_gaussians(gaussians, path, (size_t)b->inputs + (size_t)rollout->disturbance->noise.columns,
                           b->normals);
            const lanes cost = weight * act(rollout, b, agent, mean_cost);
            credit(b, agent, rollout->own_cost ? b->costs[agent] : team_cost, paired ? 1 : rollout->discount);
            total += b->costs[agent] = cost;
        }
        team_cost = total;
        weight *= paired ? rollout->discount : 1;
    }
    for (int agent = 0; agent < rollout->agents; agent++) {
        credit(b, agent, rollout->own_cost ? b->costs[agent] : team_cost, 0);
        size_t at = (size_t)agent * (size_t)b->scores;
        for (int part = 0; part < 2 * b->inputs; part++) {
            lanes squares = {0};
            for (int j = 0; j < b->states; j++, at++) {
                const lanes estimate = first_lanes(b->sums[at], rollout->samples - path);
                rollout->gradients[at] += lane_sum(estimate);
                squares += estimate * estimate;
            }
            rollout->squares[2 * agent + part % 2] += lane_sum(squares);
        }
    }
}

void GG_SIMD(gg_roll_shared)(gg_shared_rollout *rollout, gg_gaussians *gaussians) {
    const unsigned mode = flush_subnormals();
    const batch b = lay_out(rollout);
    memset(rollout->gradients, 0, (size_t)rollout->agents * (size_t)b.scores * sizeof(double));
    memset(rollout->squares, 0, 2 * (size_t)rollout->agents * sizeof(double));
    for (int path = 0; path < rollout->samples; path += WIDTH)
        roll(rollout, &b, gaussians, path);
    restore_subnormals(mode);
}
