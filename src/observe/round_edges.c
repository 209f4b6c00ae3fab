#include "observe/round_edges.h"

#include <math.h>

#include "gossipgrid/vector.h"
#include "graph/rounds.h"

enum { FIRST_ROUNDS = 4 };

static void write_row(GString *csv, int64_t round, double from, double to) {
    gg_csv_number(csv, (double)round, ',');
    gg_csv_number(csv, from, ',');
    gg_csv_number(csv, to, '\n');
}

/* Each direction has its own row, since a round may use an undirected link one way only. A round without messages
 * has one row without ends. */
static void write_round(const gg_graph *graph, gg_rounds *all_rounds, int64_t round, GString *csv) {
    g_autofree bool *send = g_new(bool, graph->nodes), *expected = g_new0(bool, graph->nodes);
    const size_t length_before = csv->len;
    for (int node = 0; node < graph->nodes; node++) {
        const int first = graph->out_start[node], degree = graph->out_start[node + 1] - first;
        gg_rounds_enter(all_rounds, node, round, send, expected, NULL);
        for (int slot = 0; (slot = gg_next_flag(send, slot, degree)) < degree; slot++)
            write_row(csv, round, node, graph->out_to[first + slot]);
    }
    if (csv->len == length_before)
        write_row(csv, round, NAN, NAN);
}

void gg_round_edges_write(const gg_topology *topology, const int64_t *rounds, int count, gg_output *output) {
    if (!topology->changes)
        return;
    g_autoptr(gg_arena) arena = gg_arena_new();
    gg_rounds *all_rounds = gg_rounds_new(arena, topology, NULL);
    GString *csv = g_string_append(gg_output_open(output, "round_edges.csv"), "round,from,to\n");
    for (int round = 1; round <= FIRST_ROUNDS; round++)
        write_round(&topology->graph, all_rounds, round, csv);
    g_autoptr(GHashTable) written = g_hash_table_new(g_int64_hash, g_int64_equal);
    for (int i = 0; i < count; i++)
        if (rounds[i] > FIRST_ROUNDS && g_hash_table_add(written, (void *)&rounds[i]))
            write_round(&topology->graph, all_rounds, rounds[i], csv);
}
