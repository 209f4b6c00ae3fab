/* Variance reduction, privacy noise and momentum. test_recursions.c has the exact updates of clipping and momentum. */
#include "support/support.h"

static const char BATCHES[] = "{topology: {kind: ring, agents: 4}, stop: {relative_error: 1e-14, rounds: 3000},"
                              " problem: {kind: least-squares, rows: 90, dimension: 3, condition: 2, batch: 5},"
                              " algorithm: {kind: gradient-tracking, tuning: formula}}";

TEST(the_parts_average_to_the_gradient) {
    for (const char *const *kind = LIST("least-squares", "logistic", "softmax", "mlp"); *kind; kind++) {
        const char *problem = TEXT("problem={kind: %s, rows: 1500, dimension: 3, regularization: 0.1}", *kind);
        const gg_problem *whole = &MODEL_OF(BATCHES, problem, "problem.batch=none", "stop={rounds: 1}")->problem;
        const gg_problem *cut = &MODEL_OF(BATCHES, problem, "problem.batch=140", "stop={rounds: 1}")->problem;
        const int size = gg_padded(cut->size) + GG_PADDING, parts = cut->kind->parts(cut->data, 1);
        double *x = NEW(double, size), *rest = NEW(double, size), *part = NEW(double, size), largest[GG_MAX_BLOCKS];
        for (int i = 0; i < cut->size; i++)
            x[i] = sin(i + 1) / 3;
        REQUIRE(parts == 3 && whole->kind->gradient(whole->data, 1, 0, x, rest, largest));
        CHECK(gg_vector_dot(cut->size, rest, rest) > 1e-3);
        for (int p = 0; p < parts; p++) {
            cut->kind->part_gradient(cut->data, 1, p, x, part);
            gg_vector_add(cut->size, -1.0 / parts, part, rest);
        }
        CHECK_NEAR(sqrt(gg_vector_dot(cut->size, rest, rest)), 0, 1e-5);
    }
}

TEST(variance_reduction_is_exact_with_batches_and_pays_for_its_gradients) {
    CHECK_CONTAINS(status_of(RUN_OF(BATCHES)), "limit");
    for (const char *const *method = LIST("saga", "svrg", "sarah"); *method; method++) {
        const test_run run = RUN_OF(BATCHES, TEXT("algorithm.variance_reduction=%s", *method), "network.latency=0ms",
                                    "network.bandwidth=1000GBps");
        CHECK_CONTAINS(status_of(run), "converged");
        CHECK_NEAR(fact(run.facts, "step_power"), 0, 0);
        CHECK_NEAR(1e3 * fact(run.facts, "time_s") / fact(run.facts, "rounds"), strcmp(*method, "saga") ? 3 : 1, 1e-5);
    }
}

/* One step of 1 from 0 ends at minus the noisy gradient, whose clipped part is negligible. */
TEST(privacy_noise_has_its_deviation_and_is_not_clipped) {
    const test_run run =
        RUN_OF("{topology: {agents: 1}, problem: {kind: consensus, dimension: 2000}, stop: {rounds: 1},"
               " algorithm: {kind: gossip, step: 1, clip: 1e-6, privacy_noise: 3},"
               " record: {policies: true}}");
    const gg_matrix x = csv_matrix(run_file(run, "policies.csv"));
    REQUIRE(x.columns == 2001);
    CHECK_NEAR(sqrt(gg_vector_dot(2000, x.values + 1, x.values + 1) / 2000), 3, 0.05);
}

TEST(momentum_keeps_exact_methods_exact) {
    for (const char *const *kind = LIST("centralized", "all-reduce", "gradient-tracking", "exact-diffusion"); *kind;
         kind++)
        for (const char *const *momentum = LIST("heavy-ball", "quasi-global"); *momentum; momentum++) {
            const test_run run = RUN_OF(BATCHES, "problem.batch=none", TEXT("algorithm.kind=%s", *kind),
                                        "algorithm.momentum=0.9", TEXT("algorithm.momentum_kind=%s", *momentum));
            CHECK_THAT(strcmp(status_of(run), "converged") == 0, "%s, %s: %s", *kind, *momentum, status_of(run));
        }
}

TEST(options_that_cannot_apply_are_refused) {
    CHECK_CONTAINS(REFUSAL_OF("{algorithm: {kind: mf-dpgm, momentum: 0.9}}"), "no step for momentum");
    CHECK_CONTAINS(REFUSAL_OF(BATCHES, "problem={kind: consensus, noise: 1}", "algorithm.variance_reduction=saga"),
                   "sum over rows");
}
