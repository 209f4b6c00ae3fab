/* TD(0) with linear features. All agents see the same transition s -> s', and agent i's drift is
 *   phi(s) (r_i(s) + g_i phi(s').x - phi(s).x),   whose mean is b_i - A_i x with A_i = C - g_i D,
 * where C = E phi(s) phi(s)' and D = E phi(s) phi(s')'. */
#include <glib.h>
#include <math.h>

#include "gossipgrid/problem.h"
#include "gossipgrid/random.h"
#include "gossipgrid/vector.h"
#include "math/dense.h"
#include "problems/drawn.h"
#include "problems/td0/chain.h"

enum { REMEMBERED_DRAWS = 256 };

typedef struct transition {
    uint64_t number; /* the draw, plus 1 */
    int state, next;
} transition;

typedef struct td0 {
    const gg_chain *chain;
    int agents, states, d;
    uint64_t seed;
    double *features;   /* zero for a terminal state */
    double *cumulative; /* of each state's successors, and then of the law of s */
    double *weighted;   /* the features, times the law of s */
    double *C, *D, *limit;
    double longest_squared; /* max |phi(s)|^2 */
    double slowest;         /* min Re lambda(A), for equal weights */
    transition recent[REMEMBERED_DRAWS];
} td0;

static int implied_agents(const void *settings) {
    const gg_chain *chain = settings;
    return chain->rewards.rows > 1 ? chain->rewards.rows : chain->discounts.rows * chain->discounts.columns;
}

static void fill_drift(const td0 *t, double discount, double *matrix) {
    for (int k = 0; k < t->d * t->d; k++)
        matrix[k] = t->C[k] - discount * t->D[k];
}

static void drift_matrix(void *data, int agent, double *matrix) {
    const td0 *t = data;
    fill_drift(t, t->chain->discounts.values[agent], matrix);
}

static void accumulate(const double *probabilities, int count, double *cumulative) {
    double sum = 0;
    for (int i = 0; i < count; i++)
        cumulative[i] = sum += probabilities[i];
}

static void take_moments(gg_setup *setup, td0 *t) {
    const gg_chain *chain = t->chain;
    int states = t->states, d = t->d;
    t->features = GG_NEW(setup, double, states *d);
    t->weighted = GG_NEW(setup, double, states *d);
    t->cumulative = GG_NEW(setup, double, (states + 1) * states);
    for (int s = 0; s < states; s++) {
        double *phi = t->features + s * d;
        gg_vector_scale(d, !chain->terminal[s], chain->features.values + s * d, phi);
        gg_vector_scale(d, chain->sampling.values[s], phi, t->weighted + s * d);
        t->longest_squared = fmax(t->longest_squared, gg_vector_dot(d, phi, phi));
        accumulate(chain->transitions.values + s * states, states, t->cumulative + s * states);
    }
    accumulate(chain->sampling.values, states, t->cumulative + states * states);
    g_autofree double *next = g_new(double, (size_t)states *(size_t)d);
    gg_dense_product(GG_AB, states, states, d, 1, chain->transitions.values, t->features, 0, next);
    gg_dense_product(GG_AtB, d, states, d, 1, t->weighted, t->features, 0, t->C = GG_NEW(setup, double, d *d));
    gg_dense_product(GG_AtB, d, states, d, 1, t->weighted, next, 0, t->D = GG_NEW(setup, double, d *d));
}

/* Finds the slowest mode of the equally weighted team, and says whether its A can be inverted. */
static bool inspect_drift(td0 *t) {
    int d = t->d;
    g_autofree double *A = g_new(double, (size_t)d *(size_t)(d + 2));
    double *real = A + d * d, *imaginary = real + d, discount = 0, least = INFINITY, scale = 0;
    for (int i = 0; i < t->agents; i++)
        discount += t->chain->discounts.values[i];
    fill_drift(t, discount / t->agents, A);
    if (!isfinite(t->longest_squared) || !gg_dense_eigenvalues(d, A, real, imaginary))
        return false;
    t->slowest = INFINITY;
    for (int k = 0; k < d; k++) {
        t->slowest = fmin(t->slowest, real[k]);
        least = fmin(least, hypot(real[k], imaginary[k]));
        scale = fmax(scale, t->C[k * d + k]);
    }
    return least > 1e-13 * scale;
}

static bool optimum(void *data, const double *weights, double *x, double *cost) {
    td0 *t = data;
    g_autofree double *A = g_new0(double, (size_t)t->d *(size_t)t->d + (size_t)t->states);
    double *rewards = A + t->d * t->d, discount = 0;
    for (int i = 0; i < t->agents; i++) {
        gg_vector_add(t->states, weights[i], t->chain->rewards.values + i * t->states, rewards);
        discount += weights[i] * t->chain->discounts.values[i];
    }
    fill_drift(t, discount, A);
    gg_dense_product(GG_AtB, t->d, t->states, 1, 1, t->weighted, rewards, 0, x);
    *cost = 0;
    if (!gg_dense_solve(t->d, 1, A, x))
        return false;
    gg_vector_copy(t->d, x, t->limit);
    return true;
}

/* Random rewards can be all but unrelated to the features, which puts the limit next to the start, 0. The part of them
 * that the features explain, phi(s).C^-1 b, then grows for all agents, until the limit is just far enough. */
static void move_limit_from_start(gg_setup *setup, td0 *t) {
    const int d = t->d;
    double *weights = GG_NEW(setup, double, t->agents), *limit = GG_NEW(setup, double, d), discount = 0, cost;
    for (int i = 0; i < t->agents; i++) {
        weights[i] = 1.0 / t->agents;
        discount += t->chain->discounts.values[i] / t->agents;
    }
    const double gap = optimum(t, weights, limit, &cost) ? gg_vector_dot(d, limit, limit) : 0;
    if (gap == 0 || gap >= GG_LEAST_START_GAP)
        return;
    double *A = GG_NEW(setup, double, d *d), *explained = GG_NEW(setup, double, d);
    fill_drift(t, discount, A);
    gg_dense_product(GG_AB, d, d, 1, sqrt(GG_LEAST_START_GAP / gap) - 1, A, limit, 0, explained);
    if (gg_dense_solve(d, 1, t->C, explained))
        for (int i = 0; i < t->agents; i++)
            gg_dense_product(GG_AB, t->states, d, 1, 1, t->features, explained, 1,
                             t->chain->rewards.values + i * t->states);
}

static bool setup(gg_setup *setup, void *settings, gg_problem *problem) {
    gg_chain *chain = settings;
    if (!gg_chain_build(setup, problem->agents, chain))
        return false;
    td0 *t = problem->data = GG_NEW(setup, td0, 1);
    *t = (td0){chain, problem->agents, (int)chain->states, (int)chain->dimension, problem->noise_seed};
    t->limit = GG_NEW(setup, double, t->d);
    take_moments(setup, t);
    if (chain->drawn_rewards)
        move_limit_from_start(setup, t);
    problem->size = t->d;
    problem->traits = GG_PROBLEM_SAMPLED | GG_PROBLEM_DRIFT;
    problem->flops = 5.0 * t->d;
    return inspect_drift(t) ||
           gg_setup_reject(setup, "features",
                           "A is singular, so it is not positive definite and TD(0) has no single limit; the features "
                           "must be linearly independent on the states that are visited, and a chain without terminal "
                           "states needs a discount below 1");
}

/* The first position whose cumulative probability is above a uniform draw. */
static int pick(const double *cumulative, int count, gg_random *random) {
    double drawn = gg_random_uniform(random) * cumulative[count - 1];
    int low = 0;
    for (int left = count; left > 1; left -= left / 2)
        low += cumulative[low + left / 2 - 1] <= drawn ? left / 2 : 0;
    return low;
}

static const transition *transition_of(td0 *t, uint64_t draw) {
    transition *seen = &t->recent[draw % REMEMBERED_DRAWS];
    if (seen->number != draw + 1) {
        gg_random random = gg_random_at(t->seed, GG_RANDOM_GRADIENT, 0, draw, 0);
        seen->number = draw + 1;
        seen->state = pick(t->cumulative + t->states * t->states, t->states, &random);
        seen->next = pick(t->cumulative + seen->state * t->states, t->states, &random);
    }
    return seen;
}

static bool gradient(void *data, int agent, uint64_t draw, const double *x, double *gradient, double *largest) {
    (void)largest;
    td0 *t = data;
    const transition *seen = transition_of(t, draw);
    const double *phi = t->features + seen->state * t->d, *next = t->features + seen->next * t->d;
    double difference = t->chain->rewards.values[agent * t->states + seen->state] +
                        t->chain->discounts.values[agent] * gg_vector_dot(t->d, next, x) - gg_vector_dot(t->d, phi, x);
    gg_vector_scale(t->d, -difference, phi, gradient);
    return true;
}

/* The largest bounds every single transition's matrix, since a step must be stable for each. */
static void curvature(void *data, int agent, const double *x, gg_curvature *curvature) {
    (void)x;
    const td0 *t = data;
    curvature->largest[0] = (1 + t->chain->discounts.values[agent]) * t->longest_squared;
    curvature->smallest[0] = fmax(0, t->slowest);
}

static double gap(void *data, int agent, const double *x) {
    (void)agent;
    const td0 *t = data;
    return gg_vector_distance_squared(t->d, x, t->limit);
}

static void describe(void *data, gg_output *output) {
    const td0 *t = data;
    gg_output_count(output, "chain_states", t->states);
}

const gg_problem_kind gg_problem_td0 = {
    .name = "td0",
    .summary = "Policy evaluation by TD(0) with linear features, with a reward per agent",
    .keys = gg_chain_keys,
    .settings_size = sizeof(gg_chain),
    .implied_agents = implied_agents,
    .setup = setup,
    .gradient = gradient,
    .curvature = curvature,
    .optimum = optimum,
    .gap = gap,
    .drift_matrix = drift_matrix,
    .describe = describe,
};
