/* The gossipgrid command, a client of the public API. */
#ifndef GG_CLI_CLI_H
#define GG_CLI_CLI_H

#include <glib.h>
#include <jansson.h>
#include <stdio.h>

#include "gossipgrid/gossipgrid.h"

G_DEFINE_AUTOPTR_CLEANUP_FUNC(gg_scenario, gg_scenario_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(gg_results, gg_results_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(gg_facts, gg_facts_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(json_t, json_decref)

typedef struct arguments {
    char **operands; /* NULL-terminated */
    gg_options options;
    gg_design_options design;
    bool json, markdown;
    gg_scenario *scenario; /* with --set, --plugin and SimGrid's options applied */
} arguments;

/* Each returns the exit status. */
int command_run(const arguments *given);
int command_report(const arguments *given);
int command_design(const arguments *given);
int command_merge(const arguments *given);
int command_export(const arguments *given);
int command_crossover(const arguments *given);
int command_check(const arguments *given);
int command_list(const arguments *given);
int command_example(const arguments *given);

/* Print on standard error, and return the exit status. */
int complain(const gg_error *error);
int refuse(const char *format, ...) GG_PRINTF(1);

/* Prints text that may quote the user's files, without the control characters that would drive a terminal. */
void print_plain(FILE *stream, const char *format, ...) GG_PRINTF(2);

/* 0 if the stream is no terminal. */
int terminal_width(FILE *stream);

json_t *json_of(const gg_facts *facts);
/* "" if the object has no such text. */
const char *text_in(const json_t *object, const char *name);

#endif
