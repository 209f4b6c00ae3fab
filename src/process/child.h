/* One piece of work in a process of its own, because SimGrid allows one engine per process and aborts on bad input. */
#ifndef GG_PROCESS_CHILD_H
#define GG_PROCESS_CHILD_H

#include "process/wire.h"

/* Runs `work` in a forked child and waits for it. What it appends to `answer` is appended to the caller's; use
 * gg_wire_pack for an answer of several parts. What it prints is appended to `printed`, unless that is NULL. If the
 * child dies without printing anything, `printed` receives the cause.
 * Returns false if `work` returned false or the child died. */
bool gg_child_ask(bool (*work)(void *context, GString *answer), void *context, GString *answer, GString *printed);

#endif
