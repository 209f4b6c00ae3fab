/* The data that report.html's script replays. */
#ifndef GG_REPORT_REPLAY_H
#define GG_REPORT_REPLAY_H

#include "report/ranking.h"

/* A JSON list with the first run of a bounded number of cells; replay.js describes it. */
json_t *gg_replays_of(const gg_ranking *ranking);

#endif
