#include "store/owned.h"

#include <errno.h>
#include <glib/gstdio.h>
#include <string.h>

#include "base/arena.h"
#include "base/error.h"

/* Lists the files that are ours, in the format of sha256sum. */
#define MANIFEST ".checksums"
#define PAGE_MARK "<meta name=\"generator\" content=\"gossipgrid"

static bool write_whole(const char *path, const char *bytes, size_t length, gg_error *error) {
    g_autoptr(GError) problem = NULL;
    return g_file_set_contents(path, bytes, (gssize)length, &problem) ||
           gg_fail(error, GG_FAILURE, "cannot write %s: %s", path, problem->message);
}

static const char *manifest_line(gg_arena *arena, const gg_new_file *file) {
    g_autofree char *sum = g_compute_checksum_for_data(G_CHECKSUM_SHA256, (const guchar *)file->bytes, file->length);
    return gg_arena_printf(arena, "%s  %s\n", sum, file->name);
}

/* The manifest's line for the file that is there now: NULL if there is none, and a line of no manifest if it cannot be
 * read. */
static const char *present_line(gg_arena *arena, const char *folder, const char *name) {
    const char *path = gg_arena_printf(arena, "%s/%s", folder, name);
    g_autofree char *bytes = NULL;
    size_t length = 0;
    if (!g_file_test(path, G_FILE_TEST_EXISTS))
        return NULL;
    if (!g_file_test(path, G_FILE_TEST_IS_REGULAR) || !g_file_get_contents(path, &bytes, &length, NULL))
        return "unreadable";
    return manifest_line(arena, &(gg_new_file){name, bytes, length});
}

static void remove_stale(gg_arena *arena, const char *folder, const char *old, const char *current) {
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    for (const char *name; listing && (name = g_dir_read_name(listing));) {
        const char *ending = gg_arena_printf(arena, "  %s\n", name);
        const char *line = strstr(old, ending) && !strstr(current, ending) ? present_line(arena, folder, name) : NULL;
        if (line && strstr(old, line))
            g_unlink(gg_arena_printf(arena, "%s/%s", folder, name));
    }
}

bool gg_owned_put_figures(const char *dir, const GArray *files, GString *notes, gg_error *error) {
    g_autoptr(gg_arena) arena = gg_arena_new();
    const char *folder = gg_arena_printf(arena, "%s/figures", dir);
    const char *manifest = gg_arena_printf(arena, "%s/" MANIFEST, folder);
    if (g_mkdir_with_parents(folder, 0777) != 0)
        return gg_fail(error, GG_FAILURE, "cannot make the folder %s: %s", folder, g_strerror(errno));
    g_autofree char *old = NULL;
    if (!g_file_get_contents(manifest, &old, NULL, NULL))
        old = g_strdup("");
    g_autoptr(GString) current = g_string_new(NULL);
    const char **lines = GG_ARENA_NEW(arena, const char *, files->len);
    for (guint i = 0; i < files->len; i++)
        g_string_append(current, lines[i] = manifest_line(arena, &g_array_index(files, gg_new_file, i)));

    /* Until the last file is in place both versions count as ours, so an interruption disowns neither. */
    const char *both = gg_arena_printf(arena, "%s%s", old, current->str);
    if (!write_whole(manifest, both, strlen(both), error))
        return false;
    for (guint i = 0; i < files->len; i++) {
        const gg_new_file *file = &g_array_index(files, gg_new_file, i);
        const char *present = present_line(arena, folder, file->name);
        if (present && !strstr(both, present))
            g_string_append_printf(notes, "figures/%s was changed by you, so it is kept; delete it to get a new one\n",
                                   file->name);
        else if (g_strcmp0(present, lines[i]) != 0 &&
                 !write_whole(gg_arena_printf(arena, "%s/%s", folder, file->name), file->bytes, file->length, error))
            return false;
    }
    remove_stale(arena, folder, old, current->str);
    return write_whole(manifest, current->str, current->len, error);
}

bool gg_owned_put_page(const char *dir, const GString *page, GString *notes, gg_error *error) {
    (void)notes;
    g_autofree char *path = g_build_filename(dir, "report.html", NULL), *present = NULL;
    if (g_file_get_contents(path, &present, NULL, NULL) && *present && !strstr(present, PAGE_MARK))
        return gg_fail_in(error, path, 0, 0, "was not written by gossipgrid; move it away to get the report");
    return write_whole(path, page->str, page->len, error);
}
