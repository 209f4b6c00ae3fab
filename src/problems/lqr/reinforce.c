/* REINFORCE. With C_t the discounted cost from step t on, e the exploration and x the block's state:
 *
 *     paired:   sum_t (C_t+ - C_t-) / (2 sigma) e_t x_t'        x midway between the pair
 *     printed:  sum_t g^-t C_t / sigma e_t x_t'
 *
 * Private pairs also use the control variate of baseline.h.
 *
 * A step may assume the curvature 2 h max eig(S), where h = (C+ + C- - 2 C) / (2 sigma^2 sum_t g^t) estimates the trace
 * of r R + g B'PB, and S = sum_t g^t x x'. A noisy estimate raises that figure. */
#include "problems/lqr/reinforce.h"

#include <math.h>
#include <string.h>

#include "gossipgrid/vector.h"
#include "math/dense.h"
#include "problems/lqr/plant.h"

enum { MOST_PROBES = 8, PATHS_PER_PROBE = 25 };

/* A step of 1 / curvature along pure noise v raises the cost by about |v|^2 / (2 curvature). Where twice that is above
 * this share of the cost, steps shrink until their spread is what it would be at this share. */
static const double TOLERATED_NOISE = 0.02;

/* Steps whose discount is below this are not simulated. A policy of finite cost may let the state grow as fast as the
 * discount falls, and single precision would overflow. */
static const double LEAST_WEIGHT = 1e-20;

static const uint64_t SURVEY_DRAW = UINT64_MAX;

/* The last part of the noise's address. The first two are the blocks' pairs. */
enum { NOISE_PRINTED = GG_LQR_BLOCKS, NOISE_SHARED = 2 * GG_LQR_BLOCKS };

struct gg_reinforce {
    gg_gradient_settings settings;
    uint64_t seed;
    gg_plant_units units;
    gg_disturbance disturbances[GG_LQR_BLOCKS];
    gg_private_rollout pairwise;
    gg_baseline baselines[2];
    gg_shared_rollout plants[GG_LQR_BLOCKS]; /* the whole system; or each block, for private printed rollouts */
    gg_private_kernel *roll_private;
    gg_shared_kernel *roll_shared;
    double *surveyed_point;     /* the policy at which `surveyed_curvature` holds */
    double *surveyed_curvature; /* per agent and block */
    double *scratch;
};

static gg_gaussians noise_at(const gg_reinforce *reinforce, int agent, uint64_t draw, int part) {
    gg_gaussians gaussians;
    gg_gaussians_seed(&gaussians,
                      gg_random_at(reinforce->seed, GG_RANDOM_GRADIENT, (uint64_t)agent, draw, (uint64_t)part));
    return gaussians;
}

/* What turns the kernels' sum over `samples` into a mean in the system's own units. */
static double mean_factor(const gg_reinforce *reinforce, int samples) {
    return reinforce->units.cost * reinforce->units.state * reinforce->units.state / samples;
}

/* Power iteration on a semidefinite matrix, from the axis with the largest diagonal entry. */
static double largest_eigenvalue(int n, const double *a, double *scratch) {
    double *v = scratch, *product = scratch + n, length = 0;
    int axis = 0;
    for (int i = 1; i < n; i++)
        axis = a[i * n + i] > a[axis * n + axis] ? i : axis;
    for (int i = 0; i < n; i++)
        v[i] = i == axis;
    for (int pass = 0; pass < 6; pass++) {
        double squares = 0;
        for (int i = 0; i < n; i++) {
            double sum = 0;
            for (int j = 0; j < n; j++)
                sum += a[i * n + j] * v[j];
            product[i] = sum;
            squares += sum * sum;
        }
        length = sqrt(squares);
        for (int i = 0; length > 0 && i < n; i++)
            v[i] = product[i] / length;
    }
    return length;
}

/* The factor by which the closed loop F lets the state grow in a step, and 1 where it does not grow. It is read off
 * the norms of F^512 and F^1024. F is overwritten, and `scratch` has its size. */
static double growth_of(int d, double *F, double *scratch) {
    enum { SQUARINGS = 10 };
    double log_norm = 0, log_norm_before = 0; /* of the latest two powers */
    for (int squarings = 0; squarings <= SQUARINGS; squarings++) {
        const double norm = sqrt(gg_vector_dot(d * d, F, F));
        log_norm_before = log_norm;
        log_norm = 2 * log_norm + log(norm);
        if (!(log_norm > 0))
            return 1;
        gg_vector_scale(d * d, 1 / norm, F, scratch);
        gg_dense_product(GG_AB, d, d, d, 1, scratch, scratch, 0, F);
    }
    return fmax(1, exp(ldexp(log_norm - log_norm_before, 1 - SQUARINGS)));
}

/* F = A + B K,  V = r K'R  and  W = q Q + V K.
 *
 * Where the state grows, early explorations grow with it and would drown the later ones, so that the variance would
 * rise without bound with the horizon. The exploration therefore grows at the same rate. The kernel counts step t in
 * units of growth^t, in which the exploration is constant, the discount is g growth^2 and the process noise fades. */
static void close_loop(gg_reinforce *reinforce, const gg_regulator_terms *terms, const double *K,
                       const double *scales) {
    const int d = terms->states, m = terms->inputs;
    gg_private_rollout *rollout = &reinforce->pairwise;
    const double per_cost = 1 / reinforce->units.cost;
    double *square = reinforce->scratch, *V = square + d * d;
    memcpy(square, terms->A, (size_t)d * (size_t)d * sizeof *square);
    gg_dense_product(GG_AB, d, m, d, 1, terms->B, K, 1, square);
    double *power = V + d * m;
    gg_vector_copy(d * d, square, power);
    const double growth = fmin(growth_of(d, power, power + d * d), 1 / sqrt(terms->discount));
    gg_operator_set(&rollout->F, 0, d, square, 1 / growth);
    gg_operator_set(&rollout->B, 0, m, terms->B, 1 / growth);
    rollout->discount = (float)(terms->discount * growth * growth);
    rollout->noise_decay = (float)(1 / growth);
    gg_dense_product(GG_AtB, d, m, m, scales[1], K, terms->R, 0, V);
    gg_operator_set(&rollout->V, 0, m, V, per_cost);
    memcpy(square, terms->Q, (size_t)d * (size_t)d * sizeof *square);
    gg_dense_product(GG_AB, d, m, d, 1, V, K, scales[0], square);
    gg_operator_set(&rollout->W, 0, d, square, per_cost);
    gg_operator_set(&rollout->R, 0, m, terms->R, scales[1] * per_cost);
}

/* What a block's private pairs show of it. */
typedef struct {
    double curvature, cost;
} survey;

static survey roll_pairs(const gg_learner *learner, int agent, uint64_t draw, int block, const double *K) {
    gg_reinforce *reinforce = learner->reinforce;
    gg_private_rollout *rollout = &reinforce->pairwise;
    gg_gaussians gaussians = noise_at(reinforce, agent, draw, block);
    close_loop(reinforce, &learner->lqr.blocks[block].regulator.terms, K, learner->lqr.system.scales + 2 * agent);
    rollout->disturbance = &reinforce->disturbances[block];
    reinforce->roll_private(rollout, &gaussians);
    const int d = rollout->W.rows;
    const double g = rollout->discount, steps = g < 1 ? (1 - pow(g, rollout->horizon)) / (1 - g) : rollout->horizon;
    const double h = rollout->bend / (rollout->probes * steps);
    const double factor = mean_factor(reinforce, MIN(rollout->pairs, GG_STREAMS));
    survey found = {2 * h * factor * largest_eigenvalue(d, rollout->moment, reinforce->scratch), 0};
    for (int i = 0; i < d; i++)
        for (int j = 0; j < d; j++)
            found.cost += factor * rollout->W.entries[i * rollout->W.stride + j] * rollout->moment[i * d + j];
    return found;
}

/* Sums over samples of one block's estimate. */
typedef struct {
    const double *sums;
    int row_stride, samples;
    double squares;
} tally;

static tally tally_of(const gg_shared_rollout *plant, int agent, int block) {
    const int d = plant->A.rows;
    return (tally){plant->gradients + (size_t)agent * (size_t)(2 * plant->R.rows * d) + block * d, 2 * d,
                   plant->samples, plant->squares[2 * agent + block]};
}

static tally roll_printed(const gg_learner *learner, int agent, uint64_t draw, int block, const double *K) {
    gg_shared_rollout *plant = &learner->reinforce->plants[block];
    gg_gaussians gaussians = noise_at(learner->reinforce, agent, draw, NOISE_PRINTED + block);
    gg_operator_set(plant->policies, plant->A.rows, plant->A.rows, K, 1);
    plant->scales = learner->lqr.system.scales + 2 * agent;
    learner->reinforce->roll_shared(plant, &gaussians);
    return tally_of(plant, 0, GG_LQR_N);
}

/* Returns the curvature that a step should assume. */
static double estimate_block(const gg_learner *learner, int agent, uint64_t draw, int block, const double *K,
                             double *gradient) {
    const gg_reinforce *reinforce = learner->reinforce;
    const gg_private_rollout *pairs = &reinforce->pairwise;
    const int d = learner->lqr.system.states;
    const survey found = roll_pairs(learner, agent, draw, block, K);
    tally sampled = {pairs->gradient, d, pairs->pairs, pairs->squares};
    if (reinforce->settings.rollouts == GG_ROLLOUTS_SHARED)
        sampled = tally_of(reinforce->plants, agent, block);
    else if (reinforce->settings.estimator == GG_ESTIMATOR_PRINTED)
        sampled = roll_printed(learner, agent, draw, block, K);
    const double factor = mean_factor(reinforce, sampled.samples);
    for (int i = 0; i < learner->lqr.system.inputs; i++)
        for (int j = 0; j < d; j++)
            gradient[i * d + j] = factor * sampled.sums[i * sampled.row_stride + j];
    const double scale = found.curvature * found.cost;
    const double noise = scale > 0 ? factor * factor * sampled.squares / scale : 0;
    return found.curvature * sqrt(fmax(1, noise / TOLERATED_NOISE));
}

bool gg_learner_gradient(void *data, int agent, uint64_t draw, const double *x, double *gradient, double *largest) {
    const gg_learner *learner = data;
    if (!learner->reinforce)
        return gg_lqr_gradient(data, agent, draw, x, gradient, largest);
    if (!gg_lqr_feasible(data, agent, x))
        return false;
    const int half = learner->lqr.size / 2;
    double total = 0;
    memset(gradient, 0, (size_t)learner->lqr.size * sizeof *gradient);
    for (int b = 0; b < GG_LQR_BLOCKS; b++)
        if (learner->lqr.blocks[b].excited)
            total += largest[b] = estimate_block(learner, agent, draw, b, x + b * half, gradient + b * half);
    for (int i = 0; i < 2 * half; i++)
        total += gradient[i];
    return isfinite(total);
}

void gg_learner_joint_step(void *data, uint64_t draw, const double *const *points) {
    const gg_learner *learner = data;
    gg_reinforce *reinforce = learner->reinforce;
    gg_shared_rollout *plant = reinforce->plants;
    const int d = plant->A.rows, half = plant->R.rows * d;
    for (int agent = 0; agent < plant->agents; agent++)
        for (int b = 0; b < GG_LQR_BLOCKS; b++)
            gg_operator_set(&plant->policies[agent], b * d, d, points[agent] + b * half, 1);
    gg_gaussians gaussians = noise_at(reinforce, 0, draw, NOISE_SHARED);
    reinforce->roll_shared(plant, &gaussians);
}

/* Samples every agent's curvature with all of them at the policy x, on noise that no round of the run uses. */
static void survey_point(gg_learner *learner, const double *x) {
    gg_reinforce *reinforce = learner->reinforce;
    const int agents = learner->lqr.system.agents;
    g_autofree double *gradient = g_new0(double, (size_t)learner->lqr.size);
    if (reinforce->settings.rollouts == GG_ROLLOUTS_SHARED) {
        g_autofree const double **points = g_new0(const double *, (size_t)agents);
        for (int agent = 0; agent < agents; agent++)
            points[agent] = x;
        gg_learner_joint_step(learner, SURVEY_DRAW, points);
    }
    for (int agent = 0; agent < agents; agent++) {
        double *largest = reinforce->surveyed_curvature + agent * GG_LQR_BLOCKS;
        largest[GG_LQR_M] = largest[GG_LQR_N] = 1;
        gg_learner_gradient(learner, agent, SURVEY_DRAW, x, gradient, largest);
    }
    memcpy(reinforce->surveyed_point, x, (size_t)learner->lqr.size * sizeof *x);
}

/* Rollouts do not show the smallest curvature, so that is the model's. */
void gg_learner_curvature(void *data, int agent, const double *x, gg_curvature *curvature) {
    gg_learner *learner = data;
    const gg_reinforce *reinforce = learner->reinforce;
    gg_lqr_curvature(data, agent, x, curvature);
    if (!reinforce)
        return;
    if (memcmp(reinforce->surveyed_point, x, (size_t)learner->lqr.size * sizeof *x) != 0)
        survey_point(learner, x);
    for (int b = 0; b < GG_LQR_BLOCKS; b++)
        curvature->largest[b] = reinforce->surveyed_curvature[agent * GG_LQR_BLOCKS + b];
}

static bool check_settings(gg_setup *setup, const gg_gradient_settings *settings) {
    const bool paired = settings->estimator == GG_ESTIMATOR_PAIRED, shared = settings->rollouts == GG_ROLLOUTS_SHARED;
    if (paired)
        gg_setup_unused(setup, "exploration");
    if (!shared)
        gg_setup_unused(setup, "signal");
    else if (settings->signal == GG_SIGNAL_OWN)
        gg_setup_note(setup, "with problem.signal: own the agents seek a selfish equilibrium, so the cost gap to the "
                             "team's optimum does not vanish");
    if (!paired)
        gg_setup_note(
            setup, "the printed estimator is biased, and far noisier than the paired one; it is there for comparison");
    const int fewest = shared ? 2 : 3;
    if (paired && settings->paths < fewest)
        return gg_setup_reject(setup, "paths", "paths is %d, but the paired estimator needs at least %d",
                               (int)settings->paths, fewest);
    return true;
}

/* The number of steps after which a discounted term weighs less than LEAST_WEIGHT. */
static int64_t longest_horizon(double discount) {
    return (int64_t)fmax(2, fmin(GG_MAX_HORIZON, log(LEAST_WEIGHT) / log(discount)));
}

/* The horizon must cover the optimal policy's cost, which fades more slowly than the discount where that policy lets
 * the state grow. Only private pairs can afford such a horizon, since the other estimators' noise grows with it. */
static bool choose_horizon(gg_setup *setup, gg_lqr *lqr, gg_gradient_settings *settings) {
    const bool follows_growth = settings->estimator == GG_ESTIMATOR_PAIRED && settings->rollouts == GG_ROLLOUTS_PRIVATE;
    int64_t *horizon = &settings->horizon;
    const double discount = lqr->system.discount, decay = discount * pow(fmax(1, gg_lqr_optimal_growth(lqr)), 2);
    if (*horizon == GG_INT_AUTO) {
        if (round(6 / (1 - discount)) > GG_MAX_HORIZON)
            return gg_setup_reject(setup, "discount",
                                   "this discount calls for rollouts of more than %d steps; lower it, or set horizon",
                                   GG_MAX_HORIZON);
        *horizon =
            (int64_t)fmin(round(6 / (1 - (follows_growth ? decay : discount))), (double)longest_horizon(discount));
    }
    const double left_out = pow(decay, (double)MIN(*horizon, longest_horizon(discount)));
    if (left_out > 0.05)
        gg_setup_note(setup,
                      "problem.horizon %d leaves out %.0f%% of the discounted weight, so the agents learn the best "
                      "policy for that horizon, which is not quite the optimum",
                      (int)*horizon, 100 * left_out);
    return true;
}

/* Paths are spent on pairs and a few probes. The other estimators get their curvature from further, private probes. */
static void prepare_pairs(gg_setup *setup, const gg_lqr_system *system, gg_reinforce *reinforce, bool only_probes) {
    const int d = system->states, m = system->inputs, paths = (int)reinforce->settings.paths;
    const int horizon = (int)reinforce->settings.horizon;
    const int probes = only_probes ? MOST_PROBES : CLAMP(paths / PATHS_PER_PROBE, 1, MOST_PROBES);
    const int pairs = only_probes ? probes : (paths - probes) / 2;
    reinforce->pairwise = (gg_private_rollout){
        .F = gg_operator_new(setup, d, d, NULL, 0),
        .B = gg_operator_new(setup, d, m, system->B, 1),
        .W = gg_operator_new(setup, d, d, NULL, 0),
        .V = gg_operator_new(setup, d, m, NULL, 0),
        .R = gg_operator_new(setup, m, m, NULL, 0),
        .horizon = horizon,
        .pairs = pairs,
        .probes = only_probes ? probes : MIN(paths - 2 * pairs, pairs),
        .fitted = gg_baseline_pairs(d, m, horizon, pairs),
        .work = GG_NEW(setup, float, GG_STREAMS *gg_private_rollout_work(d, m, horizon)),
        .gradient = GG_NEW(setup, double, m *d),
        .moment = GG_NEW(setup, double, d *d),
    };
    if (reinforce->pairwise.fitted) {
        for (int group = 0; group < 2; group++)
            reinforce->baselines[group] = gg_baseline_new(setup, d, m);
        reinforce->pairwise.baselines = reinforce->baselines;
    }
    for (int b = 0; b < GG_LQR_BLOCKS; b++)
        reinforce->disturbances[b] = gg_block_disturbance(setup, system, b, reinforce->units);
}

static void prepare_plants(gg_setup *setup, const gg_lqr *lqr, gg_reinforce *reinforce) {
    const gg_gradient_settings *settings = &reinforce->settings;
    const bool paired = settings->estimator == GG_ESTIMATOR_PAIRED, shared = settings->rollouts == GG_ROLLOUTS_SHARED;
    for (int b = 0; b < (shared ? 1 : GG_LQR_BLOCKS); b++) {
        gg_shared_rollout *plant = &reinforce->plants[b];
        *plant = shared ? gg_whole_plant(setup, &lqr->system, reinforce->units)
                        : gg_block_plant(setup, &lqr->blocks[b].regulator.terms, &reinforce->disturbances[b],
                                         reinforce->units);
        plant->exploration = paired ? 0 : (float)(settings->exploration / reinforce->units.state);
        plant->own_cost = settings->signal == GG_SIGNAL_OWN;
        plant->horizon = (int)settings->horizon;
        plant->samples = (int)settings->paths / (paired ? 2 : 1);
    }
}

/* What an agent would spend on a step of one block of one path: K x, A x + B u, the two costs and the score. */
static double step_flops(double d, double m) {
    return 2 * (2 * d * d + 3 * d * m + m * m);
}

/* On a step of all pairs of one block: each gain is used once per pair, and twice more per pair of its fit. */
static double baseline_flops(const gg_private_rollout *rollout) {
    const double gains = (double)GG_LAGS * rollout->B.rows * rollout->B.columns;
    return rollout->fitted ? 2 * gains * (rollout->pairs + 2 * rollout->fitted) : 0;
}

bool gg_learner_init(gg_setup *setup, const gg_lqr_system *system, const gg_gradient_settings *settings,
                     gg_learner *learner, gg_problem *problem) {
    if (!gg_lqr_init(setup, system, &learner->lqr, problem))
        return false;
    if (settings->gradient == GG_GRADIENT_EXACT) {
        static const char *const unused[] = {"paths", "horizon", "estimator", "exploration", "rollouts", "signal"};
        for (size_t k = 0; k < G_N_ELEMENTS(unused); k++)
            gg_setup_unused(setup, unused[k]);
        return true;
    }
    gg_reinforce *reinforce = learner->reinforce = GG_NEW(setup, gg_reinforce, 1);
    *reinforce = (gg_reinforce){.settings = *settings,
                                .seed = problem->noise_seed,
                                .units = gg_plant_units_of(system),
                                .roll_private = GG_SIMD_PICK(gg_roll_private),
                                .roll_shared = GG_SIMD_PICK(gg_roll_shared)};
    if (!check_settings(setup, settings) || !choose_horizon(setup, &learner->lqr, &reinforce->settings))
        return false;
    const double charged_steps = (double)reinforce->settings.horizon;
    reinforce->settings.horizon = MIN(reinforce->settings.horizon, longest_horizon(system->discount));
    const int n = system->agents, d = system->states, m = system->inputs, horizon = (int)reinforce->settings.horizon;
    const bool shared = settings->rollouts == GG_ROLLOUTS_SHARED;
    const bool on_plants = shared || settings->estimator == GG_ESTIMATOR_PRINTED;
    const double registers =
        gg_private_rollout_work(d, m, horizon) + on_plants * gg_shared_rollout_work(shared ? n : GG_LQR_BLOCKS, d, m);
    if (!gg_setup_affords(setup, registers * GG_STREAMS * sizeof(float)))
        return false;
    reinforce->surveyed_curvature = GG_NEW(setup, double, n *GG_LQR_BLOCKS);
    reinforce->surveyed_point = GG_NEW(setup, double, problem->size);
    reinforce->surveyed_point[0] = NAN;
    reinforce->scratch = GG_NEW(setup, double, d *(3 * d + m));
    prepare_pairs(setup, system, reinforce, on_plants);
    if (on_plants)
        prepare_plants(setup, &learner->lqr, reinforce);
    problem->traits |= GG_PROBLEM_SAMPLED | (shared ? GG_PROBLEM_JOINT : 0);
    problem->flops = GG_LQR_BLOCKS * charged_steps *
                     ((double)(settings->paths + on_plants * 3 * MOST_PROBES) * step_flops(d, m) +
                      baseline_flops(&reinforce->pairwise));
    return true;
}
