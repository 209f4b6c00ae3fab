/* Writing in a result folder, which several commands may use at once. Whatever has its final name there is whole. */
#ifndef GG_STORE_FOLDER_H
#define GG_STORE_FOLDER_H

#include "store/store.h"

typedef struct gg_folder gg_folder;

/* Opens a folder, which need not exist yet, and takes the turn: other commands wait until gg_folder_share or
 * gg_folder_close. Refuses a folder that is no result folder but has files with our names. */
gg_folder *gg_folder_open(const char *path, gg_error *error);
/* The same for a folder that gets only a summary and a report. It refuses a result folder, and the files of others. */
gg_folder *gg_folder_open_for_report(const char *path, gg_error *error);
void gg_folder_close(gg_folder *folder);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(gg_folder, gg_folder_close)

/* Returns the folder as the user named it. */
const char *gg_folder_path(const gg_folder *folder);

/* Returns the lines for the user that have gathered. The caller shows them and empties the text. */
GString *gg_folder_notes(const gg_folder *folder);

/* Gives up the turn, so that other commands may work on the same study. */
bool gg_folder_share(gg_folder *folder, gg_error *error);

/* Waits for the turn again, and closes this command's pack. */
bool gg_folder_hold(gg_folder *folder, gg_error *error);

/* Whether no other command uses the folder. It needs the turn. */
bool gg_folder_is_alone(const gg_folder *folder);

/* Replaces one of the study's own files, as gg_owned_put does. It needs the turn. */
bool gg_folder_put(const gg_folder *folder, const char *name, const char *text, size_t length, gg_error *error);

/* Makes and returns an empty folder, as an absolute path, in which SimGrid may write files for a run. */
char *gg_folder_draft(const gg_folder *folder, int run, gg_error *error);

/* Makes `files` the folder runs/N, along with what is in the run's draft if `draft` is not NULL. Where the run is there
 * already, the user's files stay, and those that are in the way move to previous/. */
bool gg_folder_put_run(gg_folder *folder, int run, const gg_run_files *files, const char *draft, gg_error *error);

/* Whether runs/N exists. Its files would hide the run's record in a pack. */
bool gg_folder_has_run_folder(const gg_folder *folder, int run);

/* Appends records to this command's pack. Only the process that opened the folder may do so. */
bool gg_folder_put_records(gg_folder *folder, const char *records, size_t length, gg_error *error);

/* Stores a run in the form that the study has: as a folder, or as a record that is thinned unless the run is one of
 * those that stay whole. `files` takes the run's number, and may be thinned. */
bool gg_folder_import(gg_folder *folder, const gg_manifest *study, int run, gg_run_files *files, gg_error *error);

/* The names at the top of a result folder that are ours, ended by NULL. */
extern const char *const gg_folder_names[];

#endif
