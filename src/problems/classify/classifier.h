/* What softmax and mlp share: the agents' rows, their batches, and the measures.
 *
 * With n agents and m training rows, agent i's cost is
 *     n / m sum over its rows of the cross-entropy + regularization |x|^2 / 2,
 * so the team's is the mean over the whole set, however that is split. With `weighting: agents`, an agent's factor is
 * one over its own number of rows instead. */
#ifndef GG_PROBLEMS_CLASSIFY_CLASSIFIER_H
#define GG_PROBLEMS_CLASSIFY_CLASSIFIER_H

#include "gossipgrid/problem.h"
#include "problems/classify/source.h"

enum { GG_CLASSIFY_SPAN = 96 }; /* the most rows that a model gets at once */

/* Some rows of a file, which are never copied. */
typedef struct gg_selection {
    const gg_labelled *from;
    const int *rows;
    int count;
} gg_selection;

/* Sums over rows. */
typedef struct gg_score {
    double loss, correct;
} gg_score;

typedef struct gg_classifier gg_classifier;

/* A model. Each function gets at most GG_CLASSIFY_SPAN rows. */
typedef struct gg_classifier_model {
    /* Adds the rows' cross-entropy and the number that x classifies correctly to `score`. */
    void (*score)(gg_classifier *classifier, gg_selection rows, const double *x, gg_score *score);
    /* Finds `factor` times the gradient of the rows' summed cross-entropy. With `adds` it is added to `gradient`, and
     * otherwise it replaces it. Returns false where the model's outputs are not finite. */
    bool (*gradient)(gg_classifier *classifier, gg_selection rows, const double *x, double factor, bool adds,
                     double *gradient);
} gg_classifier_model;

/* A problem makes this the first member of its own data. */
struct gg_classifier {
    const gg_classify_settings *settings;
    const gg_classifier_model *model;
    int agents, features, classes, size;
    uint64_t noise_seed;
    gg_selection shares;      /* the training rows, agent by agent */
    const int *share_starts;  /* agent i has the places from share_starts[i] to before share_starts[i + 1] */
    gg_selection train, test; /* shuffled, so that any run of them is a random sample */
    /* A model sees raw value x factor + shift, per feature. */
    double *factors, *shifts;
    float *single_factors, *single_shifts;
};

/* Holds out the test set and deals the other rows. Sets all fields but `size`. */
bool gg_classifier_init(gg_setup *setup, const gg_classify_settings *settings, const gg_classifier_model *model,
                        const gg_problem *problem, gg_classifier *classifier);

/* Fills in `problem` for a model of `size` parameters, whose gradient takes `row_flops` for each row. */
bool gg_classifier_declare(gg_setup *setup, gg_classifier *classifier, double size, double row_flops,
                           gg_problem *problem);

gg_selection gg_classifier_share(const gg_classifier *classifier, int agent);

/* The factor of each of the agent's rows in its cost. */
double gg_classifier_row_weight(const gg_classifier *classifier, int agent);

/* At most `count` of the rows, from the place `first` on. */
static inline gg_selection gg_selection_part(gg_selection of, int first, int count) {
    return (gg_selection){of.from, of.rows + first, MIN(count, of.count - first)};
}

static inline int gg_selection_class(gg_selection of, int place) {
    return of.from->class_of[of.rows[place]];
}

/* One agent's sample of some rows, in parts of at most GG_CLASSIFY_SPAN. Each agent begins where the one before it
 * ended, around and around, so that together they see every row about equally often. */
typedef struct gg_tour {
    gg_selection all, part;
    int place, left;
} gg_tour;

static inline gg_tour gg_tour_begin(gg_selection all, int agent, int count) {
    return (gg_tour){.all = all, .place = (int)((int64_t)agent * count % all.count), .left = count};
}

/* Moves on to the next part, or returns false at the end. */
static inline bool gg_tour_next(gg_tour *tour) {
    tour->part = gg_selection_part(tour->all, tour->place, MIN(tour->left, GG_CLASSIFY_SPAN));
    tour->left -= tour->part.count;
    tour->place = (tour->place + tour->part.count) % tour->all.count;
    return tour->part.count > 0;
}

/* Writes the rows' features as a model sees them, `stride` numbers apart. */
void gg_classifier_gather(const gg_classifier *classifier, gg_selection rows, int stride, double *out);
void gg_classifier_gather_single(const gg_classifier *classifier, gg_selection rows, int stride, float *out);

/* Turns one row's outputs into probabilities, and adds the row to `score`. Of equal outputs the first is predicted. */
void gg_classifier_normalise(int classes, int label, double *outputs, gg_score *score);

/* Parts of a gg_problem_kind. */
bool gg_classifier_load(gg_setup *setup, void *settings);
int gg_classifier_implied_agents(const void *pointer);
bool gg_classifier_gradient(void *data, int agent, uint64_t draw, const double *x, double *gradient, double *largest);
int gg_classifier_parts(void *data, int agent);
void gg_classifier_part_gradient(void *data, int agent, int part, const double *x, double *gradient);
void gg_classifier_measure(void *data, int agent, const double *x, gg_measuring *measuring);
void gg_classifier_describe(void *data, gg_output *output);
void gg_classifier_report(void *data, const double *const *points, gg_output *output);

#endif
