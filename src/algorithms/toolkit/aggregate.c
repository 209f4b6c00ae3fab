#include "algorithms/toolkit/aggregate.h"

#include <glib.h>
#include <math.h>

#include "gossipgrid/vector.h"

/* Vectors are combined this many coordinates at a time. */
enum { SPAN = 64 };

const gg_key gg_aggregation_keys[] = {
    {.name = "aggregate",
     .type = GG_KEY_CHOICE,
     .offset = offsetof(gg_aggregation, rule),
     .fallback = "mean",
     .help = "What combines the vectors that an agent or a server has heard. The last three resist bad agents.",
     .choices = "mean|trimmed-mean|median|clipped"},
    {GG_KEY(gg_aggregation, trim, INT, "auto",
            "The values that trimmed-mean drops at each end, or the vectors that an automatic radius clips; auto is "
            "the number of bad agents, and at least 1."),
     .max = 1e9, .flags = GG_OR_AUTO},
    {GG_KEY(gg_aggregation, radius, REAL, "auto",
            "With clipped: the farthest that a vector counts as being from the agent's own."),
     .flags = GG_ABOVE_MIN | GG_OR_AUTO},
    {0}};

void gg_aggregation_prepare(gg_setup *setup, gg_aggregation *self, const gg_graph *graph, int attackers) {
    if (self->rule == GG_AGGREGATE_TRIMMED_MEAN || self->rule == GG_AGGREGATE_MEDIAN)
        gg_setup_unused(setup, "radius");
    if (self->rule == GG_AGGREGATE_MEDIAN || (self->rule == GG_AGGREGATE_CLIPPED && !isnan(self->radius)))
        gg_setup_unused(setup, "trim");
    if (self->trim == GG_INT_AUTO)
        self->trim = MAX(attackers, 1);
    int most = 1;
    for (int i = 0; i < graph->nodes; i++)
        most = MAX(most, 1 + graph->in_start[i + 1] - graph->in_start[i]);
    self->vectors = GG_NEW(setup, const double *, most);
    self->weights = GG_NEW(setup, double, most);
    self->distances = GG_NEW(setup, double, most);
    self->columns = GG_NEW(setup, double, (self->rule == GG_AGGREGATE_MEAN ? 1 : (size_t)most) * SPAN);
}

/* Leaves the smaller of each pair in `low`. It has no branches, so the processor orders several pairs at once. */
static void order(int length, double *restrict low, double *restrict high) {
    for (int i = 0; i < length; i++) {
        const double a = low[i], b = high[i];
        low[i] = a < b ? a : b;
        high[i] = a > b ? a : b;
    }
}

/* The mean of each coordinate without its `trim` smallest and `trim` largest values. */
static void trim_span(const gg_aggregation *self, int trim, int first, int length, double *result) {
    double(*rows)[SPAN] = (double(*)[SPAN])self->columns;
    for (int k = 0; k < self->count; k++)
        gg_vector_copy(length, self->vectors[k] + first, rows[k]);
    for (int low = 0, high = self->count - 1; low < trim; low++, high--) {
        for (int k = low + 1; k <= high; k++)
            order(length, rows[low], rows[k]);
        for (int k = low + 1; k < high; k++)
            order(length, rows[k], rows[high]);
    }
    for (int k = trim + 1; k < self->count - trim; k++)
        gg_vector_add(length, 1, rows[k], rows[trim]);
    gg_vector_scale(length, 1.0 / (self->count - 2 * trim), rows[trim], result + first);
}

/* centre + sum_k weight_k (vector_k - centre). */
static void average_span(const gg_aggregation *self, const double *centre, int first, int length, double *result) {
    double *sum = self->columns;
    gg_vector_copy(length, centre + first, sum);
    for (int k = 0; k < self->count; k++)
        for (int i = 0; i < length; i++)
            sum[i] += self->weights[k] * (self->vectors[k][first + i] - centre[first + i]);
    gg_vector_copy(length, sum, result + first);
}

static int descending(const void *a, const void *b) {
    return (*(const double *)a < *(const double *)b) - (*(const double *)a > *(const double *)b);
}

/* Shrinking a vector's weight is the same as pulling it to within the radius. An automatic radius is the distance of
 * the farthest vector but `trim`. It is never the centre's own 0, with which an agent would stop listening. */
static void clip_weights(gg_aggregation *self, int size, const double *centre) {
    double radius = self->radius, *sorted = self->columns;
    int others = 0;
    for (int k = 0; k < self->count; k++) {
        self->distances[k] = sqrt(gg_vector_distance_squared(size, self->vectors[k], centre));
        if (self->vectors[k] != centre)
            sorted[others++] = self->distances[k];
    }
    if (isnan(radius) && others > 0) {
        qsort(sorted, (size_t)others, sizeof *sorted, descending);
        radius = sorted[MIN(self->trim, others - 1)];
    }
    for (int k = 0; k < self->count; k++)
        if (self->distances[k] > radius)
            self->weights[k] *= radius / self->distances[k];
}

void gg_aggregation_finish(gg_aggregation *self, int size, const double *centre, double *result) {
    const int to_the_middle = (self->count - 1) / 2;
    const int trim = self->rule == GG_AGGREGATE_MEDIAN ? to_the_middle : (int)MIN(self->trim, to_the_middle);
    if (self->rule == GG_AGGREGATE_CLIPPED)
        clip_weights(self, size, centre);
    for (int first = 0; first < size; first += SPAN) {
        if (self->rule == GG_AGGREGATE_MEAN || self->rule == GG_AGGREGATE_CLIPPED)
            average_span(self, centre, first, MIN(SPAN, size - first), result);
        else
            trim_span(self, trim, first, MIN(SPAN, size - first), result);
    }
    self->count = 0;
}
