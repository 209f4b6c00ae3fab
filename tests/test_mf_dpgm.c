#include "model/model.h"
#include "support/support.h"

static const char CASE[] = SOURCE_DIR "/tests/cases/mf-dpgm.yaml";
static const char EXPECTED[] = SOURCE_DIR "/tests/cases/mf-dpgm.expected.json";
static const char *const forms[] = {"algorithm.kind=mf-dpgm", "algorithm.kind=mf-dpgm-paper"};

static void check_policies(test_run run, const json_t *expected) {
    const gg_matrix wanted = json_matrix(expected), got = csv_matrix(run_file(run, "policies.csv"));
    REQUIRE(got.rows == wanted.rows && got.columns == wanted.columns + 1);
    for (int i = 0; i < wanted.rows; i++)
        for (int k = 0; k < wanted.columns; k++)
            CHECK_NEAR(got.values[i * got.columns + 1 + k], wanted.values[i * wanted.columns + k], 1e-12);
}

TEST(case_gives_every_expected_figure) {
    static const char *const figures[] = {"optimal_cost", "time_s",    "messages", "bytes",
                                          "cost_gap",     "consensus", "distance"};
    const json_t *expected = json_file(EXPECTED);
    for (int way = 0; way < 4; way++) {
        const char *name = way / 2 ? "flows" : "shortcut", *transport = TEXT("network.transport=%s", name);
        test_run run = RUN_OF(file_text(CASE), forms[way % 2], transport);
        CHECK_CONTAINS(json_string_value(json_object_get(run.facts, "transport")), name);
        for (size_t i = 0; i < G_N_ELEMENTS(figures); i++)
            CHECK_NEAR(fact(run.facts, figures[i]) / fact(expected, figures[i]), 1, 1e-9);
        for (int k = 0; k < 12; k++)
            CHECK_NEAR(json_matrix(json_object_get(run.facts, "optimum")).values[k],
                       json_matrix(json_object_get(expected, "optimum")).values[k], 1e-12);
        check_policies(run, json_object_get(expected, "policies"));
        check_policies(RUN_OF(file_text(CASE), forms[way % 2], transport, "stop.rounds=1"),
                       json_object_get(expected, "policies_after_1_round"));
        check_policies(RUN_OF(file_text(CASE), forms[way % 2], transport, "stop.rounds=2"),
                       json_object_get(expected, "policies_after_2_rounds"));
    }
    const gg_problem *problem = &MODEL_OF(file_text(CASE))->problem;
    const gg_matrix wanted = json_matrix(json_object_get(expected, "gradients_at_zero"));
    for (int i = 0; i < 7; i++) {
        double gradient[12], largest[GG_MAX_BLOCKS];
        REQUIRE(problem->kind->gradient(problem->data, i, 0, problem->start, gradient, largest));
        for (int k = 0; k < 12; k++)
            CHECK_NEAR(gradient[k], wanted.values[i * 12 + k], 1e-12);
    }
}

TEST(epsilon_is_the_papers_measure) {
    test_run run = RUN_OF(file_text(CASE));
    const gg_matrix x = json_matrix(json_object_get(json_file(EXPECTED), "policies"));
    const gg_matrix edges = csv_matrix(run_file(run, "edges.csv"));
    double sum = 0;
    for (int e = 0; e < edges.rows; e++)
        for (int k = 0; k < 12; k++)
            sum +=
                (k < 6 ? 2 : 1) *
                pow(x.values[(int)edges.values[2 * e] * 12 + k] - x.values[(int)edges.values[2 * e + 1] * 12 + k], 2);
    CHECK_NEAR((fact(run.facts, "epsilon") - fact(run.facts, "cost_gap")) / sum, 1, 1e-8);
}

TEST(only_the_edge_form_survives_loss) {
    static const char *const graphs[] = {"ring", "grid", "erdos-renyi"};
    for (size_t g = 0; g < G_N_ELEMENTS(graphs); g++) {
        const char *scenario =
            TEXT("{topology: {kind: %s, agents: 16}, stop: {distance: 1e-8, rounds: 20000}}", graphs[g]);
        test_run edge = RUN_OF(scenario, forms[0]), paper = RUN_OF(scenario, forms[1]);
        CHECK(fact(edge.facts, "distance") <= 1e-8 && fact(paper.facts, "distance") <= 1e-8);
        CHECK_NEAR(fact(edge.facts, "rounds"), fact(paper.facts, "rounds"), 0.01);
        CHECK(fact(RUN_OF(scenario, forms[0], "network.loss=0.3").facts, "distance") <= 1e-8);
        paper = RUN_OF(scenario, forms[1], "network.loss=0.3");
        CHECK(fact(paper.facts, "distance") > 1e-3);
        CHECK_CONTAINS(status_of(paper), "stalled");
        CHECK(json_is_true(json_object_get(paper.facts, "settled_away")));
        CHECK_CONTAINS(paper.notes, "does not cover missing messages");
    }
}

TEST(default_weights_solve_the_default_systems) {
    static const char *const graphs[] = {"complete", "erdos-renyi", "grid", "ring"};
    int runs = 0, reached = 0;
    for (int seed = 1; seed <= (SANITIZED ? 1 : 10); seed++)
        for (int d = 3; d <= 5; d++)
            for (size_t g = 0; g < G_N_ELEMENTS(graphs); g++, runs++) {
                const char *status = status_of(RUN_OF(TEXT("{seed: %d, topology: {kind: %s}, problem: {states: %d}, "
                                                           "stop: {rounds: 1000}, record: {replay: false}}",
                                                           seed, graphs[g], d)));
                reached += strcmp(status, "converged") == 0;
                CHECK(strcmp(status, "diverged") != 0);
            }
    CHECK_THAT(reached >= 0.95 * runs, "%d of %d", reached, runs);
}

TEST(theory_weights_follow_the_papers_formula) {
    /* A scalar system at K = 0, equal agents, on a complete graph of 4: lambda_2 = 4/3, and Z_ii = beta. */
    const double g = 0.9, P = 1 / (1 - g * 0.25), S = 0.75 * 10 * P, beta = 2 * (1 + g * P) * S;
    const double tau = 80 * beta / 4, gradient = 2 * g * P * 0.5 * S;
    test_run run =
        RUN_OF("{topology: {kind: complete, agents: 4}, algorithm: {edge_weight: theory, node_weight: theory},"
               " problem: {A: 0.5, B: 1, A_mean: 0, Q: 1, Q_mean: 0, R: 1, heterogeneity: 0}, stop: {rounds: 1}}");
    CHECK_NEAR(csv_column(run_file(run, "policies.csv"), "M_0_0").values[0] / (-gradient / 4 / (3 * tau * beta)), 1,
               1e-12);
}

TEST(slow_progress_is_not_a_stall) {
    test_run run =
        RUN_OF("{topology: {agents: 5}, algorithm: {edge_weight: theory, node_weight: theory}, stop: {rounds: 8000}}");
    CHECK_CONTAINS(status_of(run), "limit");
    CHECK(fact(run.facts, "error") > 0.01 * fact(run.facts, "start_error"));
    CHECK(json_is_false(json_object_get(run.facts, "settled_away")));
}

TEST(a_target_below_rounding_stalls_at_the_optimum) {
    test_run run = RUN_OF("{topology: {kind: complete, agents: 5}, stop: {error: 1e-60}}");
    CHECK_CONTAINS(status_of(run), "stalled");
    CHECK(fact(run.facts, "distance") < 1e-12 && fact(run.facts, "rounds") < 15000);
    CHECK(json_is_false(json_object_get(run.facts, "settled_away")));
}

TEST(small_weights_diverge_with_advice) {
    for (int form = 0; form < 2; form++) {
        test_run run = RUN_OF("algorithm: {edge_weight: 1e-4, node_weight: 1e-4}", forms[form]);
        CHECK_CONTAINS(status_of(run), "diverged");
        CHECK_CONTAINS(json_string_value(json_object_get(run.facts, "advice")), "raise algorithm.node_weight");
    }
}

TEST(one_and_two_agents_work) {
    for (int agents = 1; agents <= 2; agents++)
        for (int form = 0; form < 2; form++) {
            test_run run = RUN_OF(TEXT("{topology: {agents: %d}, stop: {distance: 1e-8}}", agents), forms[form]);
            CHECK_CONTAINS(status_of(run), "converged");
            const double *policy = csv_matrix(run_file(run, "policies.csv")).values + 1;
            double moved = 0;
            for (int k = 0; k < 9; k++)
                moved += fabs(policy[k]);
            CHECK((moved == 0) == (agents == 1)); /* alone, M is never excited */
        }
}

TEST(bad_weights_are_refused) {
    CHECK_CONTAINS(REFUSAL_OF("algorithm: {edge_weight: [1, 2, 3]}"), "a list of 2, one per block");
    CHECK_CONTAINS(REFUSAL_OF("algorithm: {node_weight: -1}"), "must be above 0");
    CHECK_CONTAINS(REFUSAL_OF("algorithm: {node_weight: big}"), "auto, theory");
    CHECK_CONTAINS(REFUSAL_OF("topology: {kind: cycle}"), "needs an undirected graph");
}

/* Light edges let a leaf swing about the hub, and bursts of loss feed the swing. */
TEST(default_weights_hold_on_a_hub_under_bursty_loss) {
    const char *scenario = "{topology: {kind: star, agents: 100}, problem: {kind: least-squares}, "
                           "network: {loss: 0.2, burst_length: 20}, stop: {rounds: 1500}, record: {replay: false}}";
    const test_run light = RUN_OF(scenario, "algorithm.edge_factor=0.05");
    CHECK(fact(light.facts, "error") > fact(light.facts, "start_error"));
    for (int seed = 1; seed <= (SANITIZED ? 1 : 3); seed++)
        for (const char *const *method = LIST("algorithm.tuning=auto", "algorithm.tuning=formula"); *method; method++)
            CHECK_CONTAINS(status_of(RUN_OF(scenario, *method, TEXT("seed=%d", seed))), "converged");
}
