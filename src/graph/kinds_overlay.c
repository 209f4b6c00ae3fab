/* Overlays: graphs that are built from the delays of the network under them. */
#include <math.h>

#include "graph/kind.h"
#include "graph/tour.h"

bool gg_draft_awaits_underlay(gg_draft *draft) {
    if (draft->underlay && draft->underlay->is_ready)
        return false;
    g_autoptr(GArray) pairs = gg_pairs_new();
    gg_pairs_add_shift(pairs, draft->nodes, 1);
    gg_draft_assemble(draft, false, pairs);
    draft->topology->awaits_underlay = true;
    return true;
}

double *gg_draft_mean_delays(gg_draft *draft) {
    const size_t n = (size_t)draft->nodes;
    const double *delay_s =
        gg_draft_fits(draft, 0.5 * (double)n * (double)n) ? draft->underlay->delays_s(draft->underlay->context) : NULL;
    double *mean_s = delay_s ? g_new(double, n *n) : NULL;
    for (size_t i = 0; mean_s && i < n; i++)
        for (size_t j = 0; j < n; j++)
            mean_s[i * n + j] = (delay_s[i * n + j] + delay_s[j * n + i]) / 2;
    return mean_s;
}

static bool build_physical(gg_draft *draft) {
    if (!draft->underlay || !draft->underlay->add_neighbours)
        return gg_setup_reject(
            draft->setup, "kind",
            "physical is the graph of a map, so it needs network.kind: map; without one, try nearest");
    if (gg_draft_awaits_underlay(draft))
        return true;
    g_autoptr(GArray) pairs = gg_pairs_new();
    draft->underlay->add_neighbours(draft->underlay->context, pairs);
    return gg_draft_assemble(draft, false, pairs);
}

typedef struct {
    double delay_s;
    gg_pair ends;
} timed_pair;

/* Of equally fast pairs, those whose numbers are closest come first, so that equal delays give a line and not a hub. */
static int by_delay(const void *one, const void *other) {
    const timed_pair *a = one, *b = other;
    const int apart = abs(a->ends.to - a->ends.from) - abs(b->ends.to - b->ends.from);
    return (a->delay_s > b->delay_s) - (a->delay_s < b->delay_s) ?: apart ?: a->ends.from - b->ends.from;
}

static int root_of(int *parent, int node) {
    while (parent[node] != node)
        node = parent[node] = parent[parent[node]];
    return node;
}

/* Goes through all pairs from the fastest on. It takes those that are among the `degree` fastest of either end, and,
 * as Kruskal's algorithm does, those that join two parts. With no degree that is the minimum spanning tree. */
static bool build_from_fastest_pairs(gg_draft *draft, int degree) {
    if (gg_draft_awaits_underlay(draft))
        return true;
    const int n = draft->nodes;
    g_autofree double *delay_s = gg_draft_mean_delays(draft);
    if (!delay_s)
        return false;
    g_autoptr(GArray) all = g_array_new(FALSE, FALSE, sizeof(timed_pair));
    g_autofree int *parent = g_new(int, (size_t)n), *seen = g_new0(int, (size_t)n);
    for (int i = 0; i < n; i++) {
        parent[i] = i;
        for (int j = i + 1; j < n; j++)
            g_array_append_vals(all, &(timed_pair){delay_s[(size_t)i * n + j], {i, j}}, 1);
    }
    g_array_sort(all, by_delay);
    g_autoptr(GArray) pairs = gg_pairs_new();
    for (int pass = degree == 0; pass < 2; pass++)
        for (guint k = 0; k < all->len; k++) {
            const gg_pair ends = g_array_index(all, timed_pair, k).ends;
            const int a = root_of(parent, ends.from), b = root_of(parent, ends.to);
            if (pass == 0 ? MIN(seen[ends.from], seen[ends.to]) < degree : a != b) {
                parent[a] = b;
                g_array_append_val(pairs, ends);
            }
            seen[ends.from]++;
            seen[ends.to]++;
        }
    return gg_draft_assemble(draft, false, pairs);
}

static bool build_spanning_tree(gg_draft *draft) {
    return build_from_fastest_pairs(draft, 0);
}

static bool build_nearest(gg_draft *draft) {
    return build_from_fastest_pairs(draft, (int)draft->settings.degree);
}

static bool build_shortest_ring(gg_draft *draft) {
    if (gg_draft_awaits_underlay(draft))
        return true;
    const size_t n = (size_t)draft->nodes;
    g_autofree double *mean_s = gg_draft_mean_delays(draft);
    if (!mean_s)
        return false;
    g_autofree int *order = g_new(int, n);
    gg_tour_find(draft->nodes, mean_s, order);
    const double *delay_s = draft->underlay->delays_s(draft->underlay->context);
    double excess_s = 0; /* of this way round over the other */
    for (size_t i = 0; i < n; i++)
        excess_s += delay_s[order[i] * n + order[(i + 1) % n]] - delay_s[order[(i + 1) % n] * n + order[i]];
    g_autoptr(GArray) pairs = gg_pairs_new();
    for (size_t i = 0; i < n; i++) {
        const int a = order[i], b = order[(i + 1) % n];
        const bool turns = draft->settings.directed ? excess_s > 0 : a > b;
        gg_pairs_add(pairs, turns ? b : a, turns ? a : b);
    }
    return gg_draft_assemble(draft, draft->settings.directed, pairs);
}

static const gg_key ring_keys[] = {{GG_DIRECTED_KEY}, {0}};
static const gg_key nearest_keys[] = {
    {GG_KEY(gg_graph_settings, degree, INT, "3", "How many of the nearest agents each agent is joined to."), .min = 1,
     .max = 1e6},
    {0}};

const gg_graph_kind gg_overlay_kinds[] = {
    {"physical", "The map's own links", NULL, build_physical},
    {"mst", "The spanning tree with the least total delay", NULL, build_spanning_tree},
    {"shortest-ring", "A ring with a short total delay", ring_keys, build_shortest_ring},
    {"nearest", "Each agent and those with the least delay, and the fastest pairs that join the parts", nearest_keys,
     build_nearest},
    {0}};
