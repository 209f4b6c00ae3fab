#include "report/drawing.h"

#include <math.h>

#include "base/limits.h"
#include "base/units.h"

enum { FROM, TO, ROUND };
enum { LABEL, LATITUDE, LONGITUDE };

/* Numbers the nodes to draw in `node_of`, breadth first from agent 0; the rest keep -1. */
static void choose_nearest(gg_arena *scratch, const gg_sheet *edges, int all_nodes, int *node_of, gg_drawing *drawing) {
    /* Each node's ends of edges as a linked list, counted from 1. End 2e + 1 is edge e's `from`. */
    int *first = GG_ARENA_NEW(scratch, int, all_nodes), *next = GG_ARENA_NEW(scratch, int, 2 * (size_t)edges->rows + 1);
    for (int end = 2 * edges->rows; end > 0; end--) {
        int agent = (int)edges->numbers[(end - 1) % 2][(end - 1) / 2];
        next[end] = first[agent];
        first[agent] = end;
    }
    node_of[0] = drawing->nodes++;
    for (int node = 0; node < drawing->nodes; node++)
        for (int end = first[drawing->agent[node]]; end && drawing->nodes < GG_MOST_NODES_DRAWN; end = next[end]) {
            int other = (int)edges->numbers[end % 2][(end - 1) / 2];
            if (node_of[other] < 0) {
                drawing->agent[drawing->nodes] = other;
                node_of[other] = drawing->nodes++;
            }
        }
}

static void place(gg_arena *scratch, const gg_archive *results, int run, gg_drawing *drawing) {
    gg_sheet agents = gg_sheet_read(scratch, results, run, "agents.csv", "$label,?latitude,?longitude");
    double *latitude = GG_ARENA_NEW(scratch, double, drawing->nodes);
    double *longitude = GG_ARENA_NEW(scratch, double, drawing->nodes);
    for (int node = 0; node < drawing->nodes; node++) {
        int agent = drawing->agent[node];
        bool listed = agent < agents.rows, located = listed && agents.numbers[LATITUDE] && agents.numbers[LONGITUDE];
        latitude[node] = located ? agents.numbers[LATITUDE][agent] : NAN;
        longitude[node] = located ? agents.numbers[LONGITUDE][agent] : NAN;
        drawing->named |=
            listed && *agents.texts[agent] && !g_str_equal(agents.texts[agent], gg_number_text(agent).text);
        drawing->labels[node] = agent == drawing->agents ? "server"
                                : listed && *agents.texts[agent]
                                    ? gg_arena_printf(results->arena, "%s", agents.texts[agent])
                                    : gg_arena_printf(results->arena, "%d", agent);
    }
    gg_layout_nodes(&(gg_layout_graph){drawing->nodes, drawing->edges, drawing->from, drawing->to, latitude, longitude},
                    drawing->points);
}

gg_drawing gg_drawing_of(const gg_archive *results, int run) {
    gg_arena *arena = results->arena;
    g_autoptr(gg_arena) scratch = gg_arena_new();
    const json_t *facts = gg_archive_facts(results, run);
    double agents = gg_fact_number(facts, "agents");
    if (!(agents >= 1 && agents <= GG_MAX_AGENTS) || !gg_archive_has(results, run, "edges.csv"))
        return (gg_drawing){0};
    gg_sheet edges = gg_sheet_read(scratch, results, run, "edges.csv", "from,to");
    gg_drawing drawing = {(int)agents, edges.rows, json_is_true(json_object_get(facts, "directed"))};
    int all_nodes = drawing.agents;
    for (int e = 0; e < edges.rows; e++)
        for (int end = FROM; end <= TO; end++) {
            int node = gg_sheet_index(&edges, end, e, drawing.agents + 1);
            if (node < 0) {
                gg_archive_damaged(results, run, "edges.csv", e + 2, "there is no such agent");
                return (gg_drawing){0};
            }
            all_nodes = MAX(all_nodes, node + 1);
        }
    drawing.agent = GG_ARENA_NEW(arena, int, GG_MOST_NODES_DRAWN);
    drawing.labels = GG_ARENA_NEW(arena, const char *, GG_MOST_NODES_DRAWN);
    drawing.points = GG_ARENA_NEW(arena, gg_point, GG_MOST_NODES_DRAWN);
    int *node_of = GG_ARENA_NEW(scratch, int, all_nodes);
    for (int i = 0; i < all_nodes; i++)
        node_of[i] = all_nodes > GG_MOST_NODES_DRAWN ? -1 : (drawing.agent[drawing.nodes++] = i);
    if (!drawing.nodes)
        choose_nearest(scratch, &edges, all_nodes, node_of, &drawing);

    int *from = drawing.from = GG_ARENA_NEW(scratch, int, edges.rows);
    int *to = drawing.to = GG_ARENA_NEW(scratch, int, edges.rows);
    for (int e = 0; e < edges.rows; e++) {
        from[drawing.edges] = node_of[(int)edges.numbers[FROM][e]];
        to[drawing.edges] = node_of[(int)edges.numbers[TO][e]];
        drawing.edges += from[drawing.edges] >= 0 && to[drawing.edges] >= 0;
    }
    place(scratch, results, run, &drawing);

    int64_t among = drawing.edges;
    drawing.edges = MIN(drawing.edges, GG_MOST_EDGES_DRAWN);
    drawing.from = GG_ARENA_NEW(arena, int, drawing.edges);
    drawing.to = GG_ARENA_NEW(arena, int, drawing.edges);
    for (int e = 0; e < drawing.edges; e++) {
        drawing.from[e] = from[e * among / drawing.edges];
        drawing.to[e] = to[e * among / drawing.edges];
    }
    return drawing;
}

gg_sheet gg_round_edges_read(gg_arena *arena, const gg_archive *results, int run) {
    return gg_sheet_read(arena, results, run, "round_edges.csv", "from,to,round");
}

gg_drawing gg_drawing_at_round(gg_arena *arena, const gg_drawing *whole, const gg_sheet *round_edges, double round) {
    gg_drawing drawing = *whole;
    int first = 0, end;
    while (first < round_edges->rows && round_edges->numbers[ROUND][first] != round)
        first++;
    for (end = first; end < round_edges->rows && round_edges->numbers[ROUND][end] == round;)
        end++;
    drawing.all_edges = end > first && whole->nodes >= whole->agents ? 0 : -1;
    drawing.edges = 0;
    drawing.from = GG_ARENA_NEW(arena, int, end - first);
    drawing.to = GG_ARENA_NEW(arena, int, end - first);
    if (drawing.all_edges < 0)
        return drawing;
    const int nodes = whole->nodes;
    g_autofree bool *sends = g_new0(bool, (size_t)nodes *(size_t)nodes);
    for (int row = first; row < end; row++) {
        int from = gg_sheet_index(round_edges, FROM, row, nodes), to = gg_sheet_index(round_edges, TO, row, nodes);
        if (from >= 0 && to >= 0)
            sends[from * nodes + to] = true;
    }
    for (int arc = 0; arc < nodes * nodes; arc++)
        drawing.directed |= sends[arc] && !sends[arc % nodes * nodes + arc / nodes];
    for (int from = 0; from < nodes; from++)
        for (int to = drawing.directed ? 0 : from; to < nodes; to++)
            if (sends[from * nodes + to] && drawing.all_edges++ < GG_MOST_EDGES_DRAWN) {
                drawing.from[drawing.edges] = from;
                drawing.to[drawing.edges++] = to;
            }
    return drawing;
}
