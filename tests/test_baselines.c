/* Gossip and the server, and the parts that algorithms share. */
#include "gossipgrid/toolkit.h"
#include "support/support.h"

TEST(gossip_matches_its_worked_case) {
    json_t *expected = json_file(SOURCE_DIR "/tests/cases/gossip.expected.json");
    test_run run = RUN_OF(file_text(SOURCE_DIR "/tests/cases/gossip.yaml"));
    for (const char *const *name =
             LIST("optimal_cost", "time_s", "messages", "bytes", "cost_gap", "consensus", "distance");
         *name; name++)
        CHECK_NEAR(fact(run.facts, *name) / fact(expected, *name), 1, 1e-9);
    gg_matrix wanted = json_matrix(json_object_get(expected, "policies")),
              got = csv_matrix(run_file(run, "policies.csv"));
    REQUIRE(got.rows == wanted.rows && got.columns == wanted.columns + 1);
    for (int i = 0; i < wanted.rows * wanted.columns; i++)
        CHECK_NEAR(got.values[i + 1 + i / wanted.columns], wanted.values[i], 1e-9);
}

TEST(the_server_finds_the_optimum_of_whoever_is_up) {
    const char *scenario =
        "{problem: {kind: consensus, values: [1, 2, 6, 11]}, algorithm: {kind: centralized}, stop: {distance: 1e-10}}";
    static const struct {
        const char *trouble;
        double mean;
    } cases[] = {{"network.loss=0.3", 5}, {"schedule.kind=async", 5}, {"faults=[{agent: 3, from: 50ms}]", 3}};
    for (size_t c = 0; c < G_N_ELEMENTS(cases); c++) {
        test_run run = RUN_OF(scenario, cases[c].trouble, "compute.slowdown={1: 40}");
        CHECK_NEAR(csv_matrix(run_file(run, "policies.csv")).values[1], cases[c].mean, 1e-9);
    }
}

/* This plant's curvature at the start is many times that at the optimum. */
TEST(the_automatic_step_grows_as_the_curvature_falls) {
    const char *scenario =
        "{topology: {agents: 4}, problem: {A: [[1.04, 0], [0, 0.5]], B: [[1, 0], [0, 1]], A_mean: [[0, 0], [0, 0]], "
        "Q: [[1, 0], [0, 1]], Q_mean: [[1, 0], [0, 1]], R: [[1, 0], [0, 1]]}, stop: {distance: 1e-9, rounds: 1000}}";
    for (const char *const *kind =
             LIST("centralized", "nids", "extra", "gradient-tracking", "push-pull", "asy-sonata", "admm-tracking");
         *kind; kind++) {
        test_run run = RUN_OF(scenario, TEXT("algorithm.kind=%s", *kind));
        CHECK_THAT(strcmp(status_of(run), "converged") == 0, "%s: %s", *kind, status_of(run));
    }
}

TEST(local_steps_take_compute_time_and_send_nothing) {
    test_run run = RUN_OF("{topology: {agents: 3}, problem: {kind: consensus}, algorithm: {kind: dgd, local_steps: 4}, "
                          "network: {bandwidth: 8kBps}, stop: {error: none, rounds: 10}}");
    CHECK_NEAR(fact(run.facts, "time_s"), 10 * (0.004 + 0.010 + 0.001), 1e-9);
    CHECK(fact(run.facts, "messages") == 60);
}

/* Exchanges overlap, and still the sum is kept: a first step of 1 puts each agent at its value, and no later one
 * counts. */
TEST(ad_psgd_keeps_the_mean_while_it_averages) {
    const char *scenario =
        "{problem: {kind: consensus, values: [1, 2, 6, 11, 0]}, algorithm: {kind: ad-psgd, step: {power: 100}}, "
        "compute: {jitter: 0.5}, stop: {distance: 1e-9, rounds: 20000}}";
    for (const char *const *schedule = LIST("schedule.kind=sync", "schedule.kind=async"); *schedule; schedule++)
        CHECK_CONTAINS(status_of(RUN_OF(scenario, *schedule)), "converged");
}

/* The agent holds 1. Its senders: fresh with 10, silent after 100, dead after 1000, and never heard. */
static double mixed(gg_inbox inbox) {
    double records[8] = {0}, value = 1;
    gg_agent agent = {.team = &(gg_team){.aggregation = &(gg_aggregation){GG_AGGREGATE_MEAN}},
                      .in_state = records,
                      .in_degree = 4,
                      .alive = (bool[]){true, true, false, true},
                      .expected = (bool[]){true, true, true, true},
                      .fresh = (bool[]){true, false, false, false},
                      .self_weight = 0.1,
                      .in_weights = (double[]){0.2, 0.3, 0.15, 0.25}};
    for (int slot = 0; slot < 3; slot++)
        gg_inbox_store(&inbox, &agent, slot, (double[]){pow(10, slot + 1)});
    gg_inbox_mix(&inbox, &agent, &value, 1, &value);
    return value;
}

TEST(a_missing_neighbour_is_never_zero) {
    CHECK_NEAR(mixed((gg_inbox){GG_MISSING_LAST, 1, false}), 0.5 + 2 + 30, 1e-14);
    CHECK_NEAR(mixed((gg_inbox){GG_MISSING_LAST, 1, true}), (0.1 + 2 + 30) / 0.6, 1e-14);
    CHECK_NEAR(mixed((gg_inbox){GG_MISSING_RENORMALIZE, 1, false}), (0.5 + 2) / 0.7, 1e-14);
    CHECK_NEAR(mixed((gg_inbox){GG_MISSING_RENORMALIZE, 1, true}), (0.1 + 2) / 0.3, 1e-14);
    CHECK_NEAR(mixed((gg_inbox){GG_MISSING_SELF, 1, false}), 0.8 + 2, 1e-14);
}

TEST(bad_steps_are_refused) {
    static const char *const cases[][2] = {{"step: 0", "above 0"},
                                           {"step: fast", "or auto"},
                                           {"step: [0.1, 0.2]", "sweep"},
                                           {"step: {scale: 1, powr: 1}", "did you mean \"power\""},
                                           {"step: {offset: -1}", "at least 0"},
                                           {"local_steps: 0", "at least 1"}};
    for (size_t c = 0; c < G_N_ELEMENTS(cases); c++)
        CHECK_CONTAINS(REFUSAL_OF(TEXT("algorithm: {kind: dgd, %s}", cases[c][0])), cases[c][1]);
}

static const char FIVE_VALUES[] = "{topology: {kind: complete}, problem: {kind: consensus, values: [1, 2, 6, 11, 30]}, "
                                  "stop: {distance: 1e-9, rounds: 3000}}";

static double first_estimate(test_run run) {
    return csv_matrix(run_file(run, "policies.csv")).values[1];
}

TEST(asy_sonata_finds_the_mean_of_whoever_can_be_reached) {
    static const struct {
        const char *fault;
        double mean;
    } cases[] = {{"{agent: 4, from: 50ms}", 5},
                 {"{agent: 4, from: 50ms, until: 1s}", 10},
                 {"{agent: 4, from: 50ms, until: 1s, restart: blank}", 10},
                 {"{edge: [0, 4], from: 50ms}", 10},
                 {"{partition: [3, 4], from: 50ms, until: 1s}", 10}};
    for (size_t c = 0; c < G_N_ELEMENTS(cases); c++)
        for (const char *const *network = LIST("network.loss=0", "network.loss=0.2", "schedule.kind=async"); *network;
             network++) {
            const test_run run =
                RUN_OF(FIVE_VALUES, "algorithm.kind=asy-sonata", TEXT("faults=[%s]", cases[c].fault), *network);
            CHECK_THAT(fabs(first_estimate(run) - cases[c].mean) < 1e-8, "%s, %s: %g", cases[c].fault, *network,
                       first_estimate(run));
        }
}

/* Mass that went on draining would take sgp's weights to zero, and push-pull's tracker with them. The mass that is lost
 * before the crash is noticed moves their limits a little. */
TEST(push_methods_stop_feeding_a_dead_neighbour) {
    for (const char *const *kind = LIST("algorithm.kind=sgp", "algorithm.kind=push-pull"); *kind; kind++) {
        const test_run run = RUN_OF(FIVE_VALUES, *kind, "algorithm.step=0.01", "faults=[{agent: 4, from: 50ms}]");
        CHECK_THAT(fabs(first_estimate(run) - 5) < 3.5, "%s: %g", *kind, first_estimate(run));
    }
}

/* Without gradients after the first, every method that averages must end at a common point within the values, however
 * many sends a full link makes it skip. Those that conserve mass end at the mean. */
TEST(skipped_sends_break_no_invariant) {
    const char *scenario = "{topology: {kind: ring}, problem: {kind: consensus, values: [1, 2, 6, 11, 30]}, "
                           "network: {latency: 1ms, bandwidth: 16kbps}, schedule: {kind: async}, "
                           "compute: {jitter: 0.3}, stop: {error: none, rounds: 6000}}";
    for (const char *const *kind = LIST("sgp", "ad-psgd", "choco-sgd", "gossip"); *kind; kind++) {
        const test_run run = RUN_OF(scenario, TEXT("algorithm.kind=%s", *kind), "algorithm.step={power: 100}");
        const bool conserves = strcmp(*kind, "sgp") == 0 || strcmp(*kind, "ad-psgd") == 0;
        CHECK_THAT(fact(run.facts, "consensus") < 1e-12 && fabs(first_estimate(run) - 10) < (conserves ? 1e-6 : 9),
                   "%s: %g, %g", *kind, first_estimate(run), fact(run.facts, "consensus"));
    }
    for (const char *const *kind = LIST("mf-dpgm", "push-pull", "asy-sonata", "admm-tracking", "centralized"); *kind;
         kind++) {
        const test_run run = RUN_OF(scenario, TEXT("algorithm.kind=%s", *kind), "stop.distance=1e-7");
        CHECK_THAT(strcmp(status_of(run), "converged") == 0, "%s: %g", *kind, fact(run.facts, "distance"));
    }
}

TEST(a_timeout_that_never_expires_leaves_choco_alone) {
    const char *scenario = "{topology: {agents: 6}, problem: {kind: consensus, values: [1, 2, 3, 4, 5, 9]}, "
                           "algorithm: {kind: choco-sgd, step: {scale: 1, power: 1}}, "
                           "network: {latency: 1ms, bandwidth: 8kbps}, schedule: {kind: bounded, staleness: 4}, "
                           "stop: {error: none, rounds: 3000}}";
    const double error = fact(RUN_OF(scenario, "schedule.timeout=none").facts, "error");
    CHECK(error < 0.1 && fact(RUN_OF(scenario, "schedule.timeout=1000s").facts, "error") == error);
}
