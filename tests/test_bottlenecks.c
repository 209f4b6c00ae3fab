/* The critical path, against sums by hand and against interventions. */
#include "support/made_up.h"
#include "support/studies.h"

/* A ring of 8 with one slow link between 2 and 3, and a straggler, 6, that the link hides. */
static test_run ring_with(double slow_ms, double far_ms, double straggler, const char *more) {
    GString *edges = g_string_new("from,to,latency\n");
    for (int i = 0; i < 8; i++)
        g_string_append_printf(edges, "%d,%d,%gms\n", i, (i + 1) % 8, i == 2 ? slow_ms : i == 7 ? far_ms : 10);
    scratch_file("ring.csv", edges->str);
    g_string_free(edges, TRUE);
    return RUN_OF("{topology: {path: ring.csv}, problem: {kind: consensus}, algorithm: {kind: gossip, step: 0.01},"
                  " stop: {error: none, rounds: 3000}}",
                  TEXT("compute={time: 5ms, jitter: 0.3, slowdown: {6: %g}}", straggler), more);
}

static double share_of(test_run run, const char *row_start) {
    const char *row = strstr(run_file(run, "bottlenecks.csv"), TEXT("\n%s,", row_start));
    if (!row)
        return 0;
    const char *end = strchr(row + 1, '\n');
    return g_ascii_strtod(g_strrstr_len(row, end - row, ",") + 1, NULL);
}

static const char *bottleneck_of(test_run run) {
    return json_string_value(json_object_get(run.facts, "bottleneck"));
}

static double time_of(test_run run) {
    return fact(run.facts, "time_s");
}

TEST(speeding_up_what_is_blamed_gains_its_share_and_the_rest_gains_nothing) {
    static const char *const settings[] = {"seed=1", "network.loss=0.1", "network={loss: 0.1, on_loss: resend}",
                                           "schedule={kind: bounded, staleness: 2}", "network.transport=flows"};
    for (size_t i = 0; i < G_N_ELEMENTS(settings); i++) {
        test_run run = ring_with(200, 10, 5, settings[i]);
        CHECK_CONTAINS(bottleneck_of(run), "link 2 - 3");
        const double gain = 1 - time_of(ring_with(180, 10, 5, settings[i])) / time_of(run);
        CHECK_NEAR(gain, 0.1 * share_of(run, "link,2,3"), 0.003);
        CHECK(share_of(run, "agent,6") < 0.001 && share_of(run, "link,0,7") < 0.001);
        CHECK_NEAR(time_of(ring_with(200, 1, 1, settings[i])) / time_of(run), 1, 0.001);
    }
}

/* With jitter many paths compete. A small change leaves the critical one as it is, so the share is a derivative. */
TEST(a_share_is_the_derivative_of_the_time_under_every_kind_of_step) {
    static const char *const algorithms[] = {"gossip", "ad-psgd", "centralized", "fedavg", "all-reduce", "nids"};
    for (size_t i = 0; i < G_N_ELEMENTS(algorithms); i++) {
        const char *scenario = TEXT("{topology: {agents: 6}, problem: {kind: consensus, noise: 1}, network: {latency: "
                                    "2ms, bandwidth: 1000Gbps},"
                                    " algorithm: {kind: %s, step: 0.01}, compute: {time: 10ms, jitter: 0.9},"
                                    " stop: {error: none, rounds: 2000}}",
                                    algorithms[i]);
        test_run run = RUN_OF(scenario);
        int most = 0;
        for (int agent = 1; agent < 6; agent++)
            most = share_of(run, TEXT("agent,%d", agent)) > share_of(run, TEXT("agent,%d", most)) ? agent : most;
        const double share = share_of(run, TEXT("agent,%d", most));
        const double slope =
            (1 - time_of(RUN_OF(scenario, TEXT("compute.slowdown={%d: 0.999999}", most))) / time_of(run)) / 1e-6;
        CHECK_THAT(slope > 0.03 && fabs(slope - share) < 1e-3, "%s: share %g, slope %g", algorithms[i], share, slope);
        CHECK_NEAR(fact(run.facts, "agent_share") + fact(run.facts, "link_share"), 1, 1e-9);
    }
}

static const char EVEN[] = "{problem: {kind: consensus}, algorithm: {kind: gossip, step: 0.01}, compute: {time: 5ms},"
                           " network: {latency: 15ms, bandwidth: 1000Gbps}, stop: {error: none, rounds: 1000}}";

TEST(among_equals_nobody_is_named) {
    for (const char *const *setting = LIST("stop.rounds=3", "network.kind=access", "topology.kind=complete"); *setting;
         setting++) {
        test_run run = RUN_OF(EVEN, *setting);
        CHECK_CONTAINS(bottleneck_of(run), "none");
        CHECK_NEAR(fact(run.facts, "link_share"), 0.75, 0.01 + 0.1 * (fact(run.facts, "rounds") == 3));
    }
}

TEST(timeouts_and_time_down_are_blamed) {
    test_run cut = RUN_OF(EVEN, "topology.agents=2", "schedule={timeout: 95ms, dead_after: none}",
                          "faults=[{edge: [0, 1], from: 0s}]");
    CHECK_NEAR(fact(cut.facts, "timeout_share"), 0.95, 0.001);
    test_run down = RUN_OF(EVEN, "schedule={timeout: 1h, dead_after: none}", "network.on_loss=resend",
                           "compute.slowdown={4: 2}", "faults=[{agent: 4, from: 1ms, until: 100s}]");
    CHECK_CONTAINS(bottleneck_of(down), "agent 4");
    CHECK(share_of(down, "agent,4") > 100 / time_of(down) - 0.001);
}

TEST(an_asynchronous_run_follows_its_slowest_agent_and_names_no_bottleneck) {
    test_run run = ring_with(200, 10, 5, "schedule.kind=async");
    CHECK_NEAR(share_of(run, "agent,6"), 1, 1e-9);
    CHECK_CONTAINS(bottleneck_of(run), "none");
}

TEST(the_answer_and_the_figure_name_the_bottleneck) {
    scratch_file("s.yaml", "{topology: {agents: 6}, compute: {time: 10ms, slowdown: {3: 10}}, repeats: 2}");
    CHECK_CONTAINS(SUCCEED("run", "s.yaml", "-o", "r").out, "Held up by agent 3 (100%)");
    CHECK_CONTAINS(stored_text("r/figures/bottlenecks.svg"), "Share of the critical path");
}
