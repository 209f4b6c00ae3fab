#include "report/boundary.h"

#include <math.h>

#include "report/crossing.h"
#include "report/text.h"
#include "report/verdict.h"

enum { GAPS_IN_INTERVAL = 5 };
#define RESOLUTION 0.01        /* of the value */
#define LINEAR_RESOLUTION 1e-3 /* of the range, for a value near 0 */

/* The alternatives at one value of the number. */
typedef struct {
    double x;
    const gg_ranking *ranking;
    const char *winner; /* "" where no cell reaches the target, and NULL where a tie or a cut-off leaves it open */
    bool is_anchor;     /* it helps to say who wins where */
} probe;

typedef struct {
    const gg_ranking *ranking;
    const gg_boundary_search *search;
    probe *probes;
    int count;
    gg_boundaries out;
    int indistinct; /* changes of the lead between cells that the seeds cannot tell apart */
} scan;

static const char *winner_of(const gg_ranking *part) {
    const gg_contender *leader = part->contenders;
    const gg_finding finding = gg_verdict_of(part, part->measure).finding;
    if (isinf(leader->by[part->measure].most.median))
        return "";
    return finding == GG_UNDECIDED || finding == GG_EXACT_TIE || !leader->runs ? NULL : leader->label;
}

static int by_x(const void *left, const void *right) {
    return gg_order_of(((const probe *)left)->x, ((const probe *)right)->x);
}

static void read_probes(scan *s) {
    const gg_axis *axis = &s->ranking->results->axes[s->search->axis];
    s->count = axis->count;
    s->probes = GG_ARENA_NEW(s->ranking->results->arena, probe, s->count);
    for (int i = 0; i < s->count; i++) {
        probe *p = &s->probes[i];
        *p = (probe){axis->numbers[i], gg_ranking_at(s->ranking, s->search->axis, i)};
        p->winner = winner_of(p->ranking);
        for (int k = 0; k < s->search->coarse_count; k++)
            p->is_anchor |= p->winner && s->search->coarse[k] == p->x;
    }
    qsort(s->probes, (size_t)s->count, sizeof *s->probes, by_x);
    /* Close to a boundary, noise swaps its two winners. But a third winner there has boundaries of its own. */
    const char *before = NULL;
    for (probe *p = s->probes, *end = p + s->count; p < end; p++) {
        const probe *after = p;
        while (after + 1 < end && !after->is_anchor)
            after++;
        p->is_anchor |= p->winner && g_strcmp0(p->winner, before) != 0 && g_strcmp0(p->winner, after->winner) != 0;
        before = p->is_anchor ? p->winner : before;
    }
}

/* NULL for the name "". */
static const gg_contender *entrant(const probe *p, const char *name) {
    for (int i = 0; i < p->ranking->count; i++)
        if (g_str_equal(p->ranking->contenders[i].label, name))
            return &p->ranking->contenders[i];
    return NULL;
}

/* Whether, at some probe, the seeds show that `winner` does better than `loser`. "" stands for missing the target. */
static bool is_shown(const probe *first, const probe *end, const char *winner, const char *loser) {
    for (const probe *p = first; p < end; p++) {
        const gg_ranking *part = p->ranking;
        const gg_contender *a = entrant(p, winner), *b = entrant(p, loser), *only = a ? a : b;
        if (!p->is_anchor || !only)
            continue;
        const int finite = only->by[part->measure].finite;
        if (a && b ? gg_is_clearly_ahead(part->results, a, b, part->measure)
                   : gg_is_clear_majority(a ? finite : only->runs - finite, only->runs))
            return true;
    }
    return false;
}

/* Asks for the middle of every gap that is too wide for the boundary's interval. */
static void refine(scan *s, const gg_boundary *boundary) {
    const double range = s->probes[s->count - 1].x - s->probes[0].x;
    const double finest =
        fmax(RESOLUTION * fabs(boundary->value), s->search->logarithmic ? 0 : LINEAR_RESOLUTION * range);
    for (const probe *p = s->probes; p + 1 < s->probes + s->count; p++) {
        const bool at_value = p[0].x <= boundary->value && boundary->value <= p[1].x && boundary->bound;
        const double widest = at_value ? finest : fmax(finest, (boundary->high - boundary->low) / GAPS_IN_INTERVAL);
        const double middle = s->search->logarithmic ? sqrt(p[0].x * p[1].x) : (p[0].x + p[1].x) / 2;
        if (p[1].x > boundary->low && p[0].x < boundary->high && p[1].x - p[0].x > widest)
            g_array_append_val(s->out.to_probe, middle);
    }
}

/* The limit that cut off either cell where its median is open. A default one comes first. */
static const char *limit_in(const gg_archive *results, const gg_crossing_point *points, int count, gg_measure measure,
                            bool *by_default) {
    const char *limit = NULL;
    for (int i = 0; i < 2 * count; i++) {
        const gg_contender *c = i % 2 ? points[i / 2].above : points[i / 2].below;
        for (int r = 0; c && gg_standing_is_open(&c->by[measure]) && r < results->repeats; r++) {
            const gg_run_result *run = &results->runs[c->run_of[r]];
            if (run->cut_by && !*by_default) {
                limit = run->cut_by;
                *by_default = run->default_limit;
            }
        }
    }
    return limit;
}

/* The probes from `first` up to `middle` are won by one cell, and those from there up to `end` by another. */
static void add_boundary(scan *s, const probe *first, const probe *middle, const probe *end) {
    const gg_archive *results = s->ranking->results;
    const char *below = first->winner, *above = middle->winner;
    const bool shown_below = is_shown(first, middle, below, above), shown_above = is_shown(middle, end, above, below);
    const bool is_race = *below && *above;
    if (is_race && !shown_below && !shown_above && s->ranking->seeds >= GG_FEWEST_TELLING_SEEDS) {
        s->indistinct++;
        return;
    }
    const int count = (int)(end - first);
    g_autofree gg_crossing_point *points = g_new0(gg_crossing_point, count);
    for (int i = 0; i < count; i++)
        points[i] = (gg_crossing_point){first[i].x, entrant(first + i, below), entrant(first + i, above)};
    gg_boundary b = {
        .below = *below ? below : NULL, .above = *above ? above : NULL, .confirmed = shown_below && shown_above};
    bool by_default = false;
    const char *limit = limit_in(results, points, count, s->ranking->measure, &by_default);
    /* Whether the target is reached within a limit that the user set is a fair question, and one with an answer. */
    const gg_crossing crossing = gg_crossing_of(results, points, count, s->ranking->measure, !is_race && !by_default);
    const bool is_open = crossing.value.least < crossing.value.most;
    b.value = is_race  ? (crossing.value.least + crossing.value.most) / 2
              : *below ? crossing.value.least
                       : crossing.value.most;
    b.low = crossing.interval.least;
    b.high = crossing.interval.most;
    b.cut_by = is_open || !is_race ? limit : NULL;
    b.bound = is_race || !is_open ? 0 : *below ? 1 : -1;
    g_array_append_val(s->out.found, b);
    refine(s, &b);
}

static void find_boundaries(scan *s) {
    /* A stretch runs from the first to the last of neighbouring anchors with one winner. */
    const probe *previous = NULL, *current = NULL, *last = NULL;
    for (const probe *p = s->probes, *end = p + s->count; p <= end; p++) {
        if (p < end && !p->is_anchor)
            continue;
        if (p == end || !current || !g_str_equal(p->winner, current->winner)) {
            if (previous)
                add_boundary(s, previous, current, last + 1);
            previous = current;
            current = p;
        }
        last = p;
    }
}

static const char *value_text(const scan *s, double value) {
    const gg_archive *results = s->ranking->results;
    return gg_arena_printf(results->arena, "%s",
                           gg_brief(value, gg_unit_type(results->axes[s->search->axis].unit)).text);
}

static const char *name_of(const scan *s, const char *winner) {
    return gg_ranking_name(s->probes->ranking, &(gg_contender){.label = winner});
}

static void tell_boundary(const scan *s, const gg_boundary *b, GString *text) {
    const gg_ranking *ranking = s->ranking;
    const char *key = ranking->results->axes[s->search->axis].key, *value = value_text(s, b->value);
    if (b->below && b->above)
        g_string_append_printf(text, "%s: %s below %s %s, and %s above.", gg_verdict_title(ranking, ranking->measure),
                               name_of(s, b->below), key, value, name_of(s, b->above));
    else
        g_string_append_printf(
            text, "Most runs%s %s %s %s %s%s.",
            s->probes->ranking->count > 1
                ? gg_arena_printf(ranking->results->arena, " of %s", name_of(s, b->below ? b->below : b->above))
                : "",
            ranking->measure == GG_BY_TIME ? gg_arena_printf(ranking->results->arena, "reach %s", ranking->target)
                                           : "keep from diverging",
            b->below ? "up to" : "from", key, value,
            b->cut_by && !b->bound ? gg_arena_printf(ranking->results->arena, ", within %s", b->cut_by) : "");
    g_string_append_printf(
        text, "\nThat value is an estimate, between %s and %s (%s).\n", value_text(s, b->low), value_text(s, b->high),
        ranking->seeds < GG_FEWEST_TELLING_SEEDS
            ? gg_arena_printf(ranking->results->arena, "for %s; an interval over seeds needs repeats of %d or more",
                              gg_counted(ranking->results->arena, ranking->seeds, "seed"), GG_FEWEST_TELLING_SEEDS)
            : gg_arena_printf(ranking->results->arena, "95%% interval over %d seeds", ranking->seeds));
    if (b->bound || (b->cut_by && b->below && b->above))
        g_string_append_printf(
            text, "Runs that were still improving were cut off by %s, %s. Raise stop.rounds or stop.time.\n", b->cut_by,
            b->bound > 0   ? "so the value is only a lower bound"
            : b->bound < 0 ? "so the value is only an upper bound"
                           : "which widens the interval");
    else if (!b->confirmed && ranking->seeds >= GG_FEWEST_TELLING_SEEDS)
        g_string_append(text,
                        "The seeds do not confirm both sides of this change; more repeats or a wider range might.\n");
}

static const char *reason_for_none(const scan *s) {
    gg_arena *arena = s->ranking->results->arena;
    const char *winner = NULL;
    int undecided = 0, tied = 0;
    for (const probe *p = s->probes; p < s->probes + s->count; p++) {
        const gg_standing *best = &p->ranking->contenders->by[s->ranking->measure];
        const gg_finding finding = gg_verdict_of(p->ranking, s->ranking->measure).finding;
        winner = p->winner ? p->winner : winner;
        undecided += finding == GG_UNDECIDED || (isinf(best->most.median) && gg_standing_is_open(best));
        tied += finding == GG_EXACT_TIE;
    }
    const char *reason = s->indistinct ? "the lead changes only between cells that the seeds cannot tell apart"
                         : !winner     ? (tied ? "the best cells tie exactly" : "no value has a winner")
                         : !*winner    ? "most runs miss the target at every value"
                         : s->probes->ranking->count == 1
                             ? gg_arena_printf(arena, "most runs reach %s at every value", s->ranking->target)
                             : gg_arena_printf(arena, "%s leads at every value%s", name_of(s, winner),
                                               undecided || tied ? " that has a winner" : "");
    return undecided ? gg_arena_printf(arena,
                                       "%s. At %d of the %d values a limit cut off runs that were still improving, so "
                                       "raise stop.rounds or stop.time to be sure",
                                       reason, undecided, s->count)
                     : reason;
}

static GArray *arena_array(gg_arena *arena, guint element_size) {
    return gg_arena_keep(arena, g_array_new(FALSE, FALSE, element_size), (GDestroyNotify)g_array_unref);
}

gg_boundaries gg_boundaries_of(const gg_ranking *ranking, const gg_boundary_search *search) {
    gg_arena *arena = ranking->results->arena;
    /* A single cell can only be asked whether it reaches its target, even if it never does. */
    gg_ranking by_time = *ranking;
    by_time.measure = GG_BY_TIME;
    ranking = ranking->count == ranking->results->axes[search->axis].count ? &by_time : ranking;
    scan s = {ranking, search, .out = {arena_array(arena, sizeof(gg_boundary)), arena_array(arena, sizeof(double))}};
    read_probes(&s);
    find_boundaries(&s);
    GString *text = gg_arena_string(arena);
    for (guint i = 0; i < s.out.found->len; i++)
        tell_boundary(&s, &g_array_index(s.out.found, gg_boundary, i), text);
    if (!s.out.found->len)
        g_string_printf(text, "There is no crossover for %s from %s to %s: %s.\n",
                        ranking->results->axes[search->axis].key, value_text(&s, s.probes[0].x),
                        value_text(&s, s.probes[s.count - 1].x), reason_for_none(&s));
    else if (s.indistinct)
        g_string_append(text, "The lead also changes between cells that the seeds cannot tell apart.\n");
    s.out.text = text->str;
    return s.out;
}
