/* Judging senders dead after a long silence, and alive again when they are heard. */
#ifndef GG_ENGINE_LIVENESS_H
#define GG_ENGINE_LIVENESS_H

#include "engine/members.h"

typedef struct gg_liveness gg_liveness;

/* NULL for a run in which nobody is ever judged. */
gg_liveness *gg_liveness_new(gg_context *context);

/* The member has taken in a message from the sender in `slot`, which arrived at `arrival_s`. */
void gg_liveness_hear(gg_liveness *liveness, gg_member *member, int slot, double arrival_s);

/* Judges that sender dead if it has been silent for too long. */
void gg_liveness_judge(gg_liveness *liveness, gg_member *member, int slot);

/* A member that was down could hear nobody, so its senders' silences start again. */
void gg_liveness_restart(gg_liveness *liveness, const gg_member *member);

#endif
