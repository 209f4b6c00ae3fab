/* Generated and listed graphs, their measures, and graphs that change with time. */
#include "graph/arcs.h"
#include "graph/rounds.h"
#include "math/dense.h"
#include "support/graphs.h"

static void check_edges(const char *keys, const char *expected) {
    const char *edges = edges_of(graph_of(keys, NULL).topology);
    CHECK_THAT(strcmp(edges, expected) == 0, "%s gives %s", keys, edges);
}

TEST(small_graphs_have_the_edges_of_their_definitions) {
    check_edges("agents: 4", "0-1 0-3 1-2 2-3");
    check_edges("kind: Circle, agents: 2", "0-1");
    check_edges("kind: complete, agents: 4", "0-1 0-2 0-3 1-2 1-3 2-3");
    check_edges("kind: grid, agents: 7", "0-1 0-3 1-2 1-4 2-5 3-4 3-6 4-5");
    check_edges("kind: grid, agents: 5, columns: 2", "0-1 0-2 1-3 2-3 2-4");
    check_edges("kind: torus, agents: 6", "0-1 0-2 0-3 1-2 1-4 2-5 3-4 3-5 4-5");
    check_edges("kind: path, agents: 3", "0-1 1-2");
    check_edges("kind: star, agents: 4", "0-1 0-2 0-3");
    check_edges("kind: hypercube, agents: 6", "0-1 0-2 0-4 1-3 1-5 2-3 4-5");
    check_edges("kind: exponential, agents: 4, directed: true", "0>1 0>2 1>2 1>3 2>0 2>3 3>0 3>1");
    check_edges("kind: barbell, agents: 6", "0-1 0-2 1-2 2-3 3-4 3-5 4-5");
    check_edges("kind: barbell, agents: 7, bridge: 1", "0-1 0-2 1-2 2-3 3-4 4-5 4-6 5-6");
    check_edges("kind: cycle, agents: 3", "0>1 1>2 2>0");
    check_edges("kind: small-world, agents: 5, degree: 2, rewire: 0", "0-1 0-4 1-2 2-3 3-4");
    check_edges("kind: edges, edges: [[2, 1], [0, 1], [1, 2], [1, 1]]", "0-1 1-2");
    check_edges("kind: edges, edges: []", "");
}

static void check_structure(const gg_topology *topology) {
    const gg_graph *graph = &topology->graph;
    bool sound = graph->arcs == topology->edges * (graph->directed ? 1 : 2) && gg_graph_is_connected(graph, NULL);
    for (int i = 0; i < graph->nodes; i++)
        for (int k = graph->out_start[i]; k < graph->out_start[i + 1]; k++) {
            int to = graph->out_to[k], arc = graph->out_arc[k], edge = topology->arc_edge[arc];
            sound &= to != i && (k == graph->out_start[i] || graph->out_to[k - 1] < to);
            sound &= gg_graph_arc(graph, i, to) == arc && graph->in_from[arc] == i;
            sound &= (topology->from[edge] == i && topology->to[edge] == to) ||
                     (!graph->directed && topology->from[edge] == to && topology->to[edge] == i);
        }
    CHECK_THAT(sound, "%s of %d", topology->kind, graph->nodes);
}

/* By Floyd and Warshall's method, and LAPACK on the normalised Laplacian written out. */
static void check_measures(gg_topology *topology) {
    int n = topology->graph.nodes, diameter = 0, *hops = NEW(int, n *n);
    double *laplacian = NEW(double, n *n), *degree = NEW(double, n), *values = NEW(double, n);
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++) {
            bool there = gg_graph_arc(&topology->graph, i, j) >= 0, back = gg_graph_arc(&topology->graph, j, i) >= 0;
            hops[i * n + j] = i == j ? 0 : there ? 1 : n;
            degree[i] += laplacian[i * n + j] = there || back;
        }
    for (int k = 0; k < n; k++)
        for (int i = 0; i < n; i++)
            for (int j = 0; j < n; j++)
                hops[i * n + j] = MIN(hops[i * n + j], hops[i * n + k] + hops[k * n + j]);
    for (int k = 0; n > 1 && k < n * n; k++) {
        int i = k / n, j = k % n;
        diameter = MAX(diameter, hops[k]);
        laplacian[k] = (i == j) - laplacian[k] / sqrt(degree[i] * degree[j]);
    }
    REQUIRE(gg_dense_eigen_symmetric(n, laplacian, values, NULL));
    json_t *facts = facts_of(topology);
    CHECK_THAT(fact(facts, "diameter") == diameter && json_object_size(facts) == 5, "%s of %d", topology->kind, n);
    CHECK_THAT(fabs(fact(facts, "spectral_gap") / (n > 1 ? values[1] : 1) - 1) < 1e-6, "%s of %d: %g", topology->kind,
               n, fact(facts, "spectral_gap"));
}

TEST(every_generator_is_sound_and_measured_right_at_every_size) {
    g_autoptr(GArray) entries = g_array_new(FALSE, FALSE, sizeof(gg_entry));
    gg_topology_catalog(entries);
    static const int sizes[] = {1, 2, 3, 4, 5, 12, 25, 140};
    for (guint k = 1; k < entries->len; k++) {
        const char *kind = g_array_index(entries, gg_entry, k).kind;
        for (size_t s = 0; !strstr("edges file sequence physical", kind) && s < G_N_ELEMENTS(sizes); s++) {
            gg_topology *topology = graph_of(TEXT("kind: %s, agents: %d", kind, sizes[s]), "auto").topology;
            CHECK(topology->graph.nodes == sizes[s]);
            check_structure(topology);
            check_measures(topology);
        }
    }
}

TEST(wide_graphs_match_the_dense_answer) {
    check_measures(graph_of("kind: erdos-renyi, agents: 300, probability: 0.05", NULL).topology);
    check_measures(graph_of("kind: scale-free, agents: 300, attach: 4", NULL).topology);
}

static void check_gap(const char *keys, double expected) {
    gg_topology *topology = graph_of(keys, NULL).topology;
    double gap = gg_topology_connectivity(topology);
    CHECK_THAT(fabs(gap / expected - 1) < 1e-5 && !topology->estimated, "%s: %.9g, not %.9g", keys, gap, expected);
}

TEST(large_graphs_have_their_known_gaps) {
    check_gap("kind: ring, agents: 100000", 1 - cos(2 * M_PI / 100000));
    check_gap("kind: path, agents: 100000", 1 - cos(M_PI / 99999));
    check_gap("kind: torus, agents: 14400", (1 - cos(2 * M_PI / 120)) / 2);
    check_gap("kind: hypercube, agents: 4096", 2.0 / 12);
    check_gap("kind: star, agents: 10000", 1);
    check_gap("kind: complete, agents: 1000", 1000.0 / 999);
    CHECK(fact(facts_of(graph_of("kind: grid, agents: 10000", NULL).topology), "diameter") == 198);
}

TEST(random_graphs_follow_the_seed_unless_it_is_pinned) {
    for (const char *const *kind =
             LIST("erdos-renyi", "random-regular", "small-world", "scale-free", "geometric", "random-directed");
         *kind; kind++) {
        const char *free_keys = TEXT("kind: %s", *kind), *first = edges_of(try_graph(free_keys, NULL, 1).topology);
        CHECK(strcmp(first, edges_of(try_graph(free_keys, NULL, 1).topology)) == 0);
        CHECK(strcmp(first, edges_of(try_graph(free_keys, NULL, 2).topology)) != 0);
        CHECK(strcmp(first, edges_of(try_graph(TEXT("kind: %s, seed: 1", *kind), NULL, 2).topology)) == 0);
    }
}

TEST(random_graphs_have_the_degrees_asked_for) {
    for (int degree = 2; degree < 20; degree++) {
        json_t *facts = facts_of(graph_of(TEXT("kind: random-regular, agents: 20, degree: %d", degree), NULL).topology);
        CHECK(fact(facts, "degree_min") == degree && fact(facts, "degree_max") == degree);
    }
    double edges = graph_of("kind: erdos-renyi, agents: 200", NULL).topology->edges;
    CHECK(fabs(edges - 0.25 * 19900) < 4 * sqrt(0.25 * 0.75 * 19900));
    const gg_topology *world = graph_of("kind: small-world, agents: 100000", NULL).topology;
    int moved = 0;
    for (int e = 0; e < world->edges; e++)
        moved += (world->to[e] - world->from[e] + 100000) % 100000 > 2;
    CHECK(world->edges == 200000 && fabs(moved - 20000.0) < 4 * sqrt(0.1 * 0.9 * 200000));
    CHECK(graph_of("kind: scale-free, agents: 100", NULL).topology->edges == 1 + 2 * 98);
    CHECK(graph_of("kind: random-directed, probability: 0", NULL).topology->edges == 25);
}

TEST(edges_keep_the_users_order) {
    test_graph graph = graph_of("kind: edges, edges: [[2, 1], [1, 2], [0, 2]]", NULL);
    CHECK(graph.topology->from[0] == 2 && graph.topology->to[0] == 1 && graph.topology->from[1] == 0);
    CHECK_CONTAINS(graph.notes, "1 of the 3 pairs");
    gg_topology star = {0};
    gg_topology_star(test_arena, 3, &star);
    CHECK(strcmp(edges_of(&star), "0-3 1-3 2-3") == 0 && star.arc_edge[gg_graph_arc(&star.graph, 3, 1)] == 1);
}

TEST(bad_graphs_are_refused_with_the_cause) {
    static const char *const cases[][2] = {
        {"kind: rign", "test.yaml:1:18: unknown kind \"rign\" in topology; did you mean \"ring\"?"},
        {"agents: 0", "at least 1"},
        {"kind: complete, agents: 100000", "the limit is 10000000"},
        {"kind: erdos-renyi, agents: 100000", "the limit is 10000000"},
        {"kind: erdos-renyi, agents: 1000, probability: 0.001", "raise probability to about 0.0089"},
        {"kind: erdos-renyi, agents: 3, probability: 0", "none of 10000 random graphs"},
        {"kind: geometric, agents: 1000, radius: 0.001", "raise radius"},
        {"kind: random-regular, degree: 3", "make one of them even"},
        {"kind: small-world, degree: 3", "must be even"},
        {"kind: torus, columns: 4", "do not divide"},
        {"kind: barbell, bridge: 24", "at most 23"},
        {"kind: edges", "needs a list"},
        {"kind: edges, edges: [0, 1]", "must be a pair"},
        {"kind: edges, edges: [[0, -1]]", "at least 0"},
        {"kind: edges, agents: 2, edges: [[0, 2]]", "test.yaml:1:48: there is no agent 2"},
        {"kind: edges, edges: [[0, 1], [2, 3], [3, 4]]", "2 components have sizes 3, 2"},
        {"kind: edges, directed: true, edges: [[0, 1]]", "no path leads from agent 1 to agent 0"},
        {"kind: sequence, graphs: [[[0, 1]], [[2, 3]]]", "together must join"},
        {"kind: random-peer, among: random-peer", "unknown fixed kind"},
        {"kind: random-peer, among: cycle, exchange: pair", "need an undirected graph"},
    };
    for (size_t k = 0; k < G_N_ELEMENTS(cases); k++)
        CHECK_CONTAINS(try_graph(cases[k][0], NULL, 1).refusal, cases[k][1]);
}

/* Per arc: whether it is used in the round. Its two ends must agree. */
static bool *arcs_in_round(const gg_topology *topology, int64_t number) {
    const gg_graph *graph = &topology->graph;
    bool *send = NEW(bool, graph->arcs), *expected = NEW(bool, graph->arcs), agree = true;
    gg_rounds *rounds = gg_rounds_new(test_arena, topology, NULL);
    for (int i = 0; i < graph->nodes; i++)
        gg_rounds_enter(rounds, i, number, send + graph->out_start[i], expected + graph->in_start[i], NULL);
    for (int k = 0; k < graph->arcs; k++)
        agree &= send[k] == expected[graph->out_arc[k]];
    CHECK(agree);
    return expected;
}

TEST(periodic_graphs_take_their_turns) {
    gg_topology *sequence = graph_of("kind: sequence, graphs: [[[0, 1]], [], [[1, 2], [0, 1]]]", NULL).topology;
    gg_topology *shifts = graph_of("kind: one-peer-exponential, agents: 6", NULL).topology;
    CHECK(sequence->longest_gap == 3 && sequence->edges == 2 && shifts->edges == 18);
    for (int number = 1; number <= 7; number++) {
        const bool *used = arcs_in_round(sequence, number);
        CHECK(used[gg_graph_arc(&sequence->graph, 1, 0)] == (number % 3 != 2));
        CHECK(used[gg_graph_arc(&sequence->graph, 1, 2)] == (number % 3 == 0));
        used = arcs_in_round(shifts, number);
        for (int hop = 1; hop <= 4; hop *= 2)
            CHECK(used[gg_graph_arc(&shifts->graph, 3, (3 + hop) % 6)] == (hop == 1 << (number - 1) % 3));
    }
}

/* A node that is asked first draws for itself, and later ones read a table of the whole round. */
TEST(random_peers_do_not_depend_on_the_order_of_asking) {
    const char *const graphs[] = {"exchange: push", "exchange: pair", "exchange: push, among: erdos-renyi, p: 0.3",
                                  "exchange: pair, among: erdos-renyi, p: 0.3"};
    for (size_t k = 0; k < G_N_ELEMENTS(graphs); k++) {
        const gg_topology *topology = graph_of(TEXT("kind: random-peer, agents: 30, %s", graphs[k]), NULL).topology;
        const gg_graph *graph = &topology->graph;
        gg_rounds *rounds = gg_rounds_new(test_arena, topology, NULL);
        bool *send = NEW(bool, graph->arcs), *expected = NEW(bool, graph->arcs), same = true;
        for (int asked = 0; asked < 3000; asked++) {
            const int node = asked * 7 % 30, number = 1 + asked / 30 + (node % 5 == 0 ? 3 * node : 0);
            const int in = graph->in_start[node], out = graph->out_start[node];
            bool sent[30] = {0}, heard[30] = {0};
            gg_rounds_enter(rounds, node, number, send + out, expected + in, NULL);
            gg_rounds_enter(gg_rounds_new(test_arena, topology, NULL), node, number, sent, heard, NULL);
            same &= memcmp(sent, send + out, (size_t)(graph->out_start[node + 1] - out)) == 0 &&
                    memcmp(heard, expected + in, (size_t)(graph->in_start[node + 1] - in)) == 0;
        }
        CHECK_THAT(same, "with %s", graphs[k]);
    }
}

TEST(random_peers_are_single_and_fair) {
    for (int pairs = 0; pairs < 2; pairs++) {
        gg_topology *topology =
            graph_of(TEXT("kind: random-peer, agents: 5, exchange: %s", pairs ? "pair" : "push"), NULL).topology;
        const gg_graph *graph = &topology->graph;
        int last_use = 0, uses = 0;
        for (int number = 1; number <= 2000; number++) {
            const bool *used = arcs_in_round(topology, number);
            int sent = 0;
            for (int k = 0; k < 4; k++) {
                sent += used[graph->out_arc[k]];
                CHECK(!pairs || used[graph->out_arc[k]] == used[k]);
            }
            CHECK(sent == 1 || (pairs && sent == 0));
            uses += used[0];
            last_use = used[0] ? number : last_use;
            CHECK(number - last_use < topology->longest_gap);
        }
        /* Either of a pair may wait, and then gets some offer with chance 1 - (7/8)^4. */
        CHECK_NEAR(uses / 2000.0, pairs ? (1 - pow(7.0 / 8, 4)) / 4 : 0.25, 0.03);
    }
}
