#include "report/curves.h"

#include <math.h>

gg_sheet gg_trace_read(gg_arena *arena, const gg_archive *results, int run) {
    gg_sheet trace = gg_sheet_read(arena, results, run, "trace.csv", "time_s,round,bytes,error");
    int row = 0;
    while (row < trace.rows && isfinite(trace.numbers[GG_BY_TIME][row] + trace.numbers[GG_BY_BYTES][row]))
        row++;
    if (row > 0 && row == trace.rows)
        return trace;
    gg_archive_damaged(results, run, "trace.csv", trace.rows ? row + 2 : 0,
                       trace.rows ? "this row has no time or no bytes" : "it is missing or has no rows");
    return (gg_sheet){0};
}

gg_traces gg_traces_read(gg_arena *arena, const gg_archive *results, const gg_contender *contender, int most) {
    gg_traces traces = {0, GG_ARENA_NEW(arena, gg_sheet, most), GG_ARENA_NEW(arena, gg_outcome, most)};
    int first = contender->cell->first_run;
    for (int run = first; run < first + results->repeats && traces.count < most; run++) {
        gg_outcome outcome = results->runs[run].outcome;
        if (outcome == GG_RUN_MISSING)
            continue;
        traces.outcomes[traces.count] = outcome;
        traces.sheets[traces.count++] = outcome == GG_RUN_FAILED ? (gg_sheet){0} : gg_trace_read(arena, results, run);
    }
    return traces;
}

/* Geometric between rows, since errors fall by factors. `*row` only moves forwards. */
static double error_at(const gg_sheet *trace, gg_outcome outcome, gg_measure along, double x, int *row) {
    if (trace->rows == 0)
        return INFINITY;
    const double *xs = trace->numbers[along], *errors = trace->numbers[GG_BY_ERROR];
    while (*row + 1 < trace->rows && xs[*row + 1] <= x && (x > 0 || *row > 0))
        ++*row;
    int i = *row;
    double error = errors[i];
    if (i + 1 == trace->rows && x > xs[i] && outcome == GG_RUN_DIVERGED)
        return INFINITY;
    if (i + 1 < trace->rows && x > xs[i] && error > 0 && errors[i + 1] > 0 && isfinite(error + errors[i + 1]))
        error *= pow(errors[i + 1] / error, (x - xs[i]) / (xs[i + 1] - xs[i]));
    return isnan(error) ? INFINITY : error;
}

gg_curve gg_curve_of(gg_arena *arena, const gg_traces *traces, gg_measure along, int points, bool logarithmic) {
    gg_curve curve = {0, 0, GG_ARENA_NEW(arena, double, points + 2), GG_ARENA_NEW(arena, gg_quartiles, points + 2)};
    double *values = GG_ARENA_NEW(arena, double, traces->count), start = INFINITY, longest = 0;
    int *rows = GG_ARENA_NEW(arena, int, traces->count);
    for (int r = 0; r < traces->count; r++) {
        const gg_sheet *trace = &traces->sheets[r];
        double end = trace->rows ? fmax(trace->numbers[along][trace->rows - 1], 0) : 0;
        longest = fmax(longest, end);
        curve.start = fmax(curve.start, trace->rows ? trace->numbers[GG_BY_ERROR][0] : 0);
        /* A run that missed its target stays on the curve for as long as any other. */
        values[r] = traces->outcomes[r] == GG_RUN_CONVERGED ? end : INFINITY;
        for (int i = 0; i < trace->rows; i++)
            if (trace->numbers[along][i] > 0)
                start = fmin(start, trace->numbers[along][i]);
    }
    if (traces->count == 0 || (logarithmic && isinf(start)))
        return curve;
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
            values[r] = error_at(&traces->sheets[r], traces->outcomes[r], along, curve.x[k], &rows[r]);
        curve.error[k] = gg_quartiles_of(values, traces->count);
        if (curve.x[k] > median_end)
            curve.error[k].median = NAN;
    }
    return curve;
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
