#include "store/folder.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "base/arena.h"
#include "base/error.h"
#include "store/disk.h"

#define MANIFEST "study.json"
#define RESULT "result.json"

/* The manifest is written first and moved last, so it vouches for the others. */
static const char *const own_names[] = {"runs", "figures", "report.html", "summary.csv", "scenario.yaml", MANIFEST};

/* Bytes of the lock file. One command at a time has the TURN; all that use the folder share its USE. */
enum { TURN, USE };

struct gg_folder {
    gg_arena *arena;
    const char *shown; /* as the user named it */
    const char *path, *drafts;
    int lock;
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

bool gg_folder_hold(gg_folder *folder, gg_error *error) {
    return lock(folder, TURN, F_WRLCK, F_SETLKW) || gg_disk_fail("lock", folder->shown, error);
}

bool gg_folder_put(const gg_folder *folder, const char *name, const char *text, size_t length, gg_error *error) {
    g_autofree char *draft = g_build_filename(folder->drafts, name, NULL);
    return gg_disk_write(folder->drafts, name, text, length, error) &&
           (rename(draft, inside(folder, name)) == 0 || gg_disk_fail("write", inside(folder, name), error));
}

/* The manifest of the study in the folder, if any. Refuses a folder where our names are taken by others' files. */
static bool read_present(const gg_folder *folder, gg_manifest **present, gg_error *error) {
    for (size_t i = 0; i < G_N_ELEMENTS(own_names); i++)
        if (gg_disk_exists(inside(folder, own_names[i])) && !gg_disk_exists(inside(folder, MANIFEST)))
            return gg_fail_in(
                error, folder->shown, 0, 0,
                "holds a %s that gossipgrid did not write, and it would be overwritten; choose another folder",
                own_names[i]);
    return !gg_disk_exists(inside(folder, MANIFEST)) || (*present = gg_manifest_read(folder->shown, error));
}

static gg_folder *new_folder(const char *path) {
    gg_arena *arena = gg_arena_new();
    gg_folder *folder = GG_ARENA_NEW(arena, gg_folder, 1);
    *folder = (gg_folder){arena, gg_arena_printf(arena, "%s", path), .lock = -1};
    g_autofree char *current = g_get_current_dir();
    folder->path = g_path_is_absolute(path) ? folder->shown : gg_arena_printf(arena, "%s/%s", current, path);
    return folder;
}

/* Takes the turn, and the folder's whole use if `alone` turns out true. */
static bool enter(gg_folder *folder, bool *alone, gg_error *error) {
    if (g_mkdir_with_parents(folder->path, 0777) != 0)
        return gg_disk_fail("create", folder->shown, error);
    folder->lock = open(inside(folder, ".lock"), O_RDWR | O_CREAT | O_CLOEXEC | O_NOFOLLOW, 0666);
    if (folder->lock < 0)
        return gg_disk_fail("write in", folder->shown, error);
    if (!gg_folder_hold(folder, error))
        return false;
    const char *unfinished = inside(folder, ".gossipgrid-drafts");
    *alone = lock(folder, USE, F_WRLCK, F_SETLK);
    if (*alone)
        gg_disk_remove_tree(unfinished);
    char *drafts = gg_arena_printf(folder->arena, "%s/XXXXXX", unfinished);
    if (g_mkdir_with_parents(unfinished, 0777) != 0 || !g_mkdtemp_full(drafts, 0777))
        return gg_disk_fail("write in", folder->shown, error);
    folder->drafts = drafts;
    return true;
}

static bool share(const gg_folder *folder, gg_error *error) {
    return (lock(folder, USE, F_RDLCK, F_SETLK) && lock(folder, TURN, F_UNLCK, F_SETLK)) ||
           gg_disk_fail("lock", folder->shown, error);
}

static bool spares_inputs(const gg_folder *folder, const GPtrArray *inputs, gg_error *error) {
    for (size_t n = 0; n < G_N_ELEMENTS(own_names); n++) {
        const char *own = gg_arena_keep(folder->arena, realpath(inside(folder, own_names[n]), NULL), free);
        for (guint i = 0; own && inputs && i < inputs->len; i++) {
            const char *input = gg_arena_keep(folder->arena, realpath(inputs->pdata[i], NULL), free);
            if (input && g_str_has_prefix(input, own) && strchr("/", input[strlen(own)]))
                return gg_fail_in(error, inputs->pdata[i], 0, 0,
                                  "is an input, but belongs to the results in %s; choose another folder",
                                  folder->shown);
        }
    }
    return true;
}

/* The first of previous/1, previous/2, ... that has room. An interrupted move goes on in the same one. */
static const char *next_previous(const gg_folder *folder) {
    for (int number = 1;; number++) {
        const char *previous = gg_arena_printf(folder->arena, "previous/%d", number);
        bool taken = false;
        for (size_t i = 0; i < G_N_ELEMENTS(own_names); i++)
            taken |= gg_disk_exists(inside(folder, own_names[i])) &&
                     gg_disk_exists(gg_arena_printf(folder->arena, "%s/%s/%s", folder->path, previous, own_names[i]));
        if (!taken)
            return previous;
    }
}

static bool set_aside(const gg_folder *folder, bool replace, GString *notes, gg_error *error) {
    bool keep = !replace;
    const char *previous = next_previous(folder);
    const char *target =
        keep ? inside(folder, previous) : gg_arena_printf(folder->arena, "%s/replaced", folder->drafts);
    if (g_mkdir_with_parents(target, 0777) != 0)
        return gg_disk_fail("create", target, error);
    for (size_t i = 0; i < G_N_ELEMENTS(own_names); i++)
        if (rename(inside(folder, own_names[i]), gg_arena_printf(folder->arena, "%s/%s", target, own_names[i])) != 0 &&
            errno != ENOENT)
            return gg_disk_fail("move", inside(folder, own_names[i]), error);
    if (keep)
        g_string_append_printf(notes, "%s held the results of other settings, inputs or code; they are now in %s/%s\n",
                               folder->shown, folder->shown, previous);
    return keep || gg_disk_remove_tree(target) || gg_disk_fail("delete", target, error);
}

/* A scenario.yaml that the user has edited is kept under another name. */
static bool put_scenario(const gg_folder *folder, const char *yaml, GString *notes, gg_error *error) {
    g_autofree char *present = NULL;
    const char *path = inside(folder, "scenario.yaml");
    if (g_file_get_contents(path, &present, NULL, NULL) && strcmp(present, yaml) == 0)
        return true;
    if (present) {
        g_autofree char *digest = g_compute_checksum_for_string(G_CHECKSUM_SHA256, present, -1);
        const char *name = gg_arena_printf(folder->arena, "previous/scenario-%.12s.yaml", digest);
        if (g_mkdir_with_parents(inside(folder, "previous"), 0777) != 0 || rename(path, inside(folder, name)) != 0)
            return gg_disk_fail("move", path, error);
        g_string_append_printf(notes, "%s/scenario.yaml differed from this study's, and is now %s\n", folder->shown,
                               name);
    }
    return gg_folder_put(folder, "scenario.yaml", yaml, strlen(yaml), error);
}

static bool put_manifest(const gg_folder *folder, const json_t *manifest, gg_error *error) {
    g_autofree char *json = json_dumps(manifest, JSON_INDENT(1));
    g_autofree char *text = g_strconcat(json, "\n", NULL);
    return gg_folder_put(folder, MANIFEST, text, strlen(text), error);
}

gg_folder *gg_folder_open(const char *path, const json_t *manifest, const char *yaml, const GPtrArray *inputs,
                          bool replace, GString *notes, gg_error *error) {
    g_autoptr(gg_folder) folder = new_folder(path);
    g_autoptr(gg_manifest) present = NULL;
    bool alone = false;
    if (!*folder->shown || (gg_disk_exists(folder->path) && !g_file_test(folder->path, G_FILE_TEST_IS_DIR))) {
        gg_fail(error, GG_BAD_INPUT, "\"%s\" is not a folder; choose another name for the results", folder->shown);
        return NULL;
    }
    /* A folder that we have never used is examined first, so that a refusal leaves no trace in it. */
    if (!gg_disk_exists(inside(folder, ".lock")) && !read_present(folder, &present, error))
        return NULL;
    g_clear_pointer(&present, gg_manifest_free);
    if (!enter(folder, &alone, error) || !read_present(folder, &present, error))
        return NULL;
    bool same =
        json_equal(json_object_get(present ? present->json : NULL, "fingerprint"),
                   json_object_get(manifest, "fingerprint")) &&
        json_equal(json_object_get(present ? present->json : NULL, "build"), json_object_get(manifest, "build"));
    if (!same && !alone) {
        gg_fail(error, GG_FAILURE, "another command is running a different study in %s; wait, or choose another folder",
                folder->shown);
        return NULL;
    }
    if (present && !same && !(spares_inputs(folder, inputs, error) && set_aside(folder, replace, notes, error)))
        return NULL;
    bool ready =
        (same || put_manifest(folder, manifest, error)) && put_scenario(folder, yaml, notes, error) &&
        (g_mkdir_with_parents(inside(folder, "runs"), 0777) == 0 || gg_disk_fail("write in", folder->shown, error));
    return ready && share(folder, error) ? g_steal_pointer(&folder) : NULL;
}

gg_folder *gg_folder_reopen(const char *path, gg_error *error) {
    g_autoptr(gg_manifest) manifest = gg_manifest_read(path, error);
    g_autoptr(gg_folder) folder = new_folder(path);
    return manifest && enter(folder, &(bool){false}, error) && share(folder, error) ? g_steal_pointer(&folder) : NULL;
}

void gg_folder_close(gg_folder *folder) {
    if (folder->drafts && gg_folder_hold(folder, &(gg_error){0})) {
        gg_disk_remove_tree(folder->drafts);
        rmdir(inside(folder, ".gossipgrid-drafts"));
    }
    if (folder->lock >= 0)
        close(folder->lock);
    gg_arena_free(folder->arena);
}

char *gg_folder_draft(const gg_folder *folder, int run, gg_error *error) {
    g_autofree char *draft = g_strdup_printf("%s/%d", folder->drafts, run);
    if (mkdir(draft, 0777) == 0 || (errno == EEXIST && gg_disk_remove_tree(draft) && mkdir(draft, 0777) == 0))
        return g_steal_pointer(&draft);
    gg_disk_fail("write in", folder->shown, error);
    return NULL;
}

static bool move_file(const char *draft, const char *target, const char *name, gg_error *error) {
    g_autofree char *from = g_build_filename(draft, name, NULL);
    g_autofree char *to = g_build_filename(target, name, NULL);
    return rename(from, to) == 0 || gg_disk_fail("write", to, error);
}

bool gg_folder_publish(const gg_folder *folder, const char *draft, int run, gg_error *error) {
    g_autofree char *target = g_strdup_printf("%s/runs/%d", folder->path, run);
    if (rename(draft, target) == 0)
        return true;
    g_autoptr(GDir) files = errno == ENOTEMPTY || errno == EEXIST ? g_dir_open(draft, 0, NULL) : NULL;
    if (!files)
        return gg_disk_fail("write", target, error);
    /* The run is done again. Its folder may hold the user's files too, so ours move in one by one, the result last. */
    for (const char *name; (name = g_dir_read_name(files));)
        if (strcmp(name, RESULT) != 0 && !move_file(draft, target, name, error))
            return false;
    return move_file(draft, target, RESULT, error);
}
