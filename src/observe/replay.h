/* The observer that keeps what the report's replay and timeline need, in bounded space however long the run. */
#ifndef GG_OBSERVE_REPLAY_H
#define GG_OBSERVE_REPLAY_H

#include "observe/activity.h"

/* Adds it to the context's observers, if `record.replay` asks for it. */
void gg_replay_observe(gg_context *context, const gg_meter *meter, const gg_activity_log *activity);

#endif
