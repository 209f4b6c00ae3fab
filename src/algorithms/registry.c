#include "algorithms/registry.h"

#include "base/roster.h"

/* One line per algorithm, in the order of `list`. The first is the default. */
// clang-format off
#define BUILT_IN(X) \
    X(mf_dpgm) \
    X(mf_dpgm_paper)
// clang-format on

#define DECLARE(name) extern const gg_algorithm gg_algorithm_##name;
#define ADDRESS(name) &gg_algorithm_##name,
BUILT_IN(DECLARE)
static const gg_algorithm *known[GG_ROSTER_SIZE] = {BUILT_IN(ADDRESS)};

const gg_algorithm *const *gg_algorithms(void) {
    return known;
}

bool gg_algorithms_add(const gg_algorithm *algorithm) {
    GG_ROSTER_ADD(known, algorithm);
}
