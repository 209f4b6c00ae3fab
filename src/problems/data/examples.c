/* Choosing the reader of a data file. */
#include "problems/data/examples.h"

#include "base/compressed.h"
#include "base/error.h"
#include "base/limits.h"
#include "base/setup.h"
#include "problems/data/libsvm.h"

/* A LIBSVM file has as many features as its highest index says, so a test file may have more or fewer. */
static bool take_features_like(gg_setup *setup, const char *path, const gg_examples *like, gg_examples *examples) {
    if (like->columns > 0)
        return gg_fail_in(setup->binding->error, path, 0, 0, "is a LIBSVM file, but the training file is a table");
    if ((double)examples->rows * like->features > GG_MAX_DATA_VALUES)
        return gg_fail_in(setup->binding->error, path, 0, 0, "rows times features pass the limit of %.0f",
                          GG_MAX_DATA_VALUES);
    double *by_row = GG_NEW(setup, double, (size_t)examples->rows *(size_t)like->features);
    int unknown = 0;
    for (size_t r = 0; r < (size_t)examples->rows; r++)
        for (int k = 0; k < examples->features; k++) {
            const double value = examples->by_row[r * (size_t)examples->features + k];
            const int feature = k + examples->first_index - like->first_index;
            if (feature >= 0 && feature < like->features)
                by_row[r * (size_t)like->features + feature] = value;
            else
                unknown += value != 0;
        }
    if (unknown)
        gg_setup_note(setup, "%s: %d values have an index that the training file lacks, and are not used", path,
                      unknown);
    examples->by_row = by_row;
    examples->features = like->features;
    examples->first_index = like->first_index;
    return true;
}

static bool read_libsvm(gg_setup *setup, const gg_data_file *file, const char *text, size_t length,
                        gg_examples *examples) {
    static const char *const of_tables[] = {"header", "label", "ignore", "categorical", "missing"};
    for (size_t k = 0; k < G_N_ELEMENTS(of_tables); k++)
        gg_setup_unused(setup, of_tables[k]);
    return gg_libsvm_parse(setup->binding->arena, file->path, text, length, examples, setup->binding->error);
}

bool gg_examples_parse(gg_setup *setup, const gg_data_file *file, const char *text, size_t length, bool classes,
                       const gg_examples *like, gg_examples *examples) {
    gg_error *error = setup->binding->error;
    if (!gg_text_begin(file->path, &text, &length, error))
        return false;
    if (file->format == GG_FORMAT_AUTO ? gg_libsvm_recognise(text, length) : file->format == GG_FORMAT_LIBSVM) {
        if (file->client && !like)
            return gg_setup_reject(setup, "client", "client names a column, but a LIBSVM file has none");
        return read_libsvm(setup, file, text, length, examples) &&
               (!like || take_features_like(setup, file->path, like, examples));
    }
    g_autoptr(gg_arena) scratch = gg_arena_new();
    gg_table table;
    return gg_table_parse(scratch, file->path, text, length, gg_dialect_of(text, length), (gg_header)file->header,
                          &table, error) &&
           gg_examples_from_table(setup, file, &table, classes, like, examples);
}

bool gg_examples_read(gg_setup *setup, const gg_data_file *file, bool classes, const gg_examples *like,
                      gg_examples *examples) {
    size_t length;
    g_autofree char *text = gg_file_read_unpacked(file->path, GG_MAX_FILE_BYTES, &length, setup->binding->error);
    return text && gg_examples_parse(setup, file, text, length, classes, like, examples);
}
