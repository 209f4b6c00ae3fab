/* Sampled gradients: their mean and their spread. */
#include "model/model.h"
#include "problems/lqr/reinforce.h"
#include "scenario/yaml.h"
#include "support/support.h"

extern const gg_problem_kind gg_problem_mf_lqr, gg_problem_hvac;

/* The problem alone, so that a test can choose the policies. `keys` are those of its section. */
static gg_problem seeded_problem(const gg_problem_kind *kind, int agents, uint64_t seed, const char *keys) {
    gg_error *error = NEW(gg_error, 1);
    const char *text = TEXT("problem: {gradient: reinforce, %s}", keys);
    const gg_node *root = gg_yaml_parse(test_arena, text, strlen(text), "test.yaml", scratch_folder(), error);
    gg_problem problem = {.kind = kind, .agents = agents, .noise_seed = seed};
    void *settings = gg_arena_alloc(test_arena, 1, kind->settings_size);
    gg_setup setup;
    if (!root || !gg_setup_open(&setup, gg_binding_new(test_arena, error), root, "problem", seed) ||
        !gg_setup_bind(&setup, kind->keys, settings) || !kind->setup(&setup, settings, &problem))
        abandon_test(__FILE__, __LINE__, error->message);
    return problem;
}

static gg_problem problem_of(const gg_problem_kind *kind, int agents, const char *keys) {
    return seeded_problem(kind, agents, 1, keys);
}

/* Small policies with no zero entry, the same for all agents or not. */
static const double *const *policies_of(const gg_problem *problem, bool equal) {
    const double **points = NEW(const double *, problem->agents);
    for (int agent = 0; agent < problem->agents; agent++) {
        double *x = NEW(double, problem->size);
        for (int i = 0; i < problem->size; i++)
            x[i] = sin(1 + 2 * i + (equal ? 0 : 5 * agent)) / problem->size;
        points[agent] = x;
    }
    return points;
}

typedef struct {
    double *mean, *variance; /* of one draw */
    double curvature[GG_MAX_BLOCKS];
    int draws;
} sample;

static sample sample_of(const gg_problem *problem, const double *const *points, int agent, int draws) {
    sample s = {NEW(double, problem->size), NEW(double, problem->size), {0}, draws};
    double *gradient = NEW(double, problem->size), largest[GG_MAX_BLOCKS] = {0};
    for (int draw = 0; draw < draws; draw++) {
        if (problem->traits & GG_PROBLEM_JOINT)
            problem->kind->joint_step(problem->data, (uint64_t)draw, points);
        REQUIRE(problem->kind->gradient(problem->data, agent, (uint64_t)draw, points[agent], gradient, largest));
        for (int i = 0; i < problem->size; i++) {
            s.mean[i] += gradient[i] / draws;
            s.variance[i] += gradient[i] * gradient[i] / draws;
        }
        for (int b = 0; b < GG_LQR_BLOCKS; b++)
            s.curvature[b] += largest[b] / draws;
    }
    for (int i = 0; i < problem->size; i++)
        s.variance[i] -= s.mean[i] * s.mean[i];
    return s;
}

static const double *exact_gradient(const gg_problem *problem, int agent, const double *x) {
    double *gradient = NEW(double, problem->size), largest[GG_MAX_BLOCKS];
    REQUIRE(gg_lqr_gradient(problem->data, agent, 0, x, gradient, largest));
    return gradient;
}

/* Each entry is within 4.5 standard errors, and in each block those errors are a small part of the answer. */
static void check_mean(const gg_problem *problem, sample s, const double *expected, const char *label) {
    for (int b = 0; b < GG_LQR_BLOCKS; b++) {
        double norm = 0, noise = 0;
        for (int i = problem->block_start[b]; i < problem->block_start[b + 1]; i++) {
            const double error = sqrt(s.variance[i] / s.draws);
            CHECK_THAT(fabs(s.mean[i] - expected[i]) <= 4.5 * error, "%s, entry %d: %g +- %g, not %g", label, i,
                       s.mean[i], error, expected[i]);
            norm += expected[i] * expected[i];
            noise += error * error;
        }
        CHECK_THAT(sqrt(noise / norm) < (SANITIZED ? 0.25 : 0.05), "%s, block %d: noise %g", label, b,
                   sqrt(noise / norm));
    }
}

static int fewer(int draws) {
    return SANITIZED ? draws / 20 : draws;
}

#define SMALL_SYSTEM                                                                               \
    "A: [[0.5, 0.2], [-0.1, 0.4]], B: [[0.9], [0.4]], A_mean: [[0.2, -0.1], [0.1, 0.1]], R: 0.6, " \
    "Q: [[1, 0.3], [0.3, 0.7]], Q_mean: [[0.5, -0.2], [-0.2, 0.9]], initial_mean: [0.7, -0.4], "   \
    "noise_cov: [[1, 0.5], [0.5, 0.8]], initial_cov: [[0.25, 0.5], [0.5, 1]], discount: 0.8, "

TEST(private_pairs_average_to_the_exact_gradient) {
    for (const char *const *system =
             LIST(TEXT("%s paths: 77", SMALL_SYSTEM), "states: 1", "states: 3", "states: 4, inputs: 7",
                  "states: 5, inputs: 2", "states: 6", "states: 9, inputs: 5");
         *system; system++) {
        const gg_problem problem = problem_of(&gg_problem_mf_lqr, 25, TEXT("horizon: 100, %s", *system));
        const double *const *points = policies_of(&problem, true);
        check_mean(&problem, sample_of(&problem, points, 3, fewer(2000)), exact_gradient(&problem, 3, points[3]),
                   *system);
    }
}

TEST(shared_pairs_on_the_teams_cost_average_to_the_exact_gradient) {
    for (const char *const *system = LIST(TEXT("%s paths: 77", SMALL_SYSTEM), "states: 3", "states: 5, inputs: 2");
         *system; system++) {
        const gg_problem problem =
            problem_of(&gg_problem_mf_lqr, 3, TEXT("rollouts: shared, heterogeneity: 0, horizon: 80, %s", *system));
        const double *const *points = policies_of(&problem, true);
        check_mean(&problem, sample_of(&problem, points, 1, fewer(2500)), exact_gradient(&problem, 1, points[1]),
                   *system);
    }
}

TEST(rooms_sample_the_exact_gradient_over_a_range_of_weather) {
    for (const char *const *rollouts = LIST("private", "shared"); *rollouts; rollouts++) {
        const gg_problem problem = problem_of(
            &gg_problem_hvac, 4,
            TEXT("outdoor: [18, 28], loads: [-8, 0, 3, 9], discount: 0.8, horizon: 70, rollouts: %s", *rollouts));
        const double *const *points = policies_of(&problem, true);
        sample s = sample_of(&problem, points, 2, fewer(2000));
        /* The outdoor temperature is the same for all rooms, so only rounding excites M's entry for it. */
        CHECK_NEAR(s.mean[1], 0, 1e-4);
        s.mean[1] = 0;
        check_mean(&problem, s, exact_gradient(&problem, 2, points[2]), *rollouts);
    }
}

/* The expected cost of three agents on SMALL_SYSTEM, from the second moments of all six states. At step t, one entry of
 * agent 0's policy is moved by nudge x growth^t. */
enum { AGENTS = 3, D = 2, ALL = AGENTS * D, STEPS = 6 };
typedef struct {
    double exploration, growth;
    int payers; /* the first agents, whose costs count */
} experiment;

static double whole_cost(const gg_lqr_system *s, const double *const *points, experiment e, int entry, double nudge) {
    double X[ALL][ALL], total = 0;
    for (int a = 0; a < ALL; a++)
        for (int b = 0; b < ALL; b++)
            X[a][b] =
                s->initial_mean[a % D] * s->initial_mean[b % D] + (a / D == b / D) * s->initial_cov[a % D * D + b % D];
    for (int t = 0; t < STEPS; t++, nudge *= e.growth) {
        double K[AGENTS][ALL], F[ALL][ALL], next[ALL][ALL] = {{0}};
        for (int i = 0; i < AGENTS; i++)
            for (int b = 0; b < ALL; b++) {
                const double M = points[i][b % D] + (i == 0 && entry == b % D) * nudge;
                const double N = points[i][D + b % D] + (i == 0 && entry == D + b % D) * nudge;
                K[i][b] = (i == b / D) * M + (N - M) / AGENTS;
                for (int k = 0; k < D; k++)
                    F[i * D + k][b] =
                        (i == b / D) * s->A[k * D + b % D] + s->A_mean[k * D + b % D] / AGENTS + s->B[k] * K[i][b];
            }
        for (int a = 0; a < ALL; a++)
            for (int b = 0; b < ALL; b++) {
                const int within = a % D * D + b % D;
                for (int i = 0; i < e.payers; i++)
                    total += pow(s->discount, t) * X[a][b] *
                             (s->scales[2 * i] *
                                  ((a / D == i && b / D == i) * s->Q[within] + s->Q_mean[within] / (AGENTS * AGENTS)) +
                              s->scales[2 * i + 1] * K[i][a] * s->R[0] * K[i][b]);
                next[a][b] =
                    (a / D == b / D) * (s->noise_cov[within] + pow(e.exploration, 2) * s->B[a % D] * s->B[b % D]);
                for (int k = 0; k < ALL * ALL; k++)
                    next[a][b] += F[a][k / ALL] * X[k / ALL][k % ALL] * F[b][k % ALL];
            }
        memcpy(X, next, sizeof X);
    }
    return total;
}

TEST(shared_rollouts_of_unequal_policies_match_the_whole_systems_moments) {
    static const struct {
        const char *keys;
        experiment experiment;
    } cases[] = {{"signal: team", {0, 1, AGENTS}},
                 {"signal: own", {0, 1, 1}},
                 {"estimator: printed, exploration: 1.5", {1.5, 1 / 0.8, AGENTS}},
                 {"estimator: printed, exploration: 1.5, signal: own", {1.5, 1 / 0.8, 1}}};
    for (size_t k = 0; k < G_N_ELEMENTS(cases); k++) {
        const gg_problem problem =
            problem_of(&gg_problem_mf_lqr, AGENTS,
                       TEXT(SMALL_SYSTEM "rollouts: shared, paths: 999, horizon: %d, %s", STEPS, cases[k].keys));
        const gg_lqr_system *system = &((const gg_lqr *)problem.data)->system;
        const double *const *points = policies_of(&problem, false);
        double expected[2 * D];
        for (int i = 0; i < 2 * D; i++)
            expected[i] = (whole_cost(system, points, cases[k].experiment, i, 1e-5) -
                           whole_cost(system, points, cases[k].experiment, i, -1e-5)) /
                          2e-5;
        check_mean(&problem, sample_of(&problem, points, 0, fewer(1000)), expected, cases[k].keys);
    }
}

TEST(the_printed_estimator_lacks_the_discount_in_private_rollouts_too) {
    const gg_problem problem = problem_of(&gg_problem_mf_lqr, 4,
                                          "A: -0.5, A_mean: 0, B: 1, Q: 2, Q_mean: 1, R: 3, discount: 0.5, horizon: 2, "
                                          "heterogeneity: 0, estimator: printed, exploration: 0.5, paths: 1000");
    const double policy[] = {0.5, 0.5}, *points[] = {policy};
    /* F = 0, so each step's term is 2 r k E x_t^2, with E x_0^2 the block's share and E x_1^2 that plus sigma^2. */
    const double expected[] = {3 * (0.75 + 0.75 + 0.25), 3 * (0.25 + 0.25 + 0.25)};
    check_mean(&problem, sample_of(&problem, points, 0, fewer(1000)), expected, "printed");
}

/* With 200 paths. */
static double spread_per_path(const gg_problem *problem, const double *policy) {
    const sample s = sample_of(problem, (const double *[]){policy}, 0, SANITIZED ? 20 : 300);
    double variance = 0;
    for (int i = 0; i < problem->size; i++)
        variance += 200 * s.variance[i];
    return sqrt(variance);
}

#define COMPARED "exploration: 0.01, horizon: 80, paths: 200"

TEST(pairs_are_a_thousand_times_less_noisy_than_the_printed_estimator) {
    for (int seed = 1; seed <= (SANITIZED ? 5 : 24); seed++) {
        const gg_problem paired = seeded_problem(&gg_problem_mf_lqr, 25, (uint64_t)seed, COMPARED);
        const gg_problem printed =
            seeded_problem(&gg_problem_mf_lqr, 25, (uint64_t)seed, COMPARED ", estimator: printed");
        const double ratio = spread_per_path(&printed, printed.start) / spread_per_path(&paired, paired.start);
        CHECK_THAT(ratio >= 1000, "the ratio is %g on system %d", ratio, seed);
    }
}

TEST(and_so_they_are_on_the_reference_case) {
    const char *text = file_text(SOURCE_DIR "/tests/cases/mf-dpgm.yaml");
    double spreads[2];
    for (int printed = 0; printed < 2; printed++) {
        const gg_model *model =
            MODEL_OF(text, "problem.gradient=reinforce", "problem.exploration=0.01", "problem.horizon=80",
                     printed ? "problem.estimator=printed" : "problem.estimator=paired");
        spreads[printed] = spread_per_path(&model->problem, model->problem.start);
    }
    CHECK_THAT(spreads[1] >= 1000 * spreads[0], "the ratio is %g", spreads[1] / spreads[0]);
}

/* 40 paths are too few for a baseline, so theirs is the spread of plain pairs. */
TEST(the_baseline_fades_out_where_it_would_add_noise) {
    const gg_problem fitted = problem_of(&gg_problem_mf_lqr, 4, "noise_cov: 0");
    const gg_problem plain = problem_of(&gg_problem_mf_lqr, 4, "noise_cov: 0, paths: 40");
    double *optimum = NEW(double, fitted.size), cost = 0;
    REQUIRE(gg_lqr_optimum(fitted.data, (const double[]){0.25, 0.25, 0.25, 0.25}, optimum, &cost));
    const double ratio = spread_per_path(&fitted, optimum) / spread_per_path(&plain, optimum) * sqrt(96.0 / 19);
    CHECK_THAT(ratio < (SANITIZED ? 2 : 1.3), "the spread per pair is %g times as large", ratio);
}

/* A baseline that met the pairs of its own fit would bias them, most of all with few steps. F = 0, so the gradient is
 * 2 r k sum_t g^t E x_t^2, with E x_t^2 the block's share. */
TEST(the_baseline_adds_no_bias_even_when_fitted_to_few_steps) {
    const gg_problem problem = problem_of(&gg_problem_mf_lqr, 4,
                                          "A: -0.5, A_mean: 0, B: 1, Q: 2, Q_mean: 1, R: 3, discount: 0.5, horizon: 2, "
                                          "heterogeneity: 0, paths: 50");
    const double policy[] = {0.5, 0.5}, *points[] = {policy};
    const double expected[] = {3 * 0.75 * 1.5, 3 * 0.25 * 1.5};
    check_mean(&problem, sample_of(&problem, points, 0, fewer(40000)), expected, "two steps");
}

/* The closed loops grow by 1.1 and 1.15 a step. */
TEST(a_growing_state_leaves_the_estimate_unbiased_and_its_variance_bounded) {
    const gg_problem problem = problem_of(
        &gg_problem_mf_lqr, 3, "A: 1, A_mean: 0.1, B: 1, Q: 1, Q_mean: 1, R: 2, discount: 0.7, horizon: 125");
    const double policy[] = {0.1, 0.05}, *points[] = {policy};
    check_mean(&problem, sample_of(&problem, points, 0, fewer(1000)), exact_gradient(&problem, 0, policy), "growing");
}

/* For one state and input, h is H = r R + g B'PB, so the sampled curvature estimates the exact one. */
TEST(the_sampled_curvature_estimates_the_true_one) {
    const gg_problem problem =
        problem_of(&gg_problem_mf_lqr, 5, "A: 0.5, A_mean: 0.2, B: 2, Q: 3, Q_mean: 1, R: 0.5, noise_cov: 4");
    const double policy[] = {-0.1, -0.2};
    const sample s = sample_of(&problem, (const double *[]){policy}, 0, 500);
    gg_curvature exact, surveyed;
    gg_lqr_curvature(problem.data, 0, policy, &exact);
    problem.kind->curvature(problem.data, 0, policy, &surveyed);
    for (int b = 0; b < GG_LQR_BLOCKS; b++) {
        CHECK_NEAR(s.curvature[b] / exact.largest[b], 1, 0.03);
        CHECK_NEAR(surveyed.largest[b] / exact.largest[b], 1, 0.5);
    }
}

static double largest_difference(const gg_problem *problem, const double *a, const double *b, double factor) {
    double difference = 0, size = 0;
    for (int i = 0; i < problem->size; i++) {
        difference = fmax(difference, fabs(a[i] * factor - b[i]));
        size = fmax(size, fabs(b[i]));
    }
    return difference / size;
}

TEST(every_instruction_set_gives_the_same_estimate) {
    for (const char *const *keys =
             LIST("states: 3, paths: 45", "states: 3, paths: 55", "states: 7", "states: 6, paths: 3",
                  "states: 10, inputs: 3", "estimator: printed, paths: 21", "rollouts: shared, paths: 42, states: 5",
                  "rollouts: shared, estimator: printed, paths: 1");
         *keys; keys++) {
        sample first = {0};
        for (const char *const *isa = LIST("base", "avx2", "avx512"); *isa; isa++) {
            g_setenv("GOSSIPGRID_ISA", *isa, TRUE);
            const gg_problem problem = problem_of(&gg_problem_mf_lqr, 3, *keys);
            g_unsetenv("GOSSIPGRID_ISA");
            const sample s = sample_of(&problem, policies_of(&problem, false), 2, 1);
            first = first.mean ? first : s;
            CHECK_THAT(largest_difference(&problem, s.mean, first.mean, 1) < 1e-4, "%s with %s", *isa, *keys);
            CHECK_NEAR(s.curvature[GG_LQR_N], first.curvature[GG_LQR_N], 1e-4);
        }
    }
}

static const char *system_at(double scale) {
    return TEXT("A: 0.5, A_mean: 0.2, B: 1, Q_mean: 0, Q: %g, R: %g, noise_cov: %g, initial_cov: %g", scale, scale,
                scale, scale);
}

TEST(single_precision_limits_no_systems_scale) {
    const gg_problem plain = problem_of(&gg_problem_mf_lqr, 3, system_at(1));
    const double *const *points = policies_of(&plain, true);
    for (int power = -25; power <= 25; power += 50) {
        const double scale = pow(10, power);
        const gg_problem scaled = problem_of(&gg_problem_mf_lqr, 3, system_at(scale));
        CHECK(largest_difference(&plain, sample_of(&plain, points, 0, 1).mean, sample_of(&scaled, points, 0, 1).mean,
                                 scale * scale) < 1e-5);
    }
}

TEST(noise_is_addressed_by_agent_and_draw) {
    const gg_problem problem = problem_of(&gg_problem_mf_lqr, 3, "heterogeneity: 0");
    const double *const *points = policies_of(&problem, true);
    const double *first = sample_of(&problem, points, 0, 1).mean, *other = sample_of(&problem, points, 1, 1).mean;
    CHECK(largest_difference(&problem, first, other, 1) > 0.01);
    CHECK(largest_difference(&problem, first, sample_of(&problem, points, 0, 2).mean, 1) > 0.01);
    CHECK(largest_difference(&problem, first, sample_of(&problem, points, 0, 1).mean, 1) == 0);
}
