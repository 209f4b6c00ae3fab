/* A server that leads: sampled clients, deadlines and buffers. On `consensus` a step of 1 takes a client straight to
 * its own value, so the server's model shows whose moves it used. */
#include "support/support.h"

static const char FOUR[] = "{problem: {kind: consensus, values: [1, 10, 100, 1000]}, compute: {time: 10ms},"
                           " algorithm: {kind: fedavg, step: 1, local_steps: 1}, stop: {error: none, rounds: 20},"
                           " network: {latency: 5ms, bandwidth: 1000GBps}}";

static double model_of_run(test_run run) {
    return csv_matrix(run_file(run, "policies.csv")).values[1];
}

TEST(a_round_is_a_trip_to_the_sampled_clients_and_back) {
    const test_run run = RUN_OF(FOUR, "algorithm.clients=2");
    CHECK_NEAR(fact(run.facts, "rounds"), 20, 0);
    CHECK_NEAR(fact(run.facts, "messages"), 20 * 2 * 2, 0);
    CHECK_NEAR(fact(run.facts, "time_s"), 20 * 20e-3, 1e-6);
    CHECK_NEAR(fact(run.facts, "consensus"), 0, 1e-20);
    CHECK_CONTAINS(" 11 101 1001 110 1010 1100 ", TEXT(" %g ", 2 * model_of_run(run)));
}

/* Steps of 1 / k make the model the mean of all values that were drawn. Its deviation is 5.4. */
TEST(clients_are_drawn_evenly_and_follow_the_servers_schedule) {
    const test_run run = RUN_OF(FOUR, "algorithm.clients=2", "algorithm.step={scale: 1, power: 1}", "stop.rounds=2000");
    CHECK_NEAR(model_of_run(run), 1111 / 4.0, 0.06);
}

TEST(a_deadline_leaves_out_the_late_and_their_moves) {
    const test_run patient = RUN_OF(FOUR, "compute.slowdown={3: 10}");
    CHECK_NEAR(model_of_run(patient), 1111 / 4.0, 1e-12);
    CHECK_NEAR(fact(patient.facts, "time_s"), 20 * 110e-3, 1e-6);
    const test_run strict = RUN_OF(FOUR, "compute.slowdown={3: 10}", "schedule.timeout=30ms");
    CHECK_NEAR(fact(strict.facts, "time_s"), 20 * 30e-3, 1e-6);
    const gg_matrix distances = csv_column(run_file(strict, "trace.csv"), "distance");
    REQUIRE(distances.rows > 20);
    for (int row = 1; row < distances.rows; row++)
        CHECK_NEAR(distances.values[row], 1111 / 4.0 - 111 / 3.0, 1e-6);
}

TEST(only_reachable_clients_are_drawn) {
    const test_run run = RUN_OF(FOUR, "algorithm.clients=3", "faults=[{agent: 3, from: 0s}]");
    CHECK_NEAR(model_of_run(run), 111 / 3.0, 1e-12);
    CHECK_NEAR(fact(run.facts, "time_s"), 20 * 20e-3, 1e-6);
}

TEST(training_goes_on_after_everyone_was_away) {
    for (const char *const *kind = LIST("algorithm.kind=fedavg", "algorithm.kind=fedbuff"); *kind; kind++)
        for (const char *const *who = LIST("all", "server"); *who; who++) {
            const test_run run = RUN_OF(FOUR, *kind, TEXT("faults=[{agent: %s, from: 50ms, until: 2s}]", *who));
            CHECK_NEAR(fact(run.facts, "rounds"), 20, 0);
            CHECK(fact(run.facts, "time_s") > 2 && fact(run.facts, "time_s") < 2.6);
        }
}

TEST(scaffold_is_exact_with_few_clients_and_fedavg_is_not) {
    const char *uneven = "{topology: {agents: 8}, problem: {kind: least-squares, rows: 80, dimension: 3},"
                         " algorithm: {clients: 2, step: 0.02}, stop: {relative_error: 1e-12, rounds: 2000}}";
    CHECK_CONTAINS(status_of(RUN_OF(uneven, "algorithm.kind=scaffold")), "converged");
    const test_run plain = RUN_OF(uneven, "algorithm.kind=fedavg");
    CHECK(fact(plain.facts, "error") > 1e-6 * fact(plain.facts, "start_error"));
}

/* Agent 0 answers at 20, 40 and 60 ms. Agent 1 answers at 50 ms, from the start, which is then two updates old. */
TEST(fedbuff_weighs_a_move_by_its_age) {
    const test_run run = RUN_OF(FOUR, "problem.values=[8, 100]", "compute.slowdown={1: 4}", "stop.rounds=4",
                                "algorithm={kind: fedbuff, step: 0.5, local_steps: 1, buffer: 1}");
    CHECK_NEAR(fact(run.facts, "time_s"), 60e-3, 1e-6);
    CHECK_NEAR(model_of_run(run), 4 + 2 + 50 / sqrt(3) + 1 / sqrt(2), 1e-12);
}

TEST(fedbuff_keeps_its_clients_busy_despite_loss) {
    const test_run run = RUN_OF(FOUR, "algorithm={kind: fedbuff, step: 0.1, local_steps: 1, clients: 2, buffer: 2}",
                                "network.loss=0.2", "stop.rounds=500", "compute.jitter=0.2");
    /* An attempt succeeds with the chance 0.64, and takes 20 ms, or 10 where the model is lost. */
    CHECK_NEAR(fact(run.facts, "time_s"), 500 * 18e-3 / 0.64, 0.06);
}

TEST(what_a_server_cannot_lead_is_refused) {
    CHECK_CONTAINS(REFUSAL_OF(FOUR, "schedule.kind=async"), "fedbuff");
    CHECK_CONTAINS(REFUSAL_OF(FOUR, "algorithm.clients=5"), "only 4 agents");
}
