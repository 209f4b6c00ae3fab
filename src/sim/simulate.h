/* Running a model on SimGrid. */
#ifndef GG_SIM_SIMULATE_H
#define GG_SIM_SIMULATE_H

#include "sim/model.h"

typedef struct gg_hooks {
    /* Called for each row of the trace; may be NULL. `progress` estimates the share of the run that is done. */
    void (*on_sample)(void *context, const gg_sample *sample, double progress);
    void *context;
    const char *const *simgrid_arguments; /* --cfg= and --log= options, NULL-terminated; may be NULL */
} gg_hooks;

/* Creates the process's one engine and runs the model to its end, so call it in a forked child, and leave that with
 * gg_child_exit. `output` receives the facts of result.json and the run's other files. */
bool gg_simulate(gg_model *model, const gg_hooks *hooks, gg_output *output, gg_error *error);

typedef struct gg_sim gg_sim;

/* Starts the agents of an `attached` model as actors of the engine that the caller made. Agent i runs on
 * hosts[i % host_count]; with no hosts, on the scenario's deployment or else round-robin. Times count from this call.
 */
gg_sim *gg_sim_attach(gg_model *model, const char *const *hosts, int host_count, const gg_hooks *hooks,
                      gg_error *error);

/* Whether the run has ended, and its actors with it. */
bool gg_sim_ended(const gg_sim *sim);

/* Ends the run if it is still going, reports as gg_simulate does (`output` may be NULL), and frees `sim`. */
void gg_sim_finish(gg_sim *sim, gg_output *output);

/* The network model of the caller's engine, such as "LV08". */
const char *gg_sim_network_model(void);

#endif
