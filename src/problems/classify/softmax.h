/* Softmax regression. The parameters are flat: class by class, and each class's intercept last. */
#ifndef GG_PROBLEMS_CLASSIFY_SOFTMAX_H
#define GG_PROBLEMS_CLASSIFY_SOFTMAX_H

#include "problems/classify/classifier.h"

typedef struct gg_softmax {
    gg_classifier classifier;
    int width;       /* the features, and the 1 for the intercept */
    double *inputs;  /* GG_CLASSIFY_SPAN rows of `width` */
    double *outputs; /* GG_CLASSIFY_SPAN rows, with a number per class */

    /* Of the team that was last solved for. Per-row arrays follow the rows of the file. */
    double *row_weights, *optimum, cost;
    double *probabilities; /* per row and class, at the optimum */
    double *offset;        /* scratch: a point less the optimum */
} gg_softmax;

/* Gathers at most GG_CLASSIFY_SPAN rows into `inputs`, and sets `outputs` to their products with x. */
void gg_softmax_predict(const gg_softmax *model, gg_selection rows, const double *x);

/* sum = factor x outputs' inputs + keep x sum, over the first `rows` rows of both. */
void gg_softmax_accumulate(const gg_softmax *model, int rows, double factor, double keep, double *sum);

/* Makes room for an optimum. */
void gg_softmax_prepare_optimum(gg_setup *setup, gg_softmax *model);

/* Parts of a gg_problem_kind. */
bool gg_softmax_optimum(void *data, const double *weights, double *x, double *cost);
double gg_softmax_gap(void *data, int agent, const double *x);
double gg_softmax_estimate_gap(void *data, int agent, const double *x);

/* The rows that one estimate of a gap looks at. */
int gg_softmax_sampled_rows(const gg_softmax *model);

#endif
