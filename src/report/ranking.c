#include "report/ranking.h"

#include <math.h>
#include <string.h>

#include "report/selection.h"
#include "report/text.h"

enum { LONGEST_NAME = 60 };

static int sort_order(const void *left, const void *right, void *measure) {
    const gg_contender *a = left, *b = right;
    int order = gg_contender_compare(a, b, GPOINTER_TO_INT(measure));
    return order ? order : a->cell->first_run - b->cell->first_run;
}

/* A rank is open if a cut-off leaves the order of two medians unknown. The contenders are sorted by `measure`. */
static void find_open_ranks(gg_ranking *ranking, gg_measure measure) {
    double least_later = INFINITY, least_later_open = INFINITY, most_earlier = -INFINITY;
    for (int i = ranking->count - 1; i >= 0; i--) {
        gg_standing *standing = &ranking->contenders[i].by[measure];
        bool open = gg_standing_is_open(standing);
        standing->rank_open = (open ? least_later : least_later_open) < standing->most.median;
        least_later = fmin(least_later, standing->least.median);
        least_later_open = open ? fmin(least_later_open, standing->least.median) : least_later_open;
    }
    for (int i = 0; i < ranking->count; i++) {
        gg_standing *standing = &ranking->contenders[i].by[measure];
        standing->rank_open |= gg_standing_is_open(standing) && standing->least.median < most_earlier;
        most_earlier = fmax(most_earlier, standing->most.median);
    }
}

static void rank_by(gg_ranking *ranking, gg_measure measure) {
    gg_contender *all = ranking->contenders;
    g_qsort_with_data(all, ranking->count, sizeof *all, sort_order, GINT_TO_POINTER(measure));
    for (int i = 0; i < ranking->count; i++)
        all[i].by[measure].rank =
            i > 0 && !gg_contender_compare(&all[i - 1], &all[i], measure) ? all[i - 1].by[measure].rank : i + 1;
    find_open_ranks(ranking, measure);
}

static bool has_harsher_faults(const gg_archive *results, const gg_contender *contender, const gg_contender *other) {
    for (int r = 0; r < results->repeats; r++)
        if (gg_run_lost_more_agents(&results->runs[contender->run_of[r]], &results->runs[other->run_of[r]]))
            return true;
    return false;
}

/* Fewer agents have another problem, which is often easier. So where the faults differ, those that kept the most of an
 * equal number of agents rank first. */
static void count_lacking_agents(gg_ranking *ranking) {
    gg_contender *end = ranking->contenders + ranking->count;
    g_autoptr(GHashTable) fullest = g_hash_table_new(g_double_hash, g_double_equal); /* by the number of agents */
    for (gg_contender *c = ranking->contenders; c < end; c++) {
        const gg_contender *known = c->first_run < 0 ? NULL : g_hash_table_lookup(fullest, &c->agents);
        if (c->first_run >= 0 && isfinite(c->by[ranking->measure].least.median) &&
            (!known || c->agents_left > known->agents_left))
            g_hash_table_insert(fullest, &c->agents, c);
    }
    bool faults_differ = false;
    for (gg_contender *c = ranking->contenders; c < end; c++) {
        const gg_contender *full = c->first_run < 0 ? NULL : g_hash_table_lookup(fullest, &c->agents);
        c->lacking = full ? fmax(full->agents_left - c->agents_left, 0) : 0;
        faults_differ |= full && c->lacking > 0 && has_harsher_faults(ranking->results, c, full);
    }
    for (gg_contender *c = ranking->contenders; c < end && !faults_differ; c++)
        c->lacking = 0;
}

static void rank(gg_ranking *ranking) {
    ranking->labels = GG_ARENA_NEW(ranking->results->arena, const char *, ranking->count);
    ranking->seeds = 0;
    for (int i = 0; i < ranking->count; i++) {
        ranking->labels[i] = ranking->contenders[i].label;
        ranking->seeds = MAX(ranking->seeds, ranking->contenders[i].runs);
    }
    count_lacking_agents(ranking);
    for (gg_measure m = 0; m < GG_MEASURES; m++)
        if (m != ranking->measure)
            rank_by(ranking, m);
    rank_by(ranking, ranking->measure);
}

static void find_target(gg_ranking *ranking) {
    const gg_archive *results = ranking->results;
    const gg_run_result *first = NULL, **peers = GG_ARENA_NEW(results->arena, const gg_run_result *, results->repeats);
    bool same = true;
    ranking->measure = GG_BY_ERROR;
    ranking->metered = true;
    for (const gg_run_result *run = results->runs; run < results->runs + results->run_count; run++) {
        if (run->outcome == GG_RUN_MISSING || run->outcome == GG_RUN_FAILED)
            continue;
        first = first ? first : run;
        same &= g_strcmp0(run->target, first->target) == 0 && run->target_value == first->target_value;
        /* A relative target varies with the seed, but not between the cells of one seed. */
        const gg_run_result **peer = &peers[(run - results->runs) % results->repeats];
        *peer = *peer ? *peer : run;
        ranking->mixed_targets |= g_strcmp0(run->target, (*peer)->target) != 0 ||
                                  (run->target && gg_order_of(run->target_value, (*peer)->target_value) != 0);
        ranking->has_target |= run->target != NULL;
        ranking->scripted |= run->target && !isnan(run->last_fault_s);
        ranking->metered &= !isnan(run->final[GG_BY_ENERGY]);
        ranking->held |= !isnan(run->held_error);
        if (isfinite(gg_run_score(run, GG_BY_TIME).most) && !results->quality.requested)
            ranking->measure = GG_BY_TIME;
    }
    ranking->metered &= first != NULL;
    same &= first && first->target;
    ranking->target = same ? gg_arena_printf(results->arena, "%s %s", gg_in_words(results->arena, first->target, false),
                                             GG_BRIEF(first->target_value))
                           : "the target";
    ranking->target_field = same ? first->target : NULL;
    ranking->target_value = same ? first->target_value : NAN;
}

double gg_ranking_target(const gg_ranking *ranking, const char *field) {
    return g_strcmp0(ranking->target_field, field) == 0 ? ranking->target_value : NAN;
}

static void choose_measures(gg_ranking *ranking) {
    const gg_archive *results = ranking->results;
    bool reachable = false, waited = false;
    for (const gg_contender *c = ranking->contenders; c < ranking->contenders + ranking->count; c++) {
        reachable |= isfinite(c->by[GG_BY_TIME].most.median) != 0;
        for (int r = 0; r < results->repeats; r++) {
            const gg_run_result *run = &results->runs[c->run_of[r]];
            waited |= run->first_target_s < run->last_fault_s;
        }
    }
    if (ranking->held && !reachable)
        ranking->measure = GG_BY_ERROR;
    ranking->measures[ranking->measure_count++] = ranking->measure;
    if (ranking->measure == GG_BY_TIME && ranking->scripted)
        ranking->measures[ranking->measure_count++] = GG_BY_RECOVERY;
    /* A run that met its target and then waited for a scripted fault has spent rounds and bytes on nothing. */
    if (ranking->measure == GG_BY_TIME && !waited) {
        ranking->measures[ranking->measure_count++] = GG_BY_ROUNDS;
        ranking->measures[ranking->measure_count++] = GG_BY_BYTES;
        if (ranking->metered)
            ranking->measures[ranking->measure_count++] = GG_BY_ENERGY;
    }
}

/* The cells in lists, each of which holds the tuned settings of one contender. */
static GPtrArray *settings_by_place(gg_arena *scratch, const gg_archive *results) {
    GPtrArray *lists = gg_arena_list(scratch);
    g_autoptr(GHashTable) tuned =
        g_hash_table_new_full(g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref, NULL);
    for (gg_cell *cell = results->cells; cell < results->cells + results->cell_count; cell++) {
        g_autoptr(GBytes) place = g_bytes_new_static(cell->place, (size_t)results->axis_count * sizeof *cell->place);
        GPtrArray *settings = cell->tuned ? g_hash_table_lookup(tuned, place) : NULL;
        if (!settings) {
            g_ptr_array_add(lists, settings = gg_arena_list(scratch));
            if (cell->tuned)
                g_hash_table_insert(tuned, g_steal_pointer(&place), settings);
        }
        g_ptr_array_add(settings, cell);
    }
    return lists;
}

gg_ranking *gg_ranking_new(const gg_archive *results) {
    g_autoptr(gg_arena) scratch = gg_arena_new();
    const GPtrArray *lists = settings_by_place(scratch, results);
    gg_ranking *ranking = GG_ARENA_NEW(results->arena, gg_ranking, 1);
    ranking->results = results;
    ranking->count = (int)lists->len;
    ranking->contenders = GG_ARENA_NEW(results->arena, gg_contender, ranking->count);
    find_target(ranking);
    for (int i = 0; i < ranking->count; i++) {
        gg_contender *c = &ranking->contenders[i];
        *c = gg_select_setting(results, lists->pdata[i], ranking->measure);
        const char *label = gg_archive_label(results, c->cell->place, -1);
        c->label = *label ? label : results->name;
    }
    choose_measures(ranking);
    rank(ranking);
    return ranking;
}

const gg_contender *gg_ranking_leader(const gg_ranking *ranking, gg_measure measure) {
    const gg_contender *leader = ranking->contenders;
    while (leader->by[measure].rank != 1)
        leader++;
    return leader;
}

typedef struct {
    int axis_count, left_out;
} sweep_order;

static int by_other_axes(const void *left, const void *right, void *context) {
    const sweep_order *order = context;
    const int *a = ((const gg_contender *)left)->cell->place, *b = ((const gg_contender *)right)->cell->place;
    for (int axis = 0; axis < order->axis_count; axis++)
        if (axis != order->left_out && a[axis] != b[axis])
            return a[axis] - b[axis];
    return 0;
}

GPtrArray *gg_ranking_split(const gg_ranking *ranking, int axis) {
    const gg_archive *results = ranking->results;
    sweep_order order = {results->axis_count, axis};
    gg_contender *all = GG_ARENA_NEW(results->arena, gg_contender, ranking->count);
    memcpy(all, ranking->contenders, (size_t)ranking->count * sizeof *all);
    g_qsort_with_data(all, ranking->count, sizeof *all, by_other_axes, &order);
    GPtrArray *parts = gg_arena_list(results->arena);
    for (int first = 0, end = 0; first < ranking->count; first = end) {
        for (; end < ranking->count && by_other_axes(&all[first], &all[end], &order) == 0; end++)
            all[end].label = results->axes[axis].labels[all[end].cell->place[axis]];
        gg_ranking *part = GG_ARENA_NEW(results->arena, gg_ranking, 1);
        *part = *ranking;
        part->contenders = all + first;
        part->count = end - first;
        rank(part);
        g_ptr_array_add(parts, part);
    }
    return parts;
}

gg_ranking *gg_ranking_at(const gg_ranking *ranking, int axis, int value) {
    const gg_archive *results = ranking->results;
    gg_ranking *part = GG_ARENA_NEW(results->arena, gg_ranking, 1);
    *part = *ranking;
    part->contenders = GG_ARENA_NEW(results->arena, gg_contender, ranking->count);
    part->count = 0;
    for (const gg_contender *c = ranking->contenders; c < ranking->contenders + ranking->count; c++)
        if (c->cell->place[axis] == value) {
            const char *label = gg_archive_label(results, c->cell->place, axis);
            part->contenders[part->count] = *c;
            part->contenders[part->count++].label = *label ? label : results->name;
        }
    rank(part);
    return part;
}

typedef struct {
    const double *numbers;
    int axis;
} number_order;

static int by_number(gconstpointer left, gconstpointer right, gpointer context) {
    const number_order *order = context;
    return gg_order_of(order->numbers[(*(gg_contender *const *)left)->cell->place[order->axis]],
                       order->numbers[(*(gg_contender *const *)right)->cell->place[order->axis]]);
}

GPtrArray *gg_ranking_along(const gg_ranking *ranking, int axis) {
    GPtrArray *line = gg_arena_list(ranking->results->arena);
    for (gg_contender *c = ranking->contenders; c < ranking->contenders + ranking->count; c++)
        if (c->runs)
            g_ptr_array_add(line, c);
    g_ptr_array_sort_with_data(line, by_number, &(number_order){ranking->results->axes[axis].numbers, axis});
    return line;
}

static int by_cell(gconstpointer left, gconstpointer right) {
    return (*(gg_contender *const *)left)->cell->first_run - (*(gg_contender *const *)right)->cell->first_run;
}

GPtrArray *gg_ranking_having(const gg_ranking *ranking, const char *file_name) {
    GPtrArray *having = gg_arena_list(ranking->results->arena);
    for (gg_contender *c = ranking->contenders; c < ranking->contenders + ranking->count; c++)
        if (c->first_run >= 0 && gg_archive_has(ranking->results, c->first_run, file_name))
            g_ptr_array_add(having, c);
    return having;
}

GPtrArray *gg_ranking_sample(const gg_ranking *ranking, int most, const char *file_name) {
    GPtrArray *sample = gg_ranking_having(ranking, file_name);
    if ((int)sample->len > most) {
        for (int i = 1; i < most; i++)
            sample->pdata[i] = sample->pdata[(size_t)i * (sample->len - 1) / (size_t)(most - 1)];
        g_ptr_array_set_size(sample, most);
    }
    g_ptr_array_sort(sample, by_cell);
    return sample;
}

const char *gg_ranking_name(const gg_ranking *ranking, const gg_contender *contender) {
    gg_arena *arena = ranking->results->arena;
    const char *label = gg_shortened_among(arena, contender->label, ranking->labels, ranking->count, LONGEST_NAME);
    return strchr(label, ',') ? gg_arena_printf(arena, "[%s]", label) : label;
}

const char *gg_ranking_error_name(const gg_ranking *ranking) {
    gg_arena *arena = ranking->results->arena;
    return gg_arena_printf(arena, "%s %s", ranking->held ? "held" : "final",
                           gg_in_words(arena, ranking->results->quality.field ?: "error", false));
}
