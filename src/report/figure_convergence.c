/* Error against simulated time, rounds and bytes. */
#include <math.h>

#include "report/curves.h"
#include "report/figure.h"

enum { POINTS = 240, POINTS_OF_ONE_SEED = 800 /* whose spikes no median smooths */, MOST_SEEDS = 200 };
#define WIDEST_LINEAR_SPREAD 25 /* between the cells' lengths; beyond it the shortest curve would vanish */

static const struct {
    const char *name, *title, *label, *unit;
} axes[] = {[GG_BY_TIME] = {"error_time", "Error against simulated time", "Simulated time", "s"},
            [GG_BY_ROUNDS] = {"error_rounds", "Error against rounds", "Rounds", ""},
            [GG_BY_BYTES] = {"error_bytes", "Error against bytes", "Sent by all agents", "B"}};

static double curve_end(const gg_curve *curve) {
    return curve->points ? curve->x[curve->points - 1] : 0;
}

/* `curves` holds each contender's curve with even spacing, and then with equal factors. */
static void add_figure(gg_gallery *gallery, const GPtrArray *shown, gg_measure along,
                       gg_curve curves[2][GG_MOST_SERIES], bool power_law) {
    int count = (int)shown->len;
    double shortest = INFINITY, longest = 0;
    for (int c = 0; c < count; c++)
        if (curve_end(&curves[0][c]) > 0) {
            shortest = fmin(shortest, curve_end(&curves[0][c]));
            longest = fmax(longest, curve_end(&curves[0][c]));
        }
    if (longest == 0)
        return;
    bool logarithmic = power_law || longest > WIDEST_LINEAR_SPREAD * shortest;
    gg_figure *figure =
        gg_figure_add(gallery, axes[along].name, "convergence.gp", axes[along].title, "series,x,low,median,high,cell");
    const char **labels = gg_gallery_labels(gallery, shown);
    for (int c = 0; c < count; c++) {
        const gg_curve *curve = &curves[logarithmic][c];
        for (int k = 0; k < curve->points; k++)
            GG_FIGURE_ROW(figure, labels[c], c + 1, curve->x[k], curve->error[k].low, curve->error[k].median,
                          curve->error[k].high);
        /* Its curve may leave the frame at once. */
        if (isinf(((const gg_contender *)shown->pdata[c])->score[GG_BY_ERROR].median))
            labels[c] = gg_arena_printf(gallery->arena, "%s (diverged)", labels[c]);
    }
    gg_decades decades = gg_curves_decades(curves[logarithmic], count);
    int seeds = MIN(gallery->results->repeats, MOST_SEEDS);
    gg_figure_legend(figure, labels, count);
    gg_figure_axis(figure, "x", axes[along].label, axes[along].unit, longest, logarithmic);
    gg_figure_number(figure, "lowest_decade", decades.low);
    gg_figure_number(figure, "highest_decade", decades.high);
    gg_figure_number(figure, "target", gallery->ranking->target_error);
    gg_figure_number(figure, "bands", seeds > 1);
    g_string_append(figure->caption, "The error is the cost gap plus the agents' disagreement.");
    if (seeds > 1)
        g_string_append_printf(figure->caption, " Lines are medians over %s%d seeds, and bands span the quartiles.",
                               seeds < gallery->results->repeats ? "the first " : "", seeds);
    gg_figure_say_sampled(gallery, figure, shown);
}

void gg_figures_convergence(gg_gallery *gallery) {
    GPtrArray *shown = gg_ranking_sample(gallery->ranking, GG_MOST_SERIES, "trace.csv");
    gg_curve curves[GG_BY_ERROR][2][GG_MOST_SERIES] = {0};
    bool power_law = false;
    for (guint c = 0; c < shown->len; c++) {
        const gg_contender *contender = shown->pdata[c];
        g_autoptr(gg_arena) scratch = gg_arena_new();
        gg_traces traces = gg_traces_read(scratch, gallery->results, contender, MOST_SEEDS);
        power_law |= gallery->results->runs[contender->first_run].has_lil;
        for (gg_measure along = 0; along < GG_BY_ERROR; along++)
            for (int logarithmic = 0; logarithmic < 2; logarithmic++)
                curves[along][logarithmic][c] = gg_curve_of(
                    gallery->arena, &traces, along, traces.count > 1 ? POINTS : POINTS_OF_ONE_SEED, logarithmic);
    }
    for (gg_measure along = 0; along < GG_BY_ERROR; along++)
        add_figure(gallery, shown, along, curves[along], power_law);
}
