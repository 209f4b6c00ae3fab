/* The scenarios in tests/files: inputs as other programs save them, each with the answer that its author means. */
#include "support/graphs.h"

static const char FOLDER[] = SOURCE_DIR "/tests/files";

/* The scenario's text, with the files of the folder linked into the scratch folder. */
static const char *scenario(const char *name) {
    REQUIRE(COMMAND("sh", "-c", "ln -sf \"$0\"/* .", FOLDER).status == 0);
    return file_text(TEXT("%s/%s.yaml", FOLDER, name));
}

static void check_optimum(const char *text, const char *change, int size, const double *expected) {
    const test_run run = RUN_OF(text, "stop={distance: 1e-9}", change);
    const gg_matrix policies = csv_matrix(run_file(run, "policies.csv"));
    REQUIRE(policies.columns == size + 1);
    for (int k = 0; k < size; k++)
        CHECK_NEAR(policies.values[k + 1], expected[k], 1e-7);
}

static void check_graph(const char *name, int agents, int edges) {
    const json_t *facts = description_of(MODEL_OF(scenario(name)));
    CHECK_THAT(fact(facts, "agents") == agents && fact(facts, "edges") == edges, "%s has %g agents and %g edges", name,
               fact(facts, "agents"), fact(facts, "edges"));
}

TEST(ping_tables_give_their_latencies) {
    scenario("01a");
    for (const char *const *keys =
             LIST("01-order.csv, unit: ms", "10-blank.csv, unit: ms", "10-table.md, unit: ms", "10-units.csv");
         *keys; keys++) {
        const gg_topology *topology = graph_of(TEXT("path: %s", *keys), NULL).topology;
        REQUIRE(topology->edges == 3 && topology->latency_s);
        for (int e = 0; e < 3; e++) {
            const char *ends = TEXT("%s %s", topology->labels[topology->from[e]], topology->labels[topology->to[e]]);
            CHECK_NEAR(topology->latency_s[e],
                       !strstr(ends, "south") ? 0.02
                       : strstr(ends, "east") ? 0.06
                                              : 0.1,
                       1e-15);
        }
    }
}

TEST(the_default_headers_of_pandas_are_not_data) {
    CHECK_CONTAINS(REFUSAL_OF(scenario("02a")), "02-data.csv:1: \"0,1\" may be data");
    CHECK_CONTAINS(REFUSAL_OF(scenario("02a")), "problem.header");
    check_optimum(scenario("02a"), "problem.header=true", 2, (double[]){2, 0});
    CHECK(fact(description_of(MODEL_OF(scenario("02a"), "problem.header=false")), "data_rows") == 4);
    check_graph("02b", 3, 3);
    check_optimum(scenario("02b"), "algorithm={kind: nids}", 1, (double[]){30});
    check_graph("02c", 4, 5);
}

TEST(the_short_header_of_r_leaves_the_row_names_out) {
    const test_run run = RUN_OF(scenario("03"), "stop={rounds: 1}");
    CHECK(g_str_has_prefix(run_file(run, "policies.csv"), "agent,a,c\n"));
}

TEST(igraph_writes_names_without_underscores) {
    check_graph("04b", 3, 3);
    const gg_topology *topology = graph_of("path: 04-igraph.gml", NULL).topology;
    CHECK(topology->latency_s && topology->latency_s[0] == 0.2 && topology->latency_s[2] == 0.2);
    CHECK(topology->loss && topology->loss[0] == 0.1 && topology->loss[2] == 0.1);
}

TEST(no_edge_is_lost_and_none_is_made_up) {
    check_graph("06a", 4, 4);
    check_graph("06b", 4, 4);
    check_graph("07a", 4, 5);
    CHECK(strcmp(edges_of(graph_of("path: 06-header.csv", NULL).topology), "0-1 0-3 1-2 2-3") == 0);
}

/* The rows with m lie on y = x + 2, and those with f on y = x - 1. */
TEST(a_first_column_of_categories_is_a_feature) {
    check_optimum(scenario("07b"), NULL, 3, (double[]){-1, 2, 1});
    check_optimum(scenario("07b"), "problem.intercept=true", 3, (double[]){3, 1, -1});
}

TEST(the_header_of_numpy_names_the_label) {
    check_optimum(scenario("07c"), NULL, 2, (double[]){1, 2});
}

TEST(json_may_escape_a_character_as_two_halves) {
    const test_command check = GOSSIPGRID("check", TEXT("%s/08.json", FOLDER), "--json");
    REQUIRE(check.status == 0);
    CHECK_CONTAINS(check.out, "a\U0001F680");
}

TEST(data_may_have_gaps_and_words_and_be_compressed) {
    CHECK_CONTAINS(REFUSAL_OF(scenario("11a")),
                   "11-missing.csv:2: column 2: the value is missing (\"?\"); set problem.missing");
    CHECK(fact(description_of(MODEL_OF(scenario("11a"), "problem.missing=drop")), "data_rows") == 4);
    CHECK(fact(description_of(MODEL_OF(scenario("11a"), "problem.missing=fill")), "data_rows") == 5);
    CHECK(g_str_has_prefix(run_file(RUN_OF(scenario("11b"), "stop={rounds: 1}"), "policies.csv"),
                           "agent,age,plan=basic,plan=plus\n"));
    const json_t *packed = description_of(MODEL_OF(scenario("11c")));
    CHECK(fact(packed, "data_rows") == 3 && fact(packed, "data_features") == 2);
}

static void check_weather(const char *name, double hours, double first_c) {
    const char *trial = run_file(RUN_OF(scenario(name), "stop={rounds: 1}"), "building.csv");
    const gg_matrix time_h = csv_column(trial, "time_h");
    CHECK_NEAR(time_h.values[time_h.rows - 1], hours, 0.02);
    CHECK_NEAR(csv_column(trial, "outdoor_c").values[0], first_c, 1e-9);
}

TEST(weather_comes_from_noaa_energyplus_and_open_meteo) {
    check_weather("05", 2, 3.1);
    check_weather("12a", 11, 21.5);
    check_weather("12b", 2, 18.5);
}

TEST(graphs_come_from_networkx_and_graphviz) {
    check_graph("13a", 3, 2);
    check_graph("13b", 2, 1);
    check_graph("13c", 3, 2);
}

TEST(rounded_mixing_weights_are_scaled_to_one) {
    CHECK_NEAR(fact(description_of(MODEL_OF(scenario("14a"))), "mixing_rate"), 0, 1e-12);
    /* These rows sum to 0.9999, 1 and 0.9999, and scaling must keep the symmetry that many algorithms need. */
    const test_graph path =
        graph_of("kind: path, agents: 3", "[[0.6666, 0.3333, 0], [0.3333, 0.3334, 0.3333], [0, 0.3333, 0.6666]]");
    CHECK(path.weights->mixing.symmetric);
    CHECK_CONTAINS(try_graph("kind: path, agents: 2", "[[0.5, 0.49], [0.5, 0.5]]", 1).refusal, "sums to 0.99");
    CHECK_CONTAINS(try_graph("kind: path, agents: 2", "[[0.5, 0.4995], [0.5, 0.5]]", 1).refusal, "sums to 0.9995");
}

/* The text of a file that `gossipgrid export` writes for the scenario. */
static const char *exported(const char *text, const char *name) {
    REQUIRE(COMMAND("rm", "-rf", "out").status == 0);
    const test_command export = GOSSIPGRID("export", scratch_file("s.yaml", text), "-o", "out");
    CHECK_THAT(export.status == 0, "%s", export.err);
    return file_text(TEXT("%s/out/%s", scratch_folder(), name));
}

/* The latencies of the edges in ms, in the file's order. */
static const char *latencies_ms(const char *text) {
    exported(text, "topology.graphml");
    const gg_topology *topology = graph_of("path: out/topology.graphml", NULL).topology;
    const char *all = "";
    for (int e = 0; e < topology->edges; e++)
        all = TEXT("%s%s%g", all, e ? " " : "", 1e3 * topology->latency_s[e]);
    return TEXT("[%s]", all);
}

TEST(a_latency_matrix_follows_the_names_of_the_nodes) {
    CHECK_CONTAINS(latencies_ms(scenario("01b")), "[5 6 7]");
    CHECK_NEAR(fact(RUN_OF(scenario("01b")).facts, "time_s"), 0.0243, 1e-4);
    scratch_file("two.txt", "south east\n");
    for (const char *const *matrix =
             LIST("01-order.csv, unit: ms", "10-blank.csv, unit: ms", "10-table.md, unit: ms", "10-units.csv");
         *matrix; matrix++)
        CHECK_CONTAINS(latencies_ms(TEXT("{topology: {path: two.txt}, network: {latency: {matrix: %s}}}", *matrix)),
                       "[60]");
    const char *text = "{topology: {path: two.txt}, network: {latency: {matrix: m.csv}}}";
    scratch_file("m.csv", "from,west,east,south\neast,1ms,,2ms\nsouth,3ms,,\n");
    CHECK_CONTAINS(latencies_ms(text), "[2]");
    scratch_file("m.csv", ",west,east,south\nwest,,1ms,3ms\neast,1ms,,\nsouth,3ms,,\n");
    CHECK_CONTAINS(REFUSAL_OF(text), "has no value from agent");
    CHECK_CONTAINS(REFUSAL_OF(scenario("01b"), "topology.path=two.txt"),
                   "the topology node \"south\" has no row of that name");
}

TEST(a_bare_distance_needs_its_unit) {
    CHECK_CONTAINS(
        REFUSAL_OF(scenario("04a")),
        "04-distance.gml:3: distance is 8000.0, without a unit; give one, as in topology.attributes: {distance: km}");
    CHECK_CONTAINS(latencies_ms("topology: {path: 04-distance.gml, attributes: {distance: km}}"), "[40]");
}

/* A round takes 1 ms to compute, 1 s to send 1 kB at 8 kbit/s, and 10 ms on the way. */
TEST(the_host_bandwidths_of_shadow_are_access_links) {
    CHECK_NEAR(fact(RUN_OF(scenario("04c")).facts, "time_s"), 1.011, 1e-6);
    CHECK_NEAR(fact(RUN_OF(scenario("04c"), "network.bandwidth=16kbps").facts, "time_s"), 0.511, 1e-6);
    CHECK(fact(RUN_OF(scenario("04c"), "algorithm.kind=centralized").facts, "time_s") > 2);
    CHECK_CONTAINS(notes_of(MODEL_OF(scenario("04c"), "network.kind=links")), "only network.kind: access");
}

TEST(attributes_that_the_run_does_not_need_block_nothing) {
    CHECK_CONTAINS(latencies_ms(scenario("09a")), "[5]");
    check_graph("09b", 2, 1);
    CHECK_CONTAINS(REFUSAL_OF(scenario("09b"), "network={}"), "capacity is 50000000.0, without a unit");
    CHECK_CONTAINS(latencies_ms("topology: {path: 09-plane.gml, attributes: {dist: km}}"), "[2.5]");
    scratch_file("bad.csv", "from,to,latency,bandwidth,loss\na,b,-1,fast,7\n");
    const char *text = "{topology: {path: bad.csv}, network: {latency: 1ms, bandwidth: 1Mbps, loss: 0}}";
    CHECK_CONTAINS(REFUSAL_OF(text), "(accepted)");
    CHECK_CONTAINS(REFUSAL_OF(text, "network.loss=file"), "loss is \"7\"");
    CHECK_CONTAINS(REFUSAL_OF(text, "network={kind: platform, platform: 14-platform.xml, loss: 0}"), "(accepted)");
}

/* The hosts of the agents and then of any server, where the deployment has these actors. */
static const char *hosts_of(const char *actors, const char *algorithm) {
    scratch_file("own.xml", TEXT("<platform version='4.1'>%s</platform>", actors));
    const char *text = TEXT("{topology: {agents: 2}, problem: {kind: consensus}, algorithm: {kind: %s}, network: "
                            "{kind: platform, platform: 14-platform.xml, deployment: own.xml}}",
                            algorithm);
    const char *all = "", *deployment = exported(text, "deployment.xml");
    for (const char *host = deployment; (host = strstr(host, "host=\"")); host++)
        all = TEXT("%s%.2s", all, host + strlen("host=\""));
    return TEXT("[%s]", all);
}

TEST(a_deployment_may_have_its_own_function_names) {
    const char *deployment = exported(scenario("14b"), "deployment.xml");
    CHECK_CONTAINS(deployment, "host=\"n2\" function=\"agent\"><argument value=\"0\"/>");
    CHECK_CONTAINS(deployment, "host=\"n0\" function=\"agent\"><argument value=\"1\"/>");
    CHECK_CONTAINS(hosts_of("<actor host='n1' function='w'><argument value='2'/></actor><actor host='n3' "
                            "function='w'><argument value='1'/></actor>",
                            "gossip"),
                   "[n3n1]");
    CHECK_CONTAINS(
        hosts_of("<actor host='n1' function='w'/><actor host='n0' function='master'/><actor host='n3' function='w'/>",
                 "centralized"),
        "[n1n3n0]");
    CHECK_CONTAINS(REFUSAL_OF(scenario("14b"), "topology.agents=3"), "2 actors for the scenario's 3 agents");
}

TEST(an_unknown_key_lists_the_keys_of_the_chosen_kind) {
    CHECK(
        g_str_has_suffix(REFUSAL_OF("problem: {kind: consensus, zzzzzz: 1}"), "kind, seed, values, dimension, noise"));
    CHECK(g_str_has_suffix(REFUSAL_OF("topology: {zzzzzz: 1}"), "choose from kind, agents, seed"));
    CHECK_CONTAINS(REFUSAL_OF("topology: {path: x, zzzzzz: 1}"), "format, directed, component");
    CHECK(!strstr(REFUSAL_OF("network: {zzzzzz: 1}"), "uplink"));
}

/* One step of size 1 from 0 puts each agent at its own value. */
TEST(rows_for_agents_follow_the_names_of_the_nodes) {
    scratch_file("net", "Oslo Rome\nRome Bern\n");
    scratch_file("v.csv", "city,value\nBern,3\nOslo,1\nRome,2\n");
    const char *text = "{topology: {path: net}, problem: {kind: consensus, values: v.csv}, algorithm: {kind: dgd, "
                       "step: 1}, stop: {rounds: 1}}";
    const double *by_name = csv_matrix(run_file(RUN_OF(text), "policies.csv")).values;
    CHECK(by_name[1] == 1 && by_name[3] == 2 && by_name[5] == 3);
    const test_run in_order = RUN_OF(text, "problem.values={path: v.csv, match: position}");
    CHECK(csv_matrix(run_file(in_order, "policies.csv")).values[1] == 3);
    scratch_file("v.csv", "Bern,Oslo,Rome\n3,1,2\n");
    CHECK(csv_matrix(run_file(RUN_OF(text), "policies.csv")).values[1] == 1);
    scratch_file("v.csv", "city,value\nBonn,3\nOslo,1\nRome,2\n");
    CHECK_CONTAINS(REFUSAL_OF(text), "the topology node \"Bern\" has no row of that name");
}
