/* Binding a scenario's sections to key tables, and what is learned on the way. */
#ifndef GG_BASE_SETUP_H
#define GG_BASE_SETUP_H

#include "base/arena.h"
#include "gossipgrid/settings.h"

/* What binding one run has found. A study merges these into its notes and its resolved scenario. */
typedef struct gg_binding {
    gg_arena *arena; /* owns everything of the run, this included */
    gg_error *error;
    GPtrArray *notes;    /* of char * */
    GPtrArray *defaults; /* of gg_default *, in the tables' order */
    GHashTable *used;    /* the set of values (gg_node *) of sections' keys that affect the run */
    GPtrArray *unused;   /* of char *: the keys that gg_setup_unused was given */
    GHashTable *files;   /* value (gg_node *) -> the absolute path of the input file that it names */
    double bytes;        /* that gg_setup_affords has granted */

    /* The agents' names, once a topology file has given them, and the matrices that must follow them. */
    int named_agents;
    const char *const *agent_names;
    GPtrArray *per_agent_matrices;
} gg_binding;

/* The value in force for a key that the user left out. */
typedef struct gg_default {
    const char *path; /* "network.latency" */
    const char *text; /* as YAML */
} gg_default;

struct gg_setup {
    gg_binding *binding;
    const char *section;  /* "" at the top level */
    const gg_node *node;  /* the section's map, or NULL */
    const gg_node *place; /* what a message points at when it has nothing better */
    uint64_t seed;
};

gg_binding *gg_binding_new(gg_arena *arena, gg_error *error);

/* Opens the section `name` of `root`, or the top level for "". It must be a map, or absent. */
bool gg_setup_open(gg_setup *setup, gg_binding *binding, const gg_node *root, const char *name, uint64_t seed);

/* Reads the section's values and the table's defaults into `settings`. `keys` may be NULL. */
bool gg_setup_bind(gg_setup *setup, const gg_key *keys, void *settings);

/* The default in force for a key that the user left out, as YAML; "" if there is none. */
const char *gg_setup_default(const gg_setup *setup, const char *key);

/* The most memory that a run may take: the machine's, the process's limit or our own, whichever is least. */
double gg_memory_limit_bytes(void);

/* Refuses any key of the section that is in none of the NULL-terminated `tables`. The message suggests
 * those of the tables `offered`. */
bool gg_setup_refuse_unknown(gg_setup *setup, const gg_key *const *tables, const gg_key *const *offered);

/* Reads the section's `kind`: its position among the NULL-terminated `names`, or -1. */
int gg_setup_kind(gg_setup *setup, const char *const *names, const char *fallback);

/* Whether `value` is within the key's bounds. */
bool gg_key_allows(const gg_key *key, double value);

/* Refuses a `value` that is not, which the message shows as `found`. */
bool gg_setup_reject_bounds(gg_setup *setup, const gg_node *node, const gg_key *key, double value, const char *found);

/* Refuses `node` as an unknown `what`, suggesting the closest of `words` or else listing them. */
bool gg_setup_reject_word(gg_setup *setup, const gg_node *node, const char *what, const char *where,
                          const char *const *words);

#endif
