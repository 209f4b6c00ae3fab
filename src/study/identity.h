/* What makes a run the same as another: its settings, its seed, its inputs and the build. */
#ifndef GG_STUDY_IDENTITY_H
#define GG_STUDY_IDENTITY_H

#include "base/setup.h"
#include "study/study.h"

/* Describes what decides a run, apart from its seed and the build: a hash of the settings that it uses, given or by
 * default, and then the path of each of its input files and plug-ins, one a line. `tree` is what its model was built
 * from. Release the text with g_free. */
char *gg_run_describe(const gg_study *study, const gg_node *tree, const gg_binding *binding);

/* Gives each cell in a manifest's JSON its key, from the descriptions of its runs (per cell, a GPtrArray of texts), and
 * lists the inputs and the plug-ins with their SHA-256. No key depends on where a file lies. */
bool gg_manifest_add_keys(json_t *manifest, const gg_study *study, const GPtrArray *descriptions, gg_error *error);

/* Returns the linker's hash of the library's code, so that a changed algorithm is not answered with stored results. */
char *gg_build_identity(void);

#endif
