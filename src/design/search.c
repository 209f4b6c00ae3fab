#include "design/search.h"

#include <math.h>

#include "design/families.h"
#include "design/forecast.h"
#include "design/propose.h"

/* Each generation has a seed of its own, so that no overlay can win by suiting one. It runs the leaders so far again,
 * and the most promising of many proposals. */
enum { LEADERS = 2, NEWCOMERS = 10, PARENTS = 5, PROPOSALS = 150, USUAL_AGENTS = 40, MOST_RACERS = 8 };
static const double RACE_SHARE = 0.2, CUT_RATIO = 1.5;

typedef struct {
    gg_judge *judge;
    gg_random random;
    GPtrArray *known;     /* the candidates that have an overlay */
    GArray *observations; /* of gg_observation */
    int next_seed;
} search;

typedef struct {
    gg_overlay overlay;
    double hope; /* a guess at the logarithm of its time, which errs at random by as much as it is in doubt */
} prospect;

static GPtrArray *first_of(const GPtrArray *candidates, guint count) {
    GPtrArray *first = g_ptr_array_copy((GPtrArray *)candidates, NULL, NULL);
    g_ptr_array_set_size(first, (int)MIN(count, first->len));
    return first;
}

/* A run that was cut off counts as somewhat later than the cut, and one that missed the target as far later. */
static void observe(search *self, const gg_candidate *candidate, int seed, double cut_s) {
    const gg_trial *trial = gg_candidate_trial(candidate, seed);
    const double time_s =
        trial->verdict == GG_VERDICT_REACHED ? trial->time_s : cut_s * (trial->verdict == GG_VERDICT_CUT_OFF ? 1.2 : 2);
    if (isfinite(time_s))
        g_array_append_vals(self->observations, &(gg_observation){&candidate->overlay, seed, log(fmax(time_s, 1e-12))},
                            1);
}

static bool is_known(const search *self, const gg_overlay *overlay) {
    for (guint i = 0; i < self->known->len; i++)
        if (gg_overlay_equals(&((gg_candidate *)self->known->pdata[i])->overlay, overlay))
            return true;
    return false;
}

typedef struct {
    gg_candidate *candidate;
    double mean;
} forecast_of;

static int by_mean(const void *one, const void *other) {
    const double a = ((const forecast_of *)one)->mean, b = ((const forecast_of *)other)->mean;
    return (a > b) - (a < b);
}

/* Sorts the known candidates by their forecasts. Those that never reached the target come last. */
static gg_forecast *rank_known(search *self, gg_arena *arena) {
    gg_forecast *forecast = gg_forecast_fit(self->observations, arena);
    g_autoptr(GArray) ranked = g_array_new(FALSE, FALSE, sizeof(forecast_of));
    for (guint i = 0; i < self->known->len; i++) {
        gg_candidate *candidate = self->known->pdata[i];
        const bool has_reached = g_array_index(candidate->trials, gg_trial, 0).verdict == GG_VERDICT_REACHED;
        g_array_append_vals(
            ranked, &(forecast_of){candidate, has_reached ? gg_forecast_mean(forecast, &candidate->overlay) : INFINITY},
            1);
    }
    g_array_sort(ranked, by_mean);
    for (guint i = 0; i < ranked->len; i++)
        self->known->pdata[i] = g_array_index(ranked, forecast_of, i).candidate;
    return forecast;
}

static int by_hope(const void *one, const void *other) {
    const double a = ((const prospect *)one)->hope, b = ((const prospect *)other)->hope;
    return (a > b) - (a < b);
}

static GArray *gather_prospects(search *self, const gg_forecast *forecast, gg_arena *arena) {
    const gg_terrain *terrain = self->judge->terrain;
    const gg_overlay *leader = &((gg_candidate *)self->known->pdata[0])->overlay;
    const int count =
        CLAMP(PROPOSALS * USUAL_AGENTS * USUAL_AGENTS / terrain->agents / terrain->agents, 2 * NEWCOMERS, PROPOSALS);
    GArray *prospects = g_array_new(FALSE, FALSE, sizeof(prospect));
    for (int k = 0; k < count; k++) {
        const gg_candidate *parent =
            self->known->pdata[gg_random_below(&self->random, MIN(PARENTS, (int)self->known->len))];
        prospect made = {{gg_arena_keep(arena, g_array_new(FALSE, FALSE, sizeof(int)), (GDestroyNotify)g_array_unref)}};
        if (!gg_overlay_propose(terrain, (gg_proposal){&parent->overlay, k % 2, self->judge->most_degree},
                                &self->random, &made.overlay))
            continue;
        made.hope = gg_forecast_mean(forecast, &made.overlay) -
                    fabs(gg_random_normal(&self->random)) * gg_forecast_doubt(forecast, &made.overlay, leader);
        g_array_append_val(prospects, made);
    }
    g_array_sort(prospects, by_hope);
    return prospects;
}

static GPtrArray *choose_newcomers(search *self, const gg_forecast *forecast, int count, gg_arena *arena) {
    gg_judge *judge = self->judge;
    g_autoptr(GArray) prospects = gather_prospects(self, forecast, arena);
    GPtrArray *chosen = g_ptr_array_new();
    for (guint k = 0; k < prospects->len && (int)chosen->len < count; k++) {
        const gg_overlay *overlay = &g_array_index(prospects, prospect, k).overlay;
        if (is_known(self, overlay))
            continue;
        gg_candidate *candidate = gg_candidate_new(judge->arena, NULL, gg_edges_section(judge, overlay->edges));
        candidate->overlay = *overlay;
        gg_arena_keep(judge->arena, g_array_ref(overlay->edges), (GDestroyNotify)g_array_unref);
        g_ptr_array_add(chosen, candidate);
        g_ptr_array_add(self->known, candidate);
    }
    return chosen;
}

static bool run_generation(search *self, int runs_left) {
    g_autoptr(gg_arena) arena = gg_arena_new();
    const gg_forecast *forecast = rank_known(self, arena);
    g_autoptr(GPtrArray) leaders = first_of(self->known, LEADERS);
    g_autoptr(GPtrArray) newcomers = choose_newcomers(self, forecast, CLAMP(runs_left - LEADERS, 1, NEWCOMERS), arena);
    const gg_seeds one = {self->next_seed++, 1};
    if (!gg_judge_try(self->judge, leaders, one.first, 1, INFINITY))
        return false;
    gg_candidates_sort(leaders, one);
    const double cut_s = CUT_RATIO * exp(gg_candidate_score(leaders->pdata[0], one));
    if (!gg_judge_try(self->judge, newcomers, one.first, 1, cut_s))
        return false;
    g_ptr_array_extend(leaders, newcomers, NULL, NULL);
    for (guint i = 0; i < leaders->len; i++)
        observe(self, leaders->pdata[i], one.first, cut_s);
    return true;
}

/* The best designs run on the same new seeds. The slower half drops out, and the others get as many runs again. */
static bool race(search *self, int runs, gg_candidate **winner) {
    g_autoptr(gg_arena) arena = gg_arena_new();
    g_autoptr(GPtrArray) racers = g_ptr_array_new();
    rank_known(self, arena);
    for (guint i = 0; i < self->known->len && (int)racers->len < CLAMP(runs / 3, 1, MOST_RACERS); i++)
        if (!((gg_candidate *)self->known->pdata[i])->name)
            g_ptr_array_add(racers, self->known->pdata[i]);
    for (gg_seeds seeds = {self->next_seed, 0}; racers->len > 1;) {
        seeds.count += MAX(1, runs / 3 / (int)racers->len);
        if (!gg_judge_try(self->judge, racers, seeds.first, seeds.count, INFINITY))
            return false;
        gg_candidates_keep_close(racers, seeds, INFINITY, racers->len / 2);
    }
    *winner = racers->len ? racers->pdata[0] : NULL;
    return true;
}

static bool improve(gg_judge *judge, int budget, uint64_t seed, gg_finding *finding) {
    g_autoptr(GPtrArray) known = g_ptr_array_new();
    g_autoptr(GArray) observations = g_array_new(FALSE, FALSE, sizeof(gg_observation));
    search self = {judge, gg_random_at(seed, GG_RANDOM_GRAPH, 0, 0, 1), known, observations, GG_FIRST_SEARCH_SEED + 1};
    for (guint i = 0; i < finding->families->len; i++) {
        gg_candidate *family = finding->families->pdata[i];
        if (!family->overlay.edges || is_known(&self, &family->overlay))
            continue;
        /* A random family has another graph on each seed, so the search takes the one that was run. */
        gg_candidate *drawn =
            gg_candidate_new(judge->arena, family->name, gg_edges_section(judge, family->overlay.edges));
        drawn->overlay = family->overlay;
        g_array_append_vals(drawn->trials, family->trials->data, 1);
        g_ptr_array_add(known, drawn);
        observe(&self, drawn, GG_FIRST_SEARCH_SEED, INFINITY);
    }
    if (observations->len == 0)
        return true;
    const int race_runs = (int)(RACE_SHARE * budget);
    for (const int end = judge->done + budget - race_runs; judge->done < end;)
        if (!run_generation(&self, end - judge->done))
            return false;
    return race(&self, race_runs, &finding->design);
}

/* Every family gets one seed, and those near the best of them get more. */
static bool confirm(gg_judge *judge, gg_finding *finding) {
    static const struct {
        int seeds;
        double ratio;
        guint most;
    } stages[] = {{3, 1.6, 8}, {GG_CONFIRMING_SEEDS, 1.2, 3}};
    g_autoptr(GPtrArray) winner = g_ptr_array_new();
    g_ptr_array_add(winner, finding->design ?: finding->families->pdata[0]);
    if (!gg_judge_try(judge, winner, 0, GG_CONFIRMING_SEEDS, INFINITY))
        return false;
    gg_seeds seeds = {0, 1};
    if (!gg_judge_try(judge, finding->families, 0, 1,
                      GG_CONFIRMING_CUT * exp(gg_candidate_score(winner->pdata[0], seeds))))
        return false;
    g_autoptr(GPtrArray) close = first_of(finding->families, G_MAXUINT);
    for (size_t i = 0; i < G_N_ELEMENTS(stages); i++) {
        gg_candidates_keep_close(close, seeds, stages[i].ratio, stages[i].most);
        seeds.count = stages[i].seeds;
        if (!gg_judge_try(judge, close, 0, seeds.count, INFINITY))
            return false;
    }
    gg_candidates_sort(close, seeds);
    finding->best_family = close->pdata[0];
    return true;
}

bool gg_design_search(gg_judge *judge, int budget, uint64_t seed, gg_finding *finding) {
    judge->planned = budget + 2 * gg_families_count() + 3 * GG_CONFIRMING_SEEDS;
    *finding = (gg_finding){.families = gg_families_try(judge, GG_FIRST_SEARCH_SEED)};
    return finding->families && improve(judge, budget, seed, finding) && confirm(judge, finding);
}
