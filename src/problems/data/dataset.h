/* Rows of features with labels, synthetic or from the user's file, dealt out to the agents. */
#ifndef GG_PROBLEMS_DATA_DATASET_H
#define GG_PROBLEMS_DATA_DATASET_H

#include "base/limits.h"
#include "base/setup.h"
#include "problems/data/examples.h"

typedef struct gg_data_settings {
    gg_data_file file;
    const char *positive;
    int split;
    int64_t rows, dimension, batch;
    double noise, condition, skew, regularization;
    bool standardize, intercept;
} gg_data_settings;

/* The rows of a key table that regression and classification share. */
#define GG_DATA_KEY(...) GG_KEY(gg_data_settings, __VA_ARGS__)
// clang-format off
#define GG_DATA_KEYS \
    {GG_DATA_FILE_KEY(gg_data_settings, path, PATH, NULL, "A CSV or LIBSVM file; left out, the data are synthetic.")}, \
    GG_DATA_FILE_KEYS(gg_data_settings), \
    {GG_DATA_KEY(rows, INT, "500", "Synthetic rows, over all agents."), .min = 1, .max = GG_MAX_DATA_VALUES}, \
    {GG_DATA_KEY(dimension, INT, "10", "Synthetic features."), .min = 1, .max = GG_MAX_FEATURES}, \
    {GG_DATA_KEY(condition, REAL, "10", "The largest variance of a synthetic feature over the smallest."), \
     .min = 1, .max = 1e12}, \
    {GG_DATA_KEY(noise, REAL, "0.5", "Standard deviation of the noise behind synthetic labels."), .max = 1e100}, \
    {GG_DATA_KEY(standardize, BOOL, "false", "Gives every feature mean 0 and variance 1.")}, \
    {GG_DATA_KEY(intercept, BOOL, "false", "Adds a last feature that is always 1.")}, \
    {GG_DATA_KEY(split, CHOICE, "even", "Agents get equal shares: shuffled, skewed by label, or in the file's order."), \
     .choices = "even|skewed|in-order"}, \
    {GG_DATA_KEY(skew, REAL, "1", "With split: skewed, the share of rows that are dealt in order of label."), \
     .max = 1}, \
    {GG_DATA_KEY(batch, INT, "none", "Rows drawn, with replacement, for one gradient; none uses all of an agent's."), \
     .min = 1, .max = GG_MAX_DATA_VALUES, .flags = GG_OR_NONE}
// clang-format on

typedef struct gg_dataset {
    int agents, rows, features;
    double *by_row;     /* [row][feature] */
    double *labels;     /* -1 or 1 for classes */
    const char **names; /* per feature, from a header; or NULL */
} gg_dataset;

/* An agent's rows follow one another. With more agents than rows, each has one, and some have the same. */
typedef struct gg_share {
    int first, count;
} gg_share;

static inline gg_share gg_dataset_share(const gg_dataset *data, int agent) {
    int first = (int)((int64_t)agent * data->rows / data->agents);
    return (gg_share){first, MAX(1, (int)((agent + 1L) * data->rows / data->agents) - first)};
}

bool gg_dataset_build(gg_setup *setup, const gg_data_settings *settings, bool classes, int agents, gg_dataset *data);

#endif
