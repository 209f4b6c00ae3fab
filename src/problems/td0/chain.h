/* The Markov chain, features and rewards of policy evaluation: given, drawn at random, or Boyan's. */
#ifndef GG_PROBLEMS_TD0_CHAIN_H
#define GG_PROBLEMS_TD0_CHAIN_H

#include "gossipgrid/settings.h"

typedef struct gg_chain {
    int kind;
    int64_t states, dimension, start_state;
    double discount, reward_spread, discount_spread;
    gg_matrix transitions; /* [state][state]; a row of zeros is a terminal state, whose value is 0 */
    gg_matrix features;    /* [state][feature] */
    gg_matrix rewards;     /* [agent][state] */
    gg_matrix discounts;   /* per agent */
    gg_matrix sampling;    /* per state: the law of s */
    bool *terminal;        /* per state */
    bool drawn_rewards;    /* the user gave none */
} gg_chain;

extern const gg_key gg_chain_keys[];

/* Checks what the user gave, and fills in every other field. */
bool gg_chain_build(gg_setup *setup, int agents, gg_chain *chain);

#endif
