/* Dealing the rows of a data set out to the agents. */
#ifndef GG_PROBLEMS_DATA_DEAL_H
#define GG_PROBLEMS_DATA_DEAL_H

#include "base/setup.h"
#include "gossipgrid/random.h"

/* The choices of problem.split. The first three give equal shares. */
typedef enum gg_split {
    GG_SPLIT_EVEN,
    GG_SPLIT_SKEWED,
    GG_SPLIT_IN_ORDER,
    GG_SPLIT_DIRICHLET,
    GG_SPLIT_COLUMN
} gg_split;

/* Fills `order` with a random permutation of 0, ..., count - 1. */
void gg_deal_shuffle(gg_random random, int count, int *order);

/* Fills `order` with the rows, so that equal runs of it are the agents' shares under one of the first three splits.
 * `labels` has one entry per row. */
void gg_deal_equally(gg_setup *setup, gg_split split, double skew, int rows, const double *labels, int *order);

/* Gives each row an agent in `owners`. Each class is divided in proportions that are drawn from the symmetric Dirichlet
 * distribution with parameter `alpha`. Every agent gets a row, so there must be as many rows as agents. */
void gg_deal_dirichlet(gg_setup *setup, double alpha, int agents, int classes, int rows, const int *class_of,
                       int *owners);

/* Lists the rows group by group in `grouped`, each group in the given `order`. Group g takes the places from starts[g]
 * to before starts[g + 1]. */
void gg_deal_group(int groups, int rows, const int *order, const int *group_of, int *grouped, int *starts);

#endif
