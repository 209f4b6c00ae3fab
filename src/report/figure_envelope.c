/* Sample paths of stochastic approximation under the envelope of the law of the iterated logarithm. */
#include <math.h>

#include "report/figure.h"
#include "report/sheet.h"

enum { MOST_PATHS = 20, MOST_FITTED = 200, POINTS = 100, PROBES = 24 };
enum { ROUND, COST_GAP, LIL };
/* Shares of the rounds: by the first the start is mostly forgotten, and by the second the envelope's height is fixed.
 */
#define SETTLED 0.02
#define CALIBRATED 0.2
#define LEAST_WANDERING 0.3 /* a path that only wanders rises over nearly half of its stretches */
#define MOST_BEND 0.05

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

typedef struct {
    double rate;   /* p in |x - limit| ~ k^-p, by least squares on the logarithms */
    double bend;   /* how much larger p is in the later half of the fitted rounds than in the earlier */
    double rising; /* the share of about PROBES stretches over which the path rises */
} path_fit;

static path_fit fit_path(gg_arena *scratch, const gg_sheet *trace) {
    double *x = GG_ARENA_NEW(scratch, double, trace->rows), *y = GG_ARENA_NEW(scratch, double, trace->rows);
    int count = 0;
    for (int i = 0; i < trace->rows; i++)
        if (is_within(trace, i, SETTLED, 1)) {
            x[count] = log(trace->numbers[ROUND][i]);
            y[count++] = log(norm_at(trace, 1, i));
        }
    const int half = count / 2, stride = MAX(count / PROBES, 1);
    int stretches = 0, rises = 0;
    for (int i = stride; i < count; i += stride, stretches++)
        rises += y[i] > y[i - stride];
    return (path_fit){-gg_slope_of(x, y, count),
                      gg_slope_of(x, y, half) - gg_slope_of(x + half, y + half, count - half),
                      (double)rises / MAX(stretches, 1)};
}

/* Path 0 is the envelope: `scale` times the shape |x - limit| / lil. `starts` gains the row after the path. */
static void add_path(gg_figure *figure, GArray *starts, const char *label, int panel, int path, const gg_sheet *trace,
                     double agents, double scale) {
    double factor = pow(trace->numbers[ROUND][trace->rows - 1], 1.0 / POINTS), next = 1;
    for (int i = 0; i < trace->rows; i++) {
        double round = trace->numbers[ROUND][i], norm = norm_at(trace, agents, i);
        if (is_usable(trace, i) && (round >= next || i + 1 == trace->rows)) {
            GG_FIGURE_ROW(figure, label, panel, path, round, path ? norm : scale * norm / trace->numbers[LIL][i]);
            next = round * factor;
        }
    }
    const double end = figure->rows;
    g_array_append_val(starts, end);
}

typedef struct {
    double scale, paths, fitted, standard_error, predicted;
    bool transient;
} panel_facts;

static panel_facts add_panel(const gg_archive *results, gg_figure *figure, GArray *starts, int panel,
                             const gg_contender *contender) {
    const json_t *facts = gg_archive_facts(results, contender->first_run);
    double agents = gg_fact_number(facts, "agents"), rates[MOST_FITTED], predictions[MOST_FITTED], longest = 0;
    g_autoptr(gg_arena) scratch = gg_arena_new();
    panel_facts found = {.standard_error = NAN};
    gg_sheet longest_trace = {0};
    int count = 0, predicted = 0;
    double bend = 0, rising = 0;
    for (int r = 0; r < MIN(results->repeats, MOST_FITTED); r++) {
        const int run = contender->run_of[r];
        if (!results->runs[run].has_lil)
            continue;
        gg_sheet trace = gg_sheet_read(scratch, results, run, "trace.csv", "round,cost_gap,?lil");
        const path_fit fit = trace.numbers[LIL] ? fit_path(scratch, &trace) : (path_fit){NAN};
        if (!trace.numbers[LIL] || isnan(rates[count] = fit.rate))
            continue;
        bend += fit.bend;
        rising += fit.rising;
        predictions[predicted] = gg_fact_number(gg_archive_facts(results, run), "predicted_rate");
        predicted += !isnan(predictions[predicted]);
        if (++count > MOST_PATHS)
            continue;
        add_path(figure, starts, contender->label, panel, count, &trace, agents, 1);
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
    add_path(figure, starts, contender->label, panel, 0, &longest_trace, agents, found.scale);
    double squares = 0;
    for (int i = 0; i < count; i++)
        found.fitted += rates[i] / count;
    for (int i = 0; i < count; i++)
        squares += (rates[i] - found.fitted) * (rates[i] - found.fitted);
    found.standard_error = count > 1 ? sqrt(squares / (count - 1) / count) : NAN;
    /* Once the start is forgotten, a path either wanders with the noise or follows a straight power law. */
    found.transient = rising / count < LEAST_WANDERING && !(fabs(bend / count) < MOST_BEND);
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
    double paths[GG_MOST_PANELS], scales[GG_MOST_PANELS], transient[GG_MOST_PANELS];
    bool any_transient = false;
    g_autoptr(GArray) starts = g_array_set_size(g_array_new(FALSE, TRUE, sizeof(double)), 1);
    GString *fits = gg_arena_string(arena);
    for (int i = 0; i < gallery->ranking->count && shown->len < GG_MOST_PANELS; i++) {
        gg_contender *c = &gallery->ranking->contenders[i];
        if (c->first_run < 0 || !gallery->results->runs[c->first_run].has_lil)
            continue;
        guint p = shown->len;
        panel_facts found = add_panel(gallery->results, figure, starts, (int)p + 1, c);
        if (!found.paths)
            continue;
        g_ptr_array_add(shown, c);
        paths[p] = found.paths;
        scales[p] = found.scale;
        transient[p] = found.transient;
        any_transient |= found.transient;
        rates[p] = gg_arena_printf(
            arena, "fitted rate %s%s, %s", fixed(found.fitted).text,
            isnan(found.standard_error) ? "" : gg_arena_printf(arena, " ± %s", fixed(found.standard_error).text),
            isnan(found.predicted) ? "none predicted"
                                   : gg_arena_printf(arena, "predicted %s", fixed(found.predicted).text));
        g_string_append_printf(fits, " %s: %s%s.", gg_ranking_name(gallery->ranking, c), rates[p],
                               found.transient ? ", fitted on the transient" : "");
    }
    if (!shown->len) {
        g_ptr_array_remove(gallery->figures, figure);
        return;
    }
    int count = (int)shown->len;
    gg_figure_texts(figure, "names", gg_gallery_labels(gallery, shown), count, 28, 26);
    gg_figure_texts(figure, "rates", rates, count, INFINITY, INFINITY);
    gg_figure_numbers(figure, "transient", transient, count);
    gg_figure_numbers(figure, "starts", &g_array_index(starts, double, 0), (int)starts->len);
    gg_figure_numbers(figure, "paths", paths, count);
    gg_figure_numbers(figure, "scales", scales, count);
    g_string_printf(
        figure->caption,
        "Sample paths of |x − limit| and the envelope C √(step × log of the sum of steps). C is the least that covers "
        "these paths from 2%% to 20%% of the rounds; where the law holds, later rounds stay near or below it. The rate "
        "p in |x − limit| ~ k^−p is an estimate, fitted from 2%% of the rounds on (mean ± standard error over "
        "seeds).%s",
        fits->str);
    if (any_transient)
        g_string_append(figure->caption, " On the transient the paths still fall steadily from their start, so that "
                                         "rate is not the long-run one: raise stop.rounds.");
    if (gallery->results->repeats > MOST_PATHS)
        g_string_append_printf(figure->caption, " The first %d seeds are drawn, and the first %d fitted.", MOST_PATHS,
                               MIN(gallery->results->repeats, MOST_FITTED));
    if (count < gallery->ranking->count)
        g_string_append_printf(figure->caption, " Shown: the best %d of %d cells.", count, gallery->ranking->count);
}
