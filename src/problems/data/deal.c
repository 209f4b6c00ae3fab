#include "problems/data/deal.h"

#include <math.h>
#include <stdlib.h>

/* The first parts of the problem's random addresses belong to the synthetic data. */
enum { DRAW_ORDER = 2, DRAW_PROPORTIONS };

static gg_random stream(const gg_setup *setup, int part, int index) {
    return gg_random_at(gg_setup_seed(setup), GG_RANDOM_PROBLEM, (uint64_t)part, (uint64_t)index, 0);
}

void gg_deal_shuffle(gg_random random, int count, int *order) {
    for (int r = 0; r < count; r++) {
        const int other = gg_random_below(&random, r + 1);
        order[r] = other < r ? order[other] : r;
        order[other] = r;
    }
}

typedef struct ranked {
    double label;
    int place, row;
} ranked;

static int by_label(const void *left, const void *right) {
    const ranked *a = left, *b = right;
    return a->label != b->label ? (a->label > b->label) - (a->label < b->label) : a->place - b->place;
}

/* Sorts the rows at an evenly spread share of the places among themselves. */
static void skew_order(double skew, int rows, const double *labels, int *order) {
    const int count = (int)lround(skew * rows);
    g_autofree ranked *chosen = g_new(ranked, (size_t)count + 1);
    for (int64_t i = 0; i < count; i++) {
        const int row = order[i * rows / count];
        chosen[i] = (ranked){labels[row], (int)i, row};
    }
    qsort(chosen, (size_t)count, sizeof *chosen, by_label);
    for (int64_t i = 0; i < count; i++)
        order[i * rows / count] = chosen[i].row;
}

void gg_deal_equally(gg_setup *setup, gg_split split, double skew, int rows, const double *labels, int *order) {
    for (int r = 0; r < rows; r++)
        order[r] = r;
    if (split != GG_SPLIT_IN_ORDER)
        gg_deal_shuffle(stream(setup, DRAW_ORDER, 0), rows, order);
    if (split == GG_SPLIT_SKEWED)
        skew_order(skew, rows, labels, order);
}

/* The logarithm of a Gamma(shape) variate, which itself underflows for a small shape. It is Gamma(shape + 1), drawn by
 * Marsaglia and Tsang's rejection method, times uniform^(1 / shape). */
static double log_gamma_variate(gg_random *random, double shape) {
    const double d = shape + 2.0 / 3, c = 1 / sqrt(9 * d);
    for (;;) {
        const double z = gg_random_normal(random), v = pow(1 + c * z, 3);
        if (v > 0 && log(gg_random_uniform(random)) < z * z / 2 + d * (1 - v + log(v)))
            return log(d * v) + log(gg_random_uniform(random)) / shape;
    }
}

/* Fills in the running sums of Dirichlet proportions, up to a common factor. */
static void draw_proportions(gg_random random, double alpha, int agents, double *sums) {
    double largest = -INFINITY, total = 0;
    for (int i = 0; i < agents; i++)
        largest = fmax(largest, sums[i] = log_gamma_variate(&random, alpha));
    for (int i = 0; i < agents; i++)
        sums[i] = total += exp(sums[i] - largest);
}

/* An agent that got nothing takes a row from one that has several. The rows are tried in their shuffled order. */
static void fill_empty_shares(int agents, int rows, const int *order, int *owners) {
    g_autofree int *counts = g_new0(int, (size_t)agents);
    for (int r = 0; r < rows; r++)
        counts[owners[r]]++;
    for (int agent = 0, place = 0; agent < agents; agent++)
        for (; counts[agent] == 0; place++)
            if (counts[owners[order[place]]] > 1) {
                counts[owners[order[place]]]--;
                counts[owners[order[place]] = agent]++;
            }
}

void gg_deal_dirichlet(gg_setup *setup, double alpha, int agents, int classes, int rows, const int *class_of,
                       int *owners) {
    g_autoptr(gg_arena) scratch = gg_arena_new();
    int *order = GG_ARENA_NEW(scratch, int, rows), *by_class = GG_ARENA_NEW(scratch, int, rows);
    int *starts = GG_ARENA_NEW(scratch, int, classes + 1);
    double *sums = GG_ARENA_NEW(scratch, double, agents);
    gg_deal_shuffle(stream(setup, DRAW_ORDER, 0), rows, order);
    gg_deal_group(classes, rows, order, class_of, by_class, starts);
    for (int c = 0; c < classes; c++) {
        const int count = starts[c + 1] - starts[c];
        draw_proportions(stream(setup, DRAW_PROPORTIONS, c), alpha, agents, sums);
        for (int k = 0, agent = 0; k < count; k++) {
            while (sums[agent] < (k + 0.5) / count * sums[agents - 1])
                agent++;
            owners[by_class[starts[c] + k]] = agent;
        }
    }
    fill_empty_shares(agents, rows, order, owners);
}

void gg_deal_group(int groups, int rows, const int *order, const int *group_of, int *grouped, int *starts) {
    for (int g = 0; g <= groups; g++)
        starts[g] = 0;
    for (int r = 0; r < rows; r++)
        starts[group_of[r]]++;
    for (int g = 1; g <= groups; g++)
        starts[g] += starts[g - 1];
    for (int place = rows - 1; place >= 0; place--)
        grouped[--starts[group_of[order[place]]]] = order[place];
}
