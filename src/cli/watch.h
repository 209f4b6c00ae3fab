/* What the user sees on standard error while a command works: notes, progress and advice. */
#ifndef GG_CLI_WATCH_H
#define GG_CLI_WATCH_H

#include "cli/cli.h"

typedef struct watch {
    int width; /* of the terminal; 0 for no progress bar */
    gg_stage stage;
    gint64 stage_start_us;
    bool bar_shown;
    GHashTable *advice; /* "status: advice" -> the runs that gave it */
    int failed;
    bool keeps_nothing; /* so an interrupted command cannot be finished later */
} watch;

/* The options, with an observer that reports to the watch. While runs are under way, Ctrl-C cancels them in order. */
gg_options watch_start(watch *eye, gg_options options);

/* Clears the bar and prints the advice. After Ctrl-C it says how to go on, and ends the process by that signal. */
void watch_stop(watch *eye);

#endif
