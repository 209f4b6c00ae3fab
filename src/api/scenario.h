#ifndef GG_API_SCENARIO_H
#define GG_API_SCENARIO_H

#include "api/python/binding.h"
#include "base/arena.h"
#include "gossipgrid/settings.h"
#include "study/sink.h"

/* The kinds of the frames in which the library sends a request to its helper, each with its data. The first four are
 * the steps of a scenario's recipe. */
typedef enum gg_request_part {
    GG_PART_SCENARIO, /* source, folder, YAML */
    GG_PART_SET,      /* folder, assignment */
    GG_PART_PLUGIN,   /* path */
    GG_PART_SIMGRID,  /* option */
    GG_PART_SOURCE,   /* a result folder to read */
    GG_PART_FOLDER,   /* the folder for the results */
    GG_PART_RANK_BY,  /* options.rank_by */
    GG_PART_CURRENT,  /* the caller's current folder */
    GG_PART_LAST      /* gg_request */
} gg_request_part;

struct gg_scenario {
    gg_arena *arena;
    const gg_node *root;
    const char *name;
    GPtrArray *plugins, *simgrid;   /* of char * */
    gg_helper_starter start_helper; /* NULL for the library's own */
    GString *recipe;                /* the frames that made it, from which the helper makes its own */
};

G_DEFINE_AUTOPTR_CLEANUP_FUNC(gg_scenario, gg_scenario_free)

/* One without a tree, until it follows a GG_PART_SCENARIO. */
gg_scenario *gg_scenario_new(void);
/* One that can be changed on its own. It shares the tree, so `original` must outlive it. */
gg_scenario *gg_scenario_copy(const gg_scenario *original);
/* Applies one step of a recipe. A step that fails leaves the scenario as it was. */
bool gg_scenario_follow(gg_scenario *scenario, const gg_wire_frame *step, gg_error *error);

/* Starts a public function: its `error` may be NULL, or hold an earlier call's. */
#define GG_FRESH(error)                   \
    gg_error unwanted_error;              \
    (error) = (error) ?: &unwanted_error; \
    (error)->code = GG_OK;                \
    (error)->message[0] = '\0'

/* Refuses a NULL argument, as a failed call returns one. */
bool gg_given(const void *argument, const char *name, gg_error *error);

#endif
