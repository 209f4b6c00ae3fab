#ifndef GG_ALGORITHMS_REGISTRY_H
#define GG_ALGORITHMS_REGISTRY_H

#include "gossipgrid/algorithm.h"

/* The built-in algorithms and then those that were added, ended by NULL. */
const gg_algorithm *const *gg_algorithms(void);

/* Other names that the literature has for built-in algorithms, ended by {0}. A plug-in may take one for itself. */
typedef struct gg_algorithm_alias {
    const char *name;
    const gg_algorithm *algorithm;
} gg_algorithm_alias;
extern const gg_algorithm_alias gg_algorithm_aliases[];

/* The alias that `kind` spells, or NULL if there is none, or an algorithm has that name itself. `kind` may be NULL. */
const gg_algorithm_alias *gg_algorithms_alias(const gg_node *kind);

/* False when the name is taken or the registry is full. Not thread-safe. */
bool gg_algorithms_add(const gg_algorithm *algorithm);

#endif
