/* Dijkstra's algorithm on the graph's own arrays, since a map needs it once per site in every run. */
#include "graph/paths.h"

#include <math.h>

#include "gossipgrid/random.h"

typedef struct {
    double distance;
    int node;
} entry;

struct gg_paths {
    gg_arena *arena;
    const gg_graph *graph;
    double *length; /* per arc */
    int *receiver;  /* per arc */
    int **trees[2]; /* per direction and root: for each node, its arc on the side of the root */
    double *distance;
    entry *heap;
};

gg_paths *gg_paths_new(gg_arena *arena, const gg_topology *topology, const double *latency_s) {
    const gg_graph *graph = &topology->graph;
    gg_paths *paths = GG_ARENA_NEW(arena, gg_paths, 1);
    *paths = (gg_paths){arena,
                        graph,
                        GG_ARENA_NEW(arena, double, graph->arcs),
                        GG_ARENA_NEW(arena, int, graph->arcs),
                        {GG_ARENA_NEW(arena, int *, graph->nodes), GG_ARENA_NEW(arena, int *, graph->nodes)},
                        GG_ARENA_NEW(arena, double, graph->nodes),
                        GG_ARENA_NEW(arena, entry, graph->arcs + 1)};
    double longest_s = 1e-9;
    for (int arc = 0; arc < graph->arcs; arc++)
        longest_s = fmax(longest_s, latency_s[arc]);
    /* Each edge gets a tiny length of its own, the same in every run, which leaves no two paths equally long. */
    for (int node = 0; node < graph->nodes; node++)
        for (int arc = graph->in_start[node]; arc < graph->in_start[node + 1]; arc++) {
            gg_random random = gg_random_at(0, GG_RANDOM_LINKS, (uint64_t)topology->arc_edge[arc], 0, 0);
            paths->length[arc] = latency_s[arc] + longest_s * 1e-8 * (1 + 0.01 * gg_random_uniform(&random));
            paths->receiver[arc] = node;
        }
    return paths;
}

static void push(entry *heap, int *count, entry added) {
    int place = (*count)++;
    for (; place > 0 && heap[(place - 1) / 2].distance > added.distance; place = (place - 1) / 2)
        heap[place] = heap[(place - 1) / 2];
    heap[place] = added;
}

static entry pop(entry *heap, int *count) {
    const entry first = heap[0], last = heap[--*count];
    int place = 0;
    for (int child = 1; child < *count; place = child, child = 2 * child + 1) {
        child += child + 1 < *count && heap[child + 1].distance < heap[child].distance;
        if (heap[child].distance >= last.distance)
            break;
        heap[place] = heap[child];
    }
    heap[place] = last;
    return first;
}

static int *grow_tree(gg_paths *paths, int root, gg_direction direction) {
    const gg_graph *graph = paths->graph;
    const bool forward = direction == GG_FORWARD;
    const int *start = forward ? graph->out_start : graph->in_start, *ends = forward ? graph->out_to : graph->in_from;
    int *tree = GG_ARENA_NEW(paths->arena, int, graph->nodes), waiting = 0;
    for (int node = 0; node < graph->nodes; node++)
        paths->distance[node] = node == root ? 0 : INFINITY;
    push(paths->heap, &waiting, (entry){0, root});
    while (waiting > 0) {
        const entry nearest = pop(paths->heap, &waiting);
        if (nearest.distance > paths->distance[nearest.node])
            continue;
        for (int k = start[nearest.node]; k < start[nearest.node + 1]; k++) {
            const int arc = forward ? graph->out_arc[k] : k;
            const entry next = {nearest.distance + paths->length[arc], ends[k]};
            if (next.distance < paths->distance[next.node]) {
                paths->distance[next.node] = next.distance;
                tree[next.node] = arc;
                push(paths->heap, &waiting, next);
            }
        }
    }
    return tree;
}

int gg_paths_find(gg_paths *paths, int from, int to, gg_direction direction, int *arcs) {
    if (from == to)
        return 0;
    const int root = direction == GG_FORWARD ? from : to;
    if (!paths->trees[direction][root])
        paths->trees[direction][root] = grow_tree(paths, root, direction);
    const int *tree = paths->trees[direction][root];
    int count = 0;
    if (direction == GG_BACKWARD) {
        for (int node = from; node != to; node = paths->receiver[tree[node]])
            arcs[count++] = tree[node];
        return count;
    }
    for (int node = to; node != from; node = paths->graph->in_from[tree[node]])
        arcs[count++] = tree[node];
    for (int k = 0; k < count / 2; k++) {
        const int later = arcs[count - 1 - k];
        arcs[count - 1 - k] = arcs[k];
        arcs[k] = later;
    }
    return count;
}
