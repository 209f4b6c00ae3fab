/* Synthetic classes. Each is a few Gaussian clusters, so that no plane need separate it from the others. */
#include <math.h>

#include "gossipgrid/random.h"
#include "problems/classify/source.h"

enum { DRAW_CENTRE, DRAW_ROW };

static gg_random stream(const gg_setup *setup, int part, int index) {
    return gg_random_at(gg_setup_seed(setup), GG_RANDOM_PROBLEM, (uint64_t)part, (uint64_t)index, 0);
}

const gg_source *gg_source_draw(gg_setup *setup, const gg_classify_settings *settings) {
    const int rows = (int)settings->rows, d = (int)settings->dimension, classes = (int)settings->classes;
    if ((double)rows * d > GG_MAX_DATA_VALUES) {
        gg_setup_reject(setup, "rows", "%d rows of dimension %d are more than the limit of %.0f values", rows, d,
                        GG_MAX_DATA_VALUES);
        return NULL;
    }
    if (!gg_setup_affords(setup, 2.0 * rows * d * sizeof(double)))
        return NULL;
    const int clusters = (int)MIN(classes * settings->clusters, rows);
    g_autofree double *centres = g_new0(double, (size_t)clusters *(size_t)d);
    for (int cluster = 0; cluster < clusters; cluster++) {
        gg_random random = stream(setup, DRAW_CENTRE, cluster);
        for (int k = 0; k < d; k++)
            centres[cluster * d + k] = gg_random_normal(&random);
    }
    double *values = GG_NEW(setup, double, rows *d);
    int *class_of = GG_NEW(setup, int, rows);
    const double deviation = hypot(1, settings->noise); /* every feature gets a variance of about 1 */
    for (int r = 0; r < rows; r++) {
        gg_random random = stream(setup, DRAW_ROW, r);
        const double *centre = centres + r % clusters * d;
        class_of[r] = r % classes;
        for (int k = 0; k < d; k++)
            values[r * d + k] = (centre[k] + settings->noise * gg_random_normal(&random)) / deviation;
    }
    const char **names = GG_NEW(setup, const char *, classes);
    for (int c = 0; c < classes; c++)
        names[c] = gg_arena_printf(setup->binding->arena, "%d", c);
    gg_source *source = GG_NEW(setup, gg_source, 1);
    *source = (gg_source){.train = {{.rows = rows, .columns = d, .values = values}, class_of},
                          .scale = 1,
                          .classes = classes,
                          .class_names = names};
    return source;
}
