/* MATCHA (Wang, Sahu, Yang, Joshi and Kar, 2019). A graph is split into matchings, and each round uses each matching
 * with a chance of its own. The chances give the expected graph the largest algebraic connectivity that the budget
 * allows. Here a matching costs the delay of its slowest edge. */
#include <math.h>

#include "graph/changes.h"
#include "graph/kind.h"
#include "math/dense.h"

/* The rounds are drawn for one period, which then repeats. Beyond MOST_OPTIMISED agents all chances are equal. */
enum { PERIOD = 128, ASCENT_STEPS = 60, MOST_OPTIMISED = 200 };

typedef struct {
    gg_topology base;
    int count;
    int *matching;  /* per edge */
    double *cost;   /* per matching; they sum to 1 */
    double *chance; /* per matching */
} matchings;

static int slower_first(const void *one, const void *other, void *delay_s) {
    const double a = ((const double *)delay_s)[*(const int *)one], b = ((const double *)delay_s)[*(const int *)other];
    return (a < b) - (a > b) ?: *(const int *)one - *(const int *)other;
}

/* Each matching takes the slowest edges that still fit, so that slow edges are paid for together. */
static void split(matchings *all, const double *pair_delay_s) {
    const gg_topology *base = &all->base;
    const size_t n = (size_t)base->graph.nodes;
    g_autofree double *delay_s = g_new(double, (size_t)base->edges);
    g_autofree int *latest = g_new0(int, n); /* per node: 1 + the last matching that has it */
    g_autoptr(GArray) waiting = g_array_new(FALSE, FALSE, sizeof(int));
    for (int edge = 0; edge < base->edges; edge++) {
        delay_s[edge] = pair_delay_s[base->from[edge] * n + base->to[edge]];
        g_array_append_val(waiting, edge);
    }
    g_array_sort_with_data(waiting, slower_first, delay_s);
    double total_s = 0;
    for (; waiting->len > 0; all->count++) {
        guint left = 0;
        total_s += all->cost[all->count] = delay_s[g_array_index(waiting, int, 0)];
        for (guint k = 0; k < waiting->len; k++) {
            const int edge = g_array_index(waiting, int, k);
            if (latest[base->from[edge]] > all->count || latest[base->to[edge]] > all->count) {
                g_array_index(waiting, int, left++) = edge;
                continue;
            }
            all->matching[edge] = all->count;
            latest[base->from[edge]] = latest[base->to[edge]] = all->count + 1;
        }
        g_array_set_size(waiting, left);
    }
    for (int j = 0; j < all->count; j++)
        all->cost[j] /= total_s;
}

/* Moves the chances to the nearest that spend the budget, by bisection on its price. None falls below once a period. */
static void meet_budget(const matchings *all, double budget, double *chance) {
    double low = -1e6, high = 1e6;
    for (int halving = 0; halving < 70; halving++) {
        const double price = (low + high) / 2;
        double spent = 0;
        for (int j = 0; j < all->count; j++)
            spent += all->cost[j] * CLAMP(chance[j] - price * all->cost[j], 1.0 / PERIOD, 1);
        *(spent > budget ? &low : &high) = price;
    }
    for (int j = 0; j < all->count; j++)
        chance[j] = CLAMP(chance[j] - low * all->cost[j], 1.0 / PERIOD, 1);
}

/* Returns the second eigenvalue of the expected Laplacian, and sets a direction in which it rises. Eigenvalues just
 * above it count too, since they would take its place. */
static double connectivity_of(const matchings *all, const double *chance, double *slope) {
    const gg_topology *base = &all->base;
    const size_t n = (size_t)base->graph.nodes;
    g_autofree double *laplacian = g_new0(double, n *n), *values = g_new(double, n), *vectors = g_new(double, n *n);
    for (int edge = 0; edge < base->edges; edge++) {
        const size_t a = (size_t)base->from[edge], b = (size_t)base->to[edge];
        const double weight = chance[all->matching[edge]];
        laplacian[a * n + a] += weight;
        laplacian[b * n + b] += weight;
        laplacian[a * n + b] = laplacian[b * n + a] = -weight;
    }
    memset(slope, 0, sizeof(double) * (size_t)all->count);
    if (!gg_dense_eigen_symmetric((int)n, laplacian, values, vectors))
        return 0;
    for (size_t k = 1; k < n && values[k] < 1.5 * values[1]; k++)
        for (int edge = 0; edge < base->edges; edge++) {
            const double across = vectors[k * n + base->from[edge]] - vectors[k * n + base->to[edge]];
            slope[all->matching[edge]] += exp(30 * (1 - values[k] / values[1])) * across * across;
        }
    return values[1];
}

/* Projected gradient ascent with shrinking steps, which keeps the best chances that it meets. */
static void choose_chances(matchings *all, double budget) {
    const size_t size = sizeof(double) * (size_t)all->count;
    for (int j = 0; j < all->count; j++)
        all->chance[j] = budget;
    g_autofree double *trial = g_memdup2(all->chance, size), *slope = g_malloc(size);
    double best = 0;
    for (int step = 0; budget < 1 && all->base.graph.nodes <= MOST_OPTIMISED && step < ASCENT_STEPS; step++) {
        const double connectivity = connectivity_of(all, trial, slope);
        if (connectivity > best) {
            best = connectivity;
            memcpy(all->chance, trial, size);
        }
        double steepest = G_MINDOUBLE;
        for (int j = 0; j < all->count; j++)
            steepest = fmax(steepest, slope[j]);
        for (int j = 0; j < all->count; j++)
            trial[j] += budget * pow(0.94, step) / 2 * slope[j] / steepest;
        meet_budget(all, budget, trial);
    }
}

/* Each matching is used in its share of the period's rounds, which are drawn without replacement. */
static bool draw_rounds(gg_draft *draft, const matchings *all) {
    g_autoptr(GArray) pairs = gg_pairs_new();
    g_autofree int *uses_left = g_new(int, (size_t)all->count + 1);
    g_autofree bool *is_used = g_new(bool, (size_t)all->count + 1);
    for (int j = 0; j < all->count; j++)
        uses_left[j] = MAX(1, (int)lround(all->chance[j] * PERIOD));
    guint ends[PERIOD];
    for (int round = 0; round < PERIOD; round++) {
        gg_random random = gg_random_at(gg_setup_seed(draft->setup), GG_RANDOM_PEERS, 0, (uint64_t)round, 0);
        for (int j = 0; j < all->count; j++) {
            is_used[j] = gg_random_below(&random, PERIOD - round) < uses_left[j];
            uses_left[j] -= is_used[j];
        }
        for (int edge = 0; edge < all->base.edges; edge++)
            if (is_used[all->matching[edge]])
                gg_pairs_add(pairs, all->base.from[edge], all->base.to[edge]);
        ends[round] = pairs->len;
    }
    if (!gg_draft_assemble_phases(draft, false, pairs, ends, PERIOD))
        return false;
    gg_changes *changes = GG_NEW(draft->setup, gg_changes, 1);
    *changes = *draft->topology->changes;
    changes->is_drawn = true;
    draft->topology->changes = changes;
    return true;
}

bool gg_draft_build_matcha(gg_draft *draft) {
    const char *among = draft->underlay && draft->underlay->add_neighbours ? "physical" : "nearest";
    if (!gg_draft_build(draft, "among", among, true))
        return false;
    gg_setup_resolve(draft->setup, "among", "%s", among);
    if (draft->topology->graph.directed)
        return gg_setup_reject(draft->setup, "among", "matchings need an undirected graph");
    if (gg_draft_awaits_underlay(draft) || draft->topology->edges == 0)
        return true;
    const int edges = draft->topology->edges;
    g_autofree double *delay_s = gg_draft_fits(draft, (double)edges * PERIOD) ? gg_draft_mean_delays(draft) : NULL;
    if (!delay_s)
        return false;
    matchings all = {*draft->topology, .matching = GG_NEW(draft->setup, int, edges),
                     .cost = GG_NEW(draft->setup, double, edges), .chance = GG_NEW(draft->setup, double, edges)};
    split(&all, delay_s);
    choose_chances(&all, draft->settings.budget);
    /* The edges are numbered anew, so a file's values per edge no longer apply. */
    if (all.base.latency_s || all.base.bandwidth || all.base.loss)
        return gg_setup_reject(
            draft->setup, "among",
            "matcha cannot keep a topology file's latencies, bandwidths or losses; give the file as network.path");
    return draw_rounds(draft, &all);
}
