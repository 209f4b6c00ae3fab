/* Networks on which a plausible wrong answer, or an abort, is close at hand. */
#include "network/profile.h"
#include "support/studies.h"

static const char *platform(const char *before, const char *host, const char *link) {
    return scratch_file("platform.xml",
                        TEXT("<?xml version='1.0'?>\n<!DOCTYPE platform SYSTEM \"https://simgrid.org/simgrid.dtd\">\n"
                             "<platform version='4.1'>%s<zone id='z' routing='Full'><host id='a' speed='1Gf'/>"
                             "<host id='b' speed='1Gf' %s/><link id='l' bandwidth='10MBps' latency='1ms' %s/>"
                             "<route src='a' dst='b'><link_ctn id='l'/></route></zone></platform>",
                             before, host, link));
}

static const char PAIR[] =
    "{topology: {agents: 2}, problem: {kind: least-squares}, algorithm: {kind: gradient-tracking},"
    " network: {platform: platform.xml, loss: 1e-12, message_size: 10kB}, stop: {rounds: 3000}}";

static double time_s(test_run run) {
    return fact(run.facts, "time_s");
}

TEST(model_size_scales_with_vectors_and_compression) {
    const char *base =
        "{topology: {agents: 4}, problem: {kind: least-squares, dimension: 100, rows: 400}, stop: {rounds: 2}}";
    const char *size = "network.model_size=40Mb",
               *top = "algorithm={kind: choco-sgd, compression: {kind: top-k, fraction: 0.1}}";
    CHECK(MODEL_OF(base, size, "algorithm.kind=dgd")->network.message_bytes == 5e6);
    CHECK(MODEL_OF(base, size, "algorithm.kind=gradient-tracking")->network.message_bytes == 1e7);
    /* Ten values of 8 bytes and ten positions of 7 bits, against 800 bytes. */
    CHECK(MODEL_OF(base, size, top)->network.message_bytes == 5e6 * 89 / 800);
    CHECK(MODEL_OF(base, size, "algorithm.kind=sgp")->network.message_bytes == 5e6 + 8);

    const char *fixed = "network.message_size=40Mb";
    CHECK_CONTAINS(notes_of(MODEL_OF(base, fixed, top)), "model_size");
    CHECK_CONTAINS(notes_of(MODEL_OF(base, fixed, "algorithm.kind=gradient-tracking")), "model_size");
    CHECK(!strstr(notes_of(MODEL_OF(base, fixed, "algorithm.kind=dgd")), "model_size"));
    CHECK_CONTAINS(REFUSAL_OF(base, size, fixed), "both set the size");
}

static const char PINGS[] =
    "{topology: {path: pings.csv, unit: ms}, problem: {kind: least-squares}, algorithm: {kind: gossip},"
    " network: {message_size: 1kB, bandwidth: 1MBps}, stop: {rounds: 1, error: none}}";

TEST(latencies_of_pairs_hold_with_access_and_with_a_server) {
    scratch_file("pings.csv", "site,a,b,c,d\na,0,40,90,160\nb,40,0,70,120\nc,90,70,0,60\nd,160,120,60,0\n");
    const char *matrix = "network.latency={matrix: pings.csv, unit: ms}", *server = "algorithm.kind=centralized";
    /* The slowest pair's messages have their links to themselves, after 1 ms of computing. */
    CHECK_NEAR(time_s(RUN_OF(PINGS, "network.kind=access")), 0.001 + 0.160 + 0.001, 1e-9);
    CHECK_NEAR(time_s(RUN_OF(PINGS, "network.kind=access", "network.transport=flows")), 0.162, 1e-9);
    CHECK_NEAR(time_s(RUN_OF(PINGS, "network.kind=access", "topology={kind: path, agents: 4}", matrix)), 0.072, 1e-9);
    CHECK_NEAR(time_s(RUN_OF(PINGS, "network.kind=access", "topology={kind: path, agents: 4}",
                             "network.latency={1-2: 50ms, default: 0}")),
               0.052, 1e-9);

    /* No site is further than 90 ms from c. */
    const test_run best = RUN_OF(PINGS, server);
    CHECK_NEAR(time_s(best), 0.001 + 2 * (0.090 + 0.001), 1e-9);
    CHECK_CONTAINS(best.notes, "the server stands at \"c\"");
    CHECK_NEAR(time_s(RUN_OF(PINGS, server, "network.kind=access")), time_s(best), 1e-9);
    CHECK_NEAR(time_s(RUN_OF(PINGS, server, "topology={agents: 4}", matrix)), time_s(best), 1e-9);
    CHECK_NEAR(time_s(RUN_OF(PINGS, server, "network.server=a")), 0.001 + 2 * (0.160 + 0.001), 1e-9);
    CHECK_CONTAINS(REFUSAL_OF(PINGS, server, "network.server=nowhere"), "unknown site \"nowhere\"");
}

TEST(nothing_in_a_file_is_ignored_in_silence) {
    scratch_file("line.csv",
                 "from,to,latency,bandwidth,loss\na,b,10ms,1MBps,0.1\nb,c,20ms,2MBps,0.2\nc,d,5ms,3MBps,0\n");
    const char *line = "{topology: {path: line.csv}, problem: {kind: least-squares}, algorithm: {kind: centralized}}";
    const gg_network *network = &MODEL_OF(line, "network.server=c")->network;
    const int arc = gg_graph_arc(&network->topology->graph, 0, 4);
    CHECK_NEAR(network->latency_s[arc], 0.030, 1e-15);
    CHECK_NEAR(network->channel.loss[arc], 1 - 0.9 * 0.8, 1e-15);
    CHECK(network->links.bandwidth[network->routes.links[network->routes.start[arc]]] == 1e6);
    CHECK_CONTAINS(notes_of(MODEL_OF(line, "network.kind=access")), "edges are not used");
    const char *notes = notes_of(MODEL_OF(line, TEXT("network.platform=%s", platform("", "", ""))));
    CHECK_CONTAINS(notes, "latencies and bandwidths are not used");
    CHECK_CONTAINS(notes, "losses are not used");
}

TEST(stochastic_profiles_are_understood) {
    scratch_file("profile.txt", "STOCHASTIC LOOP\nDET 0.001 UNIF 1e5 1.1e5\n");
    platform("", "", "bandwidth_file='profile.txt'");
    const test_run drawn = RUN_OF(PAIR);
    scratch_file("profile.txt", "0 1e5\n");
    const test_run fixed = RUN_OF(PAIR);
    CHECK_CONTAINS(status_of(drawn), "converged");
    CHECK(fact(drawn.facts, "timeouts") == 0);
    CHECK(time_s(drawn) < time_s(fixed) && time_s(drawn) > time_s(fixed) / 1.15);

    platform("", "speed_file='profile.txt'", "");
    scratch_file("profile.txt", "STOCHASTIC LOOP\nEXP 100 NORM 0.5 0.05\n");
    CHECK_NEAR(MODEL_OF(PAIR)->network.hosts[1].slowness, 1 / 0.2, 1e-12);
    static const char *const refused[][2] = {
        {"STOCHASTIC LOOP\nDET 0.001 DET 0\n", "falls to 0"},
        {"STOCHASTIC LOOP\nDET 1 UNIF 0 1\n", "falls to 0"},
        {"STOCHASTIC LOOP\nDET 1 NORM 1 0.5\n", "line 2 of a profile of \"b\" can give a negative"},
        {"STOCHASTIC LOOP\nNORM 1 1 DET 1\n", "negative"},
        {"STOCHASTIC LOOP\nDET 0 DET 1\n", "never move on"},
        {"0 1\nLOOPAFTER 0\n", "never move on"},
        {"STOCHASTIC\n1 1\n", "two laws"},
        {"2 1\n1 0.5\n", "earlier time"}};
    for (size_t i = 0; i < G_N_ELEMENTS(refused); i++) {
        scratch_file("profile.txt", refused[i][0]);
        CHECK_CONTAINS(REFUSAL_OF(PAIR), refused[i][1]);
    }
}

TEST(state_profiles_tell_when_a_host_has_gone_for_good) {
    CHECK(gg_profile_read("1 0\n2 1\n3 0\n4 0\n", 0).gone_s == 3);
    CHECK(isinf(gg_profile_read("1 0\n2 1\n", 0).gone_s));
    CHECK(isinf(gg_profile_read("1 1\n2 0\nLOOPAFTER 5\n", 0).gone_s));
    CHECK(isinf(gg_profile_read("1 1\n2 0\n", 10).gone_s));
    CHECK(gg_profile_read("1 0\nLOOPAFTER 5\n", 0).gone_s == 1);
    CHECK(gg_profile_read("STOCHASTIC\nDET 1 DET 1\nUNIF 1 2 DET 0\n", 0).gone_s == 3);
    CHECK(gg_profile_read("STOCHASTIC LOOP\nDET 1 DET 0\nUNIF 1 2 DET 1\n", 0).span_s == 3);
    scratch_file("state.txt", "0.5 0\n");
    platform("", "state_file='state.txt'", "");
    const gg_node_host *hosts = MODEL_OF(PAIR)->network.hosts;
    CHECK(isinf(hosts[0].gone_s) && hosts[1].gone_s == 0.5);
}

TEST(naming_a_default_changes_nothing) {
    const char *ring = "{topology: {agents: 4}, network: {latency: 100ms, bandwidth: 1Gbps, message_size: 100MB}, "
                       "stop: {rounds: 1, error: none}}";
    const test_run plain = RUN_OF(ring);
    CHECK_NEAR(time_s(plain), 0.901, 1e-12);
    CHECK(json_equal(plain.facts, RUN_OF(ring, "network.simgrid={network/model: CM02}").facts));
    CHECK(json_equal(plain.facts,
                     RUN_OF(ring, "network.simgrid={network/crosstraffic: no, network/latency-factor: 1.0}").facts));
    CHECK_NEAR(time_s(RUN_OF(ring, "network.simgrid={network/model: CM02, network/latency-factor: 2}")), 1.001, 1e-9);
    platform("", "", "");
    const double unnamed_s = time_s(RUN_OF(PAIR, "stop.rounds=3"));
    CHECK_NEAR(time_s(RUN_OF(PAIR, "stop.rounds=3", "network.simgrid={network/model: CM02}")), unnamed_s, 1e-12);
    platform("<config><prop id='network/model' value='CM02'/></config>", "", "");
    CHECK_NEAR(time_s(RUN_OF(PAIR, "stop.rounds=3")), unnamed_s, 1e-12);
}

TEST(what_simgrid_would_abort_on_or_mistime_is_refused) {
    platform("", "", "");
    static const char *const options[][2] = {{"network/model: SMPI", "SMPI model is not supported"},
                                             {"network/model: IB", "IB model is not supported"},
                                             {"network/bandwidth-factor: 0", "must lie from"},
                                             {"network/latency-factor: -1", "negative"},
                                             {"surf/precision: 0", "must lie from"},
                                             {"maxmin/precision: 10", "must lie from"},
                                             {"maxmin/concurrency-limit: 0", "no flow could"}};
    for (size_t i = 0; i < G_N_ELEMENTS(options); i++)
        CHECK_CONTAINS(REFUSAL_OF(PAIR, TEXT("network.simgrid={%s}", options[i][0])), options[i][1]);
    static const char *const settings[] = {"network/bandwidth-factor' value='-1", "debug/breakpoint' value='1",
                                           "tracing' value='yes"};
    for (size_t i = 0; i < G_N_ELEMENTS(settings); i++) {
        platform(TEXT("<config><prop id='%s'/></config>", settings[i]), "", "");
        CHECK_CONTAINS(REFUSAL_OF(PAIR), "platform.xml:3: ");
    }
    scratch_file("profile.txt", "0.01 1e5\n");
    platform("", "", "sharing_policy='SPLITDUPLEX' state_file='profile.txt'");
    CHECK_CONTAINS(REFUSAL_OF(PAIR), "two one-way links");
    platform("", "", "sharing_policy='WIFI'");
    CHECK_CONTAINS(REFUSAL_OF(PAIR), "the link \"l\" is WIFI");
}

TEST(rounds_too_short_for_simgrid_are_refused_on_a_platform_too) {
    scratch_file("fast.xml", "<?xml version='1.0'?>\n<!DOCTYPE platform SYSTEM \"https://simgrid.org/simgrid.dtd\">\n"
                             "<platform version='4.1'><cluster id='c' prefix='n' suffix='' radical='0-3' speed='1Gf' "
                             "bw='80GBps' lat='100ps'/></platform>");
    CHECK_CONTAINS(
        REFUSAL_OF(
            "{topology: {agents: 4}, compute: {time: 100ps}, problem: {kind: consensus}, algorithm: {kind: gossip},"
            " network: {platform: fast.xml, transport: flows}}"),
        "resolve only 1ns");
}
