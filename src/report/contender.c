#include "report/contender.h"

#include <math.h>

#include "report/text.h"

static bool has_facts(const gg_run_result *run) {
    return run->outcome != GG_RUN_MISSING && run->outcome != GG_RUN_FAILED;
}

/* `values` has room for twice `count`. */
static gg_standing standing_of(const gg_archive *results, const int *run_of, int count, gg_measure measure,
                               double *values) {
    gg_standing standing = {0};
    int scored = 0;
    bool exact = true;
    for (int r = 0; r < count; r++) {
        const gg_run_result *run = &results->runs[run_of[r]];
        gg_bounds score = gg_run_score(run, measure);
        if (run->outcome == GG_RUN_MISSING || isnan(score.most))
            continue;
        exact &= score.least == score.most;
        standing.finite += isfinite(score.most) != 0;
        values[count + scored] = score.least;
        values[scored++] = score.most;
    }
    standing.most = gg_quartiles_of(values, scored);
    standing.least = exact ? standing.most : gg_quartiles_of(values + count, scored);
    return standing;
}

gg_contender gg_contender_of(const gg_archive *results, const gg_cell *cell, const int *run_of, int count) {
    gg_contender c = {.cell = cell, .run_of = run_of, .first_run = -1, .settings = 1};
    g_autofree double *values = g_new(double, 2 * (size_t)count);
    for (gg_measure m = 0; m < GG_MEASURES; m++)
        c.by[m] = standing_of(results, run_of, count, m, values);
    int known = 0;
    for (int r = count - 1; r >= 0; r--) {
        const gg_run_result *run = &results->runs[run_of[r]];
        c.runs += run->outcome != GG_RUN_MISSING;
        c.reached += run->outcome == GG_RUN_CONVERGED;
        if (!has_facts(run))
            continue;
        c.first_run = run_of[r];
        values[count + known] = fmax(run->agents_left, 0);
        values[known++] = fmax(run->agents, 0);
    }
    c.agents = gg_quartiles_of(values, known).median;
    c.agents_left = gg_quartiles_of(values + count, known).median;
    return c;
}

bool gg_standing_is_open(const gg_standing *standing) {
    return standing->least.median < standing->most.median;
}

/* A finite median comes before an infinite one, and that before none at all. */
static int class_of(const gg_standing *standing) {
    return isnan(standing->most.median) ? 2 : isinf(standing->most.median) != 0;
}

int gg_contender_compare(const gg_contender *a, const gg_contender *b, gg_measure measure) {
    const gg_standing *ours = &a->by[measure], *theirs = &b->by[measure];
    int order = class_of(ours) - class_of(theirs);
    if (order || isnan(ours->most.median))
        return order;
    bool finite = isfinite(ours->most.median);
    if (finite)
        order = gg_order_of(a->lacking, b->lacking);
    if (!order)
        order = gg_order_of(ours->most.median, theirs->most.median);
    if (!order)
        order = gg_order_of((double)theirs->finite / b->runs, (double)ours->finite / a->runs);
    if (order || finite || measure == GG_BY_ERROR)
        return order;
    /* "Not by then" comes before "never", and otherwise the one that came closer. */
    order = gg_standing_is_open(theirs) - gg_standing_is_open(ours);
    return order ? order : gg_contender_compare(a, b, GG_BY_ERROR);
}

const char *gg_contender_misses(const gg_archive *results, const gg_contender *contender, gg_measure measure) {
    enum { MOST_REASONS = 6 };
    const char *reasons[MOST_REASONS] = {0};
    int counts[MOST_REASONS] = {0};
    for (int r = 0; r < results->repeats; r++) {
        const gg_run_result *run = &results->runs[contender->run_of[r]];
        if (run->outcome == GG_RUN_MISSING || !isinf(gg_run_score(run, measure).most))
            continue;
        int i = 0;
        while (i + 1 < MOST_REASONS && reasons[i] && !g_str_equal(reasons[i], gg_run_miss(run)))
            i++;
        reasons[i] = gg_run_miss(run);
        counts[i]++;
    }
    GString *text = gg_arena_string(results->arena);
    for (int i = 0; i < MOST_REASONS && reasons[i]; i++)
        g_string_append_printf(text, "%s%d %s", i ? ", " : "", counts[i], reasons[i]);
    return text->str;
}

gg_cut gg_contender_cut(const gg_archive *results, const gg_contender *contender) {
    g_autofree double *ends_s = g_new(double, results->repeats), *rounds = g_new(double, results->repeats);
    gg_cut cut = {0};
    for (int r = 0; r < results->repeats; r++) {
        const gg_run_result *run = &results->runs[contender->run_of[r]];
        if (!run->cut_by)
            continue;
        cut.limit = cut.limit ? cut.limit : run->cut_by;
        rounds[cut.runs] = run->final[GG_BY_ROUNDS];
        ends_s[cut.runs++] = run->final[GG_BY_TIME];
    }
    if (cut.runs)
        cut.when = gg_arena_printf(results->arena, "%s (round %s)",
                                   gg_brief(gg_quartiles_of(ends_s, cut.runs).median, GG_KEY_TIME).text,
                                   GG_BRIEF(gg_quartiles_of(rounds, cut.runs).median));
    return cut;
}

double gg_score_value(const gg_archive *results, gg_measure measure, double score) {
    return measure == GG_BY_ERROR && results->quality.rising && isfinite(score) ? 0 - score : score;
}

gg_quartiles gg_score_values(const gg_archive *results, gg_measure measure, gg_quartiles scores) {
    if (measure != GG_BY_ERROR || !results->quality.rising || !isfinite(scores.median))
        return scores;
    return (gg_quartiles){isinf(scores.high) ? NAN : 0 - scores.high, 0 - scores.median, 0 - scores.low};
}

const char *gg_measure_text(const gg_archive *results, gg_measure measure, double score) {
    static const gg_key_type types[GG_MEASURES] = {GG_KEY_TIME, GG_KEY_REAL, GG_KEY_SIZE,
                                                   GG_KEY_REAL, GG_KEY_TIME, GG_KEY_REAL};
    if (!isfinite(score))
        return isnan(score) ? "-" : measure != GG_BY_ERROR ? "never" : results->quality.is_error ? "inf" : "none";
    return gg_arena_printf(results->arena, "%s%s",
                           gg_brief(gg_score_value(results, measure, score), types[measure]).text,
                           measure == GG_BY_ENERGY ? "J" : "");
}

const char *gg_score_text(const gg_archive *results, gg_measure measure, double least, double most) {
    if (!(least < most))
        return gg_measure_text(results, measure, most);
    /* Going on could only have improved the quality, and only have added to what was spent. */
    return gg_arena_printf(results->arena, "%s%s", measure == GG_BY_ERROR && !results->quality.rising ? "≤" : "≥",
                           gg_measure_text(results, measure, measure == GG_BY_ERROR ? most : least));
}
