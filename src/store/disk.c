#include "store/disk.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "base/error.h"

bool gg_disk_exists(const char *path) {
    struct stat status;
    return lstat(path, &status) == 0;
}

bool gg_disk_is_folder(const char *path) {
    struct stat status;
    return lstat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

bool gg_disk_is_same(const char *first, const char *second) {
    struct stat a, b;
    return stat(first, &a) == 0 && stat(second, &b) == 0 && a.st_dev == b.st_dev && a.st_ino == b.st_ino;
}

static char *read_all(int file, size_t *length) {
    struct stat status;
    if (fstat(file, &status) != 0)
        return NULL;
    errno = EINVAL;
    g_autofree char *bytes = S_ISREG(status.st_mode) ? g_try_malloc((size_t)status.st_size + 1) : NULL;
    size_t filled = 0;
    for (ssize_t count = 1; bytes && count != 0 && filled < (size_t)status.st_size; filled += (size_t)MAX(count, 0))
        if ((count = read(file, bytes + filled, (size_t)status.st_size - filled)) < 0 && errno != EINTR)
            return NULL;
    if (bytes)
        bytes[filled] = '\0';
    if (length)
        *length = filled;
    return g_steal_pointer(&bytes);
}

char *gg_disk_read(int base, const char *path, size_t *length) {
    /* Without O_NONBLOCK, opening a named pipe would wait for a writer. */
    int file = openat(base, path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (file < 0)
        return NULL;
    char *bytes = read_all(file, length);
    int cause = errno;
    close(file);
    errno = cause;
    return bytes;
}

static int by_name(const void *a, const void *b) {
    return strcmp(*(char *const *)a, *(char *const *)b);
}

GPtrArray *gg_disk_list_at(int base, const char *folder) {
    GPtrArray *names = g_ptr_array_new_with_free_func(g_free);
    struct dirent **entries = NULL;
    int count = scandirat(base, folder, &entries, NULL, NULL);
    for (int i = 0; i < count; i++) {
        if (strcmp(entries[i]->d_name, ".") != 0 && strcmp(entries[i]->d_name, "..") != 0)
            g_ptr_array_add(names, g_strdup(entries[i]->d_name));
        free(entries[i]);
    }
    free(entries);
    g_ptr_array_sort(names, by_name);
    return names;
}

GPtrArray *gg_disk_list(const char *folder) {
    return gg_disk_list_at(AT_FDCWD, folder);
}

bool gg_disk_fail(const char *verb, const char *path, gg_error *error) {
    bool full = errno == ENOSPC || errno == EDQUOT || errno == EFBIG;
    return gg_fail(error, GG_FAILURE, "cannot %s %s: %s%s", verb, path, g_strerror(errno),
                   full ? "; make room, and the same command will finish what is missing" : "");
}

bool gg_disk_append(int file, const char *bytes, size_t length) {
    for (size_t done = 0; done < length;) {
        ssize_t count = write(file, bytes + done, length - done);
        if (count < 0 && errno != EINTR)
            return false;
        done += (size_t)MAX(count, 0);
    }
    return true;
}

/* Failures are reported under the name `shown`. */
static bool write_file(const char *path, const char *shown, const char *bytes, size_t length, gg_error *error) {
    int file = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_NOFOLLOW | O_CLOEXEC, 0666);
    if (file < 0)
        return gg_disk_fail("write", shown, error);
    bool written = gg_disk_append(file, bytes, length) || gg_disk_fail("write", shown, error);
    return (close(file) == 0 || gg_disk_fail("write", shown, error)) && written;
}

bool gg_disk_write(const char *folder, const char *name, const char *bytes, size_t length, gg_error *error) {
    g_autofree char *path = g_build_filename(folder, name, NULL);
    return write_file(path, path, bytes, length, error);
}

bool gg_disk_replace(const char *folder, const char *name, const char *bytes, size_t length, gg_error *error) {
    g_autofree char *draft = g_build_filename(folder, GG_DRAFT_FILE, NULL);
    g_autofree char *path = g_build_filename(folder, name, NULL);
    if (gg_disk_make_folder(folder, error) && write_file(draft, path, bytes, length, error) &&
        gg_disk_move(draft, path, error))
        return true;
    unlink(draft);
    return false;
}

bool gg_disk_make_folder(const char *path, gg_error *error) {
    return g_mkdir_with_parents(path, 0777) == 0 || gg_disk_fail("create", path, error);
}

bool gg_disk_move(const char *from, const char *to, gg_error *error) {
    if (rename(from, to) == 0)
        return true;
    g_autofree char *parent = errno == ENOENT ? g_path_get_dirname(to) : NULL;
    return (parent && gg_disk_make_folder(parent, error) && rename(from, to) == 0) || gg_disk_fail("write", to, error);
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *place) {
    (void)status, (void)type, (void)place;
    return remove(path);
}

bool gg_disk_remove_tree(const char *path) {
    return nftw(path, remove_entry, 16, FTW_DEPTH | FTW_PHYS | FTW_MOUNT) == 0 || errno == ENOENT;
}
