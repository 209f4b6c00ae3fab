#include "report/conditions.h"

#include <math.h>

#include "report/crossover.h"
#include "report/text.h"

enum { MOST_CONDITIONS_TOLD = 12, MOST_WINNERS_NAMED = 5 };

bool gg_is_design_choice(const gg_archive *results, int axis) {
    const char *key = results->axes[axis].key;
    return (results->has_variants && axis + 1 == results->axis_count) || g_str_has_prefix(key, "algorithm") ||
           g_str_has_prefix(key, "schedule") || g_str_has_prefix(key, "compression") ||
           (g_str_has_prefix(key, "topology") && !g_str_equal(key, "topology.agents") &&
            !g_str_equal(key, "topology.seed"));
}

/* The variants come first, then choices before circumstances, and names before numbers. */
int gg_competing_axis(const gg_archive *results) {
    int best = -1, best_claim = -1;
    for (int a = 0; a < results->axis_count; a++) {
        bool variants = results->has_variants && a + 1 == results->axis_count;
        int claim = 4 * variants + 2 * gg_is_design_choice(results, a) + !results->axes[a].numbers;
        if (results->axes[a].count > 1 && claim > best_claim) {
            best = a;
            best_claim = claim;
        }
    }
    return best;
}

static void say(GPtrArray *lines, const gg_ranking *ranking, gg_measure measure, const char *scope, const char *text) {
    if (text)
        g_ptr_array_add(lines, gg_arena_printf(ranking->results->arena, "%s%s: %s", gg_verdict_title(ranking, measure),
                                               scope, text));
}

/* A ranking by error among runs that had a target must not hide that the race to the target is still open. */
static void say_if_race_is_open(GPtrArray *lines, const gg_ranking *ranking) {
    if (ranking->measure != GG_BY_ERROR || !ranking->has_target || ranking->held || ranking->results->quality.requested)
        return;
    gg_verdict race = gg_verdict_of(ranking, GG_BY_TIME);
    if (race.finding == GG_UNDECIDED)
        say(lines, ranking, GG_BY_TIME, "", race.text);
}

typedef struct {
    const char *name;
    int wins, clear_wins;
} tally;

static int by_wins(gconstpointer left, gconstpointer right) {
    return ((const tally *)right)->wins - ((const tally *)left)->wins;
}

/* "ring in 3 of 5 conditions (clearly in 2), and grid in 2 (clearly in 0)." NULL if there is no contest. */
static const char *tally_text(const gg_condition *conditions, int count) {
    gg_arena *arena = conditions->ranking->results->arena;
    g_autoptr(GArray) tallies = g_array_new(FALSE, FALSE, sizeof(tally));
    g_autoptr(GHashTable) index = g_hash_table_new(g_str_hash, g_str_equal);
    int held = 0;
    bool only_noise = true;
    for (const gg_condition *condition = conditions; condition < conditions + count; condition++) {
        if (condition->verdict.finding == GG_NO_CONTEST)
            continue;
        held++;
        only_noise &= condition->verdict.finding == GG_LEADS || condition->verdict.finding == GG_EXACT_TIE;
        const char *name = gg_condition_winner(condition);
        if (!g_hash_table_contains(index, name)) {
            g_hash_table_insert(index, (char *)name, GUINT_TO_POINTER(tallies->len));
            g_array_append_vals(tallies, &(tally){name}, 1);
        }
        tally *t = &g_array_index(tallies, tally, GPOINTER_TO_UINT(g_hash_table_lookup(index, name)));
        t->wins++;
        /* Where nobody leads, there is no lead to be clear about. */
        t->clear_wins =
            condition->verdict.finding < GG_LEADS ? -1 : t->clear_wins + (condition->verdict.finding > GG_LEADS);
    }
    if (!held)
        return NULL;
    const bool tested =
        conditions->ranking->seeds >= GG_FEWEST_TELLING_SEEDS && !conditions->ranking->results->sequential;
    if (tested && only_noise && tallies->len > 2)
        return gg_arena_printf(arena, "no cell is clearly ahead in any of the %d conditions.", held);
    g_array_sort(tallies, by_wins);
    const char *parts[MOST_WINNERS_NAMED];
    for (guint i = 0; i < MIN(tallies->len, MOST_WINNERS_NAMED); i++) {
        tally t = g_array_index(tallies, tally, i);
        const char *clearly = t.clear_wins < 0 || !tested ? ""
                              : t.clear_wins == 0         ? " (never clearly)"
                                                          : gg_arena_printf(arena, " (clearly in %d)", t.clear_wins);
        parts[i] =
            gg_arena_printf(arena, "%s in %d%s%s", t.name, t.wins,
                            i ? "" : gg_arena_printf(arena, " of %s", gg_counted(arena, held, "condition")), clearly);
    }
    return gg_arena_printf(arena, "%s.", gg_listed(arena, parts, (int)tallies->len, MOST_WINNERS_NAMED, "and"));
}

static gg_condition *conditions_of(const GPtrArray *parts, gg_measure measure, gg_arena *arena) {
    gg_condition *conditions = GG_ARENA_NEW(arena, gg_condition, parts->len);
    for (guint i = 0; i < parts->len; i++)
        conditions[i] = (gg_condition){parts->pdata[i], gg_verdict_of(parts->pdata[i], measure)};
    return conditions;
}

static void say_each_condition(GPtrArray *lines, const gg_condition *conditions, int count, int axis,
                               gg_measure measure) {
    const gg_archive *results = conditions->ranking->results;
    const char *labels[MOST_CONDITIONS_TOLD];
    for (int i = 0; i < count; i++)
        labels[i] = gg_archive_label(results, conditions[i].ranking->contenders->cell->place, axis);
    for (int i = 0; i < count; i++) {
        const gg_ranking *part = conditions[i].ranking;
        const char *scope = gg_arena_printf(results->arena, " with %s",
                                            gg_shortened_among(results->arena, labels[i], labels, count, 60));
        say(lines, part, measure, scope, conditions[i].verdict.text);
        if (measure == GG_BY_TIME && part->held && isinf(conditions[i].verdict.leader->by[measure].most.median))
            say(lines, part, GG_BY_ERROR, scope, gg_verdict_of(part, GG_BY_ERROR).text);
    }
}

static void say_by_condition(GPtrArray *lines, const gg_ranking *ranking, const GPtrArray *parts, int axis) {
    gg_arena *arena = ranking->results->arena;
    const int count = (int)parts->len;
    g_autoptr(GPtrArray) details = g_ptr_array_new();
    for (int i = 0; i < ranking->measure_count; i++) {
        const gg_measure measure = ranking->measures[i];
        const gg_condition *conditions = conditions_of(parts, measure, arena);
        const bool in_detail = !gg_is_spending(measure);
        const gg_crossovers crossovers = gg_crossovers_of(conditions, count, axis, measure);
        if (!crossovers.cover_all)
            say(lines, ranking, measure, "", tally_text(conditions, count));
        if (crossovers.cover_all || in_detail)
            g_ptr_array_extend(lines, crossovers.sentences, NULL, NULL);
        if (in_detail && count <= MOST_CONDITIONS_TOLD)
            say_each_condition(details, conditions, count, axis, measure);
    }
    g_ptr_array_extend(lines, details, NULL, NULL);
    if (count > MOST_CONDITIONS_TOLD)
        g_ptr_array_add(
            lines, gg_arena_printf(arena, "The %d conditions are too many to list; figures/ranking.csv has every cell.",
                                   count));
}

GPtrArray *gg_verdicts_of(const gg_ranking *ranking) {
    const gg_archive *results = ranking->results;
    gg_arena *arena = results->arena;
    GPtrArray *lines = gg_arena_list(arena);
    const int axis = gg_competing_axis(results);
    const GPtrArray *parts = axis < 0 ? NULL : gg_ranking_split(ranking, axis);
    const bool has_conditions = parts && parts->len > 1;
    bool all_choices = true;
    for (int a = 0; a < results->axis_count; a++)
        all_choices &= results->axes[a].count == 1 || gg_is_design_choice(results, a);

    say_if_race_is_open(lines, ranking);
    if (has_conditions)
        say_by_condition(lines, ranking, parts, axis);
    /* The best of all cells means something only if the reader can pick all that sets them apart. */
    for (int i = 0; i < (!has_conditions ? ranking->measure_count : all_choices ? 1 : 0); i++)
        say(lines, ranking, ranking->measures[i], has_conditions ? " of all" : "",
            gg_verdict_of(ranking, ranking->measures[i]).text);
    const char *reach = parts && !has_conditions ? gg_reach_of(parts->pdata[0], axis) : NULL;
    if (reach)
        g_ptr_array_add(lines, (char *)reach);
    if (*results->sequential_verdict)
        g_ptr_array_insert(lines, MIN((gint)lines->len, 1), (char *)results->sequential_verdict);
    if (!results->sequential && lines->len && ranking->seeds < GG_FEWEST_TELLING_SEEDS &&
        isfinite(ranking->contenders->by[ranking->measure].most.median))
        g_ptr_array_add(lines,
                        gg_arena_printf(arena, "%s cannot tell the cells apart: set repeats to %d or more.",
                                        ranking->seeds == 1 ? "One seed" : gg_counted(arena, ranking->seeds, "seed"),
                                        GG_FEWEST_TELLING_SEEDS));
    return lines;
}
