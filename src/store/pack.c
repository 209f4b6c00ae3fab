#include "store/pack.h"

#include <fcntl.h>
#include <string.h>
#include <unistd.h>
#include <zlib.h>

#include "base/error.h"
#include "store/disk.h"

#define MAGIC "GGR1"
#define JOINED_NAME "runs.pack"
#define PART_PREFIX "runs-"
#define ENDING ".pack"

enum { FLAG_FAILED = 1, FLAG_THINNED = 2 };

/* The numbers are little-endian. */
typedef struct {
    char magic[4];
    uint32_t run, flags, length, unpacked_length;
    uint32_t check; /* the CRC-32 of the fields above; zlib checks the rest of the record */
} header;

struct gg_pack_index {
    int runs;
    gg_pack_record *records; /* per run */
    GPtrArray *packs;        /* of GMappedFile */
};

static uint32_t check_of(const header *head) {
    return GUINT32_TO_LE((uint32_t)crc32(0, (const Bytef *)head, offsetof(header, check)));
}

void gg_pack_copy(GString *pack, int run, const gg_pack_record *record) {
    uint32_t flags = (record->failed ? FLAG_FAILED : 0) | (record->thinned ? FLAG_THINNED : 0);
    header head = {MAGIC, GUINT32_TO_LE((uint32_t)run), GUINT32_TO_LE(flags), GUINT32_TO_LE(record->length),
                   GUINT32_TO_LE(record->unpacked_length)};
    head.check = check_of(&head);
    g_string_append_len(pack, (const char *)&head, sizeof head);
    g_string_append_len(pack, record->bytes, record->length);
}

static void append_files(GString *plain, const GArray *files) {
    for (guint i = 0; i < files->len; i++) {
        const gg_new_file *file = &g_array_index(files, gg_new_file, i);
        g_string_append_printf(plain, "%zu %s\n", file->length, file->name);
        g_string_append_len(plain, file->bytes, (gssize)file->length);
    }
}

bool gg_pack_encode(GString *pack, int run, gg_run_files *files) {
    g_autoptr(GString) plain = g_string_new(NULL);
    /* Only the header has the number, so that a record can take another without being unpacked. */
    gg_run_files_renumber(files, 0);
    append_files(plain, files->ours);
    append_files(plain, files->others);
    gg_run_files_renumber(files, run);
    uLongf length = compressBound(plain->len);
    if (length > G_MAXUINT32)
        return false;
    g_autofree char *bytes = g_malloc(length);
    if (compress2((Bytef *)bytes, &length, (const Bytef *)plain->str, plain->len, Z_BEST_SPEED) != Z_OK)
        return false;
    gg_pack_copy(pack, run,
                 &(gg_pack_record){bytes, (uint32_t)length, (uint32_t)plain->len, files->failed, files->thinned});
    return true;
}

gg_run_files *gg_pack_decode(const gg_pack_record *record, int run) {
    g_autoptr(gg_run_files) files = gg_run_files_new();
    files->failed = record->failed;
    files->thinned = record->thinned;
    uLongf length = record->unpacked_length;
    char *plain = gg_arena_keep(files->arena, g_try_malloc(length + 1), g_free);
    if (!plain || uncompress((Bytef *)plain, &length, (const Bytef *)record->bytes, record->length) != Z_OK)
        return NULL;
    plain[length] = '\0';
    for (char *at = plain, *end = plain + length; at < end;) {
        char *space, *line_end = strchr(at, '\n');
        size_t size = g_ascii_strtoull(at, &space, 10);
        if (!line_end || space >= line_end || *space != ' ' || size > (size_t)(end - line_end - 1))
            return NULL;
        *line_end = '\0';
        if (strchr(space, '/'))
            return NULL;
        g_array_append_vals(files->ours, &(gg_new_file){space + 1, line_end + 1, size}, 1);
        at = line_end + 1 + size;
    }
    gg_run_files_renumber(files, run);
    return g_steal_pointer(&files);
}

static int worth_of(const gg_pack_record *record) {
    return !record->bytes ? 0 : record->failed ? 1 : record->thinned ? 2 : 3;
}

/* Reads the record at `*position` and moves past it. After a damaged header the search goes on at the next byte, so
 * that the later records are not lost. Returns false if no whole record follows. */
static bool next_record(GMappedFile *pack, size_t *position, uint32_t *run, gg_pack_record *record) {
    const char *bytes = g_mapped_file_get_contents(pack);
    size_t size = g_mapped_file_get_length(pack);
    for (size_t at = *position; size - at >= sizeof(header); at++) {
        header head;
        memcpy(&head, bytes + at, sizeof head);
        if (memcmp(head.magic, MAGIC, sizeof head.magic) != 0 || head.check != check_of(&head))
            continue;
        uint32_t flags = GUINT32_FROM_LE(head.flags);
        *run = GUINT32_FROM_LE(head.run);
        *record = (gg_pack_record){bytes + at + sizeof head, GUINT32_FROM_LE(head.length),
                                   GUINT32_FROM_LE(head.unpacked_length), flags & FLAG_FAILED, flags & FLAG_THINNED};
        if (record->length > size - at - sizeof head)
            return false;
        *position = at + sizeof head + record->length;
        return true;
    }
    return false;
}

static void index_records(gg_pack_index *index, GMappedFile *pack) {
    uint32_t run;
    gg_pack_record record;
    for (size_t position = 0; next_record(pack, &position, &run, &record);) {
        if (run >= (uint32_t)index->runs)
            continue;
        /* A run is there twice after a failure, or because its first record is damaged. */
        gg_pack_record *best = &index->records[run];
        g_autoptr(gg_run_files) sound = best->bytes ? gg_pack_decode(best, (int)run) : NULL;
        g_autoptr(gg_run_files) rival = sound ? gg_pack_decode(&record, (int)run) : NULL;
        if (!sound || (rival && worth_of(&record) >= worth_of(best)))
            *best = record;
    }
}

static GMappedFile *map_pack(const char *path, gg_error *error) {
    g_autoptr(GError) failure = NULL;
    GMappedFile *pack = g_mapped_file_new(path, FALSE, &failure);
    if (!pack)
        gg_fail(error, GG_FAILURE, "%s", failure->message);
    return pack;
}

/* Returns the paths of the files that have the name of a pack and start like one. */
static GPtrArray *packs_in(const char *runs_folder) {
    GPtrArray *paths = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) names = gg_disk_list(runs_folder);
    for (guint i = 0; i < names->len; i++) {
        const char *name = names->pdata[i];
        bool is_part = g_str_has_prefix(name, PART_PREFIX) && g_str_has_suffix(name, ENDING) &&
                       strlen(name) == strlen(PART_PREFIX "XXXXXX" ENDING);
        if (!is_part && strcmp(name, JOINED_NAME) != 0)
            continue;
        g_autofree char *path = g_build_filename(runs_folder, name, NULL);
        char start[4] = MAGIC;
        int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
        if (!is_part || (read(file, start, sizeof start) >= 0 && memcmp(start, MAGIC, sizeof start) == 0))
            g_ptr_array_add(paths, g_steal_pointer(&path));
        if (file >= 0)
            close(file);
    }
    return paths;
}

gg_pack_index *gg_pack_index_open(const char *runs_folder, int runs, gg_error *error) {
    g_autoptr(gg_pack_index) index = g_new(gg_pack_index, 1);
    *index = (gg_pack_index){runs, g_new0(gg_pack_record, runs),
                             g_ptr_array_new_with_free_func((GDestroyNotify)g_mapped_file_unref)};
    g_autoptr(GPtrArray) paths = packs_in(runs_folder);
    for (guint i = 0; i < paths->len; i++) {
        GMappedFile *pack = map_pack(paths->pdata[i], error);
        if (!pack)
            return NULL;
        g_ptr_array_add(index->packs, pack);
        index_records(index, pack);
    }
    return g_steal_pointer(&index);
}

void gg_pack_index_free(gg_pack_index *index) {
    g_ptr_array_unref(index->packs);
    g_free(index->records);
    g_free(index);
}

const gg_pack_record *gg_pack_index_find(const gg_pack_index *index, int run) {
    return index->records[run].bytes ? &index->records[run] : NULL;
}

bool gg_pack_append(gg_pack_writer *writer, const char *records, size_t length, gg_error *error) {
    if (writer->file < 0) {
        g_autofree char *path = g_build_filename(writer->runs_folder, PART_PREFIX "XXXXXX" ENDING, NULL);
        writer->file = g_mkstemp_full(path, O_WRONLY | O_CLOEXEC, 0666);
    }
    if (writer->file >= 0 && gg_disk_append(writer->file, records, length))
        return true;
    /* The file may now end in half a record, so nothing more goes into it. */
    gg_disk_fail("write in", writer->runs_folder, error);
    gg_pack_close(writer, error);
    return false;
}

bool gg_pack_close(gg_pack_writer *writer, gg_error *error) {
    bool closed = writer->file < 0 || close(writer->file) == 0 || gg_disk_fail("write in", writer->runs_folder, error);
    writer->file = -1;
    return closed;
}

/* Returns the length of a pack without any half record at its end. */
static size_t whole_length(GMappedFile *pack) {
    size_t position = 0;
    while (next_record(pack, &position, &(uint32_t){0}, &(gg_pack_record){0}))
        continue;
    return position;
}

/* Each part reaches the disk as a piece of the joined pack before it is deleted. */
static bool append_parts(const char *joined, const GPtrArray *paths, gg_error *error) {
    g_autoptr(GMappedFile) start = map_pack(joined, error);
    int file = start ? open(joined, O_WRONLY | O_APPEND | O_CLOEXEC) : -1;
    bool written = file >= 0 && ftruncate(file, (off_t)whole_length(start)) == 0;
    for (guint i = 0; written && i < paths->len; i++) {
        if (strcmp(paths->pdata[i], joined) == 0)
            continue;
        g_autoptr(GMappedFile) part = map_pack(paths->pdata[i], error);
        written = part && gg_disk_append(file, g_mapped_file_get_contents(part), whole_length(part)) &&
                  fsync(file) == 0 && unlink(paths->pdata[i]) == 0;
    }
    if (!written)
        gg_disk_fail("write", joined, error);
    if (file >= 0)
        close(file);
    return written;
}

bool gg_packs_join(const char *runs_folder, gg_error *error) {
    g_autoptr(GPtrArray) paths = packs_in(runs_folder);
    g_autofree char *joined = g_build_filename(runs_folder, JOINED_NAME, NULL);
    if (paths->len > 0 && !gg_disk_exists(joined)) {
        if (!gg_disk_move(paths->pdata[0], joined, error))
            return false;
        g_free(paths->pdata[0]);
        paths->pdata[0] = g_strdup(joined);
    }
    return paths->len <= 1 || append_parts(joined, paths, error);
}

void gg_packs_remove(const char *runs_folder) {
    g_autoptr(GPtrArray) paths = packs_in(runs_folder);
    for (guint i = 0; i < paths->len; i++)
        unlink(paths->pdata[i]);
}
