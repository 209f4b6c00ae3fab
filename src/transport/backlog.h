/* Judging whether an arc over shared links has too much queued. Both of its carriers must judge alike. */
#ifndef GG_TRANSPORT_BACKLOG_H
#define GG_TRANSPORT_BACKLOG_H

#include "transport/dedicated.h"

typedef struct gg_arc_load {
    gg_fifo_link link; /* an estimate, as if the arc had its fair share to itself */
    int flows;         /* under way */
} gg_arc_load;

static inline void gg_arc_load_end_flow(gg_arc_load *load, double now_s) {
    const double latest_s = now_s + --load->flows * load->link.transmit_s;
    load->link.free_s = MIN(load->link.free_s, latest_s);
}

/* Flows may beat or miss their fair share, so their number counts too. Those that are still paying their latency are no
 * backlog. */
static inline bool gg_arc_load_is_backlogged(const gg_arc_load *load, double now_s, gg_backlog allowed) {
    const int most = (int)allowed;
    return load->flows > most && (gg_fifo_is_backlogged(&load->link, now_s, allowed) ||
                                  load->flows > most + 2 + load->link.latency_s / load->link.transmit_s);
}

#endif
