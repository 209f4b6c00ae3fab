/* A study's resolved scenario and its manifest. */
#ifndef GG_STUDY_RESOLVE_H
#define GG_STUDY_RESOLVE_H

#include "study/validation.h"

/* Returns the text of scenario.yaml: the settings with their defaults, and with absolute paths. It lives as long as the
 * validation. Resolving the resolved scenario gives the same again. */
const char *gg_resolve_scenario(const gg_validation *validation, gg_error *error);

/* Returns the study's manifest. It reads every input file, for the keys of the cells. */
gg_manifest *gg_resolve_manifest(const gg_study *study, const gg_validation *validation, bool packed, gg_error *error);

#endif
