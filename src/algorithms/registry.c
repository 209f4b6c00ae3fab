#include "algorithms/registry.h"

#include "base/roster.h"

/* One line per algorithm, in the order of `list`. The first is the default. */
// clang-format off
#define BUILT_IN(X) \
    X(mf_dpgm) \
    X(mf_dpgm_paper) \
    X(gossip) \
    X(centralized) \
    X(dsa) \
    X(dgd) \
    X(extra) \
    X(nids) \
    X(gradient_tracking) \
    X(sgp) \
    X(push_pull) \
    X(asy_sonata) \
    X(admm_tracking) \
    X(ad_psgd) \
    X(choco_sgd)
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
