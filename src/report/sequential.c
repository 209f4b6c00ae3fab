#include "report/sequential.h"

#include <math.h>
#include <string.h>

#include "report/ranking.h"

/* The integral of (2p)^w (2 - 2p)^l over p from 1/2 to 1, times 2, is the sum of C(n + 1, k) for k from 0 to w, divided
 * by (n + 1) C(n, w). The sum starts at its last term, which is then 1 / (l + 1). */
double gg_sign_evidence(int wins, int losses) {
    double sum = 0, term = 1.0 / (losses + 1);
    for (int k = wins; k >= 0 && isfinite(sum); k--) {
        sum += term;
        term *= (double)k / (wins + losses + 2 - k);
    }
    return sum;
}

static bool clearly_beats(const gg_contest *contest, int a, int b) {
    int wins = 0, losses = 0;
    for (int seed = 0; seed < contest->seeds; seed++) {
        int order = contest->compare(contest->context, a, b, seed);
        wins += order < 0;
        losses += order > 0;
    }
    return gg_sign_evidence(wins, losses) >= contest->cells / GG_SEQUENTIAL_ERROR_RATE;
}

/* A wrong winner has at least one rival that it does not beat, and must reach the threshold against that one. So each
 * cell is wrongly named with a probability of at most rate / cells, however many rivals it has. */
int gg_contest_winner(const gg_contest *contest, int group) {
    int first = 0;
    while (contest->group[first] != group)
        first++;
    for (int cell = first; cell < contest->cells && contest->group[cell] == group; cell++) {
        bool beats_all = true;
        for (int rival = first; beats_all && rival < contest->cells && contest->group[rival] == group; rival++)
            beats_all = contest->entry[rival] == contest->entry[cell] || clearly_beats(contest, cell, rival);
        if (beats_all)
            return cell;
    }
    return -1;
}

static int compare_runs(const void *context, int a, int b, int seed) {
    const gg_ranking *ranking = context;
    const gg_archive *results = ranking->results;
    const gg_run_result *left = &results->runs[a * results->repeats + seed],
                        *right = &results->runs[b * results->repeats + seed];
    for (const gg_run_result *const *run = (const gg_run_result *const[]){left, right, NULL}; *run; run++)
        if ((*run)->outcome == GG_RUN_MISSING || (*run)->outcome == GG_RUN_FAILED)
            return 0;
    if (gg_run_wins_by_losing_agents(left, right, ranking->measure) ||
        gg_run_wins_by_losing_agents(right, left, ranking->measure))
        return 0;
    /* A pair that a cut-off leaves open counts against `a`, so that no limit decides a winner. */
    return gg_order_of(gg_run_score(left, ranking->measure).most, gg_run_score(right, ranking->measure).least);
}

/* Numbers the cells so that neighbours share a number if they agree on the first `axes` axes. */
static int *number_by_place(const gg_archive *results, int axes) {
    int *numbers = GG_ARENA_NEW(results->arena, int, results->cell_count);
    for (int c = 1; c < results->cell_count; c++)
        numbers[c] = numbers[c - 1] +
                     (memcmp(results->cells[c].place, results->cells[c - 1].place, (size_t)axes * sizeof(int)) != 0);
    return numbers;
}

char *gg_report_sequential_verdict(const gg_store *store, bool *clear, gg_error *error) {
    g_autoptr(gg_arena) arena = gg_arena_new();
    const gg_archive *results = gg_archive_load(arena, store, error);
    if (!results)
        return NULL;
    int last_axis = results->axis_count - 1;
    bool among_variants = results->has_variants && results->axes[last_axis].count > 1;
    gg_contest contest = {results->cell_count,
                          results->repeats,
                          number_by_place(results, among_variants ? last_axis : 0),
                          number_by_place(results, results->axis_count),
                          compare_runs,
                          gg_ranking_new(results)};
    int groups = contest.group[contest.cells - 1] + 1, decided = 0;
    const char *name = NULL; /* of the winner, while all groups have the same one */
    for (int group = 0; group < groups; group++) {
        int winner = gg_contest_winner(&contest, group);
        if (winner < 0)
            continue;
        const int *place = results->cells[winner].place;
        const char *own =
            among_variants ? results->axes[last_axis].labels[place[last_axis]] : gg_archive_label(results, place, -1);
        name = decided++ == 0 || g_strcmp0(name, own) == 0 ? own : NULL;
    }
    *clear = decided == groups;
    const char *where = groups == 1 ? ""
                        : *clear    ? gg_arena_printf(arena, " in each of the %d conditions", groups)
                                    : gg_arena_printf(arena, " in %d of the %d conditions", groups - decided, groups);
    if (!*clear)
        return g_strdup_printf(
            "No winner is clear%s after %d seeds, the cap of repeats: auto; repeats: {most: N} raises it.", where,
            contest.seeds);
    return g_strdup_printf(
        "After %d seeds the winner is clear%s%s%s (sequential sign test, wrong at most %g%% of the time).",
        contest.seeds, where, name ? ": " : "", name ?: "", 100 * GG_SEQUENTIAL_ERROR_RATE);
}
