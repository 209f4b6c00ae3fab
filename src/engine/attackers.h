/* What bad agents do to their messages. They run the algorithm like the others, and only their recipients are misled.
 */
#ifndef GG_ENGINE_ATTACKERS_H
#define GG_ENGINE_ATTACKERS_H

#include "engine/context.h"

typedef struct gg_attackers gg_attackers;

/* Returns NULL where every agent is honest. */
gg_attackers *gg_attackers_new(gg_context *context);

/* Shows them a message that a node has written. */
void gg_attackers_overhear(gg_attackers *self, int sender, const double *numbers);

/* Returns the numbers that the recipient of a message gets, which are valid until the next call. They are forged on
 * receipt, so that colluders know the honest messages of the same round, whoever computed first. */
const double *gg_attackers_forge(gg_attackers *self, int sender, const gg_message *message);

#endif
