/* An edge helps most where the graph so far, seen as an electric circuit, has the highest resistance between its ends.
 * The inverse of the Laplacian gives every resistance, and follows each new edge by the Sherman-Morrison formula. */
#include "design/propose.h"

#include <math.h>

/* Every agent leaks this much to the ground, so that agents in different parts have a high but finite resistance. */
static const double LEAK = 0.003;

typedef struct {
    const gg_terrain *terrain;
    gg_overlay *overlay;
    gg_loads loads;
    double limit_s;
    int most_degree, most_edges;

    double *inverse, *column;
    double *appeal; /* per option: what multiplies its resistance; 0 once it is taken */
    int *degree;
    int *part; /* per agent */
    int parts;
    int *open; /* room for a list of options */
} growth;

static double draw_between(gg_random *random, double low, double high) {
    return low * pow(high / low, gg_random_uniform(random));
}

static bool happens(gg_random *random, double chance) {
    return gg_random_uniform(random) < chance;
}

static bool has_free_ends(const growth *self, const gg_option *option) {
    return MAX(self->degree[option->ends.from], self->degree[option->ends.to]) < self->most_degree;
}

static bool joins_parts(const growth *self, const gg_option *option) {
    return self->part[option->ends.from] != self->part[option->ends.to];
}

static bool fits(const growth *self, const gg_option *option) {
    return has_free_ends(self, option) && gg_loads_try(&self->loads, option) <= self->limit_s * (1 + 1e-9);
}

static void add(growth *self, int number) {
    const gg_option *option = &self->terrain->options[number];
    const size_t n = (size_t)self->terrain->agents, a = (size_t)option->ends.from, b = (size_t)option->ends.to;
    g_array_append_val(self->overlay->edges, number);
    gg_loads_add(&self->loads, option);
    self->appeal[number] = 0;
    self->degree[a]++;
    self->degree[b]++;
    self->parts -= joins_parts(self, option);
    const int absorbed = self->part[a], kept = self->part[b];
    for (size_t i = 0; i < n; i++) {
        self->part[i] = self->part[i] == absorbed ? kept : self->part[i];
        self->column[i] = self->inverse[a * n + i] - self->inverse[b * n + i];
    }
    const double scale = 1 / (1 + self->column[a] - self->column[b]);
    for (size_t i = 0; i < n; i++) {
        const double factor = scale * self->column[i];
        for (size_t j = 0; j < n; j++)
            self->inverse[i * n + j] -= factor * self->column[j];
    }
}

static double worth_of(const growth *self, int number) {
    const gg_pair ends = self->terrain->options[number].ends;
    const size_t n = (size_t)self->terrain->agents, a = (size_t)ends.from, b = (size_t)ends.to;
    return self->appeal[number] * (self->inverse[a * n + a] + self->inverse[b * n + b] - 2 * self->inverse[a * n + b]);
}

/* Adds the best edge that fits, again and again. One that does not fit now never will. */
static void fill(growth *self) {
    const gg_option *options = self->terrain->options;
    int count = 0;
    for (int number = 0; number < self->terrain->option_count; number++)
        if (self->appeal[number] > 0 && fits(self, &options[number]))
            self->open[count++] = number;
    while (count > 0 && (int)self->overlay->edges->len < self->most_edges) {
        int best = -1;
        double highest = 0;
        for (int k = 0; k < count; k++) {
            const double worth = worth_of(self, self->open[k]);
            if (worth <= highest)
                continue;
            if (fits(self, &options[self->open[k]])) {
                highest = worth;
                best = k;
            } else {
                self->open[k--] = self->open[--count];
            }
        }
        if (best < 0)
            return;
        add(self, self->open[best]);
        self->open[best] = self->open[--count];
    }
}

/* Joins two parts by the edge that lengthens the round least, and allows all edges that time. */
static bool bridge(growth *self) {
    int best = -1;
    double least_s = INFINITY;
    for (int number = 0; number < self->terrain->option_count; number++) {
        const gg_option *option = &self->terrain->options[number];
        const double round_s =
            joins_parts(self, option) && has_free_ends(self, option) ? gg_loads_try(&self->loads, option) : INFINITY;
        if (round_s < least_s) {
            least_s = round_s;
            best = number;
        }
    }
    if (best >= 0)
        add(self, best);
    self->limit_s = fmax(self->limit_s, self->loads.round_s);
    return best >= 0;
}

static void choose_limits(growth *self, gg_proposal wish, gg_random *random, gg_arena *arena) {
    const gg_terrain *terrain = self->terrain;
    const GArray *edges = wish.model->edges;
    const int n = terrain->agents;
    gg_loads model = gg_loads_new(terrain, self->loads.lateness, arena);
    for (guint k = 0; k < edges->len; k++)
        gg_loads_add(&model, &terrain->options[g_array_index(edges, int, k)]);
    const double spread = !wish.is_variation ? 3 : happens(random, 0.5) ? 1.4 : 1;
    self->limit_s = fmax(terrain->compute_s, model.round_s * draw_between(random, 1 / spread, spread));
    self->most_degree =
        happens(random, 0.3) ? MIN(wish.most_degree, (int)draw_between(random, 3, n + 3)) : wish.most_degree;
    self->most_edges = happens(random, 0.5) ? G_MAXINT
                       : wish.is_variation  ? (int)ceil(edges->len * draw_between(random, 0.8, 1.25))
                                            : (int)(n * draw_between(random, 1.1, n / 2.0 + 1));
}

/* A thrifty proposal prefers edges that leave room on the links for others. */
static void weigh_options(growth *self, gg_random *random) {
    const double thrift = 2 * gg_random_uniform(random), noise = draw_between(random, 0.02, 0.6);
    for (int number = 0; number < self->terrain->option_count; number++) {
        const gg_option *option = &self->terrain->options[number];
        self->appeal[number] = option->delivered * (1 + noise * gg_random_uniform(random)) *
                               pow(0.05 + option->use_s / self->limit_s, -thrift);
    }
}

static void keep_most(growth *self, const GArray *edges, gg_random *random) {
    const double dropped = draw_between(random, 0.02, 0.3);
    const guint count = edges->len;
    int *order = self->open;
    for (guint k = 0; k < count; k++) {
        const int place = gg_random_below(random, (int)k + 1);
        order[k] = order[place];
        order[place] = g_array_index(edges, int, k);
    }
    for (guint k = 0; k < count; k++)
        if (!happens(random, dropped) && (int)k < self->most_edges && fits(self, &self->terrain->options[order[k]]))
            add(self, order[k]);
        else
            self->appeal[order[k]] /= 2;
}

bool gg_overlay_propose(const gg_terrain *terrain, gg_proposal wish, gg_random *random, gg_overlay *overlay) {
    const size_t n = (size_t)terrain->agents;
    g_autoptr(gg_arena) arena = gg_arena_new();
    growth self = {terrain,
                   overlay,
                   gg_loads_new(terrain, gg_random_uniform(random), arena),
                   .inverse = GG_ARENA_NEW(arena, double, n *n),
                   .column = GG_ARENA_NEW(arena, double, n),
                   .appeal = GG_ARENA_NEW(arena, double, terrain->option_count),
                   .degree = GG_ARENA_NEW(arena, int, n),
                   .part = GG_ARENA_NEW(arena, int, n),
                   .parts = terrain->agents,
                   .open = GG_ARENA_NEW(arena, int, terrain->option_count)};
    for (size_t i = 0; i < n; i++) {
        self.inverse[i * n + i] = 1 / LEAK;
        self.part[i] = (int)i;
    }
    choose_limits(&self, wish, random, arena);
    weigh_options(&self, random);
    if (wish.is_variation)
        keep_most(&self, wish.model->edges, random);
    for (fill(&self); self.parts > 1; fill(&self))
        if (!bridge(&self))
            return false;
    gg_overlay_measure(terrain, overlay);
    return true;
}
