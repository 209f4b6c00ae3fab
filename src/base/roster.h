/* A NULL-terminated array of components, each with a `name`. */
#ifndef GG_BASE_ROSTER_H
#define GG_BASE_ROSTER_H

#include <glib.h>

enum { GG_ROSTER_SIZE = 128 };

/* The body of a function that adds `member`, in the place of a namesake if there is one. It returns false if that is
 * among the first `reserved`, or there is no room. */
#define GG_ROSTER_ADD(roster, reserved, member)                                               \
    int place = 0;                                                                            \
    while ((roster)[place] && g_ascii_strcasecmp((roster)[place]->name, (member)->name) != 0) \
        place++;                                                                              \
    if (place < (reserved) || place + 1 == GG_ROSTER_SIZE)                                    \
        return false;                                                                         \
    (roster)[place] = (member);                                                               \
    return true

#endif
