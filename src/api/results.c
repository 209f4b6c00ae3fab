#include "api/results.h"

#include <csv.h>
#include <fcntl.h>
#include <math.h>
#include <unistd.h>

#include "api/scenario.h"
#include "base/error.h"
#include "report/report.h"
#include "study/summary.h"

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

gg_results *gg_results_new(void) {
    gg_results *results = g_new(gg_results, 1);
    *results = (gg_results){NULL, NULL, -1, g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free)};
    return results;
}

void gg_results_keep(gg_results *results, int run, const char *name, const char *text, size_t length) {
    g_hash_table_insert(results->files, g_strdup_printf("%d/%s", run, name), g_strndup(text, length));
}

gg_results *gg_results_open(const char *folder, gg_error *error) {
    GG_FRESH(error);
    json_t *manifest = gg_given(folder, "the folder", error) ? gg_manifest_read(folder, error) : NULL;
    if (!manifest)
        return NULL;
    gg_results *results = gg_results_new();
    g_autofree char *runs = g_build_filename(folder, "runs", NULL);
    results->manifest = manifest;
    results->folder = realpath(folder, NULL);
    results->runs_folder = open(runs, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    return results;
}

void gg_results_free(gg_results *results) {
    if (!results)
        return;
    if (results->runs_folder >= 0)
        close(results->runs_folder);
    json_decref(results->manifest);
    free(results->folder);
    g_hash_table_unref(results->files);
    g_free(results);
}

int gg_results_count(const gg_results *results) {
    return results ? gg_manifest_runs(results->manifest) : 0;
}

bool gg_results_have_run(const gg_results *results, int run) {
    g_autofree char *path = g_strdup_printf("%d/result.json", run);
    return run >= 0 && run < gg_results_count(results) &&
           (g_hash_table_contains(results->files, path) || faccessat(results->runs_folder, path, R_OK, 0) == 0);
}

const char *gg_results_setting(const gg_results *results, int run, const char *key) {
    return key && run >= 0 && run < gg_results_count(results) ? gg_manifest_setting(results->manifest, run, key) : NULL;
}

char *gg_results_file(const gg_results *results, int run, const char *name, gg_error *error) {
    GG_FRESH(error);
    if (!gg_given(results, "the results", error) || !gg_given(name, "the file's name", error))
        return NULL;
    if (!gg_results_have_run(results, run)) {
        gg_fail(error, GG_BAD_INPUT, "these results have no run %d", run);
        return NULL;
    }
    g_autofree char *path = g_strdup_printf("%d/%s", run, name);
    char *text = g_strdup(g_hash_table_lookup(results->files, path));
    int file = text ? -1 : openat(results->runs_folder, path, O_RDONLY | O_CLOEXEC);
    if (file >= 0) {
        g_autoptr(GMappedFile) mapped = g_mapped_file_new_from_fd(file, FALSE, NULL);
        if (mapped)
            text = g_strndup(g_mapped_file_get_contents(mapped) ?: "", g_mapped_file_get_length(mapped));
        close(file);
    }
    if (!text)
        gg_fail(error, GG_BAD_INPUT, "run %d has no file %s", run, name);
    return text;
}

gg_facts *gg_results_of_run(const gg_results *results, int run, gg_error *error) {
    GG_FRESH(error);
    g_autofree char *text = gg_results_file(results, run, "result.json", error);
    json_t *facts = text ? json_loads(text, 0, NULL) : NULL;
    if (!facts)
        gg_fail(error, GG_BAD_INPUT, "the result.json of run %d is damaged", run);
    return (gg_facts *)facts;
}

typedef struct {
    const char *name;
    int wanted, position;
    bool past_header;
    GArray *numbers;
} column_reader;

static void read_field(void *field, size_t length, void *context) {
    (void)length;
    column_reader *in = context;
    if (!in->past_header && strcmp(field, in->name) == 0) {
        in->wanted = in->position;
    } else if (in->past_header && in->position == in->wanted) {
        char *end;
        double number = g_ascii_strtod(field, &end);
        number = *end || end == field ? NAN : number;
        g_array_append_val(in->numbers, number);
    }
    in->position++;
}

static void end_row(int terminator, void *context) {
    (void)terminator;
    column_reader *in = context;
    in->past_header = true;
    in->position = 0;
}

double *gg_results_column(const gg_results *results, int run, const char *name, const char *column, size_t *count,
                          gg_error *error) {
    GG_FRESH(error);
    g_autofree char *text = gg_results_file(results, run, name, error);
    if (!text || !gg_given(column, "the column", error) || !gg_given(count, "the count", error))
        return NULL;
    column_reader in = {.name = column, .wanted = -1, .numbers = g_array_new(TRUE, FALSE, sizeof(double))};
    struct csv_parser parser;
    csv_init(&parser, CSV_APPEND_NULL);
    csv_parse(&parser, text, strlen(text), read_field, end_row, &in);
    csv_fini(&parser, read_field, end_row, &in);
    csv_free(&parser);
    *count = in.numbers->len;
    if (in.wanted < 0)
        gg_fail(error, GG_BAD_INPUT, "%s has no column \"%s\"; it has %.*s", name, column, (int)strcspn(text, "\n"),
                text);
    return (double *)(void *)g_array_free(in.numbers, in.wanted < 0);
}

char *gg_results_summary(const gg_results *results, int width, gg_error *error) {
    GG_FRESH(error);
    if (!gg_given(results, "the results", error))
        return NULL;
    if (results->folder)
        return gg_report_summary(results->folder, width, error);
    gg_fail(error, GG_BAD_INPUT, "a summary needs results in a folder; set the option `folder`");
    return NULL;
}
