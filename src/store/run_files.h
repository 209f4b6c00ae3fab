/* All the files of one run, in memory on their way into a folder or a pack. */
#ifndef GG_STORE_RUN_FILES_H
#define GG_STORE_RUN_FILES_H

#include "base/arena.h"
#include "store/owned.h"

#define GG_RESULT_FILE "result.json"

typedef struct gg_run_files {
    gg_arena *arena; /* for the names and bytes that nothing else owns */
    GArray *ours;    /* of gg_new_file */
    GArray *others;  /* of gg_new_file: copies of files that may be the user's, and so never become ours */
    bool failed;     /* the run's status is "failed" */
    bool thinned;    /* see gg_run_files_thin */
} gg_run_files;

gg_run_files *gg_run_files_new(void);
void gg_run_files_free(gg_run_files *files);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(gg_run_files, gg_run_files_free)

/* Returns the file of this name, or NULL. */
gg_new_file *gg_run_files_find(const gg_run_files *files, const char *name);

/* Gives result.json another run's number. */
void gg_run_files_renumber(gg_run_files *files, int run);

/* Keeps only result.json, and at most 32 evenly spaced rows of trace.csv with the first and the last among them. */
void gg_run_files_thin(gg_run_files *files);

/* Drops the files of the replay. */
void gg_run_files_drop_replay(gg_run_files *files);

/* Returns the position in a result.json at which the run's number ends, or 0 if it does not start with one. */
size_t gg_result_number_end(const char *bytes, size_t length);

/* The tables that every run writes unless it fails, ended by NULL. */
extern const char *const gg_run_tables[];

/* Whether runs of any study may write a file of this name. */
bool gg_run_file_is_standard(const char *name);

#endif
