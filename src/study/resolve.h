/* A study's resolved scenario and its identity. */
#ifndef GG_STUDY_RESOLVE_H
#define GG_STUDY_RESOLVE_H

#include "study/validation.h"

typedef struct gg_resolved {
    const char *yaml;
    /* Of the settings, the contents of input files and plug-ins, and the version; not of where any file lies. */
    const char *fingerprint;
} gg_resolved;

/* The texts live as long as the validation. Resolving the resolved scenario gives the same again. */
bool gg_resolve(const gg_study *study, const gg_validation *validation, gg_resolved *resolved, gg_error *error);

/* The linker's hash of the library's code, so that a changed algorithm is not answered with stored results. */
char *gg_build_identity(void);

#endif
