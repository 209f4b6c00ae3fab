/* Running a model on SimGrid. */
#ifndef GG_RUN_SIMULATE_H
#define GG_RUN_SIMULATE_H

#include "model/model.h"

typedef struct gg_hooks {
    /* Called for each row of the trace; may be NULL. `progress` estimates the share of the run that is done. */
    void (*on_sample)(void *context, const gg_sample *sample, double progress);
    void *context;
    const char *const *simgrid_arguments; /* --cfg= and --log= options, NULL-terminated; may be NULL */
} gg_hooks;

/* Tunes the model, and runs it to its end on the process's one engine, so call it in a forked child. `output` receives
 * the facts of result.json and the run's other files. */
bool gg_simulate(gg_model *model, const gg_hooks *hooks, gg_output *output, gg_error *error);

typedef struct gg_simulation gg_simulation;

/* Starts the agents as actors of the caller's engine, on which the model was built. Times count from this call. */
gg_simulation *gg_simulation_attach(gg_model *model, const gg_hooks *hooks);

/* Whether the run has ended, and its actors with it. */
bool gg_simulation_has_ended(const gg_simulation *simulation);

/* Ends the run if it is still going, reports as gg_simulate does (`output` may be NULL), and frees `simulation`. */
void gg_simulation_finish(gg_simulation *self, gg_output *output);

/* The network model of the engine, such as "LV08". */
const char *gg_simulation_network_model(void);

#endif
