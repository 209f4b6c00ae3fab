/* gg_crossover: a sweep of one number that grows, in a temporary folder, until its boundaries are exact enough. */
#include <math.h>

#include "api/scenario.h"
#include "base/error.h"
#include "base/node.h"
#include "report/boundary.h"
#include "report/conditions.h"
#include "report/text.h"
#include "store/disk.h"
#include "study/axis.h"
#include "study/run.h"

enum { COARSE_VALUES = 9, DEFAULT_REPEATS = 20, MOST_STAGES = 12, MOST_VALUES = 64 };

typedef struct {
    gg_arena *arena;
    const gg_scenario *scenario;
    const char *key;
    gg_key_type type;
    bool whole, logarithmic;
    GArray *values; /* of double, in rising order */
    const char *end_texts[2];
    gg_observer observer; /* the caller's */
    GHashTable *notes;    /* those passed on already */
    bool cancelled;
} search;

/* A value as the scenario gets it. The ends stay as they were written, and the others are rounded to read well. */
static const char *text_of(const search *s, guint index) {
    if (index == 0 || index + 1 == s->values->len)
        return s->end_texts[index > 0];
    const double value = g_array_index(s->values, double, index);
    return gg_arena_printf(s->arena, "%s", (s->whole ? gg_number_text(value) : gg_quantity_text(value, s->type)).text);
}

static bool parse(const char *text, gg_key_type type, double *value) {
    return type == GG_KEY_REAL ? gg_number_parse(text, value) : gg_quantity_parse(text, type, value);
}

/* Returns whether the value, once rounded, is a new one within the range. */
static bool add_value(search *s, double value) {
    if (s->whole)
        value = round(value);
    else if (!parse(gg_quantity_text(value, s->type).text, s->type, &value))
        return false;
    for (guint i = 1; i < s->values->len && s->values->len < MOST_VALUES; i++)
        if (gg_order_of(g_array_index(s->values, double, i - 1), value) < 0 &&
            gg_order_of(value, g_array_index(s->values, double, i)) < 0)
            return g_array_insert_val(s->values, i, value) != NULL;
    return false;
}

static bool read_range(search *s, const char *from, const char *to, gg_error *error) {
    static const gg_key_type types[] = {GG_KEY_REAL, GG_KEY_TIME, GG_KEY_BANDWIDTH, GG_KEY_SIZE};
    double ends[2] = {0};
    size_t t = 0;
    while (t < G_N_ELEMENTS(types) && !(parse(from, types[t], &ends[0]) && parse(to, types[t], &ends[1])))
        t++;
    if (t == G_N_ELEMENTS(types))
        return gg_fail(
            error, GG_BAD_INPUT,
            "%s goes from \"%.80s\" to \"%.80s\"; both must be numbers, or quantities of one kind, such as 1ms and 2s",
            s->key, from, to);
    if (gg_order_of(ends[0], ends[1]) == 0)
        return gg_fail(error, GG_BAD_INPUT, "%s goes from %.80s to %.80s; give two different values", s->key, from, to);
    const bool falling = ends[0] > ends[1];
    const double least = ends[falling], most = ends[!falling];
    s->type = types[t];
    s->whole = gg_axis_takes_only_whole_numbers(s->key);
    s->logarithmic = least > 0 && most >= 10 * least;
    s->end_texts[falling] = from;
    s->end_texts[!falling] = to;
    g_array_append_vals(s->values, (double[]){least, most}, 2);
    for (int i = 1; i + 1 < COARSE_VALUES; i++) {
        const double share = i / (COARSE_VALUES - 1.0);
        add_value(s, s->logarithmic ? least * pow(most / least, share) : least + share * (most - least));
    }
    return true;
}

static bool on_progress(void *context, const gg_progress *progress) {
    search *s = context;
    /* The stages alternate between checking and running, which to the caller is all one search that it may cancel. */
    gg_progress shown = *progress;
    if (progress->stage == GG_STAGE_CHECKING)
        shown = (gg_progress){GG_STAGE_RUNNING};
    s->cancelled |= s->observer.on_progress && !s->observer.on_progress(s->observer.context, &shown);
    return !s->cancelled;
}

static void on_note(void *context, const char *note) {
    const search *s = context;
    /* That runs are reused, and that the sweep replaces the key's own value, is how the search works. */
    const bool expected = strstr(note, GG_ALREADY_HOLDS) ||
                          g_str_has_prefix(note, gg_arena_printf(s->arena, "no run uses %s, since the sweep", s->key));
    if (s->observer.on_note && !expected && g_hash_table_add(s->notes, g_strdup(note)))
        s->observer.on_note(s->observer.context, note);
}

static void on_log(void *context, int run, const char *text) {
    const search *s = context;
    if (s->observer.on_log)
        s->observer.on_log(s->observer.context, run, text);
}

/* Runs the sweep of the present values. The folder's runs are reused, so only those of the new values are done. */
static gg_store *run_stage(search *s, const gg_options *options, gg_error *error) {
    g_autoptr(gg_scenario) stage = gg_scenario_copy(s->scenario);
    GString *list = gg_arena_string(s->arena);
    for (guint i = 0; i < s->values->len; i++)
        g_string_append_printf(list, "%s%s%s", i ? ", " : "[", text_of(s, i), i + 1 < s->values->len ? "" : "]");
    const gg_node *repeats = gg_node_get(stage->root, "repeats");
    const bool has_repeats = !gg_node_is_empty(repeats) && repeats->kind != GG_NODE_MAP && !gg_node_is(repeats, "auto");
    if ((!has_repeats && !gg_scenario_set(stage, "repeats", gg_number_text(DEFAULT_REPEATS).text, error)) ||
        !gg_scenario_set(stage, gg_arena_printf(s->arena, "sweep.%s", s->key), list->str, error))
        return NULL;
    gg_results_free(gg_run(stage, options, error));
    /* The user wrote a range, and not the sweep that a message would quote as its place. */
    const char *place = gg_arena_printf(s->arena, "--set sweep.%s=", s->key), *rest = strstr(error->message, ": ");
    if (error->code && rest && g_str_has_prefix(error->message, place))
        g_strlcpy(error->message,
                  gg_arena_printf(s->arena, "%s %s %s%s", s->key, s->end_texts[0], s->end_texts[1], rest),
                  sizeof error->message);
    if (!error->code && s->cancelled)
        gg_fail(error, GG_FAILURE, "the search was cancelled");
    return error->code ? NULL : gg_store_open(options->folder, error);
}

/* Returns the key's axis, or -1 if the study is none that has a crossover. */
static int check_study(const search *s, const gg_ranking *ranking, gg_error *error) {
    const gg_archive *results = ranking->results;
    int axis = -1, others = 0, circumstance = -1;
    for (int a = 0; a < results->axis_count; a++) {
        axis = g_ascii_strcasecmp(results->axes[a].key, s->key) == 0 ? a : axis;
        others += a != axis && results->axes[a].count > 1;
        circumstance = a != axis && results->axes[a].count > 1 && !gg_is_design_choice(results, a) ? a : circumstance;
    }
    for (int run = 0; run < results->run_count; run++)
        if (results->runs[run].outcome == GG_RUN_FAILED)
            gg_fail(error, GG_FAILURE, "a run failed with %s: %s",
                    gg_archive_label(results, results->cells[run / results->repeats].place, -1),
                    gg_fact_text(results->arena, gg_archive_facts(results, run), "advice"));
    if (axis < 0 || !results->axes[axis].numbers)
        gg_fail(error, GG_BAD_INPUT, "%s is not a key that takes a number; see gossipgrid list", s->key);
    if (others > 1 && circumstance >= 0)
        gg_fail(error, GG_BAD_INPUT,
                "the scenario also sweeps %s, and each of its values has a crossover of its own; choose one, as in "
                "--set 'sweep.%s=[%s]'",
                results->axes[circumstance].key, results->axes[circumstance].key,
                results->axes[circumstance].values[0]);
    if (!others && !ranking->has_target)
        gg_fail(error, GG_BAD_INPUT,
                "the scenario has one cell and no target, so nothing can cross; add variants to compare, or set "
                "stop.error");
    return error->code ? -1 : axis;
}

static json_t *facts_of_boundary(const gg_boundary *b) {
    json_t *facts = json_pack("{sf sf sf ss? ss? sb ss?}", "value", b->value, "low", b->low, "high", b->high, "below",
                              b->below, "above", b->above, "confirmed", b->confirmed, "cut_by", b->cut_by);
    json_object_set_new(facts,
                        b->bound > 0   ? "value_is_lower_bound"
                        : b->bound < 0 ? "value_is_upper_bound"
                                       : "value_is_estimate",
                        json_true());
    return facts;
}

/* The boundary that stands for all is the first that the seeds confirm, or else the first. */
static json_t *facts_of(const gg_ranking *ranking, int axis, const gg_boundaries *boundaries) {
    const gg_boundary *all = (const gg_boundary *)(void *)boundaries->found->data, *chief = NULL;
    json_t *list = json_array();
    for (guint i = 0; i < boundaries->found->len; i++) {
        chief = !chief || (!chief->confirmed && all[i].confirmed) ? &all[i] : chief;
        json_array_append_new(list, facts_of_boundary(&all[i]));
    }
    const gg_archive *results = ranking->results;
    json_t *facts = chief ? facts_of_boundary(chief) : json_pack("{sn sn sn}", "value", "low", "high");
    json_object_update_new(facts, json_pack("{ss ss si si so ss}", "key", results->axes[axis].key, "unit",
                                            results->axes[axis].unit, "seeds", ranking->seeds, "runs",
                                            results->run_count, "crossovers", list, "text", boundaries->text));
    return facts;
}

static json_t *search_in(search *s, const gg_options *options, gg_error *error) {
    g_autoptr(GArray) coarse = g_array_copy(s->values);
    for (int stage = 1;; stage++) {
        g_autoptr(gg_store) store = run_stage(s, options, error);
        g_autoptr(gg_arena) arena = gg_arena_new();
        const gg_archive *results = store ? gg_archive_load(arena, store, error) : NULL;
        const gg_ranking *ranking = results ? gg_ranking_new(results) : NULL;
        const int axis = ranking ? check_study(s, ranking, error) : -1;
        if (axis < 0)
            return NULL;
        const gg_boundaries boundaries =
            gg_boundaries_of(ranking, &(gg_boundary_search){axis, s->logarithmic, (const double *)(void *)coarse->data,
                                                            (int)coarse->len});
        bool grown = false;
        for (guint i = 0; i < boundaries.to_probe->len && stage < MOST_STAGES; i++)
            grown |= add_value(s, g_array_index(boundaries.to_probe, double, i));
        if (!grown)
            return facts_of(ranking, axis, &boundaries);
    }
}

gg_facts *gg_crossover(const gg_scenario *scenario, const char *key, const char *from, const char *to,
                       const gg_options *options, gg_error *error) {
    GG_FRESH(error);
    if (!gg_given(scenario, "the scenario", error) || !gg_given(key, "the key", error) ||
        !gg_given(from, "the first value", error) || !gg_given(to, "the last value", error))
        return NULL;
    const gg_options given = options ? *options : (gg_options){0};
    g_autoptr(gg_arena) arena = gg_arena_new();
    g_autoptr(GArray) values = g_array_new(FALSE, FALSE, sizeof(double));
    g_autoptr(GHashTable) notes = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    search s = {arena, scenario, key, .values = values, .observer = given.observer, .notes = notes};
    if (!read_range(&s, from, to, error))
        return NULL;
    g_autoptr(GError) failure = NULL;
    g_autofree char *temporary = g_dir_make_tmp("gossipgrid-XXXXXX", &failure);
    if (!temporary) {
        gg_fail(error, GG_FAILURE, "%s", failure->message);
        return NULL;
    }
    const gg_options stages = {temporary, given.jobs, .no_report = true, .pack = !given.folder || given.pack,
                               .observer = {&s, .on_progress = on_progress, .on_note = on_note, .on_log = on_log}};
    json_t *facts = search_in(&s, &stages, error);
    if (facts && given.folder) {
        gg_options kept = given;
        kept.observer = stages.observer;
        gg_results_free(gg_merge_with(scenario, (const char *[]){temporary, NULL}, &kept, error));
    }
    gg_disk_remove_tree(temporary);
    if (error->code)
        g_clear_pointer(&facts, json_decref);
    return (gg_facts *)facts;
}
