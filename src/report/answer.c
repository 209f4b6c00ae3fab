#include "report/answer.h"

#include <math.h>
#include <string.h>

#include "report/conditions.h"
#include "report/remarks.h"
#include "report/text.h"

#define SAY(list, ...) g_ptr_array_add(list, gg_arena_printf(arena, __VA_ARGS__))

static void add_sorted(GArray *fields, const char *text, double order) {
    g_array_append_vals(fields, &(gg_answer_field){text, .order = order}, 1);
}

static void add_fact(GArray *fields, const char *name, const char *text) {
    add_sorted(fields, name, NAN);
    add_sorted(fields, text, NAN);
}

static const char *timeout_text(const gg_archive *results, double least_s, double most_s) {
    const char *least = isinf(least_s) ? "none" : gg_measure_text(results, GG_BY_TIME, least_s);
    const char *most = isinf(most_s) ? "none" : gg_measure_text(results, GG_BY_TIME, most_s);
    return strcmp(least, most) == 0 ? least : gg_arena_printf(results->arena, "%s to %s", least, most);
}

static const char *limit_text(const gg_ranking *ranking, const json_t *facts) {
    gg_arena *arena = ranking->results->arena;
    const gg_run_result *run = ranking->results->runs;
    const char *limit = run->default_limit ? "the default limit" : gg_fact_text(arena, facts, "ended_by");
    GString *text = g_string_append(gg_arena_string(arena), "limit: ");
    g_string_append(text, *limit ? gg_arena_printf(arena, "ended by %s", limit) : "ran out of rounds or time");
    if (ranking->has_target)
        g_string_append_printf(text, " before %s", ranking->target);
    if (json_is_true(json_object_get(facts, "improving")))
        g_string_append(text, ", while still improving");
    return text->str;
}

static const char *status_text(const gg_ranking *ranking, const json_t *facts) {
    gg_arena *arena = ranking->results->arena;
    switch (ranking->results->runs->outcome) {
    case GG_RUN_CONVERGED:
        return gg_arena_printf(arena, "converged: reached %s", ranking->target);
    case GG_RUN_STALLED:
        return gg_arena_printf(arena, "stalled short of %s", ranking->target);
    case GG_RUN_LIMIT:
        return limit_text(ranking, facts);
    default:
        return ranking->results->runs->outcome == GG_RUN_DIVERGED ? "diverged" : "failed";
    }
}

static const char *run_score_text(const gg_archive *results, const gg_run_result *run, gg_measure measure) {
    gg_bounds score = gg_run_score(run, measure);
    return gg_score_text(results, measure, score.least, score.most);
}

static void describe_run(const gg_ranking *ranking, gg_answer *answer, GArray *fields) {
    const gg_archive *results = ranking->results;
    gg_arena *arena = results->arena;
    const gg_run_result *run = results->runs;
    const json_t *facts = gg_archive_facts(results, 0);
    answer->single_run = true;
    answer->columns = 2;
    answer->headline = "The run failed";
    add_fact(fields, "status", status_text(ranking, facts));
    if (run->outcome == GG_RUN_FAILED)
        return;
#define FACT(name) GG_BRIEF(gg_fact_number(facts, name))
    answer->headline = gg_arena_printf(arena, "%s on %s, with %s agent%s and %s edge%s",
                                       gg_fact_text(arena, facts, "algorithm"), gg_fact_text(arena, facts, "problem"),
                                       FACT("agents"), gg_fact_number(facts, "agents") == 1 ? "" : "s", FACT("edges"),
                                       gg_fact_number(facts, "edges") == 1 ? "" : "s");
    add_fact(fields, "rounds", gg_measure_text(results, GG_BY_ROUNDS, run->final[GG_BY_ROUNDS]));
    add_fact(fields, "simulated time", gg_measure_text(results, GG_BY_TIME, run->final[GG_BY_TIME]));
    if (!isnan(run->last_fault_s) && run->target) {
        add_fact(fields, "first at the target", run_score_text(results, run, GG_BY_TIME));
        add_fact(fields, "recovery",
                 gg_arena_printf(arena, "%s, from the last fault event at %s",
                                 run_score_text(results, run, GG_BY_RECOVERY),
                                 gg_measure_text(results, GG_BY_TIME, run->last_fault_s)));
    }
    if (run->agents_left < run->agents)
        add_fact(fields, "agents left",
                 gg_arena_printf(arena, "%s of %s%s", GG_BRIEF(run->agents_left), GG_BRIEF(run->agents),
                                 run->quorum_lost ? ", which is no quorum" : ""));
    add_fact(fields, "sent",
             gg_arena_printf(arena, "%s in %s messages (%s dropped, %s late)",
                             gg_measure_text(results, GG_BY_BYTES, run->final[GG_BY_BYTES]), FACT("messages"),
                             FACT("dropped"), FACT("late")));
    if (ranking->metered)
        add_fact(fields, "energy", gg_measure_text(results, GG_BY_ENERGY, run->final[GG_BY_ENERGY]));
    if (!isnan(gg_fact_number(facts, "start_error")))
        add_fact(fields, "error",
                 isnan(gg_fact_number(facts, "error"))
                     ? "not finite"
                     : gg_arena_printf(arena, "%s (from %s); distance to the optimum %s", FACT("error"),
                                       FACT("start_error"), FACT("distance")));
    for (const char *const *name = gg_measure_names(arena, facts); *name; name++)
        add_fact(fields, gg_in_words(arena, *name, false), gg_arena_printf(arena, "%s", FACT(*name)));
    if (!isnan(run->held_error) && run->outcome != GG_RUN_CONVERGED)
        add_fact(fields, "held error",
                 gg_arena_printf(arena, "%s (estimated from the second half of the run)", FACT("held_error")));
    const char *timeout = timeout_text(results, run->timeout_s, run->timeout_s);
    add_fact(fields, "timeout",
             isinf(run->timeout_s) ? timeout
                                   : gg_arena_printf(arena, "%s (expired %s times)", timeout, FACT("timeouts")));
    if (*gg_building_cost_text(arena, facts))
        add_fact(fields, "building cost", gg_building_cost_text(arena, facts));
#undef FACT
}

/* The table's columns after the cell's name. Those of the measures come first, with the numbers of gg_measure. */
typedef enum { REACHED = GG_MEASURES, MISSED, AGENTS_LEFT, TIMEOUT, SETTING, COLUMNS } column;

static bool is_ranked(const gg_ranking *ranking, gg_measure measure) {
    for (int i = 0; i < ranking->measure_count; i++)
        if (ranking->measures[i] == measure)
            return true;
    return false;
}

static void add_score(const gg_ranking *ranking, const gg_contender *c, gg_measure m, GArray *fields) {
    const gg_archive *results = ranking->results;
    const gg_standing *s = &c->by[m];
    gg_answer_field field = {gg_score_text(results, m, s->least.median, s->most.median), .order = s->rank};
    if (is_ranked(ranking, m) && c->runs > 1 && isfinite(s->most.low)) {
        const char *better = gg_score_text(results, m, s->least.low, s->most.low);
        const char *worse = gg_score_text(results, m, s->least.high, s->most.high);
        const bool rising = m == GG_BY_ERROR && results->quality.rising;
        field.spread = gg_arena_printf(results->arena, "[%s, %s]", rising ? worse : better, rising ? better : worse);
    }
    /* A cell that never gets there has no place in the race. */
    if (is_ranked(ranking, m) && ranking->count > 1 && isfinite(s->least.median)) {
        field.rank = s->rank;
        field.rank_open = s->rank_open;
    }
    g_array_append_val(fields, field);
}

/* The median of what a cell's runs spent, whether or not they got anywhere. */
static void add_spent(const gg_archive *results, const gg_contender *c, gg_measure measure, GArray *fields) {
    g_autofree double *values = g_new(double, results->repeats);
    int count = 0;
    for (int r = 0; r < results->repeats; r++) {
        const gg_run_result *run = &results->runs[c->run_of[r]];
        if (run->outcome != GG_RUN_MISSING && run->outcome != GG_RUN_FAILED)
            values[count++] = run->final[measure];
    }
    double median = gg_quartiles_of(values, count).median;
    add_sorted(fields, gg_measure_text(results, measure, median), fmin(median, INFINITY));
}

static gg_bounds timeouts_of(const gg_archive *results, const gg_contender *c) {
    gg_bounds timeouts = {NAN, NAN};
    for (int r = 0; r < results->repeats; r++) {
        const gg_run_result *run = &results->runs[c->run_of[r]];
        if (run->outcome != GG_RUN_MISSING && run->outcome != GG_RUN_FAILED)
            timeouts = (gg_bounds){fmin(timeouts.least, run->timeout_s), fmax(timeouts.most, run->timeout_s)};
    }
    return timeouts;
}

/* The measure in which a run that did not end at its target has no finite score. */
static gg_measure ending_measure(const gg_ranking *ranking) {
    return ranking->has_target ? GG_BY_ROUNDS : GG_BY_ERROR;
}

static const char *setting_text(const gg_archive *results, const gg_contender *c) {
    if (!c->cell->tuned)
        return "";
    if (c->settings > 1 && !c->by[GG_BY_ERROR].finite && c->runs)
        return gg_arena_printf(results->arena, "none of %d works", c->settings);
    const char *seeds = c->settings > 1 && c->seeds_at_cell < results->repeats
                            ? gg_arena_printf(results->arena, ", used on %d/%d", c->seeds_at_cell, results->repeats)
                            : "";
    return gg_arena_printf(results->arena, "%s (of %d%s%s)", c->cell->tuned, c->settings,
                           c->at_edge ? ", at the edge" : "", seeds);
}

static void add_field(const gg_ranking *ranking, const gg_contender *c, int which, GArray *fields) {
    const gg_archive *results = ranking->results;
    gg_arena *arena = results->arena;
    if (which == REACHED && ranking->has_target) {
        add_sorted(fields, gg_arena_printf(arena, "%d/%d", c->reached, c->runs), (double)c->reached / MAX(c->runs, 1));
    } else if (which == REACHED) {
        add_sorted(fields, gg_arena_printf(arena, "%d", c->runs), c->runs);
    } else if (which == MISSED) {
        add_sorted(fields, gg_contender_misses(results, c, ending_measure(ranking)),
                   c->runs - c->by[ending_measure(ranking)].finite);
    } else if (which == AGENTS_LEFT) {
        add_sorted(fields,
                   c->first_run < 0 ? "-"
                                    : gg_arena_printf(arena, "%s/%s", GG_BRIEF(c->agents_left), GG_BRIEF(c->agents)),
                   fmax(c->agents_left, 0));
    } else if (which == TIMEOUT) {
        gg_bounds timeouts = timeouts_of(results, c);
        add_sorted(fields, timeout_text(results, timeouts.least, timeouts.most), fmin(timeouts.most, INFINITY));
    } else if (which == SETTING) {
        add_sorted(fields, setting_text(results, c), NAN);
    } else if ((which < GG_BY_ERROR || which == GG_BY_ENERGY) && ranking->measure == GG_BY_ERROR) {
        add_spent(results, c, which, fields);
    } else {
        add_score(ranking, c, which, fields);
    }
}

/* Leaves out the columns that would say nothing. Timeouts that all cells share become a remark. */
static void choose_columns(const gg_ranking *ranking, bool shown[COLUMNS], GPtrArray *remarks) {
    const gg_archive *results = ranking->results;
    gg_arena *arena = results->arena;
    for (gg_measure m = 0; m < GG_MEASURES; m++)
        shown[m] = is_ranked(ranking, m) || (m < GG_BY_ERROR && ranking->measure == GG_BY_ERROR);
    shown[GG_BY_ENERGY] |= ranking->metered && ranking->measure == GG_BY_ERROR;
    shown[REACHED] = true;
    gg_bounds all = {NAN, NAN};
    for (const gg_contender *c = ranking->contenders; c < ranking->contenders + ranking->count; c++) {
        shown[GG_BY_ERROR] |= isinf(c->by[GG_BY_TIME].most.median) != 0;
        shown[MISSED] |= c->by[ending_measure(ranking)].finite < c->runs;
        shown[SETTING] |= c->cell->tuned != NULL;
        for (int r = 0; r < results->repeats; r++)
            shown[AGENTS_LEFT] |= results->runs[c->run_of[r]].agents_left < results->runs[c->run_of[r]].agents;
        gg_bounds timeouts = timeouts_of(results, c);
        all = (gg_bounds){fmin(all.least, timeouts.least), fmax(all.most, timeouts.most)};
    }
    const char *timeouts = timeout_text(results, all.least, all.most);
    shown[TIMEOUT] = strchr(timeouts, ' ') != NULL;
    if (!shown[TIMEOUT] && !isnan(all.least))
        SAY(remarks, "Timeout for a missing message: %s.", timeouts);
}

static void tabulate(const gg_ranking *ranking, int most_cells, gg_answer *answer, GArray *fields) {
    static const int order[COLUMNS] = {REACHED,     GG_BY_TIME, GG_BY_RECOVERY, GG_BY_ROUNDS, GG_BY_BYTES, GG_BY_ENERGY,
                                       GG_BY_ERROR, MISSED,     AGENTS_LEFT,    TIMEOUT,      SETTING};
    const char *const headings[COLUMNS] = {
        [GG_BY_TIME] = "time",         [GG_BY_ROUNDS] = "rounds",
        [GG_BY_BYTES] = "bytes",       [GG_BY_ERROR] = gg_ranking_error_name(ranking),
        [GG_BY_RECOVERY] = "recovery", [REACHED] = ranking->has_target ? "reached" : "runs",
        [MISSED] = "missed",           [AGENTS_LEFT] = "agents left",
        [TIMEOUT] = "timeout",         [SETTING] = "best setting",
        [GG_BY_ENERGY] = "energy"};
    gg_arena *arena = ranking->results->arena;
    bool shown[COLUMNS] = {0};
    choose_columns(ranking, shown, answer->remarks);
    add_sorted(fields, "cell", NAN);
    for (int k = 0; k < COLUMNS; k++)
        if (shown[order[k]]) {
            answer->sorted_column = order[k] == (int)ranking->measure ? (int)fields->len : answer->sorted_column;
            add_sorted(fields, headings[order[k]], NAN);
        }
    answer->columns = (int)fields->len;
    for (const gg_contender *c = ranking->contenders; c < ranking->contenders + MIN(ranking->count, most_cells); c++) {
        add_sorted(fields, c->label, NAN);
        for (int k = 0; k < COLUMNS; k++)
            if (shown[order[k]])
                add_field(ranking, c, order[k], fields);
    }
    if (ranking->count > most_cells)
        SAY(answer->remarks, "These are the best %d of %d cells. The report's figures/ranking.csv has them all.",
            most_cells, ranking->count);
}

static const char *study_headline(const gg_ranking *ranking) {
    gg_arena *arena = ranking->results->arena;
    const char *basis =
        ranking->seeds > 1 ? gg_arena_printf(arena, "median [quartiles] over %d seeds", ranking->seeds) : "one seed";
    if (ranking->measure == GG_BY_TIME)
        return gg_arena_printf(arena, "Simulated time%s to %s: %s",
                               !is_ranked(ranking, GG_BY_ROUNDS) ? " and recovery"
                               : ranking->scripted               ? ", recovery, rounds and bytes"
                                                                 : ", rounds and bytes",
                               ranking->target, basis);
    const char *error =
        ranking->held ? "Error held under the faults" : gg_capitalised(arena, gg_ranking_error_name(ranking));
    if (!ranking->has_target || ranking->results->quality.requested)
        return gg_arena_printf(arena, "%s: %s", error, basis);
    return gg_arena_printf(arena, "No %s reached %s%s. %s: %s", ranking->held ? "cell" : "run", ranking->target,
                           ranking->held ? " in most of its runs" : "", error, basis);
}

gg_answer gg_answer_of(const gg_ranking *ranking, int most_cells) {
    const gg_archive *results = ranking->results;
    gg_arena *arena = results->arena;
    gg_answer answer = {"No run has finished yet", .columns = 1, .verdicts = gg_verdicts_of(ranking),
                        .remarks = gg_arena_list(arena)};
    GArray *fields =
        gg_arena_keep(arena, g_array_new(FALSE, FALSE, sizeof(gg_answer_field)), (GDestroyNotify)g_array_unref);
    int done = 0;
    for (int run = 0; run < results->run_count; run++)
        done += results->runs[run].outcome != GG_RUN_MISSING;
    if (done < results->run_count && results->compared)
        SAY(answer.remarks, "The folders differ in their runs. Cells are tested only on the seeds that they share.");
    else if (done < results->run_count)
        SAY(answer.remarks, "Incomplete: %d of %d runs have results. Run the scenario again to finish the rest.", done,
            results->run_count);
    if (done && results->run_count == 1) {
        describe_run(ranking, &answer, fields);
    } else if (done) {
        tabulate(ranking, most_cells, &answer, fields);
        answer.headline = study_headline(ranking);
    }
    gg_remarks_add(ranking, answer.remarks);
    answer.fields = (gg_answer_field *)(void *)fields->data;
    answer.rows = (int)fields->len / answer.columns;
    return answer;
}
