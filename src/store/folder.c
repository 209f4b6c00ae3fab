#include "store/folder.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/error.h"
#include "store/disk.h"

#define DRAFTS ".gossipgrid-drafts"

const char *const gg_folder_names[] = {"runs",          "figures",        "report.html", "summary.csv",
                                       "scenario.yaml", GG_MANIFEST_FILE, NULL};

/* These are bytes of the lock file. One command at a time has the TURN, and all that use the folder share its USE. */
enum { TURN, USE };

struct gg_folder {
    gg_arena *arena;
    const char *shown; /* as the user named it */
    const char *path;  /* absolute, since a worker may change its current folder */
    const char *drafts;
    GString *notes;
    gg_pack_writer pack;
    int lock;
    bool has_turn;
};

static const char *inside(const gg_folder *folder, const char *name) {
    return gg_arena_printf(folder->arena, "%s/%s", folder->path, name);
}

/* These locks belong to the process, so they end with it however it dies. They also work over NFS. */
static bool lock(const gg_folder *folder, int byte, short type, int command) {
    struct flock range = {.l_type = type, .l_whence = SEEK_SET, .l_start = byte, .l_len = 1};
    int outcome;
    do
        outcome = fcntl(folder->lock, command, &range);
    while (outcome != 0 && errno == EINTR);
    return outcome == 0;
}

static bool take_turn(gg_folder *folder, gg_error *error) {
    return folder->has_turn = lock(folder, TURN, F_WRLCK, F_SETLKW) || gg_disk_fail("lock", folder->shown, error);
}

bool gg_folder_hold(gg_folder *folder, gg_error *error) {
    return gg_pack_close(&folder->pack, error) && take_turn(folder, error);
}

bool gg_folder_share(gg_folder *folder, gg_error *error) {
    folder->has_turn = false;
    return lock(folder, TURN, F_UNLCK, F_SETLK) || gg_disk_fail("lock", folder->shown, error);
}

bool gg_folder_is_alone(const gg_folder *folder) {
    struct flock range = {.l_type = F_WRLCK, .l_whence = SEEK_SET, .l_start = USE, .l_len = 1};
    return fcntl(folder->lock, F_GETLK, &range) == 0 && range.l_type == F_UNLCK;
}

static bool is_ours_or_free(const gg_folder *folder, gg_error *error) {
    if (gg_disk_exists(inside(folder, GG_MANIFEST_FILE))) {
        g_autoptr(gg_manifest) manifest = gg_manifest_read(folder->shown, error);
        return manifest != NULL;
    }
    for (const char *const *name = gg_folder_names; *name; name++)
        if (gg_disk_exists(inside(folder, *name)))
            return gg_fail_in(error, folder->shown, 0, 0,
                              "holds a %s that gossipgrid did not write for a study, and it would be overwritten; "
                              "choose another folder",
                              *name);
    return true;
}

static bool is_free_for_report(const gg_folder *folder, gg_error *error) {
    if (gg_disk_exists(inside(folder, GG_MANIFEST_FILE)))
        return gg_fail_in(error, folder->shown, 0, 0, "holds a study with a report of its own; choose another folder");
    return gg_disk_exists(inside(folder, GG_CHECKSUMS_FILE)) || is_ours_or_free(folder, error);
}

static bool enter(gg_folder *folder, gg_error *error) {
    if (!gg_disk_make_folder(folder->shown, error))
        return false;
    folder->lock = open(inside(folder, ".lock"), O_RDWR | O_CREAT | O_CLOEXEC | O_NOFOLLOW, 0666);
    if (folder->lock < 0)
        return gg_disk_fail("write in", folder->shown, error);
    if (!take_turn(folder, error) ||
        !(lock(folder, USE, F_RDLCK, F_SETLKW) || gg_disk_fail("lock", folder->shown, error)))
        return false;
    if (gg_folder_is_alone(folder))
        gg_disk_remove_tree(inside(folder, DRAFTS));
    char *drafts = gg_arena_printf(folder->arena, "%s/XXXXXX", inside(folder, DRAFTS));
    if (g_mkdir_with_parents(inside(folder, DRAFTS), 0777) != 0 || !g_mkdtemp_full(drafts, 0777))
        return gg_disk_fail("write in", folder->shown, error);
    folder->drafts = drafts;
    return true;
}

static gg_folder *open_folder(const char *path, bool (*is_suitable)(const gg_folder *, gg_error *), gg_error *error) {
    gg_arena *arena = gg_arena_new();
    g_autoptr(gg_folder) folder = GG_ARENA_NEW(arena, gg_folder, 1);
    *folder = (gg_folder){arena, gg_arena_printf(arena, "%s", path), .notes = g_string_new(NULL), .lock = -1};
    g_autofree char *current = g_get_current_dir();
    folder->path = g_path_is_absolute(path) ? folder->shown : gg_arena_printf(arena, "%s/%s", current, path);
    folder->pack = (gg_pack_writer){inside(folder, "runs"), -1};
    if (gg_disk_exists(folder->path) && !g_file_test(folder->path, G_FILE_TEST_IS_DIR)) {
        gg_fail(error, GG_BAD_INPUT, "\"%s\" is not a folder; choose another name for the results", path);
        return NULL;
    }
    /* A folder that we have never used is examined first, so that a refusal leaves no trace in it. */
    bool used_before = gg_disk_exists(inside(folder, ".lock"));
    bool opened = (used_before || is_suitable(folder, error)) && enter(folder, error) && is_suitable(folder, error);
    return opened ? g_steal_pointer(&folder) : NULL;
}

gg_folder *gg_folder_open(const char *path, gg_error *error) {
    return open_folder(path, is_ours_or_free, error);
}

gg_folder *gg_folder_open_for_report(const char *path, gg_error *error) {
    return open_folder(path, is_free_for_report, error);
}

void gg_folder_close(gg_folder *folder) {
    gg_pack_close(&folder->pack, &(gg_error){0});
    if (folder->drafts && take_turn(folder, &(gg_error){0})) {
        gg_disk_remove_tree(folder->drafts);
        rmdir(inside(folder, DRAFTS));
    }
    if (folder->lock >= 0)
        close(folder->lock);
    g_string_free(folder->notes, TRUE);
    gg_arena_free(folder->arena);
}

const char *gg_folder_path(const gg_folder *folder) {
    return folder->shown;
}

GString *gg_folder_notes(const gg_folder *folder) {
    return folder->notes;
}

bool gg_folder_put(const gg_folder *folder, const char *name, const char *text, size_t length, gg_error *error) {
    g_autofree char *aside = g_build_filename(folder->shown, "previous", NULL);
    return gg_owned_put(folder->shown, (gg_new_file){name, text, length}, aside, folder->notes, error);
}

char *gg_folder_draft(const gg_folder *folder, int run, gg_error *error) {
    g_autofree char *draft = g_strdup_printf("%s/%d", folder->drafts, run);
    if (mkdir(draft, 0777) == 0 || (errno == EEXIST && gg_disk_remove_tree(draft) && mkdir(draft, 0777) == 0))
        return g_steal_pointer(&draft);
    gg_disk_fail("write in", folder->shown, error);
    return NULL;
}

/* Adds the files that are in a folder to `files`. */
static void map_files(gg_arena *arena, const char *folder, GArray *files) {
    GPtrArray *names = gg_arena_keep(arena, gg_disk_list(folder), (GDestroyNotify)g_ptr_array_unref);
    for (guint i = 0; i < names->len; i++) {
        GMappedFile *file =
            g_mapped_file_new(gg_arena_printf(arena, "%s/%s", folder, (char *)names->pdata[i]), FALSE, NULL);
        if (!file)
            continue;
        gg_arena_keep(arena, file, (GDestroyNotify)g_mapped_file_unref);
        gg_new_file found = {names->pdata[i], g_mapped_file_get_contents(file) ?: "", g_mapped_file_get_length(file)};
        g_array_append_val(files, found);
    }
}

static bool write_all(const char *draft, const GArray *files, gg_error *error) {
    for (guint i = 0; i < files->len; i++) {
        const gg_new_file *file = &g_array_index(files, gg_new_file, i);
        if (!gg_disk_write(draft, file->name, file->bytes, file->length, error))
            return false;
    }
    return true;
}

/* The run's folder exists and may hold the user's files, so ours move in one by one. The result comes last, since it
 * vouches for the others. */
static bool put_over(gg_folder *folder, int run, const char *draft, const char *target, gg_error *error) {
    g_autoptr(gg_arena) arena = gg_arena_new();
    g_autoptr(GArray) files = g_array_new(FALSE, FALSE, sizeof(gg_new_file));
    map_files(arena, draft, files);
    const char *aside = gg_arena_printf(arena, "%s/previous/run-%d", folder->path, run);
    g_autofree char *checksums = gg_disk_read(AT_FDCWD, gg_arena_printf(arena, "%s/" GG_CHECKSUMS_FILE, draft), NULL);
    g_auto(GStrv) ours = gg_checksums_names(checksums ?: "");
    bool had_turn = folder->has_turn, put = had_turn || take_turn(folder, error);
    for (int results = 0; results <= 1; results++)
        for (guint i = 0; put && i < files->len; i++) {
            gg_new_file file = g_array_index(files, gg_new_file, i);
            if ((strcmp(file.name, GG_RESULT_FILE) == 0) != results || strcmp(file.name, GG_CHECKSUMS_FILE) == 0)
                continue;
            if (g_strv_contains((const char *const *)ours, file.name) || gg_run_file_is_standard(file.name))
                put = gg_owned_put(target, file, aside, folder->notes, error);
            else if (!gg_disk_exists(gg_arena_printf(arena, "%s/%s", target, file.name)))
                put = gg_disk_replace(target, file.name, file.bytes, file.length, error);
        }
    return (had_turn || gg_folder_share(folder, error)) && put;
}

static int by_name(const void *a, const void *b) {
    return strcmp(((const gg_new_file *)a)->name, ((const gg_new_file *)b)->name);
}

bool gg_folder_put_run(gg_folder *folder, int run, const gg_run_files *files, const char *draft, gg_error *error) {
    g_autoptr(gg_arena) arena = gg_arena_new();
    g_autoptr(GArray) ours = g_array_copy(files->ours);
    if (draft)
        map_files(arena, draft, ours);
    else if (!(draft = gg_arena_keep(arena, gg_folder_draft(folder, run, error), g_free)))
        return false;
    g_array_sort(ours, by_name);
    g_autoptr(GString) checksums = g_string_new(NULL);
    for (guint i = 0; i < ours->len; i++)
        gg_checksums_add(checksums, g_array_index(ours, gg_new_file, i));
    if (!write_all(draft, files->ours, error) || !write_all(draft, files->others, error) ||
        (ours->len && !gg_disk_write(draft, GG_CHECKSUMS_FILE, checksums->str, checksums->len, error)))
        return false;
    const char *target = gg_arena_printf(arena, "%s/runs/%d", folder->path, run);
    if (rename(draft, target) == 0)
        return true;
    return errno == ENOTEMPTY || errno == EEXIST ? put_over(folder, run, draft, target, error)
                                                 : gg_disk_fail("write", target, error);
}

bool gg_folder_has_run_folder(const gg_folder *folder, int run) {
    g_autofree char *path = g_strdup_printf("%s/runs/%d", folder->path, run);
    return gg_disk_exists(path);
}

bool gg_folder_put_records(gg_folder *folder, const char *records, size_t length, gg_error *error) {
    return gg_pack_append(&folder->pack, records, length, error);
}

bool gg_folder_import(gg_folder *folder, const gg_manifest *study, int run, gg_run_files *files, gg_error *error) {
    gg_run_files_renumber(files, run);
    if (study->packed && !gg_packed_run_is_whole(study->cell_count, study->repeats, run))
        gg_run_files_thin(files);
    g_autoptr(GString) record = g_string_new(NULL);
    return study->packed && !gg_folder_has_run_folder(folder, run) && gg_pack_encode(record, run, files)
               ? gg_folder_put_records(folder, record->str, record->len, error)
               : gg_folder_put_run(folder, run, files, NULL, error);
}
