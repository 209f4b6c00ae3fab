/* The cells' scores: as a ranking, against a swept number, and over two swept keys. */
#include <math.h>
#include <string.h>

#include "report/series.h"

enum { MOST_RANKED = 30, MOST_AXES = 3, MOST_TICKS = 24, MOST_TILES = 10000 };
#define WIDEST_LINEAR_RATIO 25

static const char *const units[GG_MEASURES] = {"s", "", "B", "", "s", ""};
static const char *const columns[GG_MEASURES] = {"time", "rounds", "bytes", "error", "recovery", "energy"};

typedef struct {
    double least, most;
    bool logarithmic;
} span;

/* The value that a cut-off bounds the median by; NaN if the median is known. */
static double bound_of(const gg_archive *results, const gg_standing *standing, gg_measure measure) {
    return !gg_standing_is_open(standing) ? NAN
           : measure == GG_BY_ERROR       ? gg_score_value(results, measure, standing->most.median)
                                          : standing->least.median;
}

static span span_of(const gg_ranking *ranking, int count, gg_measure measure) {
    span s = {INFINITY, -INFINITY};
    for (int i = 0; i < count; i++) {
        const gg_standing *standing = &ranking->contenders[i].by[measure];
        gg_quartiles score = gg_score_values(ranking->results, measure, standing->most);
        const double values[] = {score.low, score.median, score.high, bound_of(ranking->results, standing, measure)};
        for (size_t k = 0; k < G_N_ELEMENTS(values); k++)
            if (isfinite(values[k]))
                s = (span){fmin(s.least, values[k]), fmax(s.most, values[k])};
    }
    if (isinf(s.most) || (s.least == 0 && s.most == 0))
        return (span){0, 1};
    return (span){s.least, s.most, s.least > 0 && s.most > WIDEST_LINEAR_RATIO * s.least};
}

static const char *score_label(const gg_gallery *gallery, gg_measure measure) {
    return measure == GG_BY_TIME       ? gg_arena_printf(gallery->arena, "Time to %s", gallery->ranking->target)
           : measure == GG_BY_RECOVERY ? "Time to recover"
           : measure == GG_BY_ROUNDS   ? "Rounds"
           : measure == GG_BY_BYTES    ? "Data sent"
                                       : gg_capitalised(gallery->arena, gg_ranking_error_name(gallery->ranking));
}

/* What a figure writes where the median is infinite. */
static const char *never_text(const gg_archive *results, const gg_contender *c, gg_measure measure) {
    int diverged = 0;
    for (int r = 0; r < results->repeats; r++)
        diverged += results->runs[c->run_of[r]].outcome == GG_RUN_DIVERGED;
    return 2 * diverged >= c->runs ? "diverged" : measure == GG_BY_ERROR ? "none" : "never";
}

/* Sets an axis, and AXIS_least and AXIS_most in the data's unit. */
static void set_span(gg_arena *arena, gg_figure *figure, const char *axis, const char *label, const char *unit,
                     span s) {
    gg_figure_axis(figure, axis, label, unit, s.most, s.logarithmic);
    gg_figure_real(figure, gg_arena_printf(arena, "%s_least", axis), s.least);
    gg_figure_real(figure, gg_arena_printf(arena, "%s_most", axis), s.most);
}

static void add_ranking(gg_gallery *gallery) {
    const gg_ranking *ranking = gallery->ranking;
    gg_arena *arena = gallery->arena;
    GString *header = g_string_append(gg_arena_string(arena), "row,first_run,runs,reached");
    for (gg_measure m = 0; m < GG_MEASURES; m++)
        g_string_append_printf(header, ",%s_low,%s_median,%s_high", columns[m], columns[m], columns[m]);
    for (gg_measure m = 0; m < GG_MEASURES; m++)
        g_string_append_printf(header, ",%s_bound", columns[m]);
    gg_figure *figure =
        gg_figure_add(gallery, "ranking", "ranking.gp", "Ranking", g_string_append(header, ",cell")->str);
    const int shown = MIN(ranking->count, MOST_RANKED);
    const char *names[MOST_RANKED], *nevers[MOST_RANKED], *shares[MOST_RANKED];
    for (int i = 0; i < ranking->count; i++) {
        const gg_contender *c = &ranking->contenders[i];
        double row[4 + 4 * GG_MEASURES] = {i + 1, c->cell->first_run, c->runs, c->reached};
        for (gg_measure m = 0; m < GG_MEASURES; m++) {
            const gg_quartiles values = gg_score_values(ranking->results, m, c->by[m].most);
            memcpy(row + 4 + 3 * m, &values, sizeof values);
            row[4 + 3 * GG_MEASURES + m] = bound_of(ranking->results, &c->by[m], m);
        }
        const char *name = c->cell->tuned ? gg_arena_printf(arena, "%s (%s)", c->label, c->cell->tuned) : c->label;
        gg_figure_row(figure, name, row, G_N_ELEMENTS(row));
        if (i >= shown)
            continue;
        const int finite = c->by[ranking->measure].finite;
        shares[i] = finite && finite < c->runs ? gg_arena_printf(arena, " (%d/%d)", finite, c->runs) : "";
        names[i] = gg_arena_printf(arena, "%s%s", c->label, shares[i]);
        nevers[i] = never_text(ranking->results, c, ranking->measure);
    }
    gg_figure_texts(figure, "names", names, shown, 26, 29);
    gg_figure_texts(figure, "nevers", nevers, shown, INFINITY, INFINITY);
    GString *measures = gg_arena_string(arena);
    for (int i = 0; i < ranking->measure_count; i++) {
        const gg_measure m = ranking->measures[i];
        g_string_append_printf(measures, "%s%s", i ? " " : "", columns[m]);
        set_span(arena, figure, columns[m], m == GG_BY_TIME ? "Time to the target" : score_label(gallery, m), units[m],
                 span_of(ranking, shown, m));
    }
    gg_figure_text(figure, "measures", measures->str);
    if (ranking->measure == GG_BY_TIME)
        g_string_printf(figure->caption, "The simulated cost of reaching %s. ", ranking->target);
    g_string_append(figure->caption, "Dots are medians, and bars span the quartiles.");
    bool open = false, partial = false;
    for (int i = 0; i < shown; i++) {
        open |= gg_standing_is_open(&ranking->contenders[i].by[ranking->measure]);
        partial |= *shares[i] != '\0';
    }
    if (open)
        g_string_append(figure->caption, " A circle is only a bound, since a limit cut the runs off there.");
    if (partial)
        g_string_append(figure->caption, " Where only some runs got there, their share follows the name.");
    if (shown < ranking->count)
        g_string_append_printf(figure->caption, " Shown: the best %d of %d cells.", shown, ranking->count);
}

static int by_leader(gconstpointer left, gconstpointer right) {
    const gg_ranking *a = *(gg_ranking *const *)left, *b = *(gg_ranking *const *)right;
    return gg_contender_compare(a->contenders, b->contenders, a->measure);
}

static void add_sweep(gg_gallery *gallery, int a, gg_measure measure) {
    gg_arena *arena = gallery->arena;
    const gg_archive *results = gallery->results;
    const gg_axis *axis = &results->axes[a];
    gg_figure *figure = gg_figure_add(
        gallery,
        gg_arena_printf(arena, "%s_%s", measure == GG_BY_RECOVERY ? "recovery" : "sweep",
                        gg_figure_slug(arena, axis->key)),
        "sweep.gp",
        gg_arena_printf(arena, "%s against %s", score_label(gallery, measure), gg_in_words(arena, axis->key, false)),
        "series,x,low,median,high,runs,reached,bound,cell");
    GPtrArray *lines = gg_ranking_split(gallery->ranking, a), *leaders = gg_arena_list(arena);
    g_ptr_array_sort(lines, by_leader);
    for (guint i = 0; i < lines->len; i++)
        g_ptr_array_add(leaders, ((gg_ranking *)lines->pdata[i])->contenders);
    const gg_series series = gg_series_choose(results, leaders, a);
    bool missed = false, open = false;
    for (guint s = 0; s < series.shown->len; s++) {
        guint index = 0;
        g_ptr_array_find(leaders, series.shown->pdata[s], &index);
        const GPtrArray *points = gg_ranking_along(lines->pdata[index], a);
        for (guint i = 0; i < points->len; i++) {
            const gg_contender *c = points->pdata[i];
            const gg_quartiles score = gg_score_values(results, measure, c->by[measure].most);
            const double bound = bound_of(results, &c->by[measure], measure);
            missed |= isinf(score.median) && isnan(bound);
            open |= !isnan(bound);
            GG_FIGURE_ROW(figure, gg_archive_label(results, c->cell->place, -1), s + 1,
                          axis->numbers[c->cell->place[a]], score.low, score.median, score.high, c->runs, c->reached,
                          bound);
        }
    }
    span x = {INFINITY, -INFINITY};
    for (int i = 0; i < axis->count; i++)
        x = (span){fmin(x.least, axis->numbers[i]), fmax(x.most, axis->numbers[i])};
    x.logarithmic = x.least > 0 && x.most >= 10 * x.least;
    set_span(arena, figure, "x", gg_in_words(arena, axis->key, true), axis->unit, x);
    set_span(arena, figure, "y", score_label(gallery, measure), units[measure],
             span_of(gallery->ranking, gallery->ranking->count, measure));
    g_string_append(figure->caption, "Points are medians, and bars span the quartiles.");
    if (missed)
        g_string_append(figure->caption, " A cross at the top marks a cell in which at least half of the runs did "
                                         "not get there.");
    if (open)
        g_string_append(figure->caption, " A large circle is only a bound, since a limit cut the runs off there.");
    gg_figure_series(results, figure, &series, NULL, true);
}

/* Names at most MOST_TICKS of an axis's values, every AXIS_step. */
static void set_ticks(gg_arena *arena, gg_figure *figure, const char *name, const gg_axis *axis) {
    int step = (axis->count + MOST_TICKS - 1) / MOST_TICKS, count = 0;
    const char *ticks[MOST_TICKS];
    for (int i = 0; i < axis->count; i += step)
        ticks[count++] = axis->values[i];
    gg_figure_text(figure, gg_arena_printf(arena, "%s_label", name), gg_in_words(arena, axis->key, true));
    gg_figure_number(figure, gg_arena_printf(arena, "%s_count", name), axis->count);
    gg_figure_number(figure, gg_arena_printf(arena, "%s_step", name), step);
    gg_figure_texts(figure, gg_arena_printf(arena, "%s_names", name), ticks, count, 30,
                    *name == 'y' && step == 1 ? 28 : 12);
}

static void add_heat_map(gg_gallery *gallery, int first, int second) {
    gg_arena *arena = gallery->arena;
    const gg_ranking *ranking = gallery->ranking;
    const gg_axis *axes = gallery->results->axes;
    const gg_measure measure = ranking->measure;
    /* Words read better beside rows, and numbers below columns. */
    int x = axes[first].numbers && !axes[second].numbers ? first : second, y = first + second - x;
    const char *keys = gg_arena_printf(arena, "%s and %s", gg_in_words(arena, axes[first].key, false),
                                       gg_in_words(arena, axes[second].key, false));
    if ((int64_t)axes[x].count * axes[y].count > MOST_TILES) {
        g_ptr_array_add(gallery->omissions,
                        gg_arena_printf(arena, "There is no heat map by %s, since it would have more than %d tiles.",
                                        keys, MOST_TILES));
        return;
    }
    gg_figure *figure =
        gg_figure_add(gallery,
                      gg_arena_printf(arena, "heatmap_%s_%s", gg_figure_slug(arena, axes[first].key),
                                      gg_figure_slug(arena, axes[second].key)),
                      "heatmap.gp", gg_arena_printf(arena, "%s by %s", score_label(gallery, measure), keys),
                      "column,row,median,runs,reached,bound,diverged,cell");
    bool *taken = GG_ARENA_NEW(arena, bool, axes[x].count *axes[y].count), grey = false;
    span colour = {INFINITY, -INFINITY};
    for (const gg_contender *c = ranking->contenders; c < ranking->contenders + ranking->count; c++) {
        const int *place = c->cell->place;
        const double median = gg_score_value(gallery->results, measure, c->by[measure].most.median);
        const double bound = bound_of(gallery->results, &c->by[measure], measure);
        if (!c->runs || taken[place[y] * axes[x].count + place[x]])
            continue;
        taken[place[y] * axes[x].count + place[x]] = true;
        GG_FIGURE_ROW(figure, c->label, place[x] + 1, place[y] + 1, median, c->runs, c->reached, bound,
                      g_str_equal(never_text(gallery->results, c, measure), "diverged"));
        grey |= isinf(median) || !isnan(bound);
        if (isfinite(median) && isnan(bound))
            colour = (span){fmin(colour.least, median), fmax(colour.most, median)};
    }
    colour = isfinite(colour.most)
                 ? (span){colour.least, colour.most, colour.least > 0 && colour.most > 10 * colour.least}
                 : (span){1, 1};
    set_span(arena, figure, "colour", score_label(gallery, measure), units[measure], colour);
    gg_figure_text(figure, "bound_sign", measure == GG_BY_ERROR && !gallery->results->quality.rising ? "≤" : "≥");
    set_ticks(arena, figure, "x", &axes[x]);
    set_ticks(arena, figure, "y", &axes[y]);
    g_string_append(figure->caption, "Medians.");
    if (grey)
        g_string_append(figure->caption,
                        " In a grey tile at least half of the runs did not get there, or were cut off.");
    if (axes[x].count * axes[y].count < ranking->count)
        g_string_append(figure->caption, " Each tile shows its best cell over the other swept keys.");
}

void gg_figures_comparison(gg_gallery *gallery) {
    const gg_archive *results = gallery->results;
    const gg_ranking *ranking = gallery->ranking;
    if (ranking->count < 2 || !ranking->contenders->runs)
        return;
    add_ranking(gallery);
    int varied[MOST_AXES], count = 0;
    for (int a = 0; a < results->axis_count; a++) {
        if (results->axes[a].count < 2)
            continue;
        if (results->axes[a].numbers)
            add_sweep(gallery, a, ranking->measure);
        if (results->axes[a].numbers && ranking->scripted && ranking->measure == GG_BY_TIME)
            add_sweep(gallery, a, GG_BY_RECOVERY);
        if (count < MOST_AXES)
            varied[count++] = a;
        else
            g_ptr_array_add(gallery->omissions,
                            gg_arena_printf(gallery->arena,
                                            "Only the first %d swept keys have heat maps, and so not %s.", MOST_AXES,
                                            results->axes[a].key));
    }
    for (int i = 0; i < count; i++)
        for (int j = i + 1; j < count; j++)
            add_heat_map(gallery, varied[i], varied[j]);
}
