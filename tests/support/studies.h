/* For tests of whole studies. Relative paths start from the scratch folder. */
#ifndef GG_TESTS_STUDIES_H
#define GG_TESTS_STUDIES_H

#include "support/support.h"

/* The start of a scenario whose runs take no time. */
#define TINY "topology: {agents: 4}\nstop: {rounds: 5}\n"

/* Abandons the test unless the command exits with 0. */
#define SUCCEED(...) succeeded(GOSSIPGRID(__VA_ARGS__), __FILE__, __LINE__)
test_command succeeded(test_command command, const char *file, int line);

/* The standard error of a command that exits with 2 and prints nothing else; otherwise a text that says so. */
#define REFUSED(...) refused(GOSSIPGRID(__VA_ARGS__))
const char *refused(test_command command);

const char *in_scratch(const char *name);
bool is_there(const char *name);
const char *stored_text(const char *name);
json_t *json_of_text(const char *text);
/* Whether two files or folders hold the same bytes. */
bool same_files(const char *first, const char *second);
int occurrences(const char *text, const char *part);

/* Builds tests/plugins/trap.c, with a -D option unless that is NULL, and returns the shared object's path. */
const char *trap_plugin(const char *name, const char *definition);

/* Whether `holds` comes true within half a minute. */
#define EVENTUALLY(holds)                                      \
    __extension__({                                            \
        for (int tries = 0; tries < 6000 && !(holds); tries++) \
            g_usleep(5000);                                    \
        (bool)(holds);                                         \
    })

#endif
