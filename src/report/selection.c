/* The seeds stand in a circle, in folds, and each fold is judged at the setting that is best on the half of the circle
 * before it. No two folds then choose for each other, so their scores are uncorrelated, as the paired test assumes.
 * Choosing on all other seeds would not do: a setting that was lucky twice would be chosen for both lucky seeds. */
#include "report/selection.h"

#include <math.h>

#include "report/text.h"

enum { MOST_FOLDS = 21 };

static gg_contender score_on(const gg_archive *results, const gg_cell *cell, const int *seeds, int count, int *run_of) {
    for (int i = 0; i < count; i++)
        run_of[i] = cell->first_run + seeds[i];
    return gg_contender_of(results, cell, run_of, count);
}

/* The index of the setting that is best on `seeds`, or -1 if none of those has a result. `scores` gets them all. */
static int best_on(const gg_archive *results, const GPtrArray *settings, gg_measure measure, const int *seeds,
                   int count, gg_contender *scores) {
    g_autofree int *run_of = g_new(int, count);
    guint best = 0;
    for (guint s = 0; s < settings->len; s++) {
        scores[s] = score_on(results, settings->pdata[s], seeds, count, run_of);
        if (gg_contender_compare(&scores[s], &scores[best], measure) < 0)
            best = s;
    }
    return scores[best].runs ? (int)best : -1;
}

/* NaN for a value that is neither a number nor a quantity. */
static double number_of(const char *text) {
    double value;
    return gg_number_parse(text, &value) || gg_quantity_parse(text, GG_KEY_TIME, &value) ||
                   gg_quantity_parse(text, GG_KEY_SIZE, &value) || gg_quantity_parse(text, GG_KEY_BANDWIDTH, &value)
               ? value
               : NAN;
}

/* A value is at the edge if it is the smallest or the largest of its list, and no other value does as well. */
static const char *edge_of(const gg_archive *results, const gg_contender *scores, int count, int best,
                           gg_measure measure) {
    const gg_manifest_cell *cell = scores[best].cell->stored;
    for (int k = 0; k < cell->tuned_count && isfinite(scores[best].by[GG_BY_ERROR].most.median); k++) {
        double value = number_of(cell->tuned_values[k]);
        bool smaller = false, larger = false, matched = false;
        for (const gg_contender *other = scores; other < scores + count; other++) {
            double theirs =
                k < other->cell->stored->tuned_count ? number_of(other->cell->stored->tuned_values[k]) : NAN;
            smaller |= theirs < value;
            larger |= theirs > value;
            matched |= theirs != value && gg_contender_compare(other, &scores[best], measure) == 0;
        }
        /* No setting goes below 0, so that is no edge that a longer list could pass. */
        if (smaller != larger && !matched && value != 0)
            return gg_arena_printf(results->arena, "%s is the %s %s", cell->tuned_values[k],
                                   smaller ? "largest" : "smallest", gg_printable(results->arena, cell->tuned_keys[k]));
    }
    return NULL;
}

gg_contender gg_select_setting(const gg_archive *results, const GPtrArray *settings, gg_measure measure) {
    const int repeats = results->repeats, folds = MIN(repeats, MOST_FOLDS), choosing = MAX((folds - 1) / 2, 1);
    int *run_of = GG_ARENA_NEW(results->arena, int, repeats), at_best = 0;
    g_autofree int *seeds = g_new(int, repeats);
    for (int r = 0; r < repeats; r++)
        seeds[r] = r;
    if (settings->len == 1)
        return score_on(results, settings->pdata[0], seeds, repeats, run_of);

    g_autofree gg_contender *scores = g_new(gg_contender, settings->len);
    const int best = MAX(best_on(results, settings, measure, seeds, repeats, scores), 0);
    const char *at_edge = edge_of(results, scores, (int)settings->len, best, measure);
    for (int fold = 0; fold < folds; fold++) {
        int count = 0;
        for (int back = 1; back <= choosing; back++)
            for (int r = (fold - back + folds) % folds; r < repeats; r += folds)
                seeds[count++] = r;
        /* In an unfinished study the choosing seeds may have no results yet. */
        int chosen = best_on(results, settings, measure, seeds, count, scores);
        chosen = chosen < 0 ? best : chosen;
        for (int r = fold; r < repeats; r += folds) {
            run_of[r] = ((const gg_cell *)settings->pdata[chosen])->first_run + r;
            at_best += chosen == best;
        }
    }
    gg_contender contender = gg_contender_of(results, settings->pdata[best], run_of, repeats);
    contender.settings = (int)settings->len;
    contender.seeds_at_cell = at_best;
    contender.at_edge = at_edge;
    return contender;
}
