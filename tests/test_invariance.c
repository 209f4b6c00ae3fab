/* Settings that should change nothing, and endings that should be true, tried on seeded random scenarios. */
#include "support/support.h"

static gg_random dice;

static const char *pick(const char *const *choices) {
    return choices[gg_random_below(&dice, (int)g_strv_length((char **)choices))];
}
#define PICK(...) pick(LIST(__VA_ARGS__))

static int trials(int plain) {
    const char *more = g_getenv("GOSSIPGRID_TRIALS");
    return more ? (int)g_ascii_strtoll(more, NULL, 10) : SANITIZED ? plain / 6 : plain;
}

/* A scenario without loss or faults. All its times are multiplied by `scale`, and its bandwidths divided by it. */
static const char *clean_scenario(int seed, double scale) {
    dice = gg_random_at((uint64_t)seed, GG_RANDOM_PROBLEM, 0, 0, 0);
    const char *algorithm =
        PICK("mf-dpgm", "gradient-tracking", "centralized", "ad-psgd", "choco-sgd", "asy-sonata", "push-pull", "sgp");
    const bool takes_any_graph = g_strv_contains(LIST("asy-sonata", "push-pull", "sgp"), algorithm);
    const char *graph = takes_any_graph ? PICK("cycle", "random-peer", "one-peer-exponential", "grid")
                                        : PICK("ring", "star", "complete");
    const char *kind = PICK("links", "access"), *schedule = PICK("sync", "sync", "bounded", "async");
    const char *delay = PICK("0", TEXT("{exponential: %gms}", 8 * scale));
    const char *slowdown = PICK("1", "{1: 30}"), *size = PICK("auto", "4kB");
    return TEXT("{seed: %d, topology: {kind: %s, agents: %d}, problem: {kind: least-squares, rows: 60, dimension: 3},"
                " algorithm: {kind: %s}, schedule: {kind: %s}, compute: {time: %gms, jitter: 0.3, slowdown: %s},"
                " network: {kind: %s, latency: {uniform: [0, %gms]}, bandwidth: %gMbps, delay: %s, message_size: %s},"
                " stop: {relative_error: 1e-4, rounds: 400}}",
                seed, graph, 3 + gg_random_below(&dice, 5), algorithm, schedule, 2 * scale, slowdown, kind, 16 * scale,
                8 / scale, delay, size);
}

static bool same_file(test_run a, test_run b, const char *name) {
    return strcmp(run_file(a, name), run_file(b, name)) == 0;
}

static void check_changes_nothing(const char *const *change, int count) {
    for (int seed = 0; seed < trials(count); seed++) {
        const char *scenario = clean_scenario(seed, 1);
        test_run plain = RUN_OF(scenario), changed = RUN_OF(scenario, change[0], change[1]);
        CHECK_THAT(same_file(plain, changed, "trace.csv") && same_file(plain, changed, "agents.csv"), "%s with %s",
                   scenario, change[0]);
    }
}

TEST(a_loss_that_drops_nothing_changes_nothing) {
    check_changes_nothing(LIST("network.loss=1e-12"), 40);
    check_changes_nothing(LIST("network.loss=1e-12", "schedule.timeout=worst-case"), 24);
}

TEST(a_timeout_that_never_expires_changes_nothing) {
    check_changes_nothing(LIST("schedule.timeout=1000s"), 40);
}

TEST(a_limit_that_is_not_reached_changes_nothing) {
    check_changes_nothing(LIST("stop.time=1000h"), 18);
    for (const char *const *limit = LIST("stop.rounds=50000", "stop.rounds=none", "stop.time=1h"); *limit; limit++)
        CHECK(same_file(RUN_OF("{}"), RUN_OF("{}", *limit), "trace.csv"));
}

TEST(a_default_that_is_given_by_name_changes_nothing) {
    check_changes_nothing(LIST("schedule.timeout=auto", "stop.quorum=auto"), 6);
    check_changes_nothing(LIST("network.simgrid={network/model: CM02}"), 12);
}

/* A power of two scales every number exactly. */
TEST(scaling_all_times_scales_the_clock) {
    static const char *const troubles[] = {"network.loss=0", "network.loss=0.2", "network.on_loss=resend"};
    for (int seed = 0; seed < trials(36); seed++) {
        const char *scenario = clean_scenario(seed, 1), *trouble = troubles[seed % 3];
        if (strstr(trouble, "resend") && g_regex_match_simple("cycle|peer", scenario, 0, 0))
            continue;
        test_run plain = RUN_OF(scenario, trouble), slow = RUN_OF(clean_scenario(seed, 4), trouble);
        CHECK_THAT(fabs(fact(slow.facts, "time_s") / fact(plain.facts, "time_s") - 4) < 1e-6 &&
                       fact(slow.facts, "rounds") == fact(plain.facts, "rounds"),
                   "%s with %s", scenario, trouble);
    }
}

/* The fault turns the automatic timeout on, and comes long after the run's end. */
TEST(no_automatic_timeout_expires_where_nothing_is_missing) {
    for (int seed = 0; seed < trials(60); seed++) {
        const char *scenario = clean_scenario(seed, 1);
        test_run run = RUN_OF(scenario, "faults=[{agent: 0, from: 1000h}]", "stop.rounds=100");
        CHECK_THAT(fact(run.facts, "timeouts") == 0 && fact(run.facts, "events") == 0, "%s", scenario);
    }
}

TEST(a_run_that_stalled_does_not_converge_when_left_running) {
    int stalled = 0;
    for (int seed = 0; seed < trials(36); seed++) {
        dice = gg_random_at((uint64_t)seed, GG_RANDOM_PROBLEM, 1, 0, 0);
        const char *algorithm = PICK("dgd", "gossip", "extra", "mf-dpgm", "ad-psgd", "gradient-tracking", "asy-sonata");
        const char *graph = PICK("ring", "star", "path"), *target = PICK("1e-2", "1e-4", "1e-7");
        const char *network =
            PICK("loss: 0", "loss: 0.1", "loss: 0.2, burst_length: 20", "loss: 0.5, burst_length: 50");
        const char *scenario = TEXT("{seed: %d, topology: {kind: %s, agents: 5}, algorithm: {kind: %s}, network: {%s},"
                                    " problem: {kind: least-squares, rows: 20, dimension: 2}, stop: {error: %s}}",
                                    seed, graph, algorithm, network, target);
        if (strcmp(status_of(RUN_OF(scenario)), "stalled") != 0)
            continue;
        stalled++;
        /* No stall is looked for before the last scripted fault, which here never comes. */
        test_run longer = RUN_OF(scenario, "faults=[{edge: [0, 1], from: 1000h}]", "stop.rounds=60000");
        CHECK_THAT(isnan(fact(longer.facts, "first_target_s")), "%s", scenario);
    }
    CHECK(SANITIZED || stalled >= 8);
}
