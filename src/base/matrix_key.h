/* Scenario values that are matrices: a list of rows, the path of a table, or {path: FILE, header: ..., match: ...}. */
#ifndef GG_BASE_MATRIX_KEY_H
#define GG_BASE_MATRIX_KEY_H

#include "base/matrix_file.h"
#include "base/setup.h"

/* Reads a value of the type GG_KEY_MATRIX. With GG_PER_AGENT, named rows follow the agents' names, even if those are
 * given only later; `matrix` must then last until the topology is built. */
bool gg_setup_read_matrix(gg_setup *setup, const gg_node *node, const gg_key *key, gg_matrix *matrix);

/* Gives the agents the names that they have in the topology's file, and reorders the matrices that were read so far. */
bool gg_setup_name_agents(gg_setup *setup, int count, const char *const *names);

/* How to read a matrix that has a row and a column for each agent. */
typedef struct gg_pair_matrix_request {
    const char *name;  /* the key, for messages */
    bool measurements; /* as in gg_matrix_from_table; the file may then also hold more than the agents */
} gg_pair_matrix_request;

/* Reads such a matrix, with rows and columns in the agents' order wherever both have names. Its size is for the caller
 * to check. The values must not be changed. */
bool gg_setup_read_pair_matrix(gg_setup *setup, const gg_node *node, gg_pair_matrix_request request,
                               gg_named_matrix *named);

#endif
