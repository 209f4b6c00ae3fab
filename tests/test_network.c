/* Times, schedules and loss, against formulas that can be worked by hand. */
#include "model/model.h"
#include "support/support.h"

/* A message of 1000 bytes takes 8 ms at this bandwidth. */
static const char BASE[] = "{topology: {agents: 6}, compute: {time: 3ms}, stop: {error: none, rounds: 50},"
                           " network: {latency: 20ms, bandwidth: 1Mbps, message_size: 1kB}}";
static const char *const transports[] = {"network.transport=shortcut", "network.transport=flows"};

#define TIME_OF(...) fact(RUN_OF(BASE, __VA_ARGS__).facts, "time_s")

TEST(rounds_take_the_time_of_the_formulas) {
    for (int way = 0; way < 2; way++) {
        CHECK_NEAR(TIME_OF(transports[way]), 50 * 0.031, 1e-9);
        CHECK_NEAR(TIME_OF(transports[way], "topology.kind=complete"), 50 * 0.031, 1e-9);
        CHECK_NEAR(TIME_OF(transports[way], "network.latency=0", "compute.time=0"), 50 * 0.008, 1e-9);
        CHECK_NEAR(TIME_OF(transports[way], "network.delay=4ms"), 50 * 0.035, 1e-9);
        CHECK_NEAR(TIME_OF(transports[way], "network.latency={0-1: 70ms, default: 1ms}"), 50 * 0.081, 1e-9);
        /* The straggler never waits after its first round, and its last message is the last to arrive. */
        CHECK_NEAR(TIME_OF(transports[way], "compute.slowdown={3: 100}"), 50 * 0.3 + 0.028, 1e-9);
    }
    CHECK_NEAR(TIME_OF("network.kind=access"), 50 * (0.023 + 2 * 0.008), 1e-9);
    CHECK_NEAR(TIME_OF("network.kind=access", "topology.kind=complete"), 50 * (0.023 + 5 * 0.008), 1e-9);
    CHECK_NEAR(TIME_OF("network.kind=access", "network.uplink=250kbps"), 50 * (0.023 + 2 * 0.032), 1e-9);
    CHECK_NEAR(TIME_OF("network.kind=access", "network.downlink=500kbps"), 50 * (0.023 + 2 * 0.016), 1e-9);
    CHECK_NEAR(TIME_OF("algorithm.kind=centralized"), 50 * (0.003 + 2 * (0.02 + 6 * 0.008)), 1e-9);
}

TEST(simgrids_tcp_model_is_a_choice) {
    test_run run = RUN_OF(BASE, "network.simgrid={network/model: LV08, network/crosstraffic: 0}", "network.loss=1e-12");
    CHECK_NEAR(fact(run.facts, "time_s"), 50 * (0.003 + 13.01 * 0.02 + 0.008 / 0.97), 1e-7);
    CHECK(fact(run.facts, "timeouts") == 0);
    CHECK_CONTAINS(REFUSAL_OF(BASE, "network.simgrid={network/model: Reno9}"), "SimGrid");
    CHECK_CONTAINS(REFUSAL_OF(BASE, "network.simgrid={tracing/filename: x}"), "on the command line");
}

TEST(the_trace_runs_from_start_to_end) {
    test_run run = RUN_OF(BASE);
    const gg_matrix time = csv_column(run_file(run, "trace.csv"), "time_s");
    REQUIRE(time.rows == 52);
    CHECK(time.values[0] == 0);
    CHECK_NEAR(time.values[10], 9 * 0.031 + 0.003, 1e-12);
    CHECK(time.values[51] == fact(run.facts, "time_s"));
    CHECK_NEAR(fact(run.facts, "computing_s"), 50 * 0.003, 1e-12);
    CHECK_NEAR(fact(run.facts, "waiting_s"), 50 * 0.028, 1e-12);
    CHECK_NEAR(TIME_OF("stop.time=0.5s"), 0.5, 0);
    CHECK(csv_matrix(run_file(RUN_OF(BASE, "topology.agents=2", "stop.rounds=100000"), "trace.csv")).rows < 3000);
}

TEST(a_target_is_exact_however_sparse_the_trace) {
    test_run dense = RUN_OF("record: {every: 1}"), sparse = RUN_OF("record: {every: 1000}");
    const gg_matrix error = csv_column(run_file(dense, "trace.csv"), "error");
    CHECK(error.values[error.rows - 1] <= 1e-6 && error.values[error.rows - 2] > 1e-6);
    CHECK(fact(dense.facts, "time_s") == fact(sparse.facts, "time_s"));
    test_run relative = RUN_OF("stop: {relative_error: 1e-9}");
    CHECK_NEAR(fact(relative.facts, "error") / fact(relative.facts, "start_error") / 1e-9, 0.95, 0.05);
}

TEST(values_may_differ_per_edge) {
    scratch_file("rtt.tsv", "0\t10\t0\n20\t0\t40\n60\t50\t0\n");
    const gg_model *model =
        MODEL_OF("{topology: {agents: 3}, network: {latency: {matrix: rtt.tsv, unit: ms, scale: 0.5}}}");
    const gg_graph *graph = &model->topology.graph;
    CHECK_NEAR(model->network.latency_s[gg_graph_arc(graph, 0, 1)], 0.005, 1e-15);
    CHECK_NEAR(model->network.latency_s[gg_graph_arc(graph, 1, 0)], 0.010, 1e-15);
    CHECK_NEAR(model->network.latency_s[gg_graph_arc(graph, 0, 2)], 0.030, 1e-15);
    CHECK_CONTAINS(notes_of(model), "opposite direction");

    const char *path =
        "{topology: {kind: edges, edges: [[1, 2], [0, 1]]}, network: {loss: [0, 1]}, stop: {rounds: 10}}";
    test_run run = RUN_OF(path, "schedule.timeout=worst-case");
    CHECK(fact(run.facts, "dropped") == 20);
    CHECK(csv_column(run_file(run, "agents.csv"), "timeouts").values[0] == 10);
    CHECK_CONTAINS(REFUSAL_OF(path, "network.loss=[0]"), "lists 1 values, but there are 2 edges");
    CHECK_CONTAINS(REFUSAL_OF(path, "network.latency={0-2: 1ms}"), "no edge of this graph");
    CHECK_CONTAINS(REFUSAL_OF(path, "network.latency={matrix: rtt.tsv}"), "needs the unit");
    CHECK_CONTAINS(REFUSAL_OF(path, "network.latency={unifrom: [0, 1s]}"), "did you mean \"uniform\"?");
}

TEST(distributions_have_their_means) {
    static const struct {
        const char *text;
        double mean;
    } cases[] = {{"{uniform: [1s, 3s]}", 2},
                 {"{exponential: 2s}", 2},
                 {"{normal: [2s, 0.3s]}", 2},
                 {"{lognormal: [2s, 0.5]}", 2.2663}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        const gg_model *model =
            MODEL_OF("topology: {kind: complete, agents: 150}", TEXT("network.latency=%s", cases[i].text));
        double sum = 0;
        for (int arc = 0; arc < model->topology.graph.arcs; arc++)
            sum += model->network.latency_s[arc];
        CHECK_NEAR(sum / model->topology.graph.arcs, cases[i].mean, 0.03);
    }
}

TEST(a_lost_message_ends_its_wait_when_it_would_have_arrived) {
    static const char *const settings[] = {"network.kind=links",    "network.transport=flows",
                                           "network.kind=access",   "algorithm.kind=centralized",
                                           "schedule.kind=bounded", "network.delay={exponential: 30ms}"};
    for (size_t i = 0; i < G_N_ELEMENTS(settings); i++) {
        test_run lossy = RUN_OF(BASE, settings[i], "compute.jitter=0.5", "network.loss=0.3");
        CHECK_NEAR(fact(lossy.facts, "time_s"), TIME_OF(settings[i], "compute.jitter=0.5"), 1e-9);
        CHECK(fact(lossy.facts, "dropped") > 100 && fact(lossy.facts, "timeouts") == 0);
        CHECK(isnan(fact(lossy.facts, "timeout_s")));
    }
    /* Where the question is lost, the wait ends when the answer would have come. */
    CHECK_NEAR(TIME_OF("algorithm.kind=ad-psgd", "network.loss=1"), 50 * (0.003 + 2 * 0.028), 1e-9);
    CHECK_NEAR(TIME_OF("algorithm.kind=centralized", "topology.agents=1", "schedule.staleness=1", "network.loss=1"),
               TIME_OF("algorithm.kind=centralized", "topology.agents=1", "schedule.staleness=1"), 0.15);
}

TEST(resending_takes_time_in_proportion_to_the_messages_lost) {
    /* Each lost copy costs one patience of 1.25 round trips at most, however long its burst. */
    const double patience_s = 1.25 * (2 * 0.028 + 0.008 * 0.04);
    for (int length = 2; length <= 50; length *= 5) {
        test_run run = RUN_OF(BASE, "topology.agents=2", "stop.rounds=2000", "network.on_loss=resend",
                              "network.loss=0.1", TEXT("network.burst_length=%d", length));
        const double extra_s = fact(run.facts, "time_s") - 2000 * 0.031;
        CHECK(extra_s > 0 && extra_s <= fact(run.facts, "dropped") * patience_s);
    }
}

TEST(the_worst_case_timeout_is_twice_the_slowest_round) {
    CHECK(isnan(fact(RUN_OF(BASE).facts, "timeout_s")));
    test_run run = RUN_OF(BASE, "network.loss=1", "compute.slowdown={0: 2}", "schedule.timeout=worst-case");
    CHECK_NEAR(fact(run.facts, "timeout_s"), 2 * 0.034, 1e-12);
    CHECK_NEAR(fact(run.facts, "time_s"), 50 * (0.006 + 0.068), 1e-9);
    CHECK(fact(run.facts, "timeouts") == 300 && fact(run.facts, "dropped") == 600);
    CHECK_CONTAINS(REFUSAL_OF(BASE, "schedule.timeout=worst"), "auto, worst-case, none, or a time");
}

TEST(waiting_for_ever_is_a_stall_and_not_a_hang) {
    for (int way = 0; way < 2; way++)
        CHECK_CONTAINS(status_of(RUN_OF(BASE, transports[way], "network.loss=0.3", "schedule.timeout=none")),
                       "stalled");
    CHECK_CONTAINS(status_of(RUN_OF(BASE, "network.loss=1", "network.on_loss=resend")), "stalled");
    CHECK_CONTAINS(status_of(RUN_OF(BASE, "network.loss=0.3", "schedule.timeout=none",
                                    "faults=[{edge: all, mttf: 1s, mttr: 1s}]")),
                   "stalled");
    CHECK_CONTAINS(REFUSAL_OF(BASE, "schedule.kind=async", "compute.time=0"), "at least 1ns");
}

TEST(late_messages_are_used_or_discarded) {
    const char *hurried = "{schedule: {timeout: 5ms}, topology: {agents: 6}, stop: {rounds: 3000}}";
    CHECK_CONTAINS(status_of(RUN_OF(hurried)), "converged");
    test_run run = RUN_OF(hurried, "schedule.late=discard");
    CHECK(fact(run.facts, "late") > 0.99 * fact(run.facts, "messages") && fact(run.facts, "error") > 1e-4);
}

/* The mean length of the runs of rounds in which the one lossy arc lost its message. */
static double mean_burst(test_run run) {
    const gg_matrix dropped = csv_column(run_file(run, "trace.csv"), "dropped");
    int bursts = 0;
    for (int i = 2; i < dropped.rows; i++)
        bursts += dropped.values[i] > dropped.values[i - 1] && dropped.values[i - 1] == dropped.values[i - 2];
    return fact(run.facts, "dropped") / bursts;
}

TEST(loss_has_its_rate_and_its_bursts) {
    const char *pair =
        "{topology: {agents: 2}, schedule: {kind: async}, record: {every: 1}, stop: {error: none, rounds: 30000},"
        " network: {loss: {matrix: [[0, 0.2], [0, 0]]}}}";
    test_run independent = RUN_OF(pair), bursty = RUN_OF(pair, "network.burst_length=6");
    CHECK_NEAR(fact(independent.facts, "dropped") / 30000, 0.2, 0.008);
    CHECK_NEAR(mean_burst(independent), 1 / 0.8, 0.02);
    CHECK_NEAR(fact(bursty.facts, "dropped") / 30000, 0.2, 0.02);
    CHECK_NEAR(mean_burst(bursty), 6, 0.08);
    test_run mixed = RUN_OF(pair, "network.burst_length=6", "network.burst_loss=0.6", "network.calm_loss=0.1");
    CHECK_NEAR(fact(mixed.facts, "dropped") / 30000, 0.2, 0.015);
    CHECK_CONTAINS(REFUSAL_OF(BASE, "network.loss=0.9", "network.burst_length=2"), "burst_length of at least 9");
}

TEST(resending_and_reordering_change_only_the_time) {
    test_run clean = RUN_OF(BASE), resent = RUN_OF(BASE, "network.loss=0.3", "network.on_loss=resend");
    test_run shuffled = RUN_OF(BASE, "network.delay={exponential: 100ms}");
    CHECK(strcmp(run_file(clean, "policies.csv"), run_file(resent, "policies.csv")) == 0);
    CHECK(strcmp(run_file(clean, "policies.csv"), run_file(shuffled, "policies.csv")) == 0);
    CHECK(fact(resent.facts, "time_s") > 1.5 * fact(clean.facts, "time_s"));
    /* A message is done when it and its acknowledgement both get through. */
    CHECK_NEAR(fact(resent.facts, "messages") / 600, 1 / (0.7 * 0.7), 0.1);
    CHECK(fact(resent.facts, "late") > 0);
    CHECK(fact(resent.facts, "bytes") ==
          1000 * fact(resent.facts, "messages") + 40 * fact(resent.facts, "acknowledgements"));
    CHECK(fact(RUN_OF(BASE, "network.on_loss=resend").facts, "resent") == 0);
    CHECK(fact(RUN_OF(BASE, "schedule.kind=async", "network.delay={exponential: 100ms}").facts, "late") > 0);
}

TEST(a_link_never_carries_more_than_its_bandwidth) {
    static const char *const ways[] = {"network.transport=shortcut", "network.transport=flows", "network.kind=access"};
    for (int way = 0; way < 3; way++) {
        test_run run = RUN_OF(BASE, ways[way], "schedule.kind=async", "compute.time=0.5ms", "stop.rounds=4000");
        const double capacity = fact(run.facts, "time_s") / 0.008 * (way == 2 ? 6 : 12);
        CHECK_NEAR(fact(run.facts, "time_s"), 2, 1e-9);
        CHECK(fact(run.facts, "delivered") <= capacity && fact(run.facts, "delivered") > 0.9 * capacity);
        CHECK(fact(run.facts, "in_flight") <= 12 * 5);
        CHECK(fact(run.facts, "messages") + fact(run.facts, "skipped") == 12 * 4000);
    }
}

TEST(bounded_staleness_keeps_its_bound) {
    for (int bound = 0; bound <= 4; bound += 2) {
        test_run run = RUN_OF(BASE, "schedule.kind=bounded", TEXT("schedule.staleness=%d", bound),
                              "network.message_size=10B", "stop.rounds=600");
        CHECK(fact(run.facts, "staleness_max") == bound);
        /* Each trip of 23.08 ms lets bound + 1 rounds through. */
        CHECK_NEAR(fact(run.facts, "time_s"), 600.0 / (bound + 1) * 0.02308, 0.01);
    }
}

TEST(mf_dpgm_converges_asynchronously_with_loss_and_a_straggler) {
    test_run run = RUN_OF("{schedule: {kind: async}, network: {loss: 0.2, latency: 20ms}, stop: {distance: 1e-8},"
                          " compute: {time: 1ms, slowdown: {3: 10}}}",
                          SANITIZED ? "topology.agents=8" : "topology.agents=25");
    CHECK_CONTAINS(status_of(run), "converged");
    CHECK(fact(run.facts, "distance") <= 1e-8 && fact(run.facts, "waiting_s") == 0);
    const gg_matrix rounds = csv_column(run_file(run, "agents.csv"), "rounds");
    CHECK_NEAR(rounds.values[0] / rounds.values[3], 10, 0.01);
    CHECK(fact(run.facts, "staleness_mean") > 20);
}

TEST(a_timeout_that_never_expires_changes_nothing) {
    static const char *const scenarios[] = {
        "{topology: {kind: random-peer, exchange: pair, agents: 8}, stop: {error: none, rounds: 300}}",
        "{topology: {kind: cycle, agents: 6}, algorithm: {kind: push-pull, step: 0.001}, compute: {slowdown: {3: 50}},"
        " stop: {error: none, rounds: 300}}"};
    for (size_t i = 0; i < G_N_ELEMENTS(scenarios); i++) {
        test_run patient = RUN_OF(scenarios[i]), timed = RUN_OF(scenarios[i], "schedule.timeout=1000s");
        CHECK(strcmp(run_file(patient, "trace.csv"), run_file(timed, "trace.csv")) == 0);
    }
}

TEST(the_inbox_of_a_far_slower_agent_stays_bounded) {
    test_run run =
        RUN_OF("{topology: {agents: 2}, schedule: {kind: async}, compute: {slowdown: {1: 1e7}}, stop: {time: 20s}}");
    CHECK(fact(run.facts, "delivered") - fact(run.facts, "late") <= 2048 && fact(run.facts, "delivered") > 19000);
}
