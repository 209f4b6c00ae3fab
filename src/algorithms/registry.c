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
    X(choco_sgd) \
    X(exact_diffusion) \
    X(atc_tracking) \
    X(k_gt) \
    X(led) \
    X(proxskip) \
    X(dlm) \
    X(lt_admm) \
    X(relay_sgd) \
    X(chebyshev_gossip) \
    X(event_gossip) \
    X(all_reduce) \
    X(fedavg) \
    X(fedprox) \
    X(scaffold) \
    X(fedadam) \
    X(fedbuff)
// clang-format on

#define DECLARE(name) extern const gg_algorithm gg_algorithm_##name;
#define ADDRESS(name) &gg_algorithm_##name,
BUILT_IN(DECLARE)
static const gg_algorithm *known[GG_ROSTER_SIZE] = {BUILT_IN(ADDRESS)};

const gg_algorithm_alias gg_algorithm_aliases[] = {{"d-psgd", &gg_algorithm_dgd},
                                                   {"dpsgd", &gg_algorithm_dgd},
                                                   {"diging", &gg_algorithm_gradient_tracking},
                                                   {"dsgt", &gg_algorithm_gradient_tracking},
                                                   {"next", &gg_algorithm_atc_tracking},
                                                   {"d2", &gg_algorithm_exact_diffusion},
                                                   {"kgt", &gg_algorithm_k_gt},
                                                   {"scaffnew", &gg_algorithm_proxskip},
                                                   {"relaysgd", &gg_algorithm_relay_sgd},
                                                   {"push-sum", &gg_algorithm_sgp},
                                                   {"allreduce", &gg_algorithm_all_reduce},
                                                   {"ring-all-reduce", &gg_algorithm_all_reduce},
                                                   {"parameter-server", &gg_algorithm_centralized},
                                                   {"local-sgd", &gg_algorithm_fedavg},
                                                   {0}};

const gg_algorithm *const *gg_algorithms(void) {
    return known;
}

const gg_algorithm_alias *gg_algorithms_alias(const gg_node *kind) {
    for (const gg_algorithm *const *algorithm = known; kind && *algorithm; algorithm++)
        if (gg_node_is(kind, (*algorithm)->name))
            return NULL;
    for (const gg_algorithm_alias *alias = gg_algorithm_aliases; kind && alias->name; alias++)
        if (gg_node_is(kind, alias->name))
            return alias;
    return NULL;
}

bool gg_algorithms_add(const gg_algorithm *algorithm) {
    enum { RESERVED = 15 }; /* up to choco-sgd, as docs/plugins.md promises; add new ones at the end */
    GG_ROSTER_ADD(known, RESERVED, algorithm);
}
