/* Random problems have something to learn. */
#include "support/support.h"

static const char IDLE[] = "{algorithm: {kind: dsa, step: 0.1}, stop: {rounds: 0}}";

static double start_gap(const char *problem, int agents, int seed) {
    const gg_problem *built =
        &MODEL_OF(IDLE, TEXT("problem={%s}", problem), TEXT("topology.agents=%d", agents), TEXT("seed=%d", seed))
             ->problem;
    return built->kind->gap(built->data, 0, built->start);
}

/* The agents' random cost scales move a system's gap by a small factor. */
TEST(no_random_problem_starts_near_its_optimum) {
    for (const char *const *problem =
             LIST("states: 1", "states: 2", "states: 3, inputs: 1", "kind: td0, dimension: 1", "kind: consensus",
                  "kind: least-squares, dimension: 1", "kind: logistic, dimension: 1");
         *problem; problem++)
        for (int seed = 1; seed <= (SANITIZED ? 10 : 100); seed++) {
            const double gap = start_gap(*problem, 8, seed);
            CHECK_THAT(gap > 3e-4, "{%s} starts %g above its optimum on seed %d", *problem, gap, seed);
        }
    CHECK_NEAR(start_gap("kind: consensus", 10000, 1), 1e-3, 1e-12);
}

/* The figures are those of version 0.1.0. */
TEST(a_draw_that_had_something_to_learn_is_unchanged) {
    CHECK_NEAR(start_gap("states: 3", 8, 1), 2.0489369398959791, 1e-12);
    CHECK_NEAR(start_gap("kind: td0", 8, 1), 1.6550861007291942, 1e-12);
    CHECK_NEAR(start_gap("kind: consensus", 8, 1), 0.013208648171517593, 1e-12);
    CHECK_NEAR(start_gap("kind: logistic", 8, 1), 0.27974142783090805, 1e-12);
}

TEST(a_sweep_over_the_noise_keeps_the_random_system) {
    for (int seed = 1; seed <= 10; seed++)
        CHECK_NEAR(start_gap("states: 1, noise_cov: 1e-4, initial_cov: 1e-4", 8, seed) /
                       start_gap("states: 1", 8, seed) * 1e4,
                   1, 1e-9);
}

TEST(a_given_problem_that_starts_at_its_target_gets_a_note) {
    const char *given = "problem: {A: 0, A_mean: 0, B: 1, Q: 1, Q_mean: 0, R: 1}";
    CHECK_CONTAINS(RUN_OF(given).notes, "nothing to learn");
    CHECK_CONTAINS(RUN_OF(given, "stop.relative_error=0.01").notes, "nothing to learn");
    CHECK_CONTAINS(RUN_OF("problem: {kind: consensus, values: [-1, 1]}").notes, "nothing to learn");
    CHECK(!strstr(RUN_OF(given, "problem.A=0.5").notes, "nothing to learn"));
}
