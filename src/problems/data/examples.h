/* The rows of a user's data file, as numeric features and the labels that the file gives them. */
#ifndef GG_PROBLEMS_DATA_EXAMPLES_H
#define GG_PROBLEMS_DATA_EXAMPLES_H

#include "base/table.h"

enum { GG_FORMAT_AUTO, GG_FORMAT_CSV, GG_FORMAT_LIBSVM };
enum { GG_MISSING_REFUSE, GG_MISSING_DROP, GG_MISSING_FILL };

/* Which file to read, and how. */
typedef struct gg_data_file {
    const char *path, *label;
    const char *client; /* a column that is set aside as text, or NULL; the problem declares this key itself */
    const gg_node *ignore, *categorical;
    int format, header, missing;
} gg_data_file;

/* The rows of a key table, for settings that have a gg_data_file called `file`. */
#define GG_DATA_FILE_KEY(settings, field, key_type, default_text, help_text)                    \
    .name = #field, .type = GG_KEY_##key_type, .fallback = (default_text), .help = (help_text), \
    .offset = offsetof(settings, file) + offsetof(gg_data_file, field)
// clang-format off
#define GG_DATA_FILE_KEYS(settings) \
    {GG_DATA_FILE_KEY(settings, format, CHOICE, "auto", "The file's format."), .choices = "auto|csv|libsvm"}, \
    {GG_DATA_FILE_KEY(settings, header, CHOICE, "auto", "Whether the CSV's first row names its columns."), \
     .choices = GG_HEADER_CHOICES}, \
    {GG_DATA_FILE_KEY(settings, label, TEXT, NULL, "The CSV column to predict, by name or by number from 1; by " \
                      "default the one named label, target, class or y, or else the last.")}, \
    {GG_DATA_FILE_KEY(settings, ignore, NODE, NULL, \
                      "A CSV column or a list of them that are not features, named like the label.")}, \
    {GG_DATA_FILE_KEY(settings, categorical, NODE, NULL, \
                      "Columns that become one-hot features even if they hold numbers, as columns of words do.")}, \
    {GG_DATA_FILE_KEY(settings, missing, CHOICE, "refuse", "What to do with a missing value: refuse the file, drop " \
                      "the row, or fill in the column's mean or commonest category."), .choices = "refuse|drop|fill"}
// clang-format on

/* The names of those keys, for gg_input_read and gg_setup_unused. */
#define GG_DATA_FILE_KEY_NAMES "format", "header", "label", "ignore", "categorical", "missing"

typedef enum gg_column_role {
    GG_COLUMN_IS_NUMBER,
    GG_COLUMN_IS_CATEGORY,
    GG_COLUMN_IS_LABEL,
    GG_COLUMN_IS_CLIENT,
    GG_COLUMN_IS_IGNORED
} gg_column_role;

/* How one column of a table became features. */
typedef struct gg_data_column {
    gg_column_role role;
    const char *name; /* NULL without a header */
    int first_feature, features;
    const char **categories;   /* one per feature, in ascending order */
    bool marks_are_categories; /* The user listed the column, so that "NA" or "?" is a category like any other. */
    double fill;               /* for a missing value: the mean, or the place of the commonest category */
} gg_data_column;

typedef struct gg_examples {
    int rows, features;
    double *by_row;           /* [row][feature] */
    const char **names;       /* per feature, as "column" or "column=category"; NULL without a header */
    double *labels;           /* per row */
    const char **label_words; /* per row: the label where it is a word, and otherwise NULL */
    const char **clients;     /* per row; NULL unless the settings name that column */

    int columns; /* of the table; 0 for LIBSVM */
    const gg_data_column *column;
    int first_index; /* LIBSVM's index of feature 0 */
} gg_examples;

/* Reads the file into the memory of `setup`, in the file's order. Labels may be words only for `classes`.
 *
 * A test file is read `like` its training file, which is otherwise NULL. It then gets the same features: columns are
 * matched by name where both files have a header, and categories and fillings are those of the training file. */
bool gg_examples_read(gg_setup *setup, const gg_data_file *file, bool classes, const gg_examples *like,
                      gg_examples *examples);

/* The same from the file's unpacked bytes. */
bool gg_examples_parse(gg_setup *setup, const gg_data_file *file, const char *text, size_t length, bool classes,
                       const gg_examples *like, gg_examples *examples);

/* The same from a table. */
bool gg_examples_from_table(gg_setup *setup, const gg_data_file *file, gg_table *table, bool classes,
                            const gg_examples *like, gg_examples *examples);

#endif
