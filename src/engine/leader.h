/* A server that leads (GG_SERVER_LEADS): its model stands for every agent's, and its updates are the rounds. */
#ifndef GG_ENGINE_LEADER_H
#define GG_ENGINE_LEADER_H

#include "engine/stepper.h"

/* Takes over the context's points, and serves the gg_server_ functions of algorithm.h for the rest of the run. */
void gg_leader_start(gg_context *context, gg_member *members, gg_inboxes *inboxes, gg_stepper *stepper);

#endif
