#include "network/sites.h"

#include <math.h>

#include "base/units.h"
#include "network/kind.h"

/* On a larger map, only this many sites are tried for a server. */
enum { MOST_SITES_TRIED = 1000, SITES_SAMPLED = 64 };

void gg_map_prepare(gg_arena *arena, gg_map *map) {
    const int sites = map->topology.graph.nodes;
    const char *const *labels = map->topology.labels;
    const char **names = GG_ARENA_NEW(arena, const char *, sites + 1);
    g_autoptr(GHashTable) taken = g_hash_table_new(g_str_hash, g_str_equal);
    for (int i = 0; i < sites; i++) {
        names[i] = labels ? labels[i] : gg_arena_printf(arena, "%d", i);
        while (g_hash_table_contains(taken, names[i]))
            names[i] = gg_arena_printf(arena, "%s (%d)", names[i], i);
        g_hash_table_add(taken, (void *)names[i]);
    }
    map->names = names;
    map->paths = gg_paths_new(arena, &map->topology, map->latency_s);
    map->scratch = GG_ARENA_NEW(arena, int, sites);
}

static int ascending(const void *one, const void *other) {
    const double a = *(const double *)one, b = *(const double *)other;
    return (a > b) - (a < b);
}

static const double *fill_gaps(gg_setup *setup, const double *given, int edges) {
    g_autofree double *known = g_new(double, (size_t)edges);
    int count = 0;
    for (int edge = 0; edge < edges; edge++)
        if (!isnan(given[edge]))
            known[count++] = given[edge];
    if (count == edges)
        return given;
    qsort(known, (size_t)count, sizeof *known, ascending);
    const double median = known[(count - 1) / 2];
    double *filled = GG_NEW(setup, double, edges);
    for (int edge = 0; edge < edges; edge++)
        filled[edge] = isnan(given[edge]) ? median : given[edge];
    gg_setup_note(setup, "the file gives no bandwidth for %d of its %d links, which get the median of the others, %s",
                  edges - count, edges, gg_quantity_text(median, GG_KEY_BANDWIDTH).text);
    return filled;
}

bool gg_map_read_bandwidth(gg_setup *setup, gg_map *map) {
    const gg_key key = gg_bandwidth_key("bandwidth");
    const gg_node *given = gg_setup_given(setup, "bandwidth");
    gg_file_values file = gg_file_bandwidth(&map->topology);
    if (file.values && gg_spread_takes_file(given, file))
        file.values = fill_gaps(setup, file.values, map->topology.edges);
    map->bandwidth = gg_spread_over_arcs(setup, given, &key, &map->topology, file);
    return map->bandwidth != NULL;
}

bool gg_map_read_loss(gg_setup *setup, gg_map *map) {
    const gg_key key = gg_loss_key();
    const gg_file_values file = gg_file_loss(&map->topology);
    if (!(file.values || file.fault) || !gg_spread_takes_file(gg_setup_given(setup, "loss"), file))
        return true;
    map->loss = gg_spread_over_arcs(setup, NULL, &key, &map->topology, file);
    return map->loss != NULL;
}

int gg_map_find_site(gg_setup *setup, const gg_map *map, const gg_node *name) {
    const int sites = map->topology.graph.nodes;
    if (name->kind != GG_NODE_SCALAR) {
        gg_setup_reject_at(setup, name, "expected one site, such as \"%.80s\"", map->names[0]);
        return -1;
    }
    for (int i = 0; i < sites; i++)
        if (strcmp(name->text, map->names[i]) == 0)
            return i;
    for (int i = 0; i < sites; i++)
        if (gg_node_is(name, map->names[i]))
            return i;
    guint64 number;
    if (g_ascii_string_to_unsigned(name->text, 10, 0, (guint64)sites - 1, &number, NULL))
        return (int)number;
    gg_setup_reject_word(setup, name, "site", "", map->names);
    return -1;
}

int gg_map_route(const gg_map *map, int from, int to, int *arcs) {
    const int start = map->site[from], end = map->site[to];
    const int direct = map->is_pairwise ? gg_graph_arc(&map->topology.graph, start, end) : -1;
    if (direct < 0)
        return gg_paths_find(map->paths, start, end, to == map->agents ? GG_BACKWARD : GG_FORWARD, arcs);
    arcs[0] = direct;
    return 1;
}

gg_route_totals gg_map_route_totals(const gg_map *map, int from, int to) {
    gg_route_totals totals = {.bandwidth = INFINITY};
    for (int k = 0, count = gg_map_route(map, from, to, map->scratch); k < count; k++) {
        const int arc = map->scratch[k];
        totals.latency_s += map->latency_s[arc];
        totals.bandwidth = fmin(totals.bandwidth, map->bandwidth ? map->bandwidth[arc] : INFINITY);
        totals.loss += map->loss ? (1 - totals.loss) * map->loss[arc] : 0;
    }
    return totals;
}

const double *gg_map_route_losses(gg_setup *setup, const gg_map *map, const gg_graph *graph) {
    double *loss = map->loss ? GG_NEW(setup, double, graph->arcs) : NULL;
    for (int to = 0; loss && to < graph->nodes; to++)
        for (int arc = graph->in_start[to]; arc < graph->in_start[to + 1]; arc++)
            loss[arc] = gg_map_route_totals(map, graph->in_from[arc], to).loss;
    return loss;
}

static int route_of_agent(const gg_map *map, int agent, bool to_server) {
    return gg_map_route(map, to_server ? agent : map->agents, to_server ? map->agents : agent, map->scratch);
}

/* The time until the last agent's message has arrived, when all go at once. `load` has room for a number per arc. */
static double slowest_trip_s(const gg_map *map, double bytes, bool to_server, int *load) {
    const bool is_shared = map->bandwidth && !map->is_pairwise;
    if (is_shared)
        memset(load, 0, sizeof(int) * (size_t)map->topology.graph.arcs);
    for (int agent = 0; is_shared && agent < map->agents; agent++)
        for (int k = route_of_agent(map, agent, to_server) - 1; k >= 0; k--)
            load[map->scratch[k]]++;
    double slowest_s = 0;
    for (int agent = 0; agent < map->agents; agent++) {
        double latency_s = 0, transmit_s = 0;
        for (int k = route_of_agent(map, agent, to_server) - 1; k >= 0; k--) {
            const int arc = map->scratch[k];
            latency_s += map->latency_s[arc];
            if (map->bandwidth)
                transmit_s = fmax(transmit_s, bytes * (is_shared ? load[arc] : 1) / map->bandwidth[arc]);
        }
        slowest_s = fmax(slowest_s, latency_s + transmit_s);
    }
    return slowest_s;
}

static int best_site(gg_setup *setup, gg_map *map, double bytes) {
    const int sites = map->topology.graph.nodes, tried = sites > MOST_SITES_TRIED ? SITES_SAMPLED : sites;
    g_autofree int *load = g_new(int, (size_t)map->topology.graph.arcs + 1);
    int best = 0;
    double best_s = INFINITY;
    for (int k = 0; k < tried; k++) {
        const int site = map->site[map->agents] = (int)((int64_t)k * sites / tried);
        const double round_s = slowest_trip_s(map, bytes, true, load) + slowest_trip_s(map, bytes, false, load);
        if (round_s < best_s * (1 - 1e-12)) {
            best_s = round_s;
            best = site;
        }
    }
    gg_setup_note(setup, "the server stands at \"%.80s\", the best of %s%d sites; network.server names another",
                  map->names[best], tried < sites ? "a sample of " : "the ", tried);
    return best;
}

bool gg_map_place_server(gg_setup *setup, gg_map *map, double bytes) {
    const gg_node *name = gg_setup_given(setup, "server");
    const int site =
        name && !gg_node_is(name, "auto") ? gg_map_find_site(setup, map, name) : best_site(setup, map, bytes);
    map->site[map->agents] = site;
    return site >= 0;
}
