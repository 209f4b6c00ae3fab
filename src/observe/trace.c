#include "observe/trace.h"

#include <math.h>

typedef struct {
    const gg_context *context;
    const gg_target *target;
    gg_row_listener listener;
    GArray *rows; /* of gg_sample */
    /* Beside each row: the problem's own measures, and then 1 if the row holds estimates. */
    GArray *more;
    bool has_estimates;
} trace;

static void on_sampled(void *context, const gg_reading *reading) {
    trace *self = context;
    const gg_sample *sample = &reading->sample;
    const gg_problem *problem = &self->context->model->problem;
    /* A reading that has stopped the run is taken again at its end. */
    if (!reading->is_row || (self->context->ending.is_stopped && !reading->is_last && reading->index > 0))
        return;
    if (reading->is_last) {
        const gg_sample *before = &g_array_index(self->rows, gg_sample, self->rows->len - 1);
        if (before->time_s == sample->time_s && before->round == sample->round)
            g_array_set_size(self->rows, self->rows->len - 1);
    }
    g_array_append_vals(self->rows, sample, 1);
    const int measures = problem->measure_count;
    g_array_set_size(self->more, self->rows->len * (guint)(measures + 1));
    double *more = &g_array_index(self->more, double, self->more->len - (guint)(measures + 1));
    for (int m = 0; m < measures; m++)
        more[m] = reading->scores.is_taken ? reading->scores.values[m] : NAN;
    more[measures] = gg_reading_is_estimated(reading);
    self->has_estimates |= gg_reading_is_estimated(reading);
    if (problem->kind->observe)
        problem->kind->observe(problem->data, sample, self->context->points);
    if (self->listener.on_row)
        self->listener.on_row(self->listener.context, sample, gg_target_progress(self->target));
}

static void report(void *context, gg_output *output) {
    const trace *self = context;
    const gg_algorithm *algorithm = self->context->model->algorithm;
    const char *extra = algorithm->measure ? algorithm->measure_name : NULL;
    GString *csv = gg_output_open(output, "trace.csv");
    g_string_append(csv, "time_s,round,error,cost_gap,consensus,distance,messages,dropped,bytes");
    const gg_problem *problem = &self->context->model->problem;
    if (extra)
        g_string_append_printf(csv, ",%s", extra);
    for (int m = 0; m < problem->measure_count; m++)
        g_string_append_printf(csv, ",%s", problem->measures[m].name);
    g_string_append(csv, self->has_estimates ? ",estimated\n" : "\n");
    for (guint i = 0; i < self->rows->len; i++) {
        const gg_sample *row = &g_array_index(self->rows, gg_sample, i);
        const double fields[] = {row->time_s,
                                 row->round,
                                 row->error,
                                 row->cost_gap,
                                 row->consensus,
                                 row->distance,
                                 (double)row->messages,
                                 (double)row->dropped,
                                 (double)row->bytes,
                                 row->extra};
        const size_t count = G_N_ELEMENTS(fields) - !extra;
        for (size_t k = 0; k < count; k++)
            gg_csv_number(csv, fields[k], ',');
        const double *more = &g_array_index(self->more, double, i *(guint)(problem->measure_count + 1));
        for (int k = 0; k < problem->measure_count + self->has_estimates; k++)
            gg_csv_number(csv, more[k], ',');
        csv->str[csv->len - 1] = '\n';
    }
}

const GArray *gg_trace_new(gg_context *context, const gg_target *target, gg_row_listener listener) {
    trace *self = GG_ARENA_NEW(context->arena, trace, 1);
    GArray *rows = g_array_new(FALSE, FALSE, sizeof(gg_sample));
    *self = (trace){context, target, listener, gg_arena_keep(context->arena, rows, (GDestroyNotify)g_array_unref)};
    self->more =
        gg_arena_keep(context->arena, g_array_new(FALSE, FALSE, sizeof(double)), (GDestroyNotify)g_array_unref);
    gg_observers_add(&context->observers, (gg_observer){.sampled = on_sampled, .report = report}, self);
    return rows;
}
