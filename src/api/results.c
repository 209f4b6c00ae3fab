#include "api/results.h"

#include <math.h>

#include "api/scenario.h"
#include "base/error.h"
#include "report/report.h"
#include "store/columns.h"
#include "store/summary.h"

static double number_of(const json_t *value) {
    return json_is_number(value) ? json_number_value(value) : json_is_boolean(value) ? json_is_true(value) : NAN;
}

double gg_facts_number(const gg_facts *facts, const char *name) {
    return number_of(json_object_get((const json_t *)facts, name));
}

const char *gg_facts_text(const gg_facts *facts, const char *name) {
    return json_string_value(json_object_get((const json_t *)facts, name));
}

size_t gg_facts_vector(const gg_facts *facts, const char *name, double *values, size_t capacity) {
    const json_t *list = json_object_get((const json_t *)facts, name);
    for (size_t i = 0; values && i < MIN(capacity, json_array_size(list)); i++)
        values[i] = number_of(json_array_get(list, i));
    return json_array_size(list);
}

char *gg_facts_json(const gg_facts *facts) {
    return json_dumps((const json_t *)facts, JSON_INDENT(1));
}

void gg_facts_free(gg_facts *facts) {
    json_decref((json_t *)facts);
}

static const gg_store *store_of(const gg_results *results) {
    return (const gg_store *)results;
}

gg_results *gg_results_open(const char *folder, gg_error *error) {
    GG_FRESH(error);
    return gg_given(folder, "the folder", error) ? gg_results_of_store(gg_store_open(folder, error)) : NULL;
}

void gg_results_free(gg_results *results) {
    gg_store_free((gg_store *)results);
}

int gg_results_count(const gg_results *results) {
    return results ? gg_store_manifest(store_of(results))->runs : 0;
}

bool gg_results_have_run(const gg_results *results, int run) {
    return run >= 0 && run < gg_results_count(results) && gg_store_has(store_of(results), run, GG_RESULT_FILE);
}

const char *gg_results_setting(const gg_results *results, int run, const char *key) {
    bool valid = key && run >= 0 && run < gg_results_count(results);
    return valid ? gg_manifest_setting(gg_store_manifest(store_of(results)), run, key) : NULL;
}

static bool require_run(const gg_results *results, int run, gg_error *error) {
    return gg_given(results, "the results", error) &&
           (gg_results_have_run(results, run) || gg_fail(error, GG_BAD_INPUT, "these results have no run %d", run));
}

char *gg_results_file(const gg_results *results, int run, const char *name, gg_error *error) {
    GG_FRESH(error);
    if (!require_run(results, run, error) || !gg_given(name, "the file's name", error))
        return NULL;
    char *text = gg_store_read(store_of(results), run, name, NULL, error);
    if (!text)
        gg_fail(error, GG_BAD_INPUT, "run %d has no file %s", run, name);
    return text;
}

gg_facts *gg_results_of_run(const gg_results *results, int run, gg_error *error) {
    GG_FRESH(error);
    return require_run(results, run, error) ? (gg_facts *)gg_store_result(store_of(results), run, error) : NULL;
}

double *gg_results_column(const gg_results *results, int run, const char *name, const char *column, size_t *count,
                          gg_error *error) {
    GG_FRESH(error);
    g_autofree char *text = gg_results_file(results, run, name, error);
    if (!text || !gg_given(column, "the column", error) || !gg_given(count, "the count", error))
        return NULL;
    g_autoptr(gg_arena) arena = gg_arena_new();
    gg_column wanted = {column, GG_COLUMN_MIXED};
    gg_columns_outcome read = gg_columns_read(arena, text, strlen(text), &wanted, 1);
    if (!wanted.found)
        gg_fail(error, GG_BAD_INPUT, "%s has no column \"%s\"; it has %.*s", name, column, (int)strcspn(text, "\n"),
                text);
    else if (read.damage)
        gg_store_damaged(store_of(results), run, name, read.line, read.damage, error);
    *count = error->code ? 0 : (size_t)read.rows;
    /* The spare element keeps an empty column from being NULL. */
    return error->code ? NULL : memcpy(g_new0(double, *count + 1), wanted.numbers, *count * sizeof(double));
}

char *gg_results_table(const gg_results *results, gg_error *error) {
    GG_FRESH(error);
    if (!gg_given(results, "the results", error))
        return NULL;
    g_autoptr(gg_summary) summary = gg_summary_new(gg_results_count(results));
    gg_summary_complete(summary, store_of(results));
    GString *csv = gg_summary_text(summary, gg_store_manifest(store_of(results)), error);
    return csv ? g_string_free(csv, FALSE) : NULL;
}

char *gg_results_summary(const gg_results *results, int width, gg_error *error) {
    GG_FRESH(error);
    return gg_given(results, "the results", error) ? gg_report_summary(store_of(results), width, error) : NULL;
}
