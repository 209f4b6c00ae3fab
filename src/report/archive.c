#include "report/archive.h"

#include <math.h>
#include <string.h>

#include "base/error.h"
#include "base/file.h"
#include "base/limits.h"
#include "report/text.h"

enum { FORMAT = 1 };

G_DEFINE_AUTOPTR_CLEANUP_FUNC(json_t, json_decref)

bool gg_archive_damaged(const gg_archive *results, const char *path, int line, const char *cause) {
    return gg_fail_in(results->error, path, line, 0, "is damaged (%s); %s", cause,
                      g_str_has_suffix(path, "study.json") ? "run the scenario again into a new folder"
                                                           : "delete this run's folder and run the scenario again");
}

char *gg_archive_path(const gg_archive *results, int run, const char *file_name) {
    return g_strdup_printf("%s/runs/%d/%s", results->dir, run, file_name);
}

bool gg_archive_has(const gg_archive *results, int run, const char *file_name) {
    g_autofree char *path = gg_archive_path(results, run, file_name);
    return g_file_test(path, G_FILE_TEST_EXISTS);
}

static json_t *read_json(const gg_archive *results, const char *path) {
    size_t length;
    g_autofree char *text = gg_file_read(path, GG_MAX_FILE_BYTES, &length, results->error);
    json_error_t problem;
    json_t *json = text ? json_loadb(text, length, JSON_DECODE_INT_AS_REAL, &problem) : NULL;
    if (text && !json)
        gg_archive_damaged(results, path, MAX(problem.line, 0), problem.text);
    return json;
}

const json_t *gg_archive_facts(const gg_archive *results, int run) {
    g_autofree char *path = gg_archive_path(results, run, "result.json");
    json_t *facts = read_json(results, path);
    return facts ? gg_arena_keep(results->arena, facts, (GDestroyNotify)json_delete) : NULL;
}

double gg_fact_number(const json_t *facts, const char *name) {
    const json_t *value = json_object_get(facts, name);
    return json_is_number(value) ? json_number_value(value) : NAN;
}

static const char *text_of(const json_t *value) {
    return json_is_string(value) ? json_string_value(value) : "";
}

const char *gg_fact_text(gg_arena *arena, const json_t *facts, const char *name) {
    return gg_printable(arena, text_of(json_object_get(facts, name)));
}

static bool fact_is(const json_t *facts, const char *name, const char *text) {
    return strcmp(text_of(json_object_get(facts, name)), text) == 0;
}

static bool load_run(gg_archive *results, int number) {
    static const char *const statuses[] = {[GG_RUN_CONVERGED] = "converged",
                                           [GG_RUN_LIMIT] = "limit",
                                           [GG_RUN_STALLED] = "stalled",
                                           [GG_RUN_DIVERGED] = "diverged",
                                           [GG_RUN_FAILED] = "failed"};
    static const char *const measures[GG_MEASURES] = {"time_s", "rounds", "bytes", "error"};
    g_autofree char *path = gg_archive_path(results, number, "result.json");
    if (!g_file_test(path, G_FILE_TEST_EXISTS))
        return true;
    g_autoptr(json_t) facts = read_json(results, path);
    if (!facts)
        return false;
    gg_run_result *run = &results->runs[number];
    for (gg_outcome outcome = GG_RUN_CONVERGED; outcome <= GG_RUN_FAILED; outcome++)
        if (fact_is(facts, "status", statuses[outcome]))
            run->outcome = outcome;
    if (run->outcome == GG_RUN_MISSING)
        return gg_archive_damaged(results, path, 0, "it has no known status");
    for (gg_measure m = 0; m < GG_MEASURES; m++) {
        run->final[m] = gg_fact_number(facts, measures[m]);
        if (m != GG_BY_ERROR && run->outcome != GG_RUN_FAILED && !(run->final[m] >= 0))
            return gg_archive_damaged(results, path, 0, gg_arena_printf(results->arena, "it has no %s", measures[m]));
    }
    run->timeout_s = fmin(gg_fact_number(facts, "timeout_s"), INFINITY);
    run->target = fact_is(facts, "target", "error")      ? "error"
                  : fact_is(facts, "target", "distance") ? "distance"
                                                         : NULL;
    run->target_value = gg_fact_number(facts, "target_value");
    run->settled_away = json_is_true(json_object_get(facts, "settled_away"));
    run->robust_form = fact_is(facts, "algorithm", "mf-dpgm") &&
                       (gg_fact_number(facts, "dropped") > 0 || gg_fact_number(facts, "late") > 0 ||
                        gg_fact_number(facts, "skipped") > 0 || gg_fact_number(facts, "timeouts") > 0);
    run->has_lil = json_object_get(facts, "lil") != NULL;
    return true;
}

/* "{kind: ring, agents: 5}" reads "ring, agents 5". */
static const char *section_text(gg_arena *arena, const char *section) {
    size_t length = strlen(section);
    if (length < 3 || strcspn(section + 1, "{}['\"") != length - 2)
        return section;
    GString *text = g_string_append_len(gg_arena_string(arena), section + 1, (gssize)length - 2);
    if (g_str_has_prefix(text->str, "kind: "))
        g_string_erase(text, 0, strlen("kind: "));
    g_string_replace(text, ": ", " ", 0);
    return text->str;
}

/* A range's values have many digits. Four are shown, unless that makes two of them alike. */
static void round_values(gg_arena *arena, gg_axis *axis) {
    gg_key_type type = strcmp(axis->unit, "s") == 0     ? GG_KEY_TIME
                       : strcmp(axis->unit, "B") == 0   ? GG_KEY_SIZE
                       : strcmp(axis->unit, "B/s") == 0 ? GG_KEY_BANDWIDTH
                                                        : GG_KEY_REAL;
    const char **rounded = GG_ARENA_NEW(arena, const char *, axis->count);
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    for (int i = 0; i < axis->count; i++) {
        const char *point = strchr(axis->values[i], '.');
        rounded[i] = point && strspn(point + 1, G_CSET_DIGITS) > 6
                         ? gg_arena_printf(arena, "%s", gg_quantity_text(axis->numbers[i], type).text)
                         : axis->values[i];
        if (!g_hash_table_add(seen, (char *)rounded[i]))
            return;
    }
    axis->values = rounded;
}

static const char *value_label(gg_arena *arena, const char *key, const char *value, bool is_section) {
    const char *dot = strrchr(key, '.'), *leaf = dot ? dot + 1 : key;
    if (strcmp(leaf, "kind") == 0 || is_section)
        return value;
    /* "time" and "3" would say too little. */
    return gg_arena_printf(arena, "%s %s", g_ascii_isdigit(*leaf) || strcmp(leaf, "time") == 0 ? key : leaf, value);
}

static bool load_axis(gg_arena *arena, const json_t *swept, gg_axis *axis) {
    const json_t *values = json_object_get(swept, "values"), *numbers = json_object_get(swept, "numbers");
    *axis =
        (gg_axis){gg_fact_text(arena, swept, "key"), gg_fact_text(arena, swept, "unit"), (int)json_array_size(values)};
    axis->values = GG_ARENA_NEW(arena, const char *, axis->count);
    axis->labels = GG_ARENA_NEW(arena, const char *, axis->count);
    axis->numbers = GG_ARENA_NEW(arena, double, axis->count);
    for (size_t i = 0; i < (size_t)axis->count; i++) {
        axis->values[i] = gg_printable(arena, text_of(json_array_get(values, i)));
        if (axis->numbers && json_is_number(json_array_get(numbers, i)))
            axis->numbers[i] = json_number_value(json_array_get(numbers, i));
        else
            axis->numbers = NULL;
    }
    if (axis->numbers)
        round_values(arena, axis);
    for (int i = 0; i < axis->count; i++) {
        bool is_section = axis->values[i][0] == '{';
        if (is_section)
            axis->values[i] = section_text(arena, axis->values[i]);
        axis->labels[i] = value_label(arena, axis->key, axis->values[i], is_section);
    }
    return axis->count > 0;
}

/* Gives every cell its place on swept axis `a`. */
static bool place_cells(gg_archive *results, const json_t *cells, const json_t *values, int a) {
    g_autoptr(GHashTable) index = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t i = 0; i < json_array_size(values); i++)
        g_hash_table_insert(index, (char *)text_of(json_array_get(values, i)), GSIZE_TO_POINTER(i + 1));
    for (int c = 0; c < results->cell_count; c++) {
        const json_t *value = json_array_get(json_object_get(json_array_get(cells, (size_t)c), "values"), (size_t)a);
        if ((results->cells[c].place[a] = GPOINTER_TO_INT(g_hash_table_lookup(index, text_of(value))) - 1) < 0)
            return false;
    }
    return true;
}

static void add_variant_axis(gg_archive *results, const json_t *cells) {
    g_autoptr(GHashTable) index = g_hash_table_new(g_str_hash, g_str_equal);
    GPtrArray *names = gg_arena_list(results->arena);
    for (int c = 0; c < results->cell_count; c++) {
        const char *name = text_of(json_object_get(json_array_get(cells, (size_t)c), "variant"));
        if (!g_hash_table_contains(index, name)) {
            g_hash_table_insert(index, (char *)name, GUINT_TO_POINTER(names->len));
            g_ptr_array_add(names, (char *)gg_printable(results->arena, name));
        }
        results->cells[c].place[results->axis_count] = GPOINTER_TO_INT(g_hash_table_lookup(index, name));
    }
    const char **values = (const char **)names->pdata;
    results->has_variants = names->len > 1 || *values[0];
    if (results->has_variants)
        results->axes[results->axis_count++] = (gg_axis){"variant", "", (int)names->len, values, values};
}

static const char *tuned_text(gg_arena *arena, json_t *tuned) {
    g_autoptr(GString) text = g_string_new(NULL);
    for (void *at = json_object_iter(tuned); at; at = json_object_iter_next(tuned, at))
        g_string_append_printf(text, "%s%s=%s", text->len ? ", " : "", json_object_iter_key(at),
                               text_of(json_object_iter_value(at)));
    return text->len ? gg_printable(arena, text->str) : NULL;
}

static bool load_cells(gg_archive *results, const json_t *study) {
    gg_arena *arena = results->arena;
    const json_t *swept = json_object_get(study, "swept"), *cells = json_object_get(study, "cells");
    double repeats = gg_fact_number(study, "repeats"), runs = gg_fact_number(study, "runs");
    if (!(repeats >= 1 && repeats == floor(repeats) && runs >= 1 && runs <= GG_MAX_RUNS &&
          runs == repeats * (double)json_array_size(cells)))
        return false;
    results->repeats = (int)repeats;
    results->run_count = (int)runs;
    results->cell_count = (int)json_array_size(cells);
    results->axis_count = (int)json_array_size(swept);
    results->axes = GG_ARENA_NEW(arena, gg_axis, results->axis_count + 1);
    results->cells = GG_ARENA_NEW(arena, gg_cell, results->cell_count);
    for (int c = 0; c < results->cell_count; c++) {
        const json_t *cell = json_array_get(cells, (size_t)c);
        if (json_array_size(json_object_get(cell, "values")) != json_array_size(swept))
            return false;
        results->cells[c] = (gg_cell){GG_ARENA_NEW(arena, int, results->axis_count + 1),
                                      tuned_text(arena, json_object_get(cell, "tuned")), c * results->repeats};
    }
    for (int a = 0; a < results->axis_count; a++) {
        const json_t *key = json_array_get(swept, (size_t)a);
        if (!load_axis(arena, key, &results->axes[a]) ||
            !place_cells(results, cells, json_object_get(key, "values"), a))
            return false;
    }
    add_variant_axis(results, cells);
    return true;
}

static bool load_study(gg_archive *results) {
    gg_arena *arena = results->arena;
    const char *path = gg_arena_printf(arena, "%s/study.json", results->dir);
    if (!g_file_test(path, G_FILE_TEST_EXISTS))
        return gg_fail_in(results->error, results->dir, 0, 0,
                          "is not a result folder, since it has no study.json; name one that `gossipgrid run` wrote");
    g_autoptr(json_t) study = read_json(results, path);
    if (!study)
        return false;
    results->name = gg_fact_text(arena, study, "name");
    results->version = gg_fact_text(arena, study, "gossipgrid");
    double format = gg_fact_number(study, "format");
    if (format > FORMAT)
        return gg_fail_in(results->error, path, 0, 0,
                          "has format %s, and this gossipgrid reads format %d; use the newer one that wrote it (%s)",
                          GG_BRIEF(format), FORMAT, results->version);
    if (format != FORMAT)
        return gg_archive_damaged(results, path, 0, "it has no format number");
    if (!load_cells(results, study))
        return gg_archive_damaged(results, path, 0, "its runs, repeats, cells and swept values do not agree");
    const json_t *notes = json_object_get(study, "notes");
    for (size_t i = 0; i < json_array_size(notes); i++)
        g_ptr_array_add(results->notes, (char *)gg_printable(arena, text_of(json_array_get(notes, i))));
    return true;
}

gg_archive *gg_archive_load(gg_arena *arena, const char *dir, gg_error *error) {
    gg_archive *results = GG_ARENA_NEW(arena, gg_archive, 1);
    *results = (gg_archive){.arena = arena, .error = error, .dir = dir, .notes = gg_arena_list(arena)};
    if (!load_study(results))
        return NULL;
    results->runs = GG_ARENA_NEW(arena, gg_run_result, results->run_count);
    for (int run = 0; run < results->run_count; run++)
        if (!load_run(results, run))
            return NULL;
    return results;
}

const char *gg_archive_label(const gg_archive *results, const int *place, int left_out) {
    g_autoptr(GString) label = g_string_new(NULL);
    for (int i = 0; i < results->axis_count; i++) {
        int a = results->has_variants ? (i + results->axis_count - 1) % results->axis_count : i;
        if (a != left_out && (results->axes[a].count > 1 || results->axis_count == 1))
            g_string_append_printf(label, "%s%s", label->len ? ", " : "", results->axes[a].labels[place[a]]);
    }
    return gg_arena_printf(results->arena, "%s", label->str);
}
