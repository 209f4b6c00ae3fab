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
