#include "report/ranking.h"

#include <math.h>
#include <string.h>

#include "report/text.h"

double gg_run_score(const gg_run_result *run, gg_measure measure) {
    bool counts = measure == GG_BY_ERROR ? run->outcome < GG_RUN_DIVERGED : run->outcome == GG_RUN_CONVERGED;
    return counts && !isnan(run->final[measure]) ? run->final[measure] : INFINITY;
}

const char *gg_measure_text(gg_arena *arena, gg_measure measure, double value) {
    if (!isfinite(value))
        return isnan(value) ? "-" : measure == GG_BY_ERROR ? "inf" : "never";
    gg_key_type type = measure == GG_BY_TIME ? GG_KEY_TIME : measure == GG_BY_BYTES ? GG_KEY_SIZE : GG_KEY_REAL;
    return gg_arena_printf(arena, "%s", gg_brief(value, type).text);
}

static gg_contender score_cell(const gg_archive *results, const gg_cell *cell, double *values) {
    gg_contender c = {.cell = cell, .settings = 1, .first_run = -1, .least_timeout_s = NAN, .most_timeout_s = NAN};
    const gg_run_result *runs = results->runs + cell->first_run;
    for (gg_measure m = 0; m < GG_MEASURES; m++) {
        c.runs = 0;
        for (int r = 0; r < results->repeats; r++)
            if (runs[r].outcome != GG_RUN_MISSING)
                values[c.runs++] = gg_run_score(&runs[r], m);
        c.score[m] = gg_quartiles_of(values, c.runs);
    }
    for (int r = results->repeats - 1; r >= 0; r--)
        if (runs[r].outcome != GG_RUN_MISSING && runs[r].outcome != GG_RUN_FAILED) {
            c.first_run = cell->first_run + r;
            c.reached += runs[r].outcome == GG_RUN_CONVERGED;
            c.least_timeout_s = fmin(c.least_timeout_s, runs[r].timeout_s);
            c.most_timeout_s = fmax(c.most_timeout_s, runs[r].timeout_s);
        }
    return c;
}

/* Values that differ only by rounding are equal. */
static int order_of(double a, double b) {
    return (a > b + 1e-9 * fabs(b)) - (b > a + 1e-9 * fabs(a));
}

/* By median, then by the share that got there, then, where most did not, by final error. */
static int compare(const gg_contender *a, const gg_contender *b, gg_measure measure) {
    if (!a->runs || !b->runs)
        return !a->runs - !b->runs;
    int order = order_of(a->score[measure].median, b->score[measure].median);
    if (!order)
        order = order_of((double)b->reached / b->runs, (double)a->reached / a->runs);
    if (!order && isinf(a->score[measure].median))
        order = order_of(a->score[GG_BY_ERROR].median, b->score[GG_BY_ERROR].median);
    return order;
}

static int sort_order(const void *left, const void *right, void *measure) {
    const gg_contender *a = left, *b = right;
    int order = compare(a, b, GPOINTER_TO_INT(measure));
    return order ? order : a->cell->first_run - b->cell->first_run;
}

static void rank_by(gg_ranking *ranking, gg_measure measure) {
    gg_contender *all = ranking->contenders;
    g_qsort_with_data(all, ranking->count, sizeof *all, sort_order, GINT_TO_POINTER(measure));
    for (int i = 0; i < ranking->count; i++)
        all[i].rank[measure] = i > 0 && !compare(&all[i - 1], &all[i], measure) ? all[i - 1].rank[measure] : i + 1;
}

static void find_target(gg_ranking *ranking) {
    const gg_archive *results = ranking->results;
    const gg_run_result *first = NULL, **peers = GG_ARENA_NEW(results->arena, const gg_run_result *, results->repeats);
    bool same = true;
    ranking->measure = GG_BY_ERROR;
    for (const gg_run_result *run = results->runs; run < results->runs + results->run_count; run++) {
        if (run->outcome == GG_RUN_MISSING || run->outcome == GG_RUN_FAILED)
            continue;
        first = first ? first : run;
        same &= g_strcmp0(run->target, first->target) == 0 && run->target_value == first->target_value;
        /* A relative target varies with the seed, but not between the cells of one seed. */
        const gg_run_result **peer = &peers[(run - results->runs) % results->repeats];
        *peer = *peer ? *peer : run;
        ranking->mixed_targets |= g_strcmp0(run->target, (*peer)->target) != 0 ||
                                  (run->target && order_of(run->target_value, (*peer)->target_value) != 0);
        ranking->has_target |= run->target != NULL;
        if (run->outcome == GG_RUN_CONVERGED)
            ranking->measure = GG_BY_TIME;
    }
    same &= first && first->target;
    ranking->target =
        same ? gg_arena_printf(results->arena, "%s %s", first->target, GG_BRIEF(first->target_value)) : "the target";
    ranking->target_error = same && strcmp(first->target, "error") == 0 ? first->target_value : NAN;
}

gg_ranking *gg_ranking_new(const gg_archive *results) {
    gg_ranking *ranking = GG_ARENA_NEW(results->arena, gg_ranking, 1);
    ranking->results = results;
    ranking->contenders = GG_ARENA_NEW(results->arena, gg_contender, results->cell_count);
    find_target(ranking);

    double *values = GG_ARENA_NEW(results->arena, double, results->repeats);
    g_autoptr(GHashTable) tuned =
        g_hash_table_new_full(g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref, NULL);
    for (const gg_cell *cell = results->cells; cell < results->cells + results->cell_count; cell++) {
        gg_contender scored = score_cell(results, cell, values);
        g_autoptr(GBytes) place = g_bytes_new_static(cell->place, (size_t)results->axis_count * sizeof *cell->place);
        gg_contender *best = cell->tuned ? g_hash_table_lookup(tuned, place) : NULL;
        if (best) {
            scored.settings = ++best->settings;
            if (compare(&scored, best, ranking->measure) < 0)
                *best = scored;
        } else {
            best = &ranking->contenders[ranking->count++];
            *best = scored;
            if (cell->tuned)
                g_hash_table_insert(tuned, g_steal_pointer(&place), best);
        }
    }
    for (gg_contender *c = ranking->contenders; c < ranking->contenders + ranking->count; c++) {
        const char *label = gg_archive_label(results, c->cell->place, -1);
        c->label = *label ? label : results->name;
        ranking->seeds = MAX(ranking->seeds, c->runs);
    }
    for (gg_measure m = 0; m < GG_MEASURES; m++)
        rank_by(ranking, m);
    rank_by(ranking, ranking->measure);
    return ranking;
}

int gg_contender_order(const gg_archive *results, const gg_contender *a, const gg_contender *b, int left_out) {
    for (int axis = 0; axis < results->axis_count; axis++)
        if (axis != left_out && a->cell->place[axis] != b->cell->place[axis])
            return a->cell->place[axis] - b->cell->place[axis];
    return 0;
}

GPtrArray *gg_ranking_series(const gg_ranking *ranking, int axis, int most) {
    GPtrArray *series = gg_arena_list(ranking->results->arena);
    for (int i = 0; i < ranking->count && (int)series->len < most; i++) {
        gg_contender *c = &ranking->contenders[i];
        guint s = 0;
        while (s < series->len && gg_contender_order(ranking->results, series->pdata[s], c, axis) < 0)
            s++;
        if (s == series->len || gg_contender_order(ranking->results, series->pdata[s], c, axis) != 0)
            g_ptr_array_insert(series, (gint)s, c);
    }
    return series;
}

gg_ranking *gg_ranking_along(const gg_ranking *ranking, const gg_contender *member, int axis) {
    const gg_archive *results = ranking->results;
    gg_ranking *part = GG_ARENA_NEW(results->arena, gg_ranking, 1);
    *part = *ranking;
    part->contenders = GG_ARENA_NEW(results->arena, gg_contender, ranking->count);
    part->count = 0;
    for (const gg_contender *c = ranking->contenders; c < ranking->contenders + ranking->count; c++)
        if (gg_contender_order(results, member, c, axis) == 0) {
            part->contenders[part->count] = *c;
            part->contenders[part->count++].label = results->axes[axis].labels[c->cell->place[axis]];
        }
    rank_by(part, part->measure);
    return part;
}

static int by_cell(gconstpointer left, gconstpointer right) {
    return (*(gg_contender *const *)left)->cell->first_run - (*(gg_contender *const *)right)->cell->first_run;
}

GPtrArray *gg_ranking_sample(const gg_ranking *ranking, int most, const char *file_name) {
    GPtrArray *sample = gg_arena_list(ranking->results->arena);
    for (gg_contender *c = ranking->contenders; c < ranking->contenders + ranking->count; c++)
        if (c->first_run >= 0 && gg_archive_has(ranking->results, c->first_run, file_name))
            g_ptr_array_add(sample, c);
    if ((int)sample->len > most) {
        for (int i = 1; i < most; i++)
            sample->pdata[i] = sample->pdata[(size_t)i * (sample->len - 1) / (size_t)(most - 1)];
        g_ptr_array_set_size(sample, most);
    }
    g_ptr_array_sort(sample, by_cell);
    return sample;
}
