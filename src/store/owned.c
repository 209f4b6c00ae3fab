#include "store/owned.h"

#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/error.h"
#include "store/disk.h"
#include "store/run_files.h"

#define PAGE_MARK "<meta name=\"generator\" content=\"gossipgrid"

/* A line has the form that sha256sum writes: 64 digits, two spaces and the name. */
enum { NAME_COLUMN = 66 };

/* A run's number changes when its study grows, so the checksum of result.json starts after it. */
static char *line_of(gg_new_file file) {
    size_t skipped = strcmp(file.name, GG_RESULT_FILE) == 0 ? gg_result_number_end(file.bytes, file.length) : 0;
    g_autofree char *sum =
        g_compute_checksum_for_data(G_CHECKSUM_SHA256, (const guchar *)file.bytes + skipped, file.length - skipped);
    return g_strconcat(sum, "  ", file.name, "\n", NULL);
}

void gg_checksums_add(GString *checksums, gg_new_file file) {
    g_autofree char *line = line_of(file);
    g_string_append(checksums, line);
}

bool gg_checksums_match(const char *checksums, gg_new_file file) {
    g_autofree char *line = line_of(file);
    return strstr(checksums, line) != NULL;
}

static const char *name_in(const char *line) {
    return strlen(line) > NAME_COLUMN ? line + NAME_COLUMN : "";
}

GStrv gg_checksums_names(const char *checksums) {
    g_autoptr(GStrvBuilder) names = g_strv_builder_new();
    g_auto(GStrv) lines = g_strsplit(checksums, "\n", -1);
    for (char **line = lines; *line; line++)
        if (*name_in(*line))
            g_strv_builder_add(names, name_in(*line));
    return g_strv_builder_end(names);
}

static char *checksums_in(const char *folder) {
    g_autofree char *path = g_build_filename(folder, GG_CHECKSUMS_FILE, NULL);
    return gg_disk_read(AT_FDCWD, path, NULL) ?: g_strdup("");
}

static bool put_checksums(const char *folder, const char *checksums, gg_error *error) {
    return gg_disk_replace(folder, GG_CHECKSUMS_FILE, checksums, strlen(checksums), error);
}

typedef enum { FILE_ABSENT, FILE_EQUAL, FILE_OURS, FILE_USERS } file_state;

/* Compares what is there with `file`, whose bytes may be NULL, and with the folder's checksums. */
static file_state state_of(const char *folder, const char *checksums, gg_new_file file) {
    g_autofree char *path = g_build_filename(folder, file.name, NULL);
    struct stat status;
    if (lstat(path, &status) != 0)
        return FILE_ABSENT;
    gg_new_file present = {file.name};
    g_autofree char *bytes = S_ISREG(status.st_mode) ? gg_disk_read(AT_FDCWD, path, &present.length) : NULL;
    if (!(present.bytes = bytes))
        return FILE_USERS;
    if (file.bytes && present.length == file.length && memcmp(bytes, file.bytes, file.length) == 0)
        return FILE_EQUAL;
    return gg_checksums_match(checksums, present) ? FILE_OURS : FILE_USERS;
}

/* summary.csv becomes summary-1.csv, or the first such name that is free. */
static bool move_aside(const char *folder, const char *name, const char *aside, GString *notes, gg_error *error) {
    g_autofree char *path = g_build_filename(folder, name, NULL);
    const char *ending = strrchr(name, '.') ?: name + strlen(name);
    for (int number = 1;; number++) {
        g_autofree char *target = g_strdup_printf("%s/%.*s-%d%s", aside, (int)(ending - name), name, number, ending);
        if (gg_disk_exists(target))
            continue;
        g_string_append_printf(notes, "%s may hold changes of yours, so it is kept as %s\n", path, target);
        return gg_disk_move(path, target, error);
    }
}

static int by_name(const void *a, const void *b) {
    return strcmp(name_in(*(char *const *)a), name_in(*(char *const *)b));
}

/* The checksums with `line` as the only one for its name, sorted so that the order of writing leaves no trace. */
static char *with_line(const char *checksums, const char *name, const char *line) {
    g_autofree char *both = g_strconcat(line, checksums, NULL);
    g_auto(GStrv) lines = g_strsplit(both, "\n", -1);
    g_autoptr(GPtrArray) kept = g_ptr_array_new();
    for (char **one = lines; *one; one++)
        if (**one && (one == lines || strcmp(name_in(*one), name) != 0))
            g_ptr_array_add(kept, *one);
    g_ptr_array_sort(kept, by_name);
    g_ptr_array_add(kept, "");
    g_ptr_array_add(kept, NULL);
    return g_strjoinv("\n", (char **)kept->pdata);
}

bool gg_owned_put(const char *folder, gg_new_file file, const char *aside, GString *notes, gg_error *error) {
    g_autofree char *before = checksums_in(folder), *line = line_of(file);
    g_autofree char *after = with_line(before, file.name, line), *both = g_strconcat(line, before, NULL);
    file_state state = state_of(folder, before, file);
    if (state == FILE_USERS && !move_aside(folder, file.name, aside, notes, error))
        return false;
    /* While the file is replaced both versions count as ours, so an interruption disowns neither. */
    const char *meanwhile = state == FILE_EQUAL ? before : state == FILE_OURS ? both : after;
    if (state != FILE_EQUAL && !(put_checksums(folder, meanwhile, error) &&
                                 gg_disk_replace(folder, file.name, file.bytes, file.length, error)))
        return false;
    return strcmp(meanwhile, after) == 0 || put_checksums(folder, after, error);
}

/* Deletes the files that match `checksums`, except those that `kept` names. */
static void remove_ours(const char *folder, const char *checksums, const char *kept) {
    g_auto(GStrv) names = gg_checksums_names(checksums);
    g_auto(GStrv) kept_names = gg_checksums_names(kept);
    for (char **name = names; *name; name++) {
        g_autofree char *path = g_build_filename(folder, *name, NULL);
        if (!strchr(*name, '/') && !g_strv_contains((const char *const *)kept_names, *name) &&
            state_of(folder, checksums, (gg_new_file){*name}) == FILE_OURS)
            unlink(path);
    }
}

void gg_owned_remove(const char *folder) {
    if (!gg_disk_is_folder(folder))
        return;
    g_autofree char *checksums = checksums_in(folder), *path = g_build_filename(folder, GG_CHECKSUMS_FILE, NULL);
    remove_ours(folder, checksums, "");
    unlink(path);
    rmdir(folder);
}

bool gg_owned_put_figures(const char *folder, const GArray *files, GString *notes, gg_error *error) {
    g_autofree char *figures = g_build_filename(folder, "figures", NULL), *before = checksums_in(figures);
    g_autoptr(GString) after = g_string_new(NULL);
    for (guint i = 0; i < files->len; i++)
        gg_checksums_add(after, g_array_index(files, gg_new_file, i));
    g_autofree char *both = g_strconcat(before, after->str, NULL);
    if (!put_checksums(figures, both, error))
        return false;
    for (guint i = 0; i < files->len; i++) {
        gg_new_file file = g_array_index(files, gg_new_file, i);
        file_state state = state_of(figures, before, file);
        if (state == FILE_USERS)
            g_string_append_printf(notes, "figures/%s was changed by you, so it is kept; delete it to get a new one\n",
                                   file.name);
        else if (state != FILE_EQUAL && !gg_disk_replace(figures, file.name, file.bytes, file.length, error))
            return false;
    }
    remove_ours(figures, before, after->str);
    return put_checksums(figures, after->str, error);
}

bool gg_owned_put_page(const char *folder, const GString *page, GString *notes, gg_error *error) {
    g_autofree char *path = g_build_filename(folder, "report.html", NULL),
                    *present = gg_disk_read(AT_FDCWD, path, NULL);
    g_autofree char *aside = g_build_filename(folder, "previous", NULL);
    if (present && *present && !strstr(present, PAGE_MARK))
        return gg_fail_in(error, path, 0, 0, "was not written by gossipgrid; move it away to get the report");
    return gg_owned_put(folder, (gg_new_file){"report.html", page->str, page->len}, aside, notes, error);
}
