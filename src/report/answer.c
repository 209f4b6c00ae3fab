#include "report/answer.h"

#include <math.h>
#include <string.h>

#include "report/text.h"
#include "report/verdicts.h"

enum { MOST_CELLS_NAMED = 4 };

#define SAY(list, ...) g_ptr_array_add(list, gg_arena_printf(arena, __VA_ARGS__))

static void add_field(GArray *fields, const char *text) {
    g_array_append_vals(fields, &(gg_answer_field){text}, 1);
}

static void add_fact(GArray *fields, const char *name, const char *text) {
    add_field(fields, name);
    add_field(fields, text);
}

static const char *timeout_text(gg_arena *arena, double least_s, double most_s) {
    const char *least = isinf(least_s) ? "none" : gg_measure_text(arena, GG_BY_TIME, least_s);
    const char *most = isinf(most_s) ? "none" : gg_measure_text(arena, GG_BY_TIME, most_s);
    return strcmp(least, most) == 0 ? least : gg_arena_printf(arena, "%s to %s", least, most);
}

static const char *status_text(const gg_ranking *ranking) {
    gg_arena *arena = ranking->results->arena;
    switch (ranking->results->runs->outcome) {
    case GG_RUN_CONVERGED:
        return gg_arena_printf(arena, "converged: reached %s", ranking->target);
    case GG_RUN_STALLED:
        return gg_arena_printf(arena, "stalled short of %s", ranking->target);
    case GG_RUN_LIMIT:
        return gg_arena_printf(arena, "limit: ran out of rounds or time%s%s", ranking->has_target ? " before " : "",
                               ranking->has_target ? ranking->target : "");
    default:
        return ranking->results->runs->outcome == GG_RUN_DIVERGED ? "diverged" : "failed";
    }
}

static void describe_run(const gg_ranking *ranking, gg_answer *answer, GArray *fields) {
    const gg_archive *results = ranking->results;
    gg_arena *arena = results->arena;
    const gg_run_result *run = results->runs;
    const json_t *facts = gg_archive_facts(results, 0);
    answer->single_run = true;
    answer->columns = 2;
    answer->headline = "The run failed";
    add_fact(fields, "status", status_text(ranking));
    if (run->outcome == GG_RUN_FAILED)
        return;
#define FACT(name) GG_BRIEF(gg_fact_number(facts, name))
    answer->headline = gg_arena_printf(arena, "%s on %s, with %s agent%s and %s edge%s",
                                       gg_fact_text(arena, facts, "algorithm"), gg_fact_text(arena, facts, "problem"),
                                       FACT("agents"), gg_fact_number(facts, "agents") == 1 ? "" : "s", FACT("edges"),
                                       gg_fact_number(facts, "edges") == 1 ? "" : "s");
    add_fact(fields, "rounds", gg_measure_text(arena, GG_BY_ROUNDS, run->final[GG_BY_ROUNDS]));
    add_fact(fields, "simulated time", gg_measure_text(arena, GG_BY_TIME, run->final[GG_BY_TIME]));
    add_fact(fields, "sent",
             gg_arena_printf(arena, "%s in %s messages (%s dropped, %s late)",
                             gg_measure_text(arena, GG_BY_BYTES, run->final[GG_BY_BYTES]), FACT("messages"),
                             FACT("dropped"), FACT("late")));
    add_fact(fields, "error",
             isnan(run->final[GG_BY_ERROR]) ? "not finite"
                                            : gg_arena_printf(arena, "%s (from %s); distance to the optimum %s",
                                                              FACT("error"), FACT("start_error"), FACT("distance")));
    const char *timeout = timeout_text(arena, run->timeout_s, run->timeout_s);
    add_fact(fields, "timeout",
             isinf(run->timeout_s) ? timeout
                                   : gg_arena_printf(arena, "%s (expired %s times)", timeout, FACT("timeouts")));
    if (!isnan(gg_fact_number(facts, "building_cost")))
        add_fact(
            fields, "building cost",
            gg_arena_printf(arena, "%s", gg_quantity_text(gg_fact_number(facts, "building_cost"), GG_KEY_REAL).text));
#undef FACT
}

static void add_score(const gg_ranking *ranking, const gg_contender *c, gg_measure m, GArray *fields) {
    gg_arena *arena = ranking->results->arena;
    gg_quartiles score = c->score[m];
    gg_answer_field field = {gg_measure_text(arena, m, score.median)};
    bool ranked = m != GG_BY_ERROR || ranking->measure == m;
    if (ranked && c->runs > 1 && isfinite(score.low))
        field.spread = gg_arena_printf(arena, "[%s, %s]", gg_measure_text(arena, m, score.low),
                                       gg_measure_text(arena, m, score.high));
    if (ranking->count > 1 && c->runs && ranked)
        field.rank = c->rank[m];
    g_array_append_val(fields, field);
}

/* The median of what a cell's runs spent, whether or not they got anywhere. */
static const char *spent_text(const gg_archive *results, const gg_contender *c, gg_measure measure) {
    g_autofree double *values = g_new(double, results->repeats);
    int count = 0;
    for (int r = 0; r < results->repeats; r++) {
        const gg_run_result *run = &results->runs[c->cell->first_run + r];
        if (run->outcome != GG_RUN_MISSING && run->outcome != GG_RUN_FAILED)
            values[count++] = run->final[measure];
    }
    return gg_measure_text(results->arena, measure, gg_quartiles_of(values, count).median);
}

typedef struct {
    bool error, timeout, tuned;
} optional_columns;

static void add_contender(const gg_ranking *ranking, const gg_contender *c, optional_columns with, GArray *fields) {
    gg_arena *arena = ranking->results->arena;
    add_field(fields, c->label);
    add_field(fields, ranking->has_target ? gg_arena_printf(arena, "%d/%d", c->reached, c->runs)
                                          : gg_arena_printf(arena, "%d", c->runs));
    for (gg_measure m = GG_BY_TIME; m < GG_BY_ERROR; m++)
        if (ranking->measure == GG_BY_TIME)
            add_score(ranking, c, m, fields);
        else
            add_field(fields, spent_text(ranking->results, c, m));
    if (with.error)
        add_score(ranking, c, GG_BY_ERROR, fields);
    if (with.timeout)
        add_field(fields, timeout_text(arena, c->least_timeout_s, c->most_timeout_s));
    if (with.tuned)
        add_field(fields, c->cell->tuned ? gg_arena_printf(arena, "%s (of %d)", c->cell->tuned, c->settings) : "");
}

static void tabulate(const gg_ranking *ranking, int most_cells, gg_answer *answer, GArray *fields) {
    gg_arena *arena = ranking->results->arena;
    optional_columns with = {.error = ranking->measure == GG_BY_ERROR};
    double least_s = NAN, most_s = NAN;
    for (const gg_contender *c = ranking->contenders; c < ranking->contenders + ranking->count; c++) {
        with.error |= isinf(c->score[GG_BY_TIME].median);
        with.tuned |= c->cell->tuned != NULL;
        least_s = fmin(least_s, c->least_timeout_s);
        most_s = fmax(most_s, c->most_timeout_s);
    }
    const char *timeouts = timeout_text(arena, least_s, most_s);
    with.timeout = strchr(timeouts, ' ') != NULL;
    if (!with.timeout && !isnan(least_s))
        SAY(answer->remarks, "Timeout for a missing message: %s.", timeouts);

    const char *const header[] = {"cell",
                                  ranking->has_target ? "reached" : "runs",
                                  "time",
                                  "rounds",
                                  "bytes",
                                  with.error ? "final error" : NULL,
                                  with.timeout ? "timeout" : NULL,
                                  with.tuned ? "best setting" : NULL};
    for (size_t i = 0; i < G_N_ELEMENTS(header); i++)
        if (header[i])
            add_field(fields, header[i]);
    answer->columns = (int)fields->len;
    for (int i = 0; i < MIN(ranking->count, most_cells); i++)
        add_contender(ranking, &ranking->contenders[i], with, fields);
    if (ranking->count > most_cells)
        SAY(answer->remarks, "These are the best %d of %d cells. The report's figures/ranking.csv has them all.",
            most_cells, ranking->count);
}

static const char *study_headline(const gg_ranking *ranking) {
    gg_arena *arena = ranking->results->arena;
    const char *basis =
        ranking->seeds > 1 ? gg_arena_printf(arena, "median [quartiles] over %d seeds", ranking->seeds) : "one seed";
    if (ranking->measure == GG_BY_TIME)
        return gg_arena_printf(arena, "Simulated time, rounds and bytes to %s: %s", ranking->target, basis);
    if (ranking->has_target)
        return gg_arena_printf(arena, "No run reached %s. Final error: %s", ranking->target, basis);
    return gg_arena_printf(arena, "Final error: %s", basis);
}

typedef enum { FAILED, DIVERGED, STALLED, SETTLED_AWAY, TROUBLES } trouble;

static bool has_trouble(const gg_run_result *run, trouble kind) {
    static const gg_outcome outcomes[] = {GG_RUN_FAILED, GG_RUN_DIVERGED, GG_RUN_STALLED};
    return kind == SETTLED_AWAY ? run->settled_away : run->outcome == outcomes[kind];
}

/* Tuned settings that lost are expected to go wrong, so only their failures are told. */
static void remark_on(const gg_ranking *ranking, trouble kind, gg_answer *answer) {
    static const char *const verbs[TROUBLES] = {"failed", "diverged", "stalled", "settled away from the optimum"};
    const gg_archive *results = ranking->results;
    gg_arena *arena = results->arena;
    g_autoptr(GString) names = g_string_new(NULL);
    int runs = 0, cells = 0, example = -1;
    for (int i = 0; i < (kind == FAILED ? results->cell_count : ranking->count); i++) {
        const gg_cell *cell = kind == FAILED ? &results->cells[i] : ranking->contenders[i].cell;
        int before = runs;
        for (int run = cell->first_run; run < cell->first_run + results->repeats; run++)
            if (has_trouble(&results->runs[run], kind) && runs++ == 0)
                example = run;
        if (runs == before || ++cells > MOST_CELLS_NAMED + 1 || ranking->count == 1)
            continue;
        const char *label = gg_shortened(arena, gg_archive_label(results, cell->place, -1), 60);
        g_string_append_printf(names, "%s%s", cells == 1 ? " (" : "; ", cells > MOST_CELLS_NAMED ? "and more" : label);
    }
    if (!runs)
        return;
    const char *advice = kind == SETTLED_AWAY ? "" : gg_fact_text(arena, gg_archive_facts(results, example), "advice");
    if (results->run_count == 1)
        SAY(answer->remarks, "The run %s%s%s", verbs[kind], *advice ? ": " : ".", advice);
    else
        SAY(answer->remarks, "%d run%s %s%s%s.%s", runs, runs > 1 ? "s" : "", verbs[kind], names->str,
            names->len ? ")" : "", *advice ? gg_arena_printf(arena, " Run %d: %s", example, advice) : "");
}

gg_answer gg_answer_of(const gg_ranking *ranking, int most_cells) {
    const gg_archive *results = ranking->results;
    gg_arena *arena = results->arena;
    gg_answer answer = {"No run has finished yet", .columns = 1, .verdicts = gg_verdicts_of(ranking),
                        .remarks = gg_arena_list(arena)};
    GArray *fields =
        gg_arena_keep(arena, g_array_new(FALSE, FALSE, sizeof(gg_answer_field)), (GDestroyNotify)g_array_unref);
    int done = 0;
    bool robust_form = false;
    for (int run = 0; run < results->run_count; run++) {
        done += results->runs[run].outcome != GG_RUN_MISSING;
        robust_form |= results->runs[run].robust_form;
    }
    if (done < results->run_count)
        SAY(answer.remarks, "Incomplete: %d of %d runs have results. Run the scenario again to finish the rest.", done,
            results->run_count);
    if (done && results->run_count == 1) {
        describe_run(ranking, &answer, fields);
    } else if (done) {
        tabulate(ranking, most_cells, &answer, fields);
        answer.headline = study_headline(ranking);
    }
    if (ranking->mixed_targets && ranking->measure == GG_BY_TIME)
        SAY(answer.remarks, "The cells have different targets, so their times are not those of one task.");
    for (trouble kind = 0; kind < TROUBLES; kind++)
        remark_on(ranking, kind, &answer);
    if (robust_form)
        SAY(answer.remarks, "mf-dpgm ran with messages missing. Its edge form, which withstands that, is gossipgrid's "
                            "and not the paper's; the paper's update is mf-dpgm-paper.");
    answer.fields = (gg_answer_field *)(void *)fields->data;
    answer.rows = (int)fields->len / answer.columns;
    return answer;
}
