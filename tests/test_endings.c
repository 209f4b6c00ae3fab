/* How runs end: limits, stalls, quorums and recovery. */
#include "support/support.h"

static const char *text_of(test_run run, const char *name) {
    return json_string_value(json_object_get(run.facts, name)) ?: "(none)";
}

static bool is(test_run run, const char *name) {
    return json_is_true(json_object_get(run.facts, name));
}

/* Two agents average 0 and 2 with so short a step that the error is (1 - step)^(2 rounds) of its start. */
static const char SLOW[] = "{topology: {agents: 2}, problem: {kind: consensus, values: [1, 1]},"
                           " algorithm: {kind: gossip, step: 2e-5}, stop: {relative_error: 1e-4}}";

TEST(the_default_limit_lets_an_improving_run_reach_its_target) {
    test_run run = RUN_OF(SLOW);
    CHECK_CONTAINS(status_of(run), "converged");
    CHECK_NEAR(fact(run.facts, "rounds"), log(1e-4) / (2 * log(1 - 2e-5)), 1e-4);
}

TEST(a_run_that_is_cut_off_says_by_what_and_whether_it_was_improving) {
    test_run hopeless = RUN_OF(SLOW, "algorithm.step={scale: 0.0003, power: 0.5}");
    CHECK(fact(hopeless.facts, "rounds") == 100000 && is(hopeless, "improving"));
    CHECK_CONTAINS(text_of(hopeless, "ended_by"), "default limit");
    CHECK_CONTAINS(text_of(RUN_OF(SLOW, "stop.rounds=500"), "ended_by"), "stop.rounds");
    CHECK_CONTAINS(text_of(RUN_OF(SLOW, "stop.time=1s"), "ended_by"), "stop.time");
    test_run level = RUN_OF(
        "{problem: {kind: least-squares}, algorithm: {kind: dgd, step: 0.1}, stop: {error: none, rounds: 5000}}");
    CHECK(!is(level, "improving") && is(level, "settled_away"));
}

TEST(a_time_limit_replaces_the_default_round_limit) {
    test_run run = RUN_OF(SLOW, "stop={error: none, time: 1h}");
    CHECK(fact(run.facts, "time_s") == 3600 && fact(run.facts, "rounds") > 300000);
}

TEST(runs_that_are_slow_or_noisy_do_not_stall) {
    static const char *const scenarios[] = {
        "{seed: 28, topology: {kind: star, agents: 20}, problem: {kind: least-squares, rows: 100},"
        " algorithm: {edge_factor: 0.05}, network: {loss: 0.1, burst_length: 20}}",
        "{topology: {agents: 3}, network: {loss: 0.99, on_loss: resend}, stop: {relative_error: 1e-3}}"};
    for (size_t i = 0; i < G_N_ELEMENTS(scenarios); i++)
        CHECK_CONTAINS(status_of(RUN_OF(scenarios[i])), "converged");
}

static const char FOUR[] = "{topology: {kind: complete, agents: 4}, problem: {kind: consensus, values: [0, 1, 2, 9]}}";

static double optimum_of(test_run run) {
    return json_matrix(json_object_get(run.facts, "optimum")).values[0];
}

TEST(an_agent_that_will_be_repaired_still_counts) {
    /* It fails at once, and its repair takes far longer than the run. */
    test_run away = RUN_OF(FOUR, "faults=[{agent: 3, mttf: 1ms, mttr: 1000h}]", "stop.rounds=2000");
    CHECK_CONTAINS(status_of(away), "limit");
    CHECK(fact(away.facts, "agents_up") == 3 && fact(away.facts, "agents_left") == 4);
    CHECK_NEAR(optimum_of(away), 3, 1e-12);
    CHECK_NEAR(fact(away.facts, "held_error"), fact(away.facts, "error"), 1e-6);
    CHECK_NEAR(fact(away.facts, "distance"), 2, 1e-6);

    test_run gone = RUN_OF(FOUR, "faults=[{agent: 3, mttf: 1ms}]");
    CHECK_CONTAINS(status_of(gone), "converged");
    CHECK(fact(gone.facts, "agents_left") == 3);
    CHECK_NEAR(optimum_of(gone), 1, 1e-12);
}

TEST(no_target_counts_without_a_quorum) {
    test_run half = RUN_OF(FOUR, "faults=[{agent: [2, 3], from: 15ms}]");
    CHECK_CONTAINS(status_of(half), "stalled");
    CHECK(is(half, "quorum_lost") && isnan(fact(half.facts, "first_target_s")));
    CHECK_CONTAINS(status_of(RUN_OF(FOUR, "faults=[{agent: [2, 3], from: 15ms}]", "stop.quorum=0.5")), "converged");
    /* These three agree on the optimum whoever is up, so only the quorum can hold the target back. */
    const char *alike = "problem.values=[5, 5, 5, 5]", *away = "faults=[{agent: 3, mttf: 1ms, mttr: 1000h}]";
    CHECK_CONTAINS(status_of(RUN_OF(FOUR, alike, away, "stop.rounds=500")), "converged");
    CHECK_CONTAINS(status_of(RUN_OF(FOUR, alike, away, "stop.rounds=500", "stop.quorum=1")), "limit");
    CHECK_CONTAINS(REFUSAL_OF(FOUR, "stop.quorum=1.5"), "quorum");
}

TEST(the_first_target_and_the_recovery_are_timed_apart) {
    test_run clean = RUN_OF(FOUR), late = RUN_OF(FOUR, "faults=[{agent: 3, from: 60s, until: 61s, restart: blank}]");
    CHECK(fact(clean.facts, "first_target_s") == fact(clean.facts, "time_s") && isnan(fact(clean.facts, "recovery_s")));
    CHECK_NEAR(fact(late.facts, "first_target_s"), fact(clean.facts, "time_s"), 1e-9);
    CHECK(fact(late.facts, "last_fault_s") == 61 && fact(late.facts, "recovery_s") > 0.05);
    CHECK_NEAR(fact(late.facts, "time_s"), 61 + fact(late.facts, "recovery_s"), 1e-12);
}

TEST(agents_that_wait_for_ever_end_the_run_although_another_keeps_restarting) {
    test_run run = RUN_OF(FOUR, "network.loss=0.5", "schedule.timeout=none", "stop.rounds=300",
                          "faults=[{agent: 3, mttf: 200ms, mttr: 20ms}]");
    CHECK_CONTAINS(status_of(run), "stalled");
}
