/* What the library exports for its Python package alone. python/gossipgrid/_library.py declares the same functions.
 *
 * Built-in methods run in the usual helper. Algorithms and problems that are Python classes run in a helper that is a
 * Python process: it describes them here, and is called back for each step. No structure of the simulator crosses this
 * boundary, so the package need not know their layouts. */
#ifndef GG_API_PYTHON_BINDING_H
#define GG_API_PYTHON_BINDING_H

#include "gossipgrid/algorithm.h"
#include "gossipgrid/gossipgrid.h"

/* ---- In the caller ---- */

/* Starts a process that closes `other_end` and calls gg_python_serve(socket, ...). Returns its id, or minus an errno.
 */
typedef int (*gg_helper_starter)(int socket, int other_end);

/* Has `start` make the helper for each use of this scenario. */
GG_API void gg_python_use_helper(gg_scenario *scenario, gg_helper_starter start);

/* ---- In the helper ---- */

/* Runs a plug-in's file, and adds its classes. */
typedef void (*gg_script_loader)(const char *path);

/* Serves one request, and returns the process's exit status. `prepare` is called first with "", to add the classes
 * that the helper has inherited, and then for each plug-in that is a script. */
GG_API int gg_python_serve(int socket, gg_script_loader prepare);

/* Ends the run under way as failed, or the request if no run is under way. */
GG_API _Noreturn void gg_python_abort(gg_code code, const char *cause);

typedef enum gg_python_call {
    /* Of an algorithm. `object` is the gg_agent, and `number` a slot. */
    GG_PYTHON_START,
    GG_PYTHON_COMPUTE,
    GG_PYTHON_WRITE,
    GG_PYTHON_RECEIVE,
    GG_PYTHON_FINISH,
    GG_PYTHON_NEIGHBOUR_CHANGED,
    /* Of a problem. `object` is its gg_python_problem, and `number` an agent. */
    GG_PYTHON_SETUP,
    GG_PYTHON_GRADIENT,
    GG_PYTHON_OPTIMUM,
    GG_PYTHON_GAP,
    GG_PYTHON_MEASURE,
    GG_PYTHON_RELEASE
} gg_python_call;

/* Returns 0 where a problem has no gradient or no optimum, and otherwise 1. */
typedef int (*gg_python_callback)(int call, void *object, int number);

/* Adds an algorithm or a problem for good. Its description is JSON, as python/gossipgrid/_classes.py writes it. */
GG_API void gg_python_add(const char *description, gg_python_callback callback);

/* Returns the facts and the addresses of an agent or a problem that stay the same during its run, with the values of
 * its class's keys, as JSON. The text lives until the next call. */
GG_API const char *gg_python_describe_agent(gg_agent *agent);
GG_API const char *gg_python_describe_problem(const void *problem);

/* These return what changes from step to step: an address or a number. */
typedef enum gg_python_field {
    GG_PYTHON_ROUND,
    GG_PYTHON_STEP,
    GG_PYTHON_WEIGHTS,
    GG_PYTHON_FRESH,
    GG_PYTHON_ALIVE,
    GG_PYTHON_SEND
} gg_python_field;
GG_API intptr_t gg_python_agent_field(const gg_agent *agent, int field);
GG_API double gg_python_self_weight(const gg_agent *agent);
GG_API uint64_t gg_python_draw(const void *problem);

/* Writes the gradient at the agent's "point" to its "result". */
GG_API void gg_python_gradient(gg_agent *agent);
/* Writes the weighted sum of the agent's own message and its inbox to its "result". */
GG_API void gg_python_mix(gg_agent *agent);

/* During GG_PYTHON_SETUP: gives the problem its size, and so its buffers. */
GG_API void gg_python_size_problem(void *problem, int size);

#endif
