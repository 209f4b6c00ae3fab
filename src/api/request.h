/* One call of the public API, which is served in the helper or, where that is allowed, in the caller. */
#ifndef GG_API_REQUEST_H
#define GG_API_REQUEST_H

#include "api/scenario.h"

typedef enum gg_verb { GG_CHECK, GG_RUN, GG_EXPORT, GG_REPORT, GG_MERGE, GG_COMPARE, GG_DESIGN, GG_CATALOG } gg_verb;

/* It travels as its bytes; the helper sets the pointers anew. */
typedef struct gg_request {
    gg_verb verb;
    gg_options options;
    gg_design_options design;
    bool samples;
    const gg_scenario *scenario; /* may be NULL where the verb needs none */
    const GPtrArray *sources;    /* the folders to merge or to compare */
} gg_request;

bool gg_request_serve(const gg_request *request, gg_sink *sink, gg_error *error);

/* Whether the request has Python code, which only a helper can run. */
bool gg_request_needs_python(const gg_request *request);

/* Has a helper process serve the request. */
bool gg_request_delegate(const gg_request *request, gg_sink *sink, gg_error *error);

#endif
