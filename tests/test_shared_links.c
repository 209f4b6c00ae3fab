/* Our solver for shared links and cores against SimGrid's full solver, on seeded random networks. */
#include "support/support.h"

static const char OPENING[] =
    "<?xml version='1.0'?><!DOCTYPE platform SYSTEM 'https://simgrid.org/simgrid.dtd'><platform version='4.1'>";

static gg_random dice;

static double uniform(double low, double high) {
    return low + (high - low) * gg_random_uniform(&dice);
}

static bool one_in(int count) {
    return gg_random_below(&dice, count) == 0;
}

static const char *pick(const char *const *choices) {
    return choices[gg_random_below(&dice, (int)g_strv_length((char **)choices))];
}
#define PICK(...) pick(LIST(__VA_ARGS__))

/* An attribute that names a new periodic profile, or nothing. A state profile goes off and on. */
static const char *maybe_profile(bool wanted, const char *attribute, double low, double high) {
    static int files;
    if (!wanted || !one_in(4))
        return "";
    const bool is_state = strcmp(attribute, "state_file") == 0;
    const double first_s = one_in(4) ? 0 : uniform(0, 0.1), second_s = first_s + uniform(0.001, 0.04);
    const char *name = TEXT("profile-%d.txt", files++);
    scratch_file(name, TEXT("%.9f %.9g\n%.9f %.9g\nLOOPAFTER %.9f\n", first_s, is_state ? 0 : uniform(low, high),
                            second_s, is_state ? 1 : uniform(low, high), uniform(0.03, 0.3)));
    return TEXT("%s='%s'", attribute, name);
}

/* Hosts of unequal speeds and cores. Each way between two of them crosses up to five links of any kind. */
static const char *random_platform(bool has_profiles, bool has_failures) {
    const int hosts = 2 + gg_random_below(&dice, 6), links = 1 + gg_random_below(&dice, 10);
    g_autoptr(GString) xml = g_string_new(OPENING);
    g_string_append(xml, "<zone id='z' routing='Full'>\n");
    for (int i = 0; i < hosts; i++) {
        const double speed = uniform(3e8, 2e9);
        const int cores = 1 + gg_random_below(&dice, 2);
        const char *slowing = maybe_profile(has_profiles, "speed_file", 0.2, 1);
        g_string_append_printf(xml, "<host id='h%d' speed='%.0ff' core='%d' %s %s/>\n", i, speed, cores, slowing,
                               maybe_profile(has_failures, "state_file", 0, 1));
    }
    const char **policies = NEW(const char *, links);
    for (int k = 0; k < links; k++) {
        policies[k] = PICK("SHARED", "SPLITDUPLEX", "SPLITDUPLEX", "FATPIPE");
        const bool can_fail = has_failures && strcmp(policies[k], "SPLITDUPLEX") != 0; /* SimGrid aborts on that */
        const double bandwidth = uniform(2e5, 3e6), latency_s = one_in(6) ? 0 : uniform(0.0001, 0.008);
        const char *congestion = maybe_profile(has_profiles, "bandwidth_file", 2e5, 3e6);
        g_string_append_printf(xml, "<link id='l%d' bandwidth='%.0fBps' latency='%.9fs' sharing_policy='%s' %s %s/>\n",
                               k, bandwidth, latency_s, policies[k], congestion,
                               maybe_profile(can_fail, "state_file", 0, 1));
    }
    for (int pair = 0; pair < hosts * hosts; pair++) {
        if (pair / hosts == pair % hosts)
            continue;
        g_string_append_printf(xml, "<route src='h%d' dst='h%d' symmetrical='NO'>", pair / hosts, pair % hosts);
        for (int hops = 1 + gg_random_below(&dice, 5); hops > 0; hops--) {
            const int k = gg_random_below(&dice, links);
            g_string_append_printf(xml, "<link_ctn id='l%d' %s/>", k,
                                   strcmp(policies[k], "SPLITDUPLEX") ? ""
                                                                      : PICK("direction='UP'", "direction='DOWN'"));
        }
        g_string_append(xml, "</route>\n");
    }
    g_string_append(xml, "</zone></platform>\n");
    scratch_file("platform.xml", xml->str);
    return "kind: platform, platform: platform.xml";
}

static const char *random_access(void) {
    const char *latency = PICK("0", "3.1ms", "{uniform: [0, 10ms]}");
    return TEXT("kind: access, latency: %s, uplink: {uniform: [2Mbps, 20Mbps]}, downlink: {uniform: [2Mbps, %s]}",
                latency, PICK("20Mbps", "200Mbps"));
}

static const char *random_faults(int agents) {
    const char *text = "";
    for (int count = 1 + gg_random_below(&dice, 3); count > 0; count--) {
        const int agent = gg_random_below(&dice, agents);
        const double from_ms = uniform(0, 200), until_ms = from_ms + uniform(1, 100);
        const char *what = PICK(TEXT("agent: %d", agent), TEXT("partition: [%d]", agent));
        text = TEXT("%s{%s, from: %.6fms, %s}, ", text, what, from_ms,
                    PICK(TEXT("until: %.6fms", until_ms), "mttf: 100ms, mttr: 20ms"));
    }
    return text;
}

/* Steps are given, and times are drawn from continuous ranges, so that no two events tie by more than chance. */
static const char *random_scenario(int seed, const char *network, bool has_faults) {
    const int agents = 3 + gg_random_below(&dice, 10);
    const char *algorithm = PICK("gossip", "gossip", "gossip", "ad-psgd", "centralized");
    const char *graph = PICK("ring", "complete", "star", "erdos-renyi, probability: 0.5");
    const char *loss =
        has_faults ? PICK("loss: 0", "loss: 0.1", "loss: 0.1, on_loss: resend, resend_after: 171.3ms") : "loss: 0";
    const char *schedule = PICK("kind: sync", "kind: sync", "kind: bounded", "kind: async");
    const double bytes = uniform(200, 8000), compute_ms = uniform(2, 20);
    return TEXT("{seed: %d, topology: {kind: %s, agents: %d}, problem: {kind: consensus}, "
                "algorithm: {kind: %s, step: 0.1}, network: {%s, %s, message_size: %.0fB}, schedule: {%s}, "
                "compute: {time: %.6fms, jitter: 0.3}, faults: [%s], stop: {error: none, rounds: 8, time: 1s}}",
                seed, graph, agents, algorithm, network, loss, bytes, schedule, compute_ms,
                has_faults ? random_faults(agents) : "");
}

/* The largest difference between two runs in a column of times. */
static double column_gap_s(test_run one, test_run other, const char *file, const char *column) {
    const gg_matrix a = csv_column(run_file(one, file), column), b = csv_column(run_file(other, file), column);
    double gap_s = a.rows == b.rows ? 0 : INFINITY;
    for (int row = 0; row < MIN(a.rows, b.rows); row++)
        gap_s = fmax(gap_s, fabs(a.values[row] - b.values[row]));
    return gap_s;
}

static void check_against_simgrid(const char *scenario) {
    static const char *const columns[][2] = {{"trace.csv", "time_s"},
                                             {"events.csv", "time_s"},
                                             {"agents.csv", "computing_s"},
                                             {"agents.csv", "waiting_s"},
                                             {"agents.csv", "down_s"}};
    static const char *const counts[] = {"messages", "delivered", "dropped", "in_flight", "skipped", "timeouts"};
    const test_run ours = RUN_OF(scenario);
    const test_run full = RUN_OF(scenario, "network.transport=flows", "network.simgrid={network/optim: Full}");
    CHECK_CONTAINS(json_string_value(json_object_get(ours.facts, "transport")), "shared");
    CHECK_CONTAINS(json_string_value(json_object_get(full.facts, "transport")), "flows");
    const double time_s = fact(full.facts, "time_s");
    double gap_s = fabs(fact(ours.facts, "time_s") - time_s);
    for (size_t i = 0; i < G_N_ELEMENTS(columns); i++)
        gap_s = fmax(gap_s, column_gap_s(ours, full, columns[i][0], columns[i][1]));
    bool counts_agree = true;
    for (size_t i = 0; i < G_N_ELEMENTS(counts); i++)
        counts_agree &= fact(ours.facts, counts[i]) == fact(full.facts, counts[i]);
    CHECK_THAT(gap_s <= 1e-6 * time_s && counts_agree, "times differ by %g s of %g s, and the counts %s: %s", gap_s,
               time_s, counts_agree ? "agree" : "differ", scenario);
}

/* Seeds the dice for each of `plain` trials, or as many as GOSSIPGRID_TRIALS says. */
static bool next_trial(int seed, int plain, int test) {
    const char *more = g_getenv("GOSSIPGRID_TRIALS");
    dice = gg_random_at((uint64_t)seed, GG_RANDOM_LINKS, (uint64_t)test, 0, 0);
    return seed < (more ? (int)g_ascii_strtoll(more, NULL, 10) : SANITIZED ? plain / 8 : plain);
}

TEST(access_links_give_simgrids_times) {
    for (int seed = 0; next_trial(seed, 100, 0); seed++)
        check_against_simgrid(random_scenario(seed, random_access(), seed % 2));
}

TEST(platforms_give_simgrids_times) {
    for (int seed = 0; next_trial(seed, 100, 1); seed++)
        check_against_simgrid(random_scenario(seed, random_platform(false, false), seed % 2));
}

TEST(profiles_and_failures_give_simgrids_times) {
    for (int seed = 0; next_trial(seed, 100, 2); seed++)
        check_against_simgrid(random_scenario(seed, random_platform(seed % 3 != 0, seed % 3 != 1), seed % 4 == 0));
}

/* A tree has one route between any two hosts, so both ways of routing must give the same run. */
TEST(dijkstra_routes_are_floyds_on_a_tree) {
    enum { HOSTS = 12 };
    static const char *const routings[] = {"Dijkstra", "Floyd"};
    static const char scenario[] = "{topology: {kind: erdos-renyi, agents: 12}, problem: {kind: consensus}, "
                                   "algorithm: {kind: gossip, step: 0.1}, network: {platform: tree.xml}, "
                                   "compute: {jitter: 0.3}, stop: {error: none, rounds: 5}}";
    double times_s[2];
    for (int way = 0; way < 2; way++) {
        const char *hosts = "", *links = "", *routes = "";
        for (int i = 0; i < HOSTS; i++) {
            hosts = TEXT("%s<host id='h%d' speed='1Gf'/>", hosts, i);
            links = TEXT("%s<link id='l%d' bandwidth='%dkBps' latency='%dms'/>", links, i, 20 + 7 * i, 1 + i);
            if (i > 0)
                routes = TEXT("%s<route src='h%d' dst='h%d'><link_ctn id='l%d'/></route>", routes, i, (i - 1) / 2, i);
        }
        scratch_file("tree.xml", TEXT("%s<zone id='z' routing='%s'>%s%s%s</zone></platform>", OPENING, routings[way],
                                      hosts, links, routes));
        times_s[way] = fact(RUN_OF(scenario).facts, "time_s");
        check_against_simgrid(scenario);
    }
    CHECK_NEAR(times_s[0], times_s[1], 1e-12);
}
