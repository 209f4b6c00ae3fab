#include "store/summary.h"

#include <errno.h>
#include <math.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/error.h"
#include "base/output.h"
#include "process/wire.h"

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

int gg_summary_complete(gg_summary *summary, const gg_store *store) {
    int missing = 0;
    for (int run = 0; run < summary->runs; run++) {
        g_autoptr(json_t) result = summary->rows[run].shape ? NULL : gg_store_result(store, run, &(gg_error){0});
        g_autoptr(GString) packed = result ? gg_row_pack(result) : NULL;
        if (packed)
            gg_summary_add_row(summary, run, packed->str, packed->len);
        missing += !summary->rows[run].shape;
    }
    return missing;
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
static GPtrArray *place_settings(const gg_manifest *manifest) {
    GPtrArray *settings = g_ptr_array_new();
    for (int a = 0; a < manifest->axis_count; a++)
        g_ptr_array_add(settings, (void *)manifest->axes[a].key);
    for (const gg_manifest_cell *cell = manifest->cells; cell < manifest->cells + manifest->cell_count; cell++) {
        if (cell->variant)
            column_of(settings, "variant");
        for (int i = 0; i < cell->tuned_count; i++)
            column_of(settings, cell->tuned_keys[i]);
    }
    return settings;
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

static GString *text_of(const gg_summary *summary, const gg_manifest *manifest, const char *spooled) {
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

GString *gg_summary_text(const gg_summary *summary, const gg_manifest *manifest, gg_error *error) {
    g_autoptr(GMappedFile) spool = g_mapped_file_new_from_fd(summary->spool, FALSE, NULL);
    if (spool && !summary->spool_errno)
        return text_of(summary, manifest, g_mapped_file_get_contents(spool));
    gg_fail(error, GG_FAILURE, "cannot gather the rows of summary.csv: %s", g_strerror(summary->spool_errno ?: errno));
    return NULL;
}
