/* Routing over a physical network. */
#include "support/studies.h"

/* Two sites on each side of a slow link, and a detour from a to d that has more latency than the way through. */
static const char DUMBBELL[] =
    "from,to,latency,bandwidth\na,b,1ms,100MBps\nb,c,10ms,1MBps\nc,d,2ms,100MBps\na,d,20ms,100MBps\n";
static const char BASE[] = "{network: {kind: map, path: map.csv, message_size: 100kB}, problem: {kind: consensus},"
                           " algorithm: {kind: gossip}, stop: {rounds: 1, error: none}}";

static double time_s(test_run run) {
    return fact(run.facts, "time_s");
}

TEST(messages_take_the_route_of_least_latency_and_share_its_links) {
    scratch_file("map.csv", DUMBBELL);
    CHECK_NEAR(time_s(RUN_OF(BASE, "network.placement=[a, d]")), 0.001 + 0.013 + 0.1, 1e-9);
    CHECK_NEAR(time_s(RUN_OF(BASE, "network.placement=[a, d]", "network.access={d: 10kBps, default: 1GBps}")),
               0.014 + 10, 1e-9);
    CHECK_NEAR(time_s(RUN_OF(BASE, "network.placement=[a, d]", "network.bandwidth={c-b: 2MBps, default: 1GBps}")),
               0.014 + 0.05, 1e-9);
    /* Four messages cross the slow link each way. It is busy from the arrival of the first, after 10 ms. */
    const test_run all = RUN_OF(BASE, "topology.kind=complete");
    CHECK_NEAR(time_s(all), 0.001 + 0.010 + 0.4, 1e-9);
    CHECK_CONTAINS(run_file(all, "map_links.csv"), "1,2,0.01,1000000,4,0.4\n");
    CHECK_CONTAINS(run_file(all, "map_sites.csv"), "3,d,,\n");
}

TEST(routes_agree_with_floyd_and_warshall) {
    enum { SITES = 30 };
    const gg_model *model =
        MODEL_OF(BASE, "topology.kind=complete",
                 "network={graph: {kind: small-world, agents: 30}, latency: {uniform: [1ms, 30ms]}}");
    const gg_graph *sites = &model->map->topology.graph;
    double least_s[SITES][SITES];
    for (int i = 0; i < SITES; i++)
        for (int j = 0; j < SITES; j++)
            least_s[i][j] = i == j                          ? 0
                            : gg_graph_arc(sites, i, j) < 0 ? INFINITY
                                                            : model->map->latency_s[gg_graph_arc(sites, i, j)];
    for (int k = 0; k < SITES; k++)
        for (int i = 0; i < SITES; i++)
            for (int j = 0; j < SITES; j++)
                least_s[i][j] = fmin(least_s[i][j], least_s[i][k] + least_s[k][j]);
    const gg_graph *graph = &model->topology.graph;
    for (int arc = 0; arc < graph->arcs; arc++)
        CHECK_NEAR(model->network.latency_s[arc], least_s[graph->in_from[arc]][model->network.receiver[arc]], 1e-12);
}

TEST(simgrid_gives_the_same_times_by_flows_and_on_the_export) {
    const char *grid =
        "{network: {graph: {kind: grid, agents: 9}, latency: {uniform: [1ms, 9ms]}, access: {uniform: [2Mbps, 20Mbps]},"
        " placement: 11, message_size: 10kB}, topology: {kind: exponential}, stop: {rounds: 10, error: none}}";
    const test_run run = RUN_OF(grid);
    CHECK_NEAR(time_s(RUN_OF(grid, "network.transport=flows")), time_s(run), 1e-7);
    SUCCEED("export", scratch_file("grid.yaml", grid), "-o", ".");
    const test_command stock =
        COMMAND(TEXT("%s/baseline", BUILD_DIR), "platform.xml", "deployment.xml",
                scratch_file("edges.csv", run_file(run, "edges.csv")), "10", "1e6", "0", "10000");
    CHECK_NEAR(g_ascii_strtod(stock.out, NULL), time_s(run), 1e-7);
}

TEST(agents_and_a_server_are_placed) {
    scratch_file("map.csv", DUMBBELL);
    CHECK(MODEL_OF(BASE)->agents == 4);
    const gg_model *six = MODEL_OF(BASE, "network.placement=6");
    CHECK(six->agents == 6 && six->map->site[5] == 1);
    const gg_model *named = MODEL_OF(BASE, TEXT("topology.path=%s", scratch_file("overlay.csv", "from,to\nd,b\n")));
    CHECK(named->map->site[0] == 3 && named->map->site[1] == 1);
    unsigned firsts = 0;
    for (int seed = 1; seed <= 20; seed++) {
        const int *site = MODEL_OF(BASE, "network.placement={random: 2}", TEXT("seed=%d", seed))->map->site;
        CHECK(site[0] != site[1]);
        firsts |= 1U << site[0];
        CHECK(MODEL_OF(BASE, "network.placement=random", "network.seed=3", TEXT("seed=%d", seed))->map->site[0] ==
              MODEL_OF(BASE, "network.placement=random", "seed=3")->map->site[0]);
    }
    CHECK(firsts == 15);

    /* Small messages want the middle. Large ones want the side of the slow link on which most agents are. */
    const char *server = "algorithm.kind=centralized", *three = "network.placement=[a, a, b, d]";
    CHECK(MODEL_OF(BASE, server, three, "network.message_size=1B")->map->site[4] == 2);
    CHECK(MODEL_OF(BASE, server, three)->map->site[4] == 1);
    CHECK_NEAR(time_s(RUN_OF(BASE, server, "network.placement=[a]", "network.server=c")), 0.001 + 2 * 0.111, 1e-9);
}

TEST(a_link_that_fails_cuts_every_route_over_it) {
    scratch_file("map.csv", DUMBBELL);
    const char *complete = "topology.kind=complete", *longer = "stop={error: none, time: 3s}";
    const test_run cut = RUN_OF(BASE, complete, longer, "faults=[{link: [c, b], from: 1s, until: 2s}]");
    const test_run split = RUN_OF(BASE, complete, longer, "faults=[{partition: [0, 1], from: 1s, until: 2s}]");
    CHECK(fact(cut.facts, "dropped") > 0);
    CHECK(fact(cut.facts, "dropped") == fact(split.facts, "dropped") &&
          fact(cut.facts, "error") == fact(split.facts, "error"));
    CHECK(fact(RUN_OF(BASE, complete, longer, "faults=[{link: [a, d], from: 1s}]").facts, "dropped") == 0);
    CHECK(fact(RUN_OF(BASE, complete, longer, "faults=[{link: all, mttf: 1s, mttr: 100ms}]").facts, "dropped") > 0);
}

TEST(losses_of_links_add_up_along_a_route) {
    scratch_file("map.csv", "from,to,latency,loss\na,b,1ms,0.1\nb,c,1ms,0.5\n");
    CHECK_NEAR(MODEL_OF(BASE, "network.placement=[a, c]")->network.channel.loss[0], 0.55, 1e-15);
    CHECK(MODEL_OF(BASE, "network.placement=[a, c]", "network.loss=0.2")->network.channel.loss[0] == 0.2);
}

TEST(bad_maps_are_refused_with_their_cause) {
    scratch_file("map.csv", DUMBBELL);
    scratch_file("bare.csv", "from,to,distance\na,b,100\n");
    static const char *const cases[][2] = {{"network={kind: map}", "needs either a file"},
                                           {"network.graph={kind: grid}", "needs either a file"},
                                           {"network={graph: {kind: grid, colums: 3}}", "did you mean \"columns\""},
                                           {"network={graph: {kind: mst}}", "must be fixed"},
                                           {"network={graph: {agents: 1}}", "at least two sites"},
                                           {"network.placement=[a, e]", "unknown site \"e\""},
                                           {"network.placement=everywhere", "placement is in-order"},
                                           {"network.placement=0", "placement"},
                                           {"network.access=0", "access"},
                                           {"network.path=bare.csv", "network.attributes: {distance: km}"},
                                           {"faults=[{link: [a, c]}]", "no link from \"a\" to \"c\""}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        CHECK_CONTAINS(REFUSAL_OF(BASE, cases[i][0]), cases[i][1]);
    CHECK_CONTAINS(REFUSAL_OF(BASE, "network.placement=3", "topology.agents=4"), "placement has 3 agents");
    CHECK_CONTAINS(REFUSAL_OF("faults: [{link: [0, 1]}]"), "needs network.kind: map");
}

TEST(published_maps_run) {
    const char *gaia = shared_path("data/maps/gaia.gml");
    if (!gaia)
        return;
    const char *network = TEXT("network={path: %s, attributes: {distance: km, capacity: bps}, message_size: 1MB, "
                               "placement: [Virginia, California]}",
                               gaia);
    CHECK_NEAR(time_s(RUN_OF(BASE, network)), 0.001 + 3560.859824767453 / 2e5 + 0.008, 1e-9);
    const char *geant = TEXT("network={path: %s}", shared_path("data/topologies/Geant2012.graphml"));
    const test_run run = RUN_OF(BASE, geant, "topology.kind=physical");
    CHECK(fact(run.facts, "agents") == 40 && fact(run.facts, "edges") == 61);
}
