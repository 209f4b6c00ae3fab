/* Mixing rules, their spectra and their stationary weights. */
#include "graph/rounds.h"
#include "math/dense.h"
#include "support/graphs.h"

#define TD0_GRAPH "kind: edges, directed: true, edges: [[0, 1], [1, 2], [2, 3], [3, 0], [0, 2], [0, 3]]"

static double *dense_round(test_graph graph, int64_t number) {
    const gg_graph *arcs = &graph.topology->graph;
    int n = arcs->nodes;
    double *w = NEW(double, n *n), *row = NEW(double, n);
    gg_rounds *rounds = graph.topology->changes ? gg_rounds_new(test_arena, graph.topology, graph.weights) : NULL;
    bool *send = NEW(bool, n), *expected = NEW(bool, n);
    for (int i = 0; i < n; i++) {
        const gg_mixing *mixing = &graph.weights->mixing;
        for (int arc = arcs->in_start[i]; arc < arcs->in_start[i + 1]; arc++)
            row[arc - arcs->in_start[i]] = rounds ? 0 : mixing->arc[arc];
        w[i * n + i] = rounds ? gg_rounds_enter(rounds, i, number, send, expected, row) : mixing->self[i];
        for (int arc = arcs->in_start[i]; arc < arcs->in_start[i + 1]; arc++)
            w[i * n + arcs->in_from[arc]] = row[arc - arcs->in_start[i]];
    }
    return w;
}

/* The spectral radius of W - 1 u, for any u that sums to 1, is the second largest modulus. */
static double dense_rate(int n, double *w) {
    for (int k = 0; k < n * n; k++)
        w[k] -= 1.0 / n;
    return gg_dense_spectral_radius(n, w);
}

static double rate_of(const char *keys, const char *mixing) {
    return gg_weights_spectrum(graph_of(keys, mixing).weights).rate;
}

static const char *yaml_of(const json_t *value) {
    return gg_arena_keep(test_arena, json_dumps(value, 0), free);
}

TEST(rules_reproduce_the_published_rates) {
    const char *path = shared_path("data/published/mixing.json");
    if (!path)
        return;
    const json_t *cases = json_object_get(json_file(path), "cases");
    const json_t *eight = json_array_get(cases, 0), *wheel = json_array_get(cases, 1);
    const char *keys = TEXT("kind: edges, edges: %s", yaml_of(json_object_get(eight, "edges")));
    static const char *const rules[][2] = {{"local-degree", "metropolis_1_over_max_degree"},
                                           {"max-degree", "max_degree"},
                                           {"best-constant", "best_constant"},
                                           {"metropolis", "metropolis_1_over_1_plus_max_degree"}};
    for (int k = 0; k < 4; k++) {
        CHECK_NEAR(rate_of(keys, rules[k][0]), fact(json_object_get(eight, "computed_rho"), rules[k][1]), 1e-12);
        if (k < 3)
            CHECK_NEAR(rate_of(keys, rules[k][0]), fact(json_object_get(eight, "published_rho"), rules[k][1]), 5e-5);
    }
    CHECK_NEAR(rate_of(TEXT("kind: edges, edges: %s", yaml_of(json_object_get(wheel, "edges"))),
                       yaml_of(json_object_get(wheel, "published_W"))),
               fact(json_object_get(wheel, "published_rho"), "fmmc"), 1e-12);
}

TEST(the_directed_case_has_its_weights_and_rate) {
    const json_t *expected = json_file(SOURCE_DIR "/tests/cases/td0.expected.json");
    gg_weights *weights = graph_of(TD0_GRAPH, "auto").weights;
    double pi[4];
    gg_weights_stationary(weights, NULL, pi);
    for (size_t i = 0; i < 4; i++)
        CHECK_NEAR(pi[i], json_number_value(json_array_get(json_object_get(expected, "stationary_weights"), i)), 1e-14);
    CHECK_NEAR(gg_weights_spectrum(weights).rate, fact(expected, "mixing_rate"), 1e-13);
    CHECK(!weights->mixing.column_stochastic && !weights->mixing.symmetric && weights->mixing.nonnegative);
}

TEST(every_method_agrees_with_the_dense_matrix) {
    static const char *const cases[][2] = {
        {"kind: ring", "auto"},
        {"kind: exponential, directed: true", "auto"},
        {"kind: star", "best-constant"},
        {"kind: grid", "uniform"},
        {"kind: grid, agents: 150", "metropolis"},
        {"kind: grid, agents: 150", "best-constant"},
        {"kind: path, agents: 150", "local-degree"},
        {"kind: scale-free, agents: 300, attach: 5", "uniform"},
        {"kind: random-directed", "max-degree"},
    };
    for (size_t k = 0; k < G_N_ELEMENTS(cases); k++) {
        test_graph graph = graph_of(cases[k][0], cases[k][1]);
        double rate = dense_rate(graph.topology->graph.nodes, dense_round(graph, 1));
        CHECK_THAT(fabs((1 - gg_weights_spectrum(graph.weights).rate) / (1 - rate) - 1) < 1e-6, "%s", cases[k][0]);
        CHECK(!graph.weights->estimated);
    }
    test_graph large = graph_of("kind: random-directed, agents: 401, probability: 0.004", "auto");
    CHECK_NEAR(gg_weights_spectrum(large.weights).rate, dense_rate(401, dense_round(large, 1)), 2e-3);
    CHECK(large.weights->estimated);
}

TEST(large_graphs_have_their_known_spectra) {
    gg_spectrum grid = gg_weights_spectrum(graph_of("kind: grid, agents: 10000", "max-degree").weights);
    CHECK_NEAR((1 - grid.second) / (0.5 - 0.5 * cos(M_PI / 100)), 1, 1e-6);
    CHECK_NEAR(grid.smallest, -cos(M_PI / 100), 1e-9);
    gg_spectrum path = gg_weights_spectrum(graph_of("kind: path, agents: 100000", "metropolis").weights);
    CHECK_NEAR((1 - path.rate) / (2 - 2 * cos(M_PI / 100000)) * 3, 1, 1e-5);
    CHECK_NEAR(path.smallest, -1.0 / 3, 1e-8);
    CHECK_NEAR(rate_of("kind: cycle, agents: 10000", "auto"), cos(M_PI / 10000), 1e-14);
}

/* The largest entry of pi W - pi, relative to the mean weight, with W restricted to `up` by hand. */
static double imbalance(test_graph graph, const bool *up) {
    const gg_graph *arcs = &graph.topology->graph;
    const gg_mixing *mixing = &graph.weights->mixing;
    int n = arcs->nodes;
    double *pi = NEW(double, n), *moved = NEW(double, n), sum = 0, worst = 0;
    gg_weights_stationary(graph.weights, up, pi);
    for (int i = 0; i < n; i++) {
        double row = mixing->self[i];
        for (int arc = arcs->in_start[i]; arc < arcs->in_start[i + 1]; arc++)
            row += !up || up[arcs->in_from[arc]] ? mixing->arc[arc] : 0;
        for (int arc = arcs->in_start[i]; arc < arcs->in_start[i + 1]; arc++)
            moved[arcs->in_from[arc]] += !up || up[arcs->in_from[arc]] ? pi[i] * mixing->arc[arc] / row : 0;
        moved[i] += !up || up[i] ? pi[i] * mixing->self[i] / row : 0;
        sum += pi[i];
    }
    for (int i = 0; i < n; i++)
        worst = fmax(worst, fabs(moved[i] - pi[i]));
    CHECK_NEAR(sum, 1, 1e-12);
    return worst * n;
}

TEST(stationary_weights_are_stationary) {
    static const char *const cases[][2] = {{"kind: grid", "metropolis"},
                                           {"kind: scale-free", "uniform"},
                                           {"kind: cycle", "auto"},
                                           {"kind: random-directed", "auto"},
                                           {"kind: random-directed, agents: 1000, probability: 0.003", "auto"}};
    bool up[1000];
    for (int i = 0; i < 1000; i++)
        up[i] = i != 3;
    for (size_t k = 0; k < G_N_ELEMENTS(cases); k++) {
        test_graph graph = graph_of(cases[k][0], cases[k][1]);
        CHECK_THAT(imbalance(graph, NULL) < 1e-10 && imbalance(graph, up) < 1e-10, "%s", cases[k][0]);
    }
}

TEST(a_slowly_mixing_directed_graph_still_gets_exact_weights) {
    g_autoptr(GString) edges = g_string_new("0 2500\n");
    for (int i = 0; i < 5000; i++)
        g_string_append_printf(edges, "%d %d\n", i, (i + 1) % 5000);
    scratch_file("chord.txt", edges->str);
    CHECK(imbalance(graph_of("kind: file, path: chord.txt, directed: true", "auto"), NULL) < 1e-10);
}

TEST(a_matrix_is_read_inline_or_from_a_file) {
    scratch_file("w.csv", "0,5;0,5;0\r\n0,3333333;0,3333333;0,3333333\r\n0;0,25;0,75\r\n");
    const double *w = dense_round(graph_of("kind: path, agents: 3", "w.csv"), 1);
    static const double expected[] = {0.5, 0.5, 0, 1.0 / 3, 1.0 / 3, 1.0 / 3, 0, 0.25, 0.75};
    for (int k = 0; k < 9; k++)
        CHECK_NEAR(w[k], expected[k], 1e-15);
    gg_mixing mixing = graph_of("kind: path, agents: 2", "[[1.5, -0.5], [-0.5, 1.5]]").weights->mixing;
    CHECK(mixing.symmetric && mixing.column_stochastic && !mixing.nonnegative);
    mixing = graph_of("kind: cycle, agents: 3", "auto").weights->mixing;
    CHECK(!mixing.symmetric && mixing.column_stochastic);
    CHECK_CONTAINS(graph_of("kind: ring, agents: 6", "max-degree").notes, "periodic");
    CHECK(!*graph_of("kind: ring, agents: 5", "max-degree").notes);
}

TEST(bad_weights_are_refused_with_the_cause) {
    static const char *const cases[][3] = {
        {"agents: 2", "metroplis", "did you mean \"metropolis\""},
        {"agents: 2", "w.csv", "there is no file"},
        {"agents: 3", "[[1, 0], [0, 1]]", "is 2 x 2, but 3 agents"},
        {"agents: 2", "[[0.5, 0.5], [0.5, 0.25]]", "test.yaml:2:34: mixing is not row-stochastic: the row of agent 1"},
        {"agents: 2", "[[1, 0], [0.5, 0.5]]", "not irreducible: no path of nonzero weights leads from agent 1"},
        {"kind: cycle, agents: 3", "[[0.5, 0.5, 0], [0, 0.5, 0.5], [0.5, 0, 0.5]]", "no edge from 1 to 0"},
        {"kind: cycle", "metropolis", "needs an undirected graph"},
        {"kind: random-peer", "best-constant", "needs a fixed graph"},
        {"kind: random-peer", "max-degree", "must be uniform"},
    };
    for (size_t k = 0; k < G_N_ELEMENTS(cases); k++)
        CHECK_CONTAINS(try_graph(cases[k][0], cases[k][1], 1).refusal, cases[k][2]);
}

/* W_last ... W_first */
static double *product_of(test_graph graph, int first, int last) {
    int n = graph.topology->graph.nodes;
    double *product = dense_round(graph, first);
    for (int number = first + 1; number <= last; number++) {
        double *next = NEW(double, n *n);
        gg_dense_product(GG_AB, n, n, n, 1, dense_round(graph, number), product, 0, next);
        product = next;
    }
    return product;
}

TEST(periodic_weights_follow_their_product) {
    test_graph exact = graph_of("kind: one-peer-exponential, agents: 8", "auto");
    const double *average = product_of(exact, 2, 4);
    for (int k = 0; k < 64; k++)
        CHECK_NEAR(average[k], 0.125, 1e-15);
    CHECK(gg_weights_spectrum(exact.weights).rate == 0 && exact.weights->mixing.column_stochastic);

    test_graph uneven =
        graph_of("kind: sequence, directed: true, graphs: [[[0, 1], [2, 1]], [[1, 2]], [[2, 0], [0, 1]]]", "auto");
    CHECK_NEAR(gg_weights_spectrum(uneven.weights).rate, cbrt(dense_rate(3, product_of(uneven, 1, 3))), 1e-12);
    double pi[3];
    gg_weights_stationary(uneven.weights, NULL, pi);
    const double *from[] = {product_of(uneven, 1, 200), product_of(uneven, 2, 200), product_of(uneven, 3, 200)};
    for (int i = 0; i < 3; i++)
        CHECK_NEAR(pi[i], (from[0][i] + from[1][i] + from[2][i]) / 3, 1e-13);
}

TEST(random_peers_have_the_stated_mean_weights) {
    enum { ROUNDS = 4000 };
    for (int pairs = 0; pairs < 2; pairs++) {
        test_graph graph =
            graph_of(TEXT("kind: random-peer, among: grid, agents: 7, exchange: %s", pairs ? "pair" : "push"), "auto");
        double mean[49] = {0};
        for (int number = 1; number <= ROUNDS; number++) {
            const double *w = dense_round(graph, number);
            for (int k = 0; k < 49; k++)
                mean[k] += w[k] / ROUNDS;
        }
        for (int i = 0; i < 7; i++)
            for (int j = 0; j < 7; j++) {
                int arc = gg_graph_arc(&graph.topology->graph, j, i);
                const gg_mixing *stated = &graph.weights->mixing;
                CHECK_NEAR(mean[i * 7 + j], i == j ? stated->self[i] : arc < 0 ? 0 : stated->arc[arc], 0.015);
            }
        CHECK(graph.weights->mixing.symmetric == pairs && graph.weights->mixing.column_stochastic == pairs);
    }
    /* Every leaf of a star pushes to the hub. */
    CHECK_NEAR(graph_of("kind: random-peer, among: star, agents: 1000", "auto").weights->mixing.arc[0], 1e-3, 1e-12);
}
