/* Graphs that are built from a network's delays, and the fastest weights. */
#include "graph/changes.h"
#include "support/studies.h"

static const char BASE[] = "{problem: {kind: consensus}, algorithm: {kind: gradient-tracking}, stop: {distance: 1e-6}}";
static const char DRAWN[] = "network={latency: {uniform: [1ms, 90ms]}}";

static double total_latency_s(const gg_model *model) {
    double total_s = 0;
    for (int arc = 0; arc < model->topology.graph.arcs; arc++)
        total_s += model->network.latency_s[arc];
    return model->topology.graph.directed ? total_s : total_s / 2;
}

static double latency_s(const gg_model *complete, int from, int to) {
    return complete->network.latency_s[gg_graph_arc(&complete->topology.graph, from, to)];
}

/* Tries every order of the agents that are not yet visited. */
static double shortest_tour_s(const gg_model *complete, int at, unsigned visited) {
    double least_s = visited + 1 == 1U << complete->agents ? latency_s(complete, at, 0) : INFINITY;
    for (int next = 1; next < complete->agents; next++)
        if (!(visited >> next & 1))
            least_s =
                fmin(least_s, latency_s(complete, at, next) + shortest_tour_s(complete, next, visited | 1U << next));
    return least_s;
}

static double prims_tree_s(const gg_model *complete) {
    double total_s = 0;
    for (unsigned tree = 1; tree + 1 < 1U << complete->agents;) {
        double least_s = INFINITY;
        int added = 0;
        for (int i = 0; i < complete->agents; i++)
            for (int j = 0; j < complete->agents; j++)
                if (tree >> i & 1 && !(tree >> j & 1) && latency_s(complete, i, j) < least_s)
                    least_s = latency_s(complete, i, added = j);
        tree |= 1U << added;
        total_s += least_s;
    }
    return total_s;
}

TEST(trees_and_tours_are_the_shortest) {
    for (int k = 1; k <= 5; k++) {
        const char *seed = TEXT("seed=%d", k);
        const gg_model *complete = MODEL_OF(BASE, DRAWN, seed, "topology={kind: complete, agents: 9}");
        CHECK_NEAR(total_latency_s(MODEL_OF(BASE, DRAWN, seed, "topology={kind: mst, agents: 9}")),
                   prims_tree_s(complete), 1e-12);
        const gg_model *ring = MODEL_OF(BASE, DRAWN, seed, "topology={kind: shortest-ring, agents: 9}");
        CHECK(ring->topology.edges == 9);
        CHECK_NEAR(total_latency_s(ring), shortest_tour_s(complete, 0, 1), 1e-12);
    }
    const gg_model *one_way = MODEL_OF(BASE, "topology={kind: shortest-ring, directed: true, agents: 3}",
                                       "network.latency={matrix: [[0, 9, 1], [1, 0, 9], [9, 1, 0]], unit: ms}");
    CHECK_NEAR(total_latency_s(one_way), 0.003, 1e-12);
}

TEST(delays_count_the_size_of_a_message) {
    scratch_file("map.csv", "from,to,latency,bandwidth\na,b,2ms,1MBps\nb,c,3ms,1GBps\na,c,4ms,1GBps\n");
    const char *map = "network.path=map.csv", *tree = "topology.kind=mst";
    CHECK(gg_graph_arc(&MODEL_OF(BASE, map, tree)->topology.graph, 0, 1) >= 0);
    CHECK(gg_graph_arc(&MODEL_OF(BASE, map, tree, "network.model_size=1MB")->topology.graph, 0, 1) < 0);
}

TEST(nearest_joins_neighbours_and_then_the_parts) {
    scratch_file("map.csv", "from,to,latency\na,b,1ms\nb,c,2ms\nc,d,50ms\nd,e,1ms\ne,f,2ms\n");
    const gg_model *model = MODEL_OF(BASE, "network.path=map.csv", "topology={kind: nearest, degree: 2}");
    CHECK(model->topology.edges == 7);
    CHECK_NEAR(total_latency_s(model), 0.006 + 0.050 + 0.006, 1e-12);
}

TEST(physical_follows_the_map_past_empty_sites) {
    scratch_file("map.csv", "from,to,latency\na,b,1ms\nb,c,2ms\nc,d,5ms\nd,e,1ms\n");
    const gg_graph *graph =
        &MODEL_OF(BASE, "network={path: map.csv, placement: [e, a, c, a]}", "topology.kind=physical")->topology.graph;
    CHECK(graph->arcs == 6 && gg_graph_arc(graph, 0, 2) >= 0 && gg_graph_arc(graph, 1, 2) >= 0 &&
          gg_graph_arc(graph, 1, 3) >= 0);
    CHECK_CONTAINS(REFUSAL_OF(BASE, "topology.kind=physical"), "needs network.kind: map");
}

TEST(overlays_work_on_every_network_and_at_any_size) {
    const char *const networks[] = {"{kind: access}", "{graph: {agents: 5}}",
                                    TEXT("{platform: %s/platforms/wide-area.xml}", SOURCE_DIR)};
    const char *const kinds[] = {"mst", "shortest-ring", "nearest", "matcha"};
    for (size_t k = 0; k < G_N_ELEMENTS(kinds); k++)
        for (size_t n = 0; n < G_N_ELEMENTS(networks); n++)
            for (int agents = 1; agents < 8; agents += agents == 2 ? 5 : 1)
                CHECK_CONTAINS(status_of(RUN_OF(BASE, TEXT("network=%s", networks[n]),
                                                TEXT("topology={kind: %s, agents: %d}", kinds[k], agents))),
                               "converged");
}

/* The share of the rounds in which the edge is used. */
static double use_of(const gg_topology *topology, int from, int to) {
    int uses = 0;
    for (int k = 0; k < topology->changes->period; k++)
        uses += gg_graph_arc(&topology->changes->phases[k], from, to) >= 0;
    return uses / (double)topology->changes->period;
}

TEST(matcha_spends_its_budget_where_it_helps_most) {
    /* By symmetry, the two edges of a path of three are equally useful. */
    const gg_topology *three =
        &MODEL_OF(BASE, "topology={kind: matcha, among: path, agents: 3, budget: 0.25}")->topology;
    CHECK_NEAR(use_of(three, 0, 1), 0.25, 0.01);
    CHECK_NEAR(use_of(three, 1, 2), 0.25, 0.01);
    /* On a path of four, the middle edge is one matching and the outer edges are the other. With chances p and q the
     * connectivity is p + q - sqrt(p^2 + q^2). The middle edge costs four times as much, so 0.8 p + 0.2 q = 0.3. */
    const gg_topology *path = &MODEL_OF(BASE, "topology={kind: matcha, among: path, agents: 4, budget: 0.3}",
                                        "network.latency={1-2: 4s, default: 1s}")
                                   ->topology;
    double best = 0, best_p = 0;
    for (int k = 125; k < 375; k++) {
        const double p = k / 1000.0, q = (0.3 - 0.8 * p) / 0.2, connectivity = p + q - hypot(p, q);
        best_p = connectivity > best ? p : best_p;
        best = fmax(best, connectivity);
    }
    CHECK_NEAR(use_of(path, 1, 2), best_p, 0.01);
    CHECK_NEAR(0.8 * use_of(path, 1, 2) + 0.2 * use_of(path, 0, 1), 0.3, 0.01);
    const double rate =
        fact(description_of(MODEL_OF(BASE, "topology={kind: matcha, among: hypercube, agents: 8}")), "mixing_rate");
    CHECK(rate > 0.5 && rate < 0.8);
}

static double rate_of(const char *topology, const char *rule) {
    return fact(description_of(MODEL_OF(BASE, topology, TEXT("algorithm.mixing=%s", rule))), "mixing_rate");
}

TEST(the_fastest_weights_have_the_published_rates) {
    /* Boyd, Convex Optimization of Graph Laplacian Eigenvalues, 2006. */
    const char *boyd = "topology.edges=[[0,1],[1,2],[2,3],[0,4],[1,7],[1,3],[4,5],[4,6],[2,6],[3,7],[5,6],[6,7],[1,6]]";
    CHECK_NEAR(rate_of(boyd, "fastest"), 0.643331, 1e-6);
    CHECK_NEAR(rate_of(boyd, "fastest-nonnegative"), 0.680961, 1e-6);
    CHECK(MODEL_OF(BASE, boyd, "algorithm.mixing=fastest-nonnegative")->weights.mixing.nonnegative);
    CHECK_NEAR(rate_of("topology={kind: path, agents: 30}", "fastest"), cos(M_PI / 30), 1e-7);
    CHECK_NEAR(rate_of("topology={kind: star, agents: 12}", "fastest"), 11.0 / 13, 1e-7);
    CHECK_NEAR(rate_of("topology={kind: hypercube, agents: 16}", "fastest"), 3.0 / 5, 1e-7);
    CHECK_NEAR(rate_of("topology={kind: complete, agents: 90}", "fastest"), 0, 1e-12);
    CHECK_CONTAINS(REFUSAL_OF(BASE, "topology.kind=cycle", "algorithm.mixing=fastest"), "undirected");
    CHECK_CONTAINS(REFUSAL_OF(BASE, "topology.agents=2000", "algorithm.mixing=fastest"), "best-constant");
}
