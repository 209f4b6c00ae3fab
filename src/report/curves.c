#include "report/curves.h"

#include <math.h>

enum { ESTIMATED = GG_BY_ERROR + 1 };

static gg_sheet without_blanks(gg_arena *arena, gg_sheet trace) {
    gg_sheet kept = {0};
    for (int column = 0; column <= ESTIMATED && trace.numbers[column] && trace.numbers[GG_BY_ERROR]; column++) {
        double *values = GG_ARENA_NEW(arena, double, trace.rows);
        kept.rows = 0;
        for (int row = 0; row < trace.rows; row++)
            if (!isnan(trace.numbers[GG_BY_ERROR][row]))
                values[kept.rows++] = trace.numbers[column][row];
        kept.numbers[column] = values;
    }
    return kept;
}

gg_sheet gg_trace_read(gg_arena *arena, const gg_archive *results, int run, const char *field) {
    const bool is_error = g_str_equal(field, "error");
    gg_sheet trace =
        gg_sheet_read(arena, results, run, "trace.csv",
                      gg_arena_printf(arena, "time_s,round,bytes,%s%s,?estimated", is_error ? "" : "?", field));
    int row = 0;
    while (row < trace.rows && isfinite(trace.numbers[GG_BY_TIME][row] + trace.numbers[GG_BY_BYTES][row]))
        row++;
    /* A problem without an optimum has no error even at the start. */
    if (row > 0 && row == trace.rows)
        return is_error && !isnan(trace.numbers[GG_BY_ERROR][0]) ? trace : without_blanks(arena, trace);
    gg_archive_damaged(results, run, "trace.csv", trace.rows ? row + 2 : 0,
                       trace.rows ? "this row has no time or no bytes" : "it is missing or has no rows");
    return (gg_sheet){0};
}

gg_traces gg_traces_read(gg_arena *arena, const gg_archive *results, const gg_contender *contender, const char *field,
                         int most) {
    gg_traces traces = {0, GG_ARENA_NEW(arena, gg_sheet, most), GG_ARENA_NEW(arena, const gg_run_result *, most),
                        g_str_equal(field, "error")};
    traces.rising =
        !traces.is_error && gg_fact_lists(gg_archive_facts(results, contender->first_run), "rising_measures", field);
    for (int r = 0; r < results->repeats && traces.count < most; r++) {
        const gg_run_result *run = &results->runs[contender->run_of[r]];
        if (run->outcome == GG_RUN_MISSING)
            continue;
        gg_sheet trace =
            run->outcome == GG_RUN_FAILED ? (gg_sheet){0} : gg_trace_read(arena, results, contender->run_of[r], field);
        for (int row = 0; trace.numbers[ESTIMATED] && row < trace.rows; row++)
            traces.estimated |= trace.numbers[ESTIMATED][row] == 1;
        traces.runs[traces.count] = run;
        traces.sheets[traces.count++] = trace;
    }
    return traces;
}

/* Between rows an error is geometric, since it falls by factors, and any other measure is linear. A run that diverged
 * has no smooth path to its last row. `*row` only moves forwards. */
static double value_at(const gg_traces *traces, int r, gg_measure along, double x, int *row) {
    const gg_sheet *trace = &traces->sheets[r];
    const double worst = traces->rising ? -G_MAXFLOAT : INFINITY;
    if (trace->rows == 0)
        return worst;
    const double *xs = trace->numbers[along], *values = trace->numbers[GG_BY_ERROR];
    while (*row + 1 < trace->rows && xs[*row + 1] <= x && (x > 0 || *row > 0))
        ++*row;
    const int i = *row;
    const bool diverged = traces->runs[r]->outcome == GG_RUN_DIVERGED;
    if (isnan(values[i]) || (diverged && i + 1 == trace->rows && x > xs[i]))
        return worst;
    if (i + 1 + diverged >= trace->rows || x <= xs[i] || !isfinite(values[i] + values[i + 1]))
        return values[i];
    const double share = (x - xs[i]) / (xs[i + 1] - xs[i]);
    if (!traces->is_error)
        return values[i] + share * (values[i + 1] - values[i]);
    return values[i] > 0 && values[i + 1] > 0 ? values[i] * pow(values[i + 1] / values[i], share) : values[i];
}

gg_curve gg_curve_of(gg_arena *arena, const gg_traces *traces, gg_measure along, int points, bool logarithmic) {
    gg_curve curve = {0, 0, GG_ARENA_NEW(arena, double, points + 2), GG_ARENA_NEW(arena, gg_quartiles, points + 2)};
    double *values = GG_ARENA_NEW(arena, double, traces->count), start = INFINITY, longest = 0;
    int *rows = GG_ARENA_NEW(arena, int, traces->count), diverged = 0, cut = 0;
    for (int r = 0; r < traces->count; r++) {
        const gg_sheet *trace = &traces->sheets[r];
        double end = trace->rows ? fmax(trace->numbers[along][trace->rows - 1], 0) : 0;
        longest = fmax(longest, end);
        curve.start = fmax(curve.start, trace->rows ? trace->numbers[GG_BY_ERROR][0] : 0);
        /* A run that got no further stays on the curve for as long as any other. */
        values[r] = traces->runs[r]->outcome == GG_RUN_CONVERGED || traces->runs[r]->cut_by ? end : INFINITY;
        diverged += traces->runs[r]->outcome >= GG_RUN_DIVERGED;
        cut += traces->runs[r]->cut_by != NULL;
        for (int i = 0; i < trace->rows; i++)
            if (trace->numbers[along][i] > 0)
                start = fmin(start, trace->numbers[along][i]);
    }
    if (isinf(start) && (logarithmic || longest == 0))
        return curve;
    curve.ending = 2 * diverged >= traces->count ? GG_CURVE_DIVERGES
                   : 2 * cut >= traces->count    ? GG_CURVE_IS_CUT_OFF
                                                 : GG_CURVE_ENDS;
    gg_quartiles ends = gg_quartiles_of(values, traces->count);
    double median_end = fmin(ends.median, longest), end = fmin(ends.high, longest);
    for (int k = 0; k <= points; k++) {
        double share = (double)k / points;
        double x = k == points ? end : logarithmic ? start * pow(fmax(end / start, 1), share) : share * end;
        if (k > 0 && curve.x[curve.points - 1] < median_end && median_end < x)
            curve.x[curve.points++] = median_end;
        curve.x[curve.points++] = x;
    }
    for (int k = 0; k < curve.points; k++) {
        for (int r = 0; r < traces->count; r++)
            values[r] = value_at(traces, r, along, curve.x[k], &rows[r]);
        curve.error[k] = gg_quartiles_of(values, traces->count);
        if (curve.x[k] > median_end)
            curve.error[k].median = NAN;
    }
    return curve;
}

const char *gg_curve_note(const gg_curve *curve) {
    return curve->ending == GG_CURVE_DIVERGES     ? " (diverged)"
           : curve->ending == GG_CURVE_IS_CUT_OFF ? " (cut off)"
                                                  : "";
}

gg_decades gg_curves_decades(const gg_curve *curves, int count) {
    double least = INFINITY, most = 0, start = 0;
    for (const gg_curve *curve = curves; curve < curves + count; curve++)
        for (int k = 0; k < curve->points; k++) {
            gg_quartiles error = curve->error[k];
            const double values[] = {error.low, error.median, error.high};
            for (size_t i = 0; i < G_N_ELEMENTS(values); i++)
                if (values[i] > 0 && isfinite(values[i])) {
                    least = fmin(least, values[i]);
                    most = fmax(most, values[i]);
                    start = fmax(start, curve->start);
                }
        }
    if (most == 0)
        return (gg_decades){-1, 0};
    int high = (int)ceil(log10(start > 0 ? fmin(most, 100 * start) : most));
    return (gg_decades){CLAMP((int)floor(log10(least) + 0.2), high - 40, high - 1), high};
}
