/* Work that needs a process of its own, because SimGrid allows one engine per process and aborts on bad input. */
#ifndef GG_BASE_CHILD_H
#define GG_BASE_CHILD_H

#include <glib.h>
#include <stdbool.h>

/* Leaves a forked child without running the parent's exit handlers. Sanitised builds check for leaks first. */
_Noreturn void gg_child_exit(int status);

/* Runs `work` in a forked child and waits for it. What it appends to `answer` is appended to the caller's, and so is
 * its standard error to `complaints`, unless that is NULL. False if `work` returned false or the child died. */
bool gg_child_ask(bool (*work)(void *context, GString *answer), void *context, GString *answer, GString *complaints);

#endif
