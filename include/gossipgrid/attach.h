/* Running a scenario's agents inside your own SimGrid program, beside your own actors. */
#ifndef GOSSIPGRID_ATTACH_H
#define GOSSIPGRID_ATTACH_H

#include "gossipgrid/gossipgrid.h"

GG_BEGIN_C

typedef struct gg_attachment gg_attachment;

/* Zero is the default of every field, and NULL may stand for the whole. */
typedef struct gg_attach_options {
    /* Agent i runs on hosts[i % host_count]; with none, on the scenario's deployment or else on all hosts in turn. */
    const char *const *hosts;
    int host_count;
    int run; /* which run, if the scenario has several */
    void *context;
    void (*on_sample)(void *context, const gg_sample *sample); /* each row of the trace; it must not block */
    void (*on_note)(void *context, const char *note);
} gg_attach_options;

/* Starts the agents as actors of the caller's engine, whose platform must be complete. It changes no setting and no
 * host, and starts no process. Times count from this call. The scenario may be freed afterwards. */
GG_API gg_attachment *gg_attach(const gg_scenario *scenario, const gg_attach_options *options, gg_error *error);

/* The network model in force, such as "LV08". SimGrid's default one multiplies latencies by 13. */
GG_API const char *gg_attachment_network_model(const gg_attachment *attachment);

/* Whether the agents have stopped. Background actors can test this to know when to stop too. */
GG_API bool gg_attachment_ended(const gg_attachment *attachment);

/* Ends the run if it is still going, and frees the attachment. The results hold one run, numbered 0. */
GG_API gg_results *gg_detach(gg_attachment *attachment);

GG_END_C

#endif
