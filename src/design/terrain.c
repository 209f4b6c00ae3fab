#include "design/terrain.h"

#include <math.h>

#include "math/dense.h"

static double compute_s(const gg_model *model, int agent) {
    return model->timing.compute_s * model->timing.slowdown[agent] * model->network.hosts[agent].slowness /
           model->layout.steps;
}

static gg_option option_of(const gg_model *model, const double *transmit_s, gg_pair ends, gg_arena *arena) {
    const gg_network *network = &model->network;
    const gg_graph *graph = &model->topology.graph;
    const int arcs[] = {gg_graph_arc(graph, ends.from, ends.to), gg_graph_arc(graph, ends.to, ends.from)};
    const int *start = network->routes.start;
    int *links = GG_ARENA_NEW(arena, int, start[arcs[0] + 1] - start[arcs[0]] + start[arcs[1] + 1] - start[arcs[1]]);
    gg_option option = {ends, (compute_s(model, ends.from) + compute_s(model, ends.to)) / 2, .links = links};
    for (int way = 0; way < 2; way++) {
        option.wait_s += network->latency_s[arcs[way]] / 2;
        option.delivered += (1 - network->channel.loss[arcs[way]]) / 2;
        for (int k = start[arcs[way]]; k < start[arcs[way] + 1]; k++) {
            const int link = network->routes.links[k];
            option.alone_s = fmax(option.alone_s, transmit_s[link]);
            if (network->is_dedicated || (network->links.is_fat_pipe && network->links.is_fat_pipe[link]))
                continue;
            option.use_s += transmit_s[link];
            links[option.link_count++] = link;
        }
    }
    return option;
}

gg_terrain gg_terrain_of(const gg_model *complete, gg_arena *arena) {
    const gg_topology *topology = &complete->topology;
    const gg_network *network = &complete->network;
    gg_terrain terrain = {topology,
                          complete->agents,
                          topology->edges,
                          network->links.count,
                          GG_ARENA_NEW(arena, gg_option, topology->edges),
                          GG_ARENA_NEW(arena, double, network->links.count)};
    for (int link = 0; link < terrain.link_count; link++)
        terrain.transmit_s[link] =
            network->message_bytes / network->links.bandwidth[link] / network->flow_model.bandwidth_factor;
    for (int edge = 0; edge < topology->edges; edge++)
        terrain.options[edge] =
            option_of(complete, terrain.transmit_s, (gg_pair){topology->from[edge], topology->to[edge]}, arena);
    for (int agent = 0; agent < terrain.agents; agent++)
        terrain.compute_s = fmax(terrain.compute_s, compute_s(complete, agent));
    return terrain;
}

gg_loads gg_loads_new(const gg_terrain *terrain, double lateness, gg_arena *arena) {
    return (gg_loads){terrain, lateness, terrain->compute_s, GG_ARENA_NEW(arena, double, terrain->link_count),
                      GG_ARENA_NEW(arena, double, terrain->link_count)};
}

double gg_loads_try(const gg_loads *loads, const gg_option *option) {
    double round_s = option->wait_s + option->alone_s;
    for (int k = 0; k < option->link_count; k++) {
        const int link = option->links[k];
        round_s = MAX(round_s, loads->busy_s[link] + loads->terrain->transmit_s[link] +
                                   loads->lateness * MAX(loads->wait_s[link], option->wait_s));
    }
    return round_s;
}

void gg_loads_add(gg_loads *loads, const gg_option *option) {
    loads->round_s = fmax(loads->round_s, gg_loads_try(loads, option));
    for (int k = 0; k < option->link_count; k++) {
        const int link = option->links[k];
        loads->busy_s[link] += loads->terrain->transmit_s[link];
        loads->wait_s[link] = MAX(loads->wait_s[link], option->wait_s);
    }
}

static const gg_option *edge_of(const gg_terrain *terrain, const gg_overlay *overlay, guint k) {
    return &terrain->options[g_array_index(overlay->edges, int, k)];
}

static void measure_times(const gg_terrain *terrain, gg_overlay *overlay, gg_arena *arena) {
    gg_loads late = gg_loads_new(terrain, 1, arena), busy = gg_loads_new(terrain, 0, arena);
    for (guint k = 0; k < overlay->edges->len; k++) {
        gg_loads_add(&late, edge_of(terrain, overlay, k));
        gg_loads_add(&busy, edge_of(terrain, overlay, k));
    }
    double total_s = 0;
    for (guint k = 0; k < overlay->edges->len; k++) {
        const gg_option *edge = edge_of(terrain, overlay, k);
        double transmit_s = edge->alone_s;
        for (int hop = 0; hop < edge->link_count; hop++)
            transmit_s = MAX(transmit_s, busy.busy_s[edge->links[hop]]);
        total_s += edge->wait_s + transmit_s;
    }
    overlay->traits[GG_TRAIT_ROUND] = log(late.round_s);
    overlay->traits[GG_TRAIT_BUSY_ROUND] = log(busy.round_s / late.round_s);
    overlay->traits[GG_TRAIT_MEAN_EDGE] = log(total_s / overlay->edges->len / late.round_s);
}

/* The second eigenvalue of the normalised Laplacian, or of I - W for Metropolis' weights W. */
static double spectral_gap(const gg_terrain *terrain, const gg_overlay *overlay, const int *degree, bool of_walk,
                           gg_arena *arena) {
    const size_t n = (size_t)terrain->agents;
    double *matrix = GG_ARENA_NEW(arena, double, n *n), *values = GG_ARENA_NEW(arena, double, n);
    for (guint k = 0; k < overlay->edges->len; k++) {
        const gg_pair ends = edge_of(terrain, overlay, k)->ends;
        const size_t a = (size_t)ends.from, b = (size_t)ends.to;
        const double weight = of_walk ? 1 / sqrt(degree[a] * degree[b]) : 1.0 / (1 + MAX(degree[a], degree[b]));
        matrix[a * n + b] = matrix[b * n + a] = -weight;
        matrix[a * n + a] += of_walk ? 1.0 / degree[a] : weight;
        matrix[b * n + b] += of_walk ? 1.0 / degree[b] : weight;
    }
    gg_dense_eigen_symmetric((int)n, matrix, values, NULL);
    return fmax(values[1], 1e-9);
}

static int ascending(const void *one, const void *other) {
    return *(const int *)one - *(const int *)other;
}

void gg_overlay_measure(const gg_terrain *terrain, gg_overlay *overlay) {
    g_autoptr(gg_arena) arena = gg_arena_new();
    g_array_sort(overlay->edges, ascending);
    measure_times(terrain, overlay, arena);
    int *degree = GG_ARENA_NEW(arena, int, terrain->agents), least = G_MAXINT, most = 0;
    for (guint k = 0; k < overlay->edges->len; k++) {
        degree[edge_of(terrain, overlay, k)->ends.from]++;
        degree[edge_of(terrain, overlay, k)->ends.to]++;
    }
    for (int agent = 0; agent < terrain->agents; agent++) {
        least = MIN(least, degree[agent]);
        most = MAX(most, degree[agent]);
    }
    const double mean = 2.0 * overlay->edges->len / terrain->agents;
    overlay->traits[GG_TRAIT_WALK] = -log(spectral_gap(terrain, overlay, degree, true, arena));
    overlay->traits[GG_TRAIT_METROPOLIS] = -log(spectral_gap(terrain, overlay, degree, false, arena));
    overlay->traits[GG_TRAIT_MEAN_DEGREE] = log(mean);
    overlay->traits[GG_TRAIT_HIGH_DEGREE] = log(most / mean);
    overlay->traits[GG_TRAIT_LOW_DEGREE] = log(mean / least);
}

bool gg_overlay_equals(const gg_overlay *one, const gg_overlay *other) {
    return one->edges->len == other->edges->len &&
           memcmp(one->edges->data, other->edges->data, sizeof(int) * one->edges->len) == 0;
}
