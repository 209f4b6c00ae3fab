/* What the methods with a leading server share. The server sends its model to some clients, each of which takes local
 * steps from it and sends back its move. Their settings begin with a gg_federation. */
#ifndef GG_ALGORITHMS_TOOLKIT_FEDERATION_H
#define GG_ALGORITHMS_TOOLKIT_FEDERATION_H

#include "algorithms/toolkit/local.h"

typedef struct gg_federation {
    gg_step step;
    int64_t clients;
    double server_step;
    double proximal; /* the weight of |y - the server's model|^2 / 2 in a client's cost */
} gg_federation;

/* Rows of a key table. */
#define GG_CLIENTS_KEY                                                                                         \
    GG_KEY(gg_federation, clients, INT, "none",                                                                \
           "The most clients that work at a time, drawn from those that are reachable; none means no limit."), \
        .min = 1, .max = 1e9, .flags = GG_OR_NONE
#define GG_SERVER_STEP_KEY \
    GG_KEY(gg_federation, server_step, REAL, "1", "Multiplies the clients' mean move."), .flags = GG_ABOVE_MIN

/* The vectors of every node's state. An algorithm's own follow them. */
enum { GG_FEDERATION_MOVE, GG_FEDERATION_SCRATCH, GG_FEDERATION_VECTORS };

/* Every node's `memory`. */
typedef struct gg_federation_memory {
    bool has_model;  /* a client: one has come that it has yet to work on */
    int64_t updates; /* the server: those that it has made */
    int buffered;    /* the server: moves that it has yet to use */
} gg_federation_memory;

/* Asks for `vectors` of state, and has the server keep a message per client. It refuses what a server cannot lead. */
bool gg_federation_setup(gg_setup *setup, gg_federation *s, const gg_team *team, gg_step_rule *rule, int vectors,
                         gg_layout *layout);
/* The same for a method that combines its clients' moves by `algorithm.aggregate`. */
bool gg_federation_setup_averaging(gg_setup *setup, gg_federation *s, const gg_team *team, int vectors,
                                   gg_layout *layout);

/* A `plan_step`. */
void gg_federation_plan(gg_agent *agent, gg_step_plan *plan);
/* In the server's `compute`: sends to `count` clients, drawn from the reachable ones that `send` still holds. */
void gg_federation_sample(gg_agent *server, int64_t count);
/* In a client's `compute`: takes the local steps along gradient + `correction`, which may be NULL, and leaves the
 * move. Returns false if it has no model to work on. */
bool gg_federation_train(gg_agent *client, const double *correction);
/* The callbacks of a round in which the server waits for all that it has sampled, and messages are one vector. */
void gg_federation_compute(gg_agent *agent);
void gg_federation_write(gg_agent *agent, int slot, double *message);
void gg_federation_receive(gg_agent *agent, int slot, const double *message);

/* What the server keeps of the client in `slot`. */
typedef struct gg_client_record {
    int64_t update; /* the one for which the move came in time, from 1 */
    double move[];  /* and whatever else its message holds */
} gg_client_record;
gg_client_record *gg_federation_record(const gg_agent *server, int slot, int vectors);

/* In the server's `finish`: leaves the mean of the round's moves in its vector GG_FEDERATION_MOVE. A message has
 * `vectors`. Returns false if none came in time. */
bool gg_federation_average(gg_agent *server, int vectors);
/* Ends the server's round. One in which it could reach nobody does not count. */
void gg_federation_close(gg_agent *server);
/* The `finish` of federated averaging. */
void gg_federation_finish(gg_agent *agent);

#endif
