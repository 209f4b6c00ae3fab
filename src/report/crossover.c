#include "report/crossover.h"

#include <math.h>
#include <string.h>

#include "report/text.h"

enum { MOST_SENTENCES = 12, MOST_STRETCHES = 5 };

const char *gg_condition_winner(const gg_condition *condition) {
    static const char *const names[] = {[GG_NO_CONTEST] = "no result",
                                        [GG_NO_WINNER] = "no cell",
                                        [GG_UNDECIDED] = "undecided",
                                        [GG_EXACT_TIE] = "an exact tie"};
    return condition->verdict.finding >= GG_LEADS ? gg_ranking_name(condition->ranking, condition->verdict.leader)
                                                  : names[condition->verdict.finding];
}

/* Conditions that differ only in the number on the axis `along` form a line. */
typedef struct {
    const gg_archive *results;
    int competing, along;
    gg_measure measure;
} direction;

static const int *place_of(const gg_condition *condition) {
    return condition->ranking->contenders->cell->place;
}

static double number_of(const direction *d, const gg_condition *condition) {
    return d->results->axes[d->along].numbers[place_of(condition)[d->along]];
}

static int line_order(const direction *d, const gg_condition *a, const gg_condition *b) {
    for (int axis = 0; axis < d->results->axis_count; axis++)
        if (axis != d->competing && axis != d->along && place_of(a)[axis] != place_of(b)[axis])
            return place_of(a)[axis] - place_of(b)[axis];
    return 0;
}

static int by_line_and_number(const void *left, const void *right, void *context) {
    int order = line_order(context, left, right);
    return order ? order : gg_order_of(number_of(context, left), number_of(context, right));
}

/* The same alternative as `like`, under another condition; NULL if it did not run there. */
static const gg_contender *entrant(const direction *d, const gg_condition *condition, const gg_contender *like) {
    for (int i = 0; i < condition->ranking->count; i++)
        if (condition->ranking->contenders[i].cell->place[d->competing] == like->cell->place[d->competing])
            return &condition->ranking->contenders[i];
    return NULL;
}

/* Whether the leader of the conditions from `first` to `end` is clearly ahead of `rival` in any of them. */
static bool is_confirmed(const direction *d, const gg_condition *first, const gg_condition *end,
                         const gg_contender *rival) {
    for (const gg_condition *condition = first; condition < end; condition++) {
        const gg_contender *there = entrant(d, condition, rival);
        if (there && gg_is_clearly_ahead(d->results, condition->verdict.leader, there, d->measure))
            return true;
    }
    return false;
}

/* How far the condition's leader is ahead of `rival`; NaN unless both medians are known and finite. */
static double lead_over(const direction *d, const gg_condition *condition, const gg_contender *rival) {
    const gg_contender *there = entrant(d, condition, rival);
    if (!there || gg_standing_is_open(&there->by[d->measure]))
        return NAN;
    double lead = there->by[d->measure].most.median - condition->verdict.leader->by[d->measure].most.median;
    return isfinite(lead) && lead >= 0 ? lead : NAN;
}

/* Where the two medians cross between neighbouring conditions. A time is linear in a latency or a size, and in the
 * inverse of a bandwidth, so the lead is interpolated that way. "" where that is not possible. */
static const char *estimate_text(const direction *d, const gg_condition *before, const gg_condition *after) {
    const gg_key_type type = gg_unit_type(d->results->axes[d->along].unit);
    double lead = lead_over(d, before, after->verdict.leader), lag = lead_over(d, after, before->verdict.leader);
    double share = lead / (lead + lag), from = number_of(d, before), to = number_of(d, after);
    double value = type == GG_KEY_BANDWIDTH ? 1 / ((1 - share) / from + share / to) : from + share * (to - from);
    return isfinite(value) ? gg_arena_printf(d->results->arena, ", at an estimated %s", gg_brief(value, type).text)
                           : "";
}

static void append_scope(const direction *d, const gg_condition *condition, GString *text) {
    const char *joint = " with ";
    for (int a = 0; a < d->results->axis_count; a++)
        if (a != d->competing && a != d->along && d->results->axes[a].count > 1) {
            g_string_append_printf(text, "%s%s", joint, d->results->axes[a].labels[place_of(condition)[a]]);
            joint = ", ";
        }
}

static const char *change_text(const direction *d, const gg_condition *first, const gg_condition *after,
                               const gg_condition *end) {
    const gg_axis *axis = &d->results->axes[d->along];
    const gg_condition *before = after - 1;
    const bool confirmed =
        is_confirmed(d, first, after, after->verdict.leader) && is_confirmed(d, after, end, before->verdict.leader);
    return gg_arena_printf(d->results->arena, "The lead passes from %s to %s between %s and %s%s%s.",
                           gg_condition_winner(before), gg_condition_winner(after),
                           axis->labels[place_of(before)[d->along]], axis->values[place_of(after)[d->along]],
                           estimate_text(d, before, after),
                           confirmed || d->results->sequential ? "" : ", but the seeds do not confirm that change");
}

/* Tells one line, whose numbers rise, unless it has the same winner throughout. Returns the number of its winners.
 * `sentences` may be NULL. */
static int tell_line(const direction *d, const gg_condition *line, int count, GPtrArray *sentences) {
    gg_arena *arena = d->results->arena;
    const gg_axis *axis = &d->results->axes[d->along];
    /* A stretch is a run of neighbouring conditions with the same winner. */
    int *starts = GG_ARENA_NEW(arena, int, count + 1), stretches = 0;
    for (int i = 0; i < count; i++)
        if (i == 0 || strcmp(gg_condition_winner(&line[i]), gg_condition_winner(&line[i - 1])) != 0)
            starts[stretches++] = i;
    starts[stretches] = count;
    if (stretches == 1 || !sentences)
        return stretches;
    GString *text = g_string_append(gg_arena_string(arena), gg_verdict_title(line->ranking, d->measure));
    append_scope(d, line, text);
    if (stretches > MOST_STRETCHES) {
        g_string_append_printf(text, ": the lead changes %d times along %s.", stretches - 1, axis->key);
        g_ptr_array_add(sentences, text->str);
        return stretches;
    }
    for (int s = 0; s < stretches; s++) {
        const gg_condition *first = &line[starts[s]], *last = &line[starts[s + 1] - 1];
        g_string_append_printf(text, "%s%s at %s", s ? ", then " : ": ", gg_condition_winner(first),
                               (s ? axis->values : axis->labels)[place_of(first)[d->along]]);
        if (last > first)
            g_string_append_printf(text, " to %s", axis->values[place_of(last)[d->along]]);
    }
    g_ptr_array_add(sentences, g_string_append_c(text, '.')->str);
    for (int s = 1; s < stretches; s++)
        if (line[starts[s] - 1].verdict.finding >= GG_LEADS && line[starts[s]].verdict.finding >= GG_LEADS)
            g_ptr_array_add(sentences,
                            (char *)change_text(d, &line[starts[s - 1]], &line[starts[s]], &line[starts[s + 1]]));
    return stretches;
}

gg_crossovers gg_crossovers_of(const gg_condition *conditions, int count, int competing, gg_measure measure) {
    const gg_archive *results = conditions->ranking->results;
    gg_crossovers found = {gg_arena_list(results->arena)};
    g_autofree gg_condition *sorted = g_memdup2(conditions, (size_t)count * sizeof *conditions);
    int untold = 0;
    for (int along = 0; along < results->axis_count; along++) {
        if (along == competing || !results->axes[along].numbers || results->axes[along].count < 2)
            continue;
        direction d = {results, competing, along, measure};
        g_qsort_with_data(sorted, count, sizeof *sorted, by_line_and_number, &d);
        for (int first = 0, end = 0; first < count; first = end) {
            while (end < count && line_order(&d, &sorted[first], &sorted[end]) == 0)
                end++;
            const bool has_room = found.sentences->len < MOST_SENTENCES;
            const int winners = tell_line(&d, sorted + first, end - first, has_room ? found.sentences : NULL);
            found.cover_all |= winners > 1 && winners <= MOST_STRETCHES && end - first == count;
            untold += winners > 1 && !has_room;
        }
    }
    if (untold)
        g_ptr_array_add(found.sentences,
                        gg_arena_printf(results->arena, "The winner also changes along %s of the sweep.",
                                        gg_counted(results->arena, untold, "more line")));
    return found;
}

const char *gg_reach_of(const gg_ranking *ranking, int axis) {
    gg_arena *arena = ranking->results->arena;
    if (!ranking->results->axes[axis].numbers)
        return NULL;
    const GPtrArray *line = gg_ranking_along(ranking, axis);
    const char *changes[MOST_STRETCHES];
    int count = 0;
    for (guint i = 1; i < line->len; i++) {
        const gg_contender *before = line->pdata[i - 1], *after = line->pdata[i];
        const bool stops = isfinite(before->by[GG_BY_TIME].most.median);
        const gg_contender *reaches = stops ? before : after, *misses = stops ? after : before;
        if (isfinite(reaches->by[GG_BY_TIME].most.median) && isinf(misses->by[GG_BY_TIME].most.median) &&
            count++ < MOST_STRETCHES)
            changes[count - 1] = gg_arena_printf(
                arena, "with %s but not%s with %s", reaches->label,
                gg_standing_is_open(&misses->by[GG_BY_TIME]) ? " before the cut-off" : "", misses->label);
    }
    return count ? gg_arena_printf(arena, "Most runs reach the target %s.",
                                   gg_listed(arena, changes, count, MOST_STRETCHES, "and"))
                 : NULL;
}
