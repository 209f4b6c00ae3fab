#ifndef GG_PROBLEMS_REGISTRY_H
#define GG_PROBLEMS_REGISTRY_H

#include "gossipgrid/problem.h"

/* The built-in problems and then those that were added, ended by NULL. */
const gg_problem_kind *const *gg_problems(void);

/* False when the name is taken or the registry is full. Not thread-safe. */
bool gg_problems_add(const gg_problem_kind *problem);

#endif
