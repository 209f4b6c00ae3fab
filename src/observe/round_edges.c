#include "observe/round_edges.h"

#include <math.h>

enum { FIRST_ROUNDS = 4 };

static void write_row(GString *csv, int64_t round, double from, double to) {
    gg_csv_number(csv, (double)round, ',');
    gg_csv_number(csv, from, ',');
    gg_csv_number(csv, to, '\n');
}

/* Each direction has its own row, since a round may use an undirected link one way only. A round without messages
 * has one row without ends. */
static void write_round(const gg_topology *topology, int64_t round, GString *csv) {
    const gg_graph *graph = &topology->graph;
    g_autofree bool *send = g_new(bool, graph->nodes), *expected = g_new(bool, graph->nodes);
    const size_t length_before = csv->len;
    for (int node = 0; node < graph->nodes; node++) {
        gg_topology_at_round(topology, node, round, send, expected);
        for (int arc = graph->out_start[node]; arc < graph->out_start[node + 1]; arc++)
            if (send[arc - graph->out_start[node]])
                write_row(csv, round, node, graph->out_to[arc]);
    }
    if (csv->len == length_before)
        write_row(csv, round, NAN, NAN);
}

void gg_round_edges_write(const gg_topology *topology, const int64_t *rounds, int count, gg_output *output) {
    if (!topology->changes)
        return;
    GString *csv = g_string_append(gg_output_open(output, "round_edges.csv"), "round,from,to\n");
    for (int round = 1; round <= FIRST_ROUNDS; round++)
        write_round(topology, round, csv);
    g_autoptr(GHashTable) written = g_hash_table_new(g_int64_hash, g_int64_equal);
    for (int i = 0; i < count; i++)
        if (rounds[i] > FIRST_ROUNDS && g_hash_table_add(written, (void *)&rounds[i]))
            write_round(topology, rounds[i], csv);
}
