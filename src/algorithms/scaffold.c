/* SCAFFOLD: federated averaging in which client i steps along grad f_i + c - c_i, from the server's x to y, and then
 *   c_i <- c_i - c + (x - y) / (K step).
 * The server's c is the mean of the c_i. Clients send c_i and not its change, so a lost message leaves no error. */
#include "algorithms/toolkit/federation.h"

/* CONTROL is c at the server and c_i at a client, whose CORRECTION is c - c_i. */
enum { CONTROL = GG_FEDERATION_VECTORS, CORRECTION, VECTORS };
enum { SENT_VECTORS = 2 }; /* the model or a move, and then the control */

static const gg_key keys[] = {{GG_STEP_KEY(gg_federation)},
                              {GG_SEVERAL_LOCAL_STEPS_KEY(gg_federation)},
                              {GG_CLIENTS_KEY},
                              {GG_SERVER_STEP_KEY},
                              {0}};

static bool setup(gg_setup *setup, void *settings, const gg_team *team, gg_layout *layout) {
    layout->message = SENT_VECTORS * team->problem->size;
    return gg_federation_setup(setup, settings, team, gg_rule_descent, VECTORS, layout);
}

static void compute(gg_agent *agent) {
    const gg_federation *s = agent->settings;
    double *control = gg_agent_vector(agent, CONTROL), *correction = gg_agent_vector(agent, CORRECTION);
    if (agent->is_server) {
        gg_federation_sample(agent, s->clients);
    } else if (gg_federation_train(agent, correction)) {
        gg_vector_scale(agent->size, -1, correction, control);
        gg_step_divide(&s->step, agent, -1, gg_agent_vector(agent, GG_FEDERATION_MOVE), control);
    }
}

static void write_message(gg_agent *agent, int slot, double *message) {
    gg_federation_write(agent, slot, message);
    gg_vector_copy(agent->size, gg_agent_vector(agent, CONTROL), message + agent->size);
}

/* A late move is of no use, but the control that comes with it is. */
static void receive(gg_agent *agent, int slot, const double *message) {
    if (agent->is_server) {
        gg_client_record *record = gg_federation_record(agent, slot, SENT_VECTORS);
        gg_vector_copy(SENT_VECTORS * agent->size, message, record->move);
        if (!gg_server_is_late(agent))
            record->update = ((const gg_federation_memory *)agent->memory)->updates + 1;
        return;
    }
    gg_federation_receive(agent, slot, message);
    gg_vector_copy(agent->size, message + agent->size, gg_agent_vector(agent, CORRECTION));
    gg_vector_add(agent->size, -1, gg_agent_vector(agent, CONTROL), gg_agent_vector(agent, CORRECTION));
}

/* Clients that cannot be reached are left out of c, so that the rest go to their own optimum. */
static void finish(gg_agent *agent) {
    const gg_federation *s = agent->settings;
    if (!agent->is_server)
        return;
    if (gg_federation_average(agent, SENT_VECTORS))
        gg_vector_add(agent->size, s->server_step, gg_agent_vector(agent, GG_FEDERATION_MOVE), agent->x);
    double *control = memset(gg_agent_vector(agent, CONTROL), 0, (size_t)agent->size * sizeof *control);
    int reached = 0;
    for (int slot = 0; slot < agent->in_degree; slot++)
        if (gg_server_reaches(agent, slot)) {
            gg_vector_add(agent->size, 1, gg_federation_record(agent, slot, SENT_VECTORS)->move + agent->size, control);
            reached++;
        }
    gg_vector_scale(agent->size, reached > 0 ? 1.0 / reached : 0, control, control);
    gg_federation_close(agent);
}

const gg_algorithm gg_algorithm_scaffold = {
    .name = "scaffold",
    .summary = "SCAFFOLD: federated averaging made exact by a correction of each client's drift",
    .traits = GG_SERVER_LEADS | GG_SAME_MESSAGE | GG_COVERS_LOSS,
    .keys = keys,
    .settings_size = sizeof(gg_federation),
    .memory_size = sizeof(gg_federation_memory),
    .setup = setup,
    .plan_step = gg_federation_plan,
    .compute = compute,
    .write = write_message,
    .receive = receive,
    .finish = finish,
    .describe = gg_step_describe,
    .divergence_advice = "lower algorithm.step or algorithm.server_step",
};
