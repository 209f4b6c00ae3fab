#include "graph/rounds.h"

#include "gossipgrid/vector.h"
#include "graph/arcs.h"
#include "graph/changes.h"

/* To learn who picked it, a node must draw the choices of all its senders. Where nodes have many, the choices of a
 * whole round are drawn once and kept in a table, for as many rounds as nodes are likely to be apart. */
enum { MOST_TABLES = 1024, FEW_SENDERS = 4 };

typedef struct {
    int slot;         /* among its recipients, of the one that it picks; -1 for none */
    int first_picker; /* of the nodes that pick it, in ascending order; -1 for none */
    int next_picker;  /* of the node that it picks */
} table_row;

typedef struct {
    int64_t number;
    int64_t drawn; /* choices of this round, without the table. It is filled once they cost as much as it does */
    bool filled;
    table_row *rows; /* per node */
} choice_table;

struct gg_rounds {
    gg_arena *arena;
    const gg_graph *graph;
    const gg_changes *changes;
    const gg_weights *weights;
    choice_table *tables; /* round k has tables[k % table_count] */
    int table_count;
    int *pickers; /* room for the slots of any node's senders */
};

gg_rounds *gg_rounds_new(gg_arena *arena, const gg_topology *topology, const gg_weights *weights) {
    const gg_graph *graph = &topology->graph;
    gg_rounds *rounds = GG_ARENA_NEW(arena, gg_rounds, 1);
    const int table_count = CLAMP(graph->arcs / graph->nodes, 1, MOST_TABLES);
    *rounds = (gg_rounds){.arena = arena,
                          .graph = graph,
                          .changes = topology->changes,
                          .weights = weights,
                          .tables = GG_ARENA_NEW(arena, choice_table, table_count),
                          .table_count = table_count,
                          .pickers = GG_ARENA_NEW(arena, int, graph->nodes)};
    return rounds;
}

/* The slot of the recipient that a node picks, or -1 if it waits to be picked, as it does half of the time in pairs. */
static int draw_choice(const gg_rounds *rounds, int node, int64_t number) {
    gg_random random = gg_random_at(rounds->changes->seed, GG_RANDOM_PEERS, (uint64_t)node, (uint64_t)number, 0);
    const int degree = gg_graph_out_degree(rounds->graph, node);
    if (degree == 0 || (rounds->changes->exchange == GG_EXCHANGE_PAIR && gg_random_bits(&random) & 1))
        return -1;
    return gg_random_below(&random, degree);
}

static int recipient_in(const gg_graph *graph, int node, int slot) {
    return slot < 0 ? -1 : graph->out_to[graph->out_start[node] + slot];
}

static void fill_table(const gg_rounds *rounds, choice_table *table) {
    const gg_graph *graph = rounds->graph;
    if (!table->rows)
        table->rows = GG_ARENA_NEW(rounds->arena, table_row, graph->nodes);
    for (int node = 0; node < graph->nodes; node++)
        table->rows[node] = (table_row){draw_choice(rounds, node, table->number), -1, -1};
    for (int node = graph->nodes - 1; node >= 0; node--) {
        const int picked = recipient_in(graph, node, table->rows[node].slot);
        if (picked >= 0) {
            table->rows[node].next_picker = table->rows[picked].first_picker;
            table->rows[picked].first_picker = node;
        }
    }
    table->filled = true;
}

/* Returns the round's table for a node that is about to use it, or NULL if it should draw for itself. */
static const table_row *table_for(gg_rounds *rounds, int node, int64_t number) {
    const int senders = gg_graph_in_degree(rounds->graph, node);
    choice_table *table = &rounds->tables[number % rounds->table_count];
    if (table->number != number)
        *table = (choice_table){.number = number, .rows = table->rows};
    if (!table->filled && senders > FEW_SENDERS && (table->drawn += senders) >= rounds->graph->nodes)
        fill_table(rounds, table);
    return table->filled ? table->rows : NULL;
}

static int choice_of(const gg_rounds *rounds, const table_row *table, int node, int64_t number) {
    return table ? table[node].slot : draw_choice(rounds, node, number);
}

/* Lists in rounds->pickers the slots of the node's senders that pick it, and returns their number. */
static int list_pickers(gg_rounds *rounds, const table_row *table, int node, int64_t number) {
    const gg_graph *graph = rounds->graph;
    const int first_arc = graph->in_start[node];
    int count = 0;
    if (table) {
        for (int picker = table[node].first_picker; picker >= 0; picker = table[picker].next_picker)
            rounds->pickers[count++] = graph->out_arc[graph->out_start[picker] + table[picker].slot] - first_arc;
        return count;
    }
    for (int arc = first_arc; arc < graph->in_start[node + 1]; arc++)
        if (recipient_in(graph, graph->in_from[arc], draw_choice(rounds, graph->in_from[arc], number)) == node)
            rounds->pickers[count++] = arc - first_arc;
    return count;
}

/* Of the neighbours that pick a waiting node, the slot of the one that it accepts; -1 if there is none. */
static int accepted_by(gg_rounds *rounds, const table_row *table, int node, int64_t number) {
    gg_random random = gg_random_at(rounds->changes->seed, GG_RANDOM_PEERS, (uint64_t)node, (uint64_t)number, 1);
    int accepted = -1;
    for (int k = 0, count = list_pickers(rounds, table, node, number); k < count; k++)
        if (gg_random_below(&random, k + 1) == 0)
            accepted = rounds->pickers[k];
    return accepted;
}

/* The slot of the node's partner, or -1. The graph is undirected, so that is its slot as sender and as recipient. */
static int partner_of(gg_rounds *rounds, const table_row *table, int node, int64_t number) {
    const int slot = choice_of(rounds, table, node, number);
    if (slot < 0)
        return accepted_by(rounds, table, node, number);
    const int picked = recipient_in(rounds->graph, node, slot);
    const bool is_accepted = choice_of(rounds, table, picked, number) < 0 &&
                             recipient_in(rounds->graph, picked, accepted_by(rounds, table, picked, number)) == node;
    return is_accepted ? slot : -1;
}

/* A node and the senders of the round get equal weights. */
static double enter_random_round(gg_rounds *rounds, int node, int64_t number, bool *send, bool *expected,
                                 double *in_weights) {
    const table_row *table = table_for(rounds, node, number);
    int slot, senders;
    if (rounds->changes->exchange == GG_EXCHANGE_PAIR) {
        slot = partner_of(rounds, table, node, number);
        senders = slot >= 0;
        rounds->pickers[0] = slot;
    } else {
        slot = choice_of(rounds, table, node, number);
        senders = list_pickers(rounds, table, node, number);
    }
    if (slot >= 0)
        send[slot] = true;
    const double share = 1.0 / (senders + 1);
    for (int k = 0; k < senders; k++) {
        expected[rounds->pickers[k]] = true;
        if (rounds->weights)
            in_weights[rounds->pickers[k]] = share;
    }
    return share;
}

static double enter_phase(const gg_rounds *rounds, int node, int phase, bool *send, bool *expected,
                          double *in_weights) {
    const gg_graph *graph = rounds->graph, *now = &rounds->changes->phases[phase];
    const gg_mixing *mixing = rounds->weights ? &rounds->weights->phases[phase] : NULL;
    /* The phase's neighbours are among the whole graph's, and both are in ascending order. */
    for (int k = now->out_start[node], slot = 0; k < now->out_start[node + 1]; k++) {
        while (graph->out_to[graph->out_start[node] + slot] != now->out_to[k])
            slot++;
        send[slot] = true;
    }
    for (int arc = now->in_start[node], slot = 0; arc < now->in_start[node + 1]; arc++) {
        while (graph->in_from[graph->in_start[node] + slot] != now->in_from[arc])
            slot++;
        expected[slot] = true;
        if (mixing)
            in_weights[slot] = mixing->arc[arc];
    }
    return mixing ? mixing->self[node] : 0;
}

double gg_rounds_enter(gg_rounds *rounds, int node, int64_t number, bool *send, bool *expected, double *in_weights) {
    const int senders = gg_graph_in_degree(rounds->graph, node), period = rounds->changes->period;
    for (int slot = 0; (slot = gg_next_flag(expected, slot, senders)) < senders; slot++) {
        expected[slot] = false;
        if (rounds->weights)
            in_weights[slot] = 0;
    }
    memset(send, false, (size_t)gg_graph_out_degree(rounds->graph, node));
    return period ? enter_phase(rounds, node, (int)((number - 1) % period), send, expected, in_weights)
                  : enter_random_round(rounds, node, number, send, expected, in_weights);
}
