#include "algorithms/toolkit/federation.h"

#include <math.h>

#include "algorithms/toolkit/aggregate.h"

bool gg_federation_setup(gg_setup *setup, gg_federation *s, const gg_team *team, gg_step_rule *rule, int vectors,
                         gg_layout *layout) {
    if (team->problem->traits & GG_PROBLEM_JOINT)
        return gg_setup_reject(setup, "kind",
                               "shared rollouts need all agents together in every round, but clients work only when "
                               "the server asks; use private rollouts, or centralized");
    if (s->clients != GG_INT_NONE && s->clients > team->problem->agents)
        return gg_setup_reject(setup, "clients", "there are only %d agents to draw clients from",
                               team->problem->agents);
    layout->state = vectors * team->problem->size;
    layout->state_per_in = 1 + layout->message; /* a record */
    return gg_step_setup(setup, &s->step, team, rule, layout);
}

bool gg_federation_setup_averaging(gg_setup *setup, gg_federation *s, const gg_team *team, int vectors,
                                   gg_layout *layout) {
    team->aggregation->is_taken = true;
    /* Sampled clients make the mean noisy, as sampled rows do. */
    s->step.always_decays = s->clients < team->problem->agents;
    return gg_federation_setup(setup, s, team, gg_rule_descent, vectors, layout);
}

void gg_federation_plan(gg_agent *agent, gg_step_plan *plan) {
    if (!((const gg_federation_memory *)agent->memory)->has_model)
        plan->gradients = 0;
}

/* Each candidate is taken with the chance (still wanted) / (still left), which makes all samples equally likely. */
void gg_federation_sample(gg_agent *server, int64_t count) {
    int left = 0;
    for (int slot = 0; slot < server->out_degree; slot++) {
        server->send[slot] = server->send[slot] && gg_server_reaches(server, slot);
        left += server->send[slot];
    }
    if (left == 0)
        server->plan->wait = GG_WAIT_ANY; /* so that time passes */
    gg_random random = gg_agent_random(server);
    for (int slot = 0; slot < server->out_degree; slot++) {
        if (server->send[slot]) {
            server->send[slot] = count >= left || (count > 0 && gg_random_below(&random, left) < count);
            count -= server->send[slot];
            left--;
        }
        server->await[slot] = server->send[slot];
    }
}

bool gg_federation_train(gg_agent *client, const double *correction) {
    const gg_federation *s = client->settings;
    gg_federation_memory *memory = client->memory;
    double *y = gg_agent_vector(client, GG_FEDERATION_MOVE),
           *direction = gg_agent_vector(client, GG_FEDERATION_SCRATCH);
    client->send[0] &= memory->has_model;
    if (!memory->has_model)
        return false;
    memory->has_model = false;
    gg_server_follow_round(client);
    gg_vector_copy(client->size, client->x, y);
    for (int64_t taken = 0; taken < s->step.local_steps; taken++) {
        gg_agent_gradient(client, y, direction);
        if (correction)
            gg_vector_add(client->size, 1, correction, direction);
        for (int i = 0; s->proximal > 0 && i < client->size; i++)
            direction[i] += s->proximal * (y[i] - client->x[i]);
        gg_step_take(&s->step, client, direction, y);
    }
    gg_vector_add(client->size, -1, client->x, y);
    return true;
}

void gg_federation_compute(gg_agent *agent) {
    if (agent->is_server)
        gg_federation_sample(agent, ((const gg_federation *)agent->settings)->clients);
    else
        gg_federation_train(agent, NULL);
}

void gg_federation_write(gg_agent *agent, int slot, double *message) {
    (void)slot;
    gg_vector_copy(agent->size, agent->is_server ? agent->x : gg_agent_vector(agent, GG_FEDERATION_MOVE), message);
}

gg_client_record *gg_federation_record(const gg_agent *server, int slot, int vectors) {
    return (gg_client_record *)(server->in_state + (size_t)slot * (1 + (size_t)vectors * (size_t)server->size));
}

void gg_federation_receive(gg_agent *agent, int slot, const double *message) {
    gg_federation_memory *memory = agent->memory;
    if (!agent->is_server) {
        gg_vector_copy(agent->size, message, agent->x);
        memory->has_model = true;
    } else if (!gg_server_is_late(agent)) {
        gg_client_record *record = gg_federation_record(agent, slot, 1);
        gg_vector_copy(agent->size, message, record->move);
        record->update = memory->updates + 1;
    }
}

bool gg_federation_average(gg_agent *server, int vectors) {
    gg_aggregation *aggregation = server->team->aggregation;
    double *mean = gg_agent_vector(server, GG_FEDERATION_MOVE);
    for (int slot = 0; slot < server->in_degree; slot++) {
        const gg_client_record *record = gg_federation_record(server, slot, vectors);
        if (record->update == ((const gg_federation_memory *)server->memory)->updates + 1)
            gg_aggregation_add(aggregation, record->move, 1);
    }
    if (aggregation->count == 0)
        return false;
    gg_vector_scale(aggregation->count, 1.0 / aggregation->count, aggregation->weights, aggregation->weights);
    memset(mean, 0, (size_t)server->size * sizeof *mean);
    gg_aggregation_finish(aggregation, server->size, mean, mean);
    return true;
}

void gg_federation_close(gg_agent *server) {
    ((gg_federation_memory *)server->memory)->updates++;
    if (server->plan->wait == GG_WAIT_ALL)
        gg_server_publish(server);
}

void gg_federation_finish(gg_agent *agent) {
    const gg_federation *s = agent->settings;
    if (!agent->is_server)
        return;
    if (gg_federation_average(agent, 1))
        gg_vector_add(agent->size, s->server_step, gg_agent_vector(agent, GG_FEDERATION_MOVE), agent->x);
    gg_federation_close(agent);
}
