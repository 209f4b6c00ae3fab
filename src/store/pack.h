/* Packs: files under runs/ that hold many runs each, as records that are only ever appended. docs/results.md gives
 * their layout. A record that an interruption cut short is ignored. */
#ifndef GG_STORE_PACK_H
#define GG_STORE_PACK_H

#include "store/run_files.h"

/* One run in a pack. `bytes` is NULL for none. */
typedef struct gg_pack_record {
    const char *bytes; /* compressed */
    uint32_t length, unpacked_length;
    bool failed, thinned;
} gg_pack_record;

/* Appends the record of a run to `pack`. Returns false if its files exceed a record's limit of 4 GB. */
bool gg_pack_encode(GString *pack, int run, gg_run_files *files);

/* Appends a stored record to `pack`, as that of the run numbered `run`. */
void gg_pack_copy(GString *pack, int run, const gg_pack_record *record);

/* Returns the files of a record, as those of the run numbered `run`, or NULL if it is damaged. */
gg_run_files *gg_pack_decode(const gg_pack_record *record, int run);

/* The records of all packs in one folder. They stay readable after the packs are moved or deleted. */
typedef struct gg_pack_index gg_pack_index;

gg_pack_index *gg_pack_index_open(const char *runs_folder, int runs, gg_error *error);
void gg_pack_index_free(gg_pack_index *index);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(gg_pack_index, gg_pack_index_free)

/* Returns the best record of a run, or NULL: a result is better than a failure, and all files better than few. */
const gg_pack_record *gg_pack_index_find(const gg_pack_index *index, int run);

/* Joins the packs of a folder into one, with room for a copy of only one of them at a time. No other process may be
 * writing a pack there. */
bool gg_packs_join(const char *runs_folder, gg_error *error);

/* Deletes the packs of a folder. */
void gg_packs_remove(const char *runs_folder);

/* A pack that one process appends to. Its file is made when the first record comes. */
typedef struct gg_pack_writer {
    const char *runs_folder;
    int file; /* -1 until then */
} gg_pack_writer;

bool gg_pack_append(gg_pack_writer *writer, const char *records, size_t length, gg_error *error);
bool gg_pack_close(gg_pack_writer *writer, gg_error *error);

#endif
