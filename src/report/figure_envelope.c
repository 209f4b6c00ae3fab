/* Sample paths of stochastic approximation under the envelope of the law of the iterated logarithm. */
#include <math.h>

#include "report/figure.h"
#include "report/sheet.h"

enum { MOST_PATHS = 20, MOST_FITTED = 200, POINTS = 150, LONGEST_TITLE = 40 };
enum { ROUND, COST_GAP, LIL };
/* Shares of the rounds: by the first the start is mostly forgotten, and by the second the envelope's height is fixed.
 */
#define SETTLED 0.02
#define CALIBRATED 0.2

/* |x - limit|, over all agents. */
static double norm_at(const gg_sheet *trace, double agents, int row) {
    return sqrt(agents * trace->numbers[COST_GAP][row]);
}

static bool is_usable(const gg_sheet *trace, int row) {
    double product = trace->numbers[COST_GAP][row] * trace->numbers[LIL][row];
    return trace->numbers[ROUND][row] >= 1 && product > 0 && isfinite(product);
}

/* Whether a row lies between two shares of the run's rounds. */
static bool is_within(const gg_sheet *trace, int row, double from, double until) {
    double share = trace->numbers[ROUND][row] / trace->numbers[ROUND][trace->rows - 1];
    return is_usable(trace, row) && share >= from && share <= until;
}

/* p in |x - limit| ~ k^-p, by least squares on the logarithms. */
static double fit_rate(gg_arena *scratch, const gg_sheet *trace) {
    double *x = GG_ARENA_NEW(scratch, double, trace->rows), *y = GG_ARENA_NEW(scratch, double, trace->rows);
    int count = 0;
    for (int i = 0; i < trace->rows; i++)
        if (is_within(trace, i, SETTLED, 1)) {
            x[count] = log(trace->numbers[ROUND][i]);
            y[count++] = log(norm_at(trace, 1, i));
        }
    return -gg_slope_of(x, y, count);
}

/* Path 0 is the envelope: `scale` times the shape |x - limit| / lil. */
static void add_path(gg_figure *figure, const char *label, int panel, int path, const gg_sheet *trace, double agents,
                     double scale) {
    double factor = pow(trace->numbers[ROUND][trace->rows - 1], 1.0 / POINTS), next = 1;
    for (int i = 0; i < trace->rows; i++) {
        double round = trace->numbers[ROUND][i], norm = norm_at(trace, agents, i);
        if (is_usable(trace, i) && (round >= next || i + 1 == trace->rows)) {
            GG_FIGURE_ROW(figure, label, panel, path, round, path ? norm : scale * norm / trace->numbers[LIL][i]);
            next = round * factor;
        }
    }
}

typedef struct {
    double scale, paths, fitted, standard_error, predicted;
} panel_facts;

static panel_facts add_panel(const gg_archive *results, gg_figure *figure, int panel, const gg_contender *contender) {
    const json_t *facts = gg_archive_facts(results, contender->first_run);
    double agents = gg_fact_number(facts, "agents"), rates[MOST_FITTED], predictions[MOST_FITTED], longest = 0;
    g_autoptr(gg_arena) scratch = gg_arena_new();
    panel_facts found = {.standard_error = NAN};
    gg_sheet longest_trace = {0};
    int count = 0, predicted = 0, first = contender->cell->first_run;
    for (int run = first; run < first + MIN(results->repeats, MOST_FITTED); run++) {
        if (!results->runs[run].has_lil)
            continue;
        gg_sheet trace = gg_sheet_read(scratch, results, run, "trace.csv", "round,cost_gap,?lil");
        if (!trace.numbers[LIL] || isnan(rates[count] = fit_rate(scratch, &trace)))
            continue;
        predictions[predicted] = gg_fact_number(gg_archive_facts(results, run), "predicted_rate");
        predicted += !isnan(predictions[predicted]);
        if (++count > MOST_PATHS)
            continue;
        add_path(figure, contender->label, panel, count, &trace, agents, 1);
        for (int i = 0; i < trace.rows; i++)
            found.scale =
                is_within(&trace, i, SETTLED, CALIBRATED) ? fmax(found.scale, trace.numbers[LIL][i]) : found.scale;
        if (trace.numbers[ROUND][trace.rows - 1] > longest) {
            longest = trace.numbers[ROUND][trace.rows - 1];
            longest_trace = trace;
        }
    }
    if (!longest_trace.rows)
        return found;
    add_path(figure, contender->label, panel, 0, &longest_trace, agents, found.scale);
    double squares = 0;
    for (int i = 0; i < count; i++)
        found.fitted += rates[i] / count;
    for (int i = 0; i < count; i++)
        squares += (rates[i] - found.fitted) * (rates[i] - found.fitted);
    found.standard_error = count > 1 ? sqrt(squares / (count - 1) / count) : NAN;
    found.paths = MIN(count, MOST_PATHS);
    found.predicted = gg_quartiles_of(predictions, predicted).median;
    return found;
}

static gg_text fixed(double value) {
    gg_text out;
    g_ascii_formatd(out.text, sizeof out.text, "%.2f", value);
    return out;
}

void gg_figures_envelope(gg_gallery *gallery) {
    gg_arena *arena = gallery->arena;
    gg_figure *figure = gg_figure_add(gallery, "envelope", "envelope.gp", "The law of the iterated logarithm",
                                      "panel,path,round,norm,cell");
    GPtrArray *shown = gg_arena_list(arena);
    const char *rates[GG_MOST_PANELS];
    double paths[GG_MOST_PANELS], scales[GG_MOST_PANELS];
    GString *fits = gg_arena_string(arena);
    for (int i = 0; i < gallery->ranking->count && shown->len < GG_MOST_PANELS; i++) {
        gg_contender *c = &gallery->ranking->contenders[i];
        if (c->first_run < 0 || !gallery->results->runs[c->first_run].has_lil)
            continue;
        guint p = shown->len;
        panel_facts found = add_panel(gallery->results, figure, (int)p + 1, c);
        if (!found.paths)
            continue;
        g_ptr_array_add(shown, c);
        paths[p] = found.paths;
        scales[p] = found.scale;
        rates[p] = gg_arena_printf(
            arena, "fitted rate %s%s, %s", fixed(found.fitted).text,
            isnan(found.standard_error) ? "" : gg_arena_printf(arena, " ± %s", fixed(found.standard_error).text),
            isnan(found.predicted) ? "none predicted"
                                   : gg_arena_printf(arena, "predicted %s", fixed(found.predicted).text));
        g_string_append_printf(fits, " %s: %s.", gg_shortened(arena, c->label, LONGEST_TITLE), rates[p]);
    }
    if (!shown->len) {
        g_ptr_array_remove(gallery->figures, figure);
        return;
    }
    int count = (int)shown->len;
    gg_figure_texts(figure, "names", gg_gallery_labels(gallery, shown), count, LONGEST_TITLE);
    gg_figure_texts(figure, "rates", rates, count, G_MAXINT);
    gg_figure_numbers(figure, "paths", paths, count);
    gg_figure_numbers(figure, "scales", scales, count);
    g_string_printf(
        figure->caption,
        "Sample paths of |x − limit| and the envelope C √(step × log of the sum of steps). C is the least that covers "
        "these paths from 2%% to 20%% of the rounds; where the law holds, later rounds stay near or below it. The rate "
        "p in |x − limit| ~ k^−p is fitted from 2%% of the rounds on (mean ± standard error over seeds).%s",
        fits->str);
    gg_figure_say_sampled(gallery, figure, shown);
}
