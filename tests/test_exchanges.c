/* What the methods with their own patterns of messages send, and how long that takes. */
#include "algorithms/registry.h"
#include "support/support.h"

static const char RING[] =
    "{topology: {kind: ring, agents: 6}, problem: {kind: least-squares, rows: 120, dimension: 15},"
    " algorithm: {step: 0.05}, compute: {time: 7ms}, stop: {error: none, rounds: 10},"
    " network: {latency: 3ms, bandwidth: 1MBps, message_size: 60kB}}";

TEST(all_reduce_takes_two_laps_of_chunks) {
    for (const char *const *network = LIST("network.kind=links", "network.kind=access"); *network; network++)
        for (int n = 2; n <= 6; n += 2) {
            const test_run run = RUN_OF(RING, "algorithm.kind=all-reduce", *network, TEXT("topology.agents=%d", n));
            CHECK_NEAR(fact(run.facts, "time_s"), 10 * (7e-3 + 2 * (n - 1) * (3e-3 + 60e3 / (n * 1e6))), 1e-9);
            CHECK_NEAR(fact(run.facts, "messages"), 10 * n * 2 * (n - 1), 0);
            CHECK_NEAR(fact(run.facts, "bytes"), 10 * 2 * (n - 1) * 60e3, 1e-12);
        }
}

TEST(all_reduce_has_the_iterates_of_centralized_with_the_same_batches) {
    const gg_matrix wanted =
        csv_matrix(run_file(RUN_OF(RING, "algorithm.kind=centralized", "problem.batch=3"), "policies.csv"));
    for (const char *const *variant = LIST("topology.kind=complete", "network={loss: 0.3, on_loss: resend}",
                                           "topology={edges: [[0, 3], [3, 1], [1, 5], [5, 2], [2, 4], [4, 0]]}");
         *variant; variant++) {
        const test_run run =
            RUN_OF(RING, "algorithm.kind=all-reduce", "problem.batch=3", "compute.jitter=0.5", *variant);
        const gg_matrix got = csv_matrix(run_file(run, "policies.csv"));
        REQUIRE(got.rows == 6 && wanted.rows == 6 && got.columns == wanted.columns);
        for (int i = 0; i < got.rows * got.columns; i++)
            CHECK_NEAR(got.values[i], wanted.values[i], 1e-12);
    }
}

TEST(all_reduce_is_refused_where_a_sum_could_be_incomplete) {
    CHECK_CONTAINS(REFUSAL_OF(RING, "algorithm.kind=all-reduce", "topology.kind=star"), "topology.kind: ring");
    CHECK_CONTAINS(REFUSAL_OF(RING, "algorithm.kind=all-reduce", "network.loss=0.1"), "on_loss: resend");
    CHECK_CONTAINS(REFUSAL_OF(RING, "algorithm.kind=all-reduce", "faults=[{agent: 1, from: 1s}]"), "without faults");
}

/* A ring of 6 has the eigenvalues 2/3 to -1/3, so the radius is 0.6, and two exchanges shrink by 2 / 0.36 - 1 > 4. */
TEST(chebyshev_gossip_pays_for_each_exchange) {
    const test_run run = RUN_OF(RING, "algorithm.kind=chebyshev-gossip");
    CHECK_NEAR(fact(run.facts, "exchanges"), 2, 0);
    CHECK_NEAR(fact(run.facts, "time_s"), 10 * (7e-3 + 2 * (3e-3 + 60e-3)), 1e-9);
    CHECK_NEAR(fact(run.facts, "messages"), 10 * 2 * 12, 0);
}

TEST(a_silent_round_costs_latency_and_no_bytes) {
    const test_run silent = RUN_OF(RING, "algorithm.kind=event-gossip", "algorithm.threshold=1e9");
    CHECK_NEAR(fact(silent.facts, "messages"), 12, 0);
    CHECK_NEAR(fact(silent.facts, "time_s"), 10 * (7e-3 + 3e-3) + 60e-3, 1e-9);
    const test_run eager = RUN_OF(RING, "algorithm.kind=event-gossip", "algorithm.threshold=0");
    CHECK_NEAR(fact(eager.facts, "error"), fact(RUN_OF(RING, "algorithm.kind=gossip").facts, "error"), 1e-12);
}

TEST(proxskip_takes_one_over_its_probability_in_steps_a_round) {
    const test_run run =
        RUN_OF(RING, "algorithm.kind=proxskip", "algorithm.probability=0.25", "stop.rounds=400", "algorithm.step=1e-4");
    CHECK_NEAR((fact(run.facts, "time_s") / 400 - 63e-3) / 7e-3, 4, 0.15);
}

TEST(relay_sgd_sends_only_along_a_tree) {
    const test_run run = RUN_OF(RING, "algorithm.kind=relay-sgd");
    CHECK_NEAR(fact(run.facts, "messages"), 10 * 2 * 5, 0);
    CHECK_CONTAINS(run.notes, "spanning tree");
}

TEST(common_names_lead_to_their_kinds) {
    CHECK(strcmp(MODEL_OF(RING, "algorithm.kind=D-PSGD")->algorithm->name, "dgd") == 0);
    for (const gg_algorithm_alias *alias = gg_algorithm_aliases; alias->name; alias++) {
        const char *kind = TEXT("algorithm.kind=%s", alias->name);
        CHECK(MODEL_OF(RING, kind)->algorithm == alias->algorithm);
        CHECK_CONTAINS(REFUSAL_OF(RING, kind, "algorithm.stpe=1"), "\"step\"");
    }
}
