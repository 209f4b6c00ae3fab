/* Giving a result folder to a study: setting the study that it holds aside, and reusing stored runs.
 *
 * Every step leaves valid result folders, in which each finished run lies under its own study's number. So a command
 * that is killed loses nothing, and the next one carries on. */
#ifndef GG_STORE_ARRANGE_H
#define GG_STORE_ARRANGE_H

#include "store/folder.h"

typedef struct gg_arrangement {
    const gg_manifest *manifest;
    const char *scenario;    /* the text of scenario.yaml */
    const GPtrArray *inputs; /* the paths of files or folders that must stay where they are; may be NULL */
    bool replace;            /* delete the runs of the present study that the new one does not have */
    const char *difference;  /* how the new study differs from the present one, as a clause */
} gg_arrangement;

/* Makes the folder that of the arrangement's study, with each of its runs that the folder or previous/ holds. Another
 * study stays whole in previous/N, unless the new one has all its runs or replaces it. It needs the turn.
 * `present` is the study that the folder holds, or NULL. */
bool gg_folder_arrange(gg_folder *folder, const gg_store *present, const gg_arrangement *arrangement, gg_error *error);

#endif
