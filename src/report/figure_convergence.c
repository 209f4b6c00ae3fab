/* The error against simulated time, rounds and bytes, and each of a problem's own measures against time. */
#include <math.h>

#include "report/curves.h"
#include "report/series.h"

/* A figure's lines share ALL_POINTS. A line of one seed gets more, since no median smooths its spikes. */
enum { ALL_POINTS = 960, FEWEST_POINTS = 80, MOST_POINTS = 240, ONE_SEED_FACTOR = 3, MOST_SEEDS = 200 };
#define WIDEST_LINEAR_SPREAD 25 /* between the cells' lengths; beyond it the shortest curve would vanish */

static const struct {
    const char *name, *title, *label, *unit;
} axes[] = {[GG_BY_TIME] = {"time", "simulated time", "Simulated time", "s"},
            [GG_BY_ROUNDS] = {"rounds", "rounds", "Rounds", ""},
            [GG_BY_BYTES] = {"bytes", "bytes", "Data sent by all agents", "B"}};

/* One field of the traces, for every line of a figure. */
typedef struct {
    const char *field;
    bool is_error, estimated, power_law;
    gg_curve curves[GG_BY_ERROR][2]
                   [GG_MOST_SERIES]; /* along a measure, with even spacing and then with equal factors */
} plot;

static double curve_end(const gg_curve *curve) {
    return curve->points ? curve->x[curve->points - 1] : 0;
}

/* The point that carries the mark of the curve's ending: its last with a finite median, or else its first without. */
static int marked_point(const gg_curve *curve) {
    int k = 0;
    while (k + 1 < curve->points && isfinite(curve->error[k].median) && !isnan(curve->error[k + 1].median))
        k++;
    return k;
}

static void set_value_axis(const gg_gallery *gallery, gg_figure *figure, const plot *p, const gg_curve *curves,
                           int count) {
    double least = INFINITY, most = -INFINITY;
    for (const gg_curve *curve = curves; curve < curves + count; curve++)
        for (int k = 0; k < curve->points; k++) {
            /* A curve that diverges must not flatten the others. */
            const gg_quartiles at = curve->error[curve->ending == GG_CURVE_DIVERGES ? 0 : k];
            const double values[] = {at.low, at.median, at.high};
            for (size_t i = 0; i < G_N_ELEMENTS(values); i++) {
                least = fabs(values[i]) < 1e30 ? fmin(least, values[i]) : least;
                most = fabs(values[i]) < 1e30 ? fmax(most, values[i]) : most;
            }
        }
    const double target = gg_ranking_target(gallery->ranking, p->field);
    const bool logarithmic = p->is_error || (least > 0 && most > 100 * least);
    gg_figure_axis(figure, "y", gg_in_words(gallery->arena, p->field, true), "", most, logarithmic);
    gg_figure_number(figure, "target", target);
    if (logarithmic) {
        gg_decades decades = gg_curves_decades(curves, count);
        gg_figure_real(figure, "y_least", pow(10, decades.low - 0.25));
        gg_figure_real(figure, "y_most", pow(10, MIN(decades.high, 300)));
        return;
    }
    least = isfinite(least) ? fmin(least, target) : 0;
    most = isfinite(most) ? fmax(most, target) : 1;
    const double margin = most > least ? 0.05 * (most - least) : 1;
    gg_figure_real(figure, "y_least", least - margin);
    gg_figure_real(figure, "y_most", most + margin);
}

static void write_caption(const gg_gallery *gallery, gg_figure *figure, const plot *p, const gg_curve *curves,
                          int count) {
    const int repeats = gallery->results->repeats, seeds = MIN(repeats, MOST_SEEDS);
    bool diverges = false, cut = false;
    for (int c = 0; c < count; c++) {
        diverges |= curves[c].ending == GG_CURVE_DIVERGES;
        cut |= curves[c].ending == GG_CURVE_IS_CUT_OFF;
    }
    g_string_append(figure->caption, p->is_error ? "The error is the cost gap plus the agents' disagreement."
                                                 : "The mean over the agents, each with its own model.");
    if (seeds > 1)
        g_string_append_printf(figure->caption, " Lines are medians over %s%d seeds%s.",
                               seeds < repeats ? "the first " : "", seeds,
                               count <= GG_COLOURS ? ", and bands span the quartiles" : "");
    if (diverges)
        g_string_append_printf(figure->caption, " A cross marks where %s diverged.",
                               seeds > 1 ? "half of the runs had" : "the run");
    if (cut)
        g_string_append(figure->caption, " A circle marks a line that a limit cut off unfinished.");
    if (p->estimated)
        g_string_append(figure->caption, " Some values are estimates, from a sample of the data.");
    gg_figure_number(figure, "bands", seeds > 1 && count <= GG_COLOURS);
}

static void add_figure(gg_gallery *gallery, const gg_series *series, const plot *p, gg_measure along) {
    gg_arena *arena = gallery->arena;
    const int count = (int)series->shown->len;
    double shortest = INFINITY, longest = 0;
    for (const gg_curve *curve = p->curves[along][0]; curve < p->curves[along][0] + count; curve++) {
        longest = fmax(longest, curve_end(curve));
        if (curve_end(curve) > 0 && curve->ending != GG_CURVE_DIVERGES)
            shortest = fmin(shortest, curve_end(curve));
    }
    if (longest == 0)
        return;
    const bool logarithmic = p->power_law || longest > WIDEST_LINEAR_SPREAD * shortest;
    const gg_curve *curves = p->curves[along][logarithmic];
    gg_figure *figure = gg_figure_add(
        gallery, gg_arena_printf(arena, "%s_%s", gg_figure_slug(arena, p->field), axes[along].name), "convergence.gp",
        gg_arena_printf(arena, "%s against %s", gg_in_words(arena, p->field, true), axes[along].title),
        "series,x,low,median,high,ending,cell");
    const char *notes[GG_MOST_SERIES];
    double starts[GG_MOST_SERIES + 1] = {0}, marks[GG_MOST_SERIES], endings[GG_MOST_SERIES];
    for (int c = 0; c < count; c++) {
        const gg_curve *curve = &curves[c];
        const int marked = marked_point(curve);
        for (int k = 0; k < curve->points; k++)
            GG_FIGURE_ROW(figure, ((const gg_contender *)series->shown->pdata[c])->label, c + 1, curve->x[k],
                          curve->error[k].low, curve->error[k].median, curve->error[k].high,
                          k == marked ? curve->ending : 0);
        notes[c] = gg_curve_note(curve);
        marks[c] = starts[c] + marked;
        endings[c] = curve->ending;
        starts[c + 1] = figure->rows;
    }
    gg_figure_numbers(figure, "starts", starts, count + 1);
    gg_figure_numbers(figure, "marks", marks, count);
    gg_figure_numbers(figure, "endings", endings, count);
    gg_figure_axis(figure, "x", axes[along].label, axes[along].unit, longest, logarithmic);
    gg_figure_real(figure, "x_most", longest);
    set_value_axis(gallery, figure, p, curves, count);
    write_caption(gallery, figure, p, curves, count);
    gg_figure_series(gallery->results, figure, series, notes, false);
}

static void add_figures(gg_gallery *gallery, const gg_series *series, const char *field) {
    g_autoptr(gg_arena) curves = gg_arena_new();
    plot p = {field, g_str_equal(field, "error")};
    const int points = CLAMP(ALL_POINTS / (int)series->shown->len, FEWEST_POINTS, MOST_POINTS);
    const gg_measure axis_count = p.is_error ? GG_BY_ERROR : GG_BY_ROUNDS;
    for (guint c = 0; c < series->shown->len; c++) {
        const gg_contender *contender = series->shown->pdata[c];
        g_autoptr(gg_arena) scratch = gg_arena_new();
        gg_traces traces = gg_traces_read(scratch, gallery->results, contender, field, MOST_SEEDS);
        p.estimated |= traces.estimated;
        p.power_law |= gallery->results->runs[contender->first_run].has_lil;
        for (gg_measure along = 0; along < axis_count; along++)
            for (int logarithmic = 0; logarithmic < 2; logarithmic++)
                p.curves[along][logarithmic][c] =
                    gg_curve_of(curves, &traces, along, points * (traces.count > 1 ? 1 : ONE_SEED_FACTOR), logarithmic);
    }
    for (gg_measure along = 0; along < axis_count; along++)
        add_figure(gallery, series, &p, along);
}

void gg_figures_convergence(gg_gallery *gallery) {
    const GPtrArray *candidates = gg_ranking_having(gallery->ranking, "trace.csv");
    if (!candidates->len)
        return;
    const gg_series series = gg_series_choose(gallery->results, candidates, -1);
    const json_t *facts = gg_archive_facts(gallery->results, ((gg_contender *)candidates->pdata[0])->first_run);
    add_figures(gallery, &series, "error");
    for (const char *const *name = gg_measure_names(gallery->arena, facts); *name; name++)
        add_figures(gallery, &series, *name);
}
