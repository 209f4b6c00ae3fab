#include "problems/data/dataset.h"

#include <math.h>
#include <stdlib.h>

#include "base/inputs.h"
#include "gossipgrid/random.h"
#include "gossipgrid/vector.h"

enum { EVEN, SKEWED, IN_ORDER };
enum { DRAW_TRUTH, DRAW_ROW, DRAW_ORDER };

static gg_random stream(const gg_setup *setup, int part, int row) {
    return gg_random_at(gg_setup_seed(setup), GG_RANDOM_PROBLEM, (uint64_t)part, (uint64_t)row, 0);
}

/* Gaussian features whose variances fall geometrically from 1; the label is a linear function plus noise, or its sign.
 */
static bool synthesise(gg_setup *setup, gg_arena *arena, const gg_data_settings *settings, bool classes,
                       gg_dataset *data) {
    int rows = (int)settings->rows, d = (int)settings->dimension;
    if ((double)rows * d > GG_MAX_DATA_VALUES)
        return gg_setup_reject(setup, "rows", "%d rows of dimension %d are more than the limit of %.0f values", rows, d,
                               GG_MAX_DATA_VALUES);
    *data = (gg_dataset){0, rows, d, GG_ARENA_NEW(arena, double, rows *d), GG_ARENA_NEW(arena, double, rows), NULL};
    double *truth = GG_ARENA_NEW(arena, double, d), *deviation = GG_ARENA_NEW(arena, double, d);
    gg_random random = stream(setup, DRAW_TRUTH, 0);
    for (int k = 0; k < d; k++) {
        deviation[k] = pow(settings->condition, -0.5 * k / MAX(d - 1, 1));
        truth[k] = gg_random_normal(&random) / (deviation[k] * sqrt(d));
    }
    for (int r = 0; r < rows; r++) {
        double *row = data->by_row + r * d;
        random = stream(setup, DRAW_ROW, r);
        for (int k = 0; k < d; k++)
            row[k] = deviation[k] * gg_random_normal(&random);
        double value = gg_vector_dot(d, row, truth) + settings->noise * gg_random_normal(&random);
        data->labels[r] = classes ? copysign(1, value) : value;
    }
    return true;
}

/* A constant feature becomes zero. Sums are taken about the first row, which makes that exact. */
static void standardize(gg_arena *arena, gg_dataset *data) {
    int d = data->features;
    double *first = GG_ARENA_NEW(arena, double, 3 * d), *mean = first + d, *variance = mean + d;
    gg_vector_copy(d, data->by_row, first);
    for (int r = 0; r < data->rows; r++) {
        gg_vector_add(d, -1, first, data->by_row + r * d);
        gg_vector_add(d, 1.0 / data->rows, data->by_row + r * d, mean);
    }
    for (int r = 0; r < data->rows; r++)
        for (int k = 0; k < d; k++) {
            double centred = data->by_row[r * d + k] -= mean[k];
            variance[k] += centred * centred / data->rows;
        }
    for (int k = 0; k < d; k++)
        variance[k] = variance[k] > 0 ? sqrt(variance[k]) : 1;
    for (int r = 0; r < data->rows; r++)
        for (int k = 0; k < d; k++)
            data->by_row[r * d + k] /= variance[k];
}

typedef struct ranked {
    double label;
    int place, row;
} ranked;

static int by_label(const void *left, const void *right) {
    const ranked *a = left, *b = right;
    return a->label != b->label ? (a->label > b->label) - (a->label < b->label) : a->place - b->place;
}

/* Sorts the rows at an evenly spread share of the places among themselves. */
static void skew_order(gg_arena *arena, const gg_dataset *data, double skew, int *order) {
    int count = (int)lround(skew * data->rows);
    ranked *chosen = GG_ARENA_NEW(arena, ranked, count);
    for (int64_t i = 0; i < count; i++) {
        int row = order[i * data->rows / count];
        chosen[i] = (ranked){data->labels[row], (int)i, row};
    }
    qsort(chosen, (size_t)count, sizeof *chosen, by_label);
    for (int64_t i = 0; i < count; i++)
        order[i * data->rows / count] = chosen[i].row;
}

static const int *dealing_order(gg_setup *setup, gg_arena *arena, const gg_data_settings *settings,
                                const gg_dataset *data) {
    int *order = GG_ARENA_NEW(arena, int, data->rows);
    gg_random random = stream(setup, DRAW_ORDER, 0);
    for (int r = 0; r < data->rows; r++) {
        int other = settings->split == IN_ORDER ? r : gg_random_below(&random, r + 1);
        order[r] = order[other];
        order[other] = r;
    }
    if (settings->split == SKEWED)
        skew_order(arena, data, settings->skew, order);
    else
        gg_setup_unused(setup, "skew");
    return order;
}

typedef struct source_request {
    const gg_data_settings *settings;
    bool classes;
} source_request;

static const void *read_source(gg_setup *setup, const char *path G_GNUC_UNUSED, const void *context) {
    const source_request *request = context;
    gg_dataset *source = GG_NEW(setup, gg_dataset, 1);
    if (!gg_dataset_read(setup, request->settings, request->classes, source))
        return NULL;
    if (request->settings->standardize)
        standardize(setup->binding->arena, source);
    return source;
}

/* The rows before they are dealt out, or NULL. Those of a file are shared by all runs of a study. */
static const gg_dataset *source_of(gg_setup *setup, gg_arena *scratch, const gg_data_settings *settings, bool classes) {
    static const char *const keys[] = {"kind", "format", "label", "ignore", "positive", "standardize", NULL};
    if (settings->path)
        return gg_input_read(setup, settings->path, keys, read_source, &(source_request){settings, classes});
    gg_dataset *source = GG_ARENA_NEW(scratch, gg_dataset, 1);
    if (!synthesise(setup, scratch, settings, classes, source))
        return NULL;
    if (settings->standardize)
        standardize(scratch, source);
    return source;
}

bool gg_dataset_build(gg_setup *setup, const gg_data_settings *settings, bool classes, int agents, gg_dataset *data) {
    static const char *const of_files[] = {"format", "label", "ignore", "positive", NULL};
    static const char *const of_synthesis[] = {"rows", "dimension", "condition", "noise", NULL};
    for (const char *const *key = settings->path ? of_synthesis : of_files; *key; key++)
        gg_setup_unused(setup, *key);
    g_autoptr(gg_arena) scratch = gg_arena_new();
    const gg_dataset *source = source_of(setup, scratch, settings, classes);
    if (!source)
        return false;
    if (agents > source->rows)
        gg_setup_note(setup, "there are more agents than rows of data, so each has one row and some have the same");

    int d = source->features + settings->intercept;
    *data = (gg_dataset){agents, source->rows, d, NULL, GG_NEW(setup, double, source->rows), NULL};
    data->by_row = GG_NEW(setup, double, (size_t)source->rows *(size_t)d);
    const int *order = dealing_order(setup, scratch, settings, source);
    for (int r = 0; r < data->rows; r++) {
        data->by_row[r * d + d - 1] = 1; /* the intercept, unless a feature takes its place */
        gg_vector_copy(source->features, source->by_row + order[r] * source->features, data->by_row + r * d);
        data->labels[r] = source->labels[order[r]];
    }
    data->names = source->names ? GG_NEW(setup, const char *, d) : NULL;
    for (int k = 0; data->names && k < d; k++)
        data->names[k] = k < source->features ? source->names[k] : "intercept";
    return true;
}
