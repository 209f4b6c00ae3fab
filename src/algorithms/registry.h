#ifndef GG_ALGORITHMS_REGISTRY_H
#define GG_ALGORITHMS_REGISTRY_H

#include "gossipgrid/algorithm.h"

/* The built-in algorithms and then those that were added, ended by NULL. */
const gg_algorithm *const *gg_algorithms(void);

/* False when the name is taken or the registry is full. Not thread-safe. */
bool gg_algorithms_add(const gg_algorithm *algorithm);

#endif
