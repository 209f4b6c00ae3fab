#include "algorithms/toolkit/steps.h"

#include <math.h>
#include <string.h>

/* A request goes to whom the agent chooses, so nobody else waits for it. */
static void plan_request(gg_agent *agent, gg_step_plan *plan) {
    (void)agent;
    plan->wait = GG_WAIT_REPLIES;
    plan->notifies = false;
}

static void plan_around_server(gg_agent *agent, gg_step_plan *plan) {
    if (!agent->is_server) {
        plan->patience = 2; /* the answer may come only after the server's own timeout */
        return;
    }
    plan->gradients = 0;
    plan->waits_first = true;
    /* A server computes in no time, so it must always wait for someone, even when all its agents seem dead. */
    if (agent->team->asynchronous || !memchr(agent->alive, true, (size_t)agent->in_degree)) {
        plan->wait = GG_WAIT_ANY;
        plan->patience = INFINITY;
    }
    /* Without common rounds it answers each agent in that agent's own. */
    plan->answers = agent->team->asynchronous;
    plan->notifies = !plan->answers;
}

static void plan_request_to_server(gg_agent *agent, gg_step_plan *plan) {
    plan_request(agent, plan);
    plan_around_server(agent, plan);
}

static void plan_led_by_server(gg_agent *agent, gg_step_plan *plan) {
    plan->notifies = false;
    if (agent->is_server) {
        plan->gradients = 0;
        return;
    }
    plan->answers = true;
    plan->wait = GG_WAIT_ANY;
    plan->patience = INFINITY;
}

gg_plan_function *gg_steps_preset(unsigned traits) {
    if ((traits & GG_SERVER_LEADS) == GG_SERVER_LEADS)
        return plan_led_by_server;
    if (traits & GG_SERVER)
        return traits & GG_REPLIES ? plan_request_to_server : plan_around_server;
    return traits & GG_REPLIES ? plan_request : NULL;
}
