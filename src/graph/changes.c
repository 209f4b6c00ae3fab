#include "graph/changes.h"

#include <math.h>

#include "base/limits.h"
#include "graph/kind.h"

/* Sender j picks the node with chance p_j. With K the number of others that do, this gives
 *     p_j E 1/(1 + extra + K) = p_j integral_0^1 t^extra prod_{k != j} (1 - p_k + p_k t) dt.
 * The trapezoid rule in u, where t = exp(-exp(u)), converges exponentially at any degree. */
static void expected_shares(const gg_graph *graph, int node, double activity, int extra, double *shares) {
    const double step = 0.3;
    const int *in = graph->in_from + graph->in_start[node];
    int degree = gg_graph_in_degree(graph, node);
    g_autofree double *p = g_new(double, (size_t)degree + 1);
    for (int k = 0; k < degree; k++) {
        p[k] = activity / gg_graph_out_degree(graph, in[k]);
        shares[k] = 0;
    }
    for (int point = -120; point <= 11; point++) {
        double s = exp(point * step), t = exp(-s), term = step * s * (extra ? t * t : t);
        for (int k = 0; k < degree; k++)
            term *= 1 - p[k] + p[k] * t;
        for (int k = 0; k < degree; k++)
            shares[k] += term * p[k] / (1 - p[k] + p[k] * t);
    }
}

void gg_peers_mean_weights(const gg_topology *topology, double *arc_weights) {
    const gg_graph *graph = &topology->graph;
    bool pairs = topology->changes->exchange == GG_EXCHANGE_PAIR, alike = gg_graph_is_circulant(graph, NULL);
    for (int i = 0; i < (alike ? 1 : graph->nodes); i++)
        expected_shares(graph, i, pairs ? 0.5 : 1, !pairs, arc_weights + graph->in_start[i]);
    for (int arc = 0; alike && arc < graph->arcs; arc++)
        arc_weights[arc] = arc_weights[0];
    /* A pair forms either way round, if the one that is picked waits, and then each takes half. */
    for (int arc = 0; pairs && arc < graph->arcs; arc++) {
        int reverse = graph->out_arc[arc];
        if (arc < reverse)
            arc_weights[arc] = arc_weights[reverse] = (arc_weights[arc] + arc_weights[reverse]) / 4;
    }
}

/* The least chance that an arc is used in a round. */
static double rarest_use(const gg_topology *topology) {
    const gg_graph *graph = &topology->graph;
    double least = 1;
    if (topology->changes->exchange == GG_EXCHANGE_PUSH) {
        for (int i = 0; i < graph->nodes; i++)
            least = fmin(least, 1.0 / MAX(gg_graph_out_degree(graph, i), 1));
        return least;
    }
    g_autofree double *weights = g_new0(double, (size_t)graph->arcs + 1);
    gg_peers_mean_weights(topology, weights);
    for (int arc = 0; arc < graph->arcs; arc++)
        least = fmin(least, 2 * weights[arc]);
    return least;
}

static bool build_random_peer(gg_draft *draft) {
    gg_topology *topology = draft->topology;
    if (!gg_draft_build(draft, "among", "complete", true))
        return false;
    gg_changes *changes = GG_NEW(draft->setup, gg_changes, 1);
    *changes = (gg_changes){.exchange = (gg_exchange)draft->settings.exchange, .seed = gg_setup_seed(draft->setup)};
    if (changes->exchange == GG_EXCHANGE_PAIR && topology->graph.directed)
        return gg_setup_reject(draft->setup, "exchange", "pairs need an undirected graph; use exchange: push");
    topology->changes = changes;
    topology->longest_gap = (int)fmax(1, ceil(log(1e-9) / log1p(-rarest_use(topology))));
    return true;
}

bool gg_draft_assemble_phases(gg_draft *draft, bool directed, const GArray *pairs, const guint *ends, int period) {
    if ((double)period * draft->nodes > GG_MAX_EDGES)
        return gg_setup_reject(draft->setup, "graphs", "%d graphs of %d agents pass the limit of %d for their product",
                               period, draft->nodes, GG_MAX_EDGES);
    gg_graph *phases = GG_NEW(draft->setup, gg_graph, period);
    for (int k = 0; k < period; k++) {
        g_autoptr(GArray) some = gg_pairs_new();
        for (guint p = k ? ends[k - 1] : 0; p < ends[k]; p++)
            g_array_append_val(some, g_array_index(pairs, gg_pair, p));
        gg_draft_assemble(draft, directed, some);
        phases[k] = draft->topology->graph;
    }
    gg_changes *changes = GG_NEW(draft->setup, gg_changes, 1);
    *changes = (gg_changes){.period = period, .phases = phases};
    draft->topology->changes = changes;
    draft->topology->longest_gap = period;
    return gg_draft_assemble(draft, directed, pairs);
}

static bool build_sequence(gg_draft *draft) {
    const gg_node *graphs = draft->settings.graphs;
    if (!graphs || graphs->kind != GG_NODE_LIST || graphs->count == 0)
        return gg_setup_reject(draft->setup, "graphs",
                               "kind: sequence needs a list of edge lists, such as graphs: [[[0, 1]], [[1, 2]]]");
    g_autoptr(GArray) pairs = gg_pairs_new();
    g_autofree guint *ends = g_new(guint, (size_t)graphs->count);
    draft->nodes = (int)MAX(draft->settings.agents, 1);
    for (int k = 0; k < graphs->count; k++) {
        if (!gg_draft_read_pairs(draft, graphs->items[k], pairs))
            return false;
        ends[k] = pairs->len;
    }
    return gg_draft_assemble_phases(draft, draft->settings.directed, pairs, ends, graphs->count) &&
           gg_draft_require_connected(draft, "graphs", "the graphs together must join all agents");
}

static bool build_one_peer_exponential(gg_draft *draft) {
    int period = (int)fmax(1, ceil(log2(draft->nodes)));
    if (!gg_draft_fits(draft, (double)draft->nodes * period))
        return false;
    g_autoptr(GArray) pairs = gg_pairs_new();
    guint ends[32] = {0};
    for (int k = 0; k < period; k++) {
        gg_pairs_add_shift(pairs, draft->nodes, 1 << k);
        ends[k] = pairs->len;
    }
    return gg_draft_assemble_phases(draft, true, pairs, ends, period);
}

static const gg_key sequence_keys[] = {
    {GG_KEY(gg_graph_settings, graphs, NODE, NULL, "Lists of edges, one for each round of the period.")},
    {GG_DIRECTED_KEY},
    {0},
};
static const gg_key random_peer_keys[] = {
    {GG_KEY(gg_graph_settings, among, TEXT, "complete",
            "The kind of graph whose edges are drawn from; its keys apply.")},
    {GG_KEY(gg_graph_settings, exchange, CHOICE, "push",
            "push: each agent sends to one neighbour. pair: some agents form pairs that send both ways."),
     .choices = "push|pair"},
    {0},
};

static const gg_key matcha_keys[] = {
    {GG_KEY(gg_graph_settings, among, TEXT, NULL,
            "The kind of graph that is split into matchings; its keys apply. Left out, it is physical on a map, and "
            "otherwise nearest.")},
    {GG_KEY(gg_graph_settings, budget, REAL, "0.5",
            "The expected delay of a round's matchings, as a share of that of all."),
     .min = 0.01, .max = 1},
    {0},
};

const gg_graph_kind gg_changing_kinds[] = {
    {"sequence", "Changes with time: a list of graphs, one a round, over and over", sequence_keys, build_sequence},
    {"random-peer", "Changes with time: one random neighbour a round", random_peer_keys, build_random_peer, true},
    {"one-peer-exponential", "Changes with time: agent i sends to i + 1, then i + 2, then i + 4, ...", NULL,
     build_one_peer_exponential},
    {"matcha", "Changes with time: random matchings, the most useful most often, within a budget", matcha_keys,
     gg_draft_build_matcha, true},
    {0},
};
