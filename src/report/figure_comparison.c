/* The cells' scores: as a ranking, against a swept number, and over two swept keys. */
#include <math.h>
#include <string.h>

#include "report/figure.h"

enum {
    MOST_RANKED = 30,
    MOST_AXES = 3,
    MOST_TICKS = 24,
    MOST_TILES = 10000,
    MOST_TILES_LABELLED = 12,
    LONGEST_TICK = 44
};
#define WIDEST_LINEAR_RATIO 25

static const char *const units[GG_MEASURES] = {"s", "", "B", ""};

typedef struct {
    double least, most;
    bool logarithmic;
} span;

static span span_of(const gg_ranking *ranking, int count, gg_measure measure) {
    span s = {INFINITY, 0};
    for (int i = 0; i < count; i++) {
        gg_quartiles score = ranking->contenders[i].score[measure];
        const double values[] = {score.low, score.median, score.high};
        for (size_t k = 0; k < G_N_ELEMENTS(values); k++)
            if (values[k] > 0 && isfinite(values[k])) {
                s.least = fmin(s.least, values[k]);
                s.most = fmax(s.most, values[k]);
            }
    }
    return s.most > 0 ? (span){s.least, s.most, s.most > WIDEST_LINEAR_RATIO * s.least} : (span){1, 1};
}

static const char *score_label(const gg_gallery *gallery) {
    return gallery->ranking->measure == GG_BY_TIME
               ? gg_arena_printf(gallery->arena, "Time to %s", gallery->ranking->target)
               : "Final error";
}

/* Sets an axis, and AXIS_least and AXIS_most in the data's unit. */
static void set_span(gg_arena *arena, gg_figure *figure, const char *axis, const char *label, const char *unit,
                     span s) {
    gg_figure_axis(figure, axis, label, unit, s.most, s.logarithmic);
    gg_figure_real(figure, gg_arena_printf(arena, "%s_least", axis), s.least);
    gg_figure_real(figure, gg_arena_printf(arena, "%s_most", axis), s.most);
}

static void add_ranking(gg_gallery *gallery) {
    static const char *const labels[GG_MEASURES] = {"Time", "Rounds", "Sent", "Final error"};
    const gg_ranking *ranking = gallery->ranking;
    gg_arena *arena = gallery->arena;
    gg_figure *figure = gg_figure_add(gallery, "ranking", "ranking.gp", "Ranking",
                                      "row,first_run,runs,reached,time_low,time_median,time_high,rounds_low,"
                                      "rounds_median,rounds_high,bytes_low,bytes_median,bytes_high,error_low,"
                                      "error_median,error_high,cell");
    int shown = MIN(ranking->count, MOST_RANKED);
    const char *names[MOST_RANKED];
    for (int i = 0; i < ranking->count; i++) {
        const gg_contender *c = &ranking->contenders[i];
        double row[4 + 3 * GG_MEASURES] = {i + 1, c->cell->first_run, c->runs, c->reached};
        memcpy(row + 4, c->score, sizeof c->score);
        const char *name = c->cell->tuned ? gg_arena_printf(arena, "%s (%s)", c->label, c->cell->tuned) : c->label;
        gg_figure_row(figure, name, row, G_N_ELEMENTS(row));
        if (i < shown)
            names[i] = c->label;
    }
    gg_figure_number(figure, "name_length", gg_figure_texts(figure, "names", names, shown, LONGEST_TICK));
    bool by_time = ranking->measure == GG_BY_TIME;
    gg_figure_text(figure, "measures", by_time ? "time rounds bytes" : "error");
    static const char *const axes[GG_MEASURES] = {"time", "rounds", "bytes", "error"};
    for (gg_measure m = ranking->measure; m < (by_time ? GG_BY_ERROR : GG_MEASURES); m++)
        set_span(arena, figure, axes[m], labels[m], units[m], span_of(ranking, shown, m));
    g_string_printf(figure->caption, "%s%s. Dots are medians, and bars span the quartiles.",
                    by_time ? "Simulated time, rounds and bytes to " : "Final error", by_time ? ranking->target : "");
    if (shown < ranking->count)
        g_string_append_printf(figure->caption, " Shown: the best %d of %d cells.", shown, ranking->count);
}

typedef struct {
    double x;
    const gg_contender *contender;
} sweep_point;

static int by_x(gconstpointer left, gconstpointer right) {
    double a = ((const sweep_point *)left)->x, b = ((const sweep_point *)right)->x;
    return (a > b) - (a < b);
}

/* A key, made fit for a file's name. */
static const char *slug(gg_arena *arena, const char *key) {
    return g_strcanon(gg_arena_printf(arena, "%.60s", key), G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS, '_');
}

static void add_sweep(gg_gallery *gallery, int a) {
    gg_arena *arena = gallery->arena;
    const gg_ranking *ranking = gallery->ranking;
    const gg_axis *axis = &gallery->results->axes[a];
    gg_figure *figure = gg_figure_add(gallery, gg_arena_printf(arena, "sweep_%s", slug(arena, axis->key)), "sweep.gp",
                                      gg_arena_printf(arena, "%s against %s", score_label(gallery), axis->key),
                                      "series,x,low,median,high,runs,reached,cell");
    GPtrArray *series = gg_ranking_series(ranking, a, GG_MOST_SERIES);
    const char *names[GG_MOST_SERIES];
    int count = (int)series->len;
    bool missed = false;
    for (int s = 0; s < count; s++) {
        const gg_contender *member = series->pdata[s];
        names[s] = gg_archive_label(gallery->results, member->cell->place, a);
        g_autoptr(GArray) points = g_array_new(FALSE, FALSE, sizeof(sweep_point));
        for (const gg_contender *c = ranking->contenders; c < ranking->contenders + ranking->count; c++)
            if (c->runs && gg_contender_order(gallery->results, member, c, a) == 0)
                g_array_append_vals(points, &(sweep_point){axis->numbers[c->cell->place[a]], c}, 1);
        g_array_sort(points, by_x);
        for (guint i = 0; i < points->len; i++) {
            sweep_point point = g_array_index(points, sweep_point, i);
            gg_quartiles score = point.contender->score[ranking->measure];
            missed |= isinf(score.median);
            GG_FIGURE_ROW(figure, point.contender->label, s + 1, point.x, score.low, score.median, score.high,
                          point.contender->runs, point.contender->reached);
        }
    }
    span x = {INFINITY, -INFINITY};
    for (int i = 0; i < axis->count; i++)
        x = (span){fmin(x.least, axis->numbers[i]), fmax(x.most, axis->numbers[i])};
    x.logarithmic = x.least > 0 && x.most >= 10 * x.least;
    gg_figure_legend(figure, names, count);
    set_span(arena, figure, "x", axis->key, axis->unit, x);
    set_span(arena, figure, "y", score_label(gallery), units[ranking->measure],
             span_of(ranking, ranking->count, ranking->measure));
    g_string_append(figure->caption, "Points are medians, and bars span the quartiles.");
    if (missed)
        g_string_append(figure->caption, " A cross at the top marks a cell in which at least half of the runs did "
                                         "not get there.");
    if (count * axis->count < ranking->count)
        g_string_append_printf(figure->caption, " Shown: the best %d of %d series.", count,
                               ranking->count / axis->count);
}

/* Names at most MOST_TICKS of an axis's values, every AXIS_step. Returns the length of the longest. */
static int set_ticks(gg_arena *arena, gg_figure *figure, const char *name, const gg_axis *axis) {
    int step = (axis->count + MOST_TICKS - 1) / MOST_TICKS, count = 0;
    const char *ticks[MOST_TICKS];
    for (int i = 0; i < axis->count; i += step)
        ticks[count++] = axis->values[i];
    gg_figure_text(figure, gg_arena_printf(arena, "%s_label", name), axis->key);
    gg_figure_number(figure, gg_arena_printf(arena, "%s_count", name), axis->count);
    gg_figure_number(figure, gg_arena_printf(arena, "%s_step", name), step);
    return gg_figure_texts(figure, gg_arena_printf(arena, "%s_names", name), ticks, count, LONGEST_TICK * 2 / 3);
}

static void add_heat_map(gg_gallery *gallery, int first, int second) {
    gg_arena *arena = gallery->arena;
    const gg_ranking *ranking = gallery->ranking;
    const gg_axis *axes = gallery->results->axes;
    /* Words read better beside rows, and numbers below columns. */
    int x = axes[first].numbers && !axes[second].numbers ? first : second, y = first + second - x;
    if ((int64_t)axes[x].count * axes[y].count > MOST_TILES)
        return;
    gg_figure *figure = gg_figure_add(
        gallery, gg_arena_printf(arena, "heatmap_%s_%s", slug(arena, axes[first].key), slug(arena, axes[second].key)),
        "heatmap.gp",
        gg_arena_printf(arena, "%s by %s and %s", score_label(gallery), axes[first].key, axes[second].key),
        "column,row,median,runs,reached,cell");
    bool *taken = GG_ARENA_NEW(arena, bool, axes[x].count *axes[y].count);
    span colour = {INFINITY, 0};
    for (const gg_contender *c = ranking->contenders; c < ranking->contenders + ranking->count; c++) {
        const int *place = c->cell->place;
        double median = c->score[ranking->measure].median;
        if (!c->runs || taken[place[y] * axes[x].count + place[x]])
            continue;
        taken[place[y] * axes[x].count + place[x]] = true;
        GG_FIGURE_ROW(figure, c->label, place[x] + 1, place[y] + 1, median, c->runs, c->reached);
        if (median > 0 && isfinite(median))
            colour = (span){fmin(colour.least, median), fmax(colour.most, median)};
    }
    colour = colour.most > 0 ? (span){colour.least, colour.most, colour.most > 10 * colour.least} : (span){1, 1};
    set_span(arena, figure, "colour", score_label(gallery), units[ranking->measure], colour);
    gg_figure_number(figure, "x_name_length", set_ticks(arena, figure, "x", &axes[x]));
    gg_figure_number(figure, "y_name_length", set_ticks(arena, figure, "y", &axes[y]));
    gg_figure_number(figure, "with_numbers", axes[x].count <= MOST_TILES_LABELLED && axes[y].count <= MOST_TICKS);
    g_string_append(figure->caption, "Medians. In a grey tile at least half of the runs did not get there.");
    if (axes[x].count * axes[y].count < ranking->count)
        g_string_append(figure->caption, " Each tile shows its best cell over the other swept keys.");
}

void gg_figures_comparison(gg_gallery *gallery) {
    const gg_archive *results = gallery->results;
    if (gallery->ranking->count < 2 || !gallery->ranking->contenders->runs)
        return;
    add_ranking(gallery);
    int varied[MOST_AXES], count = 0;
    for (int a = 0; a < results->axis_count; a++) {
        if (results->axes[a].count > 1 && results->axes[a].numbers)
            add_sweep(gallery, a);
        if (results->axes[a].count > 1 && count < MOST_AXES)
            varied[count++] = a;
    }
    for (int i = 0; i < count; i++)
        for (int j = i + 1; j < count; j++)
            add_heat_map(gallery, varied[i], varied[j]);
}
