/* The largest input that is accepted. Each is checked before anything of its size is allocated. */
#ifndef GG_BASE_LIMITS_H
#define GG_BASE_LIMITS_H

#define GG_MAX_AGENTS 1000000
#define GG_MAX_EDGES 10000000
#define GG_MAX_DIMENSION 512 /* states or inputs of a linear system */
#define GG_MAX_PARAMETERS 1000000
#define GG_MAX_FEATURES 2048   /* of a data set or a Markov chain, and the states of the chain */
#define GG_MAX_DATA_VALUES 1e8 /* rows x features, or rewards or values over all agents */
#define GG_MAX_RUNS 1000000
#define GG_MAX_SWEPT_KEYS 256 /* in a sweep, a variant or its tuning */
#define GG_MAX_SCENARIO_BYTES (16 << 20)
#define GG_MAX_FILE_BYTES (512 << 20) /* topologies, tables and platforms */
#define GG_MAX_NESTING 32
#define GG_MAX_VALUES 4000000  /* in a scenario, with aliases expanded */
#define GG_MAX_RUN_BYTES 256e9 /* agents' state and messages; also at most the machine's memory */

/* What the simulator needs whatever the algorithm, to refuse a graph early. */
#define GG_BYTES_PER_AGENT 16e3
#define GG_BYTES_PER_EDGE 800.0

#endif
