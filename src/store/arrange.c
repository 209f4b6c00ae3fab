#include "store/arrange.h"

#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "base/error.h"
#include "store/disk.h"
#include "store/finder.h"

/* A run waits here, under its old number, while the number in its result.json changes. */
#define MOVING ".moving"

typedef struct {
    gg_folder *folder;
    const char *path;
    const gg_arrangement *wish;
    const gg_manifest *study;
    gg_run_finder *finder; /* of the new study's runs; made when first needed */
    bool *filled;          /* per run of the new study, whether the folder has its result */
    gg_error *error;
} arranger;

/* Returns the number that `name` is, or -1. */
static int number_in(const char *name) {
    guint64 number;
    return g_ascii_string_to_unsigned(name, 10, 0, G_MAXINT, &number, NULL) ? (int)number : -1;
}

/* Returns an input that is `path` or lies inside it, or NULL. */
static const char *input_within(const arranger *in, const char *path) {
    g_autofree char *outer = realpath(path, NULL);
    for (guint i = 0; outer && in->wish->inputs && i < in->wish->inputs->len; i++) {
        g_autofree char *input = realpath(in->wish->inputs->pdata[i], NULL);
        if (input && g_str_has_prefix(input, outer) && strchr("/", input[strlen(outer)]))
            return in->wish->inputs->pdata[i];
    }
    return NULL;
}

static bool spares_inputs(const arranger *in) {
    for (const char *const *name = gg_folder_names; *name; name++) {
        g_autofree char *path = g_build_filename(in->path, *name, NULL);
        const char *input = input_within(in, path);
        if (input)
            return gg_fail_in(in->error, input, 0, 0,
                              "is an input, but belongs to the results in %s; choose another folder", in->path);
    }
    return true;
}

/* Returns the first of the new study's runs that equals this run of another study, or -1. */
static int equal_run(arranger *in, const gg_manifest *other, int run) {
    if (strcmp(other->build, in->study->build) != 0)
        return -1;
    in->finder = in->finder ?: gg_run_finder_new(in->study, true);
    return gg_run_finder_first(in->finder, other, run);
}

static bool shares_runs(arranger *in, const gg_manifest *other) {
    for (int run = 0; run < other->runs; run++)
        if (equal_run(in, other, run) >= 0)
            return true;
    return false;
}

/* Whether the new study has every stored run of the other one, and keeps them in the same form. */
static bool contains(arranger *in, const gg_store *other) {
    const gg_manifest *manifest = gg_store_manifest(other);
    if (manifest->packed != in->study->packed || !shares_runs(in, manifest))
        return false;
    for (int run = 0; run < manifest->runs; run++)
        if (equal_run(in, manifest, run) < 0 && gg_store_has(other, run, GG_RESULT_FILE))
            return false;
    return true;
}

static bool move_entry(const char *from_folder, const char *to_folder, const char *name, gg_error *error) {
    g_autofree char *from = g_build_filename(from_folder, name, NULL), *to = g_build_filename(to_folder, name, NULL);
    return !gg_disk_exists(from) || gg_disk_move(from, to, error);
}

/* Moves the present study to the first free one of previous/1, previous/2, ... and returns that folder. Its manifest
 * is copied there first, so that its runs are never without one. */
static char *set_aside(const arranger *in, bool with_figures) {
    g_autofree char *aside = NULL;
    for (int number = 1; !aside || gg_disk_exists(aside); number++) {
        g_free(aside);
        aside = g_strdup_printf("%s/previous/%d", in->path, number);
    }
    size_t length;
    g_autofree char *path = g_build_filename(in->path, GG_MANIFEST_FILE, NULL);
    g_autofree char *manifest = gg_disk_read(AT_FDCWD, path, &length);
    g_autofree char *figures = g_build_filename(in->path, "figures", NULL);
    if (!(manifest || gg_disk_fail("read", path, in->error)) ||
        !gg_disk_replace(aside, GG_MANIFEST_FILE, manifest, length, in->error))
        return NULL;
    if (!with_figures)
        gg_owned_remove(figures);
    for (const char *const *name = gg_folder_names; *name; name++)
        if (strcmp(*name, GG_MANIFEST_FILE) != 0 && (with_figures || strcmp(*name, "figures") != 0) &&
            !move_entry(in->path, aside, *name, in->error))
            return NULL;
    return move_entry(in->path, aside, GG_CHECKSUMS_FILE, in->error) ? g_steal_pointer(&aside) : NULL;
}

static bool renumber_folder(const char *run_folder, int run, gg_error *error) {
    g_autoptr(gg_run_files) files = gg_run_files_new();
    gg_new_file result = {GG_RESULT_FILE};
    g_autofree char *path = g_build_filename(run_folder, GG_RESULT_FILE, NULL);
    g_autofree char *text = gg_disk_read(AT_FDCWD, path, &result.length);
    if (!(result.bytes = text))
        return gg_disk_fail("read", path, error);
    g_array_append_val(files->ours, result);
    gg_run_files_renumber(files, run);
    result = *gg_run_files_find(files, GG_RESULT_FILE);
    return gg_disk_replace(run_folder, GG_RESULT_FILE, result.bytes, result.length, error);
}

/* Puts back a run that an interruption left on its way. */
static bool undo_moves(const char *earlier, gg_error *error) {
    g_autofree char *moving = g_build_filename(earlier, MOVING, NULL), *runs = g_build_filename(earlier, "runs", NULL);
    g_autoptr(GPtrArray) names = gg_disk_list(moving);
    for (guint i = 0; i < names->len; i++) {
        g_autofree char *path = g_build_filename(moving, names->pdata[i], NULL);
        int run = number_in(names->pdata[i]);
        if (run >= 0 && !(renumber_folder(path, run, error) && move_entry(moving, runs, names->pdata[i], error)))
            return false;
    }
    rmdir(moving);
    return true;
}

static bool move_run(const arranger *in, const char *earlier, int from, int to) {
    g_autofree char *source = g_strdup_printf("%s/runs/%d", earlier, from);
    g_autofree char *moving = g_strdup_printf("%s/" MOVING "/%d", earlier, from);
    g_autofree char *target = g_strdup_printf("%s/runs/%d", in->path, to);
    if (from == to)
        return gg_disk_move(source, target, in->error);
    return gg_disk_move(source, moving, in->error) && renumber_folder(moving, to, in->error) &&
           gg_disk_move(moving, target, in->error);
}

static bool has_result(const gg_store *store, int run) {
    g_autoptr(json_t) result = gg_store_result(store, run, &(gg_error){0});
    return result && !gg_result_failed(result);
}

/* Fills the run `to` of the new study from the run `from` of an earlier one. Returns whether it did. */
static bool take_run(const arranger *in, const gg_store *earlier, int from, int to, bool may_move) {
    const gg_pack_record *record = gg_store_record(earlier, from);
    bool free_slot = !gg_folder_has_run_folder(in->folder, to);
    if (record ? record->failed : !has_result(earlier, from))
        return false;
    if (record && in->study->packed && free_slot) {
        g_autoptr(GString) copy = g_string_new(NULL);
        gg_pack_copy(copy, to, record);
        return gg_folder_put_records(in->folder, copy->str, copy->len, in->error);
    }
    if (!record && may_move && free_slot && gg_store_manifest(earlier)->packed == in->study->packed)
        return move_run(in, gg_store_folder(earlier), from, to);
    g_autoptr(gg_run_files) files = gg_store_load(earlier, from, &(gg_error){0});
    return files && (in->study->packed || !files->thinned) &&
           gg_folder_import(in->folder, in->study, to, files, in->error);
}

static bool find_filled(arranger *in) {
    g_autoptr(gg_store) store = gg_store_open(in->path, in->error);
    in->filled = g_new0(bool, in->study->runs);
    for (int run = 0; store && run < in->study->runs; run++)
        in->filled[run] = has_result(store, run);
    return store != NULL;
}

static bool take_runs(arranger *in, const gg_store *earlier, bool may_move) {
    const gg_manifest *manifest = gg_store_manifest(earlier);
    if (!in->filled && !find_filled(in))
        return false;
    for (int from = 0; from < manifest->runs && !in->error->code; from++) {
        int to = equal_run(in, manifest, from);
        while (to >= 0 && in->filled[to])
            to = gg_run_finder_next(in->finder, to);
        if (to >= 0)
            in->filled[to] = take_run(in, earlier, from, to, may_move);
    }
    return !in->error->code && gg_folder_hold(in->folder, in->error);
}

/* Moves `name` back unless that would overwrite something. */
static void restore(const char *from_folder, const char *to_folder, const char *name) {
    g_autofree char *target = g_build_filename(to_folder, name, NULL);
    if (!gg_disk_exists(target))
        move_entry(from_folder, to_folder, name, &(gg_error){0});
}

/* Deletes our files in a run's folder. With a `home`, the user's own files return there; an edited result does not,
 * since it would pass for one of the new study. */
static void clear_run(const char *run_folder, const char *home) {
    g_autofree char *path = g_build_filename(run_folder, GG_CHECKSUMS_FILE, NULL);
    g_autofree char *checksums = gg_disk_read(AT_FDCWD, path, NULL);
    g_auto(GStrv) written = gg_checksums_names(checksums ?: "");
    gg_owned_remove(run_folder);
    g_autoptr(GPtrArray) left = gg_disk_list(run_folder);
    for (guint i = 0; home && i < left->len; i++)
        if (!gg_run_file_is_standard(left->pdata[i]) && !g_strv_contains((const char *const *)written, left->pdata[i]))
            restore(run_folder, home, left->pdata[i]);
    rmdir(run_folder);
}

/* Deletes what is ours of an earlier study. If it was the present one until now, the user's files return to runs/. */
static void clear_study(const arranger *in, const char *earlier, bool packed, bool was_present) {
    g_autoptr(gg_arena) arena = gg_arena_new();
    const char *runs = gg_arena_printf(arena, "%s/runs", earlier), *home = gg_arena_printf(arena, "%s/runs", in->path);
    if (gg_disk_is_folder(runs)) {
        if (packed)
            gg_packs_remove(runs);
        g_autoptr(GPtrArray) names = gg_disk_list(runs);
        for (guint i = 0; i < names->len; i++) {
            g_autofree char *path = g_build_filename(runs, names->pdata[i], NULL);
            g_autofree char *run_home = g_build_filename(home, names->pdata[i], NULL);
            if (number_in(names->pdata[i]) >= 0 && gg_disk_is_folder(path))
                clear_run(path, was_present && in->wish->replace ? run_home : NULL);
            else if (number_in(names->pdata[i]) < 0 && was_present)
                restore(runs, home, names->pdata[i]);
        }
        rmdir(runs);
    }
    rmdir(gg_arena_printf(arena, "%s/" MOVING, earlier));
    gg_owned_remove(gg_arena_printf(arena, "%s/figures", earlier));
    gg_owned_remove(earlier);
    rmdir(gg_arena_printf(arena, "%s/previous", in->path));
    if (gg_disk_exists(earlier))
        g_string_append_printf(gg_folder_notes(in->folder),
                               "%s keeps files that are yours or may hold changes of yours\n", earlier);
}

/* A folder that the user has linked, worked in or taken an input from is only read. */
static bool may_dissolve(const arranger *in, const char *earlier) {
    g_autofree char *lock = g_build_filename(earlier, ".lock", NULL), *runs = g_build_filename(earlier, "runs", NULL);
    return gg_disk_is_folder(earlier) && !g_file_test(runs, G_FILE_TEST_IS_SYMLINK) && !gg_disk_exists(lock) &&
           !input_within(in, earlier);
}

static bool reuse(arranger *in, const char *earlier, bool was_present) {
    bool replaced = was_present && in->wish->replace;
    if (!undo_moves(earlier, in->error))
        return false;
    g_autoptr(gg_store) store = gg_store_open(earlier, &(gg_error){0});
    bool shares = store && shares_runs(in, gg_store_manifest(store));
    bool dissolve = store && (replaced || contains(in, store)) && may_dissolve(in, earlier);
    if (shares && !take_runs(in, store, dissolve))
        return false;
    if (dissolve)
        clear_study(in, earlier, gg_store_manifest(store)->packed, was_present);
    return true;
}

static bool reuse_all(arranger *in, const char *latest) {
    g_autofree char *previous = g_strdup_printf("%s/previous", in->path);
    g_autoptr(GPtrArray) names = gg_disk_list(previous);
    if (latest && !reuse(in, latest, true))
        return false;
    for (guint i = 0; i < names->len; i++) {
        g_autofree char *earlier = g_strdup_printf("%s/%s", previous, (char *)names->pdata[i]);
        if (number_in(names->pdata[i]) >= 0 && g_strcmp0(earlier, latest) != 0 && !reuse(in, earlier, false))
            return false;
    }
    return true;
}

static bool arrange(arranger *in, const gg_store *present) {
    const gg_arrangement *wish = in->wish;
    bool alone = gg_folder_is_alone(in->folder);
    g_autofree char *aside = NULL;
    if (present && !gg_manifest_is_same_study(gg_store_manifest(present), in->study)) {
        if (!alone)
            return gg_fail(in->error, GG_FAILURE,
                           "another command is running a different study in %s; wait, or choose another folder",
                           in->path);
        bool grows = contains(in, present);
        if (!spares_inputs(in) || !(aside = set_aside(in, !grows && !wish->replace)))
            return false;
        if (!grows)
            g_string_append_printf(gg_folder_notes(in->folder), "%s: %s; the earlier results %s%s\n", in->path,
                                   wish->difference, wish->replace ? "are replaced" : "are now in ",
                                   wish->replace ? "" : aside);
    }
    g_autofree char *manifest = gg_json_file_text(in->study->json), *runs = g_build_filename(in->path, "runs", NULL);
    /* The manifest that was set aside is replaced in one step, so the folder is never without one. */
    return (!aside || gg_disk_replace(in->path, GG_MANIFEST_FILE, manifest, strlen(manifest), in->error)) &&
           gg_folder_put(in->folder, GG_MANIFEST_FILE, manifest, strlen(manifest), in->error) &&
           gg_folder_put(in->folder, "scenario.yaml", wish->scenario, strlen(wish->scenario), in->error) &&
           gg_disk_make_folder(runs, in->error) && (!alone || reuse_all(in, aside));
}

bool gg_folder_arrange(gg_folder *folder, const gg_store *present, const gg_arrangement *arrangement, gg_error *error) {
    arranger in = {folder, gg_folder_path(folder), arrangement, arrangement->manifest, .error = error};
    bool arranged = arrange(&in, present);
    g_clear_pointer(&in.finder, gg_run_finder_free);
    g_free(in.filled);
    return arranged;
}
