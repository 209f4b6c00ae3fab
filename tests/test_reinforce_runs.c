/* Runs that are driven by sampled gradients. */
#include "support/support.h"

static const char SAMPLED[] = "problem: {gradient: reinforce, states: 3, paths: 200, horizon: 60}\n"
                              "topology: {kind: ring, agents: 25}\n"
                              "stop: {error: none, rounds: 300}\n";

/* The least cost gap of a run, over its first. */
static double least_gap(test_run run) {
    const gg_matrix gaps = csv_column(run_file(run, "trace.csv"), "cost_gap");
    double least = INFINITY;
    for (int row = 0; row < gaps.rows * gaps.columns; row++)
        least = fmin(least, gaps.values[row]);
    return least / gaps.values[0];
}

static void check_systems(const char *setting, int systems) {
    int learned = 0;
    for (int seed = 1; seed <= systems; seed++) {
        const test_run run = RUN_OF(SAMPLED, TEXT("seed=%d", seed), setting);
        CHECK_THAT(strcmp(status_of(run), "limit") == 0, "system %d ended as %s", seed, status_of(run));
        learned += least_gap(run) < 0.02;
    }
    CHECK_THAT(learned >= 0.85 * systems, "%d of %d systems with %s", learned, systems, setting);
}

TEST(most_random_systems_lose_98_percent_of_their_gap_in_300_rounds) {
    check_systems("network.loss=0", SANITIZED ? 1 : 8);
}

TEST(and_so_they_do_with_a_tenth_of_the_messages_lost) {
    check_systems("network.loss=0.1", SANITIZED ? 1 : 8);
}

/* A double integrator, whose zero policy is next to the unstable ones. */
static const char INTEGRATOR[] = "topology: {kind: complete, agents: 4}\n"
                                 "problem: {A: [[1, 0.1], [0, 1]], B: [[0.005], [0.1]], A_mean: [[0, 0], [0.02, 0]],\n"
                                 "  Q: [[1, 0], [0, 0.1]], Q_mean: [[0.5, 0], [0, 0]], R: [[0.1]], heterogeneity: 0,\n"
                                 "  gradient: reinforce, paths: 20}\n"
                                 "stop: {error: none, rounds: 4000}\n";

/* Steps from the gradient's own samples settle 0.25 short of the Riccati gain of -1.782. */
TEST(few_paths_and_long_horizons_lead_to_the_riccati_optimum) {
    for (const char *const *setting = LIST("problem.horizon=60", "problem.horizon=200"); *setting; setting++) {
        const test_run run = RUN_OF(INTEGRATOR, *setting);
        const gg_matrix gains = csv_column(run_file(run, "policies.csv"), "M_0_0");
        CHECK_THAT(fabs(gains.values[0] + 1.782) < 0.06 && fact(run.facts, "error") < 0.04,
                   "with %s the gain is %g and the error %g", *setting, gains.values[0], fact(run.facts, "error"));
    }
}

TEST(a_state_that_grows_does_not_overflow_a_long_rollout) {
    const test_run run = RUN_OF(INTEGRATOR, "problem.horizon=100000", "stop.rounds=100");
    CHECK_THAT(least_gap(run) < 0.02, "%g of the gap is left", least_gap(run));
}

/* Control is so dear that the optimum lets the state grow, and the cost fades by about 0.96 a step, not by 0.8. */
TEST(an_optimum_that_lets_the_state_grow_is_learned) {
    const char *dear =
        "problem: {gradient: reinforce, A: 1.1, A_mean: 0, B: 1, Q: 1, Q_mean: 0, R: 5000, discount: 0.8,\n"
        "  heterogeneity: 0}\n"
        "topology: {agents: 4}\n"
        "stop: {error: none, rounds: 300}\n";
    const test_run automatic = RUN_OF(dear), short_one = RUN_OF(dear, "problem.horizon=30");
    CHECK(fact(automatic.facts, "error") < 0.01 * fact(automatic.facts, "start_error"));
    CHECK(fact(short_one.facts, "error") > 0.1 * fact(short_one.facts, "start_error"));
    CHECK_CONTAINS(short_one.notes, "leaves out");
}

TEST(shared_rollouts_learn_too) {
    const test_run run = RUN_OF(SAMPLED, "topology.agents=5", "problem.rollouts=shared");
    CHECK_THAT(least_gap(run) < 0.02, "%g of the gap is left", least_gap(run));
}

TEST(the_own_cost_leads_elsewhere_than_the_teams) {
    const char *scenario =
        "problem: {gradient: reinforce, rollouts: shared, heterogeneity: 0, horizon: 30, discount: 0.8,\n"
        "  A: 0.3, A_mean: 0.5, B: 1, Q: 1, Q_mean: 3, R: 3, initial_mean: 3}\n"
        "topology: {kind: complete, agents: 4}\n"
        "stop: {error: none, rounds: 400}\n";
    const test_run team = RUN_OF(scenario), own = RUN_OF(scenario, "problem.signal=own");
    CHECK(fact(team.facts, "distance") < 0.06);
    CHECK(fact(own.facts, "distance") > 0.15);
    CHECK_CONTAINS(own.notes, "selfish");
}

TEST(very_noisy_steps_stay_in_the_stable_set) {
    for (int seed = 1; seed <= (SANITIZED ? 2 : 10); seed++) {
        const test_run run =
            RUN_OF(SAMPLED, TEXT("seed=%d", seed), "problem.paths=3", "topology.agents=6", "stop.rounds=100");
        CHECK_THAT(isfinite(fact(run.facts, "cost_gap")), "system %d ended as %s", seed, status_of(run));
    }
}

TEST(the_network_does_not_change_the_noise) {
    const test_run plain = RUN_OF(SAMPLED, "stop.rounds=5");
    const test_run slow = RUN_OF(SAMPLED, "stop.rounds=5", "compute.jitter=0.9", "network.latency=1s");
    CHECK(strcmp(run_file(plain, "policies.csv"), run_file(slow, "policies.csv")) == 0);
}

/* Two blocks of 200 paths of 60 steps, at 108 flops a step, on a host of 1 Gflop/s. The baseline takes another 108 for
 * each of the 96 pairs, and twice that for the 32 of its fits. 600 paths make 296 pairs. */
TEST(compute_time_can_follow_the_paths) {
    const test_run run = RUN_OF(SAMPLED, "stop.rounds=2", "compute.time=auto");
    const test_run more = RUN_OF(SAMPLED, "stop.rounds=2", "compute.time=auto", "problem.paths=600");
    CHECK_NEAR(fact(run.facts, "computing_s"), 2 * 2 * (200 + 96 + 64) * 60 * 108e-9, 1e-9);
    CHECK_NEAR(fact(more.facts, "computing_s"), 2 * 2 * (600 + 296 + 64) * 60 * 108e-9, 1e-9);
}

TEST(one_agent_has_only_the_mean_to_learn) {
    for (const char *const *rollouts = LIST("problem.rollouts=private", "problem.rollouts=shared"); *rollouts;
         rollouts++)
        CHECK(least_gap(RUN_OF(SAMPLED, "topology.agents=1", *rollouts)) < 0.05);
}

TEST(settings_that_cannot_work_are_refused) {
    CHECK_CONTAINS(REFUSAL_OF(SAMPLED, "problem.paths=2"), "at least 3");
    CHECK_CONTAINS(REFUSAL_OF(SAMPLED, "problem.exploration=0"), "exploration");
    CHECK_CONTAINS(REFUSAL_OF(SAMPLED, "problem.horizon=auto", "problem.discount=0.9999999"), "set horizon");
    CHECK_CONTAINS(REFUSAL_OF(SAMPLED, "problem.rollouts=shared", "schedule.kind=async"), "sync");
    CHECK_CONTAINS(notes_of(MODEL_OF(SAMPLED, "problem.horizon=10")), "leaves out 35%");
}
