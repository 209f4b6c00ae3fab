#include "problems/registry.h"

#include "base/roster.h"

/* One line per problem, in the order of `list`. The first is the default. */
// clang-format off
#define BUILT_IN(X) \
    X(mf_lqr) \
    X(hvac) \
    X(td0) \
    X(consensus) \
    X(least_squares) \
    X(logistic) \
    X(softmax) \
    X(mlp)
// clang-format on

#define DECLARE(name) extern const gg_problem_kind gg_problem_##name;
#define ADDRESS(name) &gg_problem_##name,
BUILT_IN(DECLARE)
static const gg_problem_kind *known[GG_ROSTER_SIZE] = {BUILT_IN(ADDRESS)};

const gg_problem_kind *const *gg_problems(void) {
    return known;
}

bool gg_problems_add(const gg_problem_kind *problem) {
    enum { RESERVED = 6 }; /* up to logistic, as docs/plugins.md promises; add new ones at the end */
    GG_ROSTER_ADD(known, RESERVED, problem);
}
