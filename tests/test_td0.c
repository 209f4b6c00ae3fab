/* TD(0), and distributed stochastic approximation on it. */
#include "support/support.h"

static const char *td0_case(void) {
    return file_text(SOURCE_DIR "/tests/cases/td0.yaml");
}

static gg_matrix vector_of(const json_t *facts, const char *name) {
    return json_matrix(json_object_get(facts, name));
}

static const char *text_of(const json_t *facts, const char *name) {
    return json_string_value(json_object_get(facts, name));
}

static void check_vector(gg_matrix actual, const double *expected, int count, double tolerance) {
    REQUIRE(actual.rows * actual.columns == count);
    for (int i = 0; i < count; i++)
        CHECK_NEAR(actual.values[i], expected[i], tolerance);
}

TEST(the_worked_case_has_its_limit_weights_and_rate) {
    json_t *expected = json_file(SOURCE_DIR "/tests/cases/td0.expected.json");
    json_t *facts = description_of(MODEL_OF(td0_case()));
    check_vector(vector_of(facts, "optimum"), vector_of(expected, "optimum").values, 2, 1e-10);
    check_vector(vector_of(facts, "stationary_weights"), vector_of(expected, "stationary_weights").values, 4, 1e-10);
    CHECK_NEAR(fact(facts, "mixing_rate"), fact(expected, "mixing_rate"), 1e-10);
    CHECK(fact(facts, "optimal_cost") == 0);
    CHECK_CONTAINS(text_of(facts, "failed_assumption"), "none");
    CHECK_NEAR(fact(facts, "predicted_rate"), 0.35, 1e-15);

    /* The limit under equal weights is much further away than this. */
    CHECK(fact(RUN_OF(td0_case()).facts, "distance") < 0.05);
    gg_matrix equal = vector_of(description_of(MODEL_OF(td0_case(), "algorithm.kind=push-pull")), "optimum");
    CHECK(fabs(equal.values[0] - vector_of(expected, "optimum").values[0]) > 0.5);
}

TEST(boyans_chain_has_the_published_limit) {
    static const double limit[] = {-24, -16, -8, 0};
    const char *scenario = "{topology: {agents: 4}, problem: {kind: td0, chain: boyan, reward_spread: 1}, "
                           "algorithm: {kind: dsa}, stop: {error: none, rounds: 30000}}";
    test_run run = RUN_OF(scenario);
    check_vector(vector_of(run.facts, "optimum"), limit, 4, 1e-10);
    CHECK(fact(run.facts, "distance") < 0.03 * 30);
    const char *path = shared_path("data/published/boyan.json");
    if (path)
        CHECK_NEAR(fact(run.facts, "slowest_drift"),
                   fact(json_object_get(json_file(path), "computed"), "min_real_eigenvalue_A"), 1e-12);
}

/* With a feature per state the limit is the value function, here of two states that swap: v0 = 1 + g v1, v1 = g v0.
 * With a discount per agent, g is their mean. */
TEST(tabular_features_give_the_value_function) {
    const char *scenario = "{problem: {kind: td0, transitions: [[0, 1], [1, 0]], features: [[1, 0], [0, 1]], "
                           "rewards: [[3, 1], [-1, -1]]}, algorithm: {kind: dsa}, stop: {error: none, rounds: 20000}}";
    for (const char *const *discount = LIST("problem.discount=0.5", "problem.discounts=[0.2, 0.8]"); *discount;
         discount++) {
        test_run run = RUN_OF(scenario, *discount);
        CHECK(fact(run.facts, "agents") == 2);
        check_vector(vector_of(run.facts, "optimum"), (double[]){4.0 / 3, 2.0 / 3}, 2, 1e-12);
        CHECK(fact(run.facts, "distance") < 0.1);
    }
}

TEST(episodes_restart_where_the_user_says) {
    const char *scenario = "{problem: {kind: td0, transitions: [[0, 1, 0], [0, 0, 1], [0, 0, 0]], discount: 1, "
                           "features: [[1, 0], [0, 1], [5, 5]], rewards: [1, 2, 9]}, algorithm: {kind: dsa}}";
    check_vector(vector_of(description_of(MODEL_OF(scenario, "problem.start_state=0")), "optimum"), (double[]){3, 2}, 2,
                 1e-12);
    CHECK_CONTAINS(REFUSAL_OF(scenario), "problem.start_state");
    CHECK_CONTAINS(REFUSAL_OF(scenario, "problem.start_state=2"), "not terminal");
}

TEST(all_agents_see_the_same_transitions) {
    test_run run = RUN_OF("{problem: {kind: td0, reward_spread: 0}, algorithm: {kind: dsa}, compute: {jitter: 0.9}, "
                          "stop: {error: none, rounds: 300}}");
    CHECK(fact(run.facts, "consensus") < 1e-25 && fact(run.facts, "cost_gap") > 1e-6);
}

TEST(lil_is_the_error_over_its_envelope) {
    test_run run = RUN_OF(td0_case(), "stop.rounds=200");
    double sum = 0;
    for (int k = 1; k <= 200; k++)
        sum += 0.5 / pow(k, 0.7);
    CHECK_NEAR(fact(run.facts, "lil"), sqrt(4 * fact(run.facts, "cost_gap") / (0.5 / pow(200, 0.7) * log(sum))), 1e-12);
}

static int ascending(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

/* The median over seeds of lil at round 20,000, over the same at round 200. */
static double growth_of_lil(const char *step, double *largest) {
    enum { MOST_SEEDS = 21 };
    int seeds = SANITIZED ? 5 : MOST_SEEDS;
    double early[MOST_SEEDS], late[MOST_SEEDS];
    *largest = 0;
    for (int seed = 0; seed < seeds; seed++) {
        test_run run =
            RUN_OF(td0_case(), TEXT("seed=%d", seed + 1), TEXT("algorithm.step=%s", step), "stop.rounds=20000");
        gg_matrix lil = csv_column(run_file(run, "trace.csv"), "lil");
        early[seed] = lil.values[200];
        late[seed] = lil.values[lil.rows - 1];
        for (int row = 200; row < lil.rows; row++)
            *largest = fmax(*largest, lil.values[row]);
    }
    qsort(early, (size_t)seeds, sizeof *early, ascending);
    qsort(late, (size_t)seeds, sizeof *late, ascending);
    return late[seeds / 2] / early[seeds / 2];
}

TEST(lil_is_bounded_for_valid_steps_and_grows_for_a_small_type_1_scale) {
    double largest;
    for (const char *const *step = LIST("{scale: 0.5, power: 0.7}", "{scale: 5, power: 1, offset: 10}"); *step;
         step++) {
        double growth = growth_of_lil(*step, &largest);
        CHECK_THAT(growth < 1.5 && largest < 20, "%s: growth %g, largest %g", *step, growth, largest);
    }
    double growth = growth_of_lil("{scale: 0.3, power: 1, offset: 10}", &largest);
    CHECK_THAT(growth > 4 && largest > 100, "growth %g, largest %g", growth, largest);
}

TEST(check_names_the_assumption_that_fails) {
    static const char *const cases[][3] = {
        {"algorithm.step={scale: 0.3, power: 1}", "assumption_step", "must exceed"},
        {"algorithm.step=0.01", "assumption_step", "power"},
        {"algorithm.step={power: 1.5}", "assumption_step", "power"},
        {"problem.discount_spread=0.5", "assumption_common_drift", "differ"},
        /* Drawing only the first of two states whose features are 1 and 3 makes A = 1 - 0.9 * 3. */
        {"problem={kind: td0, transitions: [[0, 1], [0, 1]], features: [1, 3], sampling: [1, 0]}", "assumption_drift",
         "not positive"},
    };
    for (size_t c = 0; c < G_N_ELEMENTS(cases); c++) {
        gg_model *model = MODEL_OF(td0_case(), cases[c][0]);
        json_t *facts = description_of(model);
        CHECK_CONTAINS(text_of(facts, cases[c][1]), cases[c][2]);
        CHECK_CONTAINS(notes_of(model), cases[c][2]);
        CHECK_CONTAINS(notes_of(model), text_of(facts, "failed_assumption"));
    }
    const char *swap =
        "{topology: {agents: 2}, problem: {kind: td0}, algorithm: {kind: dsa, mixing: [[0, 1], [1, 0]]}}";
    CHECK_CONTAINS(notes_of(MODEL_OF(swap, "algorithm.step={scale: 0.1}")), "W is periodic");
    CHECK_CONTAINS(REFUSAL_OF(swap), "no automatic step");
}

/* One state and one feature make A = 1 - g = 0.5, so a Type 1 scale must exceed 1. */
TEST(the_type_1_threshold_and_rate_follow_from_a) {
    const char *scenario =
        "{problem: {kind: td0, transitions: [[1]], features: [[1]], discount: 0.5}, algorithm: {kind: dsa}}";
    json_t *small = description_of(MODEL_OF(scenario, "algorithm.step={scale: 0.9, power: 1}"));
    json_t *large = description_of(MODEL_OF(scenario, "algorithm.step={scale: 1.1, power: 1}"));
    CHECK_CONTAINS(text_of(small, "assumption_step"), "fails");
    CHECK_CONTAINS(text_of(large, "assumption_step"), "holds");
    CHECK_NEAR(fact(small, "predicted_rate"), 0.45, 1e-12);
    CHECK_NEAR(fact(large, "predicted_rate"), 0.5, 1e-12);
}

/* Counting a missing neighbour as zero would pull the agents most of the way to the origin, 3.5 away. */
TEST(dsa_nears_its_limit_on_bad_networks) {
    const char *const *troubles = LIST("network.loss=0.3", "schedule.kind=async", "faults=[{agent: 1, from: 1s}]",
                                       "faults=[{agent: 0, from: 1s, until: 2s, restart: blank}]");
    for (const char *const *trouble = troubles; *trouble; trouble++)
        for (const char *const *missing = LIST("last", "renormalize", "self"); *missing; missing++) {
            test_run run = RUN_OF(td0_case(), *trouble, TEXT("algorithm.missing=%s", *missing), "stop.rounds=10000",
                                  "algorithm.step.scale=2");
            CHECK_THAT(fact(run.facts, "distance") < 0.4, "%s, %s: %g", *trouble, *missing,
                       fact(run.facts, "distance"));
        }
}

TEST(bad_chains_are_refused) {
    static const char *const cases[][2] = {
        {"transitions: [[0.5, 0.4], [0, 1]]", "state 0 in transitions sums to 0.9"},
        {"transitions: [[1.5, -0.5], [0, 1]]", "at most 1"},
        {"transitions: [[0.5, 0.5]]", "must be square"},
        {"transitions: [[1, 0], [0, 1]]", "not unique"},
        {"transitions: [[1]], chain: boyan", "its own transitions"},
        {"states: 3, features: [[1], [2]]", "one for each of the 3 states"},
        {"states: 2, features: [[1, 2], [2, 4]]", "not positive definite"},
        {"states: 2, dimension: 3", "linearly dependent"},
        {"states: 2, discount: 1", "discount below 1"},
        {"states: 2, rewards: [1, 2, 3]", "needs 2 columns"},
        {"states: 2, sampling: [0, 0]", "must draw a state"},
        {"states: 100000", "at most 2048"},
    };
    for (size_t c = 0; c < G_N_ELEMENTS(cases); c++)
        CHECK_CONTAINS(REFUSAL_OF(TEXT("{problem: {kind: td0, %s}, algorithm: {kind: dsa}}", cases[c][0])),
                       cases[c][1]);
}
