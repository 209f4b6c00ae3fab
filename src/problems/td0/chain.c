#include "problems/td0/chain.h"

#include <glib.h>
#include <math.h>

#include "base/limits.h"
#include "base/units.h"
#include "gossipgrid/random.h"
#include "gossipgrid/vector.h"
#include "math/dense.h"

enum { RANDOM, BOYAN };
enum { DRAW_TRANSITIONS, DRAW_FEATURES, DRAW_REWARDS, DRAW_OFFSETS, DRAW_DISCOUNTS };
static const double SUM_TOLERANCE = 1e-6;

const gg_key gg_chain_keys[] = {
    {.name = "chain",
     .type = GG_KEY_CHOICE,
     .offset = offsetof(gg_chain, kind),
     .fallback = "random",
     .help = "Where transitions is left out: a random chain, or Boyan's with 13 states.",
     .choices = "random|boyan"},
    {GG_KEY(gg_chain, states, INT, "10", "States of a random chain."), .min = 1, .max = GG_MAX_FEATURES},
    {GG_KEY(gg_chain, dimension, INT, NULL, "Random features per state; by default 4, or one per state if fewer."),
     .min = 1, .max = GG_MAX_FEATURES},
    {GG_KEY(gg_chain, transitions, MATRIX, NULL, "Probabilities [state][next state]; a row of zeros ends an episode."),
     .max = 1},
    {GG_KEY(gg_chain, start_state, INT, NULL, "Where episodes begin, for a chain with terminal states."),
     .max = GG_MAX_FEATURES},
    {GG_KEY(gg_chain, features, MATRIX, NULL, "[state][feature]; left out, they are random.")},
    {GG_KEY(gg_chain, rewards, MATRIX, NULL, "[agent][state], or one row for all; left out, they are random."),
     .flags = GG_PER_AGENT},
    {GG_KEY(gg_chain, reward_spread, REAL, NULL,
            "Size of random offsets to the rewards, which cancel over the agents; 1 for random rewards, else 0."),
     .max = 1e100},
    {GG_KEY(gg_chain, discount, REAL, NULL, "0.9 by default, and 1 for Boyan's chain."), .max = 1},
    {GG_KEY(gg_chain, discount_spread, REAL, "0",
            "Lowers each agent's discount by a random share up to this, so that their drift matrices differ."),
     .max = 1},
    {GG_KEY(gg_chain, discounts, MATRIX, NULL, "Each agent's own discount, in place of the two keys above."), .max = 1,
     .flags = GG_PER_AGENT},
    {GG_KEY(gg_chain, sampling, MATRIX, NULL, "How often each state is drawn; by default as the chain visits it."),
     .max = 1e100},
    {0}};

static gg_matrix new_matrix(gg_setup *setup, int rows, int columns) {
    return (gg_matrix){rows, columns, GG_NEW(setup, double, (size_t)rows *(size_t)columns)};
}

static gg_random stream(const gg_setup *setup, int part, int row) {
    return gg_random_at(gg_setup_seed(setup), GG_RANDOM_PROBLEM, (uint64_t)part, (uint64_t)row, 0);
}

static double sum_of(const double *values, int count) {
    double sum = 0;
    for (int i = 0; i < count; i++)
        sum += values[i];
    return sum;
}

/* From state 12, each step goes one or two states down at a cost of 3; the last, from 1 to 0, costs 2. The features
 * interpolate linearly between the states 12, 8, 4 and 0. Features or rewards that the user gave stay. */
static void make_boyan(gg_setup *setup, gg_chain *chain) {
    enum { STATES = 13, FEATURES = 4, SPACING = 4 };
    gg_matrix features = new_matrix(setup, STATES, FEATURES), rewards = new_matrix(setup, 1, STATES);
    chain->transitions = new_matrix(setup, STATES, STATES);
    for (int s = 0; s < STATES; s++) {
        for (int down = 1; s > 0 && down <= 2; down++)
            chain->transitions.values[s * STATES + MAX(s - down, 0)] += 0.5;
        rewards.values[s] = s > 1 ? -3 : -2 * s;
        for (int k = 0; k < FEATURES; k++)
            features.values[s * FEATURES + k] = fmax(0, 1 - fabs((STATES - 1.0 - s) / SPACING - k));
    }
    chain->features = chain->features.values ? chain->features : features;
    chain->rewards = chain->rewards.values ? chain->rewards : rewards;
    chain->start_state = gg_setup_given(setup, "start_state") ? chain->start_state : STATES - 1;
}

/* The fourth power gives each state a few likely successors. */
static void draw_transitions(gg_setup *setup, gg_chain *chain, int states) {
    chain->transitions = new_matrix(setup, states, states);
    for (int s = 0; s < states; s++) {
        gg_random random = stream(setup, DRAW_TRANSITIONS, s);
        double *row = chain->transitions.values + s * states;
        for (int next = 0; next < states; next++) {
            double u = gg_random_uniform(&random);
            row[next] = u * u * u * u;
        }
        gg_vector_scale(states, 1 / sum_of(row, states), row, row);
    }
}

static bool build_transitions(gg_setup *setup, gg_chain *chain) {
    bool given = chain->transitions.values;
    if (given && chain->kind == BOYAN)
        return gg_setup_reject(setup, "transitions",
                               "Boyan's chain has its own transitions; remove one of the two keys");
    if (given)
        gg_setup_unused(setup, "chain");
    if (given || chain->kind == BOYAN)
        gg_setup_unused(setup, "states");
    if (chain->kind == BOYAN)
        make_boyan(setup, chain);
    else if (!given)
        draw_transitions(setup, chain, (int)chain->states);
    int states = chain->transitions.rows;
    if (chain->transitions.columns != states || states > GG_MAX_FEATURES)
        return gg_setup_reject(setup, "transitions",
                               "transitions is %d x %d; it must be square, with at most %d states", states,
                               chain->transitions.columns, GG_MAX_FEATURES);
    chain->states = states;
    chain->terminal = GG_NEW(setup, bool, states);
    for (int s = 0; s < states; s++) {
        double *row = chain->transitions.values + s * states, sum = sum_of(row, states);
        for (int next = 0; next < states; next++)
            if (row[next] < 0)
                return gg_setup_reject(setup, "transitions", "the row of state %d in transitions has a negative entry",
                                       s);
        chain->terminal[s] = sum == 0;
        if (sum != 0 && fabs(sum - 1) > SUM_TOLERANCE)
            return gg_setup_reject(setup, "transitions",
                                   "the row of state %d in transitions sums to %s; it must sum to 1, or be all zeros "
                                   "for a terminal state",
                                   s, gg_number_text(sum).text);
        gg_vector_scale(states, sum != 0 ? 1 / sum : 0, row, row);
    }
    return true;
}

/* The probability of a step, when a terminal state leads back to the start. */
static double onward(const gg_chain *chain, int s, int next) {
    return chain->terminal[s] ? next == chain->start_state : chain->transitions.values[s * chain->states + next];
}

/* Marks the unmarked states from which `target` can be reached, and returns how many. */
static int mark_sources(const gg_chain *chain, int target, bool *marked, int *queue) {
    int count = 1;
    marked[queue[0] = target] = true;
    for (int head = 0; head < count; head++)
        for (int s = 0; s < chain->states; s++)
            if (!marked[s] && onward(chain, s, queue[head]) > 0)
                marked[queue[count++] = s] = true;
    return count;
}

/* The stationary law is unique when some state can be reached from all. If one can, the last search starts there. */
static bool has_one_law(const gg_chain *chain) {
    int states = (int)chain->states, last = 0;
    g_autofree bool *marked = g_new0(bool, 2 * (size_t)states);
    g_autofree int *queue = g_new(int, (size_t)states);
    for (int s = 0; s < states; s++)
        if (!marked[s])
            mark_sources(chain, last = s, marked, queue);
    return mark_sources(chain, last, marked + states, queue) == states;
}

/* Solves d (I - P + 1) = 1. */
static bool find_visits(gg_setup *setup, gg_chain *chain) {
    int states = (int)chain->states;
    chain->sampling = new_matrix(setup, 1, states);
    g_autofree double *system = g_new(double, (size_t)states *(size_t)states);
    for (int s = 0; s < states; s++) {
        chain->sampling.values[s] = 1;
        for (int next = 0; next < states; next++)
            system[next * states + s] = (s == next) - onward(chain, s, next) + 1;
    }
    if (!has_one_law(chain) || !gg_dense_solve(states, 1, system, chain->sampling.values))
        return gg_setup_reject(setup, "transitions",
                               "the chain has parts that never reach each other, so its stationary law is not unique; "
                               "join them, or give problem.sampling");
    for (int s = 0; s < states; s++) /* a transient state's share is rounding error */
        chain->sampling.values[s] *= chain->sampling.values[s] > 1e-15;
    return true;
}

static bool build_sampling(gg_setup *setup, gg_chain *chain) {
    int states = (int)chain->states;
    bool episodic = false, given = chain->sampling.values;
    for (int s = 0; s < states; s++)
        episodic |= chain->terminal[s];
    if (!episodic || given)
        gg_setup_unused(setup, "start_state");
    else if (chain->kind != BOYAN && !gg_setup_given(setup, "start_state"))
        return gg_setup_reject(setup, "transitions",
                               "transitions has a row of zeros, which ends an episode; say where the next one begins "
                               "with problem.start_state");
    else if (chain->start_state >= states || chain->terminal[chain->start_state])
        return gg_setup_reject(setup, "start_state", "start_state is %d; it must be one of 0 to %d, and not terminal",
                               (int)chain->start_state, states - 1);
    if (given && (chain->sampling.rows * chain->sampling.columns != states))
        return gg_setup_reject(setup, "sampling", "sampling has %d entries; it needs one for each of the %d states",
                               chain->sampling.rows * chain->sampling.columns, states);
    if (!given && !find_visits(setup, chain))
        return false;
    double *law = chain->sampling.values;
    bool negative = false;
    for (int s = 0; s < states; s++) {
        negative |= law[s] < 0;
        law[s] *= !chain->terminal[s];
    }
    double sum = sum_of(law, states);
    if (negative || !(sum > 0))
        return gg_setup_reject(setup, "sampling",
                               "sampling must not be negative, and must draw a state that is not terminal");
    gg_vector_scale(states, 1 / sum, law, law);
    return true;
}

static bool build_features(gg_setup *setup, gg_chain *chain) {
    int states = (int)chain->states;
    if (chain->features.values) {
        gg_setup_unused(setup, "dimension");
        if (chain->features.rows == 1 && chain->features.columns == states)
            chain->features = (gg_matrix){states, 1, chain->features.values};
    } else {
        int d = chain->dimension ? (int)chain->dimension : MIN(4, states);
        gg_setup_resolve(setup, "dimension", "%d", d);
        chain->features = new_matrix(setup, states, d);
        for (int s = 0; s < states; s++) {
            gg_random random = stream(setup, DRAW_FEATURES, s);
            for (int k = 0; k < d; k++)
                chain->features.values[s * d + k] = gg_random_normal(&random) / sqrt(d);
        }
    }
    chain->dimension = chain->features.columns;
    if (chain->features.rows != states)
        return gg_setup_reject(setup, "features", "features has %d rows; it needs one for each of the %d states",
                               chain->features.rows, states);
    return chain->dimension <= states ||
           gg_setup_reject(setup, gg_setup_given(setup, "features") ? "features" : "dimension",
                           "%d features of %d states are linearly dependent, so A is not positive definite; use at "
                           "most one feature per state",
                           (int)chain->dimension, states);
}

static bool build_rewards(gg_setup *setup, gg_chain *chain, int agents) {
    int states = (int)chain->states;
    if ((double)agents * states > GG_MAX_DATA_VALUES)
        return gg_setup_reject(setup, "states", "%d agents and %d states need more than the limit of %.0f rewards",
                               agents, states, GG_MAX_DATA_VALUES);
    gg_matrix base = chain->rewards;
    if (!gg_setup_given(setup, "reward_spread"))
        gg_setup_resolve(setup, "reward_spread", "%d", (int)(chain->reward_spread = !base.values));
    chain->drawn_rewards = !base.values;
    if (chain->drawn_rewards) {
        base = new_matrix(setup, 1, states);
        gg_random random = stream(setup, DRAW_REWARDS, 0);
        for (int s = 0; s < states; s++)
            base.values[s] = gg_random_uniform(&random);
    }
    if (base.columns != states || (base.rows != 1 && base.rows != agents))
        return gg_setup_reject(
            setup, "rewards",
            "rewards is %d x %d; it needs %d columns, one per state, and one row or %d, one per agent", base.rows,
            base.columns, states, agents);
    double *rewards = (chain->rewards = new_matrix(setup, agents, states)).values;
    g_autofree double *mean = g_new0(double, (size_t)states);
    for (int i = 0; chain->reward_spread > 0 && i < agents; i++) {
        gg_random random = stream(setup, DRAW_OFFSETS, i);
        for (int s = 0; s < states; s++)
            rewards[i * states + s] = chain->reward_spread * gg_random_normal(&random);
        gg_vector_add(states, 1.0 / agents, rewards + i * states, mean);
    }
    for (int i = 0; i < agents; i++) {
        gg_vector_add(states, -1, mean, rewards + i * states);
        gg_vector_add(states, 1, base.values + (base.rows > 1 ? i * states : 0), rewards + i * states);
    }
    return true;
}

static bool build_discounts(gg_setup *setup, gg_chain *chain, int agents) {
    if (chain->discounts.values) {
        gg_setup_unused(setup, "discount");
        gg_setup_unused(setup, "discount_spread");
        int count = chain->discounts.rows * chain->discounts.columns;
        for (int i = 0; i < count; i++)
            if (chain->discounts.values[i] < 0 || chain->discounts.values[i] > 1)
                return gg_setup_reject(setup, "discounts", "agent %d's discount must be between 0 and 1", i);
        return count == agents ||
               gg_setup_reject(setup, "discounts", "discounts has %d entries; it needs one for each of the %d agents",
                               count, agents);
    }
    if (!gg_setup_given(setup, "discount")) {
        chain->discount = chain->kind == BOYAN ? 1 : 0.9;
        gg_setup_resolve(setup, "discount", "%s", gg_number_text(chain->discount).text);
    }
    chain->discounts = new_matrix(setup, 1, agents);
    gg_random random = stream(setup, DRAW_DISCOUNTS, 0);
    for (int i = 0; i < agents; i++)
        chain->discounts.values[i] = chain->discount * (1 - chain->discount_spread * gg_random_uniform(&random));
    return true;
}

bool gg_chain_build(gg_setup *setup, int agents, gg_chain *chain) {
    return build_transitions(setup, chain) && build_features(setup, chain) && build_rewards(setup, chain, agents) &&
           build_discounts(setup, chain, agents) && build_sampling(setup, chain);
}
