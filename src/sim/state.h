/* The inside of a running simulation. */
#ifndef GG_SIM_STATE_H
#define GG_SIM_STATE_H

#include "network/agenda.h"
#include "sim/plan.h"
#include "sim/simulate.h"

typedef enum { GG_RUNNING, GG_CONVERGED, GG_LIMIT, GG_DIVERGED, GG_STALLED } gg_status;
typedef enum { GG_COMPUTING, GG_WAITING, GG_DOWN, GG_PHASES } gg_phase;

typedef struct gg_parcel gg_parcel;

/* What identifies a message, and all its copies if it is sent again. */
typedef struct gg_label {
    int64_t sequence; /* on its arc */
    int64_t number;   /* the sender's round; it keeps rising across a blank restart, and may jump */
    int64_t stamp;    /* the receiver's number, from which its staleness counts */
    bool reply;
} gg_label;

typedef struct gg_message {
    /* Only for a message that is followed on its way; the rest go straight to their inbox, with a future arrival. */
    gg_event event;
    struct gg_message *previous;
    gg_sim *sim;
    gg_activity *flow;
    double predicted_s; /* when its flow should end; infinite on shared links */
    gg_parcel *parcel;  /* with resending */

    _Alignas(64) struct gg_message *next;
    double arrival_s;
    gg_label label;
    int arc;
    int attempt;
    bool lost, acknowledgement, overdue;
    _Alignas(64) double payload[];
} gg_message;

typedef struct gg_arc {
    /* The receiver's side. */
    _Alignas(64) gg_message *inbox, *inbox_last; /* in order of arrival */
    double ready_s; /* when the current wait is satisfied here: infinite if unknown, negative if it need not be */
    double heard_s;
    int64_t heard; /* the highest number that has arrived */
    int64_t used;  /* the highest sequence that was applied */
    int64_t stamp; /* of that message */
    int to;
    int outages; /* under way on the edge */

    /* The sender's side. */
    double latency_s, transmit_s;
    double free_s; /* when a dedicated link has sent all that it was given */
    int64_t sequence;
    gg_message *followed;
    int flow_count, unacknowledged;
    int back; /* the opposite arc, with resending */
    bool in_burst, route_down;
} gg_arc;

/* An agent or a server, with what its algorithm does not see. */
typedef struct gg_peer {
    gg_agent agent; /* first, so that an agent leads back to its peer */
    gg_sim *sim;
    gg_event event; /* the end of its computation or of its wait */
    gg_actor *actor;
    gg_actor_places places;
    const char *frame; /* on the actor's stack */
    gg_activity *execution;
    const int *out_arc;
    gg_phase phase;
    bool listening;  /* in a wait that messages can end */
    bool for_anyone; /* which any one message ends */
    bool in_round;   /* it has sent, and not yet finished the round */
    bool blank;      /* it will restart from the beginning */
    bool restarted;  /* and has not yet taken up its neighbours' count */
    bool host_lost;  /* SimGrid has killed its actor */
    bool host_down;  /* and the agenda has caught up with that */
    int outages;

    int64_t number; /* of its latest messages */
    int64_t next_number;
    int64_t answering;      /* the number of the message that a reply would answer */
    int64_t needed;         /* the number that ends its wait */
    int64_t rounds, closed; /* updates made, and rounds whose wait is over too */
    uint64_t draws;
    int missing;
    double latest_s, deadline_s;

    double compute_s;
    gg_random jitter;
    bool *alive, *expected, *fresh;
    double *in_weights;

    double crashed_s; /* most recently */
    double since_s, spent_s[GG_PHASES];
    int64_t timeouts, staleness_sum, staleness_count, staleness_max;
} gg_peer;

typedef struct gg_counts {
    uint64_t messages, delivered, dropped, in_flight, late, skipped, resent, acknowledgements;
    double bytes;
} gg_counts;

typedef struct gg_stall {
    double start_s, shortest_s, window_end_s, sum;
    int64_t samples;
    double means[2]; /* of the two windows before */
    bool settled;
} gg_stall;

typedef struct gg_recorder {
    GArray *trace; /* of gg_sample */
    gg_sample latest;
    double start_error, start_distance, error_target;
    int64_t updates, samples, next_row;
    bool optimum_stale, has_optimum;
    bool armed; /* the last scripted fault is past, so targets count */
    const double **points;
    double *gaps, *mean, *scratch;
    gg_stall stall;
    GString *events;
    int event_count;
} gg_recorder;

typedef struct gg_replay gg_replay;
typedef struct gg_outages gg_outages;

struct gg_sim {
    gg_agenda agenda;
    gg_model *model;
    gg_arena *arena;
    const gg_algorithm *algorithm;
    const gg_timing *timing;
    const gg_network *network;
    gg_hooks hooks;

    int nodes, agents;
    gg_peer *peers;
    gg_arc *arcs;
    bool *up;     /* per node */
    int up_count; /* of agents */
    gg_peer *running;

    bool exact;     /* only the message of its own round satisfies a wait */
    bool follows;   /* every message is followed on its way */
    bool executes;  /* SimGrid's processor model times the computations */
    bool capped;    /* no agent goes past stop.rounds */
    int unfinished; /* agents that are up and short of stop.rounds */
    int at_barrier;
    int activities;       /* flows and executions under way */
    uint64_t idle_events; /* since the last update */
    double idle_since_s;  /* when they were last found to be many */

    gg_message *spare_messages;
    gg_parcel *spare_parcels;
    size_t message_bytes;

    gg_counts counts;
    gg_recorder recorder;
    gg_replay *replay; /* may be NULL */
    gg_outages *outages;
    gg_event beginning, time_limit;

    gg_status status;
    const char *advice;
    bool ended;
};

static inline double gg_now(const gg_sim *sim) {
    return sim->agenda.now_s;
}

/* simulate.c */
void gg_sim_stop(gg_sim *sim, gg_status status, const char *advice);
/* Called for events that could go on for ever while no agent gets anywhere. */
void gg_sim_count_idle_event(gg_sim *sim);

/* peers.c */
void gg_peers_create(gg_sim *sim);
/* Puts the algorithm at its start. */
void gg_peer_reset(gg_peer *peer);

/* agent.c: the round of every agent. */
void gg_peer_start_actor(gg_peer *peer);
void gg_peers_begin(void *context, gg_event *event);
void gg_peer_rouse(gg_event *event);
/* With many agents, each event would otherwise begin with a string of cache misses. */
void gg_peer_anticipate(const gg_event *event, bool is_next);
void gg_peer_crash(gg_peer *peer);
void gg_peer_restart(gg_peer *peer);
void gg_peer_enter(gg_peer *peer, gg_phase phase);
/* Its wait is over. */
void gg_peer_end_wait(void *context, gg_event *event);

/* inbox.c: what an agent waits for, and what it takes in. */
void gg_inbox_post(gg_sim *sim, gg_message *message);
/* Starts the peer's wait, or plans its end again after messages were lost. */
void gg_inbox_wait(gg_peer *peer);
void gg_inbox_plan(gg_peer *peer);
/* Applies what has arrived, judges silences, and returns the highest number heard. */
int64_t gg_inbox_collect(gg_peer *peer);
/* Keeps the inbox of a far slower receiver from growing: the oldest unread messages beyond this many count as late. */
enum { GG_INBOX_LENGTH = 1024 };
void gg_inbox_trim(gg_sim *sim, gg_arc *arc);
void gg_inbox_discard(gg_sim *sim, gg_arc *arc, bool arrived);

/* transport.c: a message's way along its arc. */
void gg_transport_create(gg_sim *sim);
/* The messages' worth that may queue ahead of an answer, which someone is waiting for. */
enum { GG_ANSWER_BACKLOG = 64 };
bool gg_transport_queue_exceeds(const gg_sim *sim, int number, int messages);
/* Whether the arc has too much queued to take a round's message, or an answer. */
bool gg_transport_is_backlogged(const gg_sim *sim, int arc, bool answer);
void gg_transport_send(gg_sim *sim, gg_message *message);
void gg_transport_transmit(gg_sim *sim, gg_message *message);
/* Loses what is on its way. With `abort`, flows stop too. */
void gg_transport_cut(gg_sim *sim, int number, bool abort);
void gg_transport_count_loss(gg_sim *sim, int arc);
/* Ends all flows, and counts the messages that are left. */
void gg_transport_close(gg_sim *sim);

gg_message *gg_message_grow(gg_sim *sim);
static inline gg_message *gg_message_new(gg_sim *sim, int arc, gg_label label) {
    gg_message *message = sim->spare_messages ? sim->spare_messages : gg_message_grow(sim);
    sim->spare_messages = message->next;
    message->arc = arc;
    message->label = label;
    message->attempt = 0;
    message->lost = message->acknowledgement = false;
    return message;
}
static inline void gg_message_free(gg_sim *sim, gg_message *message) {
    message->next = sim->spare_messages;
    sim->spare_messages = message;
}

/* resend.c: acknowledgements and repeated sending. */
void gg_resend_keep(gg_sim *sim, gg_message *message);
/* Handles an arrival; false for an acknowledgement or a duplicate, which it frees. */
bool gg_resend_accept(gg_sim *sim, gg_message *message);
void gg_resend_release(gg_sim *sim, gg_message *message);
bool gg_resend_window_is_full(const gg_sim *sim, int arc);

/* outages.c */
void gg_outages_start(gg_sim *sim);
void gg_outages_stop(gg_sim *sim);
/* Whether a profile may yet bring back a host that is off. */
bool gg_outages_await_host(gg_sim *sim);

/* recorder.c */
void gg_recorder_start(gg_sim *sim);
void gg_recorder_sample(gg_sim *sim);
void gg_recorder_finish(gg_sim *sim);
void gg_recorder_log(gg_sim *sim, const char *event, int agent, int peer);
/* The agent's share of the error, as of the latest sample. */
double gg_recorder_agent_error(const gg_sim *sim, int agent);

/* stall.c */
void gg_stall_start(gg_sim *sim);
/* True once the error has stopped falling. */
bool gg_stall_observe(gg_sim *sim, double error);

/* replay.c */
gg_replay *gg_replay_new(gg_sim *sim);
void gg_replay_interval(gg_replay *replay, int agent, gg_phase phase, double from_s, double until_s);
void gg_replay_loss(gg_replay *replay, int arc);
void gg_replay_frame(gg_replay *replay, bool last);
void gg_replay_write(const gg_replay *replay, gg_output *output);

/* results.c */
void gg_results_write(const gg_sim *sim, gg_output *output);

#endif
