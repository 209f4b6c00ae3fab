#include "store/manifest.h"

#include <string.h>

#include "base/error.h"
#include "base/file.h"
#include "base/limits.h"

static const char *text_in(const json_t *object, const char *name) {
    return json_string_value(json_object_get(object, name)) ?: "";
}

static const char **texts_of(gg_arena *arena, const json_t *list) {
    const char **texts = GG_ARENA_NEW(arena, const char *, json_array_size(list));
    for (size_t i = 0; i < json_array_size(list); i++)
        texts[i] = json_string_value(json_array_get(list, i)) ?: "";
    return texts;
}

static gg_manifest_axis read_axis(gg_arena *arena, const json_t *swept) {
    const json_t *values = json_object_get(swept, "values"), *numbers = json_object_get(swept, "numbers");
    gg_manifest_axis axis = {text_in(swept, "key"), text_in(swept, "unit"), (int)json_array_size(values),
                             texts_of(arena, values), GG_ARENA_NEW(arena, double, json_array_size(values))};
    for (size_t i = 0; i < (size_t)axis.count && axis.numbers; i++)
        if (json_is_number(json_array_get(numbers, i)))
            axis.numbers[i] = json_number_value(json_array_get(numbers, i));
        else
            axis.numbers = NULL;
    return axis;
}

static gg_manifest_cell read_cell(const gg_manifest *manifest, const json_t *json) {
    json_t *tuned = json_object_get(json, "tuned"), *value;
    gg_manifest_cell cell = {GG_ARENA_NEW(manifest->arena, int, manifest->axis_count),
                             json_string_value(json_object_get(json, "variant")),
                             0,
                             GG_ARENA_NEW(manifest->arena, const char *, json_object_size(tuned)),
                             GG_ARENA_NEW(manifest->arena, const char *, json_object_size(tuned)),
                             text_in(json, "key"),
                             json_integer_value(json_object_get(json, "seed"))};
    const char *key;
    json_object_foreach(tuned, key, value) {
        cell.tuned_keys[cell.tuned_count] = key;
        cell.tuned_values[cell.tuned_count++] = json_string_value(value) ?: "";
    }
    return cell;
}

/* Gives every cell its place on the axis numbered `a`. Returns false if a cell's value is not on it. */
static bool place_cells(const gg_manifest *manifest, const json_t *cells, int a) {
    g_autoptr(GHashTable) places = g_hash_table_new(g_str_hash, g_str_equal);
    for (int i = 0; i < manifest->axes[a].count; i++)
        g_hash_table_insert(places, (char *)manifest->axes[a].values[i], GINT_TO_POINTER(i + 1));
    for (int c = 0; c < manifest->cell_count; c++) {
        const json_t *values = json_object_get(json_array_get(cells, (size_t)c), "values");
        const char *value = json_string_value(json_array_get(values, (size_t)a)) ?: "";
        manifest->cells[c].place[a] = GPOINTER_TO_INT(g_hash_table_lookup(places, value)) - 1;
        if (manifest->cells[c].place[a] < 0)
            return false;
    }
    return true;
}

static bool read_cells(gg_manifest *manifest) {
    const json_t *swept = json_object_get(manifest->json, "swept"), *cells = json_object_get(manifest->json, "cells");
    json_int_t runs = json_integer_value(json_object_get(manifest->json, "runs"));
    json_int_t repeats = json_integer_value(json_object_get(manifest->json, "repeats"));
    if (repeats < 1 || repeats > runs || runs > GG_MAX_RUNS || runs != repeats * (json_int_t)json_array_size(cells))
        return false;
    manifest->runs = (int)runs;
    manifest->repeats = (int)repeats;
    const json_t *offsets = json_object_get(manifest->json, "seed_offsets");
    if (json_is_array(offsets) && json_array_size(offsets) != (size_t)repeats)
        return false;
    manifest->seed_offsets = GG_ARENA_NEW(manifest->arena, int, repeats);
    for (int r = 0; r < repeats; r++)
        manifest->seed_offsets[r] =
            json_is_array(offsets) ? (int)json_integer_value(json_array_get(offsets, (size_t)r)) : r;
    manifest->axis_count = (int)json_array_size(swept);
    manifest->cell_count = (int)json_array_size(cells);
    manifest->axes = GG_ARENA_NEW(manifest->arena, gg_manifest_axis, manifest->axis_count);
    manifest->cells = GG_ARENA_NEW(manifest->arena, gg_manifest_cell, manifest->cell_count);
    for (size_t c = 0; c < json_array_size(cells); c++) {
        if (json_array_size(json_object_get(json_array_get(cells, c), "values")) != json_array_size(swept))
            return false;
        manifest->cells[c] = read_cell(manifest, json_array_get(cells, c));
    }
    for (int a = 0; a < manifest->axis_count; a++) {
        manifest->axes[a] = read_axis(manifest->arena, json_array_get(swept, (size_t)a));
        if (!place_cells(manifest, cells, a))
            return false;
    }
    return true;
}

gg_manifest *gg_manifest_new(json_t *json) {
    gg_arena *arena = gg_arena_new();
    g_autoptr(gg_manifest) manifest = GG_ARENA_NEW(arena, gg_manifest, 1);
    const json_t *notes = json_object_get(json, "notes");
    *manifest = (gg_manifest){.arena = arena,
                              .json = json,
                              .name = text_in(json, "name"),
                              .version = text_in(json, "gossipgrid"),
                              .build = text_in(json, "build"),
                              .fingerprint = text_in(json, "fingerprint"),
                              .packed = json_integer_value(json_object_get(json, "format")) == GG_FORMAT_PACKED,
                              .note_count = (int)json_array_size(notes),
                              .notes = texts_of(arena, notes)};
    return read_cells(manifest) ? g_steal_pointer(&manifest) : NULL;
}

void gg_manifest_free(gg_manifest *manifest) {
    if (!manifest)
        return;
    json_decref(manifest->json);
    gg_arena_free(manifest->arena);
}

gg_manifest *gg_manifest_read(const char *folder, gg_error *error) {
    g_autofree char *path = g_build_filename(folder, GG_MANIFEST_FILE, NULL);
    if (!g_file_test(path, G_FILE_TEST_EXISTS)) {
        gg_fail_in(error, folder, 0, 0,
                   "is not a result folder, since it has no " GG_MANIFEST_FILE
                   "; name one that `gossipgrid run` wrote");
        return NULL;
    }
    size_t length;
    g_autofree char *text = gg_file_read(path, GG_MAX_FILE_BYTES, &length, error);
    if (!text)
        return NULL;
    json_error_t syntax;
    g_autoptr(json_t) json = json_loadb(text, length, 0, &syntax);
    json_int_t format = json_integer_value(json_object_get(json, "format"));
    if (format > GG_FORMAT_PACKED && json_object_get(json, "gossipgrid")) {
        gg_fail_in(error, path, 0, 0,
                   "has format %lld, and this gossipgrid reads up to format %d; use the newer one that wrote it (%s)",
                   (long long)format, GG_FORMAT_PACKED, text_in(json, "gossipgrid"));
        return NULL;
    }
    bool known = format >= GG_FORMAT_PLAIN && format <= GG_FORMAT_PACKED;
    gg_manifest *manifest = known ? gg_manifest_new(json_incref(json)) : NULL;
    if (!manifest)
        gg_fail_in(error, path, json ? 0 : MAX(syntax.line, 0), 0,
                   "is damaged (%s), or was not written by gossipgrid; run the scenario into another folder",
                   !json   ? syntax.text
                   : known ? "its runs, repeats, cells and swept values do not agree"
                           : "it has no format number");
    return manifest;
}

const char *gg_manifest_setting(const gg_manifest *manifest, int run, const char *key) {
    const gg_manifest_cell *cell = &manifest->cells[run / manifest->repeats];
    for (int a = 0; a < manifest->axis_count; a++)
        if (strcmp(manifest->axes[a].key, key) == 0)
            return manifest->axes[a].values[cell->place[a]];
    for (int i = 0; i < cell->tuned_count; i++)
        if (strcmp(cell->tuned_keys[i], key) == 0)
            return cell->tuned_values[i];
    return strcmp(key, "variant") == 0 ? cell->variant : NULL;
}

bool gg_manifest_is_same_study(const gg_manifest *a, const gg_manifest *b) {
    return strcmp(a->fingerprint, b->fingerprint) == 0 && strcmp(a->build, b->build) == 0 && a->packed == b->packed &&
           a->runs == b->runs;
}

void gg_manifest_set_fingerprint(json_t *json) {
    static const char *const parts[] = {"gossipgrid", "repeats", "seed_offsets", "swept", "cells"};
    g_autoptr(json_t) identity = json_array();
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++)
        json_array_append(identity, json_object_get(json, parts[i]) ?: json_null());
    g_autofree char *text = json_dumps(identity, JSON_COMPACT);
    g_autofree char *fingerprint = g_compute_checksum_for_string(G_CHECKSUM_SHA256, text, -1);
    json_object_set_new(json, "fingerprint", json_string(fingerprint));
}

bool gg_packed_run_is_whole(int cells, int repeats, int run) {
    enum { MOST_WHOLE_RUNS = 300 };
    return run % repeats == 0 && run / repeats % ((cells + MOST_WHOLE_RUNS - 1) / MOST_WHOLE_RUNS) == 0;
}

char *gg_json_file_text(const json_t *json) {
    g_autofree char *text = json_dumps(json, JSON_INDENT(1));
    return g_strconcat(text, "\n", NULL);
}
