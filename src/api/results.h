/* The public gg_results is a gg_store, and a gg_facts is a JSON object. */
#ifndef GG_API_RESULTS_H
#define GG_API_RESULTS_H

#include "gossipgrid/gossipgrid.h"
#include "store/store.h"

static inline gg_results *gg_results_of_store(gg_store *store) {
    return (gg_results *)store;
}

#endif
