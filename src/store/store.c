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
    int runs_folder;   /* kept open, since another study that takes over the folder moves it away */
    GHashTable *files; /* "3/trace.csv" -> GBytes, for a store in memory */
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
    return store;
}

void gg_store_free(gg_store *store) {
    if (!store)
        return;
    if (store->runs_folder >= 0)
        close(store->runs_folder);
    gg_manifest_free(store->manifest);
    g_free(store->folder);
    g_free(store->scenario);
    g_hash_table_unref(store->files);
    g_free(store);
}

const gg_manifest *gg_store_manifest(const gg_store *store) {
    return store->manifest;
}

const char *gg_store_folder(const gg_store *store) {
    return store->folder;
}

const char *gg_store_scenario(const gg_store *store) {
    return store->scenario;
}

bool gg_store_has(const gg_store *store, int run, const char *name) {
    g_autofree char *path = path_of(run, name);
    return g_hash_table_contains(store->files, path) || faccessat(store->runs_folder, path, F_OK, 0) == 0;
}

static char *shown_path(const gg_store *store, int run, const char *name) {
    return g_strdup_printf("%s%sruns/%d/%s", store->folder ?: "", store->folder ? "/" : "", run, name);
}

char *gg_store_read(const gg_store *store, int run, const char *name, size_t *length, gg_error *error) {
    g_autofree char *path = path_of(run, name);
    GBytes *kept = g_hash_table_lookup(store->files, path);
    if (kept) {
        if (length)
            *length = g_bytes_get_size(kept);
        return g_string_free(g_string_new_len(g_bytes_get_data(kept, NULL), (gssize)g_bytes_get_size(kept)), FALSE);
    }
    char *text = gg_disk_read(store->runs_folder, path, length);
    int cause = errno;
    if (!text && store->runs_folder >= 0 && cause != ENOENT) {
        g_autofree char *shown = shown_path(store, run, name);
        gg_fail_in(error, shown, 0, 0, "cannot be read: %s", g_strerror(cause));
    }
    return text;
}

bool gg_store_damaged(const gg_store *store, int run, const char *name, int line, const char *cause, gg_error *error) {
    g_autofree char *path = shown_path(store, run, name);
    return gg_fail_in(error, path, line, 0, "is damaged (%s); delete this run's folder and run the scenario again",
                      cause);
}

json_t *gg_store_result(const gg_store *store, int run, gg_error *error) {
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

bool gg_result_failed(const json_t *result) {
    return g_strcmp0(json_string_value(json_object_get(result, "status")), "failed") == 0;
}
