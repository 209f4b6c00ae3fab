#include "design/answer.h"

#include <math.h>

static const gg_seeds CONFIRMING = {0, GG_CONFIRMING_SEEDS};

const gg_candidate *gg_finding_best(const gg_finding *finding) {
    const bool is_sooner = finding->design && gg_candidate_score(finding->design, CONFIRMING) <
                                                  gg_candidate_score(finding->best_family, CONFIRMING);
    return is_sooner ? finding->design : finding->best_family;
}

static json_t *row_of(const gg_candidate *candidate, const gg_candidate *best) {
    int seeds = 0, reached = 0;
    double log_time = 0, log_rounds = 0;
    for (const gg_trial *trial; seeds < GG_CONFIRMING_SEEDS && (trial = gg_candidate_trial(candidate, seeds)); seeds++)
        if (trial->verdict == GG_VERDICT_REACHED) {
            reached++;
            log_time += log(trial->time_s);
            log_rounds += log(trial->rounds);
        }
    const gg_trial *first = gg_candidate_trial(candidate, 0);
    const gg_ratio ratio = gg_candidates_ratio(candidate, best, CONFIRMING);
    g_autoptr(gg_output) row = gg_output_new();
    gg_output_text(row, "name", candidate->name ?: "design");
    gg_output_count(row, "edges", first->edges);
    gg_output_count(row, "max_degree", first->most_degree);
    gg_output_count(row, "seeds", seeds);
    gg_output_count(row, "reached", reached);
    gg_output_number(row, "time_s", reached ? exp(log_time / reached) : NAN);
    gg_output_number(row, "rounds", reached ? exp(log_rounds / reached) : NAN);
    gg_output_number(row, "ratio", ratio.value);
    gg_output_number(row, "low", ratio.low);
    gg_output_number(row, "high", ratio.high);
    if (first->verdict == GG_VERDICT_CUT_OFF)
        gg_output_number(row, "at_least", first->time_s / gg_candidate_trial(best, 0)->time_s);
    if (candidate->topology)
        gg_output_text(row, "topology", candidate->topology);
    return json_incref(row->facts);
}

static double number_in(const json_t *row, const char *name, double otherwise) {
    return json_is_number(json_object_get(row, name)) ? json_number_value(json_object_get(row, name)) : otherwise;
}

/* Those that reached the target more often come first. A run that was cut off comes before one that had ended. */
static int by_rank(const void *one, const void *other) {
    double keys[2][3];
    for (int side = 0; side < 2; side++) {
        const json_t *row = *(json_t *const *)(side ? other : one);
        keys[side][0] = -number_in(row, "reached", 0) / number_in(row, "seeds", 1);
        keys[side][1] = number_in(row, "ratio", INFINITY);
        keys[side][2] = number_in(row, "at_least", INFINITY);
    }
    for (int k = 0; k < 3; k++)
        if (keys[0][k] != keys[1][k])
            return keys[0][k] < keys[1][k] ? -1 : 1;
    return 0;
}

json_t *gg_finding_facts(const gg_finding *finding, int runs) {
    const gg_candidate *best = gg_finding_best(finding);
    g_autoptr(GPtrArray) rows = g_ptr_array_new();
    if (finding->design && finding->design != best)
        g_ptr_array_add(rows, row_of(finding->design, best));
    for (guint i = 0; i < finding->families->len; i++)
        if (finding->families->pdata[i] != best &&
            gg_candidate_trial(finding->families->pdata[i], 0)->verdict != GG_VERDICT_REFUSED)
            g_ptr_array_add(rows, row_of(finding->families->pdata[i], best));
    g_ptr_array_sort(rows, by_rank);
    g_ptr_array_insert(rows, 0, row_of(best, best));
    json_t *ranking = json_array();
    for (guint i = 0; i < rows->len; i++)
        json_array_append_new(ranking, rows->pdata[i]);

    const gg_ratio gain = gg_candidates_ratio(finding->best_family, best, CONFIRMING);
    g_autoptr(gg_output) output = gg_output_new();
    gg_output_text(output, "best", best->name ?: "design");
    gg_output_text(output, "best_family", finding->best_family->name);
    gg_output_number(output, "gain", gain.value);
    gg_output_number(output, "low", gain.low);
    gg_output_number(output, "high", gain.high);
    gg_output_count(output, "seeds", GG_CONFIRMING_SEEDS);
    gg_output_count(output, "runs", runs);
    json_object_set_new(output->facts, "ranking", ranking);
    return json_incref(output->facts);
}
