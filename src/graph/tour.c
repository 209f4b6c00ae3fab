/* Iterated local search: 2-opt moves until none helps, then a random double bridge, and again. */
#include "graph/tour.h"

#include <glib.h>
#include <string.h>

#include "gossipgrid/random.h"

enum { MOST_KICKS = 300, PAIRS_TRIED = 500000 };

typedef struct {
    int nodes;
    const double *length;
} distances;

static double between(distances map, int a, int b) {
    return map.length[(size_t)a * (size_t)map.nodes + (size_t)b];
}

static void reverse(int *order, int first, int last) {
    for (; first < last; first++, last--) {
        const int node = order[first];
        order[first] = order[last];
        order[last] = node;
    }
}

static void go_to_nearest(distances map, int *order) {
    for (int i = 0; i < map.nodes; i++)
        order[i] = i;
    for (int i = 1; i < map.nodes; i++) {
        int nearest = i;
        for (int j = i + 1; j < map.nodes; j++)
            if (between(map, order[i - 1], order[j]) < between(map, order[i - 1], order[nearest]))
                nearest = j;
        reverse(order, i, nearest);
    }
}

/* Reverses parts of the tour while that shortens it, and returns its length. */
static double untangle(distances map, int *order) {
    const int n = map.nodes;
    for (bool is_shorter = true; is_shorter;) {
        is_shorter = false;
        for (int i = 0; i < n - 2; i++)
            for (int j = i + 2; j < n; j++) {
                const int a = order[i], b = order[i + 1], c = order[j], d = order[j + 1 < n ? j + 1 : 0];
                if (between(map, a, c) + between(map, b, d) < (between(map, a, b) + between(map, c, d)) * (1 - 1e-12)) {
                    reverse(order, i + 1, j);
                    is_shorter = true;
                }
            }
    }
    double total = 0;
    for (int i = 0; i < n; i++)
        total += between(map, order[i], order[(i + 1) % n]);
    return total;
}

/* Swaps two neighbouring parts of the tour, which no single reversal undoes. */
static void kick(gg_random *random, int nodes, int *order) {
    const int first = gg_random_below(random, nodes - 2);
    const int second = first + 1 + gg_random_below(random, nodes - 2 - first);
    const int end = second + gg_random_below(random, nodes - second);
    reverse(order, first, second - 1);
    reverse(order, second, end);
    reverse(order, first, end);
}

void gg_tour_find(int nodes, const double *length, int *order) {
    const distances map = {nodes, length};
    const size_t size = sizeof(int) * (size_t)nodes;
    go_to_nearest(map, order);
    double shortest = untangle(map, order);
    g_autofree int *trial = g_malloc(size);
    gg_random random = gg_random_at(0, GG_RANDOM_GRAPH, 0, 0, 0);
    for (int kicks = nodes < 5 ? 0 : MIN(MOST_KICKS, PAIRS_TRIED / nodes / nodes); kicks > 0; kicks--) {
        kick(&random, nodes, memcpy(trial, order, size));
        const double total = untangle(map, trial);
        if (total < shortest) {
            shortest = total;
            memcpy(order, trial, size);
        }
    }
}
