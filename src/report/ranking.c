#include "report/ranking.h"

#include <math.h>
#include <string.h>

#include "report/text.h"

#define SIGNIFICANCE 0.05
enum { MOST_RIVALS_NAMED = 3 };

double gg_run_score(const gg_run_result *run, gg_measure measure) {
    bool counts = measure == GG_BY_ERROR ? run->outcome < GG_RUN_DIVERGED : run->outcome == GG_RUN_CONVERGED;
    return counts && !isnan(run->final[measure]) ? run->final[measure] : INFINITY;
}

const char *gg_measure_text(gg_arena *arena, gg_measure measure, double value) {
    if (!isfinite(value))
        return isnan(value) ? "-" : measure == GG_BY_ERROR ? "none" : "never";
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
    const gg_run_result *first = NULL;
    bool same = true;
    ranking->measure = GG_BY_ERROR;
    for (const gg_run_result *run = results->runs; run < results->runs + results->run_count; run++) {
        if (run->outcome == GG_RUN_MISSING || run->outcome == GG_RUN_FAILED)
            continue;
        first = first ? first : run;
        same &= g_strcmp0(run->target, first->target) == 0 && run->target_value == first->target_value;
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

    g_autofree double *values = g_new(double, results->repeats);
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
    }
    for (gg_measure m = 0; m < GG_MEASURES; m++)
        rank_by(ranking, m);
    rank_by(ranking, ranking->measure);
    return ranking;
}

typedef struct {
    const gg_contender *rival;
    gg_paired_test test;
    int pairs;
} duel;

static duel duel_of(const gg_archive *results, const gg_contender *leader, const gg_contender *rival,
                    gg_measure measure) {
    g_autofree double *ours = g_new(double, results->repeats), *theirs = g_new(double, results->repeats);
    int pairs = 0;
    for (int r = 0; r < results->repeats; r++) {
        const gg_run_result *a = &results->runs[leader->cell->first_run + r];
        const gg_run_result *b = &results->runs[rival->cell->first_run + r];
        if (a->outcome != GG_RUN_MISSING && b->outcome != GG_RUN_MISSING) {
            ours[pairs] = gg_run_score(a, measure);
            theirs[pairs++] = gg_run_score(b, measure);
        }
    }
    return (duel){rival, gg_signed_rank_test(ours, theirs, pairs), pairs};
}

static const char *p_text(gg_arena *arena, double p) {
    gg_text digits;
    g_ascii_formatd(digits.text, sizeof digits.text, "%.2g", p);
    return p < 1e-3 ? "p < 0.001" : gg_arena_printf(arena, "p = %s", digits.text);
}

static const char *name_of(gg_arena *arena, const gg_contender *contender) {
    const char *label = gg_shortened(arena, contender->label, 60);
    return strchr(label, ',') ? gg_arena_printf(arena, "[%s]", label) : label;
}

/* The leader is called ahead only if it beats every rival, so the tests need no correction for their number. */
const char *gg_ranking_verdict(const gg_ranking *ranking, gg_measure measure) {
    static const char *const titles[GG_MEASURES] = {"Soonest", "Fewest rounds", "Fewest bytes", "Lowest error"};
    gg_arena *arena = ranking->results->arena;
    const gg_contender *leader = ranking->contenders, *end = leader + ranking->count;
    while (leader->rank[measure] != 1)
        leader++;
    g_autoptr(GString) close = g_string_new(NULL);
    duel upset = {0};
    int rivals = 0, undecided = 0, pairs = 0;
    double weakest_p = 0;
    for (const gg_contender *c = ranking->contenders; c < end; c++) {
        if (c == leader || !c->runs)
            continue;
        duel d = duel_of(ranking->results, leader, c, measure);
        rivals++;
        pairs = MAX(pairs, d.pairs);
        weakest_p = fmax(weakest_p, d.test.p);
        if (d.test.p < SIGNIFICANCE && d.test.winner > 0 && !upset.rival)
            upset = d;
        if (d.test.p >= SIGNIFICANCE && undecided++ < MOST_RIVALS_NAMED)
            g_string_append_printf(close, "%s%s (%s)", close->len ? " or " : "", name_of(arena, c),
                                   p_text(arena, d.test.p));
    }
    if (!rivals)
        return NULL;
    if (isinf(leader->score[measure].median))
        return gg_arena_printf(arena, "%s: no cell, since in each at least half of the runs %s.", titles[measure],
                               measure == GG_BY_ERROR ? "diverged or failed" : "missed the target");
    GString *text = gg_arena_string(arena);
    g_string_printf(text, "%s: %s", titles[measure], name_of(arena, leader));
    int equals = -1;
    for (const gg_contender *c = ranking->contenders; c < end; c++)
        equals += c->rank[measure] == 1;
    if (equals)
        g_string_append_printf(text, ", level with %d other%s", equals, equals > 1 ? "s" : "");
    if (pairs < GG_FEWEST_TELLING_SEEDS)
        return g_string_append_c(text, '.')->str;
    if (upset.rival)
        g_string_append_printf(text, " by its median, but %s does better on the paired seeds (%s).",
                               name_of(arena, upset.rival), p_text(arena, upset.test.p));
    else if (undecided > MOST_RIVALS_NAMED)
        g_string_append_printf(text, ", but it cannot be told apart from %s or %d more.", close->str,
                               undecided - MOST_RIVALS_NAMED);
    else if (undecided)
        g_string_append_printf(text, ", but it cannot be told apart from %s.", close->str);
    else
        g_string_append_printf(text, ", ahead of %s on the paired seeds (%s).",
                               rivals > 1 ? "every other cell" : "the other cell", p_text(arena, weakest_p));
    return text->str;
}

static int by_cell(gconstpointer left, gconstpointer right) {
    return (*(gg_contender *const *)left)->cell->first_run - (*(gg_contender *const *)right)->cell->first_run;
}

GPtrArray *gg_ranking_sample(const gg_ranking *ranking, int most, const char *file_name) {
    GPtrArray *sample = gg_arena_list(ranking->results->arena);
    for (gg_contender *c = ranking->contenders; c < ranking->contenders + ranking->count; c++)
        if (c->first_run >= 0 && (!file_name || gg_archive_has(ranking->results, c->first_run, file_name)))
            g_ptr_array_add(sample, c);
    if ((int)sample->len > most) {
        for (int i = 1; i < most; i++)
            sample->pdata[i] = sample->pdata[(size_t)i * (sample->len - 1) / (size_t)(most - 1)];
        g_ptr_array_set_size(sample, most);
    }
    g_ptr_array_sort(sample, by_cell);
    return sample;
}
