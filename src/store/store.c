#include "store/store.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#include "base/error.h"
#include "store/disk.h"

struct gg_store {
    gg_manifest *manifest;
    char *folder, *scenario;
    int runs_folder;         /* kept open, since another study that takes over the folder moves it away */
    GHashTable *files;       /* "3/trace.csv" -> GBytes, for a store in memory */
    gg_pack_index *packs;    /* of a packed folder */
    gg_cell_origin *origins; /* per cell of a view */
    GPtrArray *parts;        /* the stores behind a view */
};

gg_store *gg_store_new(gg_manifest *manifest) {
    gg_store *store = g_new(gg_store, 1);
    *store = (gg_store){.manifest = manifest,
                        .runs_folder = -1,
                        .files = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_bytes_unref)};
    return store;
}

static char *path_of(int run, const char *name) {
    return g_strdup_printf("%d/%s", run, name);
}

void gg_store_keep(gg_store *store, int run, const char *name, const char *text, size_t length) {
    g_hash_table_insert(store->files, path_of(run, name), g_bytes_new(text, length));
}

gg_store *gg_store_open(const char *folder, gg_error *error) {
    gg_manifest *manifest = gg_manifest_read(folder, error);
    if (!manifest)
        return NULL;
    gg_store *store = gg_store_new(manifest);
    g_autofree char *runs = g_build_filename(folder, "runs", NULL);
    g_autofree char *scenario = g_build_filename(folder, "scenario.yaml", NULL);
    store->folder = g_strdup(folder);
    store->scenario = gg_disk_read(AT_FDCWD, scenario, NULL);
    store->runs_folder = open(runs, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (manifest->packed && !(store->packs = gg_pack_index_open(runs, manifest->runs, error)))
        g_clear_pointer(&store, gg_store_free);
    return store;
}

gg_store *gg_store_view(gg_manifest *manifest, GPtrArray *stores, const gg_cell_origin *origins, const char *scenario) {
    gg_store *store = gg_store_new(manifest);
    store->origins = g_memdup2(origins, (size_t)manifest->cell_count * sizeof *origins);
    store->parts = g_ptr_array_ref(stores);
    store->scenario = g_strdup(scenario);
    return store;
}

/* Returns the store that holds a run, and changes `run` to its number there. A run of a view may have none. */
static const gg_store *holder_of(const gg_store *store, int *run) {
    if (!store->origins)
        return store;
    gg_cell_origin origin = store->origins[*run / store->manifest->repeats];
    int repeat = *run % store->manifest->repeats, repeats = origin.store->manifest->repeats;
    *run = origin.cell * repeats + repeat;
    return repeat < repeats ? origin.store : NULL;
}

void gg_store_free(gg_store *store) {
    if (!store)
        return;
    if (store->runs_folder >= 0)
        close(store->runs_folder);
    gg_manifest_free(store->manifest);
    g_clear_pointer(&store->packs, gg_pack_index_free);
    g_clear_pointer(&store->parts, g_ptr_array_unref);
    g_free(store->origins);
    g_free(store->folder);
    g_free(store->scenario);
    g_hash_table_unref(store->files);
    g_free(store);
}

const gg_manifest *gg_store_manifest(const gg_store *store) {
    return store->manifest;
}

void gg_store_rank_by(gg_store *store, const char *field) {
    g_autofree char *valid = field ? g_utf8_make_valid(field, -1) : NULL;
    if (valid)
        json_object_set_new(store->manifest->json, "rank_by", json_string(valid));
}

const char *gg_store_folder(const gg_store *store) {
    return store->folder;
}

const char *gg_store_scenario(const gg_store *store) {
    return store->scenario;
}

static bool has_on_disk(const gg_store *store, int run, const char *name) {
    g_autofree char *path = path_of(run, name);
    return faccessat(store->runs_folder, path, F_OK, 0) == 0;
}

const gg_pack_record *gg_store_record(const gg_store *store, int run) {
    const gg_pack_record *record = store->packs ? gg_pack_index_find(store->packs, run) : NULL;
    return record && !has_on_disk(store, run, GG_RESULT_FILE) ? record : NULL;
}

bool gg_store_has(const gg_store *store, int run, const char *name) {
    if (!(store = holder_of(store, &run)))
        return false;
    const gg_pack_record *record = gg_store_record(store, run);
    if (record && strcmp(name, GG_RESULT_FILE) != 0) {
        g_autoptr(gg_run_files) files = gg_pack_decode(record, run);
        return files && gg_run_files_find(files, name);
    }
    g_autofree char *path = path_of(run, name);
    return record || g_hash_table_contains(store->files, path) || has_on_disk(store, run, name);
}

static char *shown_path(const gg_store *store, int run, const char *name) {
    return g_strdup_printf("%s%sruns/%d/%s", store->folder ?: "", store->folder ? "/" : "", run, name);
}

static char *copy_of(const char *bytes, size_t size, size_t *length) {
    if (length)
        *length = size;
    return g_string_free(g_string_new_len(bytes, (gssize)size), FALSE);
}

static gg_run_files *unpack(const gg_store *store, const gg_pack_record *record, int run, gg_error *error) {
    gg_run_files *files = gg_pack_decode(record, run);
    if (!files)
        gg_fail_in(error, store->folder, 0, 0, "run %d is damaged in its pack; run the scenario again to replace it",
                   run);
    return files;
}

char *gg_store_read(const gg_store *store, int run, const char *name, size_t *length, gg_error *error) {
    if (!(store = holder_of(store, &run)))
        return NULL;
    const gg_pack_record *record = gg_store_record(store, run);
    if (record) {
        g_autoptr(gg_run_files) files = unpack(store, record, run, error);
        const gg_new_file *file = files ? gg_run_files_find(files, name) : NULL;
        return file ? copy_of(file->bytes, file->length, length) : NULL;
    }
    g_autofree char *path = path_of(run, name);
    GBytes *kept = g_hash_table_lookup(store->files, path);
    if (kept)
        return copy_of(g_bytes_get_data(kept, NULL), g_bytes_get_size(kept), length);
    char *text = gg_disk_read(store->runs_folder, path, length);
    int cause = errno;
    if (!text && store->runs_folder >= 0 && cause != ENOENT) {
        g_autofree char *shown = shown_path(store, run, name);
        gg_fail_in(error, shown, 0, 0, "cannot be read: %s", g_strerror(cause));
    }
    return text;
}

bool gg_store_damaged(const gg_store *store, int run, const char *name, int line, const char *cause, gg_error *error) {
    store = holder_of(store, &run) ?: store;
    g_autofree char *path = shown_path(store, run, name);
    return gg_fail_in(error, path, line, 0, "is damaged (%s); delete this run's folder and run the scenario again",
                      cause);
}

static json_t *read_result(const gg_store *store, int run, gg_error *error) {
    size_t length;
    g_autofree char *text = gg_store_read(store, run, GG_RESULT_FILE, &length, error);
    if (!text)
        return NULL;
    json_error_t syntax;
    g_autoptr(json_t) result = json_loadb(text, length, 0, &syntax);
    const json_t *number = json_object_get(result, "run");
    if (!result)
        gg_store_damaged(store, run, GG_RESULT_FILE, MAX(syntax.line, 0), syntax.text, error);
    else if (!json_is_string(json_object_get(result, "status")))
        gg_store_damaged(store, run, GG_RESULT_FILE, 0, "it has no known status", error);
    else if (number && json_number_value(number) != run)
        gg_store_damaged(store, run, GG_RESULT_FILE, 0, "it has another run's number", error);
    else
        return g_steal_pointer(&result);
    return NULL;
}

json_t *gg_store_result(const gg_store *store, int run, gg_error *error) {
    int number = run;
    const gg_store *holder = holder_of(store, &number);
    json_t *result = holder ? read_result(holder, number, error) : NULL;
    if (result && holder != store) {
        json_object_set_new(result, "run", json_integer(run));
        json_object_set_new(result, "folder_run", json_integer(number));
    }
    return result;
}

/* Returns the names of the files that a run in a folder wrote. Version 0.1.0 kept no list of them. */
static GStrv names_written(const gg_store *store, int run, const char *checksums) {
    if (checksums)
        return gg_checksums_names(checksums);
    g_autoptr(json_t) result = read_result(store, run, &(gg_error){0});
    return gg_result_failed(result) ? g_new0(char *, 1) : g_strdupv((char **)gg_run_tables);
}

static char *checksums_of(const gg_store *store, int run) {
    g_autofree char *path = path_of(run, GG_CHECKSUMS_FILE);
    return gg_disk_read(store->runs_folder, path, NULL);
}

bool gg_store_is_complete(const gg_store *store, int run) {
    if (gg_store_record(store, run))
        return true;
    g_autofree char *checksums = checksums_of(store, run);
    g_auto(GStrv) names = names_written(store, run, checksums);
    for (char **name = names; *name; name++)
        if (!has_on_disk(store, run, *name))
            return false;
    return true;
}

static bool refuse_file(const gg_store *store, int run, const char *name, const char *fault, gg_error *error) {
    g_autofree char *path = shown_path(store, run, name);
    return gg_fail_in(error, path, 0, 0, "%s; copy this run's folder again, or delete it to go on without the run",
                      fault);
}

static bool load_folder(const gg_store *store, int run, gg_run_files *files, gg_error *error) {
    g_autofree char *checksums = checksums_of(store, run), *folder = path_of(run, "");
    g_auto(GStrv) written = names_written(store, run, checksums);
    GPtrArray *names =
        gg_arena_keep(files->arena, gg_disk_list_at(store->runs_folder, folder), (GDestroyNotify)g_ptr_array_unref);
    for (guint i = 0; i < names->len; i++) {
        gg_new_file file = {names->pdata[i]};
        g_autofree char *path = path_of(run, file.name);
        file.bytes = gg_arena_keep(files->arena, gg_disk_read(store->runs_folder, path, &file.length), g_free);
        if (!file.bytes || strcmp(file.name, GG_CHECKSUMS_FILE) == 0)
            continue;
        bool ours = checksums && g_strv_contains((const char *const *)written, file.name);
        if (ours && !gg_checksums_match(checksums, file))
            return refuse_file(store, run, file.name, "differs from what its run wrote", error);
        g_array_append_val(ours ? files->ours : files->others, file);
    }
    if (!gg_run_files_find(files, GG_RESULT_FILE))
        return refuse_file(store, run, GG_RESULT_FILE, "is missing", error);
    for (char **name = written; *name; name++)
        if (!gg_run_files_find(files, *name))
            return refuse_file(store, run, *name, "is missing", error);
    g_autoptr(json_t) result = read_result(store, run, error);
    files->failed = gg_result_failed(result);
    return result != NULL;
}

gg_run_files *gg_store_load(const gg_store *store, int run, gg_error *error) {
    const gg_pack_record *record = gg_store_record(store, run);
    if (record)
        return unpack(store, record, run, error);
    g_autoptr(gg_run_files) files = gg_run_files_new();
    return load_folder(store, run, files, error) ? g_steal_pointer(&files) : NULL;
}

bool gg_result_failed(const json_t *result) {
    return g_strcmp0(json_string_value(json_object_get(result, "status")), "failed") == 0;
}
