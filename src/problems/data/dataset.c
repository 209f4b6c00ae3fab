#include "problems/data/dataset.h"

#include <math.h>

#include "base/inputs.h"
#include "gossipgrid/random.h"
#include "gossipgrid/vector.h"
#include "problems/data/classes.h"
#include "problems/data/deal.h"

enum { DRAW_TRUTH, DRAW_ROW };

/* The least variance of the linear function behind synthetic labels. With less, the start is all but optimal. */
static const double LEAST_SIGNAL = 0.02;

static gg_random stream(const gg_setup *setup, int part, int row) {
    return gg_random_at(gg_setup_seed(setup), GG_RANDOM_PROBLEM, (uint64_t)part, (uint64_t)row, 0);
}

/* A run holds its rows twice, by row and by column, and about eight more numbers for each. */
static double bytes_of_a_run(int rows, int features) {
    return (double)sizeof(double) * rows * (2.0 * features + 8);
}

/* Gaussian features whose variances fall geometrically from 1; the label is a linear function plus noise, or its sign.
 */
static bool synthesise(gg_setup *setup, gg_arena *arena, const gg_data_settings *settings, bool classes,
                       gg_examples *data) {
    int rows = (int)settings->rows, d = (int)settings->dimension;
    if ((double)rows * d > GG_MAX_DATA_VALUES)
        return gg_setup_reject(setup, "rows", "%d rows of dimension %d are more than the limit of %.0f values", rows, d,
                               GG_MAX_DATA_VALUES);
    if (!gg_setup_affords(setup, bytes_of_a_run(rows, d) + (double)sizeof(double) * rows * d))
        return false;
    *data = (gg_examples){rows, d, GG_ARENA_NEW(arena, double, rows *d), .labels = GG_ARENA_NEW(arena, double, rows)};
    double *truth = GG_ARENA_NEW(arena, double, d), *deviation = GG_ARENA_NEW(arena, double, d);
    gg_random random = stream(setup, DRAW_TRUTH, 0);
    double signal = 0;
    for (int k = 0; k < d; k++) {
        deviation[k] = pow(settings->condition, -0.5 * k / MAX(d - 1, 1));
        truth[k] = gg_random_normal(&random) / (deviation[k] * sqrt(d));
        signal += pow(truth[k] * deviation[k], 2);
    }
    gg_vector_scale(d, fmax(1, sqrt(LEAST_SIGNAL / signal)), truth, truth);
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
static void standardize(gg_arena *arena, gg_examples *data) {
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

typedef struct source_request {
    const gg_data_settings *settings;
    bool classes;
} source_request;

static const void *read_source(gg_setup *setup, const char *path G_GNUC_UNUSED, const void *context) {
    const source_request *request = context;
    gg_examples *source = GG_NEW(setup, gg_examples, 1);
    if (!gg_examples_read(setup, &request->settings->file, request->classes, NULL, source) ||
        (request->classes && !gg_examples_sign_labels(setup, request->settings->positive, source)))
        return NULL;
    if (request->settings->standardize)
        standardize(setup->binding->arena, source);
    return source;
}

/* The rows before they are dealt out, or NULL. Those of a file are shared by all runs of a study. */
static const gg_examples *source_of(gg_setup *setup, gg_arena *scratch, const gg_data_settings *settings,
                                    bool classes) {
    static const char *const keys[] = {"kind", GG_DATA_FILE_KEY_NAMES, "positive", "standardize", NULL};
    if (settings->file.path)
        return gg_input_read(setup, settings->file.path, keys, read_source, &(source_request){settings, classes});
    gg_examples *source = GG_ARENA_NEW(scratch, gg_examples, 1);
    if (!synthesise(setup, scratch, settings, classes, source))
        return NULL;
    if (settings->standardize)
        standardize(scratch, source);
    return source;
}

/* Lists the features that the model gets, and returns how many there are. The one-hot features of a column sum to a
 * constant, so without regularisation the optimum is unique only if each column but the first loses its first category.
 * With an intercept, or once the features are centred, the first column must lose its own too. */
static int choose_features(gg_setup *setup, const gg_data_settings *settings, const gg_examples *source, int *chosen) {
    g_autofree bool *redundant = g_new0(bool, source->features);
    bool has_constant = settings->intercept || settings->standardize;
    for (int j = 0; settings->regularization == 0 && j < source->columns; j++)
        if (source->column[j].role == GG_COLUMN_IS_CATEGORY) {
            redundant[source->column[j].first_feature] = has_constant;
            has_constant = true;
        }
    int count = 0;
    for (int k = 0; k < source->features; k++)
        if (!redundant[k])
            chosen[count++] = k;
    if (count < source->features)
        gg_setup_note(
            setup, "without regularization, the first category of %d of the columns is redundant and gets no feature",
            source->features - count);
    return count;
}

bool gg_dataset_build(gg_setup *setup, const gg_data_settings *settings, bool classes, int agents, gg_dataset *data) {
    static const char *const of_files[] = {GG_DATA_FILE_KEY_NAMES, "positive", NULL};
    static const char *const of_synthesis[] = {"rows", "dimension", "condition", "noise", NULL};
    for (const char *const *key = settings->file.path ? of_synthesis : of_files; *key; key++)
        gg_setup_unused(setup, *key);
    g_autoptr(gg_arena) scratch = gg_arena_new();
    const gg_examples *source = source_of(setup, scratch, settings, classes);
    if (!source || (settings->file.path && !gg_setup_affords(setup, bytes_of_a_run(source->rows, source->features))))
        return false;
    if (agents > source->rows)
        gg_setup_note(setup, "there are more agents than rows of data, so each has one row and some have the same");

    int *chosen = GG_ARENA_NEW(scratch, int, source->features);
    const int features = choose_features(setup, settings, source, chosen), d = features + settings->intercept;
    if (d == 0)
        return gg_setup_reject(setup, "path", "the file has no feature that varies");
    *data = (gg_dataset){agents, source->rows, d, NULL, GG_NEW(setup, double, source->rows), NULL};
    data->by_row = GG_NEW(setup, double, (size_t)source->rows *(size_t)d);
    int *order = GG_ARENA_NEW(scratch, int, source->rows);
    gg_deal_equally(setup, (gg_split)settings->split, settings->skew, source->rows, source->labels, order);
    if (settings->split != GG_SPLIT_SKEWED)
        gg_setup_unused(setup, "skew");
    for (int r = 0; r < data->rows; r++) {
        data->by_row[r * d + d - 1] = 1; /* the intercept, unless a feature takes its place */
        const double *row = source->by_row + order[r] * source->features;
        for (int k = 0; k < features; k++)
            data->by_row[r * d + k] = row[chosen[k]];
        data->labels[r] = source->labels[order[r]];
    }
    data->names = source->names ? GG_NEW(setup, const char *, d) : NULL;
    for (int k = 0; data->names && k < d; k++)
        data->names[k] = k < features ? source->names[chosen[k]] : "intercept";
    return true;
}
