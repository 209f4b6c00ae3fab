#include "graph/arcs.h"

#include <string.h>

/* Turns counts at start[1], ..., start[nodes] into offsets, and returns a copy to fill from. */
static int *accumulate(int *start, int nodes) {
    for (int i = 0; i < nodes; i++)
        start[i + 1] += start[i];
    return g_memdup2(start, ((size_t)nodes + 1) * sizeof *start);
}

typedef struct {
    int node, pair;
} half_arc;

/* Fills in the incoming arcs by two stable counting sorts. `pair_of` receives each arc's first pair, and `first_of`
 * each pair's. */
static void sort_arcs(const GArray *pairs, gg_graph *graph, int *in_start, int *in_from, int *pair_of, int *first_of) {
    int nodes = graph->nodes, count = (int)pairs->len, both = !graph->directed;
    const gg_pair *pair = (const gg_pair *)(void *)pairs->data;
    g_autofree int *by_sender = g_new0(int, (size_t)nodes + 1), *by_recipient = g_new0(int, (size_t)nodes + 1);
    for (int p = 0; p < count; p++) {
        by_sender[pair[p].from + 1]++;
        by_sender[pair[p].to + 1] += both;
        by_recipient[pair[p].to + 1]++;
        by_recipient[pair[p].from + 1] += both;
    }
    g_autofree int *next_sent = accumulate(by_sender, nodes), *next_received = accumulate(by_recipient, nodes);
    size_t room = (size_t)by_sender[nodes] + 1;
    g_autofree half_arc *sent = g_new0(half_arc, room), *received = g_new0(half_arc, room);
    for (int p = 0; p < count; p++) {
        sent[next_sent[pair[p].from]++] = (half_arc){pair[p].to, p};
        if (both)
            sent[next_sent[pair[p].to]++] = (half_arc){pair[p].from, p};
    }
    for (int from = 0; from < nodes; from++)
        for (int k = by_sender[from]; k < by_sender[from + 1]; k++)
            received[next_received[sent[k].node]++] = (half_arc){from, sent[k].pair};
    int arcs = 0;
    for (int to = 0; to < nodes; to++) {
        for (int k = by_recipient[to]; k < by_recipient[to + 1]; k++) {
            half_arc arc = received[k];
            if (arc.node != to && (arcs == in_start[to] || in_from[arcs - 1] != arc.node)) {
                in_from[arcs] = arc.node;
                pair_of[arcs++] = arc.pair;
            }
            first_of[arc.pair] = arc.node == to ? -1 : pair_of[arcs - 1];
        }
        in_start[to + 1] = arcs;
    }
    graph->arcs = arcs;
    graph->in_start = in_start;
    graph->in_from = in_from;
}

static void add_outgoing(gg_arena *arena, gg_graph *graph) {
    int *out_start = GG_ARENA_NEW(arena, int, graph->nodes + 1);
    int *out_to = GG_ARENA_NEW(arena, int, graph->arcs), *out_arc = GG_ARENA_NEW(arena, int, graph->arcs);
    for (int arc = 0; arc < graph->arcs; arc++)
        out_start[graph->in_from[arc] + 1]++;
    g_autofree int *next = accumulate(out_start, graph->nodes);
    for (int to = 0; to < graph->nodes; to++)
        for (int arc = graph->in_start[to]; arc < graph->in_start[to + 1]; arc++) {
            int slot = next[graph->in_from[arc]]++;
            out_to[slot] = to;
            out_arc[slot] = arc;
        }
    graph->out_start = out_start;
    graph->out_to = out_to;
    graph->out_arc = out_arc;
}

void gg_topology_assemble(gg_arena *arena, int nodes, bool directed, const GArray *pairs, gg_topology *topology,
                          int *edge_of) {
    int count = (int)pairs->len, most_arcs = directed ? count : 2 * count;
    g_autofree int *own_edge_of = edge_of ? NULL : g_new0(int, (size_t)count + 1);
    edge_of = edge_of ? edge_of : own_edge_of;
    int *arc_edge = GG_ARENA_NEW(arena, int, most_arcs);
    gg_graph *graph = &topology->graph;
    *graph = (gg_graph){.nodes = nodes, .directed = directed};
    sort_arcs(pairs, graph, GG_ARENA_NEW(arena, int, nodes + 1), GG_ARENA_NEW(arena, int, most_arcs), arc_edge,
              edge_of);
    add_outgoing(arena, graph);

    int *from = GG_ARENA_NEW(arena, int, count), *to = GG_ARENA_NEW(arena, int, count), edges = 0;
    for (int p = 0; p < count; p++)
        if (edge_of[p] == p) {
            from[edges] = g_array_index(pairs, gg_pair, p).from;
            to[edges] = g_array_index(pairs, gg_pair, p).to;
            edge_of[p] = edges++;
        } else if (edge_of[p] >= 0) {
            edge_of[p] = edge_of[edge_of[p]];
        }
    for (int arc = 0; arc < graph->arcs; arc++)
        arc_edge[arc] = edge_of[arc_edge[arc]];
    topology->edges = edges;
    topology->from = from;
    topology->to = to;
    topology->arc_edge = arc_edge;
}

int gg_graph_arc(const gg_graph *graph, int from, int to) {
    int low = graph->in_start[to], high = graph->in_start[to + 1];
    while (low < high) {
        int middle = low + (high - low) / 2;
        if (graph->in_from[middle] < from)
            low = middle + 1;
        else
            high = middle;
    }
    return low < graph->in_start[to + 1] && graph->in_from[low] == from ? low : -1;
}

int gg_graph_search(const gg_graph *graph, int start, gg_direction direction, int *hops, int *order) {
    const int *first = direction == GG_FORWARD ? graph->out_start : graph->in_start;
    const int *neighbour = direction == GG_FORWARD ? graph->out_to : graph->in_from;
    memset(hops, -1, (size_t)graph->nodes * sizeof *hops);
    hops[start] = 0;
    order[0] = start;
    int reached = 1;
    for (int done = 0; done < reached && reached < graph->nodes; done++)
        for (int node = order[done], k = first[node]; k < first[node + 1]; k++)
            if (hops[neighbour[k]] < 0) {
                hops[neighbour[k]] = hops[node] + 1;
                order[reached++] = neighbour[k];
            }
    return reached;
}

bool gg_graph_is_connected(const gg_graph *graph, gg_pair *gap) {
    g_autofree int *hops = g_new(int, (size_t)graph->nodes), *order = g_new(int, (size_t)graph->nodes);
    for (int backward = 0; backward <= graph->directed; backward++) {
        if (gg_graph_search(graph, 0, backward ? GG_BACKWARD : GG_FORWARD, hops, order) == graph->nodes)
            continue;
        int missed = 0;
        while (hops[missed] >= 0)
            missed++;
        if (gap)
            *gap = backward ? (gg_pair){missed, 0} : (gg_pair){0, missed};
        return false;
    }
    return true;
}

bool gg_graph_is_circulant(const gg_graph *graph, const double *values) {
    int nodes = graph->nodes, degree = gg_graph_in_degree(graph, 0), wrapped = 0;
    for (int i = 1; i < nodes; i++) {
        if (gg_graph_in_degree(graph, i) != degree)
            return false;
        /* Node 0's last `wrapped` senders come first among node i's. */
        while (wrapped < degree && graph->in_from[degree - 1 - wrapped] + i >= nodes)
            wrapped++;
        for (int k = 0; k < degree; k++) {
            int arc = graph->in_start[i] + k, model = k < wrapped ? degree - wrapped + k : k - wrapped;
            if (graph->in_from[arc] != graph->in_from[model] + i - (k < wrapped ? nodes : 0) ||
                (values && values[arc] != values[model]))
                return false;
        }
    }
    return true;
}
