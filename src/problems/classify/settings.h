/* The keys that softmax and mlp share. */
#ifndef GG_PROBLEMS_CLASSIFY_SETTINGS_H
#define GG_PROBLEMS_CLASSIFY_SETTINGS_H

#include "base/limits.h"
#include "base/setup.h"
#include "problems/data/examples.h"

#define GG_MAX_CLASSES 10000

enum { GG_WEIGHTING_ROWS, GG_WEIGHTING_AGENTS };

/* A problem makes these the first member of its settings, and puts GG_CLASSIFY_KEYS in its table. */
typedef struct gg_classify_settings {
    gg_data_file file;
    const char *labels, *test_path, *test_labels;
    int64_t rows, dimension, classes, clusters, batch;
    double noise, test, scale, alpha, skew, regularization;
    int split, weighting;
    bool standardize;
    const struct gg_source *source; /* what `load` has read or drawn */
} gg_classify_settings;

#define GG_CLASSIFY_KEY(...) GG_KEY(gg_classify_settings, __VA_ARGS__)
// clang-format off
#define GG_CLASSIFY_KEYS(default_batch, default_regularization) \
    {GG_DATA_FILE_KEY(gg_classify_settings, path, PATH, NULL, \
                      "A table, or a LIBSVM, IDX or .npy file; left out, the data are synthetic.")}, \
    GG_DATA_FILE_KEYS(gg_classify_settings), \
    {GG_DATA_FILE_KEY(gg_classify_settings, client, TEXT, NULL, \
                      "The column that says whose each row is, named like the label. It is not a feature.")}, \
    {GG_CLASSIFY_KEY(labels, PATH, NULL, "The labels, where they stand in a file of their own.")}, \
    {GG_CLASSIFY_KEY(test_path, PATH, NULL, "The test set, in the form of path.")}, \
    {GG_CLASSIFY_KEY(test_labels, PATH, NULL, "Its labels, where they stand in a file of their own.")}, \
    {GG_CLASSIFY_KEY(test, REAL, NULL, "In place of test_path, the share of rows that is held out at random; by " \
                                       "default 0.2 of synthetic data, and none of a file."), \
     .max = 1, .flags = GG_BELOW_MAX}, \
    {GG_CLASSIFY_KEY(rows, INT, "2500", "Synthetic rows, the test set included."), .min = 2, .max = GG_MAX_DATA_VALUES}, \
    {GG_CLASSIFY_KEY(dimension, INT, "20", "Synthetic features."), .min = 1, .max = GG_MAX_FEATURES}, \
    {GG_CLASSIFY_KEY(classes, INT, "10", "Synthetic classes."), .min = 2, .max = GG_MAX_CLASSES}, \
    {GG_CLASSIFY_KEY(clusters, INT, "2", "Gaussian clusters in each synthetic class."), .min = 1, .max = 1000}, \
    {GG_CLASSIFY_KEY(noise, REAL, "1", "The spread within a synthetic cluster, over the spread of their centres."), \
     .max = 1e100}, \
    {GG_CLASSIFY_KEY(scale, REAL, "auto", "Multiplies every feature; auto is 1 / 255 for images of bytes, else 1."), \
     .flags = GG_ABOVE_MIN | GG_OR_AUTO}, \
    {GG_CLASSIFY_KEY(standardize, BOOL, "false", "Gives every feature mean 0 and variance 1 over the training rows.")}, \
    {GG_CLASSIFY_KEY(split, CHOICE, "even", "Equal shares (shuffled, skewed by label, or in the file's order), each " \
                                            "class in random proportions, or an agent per client."), \
     .choices = "even|skewed|in-order|dirichlet|column"}, \
    {GG_CLASSIFY_KEY(skew, REAL, "1", "With split: skewed, the share of rows that are dealt in order of label."), \
     .max = 1}, \
    {GG_CLASSIFY_KEY(alpha, REAL, "0.5", "With split: dirichlet, its parameter; a smaller one is more uneven."), \
     .min = 1e-9, .max = 1e9}, \
    {GG_CLASSIFY_KEY(weighting, CHOICE, "rows", "What counts equally in the team's cost: every row, or every agent."), \
     .choices = "rows|agents"}, \
    {GG_CLASSIFY_KEY(batch, INT, default_batch, \
                     "Rows drawn, with replacement, for one gradient; none uses all of an agent's."), \
     .min = 1, .max = GG_MAX_DATA_VALUES, .flags = GG_OR_NONE}, \
    {GG_CLASSIFY_KEY(regularization, REAL, default_regularization, "Every cost gains this times |x|^2 / 2."), \
     .max = 1e100}
// clang-format on

#endif
