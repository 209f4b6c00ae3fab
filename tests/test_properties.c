/* What must hold for every valid scenario, tried on seeded random ones. */
#include "algorithms/registry.h"
#include "engine/members.h"
#include "support/studies.h"

/* A witness: it sends the time, and ends the run as diverged if a message is used sooner than it could have arrived,
 * twice, or by the wrong agent. */
static void witness_compute(gg_agent *agent) {
    (void)agent;
}

static bool witness_setup(gg_setup *setup, void *settings, const gg_team *team, gg_layout *layout) {
    (void)setup, (void)settings, (void)team;
    layout->message = 3;
    layout->state_per_in = 1;
    return true;
}

static void witness_write(gg_agent *agent, int slot, double *message) {
    message[0] = gg_context_now_s(gg_member_of(agent)->context);
    message[1] = agent->id;
    message[2] = agent->out[slot];
}

static void witness_receive(gg_agent *agent, int slot, const double *message) {
    gg_context *context = gg_member_of(agent)->context;
    const double earliest_s = message[0] + context->model->network.latency_s[agent->first_arc + slot];
    if (gg_context_now_s(context) < earliest_s - 1e-8 || message[0] <= agent->in_state[slot] ||
        message[1] != agent->in[slot] || message[2] != agent->id || !context->is_up[agent->id])
        gg_ending_stop(&context->ending, GG_DIVERGED, NULL);
    agent->in_state[slot] = message[0];
}

static const gg_algorithm witness = {.name = "witness",
                                     .setup = witness_setup,
                                     .compute = witness_compute,
                                     .write = witness_write,
                                     .receive = witness_receive};

static gg_random dice;

static const char *pick(const char *const *choices) {
    return choices[gg_random_below(&dice, (int)g_strv_length((char **)choices))];
}
#define PICK(...) pick(LIST(__VA_ARGS__))

/* Whole milliseconds make events coincide, and the rest fall in mid-transfer and mid-compute. */
static double moment_ms(double longest) {
    const double value = longest * gg_random_uniform(&dice);
    return gg_random_below(&dice, 2) ? ceil(value) : value;
}

static const char *random_faults(int agents, int most) {
    const char *text = "";
    for (int count = gg_random_below(&dice, most + 1); count >= (most < 3); count--) {
        const int agent = gg_random_below(&dice, agents);
        const double from = moment_ms(300);
        const char *what = PICK(TEXT("agent: %d, restart: %s", agent, PICK("state", "blank")),
                                TEXT("partition: [%d]", agent), "edge: all", "agent: all");
        const char *until = TEXT("until: %.6fms", from + 0.001 + moment_ms(200));
        const char *when = strstr(what, "all") ? PICK(until, "mttf: 200ms, mttr: 20ms")
                                               : PICK(until, "until: none", "mttf: 30ms, mttr: 30ms");
        text = TEXT("%s{%s, from: %.6fms, %s}, ", text, what, from, when);
    }
    return text;
}

static const char *random_scenario(int seed, const char *algorithm, const char *network, int most_faults) {
    dice = gg_random_at((uint64_t)seed, GG_RANDOM_PROBLEM, 0, 0, 0);
    const int agents = 2 + gg_random_below(&dice, 7);
    const char *graph = PICK("ring", "complete", "star", "grid", "path");
    const char *loss = PICK("loss: 0", "loss: 0.2", "loss: {uniform: [0, 0.5]}", "loss: 0.2, burst_length: 4");
    const char *delay = PICK("0", "0", "2ms", "{exponential: 5ms}"), *on_loss = PICK("skip", "skip", "resend");
    const char *size = PICK("auto", "1250B", "4kB"), *jitter = PICK("0", "0.4");
    const char *slowdown = PICK("1", "{1: 10}", "{uniform: [1, 3]}");
    const char *schedule =
        PICK("kind: sync", "kind: sync", "kind: async", "kind: bounded", "timeout: 4ms", "timeout: 6ms, late: discard");
    const char *tuning = seed % 16 == 1 ? "auto" : "formula"; /* Pilots cost far more than these short runs. */
    return TEXT("{seed: %d, topology: {kind: %s, agents: %d}, problem: {states: 2}, algorithm: {kind: %s, tuning: %s},"
                " network: {%s, %s, delay: %s, on_loss: %s, message_size: %s},"
                " compute: {time: 2ms, jitter: %s, slowdown: %s}, schedule: {%s}, faults: [%s], stop: {rounds: 60, "
                "time: 0.7s}}",
                seed, graph, agents, algorithm, tuning, network, loss, delay, on_loss, size, jitter, slowdown, schedule,
                random_faults(agents, most_faults));
}

static bool never_falls(gg_matrix column) {
    for (int i = 1; i < column.rows; i++)
        if (!(column.values[i] >= column.values[i - 1]))
            return false;
    return true;
}

static void check_invariants(test_run run, const char *scenario) {
    const json_t *facts = run.facts;
    CHECK_THAT(fact(facts, "messages") == fact(facts, "delivered") + fact(facts, "dropped") + fact(facts, "in_flight"),
               "messages do not balance: %s", scenario);
    CHECK_THAT(fabs(fact(facts, "computing_s") + fact(facts, "waiting_s") + fact(facts, "down_s") -
                    fact(facts, "time_s")) < 1e-9,
               "times do not add up: %s", scenario);
    CHECK_THAT(never_falls(csv_column(run_file(run, "trace.csv"), "time_s")) &&
                   never_falls(csv_column(run_file(run, "trace.csv"), "bytes")) &&
                   never_falls(csv_column(run_file(run, "events.csv"), "time_s")),
               "time runs backwards: %s", scenario);
}

static int trials(int plain) {
    const char *more = g_getenv("GOSSIPGRID_TRIALS");
    return more ? (int)g_ascii_strtoll(more, NULL, 10) : SANITIZED ? plain / 5 : plain;
}

TEST(random_faults_break_nothing_on_any_network) {
    gg_algorithms_add(&witness);
    /* Its profiles switch hosts and links many times within a run. */
    scratch_file("host.txt", "0.0131 0\n0.02 1\nLOOPAFTER 0.1\n");
    scratch_file("link.txt", "0.05 0\n0.058 1\nLOOPAFTER 0.031\n");
    scratch_file("speed.txt", "0 1\n0.03 0.3\nLOOPAFTER 0.02\n");
    scratch_file(
        "flaky.xml",
        "<?xml version='1.0'?><!DOCTYPE platform SYSTEM 'https://simgrid.org/simgrid.dtd'><platform version='4.1'>"
        "<zone id='z' routing='Floyd'><host id='a' speed='1Gf' speed_file='speed.txt'/>"
        "<host id='b' speed='1Gf' state_file='host.txt'/><host id='c' speed='2Gf'/>"
        "<link id='ab' bandwidth='10Mbps' latency='3ms'/><link id='bc' bandwidth='5Mbps' latency='5ms' "
        "state_file='link.txt'/>"
        "<route src='a' dst='b'><link_ctn id='ab'/></route><route src='b' dst='c'><link_ctn id='bc'/></route>"
        "</zone></platform>");
    static const char *const networks[] = {"kind: links", "kind: access", "platform: flaky.xml"};
    static const char *const algorithms[] = {"witness", "mf-dpgm", "witness", "ad-psgd", "centralized"};
    double dropped = 0, delivered = 0;
    for (int seed = 0; seed < trials(300); seed++) {
        const char *scenario = random_scenario(seed, algorithms[seed % 5], networks[seed % 3], 4);
        test_run run = RUN_OF(scenario);
        check_invariants(run, scenario);
        CHECK_THAT(!strstr(scenario, "witness") || strcmp(status_of(run), "diverged") != 0, "a message was misused: %s",
                   scenario);
        dropped += fact(run.facts, "dropped");
        delivered += fact(run.facts, "delivered");
    }
    CHECK(dropped > 1000 && delivered > 1000);
}

TEST(runs_repeat_exactly_and_the_shortcut_equals_flows) {
    static const char *const algorithms[] = {"mf-dpgm", "gossip",        "mf-dpgm",   "ad-psgd",
                                             "sgp",     "mf-dpgm-paper", "asy-sonata"};
    static const char *const networks[] = {
        "latency: 10ms", "latency: {uniform: [0, 20ms]}, bandwidth: {uniform: [1Mbps, 9Mbps]}", "latency: 0"};
    for (int seed = 0; seed < trials(120); seed++) {
        const char *scenario = random_scenario(1000 + seed, algorithms[seed % 7], networks[seed % 3], 2);
        test_run first = RUN_OF(scenario), flows = RUN_OF(scenario, "network.transport=flows");
        check_invariants(first, scenario);
        if (seed % 4 == 0) {
            test_run second = RUN_OF(scenario);
            CHECK_THAT(json_equal(first.facts, second.facts) && json_equal(first.files, second.files),
                       "runs differ: %s", scenario);
        }
        CHECK(!json_equal(first.facts, flows.facts));
        json_object_del(first.facts, "transport");
        json_object_del(flows.facts, "transport");
        CHECK_THAT(json_equal(first.facts, flows.facts) && json_equal(first.files, flows.files), "flows differ: %s",
                   scenario);
    }
}

TEST(the_resolved_scenario_repeats_the_study) {
    static const char *const algorithms[] = {"mf-dpgm", "gossip", "extra", "centralized", "sgp"};
    static const char *const networks[] = {"latency: {uniform: [0, 20ms]}", "kind: access, uplink: {0: 1Mbps}",
                                           "platform: " SOURCE_DIR "/platforms/flaky-edge.xml"};
    for (int seed = 0; seed < trials(15); seed++) {
        const char *scenario = random_scenario(2000 + seed, algorithms[seed % 5], networks[seed % 3], 2);
        SUCCEED("run", scratch_file("first.yaml", scenario), "-o", "first", "--set", "repeats=2", "--no-report",
                "--replace");
        SUCCEED("run", "first/scenario.yaml", "-o", "second", "--no-report", "--replace");
        CHECK_THAT(same_files("first/runs", "second/runs") && same_files("first/scenario.yaml", "second/scenario.yaml"),
                   "the studies differ: %s", scenario);
    }
}
