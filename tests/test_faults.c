#include "model/model.h"
#include "support/studies.h"

static const char BASE[] = "{topology: {kind: grid, agents: 6}, stop: {distance: 1e-8}, problem: {states: 2,"
                           " cost_scales: [[3, 0.2], [1, 1], [0.5, 1.5], [1.2, 0.7], [0.8, 1.1], [1.4, 0.6]]}}";
static const char *const schedules[] = {"schedule.kind=sync", "schedule.kind=async", "schedule.kind=bounded"};

static void check_reaches(test_run run, const double *optimum, int first_agent) {
    CHECK_CONTAINS(status_of(run), "converged");
    const gg_matrix policies = csv_matrix(run_file(run, "policies.csv"));
    for (int i = first_agent; i < policies.rows; i++)
        for (int k = 1; k < policies.columns; k++)
            CHECK_NEAR(policies.values[i * policies.columns + k], optimum[k - 1], 1e-8);
}

TEST(survivors_reach_their_own_optimum) {
    /* The optimum depends on the mean scales alone: give all six agents the survivors' means. */
    const double *theirs = MODEL_OF(BASE, "problem.cost_scales=[[0.98, 0.98], [0.98, 0.98], [0.98, 0.98], [0.98, 0.98],"
                                          " [0.98, 0.98], [0.98, 0.98]]")
                               ->optimum.point;
    double apart = 0;
    for (int k = 0; k < 8; k++)
        apart += fabs(theirs[k] - MODEL_OF(BASE)->optimum.point[k]);
    CHECK(apart > 0.01);
    for (size_t s = 0; s < G_N_ELEMENTS(schedules); s++) {
        test_run run = RUN_OF(BASE, schedules[s], "faults=[{agent: 0, from: 0.3s}]", "network.loss=0.1");
        check_reaches(run, theirs, 1);
        CHECK(occurrences(run_file(run, "events.csv"), "suspect") == 2);
        CHECK_NEAR(csv_column(run_file(run, "agents.csv"), "down_s").values[0], fact(run.facts, "time_s") - 0.3, 1e-12);
    }
}

TEST(all_reach_the_full_optimum_after_a_restart_or_a_healed_partition) {
    static const char *const faults[] = {"{agent: 0, from: 0.3s, until: 5s}",
                                         "{agent: [0, 4], from: 0.3s, until: 5s, restart: blank}",
                                         "{host: agent-2, until: 5s}", "{partition: [0, 1], from: 0.1s, until: 5s}",
                                         "{agent: all, from: 1s, until: 5s, restart: blank}"};
    for (size_t s = 0; s < G_N_ELEMENTS(schedules); s++)
        for (size_t f = 0; f < G_N_ELEMENTS(faults); f++) {
            test_run run = RUN_OF(BASE, schedules[s], TEXT("faults=[%s]", faults[f]));
            check_reaches(run, MODEL_OF(BASE)->optimum.point, 0);
            const char *events = run_file(run, "events.csv");
            CHECK(fact(run.facts, "time_s") > 5);
            CHECK_THAT(occurrences(events, "suspect") == occurrences(events, "rejoin"), "%s", events);
            CHECK((occurrences(events, "suspect") > 0) == (f != 4));
        }
}

TEST(a_blank_restart_forgets_and_the_other_does_not) {
    const char *fault = "faults=[{agent: 0, from: 1s, until: 2s}]";
    CHECK(csv_matrix(run_file(RUN_OF(BASE, fault, "stop.time=2s"), "policies.csv")).values[1] != 0);
    CHECK(
        csv_matrix(run_file(RUN_OF(BASE, fault, "stop.time=2s", "faults.0.restart=blank"), "policies.csv")).values[1] ==
        0);
}

TEST(survivors_that_are_cut_apart_stall) {
    test_run run = RUN_OF(BASE, "topology.kind=path", "faults=[{agent: 2, from: 0.1s}]");
    CHECK_CONTAINS(status_of(run), "stalled");
    CHECK_CONTAINS(json_string_value(json_object_get(RUN_OF(BASE, "faults=[{agent: all, from: 1s}]").facts, "advice")),
                   "down for good");
}

TEST(a_message_is_lost_if_anything_is_down_during_its_flight) {
    /* Each of two agents sends at 1 ms, to arrive at 11.05 ms. */
    static const struct {
        const char *fault;
        int dropped;
    } cases[] = {{"edge: [0, 1], from: 4ms, until: 5ms", 2},
                 {"agent: 1, from: 4ms, until: 5ms", 2},
                 {"edge: [0, 1], from: 0, until: 0.9ms", 0},
                 {"edge: [1, 0], from: 0, until: 1.1ms", 2},
                 {"edge: [0, 1], from: 11.1ms, until: 11.2ms", 0}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        for (int flows = 0; flows < 2; flows++) {
            test_run run = RUN_OF("{topology: {agents: 2}, network: {message_size: 62B}, stop: {time: 11.5ms}}",
                                  TEXT("faults=[{%s}]", cases[i].fault), flows ? "network.transport=flows" : "seed=1");
            CHECK_THAT(fact(run.facts, "dropped") == cases[i].dropped, "%s", cases[i].fault);
        }
}

TEST(slow_and_lossy_neighbours_are_not_taken_for_dead) {
    static const char *const hardships[] = {
        "compute.slowdown={2: 100}",         "network.loss=0.5",         "network={loss: 0.3, burst_length: 20}",
        "network.delay={exponential: 30ms}", "network.bandwidth=10kbps", "network={kind: access, uplink: {2: 20kbps}}"};
    for (size_t s = 0; s < G_N_ELEMENTS(schedules); s++)
        for (size_t h = 0; h < G_N_ELEMENTS(hardships); h++) {
            test_run run =
                RUN_OF(BASE, schedules[s], hardships[h], "compute.jitter=0.5", "faults=[{agent: 0, from: 1d}]",
                       h == 0 || SANITIZED ? "stop.rounds=100" : "stop.rounds=2000");
            CHECK_THAT(fact(run.facts, "events") == 0, "%s with %s", hardships[h], schedules[s]);
        }
    CHECK(fact(RUN_OF(BASE, "network.loss=0.5", "schedule.timeout=worst-case", "schedule.dead_after=30ms",
                      "stop.rounds=100")
                   .facts,
               "events") > 0);
}

TEST(random_outages_have_their_mean_times) {
    test_run run = RUN_OF(BASE, "faults=[{agent: all, mttf: 0.3s, mttr: 0.1s}]", "stop={error: none, time: 100s}");
    CHECK_NEAR(fact(run.facts, "down_s") / 100, 0.25, 0.02);
    const gg_matrix agents = csv_matrix(run_file(run, "agents.csv"));
    for (const double *row = agents.values; row < agents.values + 6 * agents.columns; row += agents.columns)
        CHECK_NEAR(row[4] + row[5] + row[6], 100, 1e-9);
}

TEST(rounds_go_on_until_every_agent_that_is_up_has_done_them) {
    test_run run = RUN_OF(BASE, "faults=[{agent: 0, from: 0.1s, until: 0.5s}]", "stop={error: none, rounds: 100}");
    const gg_matrix rounds = csv_column(run_file(run, "agents.csv"), "rounds");
    CHECK(rounds.values[0] == 100 && rounds.values[5] > 120);
}

TEST(bad_faults_are_refused) {
    CHECK_CONTAINS(REFUSAL_OF("{topology: {agents: 4}, algorithm: {kind: centralized}, faults: [{agent: 4}]}"),
                   "there is no agent 4");
    static const char *const cases[][2] = {{"{agent: 6}", "there is no agent 6; they are numbered from 0 to 5"},
                                           {"{agent: server}", "mf-dpgm has no server"},
                                           {"{edge: [0, 5]}", "no edge from 0 to 5"},
                                           {"{host: moon}", "no agent runs on a host \"moon\""},
                                           {"{agent: 0, edge: [0, 1]}", "exactly one of"},
                                           {"{agent: 0, from: 2s, until: 1s}", "later than from"},
                                           {"{agent: 0, from: -1s}", "at least 0"},
                                           {"{agent: 0, mttr: 1s}", "mttr needs mttf"},
                                           {"{agent: 0, form: 1s}", "did you mean \"from\"?"},
                                           {"{partition: all}", "cuts no edge"}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        CHECK_CONTAINS(REFUSAL_OF(BASE, TEXT("faults=[%s]", cases[i][0])), cases[i][1]);
}

TEST(a_silence_is_not_a_stall) {
    const char *crash = "faults=[{agent: 3, from: 100ms}]", *five = "topology: {kind: complete, agents: 5}";
    CHECK_CONTAINS(status_of(RUN_OF(five, crash, "network={loss: 0.05, burst_length: 100}")), "converged");
    CHECK_CONTAINS(status_of(RUN_OF(five, crash, "schedule.dead_after=60s")), "converged");
    CHECK_CONTAINS(
        status_of(RUN_OF("{seed: 7, topology: {kind: path, agents: 5}, network: {loss: 0.2, burst_length: 500}}")),
        "converged");
}

TEST(a_neighbour_that_asks_once_per_round_trip_is_not_taken_for_dead) {
    test_run run = RUN_OF("{algorithm: {kind: ad-psgd}, schedule: {kind: async}, faults: [{agent: 0, from: 1000s}], "
                          "stop: {rounds: 2000}}");
    CHECK(fact(run.facts, "events") == 0);
    CHECK_CONTAINS(json_string_value(json_object_get(run.facts, "advice")), "never tested");
}

TEST(a_run_that_might_never_end_is_refused) {
    CHECK_CONTAINS(REFUSAL_OF(BASE, "faults=[{agent: 3, mttf: 1s}]", "stop.rounds=none"), "might never end");
    CHECK_CONTAINS(REFUSAL_OF(BASE, "faults=[{agent: 3}]", "schedule={dead_after: 1s, timeout: none}"),
                   "needs a timeout");
}
