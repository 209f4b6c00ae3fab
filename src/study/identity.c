#include "study/identity.h"

#include <link.h>

#include "base/error.h"
#include "base/node.h"
#include "scenario/yaml.h"
#include "study/plan.h"

enum { KEY_DIGITS = 32 };

static const char *name_of(const char *path) {
    return strrchr(path, '/') + 1;
}

static int by_text(const void *a, const void *b) {
    return strcmp(*(char *const *)a, *(char *const *)b);
}

static int by_file_name(const void *a, const void *b) {
    return strcmp(name_of(*(char *const *)a), name_of(*(char *const *)b)) ?: by_text(a, b);
}

/* Fills `paths` with the run's input files, and returns the text that stands for each value that names one: the
 * file's position among them and its name. */
static GHashTable *name_files(const gg_binding *binding, GPtrArray *paths) {
    g_autoptr(GHashTable) positions = g_hash_table_new(g_str_hash, g_str_equal);
    GHashTableIter files;
    g_hash_table_iter_init(&files, binding->files);
    for (void *path; g_hash_table_iter_next(&files, NULL, &path);)
        if (g_hash_table_add(positions, path))
            g_ptr_array_add(paths, path);
    g_ptr_array_sort(paths, by_file_name);
    for (guint i = 0; i < paths->len; i++)
        g_hash_table_insert(positions, paths->pdata[i], GUINT_TO_POINTER(i));
    GHashTable *texts = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    g_hash_table_iter_init(&files, binding->files);
    for (void *value, *path; g_hash_table_iter_next(&files, &value, &path);)
        g_hash_table_insert(
            texts, value,
            g_strdup_printf("%u %s", GPOINTER_TO_UINT(g_hash_table_lookup(positions, path)), name_of(path)));
    return texts;
}

static void add_setting(GPtrArray *lines, const char *section, const char *key, const gg_node *value,
                        GHashTable *file_texts) {
    g_autofree char *path = g_strconcat(section, *section ? "." : "", key, NULL), *folded = g_ascii_strdown(path, -1);
    g_autofree char *yaml = value->kind == GG_NODE_SCALAR ? NULL : gg_yaml_text(value, 0, file_texts);
    g_ptr_array_add(lines, g_strconcat(folded, "=", yaml ?: g_hash_table_lookup(file_texts, value) ?: value->text, NULL));
}

/* Returns one sorted line "path=value" per setting that the run uses. */
static GPtrArray *settings_of(const gg_node *tree, const gg_binding *binding, GHashTable *file_texts) {
    GPtrArray *lines = g_ptr_array_new_with_free_func(g_free);
    for (int i = 0; i < tree->count; i++) {
        const gg_node *value = tree->items[i];
        const char *name = tree->keys[i]->text;
        if (gg_plan_owns(name) || gg_node_is(tree->keys[i], "seed") || gg_node_is_empty(value))
            continue;
        bool is_section = value->kind == GG_NODE_MAP && !g_hash_table_contains(binding->used, value);
        if (!is_section)
            add_setting(lines, "", name, value, file_texts);
        for (int k = 0; is_section && k < value->count; k++)
            if (g_hash_table_contains(binding->used, value->items[k]))
                add_setting(lines, name, value->keys[k]->text, value->items[k], file_texts);
    }
    for (guint i = 0; i < binding->defaults->len; i++) {
        const gg_default *entry = binding->defaults->pdata[i];
        if (strcmp(entry->path, "seed") != 0)
            add_setting(lines, "", entry->path, &(gg_node){.kind = GG_NODE_SCALAR, .text = entry->text}, file_texts);
    }
    g_ptr_array_sort(lines, by_text);
    return lines;
}

char *gg_run_describe(const gg_study *study, const gg_node *tree, const gg_binding *binding) {
    g_autoptr(GPtrArray) paths = g_ptr_array_new();
    g_autoptr(GHashTable) file_texts = name_files(binding, paths);
    g_autoptr(GPtrArray) lines = settings_of(tree, binding, file_texts);
    g_autoptr(GChecksum) hash = g_checksum_new(G_CHECKSUM_SHA256);
    for (guint i = 0; i < lines->len; i++)
        g_checksum_update(hash, lines->pdata[i], (gssize)strlen(lines->pdata[i]) + 1);
    for (const char *const *section = (const char *const[]){"algorithm", "problem", NULL}; *section; section++) {
        const gg_node *kind = gg_node_get(gg_node_get(tree, *section), "kind");
        const char *plugin = kind && study->plugin_of ? study->plugin_of(*section, kind->text) : NULL;
        if (plugin)
            g_ptr_array_add(paths, (void *)plugin);
    }
    GString *description = g_string_new(g_checksum_get_string(hash));
    for (guint i = 0; i < paths->len; i++) {
        g_autofree char *escaped = g_strescape(paths->pdata[i], NULL);
        g_string_append(g_string_append_c(description, '\n'), escaped);
    }
    return g_string_free(description, FALSE);
}

static char *hash_file(const char *path, gg_error *error) {
    g_autoptr(GError) failure = NULL;
    g_autoptr(GMappedFile) file = g_mapped_file_new(path, FALSE, &failure);
    if (!file) {
        gg_fail(error, GG_BAD_INPUT, "%s", failure->message);
        return g_strdup("");
    }
    g_autoptr(GBytes) bytes = g_mapped_file_get_bytes(file);
    return g_compute_checksum_for_bytes(G_CHECKSUM_SHA256, bytes);
}

/* Returns a file's SHA-256, which `digests` keeps under its path. A file that is new to them is added to `list`. */
static const char *digest_of(const char *path, GHashTable *digests, json_t *list, gg_error *error) {
    if (g_hash_table_contains(digests, path))
        return g_hash_table_lookup(digests, path);
    char *digest = *path == '=' ? g_strndup(path + 1, strcspn(path + 1, "/")) : hash_file(path, error);
    g_autofree char *name = g_utf8_make_valid(name_of(path), -1);
    g_hash_table_insert(digests, g_strdup(path), digest);
    json_array_append_new(list, json_pack("{ss ss}", "name", name, "sha256", digest));
    return digest;
}

bool gg_manifest_add_keys(json_t *manifest, const gg_study *study, const GPtrArray *descriptions, gg_error *error) {
    g_autoptr(GHashTable) digests = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    json_t *inputs = json_array(), *plugins = json_array();
    for (guint c = 0; c < descriptions->len && !error->code; c++) {
        const GPtrArray *of_cell = descriptions->pdata[c];
        g_autoptr(GChecksum) key = g_checksum_new(G_CHECKSUM_SHA256);
        for (guint d = 0; d < of_cell->len; d++) {
            g_auto(GStrv) lines = g_strsplit(of_cell->pdata[d], "\n", -1);
            g_checksum_update(key, (const guchar *)lines[0], -1);
            for (char **line = lines + 1; *line; line++) {
                g_autofree char *path = g_strcompress(*line);
                bool is_plugin = *path == '=' ||
                                 g_ptr_array_find_with_equal_func((GPtrArray *)study->plugins, path, g_str_equal, NULL);
                g_checksum_update(key, (const guchar *)digest_of(path, digests, is_plugin ? plugins : inputs, error),
                                  -1);
            }
        }
        json_object_set_new(json_array_get(json_object_get(manifest, "cells"), c), "key",
                            json_stringn(g_checksum_get_string(key), KEY_DIGITS));
    }
    json_object_set_new(manifest, "inputs", inputs);
    json_object_set_new(manifest, "plugins", plugins);
    return !error->code;
}

/* Hashes the notes, among them the build ID, if this is the object that holds our code. */
static int hash_notes(struct dl_phdr_info *object, size_t size, void *checksum) {
    (void)size;
    const ElfW(Phdr) *first = object->dlpi_phdr, *end = first + object->dlpi_phnum;
    bool ours = false;
    for (const ElfW(Phdr) *segment = first; segment < end; segment++)
        ours |= (uintptr_t)hash_notes - (object->dlpi_addr + segment->p_vaddr) < segment->p_memsz;
    for (const ElfW(Phdr) *segment = first; ours && segment < end; segment++)
        if (segment->p_type == PT_NOTE)
            g_checksum_update(checksum, (const guchar *)(object->dlpi_addr + segment->p_vaddr),
                              (gssize)segment->p_memsz);
    return ours;
}

char *gg_build_identity(void) {
    g_autoptr(GChecksum) notes = g_checksum_new(G_CHECKSUM_SHA256);
    dl_iterate_phdr(hash_notes, notes);
    return g_strndup(g_checksum_get_string(notes), 16);
}
