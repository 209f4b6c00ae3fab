/* A NULL-terminated array of components, each with a `name`. */
#ifndef GG_BASE_ROSTER_H
#define GG_BASE_ROSTER_H

#include <glib.h>

enum { GG_ROSTER_SIZE = 128 };

/* The body of a function that appends `member`, and returns false if its name is taken or there is no room. */
#define GG_ROSTER_ADD(roster, member)                                       \
    int count = 0;                                                          \
    for (; (roster)[count]; count++)                                        \
        if (g_ascii_strcasecmp((roster)[count]->name, (member)->name) == 0) \
            return false;                                                   \
    if (count + 1 < GG_ROSTER_SIZE)                                         \
        (roster)[count] = (member);                                         \
    return count + 1 < GG_ROSTER_SIZE

#endif
