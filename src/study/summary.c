#include "study/summary.h"

#include <errno.h>
#include <math.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/error.h"
#include "base/output.h"
#include "process/pool.h"
#include "report/report.h"

/* The names of a row's fields. Most rows share one. */
typedef struct {
    GStrv names;
    int *columns; /* beside the names, once the columns are known */
} shape;

typedef struct {
    shape *shape; /* NULL while the run is missing */
    size_t offset;
} row;

struct gg_summary {
    int runs;
    row *rows;
    GHashTable *shapes;
    /* The rows' fields lie in a file in memory, since every fork would copy the page tables of a growing heap. */
    int spool;
    size_t spooled;
    int spool_errno;
};

static void free_shape(void *pointer) {
    shape *gone = pointer;
    g_strfreev(gone->names);
    g_free(gone->columns);
    g_free(gone);
}

gg_summary *gg_summary_new(int runs) {
    gg_summary *summary = g_new(gg_summary, 1);
    *summary = (gg_summary){runs, g_new0(row, runs), g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_shape),
                            memfd_create("rows", MFD_CLOEXEC)};
    return summary;
}

void gg_summary_free(gg_summary *summary) {
    close(summary->spool);
    g_free(summary->rows);
    g_hash_table_unref(summary->shapes);
    g_free(summary);
}

GString *gg_row_pack(const json_t *result) {
    GString *names = g_string_new(NULL);
    g_autoptr(GString) fields = g_string_new(NULL);
    const char *name;
    json_t *value;
    json_object_foreach((json_t *)result, name, value) {
        if (json_is_array(value) || json_is_object(value) || !*name || strchr(name, '\n'))
            continue;
        g_string_append(g_string_append(names, names->len ? "\n" : ""), name);
        if (json_is_string(value))
            gg_csv_text(fields, json_string_value(value), '\0');
        else if (json_is_boolean(value))
            gg_csv_text(fields, json_is_true(value) ? "true" : "false", '\0');
        else
            gg_csv_number(fields, json_is_null(value) ? NAN : json_number_value(value), '\0');
    }
    return g_string_append_len(g_string_append_c(names, '\0'), fields->str, (gssize)fields->len);
}

void gg_summary_add_row(gg_summary *summary, int run, const char *packed, size_t size) {
    shape *known = g_hash_table_lookup(summary->shapes, packed);
    if (!known) {
        known = g_new0(shape, 1);
        known->names = g_strsplit(packed, "\n", -1);
        g_hash_table_insert(summary->shapes, g_strdup(packed), known);
    }
    const char *fields = gg_wire_next(packed);
    size -= (size_t)(fields - packed);
    summary->rows[run] = (row){known, summary->spooled};
    errno = ENOSPC; /* what a short write means */
    if (write(summary->spool, fields, size) != (ssize_t)size)
        summary->spool_errno = errno;
    summary->spooled += size;
}

static void add_result(gg_summary *summary, int run, const json_t *result) {
    g_autoptr(GString) packed = gg_row_pack(result);
    gg_summary_add_row(summary, run, packed->str, packed->len);
}

static int column_of(GPtrArray *columns, const char *name) {
    guint position = columns->len;
    if (!g_ptr_array_find_with_equal_func(columns, name, g_str_equal, &position))
        g_ptr_array_add(columns, (void *)name);
    return (int)position;
}

enum { RUN, SEED, FIRST_FACT };

/* The facts' names in the order in which the runs bring them, but for the long advice, which comes last. */
static GPtrArray *place_facts(const gg_summary *summary) {
    GPtrArray *facts = g_ptr_array_new();
    column_of(facts, "run");
    column_of(facts, "seed");
    for (const row *one = summary->rows; one < summary->rows + summary->runs; one++) {
        if (!one->shape || one->shape->columns)
            continue;
        one->shape->columns = g_new(int, g_strv_length(one->shape->names));
        for (int i = 0; one->shape->names[i]; i++)
            one->shape->columns[i] =
                strcmp(one->shape->names[i], "advice") == 0 ? -1 : column_of(facts, one->shape->names[i]);
    }
    column_of(facts, "advice");
    return facts;
}

/* The swept keys, then "variant" and the tuned keys if there are variants. */
static GPtrArray *place_settings(const json_t *manifest) {
    GPtrArray *settings = g_ptr_array_new();
    size_t i;
    const char *key;
    json_t *item, *value;
    json_array_foreach(json_object_get(manifest, "swept"), i, item) {
        g_ptr_array_add(settings, (void *)(json_string_value(json_object_get(item, "key")) ?: ""));
    }
    json_array_foreach(json_object_get(manifest, "cells"), i, item) {
        if (json_is_string(json_object_get(item, "variant")))
            column_of(settings, "variant");
        json_object_foreach(json_object_get(item, "tuned"), key, value) {
            column_of(settings, key);
        }
    }
    return settings;
}

const char *gg_manifest_setting(const json_t *manifest, int run, const char *key) {
    json_int_t repeats = json_integer_value(json_object_get(manifest, "repeats"));
    const json_t *cell = json_array_get(json_object_get(manifest, "cells"), (size_t)(run / MAX(repeats, 1)));
    size_t i;
    json_t *axis;
    json_array_foreach(json_object_get(manifest, "swept"), i, axis) {
        if (g_strcmp0(json_string_value(json_object_get(axis, "key")), key) == 0)
            return json_string_value(json_array_get(json_object_get(cell, "values"), i));
    }
    return json_string_value(json_object_get(strcmp(key, "variant") == 0 ? cell : json_object_get(cell, "tuned"), key));
}

/* No two columns share a name: a swept `seed` is sweep.seed, and the fact beside a swept `algorithm` is
 * result.algorithm. */
static void write_header(GString *csv, GPtrArray *settings, const GPtrArray *facts) {
    g_string_append(csv, "run,seed,");
    for (guint i = 0; i < settings->len; i++)
        gg_csv_text(csv, strcmp(settings->pdata[i], "seed") == 0 ? "sweep.seed" : settings->pdata[i], ',');
    for (guint i = FIRST_FACT; i < facts->len; i++) {
        bool taken = g_ptr_array_find_with_equal_func(settings, facts->pdata[i], g_str_equal, NULL);
        g_autofree char *name = g_strconcat(taken ? "result." : "", facts->pdata[i], NULL);
        gg_csv_text(csv, name, i + 1 < facts->len ? ',' : '\n');
    }
}

static GString *text_of(const gg_summary *summary, const json_t *manifest, const char *spooled) {
    g_autoptr(GPtrArray) settings = place_settings(manifest);
    g_autoptr(GPtrArray) facts = place_facts(summary);
    const char **fields = g_new(const char *, facts->len);
    GString *csv = g_string_new(NULL);
    write_header(csv, settings, facts);
    for (int run = 0; run < summary->runs; run++) {
        const row *one = &summary->rows[run];
        if (!one->shape)
            continue;
        memset(fields, 0, facts->len * sizeof *fields);
        const char *field = spooled + one->offset;
        for (int i = 0; one->shape->names[i]; i++, field = gg_wire_next(field))
            fields[one->shape->columns[i] < 0 ? (int)facts->len - 1 : one->shape->columns[i]] = field;
        for (guint i = 0; i < facts->len; i++) {
            g_string_append_c(g_string_append(csv, fields[i] ?: ""), i + 1 < facts->len ? ',' : '\n');
            for (guint k = 0; i == SEED && k < settings->len; k++)
                gg_csv_text(csv, gg_manifest_setting(manifest, run, settings->pdata[k]) ?: "", ',');
        }
    }
    g_free(fields);
    return csv;
}

static bool draw(const gg_study *study, gg_error *error) {
    gg_sink_progress(study->sink, (gg_progress){.stage = GG_STAGE_REPORTING});
    g_autoptr(GString) notes = g_string_new(NULL);
    bool drawn = study->sink->cancelled ||
                 gg_report_write(study->options.folder, gg_pool_jobs(study->options.jobs), notes, error);
    g_auto(GStrv) lines = g_strsplit(notes->str, "\n", -1);
    for (char **line = lines; *line; line++)
        if (**line)
            gg_sink_note(study->sink, "%s", *line);
    return drawn;
}

bool gg_summary_conclude(gg_summary *summary, const gg_study *study, gg_folder *folder, gg_error *error) {
    g_autoptr(json_t) manifest = gg_folder_hold(folder, error) ? gg_manifest_read(study->options.folder, error) : NULL;
    if (!manifest)
        return false;
    int missing = 0;
    for (int run = 0; run < summary->runs; run++) {
        g_autoptr(json_t) result = summary->rows[run].shape ? NULL : gg_run_read(study->options.folder, run);
        if (result)
            add_result(summary, run, result);
        missing += !summary->rows[run].shape;
    }
    g_autoptr(GMappedFile) spool = g_mapped_file_new_from_fd(summary->spool, FALSE, NULL);
    if (!spool || summary->spool_errno)
        return gg_fail(error, GG_FAILURE, "cannot gather the rows of summary.csv: %s",
                       g_strerror(summary->spool_errno ?: errno));
    g_autoptr(GString) csv = text_of(summary, manifest, g_mapped_file_get_contents(spool));
    if (!gg_folder_put(folder, "summary.csv", csv->str, csv->len, error))
        return false;
    if (missing && !study->sink->cancelled && !study->options.single)
        gg_sink_note(study->sink, "%s still lacks %d of the study's %d runs", study->options.folder, missing,
                     summary->runs);
    bool early = missing == summary->runs || (missing && study->options.shards > 1);
    return study->options.no_report || study->sink->cancelled || early || draw(study, error);
}
