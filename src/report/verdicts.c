#include "report/verdicts.h"

#include <math.h>
#include <string.h>

#include "report/text.h"

#define SIGNIFICANCE 0.05
enum { FEWEST_TELLING_SEEDS = 6 }; /* with fewer pairs, even winning them all is not significant */
enum { MOST_RIVALS_NAMED = 2, MOST_CONDITIONS = 12 };

typedef struct {
    const gg_contender *rival;
    gg_paired_test test;
    int pairs;
} duel;

static duel duel_of(const gg_archive *results, const gg_contender *leader, const gg_contender *rival,
                    gg_measure measure) {
    g_autoptr(gg_arena) scratch = gg_arena_new();
    double *ours = GG_ARENA_NEW(scratch, double, results->repeats);
    double *theirs = GG_ARENA_NEW(scratch, double, results->repeats);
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
static const char *verdict_of(const gg_ranking *ranking, gg_measure measure, const char *condition) {
    static const char *const titles[GG_MEASURES] = {"Soonest", "Fewest rounds", "Fewest bytes", "Lowest error"};
    gg_arena *arena = ranking->results->arena;
    const char *title = gg_arena_printf(arena, "%s%s%s", titles[measure], *condition ? " with " : "", condition);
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
        return gg_arena_printf(arena, "%s: no cell, since in each at least half of the runs %s.", title,
                               measure == GG_BY_ERROR ? "diverged or failed" : "missed the target");
    GString *text = gg_arena_string(arena);
    g_string_printf(text, "%s: %s", title, name_of(arena, leader));
    int equals = -1;
    for (const gg_contender *c = ranking->contenders; c < end; c++)
        equals += c->rank[measure] == 1;
    if (equals && pairs < FEWEST_TELLING_SEEDS)
        g_string_append_printf(text, ", level with %d other%s", equals, equals > 1 ? "s" : "");
    if (pairs < FEWEST_TELLING_SEEDS)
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

/* The axis whose values compete, while the others set the conditions: the variants, or else the first that is not a
 * number. -1 if there is none. */
static int competing_axis(const gg_archive *results) {
    int axis = -1;
    for (int a = 0; a < results->axis_count; a++)
        if (results->axes[a].count > 1 && !results->axes[a].numbers &&
            (axis < 0 || (results->has_variants && a + 1 == results->axis_count)))
            axis = a;
    return axis;
}

static void add(GPtrArray *verdicts, const char *verdict) {
    if (verdict)
        g_ptr_array_add(verdicts, (char *)verdict);
}

GPtrArray *gg_verdicts_of(const gg_ranking *ranking) {
    const gg_archive *results = ranking->results;
    gg_arena *arena = results->arena;
    GPtrArray *verdicts = gg_arena_list(arena);
    for (gg_measure m = ranking->measure; m < (ranking->measure == GG_BY_TIME ? GG_BY_ERROR : GG_MEASURES); m++)
        add(verdicts, verdict_of(ranking, m, ""));
    int axis = competing_axis(results), conditions = axis < 0 ? 0 : ranking->count / results->axes[axis].count;
    if (conditions > 1 && conditions <= MOST_CONDITIONS) {
        GPtrArray *members = gg_ranking_series(ranking, axis, conditions);
        for (guint i = 0; i < members->len; i++) {
            const gg_contender *member = members->pdata[i];
            add(verdicts, verdict_of(gg_ranking_along(ranking, member, axis), ranking->measure,
                                     gg_shortened(arena, gg_archive_label(results, member->cell->place, axis), 60)));
        }
    }
    if (verdicts->len && ranking->seeds < FEWEST_TELLING_SEEDS)
        add(verdicts,
            gg_arena_printf(arena, "%s cannot tell the cells apart: set repeats to %d or more.",
                            ranking->seeds == 1 ? "One seed" : gg_arena_printf(arena, "%d seeds", ranking->seeds),
                            FEWEST_TELLING_SEEDS));
    return verdicts;
}
