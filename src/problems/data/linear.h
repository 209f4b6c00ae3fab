/* A linear model fitted to a data set. With n agents and m rows, agent i's cost is
 *   n / m sum over its rows of loss(row.x, label) + regularization |x|^2 / 2,
 * so the team's is the mean loss of the whole set, however that is split. */
#ifndef GG_PROBLEMS_DATA_LINEAR_H
#define GG_PROBLEMS_DATA_LINEAR_H

#include "gossipgrid/problem.h"
#include "problems/data/dataset.h"

typedef struct gg_loss {
    bool classes;
    double steepest; /* bounds on the second derivative */
    double flattest;
    double (*value)(double prediction, double label);
    double (*second)(double prediction);
    /* Replaces each prediction by the loss's derivative there. */
    void (*slopes)(int count, const double *labels, double *predictions);
    const char *no_optimum; /* why there may be none */
} gg_loss;

typedef struct gg_linear {
    const gg_loss *loss;
    gg_dataset data;
    int d;
    double regularization, row_share; /* n / m */
    int64_t batch;
    uint64_t seed;
    double *by_column;            /* [feature][row] */
    double *largest, *smallest;   /* per agent: bounds on its curvature that hold everywhere */
    double *per_row, *difference; /* scratch */

    /* Of the team that was last solved for. `optima` counts them, so that a loss can tell when to prepare its gap. */
    int optima;
    double *row_weights, *optimum, *hessian, cost;
    void *own; /* the loss's */
} gg_linear;

bool gg_linear_setup(gg_setup *setup, const gg_data_settings *settings, const gg_loss *loss, gg_problem *problem);

/* predictions <- rows x, for a run of rows. */
void gg_linear_predict(const gg_linear *model, gg_share rows, const double *x, double *predictions);
/* Stores x - optimum in the model's `difference`, and returns it. */
const double *gg_linear_offset(const gg_linear *model, const double *x);
/* matrix <- n / m sum over the agent's rows of row row' + regularization I. */
void gg_linear_gram(const gg_linear *model, int agent, double *matrix);

/* Parts of a gg_problem_kind. */
bool gg_linear_gradient(void *data, int agent, uint64_t draw, const double *x, double *gradient, double *largest);
int gg_linear_parts(void *data, int agent);
void gg_linear_part_gradient(void *data, int agent, int part, const double *x, double *gradient);
void gg_linear_curvature(void *data, int agent, const double *x, gg_curvature *curvature);
bool gg_linear_optimum(void *data, const double *weights, double *x, double *cost);
void gg_linear_describe(void *data, gg_output *output);

#endif
