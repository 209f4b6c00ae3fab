/* A plug-in is a shared object that declares algorithms, problems or both, each macro at most once:
 *
 *     static const gg_algorithm mine = {.name = "mine", .summary = "...", .compute = compute};
 *     GG_PLUGIN_ALGORITHMS(&mine);
 *
 * Build it with `cc -shared -fPIC mine.c $(pkg-config --cflags gossipgrid) -o mine.so`, and load it with --plugin. */
#ifndef GOSSIPGRID_PLUGIN_H
#define GOSSIPGRID_PLUGIN_H

#include "gossipgrid/algorithm.h"
#include "gossipgrid/problem.h"

/* Rises with every change to the layout or the meaning of what these headers declare. */
#define GG_PLUGIN_INTERFACE 2
#define GG_PLUGIN_MAX_MEMBERS 32

GG_BEGIN_C

typedef struct gg_plugin_members {
    int interface_version; /* first in every version */
    size_t member_size;
    const void *members[GG_PLUGIN_MAX_MEMBERS];
} gg_plugin_members;

GG_API extern const gg_plugin_members gg_plugin_algorithms, gg_plugin_problems;

GG_END_C

/* Their arguments are addresses: of gg_algorithm, and of gg_problem_kind. */
#define GG_PLUGIN_ALGORITHMS(...) \
    const gg_plugin_members gg_plugin_algorithms = {GG_PLUGIN_INTERFACE, sizeof(gg_algorithm), {__VA_ARGS__}}
#define GG_PLUGIN_PROBLEMS(...) \
    const gg_plugin_members gg_plugin_problems = {GG_PLUGIN_INTERFACE, sizeof(gg_problem_kind), {__VA_ARGS__}}

#endif
