/* Push-sum's column-stochastic matrix, which each sender makes from its own out-degree. */
#include <glib.h>
#include <math.h>
#include <stdlib.h>

#include "gossipgrid/toolkit.h"

enum { SETTLING_ROUNDS = 100 };

double gg_push_pace(const gg_team *team) {
    return 1 / gg_team_lag(team);
}

static int compare_nodes(const void *a, const void *b) {
    return *(const int *)a - *(const int *)b;
}

/* The position of `node` among ascending neighbours, or -1. On an undirected graph it is always the likely one. */
static int find_slot(const int *neighbours, int degree, int node, int likely) {
    if (likely < degree && neighbours[likely] == node)
        return likely;
    const int *found = bsearch(&node, neighbours, (size_t)degree, sizeof node, compare_nodes);
    return found ? (int)(found - neighbours) : -1;
}

int gg_push_slot_back(const gg_agent *agent, int slot) {
    return find_slot(agent->out, agent->out_degree, agent->in[slot], slot);
}

bool gg_push_reaches(const gg_agent *agent, int slot) {
    if (!agent->send[slot])
        return false;
    const int sender = find_slot(agent->in, agent->in_degree, agent->out[slot], slot);
    return sender < 0 || agent->alive[sender];
}

gg_shares gg_push_shares(const gg_agent *agent, double pace) {
    int recipients = 0;
    for (int slot = 0; slot < agent->out_degree; slot++)
        recipients += gg_push_reaches(agent, slot);
    double each = pace / (recipients + 1);
    return (gg_shares){1 - recipients * each, each};
}

void gg_push_masses(const gg_team *team, double *mass) {
    const gg_graph *graph = team->graph;
    g_autofree double *share = g_new(double, (size_t)graph->nodes);
    double change = 1;
    for (int i = 0; i < graph->nodes; i++)
        mass[i] = 1;
    for (int round = 0; round < SETTLING_ROUNDS && change > 1e-3; round++) {
        for (int i = 0; i < graph->nodes; i++)
            share[i] = mass[i] / (graph->out_start[i + 1] - graph->out_start[i] + 1);
        change = 0;
        for (int i = 0; i < graph->nodes; i++) {
            double held = share[i];
            for (int arc = graph->in_start[i]; arc < graph->in_start[i + 1]; arc++)
                held += share[graph->in_from[arc]];
            change = MAX(change, fabs(held / mass[i] - 1));
            mass[i] = held;
        }
    }
}

void gg_push_extremes(const gg_team *team, double *least, double *most) {
    g_autofree double *mass = g_new(double, (size_t)team->graph->nodes);
    gg_push_masses(team, mass);
    *least = *most = 1;
    for (int i = 0; i < team->graph->nodes; i++) {
        *least = MIN(*least, mass[i]);
        *most = MAX(*most, mass[i]);
    }
}
