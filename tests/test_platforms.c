/* SimGrid's platform and deployment files, in and out. */
#include "base/output.h"
#include "model/model.h"
#include "support/studies.h"

static const char *xml(const char *name, const char *body) {
    return scratch_file(name,
                        TEXT("<?xml version='1.0'?>\n<!DOCTYPE platform SYSTEM \"https://simgrid.org/simgrid.dtd\">\n"
                             "<platform version=\"4.1\">\n%s\n</platform>\n",
                             body));
}

/* Two hosts and one link, with further attributes for host b and for the link. */
static void pair(const char *host, const char *link) {
    xml("platform.xml",
        TEXT("<zone id='z' routing='Full'><host id='a' speed='1Gf'/><host id='b' %s/>\n"
             "<link id='l' sharing_policy='FATPIPE' %s/><route src='a' dst='b'><link_ctn id='l'/></route></zone>",
             host, link));
}

static const char PAIR[] =
    "{topology: {agents: 2}, network: {kind: platform, platform: platform.xml, message_size: 1kB},"
    " compute: {time: 10ms}, stop: {error: none, rounds: 10}}";
static const char HOST[] = "speed='1Gf'", LINK[] = "bandwidth='1MBps' latency='4ms'";

/* The uniform numbers behind each agent's first 30 compute times. */
static const char *jitter_draws(const gg_model *model) {
    g_autoptr(GString) text = g_string_new(NULL);
    for (int agent = 0; agent < model->agents; agent++) {
        gg_random random = gg_random_at(model->seed, GG_RANDOM_JITTER, (uint64_t)agent, 0, 0);
        for (int round = 0; round < 30; round++)
            gg_csv_number(text, gg_random_uniform(&random), '\n');
    }
    return scratch_file("draws.txt", text->str);
}

/* The time of a plain mailbox program, in stock SimGrid, on what the scenario exports. */
static void check_against_mailboxes(const char *scenario) {
    gg_error error = {0};
    g_autoptr(gg_output) files = gg_output_new();
    gg_model *model = MODEL_OF(scenario, "stop={error: none, rounds: 30}");
    CHECK_THAT(gg_network_export(&model->network, files, &error), "%s", error.message);
    for (guint i = 0; i < files->files->len; i++) {
        const gg_output_file *file = files->files->pdata[i];
        scratch_file(file->name, file->text->str);
    }
    test_run run = RUN_OF(scenario, "stop={error: none, rounds: 30}");
    test_command plain =
        COMMAND(TEXT("%s/baseline", BUILD_DIR), "platform.xml", "deployment.xml",
                scratch_file("edges.csv", run_file(run, "edges.csv")), "30", "1e6", TEXT("%g", model->timing.jitter),
                TEXT("%.0f", model->network.message_bytes), jitter_draws(model));
    CHECK_THAT(plain.status == 0, "%s", plain.err);
    CHECK_THAT(fabs(fact(run.facts, "time_s") - g_ascii_strtod(plain.out, NULL)) <
                   1e-9 * fmax(1, fact(run.facts, "time_s")),
               "%.17g against %s for %s", fact(run.facts, "time_s"), plain.out, scenario);
    test_run again = RUN_OF(scenario, "stop={error: none, rounds: 30}",
                            "network={kind: platform, platform: platform.xml, deployment: deployment.xml}",
                            TEXT("network.message_size=%.0fB", model->network.message_bytes));
    CHECK_NEAR(fact(again.facts, "time_s"), fact(run.facts, "time_s"), 1e-9);
}

TEST(times_match_a_plain_mailbox_program) {
    const char *const networks[] = {
        "{latency: {uniform: [1ms, 50ms]}, bandwidth: {uniform: [2Mbps, 9Mbps]}}",
        "{kind: access, latency: {uniform: [0, 20ms]}, uplink: {0: 50kbps}, downlink: 300kbps}",
        "{kind: access, simgrid: {network/model: LV08}}",
        TEXT("{platform: %s/platforms/cluster.xml}", SOURCE_DIR),
        TEXT("{platform: %s/platforms/two-sites.xml}", SOURCE_DIR),
        TEXT("{platform: %s/platforms/wide-area.xml}", SOURCE_DIR)};
    for (size_t i = 0; i < G_N_ELEMENTS(networks); i++)
        check_against_mailboxes(
            TEXT("{topology: {kind: erdos-renyi, agents: 14, probability: 0.4}, network: %s}", networks[i]));
}

TEST(times_match_it_with_jitter_and_unequal_links_on_every_transport) {
    static const char *const networks[] = {
        "latency: {uniform: [0.1ms, 3ms]}, bandwidth: {uniform: [20Mbps, 90Mbps]}",
        "kind: access, latency: {uniform: [0.1ms, 3ms]}, uplink: {uniform: [2Mbps, 20Mbps]},"
        " downlink: {uniform: [2Mbps, 20Mbps]}",
        "platform: " SOURCE_DIR "/platforms/two-sites.xml"};
    for (int seed = 0; seed < 12; seed++)
        check_against_mailboxes(TEXT("{seed: %d, topology: {kind: erdos-renyi, agents: 12, probability: 0.4},"
                                     " compute: {jitter: 0.6}, network: {%s, message_size: 1kB, transport: %s}}",
                                     seed, networks[seed % 3], seed % 2 ? "auto" : "flows"));
}

TEST(simgrids_own_platforms_run) {
    static const char *const names[] = {"data/platforms/small_platform.xml", "data/platforms/g5k.xml"};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        const char *path = shared_path(names[i]);
        if (!path)
            return;
        const char *scenario =
            TEXT("{topology: {kind: grid, agents: 12}, network: {kind: platform, platform: %s}}", path);
        CHECK_CONTAINS(status_of(RUN_OF(scenario)), "converged");
        check_against_mailboxes(scenario);
    }
}

TEST(hosts_have_their_speed_and_are_shared) {
    pair("speed='250Mf'", LINK);
    CHECK_NEAR(fact(RUN_OF(PAIR).facts, "time_s"), 10 * 0.040 + 0.005, 1e-9);
    xml("both.xml", "<actor host='a' function='agent'><argument value='1'/></actor>"
                    "<actor host='a' function='agent'><argument value='0'/></actor>");
    test_run run = RUN_OF(PAIR, "network.deployment=both.xml");
    CHECK_NEAR(fact(run.facts, "time_s"), 10 * 0.020, 1e-4);
    CHECK_CONTAINS(run_file(run, "agents.csv"), "\n1,,a,");
    run = RUN_OF(PAIR, "topology.agents=4", "faults=[{host: b, from: 50ms, until: 60ms}]");
    CHECK_CONTAINS(run_file(run, "events.csv"), ",crash,1,\n0.05");
    CHECK_CONTAINS(run_file(run, "events.csv"), ",crash,3,\n");
}

TEST(profiles_slow_hosts_and_take_them_down_on_time) {
    scratch_file("half.txt", "0 0.5\n");
    pair("speed='1Gf' speed_file='half.txt'", LINK);
    CHECK_NEAR(fact(RUN_OF(PAIR).facts, "time_s"), 10 * 0.020 + 0.005, 1e-9);
    check_against_mailboxes(TEXT("{topology: {agents: 2}, network: {platform: %s}}",
                                 scratch_file("mine.xml", file_text(TEXT("%s/platform.xml", scratch_folder())))));

    /* Off from the start, and again while it waits, with nothing else to stop SimGrid's clock. */
    scratch_file("state.txt", "0 0\n0.5 1\n1.012 0\n1.013 1\n3 0\n20 1\n");
    pair("speed='1Gf' state_file='state.txt'", LINK);
    test_run run = RUN_OF(PAIR, "stop={error: none, time: 30s}", "network.message_size=1MB");
    const gg_matrix down = csv_column(run_file(run, "agents.csv"), "down_s");
    CHECK(down.values[0] == 0);
    CHECK_NEAR(down.values[1], 0.5 + 0.001 + 17, 1e-9);
    run = RUN_OF(PAIR, "stop={error: none, time: 30s}", "topology.agents=1",
                 TEXT("network.deployment=%s",
                      xml("one.xml", "<actor host='b' function='agent'><argument value='0'/></actor>")));
    CHECK_NEAR(fact(run.facts, "computing_s"), 30 - 17.501, 1e-9);

    scratch_file("gone.txt", "0.05 0\n");
    pair("speed='1Gf' state_file='gone.txt'", LINK);
    CHECK_CONTAINS(status_of(RUN_OF(PAIR, "topology.agents=1", "network.deployment=one.xml")), "stalled");

    scratch_file("outage.txt", "0.012 0\n0.2 1\n");
    pair(HOST, TEXT("%s state_file='outage.txt'", LINK));
    run = RUN_OF(PAIR, "stop={distance: 1e-8}");
    CHECK_CONTAINS(status_of(run), "converged");
    CHECK_CONTAINS(run_file(run, "events.csv"), "0.012,link_down,0,1");
    CHECK_CONTAINS(run_file(run, "events.csv"), "rejoin");
}

TEST(simgrid_writes_a_paje_trace_of_our_flows) {
    pair(HOST, LINK);
    const char *scenario = scratch_file("pair.yaml", PAIR);
    SUCCEED("run", scenario, "-o", "out", "--no-report", "--cfg=tracing:yes");
    CHECK_CONTAINS(stored_text("out/runs/0/simgrid.trace"), "bandwidth_used");
    CHECK_CONTAINS(REFUSED("run", scenario, "--cfg=tracing:yes", "--cfg=tracing/actor:yes"), "traces actors");
}

TEST(bad_platforms_are_refused_with_their_cause) {
    scratch_file("zero.txt", "1 0\n");
    scratch_file("garbled.txt", "one two\n");
    static const char *const cases[][3] = {
        {"speed='0f'", LINK, "platform.xml:4: host \"b\" has speed \"0f\""},
        {HOST, "bandwidth='0Bps'", "platform.xml:5: link \"l\" has bandwidth \"0Bps\""},
        {HOST, "bandwidth='1MBps' latency='-1ms'", "not negative"},
        {"speed='1Gf' state_file='absent.txt'", LINK, "the profile \"absent.txt\" is missing"},
        {"speed='1Gf' speed_file='zero.txt'", LINK, "falls to 0"},
        {"speed='1Gf' state_file='garbled.txt'", LINK, "line 1 of a profile of \"b\""},
        {HOST, "bandwidth='1MBps' latency_file='zero.txt'", "latency profile"},
        {"speed='1 parsec'", LINK, "parsec"},
        {"speed='1Gf' colour='red'", LINK, "colour"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        pair(cases[i][0], cases[i][1]);
        CHECK_CONTAINS(REFUSAL_OF(PAIR), cases[i][2]);
    }
    static const char *const zones[][2] = {
        {"<zone id='z' routing='Magic'><host id='a' speed='1Gf'/></zone>", "routing"},
        {"<zone id='z' routing='Full'><host id='a' speed='1Gf'/><host id='b' speed='1Gf'/></zone>", "no route from"},
        {"<zone id='z' routing='Floyd'><host id='a' speed='1Gf'/><host id='b' speed='1Gf'/></zone>", "route"},
        {"<zone id='z' routing='Full'><host id='a' speed='1Gf'/>", "platform.xml"},
        {"<zone id='z' routing='Full'></zone>", "has no hosts"}};
    for (size_t i = 0; i < G_N_ELEMENTS(zones); i++) {
        xml("platform.xml", zones[i][0]);
        CHECK_CONTAINS(REFUSAL_OF(PAIR), zones[i][1]);
    }
    scratch_file("platform.xml", "hosts: 3");
    CHECK_CONTAINS(REFUSAL_OF(PAIR), "not a SimGrid XML file");
}

TEST(bad_deployments_are_refused_with_their_cause) {
    static const char *const cases[][2] = {
        {"<actor host='moon' function='agent'><argument value='1'/></actor>", "d.xml:5: the host \"moon\" is not in"},
        {"<actor host='b' function='agent'><argument value='0'/></actor>", "agent 0 is placed twice"},
        {"<actor host='b' function='agent'><argument value='2'/></actor>", "there is no agent \"2\""},
        {"<actor host='b' function='worker'/>", "does not say which agent it is"},
        {"<actor host='b' function='agent'/>", "which agent it is"},
        {"", "agent 1 of the scenario's 2 is not placed"}};
    pair(HOST, LINK);
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        xml("d.xml", TEXT("<actor host='a' function='agent'><argument value='0'/></actor>\n%s", cases[i][0]));
        CHECK_CONTAINS(REFUSAL_OF(PAIR, "network.deployment=d.xml"), cases[i][1]);
    }
}

static double first_step(const json_t *facts) {
    return json_matrix(json_object_get(facts, "step_scale")).values[0];
}

TEST(automatic_steps_know_a_platforms_delays) {
    static const char *const algorithms[] = {"admm-tracking", "ad-psgd"};
    xml("platform.xml", "<zone id='z' routing='Full'><host id='a' speed='1Gf'/><host id='b' speed='1Gf'/>"
                        "<link id='l' sharing_policy='SPLITDUPLEX' bandwidth='10Mbps' latency='50.3ms'/>"
                        "<route src='a' dst='b'><link_ctn id='l' direction='UP'/></route></zone>");
    for (size_t i = 0; i < G_N_ELEMENTS(algorithms); i++) {
        const char *scenario =
            TEXT("{topology: {agents: 2}, algorithm: {kind: %s}, schedule: {kind: async}, stop: {rounds: 400}}",
                 algorithms[i]);
        test_run links = RUN_OF(scenario, "network.latency=50.3ms"),
                 platform = RUN_OF(scenario, "network.platform=platform.xml");
        CHECK_NEAR(fact(platform.facts, "error") / fact(links.facts, "error"), 1, 1e-6);
        CHECK_NEAR(first_step(description_of(MODEL_OF(scenario, "network.platform=platform.xml"))),
                   first_step(links.facts), 1e-9);
    }
}

TEST(a_platforms_own_settings_hold) {
    xml("platform.xml",
        "<config><prop id='network/TCP-gamma' value='800'/></config>"
        "<zone id='z' routing='Full'><host id='a' speed='1Gf'/><host id='b' speed='1Gf'/>"
        "<link id='l' bandwidth='1MBps' latency='4ms'/><route src='a' dst='b'><link_ctn id='l'/></route></zone>");
    /* The window lets 800 bytes through per round trip of 8 ms. */
    CHECK_NEAR(fact(RUN_OF(PAIR).facts, "time_s"), 10 * (0.010 + 0.004 + 0.010), 1e-9);
}
