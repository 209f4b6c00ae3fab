/* SimGrid for C. The shim behind this header reaches what SimGrid's C API lacks, turns exceptions into return values,
 * hides the differences between versions, and works around the faults that docs/architecture.md lists. */
#ifndef GG_SIMGRID_SHIM_H
#define GG_SIMGRID_SHIM_H

#include "gossipgrid/types.h"

GG_BEGIN_C

typedef struct gg_host gg_host;
typedef struct gg_link gg_link;
typedef struct gg_actor gg_actor;
typedef struct gg_activity gg_activity; /* a flow or an execution */
typedef struct gg_timer gg_timer;
typedef struct gg_watch gg_watch;
typedef struct gg_sentinel gg_sentinel;

/* Functions that return false leave SimGrid's reason here. */
const char *gg_simgrid_error(void);

bool gg_simgrid_exists(void);
bool gg_simgrid_create(int count, char **arguments);
bool gg_simgrid_load(const char *platform_path);
/* Completes the routes, as running would. */
bool gg_simgrid_seal(void);
bool gg_simgrid_run(void);
double gg_simgrid_now(void);

/* Starts SimGrid's energy plug-ins. Call it before the platform is loaded. */
void gg_simgrid_meter_energy(void);
/* What all hosts and links have used so far. */
double gg_simgrid_joules(void);

typedef struct gg_simgrid_model {
    const char *network, *host; /* the models' names */
    double latency_factor, bandwidth_factor, tcp_window_bytes;
    bool cross_traffic;
} gg_simgrid_model;
gg_simgrid_model gg_simgrid_model_in_force(void);

/* A platform of our own, without a routing table: `route` gives the links from one host to another, which
 * are numbered in the order of their creation. Its answer lasts until its next call. */
typedef gg_link *const *gg_route_function(void *context, int from, int to, int *count);
void gg_zone_create(gg_route_function *route, void *context);
gg_host *gg_zone_add_host(const char *name, double flops_per_s);
gg_link *gg_zone_add_link(const char *name, double bytes_per_s, double latency_s);
void gg_zone_seal(void);

/* Calls `visit` for every host, in the order of their names. */
void gg_hosts_visit(void (*visit)(void *context, gg_host *host), void *context);
gg_host *gg_host_named(const char *name);
const char *gg_host_name(const gg_host *host);
double gg_host_speed(const gg_host *host);           /* of one core */
double gg_host_available_speed(const gg_host *host); /* of one core, as its profile has it now */
int gg_host_cores(const gg_host *host);
bool gg_host_is_on(const gg_host *host);

bool gg_route_visit(gg_host *from, gg_host *to, void (*visit)(void *context, gg_link *link), void *context,
                    double *latency_s);
/* NULL if there is none. */
gg_link *gg_link_named(const char *name);
bool gg_link_is_wifi(const gg_link *link);
const char *gg_link_name(const gg_link *link);
double gg_link_bandwidth(const gg_link *link);
double gg_link_latency(const gg_link *link);
bool gg_link_is_shared(const gg_link *link);
bool gg_link_is_on(const gg_link *link);

typedef enum gg_change_kind { GG_HOST_STATE, GG_HOST_SPEED, GG_LINK_STATE, GG_LINK_BANDWIDTH } gg_change_kind;
/* `subject` is the gg_host or gg_link. `value` is its new available speed or bandwidth, or whether it is now on. */
typedef void gg_change_function(void *context, gg_change_kind kind, const void *subject, double value);
/* Calls `changed` at each change to the platform. It may do no more than set timers. */
gg_watch *gg_watch_start(gg_change_function *changed, void *context);
void gg_watch_stop(gg_watch *watch);

/* SimGrid does not stop its clock for the profile of an idle host. A sentinel keeps the host from being idle. With
 * `may_switch`, a host that is off is switched on for as long as it takes to place the sentinel. */
gg_sentinel *gg_sentinel_start(gg_host *host, bool may_switch);
void gg_sentinel_stop(gg_sentinel *sentinel);

/* A timer is gone once it has fired. */
gg_timer *gg_timer_set(double date, void (*fire)(void *context), void *context);
void gg_timer_cancel(gg_timer *timer);

/* The actor calls `step` each time it is woken. One that will create flows must say so. */
gg_actor *gg_actor_start(const char *name, gg_host *host, bool owns_flows, void (*step)(void *context), void *context);
void gg_actor_wake(gg_actor *actor);
/* What a wake-up touches, for prefetching. */
typedef struct gg_actor_places {
    const void *gate, *kernel;
} gg_actor_places;
gg_actor_places gg_actor_locate(const gg_actor *actor);
/* Lets the actor end, if its host has not ended it, without another step. */
void gg_actor_dismiss(gg_actor *actor);

/* `ended` is called from inside SimGrid's models, and may do no more than set timers and release the activity. */
typedef void gg_ended_function(void *context, bool completed);
/* Cheapest when the sending actor calls it. */
gg_activity *gg_flow_new(gg_host *from, gg_host *to, double bytes, gg_ended_function *ended, void *context);
/* The next two are for timers to call, not actors. */
void gg_flow_start(gg_activity *flow);
gg_activity *gg_execution_start(gg_host *host, double flops, gg_ended_function *ended, void *context);
/* Call it when the flow has paid its latency. SimGrid's lazy solver then looks only at the flow's first link, and skips
 * even that if another flow has just marked it; the other links may then carry more than their bandwidth. This marks
 * them all. */
void gg_flow_reshare(gg_activity *flow);
/* Cancels the activity if it is under way, without calling `ended`. */
void gg_activity_release(gg_activity *activity);

GG_END_C

#endif
