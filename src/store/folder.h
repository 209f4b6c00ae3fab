/* A result folder that several commands may use at once. Whatever has its final name there is whole. */
#ifndef GG_STORE_FOLDER_H
#define GG_STORE_FOLDER_H

#include "store/store.h"

typedef struct gg_folder gg_folder;

/* Makes `path` the folder of the study with this study.json and scenario.yaml. Another study's results are
 * moved to previous/, unless one of the `inputs` (paths) is among them. Files that are not ours are left alone. */
gg_folder *gg_folder_open(const char *path, const json_t *manifest, const char *yaml, const GPtrArray *inputs,
                          bool replace, GString *notes, gg_error *error);
/* Opens the folder for the study that it holds. */
gg_folder *gg_folder_reopen(const char *path, gg_error *error);
void gg_folder_close(gg_folder *folder);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(gg_folder, gg_folder_close)

/* Waits until no other command writes the summary or the report, and keeps them out until the folder is closed. */
bool gg_folder_hold(gg_folder *folder, gg_error *error);

/* Replaces one of the study's own files. */
bool gg_folder_put(const gg_folder *folder, const char *name, const char *text, size_t length, gg_error *error);

/* A run's files are written into a draft, which is a new folder, and then published together. */
char *gg_folder_draft(const gg_folder *folder, int run, gg_error *error);
bool gg_folder_publish(const gg_folder *folder, const char *draft, int run, gg_error *error);

#endif
