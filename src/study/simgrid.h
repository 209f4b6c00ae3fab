/* SimGrid's own command-line options, one setting in each. */
#ifndef GG_STUDY_SIMGRID_H
#define GG_STUDY_SIMGRID_H

#include <glib.h>
#include <stdbool.h>

bool gg_simgrid_traces(const GPtrArray *options);

/* The file that the options name for the Paje trace, or NULL. */
const char *gg_simgrid_trace_file(const GPtrArray *options);

/* The options as a NULL-terminated list, or NULL for none. Any trace goes to `trace_file`, unless that is NULL. */
GStrv gg_simgrid_arguments(const GPtrArray *options, const char *trace_file);

#endif
